//! Puts a breach into words, for someone who writes assembly.

use machine::convention::{Link, Party};
use machine::{Access, Address, Flow, Register, SlipKind};
use syntax::text::count;

use super::breach::{Breach, Evidence, Kind, Loss, Origin, Trespass};
use super::{advice, c};
use crate::Finding;
use crate::invocation::chain;
use crate::pointers::name_at;
use crate::state::{Change, State};
use crate::variables::offset;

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
                let mut text = self.unreliable(origin, &state.show_word(value));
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

    fn slip(&self, slip: SlipKind) -> Text {
        let name = |register| self.state.register_name(register);
        match slip {
            SlipKind::TwoNames { other } => text(
                "two names have the same offset, and the word beside theirs is never used".into(),
                "this names a word of the frame",
            )
            .and(other, "this names the same one"),
            SlipKind::MissedLocal { store } => text(
                "a word that is no variable is read, and the local beside it never is".into(),
                "this misses the locals by one word",
            )
            .and(store, "nothing reads what is stored here"),
            SlipKind::Underflow => text(
                "more values are popped than have been pushed".into(),
                "the stack has too few working values for this",
            ),
            SlipKind::ResultLeft { call } => text(
                "the result of a call is left on the stack".into(),
                "this register does not hold it",
            )
            .and(call, "nothing pops the result of this call"),
            SlipKind::ResultDropped { call, register } => text(
                "what is computed from the result of a recursive call is never returned".into(),
                format!("this value of `{}` is lost", name(register)),
            )
            .and(call, "the inner result comes from here"),
            SlipKind::ArgumentLost { call, register } => text(
                format!("`{}` is used after a recursive call that has changed it", name(register)),
                "it holds the argument of the innermost call by now",
            )
            .and(call, format!("this call need not preserve `{}`", name(register))),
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
                    "`{link}` was overwritten by {culprit} before the whole of it was stored in the frame"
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
        let at_cause = format!(
            "nothing {} after this",
            if state.depth() == 0 { "ends the program" } else { "returns" }
        );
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
        let (function, name) = (&state.function().name, state.register_name(change.register));
        let (before, after) =
            (state.show_word(change.old), state.show_word(state.registers.value(change.register)));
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

    fn trespass(
        &self,
        trespass: Trespass,
        pointer: Register,
        address: Address,
        access: Access,
    ) -> Text {
        let (state, activation) = (self.state, &self.state.calls.current);
        let holds = match state.shadow.cell(state.shadow.slot(address)).holds {
            Some(Link::ReturnAddress) => "holds a return address".into(),
            Some(Link::Saved(register)) => {
                format!("holds a saved `{}`", state.register_name(register))
            }
            Some(Link::ScopeSize) => "holds the size of a scope".into(),
            Some(Link::ResultSlot | Link::Home(_)) | None => "is not its own".to_string(),
        };
        let (place, why) = match trespass {
            Trespass::PointerNotSet => {
                let (name, pointer) = (&state.function().name, state.register_name(pointer));
                return text(
                    format!("`{name}` uses `{pointer}` without setting it"),
                    format!("`{pointer}` is to be set as the function starts"),
                )
                .and(state.now.address, "this reaches into its caller's frame");
            }
            Trespass::FreeStack => ("beyond the top of the stack", "is not allocated".into()),
            Trespass::Linkage => ("the linkage of its own call", holds),
            Trespass::Caller => ("its caller's part of the stack", holds),
            Trespass::PastArguments => {
                let values =
                    count(activation.extent.values_end - activation.extent.values_start, "value");
                ("past its arguments", format!("{holds}; the call handed over {values}"))
            }
            Trespass::NoScope => {
                let message = format!("`{}` is called without a scope", state.function().name);
                return text(message, "no scope is opened for this call")
                    .and(state.now.address, "so this reaches into its caller's");
            }
            Trespass::PastLocals => (
                "past its locals",
                format!(
                    "{holds}; it declares {}",
                    count(state.function().reserved_locals, "local")
                ),
            ),
        };
        let verb = if access == Access::Write { "writes" } else { "reads" };
        text(
            format!(
                "`{}` {verb} {place}, through `{}`",
                state.function().name,
                state.register_name(pointer)
            ),
            format!("the word at {} {why}", state.outline.show_address(address)),
        )
    }

    fn unreliable(&self, origin: Origin, value: &str) -> Text {
        let state = self.state;
        let (name, function) =
            (|it| state.register_name(it), |number: u32| &state.functions[number].name);
        let by_chance = format!("it happens to hold {value}");
        match origin {
            Origin::AfterCall { register, call, changed: None } => text(
                format!("`{}` is used after a call that may have changed it", name(register)),
                format!("it is still {value}, but only because the callee never changes it"),
            )
            .and(call, format!("this call need not preserve `{}`", name(register))),
            Origin::AfterCall { register, call, changed: Some(change) } => {
                let text = text(
                    format!("`{}` is used after a call that has changed it", name(register)),
                    by_chance,
                )
                .and(call, format!("this call need not preserve `{}`", name(register)));
                let span = |at| state.outline.listing().span(at);
                match state.outline.origin(change) {
                    None if span(change) == span(call) => {
                        text.and(change, "its own expansion uses that register")
                    }
                    None => text.and(change, "it is changed here"),
                    Some(_) => text,
                }
            }
            Origin::NoResult { register, call } => text(
                format!("`{}` is used after a call that left no result in it", name(register)),
                by_chance,
            )
            .and(call, format!("this call returns without setting `{}`", name(register))),
            Origin::OnEntry { register, function: number } => text(
                format!("`{}` uses `{}` before setting it", function(number), name(register)),
                match self.breach.is_harmless {
                    true => {
                        format!("it is {value}, as a caller left it, but no argument travels there")
                    }
                    false => by_chance,
                },
            ),
            Origin::NeverPassed { register, call } => text(
                format!(
                    "`{}` reads an argument from `{}`, which its caller never set",
                    state.function().name,
                    name(register)
                ),
                by_chance,
            )
            .and(call, format!("`{}` is not set before this call", name(register))),
            Origin::Unwritten { address, function: number, .. } => {
                let (call, word) = (&state.calls.current, self.describe(address));
                let message =
                    format!("`{}` reads {word} before anything is stored there", function(number));
                match call.extent.has_argument(state.shadow.slot(address)) {
                    true => text(message, by_chance)
                        .and(call.called.address, "this call hands it over unset"),
                    false => text(message, by_chance),
                }
            }
            Origin::NoResultOnStack { function: number, .. } => text(
                format!("`{}` returns without a result, but its caller uses one", function(number)),
                format!("nothing has given it one by now, so the caller gets {value}"),
            ),
            Origin::HomeSpace { register, function: number, store } => text(
                format!(
                    "a value is kept in the home space of `{}` during a call",
                    function(number)
                ),
                format!("this loads {value}, not what was stored"),
            )
            .and(
                store,
                format!("`{}` may store `{}` there, and does", function(number), name(register)),
            ),
            Origin::ReturnAddress { function: number } => text(
                format!("`{}` computes with its own return address", function(number)),
                format!("this takes the word that holds it, {value}"),
            ),
            Origin::Clobbered { .. } => {
                text("a register that a callee has changed is used".into(), by_chance)
            }
        }
    }

    /// "`sum` at 1(FP)", or as much as is known of the word at `address`.
    fn describe(&self, address: Address) -> String {
        let (state, slot) = (self.state, self.state.shadow.slot(address));
        if !(state.calls.current.extent.base.into()..state.shadow.height).contains(&slot) {
            return format!("the stack word at {}", state.outline.show_address(address));
        }
        let offset = offset(state, state.depth(), address);
        match name_at(state, state.now.address, address) {
            Some(name) => format!("`{}` at {offset}", syntax::text::excerpt(&name, 40)),
            None if state.shadow.cell(slot).unset != crate::state::WHOLE_WORD => {
                format!("the byte at {offset}")
            }
            None => format!("the word at {offset}"),
        }
    }
}
