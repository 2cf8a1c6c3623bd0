//! What changed between two pages.

mod changes;
mod hunks;
mod matching;
mod report;
#[cfg(test)]
mod tests;

pub use changes::{Change, ChangeKind};

use super::{View, ViewKind, budget};
use crate::error::Result;
use crate::options::Output;
use crate::page::Page;
use crate::tree::{Builder, Detail, Role};

/// Compares content alone: the two pages were numbered separately.
pub(crate) fn diff(old: &Page, new: &Page, output: Output) -> Result<View> {
    compare(old, new, Detail { urls: output.urls, refs: false }, output)
}

/// Compares two pages of one observer, where a control with a new ref is a change too.
pub(crate) fn diff_observed(old: &Page, new: &Page, output: Output) -> Result<View> {
    compare(old, new, Detail { urls: output.urls, refs: true }, output)
}

fn compare(old: &Page, new: &Page, detail: Detail, output: Output) -> Result<View> {
    let (old, new) = (old.folded(), new.folded());
    let edits = matching::edits(&old.tree, &new.tree, detail);
    let (tree, changes) = report::report(old, new, &edits, detail);
    if changes.is_empty() {
        let mut notice = Builder::view(&new.tree, Role::Changes);
        notice.text(Role::Notice, "unchanged");
        return Ok(budget::fit(ViewKind::Unchanged, new, &notice.finish(), output)?.view);
    }
    let budget::Fitted { mut view, nodes } = budget::fit(ViewKind::Diff, new, &tree, output)?;
    view.changes = changes
        .into_iter()
        .filter(|(id, _)| nodes.contains(id))
        .map(|(_, change)| change)
        .collect();
    Ok(view)
}
