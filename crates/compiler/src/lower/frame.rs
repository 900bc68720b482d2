//! The function that is being lowered: its variables, and the steps so far.

use syntax::{Diagnostic, Span, text};

use super::Lowerer;
use super::operand::{Object, Typed};
use crate::ctype::CType;
use crate::ir::{Declared, Entry, Location, Step, Variable};

/// Stands for any variable in what is never evaluated.
pub const NOWHERE: Variable = Variable::Local(usize::MAX);

impl Lowerer<'_> {
    pub(super) fn push(&mut self, span: Span, step: Step) {
        let is_label = matches!(step, Step::Label(_) | Step::LoopStart(_));
        let starts_statement = !is_label && std::mem::take(&mut self.frame.is_at_statement);
        self.frame.body.push(Entry { step, span, starts_statement });
    }

    pub(super) fn push_all(&mut self, span: Span, steps: Vec<Step>) {
        for step in steps {
            self.push(span, step);
        }
    }

    /// Lowers what views stop at: a statement, a condition, or the step of a `for`.
    pub(super) fn as_statement<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let taken = self.frame.taken.len();
        self.frame.is_at_statement = true;
        let result = lower(self);
        self.frame.is_at_statement = false;
        self.frame.spare.extend(self.frame.taken.drain(taken..).rev());
        result
    }

    pub(super) fn guarded<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let was_guarded = std::mem::replace(&mut self.frame.is_guarded, true);
        let result = lower(self);
        self.frame.is_guarded = was_guarded;
        result
    }

    pub(super) fn declared_mut(&mut self, variable: Variable) -> Option<&mut Declared> {
        match variable {
            Variable::Global(index) => {
                self.program.globals.get_mut(index).map(|it| &mut it.declared)
            }
            Variable::Parameter(index) => self.frame.parameters.get_mut(index),
            Variable::Local(index) => self.frame.locals.get_mut(index),
        }
    }

    /// A variable that is in scope from the next step on.
    pub(super) fn describe(&self, name: &str, span: Span, ty: &CType) -> Declared {
        let function = self.frame.function.as_ref();
        let is_shared = ty.plain.is_aggregate()
            || function.is_none_or(|(_, source, _)| source.addressed.contains(name));
        let (name, ty, now) = (name.into(), ty.plain.clone(), self.frame.body.len());
        Declared {
            name,
            span,
            ty,
            is_shared,
            is_temporary: false,
            scope: now..now,
            sizes: Vec::new(),
        }
    }

    pub(super) fn add_local(&mut self, declared: Declared) -> Variable {
        if !self.is_evaluated {
            return NOWHERE;
        }
        self.frame.locals.push(declared);
        let variable = Variable::Local(self.frame.locals.len() - 1);
        self.make_room(variable);
        variable
    }

    /// Counts a variable against what the machine can hold.
    pub(super) fn make_room(&mut self, variable: Variable) {
        let (capacity, layout) = (self.program.capacity, self.layout);
        let (declared, used, room, whose) = match variable {
            Variable::Global(index) => {
                let declared = &self.program.globals[index].declared;
                (declared, &mut self.linkage.global_words, capacity.global_words, "the globals")
            }
            Variable::Local(index) if variable != NOWHERE => {
                let declared = &self.frame.locals[index];
                (
                    declared,
                    &mut self.frame.local_words,
                    capacity.frame_words,
                    "this function's locals",
                )
            }
            _ => return,
        };
        *used += u64::from(layout.words(&declared.ty));
        if *used > u64::from(room) {
            let kind = if matches!(declared.ty, convention::Type::Array(..)) {
                "array"
            } else {
                "variable"
            };
            let (name, machine) = (text::excerpt(&declared.name, 40), capacity.machine);
            let message = format!("the {kind} `{name}` does not fit in the memory of {machine}");
            let note = format!("with it {whose} take {used} words, and the limit is {room}");
            let reason = Diagnostic::new(declared.span, message).note(note);
            self.misfit(reason);
        }
    }

    /// A local of the compiler's own, which it keeps.
    pub(super) fn hidden(&mut self, name: &str, ty: &CType, span: Span) -> Variable {
        let declared = self.describe(name, span, ty);
        self.add_local(Declared {
            is_temporary: true,
            is_shared: ty.plain.is_aggregate(),
            ..declared
        })
    }

    /// One that holds the size of something on the stack.
    pub(super) fn size_holder(&mut self, span: Span) -> Variable {
        let declared = self.describe("size", span, &CType::int());
        self.add_local(Declared { is_temporary: true, is_shared: true, ..declared })
    }

    /// One that is free again at the end of the statement.
    pub(super) fn temporary(&mut self, ty: &CType, span: Span) -> Variable {
        // Every word can wait in the same kind of local.
        let is_word = ty.is_scalar() && crate::ir::Class::of(&ty.plain) == crate::ir::Class::Word;
        let ty = if is_word { &CType::int() } else { ty };
        let locals = &self.frame.locals;
        let variable = match self.frame.spare.iter().rposition(|&it| locals[it].ty == ty.plain) {
            Some(position) if self.is_evaluated => {
                Variable::Local(self.frame.spare.remove(position))
            }
            _ => self.hidden("tmp", ty, span),
        };
        if let (Variable::Local(index), true) = (variable, self.is_evaluated) {
            self.frame.taken.push(index);
        }
        variable
    }

    /// The whole of a variable.
    pub(super) fn named(&mut self, variable: Variable, ty: &CType) -> Object {
        let is_shared = self.declared_mut(variable).is_none_or(|declared| declared.is_shared);
        Object::new(Location::Named { variable, offset: 0, is_shared }, ty.clone())
    }

    /// A scalar of the compiler's own, with the type that it was given.
    pub(super) fn own(&mut self, variable: Variable) -> Object {
        let ty = self.declared_mut(variable).map_or(CType::int(), |it| it.ty.clone().into());
        self.named(variable, &ty)
    }

    /// Evaluates a value now, into a temporary, and gives a way to read that.
    pub(super) fn set_aside(&mut self, typed: Typed, span: Span, steps: &mut Vec<Step>) -> Typed {
        let Typed { value, ty } = typed;
        let variable = self.temporary(&ty, span);
        if ty.is_record() {
            let to = self.named(variable, &ty).address();
            steps.push(Step::Copy { to: to.clone(), from: value, ty: ty.plain.clone() });
            return Typed { value: to, ty };
        }
        let place = self.own(variable).place();
        steps.push(Step::Assign(place.clone(), value));
        Typed { value: place.into(), ty }
    }
}
