//! Answers that the server has only after a delay.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Needs, Task};
use crate::http::Response;
use crate::tasks::app::{App, random_code, route};
use crate::tasks::layout::{page, react, script};

const DELAY: Duration = Duration::from_millis(1500);

pub const LATE_VALUE: Task = Task {
    suite: "dynamic",
    name: "late-value",
    goal: "Wait for the freight quote. What is the quote reference?",
    needs: Needs::Text,
    uses_react: false,
    app: late_value_app,
    script: |agent| agent.await_code("quote reference"),
};

fn late_value_app() -> App {
    let body = format!("<p id=quote role=status>Asking the carriers…</p>{}", script("late-value"));
    let mut opened = None;
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") => {
            opened = Some(Instant::now());
            Some(page("Freight", &body))
        }
        ("POST", "/api/quote") if opened?.elapsed() < DELAY => {
            progress("Asking the carriers…", false)
        }
        ("POST", "/api/quote") => {
            progress(&format!("Your quote reference is {}.", answer.release()), true)
        }
        _ => None,
    })
}

pub const JOB: Task = Task {
    suite: "dynamic",
    name: "job",
    goal: "Start the export and wait until it has finished. What is the archive number?",
    needs: Needs::Text,
    uses_react: true,
    app: job_app,
    script: |agent| {
        agent.click_on("button", "Start export")?;
        agent.await_code("archive number")
    },
};

fn job_app() -> App {
    let mut started = None;
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") => Some(page("Export your orders", &react("job", &json!({})))),
        ("POST", "/api/start") => {
            started = Some(Instant::now());
            progress("Queued", false)
        }
        ("POST", "/api/job") => match 100 * started?.elapsed().as_millis() / DELAY.as_millis() {
            percent @ ..100 => progress(&format!("Exporting: {percent}%"), false),
            _ => progress(&format!("Finished. The archive number is {}.", answer.release()), true),
        },
        _ => None,
    })
}

fn progress(text: &str, done: bool) -> Option<Response> {
    Some(Response::json(&json!({ "text": text, "done": done })))
}
