//! Writes each hit as a piece of the page that can be used alone.

use std::ops::Range;

use super::hit::Hit;
use super::query::Query;
use super::record::Records;
use crate::index::Index;
use crate::page::Page;
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};
use crate::view::rows::{RowCut, header_row};

/// A shorter sentence is shown with its neighbours.
const SHORT_SENTENCE: usize = 110;
/// The most text on each side of a match in a sentence.
const MARGIN: usize = 200;
/// A line up to this long may be a label, whose meaning is in the blocks after it.
const LABEL: usize = 70;
const SEQUEL_BYTES: usize = 110;
const SEQUEL_BLOCKS: usize = 3;
/// Only the best few hits get the blocks after them.
const HITS_WITH_SEQUEL: usize = 2;
/// A pattern with more hits than this lists them, and nothing around them.
const FEW_HITS: usize = 3;

/// How the hits were chosen. Only ranked ones are out of page order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Ranked,
    ByPattern,
    ByRole,
}

/// The hits' tree, and the hit behind each of its matches.
pub(super) struct Excerpts<'a> {
    page: &'a Page,
    index: &'a Index,
    query: &'a Query,
    pub out: Builder,
    records: Records<'a>,
    is_shown: Vec<bool>,
    pub written: Vec<(NodeId, Hit)>,
}

impl<'a> Excerpts<'a> {
    pub fn new(page: &'a Page, query: &'a Query) -> Self {
        let index = page.index();
        let out = Builder::view(&page.tree, Role::Results);
        Self {
            page,
            index,
            query,
            out,
            records: Records::new(page),
            is_shown: vec![false; index.units.len()],
            written: Vec::new(),
        }
    }

    /// Hits in page order are all wanted, so each is a match even if the one before has shown it.
    pub fn write_all(&mut self, hits: Vec<Hit>, order: Order) {
        let is_list =
            order == Order::ByRole || (order == Order::ByPattern && hits.len() > FEW_HITS);
        for hit in hits {
            if !self.is_shown[hit.unit] {
                let id = self.out.open(Node::new(Role::Match));
                self.write(&hit, is_list);
                while self.out.depth() > 1 {
                    self.out.close();
                }
                self.written.push((id, hit));
            } else if let Some(&(id, _)) = self.written.last().filter(|_| order != Order::Ranked) {
                self.written.push((id, hit));
            }
        }
    }

    fn write(&mut self, hit: &Hit, is_list: bool) {
        let (tree, id) = (&self.page.tree, self.index.units[hit.unit].node);
        for place in self.page.path(self.page.place(id)) {
            self.out.open_context(tree, place);
        }
        if self.page.place(id) == 0 && tree.nodes[id].ref_number == 0 {
            self.out.open_context(tree, 0);
        }
        let is_control = tree.role(id).is_control() && tree.is_inline(id);
        let is_untitled = |&record: &NodeId| {
            is_control
                || tree.nodes[record].has(Flags::RECORD)
                    && tree
                        .title(record)
                        .is_some_and(|title| !tree.subtree(id).contains(&title.node))
        };
        if let Some(record) =
            tree.record_around(id).filter(|&it| it > self.page.place(id)).filter(is_untitled)
        {
            self.out.open_context(tree, record);
        }

        let span = self.index.flat.span(tree.subtree(id));
        let (copy, is_whole) = if tree.is_flat_row(id) {
            self.write_row(id, hit)
        } else if id != 0 && (tree.is_unit(id) || self.index.units[hit.unit].span == span) {
            let window = self.window(hit, span.clone(), is_list);
            self.mark_shown(window.clone());
            (self.index.flat.copy_window(tree, id, &window, &mut self.out), window == span)
        } else {
            let entry = self.out.entry(tree, id, MARGIN);
            (self.out.leaf(entry.hiding(self.page.sizes().tokens(tree.subtree(id)))), true)
        };
        let has_ref = self.out.tree.nodes[copy..].iter().any(|node| node.has(Flags::SHOWS_REF));
        if (!is_whole || !has_ref) && tree.nodes[id].ref_number != 0 {
            self.out.tree.nodes[copy].flags |= Flags::SHOWS_REF;
        }
        let is_sentence = self.index.flat.text[span.clone()].trim_end().ends_with(['.', '。']);
        let is_label = matches!(tree.role(id), Role::Heading | Role::Term)
            || (matches!(tree.role(id), Role::Paragraph | Role::Link)
                && span.len() <= LABEL
                && !is_sentence);
        if is_label && !is_list && self.written.len() < HITS_WITH_SEQUEL {
            self.write_sequel(id);
        }
        if !is_list && (!is_control || tree.role(id) == Role::Link) {
            self.write_controls(hit.unit);
        }
        // A row that starts with an empty cell goes on from the one above, as in a list of stories.
        let starts_empty = |row: NodeId| {
            !tree.is_leaf(row) && tree.is_leaf(row + 1) && tree.name(row + 1).is_empty()
        };
        let next = tree
            .next_siblings(id)
            .next()
            .filter(|&next| tree.is_flat_row(next) && starts_empty(next));
        if let Some(next) = next.filter(|_| tree.role(id) == Role::Row && !starts_empty(id))
            && !is_list
            && self.written.len() < HITS_WITH_SEQUEL
            && header_row(tree, id).is_none()
        {
            self.write_opening(next, SEQUEL_BYTES);
        }
    }

    /// What one can do with the card or item that the unit lies in.
    fn write_controls(&mut self, unit: usize) {
        let tree = &self.page.tree;
        for control in self.records.take_controls(self.index.units[unit].node) {
            let own = self.index.unit_of(tree, control);
            if own != unit && !self.is_shown[own] {
                let entry = self.out.entry(tree, control, LABEL);
                self.out.leaf(entry);
                self.is_shown[own] = self.index.units[own].node == control;
            }
        }
    }

    /// The sentence. For a few words, it is grown when short and trimmed when long.
    fn window(&self, hit: &Hit, line: Range<usize>, is_list: bool) -> Range<usize> {
        let (flat, units) = (&self.index.flat, &self.index.units);
        if self.page.tree.is_one_line(units[hit.unit].node) {
            return line;
        }
        let sentence = &units[hit.unit].span;
        let mut window = sentence.start..sentence.end.max(hit.spot.end).min(line.end);
        if self.page.tree.is_select(units[hit.unit].node) && line.len() > window.len() {
            return flat.around(hit.spot.clone(), LABEL / 2, line);
        }
        if self.page.tree.nodes[units[hit.unit].node].has(Flags::PREFORMATTED) {
            let stanza = &flat.text[window.clone()];
            let blank = stanza.len() - stanza.trim_start_matches('\n').len();
            window = window.start + blank..window.start + stanza.trim_end().len().max(blank);
        } else if self.query.is_question || is_list {
            return window;
        } else if window.len() < SHORT_SENTENCE {
            window = flat.around(window, SHORT_SENTENCE / 2, line);
        }
        let spot = hit.spot.start.clamp(window.start, window.end)
            ..hit.spot.end.clamp(window.start, window.end);
        flat.around(spot, MARGIN, window)
    }

    fn write_row(&mut self, row: NodeId, hit: &Hit) -> (NodeId, bool) {
        let (tree, flat) = (&self.page.tree, &self.index.flat);
        let matching = |id: NodeId| {
            let words = self.index.words_in(flat.span(tree.subtree(id))).iter();
            words.filter(|word| self.query.is_about(word.spelling)).map(|word| word.span())
        };
        let header = header_row(tree, row);
        let columns = header.into_iter().flat_map(|header| tree.children(header).enumerate());
        let wanted: Vec<usize> = columns
            .filter(|&(_, cell)| matching(cell).next().is_some())
            .map(|(at, _)| at)
            .take(8)
            .collect();
        let mut spots: Vec<Range<usize>> =
            std::iter::once(hit.spot.clone()).chain(matching(row).take(8)).collect();
        spots.extend(self.records.controls_of_row(row).map(|id| flat.span(id..id + 1)));

        let cut = RowCut::new(tree, flat, row, &spots, &wanted);
        header.inspect(|&header| cut.write_header(tree, header, &mut self.out));
        self.is_shown[hit.unit] |= cut.is_whole;
        (cut.write(tree, flat, &mut self.out), cut.is_whole)
    }

    /// What a heading, a term or a short label introduces.
    fn write_sequel(&mut self, label: NodeId) {
        let tree: &Tree = &self.page.tree;
        let mut room = SEQUEL_BYTES;
        let mut follows_control = false;
        for id in tree.next_siblings(label).take(SEQUEL_BLOCKS) {
            let is_control = tree.role(id).is_control();
            let starts_anew = matches!(tree.role(id), Role::Heading | Role::Term)
                || (follows_control && !is_control)
                || (tree.role(id) == Role::Link && tree.role(label) == Role::Link);
            if starts_anew
                || room < SEQUEL_BYTES / 3
                || self.is_shown[self.index.unit_at(self.index.flat.start(id))]
            {
                break;
            }
            if !tree.is_unit(id) {
                let entry = self.out.entry(tree, id, LABEL);
                self.out.leaf(entry.hiding(self.page.sizes().tokens(tree.subtree(id))));
                break;
            }
            room = room.saturating_sub(self.write_opening(id, room));
            follows_control = is_control;
        }
    }

    /// Returns how many bytes it wrote.
    fn write_opening(&mut self, id: NodeId, bytes: usize) -> usize {
        let (tree, flat) = (&self.page.tree, &self.index.flat);
        let span = flat.span(tree.subtree(id));
        let window = flat.around(span.start..span.start, bytes, span);
        flat.copy_window(tree, id, &window, &mut self.out);
        self.mark_shown(window.clone());
        window.len()
    }

    fn mark_shown(&mut self, window: Range<usize>) {
        let units = self.index.units.iter().enumerate().skip(self.index.unit_at(window.start));
        for (number, unit) in units.take_while(|(_, unit)| unit.span.start < window.end) {
            self.is_shown[number] |= window.start <= unit.span.start && unit.span.end <= window.end;
        }
    }
}
