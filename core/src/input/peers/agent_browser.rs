//! agent-browser's text: `- role "name" [state, ref=e5] clickable [hints]: value`.
//!
//! Names are escaped, but a value is printed raw and may run over several lines.

use std::collections::HashSet;

use super::lines::{self, Lines, MALFORMED, Read, Unsure};
use super::shape::{self, Spacing};
use crate::tree::{Flags, Node, Span, Tree};

pub(super) fn read<'a>(body: &'a str, mut lines: Lines<'_>) -> Read<'a, Tree> {
    let body = body.trim_end_matches('\n');
    let lookalikes = texts_that_look_like_lines(body);
    // The node whose value the next line may continue.
    let mut valued = None;
    for line in body.split('\n') {
        let stored = lines.tree().text.len();
        let is_page_text = valued.is_some() && lookalikes.contains(line);
        let entry = if is_page_text { None } else { entry(line, &mut lines) };
        match (entry, valued) {
            (Some((depth, node)), _) if valued.is_none() || depth <= lines.deepest() => {
                let has_value = !node.value.is_empty();
                valued = Some(lines.push(line, depth, node)?).filter(|_| has_value);
            }
            (_, Some(id)) => {
                // The value was stored last, so it grows in place.
                let tree = lines.tree();
                tree.text.truncate(stored);
                tree.text.extend(["\n", line]);
                tree.nodes[id].value =
                    Span::new(tree.nodes[id].value.range().start..tree.text.len());
            }
            (_, None) => return Err(Unsure::Line(line, MALFORMED)),
        }
    }
    let tree = lines.finish();
    lines::require_roles(&tree, body)?;
    Ok(shape::complete(tree, Spacing::Kept))
}

/// A text area repeats each line of its value as an escaped child, which unmasks a forged line.
fn texts_that_look_like_lines(body: &str) -> HashSet<String> {
    let texts = body.split('\n').filter_map(|line| {
        lines::quoted(line.trim_start_matches(' ').strip_prefix("- StaticText ")?)
    });
    let pieces = texts.flat_map(|(text, _)| {
        let looks_alike = |piece: &&str| piece.trim_start_matches(' ').starts_with("- ");
        text.split('\n').filter(looks_alike).map(String::from).collect::<Vec<_>>()
    });
    pieces.collect()
}

fn entry(line: &str, lines: &mut Lines<'_>) -> Option<(usize, Node)> {
    let (depth, item) = lines::indented(line)?;
    let (role, rest) = lines::word(item.strip_prefix("- ")?)?;
    let (name, mut rest) = match rest.strip_prefix(' ') {
        Some(name) if name.starts_with('"') => lines::quoted(name)?,
        _ => ("".into(), rest),
    };
    let mut node = lines.node(role, &name);
    if let Some(inner) = rest.strip_prefix(" [") {
        // A URL may hold brackets of its own.
        let closes =
            |&at: &usize| matches!(inner.as_bytes()[at + 1..], [] | [b' ', ..] | [b':', b' ', ..]);
        let end = inner.match_indices(']').map(|(at, _)| at).find(closes)?;
        for attribute in inner[..end].split(", ") {
            let (key, value) = attribute.split_once('=').unwrap_or((attribute, "true"));
            lines.set(&mut node, key, value)?;
        }
        rest = &inner[end + 1..];
    }
    // Such as `clickable [cursor:pointer]` or `focusable [tabindex]`, on what has no control's role.
    if let Some((_, hints)) = rest.strip_prefix(' ').and_then(lines::word) {
        rest = hints.strip_prefix(" [")?.split_once(']')?.1;
        node.flags.set(Flags::CLICKABLE, !node.role.is_control());
    }
    if !rest.is_empty() {
        // An empty first line must not end the value.
        let value = rest.strip_prefix(": ")?;
        node.value = lines.tree().store(if value.is_empty() { " " } else { value });
    }
    Some((depth, node))
}
