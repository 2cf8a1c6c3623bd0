//! `snapshot_detail`, the one tool that the proxy adds.

use anyhow::{Result, bail};
use serde_json::{Value, json};

pub const NAME: &str = "snapshot_detail";

pub fn definition() -> Value {
    let text = |description| json!({"type": "string", "description": description});
    json!({
        "name": NAME,
        "description": "Read the current page, or more of it. Snapshots show refs in \
            parentheses: all tools take them, but only this one takes s-refs.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "ref": text("Open this section, or get this link's URL"),
                "query": text("Search the page; gives refs for plain text too"),
                "cursor": text("Continue a cut reply"),
            },
        },
        "annotations": {"readOnlyHint": true},
    })
}

#[derive(Clone, PartialEq, Eq)]
pub enum Lookup {
    Section(String),
    Search(String),
}

pub enum Request {
    /// With no lookup, the page or its outline.
    Look(Option<Lookup>),
    Continue(String),
}

impl Request {
    /// Models often repeat the other arguments beside a cursor, or fill unused ones with "".
    pub fn parse(arguments: &Value) -> Result<Self> {
        let given = |name: &str| match &arguments[name] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
            _ => bail!("`{name}` must be a string"),
        };
        let names = arguments.as_object().into_iter().flat_map(|members| members.keys());
        if let Some(name) =
            names.into_iter().find(|name| !["ref", "query", "cursor"].contains(&name.as_str()))
        {
            bail!("there is no argument {name:?}; give `ref`, `query` or `cursor`");
        }
        Ok(match (given("cursor")?, given("ref")?, given("query")?) {
            (Some(cursor), ..) => Self::Continue(cursor),
            (None, Some(_), Some(_)) => bail!("give `ref` or `query`, not both"),
            (None, section, query) => {
                Self::Look(section.map(Lookup::Section).or(query.map(Lookup::Search)))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use axsnap::{Encoding, count_tokens};

    #[test]
    fn the_definition_takes_at_most_150_tokens() {
        let tokens = count_tokens(&super::definition().to_string(), Encoding::O200k).unwrap();
        assert!(tokens <= 150, "{tokens}");
    }
}
