//! The sign-in form that the `controlled` and `auth` suites share.

use anyhow::Result;

use crate::http::{Request, Response};
use crate::tasks::agent::{Agent, SUBMIT};
use crate::tasks::layout::page;

const USER: &str = "ada";
const PASSWORD: &str = "tulip-engine-42";

pub fn form(alert: Option<&str>) -> Response {
    let alert = alert.map(|text| format!("<p role=alert>{text}</p>")).unwrap_or_default();
    let form = "<form method=post action=/login>\
        <p><label>Username <input name=user autocomplete=username required></label>\
        <p><label>Password \
        <input name=password type=password autocomplete=current-password required></label>\
        <p><label><input name=remember type=checkbox> Remember me</label>\
        <p><button>Sign in</button> <a href=/reset>Trouble signing in?</a></form>";
    page("Welcome back", &format!("{alert}{form}"))
}

/// The form again, unless it was sent with the right name and password.
pub fn refusal(request: &Request) -> Option<Response> {
    let is = |field, value| request.form(field).as_deref() == Some(value);
    let right = is("user", USER) && is("password", PASSWORD);
    (!right).then(|| form(Some("Wrong username or password.")))
}

pub fn has_session(request: &Request, session: &str) -> bool {
    request.cookie("session").as_deref() == Some(session)
}

pub fn account(pin: &str) -> Response {
    let body = format!(
        "<p>Signed in as Ada Byron.</p><h2>Support</h2><p>Your support PIN is {pin}.</p>\
         <h2>Orders</h2><p>You have no open orders.</p><p><a href=/logout>Sign out</a></p>"
    );
    page("Your account", &body)
}

pub fn submit(agent: &mut Agent) -> Result<()> {
    let fields = agent.look_for([("textbox", "Username"), ("textbox", "Password")])?;
    agent.fill(&fields, &[USER, PASSWORD], SUBMIT);
    Ok(())
}
