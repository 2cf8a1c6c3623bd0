//! `snapshot_detail`, the one tool that the proxy adds.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};
use axsnap::{FindOptions, OutlineOptions, RenderOptions, Snapshot, View};
use serde_json::{Value, json};

use super::pages::Style;

pub const NAME: &str = "snapshot_detail";

/// How many unfinished views can be continued.
const MOST_CURSORS: usize = 8;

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
    All { urls: bool },
    Outline,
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

/// Cuts views to the budget, and keeps what is needed to go on from each cursor.
pub struct Pager {
    style: Style,
    unfinished: VecDeque<(String, Snapshot, Lookup)>,
}

impl Pager {
    pub fn new(style: Style) -> Self {
        Self { style, unfinished: VecDeque::new() }
    }

    pub fn start(&mut self, page: Snapshot, lookup: Lookup) -> axsnap::Result<View> {
        self.view(page, lookup, None)
    }

    /// Goes on in the snapshot that gave the cursor, so that no line is skipped or repeated.
    pub fn resume(&mut self, cursor: &str) -> Result<View> {
        let cursor = cursor.trim_start_matches("cursor=");
        let found = self.unfinished.iter().find(|(known, ..)| known == cursor).cloned();
        let (_, page, lookup) =
            found.context("this cursor is unknown or too old; ask again without it")?;
        Ok(self.view(page, lookup, Some(cursor))?)
    }

    fn view(
        &mut self,
        page: Snapshot,
        lookup: Lookup,
        cursor: Option<&str>,
    ) -> axsnap::Result<View> {
        let Style { max_tokens, urls } = self.style;
        let render = |options: RenderOptions| {
            let options = cursor.into_iter().fold(options, RenderOptions::cursor);
            page.render(&options.max_tokens(max_tokens))
        };
        let view = match &lookup {
            Lookup::All { urls: asked } => render(RenderOptions::default().urls(urls || *asked))?,
            Lookup::Outline => {
                let options =
                    cursor.into_iter().fold(OutlineOptions::default(), OutlineOptions::cursor);
                page.outline(&options.urls(urls))?
            }
            Lookup::Section(reference) => {
                let is_link = page.resolve(reference)?.role == "link";
                render(RenderOptions::default().reference(reference).urls(urls || is_link))?
            }
            Lookup::Search(query) => {
                let options = cursor.into_iter().fold(FindOptions::default(), FindOptions::cursor);
                page.find(query, &options.urls(urls))?
            }
        };
        self.remember(&view, page, lookup);
        Ok(view)
    }

    pub fn remember(&mut self, view: &View, page: Snapshot, lookup: Lookup) {
        if let Some(next) = view.cursor() {
            self.unfinished.truncate(MOST_CURSORS - 1);
            self.unfinished.push_front((next.into(), page, lookup));
        }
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
