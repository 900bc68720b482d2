//! What a run's calls cost.

use crate::Monitor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs {
    pub calls: u64,
    /// The most calls that were open at once.
    pub max_depth: usize,
    /// Steps taken outside the main program.
    pub steps_in_calls: u64,
    /// The largest frame of any function, without temporaries if the function makes calls.
    pub frame_words: u64,
    pub peak_stack_words: u64,
    pub stack_reads: u64,
    pub stack_writes: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Meter {
    pub stack_reads: u64,
    pub stack_writes: u64,
    max_depth: usize,
    deepest: Option<(u32, u64)>,
    /// The greatest height before control last passed to another function, and since.
    earlier_peak: i64,
    peak: i64,
    switched_at: u64,
}

impl Meter {
    pub fn new(floor: i64) -> Self {
        Self {
            stack_reads: 0,
            stack_writes: 0,
            max_depth: 0,
            deepest: None,
            earlier_peak: floor,
            peak: floor,
            switched_at: 0,
        }
    }

    /// For a stack that now starts at `floor`.
    pub fn rebased(self, floor: i64) -> Self {
        if self.deepest.is_some() {
            self
        } else {
            Self { earlier_peak: floor, peak: floor, ..self }
        }
    }

    #[inline(always)]
    pub fn rise(&mut self, height: i64) {
        self.peak = self.peak.max(height);
    }
}

impl Monitor {
    /// Books the time and stack since the last call or return to the innermost function.
    #[inline(always)]
    pub(crate) fn meter_return(&mut self) {
        let (meter, known) = (&mut self.meter, &mut self.functions[self.current.function as usize]);
        known.own_steps += self.now.step - meter.switched_at;
        known.words_at_peak = known.words_at_peak.max(meter.peak - i64::from(self.current.base));
        meter.earlier_peak = meter.earlier_peak.max(meter.peak);
        (meter.peak, meter.switched_at) = (self.shadow.height, self.now.step);
    }

    /// Books a call to `function`, whose frame starts at `base`.
    #[inline(always)]
    pub(crate) fn meter_call(&mut self, function: u32, base: i64) {
        self.meter_return();
        let caller = &mut self.functions[self.current.function as usize];
        caller.words_when_calling =
            caller.words_when_calling.max(base - i64::from(self.current.base));
        let callee = &mut self.functions[function as usize];
        callee.calls += 1;
        if self.callers.len() == self.meter.max_depth {
            self.meter.max_depth += 1;
            self.meter.deepest = Some((function, callee.calls));
        }
    }

    /// A `main` that start-up code calls, as in compiled C, counts as the main program.
    pub fn costs(&self) -> Costs {
        let is_called_main = self.has_called_main();
        let called = || self.functions.iter().enumerate().skip(1 + usize::from(is_called_main));
        let unbooked = |id| {
            if id == self.current.function as usize {
                self.now.step - self.meter.switched_at
            } else {
                0
            }
        };
        let words = called().map(|(_, known)| match known.words_when_calling {
            0 => known.words_at_peak,
            words => words,
        });
        Costs {
            calls: self.functions.iter().map(|known| known.calls).sum::<u64>()
                - u64::from(is_called_main),
            max_depth: self.meter.max_depth - usize::from(is_called_main),
            steps_in_calls: called().map(|(id, known)| known.own_steps + unbooked(id)).sum(),
            frame_words: words.max().unwrap_or(0) as u64,
            peak_stack_words: (self.meter.earlier_peak.max(self.meter.peak) - self.shadow.floor)
                .max(0) as u64,
            stack_reads: self.meter.stack_reads,
            stack_writes: self.meter.stack_writes,
        }
    }

    /// Whether the outermost activation is only start-up code, which has called `main`.
    pub fn has_called_main(&self) -> bool {
        self.functions.get(1).is_some_and(|first| first.function.name == "main" && first.calls > 0)
    }

    /// The first of the deepest calls: its function, and which call of it that was, from 1.
    pub fn deepest_call(&self) -> Option<(&str, u64)> {
        let (function, number) = self.meter.deepest?;
        Some((&self.functions[function as usize].function.name, number))
    }

    /// How often the innermost function has been called.
    pub fn call_number(&self) -> u64 {
        self.functions[self.current.function as usize].calls
    }

    /// The functions called so far, in the order of their first calls, and how often each.
    pub fn calls_by_function(&self) -> impl Iterator<Item = (&str, u64)> {
        let called = self.functions.iter().filter(|known| known.calls > 0);
        called.map(|known| (known.function.name.as_str(), known.calls))
    }
}
