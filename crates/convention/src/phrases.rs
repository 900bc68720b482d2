//! Puts a convention into words.
//!
//! All of it follows from the convention's choices. A file may say a thing better, and a file that
//! extends it keeps those words for as long as it changes nothing that they speak of.

use crate::{
    Advice, Convention, Order, Party, PointsAt, Register, RegisterSet, ResultPlace, Summary,
    Wording,
};

impl Wording {
    pub(crate) fn inherited(convention: &Convention, base: &Convention) -> Self {
        let mut wording = Self::derived(convention);
        if base.base.is_none() {
            return wording;
        }
        let (mut derived, mut written) = (Self::derived(base), base.wording.clone());
        for ((own, derived), written) in wording.texts().zip(derived.texts()).zip(written.texts()) {
            if own == derived {
                own.clone_from(written);
            }
        }
        wording
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.summary.texts().into_iter().chain(self.advice.texts()).map(|(_, text)| text)
    }

    fn derived(convention: &Convention) -> Self {
        Self { summary: convention.summary(), advice: convention.advice() }
    }
}

impl Convention {
    fn listed(&self, registers: &[Register]) -> String {
        self.platform.register_ranges(registers.iter().copied()).join(", ")
    }

    /// Its integer registers, which are the ones that courses speak of.
    fn named(&self, set: RegisterSet) -> String {
        let listed = self.listed(&self.platform.in_order(set & self.platform.general));
        if listed.is_empty() { "nothing".into() } else { listed }
    }

    fn summary(&self) -> Summary {
        let order = match self.push_order {
            Order::FirstToLast => "first to last",
            Order::LastToFirst => "last to first",
        };
        let link = self.platform.link_register.map(|link| self.platform.register_name(link));
        let always_saves_link =
            self.callee_pushes.iter().any(|&it| Some(it) == self.platform.link_register);
        Summary {
            arguments: match (self.listed(&self.argument_registers), self.push_order) {
                (none, _) if none.is_empty() => format!("stack, {order}"),
                (registers, Order::LastToFirst) => format!("{registers}, then stack"),
                (registers, Order::FirstToLast) => format!("{registers}, then stack, {order}"),
            },
            return_address: match link {
                Some(link) if always_saves_link => format!("{link}; callee pushes it"),
                Some(link) => format!("{link}; callee stores it if it calls"),
                None => "stack, by the call".into(),
            },
            result: match self.result {
                ResultPlace::Registers => {
                    self.listed(self.result_registers.get(..1).unwrap_or_default())
                }
                ResultPlace::SlotBeforeArguments => "slot under the arguments".into(),
                ResultPlace::SlotAfterArguments => "slot over the arguments".into(),
                ResultPlace::Pushed => "top of the stack".into(),
            },
            caller_saves: self.named(self.scratch() | RegisterSet::of(&self.caller_pushes)),
            callee_saves: self.named(self.preserved - RegisterSet::of(&self.caller_pushes)),
            removes_arguments: self.removes_arguments.to_string(),
        }
    }

    fn advice(&self) -> Advice {
        let (platform, summary) = (self.platform, self.summary());
        let pointer = platform.register_name(self.stack.pointer);
        let pushed = match self.listed(&self.callee_pushes) {
            none if none.is_empty() => none,
            list => format!("; every function first saves {list}"),
        };
        let kept_in = match self.named(self.preserved - self.arguments()) {
            _ if self.preserved.iter().count() < 3 => String::new(),
            list => format!(" or in a preserved register ({list})"),
        };
        let removed = match (self.removes_arguments, self.listed(&self.caller_pushes)) {
            (Party::Caller, _) => "leave the arguments to the caller".into(),
            (Party::Callee, none) if none.is_empty() => "then remove the arguments".into(),
            (Party::Callee, list) => format!("then remove the arguments and the caller's {list}"),
        };
        let result = if self.result == ResultPlace::Pushed { ", and push the result" } else { "" };
        let top = match self.stack.points_at {
            PointsAt::LastUsed => "the last word in use",
            PointsAt::FirstFree => "the first free word",
        };
        let beyond = match self.words_beyond_stack {
            0 => "allocate a word before storing in it, and free it after the last load".into(),
            words => {
                format!("only the {words} words past the top may be used without allocating them")
            }
        };
        let frame_pointer = self.required_frame_pointer().map_or(String::new(), |register| {
            let (name, offset) = (platform.register_name(register), self.frame_pointer_offset);
            format!(
                "; `{name}` is what `{pointer}` was on entry{}",
                if offset == 0 { String::new() } else { format!(", {offset:+}") }
            )
        });
        Advice {
            return_address: match platform.link_register.map(|link| platform.register_name(link)) {
                Some(link) => format!(
                    "a function that calls must store `{link}` in its own frame first, and load it again before it returns{pushed}"
                ),
                None => {
                    "leave the return address alone: the call pushes it after the arguments".into()
                }
            },
            preserved_register: format!(
                "save the register on entry and restore it before returning; a function must give back {}{pushed}",
                self.named(self.preserved)
            ),
            stale_register: format!(
                "keep a value that must outlive a call on the stack{kept_in}; arguments: {}; result: {}",
                summary.arguments, summary.result
            ),
            stack_balance: format!(
                "on every path, free exactly what the function allocated, {removed}{result}; keep frames a multiple of {}",
                self.stack_alignment
            ),
            outside_frame: format!(
                "`{pointer}` names {top}: {beyond}{frame_pointer}; arguments: {}",
                summary.arguments
            ),
            missing_return:
                "end every path through a function with a return, and the main program with an exit"
                    .into(),
        }
    }
}
