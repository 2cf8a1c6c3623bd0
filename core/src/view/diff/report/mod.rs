//! Writes edits as a tree that reads well alone, each placed by a ref.

mod changed;
mod focus;

use std::collections::HashSet;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::changes::{Change, ChangeKind, LONGEST_TEXT};
use super::matching::{Edit, Slot};
use crate::error::Result;
use crate::options::Output;
use crate::page::Page;
use crate::text::{self, ELLIPSIS};
use crate::tree::{Builder, Detail, Flags, Node, NodeId, Role, rounded};
use crate::view::{View, ViewKind, budget};

/// A removal of more tokens than this is one line.
const SMALL_REMOVAL: usize = 40;
const LABEL: usize = 60;

pub(super) struct Report<'a> {
    old: &'a Page,
    new: &'a Page,
    detail: Detail,
    out: Builder,
    /// Each change, with the node that shows it.
    changes: Vec<(NodeId, Change)>,
    /// The place whose path is open in `out`.
    place: Option<NodeId>,
    /// About how many tokens of one added block are shown.
    pub allowance: usize,
    /// The refs that the agent has just acted on. It knows that they were empty, and have the focus.
    pub targets: Option<&'a HashSet<u32, RandomState>>,
}

impl<'a> Report<'a> {
    pub fn new(old: &'a Page, new: &'a Page, detail: Detail) -> Self {
        let (out, changes) = (Builder::view(&new.tree, Role::Changes), Vec::new());
        Self { old, new, detail, out, changes, place: None, allowance: usize::MAX, targets: None }
    }

    pub fn edits(&mut self, edits: &[Edit]) {
        let is_one_run = |one: &Edit, next: &Edit| match (*one, *next) {
            (Edit::Remove { slot, .. }, Edit::Remove { slot: other, .. }) => slot == other,
            (Edit::Insert { slot, .. }, Edit::Insert { slot: other, .. }) => {
                slot.new_parent == other.new_parent && slot.index + 1 == other.index
            }
            _ => false,
        };
        for run in edits.chunk_by(is_one_run) {
            let nodes = run.iter().filter_map(|edit| match *edit {
                Edit::Remove { old, .. } => Some(old),
                _ => edit.new_node(),
            });
            match run[0] {
                Edit::Insert { slot, .. } => self.added(&nodes.collect::<Vec<_>>(), slot),
                Edit::Remove { slot, .. } => self.removed(&nodes.collect::<Vec<_>>(), slot),
                Edit::Move { new, slot, .. } => self.moved(new, slot),
                Edit::Rewrite { old, new } => self.rewritten(old, new),
                Edit::Relabel { old, new } => self.relabelled(old, new),
            }
        }
    }

    /// A line that belongs to no place.
    pub fn notice(&mut self, line: &str) {
        self.leave();
        self.place = None;
        self.out.text(Role::Notice, line);
    }

    /// A line that stands for many changes in a container.
    pub fn sum(&mut self, holder: NodeId, line: String) {
        let tree = &self.new.tree;
        let place = if tree.number(holder).is_some() { holder } else { self.new.place(holder) };
        self.enter(place, "", true);
        let shown_by = self.out.text(Role::Notice, &format!("{ELLIPSIS} {line}"));
        self.note(shown_by, [Change::at(ChangeKind::Text, tree, place, None, Some(line))]);
    }

    pub fn into_view(mut self, output: Output) -> Result<View> {
        let is_empty = self.out.tree.nodes.len() == 1;
        if is_empty {
            self.notice("unchanged");
        }
        let kind = if is_empty { ViewKind::Unchanged } else { ViewKind::Diff };
        let budget::Fitted { mut view, nodes } =
            budget::fit(kind, self.new, &self.out.finish(), output)?;
        let shown = self.changes.into_iter().filter(|(id, _)| nodes.contains(id));
        view.changes = shown.map(|(_, change)| change).collect();
        Ok(view)
    }

    fn leave(&mut self) {
        while self.out.depth() > 1 {
            self.out.close();
        }
    }

    fn is_target(&self, id: NodeId) -> bool {
        self.targets.is_some_and(|it| it.contains(&self.new.tree.nodes[id].ref_number))
    }

    /// Copies a block of the new page, or its start and the size of the rest.
    fn copy_within(&mut self, id: NodeId, allowance: usize) {
        let (tree, sizes) = (&self.new.tree, self.new.sizes());
        let size = sizes.tokens(tree.subtree(id));
        if size <= allowance {
            return self.out.copy(tree, id);
        }
        if tree.is_unit(id) {
            let mut entry = self.out.entry(tree, id, LONGEST_TEXT);
            if entry.name.is_empty() && !tree.role(id).is_field() {
                entry.name = self.out.tree.store(&tree.words(tree.subtree(id), LONGEST_TEXT));
            }
            self.out.leaf(entry.hiding(size));
            return;
        }
        let entry = self.out.entry(tree, id, LABEL);
        self.out.open(entry);
        for child in tree.children(id) {
            let left = allowance.saturating_sub(sizes.tokens(id..child));
            if left < SMALL_REMOVAL && left < sizes.tokens(tree.subtree(child)) {
                let rest = rounded(sizes.tokens(child..tree.end(id)));
                self.out.text(Role::Notice, &format!("{ELLIPSIS} ~{rest} more tokens"));
                break;
            }
            self.copy_within(child, left);
        }
        self.out.close();
    }

    /// Opens the path to a place. A change that brings no ref of its own `needs_ref`.
    fn enter(&mut self, place: NodeId, position: &str, needs_ref: bool) {
        if self.place == Some(place) && position.is_empty() && (self.out.depth() > 1 || !needs_ref)
        {
            return;
        }
        self.leave();
        let mut path = self.new.path(place);
        // Lines without a path would seem to belong to the path before them.
        if path.is_empty() && (needs_ref || self.place.is_some()) {
            path.push(0);
        }
        let innermost = path.into_iter().map(|id| self.out.open_context(&self.new.tree, id)).last();
        if let Some(context) = innermost {
            self.out.tree.nodes[context].value = self.out.tree.store(position);
        }
        self.place = Some(place);
    }

    /// The list, table or section that a slot lies in.
    fn place_of(&self, slot: Slot) -> NodeId {
        let tree = &self.new.tree;
        match slot.after {
            Some(after) if tree.role(after) == Role::Heading => after,
            Some(after) if self.new.place(after) > slot.new_parent => self.new.place(after),
            _ if tree.nodes[slot.new_parent].ref_number != 0 => slot.new_parent,
            _ => self.new.place(slot.new_parent),
        }
    }

    /// Opens the path to where `nodes` now stand, and says where in it.
    fn enter_at(&mut self, slot: Slot, nodes: Range<NodeId>) {
        let tree = &self.new.tree;
        let place = self.place_of(slot);
        let position = match slot.after {
            None if nodes.end == tree.end(slot.new_parent) => String::new(),
            after if after.is_none_or(|after| after == place) => "at the start".to_owned(),
            _ if nodes.end == tree.end(place) => "at the end".to_owned(),
            after => {
                let before = after.unwrap_or(place)..nodes.start;
                let printed = before
                    .clone()
                    .rev()
                    .take(LABEL)
                    .find(|&id| tree.nodes[id].has(Flags::SHOWS_REF));
                let reference = tree.reference(printed.unwrap_or(before.start));
                reference.map(|reference| format!("after {reference}")).unwrap_or_default()
            }
        };
        self.enter(place, &position, true);
    }

    fn note(&mut self, shown_by: NodeId, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes.into_iter().map(|change| (shown_by, change)));
    }

    fn added(&mut self, nodes: &[NodeId], slot: Slot) {
        let tree = &self.new.tree;
        self.enter_at(slot, nodes[0]..tree.end(nodes[nodes.len() - 1]));
        self.out.open(Node::new(Role::Added));
        for &id in nodes {
            let words = tree.words(tree.subtree(id), LONGEST_TEXT);
            self.note(
                self.out.tree.nodes.len(),
                [Change::at(ChangeKind::Added, tree, id, None, Some(words))],
            );
            self.copy_within(id, self.allowance);
        }
        self.out.close();
    }

    fn removed(&mut self, nodes: &[NodeId], slot: Slot) {
        let tree = &self.old.tree;
        let place = self.place_of(slot);
        // Words say which block went; a lone button could be any of its twins.
        if nodes.iter().all(|&id| tree.role(id).is_control()) {
            let gap = slot.after.map_or(slot.new_parent + 1, |after| self.new.tree.end(after));
            self.enter_at(slot, gap..gap);
        } else {
            self.enter(place, "", true);
        }
        let first = self.out.open(Node::new(Role::Removed));
        for &id in nodes {
            let words = tree.words(tree.subtree(id), LONGEST_TEXT);
            let change = Change::at(ChangeKind::Removed, &self.new.tree, place, Some(words), None);
            self.note(first, [Change { role: tree.nodes[id].role_word().to_owned(), ..change }]);
        }
        let tokens: usize = nodes.iter().map(|&id| self.old.sizes().tokens(tree.subtree(id))).sum();
        if tokens <= SMALL_REMOVAL {
            nodes.iter().for_each(|&id| self.out.copy(tree, id));
            // These refs have ended, or mean something else in the later page.
            for node in &mut self.out.tree.nodes[first..] {
                node.flags -= Flags::SHOWS_REF | Flags::FOCUSED;
            }
        } else {
            let role = tree.nodes[nodes[0]].role_word();
            let is_uniform = nodes.iter().all(|&id| tree.role(id) == tree.role(nodes[0]));
            let what = text::counted(
                nodes.len(),
                role,
                &if is_uniform { format!("{role}s") } else { "blocks".to_owned() },
            );
            let opening = tree.words(nodes[0]..tree.end(nodes[nodes.len() - 1]), LABEL);
            self.out.text(Role::Notice, &format!("{what}, ~{} tokens: {opening}", rounded(tokens)));
        }
        self.out.close();
    }

    fn moved(&mut self, id: NodeId, slot: Slot) {
        let tree = &self.new.tree;
        self.enter_at(slot, tree.subtree(id));
        let shown_by = self.out.open(Node::new(Role::Moved));
        let words = tree.words(tree.subtree(id), LABEL);
        let mut entry = self.out.entry(tree, id, LABEL);
        if entry.name.is_empty() && !tree.role(id).is_field() {
            entry.name = self.out.tree.store(&words);
        }
        self.out.leaf(entry);
        self.out.close();
        self.note(shown_by, [Change::at(ChangeKind::Moved, tree, id, None, Some(words))]);
    }
}
