//! All that a view draws, as data. Every text in it is free of control characters.

use frames::Finding;
use machine::convention::Type;
use machine::{Address, Place, Stop, Word};
use serde::Serialize;
use syntax::Style;
use syntax::text::{count, excerpt, printable};

use super::before::Before;
use super::watch::Watch;
use super::{Line, Piece, Session, Status, Stream};
use crate::CheckedRun;
use crate::picture::StackPicture;

const MOST_DATA: usize = 64;
const MEMORY_WORDS: Address = 128;
const MOST_INSTRUCTIONS: usize = 64;
const OUT_OF_SCOPE: &str = "not in scope";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Snapshot {
    pub status: Status,
    /// The status as a sentence; empty after an ordinary step.
    pub message: String,
    /// After a fault, the whole report as `callframe run` gives it.
    pub fault: Option<String>,
    /// How many instructions have run.
    pub step: u64,
    /// The end of the timeline so far, for [`Motion::ToStep`](super::Motion).
    pub furthest: u64,
    /// How many calls are open.
    pub depth: usize,
    /// The line that runs next, in C for a C program. Start-up code and library routines have none.
    pub line: Option<Line>,
    /// For a C program, the line of the assembly that it was compiled to.
    pub assembly_line: Option<Line>,
    /// What the statement of assembly that runs next expands to.
    pub instructions: Vec<InstructionText>,
    pub registers: Vec<NamedWord>,
    /// What is at each label of data, or in each global of a C program.
    pub data: Vec<NamedWord>,
    pub watches: Vec<NamedWord>,
    /// The words that [`Session::show_memory`] asked for, named by their addresses.
    pub memory: Vec<NamedWord>,
    pub stack: StackPicture,
    /// The words of `stack` that the last motion changed.
    pub changed_words: Vec<Address>,
    /// The last 64 KiB.
    pub console: Vec<Piece>,
    /// How many bytes came before that.
    pub console_dropped: u64,
    pub findings: Vec<FindingNote>,
    pub breakpoints: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FileText {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InstructionText {
    pub address: String,
    pub text: String,
    pub is_next: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedWord {
    pub name: String,
    /// None for a register.
    pub address: Option<Address>,
    pub value: Word,
    pub shown: String,
    /// By the last motion.
    pub is_changed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FindingNote {
    pub rule: &'static str,
    pub message: String,
    /// The line to blame.
    pub line: Option<Line>,
    /// The step at which it shows. That is past [`Snapshot::step`] once the run has gone back.
    pub step: u64,
    /// As `callframe check` gives it.
    pub report: String,
}

impl Session {
    /// The program's files. For C, file 0 is the assembly and [`Loaded::c_file`](crate::Loaded::c_file) the C.
    pub fn files(&self) -> Vec<FileText> {
        let sources = self.program.sources();
        let files = sources.ids().map(|file| sources.file(file));
        files
            .map(|it| FileText { name: excerpt(it.name(), 200), text: printable(it.text()).into() })
            .collect()
    }

    /// What the console shows of the program's standard output.
    pub fn output(&self) -> String {
        let pieces = self.now.console.pieces().filter(|piece| piece.stream == Stream::Output);
        pieces.map(|piece| piece.text).collect()
    }

    /// The stack has at most `most_frames` frames, of at most `most_words` words each. While a
    /// backward motion is [`Status::Running`], this shows the point that its replay has reached.
    pub fn snapshot(&self, most_frames: usize, most_words: usize) -> Snapshot {
        let (program, CheckedRun { machine, monitor, .. }) = (&self.program, &self.now.run);
        let (pc, line_of) = (machine.pc(), |span| Line::of(program, span));
        let stack = program.picture(&self.now.run, most_frames, most_words);
        let addresses =
            stack.frames.iter().flat_map(|frame| &frame.slots).flat_map(|it| it.address);
        let changed_words = addresses.filter(|&address| {
            self.before
                .differs(program.convention().stack.slot(address), monitor.stack_word(address))
        });
        let [registers, data, watches, memory] =
            self.named_places().map(|list| list.iter().map(|it| self.named(it)).collect());
        let assembly_line = program.listing().span(pc).map(line_of);
        Snapshot {
            status: self.status,
            message: self.message(),
            fault: match &self.now.ending {
                Some(Stop::Faulted(fault)) => {
                    Some(program.render_fault(fault, pc, Some(monitor), Style::Plain))
                }
                _ => None,
            },
            step: machine.steps(),
            furthest: self.furthest,
            depth: monitor.depth(),
            line: if program.c_file().is_some() {
                program.c_span(pc).map(line_of)
            } else {
                assembly_line
            },
            assembly_line: program.c_file().and(assembly_line),
            instructions: self.instructions(),
            registers,
            data,
            watches,
            memory,
            changed_words: changed_words.collect(),
            stack,
            console: self.now.console.pieces().collect(),
            console_dropped: self.now.console.dropped(),
            findings: self.findings.iter().map(|finding| self.note(finding)).collect(),
            breakpoints: self.landmarks.breakpoints.iter().copied().collect(),
        }
    }

    pub(super) fn on_show(&self) -> Before {
        let named = self.named_places().into_iter().flatten();
        let shown = named.map(|it| (it.name.clone(), self.show(&it))).collect();
        Before::new(shown, &self.now.run, self.program.convention().stack)
    }

    fn memory_addresses(&self) -> impl Iterator<Item = Address> {
        let addresses =
            (0..MEMORY_WORDS).map_while(|index| self.memory?.checked_add(index * self.word_size()));
        addresses.take_while(|&address| self.now.run.machine.word(address).is_some())
    }

    /// The registers, the data, the watches and the stretch of memory that are on show.
    fn named_places(&self) -> [Vec<Watch>; 4] {
        let outline = &self.program.outline;
        let word = |name: String, place| Watch::word(name, place);
        let register = |it| word(outline.backend.register_name(it).into(), Place::Register(it));
        let datum = |(name, address, ty): (&str, Address, Option<&Type>)| Watch {
            ty: Some(ty.cloned().unwrap_or(Type::INT)),
            ..word(excerpt(name, 40), Place::Memory(address))
        };
        [
            self.registers().map(register).collect(),
            outline.data().take(MOST_DATA).map(datum).collect(),
            self.watches.clone(),
            self.memory_addresses()
                .map(|it| word(outline.show_address(it), Place::Memory(it)))
                .collect(),
        ]
    }

    fn show(&self, named: &Watch) -> String {
        let (run, view) = (&self.now.run, self.now.run.view());
        if let Some(frame) = named.frame {
            let is_open = run.monitor.frame_id(frame.depth) == Some(frame);
            let row =
                if is_open { view.variable(frame.depth, &named.name, named.start) } else { None };
            return row.map_or(OUT_OF_SCOPE.into(), |row| row.shown);
        }
        match (&named.ty, named.start) {
            (Some(ty), Place::Memory(_)) if *ty != Type::INT || self.program.outline.has_c() => {
                view.show_at(ty, named.start)
            }
            (_, Place::Register(register)) => view.show_register(register),
            _ => run.monitor.show_word(self.first_word(named)),
        }
    }

    fn first_word(&self, named: &Watch) -> Word {
        let layout = self.program.backend().layout;
        let (Some(ty), Place::Memory(address)) = (&named.ty, named.start) else {
            return self.value(named.place);
        };
        let bits =
            self.now.run.machine.load(layout, address, layout.size(ty).min(layout.word_size));
        bits.unwrap_or(0) as Word
    }

    fn named(&self, named: &Watch) -> NamedWord {
        let shown = self.show(named);
        NamedWord {
            name: named.name.clone(),
            address: if let Place::Memory(address) = named.place { Some(address) } else { None },
            value: self.first_word(named),
            is_changed: self.before.shown.get(&named.name).is_some_and(|old| *old != shown),
            shown,
        }
    }

    fn note(&self, finding: &Finding) -> FindingNote {
        FindingNote {
            rule: finding.rule.into(),
            message: printable(&finding.message).into(),
            line: self.program.span(finding.cause.address).map(|it| Line::of(&self.program, it)),
            step: finding.symptom.step,
            report: self.program.render_finding(finding, Style::Plain),
        }
    }

    fn instructions(&self) -> Vec<InstructionText> {
        let (listing, machine) = (self.program.listing(), &self.now.run.machine);
        let (pc, stride) = (machine.pc(), 1 << listing.stride_bits);
        let is_alike = |&address: &Address| {
            listing.span(pc).is_some_and(|it| listing.span(address) == Some(it))
        };
        let walk = |from: Address, stride: i32| {
            std::iter::successors(Some(from), move |it| {
                it.checked_add_signed(stride).filter(is_alike)
            })
        };
        let first = walk(pc, -stride).take(MOST_INSTRUCTIONS / 2).last().unwrap_or(pc);
        let texts = walk(first, stride).take(MOST_INSTRUCTIONS).filter_map(|address| {
            Some(InstructionText {
                address: self.program.backend().show_address(address),
                text: excerpt(&machine.disassemble(address)?.text, 80),
                is_next: address == pc,
            })
        });
        texts.collect()
    }

    /// The last motion has stopped just after a write to `place`, or if it went back, just before.
    fn change(&self, place: Place, is_done: bool) -> String {
        let layout = self.program.backend().layout;
        let changes = |watch: &&Watch| watch.words(layout).iter().any(|word| word.place == place);
        let watches = self.watches.iter().filter(changes);
        let now = |watch: &Watch| match (self.show(watch), &watch.ty) {
            // The write was the last thing in the variable's block.
            (shown, Some(ty)) if shown == OUT_OF_SCOPE => {
                self.now.run.view().show_at(ty, watch.start)
            }
            (shown, _) => shown,
        };
        let values = watches.map(|it| (&it.name, self.before.shown.get(&it.name), now(it)));
        // Several small variables may lie in one word.
        let Some((name, other, now)) = values.min_by_key(|(_, other, now)| *other == Some(now))
        else {
            return String::new();
        };
        match (is_done, other.filter(|&it| *it != now && it != OUT_OF_SCOPE)) {
            (true, Some(old)) => format!("`{name}` changed from {old} to {now}"),
            (true, None) => format!("`{name}` changed to {now}"),
            (false, Some(new)) => format!("`{name}` is about to change from {now} to {new}"),
            (false, None) => format!("`{name}` is about to change from {now}"),
        }
    }

    fn message(&self) -> String {
        let about = |index: usize| printable(&self.findings[index].message);
        match (self.status, &self.now.ending) {
            (Status::Running, _) => "running".into(),
            (Status::Waiting, _) => "the program is waiting for input".into(),
            (Status::Start, _) => "at the start".into(),
            (Status::Arrived, _) => String::new(),
            (Status::Breakpoint, _) => "at a breakpoint".into(),
            (Status::Changed { place, new, .. }, _) => self.change(place, self.value(place) == new),
            (Status::LastWrite(place), _) => {
                format!("the next instruction is the one that last wrote {}", self.name_of(place))
            }
            (Status::NeverWritten(place), _) => {
                format!("nothing has written {} since the start", self.name_of(place))
            }
            (Status::Finding(index), _) => about(index).into(),
            (Status::Cause(index), _) => format!("the cause is next: {}", about(index)),
            (Status::Outermost, _) => "there is no call to step out of".into(),
            (Status::Interrupted, _) => "interrupted".into(),
            (Status::StepLimit, _) => {
                format!("paused at the limit of {}", count(self.step_limit, "step"))
            }
            (Status::Halted(0), _) => "the program has ended".into(),
            (Status::Halted(code), _) => format!("the program has ended with status {code}"),
            (Status::Faulted, Some(Stop::Faulted(fault))) => printable(&fault.message).into(),
            (Status::Faulted | Status::RecordingFull, _) => {
                "the program has read more than can be kept for going back, so it stops here".into()
            }
        }
    }
}
