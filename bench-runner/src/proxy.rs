//! `bench-runner proxy`: each real server bare and behind the proxy, on the same pages.
//!
//! A row is reported only after checking that the proxy lost no word and no control's ref.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::drivers::proxy::{self, Proxied};
use crate::drivers::{Action, Driver, Request, Setup, Style};
use crate::http::{Response, Server};
use crate::report::{Table, grouped};
use crate::{output, runtime, site, stats, tokens};

static SERVERS: [Proxied; 3] = [
    Proxied { is_logged: true, ..proxy::PLAYWRIGHT },
    Proxied { is_logged: true, ..proxy::DEVTOOLS },
    Proxied { is_logged: true, ..proxy::PLAYWRIGHT_INLINE },
];

const CONTROLS: [&str; 6] = ["link", "button", "textbox", "searchbox", "checkbox", "radio"];

#[derive(clap::Args)]
pub struct Arguments {
    /// HTML files to measure [default: the built-in stories and article]
    pages: Vec<PathBuf>,
    /// Snapshots to time on each page, after the first
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    reps: u32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut pages = Vec::new();
    for path in &arguments.pages {
        let html = output::read(path)?;
        pages.push((format!("/{}", path.file_stem().unwrap_or_default().display()), html));
    }
    let mut paths: Vec<String> = pages.iter().map(|(path, _)| path.clone()).collect();
    if paths.is_empty() {
        paths = vec!["/stories".into(), "/article".into()];
    }
    let site =
        Server::start(move |request| match pages.iter().find(|(path, _)| *path == request.path) {
            Some((_, html)) => Response::html(html.clone()),
            None => site::respond(request),
        })?;

    runtime::catch_interrupts()?;
    let headers = ["Page", "Server", "Bare", "Proxied", "Saved", "View", "Sections", "Added ms"];
    let mut table = Table::new("Tokens in the reply to one snapshot", headers);
    let finished = SERVERS.iter().try_for_each(|server| {
        let mut pair = Pair::start(server)?;
        for path in &paths {
            let figures = pair.measure(&site.url(path), arguments.reps);
            let figures = figures.with_context(|| format!("{} on {path}", server.id))?;
            table.row(&path[1..], [server.server.id().to_owned()].into_iter().chain(figures));
        }
        Ok(())
    });
    output::print(&table.terminal())?;
    finished
}

/// Both get the same calls in the same order, so their servers give the same refs.
struct Pair {
    bare: Driver,
    proxied: Driver,
}

impl Pair {
    fn start(server: &'static Proxied) -> Result<Self> {
        let setup = Setup { style: Style::Cheapest, ..Setup::default() };
        let bare = Driver::start(server.server, &setup)?;
        Ok(Self { bare, proxied: Driver::start(server, &setup)? })
    }

    fn measure(&mut self, url: &str, repetitions: u32) -> Result<[String; 6]> {
        let open = Action::Open(url);
        self.bare.perform(&open)?;
        self.proxied.perform(&open)?;
        let requests = self.bare.tool.requests(&Action::Snapshot);
        let snapshot =
            requests.and_then(|mut requests| requests.pop()).context("no snapshot tool")?;
        let whole = self.bare.perform(&Action::Snapshot)?;
        let shrunk = self.proxied.call(snapshot.clone())?.text;
        for _ in 0..repetitions {
            self.bare.perform(&Action::Snapshot)?;
            self.proxied.call(snapshot.clone())?;
        }
        let (sections, everything) = self.open_everything(&shrunk)?;
        self.check_refs(&whole, &everything)?;
        self.check_words(&whole, &everything)?;

        let log = self.snapshot_log(repetitions as usize)?;
        let milliseconds =
            log.iter().filter_map(|entry| Some(entry["microseconds"].as_f64()? / 1e3));
        let (before, after) = (tokens::o200k(&whole) as f64, tokens::o200k(&shrunk) as f64);
        Ok([
            grouped(before),
            grouped(after),
            format!("{:.1}%", 100.0 * (1.0 - after / before)),
            log[0]["view"].as_str().unwrap_or_default().to_owned(),
            sections.to_string(),
            format!("{:.1}", stats::median(milliseconds).context("the log has no times")?),
        ])
    }

    /// Opens each ref of an outline to its end. Returns their number, and all that was shown.
    fn open_everything(&mut self, view: &str) -> Result<(usize, String)> {
        let mut shown = view.to_owned();
        let is_outline = view.contains("snapshot_detail");
        let entries = self.proxied.elements(if is_outline { view } else { "" });
        let mut lookups: VecDeque<Value> =
            entries.iter().map(|entry| json!({"ref": entry.reference})).collect();
        while let Some(lookup) = lookups.pop_front() {
            let reply = self.proxied.call(Request::tool("snapshot_detail", lookup.clone()))?;
            ensure!(!reply.is_error, "{lookup} does not open: {}", reply.text);
            if let Some((_, rest)) = reply.text.rsplit_once("cursor=") {
                lookups.push_front(json!({"cursor": rest.split([' ', ']', ')']).next()}));
            }
            shown.extend(["\n", &reply.text]);
        }
        Ok((entries.len(), shown))
    }

    fn check_refs(&self, whole: &str, shown: &str) -> Result<()> {
        let kept: HashSet<&str> = shown.split(['(', ')']).collect();
        let mut controls = self.bare.elements(whole);
        controls.retain(|element| CONTROLS.contains(&element.role.as_str()));
        ensure!(!controls.is_empty(), "the bare snapshot has no controls");
        controls.retain(|control| !kept.contains(control.reference.as_str()));
        ensure!(controls.is_empty(), "{} refs are lost, such as {:?}", controls.len(), controls[0]);
        Ok(())
    }

    /// Every word that the browser displays and the bare server reports.
    fn check_words(&mut self, whole: &str, shown: &str) -> Result<()> {
        let tool = if whole.contains("uid=") { "evaluate_script" } else { "browser_evaluate" };
        let request = Request::tool(tool, json!({"function": "() => document.body.innerText"}));
        self.proxied.call(request.clone())?;
        let reply = self.bare.call(request)?.text;
        let displayed = reply.lines().find_map(|line| serde_json::from_str::<String>(line).ok());
        let (displayed, kept) = (displayed.context(reply)?, words(shown));
        // The browser displays `km2` where axsnap writes `km^2`.
        let shown = shown.replace('^', "");
        let reported = words(whole);
        let mut lost = words(&displayed);
        lost.retain(|word| {
            reported.contains(word) && !kept.contains(word) && !shown.contains(word)
        });
        ensure!(lost.is_empty(), "these words are lost: {lost:?}");
        Ok(())
    }

    fn snapshot_log(&mut self, count: usize) -> Result<Vec<Value>> {
        let log = self.proxied.read_file(proxy::LOG)?.text;
        let entries = log.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let is_snapshot =
            |entry: &Value| entry["tool"].as_str().is_some_and(|tool| tool.ends_with("_snapshot"));
        let snapshots: Vec<Value> = entries.filter(is_snapshot).take(count).collect();
        ensure!(snapshots.len() == count, "the log lacks some snapshots");
        Ok(snapshots)
    }
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
