//! A driver, as the tools that a model is offered.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::api::{Image, ToolCall, ToolDefinition, ToolResult, text_of};
use super::guard;
use crate::drivers::{Definitions, Driver, Request, image_type};

const RUN: &str = "run";
const READ_FILE: &str = "read_file";

pub struct Toolbox<'a> {
    driver: &'a mut Driver,
    definitions: &'a Definitions,
    site: Url,
}

enum Job {
    Call(Request),
    Read(String),
}

impl<'a> Toolbox<'a> {
    pub fn new(driver: &'a mut Driver, definitions: &'a Definitions, site: Url) -> Self {
        Self { driver, definitions, site }
    }

    /// What follows the prompt: the skill file of a command-line tool.
    pub fn guide(&self) -> String {
        match self.definitions {
            Definitions::Tools(_) => String::new(),
            Definitions::Skill(skill) => format!("\n\n{skill}"),
        }
    }

    /// All of a server's tools are offered, since a user pays for them all; the guard refuses some.
    pub fn definitions(&self) -> Vec<ToolDefinition> {
        let listed = |tool: &Value| ToolDefinition {
            name: text_of(&tool["name"]),
            description: text_of(&tool["description"]),
            schema: tool["inputSchema"].clone(),
        };
        let mut tools = match self.definitions {
            Definitions::Tools(tools) => tools.iter().map(listed).collect(),
            Definitions::Skill(_) => vec![own_tool(
                RUN,
                "Runs one command of the browser tool, whose browser is already open. Give the \
                 words from the command's name on, such as [\"snapshot\"]. There is no shell.",
                ("words", json!({ "type": "array", "items": { "type": "string" } })),
            )],
        };
        let path = ("path", json!({ "type": "string" }));
        tools.push(own_tool(READ_FILE, "Reads a snapshot or screenshot that a reply names.", path));
        tools
    }

    /// A mistake of the model's is told to it. An `Err` means that the driver has died.
    pub fn run(&mut self, call: ToolCall) -> Result<ToolResult> {
        let asked = format!("{} {}", call.name, call.arguments.as_ref().unwrap_or(&Value::Null));
        let reply = match call.arguments.and_then(|arguments| self.job(call.name, arguments)) {
            Ok(Job::Call(request)) => Ok(self.driver.call(request)?),
            Ok(Job::Read(path)) => self.driver.read_file(&path),
            Err(error) => Err(error),
        };
        let reply = reply.unwrap_or_else(|error| self.driver.refuse(asked, &error));
        Ok(ToolResult {
            id: call.id,
            // Anthropic's API refuses an empty text block.
            text: if reply.text.trim().is_empty() { "Done.".to_owned() } else { reply.text },
            images: reply.images.iter().map(|image| encode(image)).collect(),
            is_error: reply.is_error,
        })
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

fn encode(image: &[u8]) -> Image {
    Image {
        media_type: image_type(image).unwrap_or("image/png"),
        data: BASE64_STANDARD.encode(image),
    }
}

fn own_tool(name: &str, description: &str, (field, schema): (&str, Value)) -> ToolDefinition {
    ToolDefinition {
        name: name.to_owned(),
        description: description.to_owned(),
        schema: json!({ "type": "object", "properties": { field: schema }, "required": [field] }),
    }
}
