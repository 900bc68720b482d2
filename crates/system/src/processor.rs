//! The plain loop, which runs one instruction at a time.

use machine::fusion::Steps;
use machine::{Address, Host, Observer, Stop};

/// How far a program has got.
#[derive(Clone, Default)]
pub struct Progress {
    pub pc: Address,
    pub steps: Steps,
    pub exit_status: Option<i32>,
}

pub trait Processor {
    type Instruction;

    fn progress(&mut self) -> &mut Progress;

    /// The instruction at `pc`. Jumps check their targets, so only past the last is there none.
    fn fetch(&self) -> Option<Self::Instruction>;

    /// Carries it out, and gives the address of the next.
    fn step<O: Observer + ?Sized>(
        &mut self,
        instruction: Self::Instruction,
        host: &mut dyn Host,
        observer: &mut O,
    ) -> Result<Address, Stop>;
}

/// Runs at most `budget` instructions.
#[inline]
pub fn interpret<O: Observer + ?Sized>(
    cpu: &mut impl Processor,
    host: &mut dyn Host,
    observer: &mut O,
    budget: u64,
) -> Stop {
    if let Some(status) = cpu.progress().exit_status {
        return Stop::Halted(status);
    }
    cpu.progress().steps.allow(budget);
    while let Some(instruction) = cpu.fetch() {
        if cpu.progress().steps.left() == 0 {
            return Stop::Paused;
        }
        observer.step(cpu.progress().pc);
        let outcome = cpu.step(instruction, host, observer);
        let Progress { pc, steps, exit_status } = cpu.progress();
        match outcome {
            Ok(next) => (*pc, steps.taken) = (next, steps.taken + 1),
            Err(Stop::Halted(status)) => {
                (*exit_status, steps.taken) = (Some(status), steps.taken + 1);
                return Stop::Halted(status);
            }
            Err(stop) => return stop,
        }
        if observer.wants_pause() {
            return Stop::Paused;
        }
    }
    Stop::Halted(0)
}
