//! Lists folders and archives, and reads one submission into memory under caps. Nothing is
//! unpacked to disk, and no symbolic link is followed.

use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use lab::File;
use syntax::{Source, text};
use zip::ZipArchive;

use crate::labs::Home;

const MOST_ENTRIES: usize = 2000;
const MOST_FILE_BYTES: u64 = 1 << 20;
const MOST_SOURCE_BYTES: u64 = 4 << 20;
/// Of the archives inside one submission, which often hold a report as well.
const MOST_ARCHIVE_BYTES: u64 = 16 << 20;

/// A file or a folder that has not been read yet.
pub struct Entry {
    /// From the place that was listed, with `/` between folders.
    pub path: String,
    origin: Origin,
}

enum Origin {
    Disk(PathBuf),
    Zipped { archive: Archive, index: usize, size: u64, kind: Kind },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    File,
    Folder,
    Link,
    /// A pipe or a device, which could be read for ever.
    Special,
}

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}
type Archive = Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>;

pub fn is_archive(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("zip"))
}

/// What operating systems, editors and version control leave behind.
fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn list_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for found in folder.read_dir()? {
        let path = found?.path();
        entries.extend(Some(Entry::on_disk(&path)).filter(|entry| !is_clutter(&entry.path)));
    }
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(entries)
}

pub fn list_archive(path: &Path) -> io::Result<Vec<Entry>> {
    list_zip(BufReader::new(std::fs::File::open(path)?))
}

fn list_zip(reader: impl Seekable + 'static) -> io::Result<Vec<Entry>> {
    let zip = ZipArchive::new(Box::new(reader) as Box<dyn Seekable>)?;
    let (directory, length) = (zip.metadata(), zip.len());
    let (archive, mut entries) = (Arc::new(Mutex::new(zip)), Vec::new());
    for index in 0..length {
        let listed = directory.entry(index)?;
        // macOS writes UTF-8 without saying so.
        let name = str::from_utf8(listed.name_raw()).map(Into::into).or_else(|_| listed.name())?;
        let parts: Vec<_> =
            name.split(['/', '\\']).filter(|it| !["", ".", ".."].contains(it)).collect();
        if parts.is_empty() || parts.iter().any(|part| is_clutter(part)) {
            continue;
        }
        let kind = match (listed.is_symlink(), listed.is_dir()) {
            (true, _) => Kind::Link,
            (_, true) => Kind::Folder,
            _ => Kind::File,
        };
        let origin = Origin::Zipped { archive: archive.clone(), index, size: listed.size(), kind };
        entries.push(Entry { path: parts.join("/"), origin });
    }
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(entries)
}

impl Entry {
    pub fn on_disk(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        Self { path: text::from_bytes(name), origin: Origin::Disk(path.into()) }
    }

    pub fn is_folder(&self) -> bool {
        self.kind_and_size().0 == Kind::Folder
    }

    pub fn is_secret(&self, home: &Home) -> bool {
        matches!(&self.origin, Origin::Disk(path) if home.is_secret(path) && !path.is_symlink())
    }

    fn kind_and_size(&self) -> (Kind, u64) {
        match &self.origin {
            Origin::Zipped { kind, size, .. } => (*kind, *size),
            Origin::Disk(path) => match path.symlink_metadata() {
                Ok(found) if found.is_file() => (Kind::File, found.len()),
                Ok(found) if found.is_dir() => (Kind::Folder, 0),
                Ok(found) if found.is_symlink() => (Kind::Link, 0),
                _ => (Kind::Special, 0),
            },
        }
    }

    /// Takes its size from the `budget`. An archive that understates a size gains nothing by it.
    fn bytes(
        &self,
        budget: &mut u64,
        too_large: impl FnOnce() -> String,
    ) -> Result<Vec<u8>, String> {
        let size = match self.kind_and_size() {
            (Kind::File, size) => size,
            (Kind::Link, _) => return Err("is a symbolic link, which is not followed".into()),
            (Kind::Folder | Kind::Special, _) => return Err("is not a regular file".into()),
        };
        *budget = budget.checked_sub(size).ok_or_else(too_large)?;
        let mut bytes = Vec::new();
        let read = match &self.origin {
            Origin::Disk(path) => {
                std::fs::File::open(path).and_then(|it| it.take(size + 1).read_to_end(&mut bytes))
            }
            Origin::Zipped { archive, index, .. } => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let file = archive.by_index(*index).map_err(io::Error::from);
                file.and_then(|it| it.take(size + 1).read_to_end(&mut bytes))
            }
        };
        match read {
            Ok(length) if length as u64 <= size => Ok(bytes),
            Ok(_) => Err("is larger than it claims to be".into()),
            Err(error) => Err(format!("cannot be read: {error}")),
        }
    }

    fn source(&self, budget: &mut u64, hides_disk: bool) -> Result<Source, String> {
        let (kind, size) = self.kind_and_size();
        if kind == Kind::File && !lab::may_be_source(&self.path) {
            return Err("is not an assembly source file".into());
        }
        if size > MOST_FILE_BYTES && kind == Kind::File {
            return Err(format!("is over the limit of {} MiB for a file", MOST_FILE_BYTES >> 20));
        }
        let limit = MOST_SOURCE_BYTES >> 20;
        let bytes =
            self.bytes(budget, || format!("is past the limit of {limit} MiB for a submission"))?;
        let name = match &self.origin {
            Origin::Disk(path) if !hides_disk => path.to_string_lossy(),
            _ => self.path.as_str().into(),
        };
        Source::read(text::excerpt(&name, 1000), &bytes[..])
            .map_err(|it| format!("cannot be read: {it}"))
    }

    /// What a folder on disk or an archive holds.
    fn inside(&self, budget: &mut u64) -> Result<Vec<Entry>, String> {
        let listed = match &self.origin {
            Origin::Disk(path) if self.is_folder() => list_folder(path),
            _ => {
                let limit = MOST_ARCHIVE_BYTES >> 20;
                let too_large =
                    || format!("is past the limit of {limit} MiB for a submission's archives");
                list_zip(Cursor::new(self.bytes(budget, too_large)?))
            }
        };
        let mut entries = listed.map_err(|error| format!("cannot be opened: {error}"))?;
        for entry in entries.iter_mut().filter(|_| self.is_folder() && !self.path.is_empty()) {
            entry.path = format!("{}/{}", self.path, entry.path);
        }
        Ok(entries)
    }
}

/// The files of one submission, or why it is refused as a whole. With `hides_disk`, messages name
/// them by their paths inside it.
pub fn read(mut pending: Vec<Entry>, home: &Home, hides_disk: bool) -> Result<Vec<File>, String> {
    let (mut found, mut files) = (Vec::new(), Vec::new());
    let (mut seen, mut archive_budget) = (pending.len(), MOST_ARCHIVE_BYTES);
    while let Some(entry) = pending.pop() {
        if seen > MOST_ENTRIES {
            return Err(format!("it has over {MOST_ENTRIES} files, which is the limit"));
        }
        match (entry.is_folder(), &entry.origin) {
            (true, Origin::Zipped { .. }) => {}
            (false, _) if !is_archive(&entry.path) => found.push(entry),
            _ => match entry.inside(&mut archive_budget) {
                Ok(inside) => {
                    seen += inside.len();
                    pending.extend(inside.into_iter().filter(|entry| !entry.is_secret(home)));
                }
                Err(why) => files.push(File { path: entry.path, source: Err(why) }),
            },
        }
    }
    // A large log must not use up the budget before the program is read.
    found.sort_by_cached_key(|entry| (entry.kind_and_size().1, entry.path.clone()));
    let mut budget = MOST_SOURCE_BYTES;
    for entry in found {
        files.push(File { source: entry.source(&mut budget, hides_disk), path: entry.path });
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}
