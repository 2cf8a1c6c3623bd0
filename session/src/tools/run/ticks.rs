//! Whether a list has kept the ticks that `each` made on its earlier pages.
//!
//! Those rows are out of sight, so the sign is the text that came with the ticks, such as
//! "3 selected". A list that keeps its ticks goes on showing that.

use std::collections::HashSet;

use axsnap::{Record, Snapshot};

#[derive(Default)]
pub(super) struct Ticks {
    /// The ticked records that are not in doubt.
    kept: usize,
    signs: HashSet<String>,
    /// The ticked records that have left the page without a sign.
    pub lost: usize,
}

impl Ticks {
    /// Notes that a record was ticked between these two pages.
    pub fn add(&mut self, before: &Snapshot, after: &Snapshot) {
        let (before, mut after) = (lines(before), lines(after));
        after.retain(|line| self.signs.contains(line) || !before.contains(line));
        (self.kept, self.signs) = (self.kept + 1, after);
    }

    /// Takes the list as it is after a turn.
    pub fn check(&mut self, page: &Snapshot, records: &[Record]) {
        if self.kept > 0 && self.signs.is_disjoint(&lines(page)) {
            let shown = records.iter().filter(|it| it.ticks > 0).count().min(self.kept);
            (self.lost, self.kept) = (self.lost + self.kept - shown, shown);
        }
    }
}

fn lines(page: &Snapshot) -> HashSet<String> {
    page.visible_text(None).unwrap_or_default().lines().map(str::to_owned).collect()
}
