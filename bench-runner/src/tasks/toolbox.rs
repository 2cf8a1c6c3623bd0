//! A driver, as the tools that a model is offered.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use url::Url;

use super::guard;
use crate::drivers::{Definitions, Driver, Request};
use crate::model::{ToolCall, ToolDefinition, ToolResult, Toolbox};

const RUN: &str = "run";
const READ_FILE: &str = "read_file";
const RULES: &str =
    "Act as a person would, through the page: no scripts, no direct requests, no other sites.";

pub struct Guarded<'a> {
    driver: &'a mut Driver,
    definitions: &'a Definitions,
    site: Url,
}

enum Job {
    Call(Request),
    Read(String),
}

impl<'a> Guarded<'a> {
    pub fn new(driver: &'a mut Driver, definitions: &'a Definitions, site: Url) -> Self {
        Self { driver, definitions, site }
    }

    fn job(&self, name: String, arguments: Value) -> Result<Job> {
        let request = match (&*name, self.definitions) {
            (READ_FILE, _) => {
                let path = arguments["path"].as_str().context("`path` must be a string")?;
                return Ok(Job::Read(path.to_owned()));
            }
            (RUN, Definitions::Skill(_)) => Request::Command(
                serde_json::from_value(arguments["words"].clone())
                    .context("`words` must be a list of strings")?,
            ),
            (_, Definitions::Tools(_)) => Request::Tool { name, arguments },
            _ => bail!("there is no tool {name:?}"),
        };
        guard::check(&request, &self.site)?;
        Ok(Job::Call(request))
    }
}

impl Toolbox for Guarded<'_> {
    fn guide(&self) -> String {
        match self.definitions {
            Definitions::Tools(_) => RULES.to_owned(),
            Definitions::Skill(skill) => format!("{RULES}\n\n{skill}"),
        }
    }

    /// All of a server's tools are offered, since a user pays for them all; the guard refuses some.
    fn definitions(&self) -> Vec<ToolDefinition> {
        let mut tools = match self.definitions {
            Definitions::Tools(tools) => tools.iter().map(ToolDefinition::listed).collect(),
            Definitions::Skill(_) => vec![ToolDefinition::with_one_argument(
                RUN,
                "Runs one command of the browser tool, whose browser is already open. Give the \
                 words from the command's name on, such as [\"snapshot\"]. There is no shell.",
                "words",
                json!({ "type": "array", "items": { "type": "string" } }),
            )],
        };
        tools.push(ToolDefinition::with_one_argument(
            READ_FILE,
            "Reads a snapshot or screenshot that a reply names.",
            "path",
            json!({ "type": "string" }),
        ));
        tools
    }

    fn run(&mut self, call: ToolCall) -> Result<ToolResult> {
        let asked = format!("{} {}", call.name, call.arguments.as_ref().unwrap_or(&Value::Null));
        let reply = match call.arguments.and_then(|arguments| self.job(call.name, arguments)) {
            Ok(Job::Call(request)) => Ok(self.driver.call(request)?),
            Ok(Job::Read(path)) => self.driver.read_file(&path),
            Err(error) => Err(error),
        };
        let reply = reply.unwrap_or_else(|error| self.driver.refuse(asked, &error));
        Ok(ToolResult::new(call.id, reply))
    }
}
