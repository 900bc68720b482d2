//! Files as people save them, and the files that a guest may reach.

use rstest::rstest;

use crate::command::{FAULT, REJECTED, Sandbox, USAGE};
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
        let sandbox = Sandbox::new().with(clean.name(), save(clean.text()));
        let done = sandbox.feed(&["trace", clean.name(), "--by", "call"], "5\n").exits(0);
        assert_eq!(done.prints("fact(5) → 120\n").stderr, "", "{}", clean.name());
    }
}

#[test]
fn a_file_runs_whatever_it_is_called() {
    for clean in CONVENTIONS.map(|convention| source("factorial", convention)) {
        let upper_case = clean.name().to_uppercase();
        for name in [&upper_case, "lab 1/my fact.asm", "fact.txt", "fact"] {
            let done = Sandbox::new().with(name, clean.text()).feed(&["run", name], "5\n").exits(0);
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
    Sandbox::new().with(name, text).feed(&["run", name], "").exits(REJECTED).tells(told);
}

#[test]
fn bytes_in_a_string_pass_through() {
    let text = b".data\ns: .asciiz \"\xe4\xc3\xa4\"\n.text\nla $a0, s\nli $v0, 4\nsyscall";
    assert_eq!(Sandbox::new().with("p.s", text).run("run p.s").stdout, b"\xe4\xc3\xa4");
}

#[test]
fn several_files_make_one_program() {
    let main =
        ".globl main\nmain: jal seven\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall";
    let sandbox =
        Sandbox::new().with("main.s", main).with("lib.s", ".globl seven\nseven: li $v0, 7\njr $ra");
    assert_eq!(sandbox.run("run lib.s main.s").text(), "7");
}

#[test]
fn includes_stay_in_the_sources_folder() {
    let sandbox = Sandbox::new()
        .with("outside.s", "li $a0, 1\nli $v0, 1\nsyscall")
        .with("work/lib/inside.s", "li $a0, 2\nli $v0, 1\nsyscall")
        .with("work/in.s", ".include \"lib/inside.s\"")
        .with("work/out.s", ".include \"../outside.s\"");
    assert_eq!(sandbox.run("run work/in.s").text(), "2");
    sandbox.run("run work/out.s").exits(REJECTED).tells("--files");
    assert_eq!(sandbox.run("run work/out.s --files .").text(), "1");
}

#[test]
fn a_guest_writes_only_in_the_folder_that_it_is_given() {
    let writes = |path: &str| {
        format!(
            ".data\npath: .asciiz \"{path}\"\n.text\nla $a0, path\nli $a1, 1\nli $v0, 13\nsyscall
            move $a0, $v0\nla $a1, path\nli $a2, 2\nli $v0, 15\nsyscall"
        )
    };
    let sandbox = Sandbox::new().with("in.s", writes("note")).with("out.s", writes("../note"));
    let sandbox = sandbox.with("given/other", "");
    sandbox.run("run in.s").exits(FAULT).tells("--files");
    sandbox.run("run out.s --files given").exits(FAULT).tells("outside its folder");
    assert!(!sandbox.path("note").exists());
    sandbox.run("run in.s --files given").exits(0);
    assert_eq!(sandbox.read("given/note"), "no");
}

/// Opens `path` with Unix's `flags`, reads 5 bytes and prints how many it got.
fn reads(path: &str, flags: u32) -> String {
    format!(
        ".data\npath: .asciiz \"{path}\"\nroom: .space 8\n.text\nla $a0, path\nli $a1, {flags}\nli $v0, 13\nsyscall
        move $a0, $v0\nla $a1, room\nli $a2, 5\nli $v0, 14\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall"
    )
}

#[test]
fn opening_for_reading_and_writing_keeps_the_contents() {
    let sandbox = Sandbox::new().with("p.s", reads("data.txt", 2)).with("data.txt", "hello");
    assert_eq!(sandbox.run("run p.s --files .").text(), "5");
    assert_eq!(sandbox.read("data.txt"), "hello");
}

#[cfg(unix)]
#[rstest]
#[case("given/data.txt", true)]
#[case("link/sub/../data.txt", true)]
#[case("given/../other.txt", false)]
#[case("other.txt", false)]
fn an_absolute_path_may_lead_into_the_given_folder(#[case] path: &str, #[case] is_inside: bool) {
    let sandbox = Sandbox::new()
        .with("given/data.txt", "hello")
        .with("given/sub/x", "")
        .with("other.txt", "hello");
    std::os::unix::fs::symlink("given", sandbox.path("link")).unwrap();
    let program = reads(sandbox.path(path).to_str().unwrap(), 0);
    let done = sandbox.with("p.s", program).run("run p.s --files given");
    match is_inside {
        true => assert_eq!(done.exits(0).text(), "5"),
        false => drop(done.exits(FAULT).tells("outside its folder")),
    }
}

/// The start of a binary for x86-64.
const ELF: &str = "\x7fELF..............\x3e";

#[rstest]
#[case::page_over_a_source("compare --html a.s b.s", "a.s")]
#[case::picture_over_c("compare b.s --svg c.c", "c.c")]
#[case::page_over_a_program_of_any_name("compare b.s --html work.txt", "work.txt")]
#[case::page_over_what_the_guest_read("compare reader.s --files . --html data.html", "data.html")]
#[case::include("asm main.s -o part.txt", "part.txt")]
#[case::include_by_another_route("asm main.s -o sub/../part.txt", "part.txt")]
#[case::macros("asm p.nand --macros m.txt -o m.txt", "m.txt")]
#[case::object_over_a_source("asm a.s -o b.s", "b.s")]
#[case::assembly_over_c("compile factorial --target scope -o c.c", "c.c")]
#[case::report_over_a_submission("test recursion sub -o sub/x.txt", "sub/x.txt")]
#[case::report_over_an_archive("test recursion -o class.zip", "class.zip")]
#[case::students_copy_over_a_lab("test recursion --student-copy -o lab.toml", "lab.toml")]
#[case::autograder_over_a_class("test recursion --autograder class.zip --binary elf", "class.zip")]
fn an_output_replaces_nobodys_work(#[case] line: &str, #[case] victim: &str) {
    let sandbox = ["a.s", "b.s", "work.txt", "part.txt", "sub/x.txt", "lab.toml"]
        .iter()
        .fold(Sandbox::new(), |it, name| it.with(name, "nop"));
    let sandbox = sandbox.with("main.s", ".include \"part.txt\"").with("c.c", "int x;");
    let sandbox = sandbox.with("p.nand", "D = 0").with("m.txt", "MACRO m\nEND_MACRO");
    let sandbox = sandbox.with("reader.s", reads("data.html", 0)).with("data.html", "<p>");
    let sandbox = sandbox.with("class.zip", "PK\x03\x04").with("elf", ELF);
    let before = sandbox.read(victim);
    sandbox.run(line).exits(USAGE).tells("would overwrite");
    assert_eq!(sandbox.read(victim), before);
}

#[test]
fn a_students_copy_goes_to_a_file() {
    let sandbox = Sandbox::new();
    sandbox.run("test recursion --student-copy -o lab.toml").exits(0);
    assert_eq!(sandbox.read("lab.toml"), sandbox.run("test recursion --student-copy").text());
}

#[test]
fn an_output_replaces_an_earlier_one() {
    let sandbox = Sandbox::new().with("p.k91", "SVC SP, =HALT").with("elf", ELF);
    for line in [
        "test recursion --autograder a.zip --binary elf",
        "compare p.k91 --html page",
        "asm p.k91 -o p.b91",
        "compile factorial --target ttk91 -o f.k91",
    ] {
        sandbox.run(line).exits(0);
        sandbox.run(line).exits(0);
    }
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 6);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_page() {
    let sandbox = Sandbox::new().with("page.html", "<old>").with("p.s", "nop");
    // With the signal ignored, writing past the limit on a file's size fails as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" compare p.s --html page.html";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_callframe")]).current_dir(sandbox.path(""));
    assert_eq!(shell.output().unwrap().status.code(), Some(USAGE));
    assert_eq!(sandbox.read("page.html"), "<old>");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);
}
