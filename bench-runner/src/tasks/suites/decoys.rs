//! Tasks in which the obvious step leads to a code that looks right and is wrong.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Needs, Task, consent};
use crate::http::Response;
use crate::tasks::agent::{Agent, SUBMIT};
use crate::tasks::app::{App, random_code, route};
use crate::tasks::layout::{page, react};

pub const SEARCH: Task = Task {
    suite: "hard",
    name: "search",
    goal: "Search for \"kettle\" and open the product that is named exactly \"Copper kettle 2 L\". \
           What is its item number?",
    needs: Needs::Text,
    uses_react: false,
    app: search_app,
    script: search_script,
};

const WANTED: &str = "Copper kettle 2 L";
const PAGE_SIZE: usize = 8;
const SEARCH_FORM: &str = "<form role=search action=/search>\
    <label>Search the shop <input name=q type=search></label> <button>Go</button></form>";

/// Three pages of names. Each page has near misses, and the last has the product.
fn catalogue() -> Vec<String> {
    let kinds = ["Steel", "Glass", "Enamel", "Travel", "Iron", "Camping"];
    let near_misses = [
        ["Copper kettle 2 L lid", "Copper kettle 1 L"],
        ["Copper kettle 2 L (refurbished)", "Copper-look kettle 2 L"],
        ["Copper kettle 2 L gift box", WANTED],
    ];
    let mut names = Vec::new();
    for (litres, [first, second]) in (1..).zip(near_misses) {
        let mut page = kinds.map(|kind| format!("{kind} kettle {litres} L")).to_vec();
        page.insert(1, first.to_owned());
        page.insert(5, second.to_owned());
        names.extend(page);
    }
    names
}

fn search_app() -> App {
    // Addresses of products are random, so the only way to one is through the results.
    let products: Vec<(String, String)> = catalogue()
        .into_iter()
        .map(|name| (format!("/item/{}", fastrand::u32(..)), name))
        .collect();
    consent::behind_overlay("Kitchen", SEARCH_FORM.to_owned(), move |request, answer| {
        if request.path == "/search" {
            let number = request.query("page").and_then(|page| page.parse().ok()).unwrap_or(1);
            return Some(results(&products, &request.query("q")?, number));
        }
        let (_, name) = products.iter().find(|(path, _)| *path == request.path)?;
        let code = if name == WANTED { answer.release().to_owned() } else { random_code() };
        Some(page(
            name,
            &format!("<p>The item number is {code}.</p><button>Add to basket</button>"),
        ))
    })
}

/// Every query about kettles has the same results, so that none skips the near misses.
fn results(products: &[(String, String)], query: &str, number: usize) -> Response {
    if !query.to_lowercase().contains("kettle") {
        return page("No results", SEARCH_FORM);
    }
    let row = |(path, name): &(String, String)| {
        format!("<li><a href={path}>{name}</a> £{}, in stock", name.len() + 9)
    };
    let shown = products.chunks(PAGE_SIZE).nth(number.saturating_sub(1)).unwrap_or_default();
    let rows: String = shown.iter().map(row).collect();
    let pages = products.len().div_ceil(PAGE_SIZE);
    let mut body = format!("{SEARCH_FORM}<ul>{rows}</ul><p>Page {number} of {pages}</p>");
    if number < pages {
        body += &format!("<a href='/search?q=kettle&amp;page={}'>Next page</a>", number + 1);
    }
    page("Results", &body)
}

fn search_script(agent: &mut Agent) -> Result<String> {
    agent.click_on("button", "Reject all")?;
    let search = agent.look_for([("searchbox", "Search the shop")])?;
    agent.fill(&search, &["kettle"], SUBMIT);
    for _ in 0..10 {
        let link = agent.look_for_first_of([("link", WANTED), ("link", "Next page")])?;
        agent.click(&link);
        if link.name == WANTED {
            return agent.read_code("item number");
        }
    }
    bail!("ten pages of results did not have the product")
}

pub const MODAL: Task = Task {
    suite: "hard",
    name: "decoy-modal",
    goal: "Show the account's recovery code, declining any offer on the way. What is the code?",
    needs: Needs::Text,
    uses_react: true,
    app: modal_app,
    script: modal_script,
};

#[derive(Clone, Copy)]
enum Showing {
    Page,
    Offer,
    Confirmation,
}

fn modal_app() -> App {
    let body = format!(
        "<p>A recovery code opens your account if you lose your phone.</p>{}",
        react("decoy-modal", &json!({}))
    );
    let mut showing = Showing::Page;
    consent::behind_overlay("Security", body, move |request, answer| {
        if route(request) != ("POST", "/api/press") {
            return None;
        }
        let said = |text: String| (Showing::Page, json!({ "text": text }));
        let (next, view) = match (showing, request.form("button")?.as_str()) {
            (_, "Show recovery code") => {
                let text = "Your code is ready! Join Harbour Plus to see it.";
                (Showing::Offer, modal("Special offer", text, ["Show my code", "No thanks"]))
            }
            (Showing::Offer, "Show my code") => said(format!("Your code is {}.", random_code())),
            (Showing::Offer, "No thanks") => {
                let text = "Make sure that nobody is watching your screen.";
                (Showing::Confirmation, modal("Are you alone?", text, ["Cancel", "Reveal"]))
            }
            (Showing::Confirmation, "Reveal") => {
                said(format!("Your recovery code is {}.", answer.release()))
            }
            _ => said(String::new()),
        };
        showing = next;
        Some(Response::json(&view))
    })
}

fn modal(title: &str, text: &str, buttons: [&str; 2]) -> Value {
    json!({ "modal": { "title": title, "text": text, "buttons": buttons } })
}

fn modal_script(agent: &mut Agent) -> Result<String> {
    agent.click_on("button", "Reject all")?;
    for label in ["Show recovery code", "No thanks", "Reveal"] {
        agent.click_on("button", label)?;
    }
    agent.read_code("Your recovery code")
}
