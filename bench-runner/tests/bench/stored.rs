//! Reports that are drawn from results which an earlier version stored.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{read, runner, succeed};

const FOUR_WAY: &str = include_str!("../../../fixtures/bench-four-way-v1.json");
const TASKS: &str = include_str!("../../../fixtures/bench-tasks-v1.json");

fn report(results: &str) -> String {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("results.json"), results).unwrap();
    succeed(&mut runner(folder.path(), "report ."));
    read(folder.path(), "report.md")
}

#[test]
fn results_of_version_1_are_read() {
    let (pages, tasks) = (report(FOUR_WAY), report(TASKS));
    assert!(pages.contains("| axsnap-whole | 60 |"), "{pages}");
    assert!(tasks.contains("| reading/article-fact | 56 / 1 |"), "{tasks}");
}

#[test]
fn a_task_counts_once_however_often_it_was_repeated() {
    let mut results: Value = serde_json::from_str(TASKS).unwrap();
    let runs =
        [("login", 10, 50), ("filter", 90, 1), ("todo", 500, 2)].map(|(task, cost, count)| {
            let mut run = results["runs"][0].clone();
            (run["task"], run["response_tokens"]) = (json!(task), json!(cost));
            run["milliseconds"] = json!(cost + 1);
            vec![run; count]
        });
    results["runs"] = runs.concat().into();
    let report = report(&results.to_string());
    assert!(report.contains("| 90 (50–295) | 91 | 501 |"), "{report}");
}
