//! The definition of a function.

use convention::Type;
use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::operand::unwrap_steps;
use super::state::Frame;
use crate::ast::{self, Expression, Storage};
use crate::bytes::Use;
use crate::ctype::{CType, Signature};
use crate::failure::{Fallible, Reported};
use crate::ir::{Class, Definition, Kind, Step, Value, Variable};
use crate::limits;

impl<'l> Lowerer<'l> {
    pub(super) fn function_type(&mut self, source: &ast::Function) -> Fallible<CType> {
        let base = self.base_type(&source.specifiers)?;
        let ty = self.derive(base, &source.declarator.derivations, source.declarator.span)?;
        self.note_declaration(&source.name.text, &ty);
        Ok(ty)
    }

    pub(super) fn function(&mut self, source: &'l ast::Function) -> Fallible<()> {
        let (name, storage) = (&source.name, source.specifiers.storage);
        if let Some(storage @ (Storage::Typedef | Storage::Auto | Storage::Register)) = storage {
            return Err(self.refuse(name.span, format!("a function cannot be `{storage}`")));
        }
        let ty = self.function_type(source)?;
        let (Some(signature), Type::Function(plain)) = (ty.signature(), &ty.plain) else {
            return Err(Reported);
        };
        let linked = self.link(name, ty.clone(), storage)?;
        self.claim(linked, name)?;
        self.linkage.list[linked].true_type = Some(ty.clone());
        let index = self.linkage.definitions[&name.text].1;
        let function = &mut self.program.functions[index];
        if function.definition.is_some() {
            let error =
                Diagnostic::new(name.span, format!("{} is defined in two files", name.quoted()));
            let error = error.label(function.span, "first here");
            return Err(self.report(error.help("keep one, or write `static` before each")));
        }
        (function.span, function.ty, function.is_library) =
            (name.span, plain.clone(), self.is_library);
        if name.is("main") {
            self.check_main(signature, source.head);
        }
        if !signature.result.is_void() {
            self.complete(&signature.result, "the result", source.head)?;
        }
        self.require(&signature.result, source.head);
        self.frame =
            Frame { function: Some((index, source, signature.result.clone())), ..Frame::default() };
        self.in_scope(|lowerer| lowerer.body(source, signature));
        let Frame { parameters, locals, body, .. } = std::mem::take(&mut self.frame);
        let (head, closing_brace) = (source.head, source.closing_brace);
        self.program.functions[index].definition =
            Some(Definition { parameters, locals, body, head, closing_brace });
        Ok(())
    }

    fn check_main(&mut self, signature: &Signature, head: Span) {
        let is_word = |ty: &CType| ty.is_scalar() && Class::of(&ty.plain) == Class::Word;
        let help = "write `int main(void)` or `int main(int argc, char **argv)`";
        let Signature { result, parameters, is_variadic, .. } = signature;
        if parameters.len() > 3 || *is_variadic || !parameters.iter().all(is_word) {
            self.report(limits::lacks(head, "these parameters of `main`").help(help));
        } else if !result.is_void() && !is_word(result) {
            self.error(head, format!("`main` cannot return {result}"), help);
        } else if result.plain != Type::INT {
            self.warn(head, "`main` should return `int`, which is the exit status", help);
        }
    }

    fn body(&mut self, source: &ast::Function, signature: &Signature) {
        let written = source.declarator.parameters().map_or(&[][..], |it| &it.list);
        self.as_statement(|lowerer| {
            for (parameter, ty) in written.iter().zip(&signature.parameters) {
                _ = lowerer.parameter(parameter, ty);
            }
        });
        for statement in &source.body {
            self.statement(statement);
        }
        // C has `main` return 0 from its closing brace. For other functions any value will do.
        let result = self.any_result(&signature.result, source.closing_brace);
        self.as_statement(|lowerer| lowerer.push(source.closing_brace, Step::Return(result)));
        self.check_labels();
    }

    fn parameter(&mut self, written: &ast::TypeName, ty: &CType) -> Fallible<()> {
        let Some(name) = &written.declarator.name else {
            let span = written.specifiers.span;
            return Err(self.error(
                span,
                "this parameter has no name",
                "only a prototype may omit it",
            ));
        };
        // This time the lengths of its arrays are evaluated.
        let ty = if ty.is_variable() { self.parameter_type(written)? } else { ty.clone() };
        let mut declared = self.describe(&name.text, name.span, &ty);
        declared.scope.start = 0;
        self.frame.parameters.push(declared);
        self.bring_into_scope(name, Variable::Parameter(self.frame.parameters.len() - 1), &ty)?;
        self.note_register(&written.specifiers, name);
        self.require(&ty, name.span);
        self.complete(&ty, "this parameter", name.span)
    }

    fn any_result(&mut self, ty: &CType, span: Span) -> Option<Value> {
        match Class::of(&ty.plain) {
            _ if ty.is_void() => None,
            _ if ty.is_record() => Some(Kind::Address(self.result_room(ty, span)).into()),
            Class::Word => Some(0.into()),
            class => Some(Kind::Bits(class, 0).into()),
        }
    }

    /// Where a struct result is taken from if the function gives none. Mostly that is never reached,
    /// and then takes no room.
    fn result_room(&mut self, ty: &CType, span: Span) -> Variable {
        let same = |declared: &crate::ir::Declared| declared.ty == ty.plain;
        let local = self.frame.locals.iter().position(same).map(Variable::Local);
        let parameter = self.frame.parameters.iter().position(same).map(Variable::Parameter);
        local.or(parameter).unwrap_or_else(|| self.temporary(ty, span))
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<&Expression>,
        span: Span,
    ) -> Fallible<()> {
        self.refuse_jump_in_value(span)?;
        let Some((_, source, ty)) = self.frame.function.clone() else { return Err(Reported) };
        let (name, mut steps) = (source.name.quoted(), Vec::new());
        let result = match value {
            None if ty.is_void() => None,
            None => {
                self.warn(
                    span,
                    format!("{name} must return {ty}"),
                    "give a value, or make the function `void`",
                );
                self.any_result(&ty, span)
            }
            Some(value) if ty.is_void() => {
                if !self.unevaluated(|lowerer| Ok(lowerer.operand(value)?.ty().is_void()))? {
                    let message = format!("{name} is `void`, so this value is dropped");
                    self.warn(value.span, message, "write `return;`, or give the function a type");
                }
                self.effect(value, &mut steps)?;
                None
            }
            Some(written) => {
                let value = self.value(written)?;
                if source.name.is("main") {
                    self.note_on(value.ty.node, Use::Number, written.span);
                }
                let value = self.assign_as(value, &ty, written.span)?.value;
                if ty.is_pointer() && points_into_frame(&value) {
                    let message =
                        "this is the address of a local, whose frame is gone after the return";
                    self.warn(
                        written.span,
                        message,
                        "let the caller pass the room, or get it from `malloc`",
                    );
                }
                Some(if ty.is_record() { unwrap_steps(value, &mut steps) } else { value })
            }
        };
        steps.push(Step::Return(result));
        self.push_all(span, steps);
        Ok(())
    }
}

fn points_into_frame(value: &Value) -> bool {
    match &*value.kind {
        Kind::Address(variable) => !matches!(variable, Variable::Global(_)),
        Kind::Arithmetic(base, _) => points_into_frame(base),
        _ => false,
    }
}
