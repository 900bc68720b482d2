//! Reading the user's files, and writing new ones without destroying any.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use machine::Includes;
use syntax::Source;

use crate::status::Failure;

/// Every file that this process has read, by whatever route, so that no output can replace one.
static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn note_read(path: &Path) {
    READ.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
}

/// As they were named.
pub fn read_so_far() -> BTreeSet<PathBuf> {
    READ.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn open(path: &Path) -> io::Result<File> {
    File::open(path).inspect(|_| note_read(path))
}

pub fn read_source(path: &Path) -> Result<Source, Failure> {
    let read = open(path).and_then(|file| Source::read(path.to_string_lossy(), file));
    read.map_err(|error| Failure::file("read", path, error))
}

/// What an output is, which decides what it may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A page or a picture.
    Markup,
    Assembly,
    Autograder,
    /// An object file, a report or a lab file.
    Other,
}

/// Writes a file that the user asked for by name.
pub fn write_output(path: &Path, kind: Output, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    Writer::new().write(path, kind, bytes.as_ref())
}

/// Writes any number of outputs, once all reading is done.
pub struct Writer {
    /// Real paths.
    read: BTreeSet<PathBuf>,
}

impl Writer {
    pub fn new() -> Self {
        Self { read: read_so_far().iter().filter_map(|path| path.canonicalize().ok()).collect() }
    }

    pub fn write(&self, path: &Path, kind: Output, bytes: &[u8]) -> Result<(), Failure> {
        let is_stream = path.starts_with("/dev") && !path.starts_with("/dev/shm")
            || path.metadata().is_ok_and(|found| !found.is_file());
        let written = match path.canonicalize() {
            _ if is_stream => {
                File::options().append(true).open(path).and_then(|mut it| it.write_all(bytes))
            }
            Ok(real) => self.check(&real, kind).and_then(|()| replace(&real, bytes)),
            Err(_) => replace(path, bytes),
        };
        written.map_err(|error| Failure::file("write", path, error))
    }

    /// Refuses to let the file at `real` be replaced, if it is somebody's work.
    fn check(&self, real: &Path, kind: Output) -> io::Result<()> {
        let name = real.to_string_lossy().to_lowercase();
        let is_named = |extensions: &[&str]| extensions.iter().any(|it| name.ends_with(it));
        let is_assembly =
            suite::Isa::of_file(&name).is_some() && !is_named(&[".b91"]) || is_named(&[".asm"]);
        let is_other_source = suite::is_c(&name) || is_named(&[".h", ".inc", ".toml"]);
        let mut start = Vec::new();
        File::open(real)?.take(64).read_to_end(&mut start)?;
        // A program may be in a file of any name, so a page replaces only what may be a page.
        let is_markup = start.starts_with(b"<") || is_named(&[".html", ".htm", ".svg"]);
        // A zip's first name comes after 30 bytes.
        let is_autograder = start.get(30..).is_some_and(|name| name.starts_with(b"setup.sh"));
        let is_packed =
            [&b"PK\x03\x04"[..], b"\x1f\x8b", b"%PDF"].iter().any(|it| start.starts_with(it))
                || is_named(&[".tar"]);

        let objection = if self.read.contains(real) {
            "that would overwrite the program, or another file that this command reads"
        } else if real.metadata()?.permissions().readonly() {
            "it is read-only"
        } else if start.is_empty() {
            return Ok(());
        } else if is_other_source || is_assembly && kind != Output::Assembly {
            "that would overwrite a source file"
        } else if kind == Output::Markup && !is_markup {
            "that would overwrite a file that is no page or picture"
        } else if kind == Output::Autograder && !is_autograder {
            "that would overwrite a file that is no earlier autograder"
        } else if kind != Output::Autograder && is_packed {
            "that would overwrite an archive or a document"
        } else {
            return Ok(());
        };
        Err(io::Error::other(objection))
    }
}

/// Writes beside `path` and then renames, so that the file is replaced whole or not at all.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let mut new = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    new.as_file_mut().write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
    }
    new.persist(path)?;
    Ok(())
}

/// Includes come from the folder trees of the `sources`, and from `--files`.
pub struct IncludeRoots<'a> {
    pub sources: &'a [PathBuf],
    pub files: Option<&'a Path>,
}

impl Includes for IncludeRoots<'_> {
    fn open(&self, includer: &str, path: &str) -> Result<Source, String> {
        let folder_of = |file: &Path| file.parent().unwrap_or(file).to_owned();
        let roots = self
            .sources
            .iter()
            .map(|source| folder_of(source))
            .chain(self.files.map(Path::to_owned));
        let roots: Vec<_> =
            roots.filter_map(|root| Path::new(".").join(root).canonicalize().ok()).collect();
        let is_inside = |candidate: &PathBuf| {
            candidate
                .canonicalize()
                .is_ok_and(|real| real.is_file() && roots.iter().any(|root| real.starts_with(root)))
        };
        let path = path.replace('\\', "/");
        let candidates = [
            Some(folder_of(Path::new(includer)).join(&path)),
            self.files.map(|files| files.join(&path)),
        ];
        // One message for both, so that a program cannot learn which files exist elsewhere.
        let refusal = "there is no such file in the source's own folder tree; to reach another folder, give it with `--files DIR`";
        let found = candidates.into_iter().flatten().find(is_inside).ok_or(refusal)?;
        read_source(&found).map_err(|failure| failure.to_string())
    }
}
