use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Folder, has, list, succeed};

/// The value measured under `name` with that arm on that page.
fn value<'a>(all: &'a Value, name: &str, arm: &str, page: &str) -> &'a Value {
    let found =
        list(all).iter().find(|it| [&it["name"], &it["arm"], &it["page"]] == [name, arm, page]);
    let found = found.unwrap_or_else(|| panic!("no {name} of {arm} on {page}"));
    found.get("value").unwrap_or_else(|| panic!("{found}"))
}

fn calls(steps: &Value) -> impl Iterator<Item = &Value> {
    list(steps).iter().flat_map(|step| list(&step["calls"]))
}

fn tokens(steps: &Value) -> u64 {
    calls(steps).map(|call| call["response_size"]["o200k"].as_u64().unwrap()).sum()
}

#[test]
fn a_small_run_executes_every_way_and_writes_every_report() {
    let folder = Folder::with(&[("docs.md", include_str!("../../../docs/benchmarks.md"))]);
    let arms = "file,inline,relay,raw-cdp,axsnap,axsnap-cli";
    let printed = folder.run(&format!("four-way --only form --arms {arms} --skip latency --out ."));
    let results = folder.results();
    assert_eq!((&results["version"], &results["complete"]), (&1.into(), &true.into()));

    let view = |arm| value(&results["views"], "view", arm, "form");
    let fill = |arm| value(&results["workflows"], "form-fill", arm, "form");
    let text = |entry: &Value| folder.read(entry["file"].as_str().unwrap());
    for arm in arms.split(',') {
        assert_eq!(view(arm)["size"]["bytes"], text(view(arm)).len(), "{arm}");
        assert_eq!([&view(arm)["kept"]["text"], &view(arm)["kept"]["controls"]], [1.0; 2], "{arm}");
        assert_eq!(list(fill(arm)).len(), 7, "{arm}");
        has(&calls(fill(arm)).map(text).collect::<String>(), "Booked for Ada Reed");
        has(&printed, arm);
    }
    assert_eq!(["inline", "axsnap"].map(|arm| &view(arm)["kept"]["link_targets"]), [1.0, 0.0]);

    // Only delivery differs: the envelope holds the file's text.
    let envelope: Value = serde_json::from_str(&text(view("inline"))).unwrap();
    has(envelope["result"]["content"][0]["text"].as_str().unwrap(), &text(view("file")));
    assert_eq!(calls(fill("file")).count(), 7 + 2);
    assert_eq!(tokens(fill("relay")), tokens(fill("inline")));
    assert!(fill("relay")[0]["relayed_bytes"].as_u64() > view("raw-cdp")["size"]["bytes"].as_u64());
    assert!(["axsnap", "file", "inline", "raw-cdp"].map(|arm| tokens(fill(arm))).is_sorted());

    folder.run("report results.json --out again --docs docs.md");
    for file in ["report.html", "report.md", "pages.csv", "calls.csv", "tokens-per-page.svg"] {
        let report = folder.read(file);
        assert!(report.contains("axsnap") && !report.contains("NaN"), "{file}");
        assert_eq!(folder.read(&format!("again/{file}")), report);
    }
    has(&folder.read("docs.md"), "| 1 plain pages |");

    // With only responses priced, at a dollar each, the cost is their count.
    let cost = folder.run("cost . --price 1e6 --output-price 0 --no-history");
    has(&cost, &format!(" {}.0000 ", tokens(fill("inline"))));
}

#[test]
fn saved_pages_open_and_a_peer_that_cannot_start_is_never_a_number() {
    let archive = [
        "MIME-Version: 1.0",
        "Content-Type: multipart/related; type=\"text/html\"; boundary=part\n",
        "--part\nContent-Type: text/html\nContent-Location: http://shop.example/\n",
        "<link rel=stylesheet href=shop.css><h1>Kettles</h1><p>Sold out</p>",
        "--part\nContent-Type: text/css\nContent-Location: http://shop.example/shop.css\n",
        "p { display: none }\n--part--\n",
    ];
    let archive = archive.join("\n").replace('\n', "\r\n");
    let folder = Folder::with(&[("=<img>#%41.html", "<h1>Saved é</h1>"), ("shop.mhtml", &archive)]);
    succeed(Command::new("gzip").arg("shop.mhtml").current_dir(&folder.0));
    let words = "four-way --pages . --only =<img>#%41,shop --arms axsnap-mcp,agent-browser \
                 --skip workflows --reps 2 --out .";
    // Nothing can be installed below a file.
    succeed(folder.runner(words).env("AXSNAP_TOOLS", "shop.mhtml.gz"));

    let results = folder.results();
    let file = |arm, page| value(&results["views"], "view", arm, page)["file"].as_str().unwrap();
    has(&folder.read(file("axsnap-mcp", "=<img>#%41")), "Saved é");
    for text in ["axsnap-mcp", "axsnap-whole"].map(|arm| folder.read(file(arm, "shop"))) {
        assert!(text.contains("Kettles") && !text.contains("Sold out"), "{text}");
    }
    for (name, page, samples) in [("click", "repositories", 2), ("cold start", "minimal", 1)] {
        assert_eq!(list(value(&results["latencies"], name, "axsnap-mcp", page)).len(), samples);
    }
    let all = list(&results["views"]).iter().chain(list(&results["latencies"]));
    let of_peer = all.filter(|it| it["arm"] == "agent-browser").map(|it| it["failure"].is_string());
    assert_eq!(Vec::from_iter(of_peer), [true; 4]);
    let html = folder.read("report.html");
    ["did not start", "=&lt;img&gt;", "1 styled sites"].iter().for_each(|part| has(&html, part));
    assert!(!html.contains("<img"));
    has(&folder.read("pages.csv"), ",'=<img>");
}

#[test]
fn an_interrupted_run_keeps_what_it_measured() {
    let folder = Folder::with(&[]);
    let mut command = folder.runner("four-way --arms file --out .");
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(progress.any(|line| line.starts_with("page 2 of")));
    succeed(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]));
    has(&progress.last().unwrap(), "interrupted");
    assert_eq!(run.wait().unwrap().code(), Some(2));

    let results = folder.results();
    assert!(tokens(value(&results["workflows"], "five-actions", "file", "minimal")) > 0);
    assert!(results["complete"] == false && !results.to_string().contains("\"failure\""));
    has(&folder.read("report.html"), "was interrupted");
}
