//! Finds what is drawn above the page without a role that says so: dialogs, pop-ups and messages.

use std::cell::OnceCell;
use std::ops::Range;

use super::context::Hints;
use super::sight::{Sight, Sights};
use super::stacking::PaintOrder;
use crate::capture::dom::{Facts, Kind};
use crate::tree::{Flags, Node, NodeId, Role, Tree};

/// The share of the viewport's width or height from which a box spans it.
const SPANNING: f32 = 0.95;
/// Each is compared with all that is on the screen, so their number is bounded.
const MOST_LAYERS: usize = 64;
const LONGEST_MESSAGE: usize = 240;
const TALLEST_MESSAGE: f32 = 160.0;

/// A text or a control on the screen.
struct Item {
    id: NodeId,
    index: usize,
    is_control: bool,
    order: OnceCell<PaintOrder>,
}

struct Screen<'a> {
    tree: &'a Tree,
    hints: &'a Hints<'a>,
    sights: &'a Sights<'a>,
    /// In the order of the DOM.
    items: Vec<Item>,
}

/// What to change in the tree.
#[derive(Default)]
struct Findings {
    flags: Vec<(NodeId, Flags)>,
    wrappers: Vec<(Range<NodeId>, Node)>,
}

pub(super) fn mark(tree: &mut Tree, hints: &Hints<'_>, sights: &Sights<'_>) {
    let is_floating = |&index: &usize| {
        let node = &hints.dom.nodes[index];
        node.has(Facts::OUT_OF_FLOW)
            && node.kind != Kind::Root
            && !node.has(Facts::INVISIBLE)
            && matches!(sights.of(index), Some(Sight::OnScreen) | None)
    };
    let floating: Vec<usize> = (1..hints.dom.nodes.len()).filter(is_floating).collect();
    if floating.is_empty() || !tree.knows_screen() {
        return;
    }
    let screen = Screen::of(tree, hints, sights);
    let mut findings = Findings::default();
    let modal = screen.find_modal(&floating, &mut findings);
    screen.find_small_layers(&floating, modal, &mut findings);
    for (id, flags) in findings.flags {
        tree.nodes[id].flags |= flags;
    }
    // A click on a veil closes its dialog, and is not worth a ref around all that the dialog holds.
    for (nodes, _) in findings.wrappers.iter().filter(|(_, node)| node.has(Flags::MODAL)) {
        tree.nodes[nodes.start].flags -= Flags::CLICKABLE;
    }
    tree.wrap(findings.wrappers);
}

impl<'a> Screen<'a> {
    fn of(tree: &'a Tree, hints: &'a Hints<'a>, sights: &'a Sights<'a>) -> Self {
        let item = |(id, node): (NodeId, &Node)| {
            let is_control =
                node.role.is_control() || node.has(Flags::CLICKABLE) && tree.is_leaf(id);
            let is_words = node.role == Role::Text && !tree.name(id).trim().is_empty();
            let index = hints.index(node).filter(|_| is_control || is_words)?;
            node.has(Flags::ON_SCREEN).then(|| Item {
                id,
                index,
                is_control,
                order: OnceCell::new(),
            })
        };
        let mut items: Vec<Item> = tree.nodes.iter().enumerate().filter_map(item).collect();
        items.sort_by_key(|item| item.index);
        Self { tree, hints, sights, items }
    }

    fn inside(&self, index: usize) -> &[Item] {
        let Range { start, end } = self.hints.dom.subtree(index);
        let position = |at: usize| self.items.partition_point(|item| item.index < at);
        &self.items[position(start)..position(end)]
    }

    /// The items outside a box: those painted below it, and those above.
    fn around(&self, index: usize) -> (Vec<&Item>, Vec<&Item>) {
        let (own, order) = (self.hints.dom.subtree(index), PaintOrder::of(self.hints, index));
        let outside = self.items.iter().filter(|item| !own.contains(&item.index));
        outside.partition(|item| {
            *item.order.get_or_init(|| PaintOrder::of(self.hints, item.index)) < order
        })
    }

    /// Whether a box spans the viewport across, and down.
    fn spans(&self, index: usize) -> [bool; 2] {
        let (view, bounds) = (self.hints.dom.nodes[0].bounds, self.hints.dom.nodes[index].bounds);
        [0, 1].map(|axis| overlap(view, bounds, axis) >= SPANNING * view[axis + 2])
    }

    /// A page's header, which often stays above a veil.
    fn is_top_bar(&self, index: usize) -> bool {
        let ([_, top, _, height], bounds) =
            (self.hints.dom.nodes[0].bounds, self.hints.dom.nodes[index].bounds);
        self.spans(index)[0] && bounds[1] <= top && bounds[3] < height / 4.0
    }

    /// The nodes that show a box, if they are a run of siblings.
    fn nodes_of(&self, index: usize) -> Option<Range<NodeId>> {
        let (tree, own) = (self.tree, self.hints.dom.subtree(index));
        let is_own =
            |id: NodeId| self.hints.index(&tree.nodes[id]).is_some_and(|at| own.contains(&at));
        let top = |item: &Item| {
            let outwards = std::iter::once(item.id).chain(tree.ancestors(item.id));
            outwards.filter(|&id| is_own(id)).last()
        };
        let inside = self.inside(index);
        let (first, last) = (top(inside.first()?)?, top(inside.last()?)?);
        (first <= last && tree.parent(first) == tree.parent(last)).then(|| first..tree.end(last))
    }

    fn holder(&self, id: NodeId, is_it: impl Fn(Role) -> bool) -> Option<NodeId> {
        self.tree.ancestors(id).find(|&outer| is_it(self.tree.role(outer)))
    }

    fn wrapper(&self, index: usize, role: Role, flags: Flags) -> Option<(Range<NodeId>, Node)> {
        let source = &self.hints.dom.nodes[index];
        let flags = flags | Flags::ON_SCREEN;
        let mut node = Node { flags, backend_id: source.backend_id, ..Node::new(role) };
        if role.is_dialog() {
            node.extra_mut().bounds = Some(source.bounds);
        }
        Some((self.nodes_of(index)?, node))
    }

    /// Finds the topmost veil with something above it, or else a dialog that says it is modal.
    /// Returns the dialog's box.
    fn find_modal(&self, floating: &[usize], findings: &mut Findings) -> Option<usize> {
        let (tree, dom) = (self.tree, self.hints.dom);
        let takes_clicks = |&&index: &&usize| {
            self.sights.of(index).is_some()
                && self.spans(index) == [true; 2]
                && !dom.nodes[index].has(Facts::UNTOUCHABLE)
        };
        let mut veils: Vec<usize> =
            floating.iter().filter(takes_clicks).take(MOST_LAYERS).copied().collect();
        veils.sort_by_cached_key(|&veil| PaintOrder::of(self.hints, veil));
        if let Some(dialog) =
            veils.into_iter().rev().find_map(|veil| self.above_veil(veil, floating, findings))
        {
            return Some(dialog);
        }
        let is_modal = |node: &&Node| node.has(Flags::MODAL) && node.has(Flags::ON_SCREEN);
        let dialog = self.hints.index(tree.nodes.iter().rfind(is_modal)?)?;
        let is_floating = std::iter::once(dialog)
            .chain(dom.ancestors(dialog))
            .any(|at| dom.nodes[at].has(Facts::OUT_OF_FLOW));
        if is_floating {
            findings
                .flags
                .extend(self.around(dialog).1.iter().map(|item| (item.id, Flags::ON_TOP)));
        }
        Some(dialog)
    }

    fn above_veil(
        &self,
        veil: usize,
        floating: &[usize],
        findings: &mut Findings,
    ) -> Option<usize> {
        let (tree, dom) = (self.tree, self.hints.dom);
        let (below, above) = self.around(veil);
        // A page's own frame, or a tint over its picture, covers next to nothing.
        let is_shade =
            dom.nodes[veil].has(Facts::FIXED) && (1..255).contains(&dom.nodes[veil].background[3]);
        let covered = below.iter().filter(|item| item.is_control).count();
        // Paint order is known only in part. What comes before most of the page is its background.
        let earlier = below.iter().chain(&above).filter(|item| item.index < veil).count();
        let is_raised =
            dom.nodes[veil].z_index.is_some_and(|z| z > 0) && below.len() >= above.len();
        let covers = !below.is_empty() && (is_shade || covered > 1) && (earlier > 0 || is_raised);
        let is_veil = covers || (below.is_empty() && self.follows_hidden_page(veil));
        if !is_veil {
            return None;
        }
        let is_above = |item: &Item| above.binary_search_by_key(&item.index, |it| it.index).is_ok();
        let content = if self.inside(veil).iter().any(|item| item.index != veil) {
            veil
        } else {
            let boxes = floating
                .iter()
                .copied()
                .filter(|&at| !self.inside(at).is_empty() && self.inside(at).iter().all(is_above))
                .filter(|&at| !self.is_top_bar(at));
            let has_role =
                |at| self.inside(at).iter().any(|it| self.holder(it.id, Role::is_dialog).is_some());
            boxes
                .take(MOST_LAYERS)
                .min_by_key(|&at| (!has_role(at), at < veil, at.abs_diff(veil)))?
        };
        let items = self.inside(content);
        let is_list = |role| matches!(role, Role::Menu | Role::Listbox);
        let is_listed =
            |item: &Item| is_list(tree.role(item.id)) || self.holder(item.id, is_list).is_some();
        if items.iter().all(|item| is_listed(item) || item.index == veil) {
            return None;
        }
        let holds_covered =
            |id: NodeId| below.iter().any(|item| tree.subtree(id).contains(&item.id));
        let stated = items.iter().rev().find_map(|item| self.holder(item.id, Role::is_dialog));
        match stated.filter(|&dialog| !holds_covered(dialog)) {
            Some(dialog) => findings.flags.push((dialog, Flags::MODAL)),
            None => findings.wrappers.push(self.wrapper(content, Role::Dialog, Flags::MODAL)?),
        }
        let is_apart = |item: &&Item| match stated {
            Some(dialog) => !tree.subtree(dialog).contains(&item.id),
            None => !dom.subtree(content).contains(&item.index),
        };
        let others = above.into_iter().chain(items).filter(is_apart);
        findings.flags.extend(others.map(|item| (item.id, Flags::ON_TOP)));
        Some(content)
    }

    /// Whether a fixed box comes after words that are drawn but kept out of the tree, as a page's
    /// are while a dialog is open.
    fn follows_hidden_page(&self, index: usize) -> bool {
        let dom = self.hints.dom;
        let is_drawn_text = |at: usize| {
            dom.nodes[at].kind == Kind::Text
                && dom.nodes[at].has(Facts::WORDS)
                && self.sights.of(at) == Some(Sight::OnScreen)
        };
        let is_hidden_page = |at: usize| {
            dom.nodes[at].has(Facts::ARIA_HIDDEN)
                && dom.nodes[dom.parent(at)].markup.head() == "body"
                && dom.subtree(at).end <= index
                && dom.subtree(at).any(is_drawn_text)
        };
        dom.nodes[index].has(Facts::FIXED) && (1..index).any(is_hidden_page)
    }

    fn find_small_layers(&self, floating: &[usize], modal: Option<usize>, findings: &mut Findings) {
        let dom = self.hints.dom;
        let (mut done_until, mut tried) = (0, 0);
        for &index in floating {
            let items = self.inside(index);
            let meets_modal = modal.is_some_and(|modal| {
                dom.subtree(modal).contains(&index) || dom.subtree(index).contains(&modal)
            });
            if index < done_until || items.is_empty() || meets_modal || tried == MOST_LAYERS {
                continue;
            }
            tried += 1;
            if self.is_message(index) {
                findings.wrappers.extend(self.wrapper(index, Role::Status, Flags::empty()));
            } else if modal.is_none() && self.is_pop_up(index) {
                findings.flags.extend(items.iter().map(|item| (item.id, Flags::ON_TOP)));
                if self.is_window(index) {
                    findings.wrappers.extend(self.wrapper(index, Role::Dialog, Flags::empty()));
                }
            } else {
                continue;
            }
            done_until = dom.subtree(index).end;
        }
    }

    /// A few words at a fixed place, with at most a button to undo and one to close.
    fn is_message(&self, index: usize) -> bool {
        let (tree, node, items) = (self.tree, &self.hints.dom.nodes[index], self.inside(index));
        let Some(nodes) = self.nodes_of(index).filter(|_| node.has(Facts::FIXED)) else {
            return false;
        };
        let is_other_thing = |role: Role| {
            role.is_message()
                || role.is_field()
                || role.is_dialog()
                || role.is_table()
                || matches!(
                    role,
                    Role::Heading | Role::Navigation | Role::Banner | Role::Tooltip | Role::Log
                )
        };
        let is_own_words = |item: &&Item| {
            let is_pressed =
                |id: NodeId| tree.role(id).is_control() || tree.nodes[id].has(Flags::CLICKABLE);
            tree.name(item.id).contains(char::is_alphabetic)
                && !std::iter::once(item.id).chain(tree.ancestors(item.id)).any(is_pressed)
        };
        let is_painted = node.background[3] > 0;
        let is_small = node.bounds[3] <= TALLEST_MESSAGE && !self.spans(index)[0];
        let bytes: usize = nodes
            .clone()
            .filter(|&id| tree.role(id) == Role::Text)
            .map(|id| tree.name(id).len())
            .sum();
        (is_small || (!is_painted && self.is_painted(index)))
            && bytes <= LONGEST_MESSAGE
            && items.iter().filter(|item| item.is_control).count() <= 2
            && items.iter().any(|item| is_own_words(&item))
            && !nodes
                .clone()
                .chain(tree.ancestors(nodes.start))
                .any(|id| is_other_thing(tree.role(id)))
    }

    /// Whether the box, or one around its first words, has a background.
    fn is_painted(&self, index: usize) -> bool {
        let dom = self.hints.dom;
        let words = self.inside(index).iter().find(|item| !item.is_control);
        let around = words.into_iter().flat_map(|item| dom.ancestors(item.index));
        around.take_while(|&at| at >= index).any(|at| dom.nodes[at].background[3] > 0)
    }

    /// A box that hides some of the page. A bar along an edge is part of the page itself.
    fn is_pop_up(&self, index: usize) -> bool {
        let (tree, node, items) = (self.tree, &self.hints.dom.nodes[index], self.inside(index));
        let is_typed_in = |item: &Item| {
            tree.nodes[item.id].has(Flags::FOCUSED) && tree.role(item.id).takes_text()
        };
        let is_bar = match self.spans(index) {
            [false, false] => false,
            [false, true] => !items.iter().any(is_typed_in),
            [true, _] => true,
        };
        let is_hidden_by_it = |item: &&Item| {
            self.sights.box_of(item.index).is_some_and(|bounds| {
                (0..2).all(|axis| {
                    overlap(bounds, node.bounds, axis)
                        > 0.25 * bounds[axis + 2].min(node.bounds[axis + 2])
                })
            })
        };
        items.len() > 1
            && !is_bar
            && self.is_painted(index)
            && (self.is_window(index)
                || self
                    .around(index)
                    .0
                    .iter()
                    .any(|item| !item.is_control && is_hidden_by_it(item)))
    }

    /// A box with a field and a button that is fixed, as a window to write a message in is, or
    /// that lies on a wider shade over a part of the page.
    fn is_window(&self, index: usize) -> bool {
        let (tree, items) = (self.tree, self.inside(index));
        let has = |is_it: fn(Role) -> bool| items.iter().any(|item| is_it(tree.role(item.id)));
        let is_named = |role: Role| {
            role.is_dialog() || matches!(role, Role::Search | Role::Banner | Role::Navigation)
        };
        let (nodes, own) = (&self.hints.dom.nodes, self.hints.dom.nodes[index].bounds);
        let is_its_shade = |at: usize| {
            nodes[at].has(Facts::OUT_OF_FLOW)
                && (1..255).contains(&nodes[at].background[3])
                && self.hints.dom.descendants(at).is_empty()
                && self.sights.of(at) == Some(Sight::OnScreen)
                && (0..2).all(|axis| overlap(nodes[at].bounds, own, axis) > 0.5 * own[axis + 2])
                && !self.hints.dom.subtree(index).contains(&at)
                && PaintOrder::of(self.hints, at) < PaintOrder::of(self.hints, index)
                && nodes[at].bounds[2] > own[2]
        };
        // A sidebar is about as tall as the viewport.
        let is_fixed = own[3] < 0.85 * nodes[0].bounds[3] && nodes[index].has(Facts::FIXED);
        has(Role::takes_text)
            && has(|role| role == Role::Button)
            && (is_fixed || (1..nodes.len()).any(is_its_shade))
            && items.iter().all(|item| self.holder(item.id, is_named).is_none())
    }
}

/// How far two boxes overlap along an axis.
fn overlap(one: [f32; 4], other: [f32; 4], axis: usize) -> f32 {
    let end = |bounds: [f32; 4]| bounds[axis] + bounds[axis + 2];
    end(one).min(end(other)) - one[axis].max(other[axis])
}
