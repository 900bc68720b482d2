//! A program that answers a lab: it is loaded with what the lab gives, and starts as a case does.

use lab::{Case, Lab, Submission, View};
use machine::Convention;
use suite::{CheckedRun, Isa, LoadError, Loaded};
use syntax::Source;

use super::lab_files::LabFiles;
use super::problem::Refusal;
use super::results::LabResult;
use crate::heading::TextFile;

pub struct Answer<'a> {
    lab: Lab,
    files: LabFiles<'a>,
    source: Source,
    /// The name of the case that it runs as. Empty for the whole program.
    case: &'a str,
}

impl<'a> Answer<'a> {
    pub fn new(
        files: &'a [TextFile],
        language: &str,
        source: Source,
        case: &'a str,
    ) -> Result<Self, Refusal> {
        let files = LabFiles::new(files);
        let mut lab = files.read()?;
        lab.narrow(Isa::named(language), None)?;
        Ok(Self { lab, files, source, case })
    }

    /// Those that the lab accepts and that it assembles under, the likeliest first.
    pub fn conventions(&self) -> Result<Vec<&'static Convention>, Refusal> {
        let readings = self.lab.assemble(self.sources(), &self.files);
        Ok(readings.map_err(|error| self.refusal(&error))?.iter().map(Loaded::convention).collect())
    }

    /// Holds it to this convention alone, which need not be one of the lab's.
    pub fn under(mut self, convention: &'static Convention) -> Self {
        self.lab.accept_only(convention);
        self
    }

    pub fn case(&self) -> Result<Option<&Case>, Refusal> {
        if self.case.is_empty() { Ok(None) } else { Ok(Some(self.lab.case(self.case)?)) }
    }

    pub fn load(&self) -> Result<Loaded, Refusal> {
        let program = match self.case()? {
            // A case may give the program arguments, which are assembled into it.
            Some(case) => self.lab.assemble_for(case, self.sources(), &self.files),
            None => self.lab.assemble(self.sources(), &self.files).map(|mut all| all.remove(0)),
        };
        program.map_err(|error| self.refusal(&error))
    }

    pub fn start(&self, program: &Loaded) -> Result<CheckedRun, Refusal> {
        match self.case()? {
            Some(case) => Ok(self.lab.start(case, program)?),
            None => Ok(CheckedRun::new(program)),
        }
    }

    pub fn grade(&self) -> LabResult {
        LabResult::new(self.lab.grade(&Submission::of(self.source.clone()), View::STUDENT))
    }

    fn sources(&self) -> &[Source] {
        std::slice::from_ref(&self.source)
    }

    fn refusal(&self, error: &LoadError) -> Refusal {
        Refusal::of_load(error, self.source.name())
    }
}
