//! What the agent loop needs of a model's API, whichever it is.

use std::ops::AddAssign;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The most that a model may write in one turn.
pub const MAX_OUTPUT_TOKENS: u32 = 4096;

pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

/// Everything that is sent again with each turn.
pub struct Conversation {
    pub system: String,
    pub tools: Vec<ToolDefinition>,
    /// In the API's own form.
    pub messages: Vec<Value>,
}

pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// An error if the model wrote something that is not JSON.
    pub arguments: Result<Value>,
}

pub struct ToolResult {
    pub id: String,
    pub text: String,
    pub images: Vec<Image>,
    pub is_error: bool,
}

pub struct Image {
    pub media_type: &'static str,
    /// The file in base64.
    pub data: String,
}

pub struct Turn {
    /// The model's message as it must be sent back.
    pub message: Value,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The API's reason, if the model was stopped before it had finished.
    pub cut_short: Option<String>,
    pub usage: Usage,
}

/// Tokens as the API counted them. Input that was written to the cache is fresh.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub fresh: u64,
    pub cached: u64,
    pub output: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.fresh += other.fresh;
        self.cached += other.cached;
        self.output += other.output;
    }
}

pub trait Api {
    /// Where requests go, below the endpoint's base address.
    fn path(&self) -> &'static str;
    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)>;
    fn request(&self, model: &str, conversation: &Conversation) -> Value;
    fn read_turn(&self, response: &Value) -> Result<Turn>;
    /// The messages that answer all the tool calls of one turn.
    fn result_messages(&self, results: &[ToolResult]) -> Vec<Value>;
}

/// The string in a field, or nothing.
pub fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
