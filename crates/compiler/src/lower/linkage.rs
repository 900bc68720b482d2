//! Functions and globals, which may be declared many times and in several files. One gets a place
//! in the program when it is first defined or used.

use std::collections::HashSet;
use std::sync::Arc;

use convention::{FunctionType, Rank, Type};
use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::frame::NOWHERE;
use super::state::{Linkage, Linked, Meaning};
use crate::ast::{self, Declaration, Item, Storage};
use crate::ctype::CType;
use crate::failure::Fallible;
use crate::ir::{Declared, Function, Global, Program, Variable};
use crate::token::Token;

impl Linkage<'_> {
    pub fn new(program: &Program) -> Self {
        let mut linkage = Self::default();
        for (index, function) in
            program.functions.iter().enumerate().filter(|(_, it)| !it.is_static)
        {
            linkage.shared_functions.insert(function.name.clone(), index);
        }
        for (index, global) in program.globals.iter().enumerate() {
            if !global.is_static {
                linkage.shared_globals.insert(global.declared.name.clone(), index);
            }
            if !global.is_literal && !global.is_library && global.initial.is_some() {
                linkage.global_words +=
                    u64::from(program.capacity.layout.words(&global.declared.ty));
            }
        }
        linkage
    }

    pub fn add(&mut self, name: &Token, ty: CType, is_static: bool) -> usize {
        self.by_name.insert(name.text.clone(), self.list.len());
        self.list.push(Linked {
            name: name.clone(),
            ty,
            is_static,
            index: None,
            definition: None,
            is_tentative: false,
            is_implicit: false,
            true_type: None,
            is_looked_up: false,
        });
        self.list.len() - 1
    }
}

impl Lowerer<'_> {
    /// Gives the file's functions their places, in its order.
    pub(super) fn list_definitions(&mut self) {
        let (mut private, mut public) = (HashSet::new(), HashSet::new());
        let mut note = |specifiers: &ast::Specifiers, name: &Token| match specifiers.storage {
            Some(Storage::Static) => private.insert(name.text.clone()),
            // A header may give every file its own copy of an `inline` function.
            None if specifiers.is_inline => false,
            _ => public.insert(name.text.clone()),
        };
        let mut functions = Vec::new();
        for item in &self.unit.items {
            match item {
                Item::Function(function) => {
                    note(&function.specifiers, &function.name);
                    functions.push(&**function);
                }
                Item::Declaration(Declaration::Names(specifiers, declarators)) => {
                    for name in declarators.iter().flat_map(|(it, _)| &it.name) {
                        note(specifiers, name);
                    }
                }
                Item::Declaration(Declaration::Assertion(..)) => {}
            }
        }
        for function in functions {
            let name = &function.name;
            if !self.linkage.definitions.contains_key(&name.text) {
                let is_static = private.contains(&name.text) || !public.contains(&name.text);
                let index = self.place_function(
                    &name.text,
                    name.span,
                    Arc::new(FunctionType::of_words(0)),
                    is_static,
                );
                self.linkage.definitions.insert(name.text.clone(), (function, index));
            }
        }
    }

    pub(super) fn place_function(
        &mut self,
        name: &str,
        span: Span,
        ty: Arc<FunctionType>,
        is_static: bool,
    ) -> usize {
        let new = self.program.functions.len();
        let index = match is_static {
            true => new,
            false => *self.linkage.shared_functions.entry(name.into()).or_insert(new),
        };
        if index == new {
            let (name, is_library) = (name.into(), self.is_library);
            self.program.functions.push(Function {
                name,
                span,
                ty,
                is_static,
                is_library,
                definition: None,
            });
        }
        index
    }

    /// The place of a function that is used at `span`, with this type.
    pub(super) fn use_function(
        &mut self,
        linked: usize,
        ty: &CType,
        span: Span,
    ) -> Fallible<usize> {
        let Linked { name, is_static, .. } = &self.linkage.list[linked];
        let name = name.clone();
        match (self.linkage.definitions.get(&name.text), &ty.plain) {
            (Some(&(_, index)), _) => Ok(index),
            (_, Type::Function(ty)) if self.is_evaluated && !is_static => {
                Ok(self.place_function(&name.text, span, ty.clone(), false))
            }
            _ if !self.is_evaluated || self.unit.skipped_names.contains(&name.text) => {
                Ok(usize::MAX)
            }
            _ => {
                let message = format!("{} is `static`, but is never defined", name.quoted());
                Err(self.error(span, message, "define it in this file"))
            }
        }
    }

    /// The place of a global that is used or defined at `span`.
    pub(super) fn use_global(&mut self, linked: usize, span: Span) -> Variable {
        let Linked { name, ty, is_static, index, .. } = &self.linkage.list[linked];
        let shared = self.linkage.shared_globals.get(&*name.text).filter(|_| !is_static);
        let index = match index.or(shared.copied()) {
            Some(index) => index,
            None if !self.is_evaluated => return NOWHERE,
            None => {
                let global =
                    Global { is_static: *is_static, ..self.new_global(&name.text, span, ty) };
                self.program.globals.push(global);
                self.program.globals.len() - 1
            }
        };
        self.linkage.list[linked].index = Some(index);
        Variable::Global(index)
    }

    /// One that only this file knows, and that has no value yet.
    pub(super) fn new_global(&self, name: &str, span: Span, ty: &CType) -> Global {
        let declared = Declared { is_shared: true, ..self.describe(name, span, ty) };
        Global {
            declared,
            is_static: true,
            is_literal: false,
            is_library: self.is_library,
            owner: None,
            initial: None,
        }
    }

    /// Declares a function or a global, again or for the first time.
    pub(super) fn link(
        &mut self,
        name: &Token,
        ty: CType,
        storage: Option<Storage>,
    ) -> Fallible<usize> {
        let is_static = storage == Some(Storage::Static);
        self.note_declaration(&name.text, &ty);
        let Some(&index) = self.linkage.by_name.get(&name.text) else {
            let index = self.linkage.add(name, ty, is_static);
            return self.define(name, Meaning::Linked(index)).map(|()| index);
        };
        let old = &mut self.linkage.list[index];
        if old.is_implicit && ty.is_function() {
            (old.name, old.ty, old.is_static, old.is_implicit) =
                (name.clone(), ty.clone(), is_static, false);
        }
        let keeps_linkage = storage == Some(Storage::Extern) || ty.is_function() && !is_static;
        let problem = if old.ty.is_function() != ty.is_function() {
            "is declared both as a function and as a variable".into()
        } else if !old.ty.is_same(&ty) {
            format!("has the type {ty} here, which differs from {}", old.ty)
        } else if lacks_prototype_for(&old.ty, &ty) || lacks_prototype_for(&ty, &old.ty) {
            "has parameters that each of its declarations must list".into()
        } else if old.is_static != is_static && !keeps_linkage {
            "is `static` in only one of its declarations".into()
        } else {
            // Keep whichever says more.
            let says_less = ty.signature().map_or(!ty.is_complete(), |it| !it.is_prototype);
            if !says_less {
                old.ty = ty;
            }
            return self.define(name, Meaning::Linked(index)).map(|()| index);
        };
        let error = Diagnostic::new(name.span, format!("{} {problem}", name.quoted()));
        let error = error.label(old.name.span, "first declared here");
        Err(self.report(error))
    }

    /// Notes that a function has its body here, or a global its first value.
    pub(super) fn claim(&mut self, linked: usize, name: &Token) -> Fallible<()> {
        match self.linkage.list[linked].definition.replace(name.span) {
            Some(first) => Err(self.defined_twice(name, first)),
            None => Ok(()),
        }
    }

    /// The file's functions and globals.
    pub fn linked_names(&self) -> impl Iterator<Item = (&Token, &Type)> {
        self.linkage.list.iter().map(|linked| (&linked.name, &linked.ty.plain))
    }

    /// Gives the globals that have no first value their zeros.
    pub(super) fn finish_linkage(&mut self) {
        for index in 0..self.linkage.list.len() {
            let linked = &self.linkage.list[index];
            if linked.is_tentative && linked.definition.is_none() {
                let (name, ty) = (linked.name.clone(), linked.ty.clone());
                let ty = match ty.element() {
                    Some(element) if !ty.is_complete() => {
                        self.warn(
                            name.span,
                            "this array has no length, so it gets one element",
                            "write it as in `int a[10];`",
                        );
                        element.array(Some(1))
                    }
                    _ => ty,
                };
                if self.complete(&ty, &name.quoted(), name.span).is_ok() {
                    let variable = self.use_global(index, name.span);
                    _ = self.define_global(variable, &name, &ty, Vec::new());
                }
            }
        }
    }
}

/// Whether calls that follow `loose`, which is no prototype, could not reach a function of `strict`:
/// they pass no `char`, `short` or `float`, and know nothing of `...`.
fn lacks_prototype_for(loose: &CType, strict: &CType) -> bool {
    let (Some(loose), Some(strict)) = (loose.signature(), strict.signature()) else { return false };
    let is_promoted =
        |ty: &CType| ty.plain == Type::Float || ty.integer().is_some_and(|it| it.rank < Rank::Int);
    match loose.parameters.len() {
        _ if loose.is_prototype || !strict.is_prototype => false,
        0 => strict.is_variadic || strict.parameters.iter().any(is_promoted),
        count => count != strict.parameters.len(),
    }
}
