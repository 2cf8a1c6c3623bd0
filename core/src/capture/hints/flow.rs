//! Puts back what Chromium leaves out of running text: spaces, and inline elements that may be
//! clickable.

use std::ops::Range;

use super::context::Hints;
use crate::capture::dom::Facts;
use crate::tree::{Builder, Class, Node, NodeId, Role, Span, Tree};

/// A node of the new tree whose children are still coming.
enum Open {
    /// A node of the bare tree, and what lies between its end and what follows.
    Bare(NodeId, Edge),
    /// An element that the bare tree lacks: the DOM nodes below it, and its edge.
    Restored(Range<usize>, Edge),
}

/// What a node's box does to the text on either side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Nothing,
    Space,
    Line,
}

struct Flow<'a> {
    bare: &'a Tree,
    hints: &'a Hints<'a>,
    builder: Builder,
    open: Vec<Open>,
    space: Span,
    /// How many DOM nodes before each index would part two words.
    gaps_before: Vec<u32>,
    /// For each DOM node, the nearest element above it that is worth restoring.
    lost_above: Vec<Option<usize>>,
    is_restored: Vec<bool>,
    /// The first DOM node that has not been passed.
    cursor: usize,
    /// The line so far ends in something other than a space.
    is_in_word: bool,
    ends_in_letter: bool,
    /// The DOM has a space since then.
    owes_space: bool,
}

pub(super) fn restore(bare: &Tree, hints: &Hints<'_>) -> Tree {
    let mut tree = Tree { text: [&bare.text, " "].concat(), ..Tree::default() };
    tree.input_nodes = bare.input_nodes;
    tree.nodes.reserve(bare.nodes.len() + bare.nodes.len() / 4);
    let mut flow = Flow {
        bare,
        hints,
        space: Span::new(bare.text.len()..tree.text.len()),
        builder: Builder::new(tree),
        open: Vec::new(),
        gaps_before: gaps_before(hints),
        lost_above: lost_above(bare, hints),
        is_restored: vec![false; hints.dom.nodes.len()],
        cursor: 0,
        is_in_word: false,
        ends_in_letter: false,
        owes_space: false,
    };
    for id in 0..bare.nodes.len() {
        flow.add(id);
    }
    flow.builder.finish()
}

impl Flow<'_> {
    fn add(&mut self, id: NodeId) {
        let node = &self.bare.nodes[id];
        let index = self.hints.index(node);
        self.close_before(id, index);
        let edge = self.edge(id, index);
        let lost = index.map(|index| self.lost_elements(id, index)).unwrap_or_default();
        self.cross(edge);
        lost.iter().for_each(|&(_, edge)| self.cross(edge));
        let facts = index.map_or(Facts::empty(), |index| self.pass_to(index));
        let text = if node.role == Role::Text { self.bare.name(id) } else { "" };
        self.owes_space |= node.role == Role::Text && facts.contains(Facts::LEADING_SPACE);
        if self.owes_space && self.is_in_word && !text.starts_with(char::is_whitespace) {
            self.builder.leaf(Node::named(Role::Text, self.space));
            self.is_in_word = false;
        }
        for (lost, edge) in lost.into_iter().rev() {
            self.is_restored[lost] = true;
            let backend_id = self.hints.dom.nodes[lost].backend_id;
            self.builder.open(Node { backend_id, ..Node::default() });
            self.open.push(Open::Restored(self.hints.dom.descendants(lost), edge));
        }
        self.builder.open(node.clone());
        self.open.push(Open::Bare(id, edge));
        let is_object = node.role == Role::Image || node.role.class() == Class::Control;
        if !text.is_empty() || (is_object && self.bare.is_leaf(id)) {
            self.is_in_word = !text.ends_with(char::is_whitespace);
            self.ends_in_letter = text.ends_with(char::is_alphabetic);
            self.owes_space = facts.contains(Facts::TRAILING_SPACE);
        }
    }

    /// Closes whatever does not hold the next node.
    fn close_before(&mut self, id: NodeId, index: Option<usize>) {
        let parent = self.bare.parent(id);
        while let Some(open) = self.open.last() {
            match *open {
                Open::Bare(open, _) if open == parent => break,
                Open::Bare(_, edge) => self.cross(edge),
                Open::Restored(ref below, _) if index.is_some_and(|at| below.contains(&at)) => {
                    let holder = self.open.iter().rev().find_map(|open| match open {
                        Open::Bare(id, _) => Some(*id),
                        Open::Restored(..) => None,
                    });
                    if holder == Some(parent) {
                        break;
                    }
                }
                Open::Restored(_, edge) => self.cross(edge),
            }
            self.open.pop();
            self.builder.close();
        }
    }

    fn edge(&self, id: NodeId, index: Option<usize>) -> Edge {
        let role = self.bare.role(id);
        let facts = index.map_or(Facts::empty(), |index| self.hints.dom.nodes[index].facts);
        match role.class() {
            Class::Block | Class::Landmark => Edge::Line,
            Class::Phrase if role == Role::LineBreak => Edge::Line,
            Class::Wrapper if facts.contains(Facts::BLOCK) => Edge::Line,
            Class::Phrase if facts.contains(Facts::BLOCK) => Edge::Space,
            // Tags and badges are set apart by their padding. Animated words are cut into letters.
            Class::Wrapper | Class::Phrase
                if facts.contains(Facts::ATOMIC) && self.has_several_letters(id) =>
            {
                Edge::Space
            }
            _ => Edge::Nothing,
        }
    }

    fn has_several_letters(&self, id: NodeId) -> bool {
        // The bound keeps deep nests of empty boxes linear.
        let below = self.bare.descendants(id).take(16);
        let texts = below.filter(|&below| self.bare.role(below) == Role::Text);
        texts.flat_map(|text| self.bare.name(text).chars()).nth(1).is_some()
    }

    fn cross(&mut self, edge: Edge) {
        self.owes_space |= edge == Edge::Space;
        self.is_in_word &= edge != Edge::Line;
    }

    /// Takes note of the DOM nodes that the bare tree skipped on its way to this one.
    fn pass_to(&mut self, index: usize) -> Facts {
        self.owes_space |= self.gaps_before[index] > self.gaps_before[self.cursor];
        self.cursor = index + 1;
        self.hints.dom.nodes[index].facts
    }

    /// The elements that open before a node and that the bare tree lacks, innermost first.
    fn lost_elements(&self, id: NodeId, index: usize) -> Vec<(usize, Edge)> {
        let chain = std::iter::successors(self.lost_above[index], |&lost| self.lost_above[lost]);
        let is_word = || {
            let text = self.bare.name(id).trim();
            self.bare.role(id) == Role::Text
                && (text.chars().nth(1).is_some()
                    || text.starts_with(char::is_numeric) && self.ends_in_letter)
        };
        let edge = |lost: usize| match self.hints.dom.nodes[lost].has(Facts::ATOMIC) && is_word() {
            true => Edge::Space,
            false => Edge::Nothing,
        };
        chain.take_while(|&lost| !self.is_restored[lost]).map(|lost| (lost, edge(lost))).collect()
    }
}

fn gaps_before(hints: &Hints<'_>) -> Vec<u32> {
    let dom = hints.dom;
    // A `display: contents` element has no box, and shows all the same.
    let mut shows: Vec<_> = dom.nodes.iter().map(|node| node.has(Facts::BOXED)).collect();
    for index in (1..shows.len()).rev() {
        shows[dom.parent(index)] |= shows[index];
    }
    let mut sums = vec![0];
    for (index, node) in dom.nodes.iter().enumerate() {
        let is_gap = node.has(Facts::BLOCK | Facts::LEADING_SPACE | Facts::TRAILING_SPACE);
        sums.push(sums[index] + u32::from(is_gap && shows[dom.parent(index)]));
    }
    sums
}

fn lost_above(bare: &Tree, hints: &Hints<'_>) -> Vec<Option<usize>> {
    let dom = hints.dom;
    let mut is_present = vec![false; dom.nodes.len()];
    for index in bare.nodes.iter().filter_map(|node| hints.index(node)) {
        is_present[index] = true;
    }
    // An inline element around several blocks, as a custom element often is, may be a record.
    let mut blocks = vec![0u32; dom.nodes.len()];
    for index in (1..blocks.len()).filter(|&index| dom.nodes[index].has(Facts::BLOCK)) {
        blocks[dom.parent(index)] += 1;
    }
    let mut lost = vec![None; dom.nodes.len()];
    for index in 1..lost.len() {
        let parent = dom.parent(index);
        if !is_present[parent] && parent != 0 {
            let is_wanted = hints.may_gain_ref(parent)
                || dom.nodes[parent].has(Facts::CURRENT | Facts::STRUCK | Facts::ATOMIC)
                || blocks[parent] > 1;
            lost[index] = if is_wanted { Some(parent) } else { lost[parent] };
        }
    }
    lost
}
