//! Whether the engine stays linear.

use anyhow::Result;
use axsnap::Limits;
use serde::Serialize;

use super::shapes;
use super::stages::{self, *};
use crate::report::{Table, grouped};

const FACTOR: usize = 10;

const STAGES: [Stage; 9] = [PARSE, COMPACT, ARIA, JSON, XML, OUTLINE, FIND, DIFF, COUNT];

#[derive(Serialize)]
pub struct Growth {
    shape: String,
    small: Vec<Cost>,
    large: Vec<Cost>,
}

impl Growth {
    /// For each stage, its time and its memory on the large tree over those on the small one.
    pub fn ratios(&self) -> impl Iterator<Item = [f64; 2]> {
        self.small.iter().zip(&self.large).map(|(small, large)| {
            let memory = large.peak_bytes.max(1) as f64 / small.peak_bytes.max(1) as f64;
            [large.milliseconds / small.milliseconds, memory]
        })
    }
}

/// `items` is the size of the smaller wide and repetitive trees.
pub fn measure(page: Option<(&str, &[u8])>, items: usize, reps: usize) -> Result<Vec<Growth>> {
    let levels = items.min(Limits::default().max_depth / FACTOR - 1);
    let mut all = Vec::new();
    let mut grow = |shape: String, make: &dyn Fn(usize) -> Result<Vec<u8>>| -> Result<()> {
        eprintln!("growth: {shape}");
        let (base, grown) = (Subject::new(make(1)?)?, Subject::new(make(FACTOR)?)?);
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
    let mut table = Table::new(&title, ["From"]).and(STAGES.map(|(name, _)| name));
    for growth in all {
        table.row(
            &growth.shape,
            growth.ratios().map(|[time, size]| format!("{time:.1} / {size:.1}")),
        );
    }
    table
}
