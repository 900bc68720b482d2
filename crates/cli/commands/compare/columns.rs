//! Which programs a comparison runs, and under which conventions.

use std::path::{Path, PathBuf};

use machine::Convention;
use suite::Isa;
use suite::compare::Absence;

use crate::options::{Opened, Reading, is_built_in, read_program};
use crate::status::Failure;

#[derive(Default)]
pub struct Columns {
    pub opened: Vec<Opened>,
    pub sitting_out: Vec<Absence>,
}

impl Columns {
    /// One for each assembly file, and for each convention of a C program or a built-in.
    pub fn open(paths: &[PathBuf], reading: &Reading) -> Result<Self, Failure> {
        let plain = Reading { conventions: Vec::new(), ..reading.clone() };
        let parts = parts_without_main(paths)?;
        let (mut columns, mut refusal) = (Self::default(), None);
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| !parts.contains(path)) {
            if path.extension().is_some_and(|it| it == "h") && paths.iter().any(|it| is_c(it)) {
                continue;
            }
            let mut files = vec![path.clone()];
            if !is_built_in(path) && !is_c(path) {
                let convention = convention_of_assembly(paths, index, &reading.conventions)?;
                columns.opened.push(plain.open(&files, convention)?);
                continue;
            }
            if !is_built_in(path) {
                files.extend(parts.iter().cloned());
            }
            for convention in versions(path, reading) {
                let failure = match plain.open(&files, Some(convention)) {
                    Ok(opened) => {
                        columns.opened.push(opened);
                        continue;
                    }
                    Err(failure) => failure,
                };
                let Failure::Load(error) = &failure else { return Err(failure) };
                let Some(reason) = error.reason_to_sit_out() else { return Err(failure) };
                columns.sitting_out.push(Absence { convention: convention.name, reason });
                refusal = Some(failure);
            }
        }
        if columns.opened.is_empty() {
            let missing = Failure::usage("the program has no version for that machine");
            return Err(refusal.unwrap_or(missing));
        }
        Ok(columns)
    }
}

fn is_c(path: &Path) -> bool {
    suite::is_c(&path.to_string_lossy())
}

/// The C files that belong to the others: those without a `main`, if any has one.
fn parts_without_main(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let files: Vec<_> = paths.iter().filter(|path| is_c(path) && !is_built_in(path)).collect();
    let mut parts = Vec::new();
    if files.len() < 2 {
        return Ok(parts);
    }
    for &path in &files {
        if !suite::defines_main(&read_program(path)?) {
            parts.push(path.clone());
        }
    }
    Ok(if parts.len() < files.len() { parts } else { Vec::new() })
}

/// Those asked for, or else the usual ones that the program has a version for.
fn versions(path: &Path, reading: &Reading) -> Vec<&'static Convention> {
    if !reading.conventions.is_empty() {
        return reading.conventions.clone();
    }
    let is_on_machine =
        |it: &&Convention| reading.isa.is_none_or(|isa| std::ptr::eq(isa, Isa::of_convention(it)));
    let exists = |it: &&Convention| {
        !is_built_in(path) || suite::built_in(&path.to_string_lossy(), it).is_some()
    };
    suite::conventions().filter(is_on_machine).filter(exists).collect()
}

/// With a convention for each file, they go in order. Otherwise a file takes the first of its
/// machine's.
fn convention_of_assembly(
    paths: &[PathBuf],
    index: usize,
    asked: &[&'static Convention],
) -> Result<Option<&'static Convention>, Failure> {
    if asked.len() == paths.len() {
        return Ok(Some(asked[index]));
    }
    if asked.len() > paths.len() {
        let problem = "assembly follows one convention; only C can be compiled for several";
        return Err(Failure::usage(problem));
    }
    if asked.is_empty() || Isa::of_file(&paths[index].to_string_lossy()).is_none() {
        return Ok(asked.first().copied());
    }
    let own = Isa::of_sources(&[read_program(&paths[index])?]);
    let suits = |it: &&Convention| own.is_some_and(|own| std::ptr::eq(own, Isa::of_convention(it)));
    Ok(asked.iter().copied().find(suits))
}
