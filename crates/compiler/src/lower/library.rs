//! Calls of the library, on the machines where every scalar takes a word. The library sees only
//! words, so the arguments' types must tell what they hold.

use convention::{Rank, Type};
use syntax::Span;

use super::Lowerer;
use super::constant::as_integer;
use super::operand::Typed;
use crate::ast::Binary;
use crate::bytes::Use;
use crate::ctype::{CType, Node};
use crate::failure::Fallible;

impl Lowerer<'_> {
    pub(super) fn is_library_on_words(&self, name: &str) -> bool {
        self.facts.is_some()
            && !self.linkage.definitions.contains_key(name)
            && (library::header_of(name).is_some() || name == "getline")
    }

    /// Notes what the function does with its arguments, and where its `result` points.
    pub(super) fn note_library_call(
        &mut self,
        name: &str,
        arguments: &[Typed],
        result: &CType,
        span: Span,
    ) {
        let result = result.target().and_then(|target| target.node);
        let memory: Vec<_> = arguments.iter().map(|it| self.memory_behind(&it.ty)).collect();
        match (name, arguments, &memory[..]) {
            ("malloc" | "calloc" | "realloc" | "aligned_alloc" | "free", ..) => {
                for argument in arguments {
                    self.note_room(result, argument.ty.node, span);
                }
            }
            (
                "memcpy" | "memmove" | "memcmp" | "bcmp",
                [_, _, size],
                &[Some(to), Some(from), _],
            ) => {
                self.note(Use::Copy { from, to }, span);
                self.note_measure(Some(from), size, span);
                self.note_measure(Some(to), size, span);
            }
            ("memset", [_, _, size], _) | ("bzero", [_, size], _) => {
                self.note_measure(memory[0], size, span);
            }
            ("qsort", [_, count, size, compare], &[items, ..]) => {
                self.note_search([items, items], count, size, &compare.ty, span);
            }
            ("bsearch", [_, _, count, size, compare], &[key, items, ..]) => {
                self.note_search([key, items], count, size, &compare.ty, span);
                return self.connect(items, result);
            }
            _ => {
                let takes_bytes = matches!(name, "fwrite" | "fread" | "memchr");
                for (argument, &memory) in arguments.iter().zip(&memory) {
                    self.note_on(argument.ty.node, Use::Number, span);
                    let is_text =
                        argument.ty.target().is_some_and(|it| it.is_untyped() && !it.is_void());
                    if is_text || takes_bytes {
                        self.note_on(memory, Use::Text, span);
                    }
                }
            }
        }
        self.connect(memory.first().copied().flatten(), result);
    }

    fn note_search(
        &mut self,
        compared: [Option<Node>; 2],
        count: &Typed,
        size: &Typed,
        compare: &CType,
        span: Span,
    ) {
        self.note_on(count.ty.node, Use::Number, span);
        self.note_measure(compared[1], size, span);
        let Some(signature) = compare.target().and_then(CType::signature) else { return };
        for (memory, parameter) in compared.into_iter().zip(&signature.parameters) {
            let argument = CType::from(Type::Void).with_node(memory).pointer();
            self.note_conversion(&argument, parameter, span);
        }
    }

    /// Gives the result, if another function is called instead.
    pub(super) fn adapt_to_words(
        &mut self,
        name: &str,
        arguments: &mut [Typed],
        span: Span,
    ) -> Fallible<Option<Typed>> {
        match (name, &mut *arguments) {
            ("memset", [block, byte, _]) if byte.ty.integer().is_some() => {
                *byte = self.filling(&block.ty, byte.clone(), span)?;
            }
            // One narrow value may be stored with either sign, so only its own bits are compared.
            ("memcmp", [one, other, size])
                if let Some(mask) = self.narrow_mask(&one.ty).or(self.narrow_mask(&other.ty))
                    && one.ty.is_pointer()
                    && other.ty.is_pointer()
                    && size.ty.integer().is_some() =>
            {
                *size = self.convert(size.clone(), &Type::UNSIGNED.into(), span)?;
                let arguments = vec![one.clone(), other.clone(), size.clone(), Typed::int(mask)];
                let order = self.routine("__compare_narrow", arguments, &CType::int(), span);
                return Ok(Some(Typed::int(order)));
            }
            _ => {}
        }
        Ok(None)
    }

    /// The bits of what it points at, if that is unsigned and narrower than a word.
    fn narrow_mask(&self, pointer: &CType) -> Option<i32> {
        let integer = pointer.target()?.innermost().integer()?;
        let bits = self.layout.bits(integer.rank);
        (!integer.is_signed && bits < self.layout.word_bits).then(|| (1 << bits) - 1)
    }

    /// What each scalar of a block is, if all its bytes are `byte`.
    fn filling(&mut self, block: &CType, byte: Typed, span: Span) -> Fallible<Typed> {
        let byte = self.convert(byte, &Type::unsigned(Rank::Char).into(), span)?;
        let element = block.target().and_then(|target| self.only_scalar(target));
        let element = match (element, byte.value.constant()) {
            (_, Some(0)) => return Ok(byte),
            (Some(element), _) => element,
            (None, Some(0xff)) => return Ok(Typed::int(-1)),
            (None, _) => {
                self.needs_bytes(&format!("`memset` fills the bytes behind {block}"), span);
                return Ok(byte);
            }
        };
        if element.plain.is_character() {
            self.note_on(element.node, Use::Character, span);
        }
        let integer = as_integer(&element);
        let ones = match self.layout.bits(integer.rank) {
            8 => return self.convert(byte, &element, span),
            16 => 0x0101,
            _ => 0x0101_0101,
        };
        let ones = self.integer_of(ones, Type::UNSIGNED.into());
        let repeated = self.arithmetic(byte, Binary::Multiply, ones, span)?;
        self.convert(repeated, &Type::Integer(integer).into(), span)
    }

    /// The scalar that an array is made of, or that all fields of a struct are.
    fn only_scalar(&self, ty: &CType) -> Option<CType> {
        let Some(fields) = self.records.fields(ty) else {
            return Some(ty.innermost().clone()).filter(CType::is_scalar);
        };
        let mut types = fields.list.iter().map(|(_, ty)| ty.innermost());
        let first = types.next().filter(|it| it.is_scalar())?;
        types.all(|it| it.plain == first.plain).then(|| first.clone())
    }
}
