//! The tools, written once for the MCP server and for the shell.
//!
//! Every word here is paid for in each conversation, so a name that says enough has no help.

use serde_json::{Map, Value, json};

/// What MCP puts before a tool's name.
pub const PREFIX: &str = "browser_";

pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub read_only: bool,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub required: bool,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Boolean,
    Integer,
    Choice(&'static [&'static str]),
    /// A list of refs with values.
    Fields,
}

const fn required(name: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter { name, kind, required: true, help }
}

const fn optional(name: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter { name, kind, required: false, help }
}

const fn acting(name: &'static str, about: &'static str, parameters: &'static [Parameter]) -> Tool {
    Tool { name, about, parameters, read_only: false }
}

const fn reading(
    name: &'static str,
    about: &'static str,
    parameters: &'static [Parameter],
) -> Tool {
    Tool { name, about, parameters, read_only: true }
}

const REF: Parameter = required("ref", Kind::Text, "");
const OPTIONAL_REF: Parameter = optional("ref", Kind::Text, "");
const FIND: Parameter = optional("find", Kind::Text, "");

pub const TOOLS: [Tool; 12] = [
    acting(
        "navigate",
        "Open a page. Replies with its text, or its outline if long. (e5) is the ref e5. Every action replies with what changed (+ - ~), so needs no snapshot after it",
        &[
            required("url", Kind::Text, "URL, or back, forward, reload"),
            optional(
                "find",
                Kind::Text,
                "On any action: reply with only the matches for these keywords, or for a /regex/ in page order",
            ),
        ],
    ),
    reading(
        "snapshot",
        "Read the page, or the section or element at a ref",
        &[
            OPTIONAL_REF,
            optional("view", Kind::Choice(&["full", "outline", "interactive"]), ""),
            optional("urls", Kind::Boolean, "Show link targets"),
            optional("cursor", Kind::Text, "Continue a reply that was cut"),
        ],
    ),
    reading(
        "find",
        "Search the page by keywords. Gives the best passages, rows and controls with refs",
        &[
            required("query", Kind::Text, ""),
            optional("regex", Kind::Boolean, ""),
            optional("role", Kind::Text, ""),
        ],
    ),
    acting(
        "click",
        "Click or hover over an element",
        &[REF, optional("mode", Kind::Choice(&["double", "right", "hover"]), ""), FIND],
    ),
    acting(
        "fill",
        "Fill fields of any kind, in order",
        &[
            required(
                "fields",
                Kind::Fields,
                "Each value is text, an option's label (a|b for several), true or false, an ISO date, or a file's path",
            ),
            optional("submit", Kind::Boolean, "Then submit the form"),
            optional("click", Kind::Text, "Then click this ref"),
            FIND,
        ],
    ),
    acting(
        "press",
        "Press keys",
        &[
            required("key", Kind::Text, "Such as Escape, Control+a, or ArrowDown Enter"),
            OPTIONAL_REF,
            FIND,
        ],
    ),
    acting("drag", "Drag one ref to another", &[REF, required("to", Kind::Text, ""), FIND]),
    acting(
        "scroll",
        "Scroll the page or a ref to load more. Off-screen content is shown without it",
        &[
            OPTIONAL_REF,
            optional(
                "direction",
                Kind::Choice(&["up", "down", "left", "right", "top", "bottom"]),
                "",
            ),
            FIND,
        ],
    ),
    reading(
        "wait",
        "Wait until text appears, or is gone. Replies with what changed",
        &[
            required("text", Kind::Text, ""),
            optional("gone", Kind::Boolean, ""),
            optional("seconds", Kind::Integer, "At most; default 15"),
            FIND,
        ],
    ),
    acting(
        "tabs",
        "List tabs, select or close one by number, or open a URL in a new one",
        &[
            optional("select", Kind::Integer, ""),
            optional("close", Kind::Integer, ""),
            optional("open", Kind::Text, ""),
            FIND,
        ],
    ),
    acting(
        "dialog",
        "Answer a confirm or prompt dialog",
        &[required("accept", Kind::Boolean, ""), optional("text", Kind::Text, ""), FIND],
    ),
    reading("screenshot", "Take a picture of the viewport or a ref", &[OPTIONAL_REF]),
];

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    /// The JSON Schema of the tool's arguments.
    pub fn schema(&self) -> Map<String, Value> {
        let properties: Map<_, _> =
            self.parameters.iter().map(|it| (it.name.to_owned(), it.schema())).collect();
        let required: Vec<_> =
            self.parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
        let mut schema = Map::new();
        schema.insert("type".to_owned(), "object".into());
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        schema
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let text = json!({ "type": "string" });
        let mut schema = match self.kind {
            Kind::Text => text,
            Kind::Boolean => json!({ "type": "boolean" }),
            Kind::Integer => json!({ "type": "integer" }),
            Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Kind::Fields => json!({ "type": "array", "items": {
                "type": "object", "properties": { "ref": text, "value": text }, "required": ["ref", "value"],
            } }),
        };
        if !self.help.is_empty() {
            schema["description"] = self.help.into();
        }
        schema
    }
}
