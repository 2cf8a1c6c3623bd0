//! `bench-runner play time`: a job of ten steps in Wagtail, as one script for each tool.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::running::{Plan, Trial};
use super::tool::{Choice, Tool};
use crate::machine::Machine;
use crate::report::{self, Table, grouped};
use crate::stats::Summary;
use crate::{output, runtime};

/// Each tool, the line that does the job, and the line that signs out. `$site`, `$password` and
/// `$name` are set. agent-browser's actions do not wait for a page, so its script does.
const SCRIPTS: [(Tool, &str, &str); 2] = [
    (
        Tool::Axsnap,
        r#"axsnap browser run "navigate ${site}login/" "fill 'Username*=admin'" \
        "fill 'Password*=$password'" "click 'Sign in'" "click Snippets" "click Stockists" \
        "click 'Add stockist'" "fill Name=$name City=York 'Contract ends=2031-03-09'" \
        "click Save" "expect \"'$name' created\"""#,
        r#"axsnap browser run "click admin" "click 'Log out'""#,
    ),
    (
        Tool::AgentBrowser,
        r#"agent-browser batch --bail "open ${site}login/" "fill #id_username admin" \
        "fill #id_password $password" "click button[type=submit]" \
        "wait --text Snippets" "find role link click --name Snippets" \
        "wait --text Stockists" "find role link click --name Stockists" \
        "wait --text 'Add stockist'" "find role link click --name 'Add stockist'" \
        "wait #id_name" "fill #id_name $name" "fill #id_city York" \
        "fill #id_contract_ends 2031-03-09" "click button.action-save" \
        "wait --text \"'$name' created\"""#,
        "agent-browser cookies clear",
    ),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The axsnap program [default: the one built into this runner]
    #[arg(long, value_name = "FILE")]
    axsnap: Option<PathBuf>,
    /// How often each tool does the job, after a round that is not counted
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
    /// Also refresh the marked table of this Markdown file
    #[arg(long, value_name = "FILE")]
    docs: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    runtime::catch_interrupts()?;
    let (out, mut trials) = (tempfile::tempdir()?, Vec::new());
    let times = measure(arguments, out.path().to_owned(), &mut trials);
    trials.into_iter().try_for_each(|trial| trial.finish(Ok(String::new()), None).map(drop))?;

    let times = times?.map(Summary::of);
    let title = format!("Milliseconds for the job, in {} rounds", arguments.reps);
    let mut table = Table::new(&title, ["Tool", "Median", "Least", "Most", "Times the peer's"]);
    for ((tool, ..), time) in SCRIPTS.iter().zip(times) {
        let (time, peer) = time.zip(times[1]).context("no round was made")?;
        let [median, min, max] = [time.median, time.min, time.max].map(grouped);
        table.row([tool.name(), &median, &min, &max, &format!("{:.2}", time.median / peer.median)]);
    }
    output::print(&table.terminal())?;
    let Some(docs) = &arguments.docs else { return Ok(()) };
    let mut machine = Machine::describe();
    if arguments.axsnap.is_some() {
        machine.build.clear();
    }
    report::excerpt(docs, "job", &[table], &machine.note())
}

fn measure(arguments: &Arguments, out: PathBuf, trials: &mut Vec<Trial>) -> Result<[Vec<f64>; 2]> {
    for (tool, ..) in SCRIPTS {
        let choice = Choice { tool, axsnap: arguments.axsnap.clone(), ..Choice::default() };
        let (job, player) = ("wagtail-delete-stockists".to_owned(), String::new());
        trials.push(Trial::start(&Plan { job, choice, seed: Some(1), player, out: out.clone() })?);
    }
    let entrance = Regex::new(r"at (\S+) as admin, with the password (\S+)")?;
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=arguments.reps {
        for ((trial, (tool, job, sign_out)), times) in trials.iter().zip(SCRIPTS).zip(&mut times) {
            runtime::ensure_not_interrupted()?;
            let found = entrance.captures(&trial.record.text).context("no password was given")?;
            let values = format!("site={} password={} name=Shop{round}", &found[1], &found[2]);
            let start = Instant::now();
            let done = trial.run(&format!("{values}\n{job}"))?;
            times.extend((round > 0).then(|| runtime::milliseconds_since(start)));
            for reply in [done, trial.run(sign_out)?] {
                ensure!(!reply.is_error, "{} failed: {}", tool.name(), reply.text);
            }
        }
    }
    Ok(times)
}
