//! Times tools that take turns at the same work.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::machine::Machine;
use crate::report::{self, Table, grouped};
use crate::{output, runtime, stats};

#[derive(clap::Args)]
pub struct Rounds {
    /// Rounds to count, after a first one that starts the browsers
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
    /// Also refresh the marked table of this Markdown file
    #[arg(long, value_name = "FILE")]
    docs: Option<PathBuf>,
}

impl Rounds {
    /// `measure` is given the round, and gives milliseconds for each column that the tool can do.
    pub fn compare<T, const N: usize>(
        &self,
        (marker, columns): (&str, [&str; N]),
        machine: &Machine,
        tools: &mut [(&str, T)],
        measure: impl Fn(&mut T, u32) -> Result<[Option<f64>; N]>,
    ) -> Result<()> {
        let mut times = vec![Vec::new(); tools.len()];
        for round in 0..=self.reps {
            for ((name, tool), times) in tools.iter_mut().zip(&mut times) {
                runtime::ensure_not_interrupted()?;
                times.push(measure(tool, round).with_context(|| name.to_string())?);
            }
        }
        let median = |row: usize, at| stats::median(times[row][1..].iter().filter_map(|it| it[at]));
        let reps = self.reps;
        let title = format!("Median milliseconds of {reps} rounds (times those of the first tool)");
        let mut table = Table::new(&title, ["Tool"]).and(columns);
        for (row, (name, _)) in tools.iter().enumerate() {
            let cell = |column: usize| match (median(row, column), median(0, column)) {
                (Some(time), Some(first)) if row > 0 => {
                    format!("{} ({:.1})", grouped(time), time / first)
                }
                (time, _) => time.map(grouped).unwrap_or_default(),
            };
            table.row(name, (0..N).map(cell));
        }
        output::print(&table.terminal())?;
        let Some(docs) = &self.docs else { return Ok(()) };
        report::excerpt(docs, marker, &[table], &machine.note())
    }
}
