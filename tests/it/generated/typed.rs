//! Makes C programs of all types, which are well defined and end, by construction:
//!
//! - Arithmetic that could overflow is unsigned, and then converted.
//! - Expressions have no effects. They call only functions that change nothing outside themselves.
//! - Loops count to a constant, and a function calls only earlier ones.

mod expression;
mod idioms;
mod statement;
mod writer;

use super::generator::Program;
use super::types::{Needs, Record, Scalar, Type};
use writer::{Function, Parameter, Variable, Writer};

const HEADERS: [&str; 6] = ["ctype.h", "math.h", "stdarg.h", "stdio.h", "stdlib.h", "string.h"];

/// A conversion that is out of range is undefined, and hosts differ in the sign of a NaN.
const FLOATING_HELPERS: &str = "\
static int whole(double x) { return x > -1e9 && x < 1e9 ? x : 7; }
static long long wide(double x) { return x > -1e18 && x < 1e18 ? x : 9; }
static double number(double x) { return x == x ? x : 0.5; }";

pub fn generate(seed: u64, needs: Needs) -> Program {
    let mut writer = Writer::new(seed, needs);
    for header in HEADERS {
        writer.line(format!("#include <{header}>"));
    }
    writer.line("#define MIX(sum, value) ((sum) = (sum) * 31U + (unsigned short)(value))");
    writer.line(idioms::HELPERS);
    if needs == Needs::Bytes {
        writer.line(FLOATING_HELPERS);
    }
    for _ in 0..writer.random.between(1, 3) {
        let record = Record::any(needs, &writer.records, &mut writer.random);
        writer.text += &record.definition();
        writer.records.push(record);
    }
    for _ in 0..3 {
        writer.variable("", 0);
    }
    for number in 0..writer.random.between(2, 4) {
        writer.function(format!("f{number}"));
    }
    writer.main();
    Program { text: writer.text, input: String::new() }
}

impl Writer {
    fn function(&mut self, name: String) {
        let result = (!self.random.one_in(4)).then(|| self.any_type());
        let most = self.random.pick(&[2, 4, 10]);
        let mut parameters = Vec::new();
        for _ in 0..self.random.between(0, most) {
            parameters.push(Parameter { ty: self.any_type(), is_pointer: self.random.one_in(6) });
        }
        let mut extras = Vec::new();
        if self.random.one_in(4) {
            let last = Type::Scalar(Scalar::any(self.needs, &mut self.random).promoted());
            // An `int` would make the program depend on its width.
            let last = if self.needs == Needs::Nothing { self.records[0].clone() } else { last };
            parameters.push(Parameter { ty: last, is_pointer: false });
            extras.extend((0..self.random.between(1, 4)).map(|_| self.any_type()));
        }
        let function = Function { name, result, parameters, extras };
        self.begin(function.result.is_none(), 3, 40);
        let storage = self.random.pick(&["", "static "]);
        self.block(&format!("{storage}{}", function.declare(&function.name)), |writer| {
            writer.enter(&function);
            writer.statements(4);
            writer.leave(&function);
        });
        let pointer = function.declare(&format!("(*{}_table[2])", function.name));
        self.line(format!("{pointer} = {{{0}, &{0}}};", function.name));
        self.functions.push(function);
    }

    fn enter(&mut self, function: &Function) {
        for global in &mut self.variables {
            global.is_writable = self.has_effects;
        }
        for (index, Parameter { ty, is_pointer }) in function.parameters.iter().enumerate() {
            let name = if *is_pointer { format!("(*p{index})") } else { format!("p{index}") };
            let is_writable = self.has_effects || !is_pointer;
            self.variables.push(Variable { name, ty: ty.clone(), is_writable });
        }
        if function.extras.is_empty() {
            return;
        }
        self.line(format!("va_list rest; va_start(rest, p{});", function.parameters.len() - 1));
        for ty in &function.extras {
            let passed =
                if let Type::Scalar(it) = ty { Type::Scalar(it.promoted()) } else { ty.clone() };
            self.declare(ty, &format!("va_arg(rest, {})", passed.declare("")));
        }
        self.line("va_end(rest);");
    }

    /// What it prints or returns depends on every parameter, so that a wrong one shows.
    fn leave(&mut self, function: &Function) {
        let own = self.variables[3..].to_vec();
        let Some(ty) = &function.result else {
            return own.iter().for_each(|variable| self.print(&variable.ty, &variable.name));
        };
        self.line("unsigned short sum = 0;");
        for variable in own {
            let scalars = variable.ty.scalars(&variable.name);
            let (part, scalar) = self.random.pick(&scalars);
            self.line(format!("MIX(sum, {});", self.integral(part, scalar)));
        }
        let value = self.initialiser(ty, 1);
        let name = self.declare(ty, &value);
        let (part, _) = self.random.pick(&ty.scalars(&name));
        self.line(format!("{part} = sum;"));
        self.line(format!("return {name};"));
    }

    /// Calls every function, and prints every variable.
    fn main(&mut self) {
        self.begin(true, 8, 80);
        self.block("int main(void)", |writer| {
            writer.statements(6);
            for function in writer.functions.clone() {
                writer.size_left = 15;
                let call = writer.call(&function, 1);
                match &function.result {
                    Some(ty) => _ = writer.declare(ty, &call),
                    None => writer.line(call + ";"),
                }
            }
            for variable in writer.variables.clone() {
                writer.print(&variable.ty, &variable.name);
            }
            writer.line("return 0;");
        });
    }
}
