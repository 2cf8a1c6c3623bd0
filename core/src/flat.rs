//! A range of nodes as one string, so that search and word diffs see across inline elements.

use std::ops::Range;

use crate::text::{self, ELLIPSIS};
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};

/// A name or value up to this long is never cut.
const SHORT_FIELD: usize = 80;

#[derive(Debug)]
pub(crate) struct Flat {
    pub text: String,
    first: NodeId,
    /// Where each node's name starts, and then the end of the text.
    starts: Vec<u32>,
}

/// What a node contributes, in order, each after a space.
fn fields(tree: &Tree, id: NodeId) -> [&str; 4] {
    let node = &tree.nodes[id];
    let prompt = if node.placeholder().is_empty() { node.hint() } else { node.placeholder() };
    [tree.name(id), tree.value(id), node.description(), prompt]
}

impl Flat {
    pub fn of(tree: &Tree, nodes: Range<NodeId>) -> Self {
        let mut flat = Self {
            text: String::new(),
            first: nodes.start,
            starts: Vec::with_capacity(nodes.len() + 1),
        };
        for id in nodes.clone() {
            if id > nodes.start && !tree.continues_sentence(id) && !flat.text.ends_with(' ') {
                flat.text.push(' ');
            }
            flat.starts.push(flat.text.len() as u32);
            let [name, others @ ..] = fields(tree, id);
            flat.text.push_str(name);
            for field in others.into_iter().filter(|field| !field.is_empty()) {
                flat.text.extend([" ", field]);
            }
        }
        flat.starts.push(flat.text.len() as u32);
        flat
    }

    pub fn start(&self, id: NodeId) -> usize {
        self.starts[id - self.first] as usize
    }

    /// The text of a range of nodes.
    pub fn span(&self, nodes: Range<NodeId>) -> Range<usize> {
        self.start(nodes.start)..self.start(nodes.end)
    }

    /// The node whose own text holds this offset.
    pub fn node_at(&self, offset: usize) -> NodeId {
        let nodes = &self.starts[..self.starts.len() - 1];
        self.first + nodes.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    /// Widens `spot` by up to `margin` bytes on each side, to whole words and within `limits`.
    pub fn around(&self, spot: Range<usize>, margin: usize, limits: Range<usize>) -> Range<usize> {
        let text = &self.text;
        // An ellipsis is no shorter than the few letters it would stand for.
        let reach = margin + 8;
        let mut start = limits.start.min(spot.start);
        if spot.start - start > reach {
            start = text::floor_boundary(text, spot.start - margin);
            start += text[start..spot.start].find([' ', '\n']).map_or(0, |space| space + 1);
        }
        let mut end = limits.end.max(spot.end);
        if end - spot.end > reach {
            end = text::floor_boundary(text, spot.end + margin);
            end = text[spot.end..end].rfind([' ', '\n']).map_or(end, |space| spot.end + space);
        }
        start..end
    }

    /// Copies the node with only what lies in `window`, marking each cut with an ellipsis.
    pub fn copy_window(
        &self,
        tree: &Tree,
        id: NodeId,
        window: &Range<usize>,
        out: &mut Builder,
    ) -> NodeId {
        let mut start = self.start(id);
        let [name, value, description, _] = fields(tree, id).map(|field| {
            let clipped = clip(field, start, window, tree.role(id) == Role::Text);
            start += if field.is_empty() && start > self.start(id) { 0 } else { field.len() + 1 };
            clipped
        });
        if tree.role(id) == Role::Text {
            return out.append_text(&name);
        }
        let mut node = out.adopt_as(tree, id, &name, &value);
        if let Some(extra) = node.existing_extra_mut() {
            extra.description = description;
        }
        let copy = out.open(node);
        // Only the children near the window are looked at, as a line can have thousands.
        let near = self.node_at(window.start.saturating_sub(1)).clamp(id, tree.end(id) - 1);
        let first = std::iter::once(near)
            .chain(tree.ancestors(near))
            .find(|&it| it > id && tree.parent(it) == id)
            .unwrap_or(id + 1);
        let mut is_after_cut = first > id + 1;
        if is_after_cut {
            mark_cut(tree, id, id + 1, out);
        }
        for child in tree.siblings(first..tree.end(id)) {
            let span = self.span(tree.subtree(child));
            if span.start > window.end && is_after_cut {
                break;
            }
            let is_inside = span.start.max(window.start) < span.end.min(window.end)
                || (window.start..=window.end).contains(&span.start)
                    && self.text[span].trim().is_empty();
            if is_inside {
                self.copy_window(tree, child, window, out);
            } else if !is_after_cut {
                mark_cut(tree, id, child, out);
            }
            is_after_cut = !is_inside;
        }
        out.close();
        copy
    }
}

fn mark_cut(tree: &Tree, parent: NodeId, skipped: NodeId, out: &mut Builder) {
    if tree.nodes[skipped].has(Flags::BY_LABEL) {
        let name = out.tree.store(ELLIPSIS);
        out.leaf(Node { flags: Flags::BY_LABEL, ..Node::named(Role::Option, name) });
    } else if tree.is_line(parent) {
        out.append_text(ELLIPSIS);
    } else {
        out.open(Node::new(Role::Paragraph));
        out.append_text(ELLIPSIS);
        out.close();
    }
}

/// The part of a field that starts at `start` and lies in `window`.
fn clip(field: &str, start: usize, window: &Range<usize>, is_prose: bool) -> String {
    let within = |offset: usize| text::floor_boundary(field, offset.saturating_sub(start));
    let (from, to) = (within(window.start), within(window.end));
    if !is_prose && (field.len() <= SHORT_FIELD || from == to) {
        return text::shorten(field, SHORT_FIELD).into_owned();
    }
    let (is_head_cut, is_tail_cut) = (from > 0, !field[to..].trim().is_empty());
    let piece = if is_tail_cut { field[from..to].trim_end() } else { &field[from..to] };
    let mark = |is_cut: bool| if is_cut { ELLIPSIS } else { "" };
    [mark(is_head_cut), piece, mark(is_tail_cut)].concat()
}
