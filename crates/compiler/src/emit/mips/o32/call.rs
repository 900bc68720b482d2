//! Calls. Arguments are evaluated first to last, though a later one may need the `$a` registers.

use super::O32;
use super::allocation::{ARGUMENTS, SAVED};
use super::expression::Waiting;
use crate::Part;
use crate::emit::mips::Register;
use crate::ir::{Call, Effects, Value};

impl O32<'_> {
    /// An argument goes straight to its place, unless a later one may overwrite or need that.
    pub(super) fn call(&mut self, Call { callee, arguments }: &Call) {
        let mut later = vec![Effects::NONE; arguments.len()];
        for index in (1..arguments.len()).rev() {
            later[index - 1] = later[index] | arguments[index].effects;
        }
        let (before, mut postponed) = (self.in_use, Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let (own, later) = (self.register_of(argument), later[index]);
            let is_saved = own.is_some_and(|own| SAVED.contains(&own));
            let must_wait = later.changes_anything()
                || ARGUMENTS.get(index).is_some_and(|&register| {
                    own != Some(register)
                        && arguments[index + 1..].iter().any(|each| self.reads(each, register))
                });
            if !must_wait {
                self.pass(*callee, index, argument);
            } else if argument.effects == Effects::NONE || is_saved && !later.writes {
                postponed.push((index, None));
            } else {
                let waiting = self.keep(later, |emitter, target| emitter.compute(argument, target));
                postponed.push((index, Some(waiting)));
            }
        }
        for (index, waiting) in postponed {
            match waiting {
                None => self.pass(*callee, index, &arguments[index]),
                Some(waiting) => self.pass_waiting(*callee, index, waiting),
            }
        }
        self.in_use = before;
        let call = format!("jal {}", self.out.functions[*callee]);
        self.out.emit(call).part(Part::SetUp, "set $ra, jump");
    }

    fn reads(&self, value: &Value, register: Register) -> bool {
        self.register_of(value) == Some(register)
            || value.kind.operands().into_iter().any(|operand| self.reads(operand, register))
    }

    fn pass(&mut self, callee: usize, index: usize, argument: &Value) {
        match ARGUMENTS.get(index) {
            Some(&register) if self.register_of(argument) == Some(register) => {}
            Some(register) => {
                self.compute(argument, register);
                self.out.computes_argument(callee, index, argument);
            }
            None => {
                let register = self.operand(argument, "$v0");
                self.pass_waiting(callee, index, Waiting::Register(register));
            }
        }
    }

    fn pass_waiting(&mut self, callee: usize, index: usize, waiting: Waiting) {
        if let Some(&register) = ARGUMENTS.get(index) {
            let from = self.fetch(waiting, register);
            self.copy(register, from);
        } else {
            let from = self.fetch(waiting, "$v0");
            self.in_frame("sw", from, 4 * index as i32);
        }
        self.out.passes(callee, index);
    }
}
