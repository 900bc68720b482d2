//! The registers that have a part in the innermost call, apart from those that hold its variables.

use machine::convention::{Link, Location, Value};
use machine::{Address, Buffers, Flow, Observer, Place, Register, Stop, Word};

use super::rows::{self, Row};
use super::{View, roles};
use crate::passing::Part;
use crate::role::Role;
use crate::variables::{Located, Site};
use crate::words::show_in;

/// `taken` are the rows of its variables.
pub fn rows(view: &View, taken: &[Row]) -> Vec<Row> {
    let (state, depth) = (view.state, view.state.depth());
    let is_free = |register| taken.iter().all(|row| row.place != Some(Place::Register(register)));
    let mut rows = Vec::new();
    if let Some(link) = state.convention.platform.link_register {
        let word = view.machine.register(link);
        if word as Address == state.calls.current.return_address {
            let (role, name) =
                (roles::of_link(state, depth, Link::ReturnAddress), state.register_name(link));
            rows.push(Row::new(
                Some(Place::Register(link)),
                name.into(),
                role,
                Value::Number(word.into()),
                state.show_word(word),
            ));
        }
    }
    let ty = state.function().ty(0);
    let placement = state.convention.place(&ty, &[]);
    if placement.result_pointer.is_some() {
        return rows;
    }
    let mut parts = Vec::new();
    for piece in &placement.result {
        match piece.location {
            Location::Register(it) if is_free(it) => parts.push(Part {
                offset: piece.offset,
                size: piece.size,
                place: Place::Register(it),
            }),
            _ => return rows,
        }
    }
    if let Some(Part { place: Place::Register(first), .. }) = parts.first()
        && holds_result(view, *first)
    {
        let result = Located::new(None, ty.result, Role::Result, Site::Parts(parts));
        rows.extend(rows::variable(view, depth, &result));
    }
    rows
}

/// Whether what is in `register` now is what the function is about to return. Until then it is
/// scratch like any other.
fn holds_result(view: &View, register: Register) -> bool {
    const LONGEST_EPILOGUE: u64 = 48;
    let (state, listing) = (view.state, view.state.outline.listing());
    if state.is_untouched(register) || view.checker.is_stale(register) {
        return false;
    }
    // Only a straight way to the return is worth a copy of the machine.
    let (mut next, mut steps) = (view.machine.pc(), 0);
    loop {
        next = match state.outline.flow(next) {
            Some(Flow::Return) => break,
            Some(Flow::Next) if steps < LONGEST_EPILOGUE => {
                listing.address(listing.index(next) + 1)
            }
            Some(Flow::Jump(Some(target))) if steps < LONGEST_EPILOGUE => target,
            _ => return false,
        };
        steps += 1;
    }
    let mut watch = Rewritten { register, is_rewritten: false };
    let stop = view.machine.fork().observe(&mut Buffers::new(""), &mut watch, steps + 1);
    !watch.is_rewritten && !matches!(stop, Stop::Faulted(_))
}

struct Rewritten {
    register: Register,
    is_rewritten: bool,
}

impl Observer for Rewritten {
    fn write(&mut self, place: Place, _: Word) {
        self.is_rewritten |= place == Place::Register(self.register);
    }

    fn copy(&mut self, _: Place, to: Place, value: Word) {
        self.write(to, value);
    }
}

impl View<'_> {
    /// What a register holds, as its kind of register is read; `?` if nothing has set it.
    pub fn show_register(&self, register: Register) -> String {
        show(self, register)
    }
}

fn show(view: &View, register: Register) -> String {
    let (state, platform, word) =
        (view.state, view.state.convention.platform, view.machine.register(register));
    let contents = state.registers[register];
    if contents.writer == 0 && word == 0 && platform.working.contains(register)
        || view.checker.is_unset(state, Place::Register(register))
    {
        return "?".into();
    }
    if state.roles.pointers.contains(register) && platform.link_register.is_none() {
        return state.outline.show_address(word as Address);
    }
    show_in(state, register, word, |high| view.machine.register(high))
}
