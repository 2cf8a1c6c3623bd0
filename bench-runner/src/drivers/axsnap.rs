//! `axsnap mcp` and `axsnap browser`, which offer the same tools.

use std::sync::LazyLock;

use anyhow::Result;
use serde_json::{Value, json};

use super::elements::Syntax;
use super::mcp::McpServer;
use super::shell::ShellTool;
use super::{Action, Connection, Element, Field, Reply, Request, Setup, Term, Tool, Workspace};

/// `bench-runner axsnap ...` is the axsnap command.
pub const SUBCOMMAND: &str = "axsnap";

pub const SKILL: &str = include_str!("../../../SKILL.md");

/// More than any page has.
pub const NO_BUDGET: &str = "100000000";

pub static COMPACT: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(
        r#"(?:#+ (?<heading>[^\[\]"()]+) |\[(?<link>(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*)\]|(?:(?<role>[a-z]+) (?:"(?<name>(?:[^"\\]|\\.)*)" )?)?)\((?<ref>(?:f\d+)?[es]\d+|\d+_\d+)\)"#,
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
        // As long as the runner waits for any tool; the default is too short for a busy machine.
        command.args(["--timeout", &setup.timeout.as_secs().max(1).to_string()]);
        if setup.lifts_budget() {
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
                skill: SKILL.to_owned(),
                timeout: setup.timeout,
            })),
        }
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let (name, mut arguments) = match *action {
            Action::Open { url } => ("navigate", vec![("url", json!(url))]),
            Action::Click { target } => ("click", vec![("ref", json!(target))]),
            Action::Snapshot => ("snapshot", vec![]),
            Action::Find(query) => ("find", vec![("query", json!(query))]),
            // Only the matches of a pattern come in the page's order.
            Action::Search { terms: [Term::LinkTo(site)], .. } => {
                ("find", vec![("query", json!(regex::escape(site))), ("regex", json!(true))])
            }
            Action::Search { terms, .. } => ("find", vec![("query", json!(query(terms)))]),
            Action::Form { fields, submit } => {
                let field = |field: &Field<'_>| json!({"ref": field.target, "value": field.value});
                let fields = fields.iter().map(field).collect();
                ("fill", vec![("fields", fields), ("submit", json!(submit.then_some(true)))])
            }
            Action::Press(key) => ("press", vec![("key", json!(key))]),
            Action::WaitFor(text) => ("wait", vec![("text", json!(text))]),
        };
        arguments.retain(|(_, value)| !value.is_null());
        Some(vec![match self {
            Self::Mcp => Request::tool(&format!("browser_{name}"), Value::from_iter(arguments)),
            Self::Shell => command(name, &arguments),
        }])
    }

    fn merge(&self, first: &Request, second: &Request) -> Option<Request> {
        let option = |name: &str, next: &str| match (name, next) {
            (_, "find") => Some("find"),
            ("fill", "click") => Some("click"),
            _ => None,
        };
        let value = |operand: &str, is_regex: bool| match is_regex {
            true => format!("/{operand}/"),
            false => operand.to_owned(),
        };
        match (first, second) {
            (Request::Tool { name, arguments }, Request::Tool { name: next, arguments: more }) => {
                let option =
                    option(name.strip_prefix("browser_")?, next.strip_prefix("browser_")?)?;
                let mut arguments = arguments.clone();
                let operand = more.get("query").or(more.get("ref"))?.as_str()?;
                arguments[option] = json!(value(operand, more["regex"] == true));
                Some(Request::tool(name, arguments))
            }
            (Request::Command(words), Request::Command(more)) => {
                let option = format!("--{}", option(&words[0], &more[0])?);
                Some(Request::Command(
                    [words, &[option, value(&more[1], more.len() > 2)][..]].concat(),
                ))
            }
            _ => None,
        }
    }

    fn shows_whole_page(&self, reply: &str) -> bool {
        reply.starts_with("page ")
    }

    fn found_nothing(&self, reply: &Reply) -> bool {
        reply.text.to_lowercase().starts_with("no match")
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        COMPACT.elements(reply)
    }
}

pub fn query(terms: &[Term<'_>]) -> String {
    let words = |term: &Term<'_>| match *term {
        Term::Control { role, name } => format!("{name} {role}"),
        Term::Heading(start) => format!("{start} heading"),
        Term::LinkTo(site) => format!("{site} link"),
        Term::Text(text) => text.to_owned(),
    };
    terms.iter().map(words).collect::<Vec<_>>().join(", ")
}

/// The shell's words for a tool call: what the tool requires comes bare, the rest as flags.
fn command(name: &str, arguments: &[(&str, Value)]) -> Request {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut words = vec![name.to_owned()];
    for (index, (key, value)) in arguments.iter().enumerate() {
        if index > 0 {
            words.push(format!("--{key}"));
        }
        match value {
            Value::Array(fields) => words.extend(
                fields
                    .iter()
                    .map(|field| format!("{}={}", text(&field["ref"]), text(&field["value"]))),
            ),
            Value::String(value) => words.push(value.clone()),
            _ => {}
        }
    }
    Request::Command(words)
}
