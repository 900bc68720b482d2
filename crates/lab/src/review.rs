//! Finds, before any grading, what would cost a right answer its points or let a wrong one pass.

use machine::{Facility, Includes};
use suite::{Isa, Loaded};
use syntax::{Diagnostic, Source, text};

use crate::choose::{Chosen, defines};
use crate::forbidden::same_mnemonic;
use crate::form::Misfit;
use crate::{Case, Lab, View};

/// The reference is graded on a lab of no more cases, so that reading a lab stays quick.
const MOST_CASES_TRIED: usize = 500;

impl Lab {
    /// A warning only names its place, since the lines of a hidden case must not be shown.
    fn warn(&self, case: &Case, message: String) -> Diagnostic {
        let line = self.sources.line_number(case.span);
        Diagnostic::unplaced(format!("{}:{line}: {message}", self.path()))
    }

    /// Whether a program for this machine can run `case`. C brings arguments and globals with it.
    pub(crate) fn fit(&self, case: &Case, isa: &Isa, has_c: bool) -> Result<(), Misfit> {
        let expected = &case.expected;
        for lacked in isa.backend.lacks {
            let (is_spared, what) = match lacked {
                Facility::Files => (case.files.is_empty() && expected.files.is_empty(), "files"),
                Facility::ProgramArguments => {
                    (has_c || case.program_args.is_empty(), "program arguments in assembly")
                }
                Facility::Globals => (
                    has_c || case.globals.is_empty() && expected.globals.is_empty(),
                    "globals in assembly",
                ),
            };
            if !is_spared {
                return Err(Misfit::Beyond(what.into()));
            }
        }
        self.declarations.on(isa.backend.platform).check(case)
    }

    /// For each accepted machine, the cases that it cannot hold.
    pub(crate) fn cases_beyond_machines(&self) -> Vec<Diagnostic> {
        let has_c = self.accepts_c
            || self.given.in_c().next().is_some()
            || self.programs().any(suite::is_c);
        let warning = |isa: &Isa| {
            let mut beyond =
                self.cases.iter().filter_map(|case| match self.fit(case, isa, has_c) {
                    Err(Misfit::Beyond(what)) => Some((case, what)),
                    _ => None,
                });
            let (case, what) = beyond.next()?;
            let others = match beyond.count() as u64 {
                0 => String::new(),
                count => format!(" or {}", text::count(count, "other case")),
            };
            let (title, bits) = (isa.backend.title, isa.backend.layout.word_bits);
            let why = match what.parse::<i128>() {
                Ok(_) => format!("one of its numbers does not fit in {bits} bits"),
                Err(_) => format!("it needs {what}"),
            };
            let message =
                format!("no submission for {title} can pass `{}`{others}: {why}", case.name);
            let advice = "change the case, or leave that machine out of `conventions`";
            Some(self.warn(case, format!("{message}; {advice}")))
        };
        self.machines().into_iter().filter_map(warning).collect()
    }

    /// A teacher may have left the solution in a given file.
    pub(crate) fn given_answers(&self) -> Option<Diagnostic> {
        let needs_nothing = self.given.wanted.is_empty() && self.rules.macros.is_empty();
        self.cases.iter().find_map(|case| {
            let name = &case.call.as_ref()?.function;
            let file = self.given.all().find(|file| defines(file, name))?.name();
            let message = format!(
                "the given file `{file}` has `{name}`, so this case tests it and not the students' own; \
                 remove it there if it is theirs to write"
            );
            let is_students = needs_nothing || self.starters.iter().any(|it| defines(it, name));
            is_students.then(|| self.warn(case, message))
        })
    }

    pub(crate) fn idle_dialect(&self) -> Option<Diagnostic> {
        let dialect = self.dialect.as_deref()?;
        let is_idle = self.machines().iter().all(|isa| !isa.backend.dialects.contains(&dialect));
        is_idle.then(|| {
            Diagnostic::unplaced(format!("no accepted machine has the dialect `{dialect}`"))
        })
    }

    /// For each accepted machine on which `forbidden` has no effect.
    pub(crate) fn idle_bans(&self) -> Vec<Diagnostic> {
        let mut idle = Vec::new();
        for accepted in &self.conventions {
            let Some(banned) = self.rules.forbidden.get(accepted.convention) else { continue };
            if !banned.is_empty()
                && !banned.iter().any(|name| self.has_mnemonic(accepted.isa, name))
            {
                idle.push(accepted.isa.backend.name);
            }
        }
        idle.dedup();
        let warning = |name: &str| {
            let advice = format!(
                "give it its own list, as in `forbidden = {{ default = […], {name} = […] }}`, or leave it out of `conventions`"
            );
            Diagnostic::unplaced(format!(
                "`forbidden` names nothing that the machine `{name}` has; {advice}"
            ))
        };
        idle.into_iter().map(warning).collect()
    }

    pub(crate) fn has_mnemonic(&self, isa: &Isa, name: &str) -> bool {
        (isa.backend.mnemonics)().iter().any(|known| same_mnemonic(known, name))
            || self.given.defines_macro(name)
    }

    /// The reference should pass its own lab, as far as the rules are meant for it.
    pub(crate) fn faults_of_reference(
        &self,
        file: Source,
        program: Loaded,
        home: &dyn Includes,
    ) -> Option<Diagnostic> {
        if self.cases.len() > MOST_CASES_TRIED {
            return None;
        }
        let is_accepted =
            self.conventions.iter().any(|it| std::ptr::eq(it.convention, program.convention()));
        let is_like_a_submission = is_accepted && !suite::is_c(file.name());
        let chosen = Chosen { files: vec![file], readings: vec![program] };
        let grade = self.best(&chosen, home, View { reveals_hidden: true, ..View::STUDENT });
        let always_meant = [
            "returns",
            "after",
            "globals",
            "registers",
            "files",
            "output",
            "exit-status",
            "out-of-bounds",
            "recursive",
        ];
        self.cases.iter().zip(&grade.cases).find_map(|(case, graded)| {
            let mut problems = graded.failure.as_ref()?.problems.iter();
            let problem =
                problems.find(|it| is_like_a_submission || always_meant.contains(&it.rule))?;
            let why = if case.is_hidden { problem.rule.to_owned() } else { problem.summary() };
            Some(self.warn(case, format!("the reference solution fails `{}`: {why}", case.name)))
        })
    }
}
