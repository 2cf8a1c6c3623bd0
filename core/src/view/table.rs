//! A table's rows of plain text, within a budget.

use super::{View, ViewKind, budget};
use crate::error::Result;
use crate::options::Output;
use crate::page::Page;
use crate::tree::Tree;

pub(crate) fn table(page: &Page, rows: &Tree, output: Output) -> Result<View> {
    Ok(budget::fit(ViewKind::Table, page, rows, output)?.view)
}
