//! Links that are only a picture, or only fill a menu item.

use crate::address;
use crate::text;
use crate::tree::{Fate, Flags, NodeId, Role, Tree};

/// How many nodes may lie between a card's picture and its title.
const REACH: usize = 12;

/// A card often links its picture and its title to one place. The picture's link goes if it has no
/// name, or one that the title's link says too. Of two with equal names, the later stays.
///
/// Only a capture is treated so: without it, a nameless link may be a control of its own.
pub(super) fn drop_twin_picture_links(tree: &mut Tree) {
    if !tree.knows_screen() {
        return;
    }
    let mut is_dropped = vec![false; tree.nodes.len()];
    tree.rewrite(|tree, id| {
        let node = &tree.nodes[id];
        let is_plain = node.role == Role::Link
            && tree.is_leaf(id)
            && node.has(Flags::PICTURE)
            && !node.has(Flags::STATES)
            && tree.leads_somewhere(id);
        if !is_plain {
            return Fate::Keep;
        }
        let is_twin = |other: NodeId| {
            other != id
                && tree.url(other) == tree.url(id)
                && !is_dropped[other]
                && !tree.name(other).is_empty()
                && tree.is_hidden(other) == tree.is_hidden(id)
                && (!tree.nodes[other].has(Flags::PICTURE)
                    || text::covers(tree.name(other), tree.name(id)))
        };
        let Some(twin) =
            (id.saturating_sub(REACH)..(id + REACH).min(tree.nodes.len())).find(|&it| is_twin(it))
        else {
            return Fate::Keep;
        };
        is_dropped[id] = true;
        let name = tree.name(id);
        if text::covers(tree.name(twin), name) || text::covers(name, tree.name(twin)) {
            return Fate::Drop;
        }
        // The picture's own description is still worth reading.
        let node = &mut tree.nodes[id];
        (node.role, node.extra) = (Role::Image, None);
        node.flags &= Flags::ON_SCREEN;
        Fate::Keep
    });
}

/// A menu item that holds nothing but its link is one target, so the link takes its states.
///
/// Only a capture is treated so, as only there is it known that nothing else is in the item.
pub(super) fn unwrap_menu_links(tree: &mut Tree) {
    if !tree.knows_screen() {
        return;
    }
    tree.rewrite(|tree, id| {
        if tree.role(id) != Role::MenuItem {
            return Fate::Keep;
        }
        let is_blank = |it: NodeId| {
            matches!(tree.role(it), Role::LineBreak | Role::Text) && tree.name(it).trim().is_empty()
        };
        let content: Vec<_> = tree.descendants(id).filter(|&it| !is_blank(it)).take(2).collect();
        let &[link] = &content[..] else { return Fate::Keep };
        // An item's name can run on into its closed submenu.
        let is_alike = tree.nodes[id].name.is_empty() || tree.name(id).starts_with(tree.name(link));
        if tree.role(link) != Role::Link || tree.name(link).is_empty() || !is_alike {
            return Fate::Keep;
        }
        let states = tree.nodes[id].flags & Flags::STATES;
        tree.nodes[link].flags |= states;
        Fate::Splice
    });
}

/// A link with no name and no telling icon is known by the telling part of its address.
pub(super) fn hint_from_addresses(tree: &mut Tree) {
    for id in 1..tree.nodes.len() {
        let node = &tree.nodes[id];
        if node.role == Role::Link
            && node.name.is_empty()
            && tree.is_leaf(id)
            && node.hint().is_empty()
        {
            let hint =
                super::clean::cleaned(&address::telling_part(tree.url(id), tree.url(0)), false);
            if !hint.is_empty() {
                tree.nodes[id].extra_mut().hint = hint.trim().to_owned();
            }
        }
    }
}
