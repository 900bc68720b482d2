//! Declarations of variables and types.

use convention::Type;
use syntax::{Diagnostic, Span, text};

use super::Lowerer;
use super::state::Meaning;
use crate::ast::{Base, Declaration, Declarator, Initializer, Specifiers, Storage};
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::ir::{Declared, Global, Initial, Variable};
use crate::token::Token;

impl Lowerer<'_> {
    /// `span` is what its steps are said to come from.
    pub(super) fn declaration(&mut self, declaration: &Declaration, span: Span) {
        let (specifiers, declarators) = match declaration {
            Declaration::Names(specifiers, declarators) => (specifiers, declarators),
            Declaration::Assertion(claim, message) => {
                if let Ok(0) = self.constant_expression(claim, "a static assertion") {
                    let message = format!("this assertion fails: {}", text::excerpt(message, 200));
                    // Mostly it asks for sizes, which another machine may have.
                    if self.layout.has_bytes {
                        self.refuse(claim.span, message);
                    } else {
                        self.misfit(Diagnostic::new(claim.span, message));
                    }
                }
                return;
            }
        };
        let base = match &specifiers.base {
            Base::Record(record) if declarators.is_empty() => self.record(record, true),
            _ => self.base_type(specifiers),
        };
        for (declarator, initializer) in declarators {
            let Some(name) = &declarator.name else { continue };
            let outcome = match &base {
                Ok(base) => {
                    self.declare(name, specifiers, base, declarator, initializer.as_ref(), span)
                }
                Err(Reported) => Err(Reported),
            };
            self.note_register(specifiers, name);
            if outcome.is_err() {
                self.innermost()
                    .names
                    .entry(name.text.clone())
                    .or_insert((name.span, Meaning::Broken));
            }
        }
    }

    pub(super) fn note_register(&mut self, specifiers: &Specifiers, name: &Token) {
        if let (Some(Storage::Register), Some(&Meaning::Variable(variable, _))) =
            (specifiers.storage, self.meaning(&name.text))
            && self.is_evaluated
        {
            self.frame.registers.insert(variable);
        }
    }

    fn declare(
        &mut self,
        name: &Token,
        specifiers: &Specifiers,
        base: &CType,
        declarator: &Declarator,
        initializer: Option<&Initializer>,
        span: Span,
    ) -> Fallible<()> {
        let ty = self.derive(base.clone(), &declarator.derivations, declarator.span)?;
        let (storage, is_outside) = (specifiers.storage, self.is_at_file_scope());
        let cannot =
            |what: &str| Diagnostic::new(name.span, format!("{} cannot {what}", name.quoted()));
        let is_automatic = matches!(storage, Some(Storage::Auto | Storage::Register));
        let is_extern = storage == Some(Storage::Extern);
        let is_lasting = is_extern || storage == Some(Storage::Static);
        // gcc lets an enum be named before it is defined, but not for a variable.
        if let Base::Enum(written) = &specifiers.base
            && let Some(tag) = written.tag.as_ref().filter(|tag| self.tag(&tag.text).is_none())
            && ty.innermost().integer().is_some()
            && !matches!(storage, Some(Storage::Typedef | Storage::Extern))
        {
            return Err(self.refuse(tag.span, format!("there is no enum {}", tag.quoted())));
        }
        let error = match storage {
            Some(Storage::Typedef) if initializer.is_some() => cannot("have a value: it is a type"),
            Some(Storage::Typedef) => {
                if let Type::Record(record) = &ty.plain {
                    record.alias.get_or_init(|| name.text.to_string());
                }
                return self.define(name, Meaning::Type(ty));
            }
            Some(storage) if is_automatic && (is_outside || ty.is_function()) => {
                cannot(&format!("be `{storage}` here"))
            }
            Some(Storage::Static) if ty.is_function() && !is_outside => {
                cannot("be `static` inside a function")
            }
            _ if ty.is_function() && initializer.is_some() => {
                cannot("have a value: it is a function")
            }
            _ if ty.is_function() => return self.link(name, ty, storage).map(drop),
            _ if ty.size_variable().is_some() && is_lasting || ty.is_variable() && is_extern => {
                cannot("outlast its block: its length is not a constant")
            }
            _ if is_outside => return self.global(name, ty, storage, initializer),
            Some(Storage::Extern) if initializer.is_some() => {
                cannot("have a value here: it is `extern`")
            }
            Some(Storage::Extern) => return self.link(name, ty, storage).map(drop),
            Some(Storage::Static) => return self.static_local(name, ty, initializer),
            _ if ty.size_variable().is_none() => return self.local(name, ty, initializer, span),
            _ if initializer.is_none() => return self.variable_array(name, ty, span),
            _ => cannot("have first values: its length is not a constant")
                .help("name the length with `#define` or `enum`, or fill the array in a loop"),
        };
        Err(self.report(error))
    }

    /// An array may get its length from its first values.
    fn check_size(
        &mut self,
        name: &Token,
        ty: &CType,
        initializer: Option<&Initializer>,
    ) -> Fallible<()> {
        if ty.element().is_some() && initializer.is_some() {
            return Ok(());
        }
        self.complete(ty, &format!("the variable {}", name.quoted()), name.span)
    }

    fn global(
        &mut self,
        name: &Token,
        ty: CType,
        storage: Option<Storage>,
        initializer: Option<&Initializer>,
    ) -> Fallible<()> {
        let linked = self.link(name, ty, storage)?;
        let ty = self.linkage.list[linked].ty.clone();
        if storage != Some(Storage::Extern) {
            self.linkage.list[linked].is_tentative = true;
            self.use_global(linked, name.span);
        }
        let Some(written) = initializer else { return Ok(()) };
        self.claim(linked, name)?;
        self.check_size(name, &ty, initializer)?;
        let variable = self.use_global(linked, name.span);
        let (ty, initial) = self.lasting_contents(variable, &ty, written)?;
        self.linkage.list[linked].ty = ty.clone();
        self.define_global(variable, name, &ty, initial)
    }

    pub(super) fn define_global(
        &mut self,
        variable: Variable,
        name: &Token,
        ty: &CType,
        initial: Vec<Initial>,
    ) -> Fallible<()> {
        let Variable::Global(index) = variable else { return Ok(()) };
        let global = &mut self.program.globals[index];
        if global.initial.replace(initial).is_some() {
            let error =
                Diagnostic::new(name.span, format!("{} is defined in two files", name.quoted()));
            let help = "write `extern` before all but one, or `static` to keep them apart";
            let error = error.label(global.declared.span, "first here").help(help);
            return Err(self.report(error));
        }
        (global.declared.span, global.declared.ty) = (name.span, ty.plain.clone());
        global.is_library = self.is_library;
        if !self.is_library {
            self.make_room(variable);
        }
        Ok(())
    }

    fn static_local(
        &mut self,
        name: &Token,
        mut ty: CType,
        initializer: Option<&Initializer>,
    ) -> Fallible<()> {
        self.check_size(name, &ty, initializer)?;
        let owner = self.frame.function.as_ref().map(|function| function.0);
        self.program.globals.push(Global { owner, ..self.new_global(&name.text, name.span, &ty) });
        let (variable, mut initial) =
            (Variable::Global(self.program.globals.len() - 1), Vec::new());
        self.bring_into_scope(name, variable, &ty)?;
        if let Some(initializer) = initializer {
            (ty, initial) = self.lasting_contents(variable, &ty, initializer)?;
            self.retype(name, variable, &ty);
        }
        self.define_global(variable, name, &ty, initial)
    }

    pub(super) fn bring_into_scope(
        &mut self,
        name: &Token,
        variable: Variable,
        ty: &CType,
    ) -> Fallible<()> {
        self.innermost().variables.push(variable);
        self.define(name, Meaning::Variable(variable, ty.clone()))
    }

    /// A variable is in scope in its own first value, which may be what gives it a length.
    fn retype(&mut self, name: &Token, variable: Variable, ty: &CType) {
        let meaning = Meaning::Variable(variable, ty.clone());
        self.innermost().names.insert(name.text.clone(), (name.span, meaning));
        if let Some(declared) = self.declared_mut(variable) {
            declared.ty = ty.plain.clone();
        }
    }

    fn local(
        &mut self,
        name: &Token,
        ty: CType,
        initializer: Option<&Initializer>,
        span: Span,
    ) -> Fallible<()> {
        self.check_size(name, &ty, initializer)?;
        let variable = self.add_local(self.describe(&name.text, name.span, &ty));
        self.bring_into_scope(name, variable, &ty)?;
        // A store to a bit-field reads its neighbours, which the checker must not find unset.
        let has_bits = self.records.fields(&ty).is_some_and(|it| it.has_bits || it.has_low_parts);
        let zeros = Initializer::List(Vec::new(), span);
        let initializer = match initializer {
            Some(initializer) => initializer,
            None if has_bits => &zeros,
            None => return Ok(()),
        };
        let contents = self.contents(&ty, initializer)?;
        if let Type::Array(_, None) = ty.plain {
            self.retype(name, variable, &contents.ty);
            self.make_room(variable);
        }
        self.note_constant(variable, &contents);
        let steps = self.fill(variable, contents, span)?;
        self.push_all(span, steps);
        Ok(())
    }

    fn variable_array(&mut self, name: &Token, ty: CType, span: Span) -> Fallible<()> {
        let size = self.size(&ty, span)?;
        self.save_stack(span);
        let rows = std::iter::successors(Some(&ty), |array| array.element());
        let sizes = rows.filter_map(CType::size_variable).collect();
        let declared = self.describe(&name.text, name.span, &ty.clone().decayed());
        let pointer = self.add_local(Declared { is_shared: true, sizes, ..declared });
        self.allocate(pointer, size, span)?;
        self.bring_into_scope(name, pointer, &ty)
    }
}
