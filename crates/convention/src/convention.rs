//! A machine's platform, and a calling convention: the choices that the platform leaves open. A frame
//! is, by rising slot:
//!
//! ```text
//! before_arguments | arguments | after_arguments | callee_pushes | the rest of the callee's words
//! ```

use std::sync::OnceLock;

use crate::{
    Abi, FramePointer, Key, Layout, Link, Party, PointsAt, Position, Region, Register, RegisterSet,
    Stack, Wording,
};

/// What a machine settles about calls, and leaves to no convention.
pub struct Platform {
    /// As `--isa` spells it.
    pub name: &'static str,
    /// As prose spells it.
    pub title: &'static str,
    pub layout: Layout,
    pub abi: Abi,

    /// Their names, as source text spells them.
    pub registers: &'static [&'static str],
    pub aliases: &'static [(&'static str, Register)],
    /// Those to which a convention can give a role.
    pub working: RegisterSet,
    /// Those of them that can carry an integer argument or result.
    pub general: RegisterSet,
    /// Those of them that can hold a double, together with the next register.
    pub pairs: RegisterSet,

    pub stack: Stack,
    pub frame_pointers: &'static [FramePointer],
    /// The register that a call leaves the return address in.
    pub link_register: Option<Register>,
    /// What the machine's own way of calling pushes after the arguments.
    pub call_pushes: &'static [Link],
    /// Who makes room for the locals. A caller's lie directly after the arguments.
    pub allocates_locals: Party,
    /// How many of its own words the callee must have on the stack when its return begins.
    pub words_at_return: Option<u32>,
    /// Whose code puts the preserved registers back.
    pub restores: Party,
    /// A slot's offset as this machine's programmers write it.
    pub offset: fn(&Convention, Position) -> String,

    /// The keys that a convention may change. The machine's instructions settle the others.
    pub choices: &'static [Key],
    /// The usual one first.
    pub conventions: &'static [BuiltIn],
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Platform {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

/// A convention's file that comes with a machine. It is read when it is first needed.
pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
    /// A comparison shows it unless it is told what to show.
    pub is_compared: bool,
    pub(crate) read: OnceLock<Convention>,
}

impl BuiltIn {
    pub const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text, is_compared: false, read: OnceLock::new() }
    }

    pub const fn compared(name: &'static str, text: &'static str) -> Self {
        Self { name, text, is_compared: true, read: OnceLock::new() }
    }
}

/// Read from a file; see [`Convention::read`].
#[derive(Clone, Debug)]
pub struct Convention {
    /// For people. Two conventions may have the same one.
    pub name: &'static str,
    pub about: String,
    pub platform: &'static Platform,
    /// The built-in convention that it is, or that it extends.
    pub base: Option<&'static str>,

    pub stack: Stack,
    /// What a frame's size must be a multiple of when its function makes a call, in addresses.
    pub stack_alignment: u32,
    /// What a compiler rounds frames up to, if that is more. See [`Convention::alignment`].
    pub compiled_alignment: u32,
    /// How many free words past the top of the stack a function may use between its calls.
    pub words_beyond_stack: u32,
    /// The callee claims its whole frame at once, so it pushes no temporaries.
    pub fixed_frames: bool,
    pub frame_pointers: Vec<FramePointer>,
    /// Where a required frame pointer points, from where the stack pointer pointed on entry.
    pub frame_pointer_offset: i32,

    pub argument_registers: Vec<Register>,
    pub float_argument_registers: Vec<Register>,
    /// The caller leaves a stack word for each argument register.
    pub home_space: bool,
    pub push_order: Order,
    pub removes_arguments: Party,
    /// What the caller pushes before anything else. The callee restores and removes them.
    pub caller_pushes: Vec<Register>,
    /// What every callee saves first, in this order.
    pub callee_pushes: Vec<Register>,
    /// A function may free its frame and jump to another, which then returns for it.
    pub tail_calls: bool,
    /// See [`Convention::is_runtime_routine`].
    pub runtime_routines: Vec<String>,

    pub result: ResultPlace,
    pub result_registers: Vec<Register>,
    pub float_result_registers: Vec<Register>,

    /// Registers that have their old values when a call is over.
    pub preserved: RegisterSet,
    /// Registers that belong to the whole program: a call may change them, and both sides may
    /// rely on them.
    pub shared: RegisterSet,

    pub wording: Wording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    FirstToLast,
    LastToFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ResultPlace {
    Registers,
    /// In a word that the caller reserves before it pushes the arguments.
    SlotBeforeArguments,
    SlotAfterArguments,
    /// The callee leaves it on top of the stack, once it has removed what it must.
    Pushed,
}

impl Convention {
    /// Everything on the stack and nothing preserved: what a machine's usual file starts from.
    pub(crate) fn plain(platform: &'static Platform) -> Self {
        Self {
            name: "",
            about: String::new(),
            platform,
            base: None,
            stack: platform.stack,
            stack_alignment: platform.layout.word_size,
            compiled_alignment: platform.layout.word_size,
            words_beyond_stack: 0,
            fixed_frames: false,
            frame_pointers: platform.frame_pointers.to_vec(),
            frame_pointer_offset: 0,
            argument_registers: Vec::new(),
            float_argument_registers: Vec::new(),
            home_space: false,
            push_order: Order::LastToFirst,
            removes_arguments: Party::Caller,
            caller_pushes: Vec::new(),
            callee_pushes: Vec::new(),
            tail_calls: false,
            runtime_routines: Vec::new(),
            result: ResultPlace::Pushed,
            result_registers: Vec::new(),
            float_result_registers: Vec::new(),
            preserved: RegisterSet::EMPTY,
            shared: RegisterSet::EMPTY,
            wording: Wording::default(),
        }
    }

    /// The working registers that a call may leave anything in, the results among them.
    pub fn scratch(&self) -> RegisterSet {
        self.platform.working - self.preserved - self.shared
    }

    pub fn arguments(&self) -> RegisterSet {
        RegisterSet::of(&self.argument_registers)
            | self.platform.with_pairs(&self.float_argument_registers)
    }

    pub fn results(&self) -> RegisterSet {
        RegisterSet::of(&self.result_registers)
            | self.platform.with_pairs(&self.float_result_registers)
    }

    /// Registers whose values a callee may not rely on.
    pub fn stale_on_entry(&self) -> RegisterSet {
        self.scratch() - self.arguments()
    }

    /// Registers whose values a caller may not rely on after a call.
    pub fn stale_on_return(&self) -> RegisterSet {
        self.scratch() - self.results()
    }

    /// The registers that a function must give back: the preserved ones and the link register.
    pub fn given_back(&self) -> RegisterSet {
        self.platform.link_register.map_or(self.preserved, |link| self.preserved.with(link))
    }

    /// What a compiler keeps the stack pointer a multiple of at every call.
    pub fn alignment(&self) -> u32 {
        self.stack_alignment.max(self.compiled_alignment)
    }

    /// How many stack words the caller leaves for the argument registers.
    #[inline]
    pub fn home_words(&self) -> u32 {
        if self.home_space { self.argument_registers.len() as u32 } else { 0 }
    }

    /// What the caller pushes before the arguments. Only a function with a result has its slot.
    pub fn before_arguments(&self, has_result: bool) -> impl DoubleEndedIterator<Item = Link> {
        let has_slot = has_result && self.result == ResultPlace::SlotBeforeArguments;
        let saved = self.caller_pushes.iter().map(|&register| Link::Saved(register));
        has_slot.then_some(Link::ResultSlot).into_iter().chain(saved)
    }

    /// What lies between the arguments and the callee's own words when it starts.
    pub fn after_arguments(&self, has_result: bool) -> impl DoubleEndedIterator<Item = Link> {
        let has_slot = has_result && self.result == ResultPlace::SlotAfterArguments;
        let pushed = self.platform.call_pushes.iter().copied();
        has_slot.then_some(Link::ResultSlot).into_iter().chain(pushed)
    }

    /// Whether the function with this name is one that a compiler knows by heart. It may take values
    /// in any register, and its callers may rely on whatever it leaves alone.
    pub fn is_runtime_routine(&self, name: &str) -> bool {
        self.runtime_routines.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == pattern,
        })
    }

    /// What a function may reach through `register`, if that is a frame pointer.
    #[inline]
    pub fn region_of(&self, register: Register) -> Option<Region> {
        self.frame_pointers.iter().find(|it| it.register == register).map(|it| it.reaches)
    }

    /// The frame pointer, where every function must set one.
    pub fn required_frame_pointer(&self) -> Option<Register> {
        self.frame_pointers.iter().find(|it| it.reaches == Region::Frame).map(|it| it.register)
    }

    /// A slot's offset as a load or a store names it, as in `8($sp)`. For [`Platform::offset`].
    pub fn load_offset(&self, position: Position) -> String {
        let (word, is_free) =
            (i64::from(-self.stack.stride), self.stack.points_at == PointsAt::FirstFree);
        let (pointer, offset) = match (self.required_frame_pointer(), position.above_entry) {
            (Some(pointer), Some(above)) => {
                let from_entry = -word * (above + i64::from(!is_free));
                (pointer, from_entry - i64::from(self.frame_pointer_offset))
            }
            _ => (self.stack.pointer, word * (position.below_top + i64::from(is_free))),
        };
        format!("{}({})", offset + i64::from(position.byte), self.platform.register_name(pointer))
    }
}
