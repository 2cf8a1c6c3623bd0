//! `axsnap mcp` and `axsnap browser`, which offer the same tools.

use std::sync::LazyLock;

use anyhow::Result;
use serde_json::{Value, json};

use super::elements::Syntax;
use super::mcp::McpServer;
use super::shell::ShellTool;
use super::{Action, Connection, Element, Field, Reply, Request, Setup, Term, Tool, Workspace};

pub const SKILL: &str = include_str!("../../../SKILL.md");

/// More than any page has.
pub const NO_BUDGET: &str = "100000000";

/// The optional arguments that scripts give.
const OPTIONS: [&str; 4] = ["click", "find", "regex", "submit"];

pub static COMPACT: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(
        r#"(?:#+ (?<heading>[^\[\]"()]+) |\[(?<link>(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*)\]|(?:(?<role>[a-z]+) (?:"(?<name>(?:[^"\\]|\\.)*)" )?)?)\((?<ref>(?:f\d+)?[es]\d+|\d+_\d+)\)"#,
    )
});

pub enum Axsnap {
    Mcp,
    Shell,
}

impl Axsnap {
    fn request(&self, name: &str, mut arguments: Vec<(&str, Value)>) -> Request {
        arguments.retain(|(_, value)| !value.is_null());
        let call = Request::tool(&format!("browser_{name}"), Value::from_iter(arguments));
        match self {
            Self::Mcp => call,
            Self::Shell => Request::Command(words(&call)),
        }
    }
}

impl Tool for Axsnap {
    fn id(&self) -> &'static str {
        match self {
            Self::Mcp => "axsnap-mcp",
            Self::Shell => "axsnap-cli",
        }
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let mut command = workspace.axsnap(None)?;
        command.arg(if matches!(self, Self::Mcp) { "mcp" } else { "browser" });
        // As long as the runner waits for any tool; the default is too short for a busy machine.
        command.args(["--timeout", &setup.timeout.as_secs().max(1).to_string()]);
        if setup.lifts_budget() {
            command.args(["--max-tokens", NO_BUDGET]);
        }
        if setup.opens_files {
            command.args(["--allow-scheme", "file"]);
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
        let (name, arguments) = match *action {
            Action::Open(url) => ("navigate", vec![("url", json!(url))]),
            Action::Click(target) => ("click", vec![("ref", json!(target))]),
            Action::Snapshot => ("snapshot", vec![]),
            Action::Find(query) => ("find", vec![("query", json!(query))]),
            // Only the matches of a pattern come in the page's order.
            Action::Search([Term::LinkTo(site)], _) => {
                ("find", vec![("query", json!(regex::escape(site))), ("regex", json!(true))])
            }
            Action::Search(terms, _) => ("find", vec![("query", json!(query(terms)))]),
            Action::Form(fields, submit) => {
                let field = |field: &Field<'_>| json!({"ref": field.target, "value": field.value});
                let fields = fields.iter().map(field).collect();
                ("fill", vec![("fields", fields), ("submit", json!(submit.then_some(true)))])
            }
            Action::Press(key) => ("press", vec![("key", json!(key))]),
            Action::WaitFor(text) => ("wait", vec![("text", json!(text))]),
        };
        Some(vec![self.request(name, arguments)])
    }

    fn takes_name(&self, _role: &str) -> bool {
        true
    }

    fn merge(&self, first: &Request, second: &Request) -> Option<Request> {
        let (before, after) = (words(first), words(second));
        let (option, operand) = match (&*before[0], &*after[0]) {
            (_, "snapshot") => return None,
            (_, "find") if after.len() > 2 => ("find", format!("/{}/", after[1])),
            (_, "find") => ("find", after[1].clone()),
            ("fill", "click") if before.iter().all(|word| !word.starts_with("--")) => {
                ("click", after[1].clone())
            }
            _ => {
                let steps = |words: Vec<String>| match words[0] == "run" {
                    true => words[1..].to_vec(),
                    false => vec![Request::Command(words).to_string()],
                };
                let steps = [steps(before), steps(after)].concat();
                return Some(self.request("run", vec![("steps", json!(steps))]));
            }
        };
        Some(match first.clone() {
            Request::Tool { name, mut arguments } => {
                arguments[option] = json!(operand);
                Request::Tool { name, arguments }
            }
            Request::Command(words) => {
                Request::Command([words, vec![format!("--{option}"), operand]].concat())
            }
        })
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
        Term::Control(role, name) => format!("{name} {role}"),
        Term::Heading(start) => format!("{start} heading"),
        Term::LinkTo(site) => format!("{site} link"),
        Term::Text(text) => text.to_owned(),
    };
    terms.iter().map(words).collect::<Vec<_>>().join(", ")
}

/// The shell's words for a call: what the tool requires comes bare, the rest as flags.
fn words(request: &Request) -> Vec<String> {
    let (name, arguments) = match request {
        Request::Tool { name, arguments } => (name, arguments),
        Request::Command(words) => return words.clone(),
    };
    let word = |value: &Value| match (value["ref"].as_str(), value["value"].as_str()) {
        (Some(target), Some(value)) => Some(format!("{target}={value}")),
        _ => value.as_str().map(str::to_owned),
    };
    let (mut words, mut flags) = (vec![name.replace("browser_", "")], Vec::new());
    for (key, value) in arguments.as_object().into_iter().flatten() {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values = values.iter().filter_map(word);
        match OPTIONS.contains(&&**key) {
            true => flags.extend([format!("--{key}")].into_iter().chain(values)),
            false => words.extend(values),
        }
    }
    [words, flags].concat()
}
