//! Loads, runs and compares programs on any of callframe's machines.
//!
//! This is the one crate that knows which backends exist, and the place to start from when using
//! callframe as a library.
//!
//! ```
//! use callframe_suite::machine::{Buffers, Stop};
//! use callframe_suite::syntax::Source;
//! use callframe_suite::{Settings, CheckedRun, load};
//!
//! let text = "
//!         PUSH SP, =0
//!         PUSH SP, =21
//!         CALL SP, twice
//!         POP  SP, R1
//!         OUT  R1, =CRT
//!         SVC  SP, =HALT
//! twice   LOAD R2, -2(FP)
//!         ADD  R2, R2
//!         STORE R2, -3(FP)
//!         EXIT SP, =1
//! ";
//! let program = load(vec![Source::new("twice.k91", text)], &Settings::default())?;
//! let (mut run, mut console) = (CheckedRun::new(&program), Buffers::new(""));
//!
//! assert_eq!(run.finish(&mut console, 1_000), Stop::Halted(0));
//! assert_eq!(console.output, b"42\n");
//! assert_eq!(run.monitor.findings()[0].message, "`twice` changes `R2` and does not restore it");
//! # Ok::<(), callframe_suite::LoadError>(())
//! ```

pub mod calls;
mod checked_run;
pub mod compare;
pub mod derive;
mod isa;
mod load;
mod loaded;
pub mod picture;
mod report;
pub mod session;

pub use checked_run::CheckedRun;
pub use compiler::{Declared, declarations};
pub use isa::{ISAS, Isa, convention_names, conventions, is_c, read_convention};
pub use library::functions as library_functions;
pub use load::{LoadError, Settings, built_in, defines_main, load};
pub use loaded::Loaded;
pub use nandgame::PRELUDE as NANDGAME_PRELUDE;
pub use {frames, machine, syntax};
