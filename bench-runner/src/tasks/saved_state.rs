//! The browser state of a user who passed the second factor earlier.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::drivers::{SavedState, Workspace, run_command};
use crate::http::{Response, Server};

/// Writes the session cookie into `workspace` in both of the forms that tools load.
pub fn write(workspace: &Workspace, session: &str) -> Result<SavedState> {
    let storage_state = workspace.path().join("state.json");
    let cookie = json!({
        "name": "session", "value": session, "domain": "127.0.0.1", "path": "/",
        "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax",
    });
    fs::write(&storage_state, json!({ "cookies": [cookie], "origins": [] }).to_string())?;

    // Only Chromium can write its profile. Cookies ignore ports, so any server can set this one.
    let cookie = format!("session={session}; HttpOnly; Max-Age=3600");
    let server = Server::start(move |_| Response::html("").header("Set-Cookie", &cookie))?;
    let profile = workspace.path().join("profile");
    let mut browser = workspace.command(workspace.browser());
    browser.arg(format!("--user-data-dir={}", profile.display()));
    browser.args(["--headless", "--password-store=basic", "--use-mock-keychain", "--dump-dom"]);
    browser.arg(server.url("/"));
    let reply = run_command(browser, Duration::from_secs(60))?;
    ensure!(!reply.is_error, "Chromium could not save a profile: {}", reply.text);
    Ok(SavedState { storage_state, profile })
}
