//! Every student gets exactly one row, whatever shape the class comes in.

use std::io::Write;

use flate2::write::GzEncoder;
use rstest::rstest;
use zip::CompressionMethod;

use crate::class::{DRIVER, RIGHT, TWICE, WRONG, zipped, zipped_with};
use crate::command::{Done, Sandbox, USAGE};

fn tarred(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// "ada 1, bob 0", and then any files that are left out.
fn outcome(done: &Done) -> String {
    assert!(!done.stdout.is_empty(), "{}", done.stderr);
    let report = done.json();
    let rows = report["submissions"].as_array().unwrap().iter();
    let rows = rows.map(|row| format!("{} {}", row["name"].as_str().unwrap(), row["score"]));
    let left_out = report["left_out"].as_array().unwrap().iter();
    let left_out = left_out.map(|path| format!("without {}", path.as_str().unwrap()));
    rows.chain(left_out).collect::<Vec<_>>().join(", ")
}

/// As a zip, as a tar.gz and as a folder.
#[track_caller]
fn expect(lab: &str, files: &[(&str, &str)], options: &str, expected: &str) {
    let sandbox = Sandbox::new().with("lab.toml", lab).with("class.zip", zipped(files));
    let sandbox = sandbox.with("class.tar.gz", gzipped(&tarred(files)));
    let sandbox = files
        .iter()
        .fold(sandbox, |sandbox, (name, text)| sandbox.with(&format!("class/{name}"), text));
    for path in ["class.zip", "class.tar.gz", "class"] {
        let done = sandbox.run(&format!("test lab.toml {path} --json {options}"));
        assert_eq!(outcome(&done), expected.replace("PATH", path), "as {path}");
    }
}

const BROKEN: &str = "twice: frob $v0\njr $ra\n";
const HELPER: &str = "other: jr $ra\n";
const INCLUDER: &str = ".include \"lib.s\"\n.globl main\nmain: li $v0, 10\nsyscall\n";

#[rstest]
#[case::numbers_in_names(&[("hw_3_101_twice.s", RIGHT), ("hw_3_102_twice.s", WRONG), ("hw_3_103_twice.s", WRONG)],
    "hw_3_101_twice.s 1, hw_3_102_twice.s 0, hw_3_103_twice.s 0")]
#[case::numbers_and_people(&[("hw_3_101_ada.s", RIGHT), ("hw_3_102_bob.s", WRONG)], "hw_3_101_ada.s 1, hw_3_102_bob.s 0")]
#[case::numbers_and_sections(&[("hw_1_11_a.s", RIGHT), ("hw_1_12_b.s", WRONG), ("hw_2_13_c.s", RIGHT)],
    "hw_1_11_a.s 1, hw_1_12_b.s 0, hw_2_13_c.s 1")]
#[case::dates(&[("a_2026_03_t.s", RIGHT), ("b_2026_04_t.s", WRONG)], "a_2026_03_t.s 1, b_2026_04_t.s 0")]
#[case::two_wrappers(&[("course/lab/a/t.s", RIGHT), ("course/lab/b/t.s", RIGHT), ("course/lab/c/t.s", WRONG)], "a 1, b 1, c 0")]
#[case::wrapped_files(&[("course/lab/a.s", RIGHT), ("course/lab/b.s", WRONG)], "a.s 1, b.s 0")]
#[case::beside_a_sheet(&[("all/a/t.s", RIGHT), ("all/b/t.s", WRONG), ("grades.csv", "name")], "a 1, b 0, without grades.csv")]
#[case::beside_a_handout(&[("all/a/t.s", RIGHT), ("all/b/t.s", WRONG), ("starter.s", WRONG), ("docs/lab.pdf", "%PDF")],
    "a 1, b 0, without starter.s, without docs/lab.pdf")]
#[case::beside_a_latecomer(&[("all/a/t.s", RIGHT), ("all/b/t.s", WRONG), ("c.s", RIGHT)], "all/a 1, all/b 0, c.s 1")]
#[case::sections(&[("mon/a/t.s", RIGHT), ("mon/b/t.s", WRONG), ("tue/a/t.s", WRONG), ("tue/c/t.s", RIGHT)],
    "mon/a 1, mon/b 0, tue/a 0, tue/c 1")]
#[case::sections_of_files(&[("sec1/a.s", RIGHT), ("sec1/b.s", WRONG), ("sec2/c.s", WRONG), ("sec2/d.s", RIGHT)],
    "sec1/a.s 1, sec1/b.s 0, sec2/c.s 0, sec2/d.s 1")]
#[case::late_folders(&[("ada/t.s", RIGHT), ("bob/t.s", WRONG), ("cy/t.s", RIGHT), ("late/di/t.s", RIGHT), ("late/ed/t.s", BROKEN)],
    "ada 1, bob 0, cy 1, late/di 1, late/ed 0")]
#[case::folders_in_any_folder(&[("ada/t.s", RIGHT), ("bob/t.s", WRONG), ("cy/t.s", RIGHT), ("sick/di/t.s", RIGHT), ("sick/ed/t.s", RIGHT)],
    "ada 1, bob 0, cy 1, sick/di 1, sick/ed 1")]
#[case::files_in_any_folder(&[("ada.s", RIGHT), ("bob.s", WRONG), ("cy.s", RIGHT), ("sick/di.s", RIGHT), ("sick/ed.s", BROKEN)],
    "ada.s 1, bob.s 0, cy.s 1, sick/di.s 1, sick/ed.s 0")]
#[case::one_late_file(&[("ada.s", RIGHT), ("bob.s", WRONG), ("late/di.s", RIGHT)], "ada.s 1, bob.s 0, late/di.s 1")]
#[case::sections_of_any_name(&[("red/ada.s", RIGHT), ("red/bob.s", BROKEN), ("tan/di.s", RIGHT), ("tan/ed.s", RIGHT)],
    "red/ada.s 1, red/bob.s 0, tan/di.s 1, tan/ed.s 1")]
#[case::a_series_of_sections(&[("Group A/ada.s", RIGHT), ("Group A/bob.s", WRONG), ("Group B/cy.s", RIGHT)],
    "Group A/ada.s 1, Group A/bob.s 0, Group B/cy.s 1")]
#[case::a_series_with_like_names(&[("1/twice_al.s", RIGHT), ("1/twice_alice.s", WRONG), ("2/twice_bo.s", RIGHT)],
    "1/twice_al.s 1, 1/twice_alice.s 0, 2/twice_bo.s 1")]
#[case::a_series_of_teams(&[("Group 1/twice.s", RIGHT), ("Group 1/lecture.s", BROKEN), ("Group 2/double.s", WRONG)], "Group 1 1, Group 2 0")]
#[case::numbered_attempts(&[("ada/attempt1/t.s", RIGHT), ("ada/attempt2/t.s", WRONG), ("bob/attempt1/t.s", RIGHT)], "ada 0, bob 1")]
#[case::dated_attempts(&[("ada/2026-09-30/t.s", RIGHT), ("ada/2026-10-02/t.s", WRONG), ("bob/2026-10-01/t.s", RIGHT)], "ada 0, bob 1")]
#[case::attempts(&[("ada/work/t.s", RIGHT), ("ada/work copy/t.s", RIGHT), ("bob/sum.s", RIGHT), ("bob/sum2.s", BROKEN),
    ("cy/double.s", RIGHT), ("cy/lecture.s", BROKEN)], "ada 1, bob 1, cy 1")]
#[case::projects(&[("a/src/t.s", RIGHT), ("a/tests/main.s", DRIVER), ("b/mine/t.s", WRONG)], "a 1, b 0")]
#[case::no_program(&[("a/t.s", RIGHT), ("b/report.pdf", "%PDF"), ("c/.DS_Store", "\0")], "a 1, b 0, c 0")]
#[case::wrong_format(&[("a.s", RIGHT), ("a.pdf", "%PDF"), ("b.docx", "PK"), ("c.txt", RIGHT), ("README.md", "#")],
    "a.s 1, b.docx 0, c.txt 1, without README.md")]
#[case::wrapped_wrong_format(&[("all/a.s", RIGHT), ("all/b.docx", "PK")], "a.s 1, b.docx 0")]
#[case::dots(&[(".a/t.s", RIGHT), ("b/.t.s", RIGHT), ("c/t.s", RIGHT), ("c/.old/t.s", WRONG)], ".a 1, b 1, c 1")]
#[case::one_student(&[("a/main.s", DRIVER), ("a/lib.s", RIGHT)], "a 1")]
#[case::one_program(&[("main.s", INCLUDER), ("lib.s", RIGHT)], "PATH 1")]
fn folders_and_files_are_sorted_by_student(#[case] files: &[(&str, &str)], #[case] rows: &str) {
    expect(TWICE, files, "", rows);
}

const TYPED: &str = "<html><head><title>Lab: B</title></head>\n<body>\n<h1>Lab: B</h1>\n<div>\n\
    <p>twice:&nbsp;addu $v0, $a0, $a0 # a &lt;&lt; 1<br />jr $ra</p></div></body></html>";

#[rstest]
#[case::moodle_dots(&[(". A_1_assignsubmission_file/t.s", RIGHT), ("B_2_assignsubmission_file/.s", RIGHT)], ". A 1, B 1")]
#[case::moodle_extras(&[("A_1_assignsubmission_file/twice.s", RIGHT), ("A_1_assignsubmission_file/test.s", DRIVER),
    ("B_2_assignsubmission_file/twice.txt", RIGHT), ("B_2_assignsubmission_file/README.txt", "twice doubles its argument")], "A 1, B 1")]
#[case::moodle_no_group(&[("Default group_assignsubmission_file_main.s", DRIVER), ("Default group_assignsubmission_file_lib.s", RIGHT),
    ("Team_7_assignsubmission_file_t.s", RIGHT)], "Default group 1, Team 1")]
#[case::moodle_namesakes(&[("A_1_assignsubmission_file_/t.s", RIGHT), ("A_2_assignsubmission_file_/t.s", WRONG)], "A (1) 1, A (2) 0")]
#[case::moodle_text(&[("A_1_assignsubmission_file/t.s", RIGHT), ("A_1_assignsubmission_onlinetext/onlinetext.html", "<p>Hello</p>"),
    ("B_2_assignsubmission_onlinetext/onlinetext.html", TYPED)], "A 1, B 1")]
#[case::moodle_and_more(&[("x/y/A_1_assignsubmission_file/t.s", RIGHT), ("x/y/by mail.s", WRONG), ("x/notes.txt", "")],
    "A 1, by mail.s 0, without x/notes.txt")]
#[case::canvas_again(&[("a_11_501_t.s", WRONG), ("a_11_509_t-1.s", RIGHT),
    ("b_12_502_main-3f2b8c1e-9a4d-4e7b-8c55-0d6f1a2b3c4d.s", INCLUDER), ("b_12_503_lib-3f2b8c1e-9a4d-4e7b-8c55-0d6f1a2b3c4d.s", RIGHT)],
    "a 1, b 1, without a_11_501_t.s")]
#[case::moodle_and_a_folder(&[("A_1_assignsubmission_file/t.s", RIGHT), ("emailed/carl.s", RIGHT), ("emailed/dan.s", BROKEN), ("eve/t.s", RIGHT)],
    "A 1, emailed/carl.s 1, emailed/dan.s 0, eve 1")]
#[case::canvas_other_part(&[("a_11_501_lab.s", RIGHT), ("a_11_502_lab-2.s", HELPER), ("b_12_503_lab.s", WRONG)], "a 1, b 0")]
#[case::canvas_numbered_again(&[("a_11_501_lab-2.s", WRONG), ("a_11_502_lab-2-1.s", RIGHT), ("b_12_503_t-1.s", RIGHT), ("b_12_504_t-2.s", WRONG)],
    "a 1, b 0, without a_11_501_lab-2.s, without b_12_503_t-1.s")]
#[case::canvas_no_name(&[("_108_501_t.s", RIGHT), ("b_12_503_t.s", WRONG)], "student 108 1, b 0")]
#[case::canvas_included_number(&[("a_11_501_main-2.s", ".include \"lib-1.s\""), ("a_11_502_lib-1.s", RIGHT), ("b_12_503_t.s", WRONG)], "a 1, b 0")]
#[case::canvas_anonymous(&[("anon_aB3dE_501_main.s", DRIVER), ("anon_aB3dE_502_lib.s", RIGHT), ("LATE_anon_Zk9Qx_503_t.s", RIGHT),
    ("anon_48213_504_t.s", WRONG), ("anon_48213_505_notes.pdf", "%PDF")], "anon_48213 0, anon_aB3dE 1, anon_Zk9Qx 1")]
#[case::canvas_entries(&[("a_11_501_t.s", RIGHT), ("b_LATE_12_text.html", TYPED), ("c_13_link.html", "<a>")], "a 1, b 1, c 0")]
#[case::canvas_one_student(&[("a_11_501_main.s", DRIVER), ("a_11_502_lib.s", RIGHT)], "a 1")]
#[case::blackboard(&[("Lab_3_a1_attempt_2026-03-01-10-00-00.txt", "Name: A"), ("Lab_3_a1_attempt_2026-03-01-10-00-00_t.s", RIGHT),
    ("Lab_3_b_2_attempt_2026-03-01-11-00-00_t.s", RIGHT), ("Lab_3_b_2_attempt_2026-03-02-09-00-00_t.s", WRONG),
    ("Lab_3_c3_attempt_2026-03-01-12-00-00.txt", "Name: C")],
    "a1 1, b_2 0, c3 0, without Lab_3_b_2_attempt_2026-03-01-11-00-00_t.s")]
#[case::brightspace(&[("1-9 - A - Mar 2, 2026 105 PM/t.s", RIGHT), ("1-9 - A - Mar 2, 2026 1205 PM/t.s", WRONG),
    ("2-9 - B-C - Jan 9, 2026 900 AM/t.s", RIGHT), ("2-9 - B-C - Feb 1, 2026 900 AM/notes.pdf", "%PDF"), ("index.html", "<p>")],
    "A 1, B-C 1, without 1-9 - A - Mar 2, 2026 1205 PM/t.s, without index.html")]
#[case::brightspace_files(&[("1-9 - A - Mar 2, 2026 105 PM - main.s", DRIVER), ("1-9 - A - Mar 2, 2026 105 PM - t.s", RIGHT),
    ("2-9 - B - Mar 2, 2026 105 PM - t.s", WRONG)], "A 1, B 0")]
fn a_platforms_download_is_sorted_by_student(#[case] files: &[(&str, &str)], #[case] rows: &str) {
    expect(TWICE, files, "", rows);
}

#[test]
fn an_answer_that_is_not_graded_is_named() {
    let files = [
        ("a/t.s", BROKEN),
        ("a/u.s", RIGHT),
        ("b/t.s", RIGHT),
        ("b/t2.s", RIGHT),
        ("c/lib.s", RIGHT),
        ("c/main.s", INCLUDER),
    ];
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class.zip", zipped(&files));
    let broken = "graded `u.s`, and not `t.s`, which does not assemble";
    let done = sandbox.run("test lab.toml class.zip --feedback out").tells(&format!("a: {broken}"));
    let done = done.tells("b: graded `t.s`, and not `t2.s`, which is another answer");
    assert!(!done.stderr.contains("note: c:"), "{}", done.stderr);
    assert!(sandbox.read("out/a.txt").contains(broken));
    for options in ["--format csv", "--format junit", "--json"] {
        sandbox.run(&format!("test lab.toml class.zip {options}")).prints(broken);
    }
    let sandbox = sandbox.with("a/t.s", BROKEN).with("a/u.s", RIGHT);
    let results = sandbox.run("test lab.toml a --format gradescope").json();
    assert!(results["output"].as_str().unwrap().contains(broken), "{results}");
}

#[test]
fn a_program_for_another_exercise_is_no_other_answer() {
    let lab = "name = 'l'\nfile = 'sort.s'\n[[case]]\nname = 'a'\noutput = ''";
    let sandbox = ["sort.s", "sort2.s", "tree.s"].iter().fold(Sandbox::new(), |sandbox, name| {
        sandbox.with(&format!("ada/{name}"), format!("main: li $v0, 10\nsyscall # {name}"))
    });
    let done = sandbox.with("lab.toml", lab).run("test lab.toml ada --single").prints("`sort2.s`");
    assert!(!done.text().contains("tree.s"), "{}", done.text());
}

#[test]
fn a_number_that_the_lab_asks_for_is_not_canvass() {
    let files =
        [("a_11_501_ex-2.s", RIGHT), ("a_11_502_ex-3.s", WRONG), ("b_12_503_ex-2-1.s", WRONG)];
    expect(&format!("file = 'ex-2.s'\n{TWICE}"), &files, "", "a 1, b 0");
}

#[rstest]
#[case("files", &[("mon/a.s", RIGHT), ("mon/b.s", WRONG), ("tue/c.s", RIGHT)], "mon/a.s 1, mon/b.s 0, tue/c.s 1")]
#[case("folders", &[("all/a/x_1_2_t.s", RIGHT), ("all/b/mine/t.s", WRONG), ("all/c.s", RIGHT)], "a 1, b 0, without all/c.s")]
#[case("canvas", &[("a_1_2_t.s", RIGHT), ("a_1_3_t.s", WRONG)], "a 0, without a_1_2_t.s")]
fn the_shape_can_be_set(#[case] shape: &str, #[case] files: &[(&str, &str)], #[case] rows: &str) {
    expect(TWICE, files, &format!("--shape {shape}"), rows);
}

const MOODLE: &[(&str, &str)] = &[
    ("A_1_assignsubmission_file/main.s", DRIVER),
    ("A_1_assignsubmission_file/lib.s", RIGHT),
    ("B_2_assignsubmission_file/t.s", WRONG),
    ("list.csv", ""),
];

#[test]
fn it_says_what_it_took_the_class_for_and_what_it_left_out() {
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class.zip", zipped(MOODLE));
    let done = sandbox.run("test lab.toml class.zip").tells("left out `list.csv`");
    done.tells("took `class.zip` as Moodle's download, with 2 students");
    sandbox
        .run("test lab.toml class.zip --shape canvas")
        .exits(USAGE)
        .tells("nothing in `class.zip`");
}

#[test]
fn a_download_may_lie_in_a_folder_or_be_spelt_out_by_the_shell() {
    let sandbox =
        Sandbox::new().with("lab.toml", TWICE).with("downloads/class.zip", zipped(&MOODLE[..3]));
    assert_eq!(outcome(&sandbox.run("test lab.toml downloads --json")), "A 1, B 0");
    let sandbox = MOODLE.iter().fold(sandbox, |sandbox, (name, text)| sandbox.with(name, text));
    let line = "test lab.toml A_1_assignsubmission_file B_2_assignsubmission_file --json";
    assert_eq!(outcome(&sandbox.run(line)), "A 1, B 0");
}

#[rstest]
fn a_zip_may_use_any_usual_compression(
    #[values(CompressionMethod::Stored, CompressionMethod::Bzip2, CompressionMethod::Xz)]
    method: CompressionMethod,
) {
    let archive = zipped_with(method, &[("a.s", RIGHT), ("b.s", WRONG)]);
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class.zip", archive);
    assert_eq!(outcome(&sandbox.run("test lab.toml class.zip --json")), "a.s 1, b.s 0");
}

/// Windows packs large folders so. This one is 7-Zip's, of a right answer and a wrong one.
#[test]
fn a_zip_may_use_deflate64() {
    let archive = include_bytes!("../grading/deflate64.zip");
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class.zip", archive);
    let done = sandbox.run("test lab.toml class.zip --json").prints("returns 0, not");
    assert_eq!(outcome(&done), "a.s 1, b.s 0");
}

#[test]
fn a_student_may_hand_in_an_archive() {
    let files = [("work/t.s", RIGHT)];
    let sandbox =
        Sandbox::new().with("lab.toml", TWICE).with("class/a.tgz", gzipped(&tarred(&files)));
    let sandbox = sandbox.with("class/b.tar", tarred(&files)).with("class/c.rar", "Rar!");
    let done =
        sandbox.run("test lab.toml class --json").prints("is not a zip, tar or tar.gz archive");
    assert_eq!(outcome(&done), "a.tgz 1, b.tar 1, c.rar 0");
}

/// Sets a field in each file's local header, and in its entry in the directory.
fn patched(mut zip: Vec<u8>, offset: usize, value: u8) -> Vec<u8> {
    for at in 0..zip.len() - 4 {
        match &zip[at..at + 4] {
            b"PK\x03\x04" => zip[at + offset] = value,
            b"PK\x01\x02" => zip[at + offset + 2] = value,
            _ => {}
        }
    }
    zip
}

#[rstest]
#[case::cut_short("class.zip", zipped(MOODLE)[..300].to_vec())]
#[case::password("class.zip", patched(zipped(MOODLE), 6, 1))]
#[case::unknown_compression("class.zip", patched(zipped(MOODLE), 8, 77))]
#[case::a_login_page("class.zip", b"<html>".into())]
#[case::cut_short_tar("class.tar.gz", gzipped(&tarred(MOODLE))[..150].to_vec())]
#[case::other_kind("class.7z", b"7z".into())]
fn an_archive_that_cannot_be_read_is_one_error(#[case] name: &str, #[case] bytes: Vec<u8>) {
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with(name, bytes);
    let done = sandbox.run(&format!("test lab.toml {name}")).exits(USAGE);
    assert_eq!(done.tells(&format!("cannot read `{name}`")).text(), "");
}
