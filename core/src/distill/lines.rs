//! Gathers runs of inline nodes into lines.

use std::ops::Range;
use std::sync::Arc;

use crate::text;
use crate::tree::{Builder, Class, Extra, Flags, Node, NodeId, Role, Span, Tree};

/// Each run of text and inline controls between two breaks becomes a paragraph, trimmed at both
/// ends. Code keeps its line breaks and indentation. A block with one such line holds it directly,
/// and controls with no text between them stand alone.
pub(super) fn group_lines(tree: &mut Tree) {
    tree.rebuild(|source, out| write_block(source, 0, out));
}

/// Moves a node out of `source`, leaving what is needed to walk past it.
fn take(source: &mut Tree, id: NodeId) -> Node {
    let node = &mut source.nodes[id];
    Node { extra: node.extra.take(), ..node.clone() }
}

fn write_block(source: &mut Tree, id: NodeId, out: &mut Builder) {
    let role = source.role(id);
    out.open(take(source, id));
    if role == Role::Heading {
        write_heading(source, id, out);
        return out.close();
    }
    let may_hold_line = role.class() == Class::Block
        && !matches!(role, Role::List | Role::DescriptionList | Role::Row);
    let end = source.end(id);
    let mut has_written = false;
    let mut owner = 0;
    let mut at = id + 1;
    while at < end {
        if source.role(at) == Role::LineBreak {
            owner = source.nodes[at].backend_id;
            at += 1;
            continue;
        }
        let ends_run =
            |&next: &NodeId| source.role(next) == Role::LineBreak || !source.is_inline(next);
        let run_end = source.siblings(at..end).find(ends_run).unwrap_or(end);
        if run_end == at {
            write_block(source, at, out);
            (at, has_written) = (source.end(at), true);
            continue;
        }
        let run = trim_run(source, at..run_end, &out.tree.text);
        let is_all =
            may_hold_line && !has_written && is_blank(source, run_end..end, &out.tree.text);
        has_written |= !run.is_empty();
        write_run(source, run, is_all, std::mem::take(&mut owner), out);
        at = run_end;
    }
    out.close();
}

fn is_blank(source: &Tree, mut range: Range<NodeId>, arena: &str) -> bool {
    range.all(|id| match source.role(id) {
        Role::LineBreak => true,
        Role::Text => arena[source.nodes[id].name.range()].trim_ascii().is_empty(),
        _ => false,
    })
}

/// Strips white space from both ends of a run, keeping the indentation of code.
fn trim_run(source: &mut Tree, mut run: Range<NodeId>, arena: &str) -> Range<NodeId> {
    while !run.is_empty() && source.role(run.end - 1) == Role::Text {
        let node = &mut source.nodes[run.end - 1];
        let start = node.name.range().start;
        node.name = Span::new(start..start + arena[node.name.range()].trim_ascii_end().len());
        if !node.name.is_empty() {
            break;
        }
        run.end -= 1;
    }
    while !run.is_empty() && source.role(run.start) == Role::Text {
        let node = &mut source.nodes[run.start];
        let (shown, range) = (&arena[node.name.range()], node.name.range());
        let blank = &shown[..shown.len() - shown.trim_ascii_start().len()];
        let indentation =
            &blank[blank.bytes().rposition(|it| it == b'\n').map_or(0, |at| at + 1)..];
        let is_indented = node.has(Flags::PREFORMATTED) && indentation != " ";
        let cut = blank.len() - if is_indented { indentation.len() } else { 0 };
        node.name = Span::new(range.start + cut..range.end);
        for piece in node.existing_extra_mut().into_iter().flat_map(|extra| &mut extra.pieces) {
            piece.start = piece.start.saturating_sub(cut as u32);
        }
        if !node.name.is_empty() {
            break;
        }
        run.start += 1;
    }
    run
}

fn write_run(source: &mut Tree, run: Range<NodeId>, is_all: bool, owner: u32, out: &mut Builder) {
    if run.is_empty() {
        return;
    }
    let arena = &out.tree.text;
    let text_of = |id: NodeId| match source.role(id) {
        Role::Text => &arena[source.nodes[id].name.range()],
        _ => "",
    };
    let is_code = run.clone().any(|id| {
        source.nodes[id].has(Flags::PREFORMATTED)
            && (text_of(id).contains('\n')
                || (id == run.start && text_of(id).starts_with([' ', '\t'])))
    });
    let has_words = run.clone().any(|id| !text_of(id).trim_ascii().is_empty());
    let is_row_of_links = run.len() > 1
        && run.clone().all(|id| matches!(source.role(id), Role::Text | Role::Link | Role::Image))
        && run.clone().all(|id| !source.nodes[id].has(Flags::RECORD));
    let is_paragraph = is_code || (!is_all && (has_words || is_row_of_links));
    if is_paragraph {
        let first = &source.nodes[run.start];
        out.open(Node {
            flags: if is_code { Flags::PREFORMATTED } else { Flags::empty() },
            backend_id: if owner == 0 && first.role == Role::Text {
                first.backend_id
            } else {
                owner
            },
            document: first.document,
            ..Node::new(Role::Paragraph)
        });
    }
    let mut at = run.start;
    while at < run.end {
        // Without words, the only text is spacing, which the formats supply.
        if source.role(at) != Role::Text || has_words || is_code {
            write_inline(source, at, is_code, out);
        }
        at = source.end(at);
    }
    if is_paragraph {
        out.close();
    }
}

fn write_inline(source: &mut Tree, id: NodeId, is_code: bool, out: &mut Builder) {
    let mut node = take(source, id);
    if node.role == Role::Text && node.has(Flags::PREFORMATTED) && !is_code {
        let line = as_one_line(out.tree.str(node.name));
        node.name = out.tree.store(&line);
    }
    node.flags -= Flags::PREFORMATTED;
    out.open(node);
    let mut child = id + 1;
    while child < source.end(id) {
        if source.nodes[child].has(Flags::BY_LABEL) {
            write_inline(source, child, false, out);
        }
        child = source.end(child);
    }
    out.close();
}

/// Runs of spaces between the words of one line stay, since a person sees them.
fn as_one_line(text: &str) -> String {
    let words = text.trim_ascii();
    // The dot keeps a leading space from being dropped.
    let mut line = String::from(".");
    if words.is_empty() || words.contains(['\n', '\t']) {
        text::push_collapsed(&mut line, text);
    } else {
        let edge = |trimmed: &str| if trimmed.len() < text.len() { " " } else { "" };
        line.extend([edge(text.trim_ascii_start()), words, edge(text.trim_ascii_end())]);
    }
    line.split_off(1)
}

/// A heading is one line, whatever blocks and breaks its markup holds.
fn write_heading(source: &mut Tree, id: NodeId, out: &mut Builder) {
    let mut words = String::new();
    let mut extra = None;
    let flush = |words: &mut String, extra: Option<Arc<Extra>>, out: &mut Builder| {
        let is_first = out.current() == Some(out.tree.nodes.len() - 1);
        let shown = if is_first { words.trim_start() } else { words.as_str() };
        if !shown.is_empty() {
            let name = out.tree.store(shown);
            out.leaf(Node { extra, ..Node::named(Role::Text, name) });
        }
        words.clear();
    };
    let mut block_ends = Vec::new();
    let mut at = id + 1;
    while at < source.end(id) {
        let role = source.role(at);
        let is_kept =
            role.is_control() || matches!(role, Role::Image | Role::Progress | Role::Meter);
        let mut is_spaced = role != Role::Text && !is_kept;
        while block_ends.pop_if(|end| *end <= at).is_some() {
            is_spaced = true;
        }
        if is_spaced && !words.ends_with(' ') {
            words.push(' ');
        }
        if is_kept {
            flush(&mut words, extra.take(), out);
            write_inline(source, at, false, out);
        } else {
            let shown = out.tree.str(source.nodes[at].name);
            if words.is_empty() && shown.starts_with(char::is_whitespace) {
                words.push(' ');
            }
            text::push_collapsed(&mut words, shown);
            if role == Role::Text {
                extra = source.nodes[at].extra.take().or(extra);
            }
            if !source.is_leaf(at) {
                block_ends.push(source.end(at));
            }
        }
        at = if source.is_select(at) { source.end(at) } else { at + 1 };
    }
    words.truncate(words.trim_end().len());
    flush(&mut words, extra, out);
}
