//! From source files to a program: choosing the machine, compiling C, and assembling.

mod error;
mod float_abi;
mod globals;
mod link;

use std::sync::Arc;

use frames::Outline;
use machine::{Convention, Options};
use syntax::{Diagnostic, Source, Sources};

use crate::isa::{has_extension, is_c};
use crate::{ISAS, Isa, Loaded};
pub use error::LoadError;
use link::Linker;

#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// Overrides what the file's extension says.
    pub isa: Option<&'static Isa>,
    /// Otherwise it is inferred from the code.
    pub convention: Option<&'static Convention>,
    pub options: Options<'a>,
}

/// Whether a C file has `main(` outside its `//` comments.
pub fn defines_main(file: &Source) -> bool {
    let names_main = |head: &str| {
        let before = head.trim_end().strip_suffix("main");
        before.is_some_and(|it| !it.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let code = file.text().lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.rsplit('(').skip(1)).any(names_main)
}

/// Makes one program of `files`, which may be C, assembly or both.
pub fn load(mut files: Vec<Source>, settings: &Settings) -> Result<Loaded, LoadError> {
    if files.iter().any(|file| is_c(file.name())) {
        // A header is read where it is included.
        let own = files.split_off(settings.options.given.min(files.len()));
        files.extend(own.into_iter().filter(|file| !has_extension(file.name(), "h")));
    }
    let asked = settings.asked_isa()?;
    let name = files
        .first()
        .ok_or_else(|| LoadError::Usage("there is no file to assemble".into()))?
        .name()
        .to_owned();
    if files.iter().all(|file| is_c(file.name())) {
        let convention = settings.single_convention()?;
        return link(
            Isa::of_convention(convention),
            &Sources::from_iter(files),
            settings,
            Vec::new(),
        );
    }
    let named: Vec<_> = files.iter().filter(|file| Isa::of_file(file.name()).is_some()).collect();
    let fitting = ISAS.iter().filter(|isa| named.iter().all(|file| isa.takes(file.name())));
    let isas = Isa::ranked(fitting, &files);
    if let (None, Some(isa)) = (settings.isa, Isa::of_sources(&files)) {
        if let Some(other) = named.iter().find(|file| isas.is_empty() && !isa.takes(file.name())) {
            let problem = format!(
                "`{name}` and `{}` are for different machines, so they cannot be one program",
                other.name()
            );
            return Err(LoadError::Usage(problem));
        }
        let fits = |asked: &Isa| isas.iter().any(|&isa| std::ptr::eq(isa, asked));
        if let Some(convention) = settings.convention.filter(|_| !asked.is_some_and(fits)) {
            return Err(LoadError::Usage(format!(
                "`{name}` is for {}, which has no convention `{}`",
                isa.backend.title, convention.name
            )));
        }
    }
    let has_extension = !named.is_empty();
    let sources = Sources::from_iter(files);
    match asked {
        Some(isa) => assemble(isa, sources, settings),
        None if has_extension => assemble_for_first(&isas, &sources, settings),
        None => assemble_for_any(&name, &isas, sources, settings),
    }
}

impl Settings<'_> {
    fn asked_isa(&self) -> Result<Option<&'static Isa>, LoadError> {
        let implied =
            self.convention.map(|convention| (Isa::of_convention(convention), convention));
        match (self.isa, implied) {
            (Some(isa), Some((other, convention))) if !std::ptr::eq(isa, other) => {
                Err(LoadError::Usage(format!(
                    "{} has no convention `{}`",
                    isa.backend.title, convention.name
                )))
            }
            _ => Ok(self.isa.or(implied.map(|(isa, _)| isa))),
        }
    }

    /// The convention to take where there is a version for each. Unasked, it is MIPS's usual one.
    pub fn single_convention(&self) -> Result<&'static Convention, LoadError> {
        let of_isa = self.asked_isa()?.map(|isa| isa.backend.platform.usual_convention());
        Ok(self.convention.or(of_isa).unwrap_or_else(|| mips::BACKEND.platform.usual_convention()))
    }
}

fn assemble(isa: &'static Isa, files: Sources, settings: &Settings) -> Result<Loaded, LoadError> {
    if files.ids().any(|file| is_c(files.file(file).name())) {
        return link(isa, &files, settings, Vec::new());
    }
    let (count, mut sources) = (files.ids().count(), files);
    let mut errors = match (isa.backend.assemble)(&mut sources, &settings.options) {
        Ok(program) => {
            let convention = settings.convention.unwrap_or_else(|| program.convention());
            let is_inferred = settings.convention.is_none() && isa.backend.conventions.len() > 1;
            let outline = Outline::new(program.into(), Arc::new(sources), isa.backend, convention);
            return Ok(Loaded { isa, outline: Arc::new(outline), is_inferred, c_file: None });
        }
        Err(errors) => errors,
    };
    let wanted = link::library_names(&errors, &sources, None);
    if wanted.is_empty() {
        link::name_omissions(&mut errors, &sources);
        return Err(LoadError::Rejected { sources, errors, note: None });
    }
    let files = sources.ids().take(count).map(|file| sources.file(file).clone()).collect();
    link(isa, &files, settings, wanted)
}

fn link(
    isa: &'static Isa,
    files: &Sources,
    settings: &Settings,
    wanted: Vec<String>,
) -> Result<Loaded, LoadError> {
    let files = || files.ids().map(|file| files.file(file));
    let (c_files, assembly): (Vec<_>, Vec<_>) = files().cloned().partition(|it| is_c(it.name()));
    let (given_c, given) =
        (files().take(settings.options.given)).partition::<Vec<_>, _>(|file| is_c(file.name()));
    let linker = Linker {
        isa,
        convention: settings.convention.unwrap_or(isa.backend.platform.usual_convention()),
        c_files: &c_files,
        assembly: &assembly,
        has_given_c: !given_c.is_empty(),
        options: Options { given: given.len(), ..settings.options },
    };
    linker.link(wanted)
}

/// Takes the first machine that accepts the files. If none does, the errors are the first one's.
fn assemble_for_first(
    isas: &[&'static Isa],
    sources: &Sources,
    settings: &Settings,
) -> Result<Loaded, LoadError> {
    let attempt = |isa| assemble(isa, sources.clone(), settings);
    attempt(isas[0])
        .or_else(|error| isas[1..].iter().find_map(|isa| attempt(isa).ok()).ok_or(error))
}

/// Takes the one machine whose assembler accepts the files. Machines that share an extension count
/// as one.
fn assemble_for_any(
    name: &str,
    isas: &[&'static Isa],
    sources: Sources,
    settings: &Settings,
) -> Result<Loaded, LoadError> {
    let mut accepted = Vec::new();
    let mut refusals = Vec::new();
    for isa in ISAS {
        let is_alike = |other: &&Isa| other.backend.extensions[0] == isa.backend.extensions[0];
        let alike: Vec<_> = isas.iter().copied().filter(is_alike).collect();
        if !std::ptr::eq(alike[0], isa) {
            continue;
        }
        match assemble_for_first(&alike, &sources, settings) {
            Ok(loaded) => accepted.push(loaded),
            Err(LoadError::Rejected { sources, errors, .. }) => {
                refusals.push((isa, sources, errors))
            }
            Err(usage) => return Err(usage),
        }
    }
    // Errors are capped, so of two that reach the cap, the one that read further came closer.
    let closest = refusals.into_iter().min_by_key(|(isa, sources, errors)| {
        let is_plain = sources.ids().any(|file| isa.is_plain_in(sources.file(file)));
        (!is_plain, errors.len(), std::cmp::Reverse(errors.last().and_then(Diagnostic::span)))
    });
    match (accepted.len(), closest) {
        (1, _) => Ok(accepted.remove(0)),
        (0, Some((isa, sources, errors))) => {
            let note = format!(
                "no machine accepts `{name}`; these are the errors for {}, which came closest. Choose another with `--isa`",
                isa.backend.title
            );
            Err(LoadError::Rejected { sources, errors, note: Some(note) })
        }
        _ => {
            let names: Vec<_> = accepted.iter().map(|loaded| loaded.isa.backend.name).collect();
            Err(LoadError::Usage(format!(
                "`{name}` could be for {}: say which with `--isa`",
                names.join(" or ")
            )))
        }
    }
}

/// The source of a built-in program for one convention, and its default input. `factorial` is the
/// version written by hand, where there is one, and `factorial.c` the one in C.
pub fn built_in(name: &str, convention: &Convention) -> Option<(Source, &'static str)> {
    let stem = name.strip_suffix(".c").unwrap_or(name);
    let folder = programs::programs().find(|folder| folder.name() == stem)?;
    let named =
        |start: String| folder.files().into_iter().find(|file| file.path.starts_with(&start));
    // A user's file may have the name of a built-in convention, and other rules.
    let is_built_in = convention
        .platform
        .convention(convention.name)
        .is_some_and(|it| std::ptr::eq(it, convention));
    let by_hand = if is_built_in { named(format!("{name}/{}.", convention.name)) } else { None };
    let in_c = || named(format!("{stem}/{stem}.c"));
    let file = by_hand.or_else(in_c)?;
    Some((Source::new(file.path, file.text), folder.default_input()))
}
