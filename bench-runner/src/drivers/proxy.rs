//! `axsnap proxy` in front of a peer's MCP server.

use anyhow::Result;
use serde_json::{Value, json};

use super::mcp::McpServer;
use super::{
    Action, Connection, Element, Request, Setup, Term, Tool, Upstream, Workspace, axsnap,
    chrome_devtools, playwright_mcp,
};

/// Where, in the workspace, a logged proxy writes.
pub const LOG: &str = "proxy.jsonl";

#[derive(Clone, Copy)]
pub struct Proxied {
    pub id: &'static str,
    pub server: &'static dyn Upstream,
    pub is_logged: bool,
}

pub const PLAYWRIGHT: Proxied =
    Proxied { id: "proxy-playwright", server: &playwright_mcp::CURRENT, is_logged: false };
pub const PLAYWRIGHT_INLINE: Proxied =
    Proxied { id: "proxy-playwright-0.0.68", server: &playwright_mcp::INLINE, is_logged: false };
pub const DEVTOOLS: Proxied =
    Proxied { id: "proxy-devtools", server: &chrome_devtools::ChromeDevtools, is_logged: false };

impl Tool for Proxied {
    fn id(&self) -> &'static str {
        self.id
    }

    fn wraps_peer(&self) -> bool {
        true
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let server = self.server.command(workspace, setup)?;
        let mut command = workspace.axsnap(None)?;
        command.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.arg("proxy");
        if setup.lifts_budget() {
            command.args(["--max-tokens", axsnap::NO_BUDGET]);
        }
        if self.is_logged {
            command.args(["--log", LOG]);
        }
        command.arg("--").arg(server.get_program()).args(server.get_args());
        McpServer::start(command, workspace, setup)
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let detail = |arguments: Value| Some(vec![Request::tool("snapshot_detail", arguments)]);
        match *action {
            // Ranked matches do not say which links come first.
            Action::Snapshot | Action::Search([Term::LinkTo(_)], _) => detail(json!({})),
            Action::Find(query) => detail(json!({"query": query})),
            Action::Search(terms, _) => detail(json!({"query": axsnap::query(terms)})),
            _ => {
                // An action that can bring a snapshot with it then says what it changed.
                let snapshot = self.server.requests(&Action::Snapshot)?.pop()?;
                let mut requests = self.server.requests(action)?;
                let last = requests.pop()?;
                requests.push(self.server.merge(&last, &snapshot).unwrap_or(last));
                Some(requests)
            }
        }
    }

    fn takes_name(&self, role: &str) -> bool {
        self.server.takes_name(role)
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        axsnap::COMPACT.elements(reply)
    }

    fn shows_whole_page(&self, reply: &str) -> bool {
        reply.lines().any(|line| line.starts_with("page ")) && !reply.contains("snapshot_detail")
    }
}
