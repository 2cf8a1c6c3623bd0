//! The tables that summarise the runs.

use std::path::Path;

use anyhow::{Result, ensure};

use super::results::{Results, Run};
use super::suites::{Needs, TASKS};
use crate::drivers::{Style, TOOLS};
use crate::report::{self, Section, Table, grouped};
use crate::stats::{self, Summary};

/// The runs of one driver in one style.
struct Arm<'a> {
    driver: &'static str,
    runs: Vec<&'a Run>,
}

impl<'a> Arm<'a> {
    fn of(&self, task: &str) -> impl Iterator<Item = &'a Run> {
        self.runs.iter().copied().filter(move |run| run.task == task)
    }

    /// Giving up early must not look cheap, nor a browser that is already warm look quick.
    fn measured(&self, task: &str) -> impl Iterator<Item = &'a Run> {
        let has_fresh = self.of(task).any(|run| run.passed && run.fresh_browser);
        self.of(task).filter(move |run| run.passed && run.fresh_browser == has_fresh)
    }

    /// Over the tasks' own medians, so that a task weighs the same however often it was run.
    fn over(&self, tasks: &[&str], measure: Measure) -> Option<Summary> {
        Summary::of(tasks.iter().filter_map(|task| self.median(task, measure)))
    }

    fn median(&self, task: &str, measure: Measure) -> Option<f64> {
        stats::median(self.measured(task).map(measure))
    }

    /// The sum of the tasks' medians, if it passed each of them.
    fn total(&self, tasks: &[&str], measure: Measure) -> Option<f64> {
        let sum: Option<f64> = tasks.iter().map(|task| self.median(task, measure)).sum();
        sum.filter(|sum| *sum > 0.0)
    }
}

type Measure = fn(&Run) -> f64;

const CALLS: Measure = |run| run.calls as f64;
const REQUESTS: Measure = |run| run.request_tokens as f64;
const RESPONSES: Measure = |run| run.response_tokens as f64;

/// Prints the tables and writes them to `folder`. `docs` gets the totals of the cheapest style.
pub fn write(results: &Results, folder: &Path, docs: Option<&Path>) -> Result<()> {
    let tasks = text_tasks(results);
    let section = |style, title, method: &str| {
        let arms = arms(results, style);
        let mut totals = totals(&arms, &tasks);
        totals.title += &format!(", in the {style} style");
        let details = vec![spread(&arms, &tasks), by_task(&arms)];
        Section { details, ..Section::new(title, method, vec![totals, spending(&arms)]) }
    };
    let leanest = "Each tool has the flags with which it says least.";
    let sections = vec![
        section(Style::Cheapest, "The cheapest style", leanest),
        section(Style::Whole, "The whole style", "Each tool shows whole pages."),
    ];
    report::publish(folder, "Whole tasks", &notes(results), sections)?;
    let Some(docs) = docs else { return Ok(()) };
    ensure!(results.complete, "the run was interrupted, so the documentation is left as it is");
    let cheapest = totals(&arms(results, Style::Cheapest), &tasks);
    report::excerpt(docs, "tasks", &[cheapest], &results.machine.note())
}

fn totals(arms: &[Arm<'_>], tasks: &[&str]) -> Table {
    let title = format!("Sums over {} tasks, and the median task", tasks.len());
    let columns =
        ["Driver", "Passed", "Calls", "Tokens sent", "Tokens read", "Median task", "Instructions"];
    let mut table = Table::new(&title, columns);
    for arm in arms {
        let passed = fraction(arm.runs.iter().copied().filter(|run| run.needs == Needs::Text));
        let sums = [CALLS, REQUESTS, RESPONSES].map(|measure| arm.total(tasks, measure));
        let median = arm.over(tasks, RESPONSES).map(|all| all.median);
        let figures = sums.into_iter().chain([median, Some(arm.runs[0].fixed_cost_tokens as f64)]);
        let cells = figures.map(|figure| or_none(figure.map(grouped)));
        table.row(arm.driver, [passed].into_iter().chain(cells));
    }
    table
}

fn text_tasks(results: &Results) -> Vec<&'static str> {
    let was_run = |name: &&str| results.runs.iter().any(|run| run.task == *name);
    let for_text = TASKS.iter().filter(|task| task.needs == Needs::Text);
    for_text.map(|task| task.name).filter(was_run).collect()
}

fn notes(results: &Results) -> Vec<String> {
    let method = match &results.model {
        None => "These runs are scripted: no model took part.".to_owned(),
        Some(model) => format!(
            "These runs were driven by {}, in at most {} turns, at {}.",
            model.name, model.max_turns, model.prices
        ),
    };
    let versions: Vec<String> =
        results.drivers.iter().map(|(driver, version)| format!("{driver} {version}")).collect();
    let setting = format!("Measured on {}, with {}.", results.machine, versions.join(", "));
    let mut notes = vec![format!("{method} Tool tokens are o200k. {setting}")];
    if !results.complete {
        notes.push("The command was interrupted. This is what it had measured.".to_owned());
    }
    if results.runs.iter().any(|run| !run.fresh_browser) {
        let kept = "Runs in a kept browser count towards the passes. They count towards tokens and \
                    times only for a task that no fresh browser passed.";
        notes.push(kept.to_owned());
    }
    for (driver, cause) in &results.unavailable {
        notes.push(format!("{driver} could not start: {:?}", format!("{cause:.300}")));
    }
    notes
}

fn arms(results: &Results, style: Style) -> Vec<Arm<'_>> {
    let arm = |driver| {
        let runs = results.runs.iter().filter(|run| run.driver == driver && run.style == style);
        Arm { driver, runs: runs.collect() }
    };
    TOOLS.iter().map(|tool| arm(tool.id())).filter(|arm| !arm.runs.is_empty()).collect()
}

fn spread(arms: &[Arm<'_>], tasks: &[&str]) -> Table {
    let columns =
        ["Driver", "Tokens a call (IQR)", "Tokens a task (IQR)", "Median ms", "Slowest task, ms"];
    let title = "Response tokens and time of the median text task, each task counted once";
    let mut table = Table::new(title, columns);
    let quartiles =
        |all: Summary| format!("{} ({}–{})", grouped(all.median), grouped(all.q1), grouped(all.q3));
    for arm in arms {
        let Some(time) = arm.over(tasks, |run| run.milliseconds) else { continue };
        let each_call = arm.over(tasks, |run| RESPONSES(run) / CALLS(run));
        let tokens = [each_call, arm.over(tasks, RESPONSES)].map(|it| or_none(it.map(quartiles)));
        table.row(arm.driver, [tokens, [time.median, time.max].map(grouped)].concat());
    }
    table
}

fn by_task(arms: &[Arm<'_>]) -> Table {
    let title = "Median response tokens / calls of each task";
    let mut table = Table::new(title, ["Task"]).and(arms.iter().map(|arm| arm.driver));
    for task in TASKS.iter().filter(|task| arms.iter().any(|arm| arm.of(task.name).count() > 0)) {
        let cells = arms.iter().map(|arm| cell(arm, task.name));
        table.row(&format!("{}/{}", task.suite, task.name), cells);
    }
    table
}

fn cell(arm: &Arm<'_>, task: &str) -> String {
    let Some((tokens, calls)) = arm.median(task, RESPONSES).zip(arm.median(task, CALLS)) else {
        return or_none(arm.of(task).next().map(|_| "failed".to_owned()));
    };
    let cost = format!("{} / {calls}", grouped(tokens));
    match arm.of(task).all(|run| run.passed) {
        true => cost,
        false => format!("{cost} (passed {})", fraction(arm.of(task))),
    }
}

fn spending(arms: &[Arm<'_>]) -> Table {
    let mut table = Table::new("The model's own counts, summed over all runs", ["Driver", "Turns"])
        .and(["Fresh tokens", "Cached tokens", "Output tokens", "Dollars", "Dollars a pass"]);
    for arm in arms.iter().filter(|arm| arm.runs[0].model.is_some()) {
        let spent = || arm.runs.iter().filter_map(|run| run.model.as_ref());
        let counts =
            spent().map(|it| [it.turns as usize, it.usage.fresh, it.usage.cached, it.usage.output]);
        let sums = counts.fold([0; 4], |sums, more| std::array::from_fn(|at| sums[at] + more[at]));
        let dollars: f64 = spent().map(|it| it.dollars).sum();
        let passed = arm.runs.iter().filter(|run| run.passed).count();
        let each = (passed > 0).then(|| format!("{:.4}", dollars / passed as f64));
        let money = [format!("{dollars:.4}"), or_none(each)];
        table.row(arm.driver, sums.map(|sum| grouped(sum as f64)).into_iter().chain(money));
    }
    table
}

fn fraction<'a>(runs: impl Iterator<Item = &'a Run>) -> String {
    let (passed, all) =
        runs.fold((0, 0), |(passed, all), run| (passed + usize::from(run.passed), all + 1));
    or_none((all > 0).then(|| format!("{passed}/{all}")))
}

fn or_none(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| "–".to_owned())
}
