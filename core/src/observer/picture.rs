//! The page as the agent knows it: each part as it was last shown, by whichever view.

use std::collections::HashMap;
use std::sync::Arc;

use super::ledger::RefSet;
use crate::page::Page;
use crate::tree::{Builder, Detail, Flags, NodeId, Role, Tree, hash_text};
use crate::view::diff::{Edit, edits};
use crate::view::seen::{self, Seen};

/// A page of fewer nodes is cheap to show again after a dialog.
const SMALLEST_COVERED: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Picture {
    page: Arc<Page>,
    /// Blocks that had changed when a view left them out or cut them. The agent may have concluded
    /// anything about those, so the next diff tells them even if they have changed back.
    pub unsure: RefSet,
    /// The page as it was known when a dialog or menu took it out of the tree.
    covered: Option<Arc<Page>>,
}

impl Picture {
    pub fn of(page: &Arc<Page>) -> Self {
        Self { page: Arc::clone(page), unsure: RefSet::default(), covered: None }
    }

    pub fn page(&self) -> &Page {
        self.page.folded()
    }

    /// The page, also while a dialog has taken it out of the tree.
    pub fn whole_page(&self) -> &Page {
        self.covered.as_ref().unwrap_or(&self.page).folded()
    }

    /// The picture once the whole of `latest` has been told.
    pub fn moved_on(&self, latest: &Arc<Page>) -> Self {
        let tree = &latest.folded().tree;
        let is_pop_up =
            |id| tree.role(id).is_dialog() || matches!(tree.role(id), Role::Menu | Role::Listbox);
        let is_covered = |page: &Arc<Page>| {
            page.tree.nodes.len() >= SMALLEST_COVERED && !is_mostly_in(page.folded(), latest)
        };
        let covered = (0..tree.nodes.len()).any(is_pop_up).then(|| {
            [self.covered.as_ref(), Some(&self.page)]
                .into_iter()
                .flatten()
                .find(|it| is_covered(it))
        });
        let covered = covered.flatten().cloned();
        let mut unsure = covered.as_ref().map(|_| self.unsure.clone()).unwrap_or_default();
        unsure.retain(|&number| latest.node_of(number).is_none());
        Self { covered, unsure, page: Arc::clone(latest) }
    }

    /// Whether most of the known page is missing from this one.
    pub fn is_covered_in(&self, latest: &Page) -> bool {
        !is_mostly_in(self.whole_page(), latest)
    }

    /// The page that a diff to `latest` starts from, and whether it is back from behind a dialog.
    pub fn base(&self, latest: &Page) -> (Arc<Page>, bool) {
        self.uncovered(latest).map_or((Arc::clone(&self.page), false), |it| (Arc::new(it), true))
    }

    /// If the page has come back from behind a dialog: that page, with the dialog on it.
    fn uncovered(&self, latest: &Page) -> Option<Page> {
        let covered = self.covered.as_ref()?.folded();
        if !is_mostly_in(covered, latest) {
            return None;
        }
        let (tree, top) = (&covered.tree, &self.page().tree);
        let mut out = start(&latest.tree);
        let root = out.adopt(top, 0);
        out.open(root);
        let is_added = |&id: &NodeId| covered.node_of(top.nodes[id].ref_number).is_none();
        top.children(0).filter(is_added).for_each(|id| out.copy(top, id));
        tree.children(0).for_each(|id| out.copy(tree, id));
        Some(Page::new(out.finish(), latest.next_ref))
    }

    /// Takes in what a view has shown of `latest`. `printed` are the refs in its text.
    pub fn take_in(&mut self, latest: &Arc<Page>, seen: &Seen, printed: &RefSet) {
        if matches!(seen, Seen::Page) {
            *self = self.moved_on(latest);
            return;
        }
        if Arc::ptr_eq(&self.page, latest) {
            return;
        }
        if let Some(uncovered) = self.uncovered(latest) {
            (self.page, self.covered) = (Arc::new(uncovered), None);
        }
        let (old, new) = (&self.page.folded().tree, &latest.folded().tree);
        let contents = seen::contents(new, new.subtree(0));
        let is_whole: Vec<bool> = contents.into_iter().map(|hash| seen.has(hash)).collect();
        // The next diff may tell that a row has gone, whose record was just shown under another
        // ref. So the new rows beside it are told again.
        let thinned = lists_with_lost_rows(self.page.folded(), latest);
        for id in (0..new.nodes.len()).filter(|&id| is_whole[id]) {
            let (number, list) = (new.nodes[id].ref_number, new.parent(id));
            if is_whole[list] || !thinned.contains(&new.nodes[list].ref_number) {
                self.unsure.remove(&number);
            } else if self.page.node_of(number).is_none() {
                self.unsure.extend(new.number(id));
            }
        }
        let mut merge = Merge {
            old,
            new,
            is_whole,
            printed,
            unsure: &mut self.unsure,
            fates: HashMap::new(),
            arrivals: HashMap::new(),
            out: start(new),
        };
        for edit in edits(old, new, Detail { urls: false, refs: true }) {
            merge.weigh(edit, seen);
        }
        merge.write(0);
        let mut tree = merge.out.finish();
        let focus = new.nodes.iter().rfind(|node| node.has(Flags::FOCUSED));
        if let Some(focus) = focus.filter(|node| printed.contains(&node.ref_number)) {
            for node in &mut tree.nodes {
                node.flags.set(Flags::FOCUSED, node.ref_number == focus.ref_number);
            }
        }
        self.page = Arc::new(Page::new(tree, latest.next_ref));
    }
}

/// A tree of pieces of pages of one document, which are folded already.
fn start(latest: &Tree) -> Builder {
    let documents = latest.documents.clone();
    Builder::new(Tree { documents, ref_style: latest.ref_style, ..Tree::default() })
}

fn lists_with_lost_rows(known: &Page, latest: &Page) -> RefSet {
    let tree = &known.tree;
    let is_lost = |&id: &NodeId| tree.number(id).is_some_and(|it| latest.node_of(it).is_none());
    let rows = (1..tree.nodes.len()).filter(|&id| tree.is_record(id)).filter(is_lost);
    rows.filter_map(|id| tree.number(tree.parent(id))).collect()
}

/// Whether most elements with a printed ref are in another page, perhaps redrawn with new refs.
fn is_mostly_in(page: &Page, other: &Page) -> bool {
    let with_refs = |tree: &Tree| {
        (1..tree.nodes.len()).filter(|&id| tree.nodes[id].has(Flags::SHOWS_REF)).collect::<Vec<_>>()
    };
    let key = |tree: &Tree, id: NodeId| hash_text(tree.role(id) as u64, tree.name(id));
    // A dialog's one button may have the name of a button in each row.
    let mut names: HashMap<u64, usize> = HashMap::new();
    with_refs(&other.tree)
        .into_iter()
        .for_each(|id| *names.entry(key(&other.tree, id)).or_default() += 1);
    let (tree, all) = (&page.tree, with_refs(&page.tree));
    let is_kept = |&&id: &&NodeId| {
        let namesake =
            names.get_mut(&key(tree, id)).filter(|left| **left > 0).map(|left| *left -= 1);
        namesake.is_some() || other.node_of(tree.nodes[id].ref_number).is_some()
    };
    2 * all.iter().filter(is_kept).count() >= all.len()
}

/// What becomes of an old node.
#[derive(Clone, Copy)]
enum Fate {
    Replaced(NodeId),
    Relabelled(NodeId),
    /// It is gone or elsewhere, but the agent does not know.
    Lingers,
}

struct Merge<'a> {
    old: &'a Tree,
    new: &'a Tree,
    /// For each new node, whether the view showed all of it.
    is_whole: Vec<bool>,
    printed: &'a RefSet,
    unsure: &'a mut RefSet,
    fates: HashMap<NodeId, Fate>,
    /// For an old parent: each new child's index, and the child if it was added.
    arrivals: HashMap<NodeId, Vec<(usize, Option<NodeId>)>>,
    out: Builder,
}

impl Merge<'_> {
    fn weigh(&mut self, edit: Edit, seen: &Seen) {
        let (old, fate) = match edit {
            Edit::Insert { slot, .. } | Edit::Remove { slot, .. } | Edit::Move { slot, .. }
                if self.is_whole[slot.new_parent] =>
            {
                (slot.old_parent, Fate::Replaced(slot.new_parent))
            }
            Edit::Insert { new, slot } => {
                let arrivals = self.arrivals.entry(slot.old_parent).or_default();
                return arrivals.push((slot.index, Some(new)));
            }
            Edit::Move { old, slot, .. } => {
                self.arrivals.entry(slot.old_parent).or_default().push((slot.index, None));
                self.unsure.insert(self.old.nodes[slot.old_parent].ref_number);
                (old, Fate::Lingers)
            }
            Edit::Remove { old, .. } => {
                self.unsure.insert(self.old.nodes[old].ref_number);
                (old, Fate::Lingers)
            }
            // To see another record in a row's place is not to know that the old one has gone.
            Edit::Rewrite { old, new } if self.is_other_record(old, new) => {
                let parent = self.new.parent(new);
                let index = self.new.children(parent).take_while(|&it| it != new).count();
                self.arrivals.entry(self.old.parent(old)).or_default().push((index, Some(new)));
                (old, Fate::Lingers)
            }
            Edit::Rewrite { old, new } | Edit::Relabel { old, new } if self.is_whole[new] => {
                (old, Fate::Replaced(new))
            }
            Edit::Relabel { old, new } if seen.has(seen::head(self.new, new)) => {
                (old, Fate::Relabelled(new))
            }
            Edit::Rewrite { new, .. } | Edit::Relabel { new, .. } => {
                let mut outwards = std::iter::once(new).chain(self.new.ancestors(new));
                let number = outwards.find_map(|id| self.new.number(id));
                return self.unsure.extend(number);
            }
        };
        self.fates.insert(old, fate);
    }

    fn is_shown(&self, id: NodeId) -> bool {
        let is_printed = |it: NodeId| self.printed.contains(&self.new.nodes[it].ref_number);
        self.new.subtree(id).any(|it| self.is_whole[it] || is_printed(it))
    }

    fn is_other_record(&self, old: NodeId, new: NodeId) -> bool {
        let is_kept = |number| self.new.subtree(new).any(|id| self.new.number(id) == Some(number));
        self.is_shown(new)
            && !self.is_whole[self.new.parent(new)]
            && self.new.is_record(new)
            && self.new.number(new).is_some()
            && !self.old.subtree(old).filter_map(|id| self.old.number(id)).any(is_kept)
    }

    fn write(&mut self, id: NodeId) {
        let (old, new) = (self.old, self.new);
        let node = match self.fates.get(&id) {
            Some(&Fate::Replaced(by)) => return self.out.copy(new, by),
            Some(&Fate::Relabelled(as_)) => self.out.adopt(new, as_),
            _ => self.out.adopt(old, id),
        };
        self.out.open(node);
        let mut arrivals = self.arrivals.remove(&id).unwrap_or_default().into_iter().peekable();
        let mut index = 0;
        for child in old.children(id) {
            while let Some((_, added)) = arrivals.next_if(|&(at, _)| at <= index) {
                added.inspect(|&added| self.write_added(added));
                index += 1;
            }
            index += usize::from(!matches!(self.fates.get(&child), Some(Fate::Lingers)));
            self.write(child);
        }
        arrivals.filter_map(|(_, added)| added).for_each(|added| self.write_added(added));
        self.out.close();
    }

    /// As much of a new block as the view has shown. The next diff adds the rest.
    fn write_added(&mut self, id: NodeId) {
        let new = self.new;
        if !self.is_shown(id) {
            return;
        }
        if self.is_whole[id] || new.is_unit(id) {
            self.unsure.extend(new.number(id).filter(|_| !self.is_whole[id]));
            return self.out.copy(new, id);
        }
        let node = self.out.adopt(new, id);
        self.out.open(node);
        new.children(id).for_each(|child| self.write_added(child));
        self.out.close();
    }
}
