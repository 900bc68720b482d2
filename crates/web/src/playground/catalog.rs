//! What the playground's menus offer.

use machine::Convention;
use serde::Serialize;
use suite::{ISAS, Isa, Settings};

use super::language::{C, extension_of};
use super::work::menu_title;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalog {
    languages: Vec<Language>,
    examples: Vec<Example>,
    templates: Vec<Template>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Language {
    name: &'static str,
    title: String,
    extension: &'static str,
    /// The usual one first.
    conventions: Vec<&'static str>,
    dialects: &'static [&'static str],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Example {
    name: &'static str,
    about: &'static str,
    input: &'static str,
    versions: Vec<Version>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Version {
    language: &'static str,
    /// Empty for C, which serves for all.
    convention: &'static str,
    text: &'static str,
}

/// A built-in convention that leaves something to choose, as a file to make one's own from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Template {
    name: &'static str,
    language: &'static str,
    text: String,
}

impl Catalog {
    pub fn new() -> Self {
        let usual = Settings::default().single_convention().map_or("", |usual| usual.name);
        let mut conventions: Vec<_> = suite::convention_names().collect();
        conventions.sort_by_key(|&name| name != usual);
        let c = Language { name: C, title: "C".into(), extension: C, conventions, dialects: &[] };
        let assemblies = ISAS.iter().map(|isa @ Isa { backend, .. }| Language {
            name: backend.name,
            title: menu_title(isa),
            extension: extension_of(backend.name),
            conventions: backend.conventions.iter().map(|it| it.name).collect(),
            dialects: backend.dialects,
        });
        let examples = programs::programs().map(|folder| Example {
            name: folder.name(),
            about: folder.about(),
            input: folder.default_input().trim_end(),
            versions: folder.files().into_iter().filter_map(version).collect(),
        });
        let platforms = ISAS.iter().map(|isa| isa.backend.platform);
        let editable = platforms.filter(|platform| !platform.choices.is_empty());
        Self {
            languages: [c].into_iter().chain(assemblies).collect(),
            examples: examples.collect(),
            templates: editable.flat_map(|it| it.built_in_conventions()).map(template).collect(),
        }
    }
}

/// A file of assembly is named after its convention.
fn version(programs::File { path, text }: programs::File) -> Option<Version> {
    if suite::is_c(path) {
        return Some(Version { language: C, convention: "", text });
    }
    let (stem, _) = path.rsplit_once('/')?.1.rsplit_once('.')?;
    let (isa, convention) = Isa::with_convention(stem)?;
    Some(Version { language: isa.backend.name, convention: convention.name, text })
}

fn template(original: &Convention) -> Template {
    let copy = Convention { name: "mine", about: String::new(), ..original.clone() };
    Template { name: original.name, language: original.platform.name, text: copy.to_file() }
}
