//! Findings, faults and limits as diagnostics on the user's own source.

use frames::{ChainLink, Finding, Monitor, Rule};
use machine::{Address, Fault, FaultKind};
use syntax::{Diagnostic, Style};

use crate::Loaded;

impl Loaded {
    pub fn finding_diagnostic(&self, finding: &Finding) -> Diagnostic {
        let mut diagnostic = Diagnostic::unplaced(&finding.message).help(finding.help);
        for (address, remark) in &finding.remarks {
            if let Some(span) = self.span(*address) {
                diagnostic = diagnostic.label(span, remark);
            }
        }
        if !finding.repeats.is_empty() {
            const MOST_NAMED: usize = 6;
            let place = |(address, function): &(Address, String)| {
                format!("`{function}` ({})", self.place(*address))
            };
            let places: Vec<_> = finding.repeats.iter().take(MOST_NAMED).map(place).collect();
            let more = if finding.repeats.len() > MOST_NAMED { ", …" } else { "" };
            let count = finding.repeats.len() + 1;
            diagnostic = diagnostic.note(format!(
                "this habit shows in {count} places; the others: {}{more}",
                places.join(", ")
            ));
        }
        if finding.is_harmless {
            diagnostic = diagnostic.note("harmless in this run: it changed no value that was used");
        }
        self.with_chain(diagnostic, &finding.chain)
    }

    pub fn render_finding(&self, finding: &Finding, style: Style) -> String {
        self.finding_diagnostic(finding).render(
            &format!("error[{}]", finding.rule),
            self.sources(),
            style,
        )
    }

    /// A `monitor` that followed the run adds the open calls.
    pub fn fault_diagnostic(
        &self,
        fault: &Fault,
        pc: Address,
        monitor: Option<&Monitor>,
    ) -> Diagnostic {
        let pc = monitor.map_or(pc, |monitor| monitor.user_address(pc));
        let c_help = fault.c_help.filter(|_| self.c_span(pc).is_some());
        let help = c_help.map(Into::into).or_else(|| fault.help.clone());
        let diagnostic = Diagnostic { help, ..self.at(pc, &fault.message, "") };
        self.with_chain(diagnostic, &monitor.map_or(Vec::new(), Monitor::chain))
    }

    /// The fault, and the breach of the convention that led to it, if `monitor` saw one.
    pub fn render_fault(
        &self,
        fault: &Fault,
        pc: Address,
        monitor: Option<&Monitor>,
        style: Style,
    ) -> String {
        let mut diagnostic = self.fault_diagnostic(fault, pc, monitor);
        let monitor = monitor.filter(|_| fault.kind != FaultKind::Input);
        // Once a run has gone astray, the instruction that faults is not the one to mend.
        let went_astray = |monitor: &Monitor| {
            let mut earlier = monitor.findings().iter().filter(|it| it.symptom != monitor.now());
            earlier.any(|it| {
                it.derails && matches!(it.rule, Rule::ReturnAddress | Rule::MissingReturn)
            })
        };
        if monitor.is_some_and(went_astray) {
            diagnostic.help = None;
        }
        self.with_cause(diagnostic, "fault", monitor, style)
    }

    /// Says where a run was when it had taken `limit` steps.
    pub fn render_step_limit(
        &self,
        limit: u64,
        pc: Address,
        monitor: Option<&Monitor>,
        style: Style,
    ) -> String {
        let message = format!("stopped at the limit of {}", syntax::text::count(limit, "step"));
        let help = "look for a loop that never ends, or raise the limit with `--max-steps`";
        self.render_unfinished("limit", &message, Some(help), pc, monitor, style)
    }

    /// Says where a run is, in which calls, and which breach of the convention led it there.
    pub fn render_unfinished(
        &self,
        heading: &str,
        message: &str,
        help: Option<&str>,
        pc: Address,
        monitor: Option<&Monitor>,
        style: Style,
    ) -> String {
        let pc = monitor.map_or(pc, |monitor| monitor.user_address(pc));
        let diagnostic =
            Diagnostic { help: help.map(Into::into), ..self.at(pc, message, "it was here") };
        let diagnostic = self.with_chain(diagnostic, &monitor.map_or(Vec::new(), Monitor::chain));
        self.with_cause(diagnostic, heading, monitor, style)
    }

    fn at(&self, pc: Address, message: &str, remark: &str) -> Diagnostic {
        let listing = self.listing();
        let last = || {
            (0..listing.index(listing.end))
                .rev()
                .find_map(|index| self.span(listing.address(index)))
        };
        match (self.span(pc), pc == listing.end) {
            (Some(span), _) => Diagnostic::unplaced(message).label(span, remark),
            (None, true) => last().into_iter().fold(Diagnostic::unplaced(message), |it, span| {
                it.label(span, "this is the last instruction")
            }),
            (None, false) => Diagnostic::unplaced(message).note(format!(
                "at address {}, outside the source",
                self.backend().show_address(pc)
            )),
        }
    }

    fn with_cause(
        &self,
        mut diagnostic: Diagnostic,
        heading: &str,
        monitor: Option<&Monitor>,
        style: Style,
    ) -> String {
        let findings = monitor.map_or(Vec::new(), Monitor::report);
        let is_last_step =
            |finding: &Finding| monitor.is_some_and(|monitor| finding.symptom == monitor.now());
        let cause = findings.iter().find(|finding| finding.derails || is_last_step(finding));
        if let (None, Some(first)) = (cause, findings.iter().find(|it| !it.is_harmless)) {
            let place = self.place(first.cause.address);
            diagnostic = diagnostic.note(format!(
                "this may follow from {place}, where {}; `callframe check` explains",
                first.message
            ));
        }
        let mut text = diagnostic.render(heading, self.sources(), style);
        if let Some(cause) = cause {
            text += "\n";
            text += &self.finding_diagnostic(cause).render(
                &format!("cause[{}]", cause.rule),
                self.sources(),
                style,
            );
        }
        text
    }

    fn with_chain(&self, diagnostic: Diagnostic, chain: &[ChainLink]) -> Diagnostic {
        let lines = chain.iter().map(|link| match link {
            ChainLink::Call(call) => {
                match call.called_from.filter(|&site| self.span(site).is_some()) {
                    Some(site) => format!("in {call}, called from {}", self.place(site)),
                    None => format!("in {call}"),
                }
            }
            ChainLink::Folded { .. } => link.to_string(),
        });
        if chain.is_empty() {
            diagnostic
        } else {
            diagnostic.note(lines.collect::<Vec<_>>().join("\n"))
        }
    }
}
