//! The model loop as a player. It is metered in the same way as any other.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use super::record::{RULES, Record};
use super::running::{Plan, Trial};
use super::tool::SKILL;
use crate::drivers::mcp::McpServer;
use crate::drivers::{Connection, Definitions, Reply, Request, Setup};
use crate::model::{Conversation, Model, Spending, ToolCall, ToolDefinition};
use crate::runtime;

const SHELL: &str = "shell";
const SEE: &str = "see";

type Server = Option<Box<dyn Connection>>;

pub fn play(plan: &Plan, model: &Model) -> Result<Record> {
    runtime::catch_interrupts()?;
    let mut trial = Trial::start(plan)?;
    trial.record.player.clone_from(&model.settings.name);
    match converse(&trial, model) {
        Ok((answer, spending)) => trial.finish(answer, Some(spending)),
        Err(error) => {
            trial.finish(Err(anyhow!("the runner or the model's endpoint failed")), None)?;
            Err(error)
        }
    }
}

fn converse(trial: &Trial, model: &Model) -> Result<(Result<String>, Spending)> {
    let (mut server, browser) = connect(trial)?;
    let tool = |name, description, field| {
        ToolDefinition::with_one_argument(name, description, field, json!({ "type": "string" }))
    };
    let own = vec![
        tool(SHELL, "Runs a line or script in a new bash, in your working folder.", "line"),
        tool(SEE, "Shows the picture in a file.", "path"),
    ];
    model.solve(&trial.record.text, Conversation::new(RULES, &browser, own), |call| {
        Ok(perform(trial, &mut server, call).unwrap_or_else(|error| Reply::error(&error)))
    })
}

fn connect(trial: &Trial) -> Result<(Server, Definitions)> {
    if !trial.record.tool.is_server() {
        let skill = fs::read_to_string(trial.work().join(SKILL))?;
        return Ok((None, Definitions::Skill(format!("This is {SKILL}:\n\n{skill}"))));
    }
    let mut relay = Command::new(std::env::current_exe()?);
    relay.args(["play", "mcp", &trial.record.name]);
    let setup = Setup { timeout: Duration::from_secs(240), ..Setup::default() };
    let mut server = McpServer::start(relay, &trial.workspace, &setup)?;
    let definitions = server.definitions()?;
    Ok((Some(server), definitions))
}

fn perform(trial: &Trial, server: &mut Server, call: ToolCall) -> Result<Reply> {
    match (&*call.name, server) {
        (SHELL, _) => trial.run(&call.into_text("line")?),
        (SEE, _) => {
            let (_, picture) = trial.see(Path::new(&call.into_text("path")?))?;
            Ok(Reply { images: vec![picture], ..Reply::default() })
        }
        (name, Some(server)) => server.call(&Request::tool(name, call.arguments?)),
        (name, None) => bail!("there is no tool {name:?}"),
    }
}
