//! A `tools/call` request, and what it asks for.

use serde_json::{Value, json};

/// Stateless protocol versions put this in every request's `_meta`.
const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

#[derive(Clone)]
pub struct Call {
    pub id: Value,
    pub tool: String,
    pub arguments: Value,
    meta: Value,
}

/// What a snapshot in the call's reply stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// The whole page, which was asked for.
    Page,
    /// The whole page, as the outcome of an action.
    Outcome,
    /// A part or a selection, which says nothing about the rest.
    Part,
    /// Something that distilling would lose, or page text that could pose as a snapshot.
    Verbatim,
}

impl Call {
    pub fn new(id: Value, params: &Value) -> Self {
        let tool = params["name"].as_str().unwrap_or_default().to_owned();
        Self { id, tool, arguments: params["arguments"].clone(), meta: params["_meta"].clone() }
    }

    pub fn intent(&self) -> Intent {
        let has_any = |names: &[&str]| names.iter().any(|name| self.has(name));
        let quotes_page = ["console", "network", "_read", "_get_"];
        if !self.tool.ends_with("_snapshot") {
            let is_raw = quotes_page.iter().any(|word| self.tool.contains(word));
            return if is_raw { Intent::Verbatim } else { Intent::Outcome };
        }
        // agent-browser lists only the controls unless told otherwise.
        let lists_controls =
            self.tool.starts_with("agent_browser") && self.arguments["interactive"] != false;
        if has_any(&["boxes", "delta", "filename", "filePath"]) {
            Intent::Verbatim
        } else if lists_controls
            || has_any(&["target", "ref", "selector", "depth", "compact", "includeUrls"])
        {
            Intent::Part
        } else {
            Intent::Page
        }
    }

    /// Whether the argument is given and switched on.
    pub fn has(&self, name: &str) -> bool {
        let value = &self.arguments[name];
        !(value.is_null() || *value == false || *value == "")
    }

    /// The parameters of a call that the proxy makes on behalf of this one.
    pub fn follow_up(&self, tool: &str, arguments: Value) -> Value {
        let mut params = json!({"name": tool, "arguments": arguments});
        if let Value::Object(mut meta) = self.meta.clone() {
            meta.remove("progressToken");
            params["_meta"] = meta.into();
        }
        params
    }

    /// The result of a call that the proxy answers itself.
    pub fn own_result(&self, answer: Result<String, String>) -> Value {
        let is_error = answer.is_err();
        let text = answer.unwrap_or_else(|message| message);
        let mut result = json!({"content": [{"type": "text", "text": text}]});
        if is_error {
            result["isError"] = true.into();
        }
        if !self.meta[VERSION_KEY].is_null() {
            result["resultType"] = "complete".into();
        }
        result
    }
}
