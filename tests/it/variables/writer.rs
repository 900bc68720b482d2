//! Writes a chain of C functions, each called once, and works out their variables as it goes.

use std::collections::BTreeMap;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Ends each line at whose one statement the variables are known.
pub const STOP: &str = "// stop";
const FUNCTIONS: usize = 3;
const KINDS: usize = 7;

pub struct Written {
    pub text: String,
    /// At each stop in turn: for each open call, outermost first, the variables that have values.
    pub stops: Vec<Vec<BTreeMap<String, String>>>,
}

#[derive(Clone, Default)]
struct Call {
    lines: Vec<String>,
    numbers: BTreeMap<String, i32>,
    /// With what each points at.
    pointers: BTreeMap<String, String>,
}

struct Writer {
    random: TestRng,
    open: Vec<Call>,
    written: Written,
}

pub fn program(seed: u8) -> Written {
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let written = Written { text: String::new(), stops: Vec::new() };
    let mut writer = Writer { random, open: Vec::new(), written };
    writer.function(vec![3, 5]);
    writer.written.text += "int main(void) { f0(3, 5); return 0; }\n";
    writer.written
}

impl Writer {
    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn call(&mut self) -> &mut Call {
        self.open.last_mut().unwrap()
    }

    /// One of the innermost function's numbers, with its value.
    fn number(&mut self) -> (String, i32) {
        let count = self.call().numbers.len();
        let index = self.below(count);
        self.call().numbers.clone().into_iter().nth(index).unwrap()
    }

    fn set(&mut self, name: impl Into<String>, value: i32) {
        self.call().numbers.insert(name.into(), value);
    }

    fn line(&mut self, text: String) {
        self.call().lines.push(text);
    }

    fn stop(&mut self) {
        let shown = |call: &Call| {
            let numbers = call.numbers.iter().map(|(name, it)| (name.clone(), it.to_string()));
            numbers.chain(call.pointers.clone()).collect()
        };
        self.written.stops.push(self.open.iter().map(shown).collect());
    }

    fn statement(&mut self, text: String) {
        self.line(format!("{text} {STOP}"));
        self.stop();
    }

    /// Gives the function's result.
    fn function(&mut self, arguments: Vec<i32>) -> i32 {
        let number = self.open.len();
        self.open.push(Call::default());
        for (position, &value) in arguments.iter().enumerate() {
            self.set(format!("p{position}"), value);
        }
        let call_at = self.below(KINDS);
        for step in 0..KINDS {
            if step == call_at && number + 1 < FUNCTIONS {
                self.call_next();
            }
            match self.below(KINDS) {
                0 => self.scalar(step),
                1 => self.assignment(),
                2 => self.array(format!("a{step}")),
                3 => self.pointers(step),
                4 => self.variable_array(step),
                5 => self.set_on_one_path(step),
                _ => self.rounds(),
            }
        }
        // Every variable is needed to the end, so none may be lost.
        let Call { numbers, pointers, .. } = self.call().clone();
        let pointers = pointers.keys().map(|name| format!("!{name}"));
        let terms: Vec<_> = numbers.keys().cloned().chain(pointers).collect();
        self.statement(format!("return ({}) % 83;", terms.join(" + ")));
        let parameters: Vec<_> = (0..arguments.len()).map(|at| format!("int p{at}")).collect();
        let (parameters, body) = (parameters.join(", "), self.open.pop().unwrap().lines.join("\n"));
        self.written.text += &format!("int f{number}({parameters}) {{\n{body}\n}}\n");
        numbers.values().sum::<i32>() % 83
    }

    fn call_next(&mut self) {
        let ((name, old), count) = (self.number(), 1 + self.below(9));
        let (names, values): (Vec<_>, Vec<_>) = (0..count).map(|_| self.number()).unzip();
        self.statement(format!("{name} = f{}({}) + {name};", self.open.len(), names.join(", ")));
        let result = self.function(values);
        self.set(name, result + old);
    }

    fn scalar(&mut self, step: usize) {
        let ((name, value), constant) = (self.number(), self.below(50) as i32);
        self.statement(format!("int v{step} = ({name} + {constant}) % 97;"));
        self.set(format!("v{step}"), (value + constant) % 97);
    }

    fn assignment(&mut self) {
        let ((left, a), (right, b)) = (self.number(), self.number());
        self.statement(format!("{left} = ({right} + {left} + 7) % 89;"));
        self.set(left, (a + b + 7) % 89);
    }

    fn array(&mut self, name: String) {
        let ((left, a), (right, b)) = (self.number(), self.number());
        self.statement(format!("int {name}[3] = {{{left}, 9, {right}}};"));
        for (index, value) in [a, 9, b].into_iter().enumerate() {
            self.set(format!("{name}[{index}]"), value);
        }
    }

    /// Whichever way the stack grows, the end of one of the arrays is the start of the other.
    fn pointers(&mut self, step: usize) {
        let arrays = [format!("a{step}"), format!("b{step}")];
        arrays.iter().for_each(|name| self.array(name.clone()));
        for array in arrays {
            let (start, end) = (format!("start_{array}"), format!("end_{array}"));
            self.statement(format!("int *{start} = {array};"));
            self.call().pointers.insert(start.clone(), format!("&{array}[0]"));
            self.statement(format!("int *{end} = {start} + 3;"));
            self.call().pointers.insert(end, format!("&{array}[3]"));
        }
    }

    fn variable_array(&mut self, step: usize) {
        let (name, value) = self.number();
        self.statement(format!("int w{step}[1 + {name} % 4];"));
        self.statement(format!("w{step}[{name} % 4] = {name};"));
        self.set(format!("w{step}[{}]", value % 4), value);
    }

    fn set_on_one_path(&mut self, step: usize) {
        let (name, value) = self.number();
        self.line(format!("{{ int x{step}; if ({name} % 2) x{step} = 11;"));
        if value % 2 == 1 {
            self.set(format!("x{step}"), 11);
        }
        self.statement(format!("{name} = {name} + 1;"));
        self.line("}".into());
        self.set(name, value + 1);
        self.call().numbers.remove(&format!("x{step}"));
    }

    /// Each round has locals of its own, and sets only some of them.
    fn rounds(&mut self) {
        let ((name, value), chosen) = (self.number(), self.below(2) as i32);
        self.line("for (int r = 0; r < 3; r++) { int maybe, part[3];".into());
        self.line(format!("if (r == {chosen}) maybe = 12; part[r] = {name};"));
        self.line(format!("int late = {name}++; {STOP}"));
        self.line("}".into());
        for round in 0..3 {
            let outside = self.call().numbers.clone();
            self.set("r", round);
            self.set(format!("part[{round}]"), value + round);
            if round == chosen {
                self.set("maybe", 12);
            }
            self.stop();
            self.call().numbers = outside;
            self.set(&name, value + round + 1);
        }
    }
}
