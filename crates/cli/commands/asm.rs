//! `callframe asm`.

use std::io::Write;
use std::path::PathBuf;

use machine::{Address, Machine, SymbolKind};
use suite::Loaded;
use syntax::text::{excerpt, printable};

use crate::files;
use crate::options::{Reading, warn};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe asm fact.k91 -o fact.b91")]
pub struct Args {
    /// A source file, several that make one program, or a built-in name
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    /// Write an object file instead: .b91 for TTK-91, hex words for MIPS and NandGame
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let program = args.reading.open(&args.paths, None)?.program;
    args.reading.check_dialect([&program])?;
    warn(&program, terminal);
    if let Some(path) = &args.output {
        let none = || {
            Failure::usage(format!(
                "{} has no object format; leave out `-o` for a listing",
                program.backend().title
            ))
        };
        files::write_output(
            path,
            files::Output::Other,
            program.outline.program.object_file().ok_or_else(none)?,
        )?;
    } else {
        let (mut out, machine) = (terminal.out(), program.boot());
        list_code(&mut out, &program, &*machine)?;
        list_data(&mut out, &program, &*machine)?;
        list_symbols(&mut out, &program)?;
        out.flush()?;
    }
    Ok(Status::Fine)
}

fn list_code(out: &mut impl Write, program: &Loaded, machine: &dyn Machine) -> std::io::Result<()> {
    let (listing, sources, backend) = (program.listing(), program.sources(), program.backend());
    let mut labels: Vec<_> = listing.labels().collect();
    labels.sort_by_key(|label| label.value);
    let mut labels = labels.into_iter().peekable();
    let digits = backend.layout.word_bits as usize / 4;
    for address in (0..listing.instructions.len()).map(|index| listing.address(index)) {
        while let Some(label) = labels.next_if(|label| label.value <= address.into()) {
            writeln!(out, "{}:", printable(&label.name))?;
        }
        let Some(instruction) = machine.disassemble(address) else { continue };
        write!(out, "{:>7}  ", backend.show_address(address))?;
        if let Some(encoding) = instruction.encoding {
            write!(out, "{encoding:0digits$x}  ")?;
        }
        match listing.span(address).filter(|_| program.starts_statement(address)) {
            Some(span) => writeln!(
                out,
                "{:<28} {:>4} | {}",
                instruction.text,
                sources.line_number(span),
                excerpt(sources.text(span), 60)
            )?,
            None => writeln!(out, "{}", instruction.text)?,
        }
    }
    Ok(())
}

/// Four words a row, with runs of rows that are all zero left out.
fn list_data(out: &mut impl Write, program: &Loaded, machine: &dyn Machine) -> std::io::Result<()> {
    const WORDS_IN_ROW: Address = 4;
    let (data, stride) =
        (&program.listing().data, program.convention().stack.stride.unsigned_abs());
    if !data.is_empty() {
        writeln!(out, "\ndata")?;
    }
    let mut zero_rows = 0;
    for first in data.clone().step_by((WORDS_IN_ROW * stride) as usize) {
        let addresses = (first..data.end).step_by(stride as usize).take(WORDS_IN_ROW as usize);
        let words: Vec<_> = addresses.filter_map(|address| machine.word(address)).collect();
        zero_rows = if words.iter().all(|&word| word == 0) { zero_rows + 1 } else { 0 };
        let cell = |word| {
            if program.backend().has_hex_addresses() {
                format!("  {word:08x}")
            } else {
                format!("  {word:>8}")
            }
        };
        match zero_rows {
            0 | 1 => writeln!(
                out,
                "{:>7}{}",
                program.backend().show_address(first),
                words.into_iter().map(cell).collect::<String>()
            )?,
            2 => writeln!(out, "{:>7}", "…")?,
            _ => {}
        }
    }
    Ok(())
}

fn list_symbols(out: &mut impl Write, program: &Loaded) -> std::io::Result<()> {
    let symbols = &program.listing().symbols;
    if !symbols.is_empty() {
        writeln!(out, "\nsymbols")?;
    }
    for symbol in symbols {
        let value = match symbol.kind {
            SymbolKind::Constant => symbol.value.to_string(),
            SymbolKind::Code | SymbolKind::Data => {
                program.backend().show_address(symbol.value as Address)
            }
        };
        writeln!(out, "{value:>10}  {:<8}  {}", symbol.kind, printable(&symbol.name))?;
    }
    Ok(())
}
