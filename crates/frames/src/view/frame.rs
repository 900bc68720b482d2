//! One call's frame: its variables wherever they live, and every other word of its part of the stack.

use std::ops::Range;

use machine::convention::Type;
use machine::{Address, Place};

use super::rows::{self, Row};
use super::{View, registers, roles};
use crate::Invocation;
use crate::passing::Passing;
use crate::role::Role;
use crate::state::State;
use crate::variables::{Located, Site};

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub invocation: Invocation,
    /// Oldest first.
    pub slots: Vec<Row>,
    /// What lives in registers, or anywhere else but in these slots.
    pub registers: Vec<Row>,
}

/// Calls that have the same one keep their variables in the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameId {
    pub depth: usize,
    function: u32,
    entry: i32,
}

impl FrameId {
    pub(crate) fn of(state: &State, depth: usize) -> Option<Self> {
        let call = state.calls.at(depth);
        let id = Self { depth, function: call.function, entry: call.extent.entry };
        (depth <= state.depth()).then_some(id)
    }
}

impl View<'_> {
    /// The frame of the open call at `depth`. Every variable is in it. Of the other words, the
    /// middle ones are left out if there would be more than `most_rows`.
    pub fn frame(&self, depth: usize, most_rows: usize) -> Frame {
        draw(self, depth, most_rows)
    }

    /// What `name` means in that frame: a variable, or an element or a field of one. It is drawn at
    /// its home, the place where the function's body keeps it.
    pub fn home_of(&self, depth: usize, name: &str) -> Option<Row> {
        let mut visible = self.variables(depth).into_iter().filter(|it| !it.is_hidden);
        visible.find_map(|variable| rows::named(self, depth, &variable.at_home(), name))
    }

    /// The variable with this `name` and `home` as it is now, if it is in scope.
    pub fn variable(&self, depth: usize, name: &str, home: Place) -> Option<Row> {
        let is_it = |variable: &Located| {
            let row = rows::named(self, depth, &variable.at_home(), name);
            row.is_some_and(|row| row.place == Some(home))
        };
        rows::named(self, depth, &self.variables(depth).into_iter().find(is_it)?, name)
    }
}

fn draw(view: &View, depth: usize, most_rows: usize) -> Frame {
    let (state, shadow) = (view.state, &view.state.shadow);
    let extent = extent(view, depth);
    let (mut slots, mut elsewhere, mut taken) = (Vec::new(), Vec::new(), Vec::new());
    for variable in view.variables(depth) {
        let rows = rows::variable(view, depth, &variable);
        match variable.site {
            Site::Memory(first) | Site::Stale(first) if extent.contains(&shadow.slot(first)) => {
                taken.push(slots_of(view, first, &variable.ty));
                slots.extend(rows);
            }
            _ => elsewhere.extend(rows),
        }
    }

    for (lent, first) in lent_to_callee(view, depth) {
        let own = slots_of(view, first, &lent.ty);
        let is_free = taken.iter().all(|it| it.end <= own.start || own.end <= it.start);
        if is_free && extent.start <= own.start && own.end <= extent.end {
            taken.push(own);
            slots.extend(rows::lent(view, depth, &lent));
        }
    }

    // A lab's case shows only what it has handed over.
    let is_case = depth == 0 && state.case.is_some();
    let others = if is_case { Vec::new() } else { gaps(extent.clone(), taken) };
    let count = others.iter().map(|gap| gap.end - gap.start).sum::<i64>() as usize;
    let (kept, others) = (count.min(most_rows), others.into_iter().flatten());
    for slot in others.clone().take(kept * 2 / 3).chain(others.rev().take(kept - kept * 2 / 3)) {
        let mut row = rows::word(view, depth, slot, roles::of(state, depth, slot));
        if row.role == Role::Result && state.function_at(depth).compiled.is_none() {
            row.name.clone_from(&state.function_at(depth).signature.result_name);
        }
        slots.push(row);
    }
    slots.sort_by_key(|row| {
        i64::from(row.address().unwrap_or(0)) * i64::from(shadow.stack.stride.signum())
    });
    if shadow.stack.stride < 0 {
        slots.iter_mut().for_each(|row| row.parts.reverse());
    }
    if kept < count {
        slots = without_idle_rows(slots);
        let mut next = extent.start;
        for row in &mut slots {
            let own = slots_of(view, row.address().unwrap_or(0), &row.ty);
            (row.skipped, next) = ((own.start - next).max(0) as u64, next.max(own.end));
        }
    }

    if depth == state.depth() && depth > 0 {
        elsewhere.extend(registers::rows(view, &elsewhere));
    }
    Frame { invocation: view.invocation(depth), slots, registers: elsewhere }
}

/// Leaves only the first and the last of each long run of unused words.
fn without_idle_rows(slots: Vec<Row>) -> Vec<Row> {
    let is_idle = |row: &Row| row.role == Role::Unused && row.pointers.is_empty();
    let mut rows = Vec::new();
    for run in slots.chunk_by(|a, b| is_idle(a) && is_idle(b)) {
        match run {
            [first, _, _, .., last] => rows.extend([first.clone(), last.clone()]),
            _ => rows.extend_from_slice(run),
        }
    }
    rows
}

/// What the call that the frame at `depth` is making may keep in that frame, each with its address.
fn lent_to_callee(view: &View, depth: usize) -> Vec<(Located, Address)> {
    let mut lent = Vec::new();
    if depth == view.state.depth() {
        return lent;
    }
    let Some(passing) = Passing::of(view.state, depth + 1) else { return lent };
    if let Some(first) = passing.result_address() {
        let ty = passing.ty.result.clone();
        lent.push((Located::new(None, ty, Role::RoomForResult, Site::Memory(first)), first));
    }
    let is_copy = |number: u32| passing.placement.arguments[number as usize - 1].is_by_reference;
    for variable in view.variables(depth + 1) {
        let Site::Memory(first) = variable.site else { continue };
        let role = match variable.role {
            Role::ExtraArgument(number) => Role::PassedExtra(number),
            Role::Argument(number) if is_copy(number) => Role::CopyFor,
            _ => continue,
        };
        lent.push((Located { role, ..variable }, first));
    }
    lent
}

/// Those that a value at `first` lies in.
fn slots_of(view: &View, first: Address, ty: &Type) -> Range<i64> {
    let last = first.wrapping_add(view.layout().size(ty).max(1) - 1);
    let [first, last] = [first, last].map(|address| view.state.shadow.slot(address));
    first.min(last)..first.max(last) + 1
}

/// The slots that the frame at `depth` shows.
fn extent(view: &View, depth: usize) -> Range<i64> {
    let (state, height) = (view.state, view.state.shadow.height);
    let top =
        if depth == state.depth() { height } else { state.calls.at(depth + 1).extent.base.into() };
    let top = top.min(height).clamp(0, state.shadow.stack.capacity.into());
    i64::from(state.calls.at(depth).extent.base).clamp(0, top)..top
}

/// The stretches of `extent` that are not `taken`.
fn gaps(extent: Range<i64>, mut taken: Vec<Range<i64>>) -> Vec<Range<i64>> {
    taken.sort_by_key(|stretch| stretch.start);
    let (mut gaps, mut next) = (Vec::new(), extent.start);
    for stretch in taken.into_iter().chain(std::iter::once(extent.end..extent.end)) {
        if stretch.start > next {
            gaps.push(next..stretch.start);
        }
        next = next.max(stretch.end);
    }
    gaps
}
