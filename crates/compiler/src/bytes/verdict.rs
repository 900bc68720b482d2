//! Spreads the shapes along the flow, and finds the first use that needs bytes.

use std::collections::{BTreeSet, HashSet};

use syntax::Span;

use super::{Facts, Shape, Site, Use};
use crate::ctype::Node;

const LOOKS_INSIDE: &str = "this uses the bytes of a number";
const JOINS_BYTES: &str = "this takes memory as another type than it holds";
const COUNTS_BYTES: &str = "this counts bytes without `sizeof`";
const COMPUTES_ADDRESS: &str = "this uses an address as a number of bytes";
const SHOWS_SIZE: &str = "this depends on how many bytes a type has";

/// What a use needs bytes for, and where it is.
pub type Need = (&'static str, Span);

/// The shapes that have reached each node.
#[derive(Clone)]
struct Spread<'f> {
    leads_to: Vec<Vec<Node>>,
    shapes: Vec<BTreeSet<&'f Shape>>,
}

impl Facts {
    /// If it needs no bytes: whether it reads the first byte of a number as a character.
    pub fn verdict(&self) -> Result<bool, Need> {
        let text = Shape::text();
        let shapes = vec![BTreeSet::new(); self.leads_to.len()];
        let mut spread = Spread { leads_to: self.leads_to.clone(), shapes };
        for (node, shape) in &self.sources {
            spread.add(*node, shape);
        }
        for node in self.strings(&spread) {
            spread.add(node, &text);
        }
        self.check(|site| spread.misuse_of_memory(&site.usage))?;

        // Memory from `malloc` holds whatever is put there.
        for site in &self.uses {
            match &site.usage {
                Use::View(node, shape) => spread.add(*node, shape),
                &Use::Copy { from, to } => spread.connect(from, to),
                _ => {}
            }
        }
        let is_address = self.addresses(&spread);
        let is_moved = self.moved_pointers();
        self.spread_sizes(&mut spread);
        let uncounted = spread.clone();
        self.spread_to_counters(&mut spread);
        let measuring = self.functions_with(|usage| spread.measures(usage));
        let counting = self.functions_with(|usage| spread.counts(usage));
        self.check(|site| match site.usage {
            // A function that measures memory may compare its sizes with anything.
            Use::Comparison(one, other) if !measuring.contains(&site.function) => {
                (!uncounted.are_alike(one, other)).then_some(SHOWS_SIZE)
            }
            // One that counts off a size is taken to walk over whole objects.
            Use::Walk(memory) if !counting.contains(&site.function) => {
                (spread.is_wide(memory) && !spread.may_be_text(memory)).then_some(LOOKS_INSIDE)
            }
            Use::Pointee(memory) if is_moved[memory.index()] => {
                spread.is_wide(memory).then_some(LOOKS_INSIDE)
            }
            Use::FirstByte(memory) if is_moved[memory.index()] => {
                (spread.is_wide(memory) && !spread.may_be_text(memory)).then_some(LOOKS_INSIDE)
            }
            Use::Operand(node) | Use::Number(node) if is_address[node.index()] => {
                Some(COMPUTES_ADDRESS)
            }
            _ => spread.misuse(&site.usage),
        })?;
        let is_cut = |site: &Site| matches!(site.usage, Use::FirstByte(it) | Use::Pointee(it) if spread.is_wide(it));
        Ok(self.uses.iter().any(is_cut))
    }

    fn functions_with(&self, suits: impl Fn(&Use) -> bool) -> HashSet<Option<usize>> {
        self.uses.iter().filter(|site| suits(&site.usage)).map(|site| site.function).collect()
    }

    fn check(&self, misuse: impl Fn(&Site) -> Option<&'static str>) -> Result<(), Need> {
        match self.uses.iter().find_map(|site| Some((misuse(site)?, site.span))) {
            Some(need) => Err(need),
            None => Ok(()),
        }
    }

    /// The `char`s that are used as characters somewhere, and not only as room for other things.
    fn strings(&self, spread: &Spread) -> Vec<Node> {
        let mut comes_from = vec![Vec::new(); self.leads_to.len()];
        for (from, targets) in (0..).map(Node).zip(&self.leads_to) {
            targets.iter().for_each(|to| comes_from[to.index()].push(from));
        }
        let mut pending = Vec::new();
        for site in &self.uses {
            if let Use::Character(node)
            | Use::FirstByte(node)
            | Use::Pointee(node)
            | Use::Text(node) = site.usage
            {
                pending.push(node);
            }
        }
        let is_used = reached(pending, &comes_from);
        let is_string = |node: &Node| is_used[node.index()] && !spread.is_wide(*node);
        self.characters.iter().copied().filter(is_string).collect()
    }

    /// For each node, whether it is an integer that may hold an address.
    fn addresses(&self, spread: &Spread) -> Vec<bool> {
        let holds_something = |memory: Node| !spread.shapes[memory.index()].is_empty();
        let integers = self.uses.iter().filter_map(|site| match site.usage {
            Use::Address { memory, integer } if memory.is_none_or(holds_something) => Some(integer),
            _ => None,
        });
        reached(integers.collect(), &self.leads_to)
    }

    /// For each node, whether its pointers may have left the start of their memory.
    fn moved_pointers(&self) -> Vec<bool> {
        let moved = self.uses.iter().filter_map(|site| match site.usage {
            Use::Offset(memory) => Some(memory),
            _ => None,
        });
        reached(moved.collect(), &self.leads_to)
    }

    /// In the order of the text, so that a divisor is mostly known before its quotient.
    fn spread_sizes(&self, spread: &mut Spread) {
        for site in &self.uses {
            match site.usage {
                Use::Distance { memory, size } => spread.connect(memory, size),
                Use::Quotient { dividend: Some(dividend), divisor, result }
                    if !spread.is_wide(divisor) =>
                {
                    spread.connect(dividend, result);
                }
                _ => {}
            }
        }
    }

    /// What is counted up to a size is a size too.
    fn spread_to_counters(&self, spread: &mut Spread) {
        for site in &self.uses {
            if let Use::Comparison(Some(one), Some(other)) = site.usage {
                match (spread.is_wide(one), spread.is_wide(other)) {
                    (true, false) => spread.connect(one, other),
                    (false, true) => spread.connect(other, one),
                    _ => {}
                }
            }
        }
    }
}

/// For each node, whether a path leads to it from one of the `pending`.
fn reached(mut pending: Vec<Node>, leads_to: &[Vec<Node>]) -> Vec<bool> {
    let mut is_reached = vec![false; leads_to.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node.index()], true) {
            pending.extend(&leads_to[node.index()]);
        }
    }
    is_reached
}

impl<'f> Spread<'f> {
    fn add(&mut self, node: Node, shape: &'f Shape) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if self.shapes[node.index()].insert(shape) {
                pending.extend(&self.leads_to[node.index()]);
            }
        }
    }

    fn connect(&mut self, from: Node, to: Node) {
        self.leads_to[from.index()].push(to);
        for shape in self.shapes[from.index()].clone() {
            self.add(to, shape);
        }
    }

    fn wide(&self, node: Option<Node>) -> impl Iterator<Item = &'f Shape> {
        let shapes = node.into_iter().flat_map(|node| &self.shapes[node.index()]);
        shapes.copied().filter(|shape| shape.is_wide())
    }

    fn is_wide(&self, node: Node) -> bool {
        self.wide(Some(node)).next().is_some()
    }

    fn may_be_text(&self, node: Node) -> bool {
        self.shapes[node.index()].contains(&Shape::text())
    }

    /// Whether the memory is known to hold only other things. Where it may hold several, as behind
    /// the `void *` of a list, the program is taken to know which.
    fn lacks(&self, node: Node, wanted: &Shape) -> bool {
        let held = &self.shapes[node.index()];
        !held.is_empty() && !held.iter().any(|shape| shape.fits(wanted))
    }

    fn are_alike(&self, one: Option<Node>, other: Option<Node>) -> bool {
        let covers = |one, other| {
            self.wide(one).all(|shape| self.wide(other).any(|it| it.measures_like(shape)))
        };
        covers(one, other) && covers(other, one)
    }

    fn misuse_of_memory(&self, usage: &Use) -> Option<&'static str> {
        match *usage {
            Use::Text(node) if self.lacks(node, &Shape::text()) => Some(LOOKS_INSIDE),
            Use::View(node, ref shape) if self.lacks(node, shape) => Some(JOINS_BYTES),
            Use::Copy { from, to } => {
                let is_lost = |shape: &&Shape| self.lacks(to, shape);
                self.shapes[from.index()].iter().any(is_lost).then_some(JOINS_BYTES)
            }
            _ => None,
        }
    }

    /// Whether it uses a size for what sizes are for.
    fn measures(&self, usage: &Use) -> bool {
        match *usage {
            Use::Measure { size: Some(node), .. } | Use::Walk(node) | Use::Request(node) => {
                self.is_wide(node)
            }
            _ => false,
        }
    }

    fn counts(&self, usage: &Use) -> bool {
        match *usage {
            Use::Comparison(one, other) => self.wide(one).chain(self.wide(other)).next().is_some(),
            Use::Measure { size: Some(size), .. } => self.is_wide(size),
            _ => false,
        }
    }

    fn misuse(&self, usage: &Use) -> Option<&'static str> {
        let is_size = |node: Option<Node>| node.is_some_and(|node| self.is_wide(node));
        match *usage {
            Use::Character(node) if self.is_wide(node) => Some(LOOKS_INSIDE),
            Use::Measure { memory, size } => {
                match (self.is_wide(memory), self.may_be_text(memory), is_size(size)) {
                    (true, false, false) => Some(COUNTS_BYTES),
                    (false, true, true) => Some(SHOWS_SIZE),
                    _ => None,
                }
            }
            Use::Room { memory, size } if self.is_wide(size) => {
                let is_text = |&node: &Node| self.may_be_text(node) && !self.is_wide(node);
                let users = &self.leads_to[memory.index()];
                let holds_text = is_text(&memory) || !users.is_empty() && users.iter().all(is_text);
                holds_text.then_some(SHOWS_SIZE)
            }
            Use::Number(node) if self.is_wide(node) => Some(SHOWS_SIZE),
            Use::Quotient { dividend, divisor, .. } if self.is_wide(divisor) => {
                (!self.are_alike(dividend, Some(divisor))).then_some(SHOWS_SIZE)
            }
            _ => None,
        }
    }
}
