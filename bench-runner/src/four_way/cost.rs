//! Turns tokens into money.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

use super::DEFAULT_FOLDER;
use super::results::{Results, TimedCall, calls, cell, find};
use super::workflows::SCRIPTED;
use crate::price::{Prices, Usage};
use crate::report::{Table, grouped};
use crate::stored::{Stored, results_file};
use crate::tokens::Size;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results.json, or its folder
    #[arg(default_value = DEFAULT_FOLDER)]
    results: PathBuf,
    #[command(flatten)]
    assumptions: Assumptions,
}

#[derive(Parser)]
#[command(about = None, long_about = None)]
pub struct Assumptions {
    #[command(flatten)]
    prices: Prices,
    /// Workflows that each person runs in a day
    #[arg(long, default_value_t = 50)]
    workflows_per_day: u32,
    /// People
    #[arg(long, default_value_t = 10)]
    team_size: u32,
    /// Working days in a year
    #[arg(long, default_value_t = 250)]
    days: u32,
    /// Leave out tool definitions and skill files
    #[arg(long)]
    no_definitions: bool,
    /// Count each token once, as if earlier turns were not sent again
    #[arg(long)]
    no_history: bool,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self::parse_from(["defaults"])
    }
}

impl Assumptions {
    /// The model takes one turn for each call and one to answer. What a turn's prompt shares with
    /// the one before comes from the cache.
    pub fn per_workflow(&self, definitions: Option<Size>, steps: &[TimedCall]) -> f64 {
        let definitions = definitions.filter(|_| !self.no_definitions);
        let mut context = definitions.map_or(0, |size| size.o200k);
        let mut usage = Usage { fresh: context, ..Usage::default() };
        for call in calls(steps) {
            let (request, response) = (call.request_size.o200k, call.response_size.o200k);
            usage += match self.no_history {
                true => Usage { fresh: response, cached: 0, output: request },
                false => Usage { fresh: request + response, cached: context, output: request },
            };
            context += request + response;
        }
        self.prices.dollars(usage)
    }

    pub fn workflows_per_year(&self) -> f64 {
        [self.workflows_per_day, self.team_size, self.days].into_iter().map(f64::from).product()
    }

    pub fn describe(&self) -> String {
        let counted = |left_out| if left_out { "left out" } else { "counted" };
        format!(
            "An estimate, at {}; a team of {}, each running {} workflows a day for {} days. Tool \
             definitions are {} and re-sent history is {}. The four ways and the axsnap arm have no \
             definitions.",
            self.prices,
            self.team_size,
            self.workflows_per_day,
            self.days,
            counted(self.no_definitions),
            counted(self.no_history),
        )
    }
}

pub fn table(results: &Results, assumptions: &Assumptions) -> Table {
    let columns = SCRIPTED.iter().flat_map(|&(name, _)| [name, "a year"]);
    let mut table = Table::new("Dollars per workflow and per year", ["Arm"]).and(columns);
    for arm in &results.arms {
        let dollars = |steps: &Vec<_>| assumptions.per_workflow(arm.fixed_cost, steps);
        let cells = SCRIPTED.iter().flat_map(|(name, page)| {
            let run = find(&results.workflows, [name, &arm.id, page]);
            let year = cell(run, |it| grouped(dollars(it) * assumptions.workflows_per_year()));
            [cell(run, |it| format!("{:.4}", dollars(it))), year]
        });
        table.row(&arm.id, cells);
    }
    table
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let table = table(&Results::load(&results_file(&arguments.results))?, &arguments.assumptions);
    ensure!(!table.is_empty(), "these results hold no workflows to price");
    crate::output::print(&format!("{}\n{}\n", table.terminal(), arguments.assumptions.describe()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::four_way::results::Call;

    /// Definitions of 1,000 tokens; two calls of 10 tokens, answered with 100 and 200.
    #[test]
    fn history_is_resent_at_the_cache_price_unless_it_is_left_out() {
        let size = |o200k| Size { o200k, ..Size::default() };
        let call = |it| Call { request_size: size(10), response_size: size(it), ..Call::default() };
        let steps = [TimedCall { calls: vec![call(100), call(200)], ..TimedCall::default() }];
        let millionths = |flags: &str| {
            let line = format!("cost --price 10 --cache-price 1 --output-price 100 {flags}");
            let assumptions = Assumptions::parse_from(line.split_whitespace());
            (assumptions.per_workflow(Some(size(1000)), &steps) * 1e6).round()
        };
        assert_eq!(millionths(""), 1320.0 * 10.0 + (1000.0 + 1110.0) + 20.0 * 100.0);
        assert_eq!(millionths("--no-definitions"), 320.0 * 10.0 + 110.0 + 2000.0);
        assert_eq!(millionths("--no-history"), 1300.0 * 10.0 + 2000.0);
    }
}
