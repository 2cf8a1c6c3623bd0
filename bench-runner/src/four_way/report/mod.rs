//! Draws every report from `results.json`.

mod latency;
mod samples;
mod sizes;
mod workflows;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::DEFAULT_FOLDER;
use super::cost::{self, Assumptions};
use super::results::{Arm, Measured, Results, cell};
use super::workflows::SCRIPTED;
use crate::output::write_atomically;
use crate::report::chart::{self, Bar};
use crate::report::{self, Section, Table, grouped};
use crate::stored::{Stored, results_file};
use crate::tasks;

const TITLE: &str = "Four ways to hand a page to an agent";
const HEADLINE_CHART: &str = "tokens-per-page.svg";

#[derive(clap::Args)]
pub struct Arguments {
    /// A results.json, or its folder
    #[arg(default_value = DEFAULT_FOLDER)]
    results: PathBuf,
    /// The folder for the reports [default: that of the results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also refresh the marked tables of this Markdown file, and the chart beside it
    #[arg(long, value_name = "FILE")]
    docs: Option<PathBuf>,
    #[command(flatten)]
    assumptions: Assumptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let file = results_file(&arguments.results);
    let folder = arguments.out.as_deref().or(file.parent()).unwrap_or(Path::new("."));
    if tasks::Results::is_in(&file) {
        return tasks::report::write(&Stored::load(&file)?, folder, arguments.docs.as_deref());
    }
    let results = Results::load(&file)?;
    write(&results, &arguments.assumptions, folder)?;
    let Some(docs) = &arguments.docs else { return Ok(()) };
    ensure!(results.complete, "the run was interrupted, so the documentation is left as it is");
    report::excerpt(docs, "pages", &[sizes::brief(&results)], &results.machine.note())?;
    report::excerpt(docs, "latency", &[latency::table(&results)], &results.machine.note())?;
    write_headline(&results, &docs.with_file_name(HEADLINE_CHART))
}

pub(super) fn write(results: &Results, assumptions: &Assumptions, folder: &Path) -> Result<()> {
    for table in samples::tables(results) {
        write_atomically(&folder.join(format!("{}.csv", table.title)), table.csv()?)?;
    }
    write_headline(results, &folder.join(HEADLINE_CHART))?;
    let sections = vec![
        sizes::section(results),
        workflows::section(results),
        workflows::models(results),
        latency::section(results),
        latency::relay(results),
        money(results, assumptions),
        setting(results),
    ];
    report::publish(folder, TITLE, &notes(results), sections)
}

fn write_headline(results: &Results, file: &Path) -> Result<()> {
    sizes::headline(results).map_or(Ok(()), |chart| write_atomically(file, chart))
}

fn notes(results: &Results) -> Vec<String> {
    let mut notes = vec![results.machine.note()];
    if !results.complete {
        notes.push("The run was interrupted. This is what it had measured.".to_owned());
    }
    if results.machine.build != "release" {
        notes.push("This was not a release build, so its times are too long.".to_owned());
    }
    if !failures(results).is_empty() {
        notes.push("Some measurements failed. The last section says why.".to_owned());
    }
    notes
}

fn money(results: &Results, assumptions: &Assumptions) -> Section {
    let (form_fill, page) = SCRIPTED[0];
    let bar = |arm: &Arm| {
        let once =
            assumptions.per_workflow(arm.fixed_cost, results.steps(form_fill, &arm.id, page)?);
        let dollars = once * assumptions.workflows_per_year();
        Some(bar(&arm.id, dollars, format!("${}", grouped(dollars))))
    };
    let heading = ["Cost of the form fill over a year", "An estimate, from the assumptions above"];
    let charts = vec![chart::bars(heading, &[], results.arms.iter().filter_map(bar).collect())];
    let tables = vec![cost::table(results, assumptions)];
    Section { charts, ..Section::new("Cost", &assumptions.describe(), tables) }
}

fn setting(results: &Results) -> Section {
    let columns = ["Arm", "Version", "Tool definitions or skill, tokens"];
    let mut arms = Table::new("Versions and fixed cost", columns);
    for arm in results.arms.iter().filter(|arm| arm.fixed_cost.is_some() || arm.is_peer) {
        let tokens = arm.fixed_cost.map(|size| grouped(size.o200k as f64));
        arms.row(&arm.id, [&arm.version, &tokens.unwrap_or_default()]);
    }
    Section::new("Setting", &results.machine.note(), vec![failures(results), arms])
}

/// One row for each arm and cause.
fn failures(results: &Results) -> Table {
    fn of<T>(all: &[Measured<T>]) -> impl Iterator<Item = ([&str; 2], String)> {
        let place = |it: &Measured<T>| format!("{} on {}", it.name, it.page);
        all.iter().filter_map(move |it| Some(([&*it.arm, it.failure.as_deref()?], place(it))))
    }
    let mut groups = std::collections::BTreeMap::<_, Vec<String>>::new();
    let all = of(&results.views).chain(of(&results.workflows)).chain(of(&results.latencies));
    all.for_each(|(key, place)| groups.entry(key).or_default().push(place));
    let mut table = Table::new("Failures", ["Arm", "Times", "First at", "Cause"]);
    for ([arm, cause], places) in groups {
        table.row(arm, [&places.len().to_string(), &places[0], &format!("{cause:.160}")]);
    }
    table
}

/// A table with a row for each page and a column for each of the arms that has something to show.
fn by_page(
    title: &str,
    results: &Results,
    arms: &[&str],
    cell: impl Fn(&str, &str) -> String,
) -> Table {
    let is_filled = |arm: &&str| results.pages.iter().any(|page| !cell(arm, &page.name).is_empty());
    let arms: Vec<&str> = arms.iter().copied().filter(is_filled).collect();
    let mut table = Table::new(title, ["Page"]).and(&arms);
    for page in &results.pages {
        table.row(&page.name, arms.iter().map(|arm| cell(arm, &page.name)));
    }
    table
}

fn signed_percent(share: f64) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:+}%", (share * 100.0).round() + 0.0)
}

fn bar(arm: &str, value: f64, note: String) -> Bar {
    Bar { label: arm.to_owned(), colour: colour(arm), value, note, ..Bar::default() }
}

/// An arm has one colour in every chart. Ours are green.
fn colour(arm: &str) -> &'static str {
    match arm {
        "axsnap" | "axsnap-whole" => "#0b7a5c",
        "axsnap-mcp" | "axsnap-urls" => "#2da37a",
        "axsnap-cli" => "#5c9a1e",
        "playwright-mcp" => "#1f63c4",
        "playwright-mcp-0.0.68" => "#16407e",
        "playwright-cli" => "#4b92d6",
        "chrome-devtools-mcp" => "#cf6a12",
        "agent-browser" => "#8250df",
        "browser-use" => "#bf3989",
        "stagehand" => "#9a7b00",
        "raw-cdp" => "#b4332d",
        "file" => "#8c6d4f",
        "relay" => "#848d97",
        _ => "#454c54",
    }
}
