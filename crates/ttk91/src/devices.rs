//! The keyboard, the screen, the two files, the clock and the C library.

use std::sync::Arc;

use library::{Guest, Library};
use machine::{Address, Fault, FaultKind, FileMode, Host, Input, Reply, Request, Stop, Word};
use syntax::text;

use crate::fault::{Cause, Trap};
use crate::instruction::Device;

/// The paths that `DEF` gives.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub stdin: Option<Arc<str>>,
    pub stdout: Option<Arc<str>>,
}

#[derive(Clone)]
pub struct Devices {
    keyboard: Input,
    stdin: File,
    /// What has been read from `stdin` and not yet used.
    unread: Input,
    stdout: File,
    pub library: Library,
}

/// It is opened when it is first used.
#[derive(Clone)]
struct File {
    path: Arc<str>,
    handle: Option<i32>,
}

impl Devices {
    pub fn new(paths: &Paths, library: Library) -> Self {
        let file = |path: &Option<Arc<str>>, default: &str| File {
            path: path.clone().unwrap_or_else(|| default.into()),
            handle: None,
        };
        Self {
            keyboard: Input::default(),
            stdin: file(&paths.stdin, "stdin"),
            unread: Input::default(),
            stdout: file(&paths.stdout, "stdout"),
            library,
        }
    }

    pub fn keyboard(&mut self, host: &mut dyn Host) -> Result<Word, Stop> {
        self.library.read_number(&mut self.keyboard, host)
    }

    pub fn serve(
        &mut self,
        block: Address,
        guest: &mut dyn Guest,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        self.library.serve(block, guest, &mut self.keyboard, host)
    }

    pub fn read(&mut self, device: Word, host: &mut dyn Host) -> Result<Word, Trap> {
        match Device::from_repr(device).ok_or(Cause::Device(device))? {
            Device::Kbd => Ok(self.keyboard(host)?),
            Device::Stdin => Ok(self.read_file(host)?),
            device => Err(Cause::NotForInput(device).into()),
        }
    }

    pub fn write(&mut self, device: Word, number: Word, host: &mut dyn Host) -> Result<(), Trap> {
        match Device::from_repr(device).ok_or(Cause::Device(device))? {
            Device::Crt => Ok(host.print_integer(number, "\n")?),
            Device::Stdout => Ok(self.write_file(number, host)?),
            device => Err(Cause::NotForOutput(device).into()),
        }
    }

    fn read_file(&mut self, host: &mut dyn Host) -> Result<Word, Stop> {
        let handle = self.stdin.open(FileMode::Read, host)?;
        self.unread.integer(&mut FileAsInput { host, handle }, 32).map_err(|stop| match stop {
            Stop::Faulted(fault) if *fault == Fault::no_input() => {
                self.stdin.fault("has no numbers left").into()
            }
            Stop::Faulted(fault) => self.stdin.fault(&format!("is unreadable: {fault}")).into(),
            other => other,
        })
    }

    fn write_file(&mut self, number: Word, host: &mut dyn Host) -> Result<(), Stop> {
        let (handle, line) = (self.stdout.open(FileMode::Append, host)?, format!("{number}\n"));
        match host.ask(Request::Write { handle, bytes: line.as_bytes() })?.number() {
            ..0 => Err(self.stdout.fault("cannot be written").into()),
            _ => Ok(()),
        }
    }
}

impl File {
    fn open(&mut self, mode: FileMode, host: &mut dyn Host) -> Result<i32, Stop> {
        if self.handle.is_none() {
            let reply = host.ask(Request::Open { path: &text::to_bytes(&self.path), mode })?;
            self.handle = Some(reply.number() as i32).filter(|&handle| handle >= 0);
        }
        self.handle.ok_or_else(|| {
            let help = "`STDIN DEF path` and `STDOUT DEF path` name files in the `--files` folder";
            self.fault("cannot be opened").help(help).into()
        })
    }

    fn fault(&self, problem: &str) -> Fault {
        let path = text::excerpt(&self.path, 80);
        Fault::new(FaultKind::Input, format!("the file `{path}` {problem}"))
    }
}

/// Offers a file as console input, with Titokone's other separators turned into blanks.
struct FileAsInput<'a> {
    host: &'a mut dyn Host,
    handle: i32,
}

impl Host for FileAsInput<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.host.print(bytes)
    }

    fn ask(&mut self, _: Request) -> Result<Reply, Stop> {
        let reply = self.host.ask(Request::Read { handle: self.handle, most: 1 << 20 })?;
        let blanked = |&byte: &u8| if b",.:;".contains(&byte) { b' ' } else { byte };
        Ok(Reply::Bytes(reply.bytes().iter().map(blanked).collect()))
    }
}

const SECONDS_IN_DAY: i64 = 24 * 60 * 60;

fn seconds_since_1970(host: &mut dyn Host) -> Result<i64, Stop> {
    Ok(host.ask(Request::Clock)?.number().div_euclid(1000))
}

/// The hour, minute and second, in UTC.
pub fn time(host: &mut dyn Host) -> Result<[Word; 3], Stop> {
    let seconds = seconds_since_1970(host)?.rem_euclid(SECONDS_IN_DAY) as Word;
    Ok([seconds / 3600, seconds / 60 % 60, seconds % 60])
}

/// The year, month and day, in UTC.
pub fn date(host: &mut dyn Host) -> Result<[Word; 3], Stop> {
    const DAYS_IN_400_YEARS: i64 = 146_097;
    let days = seconds_since_1970(host)?.div_euclid(SECONDS_IN_DAY);
    let mut year = 1970 + 400 * days.div_euclid(DAYS_IN_400_YEARS);
    let (mut month, mut day) = (1, days.rem_euclid(DAYS_IN_400_YEARS) as Word + 1);
    loop {
        let length = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day <= length {
            return Ok([year as Word, month, day]);
        }
        (year, month, day) = (year + i64::from(month == 12), month % 12 + 1, day - length);
    }
}
