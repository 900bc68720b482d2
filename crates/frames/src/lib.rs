//! Calls, named frames, costs and the convention checker, written once for every machine.
//!
//! An [`Outline`] is what can be known of a program before it runs. A [`Monitor`] observes one run
//! of it. Its parts each own their data, and depend one way:
//!
//! ```text
//! outline → state (registers, shadow, calls) → variables → pointers → checker, meter → view → monitor
//! ```
//!
//! The monitor alone changes the state. The checker and the meter read it, and a [`View`] reads it
//! together with the machine.

mod checker;
mod compiled;
mod direct;
mod finding;
mod function;
mod invocation;
mod meter;
mod monitor;
mod outline;
mod passing;
mod pointers;
mod role;
mod sites;
mod state;
mod variables;
mod view;
mod words;

pub use compiled::Compiled;
pub use direct::{DirectCall, Reserved, ResultPlaces, StagedCall, set_register};
pub use finding::{Allowance, Finding, Limit, Rule};
pub use function::Function;
pub use invocation::{ChainLink, Invocation};
pub use machine::convention::Value;
pub use meter::{Costs, Traffic};
pub use monitor::{CallEvent, Events, Monitor, Staging};
pub use outline::Outline;
pub use role::Role;
pub use state::{Handed, Moment};
pub use view::{Frame, FrameId, Row, View};
