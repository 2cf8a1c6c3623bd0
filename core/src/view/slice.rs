//! Cutting a view's tree between any two positions, so that the piece is a tree too.

use std::ops::Range;

use super::rows::header_row;
use crate::text::{self, ELLIPSIS};
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};

/// How many enclosing blocks a later part repeats, and how much of their names.
const CONTEXT_LEVELS: usize = 4;
const CONTEXT_NAME: usize = 48;
/// Column headers up to this many bytes are repeated too.
const CONTEXT_HEADER: usize = 160;

/// A place in a tree: before a node, or some bytes into its [`payload`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub node: NodeId,
    pub offset: usize,
}

impl Position {
    pub fn before(node: NodeId) -> Self {
        Self { node, offset: 0 }
    }
}

/// The strings of a node that can be of any length.
fn payload(tree: &Tree, id: NodeId) -> [&str; 3] {
    [tree.name(id), tree.value(id), tree.nodes[id].description()]
}

pub(super) fn exists(tree: &Tree, at: Position) -> bool {
    at.node < tree.nodes.len()
        && (at.offset == 0 || characters(tree, at).next().is_some_and(|(found, _)| found == at))
}

/// The characters of a node's payload from `from` on, each with its position.
pub(super) fn characters(tree: &Tree, from: Position) -> impl Iterator<Item = (Position, char)> {
    let mut start = 0;
    payload(tree, from.node).into_iter().flat_map(move |text| {
        let skipped = text::floor_boundary(text, from.offset.saturating_sub(start));
        let base = start + skipped;
        start += text.len();
        text[skipped..]
            .char_indices()
            .map(move |(at, c)| (Position { offset: base + at, ..from }, c))
    })
}

/// What lies in `range`, inside its enclosing blocks. Those are named only `with_context`.
pub(super) fn slice(tree: &Tree, range: Range<Position>, with_context: bool) -> Tree {
    let Range { start: from, end: to } = range;
    let last = if to.offset == 0 { to.node } else { to.node + 1 };
    let mut out = Builder::default();
    out.tree.ref_style = tree.ref_style;
    // The source ends of the nodes that are open in `out`.
    let mut ends = Vec::new();
    if from.node > 0 {
        out.open(Node::new(if tree.role(0) == Role::Page { Role::Results } else { tree.role(0) }));
        ends = reopen_ancestors(tree, from, with_context, &mut out);
    }
    for id in from.node..last {
        while ends.pop_if(|end| *end <= id).is_some() {
            out.close();
        }
        let start = if id == from.node { from.offset } else { 0 };
        let end = if id == to.node { to.offset } else { usize::MAX };
        let mut node = clipped(tree, id, start..end, &mut out);
        // An address cannot be cut, and there may be no room for it.
        if !with_context && let Some(extra) = node.existing_extra_mut() {
            extra.source.clear();
        }
        out.open(node);
        ends.push(tree.end(id));
    }
    out.finish()
}

fn reopen_ancestors(
    tree: &Tree,
    from: Position,
    with_context: bool,
    out: &mut Builder,
) -> Vec<NodeId> {
    let mut ancestors: Vec<NodeId> = tree.ancestors(from.node).filter(|&id| id != 0).collect();
    // Without its line or its kind of change, a piece would read as something else.
    let is_needed = |id: NodeId| {
        tree.is_unit(id)
            || matches!(tree.role(id), Role::Added | Role::Removed | Role::Changed | Role::Moved)
    };
    let in_unit =
        ancestors.iter().rposition(|&id| tree.is_unit(id)).map_or(0, |outermost| outermost + 1);
    let levels = in_unit + if with_context { CONTEXT_LEVELS } else { 0 };
    let mut level = 0;
    ancestors.retain(|&id| {
        level += 1;
        level <= levels || is_needed(id)
    });
    for &id in ancestors.iter().rev() {
        let name = text::shorten(tree.name(id), if with_context { CONTEXT_NAME } else { 0 });
        let is_position = tree.nodes[id].has(Flags::CONTEXT);
        let mut node = out.adopt_as(tree, id, &name, if is_position { tree.value(id) } else { "" });
        if let Some(extra) = node.existing_extra_mut() {
            extra.description.clear();
            extra.placeholder.clear();
        }
        out.open(node);
        if tree.is_flat_row(id) && from.node >= tree.end(id + 1) {
            out.open(Node::new(Role::Cell));
            out.text(Role::Text, ELLIPSIS);
            out.close();
        }
    }
    let starts_at_row = with_context && from.offset == 0 && tree.role(from.node) == Role::Row;
    let header = starts_at_row.then(|| header_row(tree, from.node)).flatten();
    let is_short = |&header: &NodeId| {
        tree.subtree(header).map(|id| tree.name(id).len() + 1).sum::<usize>() <= CONTEXT_HEADER
    };
    header.filter(is_short).inspect(|&header| out.copy(tree, header));
    ancestors.iter().rev().map(|&id| tree.end(id)).collect()
}

fn clipped(tree: &Tree, id: NodeId, bytes: Range<usize>, out: &mut Builder) -> Node {
    let mut before = 0;
    let [name, value, description] = payload(tree, id).map(|text| {
        let within = |offset: usize| offset.saturating_sub(before).min(text.len());
        let piece = &text[within(bytes.start)..within(bytes.end)];
        before += text.len();
        piece
    });
    let mut node = out.adopt_as(tree, id, name, value);
    if let Some(extra) = node.existing_extra_mut() {
        description.clone_into(&mut extra.description);
    }
    node
}
