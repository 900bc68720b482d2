//! Whether a program needs bytes, on the machines where every scalar takes a word.
//!
//! There a program gives what it would give elsewhere as long as it keeps two rules. Each word of
//! memory is only used with one width, unless it is moved whole. And a size, which counts words,
//! only measures memory.
//!
//! A pointer to anything wider than a character says what it points at. What `void *` and `char *`
//! point at, and which integers are sizes, is inferred. Each `void` and each integer in a written
//! type is a [`Node`], so a variable, a field, a parameter and a result all have theirs. Lowering
//! notes where values flow, and how they are used. Then the [`Shape`]s are spread along the flow,
//! and each use is held against those that reach it.

mod shape;
mod verdict;

use std::collections::HashMap;

use convention::Rank;
use syntax::Span;

use crate::ctype::{CType, Node};
pub use shape::{Shape, stored_bits};

/// What is known of all files.
#[derive(Default)]
pub struct Facts {
    /// For each node, those that its addresses or its value may flow to.
    leads_to: Vec<Vec<Node>>,
    /// The nodes of `char`s.
    characters: Vec<Node>,
    /// Where memory of a shape, or its size, sets out from.
    sources: Vec<(Node, Shape)>,
    uses: Vec<Site>,
    /// The first type of each function, global and field.
    declared: HashMap<String, CType>,
    /// The ranks of the narrow fields of unions that a pointer is made to.
    pub exposed_ranks: Vec<Rank>,
}

struct Site {
    usage: Use,
    span: Span,
    function: Option<usize>,
}

pub enum Use {
    /// A character in it is computed with, or is given a computed value.
    Character(Node),
    /// `*(char *)pointer` is read from a `void *`, which a cut word gets right.
    FirstByte(Node),
    /// `*pointer` is read, which is a first byte unless the pointer has been moved.
    Pointee(Node),
    /// The library reads or writes a string there.
    Text(Node),
    /// It is taken as memory of this shape.
    View(Node, Shape),
    /// Its words are moved, without being looked at.
    Copy {
        from: Node,
        to: Node,
    },
    /// So many characters of the memory are stepped over, or handed to the library.
    Measure {
        memory: Node,
        size: Option<Node>,
    },
    /// It is moved, cleared or stepped through by single characters, as in a program's own `memcpy`.
    Walk(Node),
    /// A number is added to a pointer into it.
    Offset(Node),
    /// So much memory is asked for.
    Request(Node),
    /// The memory is made with this size.
    Room {
        memory: Node,
        size: Node,
    },
    Distance {
        memory: Node,
        size: Node,
    },
    /// The integer is printed, or used in another way that shows its value.
    Number(Node),
    /// An address is kept as this integer, unless it is a `void *` with no `memory` behind it.
    Address {
        memory: Option<Node>,
        integer: Node,
    },
    /// The integer is computed with, in a way that does not undo itself as `^` does.
    Operand(Node),
    Comparison(Option<Node>, Option<Node>),
    Quotient {
        dividend: Option<Node>,
        divisor: Node,
        result: Node,
    },
}

impl Facts {
    pub fn new_node(&mut self, is_character: bool) -> Node {
        let node = Node(self.leads_to.len() as u32);
        self.leads_to.push(Vec::new());
        if is_character {
            self.characters.push(node);
        }
        node
    }

    pub fn add_source(&mut self, node: Node, shape: Shape) {
        self.sources.push((node, shape));
    }

    pub fn add_use(&mut self, usage: Use, span: Span, function: Option<usize>) {
        self.uses.push(Site { usage, span, function });
    }

    /// The character that has just been read is not looked at after all.
    pub fn take_back_load(&mut self) -> Option<Node> {
        let (Use::Character(node) | Use::FirstByte(node) | Use::Pointee(node)) =
            self.uses.last()?.usage
        else {
            return None;
        };
        self.uses.pop();
        Some(node)
    }

    pub fn connect(&mut self, from: Option<Node>, to: Option<Node>) {
        if let (Some(from), Some(to)) = (from, to)
            && from != to
        {
            self.leads_to[from.index()].push(to);
        }
    }

    /// A value of one type is given to something of the other.
    pub fn flow(&mut self, from: &CType, to: &CType) {
        if let (Some(from), Some(to)) = (from.signature(), to.signature()) {
            self.flow(&from.result, &to.result);
            for (parameter, argument) in from.parameters.iter().zip(&to.parameters) {
                self.flow(argument, parameter);
            }
        } else if let (Some(from), Some(to)) = (from.target(), to.target()) {
            match (from.is_untyped(), to.is_untyped()) {
                (true, true) => self.connect(from.innermost().node, to.innermost().node),
                (false, false) if from.is_function() => self.flow(from, to),
                (false, false) => self.join(from, to),
                _ => {}
            }
        } else if !from.plain.is_character() && !to.plain.is_character() {
            self.connect(from.node, to.node);
        }
    }

    /// Both types are those of one object, so what is stored as one is loaded as the other.
    fn join(&mut self, one: &CType, other: &CType) {
        if let (Some(one), Some(other)) = (one.signature(), other.signature()) {
            self.join(&one.result, &other.result);
            for (one, other) in one.parameters.iter().zip(&other.parameters) {
                self.join(one, other);
            }
        } else if let (Some(one), Some(other)) = (one.inner(), other.inner()) {
            self.join(one, other);
        } else {
            self.connect(one.node, other.node);
            self.connect(other.node, one.node);
        }
    }

    /// Declarations of one name are of one thing, in whichever file they stand.
    pub fn declare(&mut self, name: &str, ty: &CType) {
        match self.declared.get(name).cloned() {
            Some(first) => self.join(&first, ty),
            None => _ = self.declared.insert(name.into(), ty.clone()),
        }
    }
}
