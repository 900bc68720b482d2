//! The rows of a frame: one for a word or a scalar, and for an array or a struct one for each part.

use machine::convention::{Bits, Field, Layout, Type, Value};
use machine::{Address, Addresses, Place, Register, Word};
use syntax::text::excerpt;

use super::View;
use crate::passing::Part;
use crate::pointers::{Lineage, field_name};
use crate::role::Role;
use crate::variables::{Located, Site, offset};

/// An array or a struct with more parts than this is one row that holds them.
const MOST_INLINE: usize = 8;
const MOST_PARTS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// None for a variable that nothing holds at the moment.
    pub place: Option<Place>,
    /// As the machine's programmers write it: `-2(FP)`, or a register's name.
    pub offset: String,
    pub role: Role,
    /// The programmer's name for it.
    pub name: Option<String>,
    /// For a row without one: the variable that it serves, or which part of a struct it is.
    pub about: String,
    /// A variable of an inner block has taken its name.
    pub is_hidden: bool,
    pub ty: Type,
    pub value: Value,
    /// The value in a few characters.
    pub shown: String,
    /// The stack and frame pointers that point into it now.
    pub pointers: Vec<Register>,
    /// The stack word that it points at.
    pub points_at: Option<Address>,
    /// How many words of a large frame are left out just before it.
    pub skipped: u64,
    /// The first elements or fields of an array or a struct.
    pub parts: Vec<Row>,
}

impl Row {
    pub(super) fn new(
        place: Option<Place>,
        offset: String,
        role: Role,
        value: Value,
        shown: String,
    ) -> Self {
        let (pointers, parts) = Default::default();
        Self {
            place,
            offset,
            role,
            name: None,
            about: String::new(),
            is_hidden: false,
            ty: Type::INT,
            value,
            shown,
            pointers,
            points_at: None,
            skipped: 0,
            parts,
        }
    }

    pub fn address(&self) -> Option<Address> {
        match self.place? {
            Place::Memory(address) | Place::Bytes(address, _) => Some(address),
            Place::Register(_) => None,
        }
    }
}

/// A stack word that is no variable.
pub fn word(view: &View, depth: usize, slot: i64, role: Role) -> Row {
    let (state, shadow) = (view.state, &view.state.shadow);
    let address = shadow.stack.address(slot);
    let word = view.word(address);
    // A word that no longer holds its return address leads to no call.
    let is_intact = word.map(|word| word as Address) == Some(state.calls.at(depth).return_address);
    let role = if matches!(role, Role::ReturnAddress(_)) && !is_intact {
        Role::ReturnAddress(None)
    } else {
        role
    };
    let target = match (role, word) {
        (Role::SavedPointer(_), Some(entry))
            if state.outline.backend.addresses == Addresses::ByStackEntry =>
        {
            Some(entry.into()).filter(|&entry| entry < state.calls.at(depth).extent.base.into())
        }
        (Role::SavedPointer(_), Some(pointer)) => Some(shadow.slot(pointer as Address)),
        _ => None,
    };
    let (value, shown) = match word {
        None => (Value::Unset, "?".into()),
        // No call leads to the main program, and going back from it ends the run.
        Some(word) if depth == 0 && is_intact && role == Role::ReturnAddress(None) => {
            (Value::Number(word.into()), "exit".into())
        }
        Some(word) => (Value::Number(word.into()), state.show_word(word)),
    };
    Row {
        pointers: view.pointers_into(address, view.layout().word_size),
        points_at: target
            .filter(|&slot| shadow.is_live(slot))
            .map(|slot| shadow.stack.address(slot)),
        ..Row::new(Some(Place::Memory(address)), offset(state, depth, address), role, value, shown)
    }
}

/// A variable of the frame at `depth`.
pub fn variable(view: &View, depth: usize, variable: &Located) -> Vec<Row> {
    unfolded(Drawing { view, variable, depth, owner: depth }.whole())
}

/// Likewise a variable of its callee's that lies in that frame.
pub fn lent(view: &View, depth: usize, variable: &Located) -> Vec<Row> {
    unfolded(Drawing { view, variable, depth, owner: depth + 1 }.whole())
}

/// A variable of the frame at `depth`, or the part of it, that is called `name`.
pub fn named(view: &View, depth: usize, variable: &Located, name: &str) -> Option<Row> {
    if !name.starts_with(variable.name.as_deref()?) {
        return None;
    }
    let whole = Drawing { view, variable, depth, owner: depth }.whole();
    let is_it = |row: &Row| row.name.as_deref() == Some(name);
    if is_it(&whole) { Some(whole) } else { whole.parts.into_iter().find(is_it) }
}

/// The parts of a small array or struct stand in its place.
fn unfolded(whole: Row) -> Vec<Row> {
    let is_small = (1..=MOST_INLINE).contains(&whole.parts.len());
    if is_small && !matches!(whole.value, Value::Text(_)) { whole.parts } else { vec![whole] }
}

struct Drawing<'a> {
    view: &'a View<'a>,
    variable: &'a Located,
    /// That of the frame that it is drawn in.
    depth: usize,
    /// The depth of the call whose variable it is.
    owner: usize,
}

impl Drawing<'_> {
    fn whole(&self) -> Row {
        let (view, state, Located { name, ty, site, .. }) =
            (self.view, self.view.state, self.variable);
        let name = name.as_deref().unwrap_or_default();
        match site {
            Site::Nowhere => self.row(None, "-".into(), name, ty, Value::Unset),
            Site::Lost => Row {
                shown: "not kept".into(),
                ..self.row(None, "-".into(), name, ty, Value::Unset)
            },
            Site::Saved(register, address) => {
                let offset = format!("saved {}", state.register_name(*register));
                self.row(Some(Place::Memory(*address)), offset, name, ty, view.read(ty, *address))
            }
            Site::Parts(parts) => self.by_member(|member| self.in_parts(member, parts)),
            Site::Memory(first) | Site::Stale(first) => {
                self.by_member(|member| self.in_memory(member, *first))
            }
        }
    }

    fn by_member(&self, draw: impl Fn(&Member) -> Row) -> Row {
        let path = self.variable.name.clone().unwrap_or_default();
        let whole = Member { path, ty: &self.variable.ty, bits: None, offset: 0 };
        let mut members = Vec::new();
        whole.add_parts(self.view.layout(), &mut members);
        Row { parts: members.iter().map(&draw).collect(), ..draw(&whole) }
    }

    fn in_parts(&self, member: &Member, parts: &[Part]) -> Row {
        let (view, &Member { ref path, ty, bits, offset: first }) = (self.view, member);
        let end = first + view.layout().size(ty).max(1);
        let (mut places, mut names) = (Vec::new(), Vec::new());
        for part in parts.iter().filter(|it| it.offset < end && first < it.offset + it.size) {
            let (place, name) = match part.place {
                Place::Register(it) => (part.place, view.state.register_name(it).into()),
                Place::Memory(start) | Place::Bytes(start, _) => {
                    let address = start.wrapping_add(first.saturating_sub(part.offset));
                    (Place::Memory(address), offset(view.state, self.depth, address))
                }
            };
            places.push(place);
            names.push(name);
        }
        let value = view.read_parts(ty, bits, first, parts);
        self.row(places.first().copied(), names.join(","), path, ty, value)
    }

    /// The variable starts at `first`.
    fn in_memory(&self, member: &Member, first: Address) -> Row {
        let (view, state, &Member { ref path, ty, bits, .. }) =
            (self.view, self.view.state, member);
        let address = first.wrapping_add(member.offset);
        let offset = match state.shadow.is_live(state.shadow.slot(address)) {
            true => offset(state, self.depth, address),
            false => state.outline.show_address(address),
        };
        let is_stale = matches!(self.variable.site, Site::Stale(_));
        let load = |address, size| if is_stale { None } else { view.load(address, size) };
        let value = view.layout().read_field(ty, bits, address, &load);
        let pointers = view.pointers_into(address, view.layout().size(ty));
        Row { pointers, ..self.row(Some(Place::Memory(address)), offset, path, ty, value) }
    }

    fn row(
        &self,
        place: Option<Place>,
        offset: String,
        path: &str,
        ty: &Type,
        value: Value,
    ) -> Row {
        let (state, &Located { ref name, role, ref bases, is_hidden, .. }) =
            (self.view.state, self.variable);
        let is_typed = state.function_at(self.owner).is_typed || self.owner == 0;
        let shown = match value {
            Value::Number(word) if !is_typed => state.show_word(word as Word),
            _ => self.view.show(ty, &value, Lineage { depth: self.owner, bases }),
        };
        let mut row =
            Row { ty: ty.clone(), is_hidden, ..Row::new(place, offset, role, value, shown) };
        match name.is_none() || role.serves_a_variable() {
            true => row.about = excerpt(path, 40),
            false => row.name = Some(excerpt(path, 40)),
        }
        if let Value::Address { address, .. } = row.value {
            let slot = state.shadow.slot(address);
            row.points_at = state.shadow.is_live(slot).then(|| state.shadow.stack.address(slot));
        }
        row
    }
}

/// A variable, or an element or a field of one.
struct Member<'a> {
    /// The variable's name, if it has one, and the way from there.
    path: String,
    ty: &'a Type,
    /// For a bit-field.
    bits: Option<Bits>,
    offset: u32,
}

impl<'a> Member<'a> {
    /// Adds the scalars that it is made of. A field that is text stays whole.
    fn add_parts(&self, layout: Layout, members: &mut Vec<Self>) {
        match self.ty {
            Type::Array(ty, length) => {
                for index in 0..length.unwrap_or(0).min(MOST_PARTS as u32) {
                    let offset = self.offset.wrapping_add(index.wrapping_mul(layout.size(ty)));
                    let path = format!("{}[{index}]", self.path);
                    Member { path, ty, bits: None, offset }.add(layout, members);
                }
            }
            Type::Record(record) => {
                for Field { name, ty, offset, bits } in record.fields() {
                    let (path, offset) =
                        (field_name(&self.path, name), self.offset.wrapping_add(*offset));
                    Member { path, ty, bits: *bits, offset }.add(layout, members);
                }
            }
            _ => {}
        }
    }

    fn add(self, layout: Layout, members: &mut Vec<Self>) {
        match self.ty {
            _ if members.len() >= MOST_PARTS || layout.size(self.ty) == 0 => {}
            Type::Array(element, _) if **element == Type::CHAR => members.push(self),
            ty if ty.is_aggregate() => self.add_parts(layout, members),
            _ => members.push(self),
        }
    }
}
