//! How to mend a breach, for someone who writes assembly. What depends on the convention is in its file.

use machine::SlipKind;

use super::breach::{Breach, Kind, Origin};
use crate::Rule;
use crate::state::State;

pub fn help(breach: &Breach, state: &State) -> &'static str {
    let advice = &state.convention.wording.advice;
    match (breach.kind, breach.rule()) {
        (Kind::JumpForCall { .. }, _) => {
            "a jump leaves no return address: call a function with the machine's instruction for calls"
        }
        (Kind::CallForJump { .. }, _) => {
            "a call leaves a new return address: go to a label of the same function with a jump"
        }
        (Kind::ReturnByCall { .. }, _) if state.convention.platform.link_register.is_some() => {
            "`jalr` is a call, which leaves a new return address: return with `jr`"
        }
        (Kind::PastPrologue { .. }, _) => {
            "call a function at its first instruction, or its epilogue undoes what was never done; a loop needs a jump, not a call"
        }
        (Kind::TooFewRemoved { .. }, _) => {
            "in this convention a function removes all its arguments, as well as its own frame"
        }
        (Kind::MisplacedPointer { .. } | Kind::SavedInCaller { .. }, _) => {
            "count the words that the prologue has pushed by then; `callframe trace` draws the frame"
        }
        (Kind::EarlyResult, _) => {
            "the result's slot lies just before the first argument: check the offset, or store a value there first"
        }
        (Kind::Uneven { .. } | Kind::NoWayOut { .. }, _) => {
            "check that the base case returns, and does not run on into the recursive one"
        }
        (Kind::UnsavedPointer, _) => "save the registers on entry, or do not restore them",
        (Kind::RestoredByLuck { .. }, _) => &advice.preserved_register,
        (Kind::NoMain, _) => {
            "put the main program first, or label it `main`; an assembler with `.globl` may need that too"
        }
        (Kind::TailCall { .. }, _) => "call the function, and return when it has",
        (Kind::WrongCount { .. } | Kind::Unpushed { .. }, _) => {
            "push exactly what the function takes, and give the call the same number"
        }
        (Kind::SameArguments | Kind::Unreliable { origin: Origin::NeverPassed { .. }, .. }, _) => {
            "set every argument that the function reads, just before each call"
        }
        (Kind::Unreliable { origin: Origin::NoResultOnStack { .. }, .. }, _) => {
            "on every path, leave the result where the caller looks for it before returning"
        }
        (Kind::Unreliable { origin: Origin::HomeSpace { .. }, .. }, _) => {
            "the lowest words of a frame belong to the functions that it calls: keep values above them"
        }
        (Kind::Slip(slip), _) => slip_help(slip),
        (_, Rule::ReturnAddress) => &advice.return_address,
        (_, Rule::PreservedRegister) => &advice.preserved_register,
        (_, Rule::StaleRegister) => &advice.stale_register,
        (_, Rule::StackBalance) => &advice.stack_balance,
        (_, Rule::OutsideFrame) => &advice.outside_frame,
        (_, Rule::MissingReturn) => &advice.missing_return,
        (_, Rule::Uninitialised) => {
            "a new stack word holds whatever was there before: give it a value first, on every path"
        }
    }
}

fn slip_help(slip: SlipKind) -> &'static str {
    match slip {
        SlipKind::TwoNames { .. } => "give each argument and each local an offset of its own",
        SlipKind::MissedLocal { .. } => {
            "the locals lie between the saved frame pointer and the saved registers: check the offset"
        }
        SlipKind::Underflow => {
            "look for a missing push before this: each value that is popped, a result too, must have been pushed"
        }
        SlipKind::ResultLeft { .. } => "the result comes back on the stack: pop it after the call",
        SlipKind::ResultDropped { .. } => {
            "compute the result in the result register, and do not restore that one before returning"
        }
        SlipKind::ResultOverwritten { .. } => {
            "load the saved argument into another register, or move the result to one first"
        }
        SlipKind::ArgumentLost { .. } => {
            "store the argument in the frame before the call, and load it again afterwards"
        }
    }
}
