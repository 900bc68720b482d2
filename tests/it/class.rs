//! A whole class: folders, archives and reports.

use std::io::{Cursor, Write};

use rstest::rstest;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::command::{Desk, FINDINGS};
use crate::labs::{LAB, RIGHT};

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each row is a name, and part of the reason why it fails.
#[track_caller]
fn expect_rows(desk: Desk, path: &str, expected: &[(&str, Option<&str>)]) {
    let report = desk.with("lab.toml", LAB).run(&format!("test lab.toml {path} --json")).json();
    let rows = report["submissions"].as_array().unwrap();
    assert_eq!(rows.len(), expected.len(), "{report:#}");
    for (row, (name, reason)) in rows.iter().zip(expected) {
        assert_eq!(row["name"], *name);
        match reason {
            Some(reason) => assert!(row["reason"].as_str().unwrap().contains(reason), "{row:#}"),
            None => assert_eq!(row["score"], row["max_score"], "{row:#}"),
        }
    }
}

#[test]
fn every_submission_in_a_folder_gets_one_row() {
    let desk = Desk::new()
        .with("class/.DS_Store", "\0")
        .with("class/a.s", RIGHT)
        .with("class/b/src/FACT.ASM", RIGHT)
        .with("class/b/report.pdf", "%PDF")
        .with("class/c.s", "")
        .with("class/d.s", "\x7fELF\0\0")
        .with("class/e.s", "fact: frob")
        .with("class/f/one.s", RIGHT)
        .with("class/f/two.s", RIGHT.replace("done", "end"))
        .with("class/g.zip", zipped(&[("fact.s", RIGHT)]));
    let rows = [
        ("a.s", None),
        ("b", None),
        ("c.s", Some("empty")),
        ("d.s", Some("binary")),
        ("e.s", Some("does not assemble")),
        ("f", Some("ambiguous")),
        ("g.zip", None),
    ];
    expect_rows(desk, "class", &rows);
}

#[rstest]
#[case::moodle(["Åsa Öst_12_assignsubmission_file_/fact.s", "Bo Li_7_assignsubmission_file/a b.s"], ["Bo Li", "Åsa Öst"])]
#[case::canvas(["ostasa_12_345_fact-1.s", "libo_LATE_7_346_fact.s"], ["libo", "ostasa"])]
fn a_course_platforms_archive_is_sorted_by_student(
    #[case] files: [&str; 2],
    #[case] names: [&str; 2],
) {
    let archive = zipped(&[(files[0], RIGHT), (files[1], RIGHT), ("__MACOSX/._fact.s", "\0")]);
    expect_rows(Desk::new().with("class.zip", archive), "class.zip", &names.map(|it| (it, None)));
}

#[test]
fn an_oversized_entry_costs_only_its_own_row() {
    let archive = zipped(&[("a.s", &" ".repeat(8 << 20)), ("b.s", RIGHT)]);
    let rows = [("a.s", Some("limit")), ("b.s", None)];
    expect_rows(Desk::new().with("class.zip", archive), "class.zip", &rows);
}

#[cfg(unix)]
#[test]
fn a_submission_reaches_no_other_file() {
    let desk = Desk::new().with("class/a.s", RIGHT).with("class/b.s", ".include \"a.s\"");
    let desk = desk.with("class/c/fact.s", ".include \"../a.s\"");
    let absolute = format!(".include \"{}\"", desk.path("class/a.s").display());
    std::os::unix::fs::symlink("a.s", desk.path("class/e.s")).unwrap();
    let refused = Some("does not assemble");
    let rows = [
        ("a.s", None),
        ("b.s", refused),
        ("c", refused),
        ("d.s", refused),
        ("e.s", Some("symbolic link")),
    ];
    expect_rows(desk.with("class/d.s", absolute), "class", &rows);
}

#[rstest]
#[case("table", "\x1b")]
#[case("csv", "\n=")]
#[case("junit", "<b>")]
fn a_name_stays_text(#[case] format: &str, #[case] danger: &str) {
    let archive = zipped(&[("=1+1<b>\x1b[2J.s", "fact: \x1b[2J<b>"), ("other.s", RIGHT)]);
    let desk = Desk::new().with("lab.toml", LAB).with("class.zip", archive);
    let done = desk.run(&format!("test lab.toml class.zip --details --format {format}"));
    assert!(!done.exits(FINDINGS).prints("=1+1").text().contains(danger));
}

#[test]
fn gradescope_gets_the_fields_that_it_reads() {
    let desk = Desk::new().with("lab.toml", LAB).with("submission/fact.s", RIGHT);
    let results = desk.run("test lab.toml submission --format gradescope").exits(0).json();
    let test = &results["tests"][1];
    let words = ["name", "status", "output", "visibility"].map(|field| &test[field]);
    assert_eq!(words, ["secret", "passed", "", "hidden"]);
    assert_eq!([test["score"].as_f64(), test["max_score"].as_f64()], [Some(2.0); 2]);
    assert_eq!(results["output_format"], "text");
}
