//! The one tree that inputs fill, rules rewrite, views select from and formats print.
//!
//! Nodes lie in document order, so a subtree is a range of indices and no walk needs a stack.

mod code;
mod copy;
mod edit;
mod fold;
mod measure;
mod node;
mod record;
mod role;
mod shape;

use std::ops::Range;

pub(crate) use code::Code;
pub(crate) use edit::Fate;
pub(crate) use measure::{Detail, Sizes, estimate_tokens, hash_number, hash_text, rounded};
pub(crate) use node::{Extra, Flags, Look, Node, Piece, Span};
pub(crate) use record::Part;
pub(crate) use role::{Class, Role};

/// An index into [`Tree::nodes`]. The root is 0, and is its own parent.
pub(crate) type NodeId = usize;

/// Whose refs a tree carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RefStyle {
    /// Numbered here: `e12`.
    #[default]
    Own,
    /// Another tool's, kept verbatim in [`Extra::upstream_ref`]. Nodes without one get `s12`.
    Upstream,
    /// BrowserGym's, such as `12` and `a12`, kept in the same way. Nodes without one get `_12`.
    Bids,
}

/// One document of a page: the main one, or a frame's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Document {
    /// CDP's frame id, or empty.
    pub frame_id: String,
    /// Differs after every navigation (CDP's loader id), or is empty when the input lacks it.
    pub load_id: String,
    /// Known only while a live page is read.
    pub is_pdf: bool,
    /// Of the two ids.
    hash: u64,
}

impl Document {
    pub fn new(frame_id: String, load_id: String, is_pdf: bool) -> Self {
        let hash = hash_text(hash_text(0, &frame_id), &load_id);
        Self { frame_id, load_id, is_pdf, hash }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    /// What every [`Span`] points into.
    pub text: String,
    /// Indexed by [`Node::document`]. May be empty.
    pub documents: Vec<Document>,
    pub ref_style: RefStyle,
    /// How many nodes the input held, skipped ones included.
    pub input_nodes: usize,
}

impl Tree {
    #[inline]
    pub fn str(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    #[inline]
    pub fn name(&self, id: NodeId) -> &str {
        self.str(self.nodes[id].name)
    }

    pub fn value(&self, id: NodeId) -> &str {
        self.str(self.nodes[id].value)
    }

    pub fn url(&self, id: NodeId) -> &str {
        self.str(self.nodes[id].url)
    }

    pub fn role(&self, id: NodeId) -> Role {
        self.nodes[id].role
    }

    /// Whether the tree has stand-ins, and so is good only for a first view.
    pub fn is_sketch(&self) -> bool {
        self.nodes.first().is_some_and(|root| root.has(Flags::STAND_IN))
    }

    pub fn store(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        Span::new(start..self.text.len())
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.nodes[id].parent as NodeId
    }

    /// The first node after the subtree of `id`.
    pub fn end(&self, id: NodeId) -> NodeId {
        self.nodes[id].end as NodeId
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        self.end(id) == id + 1
    }

    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        id..self.end(id)
    }

    pub fn descendants(&self, id: NodeId) -> Range<NodeId> {
        id + 1..self.end(id)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone + '_ {
        self.siblings(self.descendants(id))
    }

    /// The outermost nodes of a range.
    pub fn siblings(&self, range: Range<NodeId>) -> impl Iterator<Item = NodeId> + Clone + '_ {
        let end = range.end;
        let within = move |id: NodeId| (id < end).then_some(id);
        std::iter::successors(within(range.start), move |&id| within(self.end(id)))
    }

    /// From the parent up to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&id| (id != 0).then(|| self.parent(id))).skip(1)
    }
}

/// Fills a tree in document order. The first node is the root and stays open until the end.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    pub tree: Tree,
    open: Vec<NodeId>,
}

impl Builder {
    /// Keeps the text and documents of `tree`, and drops its nodes.
    pub fn new(mut tree: Tree) -> Self {
        tree.nodes.clear();
        Self { tree, open: Vec::new() }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The innermost open node.
    pub fn current(&self) -> Option<NodeId> {
        self.open.last().copied()
    }

    /// Adds a node whose children follow, until [`Builder::close`].
    pub fn open(&mut self, node: Node) -> NodeId {
        let id = self.leaf(node);
        self.open.push(id);
        id
    }

    pub fn leaf(&mut self, mut node: Node) -> NodeId {
        let id = self.tree.nodes.len();
        node.parent = self.open.last().map_or(0, |&parent| parent as u32);
        node.end = id as u32 + 1;
        self.tree.nodes.push(node);
        id
    }

    pub fn close(&mut self) {
        if let Some(id) = self.open.pop() {
            self.tree.nodes[id].end = self.tree.nodes.len() as u32;
        }
    }

    /// Closes whatever is still open.
    pub fn finish(mut self) -> Tree {
        while !self.open.is_empty() {
            self.close();
        }
        self.tree
    }
}
