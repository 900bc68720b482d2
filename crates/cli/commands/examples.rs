//! `callframe examples`.

use std::io::Write;
use std::path::{Path, PathBuf};

use programs::{File, Folder};

use crate::labs;
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe examples factorial")]
pub struct Args {
    /// The program or lab to write out
    name: Option<String>,

    /// The folder to write it into [default: ./NAME]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    /// Write the teacher's copy of a lab, with its solutions and hidden cases
    #[arg(long, alias = "solutions", requires = "name")]
    solution: bool,
}

const PRELUDE: &str = "nandgame-prelude";

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Some(name) = &args.name else {
        terminal.print(&list())?;
        return Ok(Status::Fine);
    };
    let folders = || programs::programs().chain(programs::labs());
    let files = match folders().find(|folder| folder.name() == name) {
        Some(folder) => folder.files(),
        None if name == PRELUDE => {
            vec![File { path: "prelude.nand", text: suite::NANDGAME_PRELUDE }]
        }
        None => {
            let hint = syntax::closest(name, folders().map(Folder::name).chain([PRELUDE]))
                .map_or("`callframe examples` lists them".into(), |meant| {
                    format!("did you mean `{meant}`?")
                });
            return Err(Failure::usage(format!("there is no example `{name}`; {hint}")));
        }
    };
    let folder = args.folder.unwrap_or_else(|| name.into());
    let mut files: Vec<_> = files.iter().map(|file| (file.name(), file.text.to_owned())).collect();
    files.retain(|(name, _)| {
        *name != "about.txt" && (args.solution || !name.starts_with("solution"))
    });
    if !args.solution {
        let names = files.iter().map(|&(name, _)| name);
        let starters: Vec<_> = names.filter(|name| name.starts_with("starter")).collect();
        // The built-in lab file needs the solution for its answers, and has hidden cases.
        if let Some((_, text)) = files.iter_mut().find(|(name, _)| *name == labs::LAB_FILE) {
            *text = labs::open_built_in(name)?.lab.student_copy(&starters);
        }
    }
    let planned: Vec<_> = files.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    if let Some((taken, _)) = planned.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::usage(format!(
            "`{}` exists already, so nothing was written; name another folder",
            taken.display()
        )));
    }
    for (path, text) in &planned {
        write_new(path, text).map_err(|error| Failure::file("write", path, error))?;
    }
    terminal.print(
        &planned.iter().map(|(path, _)| format!("wrote {}\n", path.display())).collect::<String>(),
    )?;
    Ok(Status::Fine)
}

fn write_new(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::File::create_new(path)?.write_all(text.as_bytes())
}

fn list() -> String {
    let line = |name: &str, about: &str| format!("  {name:<18}{about}\n");
    let lines = |folders: &mut dyn Iterator<Item = Folder>| {
        folders.map(|folder| line(folder.name(), folder.about())).collect::<String>()
    };
    format!(
        "Programs, for `callframe compare NAME`:\n{}\nLabs, for `callframe test NAME FILE`:\n{}\nMacros:\n{}\n`callframe examples NAME` writes one out.\n",
        lines(&mut programs::programs()),
        lines(&mut programs::labs()),
        line(PRELUDE, "The built-in NandGame macros, to read or to override"),
    )
}
