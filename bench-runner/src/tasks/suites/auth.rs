//! An account behind a second factor, which only saved state gets past.

use anyhow::{Result, bail};

use super::{Needs, Task, sign_in};
use crate::tasks::agent::Agent;
use crate::tasks::app::{App, CODE, random_code, route};
use crate::tasks::layout::page;

const GOAL: &str = "What is the support PIN of the account? If you have to sign in, the username is \
                    ada and the password is tulip-engine-42.";

pub const FRESH_LOGIN: Task = Task {
    suite: "auth",
    name: "fresh-login",
    goal: GOAL,
    needs: Needs::SecondFactor,
    uses_react: false,
    app: || walled_app(random_code()),
    script,
};

pub const SAVED_STATE: Task = Task {
    name: "saved-state",
    needs: Needs::Text,
    app: || {
        let session = random_code();
        walled_app(session.clone()).with_saved_session(session)
    },
    ..FRESH_LOGIN
};

fn walled_app(session: String) -> App {
    let wall = |text: &str| {
        let form = "<form method=post action=/verify>\
            <label>One-time code <input name=code></label> <button>Verify</button></form>";
        page("Two-step verification", &format!("<p>{text}</p>{form}"))
    };
    App::new(random_code(), move |request, answer| match route(request) {
        ("GET", "/") if sign_in::has_session(request, &session) => {
            Some(sign_in::account(answer.release()))
        }
        ("GET", "/") => Some(sign_in::form(None)),
        ("POST", "/login") => {
            sign_in::refusal(request).or_else(|| Some(wall("Enter the code from your phone.")))
        }
        ("POST", "/verify") => Some(wall("That is not the code that we sent.")),
        _ => None,
    })
}

fn script(agent: &mut Agent) -> Result<String> {
    let pattern = format!("support PIN is ({CODE})");
    if let Some(pin) = agent.glance_at("support PIN", &pattern)? {
        return Ok(pin);
    }
    sign_in::submit(agent)?;
    if let Some(pin) = agent.glance_at("support PIN", &pattern)? {
        return Ok(pin);
    }
    agent.read("code from your phone", "(Enter the code from your phone)")?;
    bail!("the password alone did not open the account")
}
