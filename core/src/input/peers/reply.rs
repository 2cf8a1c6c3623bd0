//! Finds the snapshot among the other sections of a tool's reply.

use std::ops::Range;

use memchr::memmem;

use super::{changes, devtools};
use crate::error::Result;
use crate::input::refusal;

const OPENING: &str = "### Snapshot\n```yaml\n";
const CLOSING: &str = "\n```";

/// Where the one snapshot in a browser tool's reply lies, without any heading or fence.
///
/// For `axsnap proxy`, and no part of the stable API.
#[doc(hidden)]
pub fn snapshot_range(reply: &str) -> Option<Range<usize>> {
    if is_bare_list(reply) {
        return Some(0..reply.len());
    }
    if let Some(body) = devtools::body(reply) {
        return Some(body);
    }
    match &fenced_snapshots(reply).ok()?[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}

/// Asked first, since a raw value in such a list could pose as another tool's section.
pub(super) fn is_bare_list(text: &str) -> bool {
    text.trim_start_matches('\n').starts_with("- ")
}

/// The snapshots in one or more of Playwright's replies.
pub(super) fn fenced_snapshots(text: &str) -> Result<Vec<Range<usize>>> {
    let mut bodies: Vec<Range<usize>> = Vec::new();
    loop {
        let from = bodies.last().map_or(0, |body| body.end);
        let Some(opening) = memmem::find(&text.as_bytes()[from..], OPENING.as_bytes()) else {
            return Ok(bodies);
        };
        let start = from + opening + OPENING.len();
        // An empty fence shares its one newline between opening and closing.
        let length = memmem::find(&text.as_bytes()[start - 1..], CLOSING.as_bytes())
            .ok_or_else(|| refusal("Playwright's reply is cut short inside its snapshot"))?;
        bodies.push(start..start + length.saturating_sub(1));
    }
}

/// The text before the last whole snapshot, then that snapshot and the changes that follow it.
pub(super) fn latest_page<'a>(
    text: &'a str,
    bodies: &[Range<usize>],
) -> Option<(&'a str, Vec<&'a str>)> {
    let is_whole = |body: &Range<usize>| !changes::are_all(&text[body.clone()]);
    let first = bodies.iter().rposition(is_whole).unwrap_or(0);
    let header_start = first.checked_sub(1).map_or(0, |earlier| bodies[earlier].end);
    let header = &text[header_start..bodies.get(first)?.start];
    Some((header, bodies[first..].iter().map(|body| &text[body.clone()]).collect()))
}

/// The list of tabs comes first, because 0.0.68 always describes the first tab under `### Page`.
pub(super) fn title_and_url(header: &str) -> (&str, &str) {
    let field = |label| header.lines().rev().find_map(|line| line.strip_prefix(label));
    let current_tab = header.lines().rev().find_map(|line| {
        let (index, link) = line.strip_prefix("- ")?.split_once(": (current) [")?;
        index.parse::<usize>().ok()?;
        link.strip_suffix(')')?.rsplit_once("](")
    });
    current_tab.unwrap_or_else(|| {
        (field("- Page Title: ").unwrap_or_default(), field("- Page URL: ").unwrap_or_default())
    })
}
