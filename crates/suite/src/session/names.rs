//! From what a user types to a line, a register or a word, and back.

use frames::Row;
use machine::convention::Type;
use machine::{Address, Place, Register, Word};
use syntax::text::excerpt;
use syntax::{closest, parse_integer};

use super::watch::Watch;
use super::{Line, Session};

/// How much of the stack names are looked for in.
const FRAMES: usize = 64;
const WORDS: usize = 4096;

impl Session {
    /// A line number, `FILE:NUMBER`, a function or a label. A number alone is in the file that
    /// the user gave first.
    pub fn line_named(&self, name: &str) -> Result<Line, String> {
        let (program, name) = (&self.program, name.trim());
        if let Ok(number) = name.parse() {
            return Ok(Line { file: program.c_file().unwrap_or_default().0, number });
        }
        if let Some((path, Ok(number))) = name.rsplit_once(':').map(|(path, it)| (path, it.parse()))
        {
            let sources = program.sources();
            let file = sources.ids().find(|&file| sources.file(file).name().ends_with(path));
            let missing = || format!("the program has no file `{}`", excerpt(path, 40));
            return Ok(Line { file: file.ok_or_else(missing)?.0, number });
        }
        let labels = || program.listing().labels().map(|label| label.name.clone());
        let entry = (program.outline.entry_of(name.trim_end_matches(':')))
            .ok_or_else(|| unknown("line or label", name, labels()))?;
        let span = program.span(entry);
        let span = span.ok_or_else(|| format!("`{}` labels no line of code", excerpt(name, 40)))?;
        Ok(Line::of(program, span))
    }

    /// A register; an argument or local, by its name or its offset as the frames show them; a
    /// label of data; or an address.
    pub fn place(&self, name: &str) -> Result<Place, String> {
        self.find(name).map(|found| found.place)
    }

    pub(super) fn find(&self, name: &str) -> Result<Watch, String> {
        let (backend, outline, name) = (self.program.backend(), &self.program.outline, name.trim());
        let (monitor, view) = (&self.now.run.monitor, self.now.run.view());
        for depth in view.depths().take(FRAMES) {
            let Some(Row { place, ty, .. }) = view.home_of(depth, name) else { continue };
            let nowhere = || format!("nothing holds `{}` at the moment", excerpt(name, 40));
            let watch = self.watch(name, place.ok_or_else(nowhere)?, Some(ty))?;
            // Assembly may keep its variable anywhere next, so there the place itself is watched.
            let frame = if view.is_compiled(depth) { monitor.frame_id(depth) } else { None };
            return Ok(Watch { frame, ..watch });
        }
        if let Some(register) = backend.register_named(name) {
            return self.watch(name, Place::Register(register), None);
        }
        let datum = outline.data().find(|&(known, ..)| known == name);
        if let (None, Some(register)) = (datum, backend.register_named(&format!("${name}"))) {
            return self.watch(name, Place::Register(register), None);
        }
        let datum = datum.or(outline.data().find(|(known, ..)| known.eq_ignore_ascii_case(name)));
        if let Some((_, address, ty)) = datum {
            return self.watch(name, Place::Memory(address), ty.cloned());
        }
        let rows = self.rows();
        if let Some(row) = rows.iter().find(|row| row.offset.eq_ignore_ascii_case(name))
            && let Some(place) = row.place
        {
            return self.watch(name, place, row.name.is_some().then(|| row.ty.clone()));
        }
        if let Some(Ok(address)) = parse_integer(name).map(Address::try_from) {
            return self.watch(name, Place::Memory(address), None);
        }
        let variables = rows.into_iter().filter_map(|row| row.name);
        let registers = backend.registers.iter().map(|&name| name.to_owned());
        let data = outline.data().map(|(name, ..)| name.to_owned());
        Err(unknown("register, variable or address", name, variables.chain(registers).chain(data)))
    }

    /// Those of the innermost frames, with their parts.
    fn rows(&self) -> Vec<Row> {
        let (view, mut rows) = (self.now.run.view(), Vec::new());
        for frame in view.depths().take(FRAMES).map(|depth| view.frame(depth, WORDS)) {
            for mut row in frame.registers.into_iter().chain(frame.slots) {
                let parts = std::mem::take(&mut row.parts);
                rows.push(row);
                rows.extend(parts);
            }
        }
        rows
    }

    fn watch(&self, name: &str, start: Place, ty: Option<Type>) -> Result<Watch, String> {
        let place = match start {
            Place::Memory(address) => self.word_at(address)?,
            register => register,
        };
        let start = if ty.is_some() { start } else { place };
        Ok(Watch { name: excerpt(name, 40), place, start, ty, frame: None })
    }

    /// The address of the word that `address` lies in.
    pub(super) fn word_address(&self, address: Address) -> Result<Address, String> {
        let aligned = address & !(self.word_size() - 1);
        let found =
            [address, aligned].into_iter().find(|&it| self.now.run.machine.word(it).is_some());
        found.ok_or_else(|| {
            format!("there is no word at {}", self.program.outline.show_address(address))
        })
    }

    /// How many addresses a word takes.
    pub(super) fn word_size(&self) -> Address {
        self.program.convention().stack.stride.unsigned_abs()
    }

    /// The place under which the machine reports writes to `address`. A machine may keep registers
    /// in its memory, as NandGame does: changing the word in a copy shows that.
    fn word_at(&self, address: Address) -> Result<Place, String> {
        let (machine, address) = (&self.now.run.machine, self.word_address(address)?);
        let mut changed = machine.fork();
        changed.set_word(address, !self.value(Place::Memory(address)));
        let alias = self.registers().find(|&it| changed.register(it) != machine.register(it));
        Ok(alias.map_or(Place::Memory(address), Place::Register))
    }

    pub(super) fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        (0..self.program.backend().registers.len() as u8).map(Register)
    }

    pub(super) fn value(&self, place: Place) -> Word {
        match place {
            Place::Register(register) => self.now.run.machine.register(register),
            Place::Memory(address) | Place::Bytes(address, _) => {
                self.now.run.machine.word(address).unwrap_or_default()
            }
        }
    }

    /// As the user watches it, or else as the machine knows it.
    pub(super) fn name_of(&self, place: Place) -> String {
        let backend = self.program.backend();
        match (self.watches.iter().find(|watch| watch.place == place), place) {
            (Some(watch), _) => format!("`{}`", watch.name),
            (None, Place::Register(register)) => format!("`{}`", backend.register_name(register)),
            (None, Place::Memory(address) | Place::Bytes(address, _)) => {
                format!("the word at {}", backend.show_address(address))
            }
        }
    }
}

fn unknown(kind: &str, name: &str, known: impl Iterator<Item = String>) -> String {
    let hint = closest(name, known)
        .map_or(String::new(), |meant| format!("; did you mean `{}`?", excerpt(&meant, 40)));
    format!("there is no {kind} `{}`{hint}", excerpt(name, 40))
}
