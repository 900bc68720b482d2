//! A submission must not call a function of its own in place of one that the teacher gives it.
//!
//! Each file has its own labels, so the assembler sees nothing wrong in that. It is right about a
//! `loop` or a `done` in both, and about a helper that the teacher's code keeps to itself.

use std::collections::{HashMap, HashSet};

use machine::{Address, Flow, Symbol};
use suite::Loaded;
use syntax::{Diagnostic, text};

use crate::Lab;
use crate::assembled::{Assembled, Author};

/// The addresses that one author's instructions lead to.
#[derive(Default)]
struct Targets {
    called: HashSet<Address>,
    jumped_to: HashSet<Address>,
    /// By running on, or by a branch from further up, as the middle of a function is.
    run_into: HashSet<Address>,
}

impl Targets {
    fn of(author: Author, assembled: &Assembled) -> Self {
        let (listing, mut targets) = (assembled.program.listing(), Self::default());
        for (index, instruction) in listing.instructions.iter().enumerate() {
            let (address, next) = (listing.address(index), listing.address(index + 1));
            if assembled.author(address) != author {
                continue;
            }
            match instruction.flow {
                Flow::Call(target) => targets.called.extend(target),
                Flow::Branch(Some(target)) if target > address => {
                    _ = targets.run_into.insert(target)
                }
                Flow::Branch(target) | Flow::Jump(target) => targets.jumped_to.extend(target),
                Flow::Next | Flow::Return | Flow::Halt => {}
            }
            if matches!(instruction.flow, Flow::Next | Flow::Branch(_) | Flow::Call(_)) {
                targets.run_into.insert(next);
            }
        }
        targets
    }

    fn contains(&self, address: Address) -> bool {
        [&self.called, &self.jumped_to, &self.run_into].iter().any(|it| it.contains(&address))
    }
}

impl Lab {
    pub(crate) fn clash_with_given(&self, program: &Loaded) -> Option<Diagnostic> {
        self.given.all().next()?;
        let (assembled, listing) = (Assembled::new(self, program), program.listing());
        let labels_of = |author| {
            let assembled = &assembled;
            listing.labels().filter(move |it| assembled.author(it.value as Address) == author)
        };
        let teachers: HashMap<_, _> = labels_of(Author::Teacher).map(|it| (&it.name, it)).collect();
        let by_student = Targets::of(Author::Student, &assembled);
        let by_teacher = Targets::of(Author::Teacher, &assembled);
        let is_for_students = |label: &Symbol| {
            is_named_in(label, program, &[".globl", ".global"])
                || !by_teacher.contains(label.value as Address)
        };
        let stands_in = |own: &Symbol, given: &Symbol| {
            let entry = own.value as Address;
            // A jump to an `exit` or a `done` of one's own is no call of a function.
            let is_function = !by_student.run_into.contains(&entry) && returns(given, program);
            by_student.called.contains(&entry)
                || is_function
                    && (by_student.jumped_to.contains(&entry) || is_address_taken(own, program))
        };
        let own = labels_of(Author::Student).filter(|own| own.name != "main").find(|own| {
            teachers.get(&own.name).is_some_and(|given| {
                is_for_students(given)
                    && stands_in(own, given)
                    && words(given, program) != words(own, program)
            })
        })?;
        let name = text::excerpt(&own.name, 40);
        let message = format!("the lab gives you `{name}`, and this calls another of that name");
        let error = Diagnostic::new(program.span(own.value as Address)?, message);
        Some(error.help("remove yours to call the lab's, or give yours another name"))
    }
}

/// Students paste the given functions in, to run their file by itself. This gives the entry of each
/// word-for-word copy that is called, with that of its original.
pub(crate) fn copies(program: &Loaded, authors: &[Author]) -> HashMap<Address, Address> {
    let listing = program.listing();
    let labels_of = |author| {
        listing
            .labels()
            .filter(move |it| authors.get(listing.index(it.value as Address)) == Some(&author))
    };
    let teachers: HashMap<_, _> = labels_of(Author::Teacher).map(|it| (&it.name, it)).collect();
    let mut copies = HashMap::new();
    for own in labels_of(Author::Student) {
        let Some(given) = teachers.get(&own.name) else { continue };
        let entry = own.value as Address;
        if listing.instructions.iter().any(|it| it.flow == Flow::Call(Some(entry)))
            && words(given, program) == words(own, program)
        {
            copies.insert(entry, given.value as Address);
        }
    }
    copies
}

fn returns(function: &Symbol, program: &Loaded) -> bool {
    let listing = program.listing();
    let body = listing.body(function.value as Address);
    body.iter().any(|&index| listing.instructions[index].flow == Flow::Return)
}

/// By an instruction, or for a table.
fn is_address_taken(label: &Symbol, program: &Loaded) -> bool {
    let spans = program.listing().instructions.iter().filter_map(|it| it.span);
    let mut statements = spans.filter(|span| span.file == label.span.file);
    let is_separator = |it: char| !it.is_alphanumeric() && !"_.$".contains(it);
    statements.any(|span| {
        program.sources().text(span).split(is_separator).skip(1).any(|it| it == label.name)
    }) || is_named_in(label, program, &[".word"])
}

fn split(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it| text::is_blank(it) || it == ',').filter(|word| !word.is_empty())
}

/// Whether its own file has it after one of these `directives`.
fn is_named_in(label: &Symbol, program: &Loaded, directives: &[&str]) -> bool {
    program.sources().file(label.span.file).text().lines().any(|line| {
        let code = line.split('#').next().unwrap_or(line);
        let mut words =
            split(code).skip_while(|word| !directives.iter().any(|it| word.ends_with(it)));
        words.any(|word| word == label.name)
    })
}

/// The function as it is written, without its comments and spacing.
fn words<'a>(function: &Symbol, program: &'a Loaded) -> Vec<&'a str> {
    let listing = program.listing();
    let body = listing.body(function.value as Address);
    let statements = body.iter().filter_map(|&index| listing.instructions[index].span);
    statements.flat_map(|span| split(program.sources().text(span))).collect()
}
