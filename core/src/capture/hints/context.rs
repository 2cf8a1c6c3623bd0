//! The DOM of one document, and what every kind of hint asks of it.

use crate::capture::dom::{Dom, DomNode, Facts, Kind};
use crate::capture::listeners::{Listeners, Listening};
use crate::tree::{Class, Flags, Node, Role, Tree};

pub(super) struct Hints<'a> {
    pub dom: &'a Dom,
    listens: Vec<bool>,
    /// The nearest element with a box, from the node itself upwards. Styles come from there.
    styled: Vec<usize>,
    /// The nearest one that is not inline. A text lies somewhere in that box.
    pub holders: Vec<usize>,
    /// Inside a canvas, elements are accessible although nothing is laid out.
    pub is_fallback: Vec<bool>,
}

impl<'a> Hints<'a> {
    pub fn new(dom: &'a Dom, listeners: &Listeners) -> Self {
        let count = dom.nodes.len();
        let (mut styled, mut holders) = (vec![0; count], vec![0; count]);
        let mut is_fallback = vec![false; count];
        for (index, node) in dom.nodes.iter().enumerate().skip(1) {
            let parent = dom.parent(index);
            styled[index] = if node.has(Facts::BOXED) { index } else { styled[parent] };
            holders[index] =
                if node.has(Facts::BLOCK | Facts::ATOMIC) { index } else { holders[parent] };
            is_fallback[index] = is_fallback[parent] || dom.nodes[parent].kind == Kind::Canvas;
        }
        let mut listens = vec![false; count];
        for (&id, _) in listeners.iter().filter(|(_, it)| **it == Listening::ForPresses) {
            dom.index(id).inspect(|&index| listens[index] = true);
        }
        Self { dom, listens, styled, holders, is_fallback }
    }

    #[inline]
    pub fn index(&self, node: &Node) -> Option<usize> {
        self.dom.index(node.backend_id)
    }

    pub fn style(&self, index: usize) -> &DomNode {
        &self.dom.nodes[self.styled[index]]
    }

    /// Whether the DOM alone suggests a target.
    pub fn invites_clicks(&self, index: usize) -> bool {
        self.dom.nodes[index].kind != Kind::Root && (self.listens(index) || self.points(index))
    }

    pub fn invites_drags(&self, index: usize) -> bool {
        let node = &self.dom.nodes[index];
        node.kind != Kind::Root
            && node.has(Facts::BOXED)
            && (node.has(Facts::DRAGGABLE) || self.starts(index, Facts::GRAB))
    }

    pub fn listens(&self, index: usize) -> bool {
        self.listens[index]
    }

    /// Whether the pointer cursor starts at this element.
    pub fn points(&self, index: usize) -> bool {
        self.starts(index, Facts::POINTER)
    }

    /// Whether an inherited style starts at this element.
    pub fn starts(&self, index: usize, style: Facts) -> bool {
        self.dom.nodes[index].has(style) && !self.style(self.dom.parent(index)).has(style)
    }

    /// Whether a hint may give the element a ref that its role does not.
    pub fn may_gain_ref(&self, index: usize) -> bool {
        let node = &self.dom.nodes[index];
        node.kind == Kind::Label
            || (node.has(Facts::SCROLLS) && node.kind != Kind::Root)
            || self.invites_clicks(index)
            || self.invites_drags(index)
    }

    /// The boxes in the flow of an element's text that hold nothing, not even a line break.
    pub fn blank_boxes(&self, index: usize) -> impl Iterator<Item = usize> {
        self.dom.descendants(index).filter(|&inner| {
            let node = &self.dom.nodes[inner];
            node.has(Facts::BLOCK | Facts::ATOMIC)
                && !node.has(Facts::OUT_OF_FLOW)
                && node.markup.head() == "div"
                && self.dom.descendants(inner).is_empty()
        })
    }

    /// For each node, whether hints may read its box. After a patch only these are measured, so
    /// reading any other would make the result depend on how the page was read.
    pub fn measured(&self, bare: &Tree) -> Vec<bool> {
        let dom = self.dom;
        let mut is_wanted = vec![false; dom.nodes.len()];
        for node in bare.nodes.iter().filter(|node| can_have_ref(node)) {
            self.index(node).inspect(|&index| is_wanted[index] = true);
        }
        for field in bare.nodes.iter().filter(|node| node.role == Role::Textbox) {
            for index in self.index(field).into_iter().flat_map(|it| self.blank_boxes(it)) {
                is_wanted[index] = true;
            }
        }
        let mut veil_end = 0;
        for (index, node) in dom.nodes.iter().enumerate().skip(1) {
            if node.has(Facts::WORDS) {
                is_wanted[self.holders[index]] = true;
            }
            if index >= veil_end && node.has(Facts::ARIA_HIDDEN) {
                veil_end = dom.subtree(index).end;
                if dom.subtree(index).any(|inner| dom.nodes[inner].has(Facts::WORDS)) {
                    is_wanted[dom.subtree(index)].fill(true);
                }
            }
            is_wanted[index] |= node.has(Facts::BOXED)
                && (node.has(Facts::CONFINES | Facts::OUT_OF_FLOW | Facts::TRANSPARENT)
                    || self.style(dom.parent(index)).has(Facts::SCROLLS | Facts::GRID)
                    || self.may_gain_ref(index));
        }
        let has_box = dom.nodes.iter().map(|node| node.has(Facts::BOXED));
        let measured = has_box.zip(is_wanted).map(|(has_box, is_wanted)| has_box && is_wanted);
        // The document's box is the viewport.
        measured.enumerate().map(|(index, is_measured)| is_measured || index == 0).collect()
    }
}

pub(super) fn can_have_ref(node: &Node) -> bool {
    matches!(node.role.class(), Class::Control | Class::Landmark)
        || matches!(node.role, Role::Heading | Role::Image)
        || node.has(Flags::CLICKABLE | Flags::FOCUSABLE)
}
