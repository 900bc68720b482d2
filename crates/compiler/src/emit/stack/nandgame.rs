//! NandGame. The macros `CALL`, `FUNCTION` and `RETURN` are the whole calling sequence.

use std::ops::Range;

use convention::Part;

use super::machine::{Access, Machine, defined_globals, global_addresses};
use crate::emit::listing::Style;
use crate::emit::output::Output;
use crate::ir::{Call, Callee, Operator, Relation, Sign, Variable};

/// Globals lie between the macros' own cells and the stack.
const LOW_MEMORY: Range<u32> = 16..256;
/// Those that do not fit there lie above the screen and the devices.
const HIGH_MEMORY: u32 = 0x6100;
/// `CALL` pushes ARGS, LOCALS and the return address.
const LINKS: i32 = 3;

pub struct Nandgame {
    addresses: Vec<u32>,
}

impl Machine for Nandgame {
    const STYLE: &'static Style = &Style {
        comment: "#",
        jump: "GOTO",
        label_carrier: None,
        before_spinning: Some("D = 0"),
        indent: 4,
        reserved: "a d sp args locals retval jgt jeq jge jlt jne jle jmp label define macro
            end_macro",
    };
    const START: Option<&'static str> = Some("INIT_STACK");
    const HALT: &'static str = "HALT";
    const PUSH: &'static str = "PUSH_VALUE";
    const DROP: &'static str = "POP_D";
    const NEGATE: Option<&'static str> = Some("NEG");
    const LOAD: &'static str = "PUSH_MEMORY";
    const STORE_AT_TOP: Option<&'static str> = None;
    const BRANCH: (&'static str, bool) = ("IF_GOTO ", true);
    const POINTER_COMES_FIRST: bool = false;
    const RETURN: (&'static str, &'static str) = ("RETURN", "pop into RETVAL, jump back");
    const READ: &'static str = "READ";
    const PRINT: &'static str = "PRINT";
    const SERVICE: &'static str = "LIBRARY";
    const GET_TOP: &'static str = "PUSH_STATIC SP";
    const SET_TOP: &'static str = "POP_STATIC SP";
    const FREE_ALLOCATIONS: Option<&'static [&'static str]> = None;

    fn new(out: &mut Output) -> Self {
        Self { addresses: global_addresses(out, LOW_MEMORY, HIGH_MEMORY) }
    }

    fn globals(&self, out: &mut Output) {
        for index in defined_globals(out) {
            out.plain(format!("DEFINE {} {}", out.globals[index], self.addresses[index]));
        }
    }

    /// An instruction holds only the constants from 0 to 32767.
    fn constant(out: &mut Output, constant: i32) {
        let (held, change) = match constant as i16 {
            i16::MIN => (i16::MAX, Some("NOT")),
            negative @ ..0 => (-negative, Some("NEG")),
            small => (small, None),
        };
        out.emit(format!("PUSH_VALUE {held}"));
        change.into_iter().for_each(|change| _ = out.emit(change));
    }

    fn access(&self, out: &mut Output, access: Access, variable: Variable, offset: u32) {
        let verb = match access {
            Access::Push | Access::PushAddress => "PUSH",
            Access::Pop => "POP",
            Access::Put(constant) => {
                Self::constant(out, constant);
                "POP"
            }
        };
        let name = out.describe(variable, offset);
        if let Variable::Global(index) = variable {
            let label = &out.globals[index];
            match access {
                Access::PushAddress => _ = out.emit(format!("PUSH_VALUE {label}")),
                _ if offset == 0 => _ = out.emit(format!("{verb}_STATIC {label}")),
                _ => {
                    out.emit(format!("{verb}_STATIC {}", self.addresses[index] + offset)).note(name)
                }
            }
            return;
        }
        let (kind, pointer, index) = match out.frame.slot(variable).offset() + offset as i32 {
            local @ 0.. => ("LOCAL", "LOCALS", local),
            below => ("ARG", "ARGS", below + LINKS + out.frame.placement.stack_words as i32),
        };
        if let Access::PushAddress = access {
            out.emit(format!("PUSH_STATIC {pointer}")).note(format!("&{name}"));
            if index > 0 {
                Self::constant(out, index);
                out.emit("ADD");
            }
        } else {
            out.emit(format!("{verb}_{kind} {index}")).note(name);
        }
    }

    fn store(out: &mut Output) {
        out.emit("POP_MEMORY");
    }

    fn operation(operator: Operator) -> &'static str {
        match operator {
            Operator::Add(_) => "ADD",
            Operator::Subtract(_) => "SUB",
            Operator::Multiply(_) => "MUL",
            Operator::Divide(Sign::Signed) => "DIV",
            Operator::Divide(Sign::Unsigned) => "DIVU",
            Operator::Remainder(Sign::Signed) => "MOD",
            Operator::Remainder(Sign::Unsigned) => "MODU",
            Operator::And => "AND",
            Operator::Or => "OR",
            Operator::Xor => "XOR",
            Operator::ShiftLeft => "SHL",
            Operator::ShiftRight(Sign::Signed) => "SHRA",
            Operator::ShiftRight(Sign::Unsigned) => "SHR",
        }
    }

    fn comparison(relation: Relation) -> &'static [&'static str] {
        match relation {
            Relation::Equal => &["EQ"],
            Relation::NotEqual => &["EQ", "NOT"],
            Relation::Less => &["LT"],
            Relation::LessOrEqual => &["GT", "NOT"],
            Relation::Greater => &["GT"],
            Relation::GreaterOrEqual => &["LT", "NOT"],
        }
    }

    fn flag_to_int(out: &mut Output) {
        out.emit("NEG").note("true is -1 here, and 1 in C");
    }

    fn frame(_: i32) -> (i32, i32) {
        (0, 0)
    }

    fn head(out: &mut Output, local_words: u32) {
        let head = format!("FUNCTION {} {local_words}", out.function_label());
        out.plain(head).part(Part::Prologue, "set LOCALS, make room");
    }

    fn call(&self, out: &mut Output, call: &Call, argument_words: u32) {
        let instruction = match call.callee {
            Callee::Direct(function) => {
                format!("CALL {} {argument_words}", out.functions[function])
            }
            Callee::Pointer(_) => format!("CALL_POINTER {argument_words}"),
        };
        out.emit_call(instruction, call, "link, jump; on return, the clean-up");
    }
}
