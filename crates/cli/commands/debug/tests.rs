//! The debugger's screen after some keys.

use machine::Buffers;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use rstest::rstest;
use suite::session::Session;
use suite::{CheckedRun, Isa, Settings};
use syntax::{Source, Style};

use super::app::App;
use super::draw::draw;

/// Its input is what is typed.
fn open(source: Source) -> App {
    let program = suite::load(vec![source], &Settings::default()).unwrap();
    let mut console = Buffers::new("");
    console.input_is_open = true;
    App::new(Session::new(&program, CheckedRun::new(&program), console), &[], Style::Plain).unwrap()
}

fn factorial(convention: &str) -> App {
    open(suite::built_in("factorial", Isa::with_convention(convention).unwrap().1).unwrap().0)
}

fn press(app: &mut App, key: char) {
    let code = match key {
        '\n' => KeyCode::Enter,
        '\x1b' => KeyCode::Esc,
        key => KeyCode::Char(key),
    };
    app.handle(Event::Key(code.into()));
}

fn screen(app: &mut App, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw(app, frame)).unwrap();
    terminal.backend().to_string()
}

fn after(app: &mut App, keys: &str) -> String {
    for key in keys.chars() {
        press(app, key);
        while app.is_running() {
            app.work();
        }
    }
    screen(app, 80, 24)
}

#[rstest]
fn the_second_call_of_factorial(
    #[values("scope", "ttk91", "nandgame", "mips-stack", "mips-o32", "riscv")] convention: &str,
) {
    insta::assert_snapshot!(convention, after(&mut factorial(convention), "Bfact\nc3\ncs"));
}

#[rstest]
#[case("f: move $v0, $a0\njr $ra", "$a0")]
#[case("f: mv a1, a0\nret", "a0")]
fn a_cases_argument_of_0_is_shown_as_set(#[case] text: &str, #[case] register: &str) {
    let lab = "name = 'z'\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [0]\nreturns = 0";
    let lab = lab::Lab::read(Source::new("lab.toml", lab), &machine::NoIncludes).unwrap();
    let (case, files) = (&lab.cases[0], [Source::new("p.s", text)]);
    let program = lab.assemble_for(case, &files, &machine::NoIncludes).unwrap();
    let session = Session::new(&program, lab.start(case, &program).unwrap(), Buffers::new(""));
    let screen = after(&mut App::new(session, &[], Style::Plain).unwrap(), "");
    let row = screen.lines().find(|line| line.contains(&format!("{register} argument")));
    assert!(row.is_some_and(|row| row.trim_end_matches([' ', '"']).ends_with(" 0")), "{screen}");
}

#[test]
fn a_finding_is_explained_and_leads_to_its_cause() {
    let text = "main: jal f\nli $v0, 10\nsyscall\nf: li $s0, 1\nnop\njr $ra";
    let mut app = open(Source::new("p.s", text));
    insta::assert_snapshot!("finding", after(&mut app, "cf"));
    assert!(after(&mut app, "\n").contains("4▶ f: li $s0, 1"));
}

#[test]
fn going_back_takes_the_output_back() {
    let mut app = factorial("ttk91");
    assert!(after(&mut app, "c6\n").contains("720"));
    assert!(!after(&mut app, "r").contains("720"));
    assert!(after(&mut app, "c").contains("720"));
}

#[test]
fn an_endless_loop_can_be_interrupted() {
    let mut app = open(Source::new("p.scope", "again: goto again"));
    press(&mut app, 'c');
    assert!(app.is_running() && screen(&mut app, 80, 24).contains("Esc interrupt"));
    press(&mut app, '\x1b');
    assert!(!app.is_running());
}

#[rstest]
fn it_fits_any_terminal(#[values("", "?", "wnothing", "m$sp\n")] keys: &str) {
    let mut app = factorial("mips-o32");
    after(&mut app, &format!("Bfact\nc3\nc{keys}"));
    for (width, height) in [(1, 1), (49, 40), (50, 12), (139, 13), (140, 34), (400, 120)] {
        let is_usable = screen(&mut app, width, height).contains("mips-o32");
        assert_eq!(is_usable, width >= 50, "{width}×{height}");
    }
}

/// Otherwise it would take hours.
#[test]
fn escape_interrupts_a_run_of_slow_steps() {
    let mut app =
        open(Source::new("p.scope", "again: add_stack 1000000\nclear_stack 1000000\ngoto again"));
    press(&mut app, 'c');
    assert!(app.is_running());
    press(&mut app, '\x1b');
    assert!(!app.is_running());
}
