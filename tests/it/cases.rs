//! Every program under `tests/cases`, through the command line. `tests/cases/README.md` has the
//! format: adding a case means adding a file.

use std::path::{Path, PathBuf};

use rstest::rstest;

use crate::command::{Desk, FAULT, FINDINGS, REJECTED};

fn beside(source: &Path, extension: &str) -> Vec<u8> {
    std::fs::read(source.with_extension(extension)).unwrap_or_default()
}

#[rstest]
fn assembly(
    #[files("tests/cases/*/*.scope")]
    #[files("tests/cases/*/*.nand")]
    source: PathBuf,
) {
    let (desk, path) = (Desk::new(), source.to_str().unwrap());
    let (input, output) = (beside(&source, "in"), beside(&source, "out"));
    let expectation = String::from_utf8(beside(&source, "expect")).unwrap();
    let run = || desk.feed(&["run", path], &input);
    let check =
        |convention| desk.feed(&["check", path, "--convention", convention, "--json"], &input);
    match expectation.split_whitespace().collect::<Vec<_>>()[..] {
        [] => assert_eq!(run().exits(0).stdout, output),
        ["fault"] => assert_eq!(run().exits(FAULT).stdout, output),
        ["asm-error", line] => drop(run().exits(REJECTED).tells(&format!("{path}:{line}:"))),
        ["clean", convention] => drop(check(convention).exits(0)),
        ["finding", convention, rule, line] => {
            let report = check(convention).exits(FINDINGS).json();
            let findings = report["findings"].as_array().unwrap().iter();
            let found: Vec<_> = findings
                .map(|finding| format!("{} {}", finding["rule"].as_str().unwrap(), finding["line"]))
                .collect();
            assert_eq!(found, [format!("{rule} {line}")], "one mistake gives one finding");
        }
        _ => panic!("unknown expectation `{expectation}`"),
    }
}
