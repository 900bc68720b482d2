//! Gives back the registers that a teacher's function fails to preserve, so that a student who
//! relies on the convention loses nothing by it.

use machine::{Observer, Place, Register, Word};
use suite::CheckedRun;

use crate::assembled::{Assembled, Author};
use crate::entered::Milestone;

/// For each open call from the student's code into the teacher's, its depth and what it must give back.
#[derive(Clone, Default)]
pub(crate) struct Mender(Vec<(usize, Vec<(Register, Word)>)>);

impl Mender {
    pub fn note(&mut self, milestone: &Milestone, run: &mut CheckedRun, assembled: &Assembled) {
        let convention = assembled.program.convention();
        match milestone {
            Milestone::Call { call, is_tail: false }
                if assembled.author(call.entry) == Author::Teacher
                    && call.site.is_some_and(|it| assembled.author(it) == Author::Student) =>
            {
                let kept = (convention.preserved & convention.platform.working).iter();
                self.0.push((call.depth, kept.map(|it| (it, run.machine.register(it))).collect()));
            }
            Milestone::Return { call, .. } => {
                let Some((_, kept)) = self.0.pop_if(|(depth, _)| *depth >= call.depth) else {
                    return;
                };
                for (register, word) in kept {
                    if run.machine.register(register) != word {
                        run.machine.set_register(register, word);
                        run.monitor.observer().write(Place::Register(register), word);
                    }
                }
            }
            _ => {}
        }
    }
}
