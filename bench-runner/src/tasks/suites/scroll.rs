//! Content that a page fetches only when the user gets to it.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Needs, Task};
use crate::http::Response;
use crate::tasks::agent::Agent;
use crate::tasks::app::{Answer, App, CODE, random_code, route};
use crate::tasks::layout::{page, react, script};

pub const BELOW_FOLD: Task = Task {
    suite: "scroll",
    name: "below-fold",
    goal: "Scroll to the end of the release notes. What is the upgrade key?",
    needs: Needs::Text,
    uses_react: false,
    app: below_fold_app,
    script: |agent| {
        agent.press("End");
        agent.read_code("upgrade key")
    },
};

fn below_fold_app() -> App {
    let areas = ["invoices", "labels", "returns", "reports", "barcodes"];
    let release = |number: usize| {
        let (faster, fixed) = (areas[number % areas.len()], areas[(number + 2) % areas.len()]);
        format!(
            "<section style=min-height:30vh><h2>Version 4.{number}</h2><p>Opening {faster} is \
             faster, and {fixed} no longer lose their order when they are printed.</p></section>"
        )
    };
    let notes: String = (1..=15).rev().map(release).collect();
    let body = format!("{notes}<p id=end>Loading…</p>{}", script("below-fold"));
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") => Some(page("Release notes", &body)),
        ("POST", "/api/reached") => {
            let text = format!("The upgrade key is {}.", answer.release());
            Some(Response::json(&json!({ "text": text })))
        }
        _ => None,
    })
}

pub const LOAD_MORE: Task = Task {
    suite: "scroll",
    name: "load-more",
    goal: "What is the tracking number of shipment 1027?",
    needs: Needs::Text,
    uses_react: true,
    app: load_more_app,
    script: load_more_script,
};

fn load_more_app() -> App {
    let mut batch = 0;
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") => {
            batch = 0;
            let props = json!({ "first": shipments(batch, answer) });
            Some(page("Shipments", &react("load-more", &props)))
        }
        ("POST", "/api/more") => {
            batch += 1;
            Some(Response::json(&shipments(batch, answer)))
        }
        _ => None,
    })
}

fn shipments(batch: usize, answer: &Answer) -> Value {
    let towns = ["Leeds", "Bergen", "Cork", "Lyon", "Bremen", "Vigo", "Ghent"];
    let row = |number: usize| {
        let code = if number == 1027 { answer.release().to_owned() } else { random_code() };
        format!("Shipment {number} to {}, tracking {code}", towns[number % towns.len()])
    };
    let rows: Vec<String> = (1..=10).map(|place| row(1000 + batch * 10 + place)).collect();
    json!({ "rows": rows, "more": batch < 4 })
}

fn load_more_script(agent: &mut Agent) -> Result<String> {
    let [more] = agent.look_for([("button", "Load more")])?;
    let pattern = format!(r"Shipment 1027 to \w+, tracking ({CODE})");
    for _ in 0..4 {
        agent.click(&more);
        if let Some(code) = agent.glance_at("Shipment 1027", &pattern)? {
            return Ok(code);
        }
    }
    bail!("the list ended without shipment 1027")
}
