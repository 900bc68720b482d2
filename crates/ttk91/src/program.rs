//! An assembled program, whether it came from source text or from an object file.

use std::sync::Arc;

use library::{Library, Model};
use machine::{
    Address, Assembled, Convention, Flow, Listing, Machine, Options, Signature, Slip, Word,
};
use syntax::{Diagnostic, Sources};

use crate::convention::PLATFORM;
use crate::image::{Program, Statement};
use crate::instruction::Instruction;
use crate::{Cpu, LECTURE, assembler, fuse, object, scan};

pub fn load(sources: &mut Sources, options: &Options) -> Assembled {
    let mut image = match sources.ids().find(|&file| object::is_object(sources.file(file))) {
        Some(file) => object::read(sources, file).map_err(|error| vec![error])?,
        None => assembler::assemble(sources, options.given)?,
    };
    let code = &image.words[..image.statements.len()];
    let listed = |(&word, statement): (&Word, &Statement)| machine::Instruction {
        span: Some(statement.span),
        flow: Instruction::decode(word).map_or(Flow::Next, Instruction::flow),
    };
    let listing = Listing {
        end: code.len() as Address,
        instructions: code.iter().zip(&image.statements).map(listed).collect(),
        symbols: std::mem::take(&mut image.symbols),
        data: code.len() as Address..image.words.len() as Address,
        mnemonics: std::mem::take(&mut image.mnemonics),
        ..Listing::default()
    };
    let called = listing.instructions.iter().filter_map(|instruction| match instruction.flow {
        Flow::Call(target) => target,
        _ => None,
    });
    let decoded: Arc<[_]> = code.iter().map(|&word| (word, Instruction::decode(word))).collect();
    Ok(Box::new(Program {
        fused: fuse::code(decoded.iter().map(|&(_, instruction)| instruction)),
        decoded,
        lines: image.statements.iter().map(|it| sources.line_number(it.span)).collect(),
        called: called.collect(),
        exits_from_fp: options.dialect == Some(LECTURE),
        guards_code: options.is_all_c(),
        library: Library::for_program(Model::words(32, 1), options),
        image,
        listing,
    }))
}

impl Program {
    fn to_scan(&self) -> scan::Program<'_> {
        scan::Program { image: &self.image, listing: &self.listing, called: &self.called }
    }
}

impl machine::Program for Program {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn boot(&self) -> Box<dyn Machine> {
        Box::new(Cpu::new(self))
    }

    fn convention(&self) -> &'static Convention {
        PLATFORM.usual_convention()
    }

    fn scan(&self, entry: Address, convention: &Convention) -> Signature {
        scan::signature(&self.to_scan(), entry, convention)
    }

    fn slip(&self, entry: Address, _: &Convention) -> Option<Slip> {
        scan::slip(&self.to_scan(), entry)
    }

    fn object_file(&self) -> Option<String> {
        Some(object::write(&self.image, &self.listing.symbols))
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.image.warnings
    }
}
