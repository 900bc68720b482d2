//! A program as a list of statements, read no further than the planting of mistakes needs.

use machine::Convention;
use syntax::Source;

#[derive(Clone)]
pub struct Line {
    /// Without its colon.
    pub label: String,
    /// Without its comment, and with single spaces.
    pub statement: String,
}

/// What a statement has to do with calling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act<'a> {
    Call(&'a str),
    Return,
    Halt,
    Jump,
    /// It makes the stack longer, or shorter, and moves no value.
    Claim,
    Free,
    SetFramePointer,
    /// With the register, if any.
    Push(&'a str),
    Pop(&'a str),
    /// A register goes to a word of the frame, or comes from one.
    Store(&'a str),
    Load(&'a str),
    /// It gives this register a value that owes nothing to its old one.
    Set(&'a str),
    /// It says how many words the next call hands over.
    Scope,
    /// It gives a name to a number.
    Define,
    Other,
}

#[derive(Clone)]
pub struct Text {
    pub convention: &'static Convention,
    pub lines: Vec<Line>,
}

impl Line {
    pub fn words(&self) -> Vec<&str> {
        self.statement.split([' ', ',']).filter(|word| !word.is_empty()).collect()
    }

    /// The word of the frame that it names: `8($sp)`, or a scope's slot.
    pub fn place(&self) -> Option<&str> {
        let words = self.words();
        let names_slot = ["_scope", "_ARG", "_LOCAL"].iter().any(|it| self.statement.contains(it));
        let is_offset = |word: &&str| word.to_lowercase().ends_with("p)");
        words.last().copied().filter(|word| names_slot || is_offset(word))
    }
}

impl Text {
    /// Comments and directives that say what a function is are left out, as students leave them out.
    pub fn new(source: &Source, convention: &'static Convention) -> Self {
        let line = |text: &str| {
            let code = text.split(['#', ';', '/']).next().unwrap();
            let is_ttk91 = convention.platform.name == "ttk91";
            let has_label = code.contains(':') || is_ttk91 && !code.starts_with(' ');
            let mut words = code.split_whitespace();
            let label = if has_label { words.next().unwrap_or_default() } else { "" };
            let statement = words.collect::<Vec<_>>().join(" ");
            Line { label: label.trim_end_matches(':').into(), statement }
        };
        let is_kept = |line: &Line| {
            let is_blank = line.label.is_empty() && line.statement.is_empty();
            !is_blank && !line.statement.starts_with(".en")
        };
        Self { convention, lines: source.text().lines().map(line).filter(is_kept).collect() }
    }

    pub fn machine(&self) -> &'static str {
        self.convention.platform.name
    }

    pub fn source(&self, name: &str) -> Source {
        let colon = if self.machine() == "ttk91" { "" } else { ":" };
        let line = |line: &Line| match &*line.label {
            "" => format!(" {}\n", line.statement),
            label if colon.is_empty() && line.statement.is_empty() => format!("{label} NOP\n"),
            label => format!("{label}{colon} {}\n", line.statement),
        };
        Source::new(name, self.lines.iter().map(line).collect::<String>())
    }

    pub fn act(&self, index: usize) -> Act<'_> {
        let line = &self.lines[index];
        let is_stack_pointer = |word: &str| word.trim_start_matches('$') == "sp";
        let asks_to_halt = || self.lines[index - 1].words().last() == Some(&"10");
        match line.words()[..] {
            ["call" | "jal", target] | ["CALL", "SP", target] | ["CALL", target, _] => {
                Act::Call(target)
            }
            ["return" | "RETURN" | "ret" | "jr" | "EXIT", ..] => Act::Return,
            ["end" | "HALT"] | ["SVC", "SP", "=HALT"] => Act::Halt,
            ["syscall" | "ecall"] if asks_to_halt() => Act::Halt,
            ["scope", _] => Act::Scope,
            ["EQU" | "DEFINE", ..] => Act::Define,
            ["add_stack" | "FUNCTION", ..] | ["ADD", "SP", _] => Act::Claim,
            ["clear_stack", _] | ["SUB", "SP", _] => Act::Free,
            ["addi" | "addiu", to, _, by] if is_stack_pointer(to) => match by.starts_with('-') {
                true => Act::Claim,
                false => Act::Free,
            },
            ["move", "$sp", _] => Act::Free,
            ["move" | "addiu", "$fp", ..] => Act::SetFramePointer,
            ["PUSH", "SP", what] => Act::Push(what),
            ["POP", "SP", what] => Act::Pop(what),
            ["get_scope" | "put_stack" | "push_stack", _] => Act::Push(""),
            ["set_scope" | "pop_stack", _] => Act::Pop(""),
            [word, ..] if word.starts_with("PUSH_") && word != "PUSH_MEMORY" => Act::Push(""),
            [word, ..] if word.starts_with("POP_") => Act::Pop(""),
            [.., pointed_at] if pointed_at.starts_with('@') => Act::Other,
            ["sw" | "STORE", from, _] if line.place().is_some() => Act::Store(from),
            ["lw" | "LOAD", to, _] if line.place().is_some() => Act::Load(to),
            [word, ..] if word.starts_with(['j', 'b', 'J']) => Act::Jump,
            ["sw" | "STORE", ..] => Act::Other,
            [_, to, ref from @ ..]
                if !from.is_empty() && from.iter().all(|it| !it.contains(to)) =>
            {
                Act::Set(to)
            }
            _ => Act::Other,
        }
    }

    /// Where the function with this name starts.
    pub fn entry(&self, name: &str) -> Option<usize> {
        let is_entry = |line: &Line| {
            line.label == name || line.statement.starts_with(&format!("FUNCTION {name} "))
        };
        self.lines.iter().position(is_entry)
    }

    /// The first line of the function that line `index` lies in; 0 for the main program.
    pub fn function_of(&self, index: usize) -> usize {
        let entry = |at| if let Act::Call(name) = self.act(at) { self.entry(name) } else { None };
        (0..self.lines.len()).filter_map(entry).filter(|&at| at <= index).max().unwrap_or(0)
    }

    /// The lines after `index` that have a statement.
    pub fn after(&self, index: usize) -> impl Iterator<Item = usize> {
        (index + 1..self.lines.len()).filter(|&at| !self.lines[at].statement.is_empty())
    }
}
