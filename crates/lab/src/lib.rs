//! Lab files, grading and reports, written once for every machine.
//!
//! A [`Lab`] is read from its file, and then grades any number of [`Submission`]s, each on its own
//! and without side effects. The [`report`]s are made from the [`Grade`]s alone.
//!
//! ```
//! use callframe_lab::{Lab, Submission, View};
//! use machine::NoIncludes;
//! use syntax::Source;
//!
//! let file = "name = 'Doubling'\n[[case]]\nname = 'four'\ncall = 'twice'\nargs = [4]\nreturns = 8";
//! let lab = Lab::read(Source::new("lab.toml", file), &NoIncludes)?;
//!
//! let text = "twice: get_scope 0 \n get_scope 0 \n add \n return";
//! let grade = lab.grade(&Submission::of(Source::new("ada.scope", text)), View::STUDENT);
//! assert!(grade.has_passed());
//! # Ok::<(), callframe_lab::LabError>(())
//! ```

mod answers;
mod assemble;
mod assembled;
mod case;
mod choose;
mod clash;
mod copy;
mod datum;
mod embedded;
mod entered;
mod files;
mod forbidden;
mod form;
mod given;
mod grade;
mod grading;
mod guard;
mod host;
mod inspect;
mod judge;
mod lab;
mod linked;
mod mend;
mod points;
mod random;
mod read;
mod recursion;
mod reference;
pub mod report;
mod review;
mod setup;
mod shell;
mod submission;
mod trial;
mod types;
mod verdict;

pub use case::Case;
pub use files::may_be_source;
pub use grade::{CaseGrade, Failure, Grade, Problem, View};
pub use host::CaseHost;
pub use lab::{Accepted, Lab, LabError};
pub use points::Points;
pub use submission::{File, Submission};
