//! What the two MIPS conventions share: data, system calls and the names of instructions.

mod o32;
mod stack;

use super::listing::{Line, Style};
use super::output::Output;
use crate::ir::Value;
use crate::operator::{Operator, Relation};
pub use o32::O32;
pub use stack::Stack;

/// SPIM refuses a label that is spelled like an instruction, and starts at `main`. MARS reads `NaN`
/// and `Infinity` as numbers.
pub static STYLE: Style = Style {
    comment: "#",
    jump: "j",
    label_carrier: None,
    indent: 4,
    reserved: "main abs add addi addiu addu and andi b bal bc1f bc1fl bc1t bc1tl bc2f bc2fl bc2t
        bc2tl beq beql beqz bge bgeu bgez bgezal bgezall bgezl bgt bgtu bgtz bgtzl ble bleu blez
        blezl blt bltu bltz bltzal bltzall bltzl bne bnel bnez break cache cfc0 cfc1 cfc2 clo clz
        cop2 ctc0 ctc1 ctc2 deret di div divu ehb ei eret ext ins j jal jalr jr la lb lbu ld ldc1
        ldc2 ldxc1 lh lhu li ll lui luxc1 lw lwc1 lwc2 lwl lwr lwxc1 madd maddu mfc0 mfc1 mfc2 mfhc1
        mfhc2 mfhi mflo move movf movn movt movz msub msubu mtc0 mtc1 mtc2 mthc1 mthc2 mthi mtlo
        mul mulo mulou mult multu mulu neg negu nop nor not or ori pref prefx rdhwr rdpgpr rem remu
        rfe rol ror rotr rotrv sb sc sd sdbbp sdc1 sdc2 sdxc1 seb seh seq sge sgeu sgt sgtu sh sle
        sleu sll sllv slt slti sltiu sltu sne sra srav srl srlv ssnop sub subi subiu subu suxc1 sw
        swc1 swc2 swl swr swxc1 sync synci syscall teq teqi tge tgei tgeiu tgeu tlbp tlbr tlbwi
        tlbwr tlt tlti tltiu tltu tne tnei ulh ulhu ulw ush usw wait wrpgpr wsbh xor xori
        nan infinity",
};

type Register = &'static str;

/// Holds an offset that is too large for an instruction, and nothing else.
const WIDE: Register = "$t9";

/// The data segment, and the label that SPIM starts at.
fn start(out: &mut Output) {
    let globals = &out.program.globals;
    out.begin_globals();
    if !globals.is_empty() {
        out.emit(".data");
    }
    for (index, global) in globals.iter().enumerate() {
        out.label(out.globals[index].clone());
        for row in global.values.chunks(10) {
            let row: Vec<_> = row.iter().map(i32::to_string).collect();
            out.emit(format!(".word {}", row.join(", ")));
        }
        if let zeros @ 1.. = global.declared.words() as usize - global.values.len() {
            out.emit(format!(".space {}", 4 * zeros));
        }
    }
    out.begin_start_up();
    out.emit(".text");
    out.emit(".globl main");
    out.label("main");
}

fn system_call(out: &mut Output, service: u32, purpose: &str) {
    out.emit(format!("li $v0, {service}")).note(purpose);
    out.emit("syscall");
}

fn halt(out: &mut Output) {
    system_call(out, 10, "exit");
}

/// Prints `$a0` on a line of its own.
fn print(out: &mut Output) {
    system_call(out, 1, "print an integer");
    out.emit("li $a0, 10");
    system_call(out, 11, "print the newline");
}

/// Reads into `$v0`.
fn read(out: &mut Output) {
    system_call(out, 5, "read an integer");
}

/// A word of a global, as an operand.
fn global(out: &Output, number: usize, index: u32) -> String {
    let label = &out.globals[number];
    if index == 0 { label.clone() } else { format!("{label}+{}", 4 * index) }
}

fn fits_immediate(constant: i32) -> bool {
    constant.unsigned_abs() < 0x7fff
}

fn add_constant<'o>(
    out: &'o mut Output,
    to: Register,
    from: Register,
    constant: i32,
) -> &'o mut Line {
    if fits_immediate(constant) {
        return out.emit(format!("addiu {to}, {from}, {constant}"));
    }
    out.emit(format!("li {WIDE}, {constant}"));
    out.emit(format!("addu {to}, {from}, {WIDE}"))
}

/// The word at `offset` from `base`, as an operand for the next instruction.
fn relative(out: &mut Output, offset: i32, base: Register) -> String {
    if fits_immediate(offset) {
        return format!("{offset}({base})");
    }
    add_constant(out, WIDE, base, offset);
    format!("0({WIDE})")
}

/// The distance of the left shift that does `operator right`, if there is one.
fn shift(operator: Operator, right: &Value) -> Option<u32> {
    let factor = right.constant().filter(|&factor| factor > 1 && factor.count_ones() == 1)?;
    (operator == Operator::Multiply).then(|| factor.ilog2())
}

/// The `u` forms wrap where the others would trap.
fn arithmetic(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "addu",
        Operator::Subtract => "subu",
        Operator::Multiply => "mul",
        Operator::Divide => "div",
        Operator::Remainder => "rem",
    }
}

/// What follows the `b` of a branch, or the `s` of an instruction that sets a register to 1 or 0.
fn condition(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "eq",
        Relation::NotEqual => "ne",
        Relation::Less => "lt",
        Relation::LessOrEqual => "le",
        Relation::Greater => "gt",
        Relation::GreaterOrEqual => "ge",
    }
}
