//! The comparison page and the playground.
//!
//! Everything that the pages show is worked out here and handed over as JSON, whose shapes
//! `view/data.js` repeats as types. The scripts only draw.

#[cfg(target_family = "wasm")]
mod exports;
mod film;
mod page;
mod playground;
mod reel;
mod show;
mod timeline;

pub use page::page;
pub use playground::Playground;
pub use show::Show;
