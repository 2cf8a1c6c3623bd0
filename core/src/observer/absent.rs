//! Elements that have left the tree but may come back, as the page does when a dialog closes.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::side::{Side, element_key, name_key};
use crate::tree::{NodeId, hash_number, hash_text};

/// Once so many have gone since, an element is forgotten.
const MOST_REMEMBERED: usize = 20_000;

/// The numbers of a node's ref and of the part that starts at it, each 0 for none.
pub(super) type Numbers = (u32, u32);

#[derive(Clone, Copy, Debug)]
struct Entry {
    numbers: Numbers,
    /// Its name and address.
    meaning: u64,
    /// The text around it, if that says what it acts on.
    holder: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Absent {
    recent: HashMap<u64, Entry, RandomState>,
    older: HashMap<u64, Entry, RandomState>,
}

impl Absent {
    /// Notes nodes of `side` that are not in the next page, and whose refs nothing has taken.
    pub fn remember(&mut self, side: &Side, gone: impl Iterator<Item = NodeId>) {
        if self.recent.len() > MOST_REMEMBERED {
            self.older = std::mem::take(&mut self.recent);
        }
        for id in gone {
            let Some(key) = element_key(side.tree, id) else { continue };
            let node = &side.tree.nodes[id];
            let is_held = side.depends_on_holder(id) || side.is_in_dialog(id);
            let holder = is_held.then(|| side.around.signature(id));
            let numbers = (node.ref_number, node.part_number());
            self.recent.insert(key, Entry { numbers, meaning: meaning(side, id), holder });
        }
    }

    /// The numbers that the node had, if it is back as it left.
    pub fn take(&mut self, side: &Side, id: NodeId) -> Option<Numbers> {
        let key = element_key(side.tree, id)?;
        let older = self.older.remove(&key);
        let entry = self.recent.remove(&key).or(older)?;
        let is_in_same_holder = entry.holder.is_none_or(|it| it == side.around.signature(id));
        (entry.meaning == meaning(side, id) && is_in_same_holder).then_some(entry.numbers)
    }
}

fn meaning(side: &Side, id: NodeId) -> u64 {
    let tree = side.tree;
    let name = hash_text(name_key(tree, id), tree.url(id));
    let dialog = tree.ancestors(id).find(|&outer| tree.role(outer).is_dialog());
    dialog.map_or(name, |dialog| hash_number(name, name_key(tree, dialog)))
}
