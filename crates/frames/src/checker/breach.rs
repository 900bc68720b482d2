//! A breach as the rules detect it: small data, put into words only if it is new.

use machine::convention::Link;
use machine::{Access, Address, Register, SlipKind, Word};

use crate::Rule;
use crate::state::{Change, Moment, State};

#[derive(Clone, Copy)]
pub struct Breach {
    /// The instruction to blame.
    pub cause: Moment,
    pub kind: Kind,
    pub is_harmless: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// A return goes to `target`, which is not where the call came from.
    StrayReturn {
        target: Address,
        loss: Loss,
    },
    /// A call goes to `target`, where the function was to return.
    ReturnByCall {
        target: Address,
    },
    /// A jump goes to the function at `target`, where a call was meant.
    JumpForCall {
        target: Address,
    },
    /// A call goes to `target`, a label of its own function, where a jump was meant.
    CallForJump {
        target: Address,
    },
    /// In C, a store has gone past a variable and over a word of the linkage of `victim`.
    Overrun {
        link: Link,
        victim: u32,
    },

    /// Control falls through to `next`, where another function starts or the code ends.
    RunsOn {
        next: Address,
    },
    /// The base case runs on into `next`, from where every path recurses.
    NoWayOut {
        next: Address,
    },
    /// A call goes to `target`, a few instructions into the function at `entry`.
    PastPrologue {
        entry: Address,
        target: Address,
    },
    /// The program starts in a function, which nothing has called.
    NoMain,
    /// The convention has no tail calls, and here is one.
    TailCall {
        target: Address,
    },

    /// The function leaves `excess` words too many on the stack.
    Imbalance {
        excess: i64,
        shown_by: Evidence,
    },
    /// The stack pointer is loaded from a word that does not point into the frame.
    UnsavedPointer,
    /// The stack pointer left the boundary of a word at `since`.
    Misaligned {
        since: Moment,
    },
    /// A function calls with a frame of this size.
    OddFrame {
        size: u32,
    },
    /// A call of `callee` hands over `given` words, and the function wants `wanted`.
    WrongCount {
        callee: u32,
        given: i64,
        wanted: i64,
    },

    /// The function reads `wanted` words of arguments, the last at `read`, and removes fewer.
    TooFewRemoved {
        removed: u32,
        wanted: u32,
        read: Address,
    },
    /// The frame pointer is set so many words higher on the stack than the convention has it.
    MisplacedPointer {
        pointer: Register,
        words: i64,
    },
    /// `register` is saved in a word of the caller's, such as an argument.
    SavedInCaller {
        register: Register,
    },
    /// The function reads its result's slot, in which its caller has only made room.
    EarlyResult,
    /// A call is reached with so many words on the stack once, and with so many another time.
    Uneven {
        words: [i64; 2],
    },
    /// A call says that it hands over `stated` words, and its caller has only `pushed`.
    Unpushed {
        stated: i64,
        pushed: i64,
    },

    /// `returned` is the returning instruction.
    Clobbered {
        change: Change,
        loss: Loss,
        returned: Address,
    },
    /// It is loaded from a word that nobody wrote, and that happens to hold the right value.
    RestoredByLuck {
        register: Register,
    },
    Trespass {
        trespass: Trespass,
        pointer: Register,
        address: Address,
        access: Access,
    },
    /// A value that nobody may rely on is used.
    Unreliable {
        origin: Origin,
        value: Word,
    },
    /// A recursion goes on for ever because it passes on the arguments that it got.
    SameArguments,
    Slip(SlipKind),
}

/// How a value that was to be given back was lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    NeverSaved,
    /// It was saved, and overwritten at this instruction.
    NotRestored(Address),
    /// It was saved in a word that every call of the function shares.
    SavedOffStack,
    /// The word that it was saved in has been overwritten.
    SaveOverwritten,
    /// It was loaded from this word, and saved in that one, if at all.
    WrongWord {
        loaded: Address,
        saved: Option<Address>,
    },
    Unknown,
}

#[derive(Clone, Copy)]
pub enum Evidence {
    /// The stack pointer is not what it must be once the call is over.
    Pointer,
    /// The function has so many words of its own as its return begins.
    OwnWords { own: i64, wanted: u32 },
    /// A return faults as it removes its arguments.
    FailedReturn,
    /// The stack pointer is restored from a word next to the one that it was saved in.
    ShiftedRestore,
}

/// Where a forbidden access went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trespass {
    FreeStack,
    Linkage,
    Caller,
    PastArguments,
    PastLocals,
    NoScope,
    /// Through a frame pointer that is still the caller's.
    PointerNotSet,
}

/// Why a value is not to be relied on.
#[derive(Clone, Copy)]
pub enum Origin {
    /// `changed` is where the callee wrote it, if it did.
    AfterCall {
        register: Register,
        call: Address,
        changed: Option<Address>,
    },
    NoResult {
        register: Register,
        call: Address,
    },
    OnEntry {
        register: Register,
        function: u32,
    },
    /// The caller never set this argument register.
    NeverPassed {
        register: Register,
        call: Address,
    },
    Unwritten {
        address: Address,
        function: u32,
        position: i64,
    },
    /// `function` returned at `returned`, and left nothing where its result belongs on the stack.
    NoResultOnStack {
        function: u32,
        returned: Address,
    },
    /// A callee stored `register` in its home, where the caller was keeping something.
    HomeSpace {
        register: Register,
        function: u32,
        store: Address,
    },
    /// It is the return address of `function`, loaded as if it were data.
    ReturnAddress {
        function: u32,
    },
    /// A callee did not give it back. That is this finding already.
    Clobbered {
        finding: usize,
    },
}

impl Origin {
    /// The register that the value was found in, if that is why it is in doubt.
    pub fn register(self) -> Option<Register> {
        match self {
            Self::AfterCall { register, .. }
            | Self::NoResult { register, .. }
            | Self::OnEntry { register, .. }
            | Self::NeverPassed { register, .. } => Some(register),
            _ => None,
        }
    }
}

/// What makes two breaches the same mistake, apart from sharing their cause.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mistake {
    pub rule: Rule,
    /// A function or an instruction.
    pub place: u32,
    /// A register, a slot or a side of the frame.
    pub subject: i64,
}

impl Breach {
    pub fn harmful(cause: Moment, kind: Kind) -> Self {
        Self { cause, kind, is_harmless: false }
    }

    pub fn rule(&self) -> Rule {
        match self.kind {
            Kind::Overrun { link: Link::Saved(_), .. } | Kind::Clobbered { .. } => {
                Rule::PreservedRegister
            }
            Kind::Overrun { link: Link::Home(_), .. } => Rule::OutsideFrame,
            Kind::StrayReturn { .. }
            | Kind::ReturnByCall { .. }
            | Kind::CallForJump { .. }
            | Kind::JumpForCall { .. }
            | Kind::Overrun { .. } => Rule::ReturnAddress,
            Kind::WrongCount { given, wanted, .. } if given < wanted => Rule::OutsideFrame,
            Kind::RunsOn { .. } | Kind::NoWayOut { .. } | Kind::NoMain | Kind::TailCall { .. } => {
                Rule::MissingReturn
            }
            Kind::Imbalance { .. }
            | Kind::UnsavedPointer
            | Kind::Misaligned { .. }
            | Kind::OddFrame { .. }
            | Kind::WrongCount { .. }
            | Kind::Unpushed { .. }
            | Kind::TooFewRemoved { .. }
            | Kind::Uneven { .. }
            | Kind::PastPrologue { .. } => Rule::StackBalance,
            Kind::Trespass { .. }
            | Kind::MisplacedPointer { .. }
            | Kind::SavedInCaller { .. }
            | Kind::Unreliable {
                origin: Origin::HomeSpace { .. } | Origin::ReturnAddress { .. },
                ..
            } => Rule::OutsideFrame,
            Kind::RestoredByLuck { .. }
            | Kind::EarlyResult
            | Kind::Unreliable {
                origin: Origin::Unwritten { .. } | Origin::NoResultOnStack { .. },
                ..
            } => Rule::Uninitialised,
            Kind::Unreliable { .. } | Kind::SameArguments => Rule::StaleRegister,
            Kind::Slip(slip) => match slip {
                SlipKind::TwoNames { .. } | SlipKind::MissedLocal { .. } => Rule::OutsideFrame,
                SlipKind::Underflow | SlipKind::ResultLeft { .. } => Rule::StackBalance,
                SlipKind::ResultDropped { .. } | SlipKind::ResultOverwritten { .. } => {
                    Rule::Uninitialised
                }
                SlipKind::ArgumentLost { .. } => Rule::StaleRegister,
            },
        }
    }

    /// Whether it sends control or the stack astray, so that what goes wrong later follows from it.
    pub fn derails(&self) -> bool {
        match self.kind {
            Kind::OddFrame { .. } | Kind::TailCall { .. } => false,
            Kind::Overrun { .. }
            | Kind::SameArguments
            | Kind::WrongCount { .. }
            | Kind::MisplacedPointer { .. }
            | Kind::SavedInCaller { .. } => true,
            _ => matches!(
                self.rule(),
                Rule::ReturnAddress | Rule::StackBalance | Rule::MissingReturn
            ),
        }
    }

    pub fn mistake(&self, state: &State) -> Mistake {
        let function = state.calls.current.function;
        let (place, subject) = match self.kind {
            Kind::Imbalance { excess, .. } => (function, excess.signum()),
            Kind::Trespass { trespass, .. } => (function, trespass as i64),
            Kind::Misaligned { since } => (since.address, 0),
            Kind::RunsOn { next } => (next, 0),
            Kind::RestoredByLuck { .. } => (self.cause.address, 2),
            Kind::JumpForCall { .. }
            | Kind::CallForJump { .. }
            | Kind::MisplacedPointer { .. }
            | Kind::SavedInCaller { .. }
            | Kind::WrongCount { .. }
            | Kind::PastPrologue { .. }
            | Kind::Slip(_)
            | Kind::Overrun { .. } => (self.cause.address, 2),
            // However many registers come back from each other's words, that is one mistake.
            Kind::Clobbered { loss: Loss::WrongWord { saved: Some(_), .. }, .. } => (function, -1),
            // Where the calling sequence restores, it is at fault whichever function it called.
            Kind::Clobbered { change, .. } => match state.convention.platform.restores {
                machine::convention::Party::Callee => (function, change.register.0.into()),
                machine::convention::Party::Caller => (0, change.register.0.into()),
            },
            Kind::Unreliable { origin, .. } => match origin {
                Origin::AfterCall { register, call, .. }
                | Origin::NoResult { register, call }
                | Origin::NeverPassed { register, call } => (call, register.0.into()),
                Origin::OnEntry { register, function } => (function, register.0.into()),
                Origin::Unwritten { function, position, .. } => (function, position),
                Origin::NoResultOnStack { function, .. } | Origin::HomeSpace { function, .. } => {
                    (function, i64::MIN)
                }
                Origin::ReturnAddress { function } => (function, Trespass::Linkage as i64),
                Origin::Clobbered { finding } => (finding as u32, i64::MAX),
            },
            _ => (function, 0),
        };
        Mistake { rule: self.rule(), place, subject }
    }

    pub fn words_beyond_stack(&self, state: &State) -> Option<u32> {
        let Kind::Trespass { trespass: Trespass::FreeStack, address, .. } = self.kind else {
            return None;
        };
        Some((state.shadow.slot(address) - state.shadow.height + 1) as u32)
    }

    /// The register that the function changes without a thought of saving it, if that is the breach.
    pub fn unsaved_register(&self) -> Option<Register> {
        match self.kind {
            Kind::Clobbered { change, loss: Loss::NeverSaved, .. } => Some(change.register),
            _ => None,
        }
    }

    /// Breaches of one kind in many functions are one habit. Those that derail a run are never.
    pub fn habit(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Clobbered { loss: Loss::NeverSaved, .. } => Some("not saving"),
            Kind::Trespass { trespass: Trespass::FreeStack, .. } => Some("reaching past the top"),
            Kind::Unreliable { origin: Origin::AfterCall { .. }, .. } => {
                Some("keeping across calls")
            }
            Kind::Unreliable { origin: Origin::OnEntry { .. }, .. } => Some("passing in scratch"),
            Kind::OddFrame { .. } => Some("odd frames"),
            _ => None,
        }
    }
}
