//! The snapshot text of other browser tools, bare or inside a tool's reply.
//!
//! Their refs are kept, so that the tool that gave them still takes them. Two of the three
//! grammars print page text unescaped, so each reader refuses what it cannot be sure of.

mod agent_browser;
mod changes;
mod devtools;
mod lines;
mod passwords;
mod playwright;
mod reply;
mod shape;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use reply::snapshot_range;

use self::lines::{Lines, Unsure};
use self::shape::Spacing;
use super::{position, refusal};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::tree::{Role, Tree};

/// `url` is the page's address, where the snapshot came with one.
pub(super) fn read(text: &str, url: &str, limits: &Limits) -> Result<Tree> {
    let text = &*with_plain_newlines(text);
    let explain = |tool: &str, unsure: Unsure<'_>| explain(text, tool, unsure);
    if let Some(body) = devtools::body(text) {
        let mut lines = Lines::new("", url, limits);
        devtools::read(&text[body], &mut lines)
            .map_err(|why| explain("chrome-devtools-mcp", why))?;
        let tree = lines.finish();
        // Only a verbose snapshot has ignored nodes, and it has every block too.
        let is_verbose = tree.nodes.iter().any(|node| node.role == Role::None);
        return Ok(shape::complete(
            tree,
            if is_verbose { Spacing::Kept } else { Spacing::Flattened },
        ));
    }
    let fenced = reply::fenced_snapshots(text)?;
    if let Some((header, bodies)) = reply::latest_page(text, &fenced) {
        let (title, url) = reply::title_and_url(header);
        let tree = playwright::read(&bodies, Lines::new(title, url, limits));
        return tree.map_err(|why| explain("Playwright", why));
    }
    let body = text.trim_start_matches('\n');
    if !body.starts_with("- ") {
        return Err(refusal(if text.contains("[Snapshot](") {
            "the input only links to a snapshot file, which is the one to read"
        } else {
            "the input is neither JSON nor the snapshot of a known browser tool"
        }));
    }
    playwright::read(&[body], Lines::new("", url, limits)).or_else(|first| {
        // The two grammars share their simplest lines, so the one that gets further is meant.
        let second = agent_browser::read(body, Lines::new("", url, limits));
        second.map_err(|second| match (&first, &second) {
            (Unsure::Line(near, _), Unsure::Line(far, _)) if far.as_ptr() > near.as_ptr() => {
                explain("agent-browser", second)
            }
            (Unsure::Line(..), Unsure::Limit(_)) => explain("agent-browser", second),
            _ => explain("Playwright", first),
        })
    })
}

fn with_plain_newlines(text: &str) -> Cow<'_, str> {
    let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { text.replace("\r\n", "\n").into() } else { text.into() }
}

fn explain(text: &str, tool: &str, unsure: Unsure<'_>) -> Error {
    match unsure {
        Unsure::Limit(error) => error,
        Unsure::Line(line, cause) => {
            let place = position(text.as_bytes(), lines::offset_in(text, line));
            let message = format!("the snapshot from {tool} cannot be read at {place}: {cause}");
            Error::new(crate::ErrorKind::InvalidInput, message)
        }
    }
}
