//! A machine's registers by name, alone and in ranges.

use crate::{Platform, Register, RegisterSet};

impl Platform {
    pub fn register_name(&self, register: Register) -> &'static str {
        self.registers[register.index()]
    }

    pub fn register_named(&self, name: &str) -> Option<Register> {
        let numbered = self.registers.iter().zip(0..).map(|(&name, at)| (name, Register(at)));
        let mut known = numbered.chain(self.aliases.iter().copied());
        known.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, register)| register)
    }

    pub fn is_high_half(&self, register: Register) -> bool {
        register.0 > 0 && self.pairs.contains(Register(register.0 - 1))
    }

    /// The registers with, for each that can hold a double, the one that has its high word.
    pub fn with_pairs(&self, registers: &[Register]) -> RegisterSet {
        let mut set = RegisterSet::of(registers);
        for register in registers.iter().filter(|&&register| self.pairs.contains(register)) {
            set.insert(register.next());
        }
        set
    }

    /// Their names, with runs joined: `$t0-$t9`. The high half of a pair goes without saying.
    pub fn register_ranges(&self, registers: impl IntoIterator<Item = Register>) -> Vec<String> {
        let mut runs: Vec<Vec<&str>> = Vec::new();
        for register in registers {
            let name = self.register_name(register);
            let follows =
                |run: &&mut Vec<&str>| match (numbered(run[run.len() - 1]), numbered(name)) {
                    (Some((family, number)), Some(next)) => next == (family, number + 1),
                    _ => false,
                };
            match runs.last_mut().filter(follows) {
                Some(run) => run.push(name),
                None => runs.push(vec![name]),
            }
        }
        let words = |run: Vec<&str>| match run[..] {
            [first, _, .., last] => vec![format!("{first}-{last}")],
            _ => run.into_iter().map(String::from).collect(),
        };
        runs.into_iter().flat_map(words).collect()
    }

    /// The members of `set` that people name, family by family: `$t8` comes straight after `$t7`.
    pub fn in_order(&self, set: RegisterSet) -> Vec<Register> {
        let name = |&register: &Register| self.register_name(register);
        let is_unnamed_half =
            |it: &Register| self.is_high_half(*it) && numbered(name(it)).is_none();
        let mut members: Vec<_> = set.iter().filter(|it| !is_unnamed_half(it)).collect();
        let family = |register: &Register| numbered(name(register)).map(|(family, _)| family);
        let first_of_family = |register: &Register| match family(register) {
            None => *register,
            shared => set.iter().find(|other| family(other) == shared).unwrap_or(*register),
        };
        members.sort_by_cached_key(|register| (first_of_family(register), *register));
        members
    }
}

/// `$t8` is number 8 of the family `$t`.
pub(crate) fn numbered(name: &str) -> Option<(&str, u8)> {
    let family = name.trim_end_matches(|character: char| character.is_ascii_digit());
    Some((family, name[family.len()..].parse().ok()?))
}
