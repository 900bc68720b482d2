//! The variables of the function that is being written, and where they live. Beside those of the C
//! text there are hidden parameters, and temporaries that come and go as a stack does.

use convention::{Convention, Home, Layout, Location, Passed, Placement, RegisterSet, Type};

use super::build;
use super::names::shortened;
use crate::ir::{Declared, Definition, Function, Value, Variable};

pub struct Slot {
    /// For comments.
    pub name: String,
    pub ty: Type,
    pub home: Home,
    /// For a parameter, how it arrives.
    pub passed: Passed,
    /// It is in the frame only because no register is safe from a call.
    pub waits_for_call: bool,
}

pub struct Frame {
    pub placement: Placement,
    /// The declared ones, then the hidden ones.
    pub parameters: Vec<Slot>,
    /// The declared ones, then the temporaries.
    pub locals: Vec<Slot>,
    pub result_pointer: Option<Variable>,
    /// The address of the first unnamed argument.
    pub unnamed: Option<Value>,
    /// The registers that hold variables or temporaries.
    pub taken: RegisterSet,
    /// Where the room for locals begins. It grows as the stack does.
    pub start: i32,
    used: u32,
    pub most_used: u32,
    layout: Layout,
    grows_down: bool,
}

/// What a frame held before some temporaries were added.
#[derive(Clone, Copy)]
pub struct Mark {
    locals: usize,
    used: u32,
    taken: RegisterSet,
}

impl Slot {
    fn new(name: &str, ty: &Type) -> Self {
        let (name, ty, passed) = (name.into(), ty.clone(), Passed::default());
        Self { name, ty, home: Home::Nowhere, passed, waits_for_call: false }
    }

    fn declared(declared: &Declared) -> Self {
        let name = if declared.is_temporary { "tmp".into() } else { shortened(&declared.name) };
        Self::new(&name, &declared.ty)
    }

    /// For a parameter that arrives wholly on the stack, where.
    pub fn stack_offset(&self) -> Option<i32> {
        match self.passed.pieces.first()?.location {
            Location::Stack(offset) => Some(offset),
            _ => None,
        }
    }

    /// For one that lives in the frame, where.
    pub fn offset(&self) -> i32 {
        match self.home {
            Home::Frame(offset) | Home::Behind(offset) => offset,
            Home::Register(_) | Home::Perhaps(_) | Home::Nowhere | Home::Lost => {
                unreachable!("`{}` has no address", self.name)
            }
        }
    }
}

impl Frame {
    /// The start-up code's.
    pub fn empty(convention: &Convention) -> Self {
        Self {
            placement: Placement::default(),
            parameters: Vec::new(),
            locals: Vec::new(),
            result_pointer: None,
            unnamed: None,
            taken: RegisterSet::EMPTY,
            start: 0,
            used: 0,
            most_used: 0,
            layout: convention.platform.layout,
            grows_down: convention.stack.stride < 0,
        }
    }

    /// No variable has a home yet.
    pub fn new(convention: &Convention, function: &Function, definition: &Definition) -> Self {
        let placement = convention.place(&function.ty, &[]);
        let mut frame = Self::empty(convention);
        frame.locals = definition.locals.iter().map(Slot::declared).collect();
        for (declared, passed) in definition.parameters.iter().zip(&placement.arguments) {
            frame.parameters.push(Slot { passed: passed.clone(), ..Slot::declared(declared) });
        }
        if let Some(passed) = &placement.result_pointer {
            frame.result_pointer = Some(frame.add_hidden("result_pointer", passed));
        }
        if let Some(passed) = &placement.list_pointer {
            frame.unnamed = Some(build::word(frame.add_hidden("unnamed", passed)).into());
        }
        Self { placement, ..frame }
    }

    fn add_hidden(&mut self, name: &str, passed: &Passed) -> Variable {
        let slot = Slot::new(name, &Type::pointer_to(Type::Void));
        self.parameters.push(Slot { passed: passed.clone(), ..slot });
        Variable::Parameter(self.parameters.len() - 1)
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> + use<> {
        let parameters = (0..self.parameters.len()).map(Variable::Parameter);
        parameters.chain((0..self.locals.len()).map(Variable::Local))
    }

    pub fn slot(&self, variable: Variable) -> &Slot {
        match variable {
            Variable::Parameter(index) => &self.parameters[index],
            Variable::Local(index) => &self.locals[index],
            Variable::Global(_) => unreachable!("a global is in no frame"),
        }
    }

    pub fn slot_mut(&mut self, variable: Variable) -> &mut Slot {
        match variable {
            Variable::Parameter(index) => &mut self.parameters[index],
            Variable::Local(index) => &mut self.locals[index],
            Variable::Global(_) => unreachable!("a global is in no frame"),
        }
    }

    /// Gives every variable that has no home yet one in memory: a parameter stays where it is
    /// passed, or goes to its home space.
    pub fn settle(&mut self) {
        for variable in self.variables() {
            let slot = self.slot(variable);
            if slot.home != Home::Nowhere {
                continue;
            }
            let is_by_reference = slot.passed.is_by_reference;
            let ty = if is_by_reference { Type::INT } else { slot.ty.clone() };
            let offset = slot.stack_offset().or(slot.passed.home);
            let offset = offset.unwrap_or_else(|| self.claim(&ty));
            let home = if is_by_reference { Home::Behind(offset) } else { Home::Frame(offset) };
            self.slot_mut(variable).home = home;
        }
    }

    /// Takes whole words for a value, and gives its lowest address.
    pub fn claim(&mut self, ty: &Type) -> i32 {
        let size = self.layout.words(ty) * self.layout.word_size;
        let offset = if self.grows_down {
            let alignment = self.layout.alignment(ty) as i32;
            let offset = (self.start - (self.used + size) as i32) & -alignment;
            self.used = (self.start - offset) as u32;
            offset
        } else {
            self.used += size;
            self.start + (self.used - size) as i32
        };
        self.most_used = self.most_used.max(self.used);
        offset
    }

    /// A new variable in the frame.
    pub fn temporary(&mut self, ty: &Type) -> Variable {
        let home = Home::Frame(self.claim(ty));
        self.alias("tmp", ty, home)
    }

    /// A variable that stands for what is in this place.
    pub fn alias(&mut self, name: &str, ty: &Type, home: Home) -> Variable {
        self.locals.push(Slot { home, ..Slot::new(name, ty) });
        Variable::Local(self.locals.len() - 1)
    }

    pub fn mark(&self) -> Mark {
        Mark { locals: self.locals.len(), used: self.used, taken: self.taken }
    }

    /// Ends the temporaries that were added since.
    pub fn release(&mut self, mark: Mark) {
        self.locals.truncate(mark.locals);
        (self.used, self.taken) = (mark.used, mark.taken);
    }
}
