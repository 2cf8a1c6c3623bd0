//! Adds to one document's accessibility tree what only its DOM knows.

mod clickable;
mod flow;
mod labels;

use super::dom::{Dom, DomNode, Facts, Kind};
use super::protocol::Listeners;
use crate::tree::{Class, Flags, Node, NodeId, Role, Tree};

/// The DOM, and what follows from it for each of its nodes.
struct Hints<'a> {
    dom: &'a Dom,
    listeners: &'a Listeners,
    /// The nearest element with a box, from the node itself upwards. Styles come from there.
    styled: Vec<usize>,
    /// Inside a canvas, elements are accessible although nothing is laid out.
    is_fallback: Vec<bool>,
}

pub(super) fn apply(bare: &Tree, dom: &Dom, listeners: &Listeners) -> Tree {
    let hints = Hints::new(dom, listeners);
    let mut tree = flow::restore(bare, &hints);
    let labels = labels::stand_in_for_fields(&mut tree, &hints);
    clickable::mark(&mut tree, &hints, &labels);
    for id in 0..tree.nodes.len() {
        if let Some(index) = hints.index(&tree.nodes[id]) {
            hints.annotate(&mut tree, id, index);
        }
    }
    tree
}

/// The elements whose boxes [`apply`] may read.
pub(super) fn needing_boxes(bare: &Tree, dom: &Dom, listeners: &Listeners) -> Vec<usize> {
    let hints = Hints::new(dom, listeners);
    let may_gain_ref = |&at: &usize| dom.nodes[at].kind == Kind::Label || hints.invites_clicks(at);
    let with_ref = bare.nodes.iter().filter(|node| can_have_ref(node));
    let mut indices: Vec<_> = with_ref
        .filter_map(|node| hints.index(node))
        .chain((0..dom.nodes.len()).filter(may_gain_ref))
        .filter(|&at| at > 0 && dom.nodes[at].kind != Kind::Text && dom.nodes[at].has(Facts::BOXED))
        .collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}

impl<'a> Hints<'a> {
    fn new(dom: &'a Dom, listeners: &'a Listeners) -> Self {
        let (mut styled, mut is_fallback) =
            (vec![0; dom.nodes.len()], vec![false; dom.nodes.len()]);
        for (index, node) in dom.nodes.iter().enumerate().skip(1) {
            let parent = dom.parent(index);
            styled[index] = if node.has(Facts::BOXED) { index } else { styled[parent] };
            is_fallback[index] = is_fallback[parent] || dom.nodes[parent].kind == Kind::Canvas;
        }
        Self { dom, listeners, styled, is_fallback }
    }

    fn index(&self, node: &Node) -> Option<usize> {
        self.dom.index(node.backend_id)
    }

    fn style(&self, index: usize) -> &DomNode {
        &self.dom.nodes[self.styled[index]]
    }

    /// Copies the facts that need no look at other nodes.
    fn annotate(&self, tree: &mut Tree, id: NodeId, index: usize) {
        let (source, node) = (&self.dom.nodes[index], &mut tree.nodes[id]);
        if source.kind == Kind::Text {
            if node.role == Role::Text && self.style(index).has(Facts::PREFORMATTED) {
                node.flags |= Flags::PREFORMATTED;
            }
            return;
        }
        let class = node.role.class();
        if class == Class::Wrapper && !self.is_fallback[index] {
            node.flags |= if source.has(Facts::BLOCK) { Flags::BLOCK } else { Flags::INLINE };
        } else if class == Class::Phrase && source.has(Facts::BLOCK) {
            node.flags |= Flags::BLOCK;
        }
        if node.role == Role::None {
            return;
        }
        node.flags.set(Flags::CURRENT, source.has(Facts::CURRENT));
        if source.has(Facts::SECRET) && (class == Class::Control || node.has(Flags::EDITABLE)) {
            node.flags |= Flags::SECRET;
        }
        if can_have_ref(node) && source.has(Facts::BOXED) {
            node.extra_mut().bounds = Some(source.bounds);
        }
        copy_attributes(tree, id, source);
    }
}

fn can_have_ref(node: &Node) -> bool {
    matches!(node.role.class(), Class::Control | Class::Landmark)
        || matches!(node.role, Role::Heading | Role::Image)
        || node.has(Flags::CLICKABLE | Flags::FOCUSABLE)
}

fn copy_attributes(tree: &mut Tree, id: NodeId, source: &DomNode) {
    let Some(attributes) = &source.attributes else { return };
    match tree.role(id) {
        Role::Cell | Role::GridCell | Role::ColumnHeader | Role::RowHeader => {
            let extra = tree.nodes[id].extra_mut();
            (extra.column_span, extra.row_span) = (attributes.column_span, attributes.row_span);
        }
        Role::Slider
        | Role::Spinbutton
        | Role::Scrollbar
        | Role::Progress
        | Role::Meter
        | Role::Separator
            if !attributes.value_text.trim().is_empty() =>
        {
            tree.nodes[id].value = tree.store(&attributes.value_text);
        }
        _ => {}
    }
    let placeholder = attributes.placeholder.trim();
    if tree.nodes[id].has(Flags::EDITABLE)
        && tree.nodes[id].placeholder().is_empty()
        && ![tree.name(id).trim(), ""].contains(&placeholder)
    {
        tree.nodes[id].extra_mut().placeholder = placeholder.into();
    }
}
