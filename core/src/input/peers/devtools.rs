//! chrome-devtools-mcp's text: `uid=8_3 role "name" state key="value"`.
//!
//! Quotes and newlines are not escaped. So an entry runs up to the next line that starts like one,
//! and a string up to the quote after which only attributes follow.

use std::ops::Range;

use super::lines::{self, Lines, MALFORMED, Read, Unsure};
use super::shape::{self, Spacing};
use crate::tree::{Node, Role, Tree};

const HEADING: &str = "## Latest page snapshot\n";
const SELECTION_MARK: &str = " [selected in the DevTools Elements panel]";

/// The attributes that have a value. An unknown one stays in the string before it.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "autocomplete", "busy", "checked", "description", "details", "editable", "errormessage",
    "haspopup", "invalid", "keyshortcuts", "level", "live", "orientation", "placeholder",
    "pressed", "relevant", "roledescription", "url", "value", "valuemax", "valuemin", "valuetext",
];

/// Where the entries lie in a reply or a saved file.
pub(super) fn body(text: &str) -> Option<Range<usize>> {
    let heading = memchr::memmem::find_iter(text.as_bytes(), HEADING)
        .find(|&at| at == 0 || text.as_bytes()[at - 1] == b'\n');
    let from = heading.filter(|_| !text.starts_with("uid=")).map_or(0, |at| at + HEADING.len());
    // A note of two lines about the Elements panel may come first.
    let has_note = text[from..].starts_with("Note: ");
    let start = from + if has_note { text[from..].find("\n\n")? + 2 } else { 0 };
    let rest = text.get(start..).filter(|rest| uid(rest).is_some())?;

    // Page text in any earlier entry could pose as the next section.
    let last = rest.rsplit('\n').find(|line| uid(line.trim_start_matches(' ')).is_some())?;
    let last_start = lines::offset_in(text, last);
    let mut sections = text[last_start..].match_indices("\n\n#").map(|(at, _)| last_start + at);
    let line_before = |end: usize| text[..end].rsplit('\n').next().unwrap_or_default();
    let section = sections.find(|&end| ends_entry(line_before(end), last));
    Some(start..section.unwrap_or(text.trim_end_matches('\n').len()))
}

/// What CSS made has no uid.
fn is_generated(item: &str) -> bool {
    let is_known = |(role, rest): (&str, &str)| {
        Role::from_name(role) != Role::Unknown && (rest.is_empty() || rest.starts_with(' '))
    };
    item.starts_with('"') || lines::word(item).is_some_and(is_known)
}

/// Whether `line` can be the last of an entry that starts with `first`.
fn ends_entry(line: &str, first: &str) -> bool {
    let has_no_string = line.as_ptr() == first.as_ptr() && !line.contains('"');
    has_no_string
        || without_states(line.strip_suffix(SELECTION_MARK).unwrap_or(line)).ends_with('"')
}

fn uid(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("uid=")?;
    let length = rest.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'_').count();
    Some(rest.split_at(length)).filter(|(uid, _)| uid.contains('_'))
}

pub(super) fn read<'a>(body: &'a str, mut lines: Lines<'_>) -> Read<'a, Tree> {
    let mut physical = body.split('\n');
    let mut first = physical.next().unwrap_or_default();
    let mut previous = first;
    for line in physical {
        let starts_entry = lines::indented(line).is_some_and(|(depth, item)| {
            depth > 0
                && (uid(item).is_some() || (is_generated(item) && ends_entry(previous, first)))
        });
        if starts_entry {
            entry(
                &body[lines::offset_in(body, first)..lines::offset_in(body, line) - 1],
                &mut lines,
            )?;
            first = line;
        }
        previous = line;
    }
    entry(&body[lines::offset_in(body, first)..], &mut lines)?;
    let tree = lines.finish();
    // Only a verbose snapshot has ignored nodes, and it has every block too.
    let is_verbose = tree.nodes.iter().any(|node| node.role == Role::None);
    Ok(shape::complete(tree, if is_verbose { Spacing::Kept } else { Spacing::Flattened }))
}

fn entry<'a>(entry: &'a str, lines: &mut Lines<'_>) -> Read<'a> {
    let malformed = || Unsure::Line(entry, MALFORMED);
    let (depth, item) = lines::indented(entry).ok_or_else(malformed)?;
    let node =
        node(item.strip_suffix(SELECTION_MARK).unwrap_or(item), lines).ok_or_else(malformed)?;
    match depth.checked_sub(1) {
        Some(_) if node.role == Role::TextFragment => Ok(()),
        Some(depth) => lines.push(entry, depth, node).map(drop),
        None if node.role == Role::Page => {
            lines.tree().nodes[0] = node;
            lines.tree().input_nodes += 1;
            Ok(())
        }
        None => Err(Unsure::Line(entry, "the first line is not the page's root")),
    }
}

fn node(item: &str, lines: &mut Lines<'_>) -> Option<Node> {
    let (uid, rest) = match uid(item) {
        Some((uid, "")) => (Some(uid), ""),
        Some((uid, rest)) => (Some(uid), rest.strip_prefix(' ')?),
        None => (None, item),
    };
    let (mut node, attributes) = match lines::word(rest) {
        Some((role, rest)) => {
            let (name, rest) = rest.strip_prefix(" \"").map_or(Some(("", rest)), split_string)?;
            (lines.node(role, name), rest)
        }
        None if rest.is_empty() => (Node::new(Role::Text), ""),
        // Text has no valued attributes, so all up to the last quote is the page's.
        None => {
            let (text, rest) = rest.strip_prefix('"')?.rsplit_once('"')?;
            (lines.node("text", text), rest)
        }
    };
    let mut rest = attributes;
    while !rest.is_empty() {
        let (key, after) = lines::word(rest.strip_prefix(' ')?)?;
        let (value, after) =
            after.strip_prefix("=\"").map_or(Some(("true", after)), split_string)?;
        lines.set(&mut node, key, value)?;
        rest = after;
    }
    // An icon with a `title` has no other words.
    if node.role == Role::Generic && node.name.is_empty() {
        node.name = lines.tree().store(node.description());
    }
    uid.map_or(Some(()), |uid| lines::set_ref(&mut node, uid)).map(|()| node)
}

/// Splits text that starts just inside a quote into the string and what follows it.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let closes = |&at: &usize| {
        let after = &text[at + 1..];
        let words = &after[..after.bytes().take_while(|&byte| is_word_or_space(byte)).count()];
        let key = words.rsplit(' ').next().unwrap_or_default();
        let is_valued = KEYS.contains(&key) && after[words.len()..].starts_with("=\"");
        after.is_empty() || (words.starts_with(' ') && (words.len() == after.len() || is_valued))
    };
    let end = memchr::memchr_iter(b'"', text.as_bytes()).find(closes)?;
    Some((&text[..end], &text[end + 1..]))
}

/// The line without the bare attributes at its end.
fn without_states(line: &str) -> &str {
    let length = line.bytes().rev().take_while(|&byte| is_word_or_space(byte)).count();
    let (rest, states) = line.split_at(line.len() - length);
    if states.starts_with(' ') { rest } else { line }
}

fn is_word_or_space(byte: u8) -> bool {
    byte == b' ' || byte.is_ascii_alphabetic()
}
