//! Frames of ordinary files, with no `@fn` comments, against each convention's documented layout.

use machine::{Buffers, Stop};
use rstest::rstest;
use suite::CheckedRun;
use syntax::Source;

use crate::command::Sandbox;
use crate::library::{load, source};

/// The frame of `function` when the line marked `HERE` is first about to run: a row for each word.
fn frame_here(convention: &str, text: &str, function: &str) -> Vec<String> {
    let program = load(Source::new("program", text), convention);
    let marked = text.lines().position(|line| line.contains("HERE")).map(|index| index + 1);
    let (mut run, mut console) = (CheckedRun::new(&program), Buffers::new("3\n8\n"));
    while program.line(run.machine.pc()) != marked {
        assert_eq!(run.advance(&mut console, 1), Stop::Paused);
    }
    let picture = program.picture(&run, 10, 100);
    let frame = picture.frames.iter().rfind(|frame| frame.function == function).unwrap();
    let words = frame.slots.iter().chain(&frame.registers);
    words.map(|word| format!("{}: {} = {}", word.offset, word.label, word.shown)).collect()
}

#[test]
fn scope_frames_follow_the_tutorial() {
    let text = "put_stack 7\nput_stack 8\nscope 2\ncall plus\nend
        plus: get_scope 1\nget_scope 0 // HERE\nadd\nreturn";
    let layout = [
        "scope 1: argument 1 = 7",
        "scope 0: argument 2 = 8",
        "stack 3: saved offset = 0",
        "stack 2: scope size = 2",
        "stack 1: return address = line 4",
        "stack 0: temporary = 7",
    ];
    assert_eq!(frame_here("scope", text, "plus"), layout);
}

#[test]
fn ttk91_frames_take_their_names_from_equ() {
    let text = "total EQU -4\nx EQU -3\ny EQU -2\nz EQU 1
        LOAD R1, =11\nPUSH SP, =0\nPUSH SP, =7\nPUSH SP, =8\nCALL SP, plus\nSVC SP, =HALT
        plus ADD SP, =1\nPUSH SP, R1\nLOAD R1, x(FP)\nSTORE R1, z(FP) ; HERE\nADD R1, y(FP)
        STORE R1, total(FP)\nPOP SP, R1\nSUB SP, =1\nEXIT SP, =2";
    let layout = [
        "-4(FP): result (total) = 0",
        "-3(FP): argument 1 (x) = 7",
        "-2(FP): argument 2 (y) = 8",
        "-1(FP): return address = line 9",
        // FP starts at the last of the 15 instructions.
        "0(FP): saved FP = 14",
        "1(FP): local z = ?",
        "2(FP): saved R1 = 11",
    ];
    assert_eq!(frame_here("ttk91", text, "plus"), layout);
}

#[test]
fn nandgame_frames_follow_the_game() {
    let text = "INIT_STACK\nPUSH_VALUE 7\nPUSH_VALUE 8\nCALL plus 2\nHALT
        FUNCTION plus 1\nPUSH_ARG 0\nPUSH_ARG 1 # HERE\nADD\nRETURN";
    let layout = [
        "ARGS+0: argument 1 = 7",
        "ARGS+1: argument 2 = 8",
        "ARGS+2: saved ARGS = 0",
        "ARGS+3: saved LOCALS = 0",
        "ARGS+4: return address = line 4",
        "LOCALS+0: local = ?",
        "LOCALS+1: temporary = 7",
    ];
    assert_eq!(frame_here("nandgame", text, "plus"), layout);
}

#[test]
fn mips_stack_frames_follow_the_slides() {
    let text = "main: sw $fp, 0($sp)\nli $a0, 8\nsw $a0, -4($sp); addiu $sp, $sp, -8
        li $a0, 7; sw $a0, 0($sp); addiu $sp, $sp, -4\njal plus\nli $v0, 10; syscall
        plus: move $fp, $sp; sw $ra, 0($sp); addiu $sp, $sp, -4
        lw $a0, 4($fp); sw $a0, 0($sp); addiu $sp, $sp, -4
        lw $a0, 8($fp) # HERE
        lw $t1, 4($sp); add $a0, $t1, $a0; addiu $sp, $sp, 4
        lw $ra, 4($sp); addiu $sp, $sp, 16; lw $fp, 0($sp); jr $ra";
    let layout = [
        "12($fp): saved $fp = 0",
        "8($fp): argument 2 = 8",
        "4($fp): argument 1 = 7",
        "0($fp): return address = line 5",
        "-4($fp): temporary = 7",
        "$ra: return address = line 5",
    ];
    assert_eq!(frame_here("mips-stack", text, "plus"), layout);
}

const O32: &str = "main: li $s0, 11; li $a0, 7\njal outer\nli $v0, 10; syscall
    outer: addiu $sp, $sp, -32; sw $ra, 28($sp); sw $s0, 24($sp); sw $a0, 20($sp)
    addiu $s0, $a0, 1; move $a0, $s0\njal inner
    lw $s0, 24($sp); lw $ra, 28($sp); addiu $sp, $sp, 32; jr $ra
    inner: sw $a0, 0($sp); addu $v0, $a0, $a0\njr $ra # HERE";

#[test]
fn o32_frames_show_saves_and_home_space() {
    let layout = [
        "28($sp): return address = line 2",
        "24($sp): saved $s0 = 11",
        "20($sp): argument 1 = 7",
        "16($sp): unused = ?",
        "12($sp): home of $a3 = ?",
        "8($sp): home of $a2 = ?",
        "4($sp): home of $a1 = ?",
        "0($sp): home of $a0 = 8",
    ];
    assert_eq!(frame_here("mips-o32", O32, "outer"), layout);
}

#[test]
fn o32_frames_show_what_travels_in_registers() {
    let held = ["$a0: argument 1 = 8", "$ra: return address = line 6", "$v0: result = 16"];
    assert_eq!(frame_here("mips-o32", O32, "inner"), held);
}

#[test]
fn a_players_own_layout_is_unknown() {
    let text = "MACRO CALL f n\nPUSH_VALUE 99\nPUSH_VALUE back\nGOTO f\nback:\nEND_MACRO
        INIT_STACK\nCALL f 0\nHALT\nFUNCTION f 0\nHALT # HERE";
    let layout = ["SP-2: unknown = 99", "SP-1: return address = line 8"];
    assert_eq!(frame_here("nandgame", text, "f"), layout);
}

#[rstest]
fn c_names_reach_the_frames(
    #[values("scope", "ttk91", "nandgame", "mips-stack")] convention: &str,
) {
    let program = load(source("swap.c", convention), convention);
    let (mut run, mut console) = (CheckedRun::new(&program), Buffers::new("3\n8\n"));
    let mut names = std::collections::BTreeSet::new();
    while run.advance(&mut console, 1) == Stop::Paused {
        let frames = program.picture(&run, 1, 100).frames.into_iter();
        let words = frames.filter(|frame| frame.function == "swap").flat_map(|frame| frame.slots);
        names.extend(words.filter_map(|word| word.name));
    }
    assert_eq!(Vec::from_iter(names), ["a", "b", "t"]);
}

#[test]
fn the_main_program_returns_to_the_exit() {
    let text = ".globl main\nmain: addiu $sp, $sp, -4; sw $ra, 0($sp)
        lw $ra, 0($sp) # HERE\naddiu $sp, $sp, 4; jr $ra";
    assert_eq!(frame_here("mips-o32", text, "main"), ["0($sp): return address = exit"]);
}

#[test]
fn a_column_that_shows_another_call_says_so() {
    let recursive =
        "int down(int n) { return n ? down(n - 1) : 0; }\nint main() { return down(2); }";
    let flat = "int down(int n) { return 0; }\nint main() { return down(2); }";
    let sandbox = Sandbox::new().with("flat.c", flat).with("deep.c", recursive);
    let done =
        sandbox.run("compare deep.c flat.c --convention mips-o32").prints("Frames at down(0)");
    done.prints("flat.c makes no such call, and shows its own deepest: down(2).");
}

#[test]
fn files_head_all_columns_or_none() {
    let (scope, ttk91) = ("end", "SVC SP, =HALT");
    let sandbox = Sandbox::new().with("a.scope", scope).with("b.scope", scope).with("c.k91", ttk91);
    sandbox
        .run("compare a.scope b.scope c.k91 --format markdown")
        .prints("| a.scope | b.scope | c.k91 |");
}

#[rstest]
fn a_pointer_to_the_heap_reads_alike_in_a_title_and_a_row(
    #[values("scope", "ttk91", "nandgame", "riscv")] convention: &str,
) {
    let text = "#include <stdlib.h>\nint f(int *p) { *p = 0; return *p; }\n\
        int main() { return f(malloc(sizeof(int))); }";
    let sandbox = Sandbox::new().with("p.c", text);
    let trace = sandbox.run(&format!("trace p.c --by frame --convention {convention}")).text();
    let (_, call) = trace.split_once("call f(").unwrap();
    let (in_title, frames) = call.split_once(')').unwrap();
    let row = frames.lines().find(|line| line.contains("argument 1 (p)")).unwrap();
    assert!(row.contains(in_title), "{trace}");
}
