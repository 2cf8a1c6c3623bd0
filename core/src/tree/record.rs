//! The records of a distilled tree, their parts and their titles. Targets, refs, views and tables
//! all go by these.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Flags, Look, NodeId, Piece, Role, Tree};
use crate::text;

/// Only so many parts compete to be a record's title.
const TITLE_CANDIDATES: usize = 16;
/// After a number, so few letters only give its unit: `2 hours ago`.
const LETTERS_OF_A_MEASURE: usize = 10;
const LONGEST_TITLE: usize = 240;

/// A line, a cell or a control of a record, or one line of a control's name.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub node: NodeId,
    /// Its words, if it is only a piece of the node's name.
    pub piece: Option<String>,
    pub look: Look,
}

impl Part {
    pub fn words(&self, tree: &Tree, limit: usize) -> String {
        self.piece.clone().unwrap_or_else(|| tree.words(tree.subtree(self.node), limit))
    }
}

impl Tree {
    /// One of several things of a kind, whose text says what its controls act on.
    pub fn is_record(&self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        node.has(Flags::RECORD)
            || matches!(node.role, Role::Row | Role::ListItem | Role::Article | Role::Record)
    }

    /// The innermost record that the node lies in. A pair, or an item that is only a control, is
    /// a part of the record around it.
    pub fn record_around(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).find(|&outer| self.is_titled_record(outer))
    }

    pub fn is_titled_record(&self, id: NodeId) -> bool {
        let is_one_control = || {
            self.end(id) == id + 2
                && self.role(id + 1).is_control()
                && self.pieces(id + 1).is_empty()
        };
        self.is_record(id) && self.role(id) != Role::Pair && !is_one_control()
    }

    /// A record or a pair whose parts share one line.
    pub fn is_one_line(&self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        node.has(Flags::ONE_LINE) && !node.has(Flags::CONTEXT) && !self.is_leaf(id)
    }

    /// The texts that a name was joined from, with the DOM node of each. Empty for most names.
    pub fn pieces(&self, id: NodeId) -> Vec<(&str, Piece)> {
        let pieces = self.nodes[id].extra.as_ref().map_or(&[][..], |extra| &extra.pieces);
        if pieces.is_empty() {
            return Vec::new();
        }
        let name = self.name(id);
        let ends = pieces.iter().skip(1).map(|piece| piece.start as usize).chain([name.len()]);
        // A name that has since been cut or masked may no longer have them.
        let cut = pieces
            .iter()
            .zip(ends)
            .map(|(piece, end)| Some((name.get(piece.start as usize..end)?.trim(), *piece)));
        let is_whole = pieces.first().is_some_and(|first| first.start == 0) && self.is_leaf(id);
        cut.collect::<Option<_>>().filter(|_| is_whole).unwrap_or_default()
    }

    /// A record's parts in order, without what is folded away.
    pub fn parts(&self, record: NodeId) -> impl Iterator<Item = Part> + '_ {
        self.parts_in(self.subtree(record))
    }

    /// The same for a record that is a run of siblings.
    pub fn parts_in(&self, mut rest: Range<NodeId>) -> impl Iterator<Item = Part> + '_ {
        let record = rest.start;
        let is_sentence = |id: NodeId| {
            self.is_line(id)
                && self.children(id).any(|it| self.role(it) == Role::Text)
                && self.children(id).all(|it| matches!(self.role(it), Role::Text | Role::Link))
        };
        let nodes = std::iter::from_fn(move || {
            loop {
                let id = rest.next()?;
                let is_hidden = id != record && self.nodes[id].has(Flags::HIDDEN);
                let is_part = self.is_inline(id)
                    || is_sentence(id) && (self.end(id) > id + 2 || self.role(id) == Role::Heading);
                if is_hidden || is_part {
                    rest.start = self.end(id);
                }
                if !is_hidden
                    && (is_part
                        || self.role(id).is_cell()
                            && (self.is_leaf(id) || !self.nodes[id].name.is_empty()))
                {
                    return Some(id);
                }
            }
        });
        nodes.flat_map(|node| {
            // Inline boxes in a text may be the letters of one word.
            let is_apart = |(words, piece): &(&str, Piece)| {
                !words.is_empty()
                    && (piece.start == 0
                        || self.name(node)[..piece.start as usize].ends_with(' ')
                        || self.name(node)[piece.start as usize..].starts_with(' '))
            };
            let pieces =
                Some(self.pieces(node)).filter(|it| it.iter().all(is_apart)).into_iter().flatten();
            let mut parts: Vec<Part> = pieces
                .map(|(words, it)| Part { node, piece: Some(words.to_owned()), look: it.look })
                .collect();
            if parts.is_empty() {
                parts.push(Part { node, piece: None, look: self.look_of(node) });
            }
            parts
        })
    }

    /// A record's most prominent text: a heading, else the largest and boldest, else the first.
    /// Figures and initials are a title only where there are no words.
    pub fn title(&self, record: NodeId) -> Option<Part> {
        let is_read = |part: &Part| {
            let role = self.role(part.node);
            part.node == record
                || role.is_checkable() && self.nodes[part.node].has(Flags::RENAMED)
                || !(role == Role::Image || role.is_control())
                || matches!(role, Role::Link | Role::Clickable)
                || part.piece.is_some()
        };
        let standing = |part: &Part| {
            let words = part.words(self, LONGEST_TITLE);
            let letters: usize =
                words.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum();
            let is_key = letters > 0 && !words.contains(' ') && words.contains(char::is_numeric);
            let mut outwards = std::iter::once(part.node)
                .chain(self.ancestors(part.node))
                .take_while(|&it| it >= record);
            let is_header =
                outwards.any(|it| matches!(self.role(it), Role::Heading | Role::RowHeader));
            // A table's columns differ in type for other reasons, such as a badge for a status.
            let look = if self.role(record) == Role::Row { Look::default() } else { part.look };
            let is_measure = letters <= LETTERS_OF_A_MEASURE
                && words.trim_start_matches(text::is_currency).starts_with(char::is_numeric);
            let is_worded = (letters > 2 || is_key) && !is_measure;
            words.contains(char::is_alphanumeric).then_some(Reverse((
                is_worded,
                is_header,
                look.size,
                look.weight,
            )))
        };
        let candidates = self.parts(record).take(TITLE_CANDIDATES).filter(is_read);
        candidates
            .filter_map(|part| Some((standing(&part)?, part)))
            .min_by_key(|(standing, _)| *standing)
            .map(|(_, part)| part)
    }

    /// The look of the node's first words.
    pub fn look_of(&self, id: NodeId) -> Look {
        let has_words = |&it: &NodeId| self.is_leaf(it) && !self.nodes[it].name.is_empty();
        self.nodes[self.subtree(id).take(TITLE_CANDIDATES).find(has_words).unwrap_or(id)].look
    }
}
