//! The shape of a distilled tree: a node holds either blocks or one line of inline nodes.

use std::ops::Range;

use super::{Class, Flags, NodeId, Role, Tree};
use crate::byte_search::{among, first_marked};
use crate::text;

impl Tree {
    /// Whether the node can sit in a sentence.
    pub fn is_inline(&self, id: NodeId) -> bool {
        match self.role(id).class() {
            Class::Phrase => true,
            Class::Control => self.is_leaf(id) || self.is_select(id),
            _ => false,
        }
    }

    /// A native select, whose options are printed on its own line.
    pub fn is_select(&self, id: NodeId) -> bool {
        self.role(id) == Role::Combobox
            && !self.is_leaf(id)
            && self.nodes[id + 1].has(Flags::BY_LABEL)
    }

    /// Whether the node's children form one line of text.
    pub fn is_line(&self, id: NodeId) -> bool {
        use Role::*;
        let role = self.role(id);
        if self.is_leaf(id) || self.nodes[id].has(Flags::CONTEXT) {
            return false;
        }
        match role {
            Paragraph | Heading => true,
            // One control alone reads as a line in an item, a cell or a message.
            _ if role.is_cell() || role.is_message() || role == ListItem => {
                self.children(id).all(|child| self.is_inline(child))
            }
            _ => {
                let is_no_block = |&child: &NodeId| {
                    !matches!(self.role(child).class(), Class::Block | Class::Landmark)
                };
                self.children(id).take_while(is_no_block).any(|child| self.role(child) == Text)
            }
        }
    }

    /// A row whose cells fit on one line without losing structure.
    pub fn is_flat_row(&self, id: NodeId) -> bool {
        let needs_own_line = |inner: NodeId| {
            let role = self.role(inner);
            matches!(role, Role::Heading | Role::Row)
                || role.class() == Class::Landmark
                || (role.is_control() && !self.is_inline(inner))
                || (role == Role::Paragraph && self.nodes[inner].has(Flags::PREFORMATTED))
        };
        self.role(id) == Role::Row
            && !self.nodes[id].has(Flags::CONTEXT)
            && self.children(id).all(|child| self.role(child).is_cell())
            && !self.descendants(id).any(needs_own_line)
    }

    /// A block that views treat as one piece.
    pub fn is_unit(&self, id: NodeId) -> bool {
        self.is_leaf(id)
            || self.is_select(id)
            || self.is_line(id)
            || self.is_one_line(id)
            || self.is_flat_row(id)
    }

    /// Whether the node is, or lies in, something that a person cannot see yet.
    pub fn is_hidden(&self, id: NodeId) -> bool {
        std::iter::once(id).chain(self.ancestors(id)).any(|it| self.nodes[it].has(Flags::HIDDEN))
    }

    /// Whether the input says what is in the viewport, and what a person cannot see.
    pub fn knows_screen(&self) -> bool {
        self.nodes[0].has(Flags::ON_SCREEN)
    }

    /// A heading that is only a link. It prints the link's ref, which also opens its section.
    pub fn is_link_heading(&self, id: NodeId) -> bool {
        self.role(id) == Role::Heading
            && self.end(id) == id + 2
            && self.role(id + 1) == Role::Link
            && !self.nodes[id].has(Flags::CLICKABLE)
    }

    /// The heading and all that it governs among its siblings.
    pub fn section(&self, heading: NodeId) -> Range<NodeId> {
        let outranks = |id: NodeId| {
            self.role(id) == Role::Heading && self.nodes[id].level <= self.nodes[heading].level
        };
        self.run_from(heading, |id| match self.role(id) {
            Role::ContentInfo => true,
            Role::Main | Role::Region | Role::Article => !self.is_leaf(id) && outranks(id + 1),
            Role::Record => self.children(id).take(3).any(outranks),
            _ => outranks(id),
        })
    }

    /// The blocks that the part starting at `first` holds.
    pub fn part(&self, first: NodeId) -> Range<NodeId> {
        self.run_from(first, |id| self.nodes[id].part_number() != 0 || self.is_signpost(id))
    }

    /// Whether an outline lists the node in its own right.
    pub fn is_signpost(&self, id: NodeId) -> bool {
        self.role(id) == Role::Heading || self.role(id).class() == Class::Landmark
    }

    fn run_from(&self, first: NodeId, stops: impl Fn(NodeId) -> bool) -> Range<NodeId> {
        let limit = self.end(self.parent(first));
        first..self.next_siblings(first).find(|&id| stops(id)).unwrap_or(limit)
    }

    /// Whether the node's text follows the previous node's with nothing in between.
    pub fn continues_sentence(&self, id: NodeId) -> bool {
        use Role::{Link, Text};
        id > 1
            && self.parent(id) == self.parent(id - 1)
            && matches!((self.role(id - 1), self.role(id)), (Text, Text | Link) | (Link, Text))
    }

    /// Whether the node is a text or a link that runs on from, or into, another.
    pub fn is_in_sentence(&self, id: NodeId) -> bool {
        self.continues_sentence(id)
            || (id + 1 < self.nodes.len() && self.continues_sentence(id + 1))
    }

    /// A link whose address says what it does, unlike `#`, `javascript:` or the page's own.
    pub fn leads_somewhere(&self, id: NodeId) -> bool {
        let (url, page) = (self.url(id), self.url(0));
        let is_here = || {
            let document = &page[..first_marked(page.as_bytes(), |block| among(block, b"#"))];
            url.strip_prefix(document).is_some_and(|it| it.is_empty() || it.starts_with('#'))
        };
        (url.starts_with("https://") || url.starts_with("http://") || url.contains("://"))
            && !is_here()
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        let parent = self.parent(id);
        let before = id.checked_sub(1).filter(|&before| before != parent)?;
        std::iter::once(before).chain(self.ancestors(before)).find(|&it| self.parent(it) == parent)
    }

    pub fn next_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.siblings(self.end(id)..self.end(self.parent(id)))
    }

    /// The names and values in a range of nodes as one line, cut near `limit` bytes.
    pub fn words(&self, range: Range<NodeId>, limit: usize) -> String {
        let mut words = String::new();
        for id in range.clone() {
            if words.len() > limit {
                break;
            }
            if !self.continues_sentence(id) {
                text::push_collapsed(&mut words, " ");
            }
            let room = limit.saturating_mul(2).saturating_add(8);
            if !self.nodes[id].has(Flags::BY_LABEL) {
                text::push_collapsed(&mut words, text::prefix(self.name(id), room));
            }
            if !self.nodes[id].value.is_empty() {
                text::push_collapsed(&mut words, " ");
                text::push_collapsed(&mut words, text::prefix(self.value(id), room));
            }
        }
        text::shorten(words.trim_end(), limit).into_owned()
    }

    /// What a node is called: its name, or the text of a line that has none.
    pub fn label(&self, id: NodeId, limit: usize) -> String {
        let role = self.role(id);
        if !self.nodes[id].name.is_empty() {
            text::shorten(self.name(id), limit).into_owned()
        } else if role.is_field() {
            String::new()
        } else if let Some(title) =
            self.nodes[id].has(Flags::RECORD | Flags::ONE_LINE).then(|| self.title(id)).flatten()
        {
            text::shorten(&title.words(self, limit), limit).into_owned()
        } else if role.is_control() || self.is_record(id) || self.is_line(id) {
            self.words(self.descendants(id), limit)
        } else {
            String::new()
        }
    }
}
