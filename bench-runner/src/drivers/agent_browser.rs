//! agent-browser, on the command line.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::shell::ShellTool;
use super::{
    Action, Connection, Element, Field, Request, Setup, THINKING_TIME, Term, Tool, Workspace,
    elements,
};
use crate::install::Package;

const PACKAGE: Package = Package { name: "agent-browser", version: "0.41.2" };

/// Cutting the output short is its way to read the top of a list. This much holds an item.
const CHARACTERS_AN_ITEM: usize = 600;

const LIMIT: &str = "--max-output";

pub struct AgentBrowser;

/// The command, and the folder of its skill.
pub fn program(workspace: &Workspace) -> Result<(Command, PathBuf)> {
    let folder = PACKAGE.install()?;
    // A global install runs the native program too; its Node wrapper would add to every call.
    let system = if OS == "macos" { "darwin" } else { OS };
    let processor = if ARCH == "aarch64" { "arm64" } else { "x64" };
    let program = folder.join(format!("bin/agent-browser-{system}-{processor}"));
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755))
        .context("agent-browser has no program for this system")?;

    let mut command = workspace.command(program);
    command.env("AGENT_BROWSER_SOCKET_DIR", workspace.path());
    command.env("AGENT_BROWSER_EXECUTABLE_PATH", workspace.browser());
    // The installed skill file is a stub that sends the agent to this guide.
    Ok((command, folder.join("skill-data/core")))
}

impl Tool for AgentBrowser {
    fn id(&self) -> &'static str {
        PACKAGE.name
    }

    fn package(&self) -> Option<Package> {
        Some(PACKAGE)
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let (base, skill) = program(workspace)?;
        let skill = fs::read_to_string(skill.join("SKILL.md"))?;
        let mut tool = ShellTool { name: self.id(), base, skill, timeout: setup.timeout };
        if let Some(state) = &setup.saved_state {
            tool.prepare(&["state", "load", &state.storage_state.to_string_lossy()])?;
        }
        Ok(Box::new(tool))
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let call = Request::command;
        Some(vec![match *action {
            Action::Open(url) => call(&["open", url]),
            Action::Click(target) => aimed(&["click", target]),
            Action::Snapshot => call(&["snapshot"]),
            Action::Search([Term::Text(text)], _) => call(&["read", "--filter", text]),
            Action::Search([Term::LinkTo(_)], most) => {
                call(&["snapshot", "-i", LIMIT, &(most * CHARACTERS_AN_ITEM).to_string()])
            }
            Action::Search { .. } => call(&["snapshot", "-i", "--delta"]),
            Action::Form(fields, submit) => {
                let set = |field: &Field<'_>| aimed(&field.command(field.target));
                let mut steps =
                    fields.iter().map(set).chain(submit.then(|| call(&["press", "Enter"])));
                let first = steps.next()?;
                steps.try_fold(first, |batch, step| self.merge(&batch, &step))?
            }
            Action::Press(key) => call(&["press", key]),
            Action::WaitFor(text) => call(&["wait", "--text", text]),
            // Its `find` acts on an element; it does not search the page's text.
            Action::Find(_) => return None,
        }])
    }

    /// Its `find` has no action that selects.
    fn takes_name(&self, role: &str) -> bool {
        role != "combobox"
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        // A delta quotes each line of the snapshot as a JSON string.
        let unquoted = |line: &str| {
            serde_json::from_str(line.trim_end_matches(',')).unwrap_or_else(|_| line.to_owned())
        };
        elements::ARIA.elements(&reply.lines().map(unquoted).collect::<Vec<String>>().join("\n"))
    }

    fn merge(&self, first: &Request, second: &Request) -> Option<Request> {
        let (Request::Command(before), Request::Command(after)) = (first, second) else {
            return None;
        };
        let steps = |words: &[String]| match words[0] == "batch" {
            true => words[1..].to_vec(),
            false => vec![Request::Command(words.to_vec()).to_string()],
        };
        // This option works only on the batch as a whole.
        let (after, limit) =
            after.split_at(after.iter().position(|word| word == LIMIT).unwrap_or(after.len()));
        let mut batch = [vec!["batch".to_owned()], steps(before)].concat();
        // Its actions do not wait for what they set off, and a look that comes too early is wasted.
        let last = &batch[batch.len() - 1];
        let has_waited = ["open ", "wait "].iter().any(|word| last.starts_with(word));
        let may_change_page = last.starts_with("press ") || last.split(' ').any(|it| it == "click");
        let next = steps(after).swap_remove(0);
        let is_look = matches!(&*after[0], "snapshot" | "read");
        if (is_look && !has_waited) || (next.starts_with("find ") && may_change_page) {
            batch.push(format!("wait {}", THINKING_TIME.as_millis()));
        }
        Some(Request::Command([batch, steps(after), limit.to_vec()].concat()))
    }
}

/// The command for an action, its target and maybe a value.
fn aimed(words: &[&str]) -> Request {
    let (action, target, value) = (words[0], words[1], &words[2..]);
    match elements::role_and_name(target) {
        Some((role, name)) => Request::command(
            &[&["find", "role", role, action], value, &["--name", &name, "--exact"]].concat(),
        ),
        None => Request::command(&[&[action, &format!("@{target}")], value].concat()),
    }
}
