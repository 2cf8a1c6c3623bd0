//! Drops text that a control or container already carries as its name.

use crate::text;
use crate::tree::{Class, Fate, NodeId, Role, Span, Tree};

/// How many nodes a label may hold, and how far away its field may be.
const REACH: usize = 24;

/// A label, legend or caption whose whole text is the name of what it labels says it twice. Where
/// a caption also holds a link, the caption stays and the name goes.
pub(super) fn drop_repeated_labels(tree: &mut Tree) {
    for id in 1..tree.nodes.len() {
        let role = tree.role(id);
        if !matches!(role, Role::Label | Role::Caption) || tree.descendants(id).len() > REACH {
            continue;
        }
        let Some(texts) = own_texts(tree, id) else { continue };
        let label: String = texts.iter().map(|&text| tree.name(text)).collect();
        let carries_it = |other: NodeId| text::says_the_same(tree.name(other), &label);
        let is_repeated = if role == Role::Caption {
            tree.parent(id) != 0 && carries_it(tree.parent(id))
        } else {
            let mut nearby = id.saturating_sub(REACH)..(tree.end(id) + REACH).min(tree.nodes.len());
            nearby.any(|other| is_labelled_kind(tree.role(other)) && carries_it(other))
                && !fills_a_cell(tree, id)
        };
        if is_repeated {
            for text in texts {
                tree.nodes[text].name = Span::EMPTY;
            }
        }
    }
}

fn is_labelled_kind(role: Role) -> bool {
    role.is_field() || matches!(role, Role::Button | Role::Progress | Role::Meter)
}

/// Emptying a cell would leave its row without a label.
fn fills_a_cell(tree: &Tree, label: NodeId) -> bool {
    tree.role(tree.parent(label)).is_cell()
        && !tree.descendants(tree.parent(label)).take(REACH).any(|id| tree.role(id).is_field())
}

/// The label's text outside its field, or `None` if it holds more than text and a field.
fn own_texts(tree: &Tree, label: NodeId) -> Option<Vec<NodeId>> {
    let mut texts = Vec::new();
    let mut id = label + 1;
    while id < tree.end(label) {
        match tree.role(id) {
            Role::Text => texts.push(id),
            role if is_labelled_kind(role) => id = tree.end(id) - 1,
            role if matches!(role.class(), Class::Wrapper | Class::Phrase) => {}
            _ => return None,
        }
        id += 1;
    }
    Some(texts)
}

/// Pages also label a field with plain text just before it, or just after a tick box.
pub(super) fn drop_text_beside_its_field(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        if tree.role(id) != Role::Text {
            return Fate::Keep;
        }
        let is_content = |&other: &NodeId| tree.role(other) != Role::LineBreak;
        let is_named_by_it = |other: NodeId| {
            tree.parent(other) == tree.parent(id)
                && !tree.nodes[other].name.is_empty()
                && text::says_the_same(tree.name(other), tree.name(id))
        };
        let next = (id + 1..tree.nodes.len()).take(2).find(is_content);
        let previous = (0..id).rev().take(2).find(is_content);
        let is_repeated = next
            .is_some_and(|next| tree.role(next).is_field() && is_named_by_it(next))
            || previous.is_some_and(|box_| tree.role(box_).is_checkable() && is_named_by_it(box_));
        if is_repeated { Fate::Drop } else { Fate::Keep }
    });
}
