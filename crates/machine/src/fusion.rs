//! The fast path of every machine: common sequences of instructions take one dispatch.
//!
//! A backend lists its sequences in a table. Each becomes a function that calls the backend's own
//! `execute` once for each member. The members' shapes are constants there, so the compiler keeps
//! only the right arm, and no meaning is written twice. The function ends by calling that of the
//! next sequence, and the optimiser makes that call a jump.
//!
//! At anything unusual, such as a fault, a service or the end of the budget, the fast path stops
//! before that instruction, and leaves it to the backend's plain loop.

use std::hint::cold_path;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use seq_macro::seq;

use crate::Observer;
use crate::patterns::{LONGEST, Sequence};
pub use crate::patterns::{Pattern, Patterns};

/// The fast paths take much of a build's time. Set `CALLFRAME_NO_FUSION` to build without them.
pub const FUSES: bool = option_env!("CALLFRAME_NO_FUSION").is_none();

/// A machine while it runs on the fast path.
pub trait Fuse {
    type Instruction: Copy;
    /// What is settled about an instruction at compile time.
    type Shape: Copy + 'static;
    type Observer: Observer + ?Sized;

    const SEQUENCES: Patterns<Self::Shape>;
    /// Those of a checked run. Each is compiled with the checker in it, so there are fewer.
    const WATCHED: Patterns<Self::Shape>;

    fn fits(shape: Self::Shape, instruction: &Self::Instruction, is_watched: bool) -> bool;

    /// Whether a sequence may begin. One test here can spare its members many.
    #[inline(always)]
    fn is_ready(&self) -> bool {
        true
    }

    /// Announces the instruction at `position`, which fits `shape`, and carries it out with all its
    /// events. Or it declines, and has changed nothing.
    ///
    /// Inline it always, except in a debug build, which would then take minutes.
    fn step(
        &mut self,
        shape: Self::Shape,
        instruction: &Self::Instruction,
        position: usize,
    ) -> Option<Went>;

    /// What the jump that `step` has just made seems to be. A wrong guess only costs time.
    #[inline(always)]
    fn transfer(&self, _: Self::Shape, _: &Self::Instruction) -> Transfer {
        Transfer::Jump
    }

    fn observer(&mut self) -> &mut Self::Observer;
}

/// The guest's calls and returns become the host's. It then foresees where a return leads, and
/// need not wait for the address to come out of the guest's stack. That pays where a return
/// takes several instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Jump,
    Call,
    Return,
}

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Went {
    On,
    /// To this position in the code.
    To(usize),
}

/// A machine's count of steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    pub taken: u64,
    /// The count at which the present run must pause.
    pub limit: u64,
    /// Those that took no dispatch of their own. Only a debug build counts them.
    pub fused: u64,
}

impl Steps {
    #[inline]
    pub fn allow(&mut self, budget: u64) {
        self.limit = self.taken.saturating_add(budget);
    }

    #[inline]
    pub fn left(&self) -> u64 {
        self.limit - self.taken
    }
}

/// A program's instructions, as the fast path keeps them.
#[derive(Clone)]
pub struct Code<I>(Vec<Entry<I>>);

struct Entry<I> {
    instruction: I,
    /// The numbers of its handlers in a plain run and in an observed one. Each is worked out when
    /// control first arrives, so that code which never runs costs nothing.
    handlers: [AtomicU16; 2],
}

const UNKNOWN: u16 = 0;
const DECLINED: u16 = 1;
const FIRST_SEQUENCE: usize = 2;
const MOST_HANDLERS: usize = 1024;

/// A host foresees only so many returns. Deeper calls are mere jumps.
const DEEPEST: usize = 24;
/// So many steps run from handler to handler. It bounds their depth where calls stay calls.
const BURST: usize = if cfg!(any(debug_assertions, target_family = "wasm")) { 96 } else { 4096 };

impl<I> Entry<I> {
    fn new(instruction: I, handler: u16) -> Self {
        Self { instruction, handlers: [handler.into(), handler.into()] }
    }
}

impl<I: Clone> Clone for Entry<I> {
    fn clone(&self) -> Self {
        let handlers = self.handlers.each_ref().map(|handler| handler.load(Relaxed).into());
        Self { instruction: self.instruction.clone(), handlers }
    }
}

impl<I: Copy> Code<I> {
    pub fn new(instructions: impl IntoIterator<Item = I>) -> Self {
        let mut entries: Vec<_> =
            instructions.into_iter().map(|it| Entry::new(it, UNKNOWN)).collect();
        // Every sequence has something after it, if only this, which stops the fast path.
        entries.extend(entries.last().map(|last| Entry::new(last.instruction, DECLINED)));
        Self(entries)
    }

    pub fn get(&self, position: usize) -> Option<&I> {
        Some(&self.0.split_last()?.1.get(position)?.instruction)
    }

    /// Replaces an instruction that is there.
    pub fn set(&mut self, position: usize, instruction: I) {
        self.0[position].instruction = instruction;
        for entry in &mut self.0[position.saturating_sub(LONGEST)..=position] {
            *entry = Entry::new(entry.instruction, UNKNOWN);
        }
    }

    /// Runs `core` from `position` on, for as long as all is ordinary, and gives it back. If the
    /// observer wants a pause, no `steps` are left.
    #[inline(always)]
    pub fn run<F: Fuse<Instruction = I>, const IS_WATCHED: bool>(
        &self,
        core: F,
        position: &mut usize,
        steps: &mut Steps,
    ) -> F {
        Run::<F, IS_WATCHED> { core, code: &self.0, interruption: None, depth: 0, fused: 0 }
            .finish(position, steps)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Interruption {
    Declined,
    Paused,
}

struct Run<'a, F: Fuse, const IS_WATCHED: bool> {
    core: F,
    code: Rest<'a, F>,
    interruption: Option<Interruption>,
    /// How many of the calls in this burst are open.
    depth: usize,
    fused: u64,
}

/// The code from the next instruction on.
type Rest<'a, F> = &'a [Entry<<F as Fuse>::Instruction>];
/// How far from the end of the code the fast path stopped, and how many of its steps are left.
type End = (usize, usize);
type Handler<R, F> = fn(&mut R, Rest<F>, usize) -> End;

impl<F: Fuse, const IS_WATCHED: bool> Run<'_, F, IS_WATCHED> {
    const PATTERNS: Patterns<F::Shape> = if IS_WATCHED { F::WATCHED } else { F::SEQUENCES };

    /// A function that this does not keep is never compiled.
    const HANDLERS: [Handler<Self, F>; MOST_HANDLERS] = {
        let count = if FUSES { FIRST_SEQUENCE + Self::PATTERNS.count() } else { 0 };
        assert!(count <= MOST_HANDLERS, "a machine has too many sequences");
        seq!(N in 2..1024 {
            [Self::find, Self::stop, #(if N < count { Self::sequence::<N> } else { Self::stop },)*]
        })
    };

    #[inline(always)]
    fn finish(mut self, position: &mut usize, steps: &mut Steps) -> F {
        while FUSES {
            let allowed = steps.left().min(BURST as u64) as usize;
            self.depth = 0;
            let (to_the_end, left) = self.jump(*position, allowed);
            *position = self.code.len().wrapping_sub(to_the_end);
            steps.taken += (allowed - left) as u64;
            if self.interruption.is_some() || left == allowed {
                break;
            }
        }
        if self.interruption == Some(Interruption::Paused) {
            steps.allow(0);
        }
        steps.fused += self.fused;
        self.core
    }

    #[inline(always)]
    fn jump(&mut self, target: usize, left: usize) -> End {
        if target >= self.code.len() {
            cold_path();
            return self.end_at(target, left);
        }
        self.dispatch(&self.code[target..], left)
    }

    #[inline(always)]
    fn dispatch(&mut self, rest: Rest<F>, left: usize) -> End {
        let number = rest[0].handlers[usize::from(IS_WATCHED)].load(Relaxed);
        (&Self::HANDLERS)[usize::from(number) % MOST_HANDLERS](self, rest, left)
    }

    /// `rest` is what follows the call.
    #[inline(always)]
    fn call(&mut self, target: usize, rest: Rest<F>, left: usize) -> End {
        self.depth += 1;
        if self.depth > DEEPEST {
            return self.jump(target, left);
        }
        let (to_the_end, left) = self.jump(target, left);
        if to_the_end != rest.len() || self.interruption.is_some() {
            cold_path();
            return (to_the_end, left);
        }
        self.dispatch(rest, left)
    }

    #[inline(always)]
    fn leave(&mut self, target: usize, left: usize) -> End {
        let is_hosts_too = (1..=DEEPEST).contains(&self.depth);
        self.depth = self.depth.saturating_sub(1);
        if is_hosts_too { self.end_at(target, left) } else { self.jump(target, left) }
    }

    #[inline(always)]
    fn end_at(&self, position: usize, left: usize) -> End {
        (self.code.len().wrapping_sub(position), left)
    }

    fn stop(&mut self, rest: Rest<F>, left: usize) -> End {
        self.interruption = Some(Interruption::Declined);
        (rest.len(), left)
    }

    fn find(&mut self, rest: Rest<F>, left: usize) -> End {
        let fits = |shape, entry: &Entry<_>| F::fits(shape, &entry.instruction, IS_WATCHED);
        let found = Self::PATTERNS.find(&rest[..rest.len() - 1], fits);
        let number = found.map_or(DECLINED, |number| (FIRST_SEQUENCE + number) as u16);
        rest[0].handlers[usize::from(IS_WATCHED)].store(number, Relaxed);
        self.dispatch(rest, left)
    }

    /// A jump that is taken ends the sequence early.
    #[allow(clippy::identity_op, clippy::eq_op, reason = "`AT` is a literal")]
    fn sequence<const N: usize>(&mut self, rest: Rest<F>, left: usize) -> End {
        let length = const { Numbered::<F, IS_WATCHED, N>::SEQUENCE.length };
        if left < length || rest.len() <= length || !self.core.is_ready() {
            cold_path();
            return (rest.len(), left);
        }
        let start = self.code.len() - rest.len();
        seq!(AT in 0..32 {
            if const { AT < Numbered::<F, IS_WATCHED, N>::SEQUENCE.length } {
                let shape = const { Numbered::<F, IS_WATCHED, N>::SEQUENCE.members[AT] };
                let Some(went) = self.core.step(shape, &rest[AT].instruction, start + AT) else {
                    cold_path();
                    self.core.observer().withdraw();
                    self.interruption = Some(Interruption::Declined);
                    return (rest.len() - AT, left - AT);
                };
                if cfg!(debug_assertions) && AT > 0 {
                    self.fused += 1;
                }
                let left = left - (AT + 1);
                if self.core.observer().wants_pause() {
                    cold_path();
                    let next = if let Went::To(target) = went { target } else { start + AT + 1 };
                    self.interruption = Some(Interruption::Paused);
                    return self.end_at(next, left);
                }
                if let Went::To(target) = went {
                    return match self.core.transfer(shape, &rest[AT].instruction) {
                        Transfer::Jump => self.jump(target, left),
                        Transfer::Call => self.call(target, &rest[AT + 1..], left),
                        Transfer::Return => self.leave(target, left),
                    };
                }
            }
        });
        self.dispatch(&rest[length..], left - length)
    }
}

/// The sequence of handler `N`, which is so worked out only once.
struct Numbered<F, const IS_WATCHED: bool, const N: usize>(F);

impl<F: Fuse, const IS_WATCHED: bool, const N: usize> Numbered<F, IS_WATCHED, N> {
    const SEQUENCE: Sequence<F::Shape> =
        Run::<F, IS_WATCHED>::PATTERNS.sequence(N - FIRST_SEQUENCE);
}
