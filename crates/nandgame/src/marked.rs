//! The events of macros: the calls, returns and named words that an instruction's mark tells of.

use machine::fusion::Went;
use machine::{Address, Call, Observer};

use crate::convention::SCREEN;
use crate::execute::{Bus, Core, SP_CELL, TARGET_CELL, cell_of};
use crate::fault::Cause;
use crate::rom::{Mark, Opening, Rom, Slot, Transfer};

/// Runs one instruction, between the events that its mark calls for. Gives the next one's address.
#[inline(always)]
pub fn step<B: Bus<Refusal: From<Cause>>, O: Observer + ?Sized>(
    core: &mut Core,
    address: u16,
    slot: &Slot,
    rom: &Rom,
    bus: &mut B,
    observer: &mut O,
) -> Result<u16, B::Refusal> {
    let mut is_return = false;
    if let Some(mark) = &slot.mark {
        open(core, mark, observer)?;
        is_return = mark.jump == Some(Transfer::Leave) && core.would_jump(slot.instruction);
        if is_return {
            // A player's CALL may put its return label anywhere after its jump.
            observer.leave(rom.mark(core.a).tail.map_or(core.a, |tail| tail.start).into(), true);
        }
    }
    let went = core.execute(slot.instruction, is_return, bus, observer)?;
    let next = match went {
        Went::On => address.wrapping_add(1),
        Went::To(target) => target as u16,
    };
    if let Some(mark) = &slot.mark {
        if mark.jump == Some(Transfer::Enter) && went != Went::On {
            observer.enter(Address::from(address) + 1);
        } else if mark.tail.is_some_and(|tail| tail.end == next)
            || (is_return && ends_call_without_tail(rom, next))
        {
            observer.resume();
        }
    }
    Ok(next)
}

/// Checks and announces the expansion that starts here, if one does.
#[inline(always)]
fn open<O: Observer + ?Sized>(core: &Core, mark: &Mark, observer: &mut O) -> Result<(), Cause> {
    let sp = core.cell(SP_CELL);
    if mark.needs_stack && sp == 0 {
        return Err(Cause::NoStack);
    }
    match mark.opens {
        Some(Opening::Call { .. } | Opening::CallPointer { .. }) if u32::from(sp) >= SCREEN => {
            return Err(Cause::CallOnFullStack { sp });
        }
        Some(Opening::Call { target, values }) => {
            observer.call(Call { target: target.into(), values: values.map(u32::from), links: 0 });
        }
        Some(Opening::CallPointer { values }) => {
            let target = core.cell(TARGET_CELL).into();
            if target == 0 {
                return Err(Cause::NullCall);
            }
            observer.call(Call { target, values: values.map(u32::from), links: 0 });
        }
        Some(Opening::Reach { pointer, index, access }) => {
            let base = cell_of(pointer).map_or(0, |cell| core.cell(cell));
            observer.reach(pointer, base.wrapping_add(index).into(), access);
        }
        None => {}
    }
    Ok(())
}

/// Whether `address` follows a CALL whose jump is its last instruction.
fn ends_call_without_tail(rom: &Rom, address: u16) -> bool {
    rom.mark(address).tail.is_none()
        && rom.mark(address.wrapping_sub(1)).jump == Some(Transfer::Enter)
}
