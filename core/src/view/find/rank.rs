//! Which units match a query, and in what order.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;
use regex_lite::Regex;

use super::index::{Index, Unit};
use super::query::{EXACT, MOST_TERMS, Query};
use crate::page::Page;
use crate::text::is_unspaced;
use crate::tree::{NodeId, Role};
use crate::view::rows::header_row;

/// How much a term counts when it is not in the unit but in its column headers, its heading or the
/// next sentence.
const IN_HEADER: f32 = 0.8;
const IN_HEADING: f32 = 0.5;
const NEXT_DOOR: f32 = 0.35;
/// A hit this far below the best one is noise.
const WEAKEST_SHARE: f32 = 0.55;

type Weights = [f32; MOST_TERMS];

/// How literally a unit matches. This outranks any score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// Only inside a longer word.
    #[default]
    Fragment,
    Terms,
    /// The same words in a row.
    Phrase,
    /// The same punctuation too.
    Literal,
}

#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub unit: usize,
    /// The text that matched best.
    pub spot: Range<usize>,
    closeness: Closeness,
    score: f32,
}

impl Hit {
    pub fn at(unit: usize, spot: Range<usize>) -> Self {
        Self { unit, spot, closeness: Closeness::Fragment, score: 0.0 }
    }
}

/// The first match in each unit, in document order. A match may run across a line's sentences.
pub(super) fn by_regex(index: &Index, regex: &Regex) -> Vec<Hit> {
    /// Each search can read to the line's end, so their number bounds the time.
    const MOST_IN_A_LINE: usize = 64;
    let mut hits = Vec::new();
    for line in index.units.chunk_by(|one, next| one.node == next.node) {
        let start = line[0].span.start;
        let text = index.flat.text[start..line[line.len() - 1].span.end].trim_end();
        let mut from = 0;
        for round in 0.. {
            // Past the bound, a search stays within its sentence.
            let unit_end = index.units[index.unit_at(start + from)].span.end - start;
            let limit = if round < MOST_IN_A_LINE { text.len() } else { unit_end.min(text.len()) };
            from = match regex.find_at(&text[..limit], from) {
                Some(found) => {
                    let unit =
                        index.unit_at(start + found.start().min(text.len().saturating_sub(1)));
                    if !found.is_empty() {
                        hits.push(Hit::at(unit, start + found.start()..start + found.end()));
                    }
                    index.units[unit].span.end - start
                }
                None => limit,
            };
            if from >= text.len() {
                break;
            }
        }
    }
    hits
}

/// Hits from the best down. `accepts` is the role filter.
pub(super) fn by_query(
    page: &Page,
    text: &str,
    query: &Query,
    accepts: impl Fn(&mut Hit) -> bool,
) -> Vec<Hit> {
    let index = page.index();
    let mut ranker =
        Ranker { page, index, query, rarity: [0.0; MOST_TERMS], contexts: HashMap::default() };
    let is_only_roles = !query.terms.is_empty()
        && query
            .terms
            .iter()
            .all(|term| !term.roles.is_empty() || (query.is_question() && !term.is_on_page));
    let mut literals = literal_hits(index, text).into_iter().peekable();

    let mut candidates = Vec::new();
    let mut frequency = [0usize; MOST_TERMS];
    for (number, unit) in index.units.iter().enumerate() {
        let literal = literals.next_if(|hit| hit.unit == number);
        let has_term = index.words[unit.words.clone()]
            .iter()
            .any(|word| query.matches[word.term as usize].is_some());
        if has_term || literal.is_some() || (is_only_roles && ranker.named_role(unit).is_some()) {
            let weights = ranker.weights(unit.span.clone());
            frequency
                .iter_mut()
                .zip(weights)
                .for_each(|(count, weight)| *count += usize::from(weight > 0.0));
            candidates.push((number, weights, literal));
        }
    }
    for (number, term) in query.terms.iter().enumerate() {
        // An integer logarithm gives the same order on every platform.
        let rarity = 1.0
            + ((index.units.len() + 1) / (frequency[number] + 1)).max(1).saturating_pow(2).ilog2()
                as f32
                / 2.0;
        ranker.rarity[number] = match term.roles {
            [] if term.is_on_page => rarity,
            [] => 0.0,
            _ => rarity.min(4.0),
        };
    }

    let scored =
        candidates.into_iter().map(|(unit, weights, literal)| ranker.score(unit, weights, literal));
    let mut hits: Vec<Hit> =
        scored.filter_map(|mut hit| accepts(&mut hit).then_some(hit)).collect();
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
    let has_words = hits.iter().any(|hit| hit.closeness > Closeness::Fragment);
    hits.retain(|hit| match hit.closeness {
        Closeness::Fragment => !has_words,
        Closeness::Terms => hit.score >= best * WEAKEST_SHARE,
        Closeness::Phrase | Closeness::Literal => true,
    });
    hits.sort_by(|one, other| {
        other.closeness.cmp(&one.closeness).then(other.score.total_cmp(&one.score))
    });
    hits
}

/// The closest occurrence of the query's very characters in each unit that has one.
fn literal_hits(index: &Index, query: &str) -> Vec<Hit> {
    let text = &index.flat.text;
    let (haystack, needle) = (text.to_ascii_lowercase(), query.to_ascii_lowercase());
    let joins = |one: Option<char>, other: Option<char>| {
        [one, other].iter().all(|c| c.is_some_and(|c| c.is_alphanumeric() && !is_unspaced(c)))
    };
    let mut hits: Vec<Hit> = Vec::new();
    for start in memchr::memmem::find_iter(haystack.as_bytes(), needle.as_bytes()) {
        let end = start + needle.len();
        let is_fragment = joins(text[..start].chars().next_back(), needle.chars().next())
            || joins(needle.chars().next_back(), text[end..].chars().next())
            || index.words_in(start.saturating_sub(32)..end).iter().map(|word| word.span()).any(
                |word| {
                    text[word.clone()].is_ascii()
                        && [start, end].iter().any(|&edge| word.start < edge && edge < word.end)
                },
            );
        let closeness = if is_fragment { Closeness::Fragment } else { Closeness::Literal };
        let hit = Hit { closeness, ..Hit::at(index.unit_at(start), start..end) };
        match hits.last_mut() {
            Some(last) if last.unit == hit.unit && last.closeness < closeness => *last = hit,
            Some(last) if last.unit == hit.unit => {}
            _ => hits.push(hit),
        }
    }
    hits
}

struct Ranker<'a> {
    page: &'a Page,
    index: &'a Index,
    query: &'a Query,
    rarity: Weights,
    /// The weights of headings and header rows, which many units share.
    contexts: HashMap<NodeId, Weights, RandomState>,
}

impl Ranker<'_> {
    fn weights(&self, span: Range<usize>) -> Weights {
        let mut weights = [0.0; MOST_TERMS];
        for (term, weight) in self
            .index
            .words_in(span)
            .iter()
            .filter_map(|word| self.query.matches[word.term as usize])
        {
            weights[usize::from(term)] = weight.max(weights[usize::from(term)]);
        }
        weights
    }

    fn nodes_of(&self, unit: &Unit) -> Range<NodeId> {
        let tree = &self.page.tree;
        let flat = &self.index.flat;
        if unit.span == flat.span(tree.subtree(unit.node)) {
            return tree.subtree(unit.node);
        }
        let last = flat.node_at(unit.span.end.saturating_sub(1));
        if last <= unit.node {
            unit.node..unit.node + 1
        } else {
            flat.node_at(unit.span.start)..last + 1
        }
    }

    /// The element of a role that the query names, preferring the one that its words describe, and
    /// whether they do.
    fn named_role(&self, unit: &Unit) -> Option<(NodeId, bool)> {
        let (tree, terms) = (&self.page.tree, &self.query.terms);
        let described = |id: NodeId| {
            let nodes = if tree.is_unit(id) { tree.subtree(id) } else { id..id + 1 };
            let weights = self.weights(self.index.flat.span(nodes));
            (weights.iter().filter(|&&weight| weight > 0.0).count(), std::cmp::Reverse(id))
        };
        let is_named = |&id: &NodeId| terms.iter().any(|term| term.roles.contains(&tree.role(id)));
        let (count, id) = self.nodes_of(unit).filter(is_named).map(described).max()?;
        Some((id.0, count > 0))
    }

    fn context(&mut self, id: NodeId) -> Weights {
        if let Some(weights) = self.contexts.get(&id) {
            return *weights;
        }
        let tree = &self.page.tree;
        let nodes = if tree.is_unit(id) { tree.subtree(id) } else { id..id + 1 };
        let weights = self.weights(self.index.flat.span(nodes));
        *self.contexts.entry(id).or_insert(weights)
    }

    fn score(&mut self, number: usize, own: Weights, literal: Option<Hit>) -> Hit {
        let (index, page, query) = (self.index, self.page, self.query);
        let (tree, unit) = (&page.tree, &index.units[number]);
        let mut weights = own;
        let mut add = |context: Weights, share: f32| {
            weights
                .iter_mut()
                .zip(context)
                .for_each(|(weight, other)| *weight = weight.max(other * share));
        };
        if tree.role(unit.node) == Role::Row
            && let Some(header) = header_row(tree, unit.node)
        {
            add(self.context(header), IN_HEADER);
        }
        for place in page.path(page.place(unit.node)) {
            add(self.context(place), IN_HEADING);
        }
        let neighbours =
            [number.wrapping_sub(1), number + 1].into_iter().filter_map(|at| index.units.get(at));
        for neighbour in
            neighbours.filter(|other| other.node == unit.node || !tree.role(other.node).is_item())
        {
            add(self.weights(neighbour.span.clone()), NEXT_DOOR);
        }

        let mut hit = self.best_spot(number, literal);
        let has_role_words = query.terms.iter().any(|term| !term.roles.is_empty());
        if let Some((id, is_described)) = has_role_words.then(|| self.named_role(unit)).flatten() {
            // Prose is full of links that have nothing to do with the query.
            let weight = if is_described || tree.role(id) != Role::Link { 1.25 } else { 0.3 };
            for (term, slot) in query.terms.iter().zip(&mut weights) {
                if term.roles.contains(&tree.role(id)) {
                    *slot = slot.max(weight);
                }
            }
            let is_whole_query = weights[..query.terms.len()].iter().all(|&weight| weight >= EXACT);
            if hit.closeness < Closeness::Phrase && weight > EXACT {
                hit.spot = index.flat.span(id..id + 1);
                hit.closeness = Closeness::Terms;
            }
            if is_whole_query && weight > EXACT {
                hit.closeness = Closeness::Literal;
            }
        }

        let covered: f32 =
            weights.iter().zip(self.rarity).map(|(weight, rarity)| weight * rarity).sum();
        let brevity = 1.0 - 0.025 * (unit.words.len() / 4 + 1).ilog2().min(8) as f32;
        let prominence = match tree.role(unit.node) {
            Role::Page => 0.5,
            _ if self.is_whole_name(&hit.spot) => 1.2,
            _ => 1.0,
        };
        let is_aside = |outer| {
            matches!(tree.role(outer), Role::Navigation | Role::ContentInfo | Role::Complementary)
        };
        let standing = match tree
            .ancestors(unit.node)
            .find(|&outer| is_aside(outer) || tree.role(outer).is_dialog())
        {
            Some(outer) if is_aside(outer) => 0.8,
            Some(_) => 1.2,
            None => 1.0,
        };
        hit.score = (0.01 + covered)
            * (1.0 + 0.15 * self.pairs_in_order(unit))
            * brevity
            * prominence
            * standing;
        hit
    }

    /// Whether the spot is all of a control's name, a heading, a cell or a line.
    fn is_whole_name(&self, spot: &Range<usize>) -> bool {
        let (tree, flat) = (&self.page.tree, &self.index.flat);
        let id = flat.node_at(spot.start);
        let is_alone = tree.role(id).is_control() && tree.role(id) != Role::Link
            || !tree.is_line(tree.parent(id))
            || tree.descendants(tree.parent(id)).len() == 1;
        is_alone
            && self.query.terms.len() == self.query.phrase.len()
            && tree.name(id).len() <= spot.len() + 2
            && self.index.words_in(flat.span(id..id + 1)).len() >= self.query.terms.len()
    }

    /// How many of the query's terms come right after the one before them, or nearly.
    fn pairs_in_order(&self, unit: &Unit) -> f32 {
        let mut latest: [Option<usize>; MOST_TERMS] = [None; MOST_TERMS];
        let mut paired = 0u32;
        for (position, word) in self.index.words[unit.words.clone()].iter().enumerate() {
            let Some((term, _)) = self.query.matches[word.term as usize] else { continue };
            let term = usize::from(term);
            if term > 0 && latest[term - 1].is_some_and(|before| position - before <= 3) {
                paired |= 1 << term;
            }
            latest[term] = Some(position);
        }
        paired.count_ones() as f32
    }

    /// The literal match, else the phrase, else the rarest term.
    fn best_spot(&self, number: usize, literal: Option<Hit>) -> Hit {
        let (index, phrase) = (self.index, &self.query.phrase);
        let unit = &index.units[number];
        let fragment = match literal {
            Some(hit) if hit.closeness == Closeness::Literal => return hit,
            other => other,
        };
        let line_end = index.flat.span(self.page.tree.subtree(unit.node)).end;
        let starts_phrase = |&first: &usize| {
            let words =
                index.words.get(first..first + phrase.len()).filter(|words| !words.is_empty());
            words.is_some_and(|words| {
                words.iter().zip(phrase).all(|(word, wanted)| index.term(word.term) == wanted)
                    && words[words.len() - 1].span().end <= line_end
            })
        };
        if let Some(first) = unit.words.clone().find(starts_phrase) {
            let spot =
                index.words[first].span().start..index.words[first + phrase.len() - 1].span().end;
            return Hit { closeness: Closeness::Phrase, ..Hit::at(number, spot) };
        }
        let weighed = index.words[unit.words.clone()].iter().rev().filter_map(|word| {
            let (term, weight) = self.query.matches[word.term as usize]?;
            Some((word.span(), weight * self.rarity[usize::from(term)]))
        });
        match weighed.max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((spot, _)) => Hit { closeness: Closeness::Terms, ..Hit::at(number, spot) },
            None => fragment.unwrap_or(Hit::at(number, unit.span.start..unit.span.start)),
        }
    }
}
