//! What looks like a call, but only the compiler can do: `sizeof`, `va_arg`, `alloca` and their kin.

use convention::{Rank, Type};
use syntax::Span;

use super::Lowerer;
use super::operand::{ADD, Object, Operand, Typed, displaced};
use crate::ast::{Designator, Expression, TypeName, TypeOrValue};
use crate::bytes::Use;
use crate::ctype::CType;
use crate::failure::Fallible;
use crate::ir::{Kind, Operator, Step, Value, Variable};
use crate::limits;
use crate::token::Token;

pub fn is_builtin(name: &str) -> bool {
    name.starts_with("__builtin_") || name == "alloca"
}

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &Token,
        arguments: &[Expression],
        span: Span,
    ) -> Fallible<Typed> {
        let mut steps = Vec::new();
        match (name.text.trim_start_matches("__builtin_"), arguments) {
            ("alloca", [size]) => return self.alloca(size, span),
            ("expect", [value, _]) => return self.value(value),
            (name, [bits]) if let Some((routine, ty)) = bit_counter(name) => {
                let bits = self.assigned(bits, &ty.into())?;
                self.require(&bits.ty, span);
                return Ok(Typed::int(self.routine(&routine, vec![bits], &CType::int(), span)));
            }
            ("service", [block]) => steps.push(Step::Service(
                self.assigned(block, &Type::pointer_to(Type::Void).into())?.value,
            )),
            ("va_start", [list, last]) => {
                self.type_of_value(last)?;
                let function = self.frame.function.as_ref();
                if !function
                    .is_some_and(|(index, ..)| self.program.functions[*index].ty.is_variadic)
                {
                    return Err(self.refuse(
                        span,
                        "`va_start` needs a function whose parameters end with `...`",
                    ));
                }
                steps.push(Step::Assign(
                    self.argument_list(list)?.place(),
                    Kind::VariadicStart.into(),
                ));
            }
            ("va_copy", [to, from]) => {
                steps.push(Step::Assign(
                    self.argument_list(to)?.place(),
                    self.argument_list(from)?.place().into(),
                ));
            }
            ("va_end", [list]) => _ = self.argument_list(list)?,
            _ => {
                return Err(
                    self.report(limits::lacks(span, &format!("this use of {}", name.quoted())))
                );
            }
        }
        Ok(Typed::void(steps))
    }

    fn type_of_value(&mut self, value: &Expression) -> Fallible<CType> {
        self.unevaluated(|lowerer| Ok(lowerer.result(value)?.ty))
    }

    /// A `va_list` points at the next unnamed argument. They lie in whole words, by rising address.
    fn argument_list(&mut self, written: &Expression) -> Fallible<Object> {
        let operand = self.operand(written)?;
        if operand.ty().plain != Type::argument_list() {
            return Err(self.refuse(
                written.span,
                format!("this is {}, but a `va_list` is needed here", operand.ty()),
            ));
        }
        self.changeable(operand, written.span)
    }

    pub(super) fn next_argument(
        &mut self,
        list: &Expression,
        written: &TypeName,
        span: Span,
    ) -> Fallible<Typed> {
        let (mut list, wanted, mut steps) =
            (self.argument_list(list)?, self.type_name(written)?, Vec::new());
        self.complete(&wanted, "an argument", span)?;
        let unnamed = self.unnamed_pointer();
        if wanted.is_pointer() {
            self.note_conversion(&unnamed, &wanted, span);
        }
        let mut passed =
            if wanted.plain == Type::Float { Type::Double.into() } else { self.promoted(&wanted) };
        if passed.plain != wanted.plain {
            self.warn(
                span,
                format!("{wanted} is passed to `...` as {passed}"),
                "ask for that type",
            );
        }
        let limit = self.program.capacity.largest_struct_by_value;
        let is_behind_pointer =
            wanted.is_record() && limit.is_some_and(|it| self.layout.size(&wanted.plain) > it);
        if is_behind_pointer {
            passed = passed.pointer();
        }
        if list.clone().place().effects().changes_anything() {
            list = self.pin(list, span, &mut steps);
        }
        let (alignment, word) = (self.layout.alignment(&passed.plain), self.layout.word_size);
        let size = (self.layout.words(&passed.plain) * word) as i32;
        let mut start = Value::from(list.clone().place());
        if alignment > word {
            start = aligned(start, alignment);
        }
        steps.push(Step::Assign(list.clone().place(), start.then(ADD, size.into())));
        let location =
            crate::ir::Location::At { base: list.place().into(), offset: (-size).into() };
        let mut argument = self.load(Object::new(location, passed), span)?;
        if is_behind_pointer {
            argument.ty = wanted;
        } else if wanted.is_scalar() {
            argument = self.convert(argument, &wanted, span)?;
        }
        Ok(argument.after(steps))
    }

    fn alloca(&mut self, size: &Expression, span: Span) -> Fallible<Typed> {
        let characters = self.assigned(size, &CType::int())?;
        self.note_on(characters.ty.node, Use::Request, span);
        let size = self.scale(characters, &Type::CHAR.into(), span)?;
        let (ty, holder) =
            (self.with_new_node(Type::Void.into()).pointer(), self.size_holder(span));
        let held = self.own(holder).place();
        self.hoist(Step::Assign(held.clone(), size), "`alloca`", span)?;
        let mut block = self.describe("alloca", span, &ty);
        (block.is_temporary, block.is_shared) = (true, true);
        (block.scope.end, block.sizes) = (usize::MAX, vec![holder]);
        let pointer = self.add_local(block);
        self.allocate(pointer, held.into(), span)?;
        Ok(Typed::new(self.own(pointer).place(), ty))
    }

    pub(super) fn allocate(
        &mut self,
        pointer: Variable,
        mut size: Value,
        span: Span,
    ) -> Fallible<()> {
        let alignment = self.layout.alignment(&Type::Double);
        if self.layout.has_bytes {
            size = match size.constant() {
                Some(size) => {
                    (size.wrapping_add(alignment as i32 - 1) & -(alignment as i32)).into()
                }
                None => aligned(size, alignment),
            };
        }
        self.hoist(Step::Allocate { pointer, size }, "`alloca`", span)
    }

    /// Runs a step before the expression that asks for it, where nothing waits on the stack.
    pub(super) fn hoist(&mut self, step: Step, what: &str, span: Span) -> Fallible<()> {
        if self.is_evaluated && self.frame.is_guarded {
            let error =
                limits::lacks(span, &format!("{what} inside `?:`, `&&`, `||`, `,` or `({{ }})`"));
            return Err(self.report(error.help("give it a statement of its own")));
        }
        if self.is_evaluated {
            self.push(span, step);
        }
        Ok(())
    }

    pub(super) fn size_of(&mut self, operand: &TypeOrValue, span: Span) -> Fallible<Typed> {
        let ty = self.type_of(operand)?;
        self.require(&ty, span);
        let size = self.size(&ty, span)?;
        self.in_characters(size, &ty, span)
    }

    pub(super) fn alignment_of(&mut self, operand: &TypeOrValue, span: Span) -> Fallible<Typed> {
        let ty = self.type_of(operand)?;
        self.complete(&ty, "this", span)?;
        self.in_characters((self.layout.alignment(&ty.plain) as i32).into(), &ty, span)
    }

    pub(super) fn offset_of(
        &mut self,
        ty: &TypeName,
        path: &[Designator],
        span: Span,
    ) -> Fallible<Typed> {
        let whole = self.type_name(ty)?;
        let mut part = Object::at(0.into(), whole.clone());
        for step in path {
            part = match (step, part.ty.element().cloned()) {
                (Designator::Member(name), _) => self.field(part, name)?,
                (Designator::Index(index), Some(element)) => {
                    let index = self.integer(index)?;
                    Object::at(
                        displaced(part.address(), self.scale(index, &element, span)?),
                        element,
                    )
                }
                (Designator::Index(index), None) => {
                    return Err(self.refuse(index.span, format!("{} has no elements", part.ty)));
                }
            };
        }
        let address = self.address(Operand::Object(part), span)?;
        self.in_characters(address.value, &whole, span)
    }

    pub(super) fn generic(
        &mut self,
        subject: &Expression,
        choices: &[(Option<TypeName>, Expression)],
        span: Span,
    ) -> Fallible<Operand> {
        let ty = self.type_of_value(subject)?;
        let (mut matching, mut default) = (Vec::new(), None);
        for (written, choice) in choices {
            match written {
                Some(written) if self.type_name(written)?.is_same(&ty) => matching.push(choice),
                Some(_) => {}
                None => default = Some(choice),
            }
        }
        match (&matching[..], default) {
            (&[choice], _) | ([], Some(choice)) => self.operand(choice),
            _ => {
                Err(self.refuse(span, format!("`_Generic` must have exactly one choice for {ty}")))
            }
        }
    }
}

/// libgcc's routine for `__builtin_popcount` or one of its kin, and the type that it takes.
fn bit_counter(name: &str) -> Option<(String, Type)> {
    let counters = ["popcount", "parity", "clz", "ctz", "ffs"];
    let counter = counters.into_iter().find(|&counter| name.starts_with(counter))?;
    match &name[counter.len()..] {
        // A machine with a narrower `int` would count otherwise, and sits out.
        "" | "l" => Some((format!("__{counter}si2"), Type::unsigned(Rank::Long))),
        "ll" => Some((format!("__{counter}di2"), Type::unsigned(Rank::LongLong))),
        _ => None,
    }
}

/// Rounded up to a multiple of a power of two.
fn aligned(value: Value, alignment: u32) -> Value {
    let alignment = alignment as i32;
    value.then(ADD, (alignment - 1).into()).then(Operator::And, (-alignment).into())
}
