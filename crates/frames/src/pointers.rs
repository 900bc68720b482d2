//! Has a pointer stand for what it points at, so that it reads the same on every machine.

use machine::Address;
use machine::convention::{Base, Layout, Type, Value};
use syntax::text::excerpt;

use crate::state::State;
use crate::variables::{Site, extra_argument_addresses, variables};

/// A pointer to characters shows them, if there are no more than this.
const LONGEST_TEXT: u32 = 4096;
/// The parts of a value after so many are never shown.
const MOST_PARTS: usize = 24;
/// A pointer is followed back through no more calls than this.
const MOST_CALLS: usize = 256;

pub struct Pointers<'a> {
    pub state: &'a State,
    /// The instruction that is next to run.
    pub next: Address,
    /// Gives the bits at an address, of a size, if they are set.
    pub load: &'a dyn Fn(Address, u32) -> Option<u64>,
}

/// What a value in the call at `depth` may have been made from.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    pub depth: usize,
    pub bases: &'a [Base],
}

/// A variable in memory.
#[derive(Clone, Copy)]
struct Object<'a> {
    name: &'a str,
    ty: &'a Type,
    address: Address,
    lineage: Lineage<'a>,
}

/// A variable, a part of one, or the place just past its end.
struct Member {
    variable: String,
    /// As C names it: `list.items[2]`.
    path: String,
    has_wanted_type: bool,
    /// How many addresses there are from it to the variable's end.
    room: u32,
}

impl Pointers<'_> {
    /// Puts text in place of each pointer to text in `value`, and names what the others point at.
    pub fn explain(&self, ty: &Type, value: &mut Value, lineage: Lineage) {
        self.explain_part(ty, value, lineage, &mut 0);
    }

    /// `seen` counts the parts so far.
    fn explain_part(&self, ty: &Type, value: &mut Value, lineage: Lineage, seen: &mut usize) {
        *seen += 1;
        match (ty, &mut *value) {
            _ if *seen > MOST_PARTS => {}
            (Type::Pointer(_), Value::Address { address, name, .. })
                if *ty == Type::argument_list() =>
            {
                *name = self.next_argument(*address, lineage.depth);
            }
            (Type::Pointer(target), Value::Address { address: address @ 1.., name, .. }) => {
                if let Type::Function(_) = **target {
                    *name = self.function_at(*address);
                    return;
                }
                let member = self.pointee(*address, target, lineage);
                match self.text_at(*address, target, member.as_ref()) {
                    Some(text) => *value = Value::Text(text),
                    None => *name = member.map(|it| excerpt(&it.path, 30)),
                }
            }
            (Type::Array(element, _), Value::List(items)) => {
                for item in items.iter_mut().take(MOST_PARTS) {
                    self.explain_part(element, item, lineage, seen);
                }
            }
            (Type::Record(record), Value::Record(values)) => {
                for (field, (_, value)) in record.fields().iter().zip(values) {
                    self.explain_part(&field.ty, value, lineage, seen);
                }
            }
            _ => {}
        }
    }

    fn function_at(&self, address: Address) -> Option<String> {
        let outline = &self.state.outline;
        let is_entry = outline.entries().any(|entry| entry == address);
        is_entry.then(|| excerpt(&outline.name_at(address), 30))
    }

    /// What lies after a variable differs from machine to machine, so a text must end within its own.
    fn text_at(&self, address: Address, target: &Type, member: Option<&Member>) -> Option<Vec<u8>> {
        let layout = self.state.convention.platform.layout;
        let most = match member {
            _ if *target != Type::CHAR => return None,
            None => LONGEST_TEXT,
            Some(member) if member.has_wanted_type => member.room / layout.size(target),
            Some(_) => return None,
        };
        layout.text(address, most.min(LONGEST_TEXT), &self.load)
    }

    /// The argument that a `va_list` in the call at `depth` gives next.
    fn next_argument(&self, address: Address, depth: usize) -> Option<String> {
        let (state, mut name) = (self.state, None);
        let word_size = state.convention.platform.layout.word_size;
        let callers = (0..=depth).rev().take(MOST_CALLS);
        for depth in callers.filter(|&depth| state.function_at(depth).is_variadic) {
            // A double may lie a word further on, to be aligned.
            let is_next = |&(_, start): &(usize, Address)| start.wrapping_sub(address) <= word_size;
            match extra_argument_addresses(state, depth).into_iter().find(is_next) {
                Some((number, _)) => return Some(format!("argument {number}")),
                None => name = Some("end of ...".into()),
            }
        }
        name
    }

    /// Where one variable ends another may start. What the pointer was made from tells which of the
    /// two it means, and failing that its type may.
    fn pointee(&self, address: Address, target: &Type, lineage: Lineage) -> Option<Member> {
        let (state, layout) = (self.state, self.state.convention.platform.layout);
        let there = find_near(state, self.next, address, |it| it.member(layout, address, target));
        let before = address.wrapping_sub(1);
        let Some(end) = find_near(state, self.next, before, |it| it.end(layout, address, target))
        else {
            return there;
        };
        let sources = self.sources(lineage);
        let is_source = |member: &Member| sources.contains(&member.variable);
        match there {
            None if sources.is_empty() || is_source(&end) => Some(end),
            Some(there) if is_source(&end) && is_source(&there) && there.has_wanted_type => {
                Some(Member { path: format!("{} = &{}", end.path, there.path), ..there })
            }
            Some(_) if is_source(&end) => Some(end),
            Some(there) if !there.has_wanted_type && !is_source(&there) => Some(end),
            there => there,
        }
    }

    /// The names of the variables whose addresses a pointer may have been made from.
    fn sources(&self, lineage: Lineage) -> Vec<String> {
        let (mut names, mut bases) = (Vec::new(), Vec::from_iter(lineage.bases));
        for depth in (0..=lineage.depth).rev().take(MOST_CALLS) {
            let site = self.state.calls.at(depth).called.address;
            let arguments = self.state.outline.debug.argument_bases.get(&site);
            for base in std::mem::take(&mut bases) {
                match (base, arguments) {
                    (Base::Variable(name), _) => names.push(name.clone()),
                    (Base::Argument(position), Some(arguments)) => {
                        bases.extend(arguments.get(*position).into_iter().flatten());
                    }
                    (Base::Argument(_), None) => {}
                }
            }
            bases.sort_unstable();
            bases.dedup();
            if bases.is_empty() {
                break;
            }
        }
        names
    }
}

impl Object<'_> {
    /// Its part that starts at `address`: the largest there that has the `wanted` type, and
    /// otherwise the smallest.
    fn member(self, layout: Layout, address: Address, wanted: &Type) -> Option<Member> {
        let (mut path, mut ty) = (self.name.to_owned(), self.ty);
        let mut offset = address.wrapping_sub(self.address);
        let room = layout.size(ty).checked_sub(offset).filter(|&room| room > 0)?;
        while offset != 0 || ty != wanted {
            match ty {
                Type::Array(element, _) => {
                    path += &format!("[{}]", offset / layout.size(element));
                    (ty, offset) = (element, offset % layout.size(element));
                }
                Type::Record(record) => {
                    let mut fields = record.fields().iter();
                    let field =
                        fields.find(|it| offset.wrapping_sub(it.offset) < layout.size(&it.ty))?;
                    path = field_name(&path, &field.name);
                    (ty, offset) = (&field.ty, offset - field.offset);
                }
                _ if offset == 0 => break,
                _ => return None,
            }
        }
        Some(Member { variable: self.name.into(), path, has_wanted_type: ty == wanted, room })
    }

    /// The `wanted` element that would come after the last of an array in it that ends at `address`,
    /// unless it has another such element there.
    fn end(self, layout: Layout, address: Address, wanted: &Type) -> Option<Member> {
        let size = layout.size(wanted);
        if size == 0 || self.member(layout, address, wanted).is_some_and(|it| it.has_wanted_type) {
            return None;
        }
        let last = self.member(layout, address.wrapping_sub(size), wanted)?;
        let (array, index) = last.path.strip_suffix(']')?.rsplit_once('[')?;
        let path = format!("{array}[{}]", index.parse::<u32>().ok()? + 1);
        last.has_wanted_type.then_some(Member { path, room: 0, ..last })
    }
}

/// An anonymous member adds nothing to the name.
pub fn field_name(record: &str, field: &str) -> String {
    if field.is_empty() { record.into() } else { format!("{record}.{field}") }
}

/// What the scalar at `address` is called, when the instruction at `next` is the next to run.
pub fn name_at(state: &State, next: Address, address: Address) -> Option<String> {
    let layout = state.convention.platform.layout;
    find_near(state, next, address, |it| it.member(layout, address, &Type::Void)).map(|it| it.path)
}

/// The [`Lineage`] of the variable that `address` lies in.
pub fn bases_at(state: &State, next: Address, address: Address) -> Option<(usize, Vec<Base>)> {
    let layout = state.convention.platform.layout;
    find_near(state, next, address, |Object { ty, address: first, lineage, .. }| {
        let is_inside = address.wrapping_sub(first) < layout.size(ty);
        is_inside.then(|| (lineage.depth, lineage.bases.to_vec()))
    })
}

/// The first thing that `look` finds among the variables that may lie at `address`.
fn find_near<T>(
    state: &State,
    next: Address,
    address: Address,
    look: impl Fn(Object) -> Option<T>,
) -> Option<T> {
    let slot = state.shadow.slot(address);
    if !state.shadow.is_live(slot) {
        return state.outline.debug.globals.iter().find_map(|it| {
            let lineage = Lineage { depth: 0, bases: &it.bases };
            look(Object { name: &it.name, ty: &it.ty, address: it.address, lineage })
        });
    }
    // A function's arguments may lie in its caller's frame.
    let owner = state.calls.owner(slot);
    for depth in owner..=state.depth().min(owner + 1) {
        for variable in variables(state, depth, next) {
            if let (Some(name), Site::Memory(address) | Site::Stale(address)) =
                (&variable.name, variable.site)
                && !variable.role.serves_a_variable()
            {
                let lineage = Lineage { depth, bases: &variable.bases };
                if let Some(found) = look(Object { name, ty: &variable.ty, address, lineage }) {
                    return Some(found);
                }
            }
        }
    }
    None
}
