//! What a program's code shows without running: its convention, and its instructions and services
//! as the scan for functions' signatures sees them.

mod hallmarks;

pub use hallmarks::convention;
use machine::{Register, RegisterSet, Word};
use system::scan::{Effect, Request, Step};
use system::{Answer, Service};

use crate::field::Field;
use crate::instruction::{Instruction, Op};
use crate::register::{A0, A1, V0, ZERO, float};
use crate::service::{ARGUMENTS, answers_in_v0};

pub fn step(i: Instruction) -> Step {
    // A conversion names the type that it makes, then the type that it takes.
    let name: &str = i.op.into();
    let reads_doubles = name.ends_with(".d") || matches!(i.op, Op::Sdc1 | Op::Sdxc1 | Op::Mfhc1);
    let writes_double =
        name.split('.').nth(1) == Some("d") || matches!(i.op, Op::Ldc1 | Op::Ldxc1 | Op::Mthc1);
    let fourth = i.op.fields().iter().any(|field| matches!(field, Field::Fr | Field::Stored));
    let mut reads = RegisterSet::EMPTY;
    for source in [i.s, i.t, if fourth { float(i.n as u8) } else { ZERO }] {
        reads = reads | whole(source, reads_doubles);
    }
    let (to, base, offset) = (i.d, i.s, i.n);
    let is_access = i.op.fields().contains(&Field::Memory);
    let effect = match (i.op, i.moved(), i.constant()) {
        (Op::Syscall, ..) => Effect::Service { number: V0 },
        (Op::Lui, ..) => Effect::Label { to },
        (.., Some(value)) => Effect::Constant { to, value },
        (_, Some(from), _) => Effect::Offset { to, from, by: 0 },
        // `ori` completes a label's address.
        (Op::Addi | Op::Addiu | Op::Ori, ..) => Effect::Offset { to, from: i.s, by: i.n },
        (Op::Add | Op::Addu, ..) => Effect::Sum { to, terms: [i.s, i.t] },
        _ if is_access && to == ZERO => Effect::Store { from: i.t, base, offset },
        _ if is_access => Effect::Load { to: whole(to, writes_double), base, offset },
        _ if to == ZERO => Effect::None,
        _ => Effect::Other { to: whole(to, writes_double) },
    };
    Step { reads: if i.clears() { RegisterSet::EMPTY } else { reads }, effect }
}

pub fn request(number: Word) -> Option<Request> {
    let service = Service::from_repr(number)?;
    let arguments = match service {
        Service::PrintSingle | Service::PrintDouble => {
            whole(float(12), service == Service::PrintDouble)
        }
        _ => RegisterSet::of(&ARGUMENTS[..service.argument_count()]),
    };
    let answer = match service.answer() {
        Answer::Nothing => RegisterSet::EMPTY,
        Answer::Word(_) => RegisterSet::of(&[if answers_in_v0(service) { V0 } else { A0 }]),
        Answer::Pair(..) => RegisterSet::of(&[A0, A1]),
        Answer::Single(_) => whole(float(0), false),
        Answer::Double(_) => whole(float(0), true),
    };
    Some(Request {
        arguments,
        buffer: service.buffer().map(|position| ARGUMENTS[position]),
        answer,
    })
}

/// A register, with the next one if they hold a double.
fn whole(register: Register, is_double: bool) -> RegisterSet {
    let (low, is_float) = (RegisterSet::of(&[register]), (float(0)..float(31)).contains(&register));
    if is_double && is_float { low.with(register.next()) } else { low }
}
