//! Labels that stand in for hidden fields, and placeholders that a style draws.

use super::classes;
use super::context::Hints;
use crate::capture::dom::{Dom, DomNode, Facts, Kind};
use crate::capture::{IdMap, IdSet};
use crate::tree::{Class, Flags, Node, NodeId, Role, Span, Tree};

/// A field that is hidden behind a styled label is missing from the tree, so the label takes its
/// place. Returns the backend ids of all labels that belong to a field, hidden or not.
pub(super) fn stand_in_for_fields(tree: &mut Tree, hints: &Hints<'_>) -> IdSet {
    let dom = hints.dom;
    let fields: Vec<_> = (0..dom.nodes.len()).filter(|&at| is_field(&dom.nodes[at])).collect();
    let mut by_id = IdMap::<Vec<usize>, &str>::default();
    for &field in &fields {
        by_id.entry(field_id(&dom.nodes[field])).or_default().push(field);
    }
    let is_shown_field = |node: &&Node| {
        node.role.class() != Class::Wrapper
            && hints.index(node).is_some_and(|at| is_field(&dom.nodes[at]))
    };
    let shown: IdSet =
        tree.nodes.iter().filter(is_shown_field).map(|node| node.backend_id).collect();
    let mut labels = IdSet::default();
    // Labels do not nest, and the text of any that do is read only once.
    let mut next = 0;
    for id in 0..tree.nodes.len() {
        let Some(label) = hints.index(&tree.nodes[id]) else { continue };
        if id < next || dom.nodes[label].kind != Kind::Label {
            continue;
        }
        next = tree.end(id);
        let Some(field) = field_of(dom, label, &fields, &by_id) else { continue };
        labels.insert(dom.nodes[label].backend_id);
        if !shown.contains(&dom.nodes[field].backend_id) {
            stand_in(tree, id, &dom.nodes[label], &dom.nodes[field]);
        }
    }
    labels
}

fn is_field(node: &DomNode) -> bool {
    matches!(node.kind, Kind::Checkbox | Kind::Radio | Kind::Upload | Kind::Field)
}

fn field_id(node: &DomNode) -> &str {
    node.markup.get(if node.kind == Kind::Label { "for" } else { "id" })
}

fn field_of(
    dom: &Dom,
    label: usize,
    fields: &[usize],
    by_id: &IdMap<Vec<usize>, &str>,
) -> Option<usize> {
    let wanted = field_id(&dom.nodes[label]);
    let candidates = if wanted.is_empty() { fields } else { by_id.get(wanted)? };
    let after = candidates.partition_point(|&field| field < label);
    if wanted.is_empty() {
        return candidates.get(after).copied().filter(|at| dom.descendants(label).contains(at));
    }
    // Each shadow root has ids of its own, so among equals the nearest is meant.
    let around = candidates[after.saturating_sub(1)..].iter().take(2);
    around.copied().min_by_key(|field| field.abs_diff(label))
}

fn stand_in(tree: &mut Tree, id: NodeId, label: &DomNode, field: &DomNode) {
    let is_seen = tree.subtree(id).any(|below| tree.role(below) != Role::None);
    let is_taken = tree.role(id).class() != Class::Wrapper
        || tree.descendants(id).any(|below| {
            tree.role(below).class() == Class::Control && tree.role(below) != Role::Link
        });
    if !is_seen || is_taken || !label.has(Facts::BOXED) {
        return;
    }
    let role = match field.kind {
        Kind::Checkbox => Role::Checkbox,
        Kind::Radio => Role::Radio,
        Kind::Upload => {
            tree.nodes[id].role = Role::Generic;
            tree.nodes[id].flags |= Flags::CLICKABLE;
            return;
        }
        _ => return,
    };
    let words =
        tree.descendants(id).filter(|&at| matches!(tree.role(at), Role::Text | Role::Image));
    let text: String = words.map(|below| tree.name(below)).collect();
    let own_name = field.markup.get("aria-label");
    let name = tree.store(if text.trim().is_empty() { own_name } else { &text });
    let node = &mut tree.nodes[id];
    node.role = role;
    if !name.is_empty() {
        node.name = name;
    }
    node.flags.set(Flags::CHECKED, field.has(Facts::CHECKED));
    node.flags.set(Flags::DISABLED, field.has(Facts::DISABLED));
    if role == Role::Checkbox && (classes::says_mixed(field) || classes::says_mixed(label)) {
        node.flags = (node.flags - Flags::CHECKED) | Flags::MIXED;
    }
}

/// An empty editor draws its placeholder as generated content, which Chromium takes for its value.
pub(super) fn take_out_drawn_placeholders(tree: &mut Tree, hints: &Hints<'_>) {
    let mut id = 1;
    while id < tree.nodes.len() {
        let node = &tree.nodes[id];
        let Some(index) = hints.index(node).filter(|_| node.has(Flags::EDITABLE)) else {
            id += 1;
            continue;
        };
        let below = &hints.dom.nodes[hints.dom.subtree(index)];
        let is_blank = !below.iter().any(|it| it.has(Facts::WORDS) || is_field(it));
        let is_words =
            |&it: &NodeId| tree.role(it) == Role::Text && !tree.name(it).trim().is_empty();
        let texts: Vec<NodeId> =
            tree.descendants(id).filter(|it| is_blank && is_words(it)).collect();
        if !texts.is_empty() {
            let placeholder = texts.iter().map(|&text| tree.name(text)).collect();
            texts.into_iter().for_each(|text| tree.nodes[text].name = Span::EMPTY);
            tree.nodes[id].value = Span::EMPTY;
            tree.nodes[id].extra_mut().placeholder = placeholder;
        }
        id = tree.end(id);
    }
}
