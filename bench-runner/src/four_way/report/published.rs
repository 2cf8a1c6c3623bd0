//! Figures that others have published, beside the same figures from this run.

use super::workflows::{Model, both_ways, saving};
use super::{Section, percent};
use crate::four_way::results::{Results, tokens};
use crate::four_way::ways::{FILE, RAW};
use crate::four_way::workflows::{FIND_CELL, FIVE_ACTIONS};
use crate::report::{Table, grouped};
use crate::stats::Summary;

const METHOD: &str = "The published figures come from other pages, and are quoted as they circulate. \
    A range here is over the pages of this run. Chromium sends a few hundred bytes for every node, so \
    the raw tree's ratio is low on long paragraphs and high on tables. Playwright CLI's replies add \
    headings and the code that it ran. The saving tends to 1 − k/n as pages grow. The pinned MCP \
    server and CLI bundle different builds of Playwright. Our table is not the published one, and \
    tool definitions are counted as compact JSON with sorted keys.";

const MCP: &str = "playwright-mcp";
const CLI: &str = "playwright-cli";

pub fn section(results: &Results) -> Section {
    let range = |figure: &dyn Fn(&str) -> Option<f64>, show: fn(f64) -> String| {
        let pages = Summary::of(results.pages.iter().filter_map(|page| figure(&page.name)))?;
        Some(format!("{} to {}, median {}", show(pages.min), show(pages.max), show(pages.median)))
    };
    let view = |arm, page: &str| Some(results.view(arm, page)?.size.o200k as f64);
    let five = |arm, page: &str| results.steps(FIVE_ACTIONS, arm, page);
    let raw_over = |arm| range(&|page| Some(view(RAW, page)? / view(arm, page)?), grouped);
    let file_saving = |page: &str| {
        both_ways(results, FIVE_ACTIONS, page).map(|(file, inline)| saving(file, inline))
    };
    let definitions = |arm| Some(grouped(results.fixed_cost(arm)?.o200k as f64));
    let found = results
        .steps(FIND_CELL, MCP, "table")
        .and_then(|steps| Some(grouped(tokens(steps.get(1..)?))));

    let rows = [
        ("Raw tree over the aria text, times", "15 to 43", raw_over(FILE)),
        ("Raw tree over Playwright's snapshot, times", "15 to 43", raw_over(MCP)),
        (
            "A reply of the file way, tokens",
            "about 35",
            range(&|page| Some(Model::fit(five(FILE, page)?)?.reply), grouped),
        ),
        (
            "Playwright CLI's reply to a navigation, tokens",
            "about 35",
            range(&|page| Some(tokens(five(CLI, page)?.get(..1)?)), grouped),
        ),
        ("File delivery's saving over five actions", "41% to 72%", range(&file_saving, percent)),
        (
            "Playwright MCP against CLI, one snapshot, tokens apart",
            "25 at most",
            range(&|page| Some((view(MCP, page)? - view(CLI, page)?).abs()), grouped),
        ),
        (
            "The 50 by 50 table in Playwright MCP, tokens",
            "about 43,400",
            view(MCP, "table").map(grouped),
        ),
        ("One cell of it by Playwright's find, tokens", "340", found),
        (
            "Tool definitions of Playwright MCP 0.0.68, tokens",
            "3,071",
            definitions("playwright-mcp-0.0.68"),
        ),
        ("Tool definitions of current Playwright MCP, tokens", "4,568 in 0.0.85", definitions(MCP)),
    ];
    let mut table = Table::new("Published and measured", ["Figure", "Published", "Measured"]);
    for (figure, published, measured) in rows {
        if let Some(measured) = measured {
            table.row([figure, published, &measured]);
        }
    }
    Section {
        id: "published",
        title: "Against published figures",
        method: METHOD.to_owned(),
        tables: vec![table],
        ..Section::default()
    }
}
