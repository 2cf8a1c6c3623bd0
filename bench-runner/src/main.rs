//! Measures axsnap beside its peers.

mod chromium;
mod drivers;
mod engine;
mod four_way;
mod html;
mod http;
mod install;
mod live;
mod machine;
mod model;
mod output;
mod price;
mod proxy;
mod report;
mod rounds;
mod runtime;
mod site;
mod stats;
mod stored;
mod tasks;
mod tokens;
mod trial;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Measures axsnap beside its peers, in real Chromium.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compare the ways to hand a page to an agent: tokens, what is kept, and latency
    FourWay(four_way::Arguments),
    /// Redraw the reports of a four-way or tasks run from its results
    Report(four_way::report::Arguments),
    /// Turn the results of a four-way run into money
    Cost(four_way::cost::Arguments),
    /// Time each stage of the engine on captures, and check that it grows linearly
    Engine(engine::Arguments),
    /// Run whole tasks with each driver, by script or with a model
    Tasks(tasks::Arguments),
    /// Let any agent do jobs in real apps with a metered tool, and check its work
    #[command(subcommand)]
    Play(trial::Command),
    /// Compare each real MCP server's snapshots with and without `axsnap proxy`
    Proxy(proxy::Arguments),
    /// Time a first snapshot, a click and a search on one large page, beside the peers
    Live(live::Arguments),
    /// Name the suites, tasks and drivers
    List,
}

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    // Standing in for the axsnap command spares users a second build.
    if words.get(1).is_some_and(|word| word == drivers::AXSNAP_SUBCOMMAND) {
        let this = std::env::current_exe().map_or_else(|_| words[0].clone(), OsString::from);
        return axsnap_cli::run(&[this, words[1].clone()], &words[2..]).into();
    }
    match run(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bench-runner: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::FourWay(arguments) => four_way::run(&arguments),
        Command::Report(arguments) => four_way::report::run(&arguments),
        Command::Cost(arguments) => four_way::cost::run(&arguments),
        Command::Engine(arguments) => engine::run(&arguments),
        Command::Tasks(arguments) => tasks::run(&arguments),
        Command::Play(command) => trial::run(command),
        Command::Proxy(arguments) => proxy::run(&arguments),
        Command::Live(arguments) => live::run(&arguments),
        Command::List => tasks::list(),
    }
}
