//! What the compiler says of its output, by address instead of by line of assembly.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use machine::convention::{
    Base, CompiledFunction, CompiledGlobal, FunctionType, Home, Origin, Type,
};
use machine::{Address, Listing, Register};
use syntax::{FileId, Sources, parse_integer};

/// One file of assembly that the compiler wrote, and what it says of it.
pub struct Compiled<'a> {
    pub assembly: FileId,
    /// One for each of its lines.
    pub lines: &'a [Origin],
    pub functions: &'a [CompiledFunction],
    pub globals: &'a [CompiledGlobal],
}

/// Empty for a program that has no C in it.
#[derive(Clone, Default)]
pub struct DebugInfo {
    /// The files of assembly that the compiler wrote.
    pub files: Vec<FileId>,
    /// For each instruction of the listing.
    pub origins: Vec<Option<Origin>>,
    /// By entry.
    pub functions: BTreeMap<Address, Arc<DebugFunction>>,
    pub globals: Vec<Global>,
    /// The string literals, each with its NUL.
    pub literals: Vec<(Address, Vec<u8>)>,
    /// The code of the library's functions.
    pub library: Vec<Range<Address>>,
    /// The types of the extra arguments of each variadic call, by its calling instruction.
    pub extra_arguments: HashMap<Address, Vec<Type>>,
    /// What each argument, and last the result, may have been made from, by the calling instruction.
    pub argument_bases: HashMap<Address, Vec<Vec<Base>>>,
    /// The home and size of each local that is a new one after the jump at this address.
    pub round_ends: HashMap<Address, Vec<(Home, u32)>>,
}

#[derive(Debug)]
pub struct DebugFunction {
    pub name: String,
    pub ty: Arc<FunctionType>,
    /// Its parameters, then its locals.
    pub variables: Vec<DebugVariable>,
    pub is_library: bool,
}

#[derive(Debug)]
pub struct DebugVariable {
    pub name: String,
    pub ty: Type,
    homes: Vec<(Range<Address>, Home)>,
    /// The code that works out its first value.
    pub unset: Range<Address>,
    pub sizes: Vec<i32>,
    pub bases: Vec<Base>,
}

#[derive(Clone)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub address: Address,
    pub bases: Vec<Base>,
}

impl DebugFunction {
    pub fn names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.name.clone()).collect()
    }
}

impl DebugVariable {
    /// Where it lives while the instruction at `address` is next.
    pub fn home_at(&self, address: Address) -> Option<Home> {
        let stretch = self.homes.iter().rfind(|(code, _)| code.contains(&address));
        stretch.map(|&(_, home)| home)
    }

    /// Where it lives when it has a value, and no call is under way.
    pub fn usual_home(&self) -> Option<Home> {
        self.homes.iter().find_map(|&(_, home)| match home {
            Home::Perhaps(register) => Some(Home::Register(register)),
            Home::Nowhere | Home::Lost => None,
            _ => Some(home),
        })
    }
}

impl DebugInfo {
    /// Whether a variable lives in `register`, in the function that has the instruction at `address`.
    pub fn is_home(&self, register: Register, address: Address) -> bool {
        let Some((_, function)) = self.functions.range(..=address).next_back() else {
            return false;
        };
        function.variables.iter().any(|it| it.usual_home() == Some(Home::Register(register)))
    }

    pub fn add(&mut self, compiled: &Compiled, listing: &Listing, sources: &Sources) {
        self.files.push(compiled.assembly);
        self.origins.resize(listing.instructions.len(), None);
        // The line, from 0, of each of the file's instructions, with its position in the listing.
        let mut placed: Vec<(usize, usize)> = Vec::new();
        for (index, instruction) in listing.instructions.iter().enumerate() {
            let Some(span) = instruction.span.filter(|span| span.file == compiled.assembly) else {
                continue;
            };
            let line = sources.line_number(span) - 1;
            let is_first_of_line = placed.last().is_none_or(|&(last, _)| last != line);
            self.origins[index] = compiled.lines.get(line).map(|&origin| Origin {
                starts_statement: origin.starts_statement && is_first_of_line,
                ..origin
            });
            placed.push((line, index));
        }
        let past_the_end = placed.last().map_or(0, |&(_, index)| index + 1);
        let address_of = |line: usize| {
            let first = placed.get(placed.partition_point(|&(known, _)| known < line));
            listing.address(first.map_or(past_the_end, |&(_, index)| index))
        };
        let code = |lines: &Range<usize>| address_of(lines.start)..address_of(lines.end);

        for function in compiled.functions {
            let variables = function.variables.iter().map(|variable| DebugVariable {
                name: variable.name.clone(),
                ty: variable.ty.clone(),
                homes: variable.homes.iter().map(|(lines, home)| (code(lines), *home)).collect(),
                unset: code(&variable.unset),
                sizes: variable.sizes.clone(),
                bases: variable.bases.clone(),
            });
            let known = DebugFunction {
                name: function.name.clone(),
                ty: function.ty.clone(),
                variables: variables.collect(),
                is_library: function.is_library,
            };
            self.functions.insert(address_of(function.lines.start), Arc::new(known));
            let own = code(&function.lines);
            match self.library.last_mut() {
                _ if !function.is_library => {}
                Some(last) if last.end == own.start => last.end = own.end,
                _ => self.library.push(own),
            }
            for call in &function.calls {
                // A line of assembly may be several instructions, and any of them the call.
                for address in code(&(call.line..call.line + 1)).step_by(1 << listing.stride_bits) {
                    if !call.extra.is_empty() {
                        self.extra_arguments.insert(address, call.extra.clone());
                    }
                    if call.bases.iter().any(|bases| !bases.is_empty()) {
                        self.argument_bases.insert(address, call.bases.clone());
                    }
                }
            }
            for (line, locals) in &function.round_ends {
                self.round_ends.insert(address_of(*line), locals.clone());
            }
        }

        let in_file = listing.symbols.iter().filter(|it| it.span.file == compiled.assembly);
        let labels: HashMap<&str, i64> = in_file.map(|it| (it.name.as_str(), it.value)).collect();
        for CompiledGlobal { name, label, ty, bases, text } in compiled.globals.iter().cloned() {
            // A machine without labels for data has the address itself.
            let value = labels.get(label.as_str()).copied().or(parse_integer(&label));
            let Some(address) = value.map(|value| value as Address) else { continue };
            match text {
                Some(text) => self.literals.push((address, text)),
                None => self.globals.push(Global { name, ty, address, bases }),
            }
        }
    }
}
