//! Measures axsnap beside its peers.
#![expect(
    dead_code,
    unused_imports,
    reason = "the commands that use these parts are being written"
)]

mod chromium;
mod drivers;
mod html;
mod http;
mod install;
mod machine;
mod output;
mod report;
mod runtime;
mod site;
mod stats;
mod tasks;
mod tokens;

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
    /// Run whole tasks with each driver, by script or with a model
    Tasks(tasks::Arguments),
    /// Name the suites, tasks and drivers
    List,
    /// Install the pinned peers under $AXSNAP_TOOLS ahead of a run
    Install,
}

fn main() -> ExitCode {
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
        Command::Tasks(arguments) => tasks::run(&arguments),
        Command::List => {
            tasks::list();
            Ok(())
        }
        Command::Install => drivers::install_peers(),
    }
}
