//! Tells where the focus has moved.

use super::{LABEL, Report};
use crate::tree::{Flags, Node, NodeId, Role, Tree};
use crate::view::diff::changes::{Change, ChangeKind};

impl Report<'_> {
    pub fn focus(&mut self) {
        let (before, after) = (&self.old.tree, &self.new.tree);
        let focused = |tree: &Tree| {
            (1..tree.nodes.len()).rev().find(|&id| tree.nodes[id].has(Flags::FOCUSED))
        };
        // The n-th element of its kind, which outlives a re-render.
        let standing = |tree: &Tree, id: NodeId| {
            let is_twin = |&other: &NodeId| {
                tree.role(other) == tree.role(id) && tree.name(other) == tree.name(id)
            };
            (tree.role(id), tree.name(id).to_owned(), (0..id).filter(is_twin).count())
        };
        let (old, new) = (focused(before), focused(after));
        let is_same = |old: NodeId, new: NodeId| {
            before.identity(old).is_some_and(|it| Some(it) == after.identity(new))
        };
        let target = match (old, new) {
            (Some(old), Some(new))
                if is_same(old, new) || standing(before, old) == standing(after, new) =>
            {
                return;
            }
            (_, Some(new)) => new,
            // Focus that went with its element is told by the removal.
            (Some(old), None)
                if (1..after.nodes.len())
                    .any(|id| after.role(id) == before.role(old) && is_same(old, id)) =>
            {
                0
            }
            (_, None) => return,
        };
        let label = |tree: &Tree, id: Option<NodeId>| id.map(|id| tree.label(id, LABEL));
        let change =
            Change::at(ChangeKind::Focus, after, target, label(before, old), label(after, new));
        let shown_by = match self.out.tree.nodes.iter().position(|node| node.has(Flags::FOCUSED)) {
            Some(shown) => shown,
            // That a click gave its target the focus is worth a line only if nothing else happened.
            None if self.targets.is_some()
                && !self.changes.is_empty()
                && (target == 0 || self.is_target(target)) =>
            {
                return;
            }
            None => {
                self.leave();
                let id = self.out.open(Node::new(Role::Focus));
                let context = self.out.open_context(after, target);
                self.out.tree.nodes[context].flags -= Flags::CONTEXT;
                id
            }
        };
        self.note(shown_by, [change]);
    }
}
