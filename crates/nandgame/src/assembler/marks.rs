//! Works out, from the expanded code, where control flows and which instructions make up calls.
//!
//! It goes by the names of the macros and by the jumps in their expansions, so it holds for a
//! player's own macros as for the built-in ones.

use std::ops::Range;

use machine::{Access, Address, Flow, Register};
use syntax::Span;

use super::expander::{Code, Expansion, Role, Word};
use super::layer::Level;
use super::value::Value;
use crate::convention::{ARGS, LOCALS, STACK_BOTTOM};
use crate::execute::SP_CELL;
use crate::instruction::{Calculation, Computation, Destinations, Instruction, Jump};
use crate::rom::{Mark, Opening, Slot, Tail, Transfer};
use crate::scan::{Change, Functions, Named};

/// The routine that `CALL_POINTER` calls, and that jumps on to the function.
const THROUGH_POINTER: &str = "shared.through_pointer";

pub struct Marked {
    pub slots: Vec<Slot>,
    pub listing: Vec<machine::Instruction>,
    pub functions: Functions,
    pub has_stack: bool,
    /// Where the main program first uses a stack that nothing sets up.
    pub stack_never_set_up: Option<Span>,
    /// What A holds before each instruction, where the code shows it.
    known_a: Vec<Option<Value>>,
}

/// Only the first `listed` words are the program's; the harness follows them.
pub fn mark(code: &Code, listed: usize) -> Marked {
    let known_a = known_a(code);
    let line = |(address, word): (usize, &Word)| machine::Instruction {
        span: word.span,
        flow: flow(address, word.instruction, known_a[address]),
    };
    let mut marked = Marked {
        slots: code.words.iter().map(|w| Slot { instruction: w.instruction, mark: None }).collect(),
        listing: code.words.iter().enumerate().map(line).collect(),
        functions: Functions::default(),
        has_stack: false,
        stack_never_set_up: None,
        known_a,
    };
    for expansion in code.expansions.iter().filter(|expansion| !expansion.addresses.is_empty()) {
        match expansion.role {
            Role::Call => marked.mark_call(expansion),
            Role::Function => marked.note_function(expansion),
            Role::Return => marked.mark_return(&expansion.addresses),
            Role::PushArg => marked.mark_reach(expansion, ARGS, Access::Read),
            Role::PopArg => marked.mark_reach(expansion, ARGS, Access::Write),
            Role::PushLocal => marked.mark_reach(expansion, LOCALS, Access::Read),
            Role::PopLocal => marked.mark_reach(expansion, LOCALS, Access::Write),
        }
    }
    marked.note_changes(code, &code.words[..listed]);
    marked.check_stack(code, &code.words[..listed]);
    marked
}

fn known_a(code: &Code) -> Vec<Option<Value>> {
    let mut is_labelled = vec![false; code.words.len() + 1];
    for &address in &code.labelled {
        is_labelled[address] = true;
    }
    let mut a = Some(Value::Literal(0));
    let before = |(word, is_labelled): (&Word, bool)| {
        let before = a.filter(|_| !is_labelled);
        a = match word.instruction {
            Instruction::Constant(number) => word.loads.or(Some(Value::Literal(number.into()))),
            Instruction::Compute(it) => {
                before.filter(|_| !it.destinations.include(Destinations::A))
            }
        };
        before
    };
    code.words.iter().zip(is_labelled).map(before).collect()
}

fn flow(address: usize, instruction: Instruction, a: Option<Value>) -> Flow {
    let Instruction::Compute(computation) = instruction else { return Flow::Next };
    let Computation { calculation, jump, .. } = computation;
    let is_constant = !calculation.takes_a() && !calculation.takes_d();
    let is_always =
        jump == Some(Jump::Jmp) || (is_constant && computation.jumps_on(calculation.of(0, 0)));
    let target = a.and_then(Value::word).map(Address::from);
    let spins =
        target.is_some_and(|target| matches!(address.checked_sub(target as usize), Some(0 | 1)));
    match a {
        _ if !is_always && (jump.is_none() || is_constant) => Flow::Next,
        // A routine comes back to the next instruction, though it is no function.
        Some(Value::Routine(_)) => Flow::Branch(target),
        _ if !is_always => Flow::Branch(target),
        _ if spins && computation.is_idle() => Flow::Halt,
        _ => Flow::Jump(target),
    }
}

impl Expansion<'_> {
    fn value(&self, index: usize) -> Option<Value> {
        self.values.get(index).copied().flatten()
    }

    fn word(&self, index: usize) -> Option<u16> {
        self.value(index)?.word()
    }
}

impl Marked {
    fn mark_at(&mut self, address: usize) -> &mut Mark {
        self.slots[address].mark.get_or_insert_default()
    }

    fn is_jump(&self, address: usize) -> bool {
        self.listing[address].flow != Flow::Next
    }

    /// Whether the instruction at `address` may take control away from an expansion for good.
    fn jumps_out(&self, address: usize, expansion: &Range<usize>) -> bool {
        self.is_jump(address)
            && match self.known_a[address] {
                Some(Value::Label(target)) => !(expansion.start..=expansion.end).contains(&target),
                Some(Value::Routine(_)) => false,
                _ => true,
            }
    }

    fn mark_call(&mut self, call: &Expansion) {
        let (Some(target), addresses) = (call.word(0), &call.addresses) else { return };
        let to_function = |&at: &usize| self.is_jump(at) && self.known_a[at] == call.value(0);
        let jump = (addresses.clone().find(to_function))
            .or_else(|| addresses.clone().find(|&at| self.jumps_out(at, addresses)));
        let (is_direct, values) = (call.arguments[0].word.text != THROUGH_POINTER, call.word(1));
        let opening = if is_direct {
            Opening::Call { target, values }
        } else {
            Opening::CallPointer { values }
        };
        self.mark_at(addresses.start).opens = Some(opening);
        if is_direct && !matches!(call.value(0), Some(Value::Blank(_))) {
            self.functions.note_call(target.into(), values);
        }
        let Some(jump) = jump else { return };
        self.mark_at(jump).jump = Some(Transfer::Enter);
        self.listing[jump].flow = Flow::Call(is_direct.then_some(target.into()));
        for address in jump + 1..addresses.end {
            let tail = Tail { start: jump as u16 + 1, end: addresses.end as u16 };
            self.mark_at(address).tail = Some(tail);
        }
    }

    fn note_function(&mut self, function: &Expansion) {
        if let (Some(entry), Some(count)) = (function.word(0), function.word(1)) {
            self.functions.note_locals(entry.into(), count);
        }
    }

    fn mark_return(&mut self, addresses: &Range<usize>) {
        for address in addresses.clone() {
            if self.jumps_out(address, addresses) {
                self.mark_at(address).jump = Some(Transfer::Leave);
                self.listing[address].flow = Flow::Return;
            }
        }
    }

    fn mark_reach(&mut self, expansion: &Expansion, pointer: Register, access: Access) {
        let (Some(index), start) = (expansion.word(0), expansion.addresses.start) else { return };
        self.mark_at(start).opens.get_or_insert(Opening::Reach { pointer, index, access });
        let is_named = matches!(expansion.value(0), Some(Value::Constant(_)));
        let name = is_named.then(|| expansion.arguments[0].word.text.into());
        self.functions.note_slot(start as Address, Named { pointer, index, name });
    }

    /// Notes what each instruction does to SP, and then what the macros of a call do as a whole.
    fn note_changes(&mut self, code: &Code, words: &[Word]) {
        for (address, word) in words.iter().enumerate() {
            let Instruction::Compute(it) = word.instruction else { continue };
            let known_a = self.known_a[address].and_then(Value::word);
            // A player's push may get to SP by arithmetic.
            let may_push = match it.calculation {
                Calculation::Zero => it.destinations.include(Destinations::A),
                Calculation::APlusOne => it.reads_memory && known_a.is_none(),
                _ => false,
            };
            if may_push {
                self.functions.note_change(address as Address, Change::Unknown);
            }
            if known_a != Some(SP_CELL) {
                continue;
            }
            let before = |back| address.checked_sub(back).map(|at| &words[at]);
            let is_bottom =
                |word: &Word| word.instruction == Instruction::Constant(STACK_BOTTOM as u16);
            let is_store = it.destinations.include(Destinations::MEMORY);
            let change = match (is_store, it.reads_memory, it.calculation) {
                (true, true, Calculation::APlusOne) => Change::By(1),
                (true, true, Calculation::AMinusOne) => Change::By(-1),
                (true, _, Calculation::D) if before(3).is_some_and(is_bottom) => {
                    Change::Starts { next: address as Address + 1 }
                }
                (true, ..) => Change::Unknown,
                // It takes the address of SP, to change it later.
                (false, false, _) if before(1).is_some_and(|it| it.names_stack) => Change::Unknown,
                (false, ..) => continue,
            };
            self.functions.note_change(address as Address, change);
        }
        for expansion in code.expansions.iter().filter(|it| !it.addresses.is_empty()) {
            let next = expansion.addresses.end as Address;
            let change = match (expansion.role, expansion.word(1)) {
                (Role::Call, Some(arguments)) => Change::Calls { arguments, next },
                (Role::Call, None) => Change::Unknown,
                (Role::Function, _) => Change::Starts { next },
                (Role::Return, _) => Change::Returns,
                _ => continue,
            };
            self.functions.note_change(expansion.addresses.start as Address, change);
        }
    }

    /// Without `INIT_STACK` a main program is wrong. Mere functions are not, as a lab may call them.
    fn check_stack(&mut self, code: &Code, words: &[Word]) {
        let Some(first_use) = words.iter().position(|word| word.names_stack) else { return };
        self.has_stack = true;
        let mut is_linkage = vec![false; code.words.len()];
        for expansion in code.expansions.iter().filter(|expansion| expansion.role.is_linkage()) {
            is_linkage[expansion.addresses.clone()].fill(true);
        }
        let may_set_sp = |(address, word): (usize, &Word)| {
            let Instruction::Compute(store) = word.instruction else { return false };
            let is_own = word.level == Level::Program;
            store.destinations.include(Destinations::MEMORY)
                && !is_linkage[address]
                && match self.known_a[address] {
                    Some(cell) => cell.word() == Some(SP_CELL) && (is_own || !store.reads_memory),
                    None => is_own && address < first_use,
                }
        };
        if words.iter().enumerate().any(may_set_sp) {
            return;
        }
        let mut functions = code.expansions.iter().filter(|it| it.role == Role::Function);
        if functions.all(|function| first_use < function.addresses.start) {
            self.stack_never_set_up = words[first_use].span;
        }
        for address in (0..words.len()).filter(|&address| words[address].names_stack) {
            self.mark_at(address).needs_stack = true;
        }
    }
}
