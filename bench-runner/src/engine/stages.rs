//! Times each public stage of the engine on one input.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use axsnap::{Encoding, Format, RenderOptions, Snapshot, count_tokens};
use serde::Serialize;

use super::{memory, shapes};
use crate::runtime::milliseconds_since;

/// A name, and work on a page that gives its own time.
pub type Stage = (&'static str, fn(&Fresh<'_>) -> Result<f64>);

pub const PARSE: Stage = ("parse", |it| timed(|| Snapshot::parse(&it.subject.before)));
pub const COMPACT: Stage = ("compact", |it| it.render(Format::Compact));
pub const ARIA: Stage = ("aria", |it| it.render(Format::Aria));
pub const JSON: Stage = ("json", |it| it.render(Format::Json));
pub const XML: Stage = ("xml", |it| it.render(Format::Xml));
pub const OUTLINE: Stage = ("outline", |it| timed(|| it.page.outline(&Default::default())));
pub const FIND: Stage =
    ("find", |it| timed(|| it.page.find(&it.subject.query, &Default::default())));
pub const DIFF: Stage = ("diff", |it| {
    timed(|| it.page.diff(it.later.as_ref().unwrap_or(&it.page), &Default::default()))
});
pub const COUNT: Stage = ("count", |it| timed(|| count_tokens(&it.subject.text, Encoding::O200k)));
pub const BYTES_TO_TEXT: Stage = ("bytes-to-text", |it| {
    timed(|| Snapshot::parse(&it.subject.before)?.render(&RenderOptions::default()))
});

#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub stage: &'static str,
    /// The least of the samples, which noise can only raise.
    pub milliseconds: f64,
    pub peak_bytes: usize,
}

/// A page, and the same page after a small edit.
pub struct Subject {
    before: Vec<u8>,
    after: Vec<u8>,
    text: String,
    query: String,
}

impl Subject {
    pub fn new(before: Vec<u8>) -> Result<Self> {
        let text = Snapshot::parse(&before)?.render(&RenderOptions::default())?.into_text();
        let words: Vec<&str> =
            text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).collect();
        let middle: Vec<&str> = words.iter().skip(words.len() / 2).take(3).copied().collect();
        let query = if middle.is_empty() { "page".to_owned() } else { middle.join(" ") };
        Ok(Self { after: shapes::edited(&before), before, text, query })
    }
}

/// Snapshots for one run alone, so that no earlier run's index helps it.
pub struct Fresh<'a> {
    subject: &'a Subject,
    page: Snapshot,
    later: Option<Snapshot>,
}

impl<'a> Fresh<'a> {
    fn new(subject: &'a Subject, stage: &str) -> Result<Self> {
        let page = Snapshot::parse(&subject.before)?;
        let later = (stage == DIFF.0).then(|| Snapshot::parse(&subject.after)).transpose()?;
        Ok(Self { subject, page, later })
    }

    fn render(&self, format: Format) -> Result<f64> {
        timed(|| self.page.render(&RenderOptions::default().format(format)))
    }
}

/// The first round counts memory. In the timed ones the cases take turns, so that noise hits all alike.
pub fn measure(cases: &[(&Subject, Stage)], reps: usize) -> Result<Vec<Cost>> {
    let mut costs = Vec::new();
    for &(subject, (stage, work)) in cases {
        let fresh = Fresh::new(subject, stage)?;
        let (outcome, peak_bytes) = memory::peak(|| work(&fresh));
        costs.push(outcome.map(|_| Cost { stage, milliseconds: f64::INFINITY, peak_bytes })?);
    }
    for _ in 0..reps {
        for (&(subject, (stage, work)), cost) in cases.iter().zip(&mut costs) {
            cost.milliseconds = cost.milliseconds.min(work(&Fresh::new(subject, stage)?)?);
        }
    }
    Ok(costs)
}

fn timed<T>(work: impl FnOnce() -> axsnap::Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _kept_until_timed = black_box(work()?);
    Ok(milliseconds_since(start))
}
