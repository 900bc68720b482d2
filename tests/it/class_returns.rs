//! Grades on their way back: gradebooks, feedback and Gradescope's autograder.

use rstest::rstest;

use crate::class::{RIGHT, TWICE, WRONG, zipped};
use crate::command::{FINDINGS, Sandbox, USAGE};

/// Worth 3 points, of which `IDENTITY` gets 1.
fn lab() -> String {
    format!(
        "{TWICE}points = 2\nhidden = true\n[[case]]\nname = 'zero'\ncall = 'twice'\nargs = [0]\nreturns = 0"
    )
}

const IDENTITY: &str = "twice: move $v0, $a0\njr $ra";

fn sandbox(files: &[(&str, &str)], sheet: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::new().with("lab.toml", lab()).with("class.zip", zipped(files)).with("sheet.csv", sheet)
}

const FILL: &str = "test lab.toml class.zip --gradebook sheet.csv";

const MOODLE: &[(&str, &str)] = &[
    ("Åsa Öst_12_assignsubmission_file/t.s", RIGHT),
    ("Bo Li_7_assignsubmission_file/t.s", IDENTITY),
    ("Gone_9_assignsubmission_file/t.s", RIGHT),
];

/// With `<1>` and `<2>` where the scores go.
const WORKSHEET: &str = "\u{feff}\
Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade),Feedback comments\r
Participant 7,Bo Li,bo@example.org,Submitted for grading - 2 hours late,<1>,10.00,-,\"One, \"\"two\"\"\r\n=three\"\r
Participant 8,Bo Li,li@example.org,No submission,4.00,10.00,-,\r
Participant 12,Åsa Öst,asa@example.org,Submitted for grading,<2>,10.00,-,\r
";

fn with_scores(sheet: &str, [first, second]: [&str; 2]) -> String {
    sheet.replace("<1>", first).replace("<2>", second)
}

#[test]
fn moodles_worksheet_is_filled_in_by_participant_and_to_its_scale() {
    let done = sandbox(MOODLE, with_scores(WORKSHEET, ["", "1.00"])).run(FILL).exits(FINDINGS);
    assert_eq!(done.text(), with_scores(WORKSHEET, ["3.33", "10.00"]));
    done.tells("`Gone` matches no one").tells("`Bo Li` has no submission");
}

#[test]
fn a_worksheet_keeps_its_language_separator_and_encoding() {
    let sheet = "ID;Name;Status;Bewertung;Bestwertung;Zuletzt geändert\n\
        Teilnehmer/in7;Bo Li;Abgegeben;<1>;6,00;-\nTeilnehmer/in12;Åsa Öst;Abgegeben;<2>;6,00;-\n";
    let latin1 = |text: String| text.chars().map(|it| it as u8).collect::<Vec<_>>();
    let done = sandbox(MOODLE, latin1(with_scores(sheet, ["", ""]))).run(FILL);
    assert_eq!(done.stdout, latin1(with_scores(sheet, ["2,00", "6,00"])));
}

#[rstest]
fn a_teams_score_goes_to_its_members_and_not_to_its_number(
    #[values("Group", "Gruppe")] heading: &str,
) {
    let sheet = format!(
        "Identifier,Full name,Status,{heading},Grade,Maximum Grade\nParticipant 1,A,-,Red,<1>,3.00\n\
        Participant 2,B,-,Blue,<2>,3.00\nParticipant 3,C,-,Red,<1>,3.00\n"
    );
    let files = [
        ("Red_2_assignsubmission_file/t.s", RIGHT),
        ("Blue_1_assignsubmission_file/t.s", IDENTITY),
    ];
    let done = sandbox(&files, with_scores(&sheet, ["", ""])).run(FILL);
    assert_eq!(done.text(), with_scores(&sheet, ["3.00", "1.00"]));
}

const EXPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (41),Lab 3 (42),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,30.00,(read only)
\"Li, Bo\",7,s7,bli,A,4.00,<1>,80.00
\"Ost, Asa\",12,s12,aost,A,,<2>,
\"Ill, Ivy\",13,s13,ivy,A,5.00,EX,100.00
";

#[rstest]
#[case::by_number(["libo_LATE_7_1_t.s", "married_12_2_t.s", "illivy_13_3_t.s"])]
#[case::by_login_or_name(["bli/t.s", "Asa_Ost/t.s", "s13/t.s"])]
fn canvass_export_is_filled_in_one_column(#[case] names: [&str; 3]) {
    let files = [(names[0], IDENTITY), (names[1], RIGHT), (names[2], WRONG)];
    let sandbox = sandbox(&files, with_scores(EXPORT, ["", ""]));
    sandbox.run(FILL).exits(USAGE).tells("`--column`").tells("`Essay (41)`, `Lab 3 (42)`");
    sandbox.run(&format!("{FILL} --column lab -o out.csv")).tells("`Ill, Ivy` is excused");
    assert_eq!(sandbox.read("out.csv"), with_scores(EXPORT, ["10.00", "30.00"]));
}

#[rstest]
#[case("\"3.000,00\"", "\"1000,00\"", "out of 3000")]
#[case("\"3,000.00\"", "1000.00", "out of 3000")]
#[case("30", "10.00", "out of 30")]
#[case("", "1.00", "in the lab's own points")]
fn a_third_of_the_points_is_a_third_of_the_maximum(
    #[case] maximum: &str,
    #[case] third: &str,
    #[case] told: &str,
) {
    let sheet = format!("student,id,Twice (1)\nPoints\u{a0}Possible,,{maximum}\nBo Li,7,");
    let done = sandbox(&[("7.s", IDENTITY)], &sheet).run(FILL).tells(told);
    assert_eq!(done.text(), format!("{sheet}{third}\n"));
}

#[test]
fn a_file_named_on_macos_finds_its_student() {
    let files = [("A\u{30a}sa O\u{308}st.s", RIGHT), ("bo.s", IDENTITY)];
    let done = sandbox(&files, with_scores(WORKSHEET, ["", ""])).run(FILL);
    assert_eq!(done.text(), with_scores(WORKSHEET, ["3.33", "10.00"]));
}

#[test]
fn anonymous_work_on_canvas_gives_no_sheet_that_looks_filled_in() {
    let files = [("anon_aB3dE_501_t.s", RIGHT), ("LATE_anon_Zk9Qx_503_t.s", WRONG)];
    let done = sandbox(&files, with_scores(EXPORT, ["", ""])).run(&format!("{FILL} --column lab"));
    assert_eq!(done.exits(USAGE).tells("are anonymous").tells("SpeedGrader").text(), "");
}

#[test]
fn anonymous_work_on_moodle_is_matched_by_its_number() {
    let sheet = "Identifier,Status,Grade,Maximum grade\nParticipant 5,-,<1>,3.00\nParticipant 6,-,<2>,3.00\n";
    let files = [
        ("Participant_6_assignsubmission_file/t.s", RIGHT),
        ("Participant_5_assignsubmission_file/t.s", IDENTITY),
    ];
    let done = sandbox(&files, with_scores(sheet, ["", ""])).run(FILL);
    assert_eq!(done.text(), with_scores(sheet, ["1.00", "3.00"]));
}

#[test]
fn two_submissions_for_one_student_fill_nothing() {
    let sheet = with_scores(EXPORT, ["", ""]).replace("Lab 3", "Twice");
    let done = sandbox(&[("bli.s", RIGHT), ("s7.s", WRONG)], &sheet).run(FILL);
    assert_eq!(done.tells("`Li, Bo` has several submissions").text(), sheet);
}

#[rstest]
#[case("name,score\nBo Li,3\n", "", "neither Moodle's")]
#[case("", "", "neither Moodle's")]
#[case(
    "Identifier,Grade,Maximum grade\nParticipant 7,,3.00\nTotal,,\n",
    "",
    "row 3 starts with `Total`"
)]
#[case("Identifier,Grade,Maximum grade\nParticipant 7,,#REF!\n", "", "`#REF!`, is no number")]
#[case("Identifier,Grade,Maximum grade\nParticipant 7,,\n", "", "is no number")]
#[case("Identifier,Full name,Grade,Scale\nParticipant 7,Bo Li,,Pass\n", "", "graded in points")]
#[case(WORKSHEET, "-o sheet.csv", "would overwrite")]
fn a_sheet_that_cannot_be_filled_in_is_refused(
    #[case] sheet: &str,
    #[case] more: &str,
    #[case] told: &str,
) {
    let sandbox = sandbox(MOODLE, sheet);
    sandbox.run(&format!("{FILL} {more}")).exits(USAGE).tells(told);
    assert_eq!(sandbox.read("sheet.csv"), sheet);
}

#[test]
fn feedback_is_named_for_moodle_and_keeps_hidden_cases_hidden() {
    let sandbox = sandbox(MOODLE, with_scores(WORKSHEET, ["", ""]));
    sandbox.run(&format!("{FILL} --feedback out --color always")).exits(FINDINGS);
    let report = sandbox.read("out/Bo Li_7_assignsubmission_file_/feedback.txt");
    assert!(report.contains("FAIL  three (0/2, hidden)\n"), "{report}");
    assert!(report.contains("Bo Li: 1/3 points") && report.contains("late"), "{report}");
    assert!(!report.contains("twice(3)") && !report.contains("Öst"), "{report}");
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 3);
    sandbox.run(&format!("{FILL} --feedback out --reveal")).exits(USAGE);
}

#[test]
fn feedback_stays_in_its_folder_and_is_not_graded_next_time() {
    let sandbox = Sandbox::new()
        .with("lab.toml", TWICE)
        .with("class/a/t.s", RIGHT)
        .with("class/b/t.s", WRONG);
    for _ in 0..2 {
        sandbox.run("test lab.toml class --feedback class/out").prints("1 of 2 submissions");
    }
    assert!(sandbox.read("class/out/b.txt").contains("callframe trace t.s --lab lab.toml"));
    let sandbox = sandbox.with("odd.zip", zipped(&[("a:b.s", RIGHT), ("A?b.s", WRONG)]));
    sandbox.run("test lab.toml odd.zip --feedback odd");
    assert!(
        sandbox.read("odd/a-b.s.txt").contains("1/1")
            && sandbox.read("odd/A-b.s 2.txt").contains("0/1")
    );
}

#[rstest]
#[case("class/b/x.txt")]
#[case("class/b/report.pdf")]
#[case("class/c.txt")]
fn no_output_replaces_a_file_of_the_class(#[case] file: &str) {
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class/a/t.s", RIGHT);
    let sandbox = sandbox.with("class/b/t.s", RIGHT).with(file, WRONG);
    sandbox.run(&format!("test lab.toml class --only a -o {file}")).exits(USAGE).tells("overwrite");
    assert_eq!(sandbox.read(file), WRONG);
    for _ in 0..2 {
        sandbox.run("test lab.toml class --only a -o class/results.txt").exits(0);
    }
}

#[test]
fn feedback_replaces_only_earlier_reports() {
    let files = [("a/t.s", ""), ("b/t.s", "twice: frob"), ("c/t.s", WRONG), ("d/t.s", RIGHT)];
    let sandbox = Sandbox::new().with("lab.toml", TWICE).with("class.zip", zipped(&files));
    let line = "test lab.toml class.zip --feedback out";
    for _ in 0..2 {
        sandbox.run(line).exits(FINDINGS);
    }
    let added_to = sandbox.read("out/d.txt") + "Well done!";
    for notes in ["See me", &added_to] {
        std::fs::write(sandbox.path("out/d.txt"), notes).unwrap();
        sandbox.run(line).exits(USAGE).tells("no earlier report");
        assert_eq!(sandbox.read("out/d.txt"), notes);
    }
}

#[rstest]
fn feedback_neither_hides_a_student_nor_becomes_one(
    #[values(".", "class", "class/reports", "class/x/y")] folder: &str,
    #[values(["a/t.s", "b/t.s"], ["a.s", "b.s"], ["A_1_assignsubmission_file/t.s", "B_2_assignsubmission_file/t.s"])]
    files: [&str; 2],
) {
    let sandbox =
        Sandbox::new().with("lab.toml", TWICE).with(&format!("class/{}", files[0]), RIGHT);
    let sandbox = sandbox.with(&format!("class/{}", files[1]), WRONG);
    let feedback = format!("--feedback {folder}");
    for options in [&feedback, &feedback, "--details"] {
        sandbox.run(&format!("test lab.toml class {options}")).prints("1 of 2 submissions");
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_autograder_works_when_unpacked_without_file_modes() {
    let lab = "name = 'x'\nreference = '../shared/solution.s'\n[[case]]\nname = 'a'\ncall = 'twice'\nargs = [4]";
    let sandbox = Sandbox::new().with("my lab/it's.toml", lab).with("shared/solution.s", RIGHT);
    sandbox.feed(&["test", "my lab/it's.toml", "--autograder", "a.zip"], "").exits(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("a.zip")).unwrap()).unwrap();
    let mut grader = Sandbox::new();
    for index in 0..zip.len() {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut file, &mut bytes).unwrap();
        grader = grader.with(&format!("source/{}", file.name().unwrap()), bytes);
    }
    for (program, score) in [(RIGHT, 1), (WRONG, 0)] {
        grader = grader.with("submission/t.s", program);
        for script in ["source/setup.sh", "source/run_autograder"] {
            let mut shell = std::process::Command::new("sh");
            let done = shell.arg(grader.path(script)).env("AUTOGRADER", grader.path("")).output();
            assert!(done.as_ref().unwrap().status.success(), "{done:?}");
        }
        let results: serde_json::Value =
            serde_json::from_str(&grader.read("results/results.json")).unwrap();
        assert_eq!(results["score"], score);
    }
}

#[test]
fn an_autograder_needs_a_binary_for_linux() {
    let sandbox = Sandbox::new().with("callframe.exe", "MZ");
    sandbox
        .run("test recursion --autograder a.zip --binary callframe.exe")
        .exits(USAGE)
        .tells("Linux");
    assert!(!sandbox.path("a.zip").exists());
}
