//! What a run costs. The C library's work is in none of the figures, but for its own.
//!
//! A `main` that start-up code calls, as in compiled C, counts as the main program.

use crate::state::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs {
    pub calls: u64,
    /// The most calls that were open at once.
    pub max_depth: usize,
    pub peak_stack_words: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Steps taken outside the main program.
    pub steps_in_calls: u64,
    pub steps_in_library: u64,
    /// The largest frame of any function, without temporaries if the function makes calls.
    pub frame_words: u64,
    pub stack_reads: u64,
    pub stack_writes: u64,
}

#[derive(Clone)]
pub struct Meter {
    /// By function.
    accounts: Vec<Account>,
    /// What is not in an account yet: it is the innermost function's.
    reads: u64,
    writes: u64,
    peak_height: i64,
    booked_at: u64,
    /// What `reads` was when the present instruction began.
    reads_before: u64,

    max_level: u32,
    /// The first of the deepest calls: its function, and which call of it that was.
    pub deepest: Option<(u32, u64)>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    steps: u64,
    reads: u64,
    writes: u64,
    peak_height: i64,
    /// Its largest frame under a call that it made, and its largest at any time.
    words_when_calling: i64,
    words_at_peak: i64,
}

impl Meter {
    pub fn new(state: &State) -> Self {
        Self {
            accounts: Vec::new(),
            reads: 0,
            writes: 0,
            peak_height: state.shadow.height,
            booked_at: 0,
            reads_before: 0,
            max_level: 0,
            deepest: None,
        }
    }

    #[inline(always)]
    pub fn begin_step(&mut self) {
        self.reads_before = self.reads;
    }

    pub fn withdraw_step(&mut self) {
        self.reads = self.reads_before;
    }

    /// A push or a pop passes through the first free word, so that counts too.
    #[inline(always)]
    fn is_on_stack(state: &State, slot: i64) -> bool {
        slot <= state.shadow.height && state.shadow.floor <= slot
    }

    #[inline(always)]
    pub fn count_read(&mut self, state: &State, slot: i64) {
        if Self::is_on_stack(state, slot) {
            self.reads += 1;
        }
    }

    #[inline(always)]
    pub fn count_write(&mut self, state: &State, slot: i64) {
        if Self::is_on_stack(state, slot) {
            self.writes += 1;
        }
    }

    #[inline(always)]
    pub fn count_height(&mut self, state: &State) {
        self.peak_height = self.peak_height.max(state.shadow.height);
    }

    /// Until the first call, only the latest stack counts.
    #[cold]
    pub fn count_new_stack(&mut self, state: &State) {
        if self.max_level == 0 {
            self.accounts.iter_mut().for_each(|account| account.peak_height = 0);
            self.peak_height = state.shadow.height;
        }
        self.count_height(state);
    }

    /// Control is about to pass from the innermost function.
    #[inline(always)]
    pub fn book(&mut self, state: &State) {
        let activation = &state.calls.current;
        let function = activation.function as usize;
        if self.accounts.len() <= function {
            self.open_accounts(function + 1);
        }
        let account = &mut self.accounts[function];
        account.steps += state.now.step - std::mem::replace(&mut self.booked_at, state.now.step);
        account.reads += std::mem::take(&mut self.reads);
        account.writes += std::mem::take(&mut self.writes);
        let peak = std::mem::replace(&mut self.peak_height, state.shadow.height);
        account.peak_height = account.peak_height.max(peak);
        account.words_at_peak = account.words_at_peak.max(peak - i64::from(activation.extent.base));
    }

    #[cold]
    fn open_accounts(&mut self, count: usize) {
        self.accounts.resize(count, Account::default());
    }

    /// A call has just begun.
    #[inline(always)]
    pub fn count_call(&mut self, state: &State) {
        if let Some(caller) = state.calls.caller() {
            let words = state.calls.current.extent.base - caller.extent.base;
            let account = &mut self.accounts[caller.function as usize];
            account.words_when_calling = account.words_when_calling.max(words.into());
        }
        self.count_depth(state);
    }

    #[inline(always)]
    pub fn count_depth(&mut self, state: &State) {
        let activation = &state.calls.current;
        if activation.level > self.max_level {
            self.max_level = activation.level;
            self.deepest = Some((activation.function, state.functions.calls(activation.function)));
        }
    }

    /// One for each function so far, with all that is open.
    fn settled(&self, state: &State) -> Vec<Account> {
        let mut meter = Self { booked_at: self.booked_at.min(state.now.step), ..self.clone() };
        meter.book(state);
        meter.open_accounts(state.functions.iter().count());
        meter.accounts
    }

    pub fn costs(&self, state: &State) -> Costs {
        let (mut calls, mut peak_height) = (0, state.shadow.floor);
        for ((function, count), account) in state.functions.iter().zip(self.settled(state)) {
            if !function.is_library() {
                calls += count;
                peak_height = peak_height.max(account.peak_height);
            }
        }
        let main = u32::from(state.has_called_main);
        Costs {
            calls: calls.saturating_sub(main.into()),
            max_depth: self.max_level.saturating_sub(main) as usize,
            peak_stack_words: (peak_height - state.shadow.floor) as u64,
        }
    }

    pub fn traffic(&self, state: &State) -> Traffic {
        let mut traffic = Traffic::default();
        let functions = state.functions.iter().map(|(function, _)| function);
        for (number, (function, account)) in functions.zip(self.settled(state)).enumerate() {
            if function.is_library() {
                traffic.steps_in_library += account.steps;
                continue;
            }
            traffic.stack_reads += account.reads;
            traffic.stack_writes += account.writes;
            if number > 0 && !(state.has_called_main && function.name == "main") {
                let words = match account.words_when_calling {
                    0 => account.words_at_peak,
                    words => words,
                };
                traffic.steps_in_calls += account.steps;
                traffic.frame_words = traffic.frame_words.max(words as u64);
            }
        }
        traffic
    }
}
