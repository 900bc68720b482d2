//! What is known of a function. This is the one place where signatures are settled.
//!
//! The first of these that knows is believed: the compiler, a lab, the C that gcc made the code from,
//! an `@fn` comment, the code. On some machines each call says how many words it hands over, and that
//! outranks the last two.

use std::sync::Arc;

use machine::convention::{FunctionType, Location, Party, Placement, Type};
use machine::{Address, Annotation, Convention, Register, Signature, Variable};

use crate::compiled::DebugFunction;

/// No call shows more arguments than this.
pub const MOST_ARGUMENTS: u32 = 256;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub entry: Address,
    pub signature: Signature,
    /// Its arguments were stated, not inferred from its code.
    pub is_declared: bool,
    /// Its types were stated too. Otherwise a word that looks like an address is shown as one.
    pub is_typed: bool,
    pub is_variadic: bool,
    /// See [`Convention::is_runtime_routine`].
    pub is_runtime_routine: bool,
    /// How many words of locals its code shows, whatever a comment says.
    pub reserved_locals: u32,
    pub(crate) compiled: Option<Arc<DebugFunction>>,
    /// How many stack words a call hands over, home space included, where that is known.
    pub(crate) stack_words: Option<u32>,
    /// The registers that its arguments arrive in.
    pub(crate) registers: Vec<Register>,
    /// Whether a call of it brings anything back, and so has a result slot where there are any.
    pub(crate) has_result: bool,
    /// The register that its result comes back in, if that is a scalar.
    pub(crate) result_register: Option<Register>,
    /// Whether an argument may be, or hold, a pointer to characters.
    pub(crate) takes_text: bool,
}

impl Function {
    /// A function of which only its code tells.
    pub(crate) fn scanned(name: String, entry: Address, signature: Signature) -> Self {
        Self {
            name,
            entry,
            reserved_locals: signature.local_words(),
            signature,
            is_declared: false,
            is_typed: false,
            is_variadic: false,
            is_runtime_routine: false,
            compiled: None,
            stack_words: None,
            registers: Vec::new(),
            has_result: false,
            result_register: None,
            takes_text: false,
        }
    }

    pub(crate) fn annotate(&mut self, annotation: &Annotation, convention: &Convention) {
        let (stated, signature) = (&annotation.signature, &mut self.signature);
        if !stated.locals.is_empty() || convention.platform.allocates_locals == Party::Caller {
            signature.locals.clone_from(&stated.locals);
        }
        let scanned = std::mem::replace(&mut signature.parameters, stated.parameters.clone());
        // A comment has no way to say that an argument is a float.
        for (parameter, scanned) in signature.parameters.iter_mut().zip(scanned) {
            if scanned.ty.is_floating() {
                parameter.ty = scanned.ty;
            }
        }
        signature.arity = stated.arity;
        signature.result = stated.result.clone().or(signature.result.take());
        self.is_declared = true;
    }

    /// `names` are those of its parameters, as far as they are known.
    pub(crate) fn declare(&mut self, ty: &FunctionType, names: &[String], is_typed: bool) {
        let known = std::mem::take(&mut self.signature.parameters);
        for (index, ty) in ty.parameters.iter().enumerate() {
            let stated = names.get(index).filter(|name| !name.is_empty()).cloned();
            let known = known.get(index).cloned().unwrap_or(Variable::UNNAMED);
            let name = stated.or(known.name);
            self.signature.parameters.push(Variable { name, ty: ty.clone(), home: known.home });
        }
        self.signature.arity = Some(ty.parameters.len() as u32);
        if is_typed || ty.result != Type::INT {
            self.signature.result = Some(ty.result.clone());
        }
        (self.is_declared, self.is_typed, self.is_variadic) = (true, is_typed, ty.is_variadic);
    }

    /// Whether its code fits `ty`. A compiler may have been told to pass floating point in integer
    /// registers, and only a call says what follows a `...`.
    pub(crate) fn could_have(&self, ty: &FunctionType, convention: &Convention) -> bool {
        let placement = convention.place(ty, &[]);
        let mut pieces =
            placement.arguments.iter().flat_map(|it| &it.pieces).chain(&placement.result);
        let needs_floats = pieces.any(|piece| {
            matches!(piece.location, Location::Register(it) if !convention.platform.general.contains(it))
        });
        let mut seen =
            self.signature.parameters.iter().map(|it| &it.ty).chain(&self.signature.result);
        !ty.is_variadic && (!needs_floats || seen.any(Type::is_floating))
    }

    /// Works out what follows from its signature. The last step in making one.
    pub(crate) fn placed(mut self, convention: &Convention) -> Self {
        let placement = convention.place(&self.ty(self.signature.arity.unwrap_or(0)), &[]);
        self.stack_words = self.signature.arity.map(|_| placement.stack_words);
        self.is_runtime_routine =
            self.compiled.is_none() && convention.is_runtime_routine(&self.name);
        self.has_result = !placement.result.is_empty();
        let gives_aggregate = self.signature.result.as_ref().is_some_and(Type::is_aggregate);
        self.result_register = match placement.result.first().map(|piece| piece.location) {
            Some(Location::Register(register)) if !gives_aggregate => Some(register),
            _ => None,
        };
        self.takes_text =
            self.is_variadic || self.signature.parameters.iter().any(|it| has_text(&it.ty));
        self.registers = match self.is_variadic {
            true => convention.arguments().iter().collect(),
            false => argument_registers(&placement, convention),
        };
        self
    }

    /// Its type in a call with `count` arguments. One of which nothing is known is a word.
    pub fn ty(&self, count: u32) -> FunctionType {
        let known = self.signature.parameters.iter().map(|parameter| parameter.ty.clone());
        let parameters = known.chain(std::iter::repeat(Type::INT));
        FunctionType {
            result: self.signature.result.clone().unwrap_or(Type::INT),
            parameters: parameters.take(count.min(MOST_ARGUMENTS) as usize).collect(),
            is_variadic: self.is_variadic,
        }
    }

    pub fn is_void(&self) -> bool {
        self.signature.result == Some(Type::Void)
    }

    pub fn is_library(&self) -> bool {
        self.compiled.as_ref().is_some_and(|compiled| compiled.is_library)
    }
}

fn has_text(ty: &Type) -> bool {
    match ty {
        Type::Pointer(target) => **target == Type::CHAR,
        Type::Array(element, _) => has_text(element),
        Type::Record(record) => record.fields().iter().any(|field| has_text(&field.ty)),
        _ => false,
    }
}

fn argument_registers(placement: &Placement, convention: &Convention) -> Vec<Register> {
    let hidden = placement.result_pointer.iter().chain(&placement.list_pointer);
    let mut registers = Vec::new();
    for piece in hidden.chain(&placement.arguments).flat_map(|passed| &passed.pieces) {
        if let Location::Register(register) = piece.location {
            registers.push(register);
            if piece.size > convention.platform.layout.word_size {
                registers.push(register.next());
            }
        }
    }
    registers
}
