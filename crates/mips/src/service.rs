//! What `syscall` does: the services of SPIM and MARS, chosen by the number in `$v0`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::str::FromStr;

use machine::{
    Address, Fault, FaultKind, FileMode, Host, Input, Observer, Place, Register, Reply, Request,
    Stop, Word,
};
use syntax::text;

use crate::datapath::{Datapath, split};
use crate::decimal;
use crate::dialect::Dialect;
use crate::fault::Cause;
use crate::memory::{Bus, DATA};
use crate::random::Generator;
use crate::register::{A0, A1, A2, V0, float};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
pub enum Service {
    PrintInteger = 1,
    PrintSingle,
    PrintDouble,
    PrintString,
    ReadInteger,
    ReadSingle,
    ReadDouble,
    ReadString,
    Allocate,
    Exit,
    PrintCharacter,
    ReadCharacter,
    Open,
    Read,
    Write,
    Close,
    ExitWithStatus,
    Time = 30,
    Sleep = 32,
    PrintHexadecimal = 34,
    PrintBinary,
    PrintUnsigned,
    Seed = 40,
    RandomInteger,
    RandomBelow,
    RandomSingle,
    RandomDouble,
}

use Service::*;

impl Service {
    /// The general registers that it reads, besides `$v0`.
    pub fn arguments(self) -> &'static [Register] {
        match self {
            PrintSingle | PrintDouble | ReadInteger | ReadSingle | ReadDouble | ReadCharacter
            | Exit | Time => &[],
            ReadString | Open | Seed | RandomBelow => &[A0, A1],
            Read | Write => &[A0, A1, A2],
            _ => &[A0],
        }
    }

    /// The argument that is an address.
    pub fn buffer(self) -> Option<Register> {
        match self {
            PrintString | ReadString | Open => Some(A0),
            Read | Write => Some(A1),
            _ => None,
        }
    }

    pub fn answers_in_v0(self) -> bool {
        matches!(self, ReadInteger | Allocate | ReadCharacter | Open | Read | Write)
    }
}

const MOST_GENERATORS: usize = 4096;

/// What the services remember between calls.
#[derive(Clone)]
pub struct Services {
    dialect: Option<Dialect>,
    input: Input,
    /// The first byte of the heap that is still free.
    heap: Address,
    generators: BTreeMap<Word, Generator>,
}

impl Services {
    pub fn new(dialect: Option<Dialect>, heap: Address) -> Self {
        Self { dialect, input: Input::default(), heap, generators: BTreeMap::new() }
    }

    #[inline(never)]
    pub fn perform<O: Observer + ?Sized>(
        &mut self,
        mut cpu: Datapath<O>,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let number = cpu.read(V0);
        let service = Service::from_repr(number).ok_or(match number {
            31 | 33 | 50..=59 => Cause::OmittedService(number),
            _ => Cause::UnknownService(number),
        })?;
        for &argument in service.arguments() {
            cpu.read(argument);
        }
        let (a0, a1, a2) = (cpu.get(A0), cpu.get(A1), cpu.get(A2));
        let is_spim = self.dialect == Some(Dialect::Spim);
        match service {
            PrintInteger => host.print_integer(a0, "")?,
            PrintUnsigned => host.print((a0 as u32).to_string().as_bytes())?,
            PrintHexadecimal => host.print(format!("{a0:#010x}").as_bytes())?,
            PrintBinary => host.print(format!("{a0:032b}").as_bytes())?,
            PrintSingle => {
                let format = if is_spim { decimal::c_single } else { decimal::java };
                host.print(format(cpu.single(float(12))).as_bytes())?;
            }
            PrintDouble => {
                let format = if is_spim { decimal::c_double } else { decimal::java };
                host.print(format(cpu.double(float(12))?).as_bytes())?;
            }
            PrintCharacter => host.print(&[a0 as u8])?,
            PrintString => host.print(&cpu.string(a0)?)?,

            ReadInteger if is_spim => cpu.write(V0, self.leniently::<i64>(host)? as Word),
            ReadInteger => cpu.write(V0, self.number(host, |line| Input::parse(line, 32))?),
            ReadSingle => cpu.set_single(float(0), self.real(host)?),
            ReadDouble => cpu.set_double(float(0), self.real(host)?)?,
            ReadCharacter => cpu.write(V0, self.character(host)?.into()),
            ReadString => {
                let line = self.input.line(host)?;
                let kept = line.len().min((a1.max(1) - 1) as usize);
                if a1 > 0 {
                    cpu.fill(a0, &[&line[..kept], &[0]].concat())?;
                }
                let taken = if self.dialect == Some(Dialect::Mars) { line.len() } else { kept };
                self.input.consume(taken);
            }

            Allocate => cpu.write(V0, self.allocate(a0)? as Word),
            Exit => return Err(Stop::Halted(0)),
            ExitWithStatus => return Err(Stop::Halted(a0)),

            Open => {
                let request = Request::Open { path: &cpu.string(a0)?, mode: file_mode(a1) };
                cpu.write(V0, host.ask(request)?.number() as Word);
            }
            Read | Write if a2 < 0 => cpu.write(V0, -1),
            Read => {
                let reply = self.read(host, a0, (a2 as usize).min(DATA.len()))?;
                cpu.fill(a1, reply.bytes())?;
                cpu.write(V0, reply.number() as Word);
            }
            Write => {
                let bytes = &cpu.bytes(a1).take(a2 as usize).collect::<Result<Vec<_>, _>>()?;
                let written = match a0 {
                    1 => host.print(bytes).map(|()| a2)?,
                    handle => host.ask(Request::Write { handle, bytes })?.number() as Word,
                };
                cpu.write(V0, written);
            }
            Close => drop(host.ask(Request::Close { handle: a0 })?),

            Time => {
                let milliseconds = host.ask(Request::Clock)?.number();
                cpu.write(A0, milliseconds as Word);
                cpu.write(A1, (milliseconds >> 32) as Word);
            }
            Sleep => drop(host.ask(Request::Sleep { milliseconds: a0.max(0) as u32 })?),

            Seed => *self.generator(host, a0)? = Generator::new(a1.into()),
            RandomInteger => cpu.write(A0, self.generator(host, a0)?.word()),
            RandomBelow if a1 <= 0 => return Err(Cause::EmptyRange(a1).into()),
            RandomBelow => cpu.write(A0, self.generator(host, a0)?.below(a1)),
            RandomSingle => cpu.set_single(float(0), self.generator(host, a0)?.single()),
            RandomDouble => cpu.set_double(float(0), self.generator(host, a0)?.double())?,
        }
        Ok(())
    }

    /// Takes a whole line, which must be a number.
    fn number<N>(
        &mut self,
        host: &mut dyn Host,
        parse: impl FnOnce(&[u8]) -> Result<N, Fault>,
    ) -> Result<N, Stop> {
        let line = self.input.line(host)?;
        if line.is_empty() {
            return Err(Fault::no_input().into());
        }
        let help = "give one number a line; `--dialect spim` reads what it can, as SPIM does";
        let (value, length) = (parse(line).map_err(|fault| fault.help(help))?, line.len());
        self.input.consume(length);
        Ok(value)
    }

    /// Takes a whole line, and makes of it what SPIM would.
    fn leniently<N: FromStr + Default>(&mut self, host: &mut dyn Host) -> Result<N, Stop> {
        let line = self.input.line(host)?;
        let (value, length) = (decimal::leading(line), line.len());
        self.input.consume(length);
        Ok(value)
    }

    fn real<F: FromStr + Default>(&mut self, host: &mut dyn Host) -> Result<F, Stop> {
        if self.dialect == Some(Dialect::Spim) {
            return self.leniently(host);
        }
        self.number(host, |line| {
            let typed = text::from_bytes(line.trim_ascii());
            typed.parse().map_err(|_| {
                let message = format!("the input `{}` is not a number", text::excerpt(&typed, 40));
                Fault::new(FaultKind::Input, message)
            })
        })
    }

    fn character(&mut self, host: &mut dyn Host) -> Result<u8, Stop> {
        if self.dialect != Some(Dialect::Mars) {
            return Ok(self.input.byte(host)?.unwrap_or(b'\n'));
        }
        let line = self.input.line(host)?;
        let (first, length) = (line.first().copied(), line.len());
        self.input.consume(length);
        let message = "the program reads a character, but no input is left";
        first.ok_or_else(|| Fault { message: message.into(), ..Fault::no_input() }.into())
    }

    /// The console gives a line at most, as a terminal does.
    fn read(&mut self, host: &mut dyn Host, handle: Word, most: usize) -> Result<Reply, Stop> {
        if handle != 0 {
            return host.ask(Request::Read { handle, most });
        }
        let line = self.input.line(host)?;
        let bytes = line[..line.len().min(most)].to_vec();
        self.input.consume(bytes.len());
        Ok(Reply::Bytes(bytes))
    }

    fn allocate(&mut self, wanted: Word) -> Result<Address, Cause> {
        let (start, left) = (self.heap, DATA.end - self.heap);
        if wanted as u32 > left {
            return Err(Cause::HeapFull { wanted, left });
        }
        self.heap += (wanted as u32).next_multiple_of(4);
        Ok(start)
    }

    fn generator(&mut self, host: &mut dyn Host, id: Word) -> Result<&mut Generator, Stop> {
        let is_full = self.generators.len() == MOST_GENERATORS;
        match self.generators.entry(id) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(_) if is_full => Err(Cause::TooManyGenerators(MOST_GENERATORS).into()),
            Entry::Vacant(new) => {
                // A host may give one seed every time, and generators should still differ.
                let seed = host.ask(Request::Seed)?.number().wrapping_add(i64::from(id) << 16);
                Ok(new.insert(Generator::new(seed)))
            }
        }
    }
}

/// Reads MARS's flags (0, 1, 9) and those of Unix, which SPIM passes on.
fn file_mode(flags: Word) -> FileMode {
    const WRITES: Word = 0x3;
    const APPENDS: Word = 0x408;
    match (flags & WRITES, flags & APPENDS) {
        (0, _) => FileMode::Read,
        (_, 0) => FileMode::Write,
        _ => FileMode::Append,
    }
}

impl<O: Observer + ?Sized> Datapath<'_, O> {
    /// The bytes of memory from `start` on.
    fn bytes(&mut self, start: Word) -> impl Iterator<Item = Result<u8, Cause>> {
        (0..).map(move |offset| {
            let address = start.wrapping_add(offset) as Address;
            let (word, at) = split(address, 1)?;
            if offset == 0 || at == 0 {
                self.observer.uses(Place::Memory(word));
            }
            Ok(self.memory.load(word).map_err(|cause| cause.at(address))?[at])
        })
    }

    fn string(&mut self, start: Word) -> Result<Vec<u8>, Cause> {
        self.bytes(start).take_while(|&byte| byte != Ok(0)).collect()
    }

    fn fill(&mut self, start: Word, mut bytes: &[u8]) -> Result<(), Cause> {
        let mut address = start as Address;
        while !bytes.is_empty() {
            let (word, at) = split(address, 1)?;
            let cell = self.memory.claim(word).map_err(|cause| cause.at(address))?;
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(4 - at));
            cell[at..][..part.len()].copy_from_slice(part);
            self.observer.write(Place::Memory(word), Word::from_le_bytes(*cell));
            address = word + 4;
        }
        Ok(())
    }
}
