//! What a reader should know before stepping. What several runs have in common is said once.

use serde::Serialize;
use suite::compare::{Comparison, Difference, Side};
use syntax::text;

use crate::recording::RecordedRun;
use crate::timeline::{StopKind, Timeline};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Notice {
    pub text: String,
    /// The stop that it is about.
    pub stop: Option<usize>,
}

pub struct Notices<'a> {
    pub comparison: &'a Comparison,
    pub recordings: &'a [RecordedRun],
    pub timeline: &'a Timeline,
}

impl Notices<'_> {
    pub fn all(&self) -> Vec<Notice> {
        let mut notices = Vec::from_iter(self.differences());
        notices.extend(self.remarks());
        notices.extend(self.findings());
        notices.extend(self.cut());
        notices
    }

    fn title(&self, run: usize) -> &str {
        &self.comparison.runs[run].title
    }

    /// A remark begins with the title of its run, and leads to where that run first differs.
    fn remarks(&self) -> Vec<Notice> {
        let remarks: Vec<_> = self.comparison.remarks().collect();
        let parts = remarks.iter().map(|remark| remark.split_once(' ').unwrap_or((remark, "")));
        let alike = grouped(parts, |&(_, rest)| rest);
        let notice = |group: Vec<(&str, &str)>| {
            let mut text = format!("{} {}.", group[0].0, group[0].1.trim_end_matches('.'));
            let others: Vec<_> = group[1..].iter().map(|&(title, _)| title).collect();
            if !others.is_empty() {
                text += &format!(" The same goes for {}.", others.join(", "));
            }
            let mut sides = self.comparison.differences.iter().map(|it| &it.odd);
            let side = sides.find(|side| self.title(side.run) == group[0].0);
            Notice { text: text::excerpt(&text, 1000), stop: side.and_then(|it| self.stop_of(it)) }
        };
        alike.into_iter().map(notice).collect()
    }

    /// Each run may part from the others at a place of its own. They are told in order.
    fn differences(&self) -> Option<Notice> {
        let mut alike = grouped(&self.comparison.differences, |it| {
            (it.calls_before, it.usual.milestone.to_string(), it.odd.milestone.to_string())
        });
        alike.sort_by_key(|group| group[0].usual.step);
        let first = alike.first()?[0];
        let contrasts: Vec<_> = alike.iter().map(|group| self.contrast(group)).collect();
        let calls = text::count(first.calls_before, "call");
        let text = format!("First difference, after {calls}. {}.", contrasts.join(". Later, "));
        Some(Notice { text, stop: self.stop_of(&first.odd) })
    }

    fn contrast(&self, alike: &[&Difference]) -> String {
        let Difference { usual, odd, .. } = alike[0];
        let odd_titles: Vec<_> = alike.iter().map(|it| self.title(it.odd.run)).collect();
        let [left, right] = [usual, odd].map(|it| text::excerpt(&it.milestone.to_string(), 200));
        format!("{}: {left}; {}: {right}", self.title(usual.run), odd_titles.join(", "))
    }

    /// The first call, return or end that the run shows from that step on.
    fn stop_of(&self, side: &Side) -> Option<usize> {
        let recorded = &self.recordings[side.run];
        if recorded.cut_at.is_some_and(|cut| cut < side.step) {
            return None;
        }
        self.timeline.stops.iter().position(|stop| {
            let is_late_enough = |moment| recorded.table.steps(moment) >= side.step;
            stop.kind != StopKind::Statement && stop.moments[side.run].is_some_and(is_late_enough)
        })
    }

    /// Runs may agree in spite of these, and the list is a screen away.
    fn findings(&self) -> Option<Notice> {
        let mut counts = Vec::new();
        for run in &self.comparison.runs {
            if let count @ 1.. = run.end.monitor.findings().len() {
                counts.push(format!("{} has {}", run.title, text::count(count as u64, "finding")));
            }
        }
        let text = format!("A convention is broken: {}. See under the columns.", counts.join(", "));
        (!counts.is_empty()).then_some(Notice { text, stop: None })
    }

    fn cut(&self) -> Option<Notice> {
        let (mut places, mut last_stops) = (Vec::new(), Vec::new());
        for (column, run) in self.comparison.runs.iter().enumerate() {
            let Some(step) = self.recordings[column].cut_at else { continue };
            places.push(format!("{} after step {step} of {}", run.title, run.steps));
            let mut stops = self.timeline.stops.iter();
            last_stops.extend(
                stops.rposition(|it| it.kind != StopKind::End && it.moments[column].is_some()),
            );
        }
        let text = format!(
            "Too long to hold in full, and cut: {}. The end and the costs are those of the whole run.",
            places.join(", ")
        );
        (!places.is_empty()).then(|| Notice { text, stop: last_stops.into_iter().min() })
    }
}

/// In the order of their first members.
fn grouped<T, K: PartialEq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        match groups.iter_mut().find(|group| key(&group[0]) == key(&item)) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
