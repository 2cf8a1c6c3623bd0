//! `axsnap mcp` and `axsnap browser`, which offer the same tools.

use std::sync::LazyLock;

use anyhow::Result;
use serde_json::{Value, json};

use super::elements::Syntax;
use super::mcp::McpServer;
use super::shell::ShellTool;
use super::{Action, Connection, Element, Request, Setup, Style, Tool, Workspace};

/// `bench-runner axsnap ...` is the axsnap command.
pub const SUBCOMMAND: &str = "axsnap";

/// More than any page has.
const NO_BUDGET: &str = "100000000";

pub static COMPACT: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(
        r#"(?:#+ (?<heading>[^\[\]"()]+) |\[(?<link>(?:[^\[\]\\]|\\.)*)\]|(?:(?<role>[a-z]+) (?:"(?<name>(?:[^"\\]|\\.)*)" )?)?)\((?<ref>e\d+)\)"#,
    )
});

pub enum Axsnap {
    Mcp,
    Shell,
}

impl Tool for Axsnap {
    fn id(&self) -> &'static str {
        match self {
            Self::Mcp => "axsnap-mcp",
            Self::Shell => "axsnap-cli",
        }
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let mut command = workspace.command(std::env::current_exe()?);
        command.env("AXSNAP_BROWSER", workspace.browser()).arg(SUBCOMMAND);
        command.arg(if matches!(self, Self::Mcp) { "mcp" } else { "browser" });
        if setup.style == Style::Whole {
            command.args(["--max-tokens", NO_BUDGET]);
        }
        if let Some(state) = &setup.saved_state {
            command.arg("--storage-state").arg(&state.storage_state);
        }
        match self {
            Self::Mcp => McpServer::start(command, workspace, setup),
            Self::Shell => Ok(Box::new(ShellTool {
                name: "axsnap browser",
                base: command,
                skill: std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../SKILL.md"))
                    .unwrap_or_default(),
                timeout: setup.timeout,
            })),
        }
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let fill = |fields: &[(&str, &str)], submit: bool| {
            let fields = fields.iter().map(|&(target, text)| (target, text));
            (
                "fill",
                vec![
                    ("fields", Value::from_iter(fields)),
                    ("submit", json!(submit.then_some(true))),
                ],
            )
        };
        let (name, mut arguments) = match *action {
            Action::Open { url, find } => {
                ("navigate", vec![("url", json!(url)), ("find", json!(find))])
            }
            Action::Click { target, find } => {
                ("click", vec![("ref", json!(target)), ("find", json!(find))])
            }
            Action::Snapshot => ("snapshot", vec![]),
            Action::Controls => ("snapshot", vec![("view", json!("interactive"))]),
            Action::Changes => ("snapshot", vec![("view", json!("diff"))]),
            Action::Scope(target) => ("snapshot", vec![("ref", json!(target))]),
            Action::Find(query) => ("find", vec![("query", json!(query))]),
            Action::Fill { fields, submit } => fill(fields, submit),
            Action::Select { target, label } => fill(&[(target, label)], false),
            Action::Check(target) => fill(&[(target, "true")], false),
            Action::Press(key) => ("press", vec![("key", json!(key))]),
            Action::Scroll => ("scroll", vec![]),
            Action::WaitFor(text) => ("wait", vec![("text", json!(text))]),
            Action::Screenshot => ("screenshot", vec![]),
        };
        arguments.retain(|(_, value)| !value.is_null());
        Some(vec![Request::tool(&format!("browser_{name}"), Value::from_iter(arguments))])
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        COMPACT.elements(reply)
    }

    fn finds_with_actions(&self) -> bool {
        true
    }
}
