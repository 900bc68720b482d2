//! Types as the front end needs them: what memory knows of one, and what only C does.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use convention::{FunctionType, Integer, Type};

use crate::ir::Variable;
use crate::limits::MAX_NESTING;

#[derive(Clone)]
pub struct CType {
    pub plain: Type,
    /// An array is constant if its elements are.
    pub is_const: bool,
    detail: Detail,
    pub depth: u16,
    /// Of `void` or an integer, where it matters whether the program needs bytes.
    pub node: Option<Node>,
    /// How many types it is made of. A few typedefs can make one too large to compare.
    parts: u16,
}

/// One place in the program's text where a type is written, or a value is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(pub u32);

impl Node {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
enum Detail {
    None,
    /// An enum without negative constants. It is an `int`, but unsigned as a bit-field.
    Natural,
    /// It is the same as `char` in memory, but C tells them apart.
    SignedChar,
    Target(Rc<CType>),
    /// An array's element, and the variable that holds the size of the whole.
    Sized(Rc<(CType, Variable)>),
    Signature(Rc<Signature>),
}

pub struct Signature {
    pub result: CType,
    pub parameters: Vec<CType>,
    pub is_variadic: bool,
    /// Otherwise calls are not bound by `parameters`.
    pub is_prototype: bool,
}

impl From<Type> for CType {
    fn from(plain: Type) -> Self {
        match plain {
            Type::Pointer(target) => Self::from(Type::clone(&target)).pointer(),
            _ => Self {
                plain,
                is_const: false,
                detail: Detail::None,
                depth: 1,
                node: None,
                parts: 1,
            },
        }
    }
}

impl CType {
    pub fn int() -> Self {
        Type::INT.into()
    }

    pub fn natural_enum() -> Self {
        Self { detail: Detail::Natural, ..Self::int() }
    }

    pub fn signed_char() -> Self {
        Self { detail: Detail::SignedChar, ..Type::CHAR.into() }
    }

    fn is_signed_char(&self) -> bool {
        matches!(self.detail, Detail::SignedChar)
    }

    fn derive(&self, plain: Type, is_const: bool, detail: Detail) -> Self {
        let (depth, parts) = (self.depth + 1, self.parts.saturating_add(1));
        Self { plain, is_const, detail, depth, node: None, parts }
    }

    pub fn pointer(&self) -> Self {
        self.derive(
            Type::pointer_to(self.plain.clone()),
            false,
            Detail::Target(self.clone().into()),
        )
    }

    pub fn array(&self, length: Option<u32>) -> Self {
        let plain = Type::Array(Arc::new(self.plain.clone()), length);
        self.derive(plain, self.is_const, Detail::Target(self.clone().into()))
    }

    pub fn variable_array(&self, size: Variable) -> Self {
        Self { detail: Detail::Sized((self.clone(), size).into()), ..self.array(None) }
    }

    pub fn function(signature: Signature) -> Self {
        let (mut depth, mut parts) = (0, 1u16);
        for part in signature.parameters.iter().chain([&signature.result]) {
            (depth, parts) = (depth.max(part.depth + 1), parts.saturating_add(part.parts));
        }
        let plain = Type::Function(Arc::new(FunctionType {
            result: signature.result.plain.clone(),
            parameters: signature.parameters.iter().map(|it| it.plain.clone()).collect(),
            is_variadic: signature.is_variadic,
        }));
        let detail = Detail::Signature(signature.into());
        Self { plain, is_const: false, detail, depth, node: None, parts }
    }

    pub fn is_too_deep(&self) -> bool {
        u32::from(self.depth) > MAX_NESTING || self.parts == u16::MAX
    }

    pub fn constant_if(self, is_const: bool) -> Self {
        match (&self.plain, self.element()) {
            _ if !is_const => self,
            (&Type::Array(_, length), Some(element)) => {
                let element = element.clone().constant_if(true);
                self.size_variable()
                    .map_or(element.array(length), |size| element.variable_array(size))
            }
            _ => Self { is_const, ..self },
        }
    }

    pub fn unqualified(self) -> Self {
        Self { is_const: false, ..self }
    }

    pub fn with_node(self, node: Option<Node>) -> Self {
        Self { node, ..self }
    }

    /// What it points at, or is an array of.
    pub fn inner(&self) -> Option<&CType> {
        match &self.detail {
            Detail::Target(target) => Some(target),
            Detail::Sized(sized) => Some(&sized.0),
            _ => None,
        }
    }

    /// What it points at, if it is a pointer.
    pub fn target(&self) -> Option<&CType> {
        self.inner().filter(|_| self.is_pointer())
    }

    pub fn element(&self) -> Option<&CType> {
        self.inner().filter(|_| !self.is_pointer())
    }

    /// Itself, or what an array of any rank is made of.
    pub fn innermost(&self) -> &CType {
        self.element().map_or(self, Self::innermost)
    }

    /// Whether a pointer to it may point at anything.
    pub fn is_untyped(&self) -> bool {
        self.is_void() || self.innermost().plain.is_character()
    }

    pub fn signature(&self) -> Option<&Rc<Signature>> {
        if let Detail::Signature(signature) = &self.detail { Some(signature) } else { None }
    }

    pub fn size_variable(&self) -> Option<Variable> {
        if let Detail::Sized(sized) = &self.detail { Some(sized.1) } else { None }
    }

    /// Whether it is a variable-length array, or leads to one.
    pub fn is_variable(&self) -> bool {
        self.size_variable().is_some() || self.inner().is_some_and(Self::is_variable)
    }

    pub fn integer(&self) -> Option<Integer> {
        if let Type::Integer(integer) = self.plain { Some(integer) } else { None }
    }

    pub fn is_natural_enum(&self) -> bool {
        matches!(self.detail, Detail::Natural)
    }

    pub fn is_void(&self) -> bool {
        matches!(self.plain, Type::Void)
    }

    pub fn is_pointer(&self) -> bool {
        self.plain.is_pointer()
    }

    pub fn is_record(&self) -> bool {
        matches!(self.plain, Type::Record(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.plain, Type::Function(_))
    }

    pub fn is_number(&self) -> bool {
        self.integer().is_some() || self.plain.is_floating()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || self.is_pointer()
    }

    /// Whether it has a size.
    pub fn is_complete(&self) -> bool {
        match &self.plain {
            Type::Void | Type::Function(_) => false,
            Type::Array(_, length) => length.is_some() || self.size_variable().is_some(),
            Type::Record(record) => record.body.get().is_some(),
            _ => true,
        }
    }

    /// What an array or a function becomes as a value or a parameter.
    pub fn decayed(self) -> Self {
        match self.element() {
            Some(element) => element.pointer(),
            None if self.is_function() => self.pointer(),
            None => self,
        }
    }

    /// Whether two declarations of one thing may have these types.
    pub fn is_same(&self, other: &Self) -> bool {
        self.is_const == other.is_const && self.is_like(other)
    }

    /// The same, but for whether each is itself `const`.
    pub fn is_like(&self, other: &Self) -> bool {
        if let (Some(one), Some(other)) = (self.signature(), other.signature()) {
            let mut pairs = one.parameters.iter().zip(&other.parameters);
            let parameters_agree = one.is_variadic == other.is_variadic
                && one.parameters.len() == other.parameters.len()
                && pairs.all(|(one, other)| one.is_like(other));
            let must_agree = one.is_prototype && other.is_prototype;
            return one.result.is_like(&other.result) && (parameters_agree || !must_agree);
        }
        match (&self.plain, &other.plain, self.inner().zip(other.inner())) {
            (Type::Pointer(_), Type::Pointer(_), Some((one, other))) => one.is_same(other),
            (Type::Array(_, n), Type::Array(_, m), Some((one, other))) => {
                one.is_like(other) && (n.is_none() || m.is_none() || n == m)
            }
            _ => self.plain == other.plain && self.is_signed_char() == other.is_signed_char(),
        }
    }
}

/// In quotes, as a message has it.
impl fmt::Display for CType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut base = self;
        while let Some(inner) = base.inner() {
            base = inner;
        }
        let qualifier = if base.is_const { "const " } else { "" };
        let sign = if base.is_signed_char() { "signed " } else { "" };
        write!(out, "`{qualifier}{sign}{}`", syntax::text::excerpt(&self.plain.to_string(), 80))
    }
}
