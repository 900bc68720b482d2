//! Puts a breach into words for someone who writes C, and has never seen the registers.

use machine::Place;
use machine::convention::Link;
use syntax::text::excerpt;

use super::breach::{Breach, Kind, Origin};
use crate::pointers::name_at;
use crate::state::State;
use crate::variables::{Site, variables};
use crate::{Finding, Rule};

const OVERRUN: &str = "an index or a pointer has gone outside its array: check the bounds of the loop, and that the array is long enough";
const UNSET: &str =
    "a local variable starts with whatever was there before: give it a value first, on every path";
const NO_RESULT: &str = "end every path through the function with `return` and a value";
const MISMATCH: &str =
    "the call and the function must agree: check the prototype, and the arguments of the call";

/// Fills in the words of `finding`, if the instruction to blame was compiled from C. Says whether it was.
pub fn reword(breach: &Breach, state: &State, finding: &mut Finding) -> bool {
    let (outline, cause) = (&state.outline, breach.cause.address);
    if outline.origin(cause).is_none() {
        return false;
    }
    let (function, now) = (finding.function.clone(), state.user_moment().address);
    let (message, at_cause, help) = match breach.kind {
        Kind::Overrun { link: Link::Home(_), .. } => (
            format!("a store goes past its variable, and out of the frame of `{function}`"),
            "this is the store".into(),
            OVERRUN,
        ),
        Kind::Overrun { link, victim } => {
            let what =
                if link == Link::ReturnAddress { "the return address" } else { "a saved register" };
            let victim = &state.functions[victim].name;
            let message =
                format!("a store goes past its variable, and overwrites {what} of `{victim}`");
            finding.remarks.push((now, "the damage shows here".into()));
            (message, "this is the store".into(), OVERRUN)
        }
        Kind::Unreliable {
            origin: Origin::NoResult { .. } | Origin::NoResultOnStack { .. },
            value,
        } => (
            "the result of a call is used, but the function ended without giving one".into(),
            format!("it happens to be {}", state.show_word(value)),
            NO_RESULT,
        ),
        Kind::Unreliable { origin, value } => {
            let name = match origin {
                Origin::Unwritten { address, .. } => name_at(state, cause, address),
                Origin::AfterCall { register, .. } | Origin::OnEntry { register, .. } => {
                    let in_register = |site: &Site| matches!(site, Site::Parts(parts) if parts[0].place == Place::Register(register));
                    variables(state, state.user_depth(), cause)
                        .into_iter()
                        .find(|it| in_register(&it.site))
                        .and_then(|it| it.name)
                }
                _ => None,
            };
            let name = name.map_or("a variable".into(), |name| format!("`{}`", excerpt(&name, 40)));
            finding.rule = Rule::Uninitialised;
            finding.is_harmless = false;
            finding.remarks.push((now, "and its value is used here".into()));
            (
                format!("`{function}` uses {name} before it has a value"),
                format!("it happens to be {}", state.show_word(value)),
                UNSET,
            )
        }
        Kind::Trespass { access, .. } => {
            let verb = if access == machine::Access::Write { "writes" } else { "reads" };
            (
                format!("`{function}` {verb} outside its own variables"),
                "this is the access".into(),
                OVERRUN,
            )
        }
        Kind::WrongCount { callee, .. } => {
            let message = format!(
                "the call of `{}` does not pass what that function takes",
                state.functions[callee].name
            );
            (message, "this is the call".into(), MISMATCH)
        }
        _ => (
            format!("the frame of `{function}` has been damaged, so it cannot return properly"),
            "the damage shows here".into(),
            OVERRUN,
        ),
    };
    finding.remarks.retain(|&(at, _)| outline.span(at) != outline.span(cause));
    finding.remarks.insert(0, (cause, at_cause));
    (finding.message, finding.help) = (message, help);
    true
}
