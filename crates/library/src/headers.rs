//! The headers. Each prototype in them has a line to itself, and names its parameters.

macro_rules! headers {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = headers![
    "stdio.h" "stdlib.h" "string.h" "ctype.h" "math.h" "time.h" "assert.h" "errno.h" "locale.h"
    "strings.h" "unistd.h" "inttypes.h" "stdint.h" "limits.h" "float.h" "stddef.h" "stdarg.h"
    "stdbool.h" "iso646.h" "alloca.h" "sys/types.h" "stdalign.h" "stdnoreturn.h" "conio.h"
];

const UNASKED: &str = include_str!("../c/unasked.h");

/// The text of a standard header, such as `stdio.h`.
pub fn header(name: &str) -> Option<&'static str> {
    let name = match name {
        "malloc.h" => "stdlib.h",
        "memory.h" => "string.h",
        "wchar.h" => "stddef.h",
        name => name,
    };
    HEADERS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

/// The header that declares a function.
pub fn header_of(function: &str) -> Option<&'static str> {
    HEADERS.iter().find(|(_, text)| prototype_in(text, function).is_some()).map(|&(name, _)| name)
}

/// Every function that a header declares.
pub fn functions() -> impl Iterator<Item = &'static str> {
    HEADERS.iter().flat_map(|(_, text)| prototypes(text)).map(declared_name)
}

/// The line that declares a function.
pub fn declaration(function: &str) -> Option<&'static str> {
    let mut texts = HEADERS.iter().map(|&(_, text)| text).chain([UNASKED]);
    texts.find_map(|text| prototype_in(text, function))
}

fn prototype_in(header: &'static str, function: &str) -> Option<&'static str> {
    // Far quicker than reading every line, and most headers lack the name.
    if !header.contains(function) {
        return None;
    }
    prototypes(header).find(|line| declared_name(line) == function)
}

fn prototypes(header: &'static str) -> impl Iterator<Item = &'static str> {
    header.lines().filter(|line| line.ends_with(");"))
}

/// The name in a declaration of one function, variable or parameter.
pub fn declared_name(declaration: &str) -> &str {
    let head = declaration.split(['(', '=']).next().unwrap_or_default().trim_end();
    head.rsplit([' ', '*']).next().unwrap_or_default()
}

/// What a well-known function belongs to, if the library leaves that out.
pub fn omission(function: &str) -> Option<&'static str> {
    let topics = [
        ("files", "fopen fopen64 freopen fdopen fseek ftell rewind remove rename tmpfile open"),
        ("files", "read write close lseek fgetpos fsetpos"),
        ("`setjmp` and `longjmp`", "setjmp _setjmp longjmp"),
        ("exit handlers for a program with assembly in it", "atexit"),
        ("threads", "pthread_create pthread_join thrd_create thrd_join"),
        ("processes and signals", "fork execl execv execvp wait getpid kill signal raise"),
        ("calendar time", "localtime gmtime mktime ctime asctime strftime"),
        ("wide characters", "mblen mbtowc wctomb mbstowcs wcstombs wcslen wprintf"),
        ("the keyboard and screen of DOS", "getch getche clrscr gotoxy kbhit textcolor"),
        ("the extensions of DOS and Windows", "strrev strupr strlwr stricmp strcmpi itoa scanf_s"),
    ];
    if function.starts_with("__riscv_save_") || function.starts_with("__riscv_restore_") {
        return Some("the routines of `-msave-restore`; compile without that");
    }
    let stem = function.strip_prefix("__").unwrap_or_default().trim_end_matches(['2', '3']);
    let is_long_form = function.strip_suffix('l').and_then(header_of) == Some("math.h");
    if is_long_form || ["tf", "tfsi", "tfdi", "tfdf", "tfsf"].iter().any(|it| stem.ends_with(it)) {
        return Some("`long double`");
    }
    if ["sf", "df", "sfsi", "dfsi"].iter().any(|ending| stem.ends_with(ending)) {
        return Some(
            "floating point in software; compile for a machine that has it, as with `-march=rv32imfd -mabi=ilp32d` or `-mhard-float`",
        );
    }
    let topic = topics.into_iter().find(|(_, names)| names.split(' ').any(|name| name == function));
    topic.map(|(topic, _)| topic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_function_has_a_definition() {
        let texts = HEADERS.iter().map(|&(_, text)| text).chain([UNASKED]);
        for name in texts.flat_map(prototypes).map(declared_name) {
            assert!(crate::definition(name).is_some() || name == "atexit", "{name}");
        }
    }
}
