//! Rows as a grid: which cell stands in each column, with spans filled in.

use crate::tree::{Flags, NodeId, Role, Tree};

/// A run of columns that one cell covers.
#[derive(Clone, Copy, Debug)]
struct Slot {
    cell: NodeId,
    columns: usize,
}

#[derive(Debug)]
pub(crate) struct Grid {
    rows: Vec<Vec<Slot>>,
    /// A span past the last column in which a cell starts adds no column.
    pub width: usize,
    /// How many rows at the top name the columns.
    pub header_rows: usize,
}

impl Grid {
    pub fn of(tree: &Tree, rows: impl IntoIterator<Item = NodeId>) -> Self {
        let mut grid = Self { rows: Vec::new(), width: 0, header_rows: 0 };
        for row in rows {
            let is_at_top = grid.header_rows == grid.rows.len();
            grid.header_rows += usize::from(is_at_top && names_columns(tree, row));
            grid.add(tree, row);
        }
        // A table that is all header cells still holds data.
        if grid.header_rows == grid.rows.len() {
            grid.header_rows = grid.header_rows.min(1);
        }
        grid
    }

    /// Distilling has put an empty cell wherever another spans, except at the end of a row.
    fn add(&mut self, tree: &Tree, row: NodeId) {
        if tree.is_line(row) || tree.is_leaf(row) {
            self.width = self.width.max(1);
            return self.rows.push(vec![Slot { cell: row, columns: 1 }]);
        }
        let mut slots: Vec<Slot> = Vec::new();
        let mut owed = 0;
        for (column, id) in tree.children(row).enumerate() {
            let node = &tree.nodes[id];
            let is_empty = tree.is_leaf(id) && node.name.is_empty();
            if owed > 0 && is_empty && node.backend_id == 0 {
                owed -= 1;
                slots.push(Slot { cell: slots[column - 1].cell, columns: 1 });
            } else if node.has(Flags::SPANNED) {
                let above = self.rows.last().and_then(|above| above.get(column).or(above.last()));
                slots.push(Slot { cell: above.map_or(id, |slot| slot.cell), columns: 1 });
                owed = 0;
            } else {
                owed = node.extra.as_ref().map_or(0, |it| it.column_span.saturating_sub(1).into());
                slots.push(Slot { cell: id, columns: 1 });
                self.width = self.width.max(column + 1);
            }
        }
        if let Some(last) = slots.last_mut() {
            last.columns += owed;
        }
        self.rows.push(slots);
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The cell in each column of a row. A short row ends early.
    pub fn row(&self, row: usize) -> impl Iterator<Item = NodeId> + '_ {
        let slots = self.rows[row].iter();
        slots.flat_map(|slot| std::iter::repeat_n(slot.cell, slot.columns)).take(self.width)
    }

    /// Each column's header cells, from the top down and without repeats.
    pub fn headers(&self) -> Vec<Vec<NodeId>> {
        let mut headers = vec![Vec::new(); if self.header_rows == 0 { 0 } else { self.width }];
        for row in 0..self.header_rows {
            for (header, cell) in headers.iter_mut().zip(self.row(row)) {
                if header.last() != Some(&cell) {
                    header.push(cell);
                }
            }
        }
        headers
    }
}

/// A corner or a column of checkboxes often has a plain cell among the headers.
pub(crate) fn names_columns(tree: &Tree, row: NodeId) -> bool {
    let has_no_text = |cell| tree.subtree(cell).all(|inner| tree.role(inner) != Role::Text);
    let is_naming =
        |cell| matches!(tree.role(cell), Role::ColumnHeader | Role::RowHeader) || has_no_text(cell);
    tree.children(row).any(|cell| tree.role(cell) == Role::ColumnHeader)
        && tree.children(row).all(is_naming)
}
