//! Macros. An expansion goes back in front of the text that is still to be read, and its macro is
//! switched off until all of it has been read, so that no macro expands for ever.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use convention::Layout;
use syntax::{Diagnostic, Sources, Span, text};

use super::predefined::predefined;
use crate::limits::{self, MAX_NESTING, MAX_TOKENS};
use crate::token::{self, Kind, Token};

#[derive(Default)]
pub struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    /// What `#pragma push_macro` has put away.
    saved: HashMap<String, Vec<Option<Rc<Macro>>>>,
    pub numbering: Numbering,
    counter: u32,
    tokens_spent: usize,
    depth: u32,
    /// In an `#if`, `defined` is an operator.
    is_in_condition: bool,
}

/// What `#line` has said.
#[derive(Default)]
pub struct Numbering {
    pub shift: i64,
    pub file: Option<Token>,
}

#[derive(Default)]
struct Macro {
    /// None if it takes no brackets. `...` is called `__VA_ARGS__`.
    parameters: Option<HashMap<Rc<str>, usize>>,
    is_variadic: bool,
    body: Vec<Token>,
    is_expanding: Cell<bool>,
}

/// What is still to be read, the next last.
struct Input(Vec<Pending>);

enum Pending {
    Token(Token),
    EndOf(Rc<Macro>),
}

impl Input {
    fn next(&mut self) -> Option<Token> {
        loop {
            match self.0.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(finished) => finished.is_expanding.set(false),
            }
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        let Some(token) = self.next() else { return false };
        let is_there = token.is(text);
        if !is_there {
            self.0.push(Pending::Token(token));
        }
        is_there
    }
}

impl Macros {
    pub fn new(layout: Layout) -> Self {
        let mut macros = Self::default();
        for &(name, value) in predefined(layout) {
            let body = token::lex_at(value, Span::default());
            macros.defined.insert(name.into(), Rc::new(Macro { body, ..Macro::default() }));
        }
        macros
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
            || matches!(name, "__LINE__" | "__FILE__" | "__COUNTER__" | "__has_include")
    }

    /// `rest` is what follows the name. Gives a warning if the name meant something else.
    pub fn define(
        &mut self,
        name: &Token,
        rest: &[Token],
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let mut new = Macro::default();
        let has_parameters =
            rest.first().is_some_and(|first| first.is("(") && !first.follows_blank);
        new.body = if has_parameters { new.read_parameters(rest)? } else { rest }.to_vec();
        if let Some(paste) =
            new.body.first().into_iter().chain(new.body.last()).find(|it| it.is("##"))
        {
            return Err(Diagnostic::new(paste.span, "`##` needs something on both sides"));
        }
        let is_stray = |(index, token): &(usize, &Token)| {
            let next = new.body.get(index + 1);
            token.is("#") && has_parameters && next.and_then(|it| new.parameter(it)).is_none()
        };
        if let Some((_, stray)) = new.body.iter().enumerate().find(is_stray) {
            return Err(Diagnostic::new(stray.span, "a parameter must follow this `#`"));
        }
        let meaning = spell(&new.body);
        let old = self.defined.insert(name.text.clone(), Rc::new(new));
        let message = || format!("the macro {} is defined again, differently", name.quoted());
        let differs = old.is_some_and(|old| spell(&old.body) != meaning);
        Ok(differs.then(|| Diagnostic::new(name.span, message()).help("`#undef` it first")))
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn save(&mut self, quoted_name: &Token) {
        let name = quoted_name.text.trim_matches('"');
        self.saved.entry(name.into()).or_default().push(self.defined.get(name).cloned());
    }

    pub fn restore(&mut self, quoted_name: &Token) {
        let name = quoted_name.text.trim_matches('"');
        match self.saved.get_mut(name).and_then(Vec::pop) {
            Some(Some(old)) => _ = self.defined.insert(name.into(), old),
            Some(None) => self.undefine(name),
            None => {}
        }
    }

    /// Counts tokens against the limit. Each character of a string counts, since it will be data.
    pub fn spend(&mut self, tokens: &[Token], span: Span) -> Result<(), Diagnostic> {
        let cost = |token: &Token| match token.kind {
            Kind::String => token.text.len(),
            _ => token.text.len().div_ceil(16),
        };
        self.tokens_spent += tokens.iter().map(cost).sum::<usize>().max(1);
        if self.tokens_spent > MAX_TOKENS { Err(limits::too_long(span)) } else { Ok(()) }
    }

    pub fn expand_condition(
        &mut self,
        tokens: &[Token],
        sources: &Sources,
    ) -> Result<Vec<Token>, Diagnostic> {
        self.is_in_condition = true;
        let expanded = self.expand(tokens, sources);
        self.is_in_condition = false;
        expanded
    }

    pub fn expand(
        &mut self,
        tokens: &[Token],
        sources: &Sources,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut input = Input(tokens.iter().rev().cloned().map(Pending::Token).collect());
        let mut output = Vec::with_capacity(tokens.len());
        while let Some(token) = input.next() {
            if token.kind != Kind::Word || token.is_final {
                output.push(token);
                continue;
            }
            let Some(called) = self.defined.get(&token.text).cloned() else {
                output.extend(self.built_in(token, &mut input, sources)?);
                continue;
            };
            let is_final = called.is_expanding.get();
            if is_final || called.parameters.is_some() && !input.eat("(") {
                output.push(Token { is_final, ..token });
                continue;
            }
            let (arguments, span) = self.arguments(&called, &token, &mut input)?;
            let mut expansion = self.substitute(&called, &arguments, span, sources)?;
            if let Some(first) = expansion.first_mut() {
                (first.follows_blank, first.starts_line) = (token.follows_blank, token.starts_line);
            }
            called.is_expanding.set(true);
            input.0.push(Pending::EndOf(called));
            input.0.extend(expansion.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    /// What a word that is no macro stands for: mostly itself.
    fn built_in(
        &mut self,
        word: Token,
        input: &mut Input,
        sources: &Sources,
    ) -> Result<Option<Token>, Diagnostic> {
        let (kind, text) = match &*word.text {
            "__LINE__" => {
                let line = sources.line_number(word.span) as i64 + self.numbering.shift;
                (Kind::Number, line.to_string())
            }
            "__FILE__" => match &self.numbering.file {
                Some(file) => (file.kind, file.text.to_string()),
                None => {
                    (Kind::String, format!("\"{}\"", escape(sources.file(word.span.file).name())))
                }
            },
            "__COUNTER__" => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            "defined" if self.is_in_condition => {
                let name = operand(&word, input, Kind::Word, "the name of a macro")?;
                (Kind::Number, u8::from(self.is_defined(&name.text)).to_string())
            }
            "_Pragma" => return operand(&word, input, Kind::String, "a string").map(|_| None),
            // gcc's other name for a function of the library.
            name if let Some(function) = name.strip_prefix("__builtin_")
                && library::header_of(function).is_some_and(|header| header != "alloca.h") =>
            {
                (Kind::Word, function.into())
            }
            _ => return Ok(Some(word)),
        };
        Ok(Some(Token { kind, text: text.into(), ..word }))
    }

    /// Reads up to the closing bracket. Also gives the span of the whole use.
    fn arguments(
        &mut self,
        called: &Macro,
        name: &Token,
        input: &mut Input,
    ) -> Result<(Vec<Vec<Token>>, Span), Diagnostic> {
        let Some(parameters) = &called.parameters else { return Ok((Vec::new(), name.span)) };
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        let span = loop {
            let Some(mut token) = input.next() else {
                let message = format!("this use of the macro {} has no `)`", name.quoted());
                return Err(Diagnostic::new(name.span, message));
            };
            self.spend(std::slice::from_ref(&token), name.span)?;
            let takes_the_rest = called.is_variadic && arguments.len() + 1 == parameters.len();
            match &*token.text {
                ")" if depth == 0 => break name.span.to(token.span),
                "," if depth == 0 && !takes_the_rest => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                word => {
                    token.is_final |= self.defined.get(word).is_some_and(|it| it.is_expanding.get())
                }
            }
            argument.push(token);
        };
        if !(parameters.is_empty() && arguments.is_empty() && argument.is_empty()) {
            arguments.push(argument);
        }
        if called.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (wanted, given) =
                (text::count(parameters.len() as u64, "argument"), arguments.len());
            let message =
                format!("the macro {} takes {wanted}, but has {given} here", name.quoted());
            return Err(Diagnostic::new(span, message));
        }
        Ok((arguments, span))
    }

    /// The body with the arguments in it. The body's own tokens are placed at the use.
    fn substitute(
        &mut self,
        called: &Macro,
        arguments: &[Vec<Token>],
        span: Span,
        sources: &Sources,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let (mut output, mut body) = (Vec::<Token>::new(), called.body.iter().peekable());
        let (mut is_pasting, mut has_left_side) = (false, false);
        while let Some(token) = body.next() {
            if token.is("##") {
                is_pasting = true;
                continue;
            }
            let is_raw = is_pasting || body.peek().is_some_and(|next| next.is("##"));
            let mut piece = match called.parameter(token) {
                Some(index) if is_raw => arguments[index].clone(),
                Some(index) => match &expanded[index] {
                    Some(known) => known.clone(),
                    None => expanded[index]
                        .insert(self.expand_argument(&arguments[index], span, sources)?)
                        .clone(),
                },
                None if token.is("#")
                    && let Some(index) = body.peek().and_then(|next| called.parameter(next)) =>
                {
                    body.next();
                    vec![stringize(&arguments[index], span)]
                }
                None => vec![Token { span, ..token.clone() }],
            };
            self.spend(&piece, span)?;
            if let Some(first) = piece.first_mut() {
                (first.follows_blank, first.starts_line) = (token.follows_blank, false);
            }
            let has_right_side = !piece.is_empty();
            if is_pasting && has_left_side {
                let is_rest =
                    called.is_variadic && called.parameter(token) == Some(arguments.len() - 1);
                if is_rest && output.last().is_some_and(|left| left.is(",")) {
                    // In gcc, `, ## __VA_ARGS__` drops the comma if there is nothing to follow it.
                    output.pop_if(|_| !has_right_side);
                } else if let Some(left) = output.pop_if(|_| has_right_side) {
                    piece[0] = paste(&left, &piece[0], span)?;
                    self.spend(&piece[..1], span)?;
                }
            }
            has_left_side = has_right_side || is_pasting && has_left_side;
            is_pasting = false;
            output.extend(piece);
        }
        Ok(output)
    }

    fn expand_argument(
        &mut self,
        argument: &[Token],
        span: Span,
        sources: &Sources,
    ) -> Result<Vec<Token>, Diagnostic> {
        if self.depth == MAX_NESTING {
            return Err(limits::too_deep(span));
        }
        self.depth += 1;
        let expanded = self.expand(argument, sources);
        self.depth -= 1;
        expanded
    }
}

impl Macro {
    fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref()?.get(&token.text).copied()
    }

    /// Reads from `(` to `)`, and gives what follows.
    fn read_parameters<'t>(&mut self, tokens: &'t [Token]) -> Result<&'t [Token], Diagnostic> {
        let end = tokens.iter().position(|token| token.is(")"));
        let malformed = || {
            Diagnostic::new(
                tokens[0].span,
                "a macro's parameters are different names, between commas",
            )
            .help("if this bracket starts the macro's value, put a space before it")
        };
        let end = end.ok_or_else(malformed)?;
        let mut names = HashMap::new();
        for parameter in tokens[1..end].split(|token| token.is(",")).filter(|_| end > 1) {
            let name = match parameter {
                _ if self.is_variadic => return Err(malformed()),
                [dots] if dots.is("...") => "__VA_ARGS__".into(),
                [name] if name.kind == Kind::Word => name.text.clone(),
                [name, dots] if name.kind == Kind::Word && dots.is("...") => name.text.clone(),
                _ => return Err(malformed()),
            };
            self.is_variadic = parameter.iter().any(|token| token.is("..."));
            if names.insert(name, names.len()).is_some() {
                return Err(malformed());
            }
        }
        self.parameters = Some(names);
        Ok(&tokens[end + 1..])
    }
}

/// The one token after `operator`, in brackets or not.
fn operand(
    operator: &Token,
    input: &mut Input,
    kind: Kind,
    what: &str,
) -> Result<Token, Diagnostic> {
    let has_brackets = input.eat("(");
    match input.next() {
        Some(token) if token.kind == kind && (!has_brackets || input.eat(")")) => Ok(token),
        _ => Err(Diagnostic::new(operator.span, format!("{} needs {what}", operator.quoted()))),
    }
}

/// The tokens as text, with one space wherever there were blanks.
pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_blank && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn stringize(argument: &[Token], span: Span) -> Token {
    let mut tokens = argument.to_vec();
    for token in tokens.iter_mut().filter(|token| !token.is("\\")) {
        token.text = escape(&token.text).into();
    }
    Token::new(Kind::String, &format!("\"{}\"", spell(&tokens)), span)
}

fn paste(left: &Token, right: &Token, span: Span) -> Result<Token, Diagnostic> {
    match &token::lex_at(&format!("{}{}", left.text, right.text), span)[..] {
        [joined] => Ok(Token { follows_blank: left.follows_blank, ..joined.clone() }),
        _ => {
            let (left, right) = (left.quoted(), right.quoted());
            Err(Diagnostic::new(span, format!("`##` cannot make one token of {left} and {right}")))
        }
    }
}
