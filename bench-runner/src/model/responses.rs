//! OpenAI's Responses API. Its newer models reason and call tools at once only here.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::api::{Api, Conversation, Effort, ToolCall, ToolResult, Turn, text_of};
use super::openai::{arguments, usage};

pub struct Responses;

impl Api for Responses {
    fn path(&self) -> &'static str {
        "responses"
    }

    fn user_message(&self, text: &str) -> Value {
        json!({ "role": "user", "content": text })
    }

    fn request(&self, model: &str, effort: &Effort, conversation: &Conversation) -> Value {
        // A strict tool would have to be sent every optional argument.
        let tools = conversation.tools.iter().map(|tool| {
            let mut tool = json!(tool);
            (tool["type"], tool["strict"]) = (json!("function"), json!(false));
            tool
        });
        json!({
            "model": model,
            "max_output_tokens": effort.max_output_tokens,
            "reasoning": effort.reasoning_effort.as_ref().map(|it| json!({ "effort": it })),
            // Nothing is stored there, so the model's reasoning travels with the conversation.
            "store": false,
            "include": ["reasoning.encrypted_content"],
            "instructions": conversation.system,
            "tools": Value::from_iter(tools),
            "input": conversation.messages,
        })
    }

    fn read_turn(&self, response: &Value) -> Result<Turn> {
        let mut items = response["output"].as_array().context("it has no `output` list")?.clone();
        let call = |item: &mut Value| ToolCall {
            id: text_of(&item["call_id"]),
            name: text_of(&item["name"]),
            arguments: arguments(item.get_mut("arguments")),
        };
        let calls = items.iter_mut().filter(|it| it["type"] == "function_call").map(call).collect();
        let messages = items.iter().filter(|item| item["type"] == "message");
        let parts = messages.filter_map(|item| item["content"].as_array()).flatten();
        Ok(Turn {
            text: parts.map(|part| text_of(&part["text"])).collect(),
            messages: items,
            calls,
            cut_short: response["incomplete_details"]["reason"].as_str().map(str::to_owned),
            usage: usage(response, "input_tokens", "output_tokens")?,
        })
    }

    fn result_messages(&self, results: &[ToolResult]) -> Vec<Value> {
        let item = |result: &ToolResult| {
            let images = result.images.iter();
            let images = images.map(|it| json!({ "type": "input_image", "image_url": it.url() }));
            let text = json!({ "type": "input_text", "text": result.marked_text() });
            let output = Value::from_iter([text].into_iter().chain(images));
            json!({ "type": "function_call_output", "call_id": result.id, "output": output })
        };
        results.iter().map(item).collect()
    }
}
