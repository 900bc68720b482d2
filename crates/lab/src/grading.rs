//! Grades a submission: chooses its files, judges each case, and adds up the points.

use std::collections::BTreeSet;

use machine::Includes;
use suite::{LoadError, Loaded};
use syntax::{Source, Style, text};

use crate::assembled::Assembled;
use crate::choose::Chosen;
use crate::judge::judge;
use crate::lab::Origin;
use crate::recursion::Run;
use crate::verdict::Verdict;
use crate::{
    Accepted, Case, CaseGrade, Failure, Grade, Lab, LabError, Points, Problem, Submission, View,
    read, shell,
};

/// A trace of a run that never ends shows what it repeats well before this.
const MOST_STEPS_REPLAYED: u64 = 2000;

impl Lab {
    /// Where the lab accepts several conventions that fit, the best score counts.
    pub fn grade(&self, submission: &Submission, view: View) -> Grade {
        let grade = match self.choose(submission, view.style) {
            Ok(chosen) => self.best(&chosen, submission, view),
            Err(problem) => self.ungraded(problem),
        };
        Grade { name: one_line(&submission.name), id: submission.id.clone(), ..grade }
    }

    /// A grade of 0 for a submission that could not be looked at, because of `why`.
    pub fn refuse(&self, name: &str, why: String) -> Grade {
        Grade { name: one_line(name), ..self.ungraded(Problem::plain("submission", why)) }
    }

    /// The paths under `programs`.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().map(|(path, _)| path.as_str())
    }

    /// Grades the programs that the lab lists. One in C is graded under each convention.
    pub fn grade_programs(&self, home: &dyn Includes, view: View) -> Result<Vec<Grade>, LabError> {
        let opened =
            self.programs.iter().map(|(path, at)| read::open(home, self.path(), path, *at));
        let files = opened.collect::<Result<Vec<_>, _>>().map_err(|it| self.mistakes(vec![it]))?;
        let mut grades = Vec::new();
        for (file, path) in files.chunks(1).zip(self.programs()) {
            let grade = |name: String, readings: Result<Vec<Loaded>, _>| {
                let grade = match readings {
                    Ok(readings) => {
                        self.best(&Chosen { files: file.to_vec(), readings }, home, view)
                    }
                    Err(error) => self.ungraded(Problem::of_load(error, view.style)),
                };
                Grade { name: one_line(&name), ..grade }
            };
            if !suite::is_c(path) {
                grades.push(grade(path.into(), self.assemble(file, home)));
                continue;
            }
            grades.extend(self.conventions.iter().map(|&Accepted { convention, .. }| {
                let program = self.assemble_as(convention, file, home, &[]);
                grade(format!("{path} as {}", convention.name), program.map(|it| vec![it]))
            }));
        }
        Ok(grades)
    }

    /// The likeliest reading of `files`, ready for [`Lab::start`] with this `case`.
    pub fn assemble_for(
        &self,
        case: &Case,
        files: &[Source],
        includes: &dyn Includes,
    ) -> Result<Loaded, LoadError> {
        let mut chosen = Chosen { files: files.into(), readings: self.assemble(files, includes)? };
        // To grade takes time, and a built-in convention can be asked for by its name.
        if chosen.readings.len() > 1
            && self.conventions.iter().any(|it| it.origin != Origin::BuiltIn)
        {
            let best = self.best(&chosen, includes, View::STUDENT).convention;
            chosen.readings.sort_by_key(|it| Some(it.convention().name) != best);
        }
        let program = chosen.readings.remove(0);
        match case.program_args.is_empty() {
            true => Ok(program),
            false => self.assemble_as(program.convention(), files, includes, &case.program_args),
        }
    }

    fn ungraded(&self, problem: Problem) -> Grade {
        let cases = self.cases.iter().map(|case| case.graded(false, Points::ZERO, None));
        Grade { error: Some(problem), ..self.sum(cases.collect()) }
    }

    fn sum(&self, cases: Vec<CaseGrade>) -> Grade {
        Grade {
            name: String::new(),
            id: None,
            score: cases.iter().map(|case| case.score).sum(),
            max_score: self.max_score(),
            files: Vec::new(),
            convention: None,
            error: None,
            cases,
            lab_warnings: Vec::new(),
        }
    }

    pub(crate) fn best(&self, chosen: &Chosen, includes: &dyn Includes, view: View) -> Grade {
        let grade = |program| self.grade_as(&chosen.files, includes, program, view);
        let mut best = grade(&chosen.readings[0]);
        for program in &chosen.readings[1..] {
            if !best.has_passed() {
                let other = grade(program);
                best = if other.score > best.score { other } else { best };
            }
        }
        best
    }

    /// A verdict for each case.
    fn judge_all(
        &self,
        files: &[Source],
        includes: &dyn Includes,
        program: &Loaded,
        style: Style,
        is_mended: bool,
    ) -> Vec<Verdict> {
        // A program's arguments are laid out as it is assembled.
        let with_arguments = |case: &Case| {
            let again =
                || self.assemble_as(program.convention(), files, includes, &case.program_args);
            (!case.program_args.is_empty()).then(again)
        };
        let others: Vec<_> = self.cases.iter().map(with_arguments).collect();
        let prepare = |program| {
            let mut assembled = Assembled::new(self, program);
            assembled.is_mended = is_mended;
            assembled
        };
        let own: Vec<_> =
            others.iter().map(|other| Some(prepare(other.as_ref()?.as_ref().ok()?))).collect();
        let usual = prepare(program);
        let assembled = |index: usize| own[index].as_ref().unwrap_or(&usual);
        let verdict = |(index, case): (usize, &Case)| match &others[index] {
            Some(Err(error)) => Verdict::unstarted(error.to_string()),
            _ => judge(case, assembled(index), style),
        };
        let mut verdicts: Vec<_> = self.cases.iter().enumerate().map(verdict).collect();

        let has_right_answers = verdicts.iter().any(|verdict| verdict.is_right);
        for (position, function) in
            self.rules.recursive.iter().enumerate().filter(|_| has_right_answers)
        {
            let run = |(index, verdict): (usize, _)| Run {
                case: &self.cases[index],
                assembled: assembled(index),
                verdict,
            };
            let runs: Vec<_> = verdicts.iter().enumerate().map(run).collect();
            let Some(doubt) = self.doubt_recursion(position, &runs) else { continue };
            let problem = Problem::placed("recursive", &doubt, program, style);
            for (case, verdict) in self.cases.iter().zip(&mut verdicts) {
                if verdict.is_right && self.depends_on(case, function) {
                    verdict.problems.push(problem.clone());
                }
            }
        }
        verdicts
    }

    fn grade_as(
        &self,
        files: &[Source],
        includes: &dyn Includes,
        program: &Loaded,
        view: View,
    ) -> Grade {
        let mut verdicts = self.judge_all(files, includes, program, view.style, false);
        let slips: BTreeSet<_> =
            verdicts.iter().flat_map(|verdict| verdict.slips.clone()).collect();
        if verdicts.iter().any(|verdict| verdict.loses_registers) {
            // The teacher may mean to leave a value there, and then the mended runs go wrong.
            let mended = self.judge_all(files, includes, program, view.style, true);
            let right = |verdicts: &[Verdict]| verdicts.iter().filter(|it| it.is_right).count();
            if right(&mended) >= right(&verdicts) {
                verdicts = mended;
            }
        }
        let files: Vec<_> = files.iter().map(|file| file.name().to_owned()).collect();
        let cases = self.cases.iter().zip(verdicts).map(|(case, verdict)| {
            if verdict.problems.is_empty() {
                return case.graded(true, case.points, None);
            }
            let share = if verdict.is_right { self.rules.partial_credit } else { 0.0 };
            let failure = (view.reveals_hidden || !case.is_hidden).then(|| {
                let has_run = !verdict.actual.is_empty();
                Box::new(Failure {
                    task: case.task(),
                    expected: case.expectation(),
                    replay: has_run.then(|| self.replay(case, &files, program, &verdict, view)),
                    actual: has_run.then_some(verdict.actual),
                    problems: verdict.problems,
                })
            });
            case.graded(false, Points::new(case.points.as_f64() * share), failure)
        });
        Grade {
            files: files.iter().map(|file| one_line(file)).collect(),
            convention: Some(program.convention().name),
            lab_warnings: slips.into_iter().collect(),
            ..self.sum(cases.collect())
        }
    }

    fn replay(
        &self,
        case: &Case,
        files: &[String],
        program: &Loaded,
        verdict: &Verdict,
        view: View,
    ) -> String {
        let path = |path: &str| match path.starts_with('-') {
            true => shell::word(&format!("./{path}")),
            false => shell::word(path),
        };
        let files: Vec<_> = files.iter().map(|file| path(file)).collect();
        let simple = shell::simplified(&case.name);
        let is_found = self.case(&simple).is_ok_and(|found| found.name == case.name);
        let name = shell::word(if is_found { &simple } else { &case.name });
        let lab = path(view.lab.unwrap_or(self.path()));
        let mut command = format!("callframe trace {} --lab {lab} --case {name}", files.join(" "));
        let is_for_it = |it: &&Accepted| std::ptr::eq(it.isa, program.isa);
        let names_machine = suite::Isa::of_file(program.name()).is_some();
        if !names_machine || self.conventions.iter().filter(is_for_it).count() > 1 {
            let is_it = |it: &&Accepted| std::ptr::eq(it.convention, program.convention());
            command += &match self.conventions.iter().find(is_it).map(|it| &it.origin) {
                None | Some(Origin::BuiltIn) => {
                    format!(" --convention {}", program.convention().name)
                }
                Some(Origin::File(name)) if view.lab.is_none() => {
                    format!(" --convention {}", path(name))
                }
                // A student has it only inside the lab's copy, so `assemble_for` finds it again.
                Some(_) => format!(" --isa {}", program.backend().name),
            };
        }
        if verdict.is_endless {
            command += &format!(" --max-steps {}", verdict.steps.min(MOST_STEPS_REPLAYED));
        }
        command
    }
}

impl Case {
    fn graded(&self, passed: bool, score: Points, failure: Option<Box<Failure>>) -> CaseGrade {
        let (name, max_score, hidden) = (self.name.clone(), self.points, self.is_hidden);
        CaseGrade { name, passed, score, max_score, hidden, failure }
    }
}

fn one_line(name: &str) -> String {
    text::excerpt(name, 400)
}
