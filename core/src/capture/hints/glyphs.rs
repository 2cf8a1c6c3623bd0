//! Takes the words that an icon font draws as pictures out of text and names.

use super::context::Hints;
use crate::capture::dom::Facts;
use crate::tree::{Flags, NodeId, Role, Span, Tree};

/// The control that an icon names lies at most this many nodes above it.
const REACH: usize = 8;

/// Beside words, an icon is decoration. Alone, it is all that says what its control or cell is.
pub(super) fn take_out_icon_words(tree: &mut Tree, hints: &Hints<'_>) {
    for id in 1..tree.nodes.len() {
        let index = hints.index(&tree.nodes[id]).filter(|_| tree.role(id) == Role::Text);
        let Some(index) = index.filter(|&index| is_icon_word(hints, index)) else { continue };
        let word = tree.name(id).trim().to_owned();
        tree.nodes[id].name = Span::EMPTY;
        let outer: Vec<NodeId> = tree.ancestors(id).take(REACH).filter(|&it| it != 0).collect();
        outer.iter().for_each(|&outer| remove_from_name(tree, outer, &word));

        let spoken = word.replace('_', " ");
        let is_control =
            |&it: &NodeId| tree.role(it).is_control() || tree.nodes[it].has(Flags::CLICKABLE);
        if let Some(control) = outer.into_iter().find(is_control) {
            if tree.nodes[control].hint().is_empty() {
                tree.nodes[control].extra_mut().hint = spoken;
            }
        } else if !stands_beside_words(hints, index) {
            tree.nodes[id].role = Role::Image;
            tree.nodes[id].name = tree.store(&spoken);
        }
    }
}

fn is_icon_word(hints: &Hints<'_>, text: usize) -> bool {
    if !hints.starts(hints.dom.parent(text), Facts::ICON_FONT) {
        return false;
    }
    let word = hints.dom.nodes[text].markup.head().trim();
    word.len() > 1
        && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
        && word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn stands_beside_words(hints: &Hints<'_>, text: usize) -> bool {
    let dom = hints.dom;
    let mut around = dom.subtree(dom.parent(dom.parent(text))).take(2 * REACH);
    around.any(|at| dom.nodes[at].has(Facts::WORDS) && !is_icon_word(hints, at))
}

/// Chromium builds a name from content with or without spaces around the icon's word.
fn remove_from_name(tree: &mut Tree, id: NodeId, word: &str) {
    let name = tree.name(id);
    let is_apart = |&(at, _): &(usize, &str)| {
        !name[..at].ends_with(char::is_lowercase)
            && !name[at + word.len()..].starts_with(char::is_lowercase)
    };
    let at = name.match_indices(word).find(is_apart).map(|(at, _)| at);
    if let Some(at) = at.or_else(|| name.strip_suffix(word).map(str::len)) {
        let rest = format!("{} {}", name[..at].trim_end(), name[at + word.len()..].trim_start());
        tree.nodes[id].name = tree.store(rest.trim());
        tree.nodes[id].flags |= Flags::RENAMED;
    }
}
