//! Leaves out words that the reader has just read.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use crate::text;
use crate::tree::{Fate, Flags, NodeId, Role, Tree};

const LONGEST_REPEAT: usize = 80;
const OPENING: usize = 24;

/// An icon is often named after the text or link beside it, and then says nothing.
pub(super) fn drop_images_beside_their_names(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        let node = &tree.nodes[id];
        if node.role != Role::Image || node.has(Flags::CLICKABLE | Flags::FOCUSABLE) {
            return Fate::Keep;
        }
        let has_words = |&it: &NodeId| !tree.name(it).trim().is_empty();
        let repeats = |other: NodeId| {
            tree.parent(other) == tree.parent(id)
                && matches!(tree.role(other), Role::Text | Role::Link)
                && text::says_the_same(tree.name(other), tree.name(id))
        };
        let next = (id + 1..tree.nodes.len()).take(2).find(has_words);
        let previous = (0..id).rev().take(2).find(has_words);
        let is_repeated = next.into_iter().chain(previous).any(repeats);
        if is_repeated && node.description().is_empty() { Fate::Drop } else { Fate::Keep }
    });
}

/// After the first button with a long description, the others with the same one keep only its
/// opening words, by which the reader knows it. A field's description may be its error, and stays.
pub(super) fn shorten_repeated_descriptions(tree: &mut Tree) {
    let mut said: HashSet<String, RandomState> = HashSet::default();
    for id in 0..tree.nodes.len() {
        let description = tree.nodes[id].description();
        if description.len() > LONGEST_REPEAT
            && tree.role(id) == Role::Button
            && !tree.is_hidden(id)
            && !said.insert(description.to_owned())
        {
            let opening = text::shorten(description, OPENING).into_owned();
            tree.nodes[id].extra_mut().description = opening;
        }
    }
}
