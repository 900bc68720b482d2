//! The program as emitters see it: names resolved, types gone, statements flattened into steps and
//! jumps. Operands and arguments are evaluated left to right, and an address before the value that
//! is stored there.

use std::ops::BitOr;

use syntax::{Span, Token};

use crate::operator::{Connective, Operator, Relation};

#[derive(Default)]
pub struct Program<'a> {
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Function<'a>>,
    /// What runs first: it points the global pointers at their targets, and calls `main`.
    pub start_up: Vec<Step>,
    /// No label has a higher number.
    pub labels: u32,
}

pub struct Global<'a> {
    pub declared: Declared<'a>,
    /// Its first words. The others are 0.
    pub values: Vec<i32>,
}

pub struct Function<'a> {
    pub name: Token<'a>,
    pub is_void: bool,
    pub parameters: Vec<Declared<'a>>,
    /// Those of every block, and the compiler's own.
    pub locals: Vec<Declared<'a>>,
    /// Each step has the span of its C text. The last is the return at the closing brace.
    pub body: Vec<(Span, Step)>,
    pub head: Span,
    pub closing_brace: Span,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub is_pointer: bool,
    /// For an array, its number of elements.
    pub length: Option<u32>,
    /// A pointer or another function may reach it.
    pub is_shared: bool,
    /// How many words the variables before it in its list take.
    pub position: u32,
}

impl Declared<'_> {
    pub fn words(&self) -> u32 {
        self.length.unwrap_or(1)
    }

    /// The position of the next variable.
    pub fn end(&self) -> u32 {
        self.position + self.words()
    }
}

impl Program<'_> {
    pub fn has_main(&self) -> bool {
        self.functions.iter().any(|function| function.name.text == "main")
    }

    pub fn global_words(&self) -> u32 {
        self.globals.last().map_or(0, |last| last.declared.end())
    }
}

impl Function<'_> {
    pub fn local_words(&self) -> u32 {
        self.locals.last().map_or(0, Declared::end)
    }
}

/// An index into the list of globals, or into one of the current function's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Global(usize),
    Parameter(usize),
    Local(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub purpose: &'static str,
    pub number: u32,
}

#[derive(Clone)]
pub enum Step {
    Assign(Place, Value),
    /// Evaluates and drops.
    Discard(Value),
    Print(Value),
    Return(Option<Value>),
    /// The target of jumps from above.
    Label(Label),
    /// The target of a jump from below.
    LoopStart(Label),
    Jump(Label),
    /// Jumps if the truth of the condition is `when`.
    Branch {
        condition: Value,
        when: bool,
        target: Label,
    },
}

/// A word that can be read and written.
#[derive(Clone)]
pub enum Place {
    /// A variable, or an element of an array whose index is constant.
    Named { variable: Variable, index: u32, is_shared: bool },
    /// The word at `base + offset`. The offset is in addresses, not in words.
    At { base: Value, offset: Value },
}

#[derive(Clone)]
pub struct Value {
    pub kind: Box<Kind>,
    pub effects: Effects,
}

#[derive(Clone)]
pub enum Kind {
    Constant(i32),
    Load(Place),
    Address(Variable),
    /// The next integer of the input.
    Input,
    Call(Call),
    Negate(Value),
    /// Each operator is applied to all that stands before it.
    Arithmetic(Value, Vec<(Operator, Value)>),
    Comparison(Relation, Value, Value),
    Logical(Connective, Vec<Value>),
    Conditional(Value, Value, Value),
    /// The value, after the steps.
    After(Vec<Step>, Value),
    /// The value as it is before the step, which makes no call: `x++`.
    Before(Value, Step),
}

#[derive(Clone)]
pub struct Call {
    /// An index into the list of functions.
    pub callee: usize,
    pub arguments: Vec<Value>,
}

/// What evaluating something may do. Emitters ask before they change an order or keep a register.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects {
    pub calls: bool,
    /// It assigns, reads input or prints, apart from what its calls do.
    pub writes: bool,
    pub reads_shared: bool,
    pub reads_private: bool,
}

impl Effects {
    pub const NONE: Self =
        Self { calls: false, writes: false, reads_shared: false, reads_private: false };
    const WRITES: Self = Self { writes: true, ..Self::NONE };

    pub fn changes_anything(self) -> bool {
        self.calls || self.writes
    }

    /// Whether the two give the same results in either order.
    pub fn commutes_with(self, other: Self) -> bool {
        let disturbs = |one: Self, other: Self| {
            one.writes && other != Self::NONE || one.calls && (other.calls || other.reads_shared)
        };
        !disturbs(self, other) && !disturbs(other, self)
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            calls: self.calls || other.calls,
            writes: self.writes || other.writes,
            reads_shared: self.reads_shared || other.reads_shared,
            reads_private: self.reads_private || other.reads_private,
        }
    }
}

impl Step {
    /// The values that it evaluates, in order.
    pub fn operands(&self) -> Vec<&Value> {
        match self {
            Step::Assign(place, value) => place.operands().into_iter().chain([value]).collect(),
            Step::Discard(value) | Step::Print(value) => vec![value],
            Step::Branch { condition, .. } => vec![condition],
            Step::Return(value) => value.iter().collect(),
            Step::Label(_) | Step::LoopStart(_) | Step::Jump(_) => Vec::new(),
        }
    }
}

impl Place {
    fn operands(&self) -> Vec<&Value> {
        match self {
            Place::Named { .. } => Vec::new(),
            Place::At { base, offset } => vec![base, offset],
        }
    }

    /// The effects of working out where it is.
    pub fn effects(&self) -> Effects {
        self.operands().iter().fold(Effects::NONE, |all, operand| all | operand.effects)
    }
}

impl Kind {
    /// The values that it may evaluate, in order.
    pub fn operands(&self) -> Vec<&Value> {
        match self {
            Kind::Constant(_) | Kind::Address(_) | Kind::Input => Vec::new(),
            Kind::Load(place) => place.operands(),
            Kind::Call(Call { arguments: all, .. }) | Kind::Logical(_, all) => all.iter().collect(),
            Kind::Negate(operand) => vec![operand],
            Kind::Arithmetic(first, rest) => {
                [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Kind::Comparison(_, left, right) => vec![left, right],
            Kind::Conditional(condition, yes, no) => vec![condition, yes, no],
            Kind::After(steps, last) => {
                steps.iter().flat_map(Step::operands).chain([last]).collect()
            }
            Kind::Before(old, step) => [old].into_iter().chain(step.operands()).collect(),
        }
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        let own = match kind {
            Kind::Load(Place::Named { is_shared: false, .. }) => {
                Effects { reads_private: true, ..Effects::NONE }
            }
            Kind::Load(_) => Effects { reads_shared: true, ..Effects::NONE },
            Kind::Call(_) => Effects { calls: true, ..Effects::NONE },
            Kind::Input | Kind::After(..) | Kind::Before(..) => Effects::WRITES,
            _ => Effects::NONE,
        };
        let effects = kind.operands().iter().fold(own, |all, operand| all | operand.effects);
        Self { kind: Box::new(kind), effects }
    }
}

impl From<i32> for Value {
    fn from(constant: i32) -> Self {
        Kind::Constant(constant).into()
    }
}

impl From<Place> for Value {
    fn from(place: Place) -> Self {
        Kind::Load(place).into()
    }
}

impl Value {
    pub fn constant(&self) -> Option<i32> {
        if let Kind::Constant(constant) = *self.kind { Some(constant) } else { None }
    }

    /// The variable that this reads, if that is all that it does.
    pub fn variable(&self) -> Option<Variable> {
        if let Kind::Load(Place::Named { variable, .. }) = *self.kind {
            Some(variable)
        } else {
            None
        }
    }

    /// Whether it is had without computing anything.
    pub fn is_plain(&self) -> bool {
        matches!(*self.kind, Kind::Constant(_) | Kind::Address(_) | Kind::Load(Place::Named { .. }))
    }

    /// `self operator right`, as one chain where `self` is a chain already.
    pub fn then(mut self, operator: Operator, right: Value) -> Value {
        let Kind::Arithmetic(_, rest) = &mut *self.kind else {
            return Kind::Arithmetic(self, vec![(operator, right)]).into();
        };
        self.effects = self.effects | right.effects;
        rest.push((operator, right));
        self
    }

    pub fn after(self, steps: Vec<Step>) -> Value {
        if steps.is_empty() { self } else { Kind::After(steps, self).into() }
    }
}
