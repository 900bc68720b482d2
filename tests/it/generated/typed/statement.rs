//! Declarations and statements.

use super::writer::{Variable, Writer};
use crate::generated::types::{CHAR, Kind, SHORT, Scalar, Type};

impl Writer {
    pub fn print(&mut self, ty: &Type, name: &str) {
        let (mut format, mut arguments) = (String::new(), String::new());
        for (part, scalar) in ty.scalars(name).into_iter().take(6) {
            let plain = scalar.format();
            if scalar.is_floating() {
                format += self.random.pick(&["%.17g ", "%a ", "%12.4e ", "%g ", "%+.3f "]);
                arguments += &format!(", number({part})");
            } else {
                let flags = self.random.pick(&["%", "%", "%", "%-7", "%05"]);
                format += &(plain.replace('%', flags) + " ");
                arguments += &format!(", {part}");
            }
        }
        self.line(format!("printf(\"{}\\n\"{arguments});", format.trim_end()));
    }

    /// At a `depth` of 0 its first value is constant.
    pub fn variable(&mut self, storage: &str, depth: i32) {
        let mut ty = self.any_type();
        for _ in 0..self.random.pick(&[0, 0, 0, 1, 1, 2]) {
            ty = Type::Array(ty.into(), self.random.between(1, 3));
        }
        let value = match ty {
            Type::Record(_) if depth > 0 => self.value(&ty, depth),
            _ => self.initialiser(&ty, depth - 1),
        };
        let name = self.new_name("v");
        self.line(format!("{storage}{} = {value};", ty.declare(&name)));
        self.variables.push(Variable { name, ty, is_writable: true });
    }

    pub fn statements(&mut self, most: i32) {
        for _ in 0..self.random.between(1, most) {
            if self.size_left > 0 {
                self.size_left -= 2;
                self.statement();
            }
        }
    }

    fn inner(&mut self, head: &str) {
        self.block(head, |writer| writer.statements(2));
    }

    fn statement(&mut self) {
        match self.random.between(0, 22) {
            0..=2 => self.variable("", 3),
            3 if self.has_effects => self.variable("static ", 0),
            4 => {
                let (ty, name) = (self.any_type(), self.new_name("q"));
                let address = self.address(&ty, true);
                self.line(format!("{} = {address};", ty.declare(&format!("*{name}"))));
                self.variables.push(Variable { name: format!("(*{name})"), ty, is_writable: true });
            }
            5 => {
                let test = self.any(2).0;
                self.inner(&format!("if ({test})"));
                self.inner("else");
            }
            6 => self.switch(),
            7 => {
                let (test, label) = (self.any(2).0, self.new_name("over"));
                self.line(format!("if ({test}) goto {label};"));
                self.inner("");
                self.line(format!("{label}:;"));
            }
            8 | 9 if self.repeats <= 3 => self.repetition(),
            10 | 11 if self.repeats <= 3 => self.block("", Self::allocation),
            12 => self.block("", Self::strings),
            13 | 14 if self.has_effects => {
                let (value, scalar) = self.any(4);
                self.print(&Type::Scalar(scalar), &value);
            }
            15 if self.has_effects
                && let Some(callee) = self.callee(|it| it.is_none()) =>
            {
                let call = self.call(&callee, 2);
                self.line(call + ";");
            }
            16..=18 => self.block("", Self::idiom),
            _ => self.assignment(),
        }
    }

    pub fn assignment(&mut self) {
        let Some((place, ty)) = self.place(true, |ty| !matches!(ty, Type::Array(..))) else {
            return self.variable("", 3);
        };
        let change = match ty {
            Type::Scalar(scalar) if self.random.one_in(2) => self.change(scalar),
            _ => format!(" = {}", self.value(&ty, 3)),
        };
        self.line(format!("{place}{change};"));
    }

    /// What follows a place in a compound assignment that cannot overflow.
    fn change(&mut self, scalar: Scalar) -> String {
        let wraps = scalar.kind != Kind::Signed || scalar.bits < 32;
        let operator = self.random.pick(&["+=", "-=", "*="]);
        match self.random.between(0, 4) {
            0 if wraps => self.random.pick(&["++", "--"]).into(),
            _ if scalar.is_floating() => format!(" {operator} {}", self.any(2).0),
            1 if wraps => format!(" {operator} {}", self.exactly(CHAR, 2)),
            2 => format!(" {} {}", self.random.pick(&["/=", "%="]), self.divisor(scalar, 1)),
            3 => format!(" >>= {} & 7", self.integer(1)),
            _ => format!(" {} {}", self.random.pick(&["&=", "|=", "^="]), self.integer(2)),
        }
    }

    fn switch(&mut self) {
        let selector = self.integer(2);
        let labels = vec!["case 0:", "case 1:", "case 2: case 5:", "case 4 + 3:", "default:"];
        let labels = self.random.shuffled(labels);
        self.block(&format!("switch ({selector} & 7)"), |writer| {
            for label in &labels[..writer.random.between(1, 4) as usize] {
                writer.inner(label);
                if !writer.random.one_in(3) {
                    writer.line("break;");
                }
            }
        });
    }

    fn repetition(&mut self) {
        let (name, times) = (self.new_name("i"), self.random.between(1, 3));
        let counter = Variable { name: name.clone(), ty: Type::Scalar(SHORT), is_writable: false };
        let jumps = self.random.one_in(3);
        let head = match jumps {
            true => format!("short {name} = 0; again_{name}:"),
            false => format!("for (short {name} = 0; {name} < {times}; {name}++)"),
        };
        self.repeats *= times;
        self.block(&head, |writer| {
            writer.variables.push(counter);
            writer.statements(3);
        });
        self.repeats /= times;
        if jumps {
            self.line(format!("if (++{name} < {times}) goto again_{name};"));
        }
    }

    /// An array whose length is found as the program runs, in one of the three ways to get one.
    fn allocation(&mut self) {
        let (ty, name, extra) = (self.any_type(), self.new_name("a"), self.integer(1));
        self.line(format!("int n = 2 + ({extra} & 3);"));
        let allocator = self.random.pick(&["", "", "alloca", "malloc"]);
        let pointer = ty.declare(&format!("*{name}"));
        self.line(match allocator {
            "" => ty.declare(&format!("{name}[n]")) + ";",
            _ => format!("{pointer} = {allocator}(n * sizeof *{name});"),
        });
        let value = self.value(&ty, 1);
        self.line(format!("for (int k = 0; k < n; k++) {name}[k] = {value};"));
        let array = Type::Array(ty.clone().into(), 1);
        self.variables.push(Variable { name: name.clone(), ty: array, is_writable: true });
        self.line(format!("{} = {name} + n - 1;", ty.declare(&format!("*{name}_last"))));
        let last = format!("(*{name}_last)");
        self.variables.push(Variable { name: last.clone(), ty: ty.clone(), is_writable: true });
        self.statements(3);
        if self.has_effects {
            self.print(&ty, &last);
        }
        if allocator == "malloc" {
            self.line(format!("free({name});"));
        }
    }

    fn strings(&mut self) {
        let (number, start) = (self.exactly(SHORT, 1), self.random.between(0, 3));
        self.line("char text[24] = \"a\\tb\"; short back = 0;");
        self.line(format!(
            "sprintf(text + strlen(text), \"%d %s\", {number}, \"wxyz\" + {start});"
        ));
        self.line("sscanf(strchr(text, 'b') + 1, \"%hd\", &back);");
        if self.has_effects {
            self.line("printf(\"%s|%c|%d\\n\", text, text[3], back);");
        }
        self.variables.push(Variable {
            name: "back".into(),
            ty: Type::Scalar(SHORT),
            is_writable: true,
        });
        self.assignment();
    }
}
