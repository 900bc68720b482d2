//! From types as they are written to types.

use convention::Type;
use syntax::Span;

use super::Lowerer;
use super::frame::NOWHERE;
use super::operand::{Object, Operand, Typed};
use super::state::Meaning;
use crate::ast::{
    Base, Binary, Declarator, Derivation, Enum, Expression, Parameters, Specifiers, Storage,
    TypeName, TypeOrValue,
};
use crate::bytes::Use;
use crate::ctype::{CType, Signature};
use crate::failure::{Fallible, Reported};
use crate::ir::Step;
use crate::limits;

impl Lowerer<'_> {
    pub(super) fn base_type(&mut self, specifiers: &Specifiers) -> Fallible<CType> {
        let ty = match &specifiers.base {
            Base::Plain(plain) => plain.clone().into(),
            Base::SignedChar => CType::signed_char(),
            Base::Implicit => {
                let help = "write the type first; C has asked for that since 1999";
                self.warn(specifiers.span, "this has no type, so it is taken as `int`", help);
                CType::int()
            }
            Base::Named(name) => match self.meaning(&name.text) {
                Some(Meaning::Type(ty)) => ty.clone(),
                Some(Meaning::Broken) => return Err(Reported),
                Some(_) => {
                    return Err(self.refuse(name.span, format!("{} is not a type", name.quoted())));
                }
                None => return Err(self.unknown("type", name)),
            },
            Base::Record(record) => self.record(record, false)?,
            Base::Enum(enumeration) => self.enumeration(enumeration)?,
            Base::TypeOf(operand) => self.type_of(operand)?,
        };
        Ok(ty.constant_if(specifiers.is_const))
    }

    pub(super) fn type_name(&mut self, written: &TypeName) -> Fallible<CType> {
        let base = self.base_type(&written.specifiers)?;
        self.derive(base, &written.declarator.derivations, written.declarator.span)
    }

    pub(super) fn type_of(&mut self, operand: &TypeOrValue) -> Fallible<CType> {
        match operand {
            TypeOrValue::Type(written) => self.type_name(written),
            TypeOrValue::Value(value) => match self.unevaluated(|it| it.operand(value))? {
                Operand::Object(Object { bits: Some(_), .. }) => {
                    Err(self.refuse(value.span, "a bit-field has no size or type of its own"))
                }
                operand => Ok(operand.ty().clone()),
            },
        }
    }

    pub(super) fn derive(
        &mut self,
        mut ty: CType,
        derivations: &[Derivation],
        span: Span,
    ) -> Fallible<CType> {
        ty = self.with_new_node(ty);
        for derivation in derivations {
            ty = match derivation {
                Derivation::Pointer { is_const } => ty.pointer().constant_if(*is_const),
                Derivation::Array(length) => self.array_of(ty, length.as_ref(), span)?,
                Derivation::Function(parameters) => self.function_of(ty, parameters, span)?,
            };
            if ty.is_too_deep() {
                return Err(self.report(limits::too_deep(span)));
            }
        }
        Ok(ty)
    }

    /// Refuses a type that has no size. `what` would have had that type.
    pub(super) fn complete(&mut self, ty: &CType, what: &str, span: Span) -> Fallible<()> {
        let (problem, help) = match ty.plain {
            _ if ty.is_complete() => return Ok(()),
            Type::Void => ("cannot be `void`".into(), "only a function's result can"),
            Type::Function(_) => {
                ("cannot be a function".into(), "use a pointer to one: `(*f)(...)`")
            }
            Type::Array(..) => (
                format!("has the type {ty}, which lacks a length"),
                "write it as in `int a[10]`; of several lengths, only the first may be left out",
            ),
            _ => (
                format!("has the type {ty}, which is not defined yet"),
                "until a struct's closing brace, there can only be pointers to it",
            ),
        };
        Err(self.error(span, format!("{what} {problem}"), help))
    }

    fn array_of(
        &mut self,
        element: CType,
        length: Option<&Expression>,
        span: Span,
    ) -> Fallible<CType> {
        self.complete(&element, "an array's element", span)?;
        let Some(written) = length else { return Ok(element.array(None)) };
        let length = self.integer(written)?;
        match element.is_untyped() {
            true => self.note_room(element.node, length.ty.node, written.span),
            false => self.note_on(length.ty.node, Use::Number, written.span),
        }
        match self.integer_constant(&length) {
            Some(..0) => Err(self.refuse(written.span, "an array cannot have a negative length")),
            Some(length) if element.size_variable().is_none() => {
                self.fixed_array(&element, length, written.span)
            }
            _ if !self.is_evaluated => Ok(element.variable_array(NOWHERE)),
            _ if self.frame.function.is_none() => {
                let message = "outside a function, the length of an array must be a constant";
                Err(self.error(
                    written.span,
                    message,
                    "name it with `#define` or `enum`; `const` is not enough",
                ))
            }
            _ => {
                let length = self.convert(length, &CType::int(), span)?;
                let each = Typed::int(self.size(&element, span)?);
                let size = self.arithmetic(length, Binary::Multiply, each, span)?.value;
                let variable = self.size_holder(span);
                let step = Step::Assign(self.own(variable).place(), size);
                self.hoist(step, "the type of a variable-length array", span)?;
                Ok(element.variable_array(variable))
            }
        }
    }

    pub(super) fn fixed_array(
        &mut self,
        element: &CType,
        length: i128,
        span: Span,
    ) -> Fallible<CType> {
        if length * i128::from(self.layout.size(&element.plain).max(1)) > i32::MAX.into() {
            return Err(self.refuse(span, "this array does not fit in the memory of any machine"));
        }
        Ok(element.array(Some(length as u32)))
    }

    fn function_of(&mut self, result: CType, written: &Parameters, span: Span) -> Fallible<CType> {
        if result.is_function() || result.element().is_some() {
            let message = "a function cannot return an array or a function";
            return Err(self.error(span, message, "return a pointer to it"));
        }
        let mut parameters = Vec::new();
        self.in_scope(|lowerer| {
            written.list.iter().try_for_each(|parameter| {
                let ty = lowerer.unevaluated(|lowerer| lowerer.parameter_type(parameter))?;
                let Declarator { name, span, .. } = &parameter.declarator;
                let stands_alone =
                    name.is_none() && written.list.len() == 1 && !written.is_variadic;
                if ty.is_void() && stands_alone && !ty.is_const {
                    return Ok(());
                }
                if ty.is_void() {
                    lowerer.complete(&ty, "a parameter", *span)?;
                }
                parameters.push(ty.clone());
                name.as_ref()
                    .map_or(Ok(()), |name| lowerer.define(name, Meaning::Variable(NOWHERE, ty)))
            })
        })?;
        let Parameters { is_variadic, is_prototype, .. } = *written;
        Ok(CType::function(Signature {
            result: result.unqualified(),
            parameters,
            is_variadic,
            is_prototype,
        }))
    }

    pub(super) fn parameter_type(&mut self, parameter: &TypeName) -> Fallible<CType> {
        let TypeName { specifiers, declarator } = parameter;
        if let Some(storage) = specifiers.storage.filter(|&it| it != Storage::Register) {
            return Err(self.refuse(specifiers.span, format!("a parameter cannot be `{storage}`")));
        }
        let base = self.base_type(specifiers)?;
        let Some((last @ Derivation::Array(_), inner)) = declarator.derivations.split_last() else {
            return Ok(self.derive(base, &declarator.derivations, declarator.span)?.decayed());
        };
        // It is a pointer, so its length is only checked.
        let element = self.derive(base, inner, declarator.span)?;
        let last = std::slice::from_ref(last);
        Ok(self.unevaluated(|lowerer| lowerer.derive(element, last, declarator.span))?.decayed())
    }

    fn enumeration(&mut self, written: &Enum) -> Fallible<CType> {
        let Some(constants) = &written.constants else {
            let known =
                written.tag.as_ref().and_then(|tag| Some((tag, self.tag(&tag.text)?.clone())));
            return match known {
                Some((tag, ty)) if ty.is_record() => Err(self.wrong_tag(tag, &ty)),
                known => Ok(known.map_or(CType::int(), |(_, ty)| ty)),
            };
        };
        let (mut next, mut ty) = (0, CType::natural_enum());
        for (name, value) in constants {
            if let Some(value) = value {
                next = self
                    .constant_expression(value, "the value of an enum's constant")
                    .unwrap_or(next);
            }
            if next < 0 {
                ty = CType::int();
            }
            let wide = Type::signed(convention::Rank::LongLong).into();
            let value =
                self.convert(self.integer_of(next as i64, wide), &CType::int(), name.span)?;
            if i32::try_from(next).is_err() && u32::try_from(next).is_err() {
                self.refuse(name.span, format!("{} does not fit in an `int`", name.quoted()));
            }
            _ = self.define(name, Meaning::Constant(value.value.constant().unwrap_or(0)));
            next += 1;
        }
        if let Some(tag) = &written.tag
            && self.innermost().tags.insert(tag.text.clone(), ty.clone()).is_some()
        {
            return Err(self.refuse(tag.span, format!("the tag {} is defined twice", tag.quoted())));
        }
        Ok(ty)
    }
}
