//! Puts a breach into words, for someone who writes assembly.

mod values;

use machine::convention::{Link, Party};
use machine::{Address, Flow, Register};
use syntax::text::count;

use super::breach::{Breach, Evidence, Kind, Loss};
use super::{advice, c};
use crate::Finding;
use crate::invocation::chain;
use crate::state::{Change, State};
use crate::words::{show_in, whole};

struct Text {
    message: String,
    at_cause: String,
    elsewhere: Vec<(Address, String)>,
}

fn text(message: String, at_cause: impl Into<String>) -> Text {
    Text { message, at_cause: at_cause.into(), elsewhere: Vec::new() }
}

impl Text {
    fn and(mut self, address: Address, remark: impl Into<String>) -> Self {
        self.elsewhere.push((address, remark.into()));
        self
    }
}

pub fn finding(breach: &Breach, state: &State) -> Finding {
    let (rule, symptom) = (breach.rule(), state.user_moment());
    let mut finding = Finding {
        rule,
        function: state.function_at(state.user_depth()).name.clone(),
        message: String::new(),
        cause: breach.cause,
        symptom: crate::Moment { step: state.now.step, address: symptom.address },
        remarks: Vec::new(),
        chain: chain(state),
        help: advice::help(breach, state),
        derails: breach.derails(),
        is_harmless: breach.is_harmless,
        words_beyond_stack: breach.words_beyond_stack(state),
        repeats: Vec::new(),
    };
    if !c::reword(breach, state, &mut finding) {
        let Text { message, at_cause, elsewhere } = Wording { state, breach }.text();
        finding.message = message;
        finding.remarks = vec![(breach.cause.address, at_cause)];
        finding.remarks.extend(elsewhere.into_iter().filter(|&(at, _)| at != breach.cause.address));
    }
    finding
}

/// The message of one finding that stands for all the registers that `function` fails to save.
pub fn not_saving(function: &str, registers: &[&str]) -> String {
    let names: Vec<_> = registers.iter().map(|name| format!("`{name}`")).collect();
    let (last, others) = names.split_last().expect("there are several");
    format!("`{function}` changes {} and {last}, and does not restore them", others.join(", "))
}

struct Wording<'a> {
    state: &'a State,
    breach: &'a Breach,
}

impl Wording<'_> {
    fn text(&self) -> Text {
        let (state, outline) = (self.state, &self.state.outline);
        let name = &state.function().name;
        match self.breach.kind {
            Kind::StrayReturn { target, loss } => self.stray_return(target, loss),
            Kind::ReturnByCall { target } => text(
                format!("`{name}` calls its return address instead of returning"),
                format!("this starts a new call at {}", outline.place(target)),
            ),
            Kind::JumpForCall { target } => text(
                format!(
                    "`{}` is reached by a jump, so it has no way back to here",
                    outline.name_at(target)
                ),
                "this was probably meant to be a call",
            ),
            Kind::CallForJump { target } => text(
                format!(
                    "`{}` is called, but it is only a label of this function",
                    outline.name_at(target)
                ),
                "this was probably meant to be a jump",
            )
            .and(target, "no function starts here"),
            Kind::Overrun { victim, .. } => text(
                format!("the linkage of `{}` is overwritten", state.functions[victim].name),
                "this store hits it",
            ),
            Kind::RunsOn { next } => self.runs_on(next),
            Kind::NoWayOut { next } => text(
                format!("every path through `{name}` calls it again, so it never returns"),
                "nothing returns after this",
            )
            .and(next, "so it runs on into the recursive case"),
            Kind::PastPrologue { entry, target } => {
                let skipped = outline.listing().index(target) - outline.listing().index(entry);
                let function = outline.name_at(entry);
                text(
                    format!(
                        "a call skips the first {} of `{function}`",
                        count(skipped as u64, "instruction")
                    ),
                    format!("this goes to {}", outline.place(target)),
                )
                .and(entry, format!("`{function}` starts here"))
            }
            Kind::NoMain => text(
                format!(
                    "the program starts in the function `{}`, which nothing has called",
                    outline.name_at(self.breach.cause.address)
                ),
                "it has no arguments here, and nowhere to return to",
            ),
            Kind::TailCall { target } => text(
                format!(
                    "`{name}` jumps to `{}`, but the convention has no tail calls",
                    outline.name_at(target)
                ),
                "this leaves the function without returning",
            ),
            Kind::Imbalance { excess, shown_by } => self.imbalance(excess, shown_by),
            Kind::UnsavedPointer => text(
                format!(
                    "`{name}` restores `{}` from a word that it was not saved in",
                    state.register_name(state.shadow.stack.pointer)
                ),
                "nothing in this call has saved it",
            ),
            Kind::Misaligned { since } => {
                let stack = &state.shadow.stack;
                let (pointer, value) =
                    (state.register_name(stack.pointer), state.registers.value(stack.pointer));
                text(
                    format!("`{pointer}` is not a multiple of {} in `{name}`", stack.stride.abs()),
                    format!("`{pointer}` is {}", outline.show_address(value as Address)),
                )
                .and(since.address, "it left the word boundary here")
            }
            Kind::OddFrame { size } => text(
                format!(
                    "the frame of `{name}` is not a multiple of {} bytes",
                    state.convention.stack_alignment
                ),
                format!("it has {size} bytes at this call"),
            ),
            Kind::WrongCount { callee, given, wanted } => {
                let callee = &state.functions[callee];
                let message = format!(
                    "the call of `{}` hands over {}, and it needs {wanted}",
                    callee.name,
                    count(given, "word")
                );
                let at_cause = format!(
                    "{} too {} here",
                    count((given - wanted).abs(), "word"),
                    if given < wanted { "few" } else { "many" }
                );
                text(message, at_cause).and(callee.entry, format!("`{}` starts here", callee.name))
            }
            Kind::TooFewRemoved { removed, wanted, read } => text(
                format!(
                    "`{name}` takes {} of arguments, and removes {removed}",
                    count(wanted, "word")
                ),
                format!("this leaves {} on the stack", count(wanted - removed, "word")),
            )
            .and(read, "it reads this argument"),
            Kind::MisplacedPointer { pointer, words } => text(
                format!(
                    "`{}` is not set where the convention has it",
                    state.register_name(pointer)
                ),
                format!(
                    "this points it {} nearer the {} of the stack",
                    count(words.abs(), "word"),
                    if words > 0 { "top" } else { "bottom" }
                ),
            ),
            Kind::SavedInCaller { register } => text(
                format!(
                    "`{}` is saved in the caller's part of the stack",
                    state.register_name(register)
                ),
                "this word is not in the function's own frame",
            ),
            Kind::EarlyResult => text(
                format!("`{name}` reads the slot of its result before it has stored one"),
                "the caller has only made room here",
            ),
            Kind::Uneven { words: [usual, odd] } => text(
                "the recursion never ends, and a path through it leaves the stack uneven".into(),
                format!(
                    "the caller has {} on the stack here at first, and {odd} later",
                    count(usual, "word")
                ),
            ),
            Kind::Unpushed { stated, pushed } => text(
                format!(
                    "the call of `{name}` hands over {}, but only {pushed} can be",
                    count(stated, "word")
                ),
                format!("the caller has {} of its own on the stack here", count(pushed, "word")),
            ),
            Kind::Clobbered { change, loss, returned } => self.clobbered(change, loss, returned),
            Kind::RestoredByLuck { register } => text(
                format!(
                    "`{name}` restores `{}` from a word that it was not saved in",
                    state.register_name(register)
                ),
                "nothing has been stored there, so the value is right only by luck",
            ),
            Kind::Trespass { trespass, pointer, address, access } => {
                self.trespass(trespass, pointer, address, access)
            }
            Kind::Unreliable { origin, value } => {
                let shown = match origin.register() {
                    Some(register) => {
                        show_in(state, register, value, |it| state.registers.value(it))
                    }
                    None => state.show_word(value),
                };
                let mut text = self.unreliable(origin, &shown);
                if self.breach.cause.address != state.user_moment().address {
                    text = text.and(state.user_moment().address, "and its value is used here");
                }
                text
            }
            Kind::SameArguments => text(
                format!("`{name}` calls itself with the same arguments again and again"),
                "this passes on the ones that it got",
            ),
            Kind::Slip(slip) => self.slip(slip),
        }
    }

    /// The function's last write to `register`, unless that is the one to blame, or a call.
    fn failed_restore(&self, register: Register) -> Option<Address> {
        let (state, last) = (self.state, self.state.registers[register]);
        let at = last.written.address;
        let is_call = |at| matches!(state.outline.flow(at), Some(Flow::Call(_)));
        let is_restore = last.writer == state.calls.current.serial
            && at != self.breach.cause.address
            && !is_call(at)
            && state.outline.listing().delay_slots.is_empty();
        is_restore.then_some(at)
    }

    fn stray_return(&self, target: Address, loss: Loss) -> Text {
        let (state, outline) = (self.state, &self.state.outline);
        let (name, culprit) = (&state.function().name, outline.cite(self.breach.cause.address));
        let link =
            state.convention.platform.link_register.map_or("", |link| state.register_name(link));
        let meant = match state.depth() {
            0 => "instead of ending the program".into(),
            _ => format!("instead of to {}", outline.place(state.calls.current.return_address)),
        };
        let astray = format!("this returns to {} {meant}", outline.place(target));
        let lost = format!("the return address of `{name}` is lost here");
        let text = match loss {
            Loss::SaveOverwritten => text(
                format!("the saved return address of `{name}` was overwritten by {culprit}"),
                lost,
            ),
            Loss::NeverSaved
                if let Some(register) = state.convention.platform.link_register
                    && let Some(restore) = self.failed_restore(register) =>
            {
                let message = format!(
                    "`{link}` was overwritten by {culprit} before an `sw` stored it in the frame"
                );
                text(message, lost).and(restore, "so this cannot bring it back")
            }
            Loss::NeverSaved => {
                text(format!("`{link}` was overwritten by {culprit} and never saved"), lost)
            }
            Loss::SavedOffStack => text(
                format!(
                    "`{link}` is saved in one word for all calls, not in the frame of `{name}`"
                ),
                lost,
            ),
            Loss::NotRestored(change) => text(
                format!("`{link}` was overwritten by {} and not restored", outline.cite(change)),
                "it is saved here, and never loaded again",
            )
            .and(change, lost),
            Loss::WrongWord { loaded, saved } => text(
                format!("`{link}` is restored from a word that it was not saved in"),
                self.wrong_word(loaded, saved),
            ),
            Loss::Unknown if state.depth() == 0 => {
                return text("the main program returns, but nothing called it".into(), astray);
            }
            Loss::Unknown => {
                return text(
                    format!("`{name}` returns to an address that its call did not leave"),
                    astray,
                );
            }
        };
        let link =
            state.convention.platform.link_register.filter(|_| loss == Loss::SaveOverwritten);
        let text = match link.and_then(|link| state.calls.save_at(state.depth(), link)) {
            Some(save) => text.and(save.at.address, "it is saved here, in the same word"),
            None => text,
        };
        text.and(outline.listing().jump_site(state.now.address), astray)
    }

    fn wrong_word(&self, loaded: Address, saved: Option<Address>) -> String {
        let state = self.state;
        let Some(saved) = saved else {
            return "nothing has saved it, in this word or in any other".into();
        };
        let distance = state.shadow.slot(loaded) - state.shadow.slot(saved);
        format!(
            "this loads from {} {} where it was saved",
            count(distance.abs(), "word"),
            if loaded > saved { "above" } else { "below" }
        )
    }

    fn runs_on(&self, next: Address) -> Text {
        let (state, outline) = (self.state, &self.state.outline);
        let name = &state.function().name;
        let cause = self.breach.cause.address;
        let goes_to_next = [Flow::Jump(Some(next)), Flow::Branch(Some(next))];
        let at_cause = match outline.flow(cause) {
            _ if state.depth() == 0 => "nothing ends the program after this",
            Some(flow) if goes_to_next.contains(&flow) => {
                "no return follows the label that this goes to"
            }
            _ => "nothing returns after this",
        };
        if next == outline.listing().end {
            return text(
                format!("`{name}` runs off the end of the program without returning"),
                at_cause,
            );
        }
        let other = outline.name_at(next);
        text(format!("`{name}` runs on into `{other}`"), at_cause)
            .and(next, format!("`{other}` starts here, without being called"))
    }

    fn imbalance(&self, excess: i64, shown_by: Evidence) -> Text {
        let (state, activation) = (self.state, &self.state.calls.current);
        let (name, words, stack) =
            (&state.function().name, count(excess.abs(), "word"), &state.shadow.stack);
        let amount = format!("{words} too {}", if excess > 0 { "many" } else { "few" });
        let detail = match shown_by {
            Evidence::ShiftedRestore => {
                let message =
                    format!("`{name}` has {amount} on the stack when it restores its registers");
                return text(message, "so each register gets the wrong word here");
            }
            Evidence::FailedReturn => "this removes more values than the caller pushed".into(),
            Evidence::OwnWords { own: own @ ..0, .. } => {
                format!("{} more than `{name}` pushed are gone by now", count(-own, "word"))
            }
            Evidence::OwnWords { own, wanted } => {
                let wanted = if wanted == 0 { "none".into() } else { format!("exactly {wanted}") };
                format!(
                    "`{name}` has {} of its own on the stack here, and must have {wanted}",
                    count(own, "word")
                )
            }
            Evidence::Pointer => {
                let show = |height| state.outline.show_address(stack.pointer_at(height) as Address);
                let (pointer, height) = (state.register_name(stack.pointer), state.shadow.height);
                format!(
                    "`{pointer}` ends up as {}, and must be {}",
                    show(height),
                    show(height - excess)
                )
            }
        };
        let mut text = text(format!("`{name}` returns with {amount} on the stack"), detail);
        let last_move = state.registers[stack.pointer];
        if matches!(shown_by, Evidence::Pointer)
            && last_move.writer == activation.serial
            && state.convention.platform.link_register.is_some()
        {
            text = text.and(last_move.written.address, "it was last moved here");
        }
        if state.depth() == 0 {
            return text;
        }
        match activation
            .extent
            .values
            .filter(|_| state.convention.removes_arguments == Party::Callee)
        {
            Some(values) => text.and(
                activation.called.address,
                format!("called here, with {}", count(values, "value")),
            ),
            None => text.and(activation.called.address, "called here"),
        }
    }

    fn clobbered(&self, change: Change, loss: Loss, returned: Address) -> Text {
        let state = self.state;
        let register = whole(state, change.register);
        let (function, name) = (&state.function().name, state.register_name(register));
        let now = |register| state.registers.value(register);
        let on_entry =
            |register| state.calls.change_of(register).map_or(now(register), |it| it.old);
        let before = show_in(state, register, on_entry(register), on_entry);
        let after = show_in(state, register, now(register), now);
        let overwritten = format!("the caller's `{name}`, {before}, is overwritten here");
        let text = match loss {
            Loss::Unknown => {
                let message = format!("the call to `{function}` does not restore `{name}`");
                return text(
                    message,
                    format!("`{name}` is {before} before this, and {after} after it"),
                );
            }
            Loss::NeverSaved => {
                let message = format!("`{function}` changes `{name}` and does not restore it");
                let is_from_stack = (state.registers[change.register].source)
                    .is_some_and(|from| state.shadow.get(state.shadow.slot(from)).is_some());
                match self.failed_restore(change.register).filter(|_| is_from_stack) {
                    Some(load) => text(message, overwritten)
                        .and(load, "this cannot bring it back, as it was not saved before that"),
                    None => text(message, overwritten),
                }
            }
            Loss::NotRestored(change) => text(
                format!("`{function}` saves `{name}`, but returns with another value in it"),
                "it is saved here, and never loaded again",
            )
            .and(change, overwritten),
            Loss::SavedOffStack => text(
                format!("`{function}` saves `{name}` in one word for all calls, not in its frame"),
                overwritten,
            ),
            Loss::SaveOverwritten => text(
                format!("the word in which `{function}` saved `{name}` is overwritten"),
                overwritten,
            ),
            Loss::WrongWord { loaded, saved } => {
                let message = match state.shadow.cell(state.shadow.slot(loaded)).holds {
                    Some(Link::Saved(other)) if other != change.register => format!(
                        "`{function}` restores `{name}` from the word in which it saved `{}`",
                        state.register_name(other)
                    ),
                    _ => format!(
                        "`{function}` restores `{name}` from a word that it was not saved in"
                    ),
                };
                text(message, self.wrong_word(loaded, saved))
            }
        };
        text.and(returned, format!("it returns with {after} in `{name}`"))
    }
}
