//! Writes edits as a tree that reads well alone, each placed by a ref.

use std::ops::Range;

use super::changes::{self, Change, ChangeKind, LONGEST_TEXT};
use super::hunks::{Hunk, Line, hunks};
use super::matching::{Edit, Slot};
use crate::page::Page;
use crate::text;
use crate::tree::{Builder, Detail, Flags, Node, NodeId, Role, Tree, rounded};
use crate::view::rows::{RowCut, header_row};

/// A removal of more tokens than this is one line.
const SMALL_REMOVAL: usize = 40;
/// A changed line up to this many bytes is shown whole.
const SHORT_LINE: usize = 100;
/// The text kept on each side of changed words.
const MARGIN: usize = 32;
const LABEL: usize = 60;

/// The view's tree, and each change with the node that shows it.
pub(super) fn report(
    old: &Page,
    new: &Page,
    edits: &[Edit],
    detail: Detail,
) -> (Tree, Vec<(NodeId, Change)>) {
    let out = Builder::view(&new.tree, Role::Changes);
    let mut report = Report { old, new, detail, out, changes: Vec::new(), place: None };
    let is_one_run = |one: &Edit, next: &Edit| match (*one, *next) {
        (Edit::Remove { slot, .. }, Edit::Remove { slot: other, .. }) => slot == other,
        (Edit::Insert { slot, .. }, Edit::Insert { slot: other, .. }) => {
            slot.new_parent == other.new_parent && slot.index + 1 == other.index
        }
        _ => false,
    };
    for run in edits.chunk_by(is_one_run) {
        let nodes = run.iter().map(|edit| match *edit {
            Edit::Remove { old, .. } => old,
            Edit::Insert { new, .. }
            | Edit::Move { new, .. }
            | Edit::Rewrite { new, .. }
            | Edit::Relabel { new, .. } => new,
        });
        match run[0] {
            Edit::Insert { slot, .. } => report.added(&nodes.collect::<Vec<_>>(), slot),
            Edit::Remove { slot, .. } => report.removed(&nodes.collect::<Vec<_>>(), slot),
            Edit::Move { new, slot, .. } => report.moved(new, slot),
            Edit::Rewrite { old, new } => report.rewritten(old, new),
            Edit::Relabel { old, new } => report.relabelled(old, new),
        }
    }
    report.focus();
    (report.out.finish(), report.changes)
}

struct Report<'a> {
    old: &'a Page,
    new: &'a Page,
    detail: Detail,
    out: Builder,
    changes: Vec<(NodeId, Change)>,
    /// The place whose path is open in `out`.
    place: Option<NodeId>,
}

impl Report<'_> {
    /// Opens the path to a place. A change that brings no ref of its own `needs_ref`.
    fn enter(&mut self, place: NodeId, position: &str, needs_ref: bool) {
        if self.place == Some(place) && position.is_empty() && (self.out.depth() > 1 || !needs_ref)
        {
            return;
        }
        while self.out.depth() > 1 {
            self.out.close();
        }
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
            self.out.copy(tree, id);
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

    fn relabelled(&mut self, old: NodeId, new: NodeId) {
        let tree = &self.new.tree;
        let changes = changes::between(&self.old.tree, old, tree, new, self.detail);
        self.enter(self.new.place(new), "", false);
        let shown_by = self.out.open(Node::new(Role::Changed));
        let entry = self.out.entry(tree, new, LONGEST_TEXT);
        self.out.leaf(entry);
        self.close_change(shown_by, changes, None);
    }

    /// Ends a changed block with what was there before, with `old_text` for all changes of text.
    fn close_change(&mut self, shown_by: NodeId, changes: Vec<Change>, old_text: Option<String>) {
        let before = |change: &Change| match (change.kind, change.before.as_deref()) {
            (ChangeKind::Replaced, _) => Some("another element".to_owned()),
            (ChangeKind::Text, _) if old_text.is_some() => old_text.clone(),
            (ChangeKind::Value, Some("")) => Some("empty".to_owned()),
            (_, None | Some("")) => None,
            (_, Some(before)) => Some(text::shorten(before, SHORT_LINE).into_owned()),
        };
        let mut was: Vec<String> = changes.iter().filter_map(before).collect();
        was.dedup();
        if !was.is_empty() {
            self.out.text(Role::Was, &text::shorten(&was.join("; "), 2 * SHORT_LINE));
        }
        self.out.close();
        self.note(shown_by, changes);
    }

    fn rewritten(&mut self, old: NodeId, new: NodeId) {
        let (before, after) = (Line::new(&self.old.tree, old), Line::new(&self.new.tree, new));
        let tree = after.tree;
        let item = tree
            .ancestors(new)
            .find(|&outer| tree.role(outer).is_item() && tree.nodes[outer].ref_number != 0);
        let place = item.unwrap_or(0).max(self.new.place(new));
        self.enter(place, "", tree.nodes[new].ref_number == 0);

        let whole = Hunk { old: 0..before.flat.text.len(), new: 0..after.flat.text.len() };
        let mut found = if whole.new.len() > SHORT_LINE {
            hunks(&before, &after, self.detail)
        } else {
            Vec::new()
        };
        let shown: usize = found.iter().map(|hunk| hunk.new.len() + 2 * MARGIN).sum();
        if found.is_empty() || shown >= whole.new.len() {
            found = vec![whole];
        }
        for hunk in found {
            self.write_hunk(&before, &after, &hunk);
        }
    }

    fn write_hunk(&mut self, before: &Line, after: &Line, hunk: &Hunk) {
        let (tree, id, flat) = (after.tree, after.id, &after.flat);
        let is_whole = hunk.new.len() == flat.text.len();
        let cut = (!is_whole && tree.is_flat_row(id))
            .then(|| RowCut::new(tree, flat, id, std::slice::from_ref(&hunk.new), &[]));
        if let Some(cut) = cut.as_ref().filter(|cut| !cut.is_whole) {
            header_row(tree, id).inspect(|&header| cut.write_header(tree, header, &mut self.out));
        }
        let shown_by = self.out.open(Node::new(Role::Changed));
        match cut {
            Some(cut) => _ = cut.write(tree, flat, &mut self.out),
            None if is_whole => self.out.copy(tree, id),
            None => {
                let window = flat.around(hunk.new.clone(), MARGIN, 0..flat.text.len());
                flat.copy_window(tree, id, &window, &mut self.out);
            }
        }
        let copy = &mut self.out.tree.nodes[shown_by + 1..];
        if copy[0].ref_number != 0
            && !(is_whole && copy.iter().any(|node| node.has(Flags::SHOWS_REF)))
        {
            copy[0].flags |= Flags::SHOWS_REF;
        }
        let changes = self.changes_in(before, after, hunk);
        self.close_change(shown_by, changes, before.quote(hunk.old.clone()));
    }

    /// Node by node where the line kept its shape and only short things differ, else as words.
    fn changes_in(&self, before: &Line, after: &Line, hunk: &Hunk) -> Vec<Change> {
        let nodes = |line: &Line, span: &Range<usize>| {
            let is_whole = span.len() == line.flat.text.len();
            let first =
                if is_whole { line.id } else { line.flat.node_at(span.start.saturating_sub(1)) };
            first..if is_whole { line.tree.end(line.id) } else { line.flat.node_at(span.end) + 1 }
        };
        let (olds, news) = (nodes(before, &hunk.old), nodes(after, &hunk.new));
        let is_comparable = |(old, new): (NodeId, NodeId)| {
            let is_brief = |was: &str, is: &str| was == is || was.len().max(is.len()) <= SHORT_LINE;
            before.tree.role(old) == after.tree.role(new)
                && is_brief(before.tree.name(old), after.tree.name(new))
                && is_brief(before.tree.value(old), after.tree.value(new))
        };
        let pairs = olds.clone().zip(news.clone());
        let mut changes = Vec::new();
        if olds.len() == news.len() && pairs.clone().all(is_comparable) {
            // A select's value already says which option is chosen.
            let is_telling = |change: &Change| {
                change.role != Role::Option.word() || change.kind != ChangeKind::State
            };
            changes.extend(pairs.flat_map(|(old, new)| {
                changes::between(before.tree, old, after.tree, new, self.detail)
            }));
            if changes.iter().any(|change| change.kind == ChangeKind::Value) {
                changes.retain(is_telling);
            }
        }
        if changes.is_empty() {
            let id = after.flat.node_at(hunk.new.start);
            let is_value = after.tree.role(id).is_field()
                && hunk.new.end > after.flat.start(id) + after.tree.name(id).len();
            let (kind, id) =
                if is_value { (ChangeKind::Value, id) } else { (ChangeKind::Text, after.id) };
            let words =
                |line: &Line, span: &Range<usize>| Some(line.flat.text[span.clone()].to_owned());
            let (was, is) =
                (words(before, &hunk.old).filter(|was| !was.is_empty()), words(after, &hunk.new));
            changes.push(Change::at(kind, after.tree, id, was, is));
        }
        changes
    }

    fn focus(&mut self) {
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
        let shown_by =
            self.out.tree.nodes.iter().position(|node| node.has(Flags::FOCUSED)).unwrap_or_else(
                || {
                    while self.out.depth() > 1 {
                        self.out.close();
                    }
                    let id = self.out.open(Node::new(Role::Focus));
                    let context = self.out.open_context(after, target);
                    self.out.tree.nodes[context].flags -= Flags::CONTEXT;
                    id
                },
            );
        self.note(shown_by, [change]);
    }
}
