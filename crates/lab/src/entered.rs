//! A call as a lab follows it in the stream of calls: by words and addresses, since a class makes
//! too many calls to name each one's values.

use frames::CallEvent;
use machine::{Address, Word};
use suite::CheckedRun;
use suite::calls::Description;

pub(crate) type Milestone = suite::calls::Milestone<Entered>;

#[derive(Clone, Copy)]
pub(crate) struct Entered {
    pub entry: Address,
    /// The monitor's depth inside it. A tail call has that of the call which it replaces.
    pub depth: usize,
    pub site: Option<Address>,
}

impl Description for Entered {
    type Result = Word;

    fn of(run: &CheckedRun) -> Self {
        Self { entry: run.machine.pc(), depth: run.monitor.depth(), site: run.monitor.call_site() }
    }

    fn result(run: &CheckedRun) -> Option<Word> {
        match run.monitor.event()? {
            CallEvent::Returned { result, .. } => result,
            CallEvent::Entered | CallEvent::TailCalled => None,
        }
    }

    fn called_from(&self) -> Option<Address> {
        self.site
    }
}
