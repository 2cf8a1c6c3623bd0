//! Finds the one element that a target such as `Delete in INV-0058` names, or says why it cannot.
//!
//! [`grammar`] lists the ways to read a target. For each in turn, [`names`] finds what is called
//! so, [`scope`] keeps what lies in the right place, and [`choice`] keeps what fits best.

mod choice;
mod explain;
mod grammar;
mod labels;
mod locator;
mod names;
mod purpose;
mod records;
mod scope;
mod search;
mod words;

use serde::Deserialize;

pub use locator::{Locator, NameSource};
pub use purpose::Purpose;
pub use records::telling_part;

pub(crate) use explain::{describe, head};
pub(crate) use locator::locator;
pub(crate) use records::records_named;

use crate::error::{Error, ErrorKind, Result};
use crate::page::Page;
use crate::refs::{self, Target};
use crate::text::letters;
use crate::tree::NodeId;
use scope::Claim;
use search::Search;
use words::{Fit, Wanted};

const LONGEST_TARGET: usize = 1000;
const LONGEST_TITLE: usize = 80;

/// Options of [`Snapshot::locate`](crate::Snapshot::locate).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LocateOptions {
    pub(crate) purpose: Purpose,
}

impl LocateOptions {
    /// What the element is wanted for. One that suits this wins over others of its name.
    pub fn purpose(mut self, purpose: Purpose) -> Self {
        self.purpose = purpose;
        self
    }
}

/// What a target names.
pub(crate) struct Found {
    pub target: Target,
    /// Whether it was given by its ref.
    pub is_by_ref: bool,
    /// The target's words, when they are only part of some plain text.
    pub words: Option<String>,
    /// The DOM node of the words, when they are one inline box of a longer text.
    pub piece: Option<u32>,
    /// Whether it is a control whose name says more than the target.
    pub is_partly_named: bool,
    /// The title of its record, if that says more than the words after `in`.
    pub partly_named_record: Option<String>,
}

pub(crate) fn locate(page: &Page, written: &str, purpose: Purpose) -> Result<Found> {
    let written = written.trim();
    let invalid = |message| Err(Error::new(ErrorKind::InvalidArgument, message));
    if written.is_empty() {
        return invalid("the target is empty; give a ref, or an element's name".to_owned());
    }
    if written.len() > LONGEST_TARGET {
        return invalid(format!("a target may have {LONGEST_TARGET} bytes; give a few words"));
    }
    if let Some(target) = refs::if_ref(page.tree.ref_style, written, page.look_up(written))? {
        return Ok(Found {
            target,
            is_by_ref: true,
            words: None,
            piece: None,
            is_partly_named: false,
            partly_named_record: None,
        });
    }
    let search = Search::new(page, purpose);
    let outcome = search.run(written)?;
    match outcome.best[..] {
        [] => Err(explain::none_fits(&search, written)),
        [hit] => {
            let wanted = Wanted::new(&outcome.name);
            let mut pieces =
                page.tree.pieces(hit.id).into_iter().filter(|_| !hit.kind.is_control());
            let piece = pieces.find(|(words, _)| wanted.fit(words, &letters(words)).is_some());
            let is_partly_named = !outcome.is_by_ref && hit.fit >= Fit::Starred;
            let record = outcome.scope.as_deref().and_then(|it| partly_named(&search, hit.id, it));
            Ok(Found {
                target: Target::Node(hit.id),
                partly_named_record: record,
                is_by_ref: outcome.is_by_ref,
                words: (hit.is_part_of_text() && hit.fit != Fit::Starred).then_some(outcome.name),
                piece: piece.map(|(_, piece)| piece.backend_id).filter(|&id| id != 0),
                is_partly_named: is_partly_named
                    && (hit.kind.is_control() || purpose == Purpose::Click),
            })
        }
        _ => Err(explain::several_fit(page, written, &outcome.best)),
    }
}

/// The title of the record around a node, if a scope's words are only a part of it.
fn partly_named(search: &Search, id: NodeId, scope: &str) -> Option<String> {
    let tree = &search.page.tree;
    let title = tree.title(scope::record_of(tree, id)?)?.words(tree, LONGEST_TITLE);
    let (own, given) = (letters(&title), letters(scope));
    let is_other_part = || search.anchors(scope).first().is_some_and(|it| it.0 == Claim::Part);
    (own != given && own.contains(&given) && !is_other_part()).then_some(title)
}
