//! Folds a header, menu or footer that the agent has just seen on the page before.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::ledger::RefSet;
use crate::page::Page;
use crate::text;
use crate::tree::{Builder, Class, Detail, Flags, Node, NodeId, Role, Tree, hash_text};

/// A landmark of fewer tokens saves too little to be worth a look inside.
const SMALLEST: usize = 50;
/// At most one thing in so many may be new, and one in so many unseen on the page before.
const NEW_SHARE: usize = 4;
const LONGEST_LIST: usize = 80;
/// Only so many landmarks of each page are compared, each with each.
const MOST_LANDMARKS: usize = 32;

type Hashes = HashSet<u64, RandomState>;

/// Which landmarks may be folded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Page,
    /// An outline gives the others a line anyway, with their true size.
    Screen,
}

/// The page with its familiar landmarks folded, and the refs in those.
pub(super) fn fold(
    before: &Page,
    printed: &RefSet,
    page: &Page,
    reach: Reach,
) -> Option<(Page, RefSet)> {
    let (old, page) = (&before.tree, page.folded());
    let was_seen = |&id: &NodeId| {
        let refs = old.descendants(id).filter(|&it| old.nodes[it].has(Flags::SHOWS_REF));
        let unseen = refs.clone().filter(|&it| !printed.contains(&old.nodes[it].ref_number));
        NEW_SHARE * unseen.count() <= refs.count()
    };
    let known = landmarks(old).filter(was_seen).map(|id| {
        (id, atoms(old, id).map(|it| old.own_hash(it, Detail::default())).collect::<Hashes>())
    });
    let tree = &page.tree;
    let documents = tree.documents.clone();
    let out = Builder::new(Tree { documents, ref_style: tree.ref_style, ..Tree::default() });
    let candidates = landmarks(tree).filter(|&id| reach == Reach::Page || is_on_screen(tree, id));
    let (known, candidates) = (known.collect(), candidates.collect());
    let mut folder = Folder { old, known, page, candidates, out, folded: RefSet::default() };
    if folder.known.is_empty() {
        return None;
    }
    folder.copy(0);
    let Folder { out, folded, .. } = folder;
    (!folded.is_empty()).then(|| (Page::new(out.finish(), page.next_ref), folded))
}

fn landmarks(tree: &Tree) -> impl Iterator<Item = NodeId> {
    use Role::*;
    let is_frame =
        |&id: &NodeId| matches!(tree.role(id), Banner | Navigation | Complementary | ContentInfo);
    (1..tree.nodes.len()).filter(is_frame).filter(|&id| !tree.is_leaf(id)).take(MOST_LANDMARKS)
}

fn is_on_screen(tree: &Tree, id: NodeId) -> bool {
    tree.subtree(id).any(|it| tree.nodes[it].has(Flags::ON_SCREEN))
}

/// The controls and texts in a block.
fn atoms(tree: &Tree, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
    let is_atom = |&it: &NodeId| {
        (tree.is_leaf(it) || tree.role(it).is_control()) && !tree.nodes[it].has(Flags::BY_LABEL)
    };
    tree.descendants(id).filter(is_atom)
}

struct Folder<'a> {
    old: &'a Tree,
    known: Vec<(NodeId, Hashes)>,
    page: &'a Page,
    candidates: Vec<NodeId>,
    out: Builder,
    folded: RefSet,
}

impl Folder<'_> {
    fn copy(&mut self, id: NodeId) {
        let tree = &self.page.tree;
        let node = self.out.adopt(tree, id);
        self.out.open(node);
        // A header around one menu says less than that menu's own line.
        let wraps_one = !tree.is_leaf(id)
            && tree.end(id + 1) == tree.end(id)
            && self.candidates.contains(&(id + 1));
        match self.forebear(id).filter(|_| !wraps_one) {
            Some((old, new)) => self.write_folded(old, id, &new),
            None => tree.children(id).for_each(|child| self.copy(child)),
        }
        self.out.close();
    }

    /// The landmark on the page before that this one repeats, and what is new in this one.
    fn forebear(&self, id: NodeId) -> Option<(NodeId, Vec<NodeId>)> {
        let tree = &self.page.tree;
        if tree.role(id).class() != Class::Landmark
            || !self.candidates.contains(&id)
            || self.page.sizes().tokens(tree.subtree(id)) < SMALLEST
        {
            return None;
        }
        let hashes: Vec<_> =
            atoms(tree, id).map(|it| (it, tree.own_hash(it, Detail::default()))).collect();
        let is_kin = |old: NodeId| {
            self.old.role(old) == tree.role(id) && self.old.name(old) == tree.name(id)
        };
        let rivals = self.known.iter().filter(|(old, _)| is_kin(*old)).map(|(old, known)| {
            let new = hashes.iter().filter(|(_, hash)| !known.contains(hash)).map(|&(it, _)| it);
            (*old, new.collect::<Vec<_>>(), known.len().abs_diff(hashes.len()))
        });
        let (old, new, _) = rivals.min_by_key(|(_, new, gap)| (new.len(), *gap))?;
        (NEW_SHARE * new.len() <= hashes.len()).then_some((old, new))
    }

    fn write_folded(&mut self, old: NodeId, id: NodeId, new: &[NodeId]) {
        let (before, tree) = (self.old, &self.page.tree);
        let key = |tree: &Tree, id: NodeId| hash_text(tree.role(id) as u64, tree.name(id));
        let names: Hashes = atoms(tree, id).map(|it| key(tree, it)).collect();
        let gone = atoms(before, old).filter(|&it| !names.contains(&key(before, it)));
        let gone: Vec<&str> = gone.map(|it| before.name(it)).filter(|it| !it.is_empty()).collect();
        let mut line = "as on the page before".to_owned();
        if !gone.is_empty() {
            line.extend([", without ", &text::shorten(&gone.join(", "), LONGEST_LIST)]);
        }
        if !new.is_empty() {
            line += "; now with ";
        }
        let flags = if is_on_screen(tree, id) { Flags::ON_SCREEN } else { Flags::empty() };
        let name = self.out.tree.store(&line);
        self.out.leaf(Node { flags, ..Node::named(Role::Text, name) });
        for &atom in new {
            if tree.is_inline(atom) {
                self.out.copy(tree, atom);
            } else {
                let entry = self.out.entry(tree, atom, LONGEST_LIST);
                self.out.leaf(entry);
            }
            self.out.text(Role::Text, " ");
        }
        self.folded.extend(tree.subtree(id).filter_map(|it| tree.number(it)));
    }
}
