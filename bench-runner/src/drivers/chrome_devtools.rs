//! chrome-devtools-mcp.

use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::{Value, json};

use super::elements::Syntax;
use super::mcp::McpServer;
use super::{Action, Connection, Element, Field, Request, Setup, Tool, Upstream, Workspace};
use crate::install::Package;

const PACKAGE: Package = Package { name: "chrome-devtools-mcp", version: "1.13.0" };

static SYNTAX: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(r#"^\s*uid=(?<ref>\w+) (?<role>[\w-]+)(?: "(?<name>.*?)"(?: |$))?"#)
});

pub struct ChromeDevtools;

impl Upstream for ChromeDevtools {
    fn command(&self, workspace: &Workspace, setup: &Setup) -> Result<Command> {
        let script = PACKAGE.install()?.join("out/Default/gen/src/bin/chrome-devtools-mcp.js");
        let mut command = workspace.node(&script)?;
        command.args(["--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing"]);
        command.args(["--headless", "--viewport", "1280x720", "--executablePath"]);
        command.arg(workspace.browser());
        match &setup.saved_state {
            Some(state) => command.arg("--userDataDir").arg(&state.profile),
            None => command.arg("--isolated"),
        };
        Ok(command)
    }
}

impl Tool for ChromeDevtools {
    fn id(&self) -> &'static str {
        PACKAGE.name
    }

    fn package(&self) -> Option<Package> {
        Some(PACKAGE)
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        McpServer::start(self.command(workspace, setup)?, workspace, setup)
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let call = Request::tool;
        let press = |key: &str| call("press_key", json!({"key": key}));
        let field = |field: &Field<'_>| json!({"uid": field.target, "value": field.value});
        Some(vec![match *action {
            Action::Open(url) => call("navigate_page", json!({"url": url})),
            Action::Click(target) => call("click", json!({"uid": target})),
            Action::Snapshot => call("take_snapshot", json!({})),
            Action::Form(fields, submit) => {
                let all = Value::from_iter(fields.iter().map(field));
                let fill = match fields {
                    [only] => call("fill", field(only)),
                    _ => call("fill_form", json!({"elements": all})),
                };
                return Some([fill].into_iter().chain(submit.then(|| press("Enter"))).collect());
            }
            Action::Press(key) => press(key),
            Action::WaitFor(text) => call("wait_for", json!({"text": [text]})),
            _ => return None,
        }])
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        SYNTAX.elements(reply)
    }

    fn merge(&self, first: &Request, second: &Request) -> Option<Request> {
        let (Request::Tool { name, arguments }, Request::Tool { name: next, .. }) = (first, second)
        else {
            return None;
        };
        let can_include = matches!(&**name, "click" | "fill" | "fill_form" | "press_key");
        (can_include && next == "take_snapshot").then(|| {
            let mut arguments = arguments.clone();
            arguments["includeSnapshot"] = json!(true);
            Request::tool(name, arguments)
        })
    }

    fn shows_whole_page(&self, reply: &str) -> bool {
        reply.contains("## Latest page snapshot")
    }
}
