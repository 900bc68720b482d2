//! A lab: what it accepts, its rules and its cases.

use frames::Allowance;
use machine::Convention;
use suite::{Isa, LoadError};
use syntax::{Diagnostic, Source, Sources, Span, Style};

use crate::embedded::Files;
use crate::given::Given;
use crate::types::Declarations;
use crate::{Case, Points};

pub struct Lab {
    pub name: String,
    /// What a submission may follow. Never empty.
    pub conventions: Vec<Accepted>,
    /// Whether a submission may be written in C.
    pub accepts_c: bool,
    pub(crate) dialect: Option<String>,
    /// Which file to grade, in a submission that has several.
    pub preferred_file: Option<String>,
    pub(crate) given: Given,
    /// Its convention files and given files, with all that those include.
    pub(crate) companions: Files,
    /// What students start from.
    pub(crate) starters: Vec<Source>,
    pub(crate) declarations: Declarations,
    /// As the lab file spells it.
    pub reference: Option<String>,
    pub(crate) programs: Vec<(String, Span)>,
    pub(crate) rules: Rules,
    pub cases: Vec<Case>,
    /// The lab file alone.
    pub(crate) sources: Sources,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// A convention that a lab accepts.
#[derive(Clone)]
pub struct Accepted {
    pub isa: &'static Isa,
    pub convention: &'static Convention,
    pub(crate) origin: Origin,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Origin {
    BuiltIn,
    /// By the name that it was read under.
    File(String),
    Embedded,
}

impl Accepted {
    pub(crate) fn new(convention: &'static Convention, origin: Origin) -> Self {
        Self { isa: Isa::of_convention(convention), convention, origin }
    }
}

#[derive(Default)]
pub(crate) struct Rules {
    pub convention: bool,
    pub allowed: Vec<Allowance>,
    /// An access past the data that a case hands over fails it.
    pub checks_bounds: bool,
    pub recursive: Vec<String>,
    pub forbidden: PerMachine<Vec<String>>,
    /// The built-in macros that a submission must write for itself.
    pub macros: Vec<String>,
    /// Assembly may call any function of the C library.
    pub offers_library: bool,
    pub max_steps: PerMachine<u64>,
    pub max_stack: PerMachine<u64>,
    pub ignores_whitespace: bool,
    pub tolerance: Option<f64>,
    /// The share of its points that a case keeps when its answers are right but it breaks a rule.
    pub partial_credit: f64,
}

/// Values under the name of a convention, the name of a machine, or `default`.
#[derive(Default)]
pub(crate) struct PerMachine<T>(pub Vec<(String, T)>);

impl<T> PerMachine<T> {
    pub const DEFAULT: &str = "default";

    pub fn get(&self, convention: &Convention) -> Option<&T> {
        let base = convention.base.unwrap_or(convention.name);
        let keys = [convention.name, base, convention.platform.name, Self::DEFAULT];
        keys.iter().find_map(|key| Some(&self.0.iter().find(|(known, _)| known == key)?.1))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.render(Style::Plain))]
pub enum LabError {
    /// In the lab file or in its convention, each with its place.
    Mistakes { sources: Sources, errors: Vec<Diagnostic> },
    /// The reference solution cannot be assembled.
    Reference(LoadError),
}

impl LabError {
    pub fn render(&self, style: Style) -> String {
        match self {
            Self::Mistakes { sources, errors } => render_all("error", errors, sources, style),
            Self::Reference(error) => error.render(style),
        }
    }
}

pub(crate) fn render_all(
    heading: &str,
    diagnostics: &[Diagnostic],
    sources: &Sources,
    style: Style,
) -> String {
    let rendered = diagnostics.iter().map(|each| each.render(heading, sources, style));
    rendered.collect::<Vec<_>>().join("\n")
}

impl Lab {
    pub fn max_score(&self) -> Points {
        self.cases.iter().map(|case| case.points).sum()
    }

    /// The name that the lab file was read under.
    pub fn path(&self) -> &str {
        self.sources.file(Default::default()).name()
    }

    /// What is allowed in the lab file, but probably not meant. Only its author should see it.
    pub fn render_warnings(&self, style: Style) -> String {
        let refusals = self.given.refusals.iter().map(|refusal| {
            let heading = "warning: a `given` file does not assemble by itself, so a submission fails unless it mends this";
            format!("{heading}\n{}", refusal.render(style))
        });
        refusals.collect::<String>() + &render_all("warning", &self.warnings, &self.sources, style)
    }

    /// From now on accepts only one machine, or one convention. The error says why it cannot.
    pub fn narrow(
        &mut self,
        isa: Option<&Isa>,
        convention: Option<&Convention>,
    ) -> Result<(), String> {
        let accepted = self.accepted();
        self.conventions.retain(|it| {
            isa.is_none_or(|isa| isa.backend.name == it.isa.backend.name)
                && convention.is_none_or(|convention| convention.name == it.convention.name)
        });
        match self.conventions.is_empty() {
            true => Err(format!("this lab accepts only {accepted}")),
            false => Ok(()),
        }
    }

    /// From now on accepts this convention and no other, whether or not the lab file lists it.
    pub fn accept_only(&mut self, convention: &'static Convention) {
        self.conventions = vec![Accepted::new(convention, Origin::BuiltIn)];
    }

    /// Which version of a built-in program to take for it.
    pub fn usual_convention(&self) -> &'static Convention {
        let usual = self.conventions.iter().rfind(|it| it.isa.backend.name == "mips");
        usual.unwrap_or(&self.conventions[self.conventions.len() - 1]).convention
    }

    /// The error names the cases that are not hidden.
    pub fn case(&self, name: &str) -> Result<&Case, String> {
        let simplified = || self.cases.iter().find(|it| crate::shell::simplified(&it.name) == name);
        self.cases.iter().find(|case| case.name == name).or_else(simplified).ok_or_else(|| {
            let shown = self.cases.iter().filter(|case| !case.is_hidden);
            let names: Vec<_> = shown.map(|case| case.name.as_str()).collect();
            let names = syntax::text::excerpt(&names.join("`, `"), 400);
            format!("the lab has no case `{name}`; it has `{names}`")
        })
    }

    /// "scope, ttk91".
    pub(crate) fn accepted(&self) -> String {
        let names = self.conventions.iter().map(|it| it.convention.name);
        names.collect::<Vec<_>>().join(", ")
    }

    /// Those that have an accepted convention.
    pub(crate) fn machines(&self) -> Vec<&'static Isa> {
        let mut machines: Vec<_> = self.conventions.iter().map(|it| it.isa).collect();
        machines.dedup_by_key(|isa| isa.backend.name);
        machines
    }

    pub(crate) fn mistakes(&self, errors: Vec<Diagnostic>) -> LabError {
        LabError::Mistakes { sources: self.sources.clone(), errors }
    }
}
