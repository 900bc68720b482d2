//! What a row of a frame is for.

use machine::{Address, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    Result,
    /// The hidden argument that says where a large result goes.
    #[strum(serialize = "argument")]
    ResultPointer,
    /// Counted from 1.
    Argument(u32),
    /// One that the `...` of a variadic function stands for. Counted with the others.
    #[strum(serialize = "argument")]
    ExtraArgument(u32),
    /// The hidden argument that says where those are.
    #[strum(serialize = "argument")]
    ListPointer,
    /// The stack word reserved for the argument that travels in this register.
    Home(Register),
    /// With the calling instruction; the main program has none.
    ReturnAddress(Option<Address>),
    /// A saved stack or frame pointer.
    SavedPointer(Register),
    SavedRegister(Register),
    ScopeSize,
    Local,
    /// What a lab's case hands to the function that it calls.
    #[strum(serialize = "local")]
    CaseData,
    /// Where a variable-length array is, or a struct that was passed by reference.
    #[strum(serialize = "temporary")]
    AddressOf,
    /// That of a variable-length array.
    #[strum(serialize = "temporary")]
    SizeOf,
    /// In a caller's frame: the copy of a struct that its callee has by reference.
    #[strum(serialize = "argument")]
    CopyFor,
    /// In a caller's frame: its callee's [`Role::ExtraArgument`].
    #[strum(serialize = "argument")]
    PassedExtra(u32),
    /// In a caller's frame: what its callee's [`Role::ResultPointer`] points at.
    #[strum(serialize = "result")]
    RoomForResult,
    Temporary,
    /// Allocated, and not written so far.
    Unused,
    Unknown,
}

impl Role {
    /// Whether the row is not a variable itself, but only serves the one that it names.
    pub(crate) fn serves_a_variable(self) -> bool {
        matches!(self, Role::AddressOf | Role::SizeOf | Role::CopyFor)
    }
}
