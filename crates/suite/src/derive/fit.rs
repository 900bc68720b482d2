//! Changes a built-in convention to say what a run has shown, and nothing else.

use machine::convention::{Key, Order, Party, PointsAt, Region, ResultPlace};
use machine::{Convention, Register};

use super::grounds::Grounds;
use super::roles::Roles;
use super::seen::Seen;

pub struct Fit<'a> {
    pub convention: Convention,
    pub grounds: Grounds,
    seen: &'a Seen,
}

impl<'a> Fit<'a> {
    pub fn new(base: &Convention, seen: &'a Seen) -> Self {
        let mut fit = Self { convention: base.clone(), grounds: Grounds::default(), seen };
        if base.platform.choices.contains(&Key::Preserved) {
            fit.stack_result();
            Roles::fit(&mut fit.convention, &mut fit.grounds, seen);
        }
        if base.platform.choices.contains(&Key::StackPointer) {
            fit.stack_pointer();
            fit.stack_arguments();
            fit.frame();
        }
        fit
    }

    fn stack_result(&mut self) {
        let (seen, it) = (self.seen, &mut self.convention);
        let Some(result) = seen.stack_result else { return };
        let may_push = it.platform.words_at_return != Some(0);
        it.result = if may_push && (result.replaces_argument || seen.has_pushed) {
            ResultPlace::Pushed
        } else if may_push && !result.is_under_argument && seen.pops_at.is_none() {
            ResultPlace::SlotAfterArguments
        } else {
            ResultPlace::SlotBeforeArguments
        };
        self.grounds.show([Key::Result]);
    }

    fn stack_pointer(&mut self) {
        let (seen, it) = (self.seen, &mut self.convention);
        let skips_a_word = seen.first_argument_word() == Some(1)
            && it.argument_registers.is_empty()
            && seen.stack_result.is_none();
        let saves_in_top = !((seen.saved_in_top & seen.restored) - it.arguments()).is_empty();
        if seen.top_is_used {
            it.stack.points_at = PointsAt::LastUsed;
        } else if seen.top_is_free || saves_in_top || skips_a_word {
            it.stack.points_at = PointsAt::FirstFree;
        } else {
            return;
        }
        self.grounds.show([Key::StackPointer]);
    }

    fn stack_arguments(&mut self) {
        let (seen, it) = (self.seen, &mut self.convention);
        let replaces_argument = seen.stack_result.is_some_and(|it| it.replaces_argument);
        if seen.pops_at.is_some() || replaces_argument {
            it.removes_arguments = Party::Callee;
            self.grounds.show([Key::RemovesArguments]);
        } else if !seen.argument_words.is_empty() {
            it.removes_arguments = Party::Caller;
            self.grounds.show([Key::RemovesArguments]);
        } else if it.result == ResultPlace::SlotAfterArguments {
            it.removes_arguments = Party::Caller;
        }

        let registers = it.argument_registers.len() as i64;
        let nearest = i64::from(it.stack.points_at == PointsAt::FirstFree)
            + i64::from(it.result == ResultPlace::SlotAfterArguments);
        let home_space = match seen.first_word_of_longest() {
            _ if registers == 0 => Some(false),
            Some(word) => Some(word - nearest >= registers),
            None if seen.caller_pushes_pointer => None,
            None => seen.pops_at.map(|_| true),
        };
        self.grounds.show(home_space.filter(|_| registers > 0).map(|_| Key::HomeSpace));
        it.home_space = home_space.unwrap_or(it.home_space);

        if it.home_space {
            it.push_order = Order::LastToFirst;
            self.grounds.show(home_space.map(|_| Key::PushOrder));
        } else if let Some(order) = reading_order(seen) {
            it.push_order = order;
        }
    }

    fn frame(&mut self) {
        let (seen, it) = (self.seen, &mut self.convention);
        let Some(frame) = &seen.frame else { return };
        let pointer = it.frame_pointers[0].register;
        let is_pushed = seen.caller_pushes_pointer && it.removes_arguments == Party::Callee;
        it.caller_pushes = if is_pushed { vec![pointer] } else { Vec::new() };
        it.frame_pointer_offset = frame.pointer_offset.unwrap_or(0);
        self.grounds.show([Key::FramePointer]);
        if is_pushed || it.removes_arguments == Party::Caller {
            self.grounds.show([Key::CallerPushes]);
        }
        if frame.pointer_offset.is_none() {
            it.frame_pointers[0].reaches = Region::FrameIfSet;
            return it.callee_pushes.clear();
        }
        it.frame_pointers[0].reaches = Region::Frame;
        self.grounds.show([Key::FramePointerOffset]);
        if seen.functions.len() < 2 {
            self.grounds.doubt(Key::FramePointer, "only one function is called, and it sets one");
        }

        let first = -i64::from(it.stack.points_at == PointsAt::LastUsed);
        let saved_in = |word| frame.saves.iter().find(|save| save.0 == word).map(|save| save.1);
        let mut pushes: Vec<_> = (0..)
            .map_while(|count| saved_in(first - count))
            .take_while(|&saved| it.given_back().contains(saved))
            .take_while(|saved| !it.caller_pushes.contains(saved))
            .collect();
        // What follows the linkage is each function's own business.
        let is_link = |&saved: &Register| saved == pointer || !it.preserved.contains(saved);
        pushes.truncate(pushes.iter().rposition(is_link).map_or(0, |last| last + 1));
        it.callee_pushes = pushes;
    }
}

/// No run shows which argument is the first. But functions tend to read theirs in order, so that
/// is the guess where all those with three or more agree.
fn reading_order(seen: &Seen) -> Option<Order> {
    let telling = || seen.argument_words.values().filter(|words| words.len() >= 3);
    telling().next()?;
    if telling().all(|words| words.is_sorted()) {
        Some(Order::LastToFirst)
    } else {
        telling().all(|words| words.iter().rev().is_sorted()).then_some(Order::FirstToLast)
    }
}
