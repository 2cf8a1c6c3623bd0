//! The engine alone: time and memory of each stage, and how they grow.

mod growth;
mod memory;
mod shapes;
mod stages;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use self::stages::{
    BYTES_TO_TEXT, COMPACT, COUNT, Cost, DIFF, FIND, OUTLINE, PARSE, Stage, Subject,
};
use crate::install;
use crate::machine::Machine;
use crate::output::{files_in, print, read, write_atomically};
use crate::report::{self, Table};
use crate::stats::Summary;

const STAGES: [Stage; 7] = [PARSE, COMPACT, OUTLINE, FIND, DIFF, COUNT, BYTES_TO_TEXT];

/// Prints the least time of `JSON.parse` on a file's text, in milliseconds.
const TIME_JSON_PARSE: &str = "
    const [file, reps] = process.argv.slice(1), text = fs.readFileSync(file, 'utf8');
    let least = Infinity;
    for (let run = 0; run <= reps; run++) {
        const start = performance.now();
        JSON.parse(text);
        least = Math.min(least, performance.now() - start);
    }
    process.stdout.write(String(least));";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of captures (*.json)
    folder: PathBuf,
    /// Samples of each time; the least is reported
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u16).range(1..))]
    reps: u16,
    /// Items in the smaller wide and repetitive trees
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..=60_000))]
    items: u32,
    /// Leave out a part of the run
    #[arg(long, value_name = "PART", value_parser = ["growth"])]
    skip: Option<String>,
    /// The folder for results.json
    #[arg(long, value_name = "DIR", default_value = "target/bench/engine")]
    out: PathBuf,
    /// Also refresh the marked tables of this Markdown file
    #[arg(long, value_name = "FILE")]
    docs: Option<PathBuf>,
}

#[derive(Serialize)]
struct Capture {
    name: String,
    bytes: usize,
    costs: Vec<Cost>,
    /// Node's time, when Node is installed.
    json_parse_milliseconds: Option<f64>,
}

impl Capture {
    /// Of the way from bytes to text: its time, its speed over Node's and its memory over the input.
    fn figures(&self) -> [Option<f64>; 3] {
        let Cost { milliseconds, peak_bytes, .. } = self.costs[STAGES.len() - 1];
        let faster = self.json_parse_milliseconds.map(|node| node / milliseconds);
        [Some(milliseconds), faster, Some(peak_bytes as f64 / self.bytes as f64)]
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let reps = usize::from(arguments.reps);
    let (mut captures, mut largest) = (Vec::new(), (String::new(), Vec::new()));
    for file in files_in(&arguments.folder, &[".json"])? {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".json").trim_end_matches(".ax").to_owned();
        let content = read(&file)?;
        let Ok(subject) = Subject::new(content.clone()) else {
            eprintln!("left out {}, which is no capture", name.escape_debug());
            continue;
        };
        eprintln!("capture: {}", name.escape_debug());
        let costs = stages::measure(&STAGES.map(|stage| (&subject, stage)), reps)?;
        let mut node = Command::new("node");
        node.args(["-e", TIME_JSON_PARSE]).arg(std::path::absolute(&file)?).arg(reps.to_string());
        let json_parse_milliseconds = install::run(&mut node).ok().and_then(|it| it.parse().ok());
        let bytes = content.len();
        // Only a bare tree can be copied into a larger one.
        if arguments.skip.is_none()
            && bytes > largest.1.len()
            && shapes::copies(&content, 1).is_ok()
        {
            largest = (name.clone(), content);
        }
        captures.push(Capture { name, bytes, costs, json_parse_milliseconds });
    }
    ensure!(!captures.is_empty(), "{} holds no captures", arguments.folder.display());

    let page = Some((&*largest.0, &*largest.1)).filter(|(_, tree)| !tree.is_empty());
    let measure = || growth::measure(page, arguments.items as usize, reps);
    let growth = arguments.skip.is_none().then(measure).transpose()?.unwrap_or_default();

    let (machine, node) =
        (Machine::describe(), install::run(Command::new("node").arg("--version")).ok());
    let results = json!({"format": "axsnap-engine", "version": 1, "machine": machine, "node": node,
        "reps": reps, "captures": captures, "growth": growth});
    write_atomically(&arguments.out.join("results.json"), serde_json::to_vec_pretty(&results)?)?;

    let node = node.map(|version| format!(", Node {version}")).unwrap_or_default();
    let brief = brief(&captures, &growth);
    let tables = [&table(&captures), &growth::table(&growth), &brief];
    let tables: String =
        tables.iter().filter(|it| !it.is_empty()).map(|it| it.terminal() + "\n").collect();
    print(&format!("{tables}The least of {reps} runs on {machine}{node}.\n"))?;
    let Some(docs) = &arguments.docs else { return Ok(()) };
    report::excerpt(docs, "engine", &[brief], &machine.note())
}

fn table(captures: &[Capture]) -> Table {
    let mut table = Table::new("Milliseconds for each stage", ["Capture", "MB"])
        .and(STAGES.map(|(name, _)| name))
        .and(["JSON.parse", "Times faster", "Memory / input"]);
    for capture in captures {
        let [_, faster, memory] = capture.figures();
        let mut figures = vec![Some(capture.bytes as f64 / 1e6)];
        figures.extend(capture.costs.iter().map(|cost| Some(cost.milliseconds)));
        figures.extend([capture.json_parse_milliseconds, faster, memory]);
        let cell = |figure: Option<f64>| figure.map(|it| format!("{it:.2}")).unwrap_or_default();
        table.row(&capture.name, figures.into_iter().map(cell));
    }
    table
}

/// The typical figures, with the worst beside them.
fn brief(captures: &[Capture], growth: &[growth::Growth]) -> Table {
    let mut table = Table::new("The engine", ["Measure", "Cases", "Median", "Least", "Most"]);
    let mut row = |name, all: Option<Summary>| {
        let Some(all) = all else { return };
        let [median, min, max] = [all.median, all.min, all.max].map(|it| format!("{it:.1}"));
        table.row(name, [all.count.to_string(), median, min, max]);
    };
    let over_captures = |at: usize| Summary::of(captures.iter().filter_map(|it| it.figures()[at]));
    row("Bytes to text, milliseconds", over_captures(0));
    row("Times faster than JSON.parse", over_captures(1));
    row("Peak memory over the input's size", over_captures(2));
    let times = growth.iter().flat_map(growth::Growth::ratios).map(|[time, _]| time);
    row("Time of a stage at ten times the size", Summary::of(times));
    table
}
