//! A table as rows of plain strings.

use std::borrow::Cow;

use serde::Serialize;

use super::choose;
use crate::error::{Error, ErrorKind, Result};
use crate::grid::Grid;
use crate::locate::{Purpose, locate};
use crate::options::TableOptions;
use crate::refs::Target;
use crate::snapshot::Snapshot;
use crate::text;
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};
use crate::view::{self, View};

/// Filling in spans and short rows may add this many bytes to what the page itself holds.
const MOST_FILLED_BYTES: usize = 64 << 20;

/// A table or grid as data. Every row has one string for each column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The names of the columns, or nothing if the table has no header cells. Several rows of
    /// headers are joined from the top down, as in `2025 / Q1`.
    pub headers: Vec<String>,
    /// The other rows. A cell that spans columns or rows is repeated in each of them.
    pub rows: Vec<Vec<String>>,
}

impl Snapshot {
    /// A table as data. The target names the table, something in it, or a heading or region that
    /// holds it. An empty target means the page's main table: the one with the most filled cells.
    pub fn table(&self, target: &str) -> Result<Table> {
        Table::read(&self.page.tree, self.table_at(target)?)
    }

    /// The rows of [`Snapshot::table`] as text within a budget. Each later part repeats the
    /// headers.
    pub fn render_table(&self, target: &str, options: &TableOptions) -> Result<View> {
        let (tree, id) = (&self.page.tree, self.table_at(target)?);
        let table = Table::read(tree, id)?;
        let mut out = Builder::view(tree, Role::Results);
        let head = out.adopt(tree, id);
        out.open(head);
        let header = (!table.headers.is_empty()).then_some((Role::ColumnHeader, &table.headers));
        let rows = table.rows.iter().map(|row| (Role::Cell, row));
        for (role, cells) in header.into_iter().chain(rows) {
            out.open(Node::new(Role::Row));
            for cell in cells {
                out.open(Node::new(role));
                if !cell.is_empty() {
                    out.text(Role::Text, cell);
                }
                out.close();
            }
            out.close();
        }
        view::table(&self.page, &out.finish(), options.output(&options.cursor))
    }

    fn table_at(&self, target: &str) -> Result<NodeId> {
        let target = match target.trim() {
            "" => Target::Node(0),
            written => locate(&self.page, written, Purpose::Read)?.target,
        };
        choose::table_at(&self.page, target)
    }
}

impl Table {
    fn read(tree: &Tree, table: NodeId) -> Result<Self> {
        let grid = Grid::of(tree, choose::rows(tree, table));
        let mut room = MOST_FILLED_BYTES + tree.text.len() + size_of::<String>() * tree.nodes.len();
        let mut spend = |bytes: usize| {
            room = room.checked_sub(bytes).ok_or_else(too_large)?;
            Ok::<(), Error>(())
        };
        spend(grid.width.saturating_mul(grid.height()).saturating_mul(size_of::<String>()))?;
        let mut text_of = |cell: NodeId| {
            let text = plain_text(tree, cell);
            spend(text.len() + tree.descendants(cell).len()).map(|()| text)
        };
        let mut table = Self { headers: Vec::new(), rows: Vec::new() };
        for cells in grid.headers() {
            let mut names = cells.into_iter().map(&mut text_of).collect::<Result<Vec<_>>>()?;
            names.retain(|name| !name.is_empty());
            table.headers.push(names.join(" / "));
        }
        for row in grid.header_rows..grid.height() {
            let mut cells = grid.row(row).map(&mut text_of).collect::<Result<Vec<_>>>()?;
            cells.resize(grid.width, String::new());
            table.rows.push(cells);
        }
        Ok(table)
    }

    /// The headers, if any, and the rows as CSV, with a line feed after each. A cell that a
    /// spreadsheet would run as a formula gets an apostrophe in front.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in std::iter::once(&self.headers).chain(&self.rows).filter(|row| !row.is_empty()) {
            let cells: Vec<Cow<str>> = row.iter().map(|cell| inert(cell)).collect();
            let record = cells.iter().map(|cell| cell.as_bytes());
            writer.write_record(record).expect("writing to memory cannot fail");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("only strings were written")
    }
}

fn too_large() -> Error {
    let message = format!(
        "filling in this table's spans and short rows would add over {} MiB; read it with snapshot",
        MOST_FILLED_BYTES >> 20
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

/// A signed number stays a number, and a lone dash a dash.
fn inert(cell: &str) -> Cow<'_, str> {
    let start = cell.trim_start();
    let is_number = start.strip_prefix(['+', '-']).is_some_and(|rest| {
        let rest = rest.strip_suffix('%').unwrap_or(rest);
        rest.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','))
    });
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number;
    if is_formula { Cow::Owned(format!("'{cell}")) } else { Cow::Borrowed(cell) }
}

/// What a person reads in a cell: its text, the values of its fields and the names of its buttons.
fn plain_text(tree: &Tree, cell: NodeId) -> String {
    let mut out = String::new();
    let mut id = cell;
    while id < tree.end(cell) {
        let node = &tree.nodes[id];
        let is_whole = tree.is_leaf(id) || tree.is_select(id);
        let piece = match node.role {
            role if role.is_checkable() && node.has(Flags::MIXED) => "mixed",
            role if role.is_checkable() && node.has(Flags::CHECKED) => "checked",
            role if role.is_checkable() => "unchecked",
            role if role.is_field() || !node.value.is_empty() => tree.value(id),
            _ if is_whole => tree.name(id),
            _ => "",
        };
        if !tree.continues_sentence(id) || !tree.is_line(tree.parent(id)) {
            text::push_collapsed(&mut out, " ");
        }
        text::push_collapsed(&mut out, piece);
        id = if is_whole { tree.end(id) } else { id + 1 };
    }
    out.truncate(out.trim_end().len());
    out
}
