//! The layout of the frame. By rising address:
//!
//! ```text
//! ($sp) outgoing arguments | spilled values | locals | saved $s registers | $ra | (old $sp) arguments
//! ```

use std::collections::HashMap;

use super::O32;
use super::allocation::{ARGUMENTS, SAVED};
use crate::Part;
use crate::emit::listing::Line;
use crate::emit::mips::{Register, global, relative};
use crate::ir::{Function, Variable};

impl O32<'_> {
    /// A caller leaves room for at least four arguments, though those travel in registers.
    pub(super) fn outgoing_words(&self) -> usize {
        self.allocation.most_arguments.map_or(0, |most| most.max(ARGUMENTS.len()))
    }

    fn locals_offset(&self, position: usize) -> i32 {
        4 * (self.outgoing_words() + self.most_used.spills + position) as i32
    }

    /// The registers that the prologue saves, from the top of the frame down.
    fn saved_registers(&self) -> Vec<Register> {
        let link = self.allocation.most_arguments.map(|_| "$ra");
        link.into_iter().chain(SAVED[..self.most_used.saved].iter().copied()).collect()
    }

    /// In bytes; a multiple of 8.
    pub(super) fn frame_size(&self) -> i32 {
        let locals = self.local_positions.last().copied().unwrap_or(0);
        (self.locals_offset(locals + self.saved_registers().len()) + 7) & !7
    }

    pub(super) fn offset(&self, variable: Variable) -> i32 {
        match variable {
            Variable::Local(index) => self.locals_offset(self.local_positions[index]),
            _ => self.frame_size() + 4 * self.out.declared(variable).position as i32,
        }
    }

    /// `mnemonic` is `lw` or `sw`.
    pub(super) fn in_frame(
        &mut self,
        mnemonic: &str,
        register: Register,
        offset: i32,
    ) -> &mut Line {
        let operand = relative(&mut self.out, offset, "$sp");
        self.out.emit(format!("{mnemonic} {register}, {operand}"))
    }

    /// Loads or stores a variable that lives in memory.
    pub(super) fn access(
        &mut self,
        mnemonic: &str,
        register: Register,
        variable: Variable,
        index: u32,
    ) {
        let name = self.out.describe(variable, index);
        if let Variable::Global(number) = variable {
            let operand = global(&self.out, number, index);
            self.out.emit(format!("{mnemonic} {register}, {operand}"));
        } else {
            self.in_frame(mnemonic, register, self.offset(variable) + 4 * index as i32).note(name);
        }
    }

    pub(super) fn move_saved_registers(&mut self, mnemonic: &str, part: Part, note: &str) {
        for (below_top, register) in (1..).zip(self.saved_registers()) {
            self.in_frame(mnemonic, register, self.frame_size() - 4 * below_top).part(part, note);
        }
    }

    pub(super) fn annotate(&mut self, function: &Function) {
        let home = |variable| match self.allocation.registers.get(&variable) {
            // After a call it holds someone else's argument.
            Some(register) if ARGUMENTS.contains(register) && self.outgoing_words() > 0 => None,
            Some(register) => Some(register.to_string()),
            None => Some(self.offset(variable).to_string()),
        };
        let parameters = (0..function.parameters.len()).map(Variable::Parameter);
        let variables = parameters.chain((0..function.locals.len()).map(Variable::Local));
        let homes: HashMap<_, _> =
            variables.filter_map(|variable| Some((variable, home(variable)?))).collect();
        self.out.annotate(|variable| homes.get(&variable).cloned());
    }
}
