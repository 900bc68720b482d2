//! Finding a lab and the files that it names.

use std::path::{Path, PathBuf};

use lab::Lab;
use machine::Includes;
use programs::Folder;
use syntax::Source;

use crate::files::{self, IncludeRoots};
use crate::status::Failure;

pub const LAB_FILE: &str = "lab.toml";

pub struct OpenLab {
    pub lab: Lab,
    pub home: Home,
}

/// Where the files that a lab names come from.
pub enum Home {
    BuiltIn(Folder),
    Disk {
        lab: String,
        /// The real paths of the lab file and its reference solution, which no program may include.
        secrets: Vec<PathBuf>,
    },
}

/// A lab file, a folder that holds `lab.toml`, or a built-in name.
pub fn open(path: &Path) -> Result<OpenLab, Failure> {
    let inside = path.join(LAB_FILE);
    let path = if inside.is_file() { &inside } else { path };
    let name = path.to_string_lossy();
    if !path.is_file() && !name.contains(['/', '\\', '.']) {
        return open_built_in(&name);
    }
    let mut home = Home::Disk { lab: name.to_string(), secrets: Vec::new() };
    let lab = Lab::read(files::read_source(path)?, &home)?;
    if let Home::Disk { secrets, .. } = &mut home {
        let reference = lab.reference.iter().map(|reference| path.with_file_name(reference));
        secrets.extend(reference.chain([path.into()]).filter_map(|it| it.canonicalize().ok()));
    }
    Ok(OpenLab { lab, home })
}

pub fn open_built_in(name: &str) -> Result<OpenLab, Failure> {
    let Some(folder) = programs::labs().find(|folder| folder.name() == name) else {
        let names: Vec<_> = programs::labs().map(Folder::name).collect();
        let names = names.join(", ");
        return Err(Failure::usage(format!(
            "`{name}` is neither a lab file nor a built-in lab; those are {names}"
        )));
    };
    let (file, home) = (folder.file(LAB_FILE).unwrap_or_default(), Home::BuiltIn(folder));
    Ok(OpenLab { lab: Lab::read(Source::new(name, file), &home)?, home })
}

impl Home {
    pub fn is_secret(&self, path: &Path) -> bool {
        matches!(self, Home::Disk { secrets, .. }
            if path.canonicalize().is_ok_and(|real| secrets.contains(&real)))
    }
}

impl Includes for Home {
    fn open(&self, includer: &str, path: &str) -> Result<Source, String> {
        let missing = "there is no such file";
        match self {
            Home::BuiltIn(folder) => Ok(Source::new(path, folder.file(path).ok_or(missing)?)),
            Home::Disk { lab, .. } if includer == lab => {
                let path = Path::new(lab).with_file_name(path);
                let file = files::open(&path).map_err(|error| error.to_string())?;
                Source::read(path.to_string_lossy(), file).map_err(|error| error.to_string())
            }
            // A program that the lab lists may be a student's, as in a repository's own checks.
            Home::Disk { .. } => {
                let roots = IncludeRoots { sources: &[includer.into()], files: None };
                let found = roots.open(includer, path)?;
                if self.is_secret(found.name().as_ref()) { Err(missing.into()) } else { Ok(found) }
            }
        }
    }
}
