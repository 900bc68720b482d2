//! `break`, `continue`, `goto` and `switch`. A jump frees the variable-length arrays that it
//! leaves behind, and may not enter the scope of one.

use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::operand::Typed;
use super::state::{Exits, Jumps, Named, Place};
use crate::ast::{Case, Expression, Switch};
use crate::bytes::Use;
use crate::ctype::CType;
use crate::failure::Fallible;
use crate::ir::{Connective, Kind, Label, Relation, Step, Value};
use crate::limits;
use crate::token::Token;

impl Jumps {
    pub fn inside_value() -> Self {
        Self { is_inside_value: true, ..Self::default() }
    }

    /// Since when the newest of the first `count` arrays has been in scope.
    fn since(&self, count: usize) -> Option<usize> {
        Some(self.arrays.get(count.checked_sub(1)?)?.1)
    }
}

impl Lowerer<'_> {
    pub(super) fn in_block(&mut self, span: Span, lower: impl FnOnce(&mut Self)) {
        let arrays = self.frame.jumps.arrays.len();
        self.in_scope(lower);
        if let Some(&(mark, _)) = self.frame.jumps.arrays.get(arrays) {
            self.push_unwritten(span, Step::RestoreStack(mark));
            self.frame.jumps.arrays.truncate(arrays);
        }
    }

    /// Comes before each variable-length array.
    pub(super) fn save_stack(&mut self, span: Span) {
        let mark = self.hidden("stack", &CType::int(), span);
        self.frame.jumps.arrays.push((mark, self.frame.body.len()));
        self.push(span, Step::SaveStack(mark));
    }

    fn jump_out(&mut self, target: Label, arrays: usize, span: Span) {
        if let Some(&(mark, _)) = self.frame.jumps.arrays.get(arrays) {
            self.push(span, Step::RestoreStack(mark));
        }
        self.push(span, Step::Jump(target));
    }

    pub(super) fn breakable(
        &mut self,
        next: Option<Label>,
        end: Label,
        lower: impl FnOnce(&mut Self),
    ) {
        self.frame.jumps.exits.push(Exits { next, end, arrays: self.frame.jumps.arrays.len() });
        lower(self);
        self.frame.jumps.exits.pop();
    }

    pub(super) fn leave(&mut self, is_continue: bool, span: Span) {
        let pick =
            |exits: &Exits| Some((if is_continue { exits.next? } else { exits.end }, exits.arrays));
        if let Some((target, arrays)) = self.frame.jumps.exits.iter().rev().find_map(pick) {
            self.jump_out(target, arrays, span);
        } else if self.refuse_jump_in_value(span).is_ok() {
            let message = match is_continue {
                true => "this `continue` is not inside a loop",
                false => "this `break` is not inside a loop or a `switch`",
            };
            self.error(span, message, "use `return` to leave a function");
        }
    }

    pub(super) fn refuse_jump_in_value(&mut self, span: Span) -> Fallible<()> {
        match self.frame.jumps.is_inside_value {
            true => Err(self.report(limits::lacks(span, "jumping into or out of `({ })`"))),
            false => Ok(()),
        }
    }

    fn mention(&mut self, name: &Token) -> &mut Named {
        let ([label], now) = (self.labels(["label"]), self.frame.body.len());
        let new = || Named { label, first: (name.clone(), now), place: None };
        self.frame.jumps.labels.entry(name.text.clone()).or_insert_with(new)
    }

    pub(super) fn label(&mut self, name: &Token) {
        if self.refuse_jump_in_value(name.span).is_err() {
            return;
        }
        let (position, arrays) = (self.frame.body.len(), self.frame.jumps.arrays.len());
        let newest_array = self.frame.jumps.since(arrays);
        let named = self.mention(name);
        let (label, (first, first_time)) = (named.label, named.first.clone());
        if named.place.replace(Place { position, arrays, newest_array }).is_some() {
            self.refuse(name.span, format!("the label {} is defined twice", name.quoted()));
        } else if newest_array.is_some_and(|since| since > first_time) {
            self.enters_array(first.span);
        }
        self.push(name.span, Step::Label(label));
    }

    fn enters_array(&mut self, span: Span) {
        let help = "put the array in a block of its own";
        self.error(span, "this jumps past the declaration of a variable-length array", help);
    }

    pub(super) fn goto(&mut self, name: &Token, span: Span) -> Fallible<()> {
        self.refuse_jump_in_value(span)?;
        let named = self.mention(name);
        let (label, mut kept) = (named.label, usize::MAX);
        if let Some(Place { position, arrays, newest_array }) = named.place {
            self.frame.body[position].step = Step::LoopStart(label);
            kept = arrays;
            if self.frame.jumps.since(arrays) != newest_array {
                self.enters_array(span);
            }
        }
        self.jump_out(label, kept, span);
        Ok(())
    }

    pub(super) fn check_labels(&mut self) {
        let labels = std::mem::take(&mut self.frame.jumps.labels);
        for Named { first: (name, _), .. } in labels.values().filter(|it| it.place.is_none()) {
            if !self.unit.skipped_names.contains(&name.text) {
                let word = syntax::Token { text: &name.text, span: name.span };
                self.report(Diagnostic::unknown("label", word, labels.keys()));
            }
        }
    }

    /// One test for each case, in their order.
    pub(super) fn switch(&mut self, switch: &Switch, span: Span) {
        let [end] = self.labels(["endswitch"]);
        let mut labels = Vec::new();
        for case in &switch.cases {
            labels.extend(self.labels([if matches!(case, Case::Default(_)) {
                "default"
            } else {
                "case"
            }]));
        }
        _ = self.as_statement(|lowerer| lowerer.dispatch(switch, &labels, end));
        self.frame.jumps.switches.push((labels, self.frame.jumps.arrays.len()));
        self.breakable(None, end, |lowerer| lowerer.statement(&switch.body));
        self.frame.jumps.switches.pop();
        self.push(span, Step::Label(end));
    }

    fn dispatch(&mut self, switch: &Switch, labels: &[Label], end: Label) -> Fallible<()> {
        let (span, mut steps) = (switch.value.span, Vec::new());
        let mut value = self.integer(&switch.value)?;
        self.note_on(value.ty.node, Use::Number, span);
        if !value.value.is_plain() {
            value = self.set_aside(value, span, &mut steps);
        }
        let (mut ranges, mut default) = (Vec::new(), None);
        for (case, &target) in switch.cases.iter().zip(labels) {
            let (low, high) = match case {
                Case::Value(only) => (only, only),
                Case::Range(low, high) => (low, high),
                Case::Default(span) => {
                    if default.replace(target).is_some() {
                        self.refuse(*span, "this `switch` has a `default` already");
                    }
                    continue;
                }
            };
            if let Ok((condition, range)) = self.case_test(&value, low, high) {
                ranges.push((range, low.span));
                steps.push(Step::Branch { condition, when: true, target });
            }
        }
        ranges.sort();
        for pair in ranges.windows(2).filter(|pair| pair[0].0.1 >= pair[1].0.0) {
            let error = Diagnostic::new(
                pair[1].1,
                format!("this `switch` has two cases for {}", pair[1].0.0),
            );
            self.report(error.label(pair[0].1, "the other"));
        }
        steps.push(Step::Jump(default.unwrap_or(end)));
        self.push_all(span, steps);
        Ok(())
    }

    fn case_test(
        &mut self,
        value: &Typed,
        low: &Expression,
        high: &Expression,
    ) -> Fallible<(Value, (i128, i128))> {
        let mut bound = |written: &Expression, relation| {
            self.constant_expression(written, "a `case`")?;
            let bound = self.assigned(written, &value.ty)?;
            let number = self.integer_constant(&bound).unwrap_or(0);
            Ok((self.compare(relation, value.clone(), bound, written.span)?.value, number))
        };
        if std::ptr::eq(low, high) {
            let (test, number) = bound(low, Relation::Equal)?;
            return Ok((test, (number, number)));
        }
        let ((above, low), (below, high)) =
            (bound(low, Relation::GreaterOrEqual)?, bound(high, Relation::LessOrEqual)?);
        Ok((Kind::Logical(Connective::And, vec![above, below]).into(), (low, high)))
    }

    pub(super) fn case(&mut self, index: usize, span: Span) {
        let Some((labels, arrays)) = self.frame.jumps.switches.last() else {
            _ = self.refuse_jump_in_value(span);
            return;
        };
        let (label, passes_array) = (labels[index], *arrays < self.frame.jumps.arrays.len());
        if passes_array {
            self.enters_array(span);
        }
        self.push(span, Step::Label(label));
    }
}
