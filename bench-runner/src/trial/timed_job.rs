//! `bench-runner play time`: a job of ten steps in Wagtail, as one script for each tool.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::running::{Plan, Trial};
use super::tool::{Choice, Tool};
use crate::machine::Machine;
use crate::rounds::Rounds;
use crate::runtime;

/// The scripts are given `$site`, `$password` and `$name`.
const AXSNAP: &str = r#"axsnap browser run "navigate ${site}login/" "fill 'Username*=admin'" \
    "fill 'Password*=$password'" "click 'Sign in'" "click Snippets" "click Stockists" \
    "click 'Add stockist'" "fill Name=$name City=York 'Contract ends=2031-03-09'" \
    "click Save" "expect \"'$name' created\"""#;
/// Its actions do not wait for a page, so its script does.
const AGENT_BROWSER: &str = r#"agent-browser batch --bail "open ${site}login/" "fill #id_username admin" \
    "fill #id_password $password" "click button[type=submit]" \
    "wait --text Snippets" "find role link click --name Snippets" \
    "wait --text Stockists" "find role link click --name Stockists" \
    "wait --text 'Add stockist'" "find role link click --name 'Add stockist'" \
    "wait #id_name" "fill #id_name $name" "fill #id_city York" \
    "fill #id_contract_ends 2031-03-09" "click button.action-save" \
    "wait --text \"'$name' created\"""#;

#[derive(clap::Args)]
pub struct Arguments {
    /// The axsnap program [default: the one built into this runner]
    #[arg(long, value_name = "FILE")]
    axsnap: Option<PathBuf>,
    #[command(flatten)]
    rounds: Rounds,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    runtime::catch_interrupts()?;
    let (folder, mut trials) = (tempfile::tempdir()?, Vec::new());
    let started = [Tool::AgentBrowser, Tool::Axsnap].into_iter().try_for_each(|tool| {
        let choice = Choice { tool, axsnap: arguments.axsnap.clone(), ..Choice::default() };
        let (job, out) = ("wagtail-delete-stockists".to_owned(), folder.path().to_owned());
        let trial = Trial::start(&Plan { job, choice, seed: Some(1), player: String::new(), out });
        trial.map(|trial| trials.push((tool.name(), trial)))
    });
    let mut machine = Machine::describe();
    if arguments.axsnap.is_some() {
        machine.build.clear();
    }
    let table = ("job", ["Ten steps in Wagtail"]);
    let timed = started.and_then(|()| arguments.rounds.compare(table, &machine, &mut trials, time));
    trials.into_iter().try_for_each(|(_, it)| it.finish(Ok(String::new()), None).map(drop))?;
    timed
}

fn time(trial: &mut Trial, round: u32) -> Result<[Option<f64>; 1]> {
    let (job, sign_out) = match trial.record.tool {
        Tool::Axsnap => (AXSNAP, r#"axsnap browser run "click admin" "click 'Log out'""#),
        _ => (AGENT_BROWSER, "agent-browser cookies clear"),
    };
    let entrance = Regex::new(r"at (\S+) as admin, with the password (\S+)")?;
    let found = entrance.captures(&trial.record.text).context("no password was given")?;
    let values = format!("site={} password={} name=Shop{round}", &found[1], &found[2]);
    let start = Instant::now();
    let done = trial.run(&format!("{values}\n{job}"))?;
    let milliseconds = runtime::milliseconds_since(start);
    ensure!(!done.is_error, "{}", done.text);
    let left = trial.run(sign_out)?;
    ensure!(!left.is_error, "{}", left.text);
    Ok([Some(milliseconds)])
}
