//! A machine that runs under a monitor.

use frames::{Monitor, StagedCall, View};
use machine::{Address, Host, Machine, Observer, Stop};

use crate::{Isa, Loaded};

pub struct CheckedRun {
    pub machine: Box<dyn Machine>,
    pub monitor: Monitor,
    isa: &'static Isa,
    /// Where a stream of calls stands at a return: the instruction that made that call.
    pub(crate) returned_from: Option<Address>,
}

impl Clone for CheckedRun {
    fn clone(&self) -> Self {
        Self { machine: self.machine.fork(), monitor: self.monitor.clone(), ..*self }
    }
}

impl CheckedRun {
    /// At the start of the program.
    pub fn new(program: &Loaded) -> Self {
        let machine = program.boot();
        Self {
            monitor: Monitor::new(program.outline.clone(), &*machine),
            machine,
            isa: program.isa,
            returned_from: None,
        }
    }

    /// About to call one function of the program.
    pub fn staged(program: &Loaded, call: StagedCall) -> Self {
        Self { machine: call.machine, monitor: call.monitor, isa: program.isa, returned_from: None }
    }

    /// What can be shown of it now.
    pub fn view(&self) -> View<'_> {
        self.monitor.view(&*self.machine).returned_from(self.returned_from)
    }

    pub fn steps(&self) -> u64 {
        self.machine.steps()
    }

    /// Runs at most `budget` steps, or fewer if the monitor asks for a pause.
    pub fn advance(&mut self, host: &mut dyn Host, budget: u64) -> Stop {
        self.returned_from = None;
        self.monitor.proceed();
        let stop = (self.isa.monitored)(&mut *self.machine, host, &mut self.monitor, budget);
        self.monitor.stopped(&*self.machine, &stop);
        stop
    }

    /// As [`CheckedRun::advance`], with a second observer.
    pub fn advance_with(
        &mut self,
        host: &mut dyn Host,
        observer: &mut impl Observer,
        budget: u64,
    ) -> Stop {
        self.returned_from = None;
        self.monitor.proceed();
        let stop = self.machine.observe(host, &mut (self.monitor.observer(), observer), budget);
        self.monitor.stopped(&*self.machine, &stop);
        stop
    }

    /// Runs through any pauses. [`Stop::Paused`] means that the run has taken `max_steps` in all.
    pub fn finish(&mut self, host: &mut dyn Host, max_steps: u64) -> Stop {
        loop {
            let stop = self.advance(host, max_steps.saturating_sub(self.steps()));
            if stop != Stop::Paused || self.steps() >= max_steps {
                return stop;
            }
        }
    }

    /// Roughly how many bytes a clone takes.
    pub fn footprint(&self) -> usize {
        self.machine.footprint() + self.monitor.footprint()
    }
}
