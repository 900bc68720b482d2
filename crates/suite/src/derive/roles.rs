//! Gives registers the roles that a run has shown.
//!
//! A register takes a role only where the whole run agrees. What contradicts the rest is left as a
//! breach, for the checker to find.

use std::cmp::Reverse;

use machine::convention::{Key, Platform, ResultPlace};
use machine::{Convention, Register, RegisterSet};

use super::grounds::Grounds;
use super::seen::Seen;

pub struct Roles<'a> {
    it: &'a mut Convention,
    grounds: &'a mut Grounds,
    seen: &'a Seen,
    platform: &'static Platform,
    usual: &'static Convention,
    /// The registers that may take a role.
    free: RegisterSet,
    /// Those that are usually preserved, and that some function has set out to save.
    guarded: RegisterSet,
}

impl<'a> Roles<'a> {
    pub fn fit(it: &'a mut Convention, grounds: &'a mut Grounds, seen: &'a Seen) {
        let (platform, usual) = (it.platform, it.platform.usual_convention());
        let pointers = platform.frame_pointers.iter().filter(|_| seen.has_frame_pointer);
        let free = pointers.fold(platform.working, |free, it| free.without(it.register));
        let guarded = usual.preserved & (seen.saved - seen.arguments.registers);
        let mut roles = Self { it, grounds, seen, platform, usual, free, guarded };
        roles.results();
        roles.arguments();
        roles.preserved();
    }

    fn results(&mut self) {
        let (seen, usual) = (self.seen, self.usual);
        let taken = seen.arguments.registers;
        let given = (seen.results.registers & self.free) - self.guarded;
        let mut integers = given & self.platform.general;

        // A heap pointer goes both ways, beside whatever the result is.
        let globals = usual.preserved - seen.saved - seen.set_for_calls;
        let both_ways = integers & taken & globals;
        self.it.shared = self.it.shared | both_ways;
        integers = integers - (self.it.shared & taken);
        if seen.stack_result.is_some() {
            (self.it.result_registers, self.it.float_result_registers) = (Vec::new(), Vec::new());
            return self.grounds.show([Key::ResultRegisters, Key::FloatResultRegisters]);
        }

        if let Some(first) = self.likeliest_result(integers) {
            let lists = [&self.it.result_registers, &usual.result_registers];
            let known = lists.into_iter().find(|list| list.first() == Some(&first));
            // What a callee has worked with, and happens to leave behind, is no second result.
            let second = (integers & seen.left_unread).without(first).iter().next();
            self.it.result_registers = match second {
                Some(second) => vec![first, second],
                None => known.cloned().unwrap_or(vec![first]),
            };
            self.it.result = ResultPlace::Registers;
            self.grounds.show([Key::Result, Key::ResultRegisters]);
            if second.is_none() {
                self.grounds.doubt(Key::ResultRegisters, "no result takes a second register");
            }
        }
        let floats = given & self.platform.pairs;
        if let Some(float) = floats.iter().max_by_key(|&it| seen.results.count(it)) {
            if self.it.result != ResultPlace::Registers {
                self.it.result = ResultPlace::Registers;
                self.it.result_registers.clone_from(&usual.result_registers);
            }
            if self.it.float_result_registers.first() != Some(&float) {
                self.it.float_result_registers = vec![float];
            }
            self.grounds.show([Key::Result]);
            self.grounds.doubt(Key::FloatResultRegisters, "only the first of these is shown");
        }
        self.it.shared = self.it.shared - self.it.results();
    }

    /// Of several, the one that most functions answer in, or else the usual one. A register that
    /// is also an argument is the likelier to be stale.
    fn likeliest_result(&self, given: RegisterSet) -> Option<Register> {
        let seen = self.seen;
        let likelihood = |&it: &Register| {
            let is_usual = self.usual.result_registers.first() == Some(&it);
            (seen.results.count(it), is_usual, !seen.arguments.registers.contains(it), Reverse(it))
        };
        given.iter().max_by_key(likelihood)
    }

    fn arguments(&mut self) {
        let (seen, usual) = (self.seen, self.usual);
        let taken = (seen.arguments.registers & self.free) - self.it.shared;
        let on_stack = seen.first_argument_word();
        // Beside other arguments, a preserved register that callees only read is a global variable.
        let globals = usual.preserved - seen.changed.registers - seen.set_for_calls;
        let has_others = on_stack.is_some() || !(taken - globals).is_empty();
        let taken = if has_others { taken - globals } else { taken };

        let (integers, floats) = (taken & self.platform.general, taken & self.platform.pairs);
        // A lone register is for an object, as Cool's `self`, which a method need not look at.
        let needs_none = on_stack.is_some() && self.it.argument_registers.len() != 1;
        if !integers.is_empty() || needs_none {
            let known = [self.it.argument_registers.clone(), usual.argument_registers.clone()];
            let mut registers = self.list_with(Key::ArgumentRegisters, integers, known);
            let used = registers.iter().rposition(|&it| integers.contains(it));
            let used = used.map_or(0, |last| last + 1);
            // Only a call that runs out of registers shows how many there are.
            if on_stack.is_some_and(|word| used == 0 || word < registers.len() as i64) {
                registers.truncate(used);
            }
            if on_stack.is_none() {
                self.grounds.doubt(
                    Key::ArgumentRegisters,
                    "no call has run out of registers, so there may be more or fewer",
                );
            }
            self.grounds.show([Key::ArgumentRegisters]);
            self.it.argument_registers = registers;
        }
        if integers.is_empty() && !self.it.argument_registers.is_empty() {
            self.grounds
                .doubt(Key::ArgumentRegisters, "no function takes an argument in a register");
        }
        if !floats.is_empty() {
            let known = [&*self.it, usual].map(|it| it.float_argument_registers.clone());
            self.it.float_argument_registers =
                self.list_with(Key::FloatArgumentRegisters, floats, known);
            let names = self.names(floats);
            self.grounds.doubt(
                Key::FloatArgumentRegisters,
                format!("arguments are seen in {names}; there may be more"),
            );
        } else if self.it.argument_registers.is_empty() {
            self.it.float_argument_registers.clear();
        }
    }

    /// The first of the `known` lists that starts with `registers`, or has them all but for one
    /// that a function ignores. Otherwise just those: the more functions take one, the earlier it is.
    fn list_with(
        &mut self,
        key: Key,
        registers: RegisterSet,
        known: [Vec<Register>; 2],
    ) -> Vec<Register> {
        let room = registers.iter().count() + 1;
        let fits =
            |list: &Vec<_>| (registers - RegisterSet::of(&list[..room.min(list.len())])).is_empty();
        known.into_iter().find(fits).unwrap_or_else(|| {
            // Registers of one family go by number. Others are taken as they were first used.
            let first_uses = self.seen.arguments.places.iter().map(|&(register, _)| register);
            let mut list: Vec<_> = first_uses.filter(|&it| registers.contains(it)).collect();
            if (registers - self.family(list[0])).is_empty() {
                list.sort();
            }
            list.sort_by_key(|&it| Reverse(self.seen.arguments.count(it)));
            if list.len() > 1 {
                self.grounds.doubt(key, "a run does not show which of these comes first");
            }
            list
        })
    }

    /// A register that the run does not test goes with the rest of its family, such as `$s0`-`$s7`.
    /// Where a family is split in a way of its own, nothing can be said, so nothing is demanded.
    fn preserved(&mut self) {
        let (seen, base) = (self.seen, self.it.preserved);
        let candidates = self.free - self.it.results() - self.it.shared;
        let changed = self.whole_pairs(seen.changed.registers);
        let given_back = seen.restored | (seen.kept.registers & seen.reloaded);
        let kept = self.whole_pairs(self.guarded | (given_back - changed)) & candidates;
        // An argument is its callee's to change, unless callees are seen to give arguments back.
        let arguments = self.it.arguments();
        let given_away = match (kept & arguments).is_empty() {
            true => arguments - seen.kept.registers - (base - self.usual.preserved),
            false => RegisterSet::EMPTY,
        };
        let lost = ((changed | given_away) & candidates) - kept;
        let untested = candidates - kept - lost;

        let (mut preserved, mut unchecked) = (kept, RegisterSet::EMPTY);
        for register in untested.iter() {
            let family = self.family(register);
            let (kept, lost) = (kept & family, lost & family);
            let is_as_base = (kept - base).is_empty() && (lost & base).is_empty();
            if is_as_base && base.contains(register) || !is_as_base && lost.is_empty() {
                preserved.insert(register);
            } else if !is_as_base && !kept.is_empty() {
                unchecked.insert(register);
            }
        }
        // Leaving a register alone is luck, unless it is usual to, or callees take care of others.
        let relied_on = seen.kept.registers & untested;
        let is_cared_for = !(kept - self.usual.preserved).is_empty();
        let preserved =
            preserved | if is_cared_for { relied_on } else { relied_on & self.usual.preserved };
        let unchecked = unchecked - preserved - arguments;

        self.it.preserved = self.whole_pairs(preserved) | (self.usual.preserved - self.free);
        self.it.shared = self.it.shared | self.whole_pairs(unchecked);
        self.say_what_is_untested(untested - unchecked, unchecked);
    }

    fn say_what_is_untested(&mut self, untested: RegisterSet, unchecked: RegisterSet) {
        self.grounds.show([Key::Preserved]);
        let untested = untested & (self.platform.general | self.whole_pairs(self.platform.pairs));
        if !untested.is_empty() {
            let names = self.names(untested);
            self.grounds.doubt(
                Key::Preserved,
                format!("no function changes {names}, so they may be preserved or scratch"),
            );
        }
        if !unchecked.is_empty() {
            let why = format!(
                "nothing hints whether {} are preserved, so they are left unchecked",
                self.names(unchecked)
            );
            self.grounds.doubt(Key::Preserved, why.clone());
            self.grounds.doubt(Key::Shared, why);
        }
    }

    /// Those that are numbered as `register` is, such as `$t0`-`$t9`.
    fn family(&self, register: Register) -> RegisterSet {
        let stem = |it: Register| self.platform.register_name(it).split(char::is_numeric).next();
        let members = self.free.iter().filter(|&it| stem(it) == stem(register));
        members.fold(RegisterSet::EMPTY, RegisterSet::with)
    }

    /// With the other half of each register that can hold a double.
    fn whole_pairs(&self, registers: RegisterSet) -> RegisterSet {
        let low =
            |it: Register| if self.platform.is_high_half(it) { Register(it.0 - 1) } else { it };
        self.platform.with_pairs(&registers.iter().map(low).collect::<Vec<_>>())
    }

    fn names(&self, registers: RegisterSet) -> String {
        self.platform.register_ranges(self.platform.in_order(registers)).join(", ")
    }
}
