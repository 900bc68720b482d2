//! An instruction's operands: `[Rj] [=|@][number or symbol][(Ri)]`, or a register as the second.

use syntax::{Diagnostic, Diagnostics, Span, Token, parse_integer, text};

use super::statement::{first_word, is_name, is_separator, skip_separators};
use crate::instruction::{Form, Instruction, Mode, Opcode, Reg};

/// A second operand as it is written.
struct Operand<'a> {
    span: Span,
    /// 0 for `=x`, 1 for `x`, 2 for `@x`.
    fetches: u8,
    /// It is `Ri` or `@Ri`, which are fetched once less than `(Ri)` and `@(Ri)`.
    is_register: bool,
    ri: Option<Reg>,
    address: i16,
    symbol: Option<Token<'a>>,
}

/// The instruction, and the symbol that its address field waits for.
pub fn parse<'a>(
    opcode: Opcode,
    mnemonic: Token<'a>,
    operands: Token<'a>,
    warnings: &mut Diagnostics,
) -> Result<(Instruction, Option<Token<'a>>), Diagnostic> {
    if let Some(error) = Diagnostic::typographic(operands) {
        return Err(error);
    }
    let (form, (first, after_first)) = (opcode.form(), first_word(operands));
    let whole = mnemonic.span.to(operands.span);
    let misuse = |span, problem: &str| {
        Diagnostic::new(span, format!("`{opcode}` {problem}"))
            .help(format!("write it as in `{}`", example(opcode)))
    };
    let rj = first.text.parse::<Reg>().ok();
    if rj.is_none() && !matches!(form, Form::Bare | Form::Target) {
        return Err(match first.text {
            "" => misuse(whole, "has no operands"),
            _ if looks_like_register(first) => unknown_register(first),
            _ => misuse(first.span, "must start with a register"),
        });
    }
    let rest = skip_separators(if rj.is_some() { after_first } else { operands });
    let rj = rj.unwrap_or(Reg::R0);
    let mut instruction = Instruction { opcode, rj, mode: Mode::Direct, ri: None, address: 0 };
    if rest.text.is_empty() {
        match form {
            Form::Bare | Form::Register => {}
            Form::TwoRegisters if rj == Reg::Sp => {
                warnings.push(misuse(whole, "names no register to pop into, so this overwrites R0"))
            }
            Form::TwoRegisters => return Err(misuse(whole, "needs the stack and a register")),
            Form::Full => return Err(misuse(whole, "needs a second operand")),
            Form::Target | Form::RegisterAndTarget => {
                return Err(misuse(whole, "needs an address"));
            }
        }
        return Ok((instruction, None));
    }

    let Operand { span, fetches, is_register, ri, address, symbol } = operand(rest)?;
    match (form, fetches, is_register) {
        (Form::TwoRegisters, 1, true) => {}
        (Form::TwoRegisters, ..) => return Err(misuse(span, "can only pop into a register")),
        (_, 2, true) if opcode == Opcode::Store => {}
        (Form::Target | Form::RegisterAndTarget, 0, _) => {
            let problem = format!("`{opcode}` takes an address, not a constant");
            return Err(Diagnostic::new(span, problem).help("leave out the `=`"));
        }
        (Form::Target | Form::RegisterAndTarget, _, true) => {
            let ri = ri.unwrap_or(Reg::R0);
            let mut help = format!("`0({ri})` is the address that {ri} holds");
            if opcode == Opcode::Store {
                help += &format!(", and `LOAD {ri}, {rj}` copies a register");
            }
            let problem = format!("`{opcode}` takes an address, not a register");
            return Err(Diagnostic::new(span, problem).help(help));
        }
        _ => {}
    }
    let spared = u8::from(is_register) + u8::from(opcode.takes_address());
    instruction.mode = Mode::from_repr(fetches.saturating_sub(spared)).unwrap_or(Mode::Indirect);
    Ok((Instruction { ri: ri.and_then(Reg::as_index), address, ..instruction }, symbol))
}

fn operand(text: Token) -> Result<Operand, Diagnostic> {
    let (fetches, prefix) = match text.text.as_bytes() {
        [b'=', ..] => (0, 1),
        [b'@', ..] => (2, 1),
        _ => (1, 0),
    };
    let (base, rest) =
        skip_separators(text.split_at(prefix).1).split_while(|c| c != '(' && !is_separator(c));
    let (ri, rest) = index(skip_separators(rest))?;
    let span = text.span;
    let mut operand = Operand { span, fetches, is_register: false, ri, address: 0, symbol: None };
    if let Ok(register) = base.text.parse::<Reg>() {
        if ri.is_some() {
            return Err(Diagnostic::new(span, "an operand can have only one register")
                .help("add the two first, and then use `0(Ri)`"));
        }
        if fetches == 0 {
            return Err(Diagnostic::new(span, "a register is not a constant")
                .help(format!("`{register}`, without the `=`, is its value")));
        }
        (operand.is_register, operand.ri) = (true, Some(register));
    } else if let Some(number) = parse_integer(base.text) {
        operand.address = i16::try_from(number).map_err(|_| too_wide(base, None))?;
    } else if is_name(base.text) {
        operand.symbol = Some(base);
    } else if !base.text.is_empty() {
        let shown = text::excerpt(base.text, 40);
        return Err(Diagnostic::new(base.span, format!("`{shown}` is not a number or a symbol"))
            .help(NO_EXPRESSIONS));
    } else if ri.is_none() {
        return Err(Diagnostic::new(span, "a number or a symbol must follow this"));
    }
    match skip_separators(rest) {
        extra if extra.text.is_empty() => Ok(operand),
        extra => {
            let is_sum = extra.text.starts_with(['+', '-', '*']);
            Err(Diagnostic::new(extra.span, "there is text after the last operand")
                .help(if is_sum { NO_EXPRESSIONS } else { "a comment starts with `;`" }))
        }
    }
}

const NO_EXPRESSIONS: &str = "an operand has no arithmetic or characters: use an index register, as in `table(R1)`, or `EQU`";

/// The `(Ri)` that `text` may start with, and what follows it.
fn index(text: Token) -> Result<(Option<Reg>, Token), Diagnostic> {
    if !text.text.starts_with('(') {
        return Ok((None, text));
    }
    let (inside, rest) = text.split_at(1).1.split_while(|character| character != ')');
    if rest.text.is_empty() {
        return Err(Diagnostic::new(text.span, "this `(` is never closed"));
    }
    match inside.text.parse() {
        Ok(register) => Ok((Some(register), rest.split_at(1).1)),
        Err(_) if inside.trim().text.parse::<Reg>().is_ok() => {
            Err(Diagnostic::new(inside.span, "there can be no blanks inside the brackets"))
        }
        Err(_) => Err(unknown_register(inside)),
    }
}

/// For a number, or a symbol with this `value`, that the address field cannot hold.
pub fn too_wide(word: Token, value: Option<i64>) -> Diagnostic {
    let value = value.map_or(String::new(), |value| format!(", which is {value},"));
    let shown = text::excerpt(word.text, 40);
    Diagnostic::new(word.span, format!("`{shown}`{value} does not fit in an instruction"))
        .note(format!("an instruction holds {} to {}", i16::MIN, i16::MAX))
        .help("keep a larger number in memory with `DC`, and use it without `=`")
}

/// Whether `word` is a slip for a register, and not a second operand that stands first.
fn looks_like_register(word: Token) -> bool {
    let digits = word.text.strip_prefix(['r', 'R', '$']);
    digits.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
}

fn unknown_register(word: Token) -> Diagnostic {
    let (start, rest) = word.split_while(char::is_alphanumeric);
    if start.text.parse::<Reg>().is_ok() && rest.text.starts_with(['=', '@']) {
        return Diagnostic::new(word.span, "the operands have nothing between them")
            .help(format!("put a comma after `{}`", start.text));
    }
    Diagnostic::new(word.span, format!("unknown register `{}`", text::excerpt(word.text, 40)))
        .help("the registers are R0 to R7; SP is R6, and FP is R7")
}

fn example(opcode: Opcode) -> String {
    let operands = match (opcode, opcode.form()) {
        (Opcode::In, _) => "R1, =KBD",
        (Opcode::Out, _) => "R1, =CRT",
        (Opcode::Store, _) => "R1, x",
        (Opcode::Call, _) => "SP, function",
        (Opcode::Exit, _) => "SP, =2",
        (Opcode::Svc, _) => "SP, =HALT",
        (Opcode::Push | Opcode::Pop, _) => "SP, R1",
        (Opcode::Pushr | Opcode::Popr, _) => "SP",
        (_, Form::Register) => "R1",
        (_, Form::Target) => "label",
        (_, Form::RegisterAndTarget) => "R1, label",
        _ => "R1, =5",
    };
    format!("{opcode} {operands}")
}
