//! One page, indexed by the keys that carry refs to the next.

use std::cell::OnceCell;
use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::surroundings::Surroundings;
use crate::tree::{NodeId, Role, Tree, hash_number, hash_text};

/// A field has fewer buttons of its own than this.
const MOST_BUTTONS: usize = 4;

/// Maps each key to its one node, or to `None` when several share it.
pub(super) type Unique = HashMap<u64, Option<NodeId>, RandomState>;

pub(super) struct Side<'a> {
    pub tree: &'a Tree,
    pub around: Surroundings<'a>,
    pub by_element: Unique,
    by_name: OnceCell<Unique>,
}

impl<'a> Side<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let by_element = unique(tree, |id| element_key(tree, id));
        Self { tree, around: Surroundings::of(tree), by_element, by_name: OnceCell::new() }
    }

    pub fn by_name(&self) -> &Unique {
        self.by_name.get_or_init(|| unique(self.tree, |id| Some(name_key(self.tree, id))))
    }

    pub fn has_twin(&self, id: NodeId) -> bool {
        self.by_name().get(&name_key(self.tree, id)) == Some(&None)
    }

    /// A dialog is often one element that asks about one record after another.
    pub fn is_in_dialog(&self, id: NodeId) -> bool {
        self.tree.ancestors(id).any(|outer| self.tree.role(outer).is_dialog())
    }

    /// Whether the text around the node says what it acts on.
    pub fn depends_on_holder(&self, id: NodeId) -> bool {
        self.has_twin(id) || (!self.tree.role(id).is_field() && self.around.holder(id).is_item)
    }

    /// The name of the field that a control outside any list follows, if no other field has it. That
    /// tells the control from its twins, whatever becomes of the text further up.
    pub fn own_field(&self, id: NodeId) -> Option<&'a str> {
        let tree = self.tree;
        let before =
            std::iter::successors(tree.previous_sibling(id), |&it| tree.previous_sibling(it));
        let field = before.take(MOST_BUTTONS).find(|&it| tree.role(it) != Role::Button)?;
        let is_own =
            tree.role(field).is_field() && !self.has_twin(field) && !self.around.holder(id).is_item;
        Some(tree.name(field)).filter(|name| is_own && !name.is_empty())
    }

    /// For each node: what it says, in which holder and container, and which of its kind it is
    /// there. `holder` is what must be equal in the holder.
    pub fn setting_keys(&self, holder: impl Fn(NodeId) -> u64) -> Vec<u64> {
        let tree = self.tree;
        let words = tree.fold_up(|id| hash_text(tree.role(id) as u64, tree.name(id)));
        let mut keys = vec![0; tree.nodes.len()];
        let mut seen: HashMap<(u32, u64), u64, RandomState> = HashMap::default();
        seen.reserve(self.by_element.len());
        let mut containers = vec![0; tree.nodes.len()];
        let names: Vec<u64> = (0..tree.nodes.len()).map(|id| name_key(tree, id)).collect();
        let mut heading = 0;
        for id in 1..tree.nodes.len() {
            let parent = tree.parent(id);
            containers[id] = hash_number(containers[parent], names[parent]);
            if tree.role(id) == Role::Heading {
                heading = words[id];
            }
            if !is_numbered(tree, id) {
                continue;
            }
            let own = hash_number(words[id], names[id]);
            let number = self.around.holder_number(id);
            let ordinal = seen.entry((number, own)).or_default();
            *ordinal += u64::from(number != 0 && tree.nodes[id].ref_number != 0);
            let parts = [containers[id], heading, holder(id), *ordinal];
            keys[id] = parts.into_iter().fold(own, hash_number);
        }
        keys
    }
}

pub(super) fn is_numbered(tree: &Tree, id: NodeId) -> bool {
    tree.nodes[id].ref_number != 0 || tree.nodes[id].part_number() != 0
}

pub(super) fn unique(tree: &Tree, key: impl Fn(NodeId) -> Option<u64>) -> Unique {
    let mut nodes = Unique::with_capacity_and_hasher(tree.nodes.len() / 2, RandomState::default());
    for id in (1..tree.nodes.len()).filter(|&id| is_numbered(tree, id)) {
        if let Some(key) = key(id) {
            nodes.entry(key).and_modify(|node| *node = None).or_insert(Some(id));
        }
    }
    nodes
}

pub(super) fn element_key(tree: &Tree, id: NodeId) -> Option<u64> {
    tree.identity(id).map(|identity| hash_number(identity, tree.role(id) as u64))
}

pub(super) fn name_key(tree: &Tree, id: NodeId) -> u64 {
    let kind = hash_number(tree.document_hash(id), tree.role(id) as u64);
    // The page's title changes while the page stays.
    match tree.role(id) {
        _ if id == 0 => kind,
        Role::Heading => tree.subtree(id).map(|it| tree.name(it)).fold(kind, hash_text),
        _ => hash_text(kind, tree.name(id)),
    }
}
