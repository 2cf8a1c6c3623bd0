//! Agent frameworks that give a page's state without a model. A short script serves each one's
//! state over stdio, in just enough of MCP for the runner's client.

use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;

use crate::drivers::elements::Syntax;
use crate::drivers::mcp::McpServer;
use crate::drivers::{Action, Connection, Element, Request, Setup, Tool, Workspace};
use crate::install::Package;

pub const ALL: &[&dyn Tool] = &[&Framework::BrowserUse, &Framework::Stagehand];

const BROWSER_USE: Package = Package { name: "browser-use", version: "0.13.14" };
const STAGEHAND: Package = Package { name: "@browserbasehq/stagehand", version: "4.4.0" };

/// The attributes of the tag stand in for a name.
static TAGS: LazyLock<Syntax> =
    LazyLock::new(|| Syntax::new(r"\[(?<ref>\d+)\]<(?<role>\w+)(?<name>.*)"));
static OUTLINE: LazyLock<Syntax> = LazyLock::new(|| {
    Syntax::new(r"^\s*\[(?<ref>[\d-]+)\] (?:scrollable, )?(?<role>[\w-]+)(?:: (?<name>.*))?")
});

enum Framework {
    BrowserUse,
    Stagehand,
}

impl Tool for Framework {
    fn id(&self) -> &'static str {
        match self {
            Self::BrowserUse => "browser-use",
            Self::Stagehand => "stagehand",
        }
    }

    fn package(&self) -> Option<Package> {
        Some(match self {
            Self::BrowserUse => BROWSER_USE,
            Self::Stagehand => STAGEHAND,
        })
    }

    fn can_open_files(&self) -> bool {
        !matches!(self, Self::BrowserUse)
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let mut command = match self {
            Self::BrowserUse => {
                let mut python = workspace.command(BROWSER_USE.install_with_pip()?);
                python.args(["-c", include_str!("serve_browser_use.py")]);
                python
            }
            Self::Stagehand => {
                let script = workspace.path().join("serve.mjs");
                fs::write(&script, include_str!("serve-stagehand.mjs"))?;
                let mut node = workspace.node(&script)?;
                node.arg(STAGEHAND.install()?.join("dist/index.mjs"));
                node
            }
        };
        command.arg(workspace.browser());
        McpServer::start(command, workspace, setup)
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        match action {
            Action::Open(url) => Some(vec![Request::tool("open", json!({"url": url}))]),
            Action::Snapshot => Some(vec![Request::tool("state", json!({}))]),
            _ => None,
        }
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        let syntax = if matches!(self, Self::BrowserUse) { &TAGS } else { &OUTLINE };
        let with_role =
            |element: Element| Element { role: role_of(&element).to_owned(), ..element };
        syntax.elements(reply).into_iter().map(with_role).collect()
    }
}

/// Both frameworks print some elements by their tag.
fn role_of(element: &Element) -> &str {
    let attribute = |name| element.name.split(' ').find_map(|pair| pair.strip_prefix(name));
    match (element.role.as_str(), attribute("role="), attribute("type=")) {
        (_, Some(role), _) => role,
        ("input", _, Some(kind @ ("checkbox" | "radio"))) => kind,
        ("input", _, Some("submit" | "reset" | "button" | "image" | "file")) => "button",
        ("input" | "textarea" | "select", ..) => "textbox",
        ("a", ..) => "link",
        (role, ..) => role,
    }
}
