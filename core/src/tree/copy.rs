//! Building a view's tree from pieces of a page.

use super::{Builder, Flags, Node, NodeId, Role, Span, Tree, rounded};
use crate::text::{self, ELLIPSIS};

/// How much of a name is repeated where it only says where something is.
const CONTEXT_LABEL: usize = 48;

impl Builder {
    /// Starts a view of `source` under a root of the given role.
    pub fn view(source: &Tree, root: Role) -> Self {
        let mut builder = Self::default();
        builder.tree.ref_style = source.ref_style;
        builder.open(Node::new(root));
        builder
    }

    /// A node of `source` with its strings stored here, ready to add.
    pub fn adopt(&mut self, source: &Tree, id: NodeId) -> Node {
        self.adopt_as(source, id, source.name(id), source.value(id))
    }

    /// As [`Builder::adopt`], with another name and value.
    pub fn adopt_as(&mut self, source: &Tree, id: NodeId, name: &str, value: &str) -> Node {
        Node {
            name: self.tree.store(name),
            value: self.tree.store(value),
            url: self.tree.store(source.url(id)),
            ..source.nodes[id].clone()
        }
    }

    /// Adds the node and all below it.
    pub fn copy(&mut self, source: &Tree, id: NodeId) {
        let node = self.adopt(source, id);
        self.open(node);
        source.children(id).for_each(|child| self.copy(source, child));
        self.close();
    }

    pub fn text(&mut self, role: Role, text: &str) -> NodeId {
        let name = self.tree.store(text);
        self.leaf(Node::named(role, name))
    }

    /// Adds text, joined to the text before it. Two ellipses become one.
    pub fn append_text(&mut self, text: &str) -> NodeId {
        let last = self.tree.nodes.len() - 1;
        if self.tree.role(last) != Role::Text || Some(self.tree.parent(last)) != self.current() {
            return self.text(Role::Text, text);
        }
        let before = self.tree.name(last);
        let doubles = before.ends_with(ELLIPSIS) && text.starts_with(ELLIPSIS);
        let joined = [before, &text[if doubles { ELLIPSIS.len() } else { 0 }..]].concat();
        self.tree.nodes[last].name = self.tree.store(&joined);
        last
    }

    /// The node as one short entry that shows its ref, with a label of at most `bytes`.
    pub fn entry(&mut self, source: &Tree, id: NodeId, bytes: usize) -> Node {
        let value = if source.role(id) == Role::ListItem { "" } else { source.value(id) };
        let mut node =
            self.adopt_as(source, id, &source.label(id, bytes), &text::shorten(value, bytes));
        if let Some(extra) = node.existing_extra_mut() {
            extra.description = text::shorten(&extra.description, bytes).into_owned();
        }
        node.flags -= Flags::PREFORMATTED;
        node.flags.set(Flags::SHOWS_REF, node.ref_number != 0);
        node
    }

    /// Opens a heading or container that says where the nodes in it are.
    pub fn open_context(&mut self, source: &Tree, id: NodeId) -> NodeId {
        let label = if id == 0 { String::new() } else { source.label(id, CONTEXT_LABEL) };
        let mut node = self.adopt_as(source, id, &label, "");
        node.flags = Flags::CONTEXT | Flags::SHOWS_REF;
        node.url = Span::EMPTY;
        if let Some(extra) = node.existing_extra_mut() {
            extra.description.clear();
        }
        self.open(node)
    }
}

impl Node {
    /// Notes the estimated size of what this entry stands for.
    pub fn hiding(mut self, tokens: usize) -> Self {
        self.extra_mut().hidden_tokens = u32::try_from(rounded(tokens)).unwrap_or(u32::MAX);
        self
    }
}
