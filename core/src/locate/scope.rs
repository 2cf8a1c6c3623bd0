//! What `in` means: the nearest row, item, form, dialog or headed section that holds some text.

use std::collections::HashSet;
use std::ops::Range;

use super::choice::Hit;
use super::names::Kind;
use crate::page::Page;
use crate::tree::{Class, NodeId, Role, Tree};

/// A piece of the page to look in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Region {
    pub nodes: Range<NodeId>,
    /// The scope names it as a whole, rather than some text that it happens to hold.
    pub is_named: bool,
}

/// The regions that an anchor, the node that a scope's words fit, stands for. They go outwards, and
/// end with the record that the anchor belongs to: what a row lacks is not sought in its neighbours.
pub(super) fn regions(page: &Page, anchor: NodeId) -> Vec<Region> {
    let tree = &page.tree;
    let region = |nodes, is_named| Region { nodes, is_named };
    if matches!(Kind::of(tree, anchor), Kind::Container | Kind::Item) {
        return vec![region(tree.subtree(anchor), true)];
    }
    let outwards = || std::iter::once(anchor).chain(tree.ancestors(anchor));
    let is_title = |id: NodeId| matches!(tree.role(id), Role::Heading | Role::Caption);
    let is_named = outwards().take(2).any(is_title);
    let mut regions = Vec::new();
    for id in outwards().take_while(|&id| id != 0) {
        let role = tree.role(id);
        let in_item = || tree.ancestors(id).any(|outer| tree.role(outer).is_item());
        if !tree.is_leaf(id) {
            regions.push(region(tree.subtree(id), is_named || role.is_item()));
        }
        let is_whole = role.is_item() || (role.class() == Class::Landmark && role != Role::Banner);
        // A list of tags belongs to the card around it.
        let is_detail = role == Role::ListItem && !is_record(tree, id) && in_item();
        if is_whole && !is_detail {
            break;
        }
        let heading = if role == Role::Heading { id } else { page.place(id) };
        if tree.role(heading) == Role::Heading && tree.parent(heading) == tree.parent(id) {
            let section = tree.section(heading);
            let titles_parent = tree.parent(id) != 0
                && section.end == tree.end(tree.parent(id))
                && page.place(heading) <= tree.parent(id)
                && !(tree.parent(id)..heading).rev().any(|it| tree.role(it) == Role::Heading);
            regions.push(region(section, is_named));
            if !titles_parent && !in_item() {
                break;
            }
        }
    }
    regions
}

/// A row, or an item that is more than one control or word in a menu.
fn is_record(tree: &Tree, id: NodeId) -> bool {
    tree.role(id).is_item() && (tree.role(id) != Role::ListItem || tree.descendants(id).len() > 1)
}

/// The hits in the innermost regions that have any of the best.
pub(super) fn narrow(tree: &Tree, hits: &[Hit], regions: Vec<Region>) -> Vec<Hit> {
    let mut found: Vec<(Range<NodeId>, Vec<Hit>)> = Vec::new();
    for Region { nodes, is_named } in regions.into_iter().collect::<HashSet<_>>() {
        let index = |id: NodeId| hits.partition_point(|hit| hit.id < id);
        // "Deleted INV-7" above a table does not make the table's other rows INV-7's.
        let is_in_other_record = |hit: &Hit| {
            let outwards = std::iter::once(hit.id).chain(tree.ancestors(hit.id));
            let mut around = outwards.take_while(|&outer| outer > nodes.start);
            !is_named && around.any(|outer| is_record(tree, outer))
        };
        let inside = hits[index(nodes.start)..index(nodes.end)].iter().copied();
        let inside: Vec<Hit> = inside.filter(|hit| !is_in_other_record(hit)).collect();
        found.push((nodes, inside));
    }
    let best = found.iter().flat_map(|(_, hits)| hits).map(|hit| hit.rank).min();
    found.retain(|(_, hits)| hits.iter().any(|hit| Some(hit.rank) == best));
    found.sort_by_key(|(nodes, hits)| (nodes.start, usize::MAX - nodes.end, hits.len()));
    let mut narrowed = Vec::new();
    for (index, (nodes, hits)) in found.iter().enumerate() {
        if found.get(index + 1).is_none_or(|(next, _)| next.start >= nodes.end) {
            narrowed.extend(hits);
        }
    }
    narrowed
}

/// The list or table in which the node's item lies.
pub(super) fn list_of(tree: &Tree, id: NodeId) -> Option<NodeId> {
    let mut outwards = std::iter::once(id).chain(tree.ancestors(id));
    outwards.find(|&it| tree.role(it).is_item()).map(|item| tree.parent(item))
}
