//! The controls of the row, item or card that a match lies in: what one acts on after finding it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use foldhash::fast::RandomState;

use super::surroundings::LARGEST_CARD;
use crate::page::Page;
use crate::tree::{Flags, NodeId, Role, Tree};

const MOST_CONTROLS: usize = 6;
/// A card that is only a run of blocks has at most this many.
const LONGEST_RUN: usize = 10;

pub(super) struct Records<'a> {
    page: &'a Page,
    /// How many controls have each role and name.
    counts: OnceCell<HashMap<(Role, &'a str), usize, RandomState>>,
    taken: HashSet<Range<NodeId>, RandomState>,
}

impl<'a> Records<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self { page, counts: OnceCell::new(), taken: HashSet::default() }
    }

    /// The controls of the record around a line, unless they were given for an earlier one.
    pub fn take_controls(&mut self, line: NodeId) -> Vec<NodeId> {
        let tree = &self.page.tree;
        let item =
            std::iter::once(line).chain(tree.ancestors(line)).find(|&it| tree.role(it).is_item());
        let card = item.map(|item| tree.subtree(item)).filter(|card| card.len() <= LARGEST_CARD);
        if line == 0 || tree.is_flat_row(line) {
            return Vec::new();
        }
        let Some(nodes) = card.clone().or_else(|| self.run_after(line)) else { return Vec::new() };
        let is_wanted = |&id: &NodeId| {
            is_action(tree, id) && id != line && (card.is_some() || self.repeats(id))
        };
        let mut controls: Vec<NodeId> = nodes.clone().filter(is_wanted).collect();
        if controls.is_empty() || !self.taken.insert(nodes) {
            return Vec::new();
        }
        // A card's other links are tags and authors, which come last.
        controls.sort_by_key(|&id| tree.role(id) == Role::Link && !self.repeats(id));
        controls.truncate(MOST_CONTROLS);
        controls.sort_unstable();
        controls
    }

    /// A row's buttons and fields, and the links that other rows have too, such as "Edit".
    pub fn controls_of_row(&self, row: NodeId) -> impl Iterator<Item = NodeId> {
        let tree = &self.page.tree;
        let is_wanted = move |&id: &NodeId| {
            is_action(tree, id) && (tree.role(id) != Role::Link || self.repeats(id))
        };
        tree.descendants(row).filter(is_wanted).take(MOST_CONTROLS)
    }

    /// Cards made of plain `div`s leave only their blocks, in a row. Such a card ends at the next
    /// heading. Without headings it ends in buttons, which the other cards repeat.
    fn run_after(&self, line: NodeId) -> Option<Range<NodeId>> {
        let tree = &self.page.tree;
        let is_button = |id: NodeId| matches!(tree.role(id), Role::Button | Role::Clickable);
        let place = if tree.role(line) == Role::Heading { line } else { self.page.place(line) };
        let mut ahead = tree.next_siblings(line).take(LONGEST_RUN).peekable();
        let mut end = tree.end(line);
        while let Some(id) = ahead.next_if(|&id| !tree.is_signpost(id) && !tree.role(id).is_item())
        {
            end = tree.end(id);
            if is_button(id) && ahead.peek().is_none_or(|&next| !tree.role(next).is_control()) {
                break;
            }
        }
        let is_titled = tree.role(place) == Role::Heading && line - place <= 2 * LONGEST_RUN;
        // Where buttons come first, those after a line belong to the next card.
        let first =
            if tree.role(place) == Role::Heading { tree.end(place) } else { tree.parent(line) + 1 };
        let leads = first < line && is_button(first) && self.repeats(first);
        let ends_in_button = end > tree.end(line) && is_button(end - 1);
        (end - line <= LARGEST_CARD && (is_titled || ends_in_button) && !leads)
            .then(|| tree.end(line)..end)
    }

    /// Whether other controls have the same role and name.
    fn repeats(&self, id: NodeId) -> bool {
        let tree = &self.page.tree;
        let counts = self.counts.get_or_init(|| {
            let mut counts = HashMap::default();
            for id in (0..tree.nodes.len()).filter(|&id| is_action(tree, id)) {
                *counts.entry((tree.role(id), tree.name(id))).or_default() += 1;
            }
            counts
        });
        counts.get(&(tree.role(id), tree.name(id))).is_some_and(|&count| count > 1)
    }
}

/// A control, other than a link in a sentence or an option of a select.
fn is_action(tree: &Tree, id: NodeId) -> bool {
    tree.role(id).is_control()
        && !tree.nodes[id].has(Flags::BY_LABEL)
        && (tree.role(id) != Role::Link || !tree.is_in_sentence(id))
}
