//! A driver, as the tools that a model is offered.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use url::Url;

use super::guard;
use crate::drivers::{Definitions, Driver, Reply, Request};
use crate::model::{Conversation, ToolCall, ToolDefinition};

const RUN: &str = "run";
const READ_FILE: &str = "read_file";
const RULES: &str =
    "Act as a person would, through the page: no scripts, no direct requests, no other sites.";

/// All of a server's tools are offered, since a user pays for them all; the guard refuses some.
pub fn offer(browser: &Definitions) -> Conversation {
    let run = ToolDefinition::with_one_argument(
        RUN,
        "Runs one command of the browser tool, whose browser is already open. Give the words from \
         the command's name on, such as [\"snapshot\"]. There is no shell.",
        "words",
        json!({ "type": "array", "items": { "type": "string" } }),
    );
    let read_file = ToolDefinition::with_one_argument(
        READ_FILE,
        "Reads a snapshot or screenshot that a reply names.",
        "path",
        json!({ "type": "string" }),
    );
    match browser {
        Definitions::Tools(_) => Conversation::new(RULES, browser, vec![read_file]),
        Definitions::Skill(_) => Conversation::new(RULES, browser, vec![run, read_file]),
    }
}

/// A mistake of the model's is told to it, and counts as a call.
pub fn run(
    driver: &mut Driver,
    browser: &Definitions,
    site: &Url,
    call: ToolCall,
) -> Result<Reply> {
    let asked = format!("{} {}", call.name, call.arguments.as_ref().unwrap_or(&Value::Null));
    let reply = match call.name == READ_FILE {
        true => call.into_text("path").and_then(|path| driver.read_file(&path)),
        false => match request(call, browser, site) {
            Ok(request) => return driver.call(request),
            Err(refusal) => Err(refusal),
        },
    };
    Ok(reply.unwrap_or_else(|error| driver.refuse(asked, &error)))
}

fn request(call: ToolCall, browser: &Definitions, site: &Url) -> Result<Request> {
    let (name, arguments) = (call.name, call.arguments?);
    let request = match browser {
        Definitions::Tools(_) => Request::Tool { name, arguments },
        Definitions::Skill(_) if name == RUN => Request::Command(
            serde_json::from_value(arguments["words"].clone())
                .context("`words` must be a list of strings")?,
        ),
        Definitions::Skill(_) => bail!("there is no tool {name:?}"),
    };
    guard::check(&request, site)?;
    Ok(request)
}
