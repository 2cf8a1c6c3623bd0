//! `bench-runner tasks`: what a whole task costs with each driver, and whether it gets done.

mod agent;
mod app;
mod attempt;
mod guard;
mod layout;
pub mod report;
mod results;
mod saved_state;
mod suites;
mod toolbox;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::attempt::{Attempt, Kept, Outcome};
pub use self::results::Results;
use self::results::Run;
use self::suites::{TASKS, Task};
use crate::drivers::{self, Call, Style, TOOLS, Tool};
use crate::machine::Machine;
use crate::model::{self, Model};
use crate::output::{print, write_atomically};
use crate::report::Table;
use crate::runtime;
use crate::stored::{Stored, results_file};

#[derive(clap::Args)]
pub struct Arguments {
    /// Suites or single tasks to run, as `bench-runner list` names them [default: all]
    #[arg(long, value_name = "S,...", value_delimiter = ',')]
    suite: Vec<String>,
    /// Drivers to run, or `all`; peers are installed when first used
    #[arg(long, value_name = "D,...", value_delimiter = ',')]
    #[arg(default_value = "axsnap-mcp,axsnap-cli")]
    drivers: Vec<String>,
    /// Run in one style only [default: both with scripts, cheapest with a model]
    #[arg(long)]
    style: Option<Style>,
    /// Runs of each task with each driver and style
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
    /// Folder for results.json, the reports and every run's transcript
    #[arg(long, value_name = "DIR", default_value = "target/bench/tasks")]
    out: PathBuf,
    /// Keep the results in the folder, and make only the runs that they lack
    #[arg(long)]
    resume: bool,
    /// Start each driver once instead of for every run: faster, but later refs are longer
    #[arg(long)]
    keep_browser: bool,
    #[command(flatten)]
    model: model::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let model = Model::from_options(&arguments.model)?;
    let settings = model.as_ref().map(|model| model.settings.clone());
    let attempts = plan(arguments, model.is_some())?;
    let file = results_file(&arguments.out);
    let mut results = match arguments.resume && file.exists() {
        true => Results::load(&file)?,
        false => {
            Results { machine: Machine::describe(), model: settings.clone(), ..Results::default() }
        }
    };
    ensure!(results.model == settings, "{} was made with other model options", file.display());
    crate::chromium::executable()?;
    if attempts.iter().any(|attempt| attempt.task.uses_react) {
        app::load_react()?;
    }

    runtime::catch_interrupts()?;
    results.complete = false;
    let finished = measure(&attempts, model.as_ref(), &mut results, arguments);
    results.complete = finished.is_ok();
    if !results.runs.is_empty() {
        results.save(&file)?;
        report::write(&results, &arguments.out, None)?;
    }
    finished
}

/// Drivers take turns within each task, so that a busy spell of the machine hits them alike.
fn plan(arguments: &Arguments, has_model: bool) -> Result<Vec<Attempt>> {
    let styles = match arguments.style {
        Some(style) => vec![style],
        None if has_model => vec![Style::Cheapest],
        None => vec![Style::Whole, Style::Cheapest],
    };
    let (tasks, tools) = (chosen_tasks(&arguments.suite)?, chosen_tools(&arguments.drivers)?);
    let mut attempts = Vec::new();
    for repetition in 1..=arguments.reps {
        for &task in &tasks {
            for &style in &styles {
                let attempt = |&tool| Attempt { task, tool, style, repetition };
                attempts.extend(tools.iter().map(attempt));
            }
        }
    }
    Ok(attempts)
}

fn chosen_tasks(names: &[String]) -> Result<Vec<&'static Task>> {
    let is_named = |task: &Task, name: &String| task.suite == name || task.name == name;
    for name in names {
        let known = TASKS.iter().any(|task| is_named(task, name));
        ensure!(known, "there is no suite or task {name:?}: `bench-runner list` names them");
    }
    let is_chosen =
        |task: &&Task| names.is_empty() || names.iter().any(|name| is_named(task, name));
    Ok(TASKS.iter().filter(is_chosen).collect())
}

fn chosen_tools(names: &[String]) -> Result<Vec<&'static dyn Tool>> {
    match names {
        [all] if all == "all" => Ok(TOOLS.to_vec()),
        _ => names.iter().map(|name| drivers::named(name)).collect(),
    }
}

fn measure(
    attempts: &[Attempt],
    model: Option<&Model>,
    results: &mut Results,
    arguments: &Arguments,
) -> Result<()> {
    for attempt in attempts {
        results.unavailable.remove(attempt.tool.id());
    }
    let mut kept = arguments.keep_browser.then(Kept::new);
    for (number, attempt) in (1..).zip(attempts) {
        let driver = attempt.tool.id();
        let is_made = results.runs.iter().any(|run| attempt.is(run));
        if is_made || results.unavailable.contains_key(driver) {
            continue;
        }
        let outcome = attempt.make(model, kept.as_mut());
        // A run that was cut off has not failed.
        runtime::ensure_not_interrupted()?;
        match outcome? {
            Outcome::Ran(run, calls) => {
                eprintln!("[{number}/{}] {}: {}", attempts.len(), attempt.label(), verdict(&run));
                let file = arguments.out.join(format!("transcripts/{}.txt", attempt.label()));
                write_atomically(&file, transcript(&calls))?;
                results.drivers.insert(driver.to_owned(), attempt.tool.version().to_owned());
                results.runs.push(*run);
                results.save(&results_file(&arguments.out))?;
            }
            Outcome::Unavailable(error) => {
                eprintln!("{driver} is left out from here on: {error:#}");
                results.unavailable.insert(driver.to_owned(), format!("{error:#}"));
            }
        }
    }
    ensure!(!results.runs.is_empty(), "no driver could start");
    Ok(())
}

fn verdict(run: &Run) -> String {
    match &run.error {
        _ if run.passed => format!("passed, {} calls, {} tokens", run.calls, run.response_tokens),
        Some(error) => format!("failed, {:?}", error.chars().take(200).collect::<String>()),
        None => "failed, wrong answer".to_owned(),
    }
}

fn transcript(calls: &[Call]) -> String {
    calls.iter().map(|call| format!(">>> {}\n{}\n\n", call.request, call.response)).collect()
}

/// Prints the suites, their tasks and the drivers.
pub fn list() -> Result<()> {
    let mut tasks = Table::new("Tasks", ["Suite", "Task", "Needs", "Goal"]);
    for task in TASKS {
        tasks.row(task.suite, [task.name, task.needs.label(), task.goal]);
    }
    let mut tools = Table::new("Drivers", ["Driver", "Version"]);
    for tool in TOOLS {
        tools.row(tool.id(), [tool.version()]);
    }
    print(&format!("{}\n{}", tasks.terminal(), tools.terminal()))
}
