//! What is known of a program before it runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use machine::convention::{Origin, Type};
use machine::{
    Address, Annotation, Backend, Convention, Flow, Listing, Machine, Program, Symbol, SymbolKind,
};
use syntax::{Diagnostic, Sources, Span, text};

use crate::compiled::{Compiled, DebugFunction, DebugInfo};
use crate::function::Function;

/// A program, read under one convention.
#[derive(Clone)]
pub struct Outline {
    pub program: Arc<dyn Program>,
    pub sources: Arc<Sources>,
    pub backend: &'static Backend,
    pub convention: &'static Convention,
    /// `@fn` comments that could not be read, and what the assembler or the C compiler warns of.
    pub warnings: Vec<Diagnostic>,
    /// Positions in the listing's symbols.
    labels: HashMap<Address, usize>,
    annotations: HashMap<Address, Annotation>,
    pub(crate) debug: DebugInfo,
    /// By entry: the C that another compiler made each function from.
    pub(crate) prototypes: HashMap<Address, Arc<DebugFunction>>,
    /// Every address that some instruction calls by name.
    pub(crate) called: BTreeSet<Address>,
}

impl Outline {
    pub fn new(
        program: Arc<dyn Program>,
        sources: Arc<Sources>,
        backend: &'static Backend,
        convention: &'static Convention,
    ) -> Self {
        let listing = program.listing();
        // For each address that is called, the name that its first call uses.
        let mut called = HashMap::new();
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if let Flow::Call(Some(target)) = instruction.flow {
                let name = || last_word(listing, &sources, listing.address(index));
                called.entry(target).or_insert_with(name);
            }
        }
        let mut labels = HashMap::new();
        for (position, symbol) in listing.symbols.iter().enumerate() {
            if symbol.kind == SymbolKind::Code {
                let address = symbol.value as Address;
                let known: &mut usize = labels.entry(address).or_insert(position);
                // A compiler's own labels, such as `$LFB0`, stand beside a function's name.
                let is_better = listing.symbols[*known].name.starts_with(['$', '.'])
                    || called.get(&address) == Some(&Some(&symbol.name));
                if is_better {
                    *known = position;
                }
            }
        }
        let called = called.into_keys().collect();
        let (annotations, unreadable) = place_annotations(listing, &sources, backend);
        let warnings = [program.warnings(), &unreadable].concat();
        let (debug, prototypes) = Default::default();
        Self {
            program,
            sources,
            backend,
            convention,
            warnings,
            labels,
            annotations,
            debug,
            prototypes,
            called,
        }
    }

    /// The same code under another convention of its machine.
    pub fn under(&self, convention: &'static Convention) -> Self {
        Self { convention, ..self.clone() }
    }

    /// Takes in what the compiler says of one of the program's files.
    pub fn add_compiled(&mut self, compiled: &Compiled) {
        self.debug.add(compiled, self.program.listing(), &self.sources);
    }

    /// The same code, where each function has the type of its namesake in the C program `source`.
    pub fn typed_as(&self, source: &Outline) -> Self {
        let own = source.debug.functions.values().filter(|function| !function.is_library);
        let by_name: HashMap<&str, _> = own.map(|function| (&*function.name, function)).collect();
        let mut typed = self.clone();
        for label in self.listing().labels().filter(|it| !self.is_library(it.value as Address)) {
            if let Some(&function) = by_name.get(label.name.as_str()) {
                typed.prototypes.insert(label.value as Address, function.clone());
            }
        }
        typed
    }

    pub fn listing(&self) -> &Listing {
        self.program.listing()
    }

    pub fn has_c(&self) -> bool {
        !self.debug.origins.is_empty()
    }

    /// Why the compiler wrote the instruction at `address`, if it did.
    pub fn origin(&self, address: Address) -> Option<Origin> {
        *self.debug.origins.get(self.listing().index(address))?
    }

    /// Whether the instruction at `address` is the C library's.
    pub fn is_library(&self, address: Address) -> bool {
        self.debug.library.iter().any(|code| code.contains(&address))
    }

    /// What the user wrote to get the instruction at `address`: C if it comes from C.
    pub fn span(&self, address: Address) -> Option<Span> {
        self.origin(address).and_then(|origin| origin.span).or(self.listing().span(address))
    }

    /// The entry of the function that people call `name`: by its C name, its label, or the name in
    /// its `@fn` comment, in that order.
    pub fn entry_of(&self, name: &str) -> Option<Address> {
        let compiled = self.debug.functions.iter().filter(|(_, known)| !known.is_library);
        let compiled = compiled.map(|(&entry, known)| (0, entry, known.name.as_str()));
        let labelled = self.listing().labels().map(|it| (1, it.value as Address, it.name.as_str()));
        let annotated = self.annotations.iter().map(|(&entry, it)| (2, entry, it.name.as_str()));
        let names = compiled.chain(labelled).chain(annotated);
        let matching = names.filter(|(.., known)| known.eq_ignore_ascii_case(name));
        let best = matching.min_by_key(|&(rank, entry, known)| (known != name, rank, entry));
        best.map(|(_, entry, _)| entry)
    }

    /// The address of a C global, a label of data or a constant, with its type if that is known.
    pub fn global(&self, name: &str) -> Option<(Address, Option<Type>)> {
        if let Some(global) = self.debug.globals.iter().find(|global| global.name == name) {
            return Some((global.address, Some(global.ty.clone())));
        }
        let symbols = self.listing().symbols.iter().filter(|it| it.kind != SymbolKind::Code);
        let matching = symbols.filter(|symbol| symbol.name.eq_ignore_ascii_case(name));
        let symbol = matching.min_by_key(|symbol| symbol.name != name)?;
        Some((symbol.value as Address, symbol.ty.clone()))
    }

    /// The program's data by name: the globals of its C, and the labels of its assembly.
    pub fn data(&self) -> impl Iterator<Item = (&str, Address, Option<&Type>)> {
        let globals =
            self.debug.globals.iter().map(|it| (it.name.as_str(), it.address, Some(&it.ty)));
        let symbols = self.listing().symbols.iter().filter(|symbol| {
            symbol.kind == SymbolKind::Data && !self.debug.files.contains(&symbol.span.file)
        });
        globals.chain(symbols.map(|it| (it.name.as_str(), it.value as Address, it.ty.as_ref())))
    }

    /// Where functions start: whatever is called by name, or is declared to be a function.
    pub fn entries(&self) -> impl Iterator<Item = Address> {
        let declared = self.listing().functions.iter().chain(self.debug.functions.keys());
        self.called.iter().chain(declared).copied()
    }

    pub fn name_at(&self, entry: Address) -> String {
        let compiled = self.debug.functions.get(&entry).map(|function| &function.name);
        let annotated = self.annotations.get(&entry).map(|annotation| &annotation.name);
        let labelled = self.labels.get(&entry).map(|&at| &self.listing().symbols[at].name);
        match compiled.or(annotated).or(labelled) {
            Some(name) => text::excerpt(name, 60),
            None => format!("code@{}", self.show_address(entry)),
        }
    }

    /// The label that the jump at `jump` names, if that stands above the name of the function at
    /// `target`, with no instruction between them.
    pub(crate) fn label_above(&self, jump: Address, target: Address) -> Option<&Symbol> {
        let listing = self.listing();
        let own = &listing.symbols[*self.labels.get(&target)?];
        let name = last_word(listing, &self.sources, jump).filter(|&name| name != own.name)?;
        listing.labels().find(|it| it.name == name && it.value == own.value && it.span < own.span)
    }

    pub(crate) fn is_labelled(&self, address: Address) -> bool {
        self.labels.contains_key(&address)
    }

    pub fn function(&self, entry: Address) -> Function {
        let scanned = self.program.scan(entry, self.convention);
        let mut function = Function::scanned(self.name_at(entry), entry, scanned);
        if let Some(compiled) = self.debug.functions.get(&entry) {
            function.declare(&compiled.ty, &compiled.names(), true);
            function.compiled = Some(compiled.clone());
        } else if let Some(prototype) = self.prototypes.get(&entry)
            && function.could_have(&prototype.ty, self.convention)
        {
            function.declare(&prototype.ty, &prototype.names(), true);
        } else if let Some(annotation) = self.annotations.get(&entry) {
            function.annotate(annotation, self.convention);
        }
        function.placed(self.convention)
    }

    /// How many words of locals the function's `@fn` comment lists, if it has one.
    pub(crate) fn stated_locals(&self, entry: Address) -> Option<u32> {
        Some(self.annotations.get(&entry)?.signature.local_words())
    }

    pub fn show_address(&self, address: Address) -> String {
        self.backend.show_address(address)
    }

    /// The height of the empty stack of a `machine` that has not run yet.
    pub(crate) fn empty_height(&self, machine: &dyn Machine) -> i64 {
        let stack = self.convention.stack;
        stack.bottom.map_or_else(|| stack.height(machine.register(stack.pointer)), i64::from)
    }

    /// Where control can go after the instruction at `address`.
    pub(crate) fn flow(&self, address: Address) -> Option<Flow> {
        self.listing().instructions.get(self.listing().index(address)).map(|it| it.flow)
    }

    /// Whether no instruction can fall through to `address`.
    pub(crate) fn is_after_an_end(&self, address: Address) -> bool {
        let before = self.flow(address.wrapping_sub(1 << self.listing().stride_bits));
        !matches!(before, Some(Flow::Next | Flow::Branch(_) | Flow::Call(_)))
    }

    /// The first word of the statement at `address`.
    pub(crate) fn mnemonic(&self, address: Address) -> Option<&str> {
        self.sources.text(self.listing().span(address)?).split(text::is_blank).next()
    }

    /// Whether the statement at `address` is `mnemonic`, with the link register as its first operand.
    pub(crate) fn acts_on_link(&self, address: Address, mnemonic: &str) -> bool {
        let platform = self.convention.platform;
        let (Some(link), Some(span)) = (platform.link_register, self.listing().span(address))
        else {
            return false;
        };
        let words = self.sources.text(span).split(|it| it == ',' || text::is_blank(it));
        let mut words = words.filter(|word| !word.is_empty());
        words.next().is_some_and(|word| word.eq_ignore_ascii_case(mnemonic))
            && words.next().and_then(|word| platform.register_named(word)) == Some(link)
    }

    /// "line 12".
    pub(crate) fn place(&self, address: Address) -> String {
        match self.span(address) {
            Some(span) => format!("line {}", self.sources.line_number(span)),
            None => format!("address {}", self.show_address(address)),
        }
    }

    /// "the `jal` on line 12".
    pub(crate) fn cite(&self, address: Address) -> String {
        match self.mnemonic(address) {
            _ if self.origin(address).is_some() => self.place(address),
            Some(mnemonic) => {
                format!("the `{}` on {}", text::excerpt(mnemonic, 30), self.place(address))
            }
            None => format!("the instruction at {}", self.show_address(address)),
        }
    }
}

/// Of the statement at `address`. In a jump or a call, it is the label.
fn last_word<'a>(listing: &Listing, sources: &'a Sources, address: Address) -> Option<&'a str> {
    sources.text(listing.span(address)?).rsplit(|it| it == ',' || text::is_blank(it)).next()
}

/// Gives each `@fn` comment to the label or instruction that follows it.
fn place_annotations(
    listing: &Listing,
    sources: &Sources,
    backend: &Backend,
) -> (HashMap<Address, Annotation>, Vec<Diagnostic>) {
    let (mut placed, mut warnings) = (HashMap::new(), Vec::new());
    let found = machine::annotations(sources, backend);
    if found.is_empty() {
        return (placed, warnings);
    }
    let labels = listing.labels().map(|label: &Symbol| (label.span, label.value as Address));
    let statements = (listing.instructions.iter().enumerate())
        .filter_map(|(index, instruction)| Some((instruction.span?, listing.address(index))));
    let mut places: Vec<_> = labels.chain(statements).collect();
    places.sort_unstable();
    for annotation in found {
        match annotation {
            Ok(annotation) => {
                let next = places.partition_point(|&(span, _)| span < annotation.span);
                placed.extend(places.get(next).map(|&(_, entry)| (entry, annotation)));
            }
            Err(warning) => warnings.push(warning),
        }
    }
    warnings.truncate(syntax::Diagnostics::LIMIT);
    (placed, warnings)
}
