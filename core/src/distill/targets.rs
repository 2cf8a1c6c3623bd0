//! Gives a role to things that can be clicked or read but have none.

use crate::text;
use crate::tree::{Class, Flags, NodeId, Role, Span, Tree};

/// A focusable box with more nodes than this is a scroller or a skip link's goal, not a target.
const LARGEST_FOCUSABLE_TARGET: usize = 24;

/// A wrapper with a listener, or a small one that takes focus, becomes a `clickable`. One with a
/// name of its own becomes a group, or text when it is empty, so that the name is not lost with it.
/// A pane that scrolls and the current step become groups too, to carry that state.
pub(super) fn mark_targets(tree: &mut Tree) {
    for id in 1..tree.nodes.len() {
        let node = &tree.nodes[id];
        let is_bare = node.role.class() == Class::Wrapper
            || matches!(node.role, Role::Paragraph | Role::Emphasis | Role::Code)
            || matches!(node.role, Role::Deletion | Role::Superscript | Role::Subscript);
        if !is_bare || node.role == Role::RowGroup {
            continue;
        }
        if node.has(Flags::SCROLLABLE) && !node.has(Flags::CLICKABLE) {
            tree.nodes[id].role = Role::Group;
        } else if node.has(Flags::CLICKABLE)
            || (node.has(Flags::FOCUSABLE) && is_small_target(tree, id))
        {
            tree.nodes[id].role = Role::Clickable;
        } else if node.has(Flags::CURRENT) {
            tree.nodes[id].role = Role::Group;
        } else if node.role == Role::Generic && !node.name.is_empty() {
            keep_name(tree, id);
        } else if tree.is_leaf(id)
            && !node.description().is_empty()
            && is_in_nameless_control(tree, id)
        {
            // Its tooltip is all that says what the control does.
            tree.nodes[id].role = Role::Image;
        }
    }
}

fn is_in_nameless_control(tree: &Tree, id: NodeId) -> bool {
    let control = tree.ancestors(id).take(3).find(|&outer| tree.role(outer).is_control());
    control.is_some_and(|control| tree.name(control).is_empty())
}

fn is_small_target(tree: &Tree, id: NodeId) -> bool {
    let is_plain = |inner: NodeId| {
        matches!(tree.role(inner).class(), Class::Phrase | Class::Wrapper)
            && !tree.nodes[inner].has(Flags::PREFORMATTED)
    };
    // The whole inside of a link or a button does what that does.
    let is_filling = |outer: NodeId| {
        matches!(tree.role(outer), Role::Link | Role::Button) && tree.end(outer) == tree.end(id)
    };
    !tree
        .ancestors(id)
        .zip((0..id).rev())
        .take(3)
        .any(|(it, before)| it == before && is_filling(it))
        && tree.descendants(id).len() <= LARGEST_FOCUSABLE_TARGET
        && tree.descendants(id).all(is_plain)
        && tree.subtree(id).any(|inner| !tree.name(inner).trim().is_empty())
}

fn keep_name(tree: &mut Tree, id: NodeId) {
    if tree.descendants(id).len() > LARGEST_FOCUSABLE_TARGET {
        tree.nodes[id].role = Role::Group;
        return;
    }
    let content = tree.words(tree.descendants(id), usize::MAX);
    if text::covers(&content, tree.name(id)) && !content.is_empty() {
        tree.nodes[id].name = Span::EMPTY;
    } else if tree.is_leaf(id) {
        // An icon drawn with styles.
        tree.nodes[id].role = Role::Image;
    } else {
        tree.nodes[id].role = Role::Group;
    }
}
