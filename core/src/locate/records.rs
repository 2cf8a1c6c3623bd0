//! The records that some words name, and the words that tell records of one title apart.

use std::collections::HashSet;

use super::purpose::Purpose;
use super::scope::Claim;
use super::search::Search;
use crate::page::Page;
use crate::tree::{NodeId, Tree};

/// How many records on each side of one are searched for its title.
const NEIGHBOURS: usize = 16;

/// Those of `records` that the words name. Where they are a whole part of any, that is needed of all.
pub(crate) fn records_named(page: &Page, words: &str, records: &[NodeId]) -> Vec<NodeId> {
    let tree = &page.tree;
    let listed = |(claim, anchor): (Claim, NodeId)| {
        let mut outwards = std::iter::once(anchor).chain(tree.ancestors(anchor));
        Some((claim == Claim::Words, outwards.find(|it| records.binary_search(it).is_ok())?))
    };
    let anchors = Search::new(page, Purpose::Read).anchors(words);
    let mut named: Vec<(bool, NodeId)> = anchors.into_iter().filter_map(listed).collect();
    named.sort_unstable();
    named.dedup();
    let surest = named.chunk_by(|one, other| one.0 == other.0).next().unwrap_or_default();
    surest.iter().map(|&(_, record)| record).collect()
}

/// The first place at which the parts of all these records differ.
pub fn telling_part(records: &[impl AsRef<[String]>]) -> Option<usize> {
    let is_telling = |&at: &usize| {
        let parts = records.iter().filter_map(|parts| parts.as_ref().get(at));
        parts.collect::<HashSet<_>>().len() == records.len()
    };
    (0..records.first()?.as_ref().len()).find(is_telling)
}

/// A record's title, or its [`telling_part`] if records near it have that title too.
pub(super) fn distinct_title(tree: &Tree, record: NodeId, limit: usize) -> Option<String> {
    let title_of = |id: NodeId| tree.title(id).map(|title| title.words(tree, limit));
    let title = title_of(record)?;
    let earlier = std::iter::successors(Some(record), |&id| tree.previous_sibling(id));
    let alike: Vec<Vec<String>> = (earlier.take(NEIGHBOURS))
        .chain(tree.next_siblings(record).take(NEIGHBOURS))
        .filter(|&id| tree.is_record(id) && title_of(id).as_ref() == Some(&title))
        .map(|id| tree.parts(id).map(|part| part.words(tree, limit)).collect())
        .collect();
    Some(telling_part(&alike).filter(|_| alike.len() > 1).map_or(title, |at| alike[0][at].clone()))
}
