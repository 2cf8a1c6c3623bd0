//! `bench-runner live`: the waits on one large page, from a first view to the result of a click.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::drivers::{self, Action, Driver, Setup, Style};
use crate::http::{Response, Server};
use crate::machine::Machine;
use crate::rounds::Rounds;
use crate::{output, runtime};

const COLUMNS: [&str; 4] =
    ["Load and first view", "First click, after a scroll", "Next click", "Search at once"];
const BUTTON: &str = "Add a probe";
/// Each click adds a line that no earlier reply can have held.
const PROBE: &str = r#"<div><button onclick="const line = document.createElement('p');
line.textContent = `Probe line ${this.parentNode.children.length}.`; this.after(line)"
>Add a probe</button></div>"#;

#[derive(clap::Args)]
pub struct Arguments {
    /// An HTML file, to which a button is added
    page: PathBuf,
    /// The drivers to compare; the others are measured against the first
    #[arg(long, value_delimiter = ',')]
    #[arg(default_value = "axsnap-mcp,playwright-mcp,chrome-devtools-mcp")]
    drivers: Vec<String>,
    #[command(flatten)]
    rounds: Rounds,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let html = output::read(&arguments.page)?;
    // A saved page's content security policy would block the probe's script.
    let policy = regex::bytes::Regex::new("(?i)content-security-policy")?;
    let html = [&policy.replace_all(&html, b"ignored-policy"), PROBE.as_bytes()].concat();
    let site = Server::start(move |_| Response::html(html.clone()))?;

    runtime::catch_interrupts()?;
    let setup = Setup { style: Style::Cheapest, ..Setup::default() };
    let mut tools = Vec::new();
    for id in &arguments.drivers {
        tools.push((&**id, Driver::start(drivers::named(id)?, &setup)?));
    }
    let round = |driver: &mut Driver, round| measure(driver, &site.url(&format!("/{round}")));
    arguments.rounds.compare(("live", COLUMNS), &Machine::describe(), &mut tools, round)
}

fn measure(driver: &mut Driver, url: &str) -> Result<[Option<f64>; COLUMNS.len()]> {
    driver.take_calls();
    let mut seen = driver.perform(&Action::Open(url))?;
    if driver.elements(&seen).is_empty() {
        seen = driver.perform(&Action::Snapshot)?;
    }
    let first = spent(driver);

    let can_find = driver.tool.requests(&Action::Find(BUTTON)).is_some();
    let mut find = None;
    if can_find {
        seen = driver.perform(&Action::Find(BUTTON))?;
        find = Some(spent(driver));
    }
    let button = driver.elements(&seen).into_iter().find(|element| element.name == BUTTON);
    let button = button.context("the button was not found")?;

    let mut click = |result: &str| {
        let mut seen = driver.perform(&Action::Click(&button.reference))?;
        if !seen.contains(result) {
            let look = if can_find { Action::Find("Probe line") } else { Action::Snapshot };
            seen = driver.perform(&look)?;
        }
        ensure!(seen.contains(result), "the click's result was not shown: {seen:.200}");
        Ok(Some(spent(driver)))
    };
    Ok([Some(first), click("Probe line 1.")?, click("Probe line 2.")?, find])
}

/// The time of the calls since the last look.
fn spent(driver: &mut Driver) -> f64 {
    driver.take_calls().iter().map(|call| call.milliseconds).sum()
}
