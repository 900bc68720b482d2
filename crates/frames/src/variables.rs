//! Where the variables of an open call live now. For C the compiler has said, and nothing is guessed.

use std::collections::HashSet;

use machine::convention::{Base, Home, Layout, Link, Party, Passed, Position, Type};
use machine::{Address, Place, Register, Variable};

use crate::compiled::{DebugFunction, DebugVariable};
use crate::passing::{Part, Passing};
use crate::role::Role;
use crate::state::{Handed, Moment, State};

#[derive(Clone, Debug)]
pub struct Located {
    pub name: Option<String>,
    pub ty: Type,
    pub role: Role,
    pub site: Site,
    /// What the pointers in it may have been made from.
    pub bases: Vec<Base>,
    /// For one of C: where the function's body keeps it, which may not be where it is now.
    pub home: Option<Site>,
    /// A variable of an inner block has taken its name.
    pub is_hidden: bool,
}

impl Located {
    pub fn new(name: Option<String>, ty: Type, role: Role, site: Site) -> Self {
        Self { name, ty, role, site, bases: Vec::new(), home: None, is_hidden: false }
    }

    pub fn at_home(&self) -> Self {
        Self { site: self.home.as_ref().unwrap_or(&self.site).clone(), ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    Memory(Address),
    /// In registers, or partly so.
    Parts(Vec<Part>),
    /// It lives in a register that a callee has saved, here, and taken for itself.
    Saved(Register, Address),
    /// Its words hold what they held before it was declared anew.
    Stale(Address),
    /// It had a value, which nothing holds any more.
    Lost,
    Nowhere,
}

/// Those of the call at `depth`, when the instruction at `next` is the next to run.
pub fn variables(state: &State, depth: usize, next: Address) -> Vec<Located> {
    match depth < state.depth() {
        true => variables_in_call(state, depth, state.calls.at(depth + 1).called.address),
        false => locate(state, depth, next, false),
    }
}

/// Those of the call at `depth`, during the call that it makes at `site` or just as that returns.
pub fn variables_in_call(state: &State, depth: usize, site: Address) -> Vec<Located> {
    locate(state, depth, site, true)
}

fn locate(state: &State, depth: usize, next: Address, is_calling: bool) -> Vec<Located> {
    let frame = Locator::new(state, depth, is_calling);
    if let (0, Some(case)) = (depth, &state.case) {
        let handed = |it: &Handed| {
            let site = Site::Memory(it.address);
            Located::new(Some(it.name.clone()), it.ty.clone(), Role::CaseData, site)
        };
        return case.iter().map(handed).collect();
    }
    let mut found = frame.unnamed_arguments();
    match &state.function_at(depth).compiled {
        Some(function) => found.extend(frame.compiled(function, next)),
        None => found.extend(frame.arguments().into_iter().chain(frame.locals())),
    }
    found
}

/// Where the call at `depth` keeps each argument that its `...` stands for, as a `va_list` goes
/// through them. They are numbered with the named ones, from 1.
pub fn extra_argument_addresses(state: &State, depth: usize) -> Vec<(usize, Address)> {
    let frame = Locator::new(state, depth, false);
    let Some(passing) = &frame.passing else { return Vec::new() };
    let mut found = Vec::new();
    for index in passing.ty.parameters.len()..passing.types.len() {
        let passed = &passing.placement.arguments[index];
        if let Site::Memory(address) = frame.site_of(passing, passed, Prefer::Stack) {
            found.push((index + 1, address));
        }
    }
    found
}

/// The height of the stack when the function at `depth` last ran.
pub fn own_height(state: &State, depth: usize) -> i64 {
    match depth < state.depth() {
        true => state.calls.at(depth + 1).extent.handed_over.into(),
        false => state.shadow.height,
    }
}

/// As the machine's programmers write it, in the frame at `depth`: `-2(FP)`.
pub fn offset(state: &State, depth: usize, address: Address) -> String {
    let (activation, slot) = (state.calls.at(depth), state.shadow.slot(address));
    let position = Position {
        below_top: own_height(state, depth) - 1 - slot,
        above_entry: activation.is_standard.then(|| slot - i64::from(activation.extent.entry)),
        values: activation.extent.values,
        byte: address % state.convention.platform.layout.word_size,
    };
    (state.convention.platform.offset)(state.convention, position)
}

/// Which to show of an argument that is both in its register and on the stack.
#[derive(Clone, Copy, PartialEq)]
enum Prefer {
    Register,
    Stack,
}

struct Locator<'a> {
    state: &'a State,
    depth: usize,
    /// A callee may have used the registers since the compiler's word on them held.
    is_calling: bool,
    passing: Option<Passing<'a>>,
}

impl<'a> Locator<'a> {
    fn new(state: &'a State, depth: usize, is_calling: bool) -> Self {
        Self { state, depth, is_calling, passing: Passing::of(state, depth) }
    }

    fn compiled(&self, function: &DebugFunction, next: Address) -> Vec<Located> {
        let mut found = Vec::new();
        for (index, variable) in function.variables.iter().enumerate() {
            let is_parameter = index < function.ty.parameters.len();
            let (mut ty, is_unset) = (variable.ty.clone(), variable.unset.contains(&next));
            let site = match variable.home_at(next) {
                None if is_parameter => self.as_passed(index, Prefer::Register),
                None => continue,
                Some(Home::Frame(offset)) if is_unset => Site::Stale(self.in_frame(offset)),
                Some(Home::Frame(offset)) => Site::Memory(self.in_frame(offset)),
                Some(_) if is_unset => Site::Nowhere,
                Some(Home::Nowhere) => Site::Nowhere,
                Some(Home::Perhaps(register)) if !self.has_set(register) => Site::Nowhere,
                Some(Home::Register(register) | Home::Perhaps(register)) => {
                    match self.in_register(register, &ty) {
                        Site::Nowhere => Site::Lost,
                        site => site,
                    }
                }
                Some(Home::Lost) => Site::Lost,
                Some(Home::Behind(offset)) => match self.behind(variable, offset) {
                    Some((address, whole)) => {
                        ty = whole;
                        self.add_bookkeeping(variable, offset, &mut found);
                        Site::Memory(address)
                    }
                    None => Site::Nowhere,
                },
            };
            let role = if is_parameter { Role::Argument(index as u32 + 1) } else { Role::Local };
            let located = Located::new(Some(variable.name.clone()), ty, role, site);
            let home = match variable.usual_home() {
                Some(Home::Register(register)) => Some(self.whole_register(register, &located.ty)),
                Some(Home::Frame(offset)) => Some(Site::Memory(self.in_frame(offset))),
                _ => None,
            };
            found.push(Located { bases: variable.bases.clone(), home, ..located });
        }
        let mut names = HashSet::new();
        for variable in found.iter_mut().rev().filter(|it| !it.role.serves_a_variable()) {
            variable.is_hidden = !names.insert(variable.name.clone());
        }
        found
    }

    fn in_frame(&self, offset: i32) -> Address {
        self.state.frame_address(self.depth, offset)
    }

    /// The address and the whole type of a variable of which the frame has the address at `offset`.
    fn behind(&self, variable: &DebugVariable, offset: i32) -> Option<(Address, Type)> {
        let (shadow, layout) = (&self.state.shadow, self.state.convention.platform.layout);
        let word = |offset: i32| shadow.word(shadow.slot(self.in_frame(offset)));
        let sizes = variable.sizes.iter().map(|&at| word(at).map(|size| size as u32));
        let ty = with_lengths(&variable.ty, &sizes.collect::<Option<Vec<_>>>()?, layout);
        let first = word(offset)? as Address;
        // A wild store may have hit any of these words.
        let last = first.checked_add(layout.size(&ty).saturating_sub(1))?;
        [first, last].iter().all(|&it| shadow.is_live(shadow.slot(it))).then_some((first, ty))
    }

    /// Adds the words that say where such a variable is, and how large.
    fn add_bookkeeping(&self, variable: &DebugVariable, offset: i32, found: &mut Vec<Located>) {
        let target = match &variable.ty {
            Type::Array(element, _) => Type::clone(element),
            whole => whole.clone(),
        };
        let (mut name, site) = (variable.name.clone(), Site::Memory(self.in_frame(offset)));
        let pointer =
            Located::new(Some(name.clone()), Type::pointer_to(target), Role::AddressOf, site);
        found.push(Located { bases: vec![Base::Variable(name.clone())], ..pointer });
        for &offset in &variable.sizes {
            // Arrays of one `typedef` share their size.
            let site = Site::Memory(self.in_frame(offset));
            if found.iter().all(|other| other.site != site) {
                found.push(Located::new(Some(name.clone()), Type::INT, Role::SizeOf, site));
            }
            name += "[0]";
        }
    }

    /// The hidden arguments, and those that a variadic function has no names for. The function reads
    /// them all from the stack, once it has put them there.
    fn unnamed_arguments(&self) -> Vec<Located> {
        let Some(passing) = &self.passing else { return Vec::new() };
        let placement = &passing.placement;
        let hidden = [
            (&placement.result_pointer, Role::ResultPointer, &passing.ty.result),
            (&placement.list_pointer, Role::ListPointer, &Type::Void),
        ];
        let mut found = Vec::new();
        for (passed, role, target) in hidden {
            let Some(passed) = passed else { continue };
            let site = self.site_of(passing, passed, Prefer::Stack);
            found.push(Located::new(None, Type::pointer_to(target.clone()), role, site));
        }
        for index in passing.ty.parameters.len()..passing.types.len() {
            let (ty, role) = (passing.types[index].clone(), Role::ExtraArgument(index as u32 + 1));
            let located = Located::new(None, ty, role, self.as_passed(index, Prefer::Stack));
            found.push(Located { bases: vec![Base::Argument(index)], ..located });
        }
        found.retain(|located| located.site != Site::Nowhere);
        found
    }

    /// Those of a function in assembly: where a comment says, or wherever their values still are.
    fn arguments(&self) -> Vec<Located> {
        let Some(passing) = &self.passing else { return Vec::new() };
        let signature = &self.state.function_at(self.depth).signature;
        let mut found = Vec::new();
        for (index, ty) in passing.ty.parameters.iter().enumerate() {
            let known = signature.parameters.get(index);
            let site = known
                .and_then(|it| self.stated_site(it))
                .unwrap_or_else(|| self.as_passed(index, Prefer::Register));
            if site != Site::Nowhere {
                let name = known.and_then(|it| it.name.clone());
                found.push(Located::new(name, ty.clone(), Role::Argument(index as u32 + 1), site));
            }
        }
        found
    }

    /// Those of a function in assembly: where a comment says, or one after another.
    fn locals(&self) -> Vec<Located> {
        let (state, activation) = (self.state, self.state.calls.at(self.depth));
        let (convention, extent) = (state.convention, activation.extent);
        let mut free = match (convention.platform.allocates_locals, &self.passing) {
            (Party::Caller, Some(passing)) => {
                i64::from(extent.values_start) + i64::from(passing.placement.stack_words)
                    ..extent.values_end.into()
            }
            (Party::Callee, _) if activation.is_standard && !convention.fixed_frames => {
                i64::from(extent.entry) + convention.callee_pushes.len() as i64
                    ..own_height(state, self.depth)
            }
            _ => 0..0,
        };
        let mut found = Vec::new();
        for local in &state.function_at(self.depth).signature.locals {
            let slots = free.start..free.start + i64::from(local.words());
            free.start = slots.end;
            let lowest = if convention.stack.stride < 0 { slots.end - 1 } else { slots.start };
            let site = match self.stated_site(local) {
                Some(site) if convention.fixed_frames => site,
                _ if slots.end <= free.end => Site::Memory(convention.stack.address(lowest)),
                _ => continue,
            };
            found.push(Located::new(local.name.clone(), local.ty.clone(), Role::Local, site));
        }
        found
    }

    /// Where an `@fn` comment says that a variable is kept, once the function has put it there.
    fn stated_site(&self, variable: &Variable) -> Option<Site> {
        let (state, activation) = (self.state, self.state.calls.at(self.depth));
        match variable.home? {
            machine::Home::Register(register) => {
                let is_taken = state.registers[register].writer >= activation.serial
                    && !activation.unchanged.contains(register);
                match self.in_register(register, &variable.ty) {
                    Site::Nowhere => None,
                    site => is_taken.then_some(site),
                }
            }
            machine::Home::Offset(offset) => {
                let pointer =
                    state.shadow.stack.pointer_at(own_height(state, self.depth)) as Address;
                let address = pointer.wrapping_add_signed(offset);
                let has_frame = own_height(state, self.depth) > activation.extent.entry.into();
                (has_frame && state.shadow.is_live(state.shadow.slot(address)))
                    .then_some(Site::Memory(address))
            }
        }
    }

    fn as_passed(&self, index: usize, prefer: Prefer) -> Site {
        let Some(passing) = &self.passing else { return Site::Nowhere };
        match passing.placement.arguments.get(index) {
            Some(passed) if passed.is_by_reference => {
                passing.pointer_in(passed).map_or(Site::Nowhere, Site::Memory)
            }
            Some(passed) => self.site_of(passing, passed, prefer),
            None => Site::Nowhere,
        }
    }

    /// An argument that came in a register is there until the register is written, and after that
    /// in the word that the function stored it in, if any.
    fn site_of(&self, passing: &Passing, passed: &Passed, prefer: Prefer) -> Site {
        let (state, serial) = (self.state, self.state.calls.at(self.depth).serial);
        let mut parts = passing.parts(&passed.pieces);
        for part in &mut parts {
            let Place::Register(register) = part.place else { continue };
            let is_kept = self.depth == state.depth() || state.roles.preserved.contains(register);
            let is_there = is_kept && state.registers[register].writer < serial;
            match self.save_of(self.depth, register) {
                Some(address) if !is_there || prefer == Prefer::Stack => {
                    part.place = Place::Memory(address);
                }
                None if !is_there => return Site::Nowhere,
                _ => {}
            }
        }
        let start = |part: &Part| match part.place {
            Place::Memory(address) => Some(address.wrapping_sub(part.offset)),
            _ => None,
        };
        match parts.first().and_then(start) {
            Some(address) if parts.iter().all(|part| start(part) == Some(address)) => {
                Site::Memory(address)
            }
            _ if parts.is_empty() => Site::Nowhere,
            _ => Site::Parts(parts),
        }
    }

    fn in_register(&self, register: Register, ty: &Type) -> Site {
        let state = self.state;
        // Views draw only the innermost frames, so this is a short way.
        for callee in self.depth + 1..=state.depth() {
            let changes = state.calls.changes_at(callee);
            let Some(change) = changes.iter().find(|change| change.register == register) else {
                continue;
            };
            match self.save_of(callee, register) {
                Some(address) => return Site::Saved(register, address),
                None if state.registers.value(register) == change.old => break,
                None => return Site::Nowhere,
            }
        }
        let is_spoilt = self.is_calling
            && !state.roles.preserved.contains(register)
            && state.registers[register].writer > state.calls.at(self.depth).serial;
        if is_spoilt { Site::Nowhere } else { self.whole_register(register, ty) }
    }

    fn whole_register(&self, register: Register, ty: &Type) -> Site {
        let layout = self.state.convention.platform.layout;
        let size = layout.size(ty).max(layout.word_size);
        Site::Parts(vec![Part { offset: 0, size, place: Place::Register(register) }])
    }

    /// Whether the function has written `register` since its variable there was declared.
    fn has_set(&self, register: Register) -> bool {
        let state = self.state;
        let mut changes =
            (self.depth + 1..=state.depth()).flat_map(|it| state.calls.changes_at(it));
        let (writer, written) = match changes.find(|it| it.register == register) {
            Some(change) => (change.old_writer, change.old_written),
            None => (state.registers[register].writer, state.registers[register].written),
        };
        writer == state.calls.at(self.depth).serial && written != Moment::default()
    }

    /// The word in which the function at `depth` keeps the value that `register` had on entry.
    fn save_of(&self, depth: usize, register: Register) -> Option<Address> {
        let state = self.state;
        let slot = state.calls.save_at(depth, register)?.slot.into();
        let is_intact = matches!(state.shadow.cell(slot).holds, Some(Link::Saved(it) | Link::Home(it)) if it == register);
        (is_intact && state.shadow.is_live(slot)).then(|| state.shadow.stack.address(slot))
    }
}

/// An array type with the lengths that follow from its size, that of a row, and so on.
fn with_lengths(ty: &Type, sizes: &[u32], layout: Layout) -> Type {
    let (Type::Array(element, None), [size, inner @ ..]) = (ty, sizes) else { return ty.clone() };
    let element = with_lengths(element, inner, layout);
    let length = size.checked_div(layout.size(&element)).unwrap_or(0);
    Type::array_of(element, length)
}
