//! Times each public stage of the engine on one input.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use axsnap::{
    DiffOptions, Encoding, FindOptions, Format, OutlineOptions, RenderOptions, Snapshot,
    count_tokens,
};
use serde::Serialize;

use super::memory;
use crate::runtime::milliseconds_since;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Parse,
    Compact,
    Aria,
    Json,
    Xml,
    Outline,
    Find,
    Diff,
    Count,
    /// Parse and compact together.
    BytesToText,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parse => "Parse",
            Self::Compact => "Compact",
            Self::Aria => "Aria",
            Self::Json => "JSON",
            Self::Xml => "XML",
            Self::Outline => "Outline",
            Self::Find => "First find",
            Self::Diff => "Diff",
            Self::Count => "Count",
            Self::BytesToText => "Bytes to text",
        }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub stage: Stage,
    /// The least of the samples, which noise can only raise.
    pub milliseconds: f64,
    pub peak_bytes: usize,
}

/// A page, and the same page after a small edit.
pub struct Subject {
    pub before: Vec<u8>,
    after: Vec<u8>,
    text: String,
    query: String,
}

impl Subject {
    pub fn new(before: Vec<u8>, after: Vec<u8>) -> Result<Self> {
        let text = Snapshot::parse(&before)?.render(&RenderOptions::default())?.into_text();
        let words: Vec<&str> =
            text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).collect();
        let middle: Vec<&str> = words.iter().skip(words.len() / 2).take(3).copied().collect();
        let query = if middle.is_empty() { "page".to_owned() } else { middle.join(" ") };
        Ok(Self { before, after, text, query })
    }

    /// Work that returns its own time. It has snapshots of its own, so no earlier run's index helps it.
    fn prepare(&self, stage: Stage) -> Result<impl FnOnce() -> Result<f64>> {
        let (page, later) = (
            Snapshot::parse(&self.before)?,
            (stage == Stage::Diff).then(|| Snapshot::parse(&self.after)).transpose()?,
        );
        Ok(move || {
            let render = |format| page.render(&RenderOptions::default().format(format));
            match stage {
                Stage::Parse => timed(|| Snapshot::parse(&self.before)),
                Stage::Compact => timed(|| render(Format::Compact)),
                Stage::Aria => timed(|| render(Format::Aria)),
                Stage::Json => timed(|| render(Format::Json)),
                Stage::Xml => timed(|| render(Format::Xml)),
                Stage::Outline => timed(|| page.outline(&OutlineOptions::default())),
                Stage::Find => timed(|| page.find(&self.query, &FindOptions::default())),
                Stage::Diff => {
                    timed(|| page.diff(later.as_ref().unwrap_or(&page), &DiffOptions::default()))
                }
                Stage::Count => timed(|| count_tokens(&self.text, Encoding::O200k)),
                Stage::BytesToText => {
                    timed(|| Snapshot::parse(&self.before)?.render(&RenderOptions::default()))
                }
            }
        })
    }
}

/// The first round counts memory. In the timed ones the cases take turns, so that noise hits all alike.
pub fn measure(cases: &[(&Subject, Stage)], reps: usize) -> Result<Vec<Cost>> {
    let mut costs = Vec::new();
    for &(subject, stage) in cases {
        let (outcome, peak_bytes) = memory::peak(subject.prepare(stage)?);
        outcome?;
        costs.push(Cost { stage, milliseconds: f64::INFINITY, peak_bytes });
    }
    for _ in 0..reps {
        for (&(subject, stage), cost) in cases.iter().zip(&mut costs) {
            cost.milliseconds = cost.milliseconds.min(subject.prepare(stage)?()?);
        }
    }
    Ok(costs)
}

fn timed<T>(work: impl FnOnce() -> axsnap::Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _kept_until_timed = black_box(work()?);
    Ok(milliseconds_since(start))
}
