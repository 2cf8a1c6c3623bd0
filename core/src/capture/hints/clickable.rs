//! Finds the elements that only a listener or a pointer cursor shows to be targets.
//!
//! Both signs mislead. Listeners sit on containers that handle clicks for what is inside them,
//! and the cursor is inherited. Every false target costs tokens and invites a useless click.

use super::context::Hints;
use crate::capture::IdSet;
use crate::capture::dom::Facts;
use crate::tree::{Class, Flags, NodeId, Role, Tree};

/// Without a pointer cursor, more text than this is prose below a delegating listener.
const MOST_BYTES_OF_A_TARGET: usize = 300;
const MOST_LINES_OF_A_TARGET: usize = 4;

/// What a subtree holds.
#[derive(Clone, Copy, Default)]
struct Contents {
    links: usize,
    /// Other controls, and clickable elements.
    targets: usize,
    /// Bytes of text outside all of those.
    text: usize,
    /// Blocks that have such text of their own.
    lines: usize,
    has_loose_text: bool,
    /// Something in it is not ignored.
    is_seen: bool,
}

/// `labels` holds the backend ids of the labels that belong to a field.
pub(super) fn mark(tree: &mut Tree, hints: &Hints<'_>, labels: &IdSet) {
    let is_covered = covered(tree, labels);
    let mut contents = vec![Contents::default(); tree.nodes.len()];
    for id in (1..tree.nodes.len()).rev() {
        let mut held = contents[id];
        let index = hints.index(&tree.nodes[id]);
        let role = tree.role(id);
        held.is_seen |= role != Role::None;
        if role == Role::Text {
            held.text = tree.name(id).trim().len();
            held.has_loose_text = held.text > 0;
        } else if index.is_some_and(|index| hints.dom.nodes[index].has(Facts::BLOCK)) {
            held.lines += usize::from(std::mem::take(&mut held.has_loose_text));
        }
        let is_dragged = !is_covered[id]
            && held.is_seen
            && !matches!(role, Role::Link | Role::Image | Role::Slider)
            && index.is_some_and(|index| hints.invites_drags(index));
        tree.nodes[id].flags.set(Flags::DRAGGABLE, is_dragged);
        if (is_dragged && !role.is_control())
            || (!is_covered[id] && index.is_some_and(|index| is_target(role, &held, hints, index)))
        {
            tree.nodes[id].flags |= Flags::CLICKABLE;
            // Chromium calls anything that is `draggable` a group.
            if role == Role::None || (is_dragged && role == Role::Group && tree.name(id).is_empty())
            {
                tree.nodes[id].role = Role::Generic;
            }
        }
        let parent = &mut contents[tree.parent(id)];
        parent.is_seen |= held.is_seen;
        if role == Role::Link {
            parent.links += 1;
        } else if role.class() == Class::Control || tree.nodes[id].has(Flags::CLICKABLE) {
            parent.targets += 1;
        } else {
            parent.links += held.links;
            parent.targets += held.targets;
            parent.text += held.text;
            parent.lines += held.lines;
            parent.has_loose_text |= held.has_loose_text;
        }
    }
    // A nameless shape that fills most of a target with words is that target's backdrop.
    for id in 1..tree.nodes.len() {
        let is_marked = |id: NodeId| tree.nodes[id].has(Flags::CLICKABLE);
        let area = |id: NodeId| {
            let bounds = hints.index(&tree.nodes[id]).map(|at| hints.dom.nodes[at].bounds);
            bounds.map_or(0.0, |[_, _, width, height]| width * height)
        };
        let is_shape = tree.role(id) == Role::Image && is_marked(id) && tree.name(id).is_empty();
        let target = tree.ancestors(id).take(3).filter(|_| is_shape).find(|&it| is_marked(it));
        if target.is_some_and(|it| contents[it].text > 0 && 2.0 * area(id) > area(it)) {
            tree.nodes[id].flags -= Flags::CLICKABLE;
        }
    }
}

/// The nodes that are part of a control, or of its label.
fn covered(tree: &Tree, labels: &IdSet) -> Vec<bool> {
    let mut is_covered = vec![false; tree.nodes.len()];
    for id in 1..tree.nodes.len() {
        let parent = tree.parent(id);
        let holder = &tree.nodes[parent];
        let is_control = holder.role.class() == Class::Control && holder.role != Role::Listbox;
        is_covered[id] = is_covered[parent]
            || is_control
            || holder.has(Flags::EDITABLE)
            || labels.contains(&tree.nodes[id].backend_id);
    }
    is_covered
}

fn is_target(role: Role, held: &Contents, hints: &Hints<'_>, index: usize) -> bool {
    let has_ref = matches!(role.class(), Class::Control | Class::Landmark);
    if has_ref || !held.is_seen || !hints.invites_clicks(index) {
        return false;
    }
    let source = &hints.dom.nodes[index];
    let [_, _, width, height] = source.bounds;
    if held.text == 0 && width * height == 0.0 {
        return false;
    }
    // A link that is hidden from the tree repeats one that is not.
    if source.has(Facts::LINK) && role == Role::None {
        return false;
    }
    let has_pointer = hints.style(index).has(Facts::POINTER);
    match (held.links, held.targets) {
        (0, 0) if hints.points(index) => true,
        (0, 0) => {
            let is_collection = matches!(role, Role::List | Role::RowGroup | Role::Menu);
            let is_short =
                held.text <= MOST_BYTES_OF_A_TARGET && held.lines <= MOST_LINES_OF_A_TARGET;
            !is_collection && (is_short || has_pointer)
        }
        // A frame around other targets, or a card that merely holds its link.
        _ if held.text == 0 || !has_pointer => false,
        (1, 0) => false,
        // A row that opens when clicked beside its own buttons.
        (0, _) => true,
        _ => hints.listens(index),
    }
}
