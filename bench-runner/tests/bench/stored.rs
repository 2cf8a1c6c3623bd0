//! Reports that are drawn from results which an earlier version stored.

use serde_json::{Value, json};

use crate::support::{Folder, has};

const FOUR_WAY: &str = include_str!("../../../fixtures/bench-four-way-v1.json");
const TASKS: &str = include_str!("../../../fixtures/bench-tasks-v1.json");
const PLAY: &str = include_str!("../../../fixtures/bench-play-v1.json");

fn report(results: &str) -> String {
    let folder = Folder::with(&[("results.json", results)]);
    folder.run("report .");
    folder.read("report.md")
}

#[test]
fn results_of_version_1_are_read() {
    has(&report(FOUR_WAY), "| axsnap-whole | 60 |");
    has(&report(TASKS), "| reading/article-fact | 56 / 1 |");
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
    has(&report(&results.to_string()), "| 90 (50–295) | 91 | 501 |");
}

#[test]
fn trials_are_priced_and_compared_by_run_and_with_peers_of_their_kind() {
    let folder = Folder::with(&[("docs.md", "<!-- trials --><!-- /trials -->")]);
    for (tool, job, seed, turns, fault) in [
        ("axsnap", "a", 2, 4, None),
        ("axsnap", "a", 1, 1, None),
        ("axsnap", "b", 1, 5, None),
        ("axsnap", "b", 2, 1, Some("gave up")),
        ("axsnap", "c", 1, 2, None),
        ("agent-browser", "a", 1, 3, None),
        ("agent-browser", "b", 1, 14, None),
        ("agent-browser", "c", 1, 2, None),
        ("playwright-mcp", "a", 1, 2, None),
        ("playwright-mcp", "b", 1, 2, None),
    ] {
        let mut trial: Value = serde_json::from_str(PLAY).unwrap();
        (trial["tool"], trial["job"], trial["seed"]) = (json!(tool), json!(job), json!(seed));
        (trial["cost"]["turns"], trial["fault"]) = (json!(turns), json!(fault));
        let file = folder.0.path().join(format!("{tool}{job}{seed}.json"));
        std::fs::write(file, trial.to_string()).unwrap();
    }
    folder.run("play report . --docs docs.md --price 1000 --cache-price 1000 --output-price 10000");
    let tables = folder.read("docs.md");
    has(&tables, "over the 2 jobs that every tool passed");
    has(&tables, "| axsnap | 4/5 | 7.5 (6–9) | 600 (600–600) |");
    has(&tables, "| axsnap | agent-browser | 50% | 100% |");
    has(&tables, "| 2 / 1 / 0 |");
    // A job's three requests hold 2,500 tokens and three host prompts. Calls and answer are output.
    has(&tables, "| playwright-mcp | 2/2 | 4 | 600 | 60 | 125.620 |");
    assert!(!tables.contains("| axsnap | playwright-mcp |") && !tables.contains(" build"));
}
