//! The guest's half of the library: C text that defines one name, and needs no header.

use std::fmt::Write;

use crate::function::Function;
use crate::headers::{declaration, declared_name};
use crate::stdio::Stream;

const IN_C: &str = include_str!("../c/library.c");

/// A translation unit that defines `atexit`, and the ways of ending that run its handlers.
pub const EXIT_HANDLERS: &str = include_str!("../c/atexit.c");

/// The declaration that a function has even where its header is not included.
pub fn prototype(function: &str) -> Option<String> {
    let line = declaration(function).filter(|line| !line.contains("div_t"))?;
    Some(line.replace("size_t", "unsigned").replace("FILE", "void"))
}

/// A translation unit that defines the function or variable `name`, if the library has it.
pub fn definition(name: &str) -> Option<String> {
    if let Ok(stream) = name.parse::<Stream>() {
        return Some(format!("void *{name} = (void *){};\n", stream as u8));
    }
    let defines_it = |paragraph: &&str| {
        let mut lines = paragraph.lines().rev();
        let head = lines.find(|line| line.starts_with(|first: char| first.is_ascii_alphabetic()));
        head.map(declared_name) == Some(name)
    };
    if let Some(paragraph) = IN_C.split("\n\n").find(defines_it) {
        return Some(paragraph.into());
    }
    let prototype = prototype(name)?;
    let function = Function::named(name).or_else(|| Function::named(name.strip_suffix('f')?))?;
    stub(&prototype, function)
}

/// A function that gathers its arguments in a block, and has the service perform `function`:
///
/// ```c
/// int puts(const char *text) {
///     struct { int function; const char *text; int result; } call;
///     call.function = 109;
///     call.text = text;
///     do __builtin_service(&call); while (call.function);
///     return call.result;
/// }
/// ```
fn stub(prototype: &str, function: Function) -> Option<String> {
    let head = prototype.strip_suffix(';')?;
    let (named, parameters) = head.strip_suffix(')')?.split_once('(')?;
    let result = named.strip_suffix(declared_name(named))?;
    let (mut members, mut steps, mut last) = (String::new(), String::new(), "");
    for parameter in parameters.split(", ").filter(|&parameter| parameter != "void") {
        let name = declared_name(parameter);
        if parameter == "..." {
            members += " __builtin_va_list rest;";
            writeln!(steps, "    __builtin_va_start(call.rest, {last});").ok()?;
        } else if !name.starts_with('_') {
            write!(members, " {parameter};").ok()?;
            writeln!(steps, "    call.{name} = {name};").ok()?;
        }
        last = name;
    }
    // The service may answer even where C's function does not.
    let (result, ending) = match result {
        "void " => ("int ", ""),
        result => (result, "    return call.result;\n"),
    };
    // The service knows only `double`.
    let members = format!("{members} {result}result;").replace("float ", "double ");
    let number = function.number();
    Some(format!(
        "{head} {{\n    struct {{ int function;{members} }} call;\n    call.function = {number};\n\
         {steps}    do __builtin_service(&call); while (call.function);\n{ending}}}\n"
    ))
}

/// A translation unit that defines `__argc` and `__argv`, which start-up code hands to `main`.
pub fn arguments<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let (mut count, mut literals) = (0, String::new());
    for word in words {
        let escaped: String = word.bytes().map(|byte| format!("\\{byte:03o}")).collect();
        literals += &format!("\"{escaped}\", ");
        count += 1;
    }
    format!("int __argc = {count};\nchar *__argv[] = {{{literals}0}};\n")
}
