//! What is allowed in C, but hardly meant.

use std::collections::HashSet;

use syntax::{Diagnostic, Diagnostics};

use crate::ir::{Function, Label, Program, Step};
use crate::token::quoted;

pub fn warnings(program: &Program) -> Vec<Diagnostic> {
    let no_main = (!program.has_main()).then(|| {
        Diagnostic::unplaced("this file has no `main`, so running it does nothing")
            .help("add `int main(void) { ... }`, unless a lab is to call its functions")
    });
    let needs_result = |function: &&Function| !function.is_void && function.name.text != "main";
    let open_ended = program.functions.iter().filter(needs_result).filter(|it| reaches_end(it));
    let no_result = open_ended.map(|function| {
        let message = format!("{} can reach its end without a `return`", quoted(function.name));
        Diagnostic::new(function.closing_brace, message)
            .note("it then returns 0 here, and anything at all under other compilers")
    });
    no_main.into_iter().chain(no_result).take(Diagnostics::LIMIT).collect()
}

/// One pass is enough, since a loop is entered only from the top.
fn reaches_end(function: &Function) -> bool {
    let (mut is_reachable, mut reached) = (true, HashSet::<Label>::new());
    for (_, step) in &function.body[..function.body.len() - 1] {
        let (target, goes_on) = match step {
            Step::Return(_) => (None, false),
            Step::Jump(target) => (Some(target), false),
            Step::Branch { condition, when, target } => {
                let is_taken = condition.constant().map(|constant| (constant != 0) == *when);
                ((is_taken != Some(false)).then_some(target), is_taken != Some(true))
            }
            _ => (None, true),
        };
        reached.extend(target.filter(|_| is_reachable));
        let is_landing = matches!(step, Step::Label(label) if reached.contains(label));
        is_reachable = is_reachable && goes_on || is_landing;
    }
    is_reachable
}
