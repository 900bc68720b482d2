//! Files as people save them, and the files that a guest may reach.

use rstest::rstest;

use crate::command::{Desk, FAULT, REJECTED};
use crate::library::{CONVENTIONS, source};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// The first line is a comment in every built-in program.
fn with_latin1_comment(text: &str) -> Vec<u8> {
    let (first, rest) = text.split_once('\n').unwrap();
    [first.as_bytes(), b" p\xe4\xe4ohjelma\n", rest.as_bytes()].concat()
}

#[rstest]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into())]
#[case::byte_order_mark(|text: &str| format!("\u{feff}{text}").into())]
#[case::utf16_little(|text: &str| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes))]
#[case::utf16_big(|text: &str| utf16(text, u16::to_be_bytes))]
#[case::latin1(with_latin1_comment)]
#[case::tabs(|text: &str| text.replace(' ', "\t").into())]
#[case::no_break_spaces(|text: &str| text.replace(' ', "\u{a0}").into())]
#[case::no_final_newline(|text: &str| text.trim_end().into())]
#[case::trailing_blanks(|text: &str| text.replace('\n', " \t\n").into())]
fn a_file_runs_however_it_was_saved(#[case] save: fn(&str) -> Vec<u8>) {
    let versions = CONVENTIONS.map(|convention| source("factorial", convention));
    for clean in versions.into_iter().chain([source("factorial.c", "scope")]) {
        let desk = Desk::new().with(clean.name(), save(clean.text()));
        let done = desk.feed(&["trace", clean.name(), "--by", "call"], "5\n").exits(0);
        assert_eq!(done.prints("fact(5) → 120\n").stderr, "", "{}", clean.name());
    }
}

#[test]
fn a_file_runs_whatever_it_is_called() {
    for clean in CONVENTIONS.map(|convention| source("factorial", convention)) {
        let upper_case = clean.name().to_uppercase();
        for name in [&upper_case, "lab 1/my fact.asm", "fact.txt", "fact"] {
            let done = Desk::new().with(name, clean.text()).feed(&["run", name], "5\n").exits(0);
            assert_eq!(done.text(), "120\n", "{} as {name}", clean.name());
        }
    }
}

#[rstest]
#[case("p.scope", "put_stack –1\nend", "en dash")]
#[case("p.k91", "LOAD R1, =–1", "en dash")]
#[case("p.nand", "D = D – 1", "en dash")]
#[case("p.s", ".data\n.asciiz “hi”", "left double quotation mark")]
#[case("p.c", "int main(void) { return 2 – 1; }", "en dash")]
fn a_typographic_character_is_named(#[case] name: &str, #[case] text: &str, #[case] told: &str) {
    Desk::new().with(name, text).feed(&["run", name], "").exits(REJECTED).tells(told);
}

#[test]
fn bytes_in_a_string_pass_through() {
    let text = b".data\ns: .asciiz \"\xe4\xc3\xa4\"\n.text\nla $a0, s\nli $v0, 4\nsyscall";
    assert_eq!(Desk::new().with("p.s", text).run("run p.s").stdout, b"\xe4\xc3\xa4");
}

#[test]
fn several_files_make_one_program() {
    let main =
        ".globl main\nmain: jal seven\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall";
    let desk =
        Desk::new().with("main.s", main).with("lib.s", ".globl seven\nseven: li $v0, 7\njr $ra");
    assert_eq!(desk.run("run lib.s main.s").text(), "7");
}

#[test]
fn includes_stay_in_the_sources_folder() {
    let desk = Desk::new()
        .with("outside.s", "li $a0, 1\nli $v0, 1\nsyscall")
        .with("work/lib/inside.s", "li $a0, 2\nli $v0, 1\nsyscall")
        .with("work/in.s", ".include \"lib/inside.s\"")
        .with("work/out.s", ".include \"../outside.s\"");
    assert_eq!(desk.run("run work/in.s").text(), "2");
    desk.run("run work/out.s").exits(REJECTED).tells("--files");
    assert_eq!(desk.run("run work/out.s --files .").text(), "1");
}

#[test]
fn a_guest_writes_only_in_the_folder_that_it_is_given() {
    let writes = |path: &str| {
        format!(
            ".data\npath: .asciiz \"{path}\"\n.text\nla $a0, path\nli $a1, 1\nli $v0, 13\nsyscall
            move $a0, $v0\nla $a1, path\nli $a2, 2\nli $v0, 15\nsyscall"
        )
    };
    let desk = Desk::new().with("in.s", writes("note")).with("out.s", writes("../note"));
    let desk = desk.with("given/other", "");
    desk.run("run in.s").exits(FAULT).tells("--files");
    desk.run("run out.s --files given").exits(FAULT).tells("outside its folder");
    assert!(!desk.path("note").exists());
    desk.run("run in.s --files given").exits(0);
    assert_eq!(desk.read("given/note"), "no");
}
