//! From steps to assembly text. Control flow is the same everywhere and is written here; each
//! convention's file has its calling sequence and its way of evaluating an expression.

mod listing;
mod mips;
mod names;
mod nandgame;
mod output;
mod scope;
mod ttk91;

use syntax::{Diagnostic, Source};

use crate::ir::{Function, Kind, Label, Place, Program, Step, Value};
use crate::operator::Relation;
use crate::{Compiled, Target};
use output::Output;

pub fn emit(program: &Program, source: &Source, target: Target) -> Result<Compiled, Diagnostic> {
    let output = |style| Output::new(program, source, target, style);
    match target {
        Target::Scope => scope::Scope::new(output(&scope::STYLE)).program(),
        Target::Ttk91 => ttk91::Ttk91::new(output(&ttk91::STYLE)).program(),
        Target::Nandgame => nandgame::Nandgame::new(output(&nandgame::STYLE)).program(),
        Target::MipsStack => mips::Stack::new(output(&mips::STYLE)).program(),
        Target::MipsO32 => mips::O32::new(output(&mips::STYLE)).program(),
    }
}

trait Emitter<'p>: Sized {
    /// Whether the prologue saves the registers that the body turns out to use. Each function is
    /// then emitted twice, and the first attempt thrown away.
    const SAVES_REGISTERS: bool = false;
    /// Whether the epilogue is so short that every `return` has its own.
    const RETURNS_IN_PLACE: bool = false;

    fn out(&mut self) -> &mut Output<'p>;

    /// The globals, and what must run first.
    fn start(&mut self);
    fn halt(&mut self);
    /// What follows the last function.
    fn finish(&mut self) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Decides where the function's variables live, and writes what stands above its code.
    fn plan(&mut self, _function: &'p Function<'p>) {}
    fn prologue(&mut self, function: &'p Function<'p>);
    /// Puts the result where the caller will look for it.
    fn result(&mut self, value: Option<&Value>);
    fn epilogue(&mut self, function: &'p Function<'p>);

    fn assign(&mut self, place: &Place, value: &Value);
    fn discard(&mut self, value: &Value);
    fn print(&mut self, value: &Value);
    /// Jumps if the relation holds.
    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label);

    fn program(mut self) -> Result<Compiled, Diagnostic> {
        let program = self.out().program;
        self.start();
        self.steps(&program.start_up);
        self.halt();
        for (index, function) in program.functions.iter().enumerate() {
            let exit = self.out().begin_function(index);
            self.plan(function);
            if Self::SAVES_REGISTERS {
                let mark = self.out().mark();
                self.function(function, exit);
                self.out().rewind(mark);
            }
            self.function(function, exit);
        }
        self.finish()?;
        Ok(self.out().render())
    }

    fn function(&mut self, function: &'p Function<'p>, exit: Label) {
        self.prologue(function);
        for (span, step) in &function.body {
            self.out().span = Some(*span);
            self.step(step);
            if let Step::Return(_) = step {
                if Self::RETURNS_IN_PLACE {
                    self.epilogue(function);
                    self.out().end_of_flow();
                } else {
                    self.out().jump(exit);
                }
            }
        }
        self.out().span = Some(function.closing_brace);
        self.out().place(exit);
        self.epilogue(function);
    }

    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Assign(place, value) => self.assign(place, value),
            Step::Discard(value) => self.discard(value),
            Step::Print(value) => self.print(value),
            Step::Return(value) => self.result(value.as_ref()),
            Step::Label(label) => self.out().place(*label),
            Step::LoopStart(label) => self.out().place_loop_start(*label),
            Step::Jump(label) => self.out().jump(*label),
            Step::Branch { condition, when, target } => self.test(condition, *when, *target),
        }
    }

    /// Jumps if the truth of `condition` is `when`, evaluating no more of it than is needed.
    fn test(&mut self, condition: &Value, when: bool, target: Label) {
        let wanted = |relation: Relation| if when { relation } else { relation.negated() };
        match &*condition.kind {
            Kind::Constant(constant) if (*constant != 0) == when => self.out().jump(target),
            Kind::Constant(_) => {}
            Kind::Comparison(Relation::Equal, negated, zero) if zero.constant() == Some(0) => {
                self.test(negated, !when, target);
            }
            Kind::Comparison(relation, left, right) => {
                self.branch(wanted(*relation), left, right, target);
            }
            Kind::Logical(connective, operands) => {
                let (deciding, skip) = (connective.deciding_value(), self.out().new_label("skip"));
                for (index, operand) in operands.iter().enumerate() {
                    if deciding == when || index + 1 == operands.len() {
                        self.test(operand, when, target);
                    } else {
                        self.test(operand, deciding, skip);
                    }
                }
                self.out().place(skip);
            }
            _ => self.branch(wanted(Relation::NotEqual), condition, &0.into(), target),
        }
    }

    /// Evaluates one of two values, by `evaluate`, which leaves either in the same place.
    fn choose(
        &mut self,
        condition: &Value,
        [yes, no]: [&Value; 2],
        evaluate: impl Fn(&mut Self, &Value),
    ) {
        let otherwise = self.out().new_label("else");
        let end = Label { purpose: "endif", ..otherwise };
        self.test(condition, false, otherwise);
        evaluate(self, yes);
        self.out().jump(end);
        self.out().place(otherwise);
        evaluate(self, no);
        self.out().place(end);
    }

    /// Evaluates a condition to 1 or 0 by jumps.
    fn truth(&mut self, condition: &Value, evaluate: impl Fn(&mut Self, &Value)) {
        self.choose(condition, [&1.into(), &0.into()], evaluate);
    }
}
