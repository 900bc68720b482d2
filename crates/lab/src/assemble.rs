//! Assembles a submission's program as the lab demands.

use machine::{Convention, Includes, Options};
use suite::{Isa, LoadError, Loaded, Settings};
use syntax::{Diagnostic, Source, Sources};

use crate::Lab;
use crate::forbidden::same_mnemonic;

impl Lab {
    /// `files` as one program, under each accepted convention that they can be read by, the
    /// likeliest first. There is at least one.
    pub fn assemble(
        &self,
        files: &[Source],
        includes: &dyn Includes,
    ) -> Result<Vec<Loaded>, LoadError> {
        let named = files.iter().find(|file| Isa::of_file(file.name()).is_some());
        let is_all_c = files.iter().all(|file| suite::is_c(file.name()));
        let machines = self.machines().into_iter();
        let fitting = machines.filter(|isa| named.is_none_or(|file| isa.takes(file.name())));
        let (mut readings, mut refusals) = (Vec::new(), Vec::new());
        for isa in Isa::ranked(fitting, files) {
            for accepted in self.conventions.iter().filter(|it| std::ptr::eq(it.isa, isa)) {
                match self.assemble_as(accepted.convention, files, includes, &[]) {
                    Ok(program) => readings.push(program),
                    Err(error) => refusals.push(error),
                }
            }
            if !readings.is_empty() && !is_all_c {
                break;
            }
        }
        readings.sort_by_key(|it| it.convention().base != it.outline.program.convention().base);
        if !readings.is_empty() {
            return Ok(readings);
        }
        let meant = Isa::of_sources(files);
        let is_accepted = |isa| self.conventions.iter().any(|it| std::ptr::eq(it.isa, isa));
        let closest = refusals.into_iter().min_by_key(|refusal| match refusal {
            _ if named.is_some() => 0,
            LoadError::Rejected { errors, .. } => errors.len(),
            LoadError::Usage(_) => usize::MAX,
        });
        // Two machines may share an extension.
        let is_for_another = |isa| {
            let settings = Settings { isa: Some(isa), ..Settings::default() };
            !is_accepted(isa) && suite::load(files.to_vec(), &settings).is_ok()
        };
        Err(closest.filter(|_| !meant.is_some_and(is_for_another)).unwrap_or_else(|| {
            let machine = meant.map_or("another machine", |isa| isa.backend.title);
            let accepted = self.accepted();
            LoadError::Usage(format!("it is for {machine}, and this lab accepts only {accepted}"))
        }))
    }

    pub(crate) fn options<'a>(&'a self, includes: &'a dyn Includes) -> Options<'a> {
        Options { dialect: self.dialect.as_deref(), includes, ..Options::default() }
    }

    pub(crate) fn assemble_as(
        &self,
        convention: &'static Convention,
        files: &[Source],
        includes: &dyn Includes,
        arguments: &[String],
    ) -> Result<Loaded, LoadError> {
        let (isa, includes) = (Isa::of_convention(convention), self.given.includes(includes));
        let load = |allow_overrides| {
            let mut all: Vec<_> = self.given.for_machine(isa).collect();
            let (given, shares_labels) = (all.len(), !all.is_empty());
            let options = Options {
                allow_overrides,
                given,
                shares_labels,
                arguments,
                ..self.options(&includes)
            };
            all.extend_from_slice(files);
            let settings = Settings { isa: Some(isa), convention: Some(convention), options };
            let program = suite::load(all, &settings)?;
            match self.misuse_of_library(&program).or_else(|| self.clash_with_given(&program)) {
                None => Ok(program),
                Some(error) => {
                    let sources = program.sources().clone();
                    Err(LoadError::Rejected { sources, errors: vec![error], note: None })
                }
            }
        };
        if self.rules.macros.is_empty() {
            return load(false);
        }
        let program = load(true)?;
        // As it assembles when it may replace macros, each error is now at the name of one.
        let (sources, replaced) = match load(false) {
            Err(LoadError::Rejected { sources, errors, .. }) => (sources, errors),
            _ => Default::default(),
        };
        match self.macro_errors(&sources, replaced) {
            errors if errors.is_empty() => Ok(program),
            errors => Err(LoadError::Rejected { sources, errors, note: None }),
        }
    }

    /// A submission must replace exactly the macros that the lab asks for.
    fn macro_errors(&self, sources: &Sources, mut replaced: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let is_at = |error: &Diagnostic, name: &str| {
            error.span().is_some_and(|span| same_mnemonic(sources.text(span), name))
        };
        let asked = &self.rules.macros;
        let missing = asked.iter().filter(|name| !replaced.iter().any(|error| is_at(error, name)));
        let missing: Vec<_> = missing
            .map(|name| Diagnostic::unplaced(format!("this lab asks for your own macro `{name}`")))
            .collect();
        replaced.retain(|error| !asked.iter().any(|name| is_at(error, name)));
        [missing, replaced].concat()
    }
}
