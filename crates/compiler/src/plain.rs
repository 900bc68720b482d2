//! Turns simple calls of `printf`, `scanf` and their kin into a machine's own services, as one
//! would write them by hand. A program that makes no other calls of the library then runs in SPIM
//! or Titokone too.
//!
//! The small machines can only print a number on a line, and read a number.

mod format;

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use convention::{FunctionType, Type};

use self::format::{Piece, Reading};
use crate::ir::*;
use crate::rewrite::{self, Rewrite};
use crate::uses::{self, Part, Uses};

const READERS: &[&str] = &[
    "scanf", "fscanf", "vscanf", "vfscanf", "getchar", "getc", "fgetc", "gets", "fgets", "fread",
    "feof", "getline", "ungetc",
];

pub fn simplify(program: &mut Program) {
    let reads_only_words = reads_only_words(program);
    for index in 0..program.functions.len() {
        let Some(mut definition) = program.functions[index].definition.take() else { continue };
        // So that a call of this very function is not taken for one of the library.
        program.functions[index].definition = Some(Definition {
            parameters: Vec::new(),
            locals: Vec::new(),
            body: Vec::new(),
            ..definition
        });
        let (definition_of, read_into) = (&mut definition, HashSet::new());
        Simplifier { program, definition: definition_of, reads_only_words, read_into }.run();
        program.functions[index].definition = Some(definition);
    }
    let used = Uses::of(program).globals;
    for (index, global) in program.globals.iter_mut().enumerate() {
        if global.is_literal && !used.contains(&index) {
            global.initial = None;
        }
    }
}

/// Turns each call of the library's `getchar` into the machine's service, inside the library too.
pub fn read_characters(program: &mut Program) {
    struct Calls(Vec<usize>);
    impl Rewrite for Calls {
        fn kind(&self, kind: &mut Kind) {
            if let Kind::Call(Call { callee: Callee::Direct(index), arguments, .. }) = kind
                && self.0.contains(index)
                && arguments.is_empty()
            {
                *kind = Kind::Input(Read::Character);
            }
        }
    }
    let found = ["getchar", "__getchar"].into_iter().filter_map(|name| program.function(name));
    let calls = Calls(found.filter(|&index| program.functions[index].is_library).collect());
    if calls.0.is_empty() || asks_for_the_end(program) || !program.capacity.layout.has_bytes {
        return;
    }
    for definition in program.functions.iter_mut().filter_map(|it| it.definition.as_mut()) {
        definition.body.iter_mut().for_each(|entry| rewrite::step(&mut entry.step, &calls));
    }
    let used = Uses::of(program).functions;
    for index in calls.0.into_iter().filter(|index| !used.contains(index)) {
        program.functions[index].definition = None;
    }
}

/// Only the library's own reading goes on past the end of input, and remembers having met it.
fn asks_for_the_end(program: &Program) -> bool {
    ["feof", "ferror"].into_iter().any(|name| program.function(name).is_some())
}

/// The call that is all of `step`, if it is of a function that the program does not define.
fn library_call<'a>(step: &'a Step, program: &'a Program) -> Option<(&'a str, &'a Call)> {
    let Step::Discard(value) = step else { return None };
    let Kind::Call(call @ Call { callee: Callee::Direct(index), .. }) = &*value.kind else {
        return None;
    };
    let function = &program.functions[*index];
    function.definition.is_none().then_some((function.name.as_str(), call))
}

/// The characters of the string literal that `value` is the address of.
fn literal(value: &Value, program: &Program) -> Option<Vec<u8>> {
    let Kind::Address(Variable::Global(index)) = *value.kind else { return None };
    let global = Some(&program.globals[index]).filter(|global| global.is_literal)?;
    if !matches!(&global.declared.ty, Type::Array(element, _) if element.is_character()) {
        return None;
    }
    let stride = program.capacity.layout.size(&Type::CHAR);
    let mut bytes = Vec::new();
    for initial in global.initial.as_ref()? {
        match initial.datum {
            Datum::Number(byte) if byte != 0 && initial.offset == bytes.len() as u32 * stride => {
                bytes.push(byte as u8);
            }
            _ => break,
        }
    }
    Some(bytes)
}

/// What a call of `scanf` reads into each argument, if the machine's services can do that.
fn readings(call: &Call, program: &Program) -> Option<Vec<Reading>> {
    let (format, places) = call.arguments.split_first()?;
    let readings = format::readings(&literal(&format.value, program)?)?;
    let layout = program.capacity.layout;
    let suits = |(reading, place): (&Reading, &Argument)| match (&place.ty, reading) {
        (Type::Pointer(to), Reading::Integer) => {
            matches!(**to, Type::Integer(integer) if layout.bits(integer.rank) == layout.word_bits)
        }
        (Type::Pointer(_), _) => layout.has_bytes,
        _ => false,
    };
    (readings.len() == places.len() && readings.iter().zip(places).all(suits)).then_some(readings)
}

/// Whether all input is read by simple calls that skip blanks first. Only then is it harmless that
/// a service takes the blank after a word too.
fn reads_only_words(program: &Program) -> bool {
    let is_reader = |index: usize| READERS.contains(&program.functions[index].name.as_str());
    let mut others = 0;
    for entry in program.definitions().flat_map(|(_, _, definition)| &definition.body) {
        uses::visit(&entry.step, &mut |part| {
            if let Part::Value(
                Kind::Function(index) | Kind::Call(Call { callee: Callee::Direct(index), .. }),
            ) = part
            {
                others += i64::from(is_reader(*index));
            }
        });
        if let Some(("scanf", call)) = library_call(&entry.step, program)
            && let Some(readings) = readings(call, program)
        {
            others -= i64::from(!readings.contains(&Reading::Character));
        }
    }
    others == 0
}

struct Simplifier<'a> {
    program: &'a mut Program,
    definition: &'a mut Definition,
    reads_only_words: bool,
    /// The variables whose addresses `scanf` was given, and no longer is.
    read_into: HashSet<Variable>,
}

impl Simplifier<'_> {
    fn run(mut self) {
        let (mut body, mut positions) = (Vec::new(), Vec::new());
        for entry in mem::take(&mut self.definition.body) {
            positions.push(body.len());
            let Some(steps) = self.simplified(&entry.step).filter(|steps| !steps.is_empty()) else {
                body.push(entry);
                continue;
            };
            for (index, step) in steps.into_iter().enumerate() {
                let starts_statement = entry.starts_statement && index == 0;
                body.push(Entry { step, span: entry.span, starts_statement });
            }
        }
        let moved = |position: usize| positions.get(position).copied().unwrap_or(body.len());
        for variable in self.definition.parameters.iter_mut().chain(&mut self.definition.locals) {
            variable.scope = moved(variable.scope.start)..moved(variable.scope.end);
        }
        self.definition.body = body;
        self.make_private();
    }

    fn simplified(&mut self, step: &Step) -> Option<Vec<Step>> {
        let (name, call) = library_call(step, self.program)?;
        // Textbooks written for DOS clear the screen first, and wait for a key last.
        if matches!(name, "clrscr" | "getch" | "getche") && call.arguments.is_empty() {
            return Some(vec![Step::Discard(0.into())]);
        }
        let (first, rest) = call.arguments.split_first()?;
        let line = |text: Vec<u8>| vec![Piece::Text([&text[..], b"\n"].concat())];
        let (pieces, arguments) = match (name, literal(&first.value, self.program)) {
            ("scanf", _) => return self.read(&call.clone()),
            ("printf", Some(format)) => (format::pieces(&format)?, rest),
            ("puts", Some(text)) => (line(text), rest),
            ("puts", None) => (vec![Piece::String, Piece::Text(vec![b'\n'])], &call.arguments[..]),
            ("putchar", _) => (vec![Piece::Character], &call.arguments[..]),
            _ => return None,
        };
        let (arguments, format) = (arguments.to_vec(), first.value.clone());
        self.print(&pieces, arguments, &format)
    }

    fn print(
        &mut self,
        mut pieces: &[Piece],
        arguments: Vec<Argument>,
        format: &Value,
    ) -> Option<Vec<Step>> {
        let is_word = |it: &Argument| !it.ty.is_aggregate() && it.value.class == Class::Word;
        let conversions = pieces.iter().filter(|piece| !matches!(piece, Piece::Text(_))).count();
        let number_on_line = [Piece::Integer, Piece::Text(vec![b'\n'])];
        let is_all_lines = pieces.chunks(2).all(|pair| pair == number_on_line);
        if conversions != arguments.len()
            || !arguments.iter().all(is_word)
            || !(is_all_lines || self.program.capacity.layout.has_bytes)
        {
            return None;
        }
        let is_first = conversions == 1 && !matches!(pieces[0], Piece::Text(_));
        let mut steps = Vec::new();
        let mut values = self.evaluated(arguments, is_first, &mut steps).into_iter();
        while let Some(piece) = pieces.split_off_first() {
            let (printed, value) = match piece {
                Piece::Integer if pieces.first() == number_on_line.last() => {
                    pieces = &pieces[1..];
                    (Printed::Line, values.next()?)
                }
                Piece::Integer => (Printed::Integer, values.next()?),
                Piece::Character => (Printed::Character, values.next()?),
                Piece::String => (Printed::String, values.next()?),
                Piece::Text(text) if text.len() == 1 => {
                    (Printed::Character, i32::from(text[0]).into())
                }
                Piece::Text(text) => (Printed::String, self.new_literal(text, format)?),
            };
            steps.push(Step::Print(printed, value));
        }
        Some(steps)
    }

    fn read(&mut self, call: &Call) -> Option<Vec<Step>> {
        let readings = readings(call, self.program)?;
        let takes_a_blank =
            !self.program.capacity.layout.has_bytes || readings.contains(&Reading::Word);
        if takes_a_blank && !self.reads_only_words || asks_for_the_end(self.program) {
            return None;
        }
        let (mut steps, mut places) = (Vec::new(), call.arguments[1..].to_vec());
        // What one reading stores must not move the place of the next: `scanf("%d%d", &i, &a[i])`.
        for place in places.iter_mut().filter(|_| readings.len() > 1) {
            if place.value.effects != Effects::NONE {
                place.value = self.kept(place.clone(), &mut steps);
            }
        }
        for (reading, place) in readings.into_iter().zip(places) {
            let helper = match reading {
                Reading::Integer => {
                    steps.push(Step::Assign(self.target(place), Kind::Input(Read::Integer).into()));
                    continue;
                }
                Reading::Character => "__scan_character",
                Reading::Mark => "__scan_mark",
                Reading::Word => "__scan_word",
            };
            steps.push(self.call(helper, place, call));
        }
        Some(steps)
    }

    /// The integer that `pointer` points at.
    fn target(&mut self, pointer: Argument) -> Place {
        if let Kind::Address(variable) = *pointer.value.kind
            && let ty @ Type::Integer(_) = &self.declared(variable).ty
            && self.program.capacity.layout.size(ty) == self.program.capacity.layout.word_size
        {
            let ty = ty.clone();
            self.read_into.insert(variable);
            return Place {
                ty,
                location: Location::Named { variable, offset: 0, is_shared: true },
            };
        }
        Place { ty: Type::INT, location: Location::At { base: pointer.value, offset: 0.into() } }
    }

    /// Values that may be printed one by one: C evaluates them all before it prints anything.
    fn evaluated(
        &mut self,
        all: Vec<Argument>,
        is_first: bool,
        steps: &mut Vec<Step>,
    ) -> Vec<Value> {
        let last_change = all.iter().rposition(|it| it.value.effects.changes_anything());
        let settled = if is_first { 0 } else { last_change.map_or(0, |last| last + 1) };
        let mut values = Vec::new();
        for (index, argument) in all.into_iter().enumerate() {
            let must_keep = index < settled && argument.value.effects != Effects::NONE;
            values.push(if must_keep { self.kept(argument, steps) } else { argument.value });
        }
        values
    }

    /// Adds a step that puts the argument in a new temporary, and gives that.
    fn kept(&mut self, Argument { value, ty }: Argument, steps: &mut Vec<Step>) -> Value {
        let variable = Variable::Local(self.definition.locals.len());
        self.definition.locals.push(Declared {
            name: "tmp".into(),
            span: self.definition.head,
            ty: ty.clone(),
            is_shared: false,
            is_temporary: true,
            scope: 0..usize::MAX,
            sizes: Vec::new(),
        });
        let place =
            Place { ty, location: Location::Named { variable, offset: 0, is_shared: false } };
        steps.push(Step::Assign(place.clone(), value));
        place.into()
    }

    /// The address of a string that is a part of the literal `whole`.
    fn new_literal(&mut self, text: &[u8], whole: &Value) -> Option<Value> {
        if literal(whole, self.program)? == text {
            return Some(whole.clone());
        }
        let Kind::Address(Variable::Global(index)) = *whole.kind else { return None };
        let whole = &self.program.globals[index];
        let character = |(offset, &byte): (u32, &u8)| Initial {
            offset,
            ty: Type::CHAR,
            datum: Datum::Number((byte as i8).into()),
        };
        let ty = Type::Array(Type::CHAR.into(), Some(text.len() as u32 + 1));
        self.program.globals.push(Global {
            declared: Declared { ty, ..whole.declared.clone() },
            initial: Some((0..).zip(text).map(character).collect()),
            ..*whole
        });
        Some(Kind::Address(Variable::Global(self.program.globals.len() - 1)).into())
    }

    /// Calls one of the library's helpers in place of `original`.
    fn call(&mut self, name: &str, argument: Argument, original: &Call) -> Step {
        let parameters = vec![argument.ty.clone()];
        let ty = Arc::new(FunctionType { result: Type::Void, parameters, is_variadic: false });
        let (span, known) = (original.span, self.program.function(name));
        let callee = Callee::Direct(known.unwrap_or(self.program.functions.len()));
        if known.is_none() {
            let (name, ty, definition) = (name.into(), ty.clone(), None);
            let function =
                Function { name, span, ty, is_static: false, is_library: false, definition };
            self.program.functions.push(function);
        }
        Step::Discard(
            Kind::Call(Call { callee, ty, arguments: vec![argument], result: None, span }).into(),
        )
    }

    fn declared(&self, variable: Variable) -> &Declared {
        match variable {
            Variable::Global(index) => &self.program.globals[index].declared,
            Variable::Parameter(index) => &self.definition.parameters[index],
            Variable::Local(index) => &self.definition.locals[index],
        }
    }

    /// A local whose address went only to `scanf` may live in a register after all.
    fn make_private(mut self) {
        struct Private(HashSet<Variable>);
        impl Rewrite for Private {
            fn place(&self, place: &mut Place) {
                if let Location::Named { variable, is_shared, .. } = &mut place.location {
                    *is_shared &= !self.0.contains(variable);
                }
            }
        }
        let mut private = mem::take(&mut self.read_into);
        private.retain(|variable| !matches!(variable, Variable::Global(_)));
        if private.is_empty() {
            return;
        }
        for entry in &self.definition.body {
            uses::visit(&entry.step, &mut |part| match part {
                Part::Value(Kind::Address(variable)) => _ = private.remove(variable),
                Part::Place(Place { ty, location: Location::Named { variable, offset, .. } })
                    if *offset != 0 || *ty != self.declared(*variable).ty =>
                {
                    private.remove(variable);
                }
                _ => {}
            });
        }
        for &variable in &private {
            match variable {
                Variable::Parameter(index) => self.definition.parameters[index].is_shared = false,
                Variable::Local(index) => self.definition.locals[index].is_shared = false,
                Variable::Global(_) => {}
            }
        }
        let private = Private(private);
        self.definition.body.iter_mut().for_each(|entry| rewrite::step(&mut entry.step, &private));
    }
}
