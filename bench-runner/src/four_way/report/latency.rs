//! Times, and what the relay adds.

use super::{Section, arm_ids, bar, by_page, cell};
use crate::four_way::measure::{CLICK, COLD_START, SNAPSHOT};
use crate::four_way::results::{Kind, Measured, Results, calls, find, tokens};
use crate::four_way::ways::{INLINE, RELAY};
use crate::four_way::workflows::FIVE_ACTIONS;
use crate::report::chart::{self, Bar, Heading};
use crate::report::{Table, grouped};
use crate::stats::Summary;

const METHOD: &str = "From sending a call to having its whole reply; a command's time includes \
    starting its process. Arms take turns in each round. A cold start runs from no process to the \
    first snapshot of the smallest page. The click is on a Star button of the repository list, and \
    the snapshot follows it. Tools differ in what a click waits for and reads: axsnap reads the page \
    for its reply, and its snapshot can reuse that.";

const RELAY_METHOD: &str = "The relay way is the inline way with one more WebSocket hop on loopback. \
    The hop carries CDP, which no model reads.";

/// Published as an estimate of the relay's tokens over the inline way's.
const RELAY_ESTIMATE: f64 = 1.15;

const MEASURES: [(&str, &str); 3] =
    [(CLICK, "Click"), (SNAPSHOT, "Warm snapshot"), (COLD_START, "Cold start")];

fn series<'a>(results: &'a Results, name: &str, arm: &str) -> Option<&'a Measured<Vec<f64>>> {
    results.latencies.iter().find(|series| series.name == name && series.arm == arm)
}

fn summary(results: &Results, name: &str, arm: &str) -> Option<Summary> {
    Summary::of(series(results, name, arm)?.value()?.iter().copied())
}

fn time(milliseconds: f64) -> String {
    if milliseconds.abs() < 10.0 { format!("{milliseconds:.1}") } else { grouped(milliseconds) }
}

fn median_and_p95(summary: Summary) -> String {
    format!("{} ({})", time(summary.median), time(summary.p95))
}

pub fn table(results: &Results) -> Table {
    let arms = arm_ids(results);
    let header = |(name, title): (&str, &str)| {
        let samples =
            arms.iter().filter_map(|arm| summary(results, name, arm)).map(|it| it.count).max();
        format!("{title}, {} samples", samples.unwrap_or(0))
    };
    let mut table = Table::new(
        "Milliseconds: median (p95)",
        ["Arm".to_owned()].into_iter().chain(MEASURES.map(header)),
    );
    for arm in &arms {
        let show = |samples: &Vec<f64>| {
            Summary::of(samples.iter().copied()).map(median_and_p95).unwrap_or_default()
        };
        table.row_if_filled(arm, MEASURES.map(|(name, _)| cell(series(results, name, arm), show)));
    }
    table
}

pub fn section(results: &Results) -> Section {
    let arms = arm_ids(results);
    let mut interfaces = Table::new(
        "What a command adds to the MCP call, median milliseconds",
        ["Tool", "Click", "Warm snapshot"],
    );
    for tool in ["playwright", "axsnap"] {
        let added =
            |name| difference(results, name, &format!("{tool}-cli"), &format!("{tool}-mcp"));
        interfaces
            .row_if_filled(tool, [CLICK, SNAPSHOT].map(|name| added(name).unwrap_or_default()));
    }

    let tools: Vec<&str> = results
        .arms
        .iter()
        .filter(|arm| arm.kind == Kind::Tool)
        .map(|arm| arm.id.as_str())
        .collect();
    let first_look = by_page(
        "Navigation and first snapshot, milliseconds, one sample",
        results,
        &tools,
        |arm, page| {
            let run = find(&results.workflows, FIVE_ACTIONS, arm, page);
            cell(run, |steps| {
                time(calls(&steps[..steps.len().min(2)]).map(|call| call.milliseconds).sum())
            })
        },
    );

    let chart = |(name, title)| {
        let bars = arms.iter().filter_map(|arm| {
            let summary = summary(results, name, arm)?;
            Some(Bar {
                whisker: Some(summary.p95),
                ..bar(arm, summary.median, median_and_p95(summary))
            })
        });
        chart::bars(
            Heading(title, "Milliseconds. The bar is the median and the line reaches p95."),
            &[],
            bars.collect(),
        )
    };
    Section {
        id: "latency",
        title: "Latency",
        method: METHOD.to_owned(),
        charts: MEASURES.map(chart).into(),
        tables: vec![table(results), interfaces, first_look],
    }
}

fn difference(results: &Results, name: &str, arm: &str, baseline: &str) -> Option<String> {
    let added = summary(results, name, arm)?.median - summary(results, name, baseline)?.median;
    Some(format!("{}{}", if added < 0.0 { "" } else { "+" }, time(added)))
}

pub fn relay(results: &Results) -> Section {
    let mut table = Table::new("The relay against inline delivery", ["Measure", "Value"]);
    let pairs: Vec<_> = results
        .pages
        .iter()
        .filter_map(|page| {
            results.steps(FIVE_ACTIONS, RELAY, &page.name).zip(results.steps(
                FIVE_ACTIONS,
                INLINE,
                &page.name,
            ))
        })
        .collect();
    if let Some(ratio) =
        Summary::of(pairs.iter().map(|(relay, inline)| tokens(relay) / tokens(inline)))
    {
        table.row(["Tokens, measured, median of the pages", &format!("{:.2} times", ratio.median)]);
        table.row(["Tokens, the published estimate", &format!("{RELAY_ESTIMATE} times")]);
    }
    let relayed = pairs
        .iter()
        .map(|(relay, _)| relay.iter().filter_map(|step| step.relayed_bytes).sum::<u64>() as f64);
    if let Some(bytes) = Summary::of(relayed) {
        table
            .row(["Bytes over the added hop in five actions, median page", &grouped(bytes.median)]);
        table.row(["The same, largest page", &grouped(bytes.max)]);
    }
    for name in [CLICK, SNAPSHOT] {
        table.row_if_filled(
            &format!("Median milliseconds added to a {name}"),
            difference(results, name, RELAY, INLINE),
        );
    }
    Section {
        id: "relay",
        title: "The relay",
        method: RELAY_METHOD.to_owned(),
        tables: vec![table],
        ..Section::default()
    }
}
