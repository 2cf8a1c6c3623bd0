//! Playwright MCP, before and after it moved snapshots from replies to files.

use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::mcp::McpServer;
use super::{
    Action, Connection, Field, Request, Setup, Style, Term, Tool, Upstream, Workspace, elements,
};
use crate::install::Package;

pub struct PlaywrightMcp {
    id: &'static str,
    package: Package,
    /// The argument that takes a ref.
    target: &'static str,
    /// Whether it has `browser_find`, and takes a selector for a ref.
    searches: bool,
    /// Those that the proxy does without, since it reports each action's changes.
    lean_flags: &'static [&'static str],
}

pub const CURRENT: PlaywrightMcp = PlaywrightMcp {
    id: "playwright-mcp",
    package: Package { name: "@playwright/mcp", version: "0.0.86" },
    target: "target",
    searches: true,
    lean_flags: &["--snapshot-mode", "none"],
};

/// With no search, its incremental snapshots after actions are its cheapest view, so they stay on.
pub const INLINE: PlaywrightMcp = PlaywrightMcp {
    id: "playwright-mcp-0.0.68",
    package: Package { name: "@playwright/mcp", version: "0.0.68" },
    target: "ref",
    searches: false,
    lean_flags: &[],
};

impl Upstream for PlaywrightMcp {
    fn command(&self, workspace: &Workspace, setup: &Setup) -> Result<Command> {
        let mut command = workspace.node(&self.package.install()?.join("cli.js"))?;
        command.args(["--headless", "--isolated", "--no-sandbox", "--executable-path"]);
        command.arg(workspace.browser());
        if setup.style == Style::Cheapest {
            command.args(["--codegen", "none"]);
        }
        if setup.opens_files {
            command.arg("--allow-unrestricted-file-access");
        }
        if let Some(state) = &setup.saved_state {
            command.arg("--storage-state").arg(&state.storage_state);
        }
        Ok(command)
    }
}

impl Tool for PlaywrightMcp {
    fn id(&self) -> &'static str {
        self.id
    }

    fn package(&self) -> Option<Package> {
        Some(self.package)
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let mut command = self.command(workspace, setup)?;
        if setup.style == Style::Cheapest {
            command.args(self.lean_flags);
        }
        McpServer::start(command, workspace, setup)
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let key = self.target;
        let call = |name: &str, arguments| Request::tool(&format!("browser_{name}"), arguments);
        let press = |pressed: &str| call("press_key", json!({"key": pressed}));
        Some(vec![match *action {
            Action::Open(url) => call("navigate", json!({"url": url})),
            Action::Click(target) => call("click", json!({key: selector(target)})),
            Action::Snapshot => call("snapshot", json!({})),
            Action::Find(text) if self.searches => call("find", json!({"text": text})),
            Action::Search(terms, most) if self.searches => {
                call("find", json!({"regex": search_pattern(terms), "maxResults": most}))
            }
            Action::Form([only], submit) if only.is_text() => {
                let mut arguments = json!({key: selector(only.target), "text": only.value});
                if submit {
                    arguments["submit"] = json!(true);
                }
                call("type", arguments)
            }
            Action::Form(fields, submit) => {
                let field = |field: &Field<'_>| {
                    let Field { target, role, value } = *field;
                    let kind = if field.is_text() { "textbox" } else { role };
                    json!({key: selector(target), "name": role, "type": kind, "value": value})
                };
                let all = Value::from_iter(fields.iter().map(field));
                let fill = call("fill_form", json!({"fields": all}));
                return Some([fill].into_iter().chain(submit.then(|| press("Enter"))).collect());
            }
            Action::Press(pressed) => press(pressed),
            Action::WaitFor(text) => call("wait_for", json!({"text": text})),
            _ => return None,
        }])
    }

    fn takes_name(&self, _role: &str) -> bool {
        self.searches
    }

    fn shows_whole_page(&self, reply: &str) -> bool {
        reply.contains("```yaml\n- ") && !reply.contains("- <changed> ")
    }
}

/// The shortest selector for a role and a whole name. A ref stays as it is.
pub fn selector(target: &str) -> String {
    let by_role = |(role, name)| format!("role={role}[name={}]", Value::from(name));
    elements::role_and_name(target).map_or_else(|| target.to_owned(), by_role)
}

/// Matches the lines of Playwright's snapshot that hold the terms, and as few others as can be.
pub fn search_pattern(terms: &[Term<'_>]) -> String {
    let pattern = |term: &Term<'_>| match *term {
        Term::Control(role, name) => format!("{role} \"{}\"", regex::escape(name)),
        Term::Heading(start) => format!("heading \"{}", regex::escape(start)),
        Term::LinkTo(site) => format!("url: http.*{}", regex::escape(site)),
        Term::Text(text) => regex::escape(text),
    };
    terms.iter().map(pattern).collect::<Vec<_>>().join("|")
}
