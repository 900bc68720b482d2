//! Reads a lab file, and reports all its mistakes at once.

mod cases;
mod declarations;
mod rules;
mod table;
mod values;

use machine::Includes;
use suite::{ISAS, Isa};
use syntax::{Diagnostic, Diagnostics, Source, Sources, Span, text};
use toml::de::DeTable;

use self::table::{Item, Read, Table, span_of};
use crate::datum::decode;
use crate::embedded::{Files, Surroundings};
use crate::files::{beside, file_name, is_code, is_include};
use crate::form::Misfit;
use crate::given::Given;
use crate::lab::Origin;
use crate::{Accepted, Lab, LabError};

const LAB_KEYS: &[&str] = &[
    "name",
    "conventions",
    "accept_c",
    "dialect",
    "file",
    "given",
    "starters",
    "reference",
    "programs",
    "seed",
    "types",
    "functions",
    "rules",
    "case",
    "embedded",
];

impl Lab {
    /// The files that the lab names come from `home`. Its reference solution is run at once.
    pub fn read(file: Source, home: &dyn Includes) -> Result<Self, LabError> {
        let file = Source::new(file.name(), decode(&text::to_bytes(file.text())));
        let sources = Sources::from(file.clone());
        let mistakes = |errors| LabError::Mistakes { sources: sources.clone(), errors };
        let document = DeTable::parse(file.text()).map_err(|error| {
            let span = span_of(error.span().unwrap_or_default());
            mistakes(vec![Diagnostic::new(span, format!("this is not TOML: {}", error.message()))])
        })?;
        let top = Table::new(document.get_ref(), Span::default());
        if let (Ok(base), Err(_)) = (top.require("extends"), top.require("case")) {
            let error = Diagnostic::new(base.span, "this is a convention file, and not a lab");
            let help =
                format!("name it in a lab file: `conventions = [\"{}\"]`", file_name(file.name()));
            return Err(mistakes(vec![error.help(help)]));
        }
        let mut errors = Diagnostics::default();
        top.unknown_keys(LAB_KEYS).for_each(|error| errors.push(error));

        let embedded = top.read("embedded", &mut errors, embedded_files).unwrap_or_default();
        // What students need is kept apart from what they must not have.
        let shared = Surroundings::new(file.name(), &embedded, home);
        let home = &Surroundings::new(file.name(), &embedded, home);
        let open_shared = |item: Item| open(&shared, file.name(), &item.text()?, item.span);
        let open = |item: Item| open(home, file.name(), &item.text()?, item.span);
        let open_given = |item: Item| {
            let source = open_shared(item)?;
            let name = source.name();
            let is_known = Isa::of_file(name).is_some() || suite::is_c(name) || is_include(name);
            is_known
                .then_some(source)
                .ok_or_else(|| item.needs("a machine's file extension, or C's"))
        };
        let e = &mut errors;
        let dialects: Vec<_> = ISAS.iter().flat_map(|isa| isa.backend.dialects).copied().collect();
        let seed = top.read("seed", e, |item| item.integer(0..=i64::MAX)).unwrap_or(0);
        let reference = top.read("reference", e, open);
        let given = top.read("given", e, |item| item.list(open_given)).unwrap_or_default();
        let conventions = conventions(&top, open_shared, &embedded, e)?;
        let mut lab = Lab {
            name: e.keep(top.require("name").and_then(Item::name)).unwrap_or_default(),
            accepts_c: top.read("accept_c", e, Item::flag).unwrap_or(false),
            dialect: top.read("dialect", e, |it| it.one_of("dialect", &dialects)).map(Into::into),
            preferred_file: top.read("file", e, Item::name),
            given: Given::default(),
            companions: Files::new(),
            starters: (top.read("starters", e, |item| item.list(open)))
                .unwrap_or_else(|| usual_starters(&conventions, home, file.name())),
            declarations: declarations::read(&top, e),
            reference: top.read("reference", e, Item::text),
            programs: top
                .read("programs", e, |item| item.list(|path| Ok((path.text()?, path.span))))
                .unwrap_or_default(),
            rules: rules::read(&top, &conventions, e),
            conventions,
            cases: cases::read(&top, seed as u64, e),
            sources: sources.clone(),
            warnings: Vec::new(),
        };
        // These would only repeat a mistake that has been found already.
        if errors.is_empty() {
            lab.given = Given::read(given, &lab.machines(), lab.options(&shared));
            lab.companions = shared.into_opened();
            lab.check_cases(&mut errors);
            rules::check_names(&lab, &top, &mut errors);
        }
        errors.finish().map_err(mistakes)?;
        if let Some(reference) = reference {
            let program = lab.ask_reference(&reference, home)?;
            lab.warnings.extend(lab.faults_of_reference(reference, program, home));
        }
        lab.warnings.extend([lab.cases_beyond_machines(), lab.idle_bans()].concat());
        lab.warnings.extend([lab.given_answers(), lab.idle_dialect()].into_iter().flatten());
        Ok(lab)
    }

    /// The mistakes that no single key shows.
    fn check_cases(&self, errors: &mut Diagnostics) {
        for case in &self.cases {
            let expected = &case.expected;
            let mut named =
                expected.globals.iter().chain(&expected.registers).chain(&expected.files);
            let error = |message: String| Diagnostic::new(case.span, message);
            if self.reference.is_none() && !case.expects_something() {
                let keys =
                    if case.call.is_some() { "`returns`, `after` or `output`" } else { "`output`" };
                errors.push(
                    error(format!("the case `{}` expects nothing", case.name))
                        .help(format!("give it {keys}, or give the lab a `reference` solution")),
                );
            } else if let Some((name, _)) =
                named.find(|it| it.1.is_any() && self.reference.is_none())
            {
                errors.push(error(format!(
                    "`{name}` has no value, and there is no `reference` to give it one"
                )));
            }
            let checks =
                ISAS.iter().map(|isa| self.declarations.on(isa.backend.platform).check(case));
            let mistake = checks.filter_map(Result::err).find_map(|misfit| match misfit {
                Misfit::Mistake(why) => Some(why),
                Misfit::Beyond(_) => None,
            });
            if let Some(why) = mistake {
                errors.push(error(format!("in the case `{}`, {why}", case.name)));
            }
        }
    }
}

/// A file that the lab names at `span`.
pub(crate) fn open(home: &dyn Includes, lab: &str, path: &str, span: Span) -> Read<Source> {
    home.open(lab, path).map_err(|why| {
        Diagnostic::new(span, format!("cannot read `{}`: {why}", text::excerpt(path, 200)))
            .help("paths start from the folder of the lab file")
    })
}

fn embedded_files(item: Item) -> Read<Files> {
    let file = |item: Item| {
        let path = beside("", item.key.text);
        Ok((path.clone(), Source::new(path, item.text()?)))
    };
    item.table()?.items.into_iter().map(file).collect()
}

/// By machine, and a machine's usual one last.
fn conventions(
    top: &Table,
    open: impl Fn(Item) -> Read<Source>,
    embedded: &Files,
    errors: &mut Diagnostics,
) -> Result<Vec<Accepted>, LabError> {
    let known: Vec<_> = suite::convention_names().collect();
    let items = top.read("conventions", errors, |item| match item.list(Ok)? {
        items if items.is_empty() => Err(item.needs("at least one convention")),
        items => Ok(items),
    });
    let mut accepted: Vec<Accepted> = Vec::new();
    for item in items.unwrap_or_default() {
        let (convention, origin) = match item.text() {
            Ok(path) if path.to_lowercase().ends_with(".toml") => {
                let Some(source) = errors.keep(open(item)) else { continue };
                let convention = suite::read_convention(&source).map_err(|errors| {
                    LabError::Mistakes { sources: source.clone().into(), errors }
                })?;
                match embedded.contains_key(&beside("", &path)) {
                    true => (convention, Origin::Embedded),
                    false => (convention, Origin::File(source.name().into())),
                }
            }
            _ => {
                let name = errors.keep(item.one_of("convention", &known));
                let Some((_, convention)) = name.and_then(Isa::with_convention) else { continue };
                (convention, Origin::BuiltIn)
            }
        };
        match accepted.iter().find(|it| it.convention.name == convention.name) {
            None => accepted.push(Accepted::new(convention, origin)),
            Some(same) if same.origin == origin => {}
            Some(_) => errors
                .push(item.mistake(format!("two conventions are called `{}`", convention.name))),
        }
    }
    if accepted.is_empty() {
        let usual = |isa: &Isa| Accepted::new(isa.backend.usual_convention(), Origin::BuiltIn);
        accepted = ISAS.iter().map(usual).collect();
    }
    accepted.sort_by_key(|it| {
        let is_usual = it.convention.name == it.isa.backend.conventions[0].name;
        (ISAS.iter().position(|isa| std::ptr::eq(isa, it.isa)), is_usual)
    });
    Ok(accepted)
}

/// Those beside the lab file that are named as the built-in labs name theirs.
fn usual_starters(conventions: &[Accepted], home: &dyn Includes, lab: &str) -> Vec<Source> {
    let mut names = vec!["starter.c".to_owned()];
    for Accepted { isa, convention, .. } in conventions {
        let variant = convention.name.rsplit('-').next().unwrap_or_default();
        for extension in isa.backend.extensions {
            names
                .extend([format!("starter.{extension}"), format!("starter-{variant}.{extension}")]);
        }
    }
    names.sort_unstable();
    names.dedup();
    names.iter().filter(|name| is_code(name)).filter_map(|name| home.open(lab, name).ok()).collect()
}
