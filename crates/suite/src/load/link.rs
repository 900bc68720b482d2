//! Makes one program of C files, assembly files and the C library.
//!
//! All the C becomes one more assembly file. What assembly needs of the library shows only when it
//! is assembled: each name that it leaves undefined is compiled too, and it is assembled again.

use std::collections::HashSet;
use std::sync::Arc;

use compiler::emit::Compiled;
use compiler::{Failure, Request};
use frames::Outline;
use machine::{Convention, Options};
use syntax::{Diagnostic, FileId, Source, Sources, Span, text};

use super::error::LoadError;
use super::float_abi;
use super::globals::Initialised;
use crate::{Isa, Loaded};

pub struct Linker<'a> {
    pub isa: &'static Isa,
    pub convention: &'static Convention,
    pub c_files: &'a [Source],
    pub assembly: &'a [Source],
    pub has_given_c: bool,
    /// Its `given` counts only assembly files.
    pub options: Options<'a>,
}

/// The files of one attempt: the assembly, what that includes, and then the C.
struct Attempt {
    sources: Sources,
    compiled: Compiled,
    compiled_file: FileId,
    first_c_file: FileId,
}

impl Linker<'_> {
    /// `wanted` are the names that the library is known to have to define.
    pub fn link(&self, mut wanted: Vec<String>) -> Result<Loaded, LoadError> {
        let words = self.assembly.iter().flat_map(|file| names(file.text()));
        let mut foreign: HashSet<String> = words.map(String::from).collect();
        // Even an empty file makes this a program with assembly in it.
        foreign.extend(self.assembly.first().map(|_| String::new()));
        loop {
            foreign.extend(wanted.iter().cloned());
            let (c_sources, compiled) = self.compile(&foreign, &wanted)?;
            let (mut sources, compiled_file, options) = self.lay_out(&compiled);
            let assembled = (self.isa.backend.assemble)(&mut sources, &options);
            let attempt = Attempt::new(sources, c_sources, compiled, compiled_file);
            let errors = match assembled {
                Ok(program) => return Ok(self.loaded(program.into(), attempt)),
                Err(errors) => errors,
            };
            let mut more = library_names(&errors, &attempt.sources, Some(compiled_file));
            more.retain(|name| !wanted.contains(name));
            if more.is_empty() {
                return Err(self.refusal(errors, attempt));
            }
            wanted.extend(more);
        }
    }

    fn compile(
        &self,
        foreign: &HashSet<String>,
        wanted: &[String],
    ) -> Result<(Sources, Compiled), LoadError> {
        let mut sources = Sources::from_iter(self.c_files.iter().cloned());
        let files: Vec<_> = sources.ids().collect();
        let name = self.c_files.first().map_or("", Source::name);
        let arguments = self.options.arguments.iter().map(String::as_str);
        let request = Request {
            convention: self.convention,
            files: &files,
            includes: &|includer, path| self.options.includes.open(includer, path).ok(),
            arguments: &Vec::from_iter([name].into_iter().chain(arguments)),
            foreign,
            wanted,
        };
        match compiler::compile(&mut sources, &request) {
            Ok(compiled) => Ok((sources, compiled)),
            Err(Failure::Invalid(errors)) => {
                Err(LoadError::Rejected { sources, errors, note: None })
            }
            Err(Failure::DoesNotFit(reason)) => Err(LoadError::does_not_fit(sources, reason)),
        }
    }

    /// The files to assemble. A run begins with the first, so that is the C if it has `main`.
    fn lay_out(&self, compiled: &Compiled) -> (Sources, FileId, Options<'_>) {
        let subject = self.c_files.first().map_or("the C library", Source::name);
        let name = format!("{subject} as {}", self.convention.name);
        let has_main = compiled.functions.iter().any(|function| function.name == "main");
        let position = if has_main { 0 } else { self.assembly.len() };
        let mut files = self.assembly.to_vec();
        files.insert(position, Source::new(name, &*compiled.assembly));
        let mut options = Options { compiled_file: Some(FileId(position as u32)), ..self.options };
        options.given += usize::from(has_main && (self.has_given_c || options.given > 0));
        if self.assembly.is_empty() {
            options.dialect = Some("c");
        }
        (Sources::from_iter(files), FileId(position as u32), options)
    }

    fn loaded(&self, mut program: Arc<dyn machine::Program>, attempt: Attempt) -> Loaded {
        let Attempt { sources, mut compiled, compiled_file, first_c_file } = attempt;
        if compiled_file != FileId(0) && !self.isa.backend.layout.has_bytes {
            program = Arc::new(Initialised::new(program, compiled_file, self.convention));
        }
        let mut outline =
            Outline::new(program, Arc::new(sources), self.isa.backend, self.convention);
        outline.warnings.append(&mut compiled.warnings);
        let Compiled { lines, functions, globals, .. } = &compiled;
        outline.add_compiled(&frames::Compiled {
            assembly: compiled_file,
            lines,
            functions,
            globals,
        });
        let c_file = self.c_files.first().map(|_| first_c_file);
        Loaded { isa: self.isa, outline: Arc::new(outline), is_inferred: false, c_file }
    }

    /// Errors in the compiler's output are moved to the C that it came from. Unless they are about
    /// a name, they can only mean that it is too much for the machine.
    fn refusal(&self, mut errors: Vec<Diagnostic>, attempt: Attempt) -> LoadError {
        let Attempt { sources, compiled, compiled_file, .. } = attempt;
        for error in &mut errors {
            let is_in_c = error.span().is_some_and(|span| span.file == compiled_file);
            if let Some(name) =
                error.undefined.as_ref().filter(|_| is_in_c && error.labels.len() == 1)
            {
                error.message = format!("no file defines `{}`", text::excerpt(name, 60));
            }
            for label in error.labels.iter_mut().filter(|label| label.span.file == compiled_file) {
                let origin = compiled.lines.get(sources.line_number(label.span) - 1);
                label.span = origin.and_then(|origin| origin.span).unwrap_or(label.span);
            }
        }
        if self.assembly.is_empty() && errors.iter().all(|error| error.undefined.is_none()) {
            let note = format!("this is in the code compiled for {}", self.convention.name);
            return LoadError::does_not_fit(sources, errors.swap_remove(0).note(note));
        }
        name_omissions(&mut errors, &sources);
        LoadError::Rejected { sources, errors, note: None }
    }
}

impl Attempt {
    /// Adds the C files after the others, and moves what points into them.
    fn new(
        mut sources: Sources,
        c: Sources,
        mut compiled: Compiled,
        compiled_file: FileId,
    ) -> Self {
        let first_c_file = FileId(sources.ids().count() as u32);
        let spans = compiled.lines.iter_mut().filter_map(|origin| origin.span.as_mut());
        let labels = compiled.warnings.iter_mut().flat_map(|warning| &mut warning.labels);
        for span in spans.chain(labels.map(|label| &mut label.span)) {
            span.file.0 += first_c_file.0;
        }
        for file in c.ids() {
            sources.add(c.file(file).clone());
        }
        Self { sources, compiled, compiled_file, first_c_file }
    }
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// The undefined names in `errors` that the library should define.
pub fn library_names(
    errors: &[Diagnostic],
    sources: &Sources,
    compiled_file: Option<FileId>,
) -> Vec<String> {
    let mut wanted = Vec::new();
    for error in errors {
        let (Some(name), Some(span)) = (&error.undefined, error.span()) else { continue };
        // The program has the label, and only lacks a `.globl`.
        if error.labels.get(1).is_some_and(|label| is_private(name, label.span, sources)) {
            continue;
        }
        // Some assemblers ignore case.
        let spellings = [name.to_string(), name.to_ascii_lowercase()];
        if let Some(name) = spellings.into_iter().find(|it| library::definition(it).is_some())
            && !wanted.contains(&name)
            && !float_abi::differs(&name, sources.file(span.file))
            && (Some(span.file) == compiled_file
                || means_the_library(&name, span, sources, compiled_file.is_some()))
        {
            wanted.push(name);
        }
    }
    wanted
}

/// Whether `span` is a label `name` that its author meant to share. A compiler means what it says.
fn is_private(name: &str, span: Span, sources: &Sources) -> bool {
    sources.text(span) == name && !sources.file(span.file).text().contains(".type")
}

/// `j exit` and `lw $t0, time` in a student's program lack a label, and should go on saying so.
/// So does `jal exit`, unless the program `has_c` besides.
fn means_the_library(name: &str, span: Span, sources: &Sources, has_c: bool) -> bool {
    const CALLS: &[&str] = &["call", "bal", "jalr", "tail", "call16", "got", "hi", "lo"];
    let file = sources.file(span.file);
    let line = file.line(sources.line_number(span)).1.to_ascii_lowercase();
    let is_called = names(&line).take_while(|&word| word != name).any(|word| match word {
        "j" => name != "exit",
        "jal" => name != "exit" || has_c,
        _ => CALLS.contains(&word),
    });
    let is_compiled_or_declared = [".type", ".extern"].iter().any(|it| file.text().contains(it));
    let is_the_library_s_alone = name.starts_with("__") || name.starts_with("std");
    is_called || is_compiled_or_declared || is_the_library_s_alone
}

/// Says so where an undefined name is a C function that the library leaves out.
pub fn name_omissions(errors: &mut [Diagnostic], sources: &Sources) {
    for error in errors {
        if let (Some(name), Some(span)) = (error.undefined.clone(), error.span())
            && float_abi::differs(&name, sources.file(span.file))
        {
            error.message = format!(
                "the library's `{name}` has floating point in `f` registers, and this file has it in integer ones"
            );
            error.help = Some("compile with `-march=rv32imfd -mabi=ilp32d`".into());
        }
        if let Some(topic) = error.undefined.as_deref().and_then(library::omission) {
            error
                .notes
                .push(format!("if this means C's function: the library does not have {topic}"));
        }
    }
}
