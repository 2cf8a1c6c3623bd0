//! Counts and cuts text by tokens.

use axsnap::{Encoding, count_tokens};

use crate::error::{Error, ErrorKind};

/// The most tokens that views leave free for notices.
const NOTICE_ROOM: usize = 200;
const SMALLEST_VIEW: usize = 80;

pub(crate) fn tokens(text: &str) -> usize {
    // The vocabulary is built in, so counting cannot fail.
    count_tokens(text, Encoding::O200k).unwrap_or_default()
}

/// What the views of a reply may take together.
pub(super) fn for_views(budget: usize) -> usize {
    budget - NOTICE_ROOM.min(budget / 5)
}

/// The budget of each of so many views that are yet to come, when `used` tokens are taken.
pub(super) fn share(budget: usize, used: usize, views: usize) -> usize {
    let budget = for_views(budget);
    (budget.saturating_sub(used) / views).max(SMALLEST_VIEW.min(budget))
}

/// The most tokens in the view beside a failure. A longer page gives its first view.
pub(super) fn beside(failure: &Error) -> usize {
    match failure.kind() {
        // The candidates, or the page's messages, say how to go on.
        ErrorKind::Engine(axsnap::ErrorKind::AmbiguousTarget) | ErrorKind::Unmet => 400,
        _ => 900,
    }
}

pub(super) fn fits(text: &str, budget: usize) -> bool {
    // No token is shorter than a byte.
    text.len() <= budget || tokens(text) <= budget
}

/// As much of `text` as fits the budget together with `after`, which stays whole.
pub(super) fn clip(text: &str, budget: usize, after: &str) -> String {
    let mut joined = format!("{text}{after}");
    let mut kept = text.chars().count();
    while kept > 0 && !fits(&joined, budget) {
        kept = kept * 7 / 8;
        joined = text.chars().take(kept).chain("… (cut)".chars()).chain(after.chars()).collect();
    }
    joined
}
