//! The records of a list, to act on one by one.

use serde::Serialize;

use super::cells::header_of;
use super::lists::List;
use crate::error::Result;
use crate::locate::records_named;
use crate::snapshot::Snapshot;
use crate::tree::{Flags, NodeId, Role};
use crate::view::find::{Pattern, text_shows, visible_text};

const LONGEST_TITLE: usize = 60;
const LONGEST_PART: usize = 200;

/// One row, card or item of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Its ref. As a scope, in `Delete in e12`, it reaches only the record's own controls.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Its most prominent text.
    pub title: String,
    /// The words of each of its parts, in order.
    pub parts: Vec<String>,
    /// How many of its checkboxes are ticked.
    #[doc(hidden)]
    #[serde(skip)]
    pub ticks: usize,
}

impl Snapshot {
    /// The records of a list that some words name, as they would after `in`; or all, for no words.
    /// A `/pattern/` is matched against all of a record's text, as one line. `list` is a target as for [`Snapshot::table`].
    pub fn records(&self, words: &str, list: &str) -> Result<Vec<Record>> {
        let (tree, list) = (&self.page.tree, self.list_at(list)?);
        let mut records = list.records(tree);
        if let List::Records(all) = &list
            && let Some(header) = header_of(tree, all)
        {
            records.retain(|&id| id != header);
        }
        // In a list of paths, `/promo/` is a name, which must not reach `/old-promo/`.
        let is_path = |pattern: &Pattern| {
            !pattern.ignores_case
                && !pattern.source.contains(|it| r" *+?[](){}|\^$".contains(it))
                && records
                    .iter()
                    .flat_map(|&id| tree.subtree(id))
                    .any(|id| tree.name(id).starts_with('/'))
        };
        if Pattern::in_query(words, false).is_some_and(|pattern| !is_path(&pattern)) {
            let text = |id| visible_text(&self.page, tree.subtree(id)).replace('\n', " ");
            let shows = records.iter().map(|&id| text_shows(&text(id), words));
            let mut shows = shows.collect::<Result<Vec<_>>>()?.into_iter();
            records.retain(|_| shows.next() == Some(true));
        } else if !words.trim().is_empty() {
            records = records_named(&self.page, words.trim(), &records);
        }
        let record = |id: NodeId| {
            let title = tree.title(id).map(|title| title.words(tree, LONGEST_TITLE));
            let parts = tree.parts(id).map(|part| part.words(tree, LONGEST_PART)).collect();
            let boxes = tree.subtree(id).filter(|&it| tree.role(it) == Role::Checkbox);
            let ticks = boxes.filter(|&it| tree.nodes[it].has(Flags::CHECKED)).count();
            Some(Record {
                reference: tree.reference(id)?,
                title: title.unwrap_or_default(),
                parts,
                ticks,
            })
        };
        Ok(records.into_iter().filter_map(record).collect())
    }
}
