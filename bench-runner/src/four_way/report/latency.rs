//! Times, and what the relay adds.

use super::{Section, bar, cell};
use crate::four_way::measure::{CLICK, COLD_START, SNAPSHOT};
use crate::four_way::results::{Measured, Page, Results, TimedCall, tokens};
use crate::four_way::ways::{INLINE, RELAY};
use crate::four_way::workflows::FIVE_ACTIONS;
use crate::report::chart::{self, Bar};
use crate::report::{Table, grouped};
use crate::stats::Summary;

const METHOD: &str = "From sending a call to having its whole reply; a command's time includes \
    starting its process. Arms take turns in each round. A cold start runs from no process to the \
    first snapshot of the smallest page. The click is on a Star button of the repository list, and \
    the snapshot follows it. Tools differ in what a click waits for and reads: axsnap reads the page \
    for its reply, and its snapshot can reuse that.";

const RELAY_METHOD: &str = "The relay way is the inline way with one more WebSocket hop on loopback. \
    The hop carries CDP, which no model reads.";

const MEASURES: [(&str, &str); 3] =
    [(CLICK, "Click"), (SNAPSHOT, "Warm snapshot"), (COLD_START, "Cold start")];

fn series<'a>(results: &'a Results, name: &str, arm: &str) -> Option<&'a Measured<Vec<f64>>> {
    results.latencies.iter().find(|series| series.name == name && series.arm == arm)
}

fn summary(results: &Results, name: &str, arm: &str) -> Option<Summary> {
    Summary::of(series(results, name, arm)?.value.as_ref()?.iter().copied())
}

fn time(milliseconds: f64) -> String {
    if milliseconds.abs() < 10.0 { format!("{milliseconds:.1}") } else { grouped(milliseconds) }
}

fn median_and_p95(summary: Summary) -> String {
    format!("{} ({})", time(summary.median), time(summary.p95))
}

pub fn table(results: &Results) -> Table {
    let arms = results.arm_ids();
    let headers = MEASURES.map(|(name, title)| {
        let counts = arms.iter().filter_map(|arm| Some(summary(results, name, arm)?.count));
        format!("{title}, {} samples", counts.max().unwrap_or(0))
    });
    let mut table = Table::new("Milliseconds: median (p95)", ["Arm"]).and(headers);
    let show = |all: &Vec<f64>| Summary::of(all.clone()).map(median_and_p95).unwrap_or_default();
    for arm in arms {
        table.row(arm, MEASURES.map(|(name, _)| cell(series(results, name, arm), show)));
    }
    table
}

pub fn section(results: &Results) -> Section {
    let charts = MEASURES.map(|(name, title)| {
        let bars = results.arm_ids().into_iter().filter_map(|arm| {
            let all = summary(results, name, arm)?;
            Some(Bar { whisker: Some(all.p95), ..bar(arm, all.median, median_and_p95(all)) })
        });
        let heading = [title, "Milliseconds. The bar is the median and the line reaches p95."];
        chart::bars(heading, &[], bars.collect())
    });
    Section { charts: charts.into(), ..Section::new("Latency", METHOD, vec![table(results)]) }
}

pub fn relay(results: &Results) -> Section {
    let five = |arm, page: &Page| results.steps(FIVE_ACTIONS, arm, &page.name);
    let pairs =
        || results.pages.iter().filter_map(|page| five(RELAY, page).zip(five(INLINE, page)));
    let ratios = Summary::of(pairs().map(|(relay, inline)| tokens(relay) / tokens(inline)));
    let relayed = |steps: &[TimedCall]| steps.iter().filter_map(|it| it.relayed_bytes).sum::<u64>();
    let bytes = Summary::of(pairs().map(|(relay, _)| relayed(relay) as f64));
    let added = |name| {
        Some(time(summary(results, name, RELAY)?.median - summary(results, name, INLINE)?.median))
    };
    let mut table = Table::new("The relay against inline delivery", ["Measure", "Value"]);
    table.row("Times the tokens, median page", ratios.map(|all| format!("{:.2}", all.median)));
    let median = bytes.map(|all| grouped(all.median));
    table.row("Bytes over the added hop in five actions, median page", median);
    table.row("The same, largest page", bytes.map(|all| grouped(all.max)));
    table.row("Median milliseconds added to a click", added(CLICK));
    table.row("Median milliseconds added to a snapshot", added(SNAPSHOT));
    Section::new("The relay", RELAY_METHOD, vec![table])
}
