//! OpenAI's Chat Completions API, which many other servers also speak.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::api::{Api, Conversation, Effort, ToolCall, ToolResult, Turn, count, text_of};
use crate::price::Usage;

pub struct OpenAi;

impl Api for OpenAi {
    fn path(&self) -> &'static str {
        "chat/completions"
    }

    fn request(&self, model: &str, effort: &Effort, conversation: &Conversation) -> Value {
        let tool = |tool| json!({ "type": "function", "function": tool });
        let mut messages = vec![json!({ "role": "system", "content": conversation.system })];
        messages.extend_from_slice(&conversation.messages);
        json!({
            "model": model,
            "max_completion_tokens": effort.max_output_tokens,
            "reasoning_effort": effort.reasoning_effort,
            "tools": Value::from_iter(conversation.tools.iter().map(tool)),
            "messages": messages,
        })
    }

    fn read_turn(&self, response: &Value) -> Result<Turn> {
        let choice = &response["choices"][0];
        let mut message = choice["message"].clone();
        ensure!(message.is_object(), "it has no `choices[0].message`");
        let written = message.get_mut("tool_calls").and_then(Value::as_array_mut);
        let call = |call: &mut Value| ToolCall {
            id: text_of(&call["id"]),
            name: text_of(&call["function"]["name"]),
            arguments: arguments(call.pointer_mut("/function/arguments")),
        };
        let calls = written.into_iter().flatten().map(call).collect();
        let reason = text_of(&choice["finish_reason"]);
        Ok(Turn {
            text: text_of(&message["content"]),
            messages: vec![message],
            calls,
            cut_short: matches!(&*reason, "length" | "content_filter").then_some(reason),
            usage: usage(response, "prompt_tokens", "completion_tokens")?,
        })
    }

    fn result_messages(&self, results: &[ToolResult]) -> Vec<Value> {
        let message = |result: &ToolResult| json!({ "role": "tool", "tool_call_id": result.id, "content": result.marked_text() });
        let mut messages: Vec<Value> = results.iter().map(message).collect();
        // A tool message holds only text, and nothing may come between the answers to one turn.
        let images: Vec<Value> = (results.iter().flat_map(|result| &result.images))
            .map(|image| json!({ "type": "image_url", "image_url": { "url": image.url() } }))
            .collect();
        if !images.is_empty() {
            messages.push(json!({ "role": "user", "content": images }));
        }
        messages
    }
}

/// Unlike Anthropic's, the count of input includes what was cached.
pub fn usage(response: &Value, input: &str, output: &str) -> Result<Usage> {
    let cached = count(response, &format!("{input}_details/cached_tokens")).unwrap_or(0);
    let fresh = count(response, input)?.saturating_sub(cached);
    Ok(Usage { fresh, cached, output: count(response, output)? })
}

/// A call's arguments, which come as JSON in a string. Any other string is replaced by an empty
/// object, since llama.cpp refuses a conversation that holds one.
pub fn arguments(field: Option<&mut Value>) -> Result<Value> {
    let Some(Value::String(written)) = field else { return Ok(json!({})) };
    serde_json::from_str(written).or_else(|error| match &*std::mem::replace(written, "{}".into()) {
        // Some servers send nothing at all for a tool without parameters.
        "" => Ok(json!({})),
        _ => Err(error).context("the arguments are not JSON"),
    })
}
