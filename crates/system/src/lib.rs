//! What surrounds the processor in MARS, SPIM and RARS alike: byte-addressed memory, and the
//! services. It knows no register, so MIPS and RISC-V share it.

mod arguments;
mod console;
mod datapath;
pub mod decimal;
mod fault;
mod guest;
pub mod memory;
mod processor;
mod random;
pub mod scan;
mod service;

pub use console::{Console, Manner};
pub use datapath::{Based, Datapath, Registers, SINK};
pub use fault::BadAccess;
pub use memory::{Bus, Cell, Memory, Resident};
pub use processor::{Processor, Progress, interpret};
pub use service::{Answer, Service, Services};
