//! Adds nodes to a tree for parts of the DOM that Chromium left out of it.

use std::cmp::Reverse;
use std::ops::Range;

use super::context::Hints;
use crate::capture::IdMap;
use crate::tree::{Builder, NodeId, Tree};

/// The tree with what `build` writes in the place of each part, or `None` if there are none.
/// The parts are runs of DOM siblings, in order. One inside a control is left out.
pub(super) fn graft(
    tree: &Tree,
    hints: &Hints<'_>,
    parts: &[Range<usize>],
    build: impl Fn(Range<usize>, &mut Builder),
) -> Option<Tree> {
    if parts.is_empty() {
        return None;
    }
    let dom = hints.dom;
    let is_replaced = |id: NodeId| {
        hints.index(&tree.nodes[id]).is_some_and(|index| {
            let next = parts.partition_point(|part| part.end <= index);
            parts.get(next).is_some_and(|part| part.contains(&index))
        })
    };
    let places: IdMap<NodeId> =
        tree.nodes.iter().zip(0..).map(|(node, id)| (node.backend_id, id)).collect();
    // For each parent, the child at which the search for the last part's place ended.
    let mut resumes = IdMap::<NodeId, NodeId>::default();
    // The node that each part goes before, its parent, and the part's number.
    let mut insertions: Vec<(NodeId, Reverse<NodeId>, usize)> = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        let present = |outer: usize| places.get(&dom.nodes[outer].backend_id).copied();
        let parent = dom.ancestors(part.start).find_map(present).unwrap_or(0);
        if tree.ancestors(parent).chain([parent]).any(|it| tree.role(it).is_control()) {
            continue;
        }
        let follows =
            |&child: &NodeId| hints.index(&tree.nodes[child]).is_some_and(|at| at >= part.start);
        let before = resumes.entry(parent).or_insert(parent + 1);
        *before =
            tree.siblings(*before..tree.end(parent)).find(follows).unwrap_or(tree.end(parent));
        insertions.push((*before, Reverse(parent), number));
    }
    insertions.sort_unstable();

    let (text, input_nodes) = (tree.text.clone(), tree.input_nodes);
    let mut out = Builder::new(Tree { text, input_nodes, ..Tree::default() });
    out.tree.nodes.reserve(tree.nodes.len() + parts.iter().map(Range::len).sum::<usize>());
    let mut insertions = insertions.into_iter().peekable();
    let mut open: Vec<NodeId> = Vec::new();
    for id in 0..=tree.nodes.len() {
        while let Some((_, Reverse(parent), number)) = insertions.next_if(|it| it.0 == id) {
            while open.pop_if(|last| *last > parent).is_some() {
                out.close();
            }
            build(parts[number].clone(), &mut out);
        }
        while open.pop_if(|last| tree.end(*last) <= id).is_some() {
            out.close();
        }
        if id < tree.nodes.len() && !is_replaced(id) {
            out.open(tree.nodes[id].clone());
            open.push(id);
        }
    }
    Some(out.finish())
}
