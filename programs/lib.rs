//! The programs and labs built into callframe.
//!
//! A program is a folder with `about.txt`, `input.txt` (its default input) and a file for each
//! version, named after its convention: `factorial/mips-o32.s`, and `factorial/factorial.c` for C.

use include_dir::{Dir, include_dir};

static ROOT: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// A built-in program or lab.
#[derive(Clone, Copy)]
pub struct Folder(&'static Dir<'static>);

#[derive(Clone, Copy)]
pub struct File {
    /// From the root of the built-ins, such as `factorial/ttk91.k91`.
    pub path: &'static str,
    pub text: &'static str,
}

pub fn programs() -> impl Iterator<Item = Folder> {
    ROOT.dirs().map(Folder).filter(|folder| folder.file("input.txt").is_some())
}

pub fn labs() -> impl Iterator<Item = Folder> {
    ROOT.get_dir("labs").into_iter().flat_map(Dir::dirs).map(Folder)
}

impl Folder {
    pub fn name(self) -> &'static str {
        self.0.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Every file, those in sub-folders too.
    pub fn files(self) -> Vec<File> {
        let own = self.0.files().filter_map(|file| {
            Some(File { path: file.path().to_str()?, text: file.contents_utf8()? })
        });
        own.chain(self.0.dirs().flat_map(|inner| Folder(inner).files())).collect()
    }

    pub fn file(self, name: &str) -> Option<&'static str> {
        self.0.get_file(self.0.path().join(name))?.contents_utf8()
    }

    /// One line on what it shows.
    pub fn about(self) -> &'static str {
        self.file("about.txt").unwrap_or_default().trim()
    }

    pub fn default_input(self) -> &'static str {
        self.file("input.txt").unwrap_or_default()
    }
}
