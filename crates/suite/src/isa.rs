//! The list of machines.

use std::any::Any;

use frames::{AnyConvention, ConventionOf, Monitor, WhichConvention};
use machine::{Backend, Convention, Host, Interpreter, Machine, Observer, Stop};

use crate::session::Probe;

pub static ISAS: &[Isa] = &[
    Isa::of::<scope::Cpu>(),
    Isa::of::<ttk91::Cpu>(),
    Isa::of::<nandgame::Cpu>(),
    Isa::of::<mips::Cpu>(),
];

pub struct Isa {
    pub backend: &'static Backend,
    /// The backend's loop, compiled together with the monitor so that events are not calls.
    pub(crate) monitored: fn(&mut dyn Machine, &mut dyn Host, &mut Monitor, u64) -> Stop,
    /// The same for a session, which also looks for a place to stop.
    pub(crate) probed: fn(&mut dyn Machine, &mut dyn Host, &mut Probe, u64) -> Stop,
}

/// A monitor, or something that passes all events on to one.
pub(crate) trait Monitoring {
    fn monitor(&self) -> &Monitor;

    fn events<C: WhichConvention>(&mut self) -> impl Observer;
}

impl Monitoring for Monitor {
    fn monitor(&self) -> &Monitor {
        self
    }

    fn events<C: WhichConvention>(&mut self) -> impl Observer {
        Monitor::events::<C>(self)
    }
}

impl Isa {
    const fn of<M: Interpreter + Machine>() -> Self {
        Self {
            backend: M::BACKEND,
            monitored: monitored::<M>,
            probed: |machine, host, probe, budget| monitored::<M>(machine, host, probe, budget),
        }
    }

    pub fn named(name: &str) -> Option<&'static Isa> {
        ISAS.iter().find(|isa| isa.backend.name == name)
    }

    /// The machine that files with this name's extension are for.
    pub fn of_file(name: &str) -> Option<&'static Isa> {
        let (_, extension) = name.rsplit_once('.')?;
        ISAS.iter().find(|isa| {
            isa.backend.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
        })
    }

    /// The convention with this name, and its machine.
    pub fn with_convention(name: &str) -> Option<(&'static Isa, &'static Convention)> {
        ISAS.iter().find_map(|isa| {
            Some((isa, *isa.backend.conventions.iter().find(|it| it.name == name)?))
        })
    }
}

fn monitored<M: Interpreter + Machine>(
    machine: &mut dyn Machine,
    host: &mut dyn Host,
    monitor: &mut impl Monitoring,
    budget: u64,
) -> Stop {
    let convention = monitor.monitor().outline().convention;
    let number = M::BACKEND.conventions.iter().position(|&it| std::ptr::eq(it, convention));
    match ((&mut *machine as &mut dyn Any).downcast_mut::<M>(), number) {
        (Some(cpu), Some(0)) => {
            cpu.interpret(host, &mut monitor.events::<ConventionOf<M, 0>>(), budget)
        }
        (Some(cpu), Some(1)) if const { M::BACKEND.conventions.len() > 1 } => {
            cpu.interpret(host, &mut monitor.events::<ConventionOf<M, 1>>(), budget)
        }
        _ => machine.observe(host, &mut monitor.events::<AnyConvention>(), budget),
    }
}

/// Every convention, in the order of a comparison's columns: a machine's usual one comes last.
pub fn conventions() -> impl Iterator<Item = &'static Convention> {
    ISAS.iter().flat_map(|isa| isa.backend.conventions.iter().rev().copied())
}
