//! The program as it was written. Chains of operators and of `else if` are lists, not nests, so
//! that their length needs no limit.

use std::collections::HashSet;

use syntax::{Span, Token};

use crate::operator::{Connective, Operator, Relation};

pub struct Unit<'a> {
    pub items: Vec<Item<'a>>,
    /// The names in text that a syntax error made us skip. They may have been declared there.
    pub skipped_names: HashSet<&'a str>,
}

pub enum Item<'a> {
    Declaration(Vec<Declarator<'a>>),
    Function(Function<'a>),
}

pub struct Function<'a> {
    pub head: Head<'a>,
    pub body: Vec<Statement<'a>>,
    pub closing_brace: Span,
    /// The names that `&` is applied to in the body.
    pub addressed: HashSet<&'a str>,
}

pub struct Head<'a> {
    pub name: Token<'a>,
    pub result: Type,
    /// None for `()`, which in a prototype leaves them open.
    pub parameters: Option<Vec<Parameter<'a>>>,
    pub span: Span,
}

pub struct Parameter<'a> {
    pub name: Option<Token<'a>>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Type {
    #[strum(serialize = "int")]
    Int,
    #[strum(serialize = "int *")]
    Pointer,
    #[strum(serialize = "void")]
    Void,
}

pub enum Declarator<'a> {
    Scalar { name: Token<'a>, ty: Type, value: Option<Expression<'a>> },
    Array { name: Token<'a>, length: Option<Expression<'a>>, values: Option<Vec<Expression<'a>>> },
    Prototype(Head<'a>),
}

pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// The whole of a simple statement, or the head of one that holds others.
    pub span: Span,
}

pub enum StatementKind<'a> {
    Declaration(Vec<Declarator<'a>>),
    Expression(Expression<'a>),
    Block(Vec<Statement<'a>>),
    If { arms: Vec<(Expression<'a>, Statement<'a>)>, otherwise: Option<Box<Statement<'a>>> },
    Loop(Box<Loop<'a>>),
    Break,
    Continue,
    Return(Option<Expression<'a>>),
}

/// A `while`, `do` or `for`.
pub struct Loop<'a> {
    pub keyword: &'static str,
    pub start: Option<Statement<'a>>,
    pub condition: Option<Expression<'a>>,
    pub step: Option<Expression<'a>>,
    pub body: Statement<'a>,
}

pub struct Expression<'a> {
    pub kind: Box<Kind<'a>>,
    pub span: Span,
    /// How many levels of expressions lie below this one.
    pub height: u32,
}

pub enum Kind<'a> {
    Number(i64),
    Name(Token<'a>),
    Call(Token<'a>, Vec<Expression<'a>>),
    Print(Expression<'a>),
    /// `scanf` into this variable or element.
    Scan(Expression<'a>),
    Index(Expression<'a>, Expression<'a>),
    Unary(Unary, Expression<'a>),
    /// Each operator is applied to all that stands before it.
    Arithmetic(Expression<'a>, Vec<(Operator, Expression<'a>)>),
    Comparison(Relation, Expression<'a>, Expression<'a>),
    Logical(Connective, Vec<Expression<'a>>),
    Conditional(Expression<'a>, Expression<'a>, Expression<'a>),
    Assignment(Assignment<'a>),
    /// Some expressions for their effects, and a last one for its value.
    Comma(Vec<Expression<'a>>, Expression<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
pub enum Unary {
    #[strum(serialize = "+")]
    Plus,
    #[strum(serialize = "-")]
    Minus,
    #[strum(serialize = "!")]
    Not,
    #[strum(serialize = "*")]
    Dereference,
    #[strum(serialize = "&")]
    Address,
}

/// `x = v` or `x += v`. `++x` is `x += 1`, and so is `x++` but for its result.
pub struct Assignment<'a> {
    pub target: Expression<'a>,
    pub operator: Option<Operator>,
    pub value: Expression<'a>,
    pub gives_old_value: bool,
}

impl<'a> Expression<'a> {
    pub fn new(kind: Kind<'a>, span: Span) -> Self {
        fn tallest<'e>(operands: impl IntoIterator<Item = &'e Expression<'e>>) -> u32 {
            operands.into_iter().map(|operand| operand.height + 1).max().unwrap_or(0)
        }
        let height = match &kind {
            Kind::Number(_) | Kind::Name(_) => 0,
            Kind::Print(only) | Kind::Scan(only) | Kind::Unary(_, only) => tallest([only]),
            Kind::Index(left, right) | Kind::Comparison(_, left, right) => tallest([left, right]),
            Kind::Call(_, operands) | Kind::Logical(_, operands) => tallest(operands),
            Kind::Arithmetic(first, rest) => {
                tallest(rest.iter().map(|(_, operand)| operand).chain([first]))
            }
            Kind::Conditional(condition, yes, no) => tallest([condition, yes, no]),
            Kind::Assignment(Assignment { target, value, .. }) => tallest([target, value]),
            Kind::Comma(effects, last) => tallest(effects.iter().chain([last])),
        };
        Self { kind: Box::new(kind), span, height }
    }
}
