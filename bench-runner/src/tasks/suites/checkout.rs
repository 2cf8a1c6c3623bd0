//! A three-step checkout whose server checks each step.

use anyhow::Result;
use serde_json::json;

use super::{Needs, Task, consent};
use crate::http::{Request, Response};
use crate::tasks::agent::{Agent, STAY, SUBMIT};
use crate::tasks::app::{App, route};
use crate::tasks::layout::react;

pub const CHECKOUT: Task = Task {
    suite: "hard",
    name: "checkout",
    goal: "Order the stool for Ada Byron (ada@example.org), by express delivery to 12 Mill Lane, \
           ls14ap, United Kingdom. What is the order number?",
    needs: Needs::Text,
    uses_react: true,
    app,
    script,
};

/// For each step: a field, the value that it must have, and what the page says otherwise.
const STEPS: [&[(&str, &str, &str)]; 3] = [
    &[
        ("name", "Ada Byron", "We have no customer of that name."),
        ("email", "ada@example.org", "That is not the customer's email address."),
    ],
    &[
        ("country", "United Kingdom", "We cannot deliver this item to that country."),
        ("speed", "express", "This item can only be sent by express."),
        ("street", "12 Mill Lane", "We do not know that street."),
        ("postcode", "LS1 4AP", "That postcode is not valid. Did you mean LS1 4AP?"),
    ],
    &[("terms", "yes", "Accept the terms to place the order.")],
];

fn app() -> App {
    let mut reached = 0;
    consent::behind_overlay("Checkout", react("checkout", &json!({})), move |request, answer| {
        if route(request) != ("POST", "/api/step") {
            return None;
        }
        let step: usize = request.form("step")?.parse().ok().filter(|step| *step <= reached)?;
        let reply = match complaint(request, step) {
            Some(error) => json!({ "error": error }),
            None if step + 1 < STEPS.len() => {
                reached = step + 1;
                json!({})
            }
            None => {
                json!({ "confirmation": format!("Your order number is {}.", answer.release()) })
            }
        };
        Some(Response::json(&reply))
    })
}

fn complaint(request: &Request, step: usize) -> Option<&'static str> {
    let is_wrong = |field, value| request.form(field).as_deref().map(str::trim) != Some(value);
    STEPS[step].iter().find(|(field, value, _)| is_wrong(field, *value)).map(|rule| rule.2)
}

fn script(agent: &mut Agent) -> Result<String> {
    agent.click_on("button", "Reject all")?;
    let contact = agent.look_for([("textbox", "Full name"), ("textbox", "Email")])?;
    agent.fill(&contact, &["Ada Byron", "ada@example.org"], SUBMIT);

    let address = agent.look_for([
        ("combobox", "Country"),
        ("radio", "Express delivery"),
        ("textbox", "Street"),
        ("textbox", "Postcode"),
    ])?;
    agent.fill(&address, &["United Kingdom", "true", "12 Mill Lane", "ls14ap"], SUBMIT);
    let postcode = agent.read("not valid", r"Did you mean (\w+ \w+)\?")?;
    agent.fill(&address[3..], &[&postcode], SUBMIT);

    let [terms, order] =
        agent.look_for([("checkbox", "I accept the terms"), ("button", "Place order")])?;
    agent.fill(&[terms], &["true"], STAY);
    agent.click(&order);
    agent.read_code("order number")
}
