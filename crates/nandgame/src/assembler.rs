//! The macro assembler.
//!
//! Three layers of text are read: the prelude, a player's macros, and the program. A macro of a
//! later layer replaces one of the same name. Then the program is expanded, its names are looked
//! up, which also brings in the routines that it uses, and its calls are marked.

mod computation;
mod expander;
mod layer;
mod line;
mod linker;
mod marks;
mod names;
mod report;
mod saved_game;
mod statement;
mod value;
mod word;

use std::sync::Arc;

use library::{Library, Model};
use machine::{Assembled, Listing, Options};
use strum::IntoEnumIterator;
use syntax::{Diagnostic, FileId, Sources};

use self::expander::Expander;
use self::layer::{Layer, Level};
use self::report::Report;
use self::saved_game::Part;
use crate::fault::INIT_STACK_ADVICE;
use crate::instruction::Jump;
use crate::program::Assembly;
use crate::rom::{Harness, Rom};

/// The program counter has 16 bits, and must be able to stand past the last instruction.
const MAX_INSTRUCTIONS: usize = u16::MAX as usize;
/// Both as written and as expanded.
const MAX_STATEMENTS: usize = 250_000;
const MAX_MACRO_DEPTH: usize = 200;
const MAX_ARGUMENTS: usize = 16;
const MAX_NAME_BYTES: usize = 255;

/// The prelude is not among the sources, so no message may point into it.
const PRELUDE_FILE: FileId = FileId(u32::MAX);

pub fn mnemonics() -> Vec<&'static str> {
    let macros = Layer::prelude().macros_in_order().into_iter().map(|it| it.name.text);
    macros.chain(Jump::iter().map(Into::into)).collect()
}

pub fn assemble(sources: &mut Sources, options: &Options) -> Assembled {
    let program_files: Vec<FileId> = sources.ids().collect();
    let player_files = match options.macros {
        Some(file) if saved_game::is_one(file) => saved_game::unpack(file, sources)?,
        Some(file) => vec![(sources.add(file.clone()), Part::Definitions)],
        None => Vec::new(),
    };

    let mut report = Report::default();
    let prelude = Layer::prelude();
    let mut player = Layer::new(Level::Player);
    for (file, part) in player_files {
        player.read_part(part, sources.lines(file), &mut report);
    }
    let mut program = Layer::new(Level::Program);
    for file in program_files {
        program.read(sources.lines(file), &mut report);
    }
    if !options.allow_overrides {
        program.refuse_overrides(prelude, &mut report);
    }

    let mut expander = Expander::new([prelude, &player, &program], options.given, report);
    let end = expander.expand_program();
    expander.link();
    let symbols = expander.symbols();
    expander.report.finish()?;
    let listed = expander.code.words.len();
    let harness_entry = expander.expand_harness();

    let marked = marks::mark(&expander.code, listed);
    if let Some(span) = marked.stack_never_set_up {
        let message = "this uses the stack, but the program never sets SP with `INIT_STACK`";
        return Err(vec![Diagnostic::new(span, message).help(INIT_STACK_ADVICE)]);
    }
    let (mut slots, mut instructions) = (marked.slots, marked.listing);
    instructions.truncate(listed);
    let harness_slots = slots.split_off(listed);
    let harness = harness_entry.map(|entry| Harness {
        origin: listed,
        slots: harness_slots,
        entry,
        blanks: expander.code.blanks(listed),
    });
    let mnemonics = program.mnemonics.clone();
    Ok(Box::new(Assembly {
        library: Library::for_program(Model::words(16, 1), options),
        listing: Listing {
            end: end.into(),
            instructions,
            symbols,
            mnemonics,
            ..Listing::default()
        },
        rom: Arc::new(Rom::new(slots, end, marked.has_stack)),
        harness: Arc::new(harness),
        functions: marked.functions,
    }))
}
