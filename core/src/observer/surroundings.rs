//! What tells a control from its twins: its row, its list item, or the text around it.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use crate::tree::{Flags, NodeId, Role, Tree, hash_text};

/// A run of sibling blocks without controls that is longer than this is prose, not a card.
const LONGEST_LEAD: usize = 6;

/// The text that a control belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Holder {
    /// A row, list item or article, rather than a line or the text before the control.
    pub is_item: bool,
    /// Its first field, first text and first words, which stay when a later count or status changes.
    pub title: u64,
    /// All its words.
    pub words: u64,
}

pub(super) struct Surroundings {
    holders: Vec<Holder>,
    /// For each node, an index into `holders`; 0 for none.
    holder_of: Vec<u32>,
    /// How many holders have each title.
    titles: HashMap<u64, u32, RandomState>,
    /// For each node, the names in its subtree.
    pub words: Vec<u64>,
}

impl Surroundings {
    pub fn of(tree: &Tree) -> Self {
        let mut surroundings = Self {
            holders: vec![Holder::default()],
            holder_of: vec![0; tree.nodes.len()],
            titles: HashMap::default(),
            words: tree.fold_up(|id| hash_text(tree.role(id) as u64, tree.name(id))),
        };
        surroundings.visit(tree, 0, 0);
        surroundings
    }

    pub fn holder(&self, id: NodeId) -> Holder {
        self.holders[self.holder_of[id] as usize]
    }

    /// Nodes with equal numbers share their holder.
    pub fn holder_number(&self, id: NodeId) -> u32 {
        self.holder_of[id]
    }

    pub fn has_unique_title(&self, id: NodeId) -> bool {
        self.titles.get(&self.holder(id).title).is_none_or(|&count| count == 1)
    }

    fn add(&mut self, tree: &Tree, nodes: Range<NodeId>, is_item: bool) -> u32 {
        let named: Vec<NodeId> =
            nodes.filter(|&id| tree.name(id).contains(char::is_alphanumeric)).collect();
        let hash = |ids: &mut dyn Iterator<Item = NodeId>| {
            ids.fold(1, |hash, id| hash_text(hash, tree.name(id)))
        };
        // A button's name is what it does, and toggles; it says which row this is only if nothing else does.
        let is_button = |id: NodeId| matches!(tree.role(id), Role::Button | Role::Clickable);
        let nouns = named.iter().copied().filter(|&id| !is_button(id));
        let (title, words) = match named[..] {
            _ if nouns.clone().next().is_some() => {
                let mut texts = nouns.clone().filter(|&id| !tree.role(id).is_field());
                let firsts = [
                    nouns.clone().find(|&id| tree.role(id).is_field()),
                    texts.clone().next(),
                    texts.find(|&id| tree.name(id).contains(char::is_alphabetic)),
                ];
                (hash(&mut firsts.into_iter().flatten()), hash(&mut nouns.clone()))
            }
            [first, _, ..] => (hash(&mut [first].into_iter()), hash(&mut named.iter().copied())),
            _ => (0, 0),
        };
        *self.titles.entry(title).or_default() += 1;
        self.holders.push(Holder { is_item, title, words });
        self.holders.len() as u32 - 1
    }

    fn visit(&mut self, tree: &Tree, parent: NodeId, outer: u32) {
        let is_in_item = self.holders[outer as usize].is_item;
        let holds_text = tree.is_line(parent);
        // The blocks since the last control, and the holder made of them.
        let mut lead: Vec<NodeId> = Vec::new();
        let mut lead_holder = None;
        for id in tree.children(parent) {
            let role = tree.role(id);
            let has_target =
                || tree.subtree(id).any(|inner| tree.nodes[inner].has(Flags::SHOWS_REF));
            let is_action = role.is_control() && role != Role::Link;
            let holder = if role.is_item() {
                self.add(tree, tree.subtree(id), true)
            } else if is_in_item || holds_text {
                outer
            } else if tree.is_line(id) && role != Role::Heading && has_target() {
                self.add(tree, tree.subtree(id), false)
            } else if role.is_control() && !lead.is_empty() {
                let first = lead[lead.len().saturating_sub(LONGEST_LEAD)];
                let holder = lead_holder.unwrap_or_else(|| self.add(tree, first..id, false));
                lead_holder = is_action.then_some(holder);
                holder
            } else {
                outer
            };
            self.holder_of[id] = holder;
            if !tree.is_leaf(id) {
                self.visit(tree, id, holder);
            }
            if !is_action && !holds_text {
                if lead_holder.take().is_some() || role == Role::Heading {
                    lead.clear();
                }
                lead.push(id);
            }
        }
    }
}
