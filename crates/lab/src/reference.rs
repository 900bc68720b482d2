//! The reference solution supplies the answers that the cases leave out.

use machine::convention::Type;
use machine::{Address, Convention, Includes, Observer, Place, Word};
use suite::{Isa, LoadError, Loaded, Settings};
use syntax::{Diagnostic, Source};

use crate::assembled::Assembled;
use crate::case::{Answers, Call};
use crate::datum::Datum;
use crate::inspect::At;
use crate::trial::{Ending, Trial};
use crate::{Case, Lab, LabError};

/// The lab's own limits are for submissions, which may be written for another machine.
const MAX_STEPS: u64 = 200_000_000;
const MAX_OUTPUT_BYTES: usize = 1 << 20;

impl Lab {
    /// Gives the reference as it was assembled.
    pub(crate) fn ask_reference(
        &mut self,
        file: &Source,
        home: &dyn Includes,
    ) -> Result<Loaded, LabError> {
        let program = self.load_reference(file, home, &[]).map_err(LabError::Reference)?;
        let (usual, mut filled) = (Assembled::new(self, &program), Vec::new());
        for case in &self.cases {
            let answers = match &case.program_args[..] {
                _ if !leaves_something_out(case) => Ok(case.expected.clone()),
                [] => fill_in(case, &usual),
                arguments => {
                    let program =
                        self.load_reference(file, home, arguments).map_err(LabError::Reference)?;
                    fill_in(case, &Assembled::new(self, &program))
                }
            };
            filled.push(answers.map_err(|why| {
                let message = format!("the reference solution gives no answer to `{}`", case.name);
                self.mistakes(vec![Diagnostic::new(case.span, message).note(why)])
            })?);
        }
        for (case, answers) in self.cases.iter_mut().zip(filled) {
            case.expected = answers;
        }
        Ok(program)
    }

    /// C is compiled for the widest machine that the lab's cases and files are for.
    fn load_reference(
        &self,
        file: &Source,
        home: &dyn Includes,
        arguments: &[String],
    ) -> Result<Loaded, LoadError> {
        let includes = self.given.includes(home);
        let load = |isa, convention: Option<&'static Convention>, mut files: Vec<Source>| {
            let options = machine::Options {
                shares_labels: !files.is_empty(),
                given: files.len(),
                arguments,
                ..self.options(&includes)
            };
            files.push(file.clone());
            suite::load(files, &Settings { isa, convention, options })
        };
        if !suite::is_c(file.name()) {
            let files = std::slice::from_ref(file);
            let accepted = self.machines().into_iter().filter(|isa| isa.takes(file.name()));
            let is_for = |&isa: &&'static Isa| {
                load(Some(isa), None, self.given.for_machine(isa).collect()).is_ok()
            };
            let isa =
                Isa::ranked(accepted, files).into_iter().find(is_for).or(Isa::of_sources(files));
            let mut own = self
                .conventions
                .iter()
                .filter(|it| isa.is_some_and(|isa| std::ptr::eq(isa, it.isa)));
            let only = own.next().filter(|_| own.next().is_none()).map(|it| it.convention);
            return load(
                isa,
                only,
                isa.iter().flat_map(|isa| self.given.for_machine(isa)).collect(),
            );
        }
        let has_registers =
            |case: &Case| !case.registers.is_empty() || !case.expected.registers.is_empty();
        let mut accepted: Vec<_> = self.conventions.iter().rev().collect();
        accepted.sort_by_key(|it| {
            (!it.isa.backend.layout.has_bytes, it.isa.backend.layout.word_bits < 32)
        });
        for it in accepted {
            let given: Vec<_> = self.given.for_machine(it.isa).collect();
            let has_assembly = given.iter().any(|file| !suite::is_c(file.name()));
            if (has_assembly || self.cases.iter().any(has_registers))
                && let Ok(program) = load(Some(it.isa), Some(it.convention), given)
            {
                return Ok(program);
            }
        }
        load(None, None, self.given.in_c().collect())
    }
}

fn leaves_something_out(case: &Case) -> bool {
    let expected = &case.expected;
    let mut named = expected.globals.iter().chain(&expected.registers).chain(&expected.files);
    !case.checks_output()
        || case.call.is_some() && (expected.returns.is_none() || expected.after.is_none())
        || named.any(|(_, value)| value.is_any())
}

/// The case's own answers, with the reference's where it has none.
fn fill_in(case: &Case, assembled: &Assembled) -> Result<Answers, String> {
    let (program, types, mut answers) = (assembled.program, assembled.types, case.expected.clone());
    let mut trial = Trial::start(case, assembled)?;
    (trial.max_steps, trial.host.buffers.output_limit) = (MAX_STEPS, MAX_OUTPUT_BYTES);
    // If it reaches past its data, the review of the lab says so.
    trial.guard.watch(0, 0..0);
    let mut written =
        Written(trial.guard.reserved.iter().map(|it| (it.addresses.clone(), 0)).collect());
    let ending = loop {
        if let Err(ending) = trial.advance(&mut written) {
            break ending;
        }
    };
    if let Some(fault) = trial.breakdown(&ending) {
        return Err(format!(
            "at {}: {}",
            program.place(trial.calls.run.machine.pc()),
            fault.message
        ));
    }

    if let Some(call) = &case.call {
        let result = result_of(&trial, call, &ending);
        let gives_links = answers
            .returns
            .as_ref()
            .or(result.as_ref())
            .is_some_and(|it| matches!(it, Datum::List(_)));
        answers.returns = answers.returns.or(result);
        let prototype = types.prototype(case, call);
        let after = (0..call.arguments.len()).map(|index| {
            // What becomes of the old nodes is then the function's own business.
            if gives_links && has_links(&call.arguments[index], &prototype.arguments[index]) {
                return Datum::Any;
            }
            contents_of(&trial, call, index, &written).unwrap_or(Datum::Any)
        });
        let after: Vec<_> = after.collect();
        answers.after = answers.after.or(after.iter().any(|it| !it.is_any()).then_some(after));
    }
    let unknown = |name: &str| format!("what it leaves in `{name}` cannot be written as a value");
    for (name, value) in answers.globals.iter_mut().filter(|(_, value)| value.is_any()) {
        let before =
            case.globals.iter().find(|(known, _)| known == name).map_or(&*value, |it| &it.1);
        let (ty, (address, _)) = (types.global(case, name, before), assembled.global(name)?);
        *value = trial.reader().discover(&ty, At::Memory(address)).ok_or_else(|| unknown(name))?;
    }
    for (name, value) in answers.registers.iter_mut().filter(|(_, value)| value.is_any()) {
        let register = types.platform.register_named(name).ok_or_else(|| unknown(name))?;
        let ty = if types.platform.pairs.contains(register) { Type::Double } else { Type::INT };
        let words = trial.register(register, &ty);
        *value = trial.reader().discover(&ty, At::Words(&words, 0)).ok_or_else(|| unknown(name))?;
    }
    for (name, value) in answers.files.iter_mut().filter(|(_, value)| value.is_any()) {
        *value =
            Some(trial.file(name)).filter(|it| it.is_compound()).ok_or_else(|| unknown(name))?;
    }
    let (output, has_files) = (trial.output(), !answers.files.is_empty());
    if !case.checks_output() && (!output.is_empty() || case.call.is_none() && !has_files) {
        answers.output = Some(output);
    }
    match (Case { expected: answers.clone(), ..case.clone() }).expects_something() {
        true => Ok(answers),
        false if case.arguments().iter().any(Datum::is_compound) => {
            Err("to read an address or a linked structure, it needs the function's prototype in `[functions]`".into())
        }
        false => Err("it returns no result, takes no list and prints nothing".into()),
    }
}

fn result_of(trial: &Trial, call: &Call, ending: &Ending) -> Option<Datum> {
    let (case, assembled, words) = (trial.case, trial.assembled, trial.result());
    let prototype = assembled.types.prototype(case, call);
    let mut ty = prototype.ty.result;
    if !prototype.is_declared {
        // Some machines make every function leave a result, so only `@fn` tells one from filler.
        let function = assembled.program.outline.function(assembled.entry_of(&call.function).ok()?);
        let expected = &case.expected;
        let has_effects = expected.after.is_some()
            || expected.output.is_some()
            || !(expected.globals.is_empty()
                && expected.registers.is_empty()
                && expected.files.is_empty());
        if !matches!(ending, Ending::Returned { result: Some(_) })
            || !function.is_declared && has_effects
        {
            return None;
        }
        // An address means nothing on another machine, but the text at it does.
        let address = *words.first()? as Address;
        if let Some(block) = trial
            .guard
            .reserved
            .iter()
            .find(|it| (it.addresses.start..=it.addresses.end).contains(&address))
        {
            let is_text = matches!(&block.ty, Type::Array(element, _) if element.is_character());
            ty = (is_text && function.is_declared).then(|| Type::pointer_to(Type::CHAR))?;
        }
    }
    trial.reader().discover(&ty, At::Words(&words, 0))
}

/// Whether what an argument points at may lead on to other data.
fn has_links(argument: &Datum, ty: &Type) -> bool {
    let Type::Pointer(target) = ty else { return false };
    match &**target {
        Type::Record(record) => record.fields().iter().any(|field| field.ty.is_pointer()),
        other => other.is_pointer() || argument.is_nested(),
    }
}

/// What an argument points at in the end.
fn contents_of(trial: &Trial, call: &Call, index: usize, written: &Written) -> Option<Datum> {
    let prototype = trial.assembled.types.prototype(trial.case, call);
    let (argument, ty, words) =
        (&call.arguments[index], &prototype.arguments[index], &trial.arguments[index]);
    let Type::Pointer(target) = ty else { return None };
    let (at, mut reader) = (At::Words(words, 0), trial.reader());
    match argument {
        Datum::Buffer(buffer) if **target != Type::CHAR => {
            let (_, length) = written.0.iter().find(|(it, _)| it.start == words[0] as Address)?;
            let length = length.div_ceil(trial.assembled.types.platform.layout.size(target).max(1));
            let ty = Type::array_of((**target).clone(), length.max(buffer.holds.size() as u32));
            reader.discover(&ty, At::Memory(words[0] as Address))
        }
        Datum::Buffer(_) => reader.discover(ty, at),
        _ if !argument.is_compound() => None,
        _ => match reader.like(argument, ty, at) {
            same if same == *argument => Some(same),
            _ if has_links(argument, ty) && prototype.is_declared => reader.discover(ty, at),
            // Without types, there is no telling a link from a number.
            changed => Some(changed).filter(|it| it.is_writable() && !argument.is_nested()),
        },
    }
}

/// How far into each block of the case's data the run has written.
struct Written(Vec<(std::ops::Range<Address>, u32)>);

impl Observer for Written {
    fn write(&mut self, place: Place, _: Word) {
        let (Place::Memory(address) | Place::Bytes(address, _)) = place else { return };
        // A case with more blocks is about a linked structure, and not about buffers.
        if let Some((block, length)) =
            self.0.iter_mut().take(64).find(|(it, _)| it.contains(&address))
        {
            *length = (*length).max(address - block.start + 1);
        }
    }

    fn copy(&mut self, _: Place, to: Place, value: Word) {
        self.write(to, value);
    }
}
