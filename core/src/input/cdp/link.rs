//! Puts a reply's flat list of nodes into document order, whatever is wrong with its links.
//!
//! The first node with an id owns that id, and the first parent to reach a child owns the child.
//! Missing children are skipped. Nodes that nothing reaches are appended, so no text is lost.

use std::collections::HashMap;
use std::ops::Range;

use super::draft::{Draft, Id};
use crate::error::Result;
use crate::id_table::IdTable;
use crate::input::refusal;
use crate::limits::Limits;
use crate::tree::{Builder, Document, Node, Role, Tree};

/// Ids of up to 18 digits stand for themselves, and others are numbered from here.
const FIRST_NAMED_ID: Id = 10_i64.pow(18);

/// Marks a child id that no node has.
const MISSING: u32 = u32::MAX;

/// The nodes of one reply, in the order of arrival.
#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// Holds the nodes' text and their count.
    tree: Tree,
    nodes: Vec<Node>,
    ids: Vec<Id>,
    /// Where each node's part of `child_ids` ends.
    child_ends: Vec<u32>,
    child_ids: Vec<Id>,
    named_ids: HashMap<Box<str>, Id>,
    /// The `frameId` of the few nodes that have one, by rising index.
    frame_ids: Vec<(usize, String)>,
    has_roles: bool,
}

impl Reply {
    /// Makes room for what so much JSON usually holds, since growing would copy every node.
    pub(super) fn for_json(bytes: usize) -> Self {
        let nodes = bytes / 448;
        Self {
            tree: Tree { text: String::with_capacity(bytes / 16), ..Tree::default() },
            nodes: Vec::with_capacity(nodes),
            ids: Vec::with_capacity(nodes),
            child_ends: Vec::with_capacity(nodes),
            child_ids: Vec::with_capacity(nodes * 3 / 2),
            ..Self::default()
        }
    }

    /// The same for `7` and `"7"`.
    pub(super) fn id(&mut self, text: &str) -> Id {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = digits.len() <= 18 && (text == "0" || !digits.starts_with(['0', '+']));
        text.parse().ok().filter(|_| is_plain).unwrap_or_else(|| {
            let next = FIRST_NAMED_ID + self.named_ids.len() as Id;
            *self.named_ids.entry(text.into()).or_insert(next)
        })
    }

    /// Adds a child to the node that [`Reply::push`] gets next.
    #[inline]
    pub(super) fn push_child(&mut self, id: Id) {
        self.child_ids.push(id);
    }

    #[inline]
    pub(super) fn push(&mut self, id: Id, draft: &Draft<'_>, limits: &Limits) -> Result<()> {
        self.tree.input_nodes += 1;
        self.has_roles |= draft.role.is_some() || draft.ignored.is_some();
        if draft.role == Some(Role::TextFragment) {
            self.child_ids.truncate(self.child_ends.last().map_or(0, |&end| end as usize));
        } else {
            if !draft.frame_id().is_empty() {
                self.frame_ids.push((self.nodes.len(), draft.frame_id().into()));
            }
            self.nodes.push(draft.to_node(&mut self.tree));
            self.ids.push(id);
            self.child_ends.push(self.child_ids.len() as u32);
        }
        limits.check_nodes(self.tree.input_nodes)
    }

    /// Counts a node that [`Reply::push`] would leave out.
    #[inline]
    pub(super) fn push_text_fragment(&mut self, limits: &Limits) -> Result<()> {
        self.tree.input_nodes += 1;
        self.has_roles = true;
        limits.check_nodes(self.tree.input_nodes)
    }

    /// False for the `nodes` of the DOM and Profiler domains.
    pub(super) fn is_accessibility(&self) -> bool {
        self.has_roles || self.tree.input_nodes == 0
    }

    /// Every node, below the page's root. Further documents become frames at its end.
    pub fn into_tree(self, limits: &Limits) -> Result<Tree> {
        if self.nodes.is_empty() {
            return Err(refusal("the reply holds no nodes, so the page may not have loaded"));
        }
        let mut walk = Walk::new(self, limits);
        let roots = walk.roots();
        let page = roots.iter().find(|&&root| walk.nodes[root].role == Role::Page);
        match (page, &roots[..]) {
            (Some(&root), _) | (None, &[root]) => walk.descend(root)?,
            _ => walk.open_container(),
        }
        // What is left after the roots hangs from a cycle.
        for start in roots.into_iter().chain(0..walk.nodes.len()) {
            walk.append(start)?;
        }
        Ok(walk.builder.finish())
    }

    /// Calls `visit` with each node's id, the node, the tree that holds its strings, and the ids of
    /// its children. For replies that hold only scattered pieces of a tree.
    pub fn visit(&self, mut visit: impl FnMut(i64, &Node, &Tree, &[i64])) {
        let mut start = 0;
        for ((node, &id), &end) in self.nodes.iter().zip(&self.ids).zip(&self.child_ends) {
            visit(id, node, &self.tree, &self.child_ids[start..end as usize]);
            start = end as usize;
        }
    }
}

struct Walk<'a> {
    limits: &'a Limits,
    builder: Builder,
    nodes: Vec<Node>,
    child_ends: Vec<u32>,
    /// Indices into `nodes`, or [`MISSING`].
    children: Vec<u32>,
    /// Placed already, or a repeat of an earlier id.
    done: Vec<bool>,
    frame_ids: Vec<(usize, String)>,
}

impl<'a> Walk<'a> {
    fn new(reply: Reply, limits: &'a Limits) -> Self {
        let Reply { mut tree, nodes, ids, child_ends, child_ids, frame_ids, .. } = reply;
        let indices = IdTable::of(ids.iter().copied());
        let is_repeat = |(id, index)| indices.get(id) != Some(index);
        let done = if indices.has_repeats {
            ids.into_iter().zip(0..).map(is_repeat).collect()
        } else {
            vec![false; ids.len()]
        };
        let children = child_ids.iter().map(|&id| indices.get(id).unwrap_or(MISSING)).collect();
        drop((indices, child_ids));
        tree.nodes.reserve_exact(nodes.len());
        let builder = Builder::new(tree);
        Self { limits, builder, nodes, child_ends, children, done, frame_ids }
    }

    /// The nodes that are nobody's child.
    fn roots(&self) -> Vec<usize> {
        let mut is_child = self.done.clone();
        for &child in self.children.iter().filter(|&&child| child != MISSING) {
            is_child[child as usize] = true;
        }
        (0..is_child.len()).filter(|&index| !is_child[index]).collect()
    }

    /// Starts a tree that has no root of its own.
    fn open_container(&mut self) {
        self.builder.tree.documents.push(Document::new(String::new(), String::new(), false));
        self.builder.open(Node::new(Role::Generic));
    }

    /// Adds a subtree to the end of the root.
    #[inline]
    fn append(&mut self, start: usize) -> Result<()> {
        if self.done[start] {
            return Ok(());
        }
        if self.nodes[start].role == Role::Page {
            self.builder.open(Node::new(Role::Frame));
        }
        self.descend(start)?;
        while self.builder.depth() > 1 {
            self.builder.close();
        }
        Ok(())
    }

    /// Adds a subtree, and leaves its top open.
    fn descend(&mut self, start: usize) -> Result<()> {
        let mut outer = Vec::new();
        let (mut slots, mut document) = self.open(start, 0)?;
        loop {
            let mut children = slots.by_ref().map(|slot| self.children[slot] as usize);
            if let Some(child) = children.find(|&child| self.done.get(child) == Some(&false)) {
                outer.push((slots, document));
                (slots, document) = self.open(child, document)?;
            } else if let Some(level) = outer.pop() {
                self.builder.close();
                (slots, document) = level;
            } else {
                return Ok(());
            }
        }
    }

    /// Returns the node's part of `children`, and its document.
    #[inline(always)]
    fn open(&mut self, index: usize, document: u16) -> Result<(Range<usize>, u16)> {
        self.done[index] = true;
        let mut node = std::mem::take(&mut self.nodes[index]);
        let is_top = self.builder.depth() == 0;
        node.document =
            if is_top || node.role == Role::Page { self.add_document(index) } else { document };
        let document = node.document;
        self.builder.open(node);
        self.limits.check_depth(self.builder.depth())?;
        let start = index.checked_sub(1).map_or(0, |previous| self.child_ends[previous]);
        Ok((start as usize..self.child_ends[index] as usize, document))
    }

    #[cold]
    fn add_document(&mut self, root: usize) -> u16 {
        let found = self.frame_ids.binary_search_by_key(&root, |(index, _)| *index);
        let frame_id =
            found.map(|at| std::mem::take(&mut self.frame_ids[at].1)).unwrap_or_default();
        let documents = &mut self.builder.tree.documents;
        let Ok(document) = u16::try_from(documents.len()) else { return 0 };
        documents.push(Document::new(frame_id, String::new(), false));
        document
    }
}
