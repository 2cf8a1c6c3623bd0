//! The tables that compare tools over a folder of trials.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::DEFAULT_FOLDER;
use super::record::Record;
use super::tool::Tool;
use crate::output::files_in;
use crate::price::Prices;
use crate::report::{self, Section, Table, grouped};
use crate::stats::{self, Summary};
use crate::stored::Stored;

const METHOD: &str = "Tokens are o200k. A job counts once, with the median of its trials that \
    passed. The first run is each job's trial with the lowest seed, the second run the next, and so \
    on. Where a run failed or lacks a job, the job's median stands in.";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = DEFAULT_FOLDER)]
    results: PathBuf,
    /// Also refresh the marked tables of this Markdown file
    #[arg(long, value_name = "FILE")]
    docs: Option<PathBuf>,
    /// The size of the host's own prompt, which every request sends again
    #[arg(long, value_name = "TOKENS", default_value_t = 20_000)]
    host_prompt: u32,
    #[command(flatten)]
    prices: Prices,
}

/// A name, a trial's figure, and how that is shown.
#[derive(Clone, Copy)]
struct Measure(&'static str, fn(&Record, &Arguments) -> f64, fn(f64) -> String);

const TURNS: Measure = Measure("Turns", |it, _| it.cost.turns as f64, |turns| turns.to_string());
const READ: Measure = Measure("Tokens read", |it, _| it.cost.read as f64, grouped);
const SENT: Measure = Measure("Tokens sent", |it, _| it.cost.sent as f64, grouped);
const DOLLARS: Measure = Measure("Cost in dollars", dollars, |dollars| format!("{dollars:.3}"));
const SECONDS: Measure = Measure("Seconds", |it, _| it.seconds, grouped);
const IN_TOOL: Measure = Measure("In the tool", |it, _| it.tool_seconds, grouped);

fn dollars(trial: &Record, arguments: &Arguments) -> f64 {
    arguments.prices.dollars(trial.usage(arguments.host_prompt as usize))
}

struct Trials<'a> {
    /// In the order of their seeds.
    all: Vec<Record>,
    tools: BTreeSet<Tool>,
    jobs: BTreeSet<String>,
    arguments: &'a Arguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let files = files_in(&arguments.results, &[".json"])?;
    let mut all = files.iter().map(|file| Record::load(file)).collect::<Result<Vec<_>>>()?;
    // The build is the runner's, and a trial may have been given another axsnap.
    all.iter_mut().for_each(|trial| trial.machine.build.clear());
    all.sort_by_key(|trial| trial.seed);
    let tools = all.iter().map(|trial| trial.tool).collect();
    let jobs = all.iter().map(|trial| trial.job.clone()).collect();
    let trials = Trials { all, tools, jobs, arguments };

    let totals = trials.totals(&[TURNS, READ, SENT, DOLLARS, SECONDS, IN_TOOL]);
    let tables = vec![totals, trials.shares(), trials.by_job(), trials.failures()];
    let section = Section::new("Trials", METHOD, tables);
    let notes = [trials.setting(), trials.assumptions()];
    report::publish(&arguments.results, "Jobs in real apps", &notes, vec![section])?;
    let Some(docs) = &arguments.docs else { return Ok(()) };
    // Times depend on the player's harness and on the machine's load, so only the report has them.
    let brief = [trials.totals(&[TURNS, READ, SENT, DOLLARS]), trials.shares()];
    let note = format!("{} {}", trials.assumptions(), trials.all[0].machine.note());
    report::excerpt(docs, "trials", &brief, &note)
}

impl Trials<'_> {
    fn setting(&self) -> String {
        let distinct = |texts: &dyn Fn(&Record) -> Vec<String>| {
            Vec::from_iter(BTreeSet::from_iter(self.all.iter().flat_map(texts))).join("; ")
        };
        format!(
            "{} trials of {} jobs, by {}. Measured on {}, with {}.",
            self.all.len(),
            self.jobs.len(),
            distinct(&|trial| vec![trial.player.clone()]),
            distinct(&|trial| vec![trial.machine.to_string()]),
            distinct(&|trial| trial.versions.to_vec()),
        )
    }

    fn assumptions(&self) -> String {
        format!(
            "Cost is an estimate, at {}. Each job is one conversation with a host prompt of {} \
             tokens. That prompt and the tool's instructions are cached from the first request, \
             and the model's thinking is left out.",
            self.arguments.prices,
            grouped(self.arguments.host_prompt.into()),
        )
    }

    fn of(&self, tool: Tool, job: &str) -> impl Iterator<Item = &Record> {
        self.all.iter().filter(move |trial| trial.tool == tool && trial.job == job)
    }

    fn median(&self, tool: Tool, job: &str, measure: Measure) -> Option<f64> {
        let passed = self.of(tool, job).filter(|trial| trial.fault.is_none());
        stats::median(passed.map(|trial| measure.1(trial, self.arguments)))
    }

    fn passed_by(&self, tools: &[Tool]) -> Vec<&str> {
        let is_passed = |job: &&str| tools.iter().all(|&it| self.median(it, job, TURNS).is_some());
        self.jobs.iter().map(String::as_str).filter(is_passed).collect()
    }

    fn sum(&self, tool: Tool, jobs: &[&str], measure: Measure) -> f64 {
        jobs.iter().filter_map(|job| self.median(tool, job, measure)).sum()
    }

    /// The sums of the runs. Each covers the same jobs, so that a failure cannot make one look cheap.
    fn runs(&self, tool: Tool, jobs: &[&str], measure: Measure) -> Option<Summary> {
        let count = jobs.iter().map(|job| self.of(tool, job).count()).max()?;
        let figure = |job: &str, run| match self.of(tool, job).nth(run) {
            Some(trial) if trial.fault.is_none() => Some(measure.1(trial, self.arguments)),
            _ => self.median(tool, job, measure),
        };
        Summary::of((0..count).map(|run| jobs.iter().filter_map(|job| figure(job, run)).sum()))
    }

    fn totals(&self, measures: &[Measure]) -> Table {
        let jobs = self.passed_by(&Vec::from_iter(self.tools.iter().copied()));
        let title = format!(
            "Trials passed, and sums over the {} jobs that every tool passed (lowest–highest run)",
            jobs.len()
        );
        let mut table = Table::new(&title, ["Tool", "Passed"]).and(measures.iter().map(|it| it.0));
        for &tool in &self.tools {
            let trials = || self.all.iter().filter(|trial| trial.tool == tool);
            let passed = trials().filter(|trial| trial.fault.is_none()).count();
            let cell = |&measure: &Measure| {
                let sum = measure.2(self.sum(tool, &jobs, measure));
                match self.runs(tool, &jobs, measure) {
                    None => String::new(),
                    Some(runs) if runs.count == 1 => sum,
                    Some(it) => format!("{sum} ({}–{})", measure.2(it.min), measure.2(it.max)),
                }
            };
            let passed = format!("{passed}/{}", trials().count());
            table.row(tool.name(), [passed].into_iter().chain(measures.iter().map(cell)));
        }
        table
    }

    /// A command is compared with commands, and an MCP server with servers.
    fn shares(&self) -> Table {
        let title = "As a share of each peer, over the jobs that both passed";
        let mut table = Table::new(title, ["Tool", "Peer", "Turns", "Tokens read", "Cost"])
            .and(["Jobs in fewer / as many / more turns"]);
        let (peers, ours): (Vec<Tool>, Vec<Tool>) = self.tools.iter().partition(|it| it.is_peer());
        for tool in ours {
            for &peer in peers.iter().filter(|peer| peer.is_server() == tool.is_server()) {
                let jobs = self.passed_by(&[tool, peer]);
                let shares = [TURNS, READ, DOLLARS].map(|measure| {
                    let share = self.sum(tool, &jobs, measure) / self.sum(peer, &jobs, measure);
                    if share.is_finite() { format!("{:.0}%", 100.0 * share) } else { String::new() }
                });
                let counts = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| {
                    let turns = |tool, job| self.median(tool, job, TURNS);
                    let compared =
                        jobs.iter().map(|job| turns(tool, job).partial_cmp(&turns(peer, job)));
                    compared.filter(|found| *found == Some(order)).count().to_string()
                });
                let [turns, read, cost] = &shares;
                table.row(tool.name(), [peer.name(), turns, read, cost, &counts.join(" / ")]);
            }
        }
        table
    }

    fn by_job(&self) -> Table {
        let title = "Turns / tokens read / dollars of each trial";
        let mut table = Table::new(title, ["Job"]).and(self.tools.iter().map(|tool| tool.name()));
        let describe = |trial: &Record| {
            let figures = [TURNS, READ, DOLLARS].map(|it| it.2(it.1(trial, self.arguments)));
            figures.join(" / ") + if trial.fault.is_some() { " failed" } else { "" }
        };
        for job in &self.jobs {
            let cell = |&tool| Vec::from_iter(self.of(tool, job).map(describe)).join("; ");
            table.row(job, self.tools.iter().map(cell));
        }
        table
    }

    fn failures(&self) -> Table {
        let mut table = Table::new("Trials that failed", ["Job", "Tool", "Trial", "Cause"]);
        for trial in &self.all {
            if let Some(fault) = &trial.fault {
                table.row(&trial.job, [trial.tool.name(), &trial.name, &format!("{fault:.160}")]);
            }
        }
        table
    }
}
