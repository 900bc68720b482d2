//! The playground's requests and replies, without a browser.

use callframe_web::Playground;
use rstest::rstest;
use serde_json::{Value, json};

const NOW: i64 = 1_700_000_000_123;

#[derive(Default)]
struct Page(Playground);

impl Page {
    fn with(language: &str, text: &str) -> Self {
        let mut page = Self::default();
        assert_eq!(page.ask(load(work(language, text)))["kind"], "loaded");
        page
    }

    fn ask(&mut self, request: Value) -> Value {
        serde_json::from_slice(&self.0.answer(request.to_string().as_bytes(), NOW)).unwrap()
    }

    fn view(&mut self) -> Value {
        self.ask(json!("view"))
    }

    /// Runs until a view passes `test` or the motion is over.
    fn run_until(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        while self.ask(json!({ "run": 100_000 }))["isRunning"] == true && !test(&self.view()) {}
        self.view()
    }

    fn go(&mut self, command: Value) -> Value {
        self.ask(command);
        self.run_until(|_| false)
    }
}

fn work(language: &str, text: &str) -> Value {
    json!({
        "text": text, "language": language,
        "convention": "", "ownConvention": "", "dialect": "", "input": "", "lab": [], "case": "",
    })
}

fn load(work: Value) -> Value {
    json!({ "load": {
        "work": work, "seed": 1, "breakpoints": [], "watches": [], "byInstruction": false,
    } })
}

fn console(view: &Value) -> String {
    let pieces = view["console"]["pieces"].as_array().unwrap();
    pieces.iter().map(|piece| piece[1].as_str().unwrap()).collect()
}

/// Two million steps, then reads a number and prints it, and breaks its convention on the way.
const LONG_RUN: &str = "
main:   li $t0, 1000000
loop:   addiu $t0, $t0, -1
        bgtz $t0, loop
        jal f
        li $v0, 5
        syscall
        move $a0, $v0
        li $v0, 1
        syscall
        li $v0, 10
        syscall
f:      li $s0, 1
        jr $ra
";

#[test]
fn a_long_run_shows_its_output_before_it_is_checked_and_its_findings_after() {
    let mut page = Page::with("mips", LONG_RUN);
    page.ask(json!({ "forward": "continue" }));
    page.run_until(|now| now["message"].as_str().unwrap().contains("waiting for input; checking"));
    page.ask(json!({ "type": "42\n" }));
    let early = page.run_until(|now| console(now) == "42\n42");
    assert_eq!((&early["status"], &early["findings"]), (&json!("running"), &json!([])));

    assert!(page.run_until(|_| false)["findings"].to_string().contains("preserved-register"));
    let end = page.go(json!({ "forward": "continue" }));
    assert_eq!((&end["status"], &end["step"]), (&json!("halted"), &early["step"]));
    assert_eq!(console(&end), "42\n42");
}

#[test]
fn a_breakpoint_far_into_a_run_is_not_run_past() {
    let mut page = Page::with("mips", LONG_RUN);
    page.ask(json!({ "breakpoints": [5] }));
    page.ask(json!({ "type": "42\n" }));
    page.ask(json!({ "forward": "continue" }));
    let stop = page.run_until(|now| !console(now).is_empty());
    assert_eq!((&stop["message"], &stop["line"]), (&json!("at a breakpoint"), &json!(5)));
}

#[test]
fn an_endless_loop_can_be_paused_and_stepped() {
    let mut page = Page::with("scope", "again: goto again");
    page.ask(json!({ "forward": "continue" }));
    let seen = page.run_until(|now| now["step"].as_u64() > Some(1_000_000));
    let paused = page.go(json!("pause"));
    assert_eq!((&paused["message"], &paused["step"]), (&json!("paused"), &seen["step"]));
    assert_eq!(
        page.go(json!({ "backward": "step" }))["step"],
        paused["step"].as_u64().unwrap() - 1
    );
}

#[test]
fn breakpoints_settle_on_lines_with_code() {
    let mut page = Page::with("scope", "// one\n// two\nend\n// four");
    let breakpoints = &page.go(json!({ "breakpoints": [1, 2, 4] }))["breakpoints"];
    assert_eq!(breakpoints, &json!([3]));
}

#[rstest]
#[case::counts_as_the_editor_does("scope", "// ä𝄞\nprnt", [7, 11])]
#[case::in_c("c", "int main() { return x; }", [20, 21])]
fn an_error_is_placed_in_the_text(
    #[case] language: &str,
    #[case] text: &str,
    #[case] range: [u32; 2],
) {
    let reply = Page::default().ask(load(work(language, text)));
    assert_eq!(reply["errors"][0]["range"], json!(range));
}

#[rstest]
#[case::c("c", "int main() { return 0; }", suite::conventions().count())]
#[case::an_example("scope", suite::built_in("gcd", suite::conventions().next().unwrap()).unwrap().0.text().to_owned(), suite::conventions().count())]
#[case::other_assembly("scope", "end", 1)]
fn a_comparison_has_a_column_for_each_version(
    #[case] language: &str,
    #[case] text: String,
    #[case] columns: usize,
) {
    let reply = Page::default().ask(json!({ "compare": work(language, &text) }));
    assert_eq!(reply["columns"].as_array().unwrap().len(), columns);
}

#[test]
fn an_unknown_name_is_refused_with_a_reason() {
    let reply = Page::with("ttk91", "svc sp, =halt").ask(json!({ "toggleWatch": "nothing" }));
    assert!(reply["reason"].as_str().unwrap().contains("`nothing`"));
}

#[test]
fn a_breakpoint_that_is_set_during_a_run_takes_nothing_back() {
    let mut page = Page::with("scope", "again: goto other\nother: goto again");
    page.ask(json!({ "forward": "continue" }));
    let seen = page.run_until(|now| now["step"].as_u64() > Some(1_000_000));
    let stop = page.go(json!({ "breakpoints": [2] }));
    assert_eq!((&stop["message"], &stop["line"]), (&json!("at a breakpoint"), &json!(2)));
    assert!(stop["step"].as_u64() >= seen["step"].as_u64());
}

#[test]
fn clearing_the_breakpoint_that_a_run_is_at_leaves_it_there_while_a_watch_waits() {
    let text = "int f(void) {\nint t = 1;\nreturn t;\n}\nint main(void) {\nf();\nreturn 0;\n}";
    let mut request = load(work("c", text));
    request["load"]["watches"] = json!(["t"]);
    request["load"]["breakpoints"] = json!([6]);
    let mut page = Page::default();
    page.ask(request);
    assert_eq!(page.go(json!({ "forward": "continue" }))["line"], 6);
    let view = page.go(json!({ "breakpoints": [] }));
    assert_eq!((&view["line"], &view["watches"][0]["shown"]), (&json!(6), &json!("not in scope")));
}

#[test]
fn the_clock_is_the_pages() {
    let mut page = Page::with("mips", "main: li $v0, 30\nsyscall\nli $v0, 36\nsyscall\njr $ra");
    assert_eq!(console(&page.go(json!({ "forward": "continue" }))), (NOW as u32).to_string());
}

#[test]
fn a_teachers_folder_gives_a_handout_without_its_secrets() {
    let folder = programs::labs().find(|lab| lab.name() == "recursion").unwrap();
    let file = |it: programs::File| json!({ "name": it.path, "bytes": it.text.as_bytes() });
    let files: Vec<_> = folder.files().into_iter().map(file).collect();
    assert!(folder.file("lab.toml").unwrap().contains("a larger fact"));

    let handout = Page::default().ask(json!({ "open": files }))["lab"].take();
    assert_eq!(handout["cases"][0], "fact 0");
    for secret in ["a larger fact", "solution"] {
        assert!(!handout.to_string().contains(secret), "{secret}");
    }
}

#[test]
fn every_built_in_lab_passes_its_solutions_and_fails_its_starters() {
    for folder in programs::labs() {
        let file = |it: programs::File| json!({ "name": it.path, "text": it.text });
        let files: Vec<_> = folder.files().into_iter().map(file).collect();
        let handout = Page::default().ask(json!({ "openLab": files }));
        for starter in handout["starters"].as_array().unwrap() {
            let passes = |text: &str| {
                let mut work = work(starter["language"].as_str().unwrap(), text);
                work["lab"] = handout["files"].clone();
                let result = Page::default().ask(json!({ "grade": work }));
                result["cases"].as_array().unwrap().iter().all(|case| case["hasPassed"] == true)
            };
            let is_it = |file: &programs::File| file.text == starter["text"];
            let own = folder.files().into_iter().find(is_it).unwrap();
            let solution = folder.file(&own.name().replace("starter", "solution")).unwrap();
            assert_eq!((passes(own.text), passes(solution)), (false, true), "{}", own.path);
        }
    }
}
