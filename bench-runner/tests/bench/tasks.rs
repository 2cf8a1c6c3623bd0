//! Scripted runs of the task suites.

use serde_json::Value;
use tempfile::tempdir;

use crate::support::{fail, read, results, runner, succeed};

const OUT_OF_REACH: [&str; 3] = ["fresh-login", "pixel-code", "colour-mark"];

fn solves_every_text_task(driver: &str) {
    let folder = tempdir().unwrap();
    let words = format!("tasks --drivers {driver} --style cheapest --keep-browser --out .");
    let printed = succeed(&mut runner(folder.path(), &words));
    let results = results(folder.path());
    let runs = results["runs"].as_array().unwrap();
    assert_eq!(runs.len(), 18);
    for run in runs {
        let task = run["task"].as_str().unwrap();
        let transcript =
            read(folder.path(), &format!("transcripts/{task}-{driver}-cheapest-1.txt"));
        assert_eq!(run["passed"], !OUT_OF_REACH.contains(&task), "{run}\n{transcript}");
        assert_eq!(run["calls"], transcript.lines().filter(|it| it.starts_with(">>> ")).count());
        // Controls are named, so only a step that must first read the page adds a call.
        if ["login", "todo", "decoy-modal", "job"].contains(&task) {
            assert_eq!(run["calls"], 1, "{transcript}");
        }
        if task == "fresh-login" {
            assert_eq!(run["error"], "the password alone did not open the account");
        }
        if let Some(answer) = run["answer"].as_str() {
            assert!(answer.split("; ").all(|part| transcript.contains(part)), "{transcript}");
        }
        // A page that is read with a search must not cost what the whole of it would.
        assert!(run["response_tokens"].as_u64().unwrap() < 1000, "{transcript}");
        for measure in ["request_tokens", "response_tokens", "fixed_cost_tokens", "milliseconds"] {
            assert!(run[measure].as_f64().unwrap() > 0.0, "{measure} of {run}");
        }
    }
    assert!(printed.contains("scripted") && printed.contains("15/15"), "{printed}");
}

#[test]
fn the_mcp_server_solves_every_text_task() {
    solves_every_text_task("axsnap-mcp");
}

#[test]
fn the_shell_command_solves_every_text_task() {
    solves_every_text_task("axsnap-cli");
}

#[test]
fn resuming_adds_the_missing_runs_and_the_report_can_be_redrawn() {
    let folder = tempdir().unwrap();
    let run = |words: &str| {
        let words = format!("tasks --suite article-fact --drivers axsnap-mcp --out . {words}");
        succeed(&mut runner(folder.path(), &words));
        results(folder.path())["runs"].as_array().unwrap().clone()
    };
    let first = run("--style whole");
    let both = run("--resume");
    assert_eq!((both.len(), &both[0]["answer"]), (2, &first[0]["answer"]));
    assert_eq!((&both[1]["style"], &both[1]["passed"]), (&"cheapest".into(), &true.into()));
    let tokens = |run: &Value| run["response_tokens"].as_u64().unwrap();
    assert!(tokens(&both[0]) > 50 * tokens(&both[1]), "{both:?}");

    std::fs::write(folder.path().join("page.md"), "<!-- tasks --><!-- /tasks -->").unwrap();
    succeed(&mut runner(folder.path(), "report results.json --docs page.md"));
    let row = format!("| {0} | {0} |", tokens(&both[1]));
    assert!(read(folder.path(), "page.md").contains(&row));
}

#[test]
fn list_names_what_can_be_chosen() {
    let folder = tempdir().unwrap();
    let printed = succeed(&mut runner(folder.path(), "list"));
    for name in
        ["controlled", "reading", "scroll", "dynamic", "hard", "auth", "vision", "axsnap-cli"]
    {
        assert!(printed.contains(name), "{name} in {printed}");
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("results.json"), "{}").unwrap();
    for (words, complaint) in [
        ("--suite easy", "no suite or task \"easy\""),
        ("--drivers lynx", "no driver \"lynx\""),
        ("--reps 0", "--reps"),
        ("--model some", "--endpoint"),
        ("--model some --api openai --endpoint file:///v1", "http or https"),
        ("--resume", "not written by `bench-runner tasks`"),
    ] {
        let printed = fail(&mut runner(folder.path(), &format!("tasks --out . {words}")));
        assert!(printed.contains(complaint), "{words}: {printed}");
    }
    assert_eq!(read(folder.path(), "results.json"), "{}");
}
