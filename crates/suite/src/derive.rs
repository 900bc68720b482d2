//! Finds the convention that a correct program keeps.
//!
//! A `Witness` notes what one run does at its calls and returns. Each built-in convention of the
//! machine is made to `Fit` that, and the one that changes least is taken. The checker then
//! judges the same run by it.

mod fit;
mod grounds;
mod roles;
mod seen;
mod witness;

use std::ops::Range;

use frames::Finding;
use machine::convention::{Key, Party};
use machine::{Address, Convention, Host, Recorder, Recording, RegisterSet, Stop};
use syntax::Source;

use self::fit::Fit;
pub use self::grounds::Grounds;
use self::seen::Seen;
use self::witness::Witness;
use crate::{CheckedRun, Loaded, read_convention};

/// What tells conventions apart. The other keys follow from these, or no run shows them.
const TELLING_KEYS: [Key; 12] = [
    Key::ArgumentRegisters,
    Key::PushOrder,
    Key::RemovesArguments,
    Key::Result,
    Key::ResultRegisters,
    Key::Preserved,
    Key::Shared,
    Key::CallerPushes,
    Key::CalleePushes,
    Key::FramePointer,
    Key::FramePointerOffset,
    Key::StackPointer,
];

/// The checker tells of one word past the stack at a time, so it may have to be asked again.
const MOST_ROUNDS: usize = 12;

pub enum Refusal {
    /// The run did not end normally.
    Unfinished(Box<CheckedRun>, Stop),
    NoCalls,
    TooMuchInput,
    /// It contradicts itself. These are its breaches of what it does otherwise.
    Breaks(Vec<Finding>),
}

pub struct Derived {
    pub convention: &'static Convention,
    pub grounds: Grounds,
    /// Lines that were taken for the course's way, and would otherwise be mistakes; and guesses that
    /// would fail a whole class if they were wrong.
    pub remarks: Vec<String>,
}

impl Derived {
    /// The convention's file, with the remarks and with what is assumed.
    pub fn to_file(&self, name: &'static str, about: String) -> String {
        let comment = |remark: &String| format!("# {}\n", remark.replace(char::is_control, " "));
        let mut file: String = self.remarks.iter().map(comment).collect();
        for line in (Convention { name, about, ..self.convention.clone() }).to_file().lines() {
            let key = line.split_once(" = ").and_then(|(key, _)| key.parse::<Key>().ok());
            for why in key.map_or(Vec::new(), |key| self.grounds.assumptions(key)) {
                file += &comment(&format!("Assumed: {why}."));
            }
            file.extend([line, "\n"]);
        }
        file
    }
}

/// `program` is assembly. It is run once against `host`, and again on the same replies.
pub fn derive(program: &Loaded, host: impl Host, max_steps: u64) -> Result<Derived, Refusal> {
    let (mut run, mut recorder) = (CheckedRun::new(program), Recorder::new(host));
    let mut witness = Witness::new(program, &*run.machine);
    let stop = loop {
        let budget = max_steps - run.steps();
        // Once calls and returns stop matching, or too many are open, there is nothing to learn.
        let stop = match run.monitor.is_lost() {
            true => run.advance(&mut recorder, budget),
            false => run.advance_with(&mut recorder, &mut witness, budget),
        };
        if stop != Stop::Paused || run.steps() >= max_steps {
            break stop;
        }
    };
    if !matches!(stop, Stop::Halted(_)) {
        return Err(Refusal::Unfinished(run.into(), stop));
    }
    if run.monitor.costs().calls == 0 {
        return Err(Refusal::NoCalls);
    }
    if recorder.recording.is_full() {
        return Err(Refusal::TooMuchInput);
    }

    let (seen, likeliest) = (&witness.seen, program.convention());
    let trial = Trial { program, recording: &recorder.recording, steps: run.steps() };
    let verified = match nearest(likeliest, seen) {
        Some((convention, grounds)) => {
            trial.verify(Derived { convention, grounds, remarks: vec![] })
        }
        None => Err(run.monitor.report()),
    };
    match verified {
        Ok(mut derived) => {
            derived.remarks.extend(remarks(program, derived.convention, seen));
            trial.show_order(&mut derived);
            Ok(derived)
        }
        // What the run seemed to show is no convention, and yet it keeps the one that it looks like.
        Err(_) if run.monitor.findings().is_empty() => {
            Ok(Derived { convention: likeliest, grounds: Grounds::default(), remarks: Vec::new() })
        }
        Err(findings) => Err(Refusal::Breaks(findings)),
    }
}

/// The built-in convention that changes least to fit, as changed. The `likeliest` wins a tie.
fn nearest(likeliest: &'static Convention, seen: &Seen) -> Option<(&'static Convention, Grounds)> {
    let bases = std::iter::once(likeliest).chain(likeliest.platform.built_in_conventions());
    let fits = bases.filter_map(|base| {
        let Fit { mut convention, grounds, .. } = Fit::new(base, seen);
        // The witness has excused these and no others.
        if seen.calls_runtime {
            convention.runtime_routines.clone_from(&likeliest.runtime_routines);
        } else if base.name != likeliest.name {
            convention.runtime_routines.clear();
        }
        // The free words that the run uses are granted later, and no others.
        convention.words_beyond_stack = likeliest.words_beyond_stack;
        let convention = sound(&convention)?;
        let changes = TELLING_KEYS.iter().filter(|&&it| convention.setting(it) != base.setting(it));
        // A base's way with results must not come along with it where the run has none.
        let is_unfounded = !grounds.has_shown(Key::Result)
            && convention.result_registers.first() != likeliest.result_registers.first();
        Some(((is_unfounded, changes.count()), convention, grounds))
    });
    fits.min_by_key(|fit| fit.0).map(|(_, convention, grounds)| (convention, grounds))
}

/// As it would be read from its file, unless that would be refused.
fn sound(convention: &Convention) -> Option<&'static Convention> {
    read_convention(&Source::new("derived.toml", convention.to_file())).ok()
}

struct Trial<'a> {
    program: &'a Loaded,
    recording: &'a Recording,
    steps: u64,
}

impl Trial<'_> {
    /// No run shows which argument is the first, but its author knows at a glance. So where the
    /// order is assumed, this quotes a call as the file reads it.
    fn show_order(&self, derived: &mut Derived) {
        const MOST_CALLS: usize = 1 << 12;
        let convention = derived.convention;
        let Some(mut replay) = self.recording.replay_from(0) else { return };
        let mut run = CheckedRun::new(&self.program.under(convention));
        run.monitor.pauses_on_calls = true;
        let registers = convention.argument_registers.len();
        let mut wanted =
            vec![(Key::ArgumentRegisters, 0..registers), (Key::PushOrder, registers..usize::MAX)];
        wanted.retain(|(key, _)| !derived.grounds.is_settled(*key));
        for _ in 0..MOST_CALLS {
            if wanted.is_empty()
                || run.advance(&mut replay, self.steps - run.steps()) != Stop::Paused
            {
                return;
            }
            let call = run.view().invocation(run.monitor.depth());
            let (Some(arguments), Some(site)) = (&call.arguments, call.called_from) else {
                continue;
            };
            let is_telling = |(_, range): &mut (Key, Range<usize>)| {
                let those = arguments.get(range.start..range.end.min(arguments.len()));
                those.is_some_and(|those| those.first() != those.last())
            };
            for (key, _) in wanted.extract_if(.., is_telling) {
                let place = self.program.place(site);
                let why = format!(
                    "in this order, {place} calls {call}; change it if that is not what is meant"
                );
                derived.grounds.doubt(key, why);
                if key == Key::PushOrder {
                    derived.remarks.push(format!(
                        "no run shows which argument is the first: if {place} is not meant to call {call}, change `{key}`"
                    ));
                }
            }
        }
    }

    /// The one thing that is granted here is the harmless use of free stack words.
    fn verify(&self, mut derived: Derived) -> Result<Derived, Vec<Finding>> {
        let mut findings = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let mut run = CheckedRun::new(&self.program.under(derived.convention));
            if let Some(mut replay) = self.recording.replay_from(0) {
                run.finish(&mut replay, self.steps);
            }
            findings = run.monitor.report();
            if findings.is_empty() {
                return Ok(derived);
            }
            let wanted = run.monitor.findings().iter().filter(|it| it.is_harmless);
            let wanted = wanted.filter_map(|it| Some((it.words_beyond_stack?, it.cause)));
            let Some((words, cause)) = wanted.max_by_key(|it| it.0) else { break };
            let wider = Convention { words_beyond_stack: words, ..derived.convention.clone() };
            let Some(wider) = sound(&wider).filter(|it| it.words_beyond_stack == words) else {
                break;
            };
            derived.convention = wider;
            derived.grounds.doubt(Key::WordsBeyondStack, "this is the most that the run uses");
            derived.remarks = vec![remark(self.program, cause.address, "uses a free stack word")];
        }
        Err(findings)
    }
}

/// Where `derived` allows what `check` would not have.
fn remarks(program: &Loaded, derived: &Convention, seen: &Seen) -> Vec<String> {
    let likeliest = program.convention();
    let unsaved = derived.preserved - likeliest.preserved - seen.restored;
    let dropped = likeliest.preserved - derived.preserved - derived.results() - derived.shared;
    let departures: [(_, RegisterSet, _); 5] = [
        (&seen.arguments, derived.arguments() - likeliest.arguments(), "takes an argument from"),
        (&seen.results, derived.results() - likeliest.results(), "takes a result from"),
        (&seen.results, derived.shared - likeliest.shared, "uses what a callee left in"),
        (&seen.kept, unsaved, "relies on a call not to change"),
        (&seen.changed, dropped, "returns without restoring"),
    ];
    let mut remarks = Vec::new();
    for (sightings, registers, deed) in departures {
        for &(register, at) in sightings.places.iter().filter(|it| registers.contains(it.0)) {
            let name = derived.platform.register_name(register);
            remarks.push(remark(program, at, &format!("{deed} {name}")));
        }
    }
    if derived.removes_arguments == Party::Callee && likeliest.removes_arguments == Party::Caller {
        remarks.extend(
            seen.pops_at.map(|at| remark(program, at, "returns with its caller's words popped")),
        );
    }
    remarks
}

fn remark(program: &Loaded, at: Address, deed: &str) -> String {
    format!("{} {deed}; this is taken for the course's way", program.place(at))
}
