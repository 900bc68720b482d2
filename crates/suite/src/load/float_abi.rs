//! Tells RISC-V code that passes floating point in integer registers, which the library does not.
//! A compiler's output does not name its ABI, so its machine and its calls must show it.

use syntax::Source;

/// Whether `name` takes or gives floating point, and `file` would look for it in another place.
pub fn differs(name: &str, file: &Source) -> bool {
    let mut lines = file.text().lines();
    let attribute = lines.find(|line| line.contains(".attribute") && line.contains("\"rv32"));
    let Some(machine) = attribute.and_then(|line| line.split('"').nth(1)) else { return false };
    let has_doubles = machine.split("_z").next().is_some_and(|it| it.contains(['d', 'g']));
    library::prototype(name).is_some_and(|it| has_floats(&it))
        && (!has_doubles || takes_a_float_from_a0(file.text()))
}

fn has_floats(text: &str) -> bool {
    text.contains("double ") || text.contains("float ")
}

fn returns_a_float(name: &str) -> bool {
    let prototype = library::prototype(name).unwrap_or_default();
    prototype.starts_with("double ") || prototype.starts_with("float ")
}

/// Under the library's ABI, nothing is in `a0` after a call that gives a floating-point number.
fn takes_a_float_from_a0(text: &str) -> bool {
    let mut is_awaited = false;
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default();
        let words: Vec<_> = code.split([' ', '\t', ',', '@']).filter(|it| !it.is_empty()).collect();
        match words[..] {
            ["call", name, ..] => is_awaited = returns_a_float(name),
            ["sw", "a0", ..] | [_, _, "a0", ..] | [_, _, _, "a0"] if is_awaited => return true,
            [_, "a0", ..] | ["ret" | "j" | "jr" | "jal" | "jalr" | "tail", ..] => {
                is_awaited = false
            }
            _ => {}
        }
    }
    false
}
