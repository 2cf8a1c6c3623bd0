//! Everyday forms and lists.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;

use super::{Needs, Task, sign_in};
use crate::http::Response;
use crate::tasks::agent::{Agent, STAY, SUBMIT};
use crate::tasks::app::{App, random_code, route};
use crate::tasks::layout::{page, react};

pub const LOGIN: Task = Task {
    suite: "controlled",
    name: "login",
    goal: "Sign in as ada with the password tulip-engine-42. What is the support PIN?",
    needs: Needs::Text,
    uses_react: false,
    app: login_app,
    script: |agent| {
        sign_in::submit(agent)?;
        agent.read_code("support PIN")
    },
};

fn login_app() -> App {
    let session = random_code();
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/account") if sign_in::has_session(request, &session) => {
            Some(sign_in::account(answer.release()))
        }
        ("GET", "/" | "/account") => Some(sign_in::form(None)),
        ("POST", "/login") => sign_in::refusal(request).or_else(|| {
            let cookie = format!("session={session}; HttpOnly");
            Some(Response::redirect("/account").header("Set-Cookie", &cookie))
        }),
        _ => None,
    })
}

pub const FILTER: Task = Task {
    suite: "controlled",
    name: "filter",
    goal: "Filter the parts down to the brass hinge. What is its stock code?",
    needs: Needs::Text,
    uses_react: true,
    app: filter_app,
    script: |agent| {
        let filter = agent.look_for([("textbox", "Filter parts")])?;
        agent.fill(&filter, &["brass hinge"], STAY);
        agent.read_code("stock code")
    },
};

fn filter_app() -> App {
    let metals = ["Steel", "Brass", "Copper", "Zinc", "Nickel"];
    let things = ["bolt", "bracket", "hinge", "hook", "latch", "rivet", "spring", "washer"];
    let parts: Vec<String> =
        things.iter().flat_map(|thing| metals.map(|metal| format!("{metal} {thing}"))).collect();
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") => Some(page("Parts", &react("filter", &json!({ "parts": parts })))),
        ("POST", "/api/filter") => {
            let query = request.form("query")?.trim().to_lowercase();
            let left: Vec<_> =
                parts.iter().filter(|part| part.to_lowercase().contains(&query)).collect();
            let code = match left[..] {
                [only] if only == "Brass hinge" => Some(answer.release().to_owned()),
                [_] => Some(random_code()),
                _ => None,
            };
            let detail = code.map(|code| format!("Its stock code is {code}."));
            Some(Response::json(&json!({ "parts": left, "detail": detail })))
        }
        _ => None,
    })
}

pub const TODO: Task = Task {
    suite: "controlled",
    name: "todo",
    goal: "Add the task \"Water the ferns\", then tick it, \"Oil the gate\" and \"Post the parcel\". \
           What is the completion code?",
    needs: Needs::Text,
    uses_react: true,
    app: todo_app,
    script: todo_script,
};

const NEW_ITEM: &str = "Water the ferns";

fn todo_app() -> App {
    let items = [("Buy stamps", true), ("Oil the gate", false), ("Post the parcel", false)];
    let mut items = BTreeMap::from(items.map(|(title, done)| (title.to_owned(), done)));
    App::new(random_code(), move |request, answer| {
        match route(request) {
            ("GET", "/") => {
                let item = |(title, done)| json!({ "title": title, "done": done });
                let items: Vec<_> = items.iter().map(item).collect();
                return Some(page("To do", &react("todo", &json!({ "items": items }))));
            }
            ("POST", "/api/add") => items.extend([(request.form("title")?, false)]),
            ("POST", "/api/mark") => {
                *items.get_mut(&request.form("title")?)? = request.form("done")? == "true";
            }
            _ => return None,
        }
        let finished = items.contains_key(NEW_ITEM) && items.values().all(|done| *done);
        let reward = finished.then(|| format!("Your completion code is {}.", answer.release()));
        Some(Response::json(&json!({ "reward": reward })))
    })
}

fn todo_script(agent: &mut Agent) -> Result<String> {
    let draft = agent.look_for([("textbox", "New task")])?;
    agent.fill(&draft, &[NEW_ITEM], SUBMIT);
    let titles = [NEW_ITEM, "Oil the gate", "Post the parcel"];
    let boxes = agent.look_for(titles.map(|title| ("checkbox", title)))?;
    agent.fill(&boxes, &["true"; 3], STAY);
    agent.read_code("completion code")
}
