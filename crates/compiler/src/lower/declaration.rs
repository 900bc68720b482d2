//! Variables: their room, and their first values.

use syntax::{Diagnostic, Span, Token, text};

use super::{Lowerer, Meaning};
use crate::ast::{Declarator, Expression, Head, Parameter, Type};
use crate::ir::{Declared, Global, Kind, Place, Step, Value, Variable};
use crate::operator::{Operator, Relation};
use crate::token::quoted;
use crate::{Fallible, subset};

/// A longer run of zeros in a local array is written by a loop.
const MOST_UNROLLED_ZEROS: u32 = 8;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn global(&mut self, declarator: &Declarator<'a>) -> Fallible<()> {
        let Some((variable, ty, initial)) = self.declare(declarator)? else { return Ok(()) };
        let mut values = Vec::new();
        for expression in initial.unwrap_or_default() {
            let value = self.converted(expression, ty)?;
            match value.constant() {
                Some(constant) => values.push(constant),
                None if is_fixed_address(&value) => {
                    self.program.start_up.push(Step::Assign(self.named(variable, 0), value));
                }
                None => {
                    let message = "the first value of a global must be a constant";
                    return Err(self.error(expression.span, message, "assign it in `main`"));
                }
            }
        }
        if let Variable::Global(index) = variable {
            self.program.globals[index].values = values;
        }
        Ok(())
    }

    pub(super) fn local(&mut self, declarator: &Declarator<'a>, span: Span) -> Fallible<()> {
        let Some((variable, ty, Some(initial))) = self.declare(declarator)? else { return Ok(()) };
        for (index, expression) in (0..).zip(initial) {
            let value = self.converted(expression, ty)?;
            self.push(span, Step::Assign(self.named(variable, index), value));
        }
        self.clear(variable, initial.len() as u32, span)
    }

    pub(super) fn parameter(&mut self, parameter: &Parameter<'a>) {
        let Some(name) = parameter.name else {
            self.error(
                parameter.span,
                "this parameter has no name",
                "only a prototype may omit it",
            );
            return;
        };
        let position = self.frame.parameters.len();
        let declared = self.describe(name.text, parameter.ty, None);
        self.frame.parameters.push(Declared { position: position as u32, ..declared });
        self.define(name, Meaning::Variable(Variable::Parameter(position)));
    }

    /// A local of the compiler's own, which is free until the end of the statement.
    pub(super) fn temporary(&mut self, span: Span) -> Fallible<Place> {
        if self.frame.temporaries_in_use == self.frame.temporaries.len() {
            let declared = Declared { is_shared: false, ..self.describe("tmp", Type::Int, None) };
            let variable = self.allocate(declared, span)?;
            self.frame.temporaries.push(variable);
        }
        self.frame.temporaries_in_use += 1;
        Ok(self.named(self.frame.temporaries[self.frame.temporaries_in_use - 1], 0))
    }

    pub(super) fn named(&self, variable: Variable, index: u32) -> Place {
        Place::Named { variable, index, is_shared: self.declared(variable).is_shared }
    }

    /// Brings a name into scope. For a variable, gives the type and the first values of its words.
    fn declare<'d>(&mut self, declarator: &'d Declarator<'a>) -> Fallible<Option<New<'d, 'a>>> {
        let (name, ty, length, initial) = match declarator {
            Declarator::Prototype(head) => return self.prototype(head).map(|()| None),
            Declarator::Scalar { name, ty, value } => {
                (*name, *ty, Ok(None), value.as_ref().map(std::slice::from_ref))
            }
            Declarator::Array { name, length, values } => {
                let length = self.length(*name, length.as_ref(), values.as_deref());
                (*name, Type::Int, length.map(Some), values.as_deref())
            }
        };
        let is_repeated_global = self.frame.source.is_none()
            && matches!(self.meaning(name.text), Some(Meaning::Variable(_)));
        if is_repeated_global {
            let error = subset::lacks(name.span, "declaring a global twice");
            return Err(self.report(error.help("keep one declaration, above every use")));
        }
        let variable = length
            .and_then(|length| self.allocate(self.describe(name.text, ty, length), name.span));
        self.define(name, variable.as_ref().map_or(Meaning::Broken, |&new| Meaning::Variable(new)));
        Ok(Some((variable?, ty, initial)))
    }

    fn describe(&self, name: &'a str, ty: Type, length: Option<u32>) -> Declared<'a> {
        let is_shared = length.is_some()
            || self.frame.source.is_none_or(|function| function.addressed.contains(name));
        Declared { name, is_pointer: ty == Type::Pointer, length, is_shared, position: 0 }
    }

    /// Makes room in the current function, or among the globals outside one.
    fn allocate(&mut self, declared: Declared<'a>, span: Span) -> Fallible<Variable> {
        let is_global = self.frame.source.is_none();
        let (position, room, whose) = if is_global {
            (self.program.global_words(), self.capacity.global_words, "the globals")
        } else {
            let position = self.frame.locals.last().map_or(0, Declared::end);
            (position, self.capacity.frame_words, "this function's locals")
        };
        let declared = Declared { position, ..declared };
        if declared.end() > room {
            let kind = if declared.length.is_some() { "array" } else { "variable" };
            let (name, machine) = (text::excerpt(declared.name, 40), self.capacity.machine);
            let message = format!("the {kind} `{name}` does not fit in the memory of {machine}");
            let note =
                format!("with it {whose} take {} words, and the limit is {room}", declared.end());
            return Err(self.report(Diagnostic::new(span, message).note(note)));
        }
        Ok(if is_global {
            self.program.globals.push(Global { declared, values: Vec::new() });
            Variable::Global(self.program.globals.len() - 1)
        } else {
            self.frame.locals.push(declared);
            Variable::Local(self.frame.locals.len() - 1)
        })
    }

    fn length(
        &mut self,
        name: Token,
        written: Option<&Expression<'a>>,
        values: Option<&[Expression]>,
    ) -> Fallible<u32> {
        let values = values.unwrap_or_default();
        let length = match written {
            None => values.len() as i32,
            Some(length) => self.converted(length, Type::Int)?.constant().ok_or_else(|| {
                let error = subset::lacks(length.span, "variable-length arrays");
                self.report(error.help("the length must be a constant"))
            })?,
        };
        if length <= 0 {
            let message = format!("the array {} needs a length of 1 or more", quoted(name));
            let span = written.map_or(name.span, |length| length.span);
            return Err(self.error(span, &message, "write it as in `int a[10];`"));
        }
        if let Some(extra) = values.get(length as usize) {
            let elements = text::count(length, "element");
            let message = format!("too many values: {} has only {elements}", quoted(name));
            return Err(self.error(
                extra.span,
                &message,
                "leave the length out to have them counted",
            ));
        }
        Ok(length as u32)
    }

    /// Sets the elements that an initialiser leaves out to 0.
    fn clear(&mut self, array: Variable, from: u32, span: Span) -> Fallible<()> {
        let end = self.declared(array).words();
        if end - from <= MOST_UNROLLED_ZEROS {
            for index in from..end {
                self.push(span, Step::Assign(self.named(array, index), 0.into()));
            }
            return Ok(());
        }
        let (offset, [again]) = (self.temporary(span)?, self.labels(["clear"]));
        let stride = self.capacity.stride;
        let load = || Value::from(offset.clone());
        let more = Kind::Comparison(Relation::Less, load(), (end as i32 * stride).into());
        let steps = [
            Step::Assign(offset.clone(), (from as i32 * stride).into()),
            Step::LoopStart(again),
            Step::Assign(Place::At { base: Kind::Address(array).into(), offset: load() }, 0.into()),
            Step::Assign(offset.clone(), load().then(Operator::Add, stride.into())),
            Step::Branch { condition: more.into(), when: true, target: again },
        ];
        steps.into_iter().for_each(|step| self.push(span, step));
        Ok(())
    }

    fn prototype(&mut self, prototype: &Head<'a>) -> Fallible<()> {
        let name = prototype.name;
        let meaning = match self.scopes[0].get(name.text) {
            Some(&function @ Meaning::Function(_)) => function,
            _ => Meaning::Undefined,
        };
        let in_this_scope = self.scopes.last().and_then(|scope| scope.get(name.text));
        if !matches!(in_this_scope, Some(Meaning::Function(_) | Meaning::Undefined)) {
            self.define(name, meaning);
        }
        let Meaning::Function(index) = meaning else { return Ok(()) };
        let definition = self.heads[index];
        let parameters_agree = prototype.parameters.as_ref().is_none_or(|parameters| {
            let defined = definition.parameters.iter().flatten();
            parameters
                .iter()
                .map(|parameter| parameter.ty)
                .eq(defined.map(|parameter| parameter.ty))
        });
        if parameters_agree && prototype.result == definition.result {
            return Ok(());
        }
        let message = format!("this prototype of {} differs from its definition", quoted(name));
        Err(self.report(
            Diagnostic::new(prototype.span, message).label(definition.span, "defined here"),
        ))
    }
}

type New<'d, 'a> = (Variable, Type, Option<&'d [Expression<'a>]>);

/// The address of a global, give or take a constant.
fn is_fixed_address(value: &Value) -> bool {
    match &*value.kind {
        Kind::Address(_) => true,
        Kind::Arithmetic(base, rest) => {
            is_fixed_address(base) && rest.iter().all(|(_, offset)| offset.constant().is_some())
        }
        _ => false,
    }
}
