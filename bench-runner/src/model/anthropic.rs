//! Anthropic's Messages API.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::api::{Api, Conversation, Effort, Image, ToolCall, ToolResult, Turn, count, text_of};
use crate::price::Usage;

/// This API needs a limit, and thinking counts towards it.
const MAX_OUTPUT_TOKENS: u32 = 16_000;

pub struct Anthropic;

impl Api for Anthropic {
    fn path(&self) -> &'static str {
        "messages"
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("anthropic-version", "2023-06-01".to_owned())];
        headers.extend(key.map(|key| ("x-api-key", key.to_owned())));
        headers
    }

    fn request(&self, model: &str, effort: &Effort, conversation: &Conversation) -> Value {
        let tools = conversation.tools.iter().map(|it| {
            json!({ "name": it.name, "description": it.description, "input_schema": it.schema })
        });
        // This API caches only up to a mark: one after the tools and prompt, one after the history.
        let mark = json!({ "type": "ephemeral" });
        let mut messages = conversation.messages.clone();
        let last_blocks = messages.last_mut().and_then(|message| message["content"].as_array_mut());
        if let Some(block) = last_blocks.and_then(|blocks| blocks.last_mut()) {
            block["cache_control"] = mark.clone();
        }
        json!({
            "model": model,
            "max_tokens": effort.max_output_tokens.unwrap_or(MAX_OUTPUT_TOKENS),
            "output_config": effort.reasoning_effort.as_ref().map(|it| json!({ "effort": it })),
            "system": [{ "type": "text", "text": conversation.system, "cache_control": mark }],
            "tools": Value::from_iter(tools),
            "messages": messages,
        })
    }

    fn read_turn(&self, response: &Value) -> Result<Turn> {
        let blocks = response["content"].as_array().context("it has no `content` list")?;
        let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
        let call = |block: &Value| ToolCall {
            id: text_of(&block["id"]),
            name: text_of(&block["name"]),
            arguments: Ok(block["input"].clone()),
        };
        let count = |field| count(response, field);
        let reason = text_of(&response["stop_reason"]);
        Ok(Turn {
            // Thinking blocks must go back unchanged.
            messages: vec![json!({ "role": "assistant", "content": blocks })],
            text: of_type("text").map(|block| text_of(&block["text"])).collect(),
            calls: of_type("tool_use").map(call).collect(),
            cut_short: (!matches!(&*reason, "end_turn" | "tool_use")).then_some(reason),
            usage: Usage {
                fresh: count("input_tokens")? + count("cache_creation_input_tokens").unwrap_or(0),
                cached: count("cache_read_input_tokens").unwrap_or(0),
                output: count("output_tokens")?,
            },
        })
    }

    fn result_messages(&self, results: &[ToolResult]) -> Vec<Value> {
        let block = |result: &ToolResult| {
            let mut content = vec![json!({ "type": "text", "text": result.text })];
            content.extend(result.images.iter().map(|Image { media_type, data }| {
                let source = json!({ "type": "base64", "media_type": media_type, "data": data });
                json!({ "type": "image", "source": source })
            }));
            json!({
                "type": "tool_result",
                "tool_use_id": result.id,
                "content": content,
                "is_error": result.is_error,
            })
        };
        vec![json!({ "role": "user", "content": results.iter().map(block).collect::<Vec<_>>() })]
    }
}
