//! The options that mean the same in every command, and loading the programs that they name.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use lab::CaseHost;
use machine::{Convention, Options};
use suite::{CheckedRun, ISAS, Isa, LoadError, Loaded, Settings};
use syntax::Source;

use crate::console::{Console, Keyboard, Screen};
use crate::files::{self, IncludeRoots};
use crate::guest_files::GuestFiles;
use crate::labs::{self, OpenLab};
use crate::status::Failure;
use crate::terminal::Terminal;

// How to read source files.
#[derive(clap::Args, Clone, Default)]
pub struct Reading {
    /// The machine, where the file's extension does not tell
    #[arg(long, value_name = "MACHINE", value_parser = isa_parser(), ignore_case = true)]
    pub isa: Option<&'static Isa>,

    /// The calling convention, by name or as a .toml file; for C or a built-in, the version to take
    #[arg(long = "convention", value_name = "NAME", value_parser = convention_parser(), ignore_case = true)]
    pub conventions: Vec<&'static Convention>,

    /// Follow this tool or course where they differ
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(dialects()))]
    pub dialect: Option<String>,

    /// MIPS: run the instruction after each jump before the jump lands, as the hardware does
    #[arg(long)]
    pub delay_slots: bool,

    /// NandGame: your own macros and constants, as a .nand file or the game's saved JSON
    #[arg(long, value_name = "FILE")]
    pub macros: Option<PathBuf>,

    /// The one folder whose files the program may open or include
    #[arg(long, value_name = "DIR")]
    pub files: Option<PathBuf>,

    /// The program's own arguments
    #[arg(last = true, value_name = "ARGUMENT")]
    pub arguments: Vec<String>,
}

pub fn isa_parser() -> impl TypedValueParser<Value = &'static Isa> {
    PossibleValuesParser::new(ISAS.iter().map(|isa| isa.backend.name))
        .try_map(|name| Isa::named(&name.to_lowercase()).ok_or("no such machine"))
}

pub fn convention_parser() -> impl TypedValueParser<Value = &'static Convention> {
    ConventionParser
}

/// Takes a built-in convention's name, or a file's.
#[derive(Clone)]
struct ConventionParser;

impl TypedValueParser for ConventionParser {
    type Value = &'static Convention;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let path = Path::new(value);
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let names = PossibleValuesParser::new(suite::convention_names());
            let known =
                |name: String| Isa::with_convention(&name).map(|(_, it)| it).ok_or("unknown");
            return names.try_map(known).parse_ref(command, arg, value);
        }
        let refusal = |text: String| clap::Error::raw(ErrorKind::ValueValidation, text);
        let file = files::read_source(path).map_err(|failure| refusal(format!("{failure}\n")))?;
        suite::read_convention(&file).map_err(|errors| {
            let rejected = LoadError::Rejected { sources: file.into(), errors, note: None };
            refusal(rejected.to_string().trim_start_matches("error: ").into())
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(suite::convention_names().map(PossibleValue::new)))
    }
}

// What a program runs with.
#[derive(clap::Args)]
pub struct Running {
    /// The program's input, in place of standard input; each value becomes a line
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub input: Option<String>,

    /// Stop after this many instructions
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
}

// One program to run.
#[derive(clap::Args)]
pub struct Subject {
    /// A source file, several that make one program, or a built-in name such as `factorial`
    #[arg(value_name = "PROGRAM", required = true)]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub running: Running,

    #[command(flatten)]
    pub case: LabCase,
}

#[derive(clap::Args)]
pub struct LabCase {
    /// Start as a case of this lab does: a lab file, or a built-in lab's name
    #[arg(long, value_name = "LAB", requires = "case", conflicts_with_all = ["input", "macros", "dialect"])]
    lab: Option<PathBuf>,

    /// The case of --lab to start as
    #[arg(long, value_name = "NAME", requires = "lab", allow_hyphen_values = true)]
    case: Option<String>,
}

impl LabCase {
    pub fn names(&self) -> Option<(&Path, &str)> {
        self.lab.as_deref().zip(self.case.as_deref())
    }
}

pub struct Opened {
    pub program: Loaded,
    /// Only a built-in has one.
    pub default_input: Option<&'static str>,
}

/// A program at its starting point, and the world that it runs in.
pub struct Started {
    pub program: Loaded,
    pub checked: CheckedRun,
    pub console: Console,
}

impl Reading {
    /// The one that was asked for, if any was.
    pub fn convention(&self) -> Result<Option<&'static Convention>, Failure> {
        if self.conventions.len() > 1 {
            return Err(Failure::usage("only `compare` takes `--convention` several times"));
        }
        Ok(self.conventions.first().copied())
    }

    fn settings<'a>(&'a self, convention: Option<&'static Convention>) -> Settings<'a> {
        let options = Options {
            dialect: self.dialect.as_deref(),
            arguments: &self.arguments,
            delay_slots: self.delay_slots,
            ..Options::default()
        };
        Settings { isa: self.isa, convention, options }
    }

    pub fn read_macros(&self) -> Result<Option<Source>, Failure> {
        self.macros.as_deref().map(files::read_source).transpose()
    }

    /// Loads `paths` as one program. `convention` outranks `--convention`.
    pub fn open(
        &self,
        paths: &[PathBuf],
        convention: Option<&'static Convention>,
    ) -> Result<Opened, Failure> {
        let (macros, includes) =
            (self.read_macros()?, IncludeRoots { sources: paths, files: self.files.as_deref() });
        let mut settings = self.settings(convention.or(self.convention()?));
        (settings.options.macros, settings.options.includes) = (macros.as_ref(), &includes);
        let built_in = match paths {
            [path] if is_built_in(path) => {
                let convention = *settings.convention.insert(settings.single_convention()?);
                let missing = || {
                    Failure::usage(format!(
                        "`{}` has no version for {}",
                        path.display(),
                        convention.name
                    ))
                };
                Some(suite::built_in(&path.to_string_lossy(), convention).ok_or_else(missing)?)
            }
            _ => None,
        };
        let (sources, default_input) = match built_in {
            Some((source, input)) => (vec![source], Some(input)),
            None => (paths.iter().map(|path| read_program(path)).collect::<Result<_, _>>()?, None),
        };
        Ok(Opened { program: suite::load(sources, &settings)?, default_input })
    }

    /// Refuses a dialect or `--delay-slots` that would do nothing for any of `programs`.
    pub fn check_dialect<'a>(
        &self,
        programs: impl IntoIterator<Item = &'a Loaded>,
    ) -> Result<(), Failure> {
        let backends: Vec<_> = programs.into_iter().map(Loaded::backend).collect();
        if self.delay_slots && backends.iter().all(|backend| backend.name != "mips") {
            return Err(Failure::usage("`--delay-slots` is only for MIPS programs"));
        }
        let Some(dialect) = self.dialect.as_deref() else { return Ok(()) };
        if backends.iter().any(|backend| backend.dialects.contains(&dialect)) {
            return Ok(());
        }
        let owners = ISAS
            .iter()
            .filter(|isa| isa.backend.dialects.contains(&dialect))
            .map(|isa| isa.backend.title);
        Err(Failure::usage(format!(
            "the dialect `{dialect}` is only for {} programs",
            owners.collect::<Vec<_>>().join(" and ")
        )))
    }
}

/// A file of the same name comes first.
pub fn is_built_in(path: &Path) -> bool {
    let name = path.to_string_lossy();
    !path.is_file()
        && programs::programs()
            .any(|folder| folder.name() == name.strip_suffix(".c").unwrap_or(&name))
}

pub fn read_program(path: &Path) -> Result<Source, Failure> {
    files::read_source(path).map_err(|failure| {
        let names = programs::programs().map(programs::Folder::name);
        match syntax::closest(&path.to_string_lossy(), names).filter(|_| !path.exists()) {
            Some(meant) => {
                Failure::usage(format!("{failure}; did you mean the built-in `{meant}`?"))
            }
            None => failure,
        }
    })
}

impl Running {
    /// `--input`, with each value on a line of its own.
    pub fn given_input(&self) -> Option<String> {
        Some(self.input.as_ref()?.split_whitespace().map(|value| format!("{value}\n")).collect())
    }

    /// A built-in takes its default input unless some is given or piped in.
    pub fn console(
        &self,
        reading: &Reading,
        default_input: Option<&'static str>,
        screen: Screen,
    ) -> Result<Console, Failure> {
        let keyboard = match (self.given_input(), default_input) {
            (Some(given), _) => Keyboard::Text(given.into()),
            (None, Some(default)) if std::io::stdin().is_terminal() => {
                Keyboard::Text(default.into())
            }
            (None, default) => Keyboard::Stdin { if_empty: default.unwrap_or_default() },
        };
        Ok(Console::new(
            keyboard,
            screen,
            reading.files.as_deref().map(GuestFiles::open).transpose()?,
        ))
    }
}

impl Subject {
    pub fn open(&self) -> Result<Opened, Failure> {
        let opened = self.reading.open(&self.paths, None)?;
        self.reading.check_dialect([&opened.program])?;
        Ok(opened)
    }

    pub fn start(&self, screen: Screen) -> Result<Started, Failure> {
        if let Some((lab, case)) = self.case.names() {
            return self.start_as_case(lab, case, screen);
        }
        let Opened { program, default_input } = self.open()?;
        let console = self.running.console(&self.reading, default_input, screen)?;
        Ok(Started { checked: CheckedRun::new(&program), program, console })
    }

    fn start_as_case(&self, lab: &Path, name: &str, screen: Screen) -> Result<Started, Failure> {
        let (OpenLab { mut lab, .. }, reading) = (labs::open(lab)?, &self.reading);
        lab.narrow(reading.isa, reading.convention()?).map_err(Failure::usage)?;
        let case = lab.case(name).map_err(Failure::usage)?;
        let read = |path: &PathBuf| match is_built_in(path) {
            true => suite::built_in(&path.to_string_lossy(), lab.usual_convention())
                .map(|(source, _)| source)
                .ok_or_else(|| Failure::file("read", path, "it has no version for this lab")),
            false => read_program(path),
        };
        let sources = self.paths.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let includes = IncludeRoots { sources: &self.paths, files: reading.files.as_deref() };
        let program = lab.assemble_for(case, &sources, &includes)?;
        let checked = lab.start(case, &program).map_err(Failure::usage)?;
        let files = reading.files.as_deref().map(GuestFiles::open).transpose()?;
        let mut console = Console::new(Keyboard::Text(case.input.clone().into()), screen, files);
        console.case_files = Some(case.host()).filter(CaseHost::has_files);
        Ok(Started { program, checked, console })
    }
}

/// Tells of unreadable `@fn` comments, for the commands that rely on them, and of doubtful C.
pub fn warn(program: &Loaded, terminal: Terminal) {
    tell_warnings(&program.outline.warnings, program, terminal);
}

pub fn tell_warnings(warnings: &[syntax::Diagnostic], program: &Loaded, terminal: Terminal) {
    for warning in warnings {
        terminal.tell(&warning.render("warning", program.sources(), terminal.error_style()));
    }
}

/// Those of all the machines, each once.
fn dialects() -> Vec<&'static str> {
    let mut names = Vec::new();
    for &name in ISAS.iter().flat_map(|isa| isa.backend.dialects) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
