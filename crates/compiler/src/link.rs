//! From C files to one text of assembly, with as much of the library as the program uses.

use std::collections::HashSet;

use convention::Convention;
use syntax::{Diagnostic, Diagnostics, FileId, Source, Sources, Span};

use crate::bytes::Facts;
use crate::emit::{self, Compiled};
use crate::ir::{Program, Step};
use crate::translate::{Author, translate};
use crate::uses::Uses;
use crate::{Failure, characters, plain};

/// Gives the file that `#include "name"` means in the file called by its first argument.
type Includes<'a> = &'a dyn Fn(&str, &str) -> Option<Source>;

pub struct Request<'a> {
    pub convention: &'static Convention,
    pub files: &'a [FileId],
    pub includes: Includes<'a>,
    /// What `main` gets in `argv`.
    pub arguments: &'a [&'a str],
    /// Every name in the assembly files of the same program. Those files may define any of them.
    pub foreign: &'a HashSet<String>,
    /// Those of the `foreign` names that the library is to define after all.
    pub wanted: &'a [String],
}

/// Adds to `sources` each header and each part of the library that it reads.
pub fn compile(sources: &mut Sources, request: &Request) -> Result<Compiled, Failure> {
    let mut program = Program::new(emit::capacity(request.convention));
    let (mut warnings, mut errors) = (Vec::new(), Vec::new());
    let mut facts = Facts::default();
    for &file in request.files {
        let includes = &mut |includer: &str, name: &str| (request.includes)(includer, name);
        match translate(&mut program, sources, file, Author::User(&mut facts), includes) {
            Ok(more) => warnings.extend(more),
            Err(Failure::Invalid(more)) => errors.extend(more),
            Err(too_large) if errors.is_empty() => return Err(too_large),
            Err(_) => {}
        }
    }
    if !errors.is_empty() {
        errors.truncate(Diagnostics::LIMIT);
        return Err(Failure::Invalid(errors));
    }
    // Assembly may read the console in ways of its own, which only the library leaves alone.
    let is_all_c = request.foreign.is_empty();
    if is_all_c {
        plain::simplify(&mut program);
        if program.function("main").is_none() {
            let warning =
                Diagnostic::unplaced("this file has no `main`, so running it does nothing");
            let help = "add `int main(void) { ... }`, unless a lab is to call its functions";
            warnings.insert(0, warning.help(help));
        }
    }
    characters::settle(&mut program, &facts)?;
    add_library(&mut program, sources, request)?;
    if is_all_c {
        plain::read_characters(&mut program);
    }
    let mut compiled = emit::emit(&program, sources, request.convention, request.foreign)?;
    compiled.warnings.splice(..0, warnings);
    Ok(compiled)
}

fn add_library(
    program: &mut Program,
    sources: &mut Sources,
    request: &Request,
) -> Result<(), Failure> {
    let mut add = |program: &mut Program, name: &str, text: String| {
        let file = sources.add(Source::new(format!("`{name}` in the C library"), text));
        translate(program, sources, file, Author::Library, &mut |_, _| None).map(drop)
    };
    let main = program.function("main").map(|index| &program.functions[index]);
    let parameters = main.map_or(0, |main| main.ty.parameters.len());
    if parameters > 0 {
        add(program, "argv", library::arguments(request.arguments.iter().copied()))?;
    }
    let mut pending: Vec<(String, Option<Span>)> =
        request.wanted.iter().map(|name| (name.clone(), None)).collect();
    if parameters > 2 {
        pending.push(("__envp".into(), None));
    }
    // Only our own start-up code runs the handlers, and `atexit` brings an `exit` that does too.
    let has_handlers = request.foreign.is_empty()
        && Uses::of(program).undefined(program).iter().any(|(name, _)| name == "atexit");
    if has_handlers {
        add(program, "atexit", library::EXIT_HANDLERS.into())?;
    } else if may_fail(program) && !program.capacity.layout.has_bytes {
        pending.push(("__finish".into(), None));
    }
    let (mut seen, mut errors) = (HashSet::new(), Diagnostics::default());
    loop {
        let undefined = Uses::of(program).undefined(program).into_iter();
        let ours = undefined.filter(|(name, _)| !request.foreign.contains(name));
        pending.extend(ours.map(|(name, span)| (name, Some(span))));
        pending.retain(|(name, _)| seen.insert(name.clone()));
        if pending.is_empty() {
            return errors.finish().map_err(Failure::Invalid);
        }
        for (name, span) in pending.drain(..) {
            let at = |message: String| match span {
                Some(span) => Diagnostic::new(span, message),
                None => Diagnostic::unplaced(message),
            };
            let Some(text) = library::definition(&name) else {
                errors.push(missing(&name, at, program));
                if errors.is_full() {
                    return errors.finish().map_err(Failure::Invalid);
                }
                continue;
            };
            let needs_wider_word = name == "rand" && program.capacity.layout.word_bits < 32;
            match add(program, &name, text) {
                Ok(()) if !needs_wider_word => {}
                Ok(()) | Err(Failure::DoesNotFit(_)) => {
                    let machine = program.capacity.machine;
                    let reason = format!("`{name}` needs wider numbers than {machine} has");
                    return Err(Failure::DoesNotFit(at(reason)));
                }
                Err(invalid) => return Err(invalid),
            }
        }
    }
}

/// Whether `main` may end with a status other than 0.
fn may_fail(program: &Program) -> bool {
    let main = program.function("main").and_then(|it| program.functions[it].definition.as_ref());
    let mut steps = main.into_iter().flat_map(|main| &main.body).map(|entry| &entry.step);
    steps.any(|step| matches!(step, Step::Return(Some(value)) if value.constant() != Some(0)))
}

fn missing(name: &str, at: impl Fn(String) -> Diagnostic, program: &Program) -> Diagnostic {
    let shown = syntax::text::excerpt(name, 60);
    if let Some(topic) = library::omission(name) {
        return at(format!("the C library here does not have {topic}, so there is no `{shown}`"));
    }
    let error =
        at(format!("`{shown}` is used, but neither the program nor the C library defines it"));
    let error = error.undefined(name);
    let own = program.definitions().map(|(_, function, _)| function.name.as_str());
    let known: Vec<&str> = library::functions().collect();
    match syntax::closest(name, own.chain(known)) {
        Some(meant) => error.help(format!("did you mean `{meant}`?")),
        None => error.help("define it, or give the file that does together with this one"),
    }
}
