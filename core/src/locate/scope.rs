//! What `in` means: a record, a form, a dialog, a headed section, or the controls beside some text.

use std::collections::HashSet;
use std::ops::Range;

use super::choice::Hit;
use super::names::{Kind, Name, Source};
use super::words::Fit;
use crate::page::Page;
use crate::tree::{Class, Flags, NodeId, Role, Tree};

/// How far the siblings of a plain text are searched for its controls.
const LONGEST_STRETCH: usize = 32;

/// A piece of the page to look in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Region {
    pub nodes: Range<NodeId>,
    pub sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    /// A container or a section, with every record in it.
    Whole,
    /// The record that the region starts with.
    Record,
    /// What stands around some plain text, without any record.
    Near,
}

/// How surely some words name a scope, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    /// They are its whole title or name.
    Title,
    /// They are the whole of another part of a record.
    Part,
    /// They are whole words of its title or name.
    Words,
}

/// The record that a node is or lies in.
pub(super) fn record_of(tree: &Tree, id: NodeId) -> Option<NodeId> {
    if tree.is_titled_record(id) { Some(id) } else { tree.record_around(id) }
}

fn is_heading(tree: &Tree, id: NodeId) -> bool {
    [id, tree.parent(id)].iter().any(|&it| matches!(tree.role(it), Role::Heading | Role::Caption))
}

/// What words that fit a name say of the scope around it. A mere mention says nothing.
pub(super) fn claim(tree: &Tree, name: &Name, fit: Fit) -> Option<Claim> {
    let id = name.id;
    let titled = Some(if fit.is_whole() { Claim::Title } else { Claim::Words });
    if Kind::of(tree, id) == Kind::Container || is_heading(tree, id) {
        return titled;
    }
    let is_whole_part =
        fit.is_whole() && (name.source == Source::Piece || !tree.is_in_sentence(id));
    if name.title_of(tree).is_some() {
        return if is_whole_part { titled } else { Some(Claim::Words) };
    }
    if record_of(tree, id).is_some() {
        // A subject may share its line with a preview, after a dash.
        let is_head = fit == Fit::Head && name.source == Source::Own && !tree.role(id).is_control();
        return (is_whole_part || is_head).then_some(Claim::Part);
    }
    let line = line_of(tree, id);
    let has_control = tree.descendants(line).any(|it| it != id && tree.role(it).is_control());
    let is_prominent = tree.next_siblings(line).next().is_some_and(|next| {
        let (own, next) = (tree.look_of(line), tree.look_of(next));
        (own.size, own.weight) > (next.size, next.weight)
    });
    let is_in_dialog = tree.ancestors(id).any(|outer| tree.role(outer).is_dialog());
    if is_whole_part {
        titled
    } else {
        (has_control || is_prominent || is_in_dialog).then_some(Claim::Words)
    }
}

fn line_of(tree: &Tree, id: NodeId) -> NodeId {
    tree.ancestors(id).take_while(|&it| it != 0 && tree.is_unit(it)).last().unwrap_or(id)
}

/// The regions that an anchor, the node that a scope's words fit, stands for. They go outwards, and
/// end with the anchor's record: what a record lacks is not sought in its neighbours.
pub(super) fn regions(page: &Page, anchor: NodeId) -> Vec<Region> {
    let tree = &page.tree;
    let region = |nodes, sort| Region { nodes, sort };
    if Kind::of(tree, anchor) == Kind::Container {
        return vec![region(tree.subtree(anchor), Sort::Whole)];
    }
    let mut regions = Vec::new();
    let title = [anchor, tree.parent(anchor)]
        .into_iter()
        .find(|&it| matches!(tree.role(it), Role::Heading | Role::Caption));
    if let Some(title) =
        title.filter(|&it| tree.role(it) == Role::Heading && !tree.is_record(tree.parent(it)))
    {
        regions.push(region(tree.section(title), Sort::Whole));
    }
    let mut record = record_of(tree, anchor);
    if record.is_some() {
        if let Some(title) = title.filter(|&it| {
            tree.role(it) == Role::Heading && tree.section(it).end < tree.end(tree.parent(it))
        }) {
            regions.push(region(tree.section(title), Sort::Whole));
        }
        while let Some(id) = record {
            regions.push(region(tree.subtree(id), Sort::Record));
            record = tree.record_around(id).filter(|_| is_detail(tree, id));
        }
        return regions;
    }
    let line = line_of(tree, anchor);
    let parent = tree.parent(line);
    if title.is_some() {
        // A title stands for its container too, if that has no other.
        let mut others = tree.descendants(parent).filter(|&it| Some(it) != title);
        if parent != 0 && others.all(|it| tree.role(it) != Role::Heading) {
            regions.push(region(tree.subtree(parent), Sort::Whole));
        }
        return regions;
    }
    regions.push(region(tree.subtree(line), Sort::Near));
    let is_apart = tree.subtree(line).any(|id| tree.nodes[id].has(Flags::APART));
    let mut block = if is_apart { 0 } else { line };
    while block != 0 {
        let (nodes, parent) = (stretch(tree, block, line), tree.parent(block));
        let is_all = nodes == tree.descendants(parent);
        regions.push(region(nodes, Sort::Near));
        let is_edge =
            tree.role(parent).class() == Class::Landmark || tree.role(parent) == Role::TabPanel;
        block = if is_all && !is_edge { parent } else { 0 };
    }
    let dialog = tree.ancestors(anchor).find(|&outer| tree.role(outer).is_dialog());
    regions.extend(dialog.map(|dialog| region(tree.subtree(dialog), Sort::Near)));
    regions
}

/// One of a list with nothing to press, such as the lines of an order.
fn is_detail(tree: &Tree, record: NodeId) -> bool {
    let is_pressed = |id: NodeId| tree.role(id).is_control() && !tree.leads_somewhere(id);
    let neighbours = tree.children(tree.parent(record)).filter(|&it| tree.is_record(it));
    !neighbours.take(LONGEST_STRETCH).chain([record]).any(|it| tree.descendants(it).any(is_pressed))
}

/// The siblings that go with a line: those after it, until a heading or a line that looks the same
/// starts something else. Those before it go with it only if there is no such line at all.
fn stretch(tree: &Tree, block: NodeId, line: NodeId) -> Range<NodeId> {
    let parent = tree.parent(block);
    let look = tree.look_of(line);
    let is_rival = |id: NodeId| {
        let words = tree.subtree(id).take(4).find(|&it| tree.is_leaf(it));
        let own = tree.subtree(line).take(4).find(|&it| tree.is_leaf(it));
        words.map(|it| tree.role(it)) == own.map(|it| tree.role(it)) && tree.look_of(id) == look
    };
    // The line right after may be a subtitle in the same type.
    let has_subtitle =
        block == line && tree.descendants(line).all(|it| !tree.role(it).is_control());
    let starts_anew = |id: NodeId| {
        tree.role(id) == Role::Heading || is_rival(id) && !(has_subtitle && id == tree.end(line))
    };
    let mut after = tree.next_siblings(block).enumerate();
    let end = after.find(|&(at, id)| at == LONGEST_STRETCH || starts_anew(id)).map(|(_, id)| id);
    let before =
        std::iter::successors(tree.previous_sibling(block), |&id| tree.previous_sibling(id));
    let before: Vec<NodeId> =
        before.take(LONGEST_STRETCH).take_while(|&id| tree.role(id) != Role::Heading).collect();
    let is_alone = end.is_none_or(|end| tree.role(end) == Role::Heading)
        && !before.iter().any(|&id| is_rival(id));
    let start = before.last().copied().filter(|_| is_alone).unwrap_or(block);
    start..end.unwrap_or(tree.end(parent))
}

impl Region {
    /// The hits that belong to it. Those of a record within a record count only where the outer one
    /// has none of its own, and never if it is of the same sort, as a reply to a comment is.
    fn own_hits(&self, tree: &Tree, hits: &[Hit]) -> Vec<Hit> {
        let index = |id: NodeId| hits.partition_point(|hit| hit.id < id);
        let inside = &hits[index(self.nodes.start)..index(self.nodes.end)];
        let first = self.nodes.start + usize::from(self.sort == Sort::Record);
        let inner_record = |hit: &Hit| {
            let around = tree.ancestors(hit.id).take_while(|&outer| outer >= first);
            around.filter(|&outer| tree.is_titled_record(outer)).last()
        };
        let is_own = |hit: &&Hit| self.sort == Sort::Whole || inner_record(hit).is_none();
        let own: Vec<Hit> = inside.iter().filter(is_own).copied().collect();
        if !own.is_empty() || self.sort != Sort::Record {
            return own;
        }
        let sort = |record: NodeId| (tree.role(record), tree.title(record).map(|title| title.look));
        let is_part =
            |hit: &&Hit| inner_record(hit).is_some_and(|it| sort(it) != sort(self.nodes.start));
        inside.iter().filter(is_part).copied().collect()
    }
}

/// The hits in the innermost regions that have any of the best.
pub(super) fn narrow(tree: &Tree, hits: &[Hit], regions: Vec<Region>) -> Vec<Hit> {
    let regions = regions.into_iter().collect::<HashSet<_>>().into_iter();
    let mut found: Vec<_> = regions.map(|it| (it.nodes.clone(), it.own_hits(tree, hits))).collect();
    let best = found.iter().flat_map(|(_, hits)| hits).map(|hit| hit.rank).min();
    found.retain(|(_, hits)| hits.iter().any(|hit| Some(hit.rank) == best));
    found.sort_by_key(|(nodes, hits)| (nodes.start, usize::MAX - nodes.end, hits.len()));
    let mut narrowed: Vec<Hit> = Vec::new();
    for (index, (nodes, hits)) in found.iter().enumerate() {
        if found.get(index + 1).is_none_or(|(next, _)| next.end > nodes.end) {
            narrowed.extend(hits);
        }
    }
    narrowed.sort_by_key(|hit| hit.id);
    narrowed.dedup_by_key(|hit| hit.id);
    narrowed
}
