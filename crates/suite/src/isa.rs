//! The list of machines.

use std::any::Any;

use frames::{AnyConvention, ConventionOf, Monitor};
use machine::{Backend, Convention, Host, Interpreter, Machine, Stop};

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
}

impl Isa {
    const fn of<M: Interpreter + Machine>() -> Self {
        Self { backend: M::BACKEND, monitored: monitored::<M> }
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
    monitor: &mut Monitor,
    budget: u64,
) -> Stop {
    let conventions = M::BACKEND.conventions.iter();
    let number = conventions.copied().position(|it| std::ptr::eq(it, monitor.outline().convention));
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
