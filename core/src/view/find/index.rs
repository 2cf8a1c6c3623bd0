//! A page's words and the units that they lie in, built on the first search.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::words::{fold_into, for_each_word};
use crate::text;
use crate::tree::{Flags, NodeId, Role, Tree};
use crate::view::flat::Flat;

/// A line or list item up to this many bytes is one unit.
const SHORT_UNIT: usize = 240;
/// Text without a sentence end is split at about this length.
const LONGEST_PASSAGE: usize = 420;
const SHORTEST_PASSAGE: usize = 24;

#[derive(Debug)]
pub(crate) struct Index {
    pub(super) flat: Flat,
    pub(super) words: Vec<Word>,
    pub(super) units: Vec<Unit>,
    /// Each distinct spelling, folded, as a range of `folded`.
    terms: Vec<Range<u32>>,
    folded: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    start: u32,
    end: u32,
    pub term: u32,
}

impl Word {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a search ranks: a row, a short line or item, a control, a container's name, or a sentence
/// of a long line.
#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub node: NodeId,
    pub span: Range<usize>,
    pub words: Range<usize>,
}

impl Index {
    pub fn of(tree: &Tree) -> Self {
        let flat = Flat::of(tree, tree.subtree(0));
        let (mut words, mut units) = (Vec::with_capacity(flat.text.len() / 6), Vec::new());
        let (mut terms, mut folded) = (Vec::new(), String::new());
        let mut spellings: HashMap<&str, u32, RandomState> =
            HashMap::with_capacity_and_hasher(flat.text.len() / 24, RandomState::default());
        for_each_unit(tree, &flat, |node, span| {
            let first = words.len();
            for_each_word(&flat.text[span.clone()], |word| {
                let word = span.start + word.start..span.start + word.end;
                let term =
                    *spellings.entry(&flat.text[word.clone()]).or_insert_with_key(|spelling| {
                        let start = folded.len() as u32;
                        fold_into(spelling, &mut folded);
                        terms.push(start..folded.len() as u32);
                        terms.len() as u32 - 1
                    });
                words.push(Word { start: word.start as u32, end: word.end as u32, term });
            });
            units.push(Unit { node, span, words: first..words.len() });
        });
        Self { flat, words, units, terms, folded }
    }

    pub(super) fn term(&self, term: u32) -> &str {
        let range = &self.terms[term as usize];
        &self.folded[range.start as usize..range.end as usize]
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.terms.len() as u32).map(|term| self.term(term))
    }

    /// The index of the unit that holds this offset.
    pub(super) fn unit_at(&self, offset: usize) -> usize {
        self.units.partition_point(|unit| unit.span.start <= offset).saturating_sub(1)
    }

    /// The index of the unit that holds this node, or of the first one inside it.
    pub(super) fn unit_of(&self, tree: &Tree, id: NodeId) -> usize {
        let next = self.units.partition_point(|unit| unit.node < id);
        match self.units.get(next) {
            Some(unit) if tree.subtree(id).contains(&unit.node) => next,
            _ => self.unit_at(self.flat.start(id)).min(next.saturating_sub(1)),
        }
    }

    pub(super) fn words_in(&self, span: Range<usize>) -> &[Word] {
        let first_from =
            |offset: usize| self.words.partition_point(|word| (word.start as usize) < offset);
        &self.words[first_from(span.start)..first_from(span.end)]
    }
}

fn for_each_unit(tree: &Tree, flat: &Flat, mut each: impl FnMut(NodeId, Range<usize>)) {
    let mut id = 0;
    while id < tree.nodes.len() {
        let span = flat.span(tree.subtree(id));
        let is_short_item = tree.role(id) == Role::ListItem
            && span.len() <= SHORT_UNIT
            && tree.descendants(id).len() <= SHORT_UNIT
            && tree.descendants(id).all(|inner| tree.role(inner) != Role::List);
        if id == 0 || !(is_short_item || tree.is_unit(id)) {
            if tree.nodes[id].has(Flags::SHOWS_REF) || !tree.nodes[id].name.is_empty() {
                each(id, flat.span(id..id + 1));
            }
            id += 1;
            continue;
        }
        if span.len() <= SHORT_UNIT || tree.role(id) == Role::Row {
            each(id, span);
        } else {
            let is_code = tree.nodes[id].has(Flags::PREFORMATTED);
            let mut start = span.start;
            while start < span.end {
                let end = start + passage_length(&flat.text[start..span.end], is_code);
                each(id, start..end);
                start = end;
            }
        }
        id = tree.end(id);
    }
}

/// Up to the end of the first sentence, or of the first stanza of preformatted text.
fn passage_length(text: &str, is_code: bool) -> usize {
    let head = text::prefix(text, LONGEST_PASSAGE);
    let from = text::floor_boundary(head, SHORTEST_PASSAGE);
    let end = if is_code {
        head[from..].find("\n\n").map(|at| from + at + 2)
    } else {
        // 0xE3 and 0xEF start the full stops of Chinese and Japanese.
        let stops = head
            .bytes()
            .enumerate()
            .skip(from)
            .filter(|(_, byte)| matches!(byte, b'.' | b'!' | b'?' | 0xE3 | 0xEF));
        stops.map(|(at, _)| at).find_map(|at| sentence_end(head, at))
    };
    let is_all = head.len() == text.len();
    let last_gap =
        || head.rfind('\n').filter(|&at| at > from).or(head.rfind(' ').filter(|&at| at > from));
    end.or(is_all.then_some(head.len()))
        .or_else(|| last_gap().map(|at| at + 1))
        .unwrap_or(head.len())
}

/// Where the next sentence starts, if one ends at `stop`. Footnote marks stay with theirs.
fn sentence_end(text: &str, stop: usize) -> Option<usize> {
    let rest = &text[stop..];
    if let Some(after) = rest.strip_prefix(['。', '！', '？']) {
        return Some(text.len() - after.len());
    }
    let mut rest = rest.strip_prefix(['.', '!', '?'])?.trim_start_matches(['"', '”', '’', ')']);
    while let Some(mark) = rest.strip_prefix('[').or(rest.strip_prefix(" [")) {
        rest = &mark[mark.find(']')? + 1..];
    }
    let next = rest.strip_prefix(' ')?;
    // "Dr. Who" and "J. Smith" go on.
    let word = text[..stop].rsplit(' ').next().unwrap_or_default();
    let is_abbreviation = word.len() <= 2 && word.starts_with(char::is_uppercase) || word == "Mrs";
    (!is_abbreviation && !next.starts_with(char::is_lowercase)).then_some(text.len() - next.len())
}
