//! A running tool, with a record of everything said to it and by it.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::{Action, Connection, Element, Reply, Request, Setup, Tool, Workspace, image_type};
use crate::runtime;

static SNAPSHOT_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(?:- )?\[Snapshot\]\((.+)\)$").expect("a valid pattern"));

pub struct Call {
    pub request: String,
    pub response: String,
    pub milliseconds: f64,
}

pub struct Driver {
    pub tool: &'static dyn Tool,
    // Declared before the workspace, so that the tool closes before its folder goes.
    pub connection: Box<dyn Connection>,
    workspace: Workspace,
    calls: Vec<Call>,
}

impl Driver {
    pub fn start(tool: &'static dyn Tool, setup: &Setup) -> Result<Self> {
        runtime::ensure_not_interrupted()?;
        let workspace = Workspace::new(setup.offline)?;
        let connection = tool.connect(&workspace, setup).context("cannot start")?;
        Ok(Self { tool, connection, workspace, calls: Vec::new() })
    }

    /// Most tools launch their browser at the first call, which would count as that call's time.
    pub fn launch_browser(&mut self) -> Result<()> {
        // A navigation is the second choice, since it lengthens Playwright's later refs.
        let open = Action::Open("about:blank");
        self.perform(&Action::Snapshot).or_else(|_| self.perform(&open))?;
        self.take_calls();
        Ok(())
    }

    /// Makes the calls for `action`, and gives the last reply. An error in a reply is an `Err`.
    pub fn perform(&mut self, action: &Action<'_>) -> Result<String> {
        let requests = self.tool.requests(action);
        let mut last = Reply::default();
        for request in requests.with_context(|| format!("{} lacks {action:?}", self.tool.id()))? {
            last = self.call(request)?;
            ensure!(!last.is_error, "{}", last.text);
        }
        Ok(last.text)
    }

    pub fn call(&mut self, request: Request) -> Result<Reply> {
        runtime::ensure_not_interrupted()?;
        let start = Instant::now();
        let reply = self.connection.call(&request)?;
        self.record(self.connection.spell(&request), &reply, start);
        Ok(reply)
    }

    /// The snapshot file that a reply links to, read as an agent's file tool would, or else the reply.
    pub fn follow_link(&mut self, reply: String) -> Result<String> {
        let Some(link) = SNAPSHOT_FILE.captures_iter(&reply).last() else { return Ok(reply) };
        Ok(self.read_file(&link[1])?.text)
    }

    /// Reads a file that the tool wrote, and records that as a call.
    pub fn read_file(&mut self, path: &str) -> Result<Reply> {
        let start = Instant::now();
        let bytes = fs::read(self.own_file(path).with_context(|| format!("no file {path}"))?)?;
        let content = match image_type(&bytes).is_some() {
            true => Reply { images: vec![bytes], ..Reply::default() },
            false => Reply::text(String::from_utf8_lossy(&bytes).into_owned()),
        };
        self.record(format!("read {path}"), &content, start);
        Ok(content)
    }

    /// Records a call that was not made, and gives the error as its reply.
    pub fn refuse(&mut self, request: String, error: &anyhow::Error) -> Reply {
        let reply = Reply::error(error);
        self.record(request, &reply, Instant::now());
        reply
    }

    /// Replies quote pages, so a path in one counts only inside the workspace.
    fn own_file(&self, path: &str) -> Option<PathBuf> {
        let folder = self.workspace.path().canonicalize().ok()?;
        folder.join(path).canonicalize().ok().filter(|file| file.starts_with(&folder))
    }

    fn record(&mut self, request: String, reply: &Reply, start: Instant) {
        let milliseconds = runtime::milliseconds_since(start);
        self.calls.push(Call { request, response: reply.text.clone(), milliseconds });
    }

    pub fn elements(&self, reply: &str) -> Vec<Element> {
        self.tool.elements(reply)
    }

    /// Hands over the calls so far, and starts a new record.
    pub fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.calls)
    }
}
