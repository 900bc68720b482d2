//! The words for an access to the wrong place, and for a value that is not what was meant.

use machine::convention::Link;
use machine::{Access, Address, Register, SlipKind};
use syntax::text::count;

use super::{Text, Wording, text};
use crate::checker::breach::{Origin, Trespass};
use crate::pointers::name_at;
use crate::variables::offset;

impl Wording<'_> {
    pub(super) fn slip(&self, slip: SlipKind) -> Text {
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
            SlipKind::ResultOverwritten { call, register } => text(
                "the result of a recursive call is overwritten before it is used".into(),
                format!("this replaces it in `{}`", name(register)),
            )
            .and(call, "the inner result comes from here"),
            SlipKind::ArgumentLost { call, register } => text(
                format!("`{}` is used after a recursive call that has changed it", name(register)),
                match self.state.convention.result_registers.first() == Some(&register) {
                    true => "it holds the result of that call by now, not the argument",
                    false => "it holds the argument of the innermost call by now",
                },
            )
            .and(call, format!("this call need not preserve `{}`", name(register))),
        }
    }

    pub(super) fn trespass(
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
        let (function, name) = (&state.function().name, state.register_name(pointer));
        let text = text(
            format!("`{function}` {verb} {place}, through `{name}`"),
            format!("the word at {} {why}", state.outline.show_address(address)),
        );
        let is_past_frame = trespass == Trespass::Caller
            && pointer == state.shadow.stack.pointer
            && state.convention.fixed_frames;
        if is_past_frame { self.with_frame_size(text) } else { text }
    }

    /// Says what the function has allocated by now, which is as often the mistake as the offset is.
    fn with_frame_size(&self, mut text: Text) -> Text {
        let (state, call) = (self.state, &self.state.calls.current);
        let (pointer, words) =
            (state.shadow.stack.pointer, state.shadow.height - i64::from(call.extent.entry));
        let bytes = count(words.abs() * i64::from(state.shadow.stack.stride.abs()), "byte");
        let last_move = state.registers[pointer];
        if last_move.writer != call.serial {
            text.at_cause += &match words {
                1.. => format!("; the frame has {bytes}"),
                _ => "; the function has no frame on this path".into(),
            };
            return text;
        }
        let remark = match words {
            1.. => format!("the frame has {bytes} after this"),
            0 => "the frame is freed here".into(),
            _ => format!(
                "this leaves `{}` {bytes} above where the call began; subtract to allocate",
                state.register_name(pointer)
            ),
        };
        text.and(last_move.written.address, remark)
    }

    pub(super) fn unreliable(&self, origin: Origin, value: &str) -> Text {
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
