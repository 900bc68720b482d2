//! A convention in words: who does what, and the usual fix for each breach.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    pub summary: Summary,
    pub advice: Advice,
}

/// Who does what, in a few words each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub arguments: String,
    pub return_address: String,
    pub result: String,
    pub caller_saves: String,
    pub callee_saves: String,
    pub removes_arguments: String,
}

/// The usual fix for each kind of breach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    pub return_address: String,
    pub preserved_register: String,
    pub stale_register: String,
    pub stack_balance: String,
    pub outside_frame: String,
    pub missing_return: String,
}

impl Summary {
    pub(crate) fn texts(&mut self) -> [(&'static str, &mut String); 6] {
        [
            ("arguments", &mut self.arguments),
            ("return_address", &mut self.return_address),
            ("result", &mut self.result),
            ("caller_saves", &mut self.caller_saves),
            ("callee_saves", &mut self.callee_saves),
            ("removes_arguments", &mut self.removes_arguments),
        ]
    }
}

impl Advice {
    pub(crate) fn texts(&mut self) -> [(&'static str, &mut String); 6] {
        [
            ("return_address", &mut self.return_address),
            ("preserved_register", &mut self.preserved_register),
            ("stale_register", &mut self.stale_register),
            ("stack_balance", &mut self.stack_balance),
            ("outside_frame", &mut self.outside_frame),
            ("missing_return", &mut self.missing_return),
        ]
    }
}
