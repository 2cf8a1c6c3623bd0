//! Carries refs from one snapshot of a document to the next.
//!
//! A ref that ends costs the agent one look. A ref that reaches another element can cost much more,
//! so every doubt ends it.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::surroundings::Surroundings;
use crate::page::Page;
use crate::refs::UNNUMBERED;
use crate::tree::{Class, Flags, NodeId, Role, Tree, hash_number, hash_text};

/// Gives the nodes of `new` the numbers they had in `old`, and leaves the others unnumbered.
pub(super) fn inherit_refs(old: Option<&Page>, new: &mut Tree) {
    let heirs = old.map(|old| (&old.tree, ancestry(&old.tree, new)));
    for (id, node) in new.nodes.iter_mut().enumerate() {
        let forebear = heirs.as_ref().and_then(|(old, ancestry)| Some(&old.nodes[ancestry[id]?]));
        if node.ref_number != 0 {
            node.ref_number = forebear.map_or(0, |old| old.ref_number);
        }
        if node.part_number() != 0 {
            let number = forebear.map(|old| old.part_number()).filter(|&number| number != 0);
            node.extra_mut().part_number = number.unwrap_or(UNNUMBERED);
        }
    }
}

/// Maps each key to its one node, or to `None` when several share it.
type Unique = HashMap<u64, Option<NodeId>, RandomState>;

struct Side<'a> {
    tree: &'a Tree,
    around: Surroundings,
    by_element: Unique,
    by_name: Unique,
}

impl<'a> Side<'a> {
    fn of(tree: &'a Tree) -> Self {
        let by_element = unique(tree, |id| element_key(tree, id));
        let by_name = unique(tree, |id| Some(name_key(tree, id)));
        Self { tree, around: Surroundings::of(tree), by_element, by_name }
    }

    fn has_twin(&self, id: NodeId) -> bool {
        self.by_name.get(&name_key(self.tree, id)) == Some(&None)
    }

    /// For each node: what it says, in which holder and container, and which of its kind it is there.
    fn setting_keys(&self) -> Vec<u64> {
        let tree = self.tree;
        let mut keys = vec![0; tree.nodes.len()];
        let mut seen: HashMap<(u32, u64), u64, RandomState> = HashMap::default();
        let mut containers = vec![0; tree.nodes.len()];
        let mut heading = 0;
        for id in 1..tree.nodes.len() {
            let parent = tree.parent(id);
            containers[id] = hash_number(containers[parent], name_key(tree, parent));
            if tree.role(id) == Role::Heading {
                heading = self.around.words[id];
            }
            let own = hash_number(self.around.words[id], name_key(tree, id));
            let holder = self.around.holder_number(id);
            let ordinal = seen.entry((holder, own)).or_default();
            *ordinal += u64::from(holder != 0 && tree.nodes[id].ref_number != 0);
            let parts = [containers[id], heading, self.around.holder(id).words, *ordinal];
            keys[id] = parts.into_iter().fold(own, hash_number);
        }
        keys
    }
}

fn is_numbered(tree: &Tree, id: NodeId) -> bool {
    tree.nodes[id].ref_number != 0 || tree.nodes[id].part_number() != 0
}

fn unique(tree: &Tree, key: impl Fn(NodeId) -> Option<u64>) -> Unique {
    let mut nodes = Unique::with_capacity_and_hasher(tree.nodes.len() / 2, RandomState::default());
    for id in (1..tree.nodes.len()).filter(|&id| is_numbered(tree, id)) {
        if let Some(key) = key(id) {
            nodes.entry(key).and_modify(|node| *node = None).or_insert(Some(id));
        }
    }
    nodes
}

fn element_key(tree: &Tree, id: NodeId) -> Option<u64> {
    tree.identity(id).map(|identity| hash_number(identity, tree.role(id) as u64))
}

fn name_key(tree: &Tree, id: NodeId) -> u64 {
    let kind = hash_number(tree.document_hash(id), tree.role(id) as u64);
    // The page's title changes while the page stays.
    if id == 0 { kind } else { hash_text(kind, tree.name(id)) }
}

/// For each new node, the old one whose ref it takes.
fn ancestry(old: &Tree, new: &Tree) -> Vec<Option<NodeId>> {
    let (before, after) = (Side::of(old), Side::of(new));
    let mut forebears = vec![None; new.nodes.len()];
    forebears[0] = Some(0);
    // Old elements that are still there, whether or not they kept their ref.
    let mut is_spoken_for = vec![false; old.nodes.len()];
    let mut newcomers = Vec::new();
    for id in (1..new.nodes.len()).filter(|&id| is_numbered(new, id)) {
        let key = element_key(new, id).filter(|key| after.by_element[key].is_some());
        match key.and_then(|key| *before.by_element.get(&key)?) {
            Some(same) => {
                is_spoken_for[same] = true;
                forebears[id] = (!is_recycled(&before, same, &after, id)).then_some(same);
            }
            None => newcomers.push(id),
        }
    }
    if newcomers.is_empty() {
        return forebears;
    }

    let (old_keys, new_keys) = (before.setting_keys(), after.setting_keys());
    let old_settings = unique(old, |id| Some(old_keys[id]));
    let new_settings = unique(new, |id| Some(new_keys[id]));
    for id in newcomers {
        let in_same_setting =
            new_settings[&new_keys[id]].and_then(|_| *old_settings.get(&new_keys[id])?);
        let namesake = || {
            let namesake = (*before.by_name.get(&name_key(new, id))?)?;
            let (was, is) = (before.around.holder(namesake), after.around.holder(id));
            let is_in_same_item = !(was.is_item || is.is_item) || was.title == is.title;
            // Alone on the page, "Delete" may still delete something else now.
            let is_same_deed = new.role(id).class() != Class::Control
                || new.role(id).is_field()
                || (was.words == is.words && old.url(namesake) == new.url(id));
            (!after.has_twin(id) && is_in_same_item && is_same_deed).then_some(namesake)
        };
        if let Some(forebear) = in_same_setting.or_else(namesake).filter(|&old| !is_spoken_for[old])
        {
            is_spoken_for[forebear] = true;
            forebears[id] = Some(forebear);
        }
    }
    forebears
}

/// Whether a framework has reused the element for another row's or option's content.
fn is_recycled(before: &Side, old: NodeId, after: &Side, new: NodeId) -> bool {
    let (node, role) = (&after.tree.nodes[new], after.tree.role(new));
    if !role.is_control() && !node.has(Flags::CLICKABLE | Flags::FOCUSABLE) {
        return false;
    }
    let (old_url, new_url) = (before.tree.url(old), after.tree.url(new));
    if before.tree.name(old) != after.tree.name(new) {
        let is_elsewhere =
            |side: &Side, key: u64| side.by_name.get(&key).is_some_and(Option::is_some);
        let has_swapped = (!before.has_twin(old)
            && is_elsewhere(after, name_key(before.tree, old)))
            || (!after.has_twin(new) && is_elsewhere(before, name_key(after.tree, new)));
        if has_swapped || old_url != new_url || matches!(role, Role::Option | Role::TreeItem) {
            return true;
        }
    }
    // A link to the same address does the same thing in any row.
    if old_url == new_url && after.tree.leads_somewhere(new) {
        return false;
    }
    let (was, is) = (before.around.holder(old), after.around.holder(new));
    let has_twin = before.has_twin(old) || after.has_twin(new);
    if was.words == is.words || (!has_twin && (role.is_field() || !(was.is_item || is.is_item))) {
        return false;
    }
    let is_title_telling =
        before.around.has_unique_title(old) && after.around.has_unique_title(new);
    was.title != is.title || !is_title_telling
}
