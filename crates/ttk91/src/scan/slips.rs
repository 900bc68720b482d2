//! Mistakes with offsets and results that no single step of a run shows.

use machine::{Address, Flow, Naming, Slip, SlipKind, Word};

use super::code::{Reach, Routine};
use crate::instruction::{Instruction, Opcode, Reg};

/// `arity` is how many parameters the function has on the stack.
pub fn find(routine: &Routine, arity: Word) -> Option<Slip> {
    // Through an address, any word may be reached.
    if routine.reaches.iter().any(|reach| reach.takes_address) || routine.reaches_from_sp() {
        return None;
    }
    two_names(routine, arity).or_else(|| missed_local(routine)).or_else(|| result_left(routine))
}

fn two_names(routine: &Routine, arity: Word) -> Option<Slip> {
    let named = routine.reaches.iter().filter_map(|reach| {
        Some(Naming { at: reach.at as Address, name: reach.name?, offset: reach.offset })
    });
    let (parameters, locals) = (-1 - arity..-1, 1..=routine.freed());
    let is_unused = |offset| {
        (parameters.contains(&offset) || locals.contains(&offset))
            && routine.at(offset).next().is_none()
    };
    Slip::two_names(&named.collect::<Vec<_>>(), is_unused)
}

/// The locals lie between the saved FP and the saved registers, and a read one word off takes those.
fn missed_local(routine: &Routine) -> Option<Slip> {
    let last = Some(routine.freed()).filter(|&locals| locals > 0)?;
    let only = |offset, is_store| {
        let is_alike = routine.at(offset).all(|reach: &Reach| reach.is_store == is_store);
        routine.at(offset).next().filter(|_| is_alike).map(|reach| reach.at as Address)
    };
    [(1, 0), (last, last + 1)].into_iter().find_map(|(local, beside)| {
        let kind = SlipKind::MissedLocal { store: only(local, true)? };
        Some(Slip { at: only(beside, false)?, kind })
    })
}

/// After the main program's last call, a word that is left on the stack upsets no return.
fn result_left(routine: &Routine) -> Option<Slip> {
    let is_call = |(_, it): &&(usize, Instruction)| it.opcode == Opcode::Call;
    let &(call, instruction) = routine.body.iter().rfind(is_call)?;
    let Flow::Call(Some(callee)) = instruction.flow() else { return None };
    let after = routine.other(call as Address + 1);
    let &(next, user) = after.body.first()?;
    let leaves_stack_alone = after.body.iter().all(|(_, it)| {
        let names_pointer = |register| matches!(register, Some(Reg::Sp | Reg::Fp));
        it.flow() == Flow::Halt || !names_pointer(Some(it.rj)) && !names_pointer(it.ri)
    });
    let is_slip = next == call + 1
        && matches!(user.opcode, Opcode::Out | Opcode::Store)
        && leaves_stack_alone
        && routine.other(callee).stores_result();
    let kind = SlipKind::ResultLeft { call: call as Address };
    is_slip.then_some(Slip { at: next as Address, kind })
}
