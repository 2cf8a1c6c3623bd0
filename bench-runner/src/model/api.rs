//! What the agent loop needs of a model's API, whichever it is.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::drivers::{Definitions, Reply, image_type};
use crate::price::Usage;

const PROMPT: &str = "You carry out one task in a web browser, with the tools that you are given. \
    Use as few tokens as you can. When you have finished, or cannot, end your reply with a line \
    that holds `ANSWER:` followed by the answer and nothing else.";

/// How much a model may think and write in one turn. `None` leaves it to the API.
#[derive(Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Effort {
    /// How hard a reasoning model thinks, in the API's own word, such as none, low or high
    #[arg(long, value_name = "LEVEL", requires = "model")]
    pub reasoning_effort: Option<String>,
    /// The most that a turn may write, thinking included [default: 16000 with anthropic, else no limit]
    #[arg(long, value_name = "N", requires = "model", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_output_tokens: Option<u32>,
}

/// It is written as a function of OpenAI's.
#[derive(Serialize)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    #[serde(rename = "parameters")]
    pub schema: Value,
}

impl ToolDefinition {
    pub fn with_one_argument(name: &str, description: &str, field: &str, schema: Value) -> Self {
        let schema =
            json!({ "type": "object", "properties": { field: schema }, "required": [field] });
        Self { name: name.to_owned(), description: description.to_owned(), schema }
    }
}

/// Everything that is sent again with each turn.
pub struct Conversation {
    pub system: String,
    pub tools: Vec<ToolDefinition>,
    /// In the API's own form.
    pub messages: Vec<Value>,
}

impl Conversation {
    /// `own` are the tools that the runner adds to the browser's.
    pub fn new(rules: &str, browser: &Definitions, mut own: Vec<ToolDefinition>) -> Self {
        let mut system = format!("{PROMPT}\n\n{rules}");
        let listed = |tool: &Value| {
            let (name, description) = (text_of(&tool["name"]), text_of(&tool["description"]));
            ToolDefinition { name, description, schema: tool["inputSchema"].clone() }
        };
        match browser {
            Definitions::Skill(skill) => system += &format!("\n\n{skill}"),
            Definitions::Tools(tools) => own = tools.iter().map(listed).chain(own).collect(),
        }
        Self { system, tools: own, messages: Vec::new() }
    }
}

pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// An error if the model wrote something that is not JSON.
    pub arguments: Result<Value>,
}

impl ToolCall {
    /// The argument of a tool that takes one string.
    pub fn into_text(self, field: &str) -> Result<String> {
        let text = self.arguments?[field].as_str().map(str::to_owned);
        text.with_context(|| format!("`{field}` must be a string"))
    }
}

pub struct ToolResult {
    pub id: String,
    pub text: String,
    pub images: Vec<Image>,
    pub is_error: bool,
}

impl ToolResult {
    pub fn new(id: String, reply: Reply) -> Self {
        let encode = |image: &Vec<u8>| Image {
            media_type: image_type(image).unwrap_or("image/png"),
            data: BASE64_STANDARD.encode(image),
        };
        Self {
            id,
            // Anthropic's API refuses an empty text block.
            text: if reply.text.trim().is_empty() { "Done.".to_owned() } else { reply.text },
            images: reply.images.iter().map(encode).collect(),
            is_error: reply.is_error,
        }
    }

    /// For an API that has no field to mark a failure.
    pub fn marked_text(&self) -> String {
        format!("{}{}", if self.is_error { "Error: " } else { "" }, self.text)
    }
}

pub struct Image {
    pub media_type: &'static str,
    /// The file in base64.
    pub data: String,
}

impl Image {
    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.data)
    }
}

pub struct Turn {
    /// What the model sent, as it must be sent back.
    pub messages: Vec<Value>,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The API's reason, if the model was stopped before it had finished.
    pub cut_short: Option<String>,
    pub usage: Usage,
}

pub trait Api {
    /// Where requests go, below the endpoint's base address.
    fn path(&self) -> &'static str;
    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }
    fn user_message(&self, text: &str) -> Value {
        json!({ "role": "user", "content": [{ "type": "text", "text": text }] })
    }
    /// Fields that are null are left out before it is sent.
    fn request(&self, model: &str, effort: &Effort, conversation: &Conversation) -> Value;
    fn read_turn(&self, response: &Value) -> Result<Turn>;
    /// The messages that answer all the tool calls of one turn.
    fn result_messages(&self, results: &[ToolResult]) -> Vec<Value>;
}

/// One of the response's counts of tokens.
pub fn count(response: &Value, path: &str) -> Result<usize> {
    let count = response["usage"].pointer(&format!("/{path}")).and_then(Value::as_u64);
    Ok(count.with_context(|| format!("it has no `usage/{path}`"))?.try_into()?)
}

/// The string in a field, or nothing.
pub fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
