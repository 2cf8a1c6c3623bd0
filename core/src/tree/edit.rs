//! Changing the shape of a tree.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Builder, Node, NodeId, Tree};

/// What becomes of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Keep,
    /// It stays and its descendants go.
    Fold,
    /// It goes and its children take its place.
    Splice,
    /// It goes with its descendants.
    Drop,
}

impl Tree {
    /// Asks for each node's fate in document order, then applies them all. So `decide` always
    /// sees the old shape. It is not asked about the root, nor about nodes that are already gone.
    pub fn rewrite(&mut self, mut decide: impl FnMut(&mut Self, NodeId) -> Fate) {
        let mut fates = Vec::new();
        let mut id = 1;
        while id < self.nodes.len() {
            let fate = decide(self, id);
            if fate != Fate::Keep && !(fate == Fate::Fold && self.is_leaf(id)) {
                fates.push((id, fate));
            }
            id = if matches!(fate, Fate::Fold | Fate::Drop) { self.end(id) } else { id + 1 };
        }
        if !fates.is_empty() {
            self.apply(fates);
        }
    }

    /// Replaces the nodes with those that `write` builds from them. The text stays with the builder,
    /// so the old nodes come without it.
    pub fn rebuild(&mut self, write: impl FnOnce(&mut Self, &mut Builder)) {
        let mut source = Self { nodes: std::mem::take(&mut self.nodes), ..Self::default() };
        let mut out = Builder::new(std::mem::take(self));
        out.tree.nodes.reserve(source.nodes.len() + source.nodes.len() / 8);
        write(&mut source, &mut out);
        *self = out.finish();
    }

    /// Puts each run of siblings into a new node. Runs may nest but not overlap. An empty run
    /// would have no place, and is passed over.
    pub fn wrap(&mut self, mut runs: Vec<(Range<NodeId>, Node)>) {
        runs.retain(|(run, _)| !run.is_empty() && run.start > 0);
        if runs.is_empty() {
            return;
        }
        runs.sort_by_key(|(run, _)| (run.start, Reverse(run.end)));
        let mut runs = runs.into_iter().peekable();
        self.rebuild(|source, out| {
            let mut ends: Vec<NodeId> = Vec::new();
            for (id, node) in std::mem::take(&mut source.nodes).into_iter().enumerate() {
                while ends.pop_if(|end| *end <= id).is_some() {
                    out.close();
                }
                while let Some((run, wrapper)) = runs.next_if(|(run, _)| run.start == id) {
                    out.open(Node { document: node.document, ..wrapper });
                    ends.push(run.end);
                }
                ends.push(node.end as NodeId);
                out.open(node);
            }
        });
    }

    /// Puts the second of a node's two children first.
    pub fn swap_children(&mut self, id: NodeId) {
        let (first, second, end) = (id + 1, self.end(id + 1), self.end(id));
        for at in first..end {
            let moved = |index: u32| {
                if at < second {
                    index + (end - second) as u32
                } else {
                    index - (second - first) as u32
                }
            };
            let node = &mut self.nodes[at];
            node.end = moved(node.end);
            node.parent =
                if node.parent as NodeId == id { node.parent } else { moved(node.parent) };
        }
        self.nodes[first..end].rotate_left(second - first);
    }

    /// No loop over all nodes branches on their fates, which a processor could not predict.
    fn apply(&mut self, fates: Vec<(NodeId, Fate)>) {
        let count = self.nodes.len();
        let mut stays = vec![true; count];
        for (id, fate) in fates {
            stays[id] = fate == Fate::Fold;
            if fate != Fate::Splice {
                stays[self.descendants(id)].fill(false);
                continue;
            }
            let mut child = id + 1;
            while child < self.end(id) {
                self.nodes[child].parent = self.nodes[id].parent;
                child = self.end(child);
            }
        }
        // The new index for each old one, and the old index of each node that stays.
        let (mut places, mut kept) = (vec![0; count + 1], vec![0; count]);
        let mut length = 0;
        for (id, stays) in stays.into_iter().enumerate() {
            kept[length] = id as u32;
            length += usize::from(stays);
            places[id + 1] = length as u32;
        }
        let nodes = &mut self.nodes[..];
        for (to, &from) in kept[..length].iter().enumerate() {
            let node = &mut nodes[from as usize];
            (node.parent, node.end) = (places[node.parent as usize], places[node.end as usize]);
            if let Ok([to, from]) = nodes.get_disjoint_mut([to, from as usize]) {
                std::mem::swap(to, from);
            }
        }
        self.nodes.truncate(length);
    }
}
