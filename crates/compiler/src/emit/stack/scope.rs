//! The scope VM. The caller pushes the arguments and room for the callee's locals, and opens a
//! scope over them; `return` closes it.

use std::collections::HashMap;
use std::ops::Range;

use convention::Part;

use super::machine::{Access, Machine, defined_globals, global_addresses};
use crate::emit::listing::Style;
use crate::emit::output::Output;
use crate::ir::{Call, Callee, Operator, Relation, Sign, Variable};

/// The tutorial's memory. Address 0 stays empty, for the null pointer.
const LOW_MEMORY: Range<u32> = 4..10_240;
/// Where the globals lie that do not fit there.
const HIGH_MEMORY: u32 = 0x100_0000;
/// From the return index down to slot 0: the scope's size and the saved offset lie between.
const FIRST_SLOT: i32 = -12;

pub struct Scope {
    addresses: Vec<u32>,
    /// A caller cannot know whose locals it makes room for when it calls through a pointer. So the
    /// functions that are pointed at, and take so many words of arguments, all get the same room.
    common_room: HashMap<u32, u32>,
    /// Nor can hand-written code. The functions that it names get an entrance, which takes only the
    /// arguments and makes the room.
    entrances: Vec<usize>,
}

fn argument_words(out: &Output, function: usize) -> u32 {
    out.convention.place(&out.program.functions[function].ty, &[]).stack_words
}

/// The arguments are pushed. Gives the size of the scope.
fn open_scope(out: &mut Output, argument_words: u32, room: u32) -> u32 {
    if room > 0 {
        out.emit(format!("add_stack {}", room / 4)).part(Part::SetUp, "the callee's locals");
    }
    let size = argument_words + room / 4;
    out.emit(format!("scope {size}")).part(Part::SetUp, "open the callee's scope");
    size
}

impl Machine for Scope {
    const STYLE: &'static Style = &Style {
        comment: "//",
        jump: "goto",
        label_carrier: None,
        before_spinning: None,
        indent: 4,
        reserved: "talk num put_mem push_stack pop_stack put_stack get_stack set_stack clear_stack
            add_stack add subtract multiply divide modulus equal goto ifn_goto call scope get_scope
            set_scope put_scope return end if_goto not_equal less less_equal greater greater_equal
            print read load store scope_addr and or xor shift_left shift_right shift_right_unsigned
            divide_unsigned modulus_unsigned call_pointer get_top set_top library",
    };
    const START: Option<&'static str> = None;
    const HALT: &'static str = "end";
    const PUSH: &'static str = "put_stack";
    const DROP: &'static str = "clear_stack 1";
    const NEGATE: Option<&'static str> = None;
    const LOAD: &'static str = "load";
    const STORE_AT_TOP: Option<&'static str> = Some("store");
    const BRANCH: (&'static str, bool) = ("ifn_goto ", false);
    // Once the callee's scope is open, the caller's variables are out of reach.
    const POINTER_COMES_FIRST: bool = true;
    const RETURN: (&'static str, &'static str) = ("return", "replace the scope by the result");
    const READ: &'static str = "read";
    const PRINT: &'static str = "print";
    const SERVICE: &'static str = "library";
    const GET_TOP: &'static str = "get_top";
    const SET_TOP: &'static str = "set_top";
    const FREE_ALLOCATIONS: Option<&'static [&'static str]> =
        Some(&["scope_addr 0", "put_stack 16", "add", "set_top"]);

    fn new(out: &mut Output) -> Self {
        let addresses = global_addresses(out, LOW_MEMORY, HIGH_MEMORY);
        // There are no labels for data, so an address is all the name that a global has.
        for (name, address) in out.globals.iter_mut().zip(&addresses) {
            *name = address.to_string();
        }
        let mut common_room = HashMap::new();
        for (function, needs) in out.all_needs.iter().enumerate() {
            if needs.is_pointed_at {
                let room = common_room.entry(argument_words(out, function)).or_default();
                *room = needs.room.max(*room);
            }
        }
        let mut scope = Self { addresses, common_room, entrances: Vec::new() };
        for (index, function, _) in out.program.definitions() {
            if out.foreign.contains(&out.functions[index]) && scope.room(out, index) > 0 {
                out.functions[index] = out.names.claim(&format!("{}_body", function.name));
                scope.entrances.push(index);
            }
        }
        scope
    }

    fn finish(&self, out: &mut Output) {
        for &function in &self.entrances {
            let name = &out.program.functions[function].name;
            out.section(&format!("Makes room for the locals of {name}, for callers in assembly"));
            let (start, words) = (out.position(), argument_words(out, function));
            out.label(name);
            (0..words).rev().for_each(|slot| _ = out.emit(format!("get_scope {slot}")));
            open_scope(out, words, self.room(out, function));
            out.emit(format!("call {}", out.functions[function]));
            out.emit("return");
            out.end_entrance(function, start);
        }
    }

    fn globals(&self, out: &mut Output) {
        for index in defined_globals(out) {
            let name = out.describe(Variable::Global(index), 0);
            out.comment(&format!("{name} is at address {}", self.addresses[index]));
        }
    }

    fn constant(out: &mut Output, constant: i32) {
        out.emit(format!("put_stack {constant}"));
    }

    fn access(&self, out: &mut Output, access: Access, variable: Variable, offset: u32) {
        let (in_memory, in_scope, rest) = match access {
            Access::Push => ("push_stack", "get_scope", String::new()),
            Access::Pop => ("pop_stack", "set_scope", String::new()),
            Access::PushAddress => ("put_stack", "scope_addr", String::new()),
            Access::Put(constant) => ("put_mem", "put_scope", format!(" {constant}")),
        };
        let instruction = match variable {
            Variable::Global(index) => {
                format!("{in_memory} {}{rest}", self.addresses[index] + offset)
            }
            // Slots count down from the value pushed last, while addresses count up.
            _ => {
                let address = out.frame.slot(variable).offset() + offset as i32;
                format!("{in_scope} {}{rest}", ((FIRST_SLOT - address) / 4).max(0))
            }
        };
        let name = out.describe(variable, offset);
        out.emit(instruction).note(name);
    }

    fn store(out: &mut Output) {
        out.emit("get_stack 1").note("the address, which had to come first");
        out.emit("store");
        out.emit("clear_stack 1");
    }

    fn operation(operator: Operator) -> &'static str {
        match operator {
            Operator::Add(_) => "add",
            Operator::Subtract(_) => "subtract",
            Operator::Multiply(_) => "multiply",
            Operator::Divide(Sign::Signed) => "divide",
            Operator::Divide(Sign::Unsigned) => "divide_unsigned",
            Operator::Remainder(Sign::Signed) => "modulus",
            Operator::Remainder(Sign::Unsigned) => "modulus_unsigned",
            Operator::And => "and",
            Operator::Or => "or",
            Operator::Xor => "xor",
            Operator::ShiftLeft => "shift_left",
            Operator::ShiftRight(Sign::Signed) => "shift_right",
            Operator::ShiftRight(Sign::Unsigned) => "shift_right_unsigned",
        }
    }

    fn comparison(relation: Relation) -> &'static [&'static str] {
        match relation {
            Relation::Equal => &["equal"],
            Relation::NotEqual => &["not_equal"],
            Relation::Less => &["less"],
            Relation::LessOrEqual => &["less_equal"],
            Relation::Greater => &["greater"],
            Relation::GreaterOrEqual => &["greater_equal"],
        }
    }

    fn room(&self, out: &Output, function: usize) -> u32 {
        let needs = &out.all_needs[function];
        let common = needs.is_pointed_at.then(|| argument_words(out, function));
        common.and_then(|words| self.common_room.get(&words).copied()).unwrap_or(needs.room)
    }

    fn frame(room: i32) -> (i32, i32) {
        (FIRST_SLOT + 4 - room, -room)
    }

    fn head(out: &mut Output, _: u32) {
        out.label(out.function_label());
    }

    fn call(&self, out: &mut Output, call: &Call, argument_words: u32) {
        let room = match call.callee {
            Callee::Direct(function) => self.room(out, function),
            Callee::Pointer(_) => self.common_room.get(&argument_words).copied().unwrap_or(0),
        };
        let size = open_scope(out, argument_words, room);
        let note = "push the return index, jump";
        if let Callee::Direct(function) = call.callee {
            return out.emit_call(format!("call {}", out.functions[function]), call, note);
        }
        out.emit(format!("get_stack {}", size + 2)).part(Part::SetUp, "the callee's address");
        out.emit_call("call_pointer".into(), call, note);
        out.emit("set_stack 0").part(Part::CleanUp, "the result replaces the address");
    }
}
