//! Whether the engine stays linear, and how fast it refuses what is too large.

use std::time::Instant;

use anyhow::{Result, bail};
use axsnap::{ErrorKind, Limits, Snapshot};
use serde::Serialize;

use super::stages::{self, Cost, Stage, Subject};
use super::{megabytes, memory, shapes};
use crate::report::{Table, grouped};
use crate::runtime::milliseconds_since;

const FACTOR: usize = 10;

const STAGES: [Stage; 9] = {
    use Stage::{Aria, Compact, Count, Diff, Find, Json, Outline, Parse, Xml};
    [Parse, Compact, Aria, Json, Xml, Outline, Find, Diff, Count]
};

#[derive(Serialize)]
pub struct Growth {
    shape: String,
    small: Vec<Cost>,
    large: Vec<Cost>,
}

impl Growth {
    /// For each stage, its time on the large tree over that on the small one.
    pub fn time_ratios(&self) -> impl Iterator<Item = f64> {
        self.small
            .iter()
            .zip(&self.large)
            .map(|(small, large)| large.milliseconds / small.milliseconds)
    }
}

/// `items` is the size of the smaller wide and repetitive trees.
pub fn measure(page: Option<(&str, &[u8])>, items: usize, reps: usize) -> Result<Vec<Growth>> {
    let levels = items.min(Limits::default().max_depth / FACTOR - 1);
    let mut all = Vec::new();
    let mut grow = |shape: String, make: &dyn Fn(usize) -> Result<Vec<u8>>| -> Result<()> {
        eprintln!("growth: {shape}");
        let subject = |times| {
            let capture = make(times)?;
            let edited = shapes::edited(&capture);
            Subject::new(capture, edited)
        };
        let (base, grown) = (subject(1)?, subject(FACTOR)?);
        let cases = [&base, &grown].map(|subject| STAGES.map(|stage| (subject, stage)));
        let mut small = stages::measure(cases.as_flattened(), reps)?;
        let large = small.split_off(STAGES.len());
        all.push(Growth { shape, small, large });
        Ok(())
    };
    if let Some((name, capture)) = page {
        grow(format!("{name}, 1 copy"), &|times| shapes::copies(capture, times))?;
    }
    let count = grouped(items as f64);
    grow(format!("Wide, {count} buttons"), &|times| Ok(shapes::wide(items * times)))?;
    grow(format!("Deep, {levels} levels"), &|times| Ok(shapes::deep(levels * times)))?;
    grow(format!("Repetitive, {count} items"), &|times| Ok(shapes::repetitive(items * times)))?;
    Ok(all)
}

pub fn table(all: &[Growth]) -> Table {
    let title = format!("At {FACTOR} times the size: times the time / times the memory");
    let mut table = Table::new(&title, ["From"].into_iter().chain(STAGES.map(Stage::name)));
    for growth in all {
        let ratios = growth.small.iter().zip(&growth.large).map(|(small, large)| {
            let memory = large.peak_bytes.max(1) as f64 / small.peak_bytes.max(1) as f64;
            format!("{:.1} / {memory:.1}", large.milliseconds / small.milliseconds)
        });
        table.row_if_filled(&growth.shape, ratios);
    }
    table
}

#[derive(Serialize)]
pub struct Refusal {
    limit: String,
    input_bytes: usize,
    milliseconds: f64,
    peak_bytes: usize,
}

/// Gives the parser input just past each of its default limits.
pub fn refusals() -> Result<Vec<Refusal>> {
    eprintln!("limits");
    let Limits { max_bytes, max_nodes, max_depth, .. } = Limits::default();
    let mut padded = shapes::wide(1);
    padded.resize(max_bytes + 1, b' ');
    Ok(vec![
        refusal(max_bytes, "bytes", padded)?,
        refusal(max_nodes, "nodes", shapes::bare(max_nodes + 1))?,
        refusal(max_depth, "depth", shapes::deep(max_depth + 1))?,
    ])
}

fn refusal(limit: usize, unit: &str, input: Vec<u8>) -> Result<Refusal> {
    let start = Instant::now();
    let (parsed, peak_bytes) = memory::peak(|| Snapshot::parse(&input));
    let milliseconds = milliseconds_since(start);
    match parsed {
        Err(error)
            if error.kind() == ErrorKind::LimitExceeded && error.to_string().contains(unit) =>
        {
            let limit = format!("{unit}: {}", grouped(limit as f64));
            Ok(Refusal { limit, input_bytes: input.len(), milliseconds, peak_bytes })
        }
        Err(error) => {
            bail!("input past the limit on {unit} was refused for another cause: {error}")
        }
        Ok(_) => bail!("input past the limit on {unit} was accepted"),
    }
}

pub fn refusal_table(all: &[Refusal]) -> Table {
    let mut table = Table::new(
        "Refusing input past a limit",
        ["Limit", "Input, MB", "Milliseconds", "Memory, MB"],
    );
    for refusal in all {
        let time = format!("{:.1}", refusal.milliseconds);
        table.row_if_filled(
            &refusal.limit,
            [megabytes(refusal.input_bytes), time, megabytes(refusal.peak_bytes)],
        );
    }
    table
}
