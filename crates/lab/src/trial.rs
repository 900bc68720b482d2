//! One run of one case, on a machine of its own and within limits.

use frames::{DirectCall, ResultPlaces};
use machine::convention::ResultPlace;
use machine::convention::{Party, Register, RegisterSet, Type};
use machine::{Address, Fault, FaultKind, Observer, Stop, Unobserved, Word};
use suite::calls::CallStream;
use suite::{CheckedRun, Loaded};
use syntax::text::count;

use crate::assembled::Assembled;
use crate::case::{Answers, Call};
use crate::datum::{Datum, decode};
use crate::entered::{Entered, Milestone};
use crate::form::Misfit;
use crate::guard::Guard;
use crate::inspect::{At, Reader};
use crate::mend::Mender;
use crate::random::Random;
use crate::setup::{Target, Writer};
use crate::{Case, CaseHost, Lab};

const DEFAULT_MAX_STEPS: u64 = 10_000_000;
/// Calls that use no stack never overflow it, but each takes memory here.
const MOST_OPEN_CALLS: usize = 250_000;

#[derive(Clone)]
pub(crate) struct Trial<'a> {
    pub case: &'a Case,
    pub assembled: &'a Assembled<'a>,
    pub calls: CallStream<Entered>,
    pub host: CaseHost,
    pub max_steps: u64,
    pub guard: Guard<'a>,
    mender: Option<Mender>,
    /// The words in which each argument was handed over.
    pub arguments: Vec<Vec<Word>>,
    result: ResultPlaces,
    reserved_words: u64,
    /// The first slot of the case's call.
    base: i64,
    /// The registers that the case's call must give back, with their values.
    kept: Vec<(Register, Word)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The function that the case calls has returned.
    Returned {
        /// Its first word, if it has given one.
        result: Option<Word>,
    },
    Halted(i32),
    Faulted(Box<Fault>),
    /// The instruction at this address has reached past the case's data.
    OutOfBounds(Address, Box<Fault>),
    OutOfSteps,
    /// Its steps have moved more words than any program needs to.
    Overworked,
    TooDeep,
    Flooded,
    /// A return has gone astray, and there is no point in going on.
    Derailed,
}

impl Lab {
    /// The run of `program` as `case` starts it, to go with [`Case::host`]. The error says why it
    /// cannot be started.
    pub fn start(&self, case: &Case, program: &Loaded) -> Result<CheckedRun, String> {
        let assembled = Assembled::new(self, program);
        let mut run = Trial::start(case, &assembled)?.calls.run;
        run.monitor.pauses_on_calls = false;
        Ok(run)
    }
}

impl<'a> Trial<'a> {
    pub fn start(case: &'a Case, assembled: &'a Assembled<'a>) -> Result<Self, String> {
        let (rules, program) = (&assembled.lab.rules, assembled.program);
        assembled.lab.fit(case, program.isa, program.outline.has_c()).map_err(
            |misfit| match misfit {
                Misfit::Beyond(what) => {
                    format!("this case is beyond {}: it needs {what}", program.backend().title)
                }
                Misfit::Mistake(why) => why,
            },
        )?;
        let mut trial = match &case.call {
            Some(call) => Self::of_call(case, call, assembled)?,
            None => Self::of_program(case, assembled)?,
        };
        rules.allowed.iter().for_each(|&rule| trial.calls.run.monitor.allow(rule));
        Ok(trial)
    }

    fn new(case: &'a Case, assembled: &'a Assembled<'a>, run: CheckedRun) -> Self {
        let max_steps = assembled.lab.rules.max_steps.get(assembled.program.convention());
        Self {
            case,
            assembled,
            calls: CallStream::describing(run, u64::MAX),
            host: case.host(),
            max_steps: max_steps.copied().unwrap_or(DEFAULT_MAX_STEPS),
            guard: Guard::new(assembled),
            mender: assembled.is_mended.then(Mender::default),
            arguments: Vec::new(),
            result: ResultPlaces::default(),
            reserved_words: 0,
            base: 0,
            kept: Vec::new(),
        }
    }

    fn of_program(case: &'a Case, assembled: &'a Assembled<'a>) -> Result<Self, String> {
        let program = assembled.program;
        let (mut run, mut host) = (CheckedRun::new(program), case.host());
        // The case's globals take the place of the first values that compiled code stores.
        if !case.globals.is_empty() && program.outline.has_c() {
            run.finish(&mut host, assembled.initial_data().steps);
        }
        let target = Target::Program(&mut *run.machine);
        set_named(case, assembled, &mut Writer::new(program.backend().layout, target))?;
        Ok(Self { host, ..Self::new(case, assembled, run) })
    }

    fn of_call(case: &'a Case, call: &Call, assembled: &'a Assembled<'a>) -> Result<Self, String> {
        let (program, types) = (assembled.program, assembled.types);
        let (entry, prototype) = (assembled.entry_of(&call.function)?, types.prototype(case, call));
        let seed = Random::new(0, &case.name).next();
        let mut direct = DirectCall::new(assembled.boot_initialised(), &program.outline, seed);
        let mut writer = Writer::new(program.backend().layout, Target::Call(&mut direct));
        let mut arguments = Vec::new();
        for (index, (argument, ty)) in call.arguments.iter().zip(&prototype.arguments).enumerate() {
            arguments.push(writer.words(&argument_name(&prototype.names, index), argument, ty)?);
        }
        set_named(case, assembled, &mut writer)?;

        let registers = |named| {
            types.registers(named).flat_map(|(_, register, ty, _)| {
                [register, if ty == Type::Double { register.next() } else { register }]
            })
        };
        direct.preset = registers(&case.registers).fold(RegisterSet::EMPTY, RegisterSet::with);
        direct.asked =
            registers(&case.expected.registers).fold(RegisterSet::EMPTY, RegisterSet::with);
        let shared = direct.preset | direct.asked;
        direct.parameter_names = prototype.names;
        direct.is_typed = prototype.is_declared;
        let typed: Vec<_> = prototype.arguments.into_iter().zip(arguments.clone()).collect();
        let staged = direct.stage(entry, prototype.ty, &typed)?;

        let (reserved, guarded) = (staged.reserved.clone(), staged.guarded.clone());
        let (result, reserved_words, base) =
            (staged.result.clone(), staged.reserved_words, staged.base);
        let run = CheckedRun::staged(program, staged);
        let mut trial =
            Self { arguments, result, reserved_words, base, ..Self::new(case, assembled, run) };
        trial.guard.reserved = reserved.into();
        let convention = program.convention();
        let mut kept = convention.preserved - shared;
        if convention.removes_arguments == Party::Caller {
            kept.insert(convention.stack.pointer);
        }
        trial.kept = kept.iter().map(|it| (it, trial.calls.run.machine.register(it))).collect();
        if assembled.lab.rules.checks_bounds {
            trial.guard.watch(entry, guarded);
        }
        Ok(trial)
    }

    /// Runs until a call begins or ends, or until the `observer` asks for a pause.
    pub fn advance(&mut self, observer: &mut impl Observer) -> Result<Option<Milestone>, Ending> {
        let budget = self.max_steps.saturating_sub(self.calls.run.steps());
        let milestone =
            self.calls.advance_with(&mut self.host, &mut (&mut self.guard, observer), budget);
        if let (Some(mender), Some(milestone)) = (&mut self.mender, &milestone) {
            mender.note(milestone, &mut self.calls.run, self.assembled);
        }
        let depth = self.calls.run.monitor.depth();
        if let Some((address, fault)) = self.guard.stray.take() {
            return Err(Ending::OutOfBounds(address, fault));
        }
        match milestone {
            Some(Milestone::Return { result, .. }) if depth == 0 && self.case.call.is_some() => {
                let words = self.result();
                Err(Ending::Returned { result: result.or((words.len() > 1).then(|| words[0])) })
            }
            Some(Milestone::End { stop, .. }) => Err(self.ending_of(stop)),
            // The step that has reached the limit may have ended the run too.
            None if self.calls.run.steps() >= self.max_steps => Err(Ending::OutOfSteps),
            _ if self.guard.is_overworked() => Err(Ending::Overworked),
            _ if depth > MOST_OPEN_CALLS => Err(Ending::TooDeep),
            _ => Ok(milestone),
        }
    }

    fn ending_of(&self, stop: Stop) -> Ending {
        match stop {
            Stop::Faulted(fault) => Ending::Faulted(fault),
            Stop::Halted(_) if self.has_returned_unannounced() => {
                Ending::Returned { result: self.result().first().copied() }
            }
            Stop::Halted(status) => Ending::Halted(status),
            Stop::OutputClosed => Ending::Flooded,
            // A case's input never keeps a program waiting.
            Stop::Paused | Stop::Waiting => Ending::OutOfSteps,
        }
    }

    /// The monitor announces no return out of the C library, and none that skips open calls. Nor
    /// has it then checked what the function gives back.
    fn has_returned_unannounced(&self) -> bool {
        let is_kept =
            |&(register, word): &(_, _)| self.calls.run.machine.register(register) == word;
        self.case.call.is_some()
            && self.guard.has_gone_back
            && (!self.assembled.lab.rules.convention || self.kept.iter().all(is_kept))
    }

    /// Its steps and its accesses to memory so far, since one step may move a whole block.
    pub fn effort(&self) -> u64 {
        self.calls.run.steps() + self.guard.accesses()
    }

    pub fn finish(&mut self) -> Ending {
        loop {
            if let Err(ending) = self.advance(&mut Unobserved) {
                return ending;
            }
        }
    }

    /// What went wrong, unless the run has ended as its case demands.
    pub fn breakdown(&self, ending: &Ending) -> Option<Fault> {
        let other = |message: String| Fault::new(FaultKind::Other, message);
        Some(match (ending, &self.case.call) {
            (Ending::Returned { .. }, _) | (Ending::Halted(_), None) => return None,
            (Ending::Halted(_), Some(call)) => {
                other(format!("the program ends before `{}` has returned", call.function))
                    .help("a function must go back to its caller; only the main program may stop")
            }
            // Its own advice is about options that a lab does not have.
            (Ending::Faulted(fault), _) if fault.kind == FaultKind::Input => (**fault)
                .clone()
                .help("a program gets only the input and the files that its case gives"),
            (Ending::Faulted(fault) | Ending::OutOfBounds(_, fault), _) => (**fault).clone(),
            (Ending::OutOfSteps, _) => {
                other(format!("stopped at the limit of {}", count(self.max_steps, "step"))).help(
                    "look for a loop that never ends, or a recursion that misses its base case",
                )
            }
            (Ending::Overworked, _) => {
                other("stopped, as it moves millions of words in a few steps".into())
                    .help("look for a loop that never ends, and fills or copies a large block")
            }
            (Ending::TooDeep, _) => {
                Fault::stack_overflow(format!("over {MOST_OPEN_CALLS} calls are open"))
            }
            (Ending::Flooded, _) => {
                let limit = self.case.host().buffers.output_limit;
                other(format!("stopped after {} KiB of output", limit >> 10))
                    .help("look for a loop that prints and never ends")
            }
            (Ending::Derailed, _) => other("a return goes astray".into()),
        })
    }

    pub fn reader(&self) -> Reader<'_> {
        let mut reader =
            Reader::new(&*self.calls.run.machine, self.assembled.program, &self.guard.reserved);
        reader.tolerance = self.case.tolerance.or(self.assembled.lab.rules.tolerance);
        if self.case.call.is_some() && self.calls.run.monitor.depth() == 0 {
            reader.dead = self.base..self.base + self.stack_words() as i64;
        }
        reader
    }

    /// The words of the result of the case's call, once that has returned.
    pub fn result(&self) -> Vec<Word> {
        self.result.read(&*self.calls.run.machine)
    }

    /// A register's word, and the next one's in case it holds a double.
    pub fn register(&self, register: Register, ty: &Type) -> Vec<Word> {
        let count = self.assembled.types.platform.layout.words(ty) as usize;
        let pair = [register, register.next()];
        pair.iter().take(count).map(|&half| self.calls.run.machine.register(half)).collect()
    }

    pub fn output(&self) -> String {
        decode(&self.host.buffers.output)
    }

    pub fn file(&self, name: &str) -> Datum {
        let text = self.host.file(name).map(|bytes| Datum::Text(decode(bytes)));
        text.unwrap_or_else(|| Datum::Other("no file".into()))
    }

    /// What the run gives of all that its case looks at, if it has ended properly.
    pub fn answers(&self, ending: &Ending) -> Option<Answers> {
        if self.breakdown(ending).is_some() {
            return None;
        }
        let (case, types, mut reader) = (self.case, self.assembled.types, self.reader());
        let (expected, mut answers) = (&case.expected, Answers::default());
        if let Some(call) = &case.call {
            let prototype = types.prototype(case, call);
            let (ty, words) = (&prototype.ty.result, self.result());
            let in_register = self.assembled.program.convention().result == ResultPlace::Registers;
            let result = |wanted| reader.result(wanted, ty, &words, in_register);
            answers.returns = expected.returns.as_ref().map(result);
            answers.after = expected.after.as_ref().map(|after| {
                let each = after.iter().zip(&prototype.arguments).zip(&self.arguments);
                each.map(|((wanted, ty), words)| reader.like(wanted, ty, At::Words(words, 0)))
                    .collect()
            });
        }
        for (name, wanted) in &expected.globals {
            let actual = match self.assembled.global(name) {
                Ok((at, _)) => {
                    reader.like(wanted, &types.global(case, name, wanted), At::Memory(at))
                }
                Err(_) => Datum::Other("no such label".into()),
            };
            answers.globals.push((name.clone(), actual));
        }
        for (name, register, ty, wanted) in types.registers(&expected.registers) {
            let actual = reader.like(wanted, &ty, At::Words(&self.register(register, &ty), 0));
            answers.registers.push((name.into(), actual));
        }
        answers.files =
            expected.files.iter().map(|(name, _)| (name.clone(), self.file(name))).collect();
        answers.output = case.checks_output().then(|| self.output());
        if let (Ending::Halted(status), Some(_)) = (ending, expected.exit_status) {
            answers.exit_status = Some(*status);
        }
        Some(answers)
    }

    /// The most words of stack that it has used, the call's own arguments among them.
    pub fn stack_words(&self) -> u64 {
        self.calls.run.monitor.costs().peak_stack_words.saturating_sub(self.reserved_words)
    }
}

/// The prototype's name for it, or else its number.
pub(crate) fn argument_name(names: &[String], index: usize) -> String {
    match names.get(index) {
        Some(name) if !name.is_empty() => name.clone(),
        _ => format!("argument {}", index + 1),
    }
}

/// Sets the case's globals and registers.
fn set_named(case: &Case, assembled: &Assembled, writer: &mut Writer) -> Result<(), String> {
    let types = assembled.types;
    for (name, _) in &case.expected.globals {
        assembled.global(name)?;
    }
    for (name, value) in &case.globals {
        let ((address, room), ty) = (assembled.global(name)?, types.global(case, name, value));
        if types.platform.layout.size(&ty) > room {
            return Err(format!("`{name}` has no room for {}", value.shown()));
        }
        writer.store(name, value, &ty, address)?;
    }
    for (name, register, ty, value) in types.registers(&case.registers) {
        let words = writer.words(name, value, &ty)?;
        frames::set_register(writer.machine(), types.platform, register, &words);
    }
    Ok(())
}
