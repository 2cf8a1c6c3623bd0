//! Turns a raw tree into the distilled one, by an ordered list of small rules.
//!
//! Each rule's comment says why nothing readable or clickable is lost by it.

mod clean;
mod code;
mod fields;
mod flow;
mod grids;
mod hidden;
mod labels;
mod lines;
mod links;
mod math;
mod modal;
mod names;
mod notation;
mod repeats;
mod secrets;
mod structure;
mod tables;
mod targets;
mod upstream;

pub(crate) use clean::cleaned;
pub(crate) use secrets::mask_secrets;

use crate::things;
use crate::tree::Role::{LayoutCell, LayoutRow, LayoutTable};
use crate::tree::{Builder, Class, Flags, Node, Role, Tree};

/// No distilled tree is deeper, so later stages may recurse and indent.
pub(crate) const MAX_DEPTH: usize = 50;

/// Whether a rule may have work in a tree, given one of its roles and all its flags together. Those
/// are noted before any rule runs, so this must allow for what earlier rules make.
type Need = fn(Role, Flags) -> bool;
type Rule = (fn(&mut Tree), Need);
const ALWAYS: Need = |_, _| true;

const RULES: &[Rule] = &[
    // These see the raw tree, which can be thousands of levels deep: they must not recurse.
    (mask_secrets, ALWAYS),
    (clean::clean_text, ALWAYS),
    (structure::merge_frame_documents, ALWAYS),
    (fields::fold_fields, |role, flags| role.is_picker() || flags.contains(Flags::EDITABLE)),
    (fields::list_select_options, |role, _| role == Role::SelectPopup),
    (tables::flatten_layout_tables, |role, _| matches!(role, LayoutTable | LayoutRow | LayoutCell)),
    (targets::mark_targets, ALWAYS),
    (math::write_formulas, |role, _| role == Role::Math || role.class() == Class::Math),
    (notation::part_raised_digits, ALWAYS),
    (notation::write_inline_notation, ALWAYS),
    (structure::keep_list_numbers, ALWAYS),
    (labels::drop_repeated_labels, |role, _| matches!(role, Role::Label | Role::Caption)),
    (structure::drop_decoration, ALWAYS),
    (things::find, ALWAYS),
    (hidden::group_hidden_runs, |_, flags| flags.contains(Flags::HIDDEN)),
    (flow::join_text, ALWAYS),
    // From here on, wrappers are gone and the depth is bounded.
    (names::name_controls_by_content, ALWAYS),
    (names::drop_repeated_names, ALWAYS),
    (links::drop_twin_picture_links, ALWAYS),
    (links::unwrap_menu_links, |role, _| role == Role::MenuItem),
    (repeats::drop_images_beside_their_names, ALWAYS),
    (labels::drop_text_beside_its_field, ALWAYS),
    (lines::group_lines, ALWAYS),
    (grids::order_by_indices, ALWAYS),
    (tables::place_spanned_cells, ALWAYS),
    (structure::drop_empty_blocks, ALWAYS),
    (hidden::hide_whole_containers, |_, flags| flags.contains(Flags::HIDDEN)),
    (things::settle, ALWAYS),
    (code::divide_long_code, ALWAYS),
    (fields::keep_telling_details, ALWAYS),
    (repeats::shorten_repeated_descriptions, |role, _| role == Role::Button),
    (links::hint_from_addresses, ALWAYS),
    (modal::put_modal_first, |_, flags| flags.contains(Flags::MODAL)),
];

pub(crate) fn distill(mut tree: Tree) -> Tree {
    let upstream_refs = upstream::Refs::of(&tree);
    root_in_a_page(&mut tree);
    let has = census(&tree);
    for &(rule, need) in RULES {
        if has(need) {
            rule(&mut tree);
        } else {
            debug_assert!(!census(&tree)(need), "an earlier rule made work for a skipped one");
        }
    }
    upstream_refs.give_to_lines(&mut tree);
    tree.nodes.shrink_to_fit();
    tree
}

/// Notes the tree's roles and flags in one walk, to tell whether it has a need.
fn census(tree: &Tree) -> impl Fn(Need) -> bool + use<> {
    let (mut occurs, mut flags) = ([false; Role::ALL.len()], Flags::empty());
    for node in &tree.nodes {
        occurs[node.role as usize] = true;
        flags |= node.flags;
    }
    let roles: Vec<Role> = Role::ALL.iter().copied().filter(|&it| occurs[it as usize]).collect();
    move |need| roles.iter().any(|&role| need(role, flags))
}

/// A fragment of a tree gets a page around it, so that every snapshot has the same root.
fn root_in_a_page(tree: &mut Tree) {
    if tree.nodes.first().is_some_and(|root| root.role == Role::Page) {
        return;
    }
    let mut builder = Builder::default();
    builder.open(Node::new(Role::Page));
    let shifted = std::mem::take(&mut tree.nodes).into_iter().enumerate().map(|(id, node)| Node {
        parent: if id == 0 { 0 } else { node.parent + 1 },
        end: node.end + 1,
        ..node
    });
    builder.tree.nodes.extend(shifted);
    tree.nodes = builder.finish().nodes;
}

/// A saved snapshot is distilled already, but its text is no more to be trusted than a page's.
pub(crate) fn clean_stored(tree: &mut Tree) {
    clean::clean_text(tree);
    secrets::mask_addresses(tree);
    for node in tree.nodes.iter_mut().filter(|node| node.role == Role::Text) {
        node.flags -= Flags::PREFORMATTED;
    }
}
