//! Scripted runs of the task suites.

use crate::support::{Folder, has, list};

const OUT_OF_REACH: [&str; 3] = ["fresh-login", "pixel-code", "colour-mark"];

#[test]
fn every_text_task_is_solved_and_resuming_adds_only_the_missing_runs() {
    let folder = Folder::with(&[("page.md", "<!-- tasks --><!-- /tasks -->")]);
    let printed = folder.run("tasks --drivers axsnap-mcp --style cheapest --keep-browser --out .");
    assert!(printed.contains("scripted") && printed.contains("15/15"), "{printed}");
    folder.run("tasks --suite checkout,top-stories --keep-browser --out . --resume");

    let results = folder.results();
    assert_eq!(list(&results["runs"]).len(), 18 + 2 * 3);
    let names = folder.run("list");
    for run in list(&results["runs"]) {
        let [task, driver, style] = ["task", "driver", "style"].map(|it| run[it].as_str().unwrap());
        [task, driver].iter().for_each(|name| has(&names, name));
        let transcript = folder.read(&format!("transcripts/{task}-{driver}-{style}-1.txt"));
        assert_eq!(run["passed"], !OUT_OF_REACH.contains(&task), "{run}\n{transcript}");
        assert_eq!(run["calls"], transcript.lines().filter(|it| it.starts_with(">>> ")).count());
        // Controls are named, so only a step that must first read the page adds a call.
        if ["login", "todo", "decoy-modal", "job"].contains(&task) {
            assert_eq!(run["calls"], 1, "{transcript}");
        }
        if task == "fresh-login" {
            assert_eq!(run["error"], "the password alone did not open the account");
        }
        run["answer"].as_str().unwrap_or("").split("; ").for_each(|part| has(&transcript, part));
        // A page that is read with a search must not cost what the whole of it would.
        let is_large = run["response_tokens"].as_u64() > Some(1000);
        assert_eq!(is_large, style == "whole", "{transcript}");
        for measure in ["request_tokens", "response_tokens", "fixed_cost_tokens", "milliseconds"] {
            assert!(run[measure].as_f64() > Some(0.0), "{measure} of {run}");
        }
    }
    folder.run("report results.json --docs page.md");
    has(&folder.read("page.md"), "| axsnap-mcp | 15/15 |");
}
