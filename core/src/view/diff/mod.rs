//! What changed between two pages.

mod cause;
mod changes;
mod hunks;
mod matching;
mod messages;
mod observed;
mod report;
#[cfg(test)]
mod tests;

pub(crate) use cause::Action;
pub use changes::{Change, ChangeKind};
pub(crate) use matching::{Edit, edits};
pub(crate) use messages::messages;
pub(crate) use observed::Observed;

use self::report::Report;
use super::View;
use crate::error::Result;
use crate::options::Output;
use crate::page::Page;
use crate::tree::Detail;

/// Compares content alone: the two pages were numbered separately.
pub(crate) fn diff(old: &Page, new: &Page, output: Output) -> Result<View> {
    let (old, new, detail) =
        (old.folded(), new.folded(), Detail { urls: output.urls, refs: false });
    let mut report = Report::new(old, new, detail);
    report.edits(&edits(&old.tree, &new.tree, detail));
    report.focus();
    report.into_view(output)
}
