//! Advice is worded for the command line. Here a flag becomes the page's control for it, and advice
//! about a command, or a flag that has no control, is left out.

/// Each takes the flag's value in place of `{}`.
const CONTROLS: &[(&str, &str)] = &[
    ("dialect", "the dialect `{}`"),
    ("convention", "the convention `{}`"),
    ("isa", "the Language menu"),
    ("input", "the Input box"),
];

/// What names no flag, and yet is untrue here.
const PHRASES: &[(&str, &str)] = &[
    ("on standard input", "in the console"),
    ("it must lie in or below the source's folder", "a program is one text here, so paste it in"),
];

const CLAUSE_SEPARATORS: [&str; 3] = ["; ", ", or ", ". "];

/// An error or a finding, of which only the lines of help and the notes change.
pub fn report(text: &str) -> String {
    let mut lines = String::new();
    for line in text.lines() {
        match line.split_once(": ") {
            Some((kind, advice)) if matches!(kind.trim_matches([' ', '=']), "help" | "note") => {
                let advice = sentence(advice);
                if !advice.is_empty() {
                    lines += &format!("{kind}: {advice}\n");
                }
            }
            _ => lines += &format!("{line}\n"),
        }
    }
    lines
}

pub fn sentence(text: &str) -> String {
    let (mut reworded, mut separator, mut rest) = (String::new(), "", text);
    while !rest.is_empty() {
        let separators = CLAUSE_SEPARATORS.iter().filter_map(|it| Some((rest.find(it)?, *it)));
        let (end, next_separator) = separators.min().unwrap_or((rest.len(), ""));
        if let Some(clause) = clause(&rest[..end]) {
            if !reworded.is_empty() {
                reworded += separator;
            }
            reworded += &clause;
        }
        (separator, rest) = (next_separator, &rest[end + next_separator.len()..]);
    }
    reworded
}

fn clause(text: &str) -> Option<String> {
    if text.contains("`callframe ") {
        return None;
    }
    let mut reworded = String::new();
    let mut rest = text;
    while let Some((before, quoted)) = rest.split_once("`--")
        && let Some((flag, after)) = quoted.split_once('`')
    {
        let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
        // C has `--` and `--i`, and no flag is that short.
        if name.len() < 3 {
            reworded += &format!("{before}`--{flag}`");
        } else {
            let (_, control) = CONTROLS.iter().find(|(known, _)| *known == name)?;
            reworded += before;
            reworded += &control.replace("{}", value).replace(" ``", " menu");
        }
        rest = after;
    }
    reworded += rest;
    for (phrase, here) in PHRASES {
        reworded = reworded.replace(phrase, here);
    }
    Some(reworded)
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("drop the 0, or use `--dialect mars`", "drop the 0, or use the dialect `mars`")]
    #[case("look for a loop, or raise the limit with `--max-steps`", "look for a loop")]
    #[case("it breaks a rule. `callframe check` explains.", "it breaks a rule")]
    #[case("`--allow` it; save `$s0`", "save `$s0`")]
    #[case("say which with `--convention`", "say which with the convention menu")]
    #[case("write `--i`; it is shorter", "write `--i`; it is shorter")]
    fn flags_become_controls_or_go(#[case] advice: &str, #[case] reworded: &str) {
        assert_eq!(super::sentence(advice), reworded);
    }

    #[test]
    fn a_quoted_line_of_source_stays_as_it_is() {
        let source = "3 | nop # help: `--files x`\n";
        assert_eq!(super::report(&format!("{source}  = help: use `--files DIR`\n")), source);
    }
}
