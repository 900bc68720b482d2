//! What a run was seen to do at its calls and returns, in the terms of no convention.
//!
//! A stack word is named by how many words lie between it and where the stack pointer pointed at
//! the call: 0 is that very word, the caller's are positive, and the callee's negative.

use std::collections::{BTreeMap, BTreeSet};

use machine::{Address, Register, RegisterSet};

#[derive(Default)]
pub struct Seen {
    /// A callee used what was in them when it began.
    pub arguments: Sightings,
    /// A caller used what a callee had put in them.
    pub results: Sightings,
    /// A function used what had been in them since before a call.
    pub kept: Sightings,
    /// They had another value when a call was over.
    pub changed: Sightings,
    /// A caller set them, and did nothing with the value but to make the call that used it.
    pub set_for_calls: RegisterSet,
    /// A callee set them, and did nothing with the value but to return it to a caller that used it.
    pub left_unread: RegisterSet,
    /// A callee stored them before it had changed them.
    pub saved: RegisterSet,
    /// A callee put their old values back, perhaps only for its own use.
    pub reloaded: RegisterSet,
    /// A callee put their old values back, and made no use of them.
    pub restored: RegisterSet,

    /// The entries of those that were called.
    pub functions: BTreeSet<Address>,
    /// By the function's entry: the caller's words that it read, in the order of its first reads.
    pub argument_words: BTreeMap<Address, Vec<i64>>,
    /// The entries of those that have used a floating-point register, and so may have padded arguments.
    pub with_floats: BTreeSet<Address>,
    pub stack_result: Option<StackResult>,
    /// The first return that left the stack lower than its call found it.
    pub pops_at: Option<Address>,
    /// Some return left it higher.
    pub has_pushed: bool,
    /// A word that the stack pointer named at a call or a return held a value that was needed.
    pub top_is_used: bool,
    /// A callee saved the return address or the frame pointer in word 0.
    pub top_is_free: bool,
    /// The registers that callees stored there before they had changed them.
    pub saved_in_top: RegisterSet,

    /// A runtime routine was called. What those do is left out.
    pub calls_runtime: bool,

    /// Some callee pointed the frame pointer at the stack.
    pub has_frame_pointer: bool,
    /// The frame pointer came back from a word in which the caller had stored it.
    pub caller_pushes_pointer: bool,
    /// What every call that returned had in common.
    pub frame: Option<Shape>,
}

/// Registers, each with the instruction at which it was first seen.
#[derive(Default)]
pub struct Sightings {
    pub registers: RegisterSet,
    pub places: Vec<(Register, Address)>,
    /// Each with the entry of every function of which it was seen.
    functions: BTreeSet<(Register, Address)>,
}

impl Sightings {
    /// Of how many functions it was seen.
    pub fn count(&self, register: Register) -> usize {
        self.functions.range((register, 0)..=(register, Address::MAX)).count()
    }

    pub fn add(&mut self, registers: RegisterSet, function: Address, at: Address) {
        self.functions.extend(registers.iter().map(|register| (register, function)));
        self.places.extend((registers - self.registers).iter().map(|register| (register, at)));
        self.registers = self.registers | registers;
    }
}

/// A word that a callee wrote and its caller read.
#[derive(Clone, Copy)]
pub struct StackResult {
    pub replaces_argument: bool,
    /// It lies farther from the top than one of its function's arguments.
    pub is_under_argument: bool,
}

#[derive(Clone, Default)]
pub struct Shape {
    /// Where the frame pointer was set to, in addresses from the stack pointer at the call.
    pub pointer_offset: Option<i32>,
    /// The words in which registers were saved.
    pub saves: Vec<(i64, Register)>,
}

impl Seen {
    pub fn add_frame(&mut self, shape: Shape) {
        let Some(common) = &mut self.frame else { return self.frame = Some(shape) };
        common.saves.retain(|save| shape.saves.contains(save));
        common.pointer_offset.take_if(|offset| Some(*offset) != shape.pointer_offset);
    }

    /// The nearest word that the function with the most arguments read, if they are plain words.
    pub fn first_word_of_longest(&self) -> Option<i64> {
        let plain = self.argument_words.iter().filter(|(it, _)| !self.with_floats.contains(it));
        plain.max_by_key(|(_, words)| words.len())?.1.iter().copied().min()
    }

    /// The nearest word that was read as an argument.
    pub fn first_argument_word(&self) -> Option<i64> {
        self.argument_words.values().flatten().copied().min()
    }
}
