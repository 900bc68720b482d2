//! No source makes an assembler panic, and no code a machine. Whatever assembles must also end in
//! the same state on the fast path as one checked step at a time.
//!
//! To fuzz for longer: `PROPTEST_CASES=100000 PROPTEST_RNG_SEED=7 cargo test --test it robustness`.

use std::path::Path;

use machine::{Buffers, Stop};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use rstest::rstest;
use suite::{CheckedRun, Loaded, Settings};
use syntax::{Source, Style};

use crate::library::{memory, state};

const BUDGET: u64 = 3_000;

/// What the corpus lacks: the edges of ranges, and characters that need care.
const ODDITIES: &[&str] = &[
    "0",
    "1",
    "-1",
    "255",
    "32767",
    "32768",
    "-32768",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "99999999999999999999",
    "0x",
    "1e999",
    "\"",
    "'",
    "\\",
    "(",
    ")",
    ":",
    "ä",
    "\u{a0}",
    "\0",
    "\r",
    "\n",
    "",
    "@fn f(a, b, c) locals(x[9])",
    "@fn",
];

fn for_all<S: Strategy>(strategy: S, test: impl Fn(S::Value)) {
    let mut config = ProptestConfig { failure_persistence: None, ..Default::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The cases with this extension.
fn corpus(extension: &str) -> Vec<String> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap();
    let files = folders.filter_map(|folder| folder.unwrap().path().read_dir().ok()).flatten();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    let read = |path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    paths.iter().map(read).collect()
}

fn survive(extension: &str, bytes: &[u8]) {
    let source = Source::read(format!("p.{extension}"), bytes).unwrap();
    match suite::load(vec![source], &Settings::default()) {
        Ok(program) => runs_alike(&program),
        Err(error) => assert!(error.render(Style::Plain).starts_with("error")),
    }
}

fn runs_alike(program: &Loaded) {
    let [mut fast_host, mut host] = [(); 2].map(|()| Buffers::new("3\n5\n"));
    let (mut fast, mut checked) = (program.boot(), CheckedRun::new(program));
    let stop = checked.finish(&mut host, BUDGET);
    assert_eq!(fast.run(&mut fast_host, BUDGET), stop);
    assert_eq!(state(program, &*fast), state(program, &*checked.machine));
    assert_eq!(memory(&*fast), memory(&*checked.machine));
    assert_eq!(fast_host.output, host.output);

    let monitor = &checked.monitor;
    if let Stop::Faulted(fault) = &stop {
        assert!(!program.render_fault(fault, fast.pc(), Some(monitor), Style::Plain).is_empty());
    }
    for finding in monitor.findings() {
        let report = program.finding_diagnostic(finding);
        assert!(!report.render("error", program.sources(), Style::Plain).is_empty());
    }
    for depth in monitor.depth().saturating_sub(3)..=monitor.depth() {
        for address in checked.view().frame(depth, 20).slots.iter().filter_map(|row| row.address())
        {
            if let (Some(shadow), Some(word)) = (monitor.stack_word(address), fast.word(address)) {
                assert_eq!(shadow, word, "{address}");
            }
        }
    }
}

#[rstest]
fn arbitrary_bytes(#[values("scope", "k91", "b91", "nand", "s", "c", "asm")] extension: &str) {
    for_all(vec(any::<u8>(), 0..200), |bytes| survive(extension, &bytes));
}

/// Replaces a few pieces of a case by others. Exchanging whole lines mostly gives code that
/// assembles, and then misbehaves.
#[rstest]
fn mutated_sources(
    #[values("scope", "k91", "nand", "s", "c")] extension: &str,
    #[values("\n", " ,()\n", "0123456789 ")] separators: &str,
) {
    let corpus = corpus(extension);
    let cut = |text| str::split_inclusive(text, |it| separators.contains(it)).collect::<Vec<_>>();
    let cases: Vec<_> = corpus.iter().map(|text| cut(text)).collect();
    let everything = cases.concat();
    let mutate = |(case, edits): (Index, Vec<(Index, Index, u8)>)| {
        let (original, mut pieces) = (case.get(&cases), case.get(&cases).clone());
        for (at, with, kind) in edits {
            let pool = [&original[..], &everything, ODDITIES][usize::from(kind)];
            *at.get_mut(&mut pieces) = pool[with.index(pool.len())];
        }
        pieces.concat()
    };
    let edits = vec((any::<Index>(), any::<Index>(), 0..3u8), 1..5);
    for_all((any::<Index>(), edits).prop_map(mutate), |text| survive(extension, text.as_bytes()));
}

#[test]
fn arbitrary_ttk91_words() {
    let word = (0..56, 0..256, -4..40i16).prop_map(|(opcode, fields, address)| {
        format!("{}\n", opcode << 24 | fields << 16 | i32::from(address as u16))
    });
    let object = |words: Vec<String>| {
        let (count, last, words) = (words.len(), words.len() - 1, words.concat());
        format!(
            "___b91___\n___code___\n0 {last}\n{words}___data___\n{count} {last}\n___symboltable___\n___end___\n"
        )
    };
    for_all(vec(word, 1..30).prop_map(object), |text| survive("b91", text.as_bytes()));
}

#[test]
fn arbitrary_mips_words() {
    // Sparse words are more often instructions.
    let word = any::<(u32, u32)>().prop_map(|(a, b)| format!(".word {}\n", a & b));
    let text = |words: Vec<String>| format!("move $t0, $sp\nmove $s0, $gp\n{}", words.concat());
    for_all(vec(word, 1..30).prop_map(text), |text| survive("s", text.as_bytes()));
}

/// Every jump has a delay slot, and some lead into one.
#[test]
fn arbitrary_mips_instructions_with_delay_slots() {
    let jump = r"(beq|bne) \$t[01], \$(t[01]|zero), l[0-5]|(j|jal) l[0-5]|jr \$(ra|t1)|jalr \$t1|";
    let other = concat!(
        r"(addi|addiu|slti|sll) \$(t[01]|zero), \$t[01], [0-4]|(addu|add|slt|mul) \$t0, \$t0, \$(t1|sp)",
        r"|(lw|sw|lb|sb) \$(t[01]|ra), -?[048]\(\$(sp|gp|t0)\)|move \$t1, \$ra|clo \$t0, \$t0|nop",
    );
    let text = |pairs: Vec<(String, String, String)>| {
        let lines = |(n, (before, jump, slot))| {
            format!("l{}: {before}\n{jump}\nl{}: {slot}\n", 2 * n, 2 * n + 1)
        };
        format!(".set noreorder\n{}", pairs.into_iter().enumerate().map(lines).collect::<String>())
    };
    for_all(vec((other, jump, other), 3..12).prop_map(text), |text| survive("s", text.as_bytes()));
}

#[test]
fn arbitrary_riscv_words() {
    const OPCODES: [u32; 14] = [3, 7, 19, 23, 35, 39, 51, 55, 67, 83, 99, 103, 111, 115];
    let word = (any::<(u32, u32)>(), 0..OPCODES.len())
        .prop_map(|((a, b), opcode)| format!(".word {}\n", a & b & !0x7f | OPCODES[opcode]));
    let text = |words: Vec<String>| format!("mv t0, sp\nmv s0, gp\n{}", words.concat());
    for_all(vec(word, 1..30).prop_map(text), |text| survive("s", text.as_bytes()));
}

/// Code that the fast path takes in long sequences, and that goes on for a while.
#[test]
fn arbitrary_riscv_instructions() {
    let line = concat!(
        r"(addi|slti|andi|slli|srai) (a[01]|zero), (a[01]|zero), [0-9]",
        r"|(add|sub|slt|sltu|mul|div|remu) a[01], a[01], (a[01]|sp)|(lui|auipc) a[01], [0-9]",
        r"|(lw|sw|lb|lbu|sb|lh|sh) (a[01]|zero), -?[048]\((sp|gp)\)|addi sp, sp, -?8",
        r"|(beq|bne|blt|bgeu) a[01], (a[01]|zero), (4|8|12)|jal (ra|zero), (4|8)|ret",
        r"|fcvt\.[sd]\.w f[01], a[01]|f(add|mul|div|sgnj)\.[sd] f[01], f[01], f[01]",
        r"|f[ls][wd] f[01], 8\(sp\)|flt\.[sd] a0, f0, f1",
    );
    let text = |lines: Vec<String>| format!("{}\nnop\nnop\nret", lines.join("\n"));
    for_all(vec(line, 1..60).prop_map(text), |text| survive("s", text.as_bytes()));
}

#[test]
fn arbitrary_nandgame_instructions() {
    let line = r"A = [0-9]{1,2}|A = 0x(6000|6002|7F0[0-2])|((A|D|\*A|A, \*A|D, \*A) = )?(0|-1|D|\*?A[-+]1|D[-+&|]\*?A)( ; J(GT|EQ|LT|NE|MP))?";
    for_all(vec(line, 1..60), |lines| survive("nand", lines.join("\n").as_bytes()));
}
