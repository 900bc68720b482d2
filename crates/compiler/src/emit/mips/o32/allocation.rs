//! Which of an o32 function's variables live in which register.
//!
//! One walk through the function, in the order of evaluation, finds out when each variable is in
//! use. One that is in use across a call needs an `$s` register; any other stays where it arrived,
//! or takes a `$t`. What gets no register lives in the frame.

use std::collections::HashMap;
use std::ops::Range;

use crate::emit::mips::Register;
use crate::ir::{Function, Kind, Label, Place, Step, Value, Variable};

pub const ARGUMENTS: [Register; 4] = ["$a0", "$a1", "$a2", "$a3"];
pub const SAVED: [Register; 8] = ["$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7"];
pub const TEMPORARIES: [Register; 9] =
    ["$t0", "$t1", "$t2", "$t3", "$t4", "$t5", "$t6", "$t7", "$t8"];
/// The other temporaries are left for the parts of expressions.
const TEMPORARIES_FOR_VARIABLES: usize = 6;

#[derive(Default)]
pub struct Allocation {
    pub registers: HashMap<Variable, Register>,
    /// How many of each kind the variables take.
    pub saved: usize,
    pub temporaries: usize,
    /// The most arguments that a call has. None if the function makes no call.
    pub most_arguments: Option<usize>,
}

pub fn allocate(function: &Function) -> Allocation {
    let mut walk = Walk::default();
    (0..function.parameters.len()).for_each(|index| walk.write(Variable::Parameter(index)));
    function.body.iter().for_each(|(_, step)| walk.step(step));

    let mut allocation =
        Allocation { most_arguments: walk.most_arguments, ..Allocation::default() };
    let parameters = function.parameters.iter().zip((0..ARGUMENTS.len()).map(Variable::Parameter));
    let locals = function.locals.iter().zip((0..).map(Variable::Local));
    for (declared, variable) in parameters.chain(locals) {
        // The checker can tell that a word of the frame was never set, but not a register.
        let usage = walk.usage.get(&variable).filter(|usage| !usage.may_be_read_unset);
        let Some(usage) = usage.filter(|_| !declared.is_shared) else { continue };
        let register = match variable {
            _ if walk.has_call_during(&usage.time) => take(&SAVED, &mut allocation.saved),
            // Printing needs `$a0`.
            Variable::Parameter(index) if index > 0 || !walk.prints => Some(ARGUMENTS[index]),
            _ => take(&TEMPORARIES[..TEMPORARIES_FOR_VARIABLES], &mut allocation.temporaries),
        };
        allocation.registers.extend(register.map(|register| (variable, register)));
    }
    allocation
}

fn take(pool: &[Register], taken: &mut usize) -> Option<Register> {
    pool.get(*taken).copied().inspect(|_| *taken += 1)
}

#[derive(Default)]
struct Walk {
    now: u32,
    usage: HashMap<Variable, Usage>,
    /// The times of the calls, in order. A loop with a call in it counts as one long call.
    calls: Vec<Range<u32>>,
    loop_starts: HashMap<Label, u32>,
    /// When the first jump to each label was seen.
    jumps: HashMap<Label, u32>,
    /// The variables that are surely set by now, and since when.
    set: Vec<(Variable, u32)>,
    most_arguments: Option<usize>,
    prints: bool,
}

struct Usage {
    time: Range<u32>,
    is_set: bool,
    may_be_read_unset: bool,
}

impl Walk {
    fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    fn has_call_during(&self, time: &Range<u32>) -> bool {
        let next = self.calls.partition_point(|call| call.end < time.start);
        self.calls.get(next).is_some_and(|call| call.start < time.end)
    }

    fn mention(&mut self, variable: Variable) -> &mut Usage {
        let now = self.tick();
        let unseen = Usage { time: now..now, is_set: false, may_be_read_unset: false };
        let usage = self.usage.entry(variable).or_insert(unseen);
        usage.time.end = now;
        usage
    }

    fn read(&mut self, variable: Variable) {
        let usage = self.mention(variable);
        usage.may_be_read_unset |= !usage.is_set;
    }

    fn write(&mut self, variable: Variable) {
        if !std::mem::replace(&mut self.mention(variable).is_set, true) {
            self.set.push((variable, self.now));
        }
    }

    fn step(&mut self, step: &Step) {
        step.operands().into_iter().for_each(|operand| self.value(operand));
        let now = self.tick();
        match *step {
            Step::Assign(Place::Named { variable, .. }, _) => self.write(variable),
            Step::Print(_) => self.prints = true,
            Step::LoopStart(label) => _ = self.loop_starts.insert(label, now),
            Step::Jump(target) | Step::Branch { target, .. } => match self.loop_starts.get(&target)
            {
                Some(&start) => self.close_loop(start..now),
                None => _ = self.jumps.entry(target).or_insert(now),
            },
            Step::Label(label) => {
                // A jump to here passes over what was set since.
                let jump = self.jumps.get(&label).copied().unwrap_or(now);
                while let Some((variable, _)) = self.set.pop_if(|(_, since)| *since > jump) {
                    self.usage.entry(variable).and_modify(|usage| usage.is_set = false);
                }
            }
            _ => {}
        }
    }

    fn close_loop(&mut self, time: Range<u32>) {
        let before = self.calls.partition_point(|call| call.end < time.start);
        if before < self.calls.len() {
            self.calls.truncate(before);
            self.calls.push(time);
        }
    }

    fn value(&mut self, value: &Value) {
        match &*value.kind {
            Kind::After(steps, last) => {
                steps.iter().for_each(|step| self.step(step));
                self.value(last);
            }
            Kind::Before(_, step) => self.step(step),
            other => other.operands().into_iter().for_each(|operand| self.value(operand)),
        }
        match &*value.kind {
            Kind::Load(Place::Named { variable, .. }) => self.read(*variable),
            // In `n * f(n - 1)` it is after the call that `n` is needed.
            Kind::Arithmetic(left, _) | Kind::Comparison(_, left, _) => {
                left.variable().into_iter().for_each(|variable| self.read(variable));
            }
            Kind::Call(call) => {
                let now = self.tick();
                self.calls.push(now..now);
                self.most_arguments = self.most_arguments.max(Some(call.arguments.len()));
            }
            _ => {}
        }
    }
}
