//! The ways in which a machine stops running.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The program ended, with this exit status.
    Halted(i32),
    Faulted(Box<Fault>),
    /// The budget of steps ran out, or the observer asked for a pause. Running can go on.
    Paused,
    /// The next instruction needs input that the host does not have yet. Running can go on.
    Waiting,
    /// The host takes no more output: a closed pipe, or a flood past its limit.
    OutputClosed,
}

/// Something that the guest cannot go on from, worded for a student.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    /// What happened, with the values involved.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// What to say instead to a reader of C, who has never seen the instructions.
    pub c_help: Option<&'static str>,
}

/// The faults that tools treat in a way of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A result does not fit in a word.
    ArithmeticOverflow,
    DivisionByZero,
    StackOverflow,
    /// A pop finds the stack empty.
    StackUnderflow,
    /// Input is missing or unreadable, or a file is out of reach: no mistake in the code.
    Input,
    Other,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), help: None, c_help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn division_by_zero(message: impl ToString) -> Self {
        let c_help = Some("test the divisor before dividing");
        Self { c_help, ..Self::new(FaultKind::DivisionByZero, message) }
    }

    /// An access or a jump has gone astray, or has found what another has damaged.
    pub fn astray(message: impl ToString) -> Self {
        let c_help =
            Some("look for an index outside its array, or a pointer that is NULL or was never set");
        Self { c_help, ..Self::new(FaultKind::Other, message) }
    }

    /// `detail` says what the stack ran into.
    pub fn stack_overflow(detail: impl std::fmt::Display) -> Self {
        Self::new(FaultKind::StackOverflow, format!("stack overflow: {detail}"))
            .help("look for a recursion that never reaches its base case, or a loop that pushes and never pops")
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Stop::Faulted(Box::new(fault))
    }
}
