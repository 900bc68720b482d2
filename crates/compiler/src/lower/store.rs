//! Giving a new object its contents: a local by steps, and a global by data.

use std::collections::BTreeMap;
use std::ops::Range;

use convention::{Rank, Type};
use syntax::Span;

use super::Lowerer;
use super::frame::NOWHERE;
use super::initializer::{Contents, Part};
use super::operand::{ADD, Object, Typed};
use crate::ast::{Initializer, TypeName};
use crate::bytes::Use;
use crate::ctype::CType;
use crate::failure::Fallible;
use crate::ir::{
    Datum, Global, Initial, Kind, Location, Operator, Relation, Sign, Step, Value, Variable,
};

/// A longer run of zeros in a local is written by a loop.
const MOST_UNROLLED_ZEROS: u32 = 8;

impl Lowerer<'_> {
    /// The steps that fill a local.
    pub(super) fn fill(
        &mut self,
        variable: Variable,
        contents: Contents,
        span: Span,
    ) -> Fallible<Vec<Step>> {
        let Contents { ty, parts, has_gaps, .. } = contents;
        let (whole, mut steps, mut later) = (self.named(variable, &ty), Vec::new(), Vec::new());
        let mut filled = 0;
        for (&(offset, _), part) in parts.iter().filter(|(_, part)| has_gaps && part.bits.is_none())
        {
            self.clear(&whole, filled..offset, span, &mut later);
            filled = filled.max(offset + self.layout.size(&part.value.ty.plain));
        }
        if has_gaps {
            self.clear(&whole, filled..self.layout.size(&ty.plain), span, &mut later);
        }
        // A bit-field is written among its neighbours, so it comes after them and the zeros.
        for ((offset, _), Part { value, bits, span }) in parts {
            let part = Object { bits, ..whole.clone().part(offset, value.ty.clone()) };
            self.write(part, value, span, if bits.is_some() { &mut later } else { &mut steps })?;
        }
        steps.append(&mut later);
        // A struct that a call gives goes straight into its variable.
        if let [Step::Discard(call), Step::Copy { from, ty: copied, .. }] = &mut steps[..]
            && let (Kind::Call(call), &Kind::Address(temporary)) = (&mut *call.kind, &*from.kind)
            && call.result == Some(temporary)
            && *copied == ty.plain
        {
            call.result = Some(variable);
            steps.pop();
            self.give_back(temporary, variable);
        }
        Ok(steps)
    }

    /// Frees the room of a temporary, if it was made only for the first value of `variable`.
    fn give_back(&mut self, temporary: Variable, variable: Variable) {
        let last = self.frame.locals.len().wrapping_sub(1);
        if temporary == Variable::Local(last)
            && matches!(variable, Variable::Local(index) if index < last)
        {
            self.frame.taken.retain(|&taken| taken != last);
            self.frame.locals.pop();
        }
    }

    /// Writes zeros, a word at a time where the object's alignment allows.
    fn clear(&mut self, whole: &Object, gap: Range<u32>, span: Span, steps: &mut Vec<Step>) {
        if gap.is_empty() {
            return;
        }
        if whole.ty.is_scalar() {
            let zero = self.convert(Typed::int(0), &whole.ty, span);
            steps.extend(zero.map(|zero| Step::Assign(whole.clone().place(), zero.value)));
            return;
        }
        let word = self.layout.word_size;
        let words = gap.start.next_multiple_of(word)..gap.end / word * word;
        if self.layout.alignment(&whole.ty.plain) < word || words.is_empty() {
            return self.clear_by(whole, gap, Type::unsigned(Rank::Char), span, steps);
        }
        self.clear_by(whole, gap.start..words.start, Type::CHAR, span, steps);
        self.clear_by(whole, words.clone(), Type::INT, span, steps);
        self.clear_by(whole, words.end..gap.end, Type::CHAR, span, steps);
    }

    fn clear_by(
        &mut self,
        whole: &Object,
        gap: Range<u32>,
        unit: Type,
        span: Span,
        steps: &mut Vec<Step>,
    ) {
        let size = self.layout.size(&unit);
        if gap.len() as u32 / size <= MOST_UNROLLED_ZEROS {
            for offset in gap.step_by(size as usize) {
                steps.push(Step::Assign(
                    whole.clone().part(offset, unit.clone().into()).place(),
                    0.into(),
                ));
            }
            return;
        }
        let (counter, [again]) = (self.temporary(&CType::int(), span), self.labels(["clear"]));
        let offset = self.own(counter).place();
        let load = || Value::from(offset.clone());
        let location = Location::At { base: whole.clone().address(), offset: load() };
        let more = Kind::Comparison(Relation::Less, Sign::Signed, load(), (gap.end as i32).into());
        steps.extend([
            Step::Assign(offset.clone(), (gap.start as i32).into()),
            Step::LoopStart(again),
            Step::Assign(Object::new(location, unit.into()).place(), 0.into()),
            Step::Assign(offset.clone(), load().then(ADD, (size as i32).into())),
            Step::Branch { condition: more.into(), when: true, target: again },
        ]);
    }

    pub(super) fn note_constant(&mut self, variable: Variable, contents: &Contents) {
        if let Some(Part { value, .. }) = contents.parts.values().next()
            && contents.ty.is_const
            && contents.ty.is_scalar()
            && datum(&value.value).is_some()
            && matches!(variable, Variable::Global(_))
        {
            self.constants.insert(variable, value.value.clone());
        }
    }

    /// The type and the data of a global.
    pub(super) fn lasting_contents(
        &mut self,
        variable: Variable,
        ty: &CType,
        written: &Initializer,
    ) -> Fallible<(CType, Vec<Initial>)> {
        let was_starting = std::mem::replace(&mut self.is_starting_global, true);
        let contents = self.contents(ty, written);
        self.is_starting_global = was_starting;
        let contents = contents?;
        self.note_constant(variable, &contents);
        let mut data = BTreeMap::new();
        for ((offset, _), part) in contents.parts {
            self.add_data(offset, part, &mut data)?;
        }
        Ok((contents.ty, data.into_values().collect()))
    }

    fn add_data(
        &mut self,
        offset: u32,
        part: Part,
        data: &mut BTreeMap<u32, Initial>,
    ) -> Fallible<()> {
        let Part { value: Typed { value, ty }, bits, span } = part;
        match (datum(&value), bits) {
            (Some(Datum::Global(index, 0)), _)
                if ty.is_record() && self.program.globals[index].is_literal =>
            {
                for initial in self.program.globals[index].initial.iter().flatten() {
                    let offset = offset + initial.offset;
                    data.insert(offset, Initial { offset, ..initial.clone() });
                }
            }
            (Some(Datum::Number(number)), Some(bits)) => {
                // Byte by byte, since the integer that it lies in may hold other fields.
                let (placed, unit) =
                    ((number as u64 & bits.mask()) << bits.shift, Type::unsigned(Rank::Char));
                if !self.layout.has_bytes {
                    let datum = Datum::Number(
                        self.integer_of(placed as i64, CType::int())
                            .value
                            .constant()
                            .unwrap_or(0)
                            .into(),
                    );
                    data.insert(offset, Initial { offset, ty: ty.plain, datum });
                    return Ok(());
                }
                for (offset, byte) in
                    (offset..).zip(placed.to_le_bytes()).filter(|(_, byte)| *byte != 0)
                {
                    let new = Initial { offset, ty: unit.clone(), datum: Datum::Number(0) };
                    if let Datum::Number(old) = &mut data.entry(offset).or_insert(new).datum {
                        *old |= i64::from(byte);
                    }
                }
            }
            (Some(datum), None) if !ty.is_record() => {
                data.insert(offset, Initial { offset, ty: ty.plain, datum });
            }
            _ if !self.is_evaluated => {}
            _ => {
                let message =
                    "the first value of a global or a `static` variable must be a constant";
                return Err(self.error(span, message, "assign it in a function"));
            }
        }
        Ok(())
    }

    /// A global that has no name in C.
    fn literal(&mut self, name: &str, ty: &CType, initial: Vec<Initial>, span: Span) -> Variable {
        if !self.is_evaluated {
            return NOWHERE;
        }
        let global =
            Global { is_literal: true, initial: Some(initial), ..self.new_global(name, span, ty) };
        self.program.globals.push(global);
        Variable::Global(self.program.globals.len() - 1)
    }

    pub(super) fn string_literal(&mut self, codes: &[u32], is_wide: bool, span: Span) -> Object {
        let element = CType::from(if is_wide { Type::INT } else { Type::CHAR });
        let element = self.with_new_node(element);
        self.note_on(element.node.filter(|_| !is_wide), Use::Text, span);
        let (ty, key) = (element.array(Some(codes.len() as u32 + 1)), (codes.to_vec(), is_wide));
        if let Some(&known) = self.linkage.strings.get(&key) {
            return self.named(known, &ty);
        }
        let (size, mut initial) = (self.layout.size(&element.plain), Vec::new());
        for (index, &code) in (0..).zip(codes) {
            let datum =
                Datum::Number(if is_wide { (code as i32).into() } else { (code as i8).into() });
            initial.push(Initial { offset: index * size, ty: element.plain.clone(), datum });
        }
        let variable = self.literal("string", &ty, initial, span);
        if self.is_evaluated {
            self.linkage.strings.insert(key, variable);
        }
        self.named(variable, &ty)
    }

    /// `(struct point){1, 2}`
    pub(super) fn compound_literal(
        &mut self,
        ty: &TypeName,
        written: &Initializer,
        span: Span,
    ) -> Fallible<Object> {
        let ty = self.type_name(ty)?;
        if ty.size_variable().is_some() {
            return Err(self.refuse(span, "the length of this array must be a constant"));
        }
        if ty.element().is_none() {
            self.complete(&ty, "this", span)?;
        }
        if self.frame.function.is_none() || self.is_starting_global {
            let (ty, initial) = self.lasting_contents(NOWHERE, &ty, written)?;
            let variable = self.literal("literal", &ty, initial, span);
            return Ok(self.named(variable, &ty));
        }
        let contents = self.contents(&ty, written)?;
        let ty = contents.ty.clone();
        let variable = self.hidden("literal", &ty, span);
        if let Some(declared) = self.declared_mut(variable) {
            declared.is_shared = true;
        }
        let steps = self.fill(variable, contents, span)?;
        Ok(Object::at(Value::from(Kind::Address(variable)).after(steps), ty))
    }
}

/// The value as data, if it is known before the program runs.
fn datum(value: &Value) -> Option<Datum> {
    match &*value.kind {
        &Kind::Constant(number) => Some(Datum::Number(number.into())),
        &Kind::Bits(_, bits) => Some(Datum::Number(bits as i64)),
        &Kind::Address(Variable::Global(index)) => Some(Datum::Global(index, 0)),
        &Kind::Function(index) => Some(Datum::Function(index)),
        Kind::Arithmetic(first, rest) => {
            rest.iter().try_fold(datum(first)?, |left, (operator, right)| {
                match (left, operator, datum(right)?) {
                    (Datum::Global(index, at), Operator::Add(_), Datum::Number(more))
                    | (Datum::Number(more), Operator::Add(_), Datum::Global(index, at)) => {
                        Some(Datum::Global(index, at.wrapping_add(more as i32)))
                    }
                    (Datum::Global(index, at), Operator::Subtract(_), Datum::Number(less)) => {
                        Some(Datum::Global(index, at.wrapping_sub(less as i32)))
                    }
                    _ => None,
                }
            })
        }
        _ => None,
    }
}
