//! A zip that Gradescope takes as an autograder: callframe, the lab with its files, and two scripts.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};
use std::path::{Component, Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files::{self, Output};
use crate::labs::Home;
use crate::status::Failure;

/// Unpacking may lose the files' modes, so both scripts set the one that matters.
const SETUP: &str = r#"#!/bin/sh
set -e
cd "${AUTOGRADER:-/autograder}"
chmod +x source/callframe
source/callframe --version
"#;

const RUN: &str = r#"#!/bin/sh
cd "${AUTOGRADER:-/autograder}" || exit
chmod +x source/callframe
mkdir -p results
source/callframe test ARGUMENTS submission --format gradescope > results/results.json
# 1 only means that a case failed.
test $? -le 1
"#;

/// The lab must be all that has been read so far. `options` are passed on to `callframe test`.
pub fn write(
    zip: &Path,
    home: &Home,
    binary: Option<&Path>,
    options: &[String],
) -> Result<(), Failure> {
    let read: BTreeSet<_> =
        files::read_so_far().iter().map(|path| absolute(path)).collect::<Result<_, _>>()?;
    // The lab may name files above its own folder.
    let holds_all = |folder: &&Path| read.iter().all(|path| path.starts_with(folder));
    let top = read.first().and_then(|first| first.ancestors().skip(1).find(holds_all));
    let name_in_zip = |path: &Path| {
        let inside = top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path);
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        format!("lab/{}", parts.join("/"))
    };
    let lab = match home {
        Home::BuiltIn(folder) => folder.name().into(),
        Home::Disk { lab, .. } => format!("source/{}", name_in_zip(&absolute(Path::new(lab))?)),
    };
    let quoted = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
    let arguments: Vec<_> = [lab].iter().chain(options).map(quoted).collect();

    // An earlier autograder is known by its first member.
    let mut members = vec![
        ("setup.sh".to_owned(), SETUP.into()),
        ("run_autograder".into(), RUN.replace("ARGUMENTS", &arguments.join(" ")).into()),
        ("callframe".into(), linux_binary(binary)?),
    ];
    for path in &read {
        let bytes = std::fs::read(path).map_err(|error| Failure::file("read", path, error))?;
        members.push((name_in_zip(path), bytes));
    }
    files::write_output(zip, Output::Autograder, pack(members)?)
}

/// Without `..`, and without following links, so that files keep the names that the lab gives them.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    Ok(plain)
}

fn linux_binary(given: Option<&Path>) -> Result<Vec<u8>, Failure> {
    const MACHINE_FIELD: usize = 18;
    const X86_64: u8 = 62;
    let path = given.map_or_else(std::env::current_exe, |path| Ok(path.into()))?;
    files::note_read(&path);
    let bytes = std::fs::read(&path).map_err(|error| Failure::file("read", &path, error))?;
    if !bytes.starts_with(b"\x7fELF") || bytes.get(MACHINE_FIELD) != Some(&X86_64) {
        return Err(Failure::usage(format!(
            "Gradescope runs Linux on x86-64, and `{}` is not built for that; name a callframe that is with `--binary FILE`",
            path.display()
        )));
    }
    Ok(bytes)
}

fn pack(members: Vec<(String, Vec<u8>)>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let mode = if name.starts_with("lab/") { 0o644 } else { 0o755 };
        let options =
            SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1));
        zip.start_file(name, options)?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
