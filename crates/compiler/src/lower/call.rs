//! Calls.

use std::sync::Arc;

use convention::{FunctionType, Type};
use syntax::{Diagnostic, Span, text};

use super::operand::Typed;
use super::state::{Meaning, Scope};
use super::{Lowerer, Reports};
use crate::ast::{self, Declaration, Expression, Item};
use crate::ctype::{CType, Signature};
use crate::failure::{Fallible, Reported};
use crate::ir::{Argument, Call, Callee, Effects, Kind, Step, Value, Variable};
use crate::parse;
use crate::token::{self, Token};

/// What is called, and what is known of it.
struct Target {
    ty: CType,
    /// Its name, and its index in the file's list.
    named: Option<(Token, usize)>,
    pointer: Value,
    /// The parameters are those of its definition, though it may have no prototype.
    is_known: bool,
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        callee: &Expression,
        written: &[Expression],
        span: Span,
    ) -> Fallible<Typed> {
        if let ast::Kind::Name(name) = &*callee.kind
            && self.meaning(&name.text).is_none()
            && super::builtin::is_builtin(&name.text)
            && !self.linkage.definitions.contains_key(&name.text)
        {
            return self.builtin(name, written, span);
        }
        let target = self.target(callee)?;
        let mut arguments = Vec::new();
        for argument in written {
            arguments.push(self.value(argument)?);
        }
        self.finish_call(*target, arguments, written, span)
    }

    fn target(&mut self, callee: &Expression) -> Fallible<Box<Target>> {
        if let ast::Kind::Name(name) = &*callee.kind {
            let linked = match self.meaning(&name.text) {
                Some(&Meaning::Linked(linked)) => Some(linked),
                None => Some(self.declare_implicitly(name)?),
                Some(_) => None,
            };
            if let Some(linked) = linked.filter(|&it| self.linkage.list[it].ty.is_function()) {
                let true_type = self.true_type(linked);
                let (is_known, named) = (true_type.is_some(), Some((name.clone(), linked)));
                let ty = true_type.unwrap_or_else(|| self.linkage.list[linked].ty.clone());
                return Ok(Box::new(Target { ty, named, pointer: 0.into(), is_known }));
            }
        }
        let Typed { value, ty } = self.value(callee)?;
        match ty.target().filter(|it| it.is_function()) {
            Some(ty) => Ok(Box::new(Target {
                ty: ty.clone(),
                named: None,
                pointer: value,
                is_known: false,
            })),
            None => Err(self.error(
                callee.span,
                format!("this is {ty}, not a function"),
                "is an operator missing before the `(`, or does a variable hide the function?",
            )),
        }
    }

    fn declare_implicitly(&mut self, name: &Token) -> Fallible<usize> {
        if let Some(&linked) = self.linkage.by_name.get(&name.text) {
            return Ok(linked);
        }
        if self.unit.skipped_names.contains(&name.text)
            && !self.linkage.definitions.contains_key(&name.text)
        {
            return Err(Reported);
        }
        let help = match library::header_of(&name.text) {
            _ if self.linkage.definitions.contains_key(&name.text) => {
                "put its prototype above this call".into()
            }
            Some(header) => format!("add `#include <{header}>`"),
            None if matches!(&*name.text, "assert" | "va_start" | "va_end") => {
                return Err(self.unknown("function", name));
            }
            None => "declare it above this call, or include its header".into(),
        };
        self.warn(name.span, format!("{} is called before it is declared", name.quoted()), &help);
        let unknown = Signature {
            result: CType::int(),
            parameters: Vec::new(),
            is_variadic: false,
            is_prototype: false,
        };
        let linked = self.linkage.add(name, CType::function(unknown), false);
        self.linkage.list[linked].is_implicit = true;
        Ok(linked)
    }

    /// Where a declaration says too little, the type in the function's definition or the library.
    /// A real compiler goes without, but here a callee may remove its own arguments.
    fn true_type(&mut self, linked: usize) -> Option<CType> {
        let entry = &self.linkage.list[linked];
        let (name, declared) = (entry.name.clone(), entry.ty.signature()?.clone());
        let definition = self.linkage.definitions.get(&name.text).map(|&(source, _)| source);
        if declared.is_prototype && (definition.is_some() || declared.is_variadic) {
            return None;
        }
        if entry.true_type.is_some() || entry.is_looked_up {
            return entry.true_type.clone();
        }
        self.linkage.list[linked].is_looked_up = true;
        let ty = match definition {
            Some(source) => self.quietly(|lowerer| lowerer.function_type(source))?,
            // `int printf(char *)` would not find its arguments.
            None if declared.is_prototype
                && !(name.text.ends_with("printf") || name.text.ends_with("scanf")) =>
            {
                return None;
            }
            None => self.quietly(|lowerer| lowerer.library_type(&name))?,
        };
        if declared.is_prototype && !ty.signature()?.is_variadic {
            return None;
        }
        self.linkage.list[linked].true_type = Some(ty.clone());
        Some(ty)
    }

    /// Resolves a type as if outside every function, and leaves no trace.
    fn quietly(&mut self, resolve: impl FnOnce(&mut Self) -> Fallible<CType>) -> Option<CType> {
        let reports: Reports = std::mem::take(self.reports);
        let inner = self.scopes.split_off(1);
        self.scopes.push(Scope::default());
        let ty = self.unevaluated(resolve);
        self.scopes.truncate(1);
        self.scopes.extend(inner);
        *self.reports = reports;
        ty.ok()
    }

    fn library_type(&mut self, name: &Token) -> Fallible<CType> {
        let mut tokens = token::lex_at(&library::prototype(&name.text).ok_or(Reported)?, name.span);
        tokens.push(Token::new(token::Kind::End, "", name.span));
        let unit = parse::parse(&tokens, &mut self.reports.errors);
        let [Item::Declaration(Declaration::Names(specifiers, names))] = &unit.items[..] else {
            return Err(Reported);
        };
        let base = self.base_type(specifiers)?;
        self.derive(base, &names.first().ok_or(Reported)?.0.derivations, name.span)
    }

    fn finish_call(
        &mut self,
        target: Target,
        mut values: Vec<Typed>,
        written: &[Expression],
        span: Span,
    ) -> Fallible<Typed> {
        let signature = target.ty.signature().ok_or(Reported)?.clone();
        let (mut steps, is_bound) = (Vec::new(), signature.is_prototype || target.is_known);
        if is_bound {
            self.count_arguments(&target, &signature, &mut values, span, &mut steps)?;
        }
        if let Some((name, _)) = target.named.as_ref().filter(|_| signature.is_variadic) {
            self.check_format(name, signature.parameters.len(), &mut values, written);
        }
        let result = self.result_type(&signature.result);
        let library =
            target.named.as_ref().filter(|(name, _)| self.is_library_on_words(&name.text));
        if let Some((name, _)) = library {
            self.note_library_call(&name.text, &values, &result, span);
            if let Some(result) = self.adapt_to_words(&name.text, &mut values, span)? {
                return Ok(result.after(steps));
            }
        }
        // What the library does with its arguments is noted already.
        let facts = self.facts.take_if(|_| library.is_some());
        let arguments =
            self.pass(values, written, span, if is_bound { &signature.parameters } else { &[] });
        self.facts = self.facts.take().or(facts);
        let mut arguments = arguments?;
        let ty = match is_bound {
            true => target.ty,
            false => {
                let (result, parameters) =
                    (signature.result.clone(), arguments.iter().map(|it| it.ty.clone()).collect());
                CType::function(Signature {
                    result,
                    parameters,
                    is_variadic: false,
                    is_prototype: true,
                })
            }
        };
        let later = self.protect_structs(&mut arguments, span);
        let callee = match target.named {
            Some((name, linked)) => Callee::Direct(self.use_function(linked, &ty, name.span)?),
            None if target.pointer.effects.changes_anything()
                || !target.pointer.effects.commutes_with(later) =>
            {
                Callee::Pointer(self.set_aside(Typed::int(target.pointer), span, &mut steps).value)
            }
            None => Callee::Pointer(target.pointer),
        };
        let Type::Function(ty) = ty.plain else { return Err(Reported) };
        let mut call =
            Call { callee, ty, arguments: into_arguments(arguments), result: None, span };
        self.require(&result, span);
        if !result.is_record() {
            return Ok(Typed::new(Kind::Call(call), result).after(steps));
        }
        self.complete(&result, "the result of this call", span)?;
        let room = self.temporary(&result, span);
        call.result = Some(room);
        steps.push(Step::Discard(Kind::Call(call).into()));
        Ok(Typed::new(Kind::Address(room), result).after(steps))
    }

    /// Converts each value to its parameter's type.
    fn pass(
        &mut self,
        values: Vec<Typed>,
        written: &[Expression],
        call: Span,
        parameters: &[CType],
    ) -> Fallible<Vec<Typed>> {
        let mut arguments = Vec::new();
        for (index, value) in values.into_iter().enumerate() {
            let span = written.get(index).map_or(call, |written| written.span);
            let argument = match parameters.get(index) {
                Some(parameter) => self.assign_as(value, parameter, span)?,
                None => {
                    self.note_unnamed(&value.ty, span);
                    self.promote_argument(value, span)?
                }
            };
            self.require(&argument.ty, span);
            arguments.push(argument);
        }
        Ok(arguments)
    }

    fn count_arguments(
        &mut self,
        target: &Target,
        signature: &Signature,
        values: &mut Vec<Typed>,
        span: Span,
        steps: &mut Vec<Step>,
    ) -> Fallible<()> {
        let (wanted, given) = (signature.parameters.len(), values.len());
        if given == wanted || given > wanted && signature.is_variadic {
            return Ok(());
        }
        let subject =
            target.named.as_ref().map_or("this function".into(), |(name, _)| name.quoted());
        let least = if signature.is_variadic { "at least " } else { "" };
        let message = format!(
            "{subject} takes {least}{}, but this call has {given}",
            text::count(wanted as u64, "argument")
        );
        let (mut problem, mut has_prototype) = (Diagnostic::new(span, message), true);
        if let Some((name, linked)) = &target.named {
            let entry = &self.linkage.list[*linked];
            has_prototype = entry.ty.signature().is_some_and(|it| it.is_prototype);
            let defined = self.linkage.definitions.get(&name.text).map(|(source, _)| source.head);
            if let Some(place) = defined.or(Some(entry.name.span).filter(|_| !entry.is_implicit)) {
                problem = problem.label(place, "declared here");
            }
        }
        let missing = signature.parameters.get(given..).unwrap_or_default();
        if has_prototype || !missing.iter().all(CType::is_number) {
            return Err(self.report(problem));
        }
        if given < wanted {
            let note = "without a prototype C allows that, and the others are 0 here";
            self.reports.warnings.push(problem.note(note));
            values.resize(wanted, Typed::int(0));
            return Ok(());
        }
        self.reports
            .warnings
            .push(problem.note("without a prototype C allows that, and the others are dropped"));
        for extra in values.drain(wanted..) {
            super::expression::discard(extra.value, steps);
        }
        Ok(())
    }

    /// Copies each struct that a later argument might change. Gives the effects of them all.
    fn protect_structs(&mut self, arguments: &mut [Typed], span: Span) -> Effects {
        let mut later = Effects::NONE;
        for argument in arguments.iter_mut().rev() {
            if argument.ty.is_record()
                && later.changes_anything()
                && !self.is_temporary(&argument.value)
            {
                let mut steps = Vec::new();
                *argument = self.set_aside(argument.clone(), span, &mut steps).after(steps);
            }
            later = later | argument.value.effects;
        }
        later
    }

    fn is_temporary(&self, address: &Value) -> bool {
        match &*address.kind {
            Kind::After(_, last) => self.is_temporary(last),
            Kind::Address(Variable::Local(index)) => {
                self.frame.locals.get(*index).is_some_and(|it| it.is_temporary)
            }
            _ => false,
        }
    }

    /// A call to one of the library's routines for what machines have no instruction for.
    pub(super) fn routine(
        &mut self,
        name: &str,
        arguments: Vec<Typed>,
        result: &CType,
        span: Span,
    ) -> Value {
        let parameters = arguments.iter().map(|it| it.ty.plain.clone()).collect();
        let ty =
            Arc::new(FunctionType { result: result.plain.clone(), parameters, is_variadic: false });
        let index = if self.is_evaluated {
            self.place_function(name, span, ty.clone(), false)
        } else {
            usize::MAX
        };
        Kind::Call(Call {
            callee: Callee::Direct(index),
            ty,
            arguments: into_arguments(arguments),
            result: None,
            span,
        })
        .into()
    }
}

fn into_arguments(values: Vec<Typed>) -> Vec<Argument> {
    values.into_iter().map(|Typed { value, ty }| Argument { value, ty: ty.plain }).collect()
}
