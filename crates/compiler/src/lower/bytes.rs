//! Notes the [`Facts`](crate::bytes::Facts) that tell whether the program needs bytes. Where it
//! cannot lack them, no type has a node, and nothing is noted.

use convention::Type;
use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::operand::{Object, Typed};
use crate::ast::Binary;
use crate::bytes::{Shape, Use};
use crate::ctype::{CType, Node};
use crate::ir::{Kind, Location};

impl Lowerer<'_> {
    pub(super) fn needs_bytes(&mut self, what: &str, span: Span) {
        let machine = self.program.capacity.machine;
        self.misfit(Diagnostic::new(span, format!("{what}, and {machine} has only words")));
    }

    pub(super) fn note(&mut self, usage: Use, span: Span) {
        if let Some(facts) = self.facts.as_mut().filter(|_| self.is_evaluated) {
            facts.add_use(usage, span, self.frame.function.as_ref().map(|it| it.0));
        }
    }

    pub(super) fn note_on(&mut self, node: Option<Node>, usage: fn(Node) -> Use, span: Span) {
        if let Some(node) = node {
            self.note(usage(node), span);
        }
    }

    pub(super) fn connect(&mut self, from: Option<Node>, to: Option<Node>) {
        if let Some(facts) = self.facts.as_mut().filter(|_| self.is_evaluated) {
            facts.connect(from, to);
        }
    }

    pub(super) fn note_declaration(&mut self, name: &str, ty: &CType) {
        if let Some(facts) = &mut self.facts {
            facts.declare(name, ty);
        }
    }

    /// The type with a node of its own, if it is one that has any.
    pub(super) fn with_new_node(&mut self, ty: CType) -> CType {
        match &mut self.facts {
            Some(facts) if ty.is_void() || ty.integer().is_some() => {
                let node = facts.new_node(ty.plain.is_character());
                ty.with_node(Some(node))
            }
            _ => ty,
        }
    }

    /// A node for memory of this type, or for its size.
    pub(super) fn source_of(&mut self, ty: &CType) -> Option<Node> {
        let facts = self.facts.as_mut()?;
        let (node, shape) = (facts.new_node(false), Shape::of(&ty.innermost().plain, self.layout));
        if shape.first_bits().is_some() {
            facts.add_source(node, shape);
        }
        Some(node)
    }

    /// What a pointer points into.
    pub(super) fn memory_behind(&mut self, pointer: &CType) -> Option<Node> {
        let target = pointer.target()?;
        match target.innermost().node {
            Some(node) if target.is_untyped() => Some(node),
            _ => self.source_of(target),
        }
    }

    /// Gives the type of the converted value.
    pub(super) fn note_conversion(&mut self, from: &CType, to: &CType, span: Span) -> CType {
        let Some(facts) = self.facts.as_mut().filter(|_| self.is_evaluated) else {
            return to.clone();
        };
        match half_typed(from, to) {
            Some((typed, untyped)) => {
                let memory = self.source_of(typed);
                self.connect(memory, untyped.innermost().node);
            }
            None => facts.flow(from, to),
        }
        match (from.target(), to.target()) {
            (Some(_), Some(target)) if !target.is_untyped() => {
                let shape = Shape::of(&target.innermost().plain, self.layout);
                if let Some(memory) = self.memory_behind(from) {
                    self.note(Use::View(memory, shape), span);
                }
            }
            (Some(source), target) => {
                // An address that is kept as an integer counts words, as a size does.
                let node = target.unwrap_or(to).innermost().node;
                let node = node.filter(|_| to.plain != Type::BOOL);
                let memory = self.memory_behind(from);
                self.connect(memory, node);
                if let (Some(integer), None) = (node, target) {
                    let memory = memory.filter(|_| source.is_void());
                    self.note(Use::Address { memory, integer }, span);
                }
            }
            (None, Some(target)) if target.is_untyped() => {
                self.connect(from.node, target.innermost().node);
            }
            // A character's node stands for the memory that it lies in, and not for its value.
            (None, _) if to.plain.is_character() => {
                self.note_on(from.node, Use::Number, span);
                return to.clone().with_node(None);
            }
            (None, _) => return to.clone().with_node(to.node.or(from.node)),
        }
        to.clone()
    }

    /// All pointers that are passed without a parameter are followed as one `void *`.
    pub(super) fn unnamed_pointer(&mut self) -> CType {
        let ty = self.with_new_node(Type::Void.into()).pointer();
        self.note_declaration("...", &ty);
        ty
    }

    pub(super) fn note_unnamed(&mut self, argument: &CType, span: Span) {
        self.note_on(argument.node, Use::Number, span);
        if argument.is_pointer() {
            let unnamed = self.unnamed_pointer();
            self.note_conversion(argument, &unnamed, span);
        }
    }

    /// Each call's result has a node of its own, since what is done with one says nothing of the
    /// others.
    pub(super) fn result_type(&mut self, declared: &CType) -> CType {
        match declared.target() {
            Some(target) if target.is_untyped() && target.node.is_some() => {
                let own = self.with_new_node(target.clone());
                self.connect(target.node, own.node);
                own.pointer()
            }
            _ if declared.plain.is_character() => declared.clone().with_node(None),
            _ => declared.clone(),
        }
    }

    /// A cast from one untyped pointer to another still points into the same memory.
    pub(super) fn cast_type(&self, from: &CType, to: CType) -> CType {
        match (from.target(), to.target()) {
            (Some(old), Some(new))
                if old.is_untyped() && new.is_untyped() && new.element().is_none() =>
            {
                new.clone().with_node(old.innermost().node.or(new.node)).pointer()
            }
            _ => to,
        }
    }

    /// A character is read.
    pub(super) fn note_load(&mut self, object: &Object, span: Span) {
        let usage = match &object.location {
            Location::Named { offset: 0, is_shared: true, .. } => Use::FirstByte,
            Location::At { base, offset } if offset.constant() == Some(0) => match &*base.kind {
                Kind::Load(pointer) if pointer.ty == Type::pointer_to(Type::Void) => Use::FirstByte,
                Kind::Load(_) => Use::Pointee,
                _ => Use::Character,
            },
            _ => Use::Character,
        };
        self.note_on(object.ty.node, usage, span);
    }

    /// A character that is stored as it was loaded is moved as a whole word.
    pub(super) fn note_store(&mut self, stored: &Typed, target: &CType, span: Span) {
        let is_noted = target.plain.is_character() && self.is_evaluated;
        let (Some(facts), Some(to), true) = (&mut self.facts, target.node, is_noted) else {
            return;
        };
        let is_loaded = matches!(&*stored.value.kind, Kind::Load(from) if from.ty == target.plain);
        if is_loaded && let Some(from) = facts.take_back_load() {
            self.note(Use::Copy { from, to }, span);
        } else if stored.value.constant() != Some(0) {
            self.note(Use::Character(to), span);
        }
        self.note(Use::Walk(to), span);
    }

    pub(super) fn note_room(&mut self, memory: Option<Node>, size: Option<Node>, span: Span) {
        self.note_on(size, Use::Request, span);
        if let (Some(memory), Some(size)) = (memory, size) {
            self.note(Use::Room { memory, size }, span);
        }
    }

    pub(super) fn note_measure(&mut self, memory: Option<Node>, size: &Typed, span: Span) {
        if let Some(memory) = memory.filter(|_| size.value.constant() != Some(0)) {
            self.note(Use::Measure { memory, size: size.ty.node }, span);
        }
    }

    /// A pointer to `element` is moved by `count` of them.
    pub(super) fn note_offset(&mut self, element: &CType, count: &Typed, span: Span) {
        if count.value.constant() != Some(0) {
            self.note_on(element.node.filter(|_| element.is_untyped()), Use::Offset, span);
        }
        let is_step = count.ty.node.is_none() && matches!(count.value.constant(), Some(1 | -1));
        match element.node {
            _ if !element.is_untyped() || element.element().is_some() => {
                self.note_on(count.ty.node, Use::Number, span);
            }
            memory if is_step => self.note_on(memory, Use::Walk, span),
            memory => self.note_measure(memory, count, span),
        }
    }

    /// Gives the node of the distance between two pointers.
    pub(super) fn note_distance(&mut self, pointers: [&CType; 2], span: Span) -> Option<Node> {
        let ends = [pointers[0].target()?, pointers[1].target()?];
        if !ends[0].is_untyped() {
            return None;
        }
        let size = self.with_new_node(CType::int()).node?;
        for memory in ends.into_iter().filter_map(|end| end.node) {
            self.note(Use::Distance { memory, size }, span);
        }
        Some(size)
    }

    /// Gives the node of the result.
    pub(super) fn note_arithmetic(
        &mut self,
        left: Option<Node>,
        operator: Binary,
        right: Option<Node>,
        span: Span,
    ) -> Option<Node> {
        if operator != Binary::Xor {
            self.note_on(left, Use::Operand, span);
            self.note_on(right, Use::Operand, span);
        }
        if operator.is_shift() {
            self.note_on(right, Use::Number, span);
            return left;
        }
        if operator == Binary::Subtract && left.is_some() && right.is_none() {
            // Counting a size down tells as much as comparing it.
            self.note(Use::Comparison(left, None), span);
        }
        let divides = matches!(operator, Binary::Divide | Binary::Remainder);
        let Some(divisor) = right else { return left };
        if left.is_none() && !divides {
            return right;
        }
        let result = self.with_new_node(CType::int()).node?;
        if divides {
            self.note(Use::Quotient { dividend: left, divisor, result }, span);
        } else {
            self.connect(left, Some(result));
            self.connect(right, Some(result));
        }
        Some(result)
    }

    /// No size is 0 on one machine only.
    pub(super) fn note_comparison(&mut self, left: &Typed, right: &Typed, span: Span) {
        if !left.is_null() && !right.is_null() && left.ty.node.or(right.ty.node).is_some() {
            self.note(Use::Comparison(left.ty.node, right.ty.node), span);
        }
    }
}

/// For `int **` and `void **`, in either order: the `int` and the `void`.
fn half_typed<'t>(one: &'t CType, other: &'t CType) -> Option<(&'t CType, &'t CType)> {
    let (one, other) = (one.target()?.target()?, other.target()?.target()?);
    match (one.is_untyped(), other.is_untyped()) {
        (false, true) => Some((one, other)),
        (true, false) => Some((other, one)),
        _ => None,
    }
}
