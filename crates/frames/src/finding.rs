//! A breach of the convention, as data.

use machine::Address;

use crate::ChainLink;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// A return goes astray because its address was overwritten or never saved.
    ReturnAddress,
    /// A register that a call must preserve differs when it is over.
    PreservedRegister,
    /// A scratch register is used after a call, or on entry, without being written.
    StaleRegister,
    /// The stack pointer on return is not what the convention demands.
    StackBalance,
    /// An access through the frame or stack pointer to a slot that the function does not own.
    OutsideFrame,
    /// A local or result slot is used before anyone has written it.
    Uninitialised,
    /// A function runs on into another, or off the end of the code.
    MissingReturn,
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// The first instruction of a run is step 1.
    pub step: u64,
    pub address: Address,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub function: String,
    pub message: String,
    /// The instruction to blame.
    pub cause: Moment,
    /// When the breach showed.
    pub symptom: Moment,
    /// What to say at each instruction involved, the cause first.
    pub remarks: Vec<(Address, String)>,
    /// The open calls when it showed, innermost first.
    pub chain: Vec<ChainLink>,
    pub help: &'static str,
    /// It has sent control or the stack astray, so a later fault follows from it.
    pub derails: bool,
}
