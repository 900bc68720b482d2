//! Conventions as files: reading them, placing arguments by them, and finding them in programs.

use machine::Convention;
use machine::convention::{FunctionType, Key, Layout, Location, Rank, Record, Type};
use rstest::rstest;
use strum::VariantArray;
use suite::{Settings, read_convention};
use syntax::Source;

use crate::command::{Sandbox, USAGE};
use crate::library::convention;

pub fn extending(base: &str, keys: &str) -> &'static Convention {
    read_convention(&Source::new("ours.toml", format!("extends = '{base}'\n{keys}"))).unwrap()
}

#[test]
fn a_printed_convention_reads_back_as_it_was() {
    for name in suite::convention_names() {
        let printed = Sandbox::new().run(&format!("conventions {name}")).exits(0).text();
        let (read, built_in) =
            (read_convention(&Source::new("c.toml", printed)).unwrap(), convention(name));
        assert_eq!((read.name, &read.wording), (name, &built_in.wording));
        for &key in Key::VARIANTS {
            assert_eq!(read.setting(key), built_in.setting(key), "{name}");
        }
    }
}

#[rstest]
#[case("preserve = []", "did you mean `preserved`?")]
#[case("preserved = ['$s9']", "unknown register `$s9`")]
#[case("preserved = ['$s7-$s0']", "is not a range")]
#[case("argument_registers = ['$sp']", "`$sp` cannot be in `argument_registers`")]
#[case("argument_registers = ['$a0', '$a0']", "twice")]
#[case("result_registers = []", "no register is left for the result")]
#[case("removes_arguments = 'both'", "needs \"caller\" or \"callee\"")]
#[case("stack_alignment = 12", "a power of two")]
#[case(
    "result_registers = ['$s0']\npreserved = ['$s0']",
    "cannot both bring back a result and be preserved"
)]
#[case(
    "result = 'slot_after_arguments'\nremoves_arguments = 'callee'",
    "cannot remove the arguments"
)]
fn a_mistake_in_a_file_is_an_error_with_its_line(#[case] keys: &str, #[case] complaint: &str) {
    let sandbox = Sandbox::new().with("ours.toml", format!("extends = 'mips-o32'\n{keys}"));
    sandbox.run("conventions ours.toml").exits(USAGE).tells(complaint).tells("ours.toml:2:");
}

#[test]
fn what_a_machine_settles_cannot_be_changed() {
    let sandbox =
        Sandbox::new().with("ours.toml", "extends = 'scope'\npush_order = 'last_to_first'");
    sandbox.run("conventions ours.toml").exits(USAGE).tells("cannot be changed on the scope VM");
}

#[rstest]
#[case("result_registers = ['$s0']", Key::Preserved, r#"["$s1-$s7", "$gp", "$fp", "$f20-$f31"]"#)]
#[case("preserved = ['$v1']", Key::ResultRegisters, r#"["$v0"]"#)]
#[case("argument_registers = []", Key::FloatArgumentRegisters, "[]")]
#[case("result = 'pushed'", Key::ResultRegisters, "[]")]
fn a_register_with_a_new_role_leaves_its_old_one(
    #[case] keys: &str,
    #[case] key: Key,
    #[case] left: &str,
) {
    assert_eq!(extending("mips-o32", keys).setting(key), left);
}

#[test]
fn advice_follows_the_file() {
    let (ours, o32) =
        (extending("mips-o32", "argument_registers = ['$t0', '$t1']"), convention("mips-o32"));
    assert!(ours.wording.advice.stale_register.contains("arguments: $t0, $t1"));
    assert_eq!(ours.wording.advice.return_address, o32.wording.advice.return_address);
}

fn record(fields: &[Type]) -> Type {
    let record = Record::new(None, false);
    record.body.get_or_init(|| {
        Layout::BYTES.body(fields.iter().map(|ty| ("field".into(), ty.clone())), false)
    });
    Type::Record(record)
}

const WIDE: Type = Type::signed(Rank::LongLong);

/// The places are those of the o32 and RISC-V ABI documents, and of each course's frame.
#[rstest]
#[case("mips-o32", vec![Type::INT; 6], "$a0 $a1 $a2 $a3 16 20")]
#[case("mips-o32", vec![Type::INT, Type::Double], "$a0 $a2+$a3")]
#[case("mips-o32", vec![Type::Double, Type::INT], "$f12 $a2")]
#[case("mips-o32", vec![Type::Float; 3], "$f12 $f14 $a2")]
#[case("mips-o32", vec![Type::INT, Type::INT, Type::INT, WIDE], "$a0 $a1 $a2 16")]
#[case("mips-o32", vec![Type::INT, record(&[Type::INT; 4])], "$a0 $a1+$a2+$a3+16")]
#[case("riscv", vec![Type::INT, WIDE, Type::Double], "a0 a1+a2 fa0")]
#[case("riscv", [vec![Type::INT; 7], vec![WIDE, Type::INT]].concat(), "a0 a1 a2 a3 a4 a5 a6 a7+0 4")]
#[case("riscv", vec![record(&[Type::Float, Type::INT]), record(&[Type::INT; 3])], "fa0+a0 a1")]
#[case("mips-stack", vec![Type::INT; 2], "4 8")]
#[case("mips-cool", vec![Type::INT; 3], "$a0 8 4")]
#[case("mips-stack-result", vec![Type::INT; 2], "4 8")]
#[case("ttk91", vec![Type::INT; 2], "-3 -2")]
fn arguments_are_placed_as_their_convention_says(
    #[case] name: &str,
    #[case] parameters: Vec<Type>,
    #[case] places: &str,
) {
    let convention = convention(name);
    let placement =
        convention.place(&FunctionType { result: Type::INT, parameters, is_variadic: false }, &[]);
    let show = |location| match location {
        Location::Register(register) => convention.platform.register_name(register).to_owned(),
        Location::Stack(offset) => offset.to_string(),
        Location::List(offset) => format!("list {offset}"),
    };
    let shown = placement
        .arguments
        .iter()
        .map(|it| it.pieces.iter().map(|piece| show(piece.location)).collect::<Vec<_>>().join("+"));
    assert_eq!(shown.collect::<Vec<_>>().join(" "), places);
}

#[rstest]
#[case("cool_callee_frame.s", "mips-cool")]
#[case("decaf_caller_pops.s", "mips-decaf")]
#[case("callee_saves_all.s", "mips-o32")]
fn a_course_is_told_only_by_its_plain_shape(#[case] file: &str, #[case] name: &str) {
    let program = suite::load(vec![Source::new(file, case(file))], &Settings::default()).unwrap();
    assert_eq!(program.convention().name, name);
}

#[test]
fn no_mistake_under_o32_is_taken_for_another_convention() {
    for entry in std::fs::read_dir(CASES).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if file.starts_with("o32_") && file.ends_with(".s") {
            let program = suite::load(vec![Source::new(&file, case(&file))], &Settings::default());
            assert_eq!(program.unwrap().convention().name, "mips-o32", "{file}");
        }
    }
}

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/conventions");

pub fn case(file: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{file}")).unwrap()
}

/// A function that saves nothing is not excused as one whose values live in memory.
#[rstest]
#[case("la $t0, v\nlw $t0, 0($t0)\naddi $sp, $sp, -4\nsw $t0, 0($sp)", "mips-minic-naive")]
#[case("addi $sp, $sp, -4\nsw $t5, 0($sp)", "mips-minic-saves-all")]
#[case("li $t5, 1", "mips-minic-saves-all")]
#[case("lw $t0, 16($fp)\njal main", "mips-minic-saves-all")]
fn a_naive_allocator_is_told_by_what_it_saves(#[case] saves: &str, #[case] name: &str) {
    let text = format!(
        ".data\nv: .space 4\n.text\nmain: sw $fp, -4($sp)\naddi $fp, $sp, 0\nsw $ra, -8($sp)
        addi $sp, $sp, -8\n{saves}\naddi $sp, $fp, 0\nlw $ra, -8($sp)\nlw $fp, -4($sp)\njr $ra"
    );
    let program = suite::load(vec![Source::new("p.s", text)], &Settings::default()).unwrap();
    assert_eq!(program.convention().name, name);
}
