//! The comparison page and the playground.
//!
//! Everything that the pages show is worked out here and handed over as JSON, whose shapes
//! `view/data.js` repeats as types. The scripts only draw.

mod film;
mod page;
mod reel;
mod show;
mod timeline;

pub use page::page;
pub use show::Show;
