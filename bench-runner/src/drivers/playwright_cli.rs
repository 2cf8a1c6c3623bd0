//! Playwright CLI.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::playwright_mcp::{search_pattern, selector};
use super::shell::ShellTool;
use super::{Action, Connection, Request, Setup, Style, Tool, Workspace};
use crate::install::Package;
use crate::output::write_atomically;

const PACKAGE: Package = Package { name: "@playwright/cli", version: "0.1.22" };

pub struct PlaywrightCli;

/// The command, set up to be run in the folder `work`, and the folder of its skill.
pub fn program(workspace: &Workspace, work: &Path, setup: &Setup) -> Result<(Command, PathBuf)> {
    let launch =
        json!({"executablePath": workspace.browser(), "headless": true, "chromiumSandbox": false});
    let mut config =
        json!({"browser": {"browserName": "chromium", "isolated": true, "launchOptions": launch}});
    if setup.opens_files {
        config["allowUnrestrictedFileAccess"] = json!(true);
    }
    if let Some(state) = &setup.saved_state {
        config["browser"]["contextOptions"] = json!({"storageState": state.storage_state});
    }
    if setup.style == Style::Cheapest {
        config["snapshot"] = json!({"mode": "none"});
        config["codegen"] = json!("none");
    }
    // In its default place, it also holds when a model runs `open` again.
    write_atomically(&work.join(".playwright/cli.config.json"), config.to_string())?;
    let folder = PACKAGE.install()?;
    Ok((workspace.node(&folder.join("playwright-cli.js"))?, folder.join("skills/playwright-cli")))
}

impl Tool for PlaywrightCli {
    fn id(&self) -> &'static str {
        "playwright-cli"
    }

    fn package(&self) -> Option<Package> {
        Some(PACKAGE)
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        let (base, skill) = program(workspace, workspace.path(), setup)?;
        let skill = fs::read_to_string(skill.join("SKILL.md"))?;
        let mut tool = ShellTool { name: self.id(), base, skill, timeout: setup.timeout };
        tool.prepare(&["open"])?;
        if setup.style == Style::Cheapest {
            tool.base.arg("--raw");
        }
        Ok(Box::new(tool))
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        let call = Request::command;
        Some(vec![match *action {
            Action::Open(url) => call(&["goto", url]),
            Action::Click(target) => call(&["click", &selector(target)]),
            Action::Snapshot => call(&["snapshot"]),
            Action::Find(text) => call(&["find", text]),
            // This version cannot limit the number of matches.
            Action::Search(terms, _) => call(&["find", "--regex", &search_pattern(terms)]),
            Action::Form(fields, submit) => {
                let targets: Vec<_> = fields.iter().map(|field| selector(field.target)).collect();
                let mut commands: Vec<_> =
                    fields.iter().zip(&targets).map(|(field, it)| field.command(it)).collect();
                commands.last_mut()?.extend(submit.then_some("--submit"));
                return Some(commands.iter().map(|words| Request::command(words)).collect());
            }
            Action::Press(key) => call(&["press", key]),
            Action::WaitFor(_) => return None,
        }])
    }

    fn takes_name(&self, _role: &str) -> bool {
        true
    }
}
