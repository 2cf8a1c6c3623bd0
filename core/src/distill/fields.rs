//! Makes each form field one node with its value and states.

use std::sync::Arc;

use crate::text;
use crate::tree::{Fate, Flags, NodeId, Role, Span, Tree};

const LONGEST_PLACEHOLDER: usize = 200;

/// How many nodes away a description is looked for in the page's own text.
const NEARBY: usize = 8;

/// The inside of a native input only repeats its value: the editor of a text field, the day and
/// month of a date, the bar of a meter. An editable region is a text field too.
pub(super) fn fold_fields(tree: &mut Tree) {
    let mut editing_until = 0;
    tree.rewrite(|tree, id| {
        if tree.nodes[id].has(Flags::EDITABLE) && id >= editing_until {
            editing_until = tree.end(id);
            if matches!(tree.role(id), Role::Generic | Role::Section | Role::Paragraph) {
                tree.nodes[id].role = Role::Textbox;
            }
        }
        let role = tree.role(id);
        // An empty editor holds one line break, for the caret to stand on.
        if tree.nodes[id].has(Flags::EDITABLE) && tree.value(id) == "\n" {
            tree.nodes[id].value = Span::EMPTY;
        }
        let repeats_value = role.takes_text()
            && tree.nodes[id].has(Flags::EDITABLE)
            && !tree.nodes[id].value.is_empty()
            && tree.descendants(id).all(|inner| is_typed_text(tree, inner));
        if role.is_picker() || repeats_value { Fate::Fold } else { Fate::Keep }
    });
}

fn is_typed_text(tree: &Tree, id: NodeId) -> bool {
    use Role::*;
    match tree.role(id) {
        Text => tree.nodes[id].has(Flags::EDITABLE),
        None | Generic | Paragraph | LineBreak | Emphasis | Code => true,
        _ => false,
    }
}

/// A closed select's options have no box to click, so they are chosen by label and need no ref.
pub(super) fn list_select_options(tree: &mut Tree) {
    let mut select = 0..0;
    let mut popup = 0..0;
    tree.rewrite(|tree, id| {
        let role = tree.role(id);
        if !select.contains(&id) {
            if let Some(child) = popup_of(tree, id) {
                (select, popup) = (tree.descendants(id), tree.descendants(child));
                tree.nodes[id].flags -= Flags::COLLAPSED;
            }
            return Fate::Keep;
        }
        match role {
            Role::Option | Role::Group if popup.contains(&id) => {
                if tree.nodes[id].name.is_empty() && role == Role::Option {
                    let label = tree.words(tree.descendants(id), usize::MAX);
                    tree.nodes[id].name = tree.store(&label);
                }
                // Every option of a disabled select is disabled.
                let told = tree.nodes[select.start - 1].flags & Flags::DISABLED;
                let node = &mut tree.nodes[id];
                node.flags &= (Flags::SELECTED | Flags::DISABLED) - told;
                node.flags |= Flags::BY_LABEL;
                if role == Role::Option { Fate::Fold } else { Fate::Keep }
            }
            _ => Fate::Splice,
        }
    });
}

/// The list of a select, if it holds nothing but options.
fn popup_of(tree: &Tree, id: NodeId) -> Option<NodeId> {
    let role = |id| tree.role(id);
    if role(id) != Role::Combobox {
        return None;
    }
    let popup = tree.children(id).find(|&child| role(child) == Role::SelectPopup)?;
    let is_passive = |id| role(id) == Role::Option || !role(id).is_control();
    tree.descendants(id).all(is_passive).then_some(popup)
}

/// Drops details that cost tokens and tell nothing: a link's tooltip, a description that stands in
/// the text nearby, a placeholder that is the name or is covered by a value, and states that
/// Chromium sets on things that cannot be edited.
pub(super) fn keep_telling_details(tree: &mut Tree) {
    for id in 0..tree.nodes.len() {
        let role = tree.role(id);
        if !role.is_field() {
            tree.nodes[id].flags -= Flags::READONLY;
        }
        if role == Role::Combobox {
            tree.nodes[id].flags -= Flags::HAS_POPUP;
        }
        if role == Role::Page {
            tree.nodes[id].flags -= Flags::FOCUSED;
        }
        if !matches!(role, Role::Link | Role::Page | Role::Frame) {
            tree.nodes[id].url = Span::EMPTY;
        }
        let Some(mut shared) = tree.nodes[id].extra.take() else { continue };
        let extra = Arc::make_mut(&mut shared);
        // A dialog is described by its own text.
        let is_bare_dialog = role.is_dialog() && tree.is_leaf(id);
        let is_described = role.is_control() || is_bare_dialog || role == Role::Image;
        if !is_described || stands_nearby(tree, id, &extra.description) {
            extra.description.clear();
        }
        // A field that goes by its label can still be called by its placeholder.
        let is_covered = !tree.value(id).is_empty() && !tree.nodes[id].has(Flags::RENAMED);
        if is_covered || text::says_the_same(&extra.placeholder, tree.name(id)) {
            extra.placeholder.clear();
        }
        let is_told = [tree.name(id), &extra.placeholder, &extra.description];
        if is_told.iter().any(|text| !text.is_empty()) || !tree.is_inline(id) {
            extra.hint.clear();
        }
        extra.placeholder = text::shorten(&extra.placeholder, LONGEST_PLACEHOLDER).into_owned();
        let has_range =
            matches!(role, Role::Slider | Role::Spinbutton | Role::Progress | Role::Meter);
        let is_blank_bar = role == Role::Progress && tree.value(id).is_empty();
        extra.range = extra
            .range
            .filter(|(min, max)| has_range && !is_blank_bar && min.is_finite() && max.is_finite());
        tree.nodes[id].extra = (*extra != Default::default()).then_some(shared);
    }
}

fn stands_nearby(tree: &Tree, id: NodeId, description: &str) -> bool {
    let mut nearby = id.saturating_sub(NEARBY)..(id + NEARBY).min(tree.nodes.len());
    !description.is_empty()
        && nearby.any(|near| {
            (near == id || matches!(tree.role(near), Role::Text | Role::Link))
                && text::says_the_same(tree.name(near), description)
        })
}
