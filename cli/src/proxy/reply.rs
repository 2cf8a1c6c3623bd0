//! Where a tool result holds its snapshot, and how a view takes that place.

use std::ops::Range;

use serde_json::{Value, json};

use super::call::{Call, Intent};

const FENCE: (&str, &str) = ("```yaml\n", "\n```");
const LINK: &str = "### Snapshot\n- [Snapshot](";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Inline,
    /// A link to a file; the body is its path.
    Link,
    /// Only what changed, as Playwright MCP 0.0.68 sends after an action.
    Changes,
}

/// The place of a snapshot in a result.
#[derive(Clone)]
pub struct Place {
    pub form: Form,
    part: usize,
    body: Range<usize>,
}

impl Place {
    pub fn find(call: &Call, result: &Value) -> Option<Self> {
        let intent = Some(call.intent()).filter(|&intent| intent != Intent::Verbatim)?;
        texts(result).find_map(|(part, text)| {
            // A bare list is a snapshot only where one was asked for.
            let inline = axsnap::snapshot_range(text)
                .filter(|body| body.start > 0 || intent != Intent::Outcome);
            if let Some(body) = inline {
                let shown = text[body.clone()].trim_start();
                let is_changes = shown.is_empty() || shown.starts_with("- <changed> ");
                return Some(Self {
                    form: if is_changes { Form::Changes } else { Form::Inline },
                    part,
                    body,
                });
            }
            let start = text.rfind(LINK)? + LINK.len();
            let path = text[start..].lines().next()?.strip_suffix(')')?;
            Some(Self { form: Form::Link, part, body: start..start + path.len() })
        })
    }

    pub fn text<'a>(&self, result: &'a Value) -> &'a str {
        result["content"][self.part]["text"].as_str().unwrap_or_default()
    }

    pub fn body<'a>(&self, result: &'a Value) -> &'a str {
        &self.text(result)[self.body.clone()]
    }

    /// What follows the snapshot.
    pub fn trailer<'a>(&self, result: &'a Value) -> &'a str {
        &self.text(result)[self.replaced(self.text(result)).end..]
    }

    /// The reply as it would be with the linked file inline, so that the page keeps its title.
    pub fn with_file(&self, result: &Value, file: &str) -> String {
        let header = &self.text(result)[..self.body.start - LINK.len()];
        [header, "### Snapshot\n", FENCE.0, file, FENCE.1].concat()
    }

    /// A view is not YAML, so the fence goes too. A link stays, and the view follows it.
    fn replaced(&self, text: &str) -> Range<usize> {
        let Range { start, end } = self.body;
        if self.form == Form::Link {
            end + 1..end + 1
        } else if text[..start].ends_with(FENCE.0) && text[end..].starts_with(FENCE.1) {
            start - FENCE.0.len()..end + FENCE.1.len()
        } else {
            start..end
        }
    }

    pub fn put(&self, result: &mut Value, view: &str) {
        let text = self.text(result);
        let Range { start, end } = self.replaced(text);
        let gap = if self.form == Form::Link { "\n" } else { "" };
        let shrunk = [&text[..start], gap, view, &text[end..]].concat();
        if let Some(structured) = result.get_mut("structuredContent") {
            let mut structured = structured.take();
            let original = Original { text: self.text(result), body: self.body(result) };
            original.replace_in(&mut structured, &shrunk, view);
            result["structuredContent"] = structured;
        }
        result["content"][self.part]["text"] = shrunk.into();
    }

    pub fn append(&self, result: &mut Value, more: &str) {
        if let Value::String(text) = &mut result["content"][self.part]["text"] {
            text.push_str(more);
        }
    }
}

/// What `structuredContent` may repeat.
struct Original<'a> {
    text: &'a str,
    body: &'a str,
}

impl Original<'_> {
    /// The depth is bounded by `serde_json`'s limit, and JSON inside a string only gets shorter.
    fn replace_in(&self, value: &mut Value, shrunk: &str, view: &str) {
        match value {
            Value::String(text) if text == self.text => *text = shrunk.into(),
            // agent-browser repeats its whole output as a string of JSON.
            Value::String(text) if text.starts_with('{') && text.contains(r#""snapshot":"#) => {
                if let Ok(mut inner) = serde_json::from_str(text) {
                    self.replace_in(&mut inner, shrunk, view);
                    *text = inner.to_string();
                }
            }
            Value::Array(elements) => {
                elements.iter_mut().for_each(|element| self.replace_in(element, shrunk, view));
            }
            Value::Object(members) => {
                let snapshot = members.get_mut("snapshot");
                match snapshot {
                    Some(Value::String(text)) if text.trim() == self.body.trim() => {
                        *text = view.into();
                        // Its table of refs says again what the view says.
                        if let Some(Value::Object(refs)) = members.get_mut("refs") {
                            refs.clear();
                        }
                    }
                    // chrome-devtools-mcp's is a tree.
                    Some(tree) if tree["role"].is_string() => *tree = json!({"text": view}),
                    _ => {}
                }
                members.values_mut().for_each(|member| self.replace_in(member, shrunk, view));
            }
            _ => {}
        }
    }
}

/// Each text part of a result, with its index.
pub fn texts(result: &Value) -> impl Iterator<Item = (usize, &str)> {
    let parts = result["content"].as_array().into_iter().flatten().enumerate();
    parts.filter_map(|(index, part)| Some((index, part["text"].as_str()?)))
}

/// The text of a result, less its snapshot.
pub fn frame(result: &Value, place: Option<&Place>) -> String {
    let pieces = texts(result).flat_map(|(part, text)| match place {
        Some(place) if place.part == part => [&text[..place.body.start], &text[place.body.end..]],
        _ => [text, ""],
    });
    pieces.collect::<Vec<_>>().join("\n").trim_end().into()
}

/// While a JavaScript dialog is open, Playwright's snapshots are blank. A file chooser is named in
/// the same section, and blocks nothing.
pub fn is_blocked(frame: &str) -> bool {
    frame
        .split_once("### Modal state\n")
        .is_some_and(|(_, states)| states.contains(" dialog with message "))
}

/// All that a model could be shown of a result, images apart.
pub fn readable(result: &Value) -> String {
    let structured = result.get("structuredContent").map(Value::to_string);
    frame(result, None) + &structured.unwrap_or_default()
}
