//! Random edits and actions: after each, a spliced snapshot must equal a fresh one.
//!
//! For a longer run, `AXSNAP_SEEDS=5..50` picks the seeds and `AXSNAP_PAGE=FILE` another page.

use std::env;

use serde_json::json;

use crate::host::Host;

const STEPS: usize = 25;

async fn edit(host: &Host) -> String {
    let edit = host.run("edit()").await;
    let (kind, point) = (edit["kind"].as_str().unwrap(), &edit["point"]);
    if !point.is_null() {
        host.mouse("mouseMoved", point).await;
    }
    if matches!(kind, "click" | "type") {
        host.mouse("mousePressed", point).await;
        host.mouse("mouseReleased", point).await;
    }
    if kind == "type" {
        host.call("Input.insertText", json!({ "text": "typed 7" })).await;
    }
    edit["what"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_spliced_snapshot_equals_a_fresh_one() {
    let mut host = Host::start().await;
    let html = match env::var("AXSNAP_PAGE") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => include_str!("workshop.html").to_owned(),
    };
    let seeds = env::var("AXSNAP_SEEDS").unwrap_or_else(|_| "0..2".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut reads, mut spliced, mut whole) = (0, 0, 0);
    for seed in first.parse::<u32>().unwrap()..end.parse().unwrap() {
        host.tab.navigate(&host.site.page(&format!("{seed}.html"), &html)).await.unwrap();
        host.run(include_str!("edits.js")).await;
        host.run(&format!("startEdits({seed})")).await;
        host.read().await;
        for step in 0..STEPS {
            let mut edits = Vec::new();
            for _ in 0..=step % 3 {
                edits.push(edit(&host).await);
            }
            host.settle().await;
            let what = format!("step {step} of seed {seed}: {edits:#?}");
            let read = host.read_and_compare(&what).await;
            reads += 1;
            spliced += usize::from(read.is_spliced());
            whole += usize::from(read.calls("Accessibility.getFullAXTree") > 0);
        }
    }
    println!("{reads} reads: {spliced} spliced, {whole} fetched a whole tree");
    assert!(spliced * 2 > reads, "only {spliced} of {reads} reads were spliced");
}
