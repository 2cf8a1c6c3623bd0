//! `bench-runner play`: any agent does a job in a real app, through a tool that is metered.

mod apps;
mod player;
mod record;
mod relay;
mod report;
mod running;
mod timed_job;
mod tool;

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};

use self::apps::{APPS, App};
use self::record::Record;
use self::running::{Plan, Trial};
use crate::drivers;
use crate::model::{self, Model};
use crate::output::print;
use crate::report::Table;

const DEFAULT_FOLDER: &str = "target/bench/plays";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install the pinned apps and tools under $AXSNAP_TOOLS ahead of the first trial
    Install,
    /// Name the jobs
    List,
    /// Start a job's app, and print the job, the trial's name and where the tool's instructions are
    Start(Plan),
    /// Take a turn: run a shell line in the trial's working folder, with the tool on PATH
    Do {
        trial: String,
        /// [default: a script on standard input]
        #[arg(allow_hyphen_values = true)]
        line: Option<String>,
    },
    /// Take a turn to look at a picture: count its tokens, and print its full path
    See { trial: String, picture: PathBuf },
    /// Be the MCP server of a trial, on stdio. Each call of a tool is a turn
    Mcp { trial: String },
    /// Check the app's state and the answer, write the results, and stop the app and the browser
    Finish {
        trial: String,
        /// If the job asks for one
        #[arg(allow_hyphen_values = true, default_value = "")]
        answer: String,
    },
    /// Have a model's API play a job from start to finish. The model is given a shell on this machine
    Model {
        #[command(flatten)]
        plan: Plan,
        #[command(flatten)]
        model: model::Options,
    },
    /// Turn a folder of results into tables
    Report(report::Arguments),
    /// Time a job of ten steps in Wagtail, with axsnap and with agent-browser
    Time(timed_job::Arguments),
    /// Show that each job's check fails on an untouched app and on a near miss, and passes when done
    Verify {
        /// [default: all]
        #[arg(value_parser = App::named)]
        apps: Vec<App>,
        /// Chooses the jobs' values
        #[arg(long, default_value_t = 1)]
        seed: u32,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Install => {
            APPS.iter().try_for_each(|app| app.install().map(drop))?;
            let peers = drivers::TOOLS.iter().filter(|it| tool::PEERS.contains(&it.id()));
            peers.filter_map(|peer| peer.package()).try_for_each(|it| it.install().map(drop))
        }
        Command::List => {
            let mut table = Table::new("Jobs", ["Job", "What it takes"]);
            for (name, summary) in apps::jobs()? {
                table.row(&name, [summary]);
            }
            print(&table.terminal())
        }
        Command::Start(plan) => print(&Trial::start(&plan)?.briefing()?),
        Command::Do { trial, line } => {
            let trial = Trial::open(&trial)?;
            let line = line.map_or_else(|| io::read_to_string(io::stdin()), Ok)?;
            print(&format!("{}\n", trial.run(line.trim_end())?.text))
        }
        Command::See { trial, picture } => {
            print(&format!("{}\n", Trial::open(&trial)?.see(&picture)?.0.display()))
        }
        Command::Mcp { trial } => relay::serve(&Trial::open(&trial)?),
        Command::Finish { trial, answer } => {
            announce(&Trial::open(&trial)?.finish(Ok(answer), None)?)
        }
        Command::Model { plan, model } => {
            let model = Model::from_options(&model)?.context("name a --model")?;
            announce(&player::play(&plan, &model)?)
        }
        Command::Report(arguments) => report::run(&arguments),
        Command::Time(arguments) => timed_job::run(&arguments),
        Command::Verify { apps, seed } => {
            let chosen = if apps.is_empty() { &APPS } else { &apps[..] };
            chosen.iter().try_for_each(|app| print(&format!("{}\n", app.verify(seed)?)))
        }
    }
}

fn announce(record: &Record) -> Result<()> {
    print(&format!("{}\n", record.verdict()))
}
