//! The front end as a whole: from the text of one file to its share of a program.

use convention::{Layout, Type};
use syntax::{Diagnostic, FileId, Source, Sources};

use crate::ast::{Declaration, Item, Unit};
use crate::bytes::Facts;
use crate::failure::Failure;
use crate::ir::{Capacity, Program};
use crate::lower::{Lowerer, Reports};
use crate::preprocess::{Includes, Preprocessor};
use crate::{parse, review};

pub enum Author<'f> {
    /// With what the program's other files show of its need for bytes.
    User(&'f mut Facts),
    Library,
}

/// Adds a file to the program, and gives the warnings. Headers are added to `sources`.
pub fn translate(
    program: &mut Program,
    sources: &mut Sources,
    file: FileId,
    author: Author,
    includes: Includes,
) -> Result<Vec<Diagnostic>, Failure> {
    let mut reports = Reports::default();
    let preprocessor =
        Preprocessor::new(sources, &mut *includes, &mut reports.warnings, program.capacity.layout);
    let tokens = preprocessor.run(file).map_err(|error| Failure::Invalid(vec![error]))?;
    let unit = parse::parse(&tokens, &mut reports.errors);
    let was_defined: Vec<_> = program.functions.iter().map(|it| it.definition.is_some()).collect();
    let (is_library, facts) = match author {
        Author::User(facts) => (false, Some(facts).filter(|_| !program.capacity.layout.has_bytes)),
        Author::Library => (true, None),
    };
    Lowerer::new(&unit, program, is_library, facts, &mut reports).lower();
    let Reports { mut errors, mut warnings, misfit } = reports;
    if errors.is_empty() && !is_library {
        review::mismatched_calls(program, &mut errors);
    }
    errors.finish().map_err(Failure::Invalid)?;
    if let Some(reason) = misfit {
        return Err(Failure::DoesNotFit(reason));
    }
    if is_library {
        return Ok(Vec::new());
    }
    for index in (0..program.functions.len()).filter(|&index| was_defined.get(index) != Some(&true))
    {
        if let Some(warning) = review::missing_return(program, index) {
            warnings.push(warning);
        }
    }
    Ok(warnings.finish().err().unwrap_or_default())
}

/// A function or a variable that [`declarations`] found.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub ty: Type,
    /// One for each parameter of a function; empty where it has no name.
    pub parameter_names: Vec<String>,
}

/// What C text such as `double mean(const short *a, int n)` declares. Structs and typedefs may come
/// first, the types of `stdint.h`, `stddef.h` and `stdbool.h` are known, and the last `;` may be left
/// out. The errors' first labels are places in `text`, as file 0.
pub fn declarations(text: &str, layout: Layout) -> Result<Vec<Declared>, Vec<Diagnostic>> {
    let (mut sources, mut reports) =
        (Sources::from(Source::new("declarations", text)), Reports::default());
    let mut no_files = |_: &str, _: &str| None;
    let mut preprocessor =
        Preprocessor::new(&mut sources, &mut no_files, &mut reports.warnings, layout);
    for header in ["stddef.h", "stdint.h", "stdbool.h"] {
        preprocessor.standard_header(header).map_err(|error| vec![error])?;
    }
    let mut tokens = preprocessor.run(FileId(0)).map_err(|error| vec![error])?;
    let end = tokens.len() - 1;
    tokens.insert(
        end,
        crate::token::Token::new(crate::token::Kind::Punctuation, ";", tokens[end].span),
    );
    let unit = parse::parse(&tokens, &mut reports.errors);
    let capacity = Capacity {
        machine: "",
        layout,
        global_words: u32::MAX,
        frame_words: u32::MAX,
        largest_struct_by_value: None,
    };
    let mut program = Program::new(capacity);
    let mut lowerer = Lowerer::new(&unit, &mut program, false, None, &mut reports);
    lowerer.lower();
    let linked = lowerer.linked_names().filter(|(name, _)| name.span.file == FileId(0));
    let found = linked.map(|(name, ty)| {
        let mut parameter_names = parameter_names(&unit, &name.text);
        parameter_names.resize(
            if let Type::Function(function) = ty { function.parameters.len() } else { 0 },
            String::new(),
        );
        Declared { name: name.text.to_string(), ty: ty.clone(), parameter_names }
    });
    let found = found.collect();
    reports.errors.finish().map(|()| found)
}

fn parameter_names(unit: &Unit, function: &str) -> Vec<String> {
    let mut declarators = Vec::new();
    for item in &unit.items {
        match item {
            Item::Function(function) => declarators.push(&function.declarator),
            Item::Declaration(Declaration::Names(_, names)) => {
                declarators.extend(names.iter().map(|it| &it.0))
            }
            Item::Declaration(Declaration::Assertion(..)) => {}
        }
    }
    let last =
        declarators.into_iter().rfind(|it| it.name.as_ref().is_some_and(|name| name.is(function)));
    let parameters = last.and_then(|it| it.parameters()).map_or(&[][..], |it| &it.list);
    let names = parameters.iter().map(|it| it.declarator.name.as_ref());
    names.map(|name| name.map_or(String::new(), |name| name.text.to_string())).collect()
}
