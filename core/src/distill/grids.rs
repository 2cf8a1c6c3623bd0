//! Puts the rows and cells of a grid where their ARIA indices say.
//!
//! A virtual grid reuses its elements in any order and places them with styles, and one with
//! pinned columns has a row element for each band of columns.

use crate::tree::{Builder, Node, NodeId, Role, Tree};

/// Gaps may add this many empty cells for each real one, so that a sparse grid stays linear.
const FILLERS_PER_CELL: usize = 4;

pub(super) fn order_by_indices(tree: &mut Tree) {
    if tree.nodes.iter().any(|node| column(node) != 0 || row(node) != 0 || node.total() != 0) {
        tree.rebuild(|source, out| copy(source, 0, out));
    }
}

fn column(node: &Node) -> u32 {
    node.extra.as_ref().map_or(0, |extra| extra.column_index)
}

fn row(node: &Node) -> u32 {
    node.extra.as_ref().map_or(0, |extra| extra.row_index)
}

fn copy(source: &Tree, id: NodeId, out: &mut Builder) {
    let copied = out.open(source.nodes[id].clone());
    if source.role(id).is_table() {
        let rows = copy_rows(source, id, out);
        if let Some(extra) = out.tree.nodes[copied].existing_extra_mut()
            && extra.total as usize <= rows
        {
            extra.total = 0;
        }
    } else {
        source.children(id).for_each(|child| copy(source, child, out));
    }
    out.close();
}

/// Returns the number of rows. What has no index stays behind the row before it.
fn copy_rows(source: &Tree, table: NodeId, out: &mut Builder) -> usize {
    let mut latest = 0;
    let mut place = |id: NodeId| {
        let index = row(&source.nodes[id]);
        latest = if index == 0 { latest } else { index };
        (latest, index == 0, id)
    };
    let mut children: Vec<_> = source.children(table).map(&mut place).collect();
    children.sort_unstable();

    let cells = || children.iter().flat_map(|&(.., id)| source.children(id));
    let mut columns: Vec<u32> = cells().map(|cell| column(&source.nodes[cell])).collect();
    let mut fillers = FILLERS_PER_CELL * columns.len();
    columns.sort_unstable();
    columns.dedup();
    columns.retain(|&column| column != 0);
    // Cells that span are placed by their spans.
    let spans = |cell: NodeId| {
        source.nodes[cell].extra.as_ref().is_some_and(|it| it.column_span > 1 || it.row_span > 1)
    };
    if cells().any(spans) {
        fillers = 0;
    }

    let mut rows = 0;
    for bands in children.chunk_by(|a, b| a.0 == b.0 && !a.1 && !b.1) {
        let bands: Vec<NodeId> = bands.iter().map(|&(.., id)| id).collect();
        let mut cells: Vec<NodeId> = bands.iter().flat_map(|&id| source.children(id)).collect();
        let column_of = |&cell: &NodeId| column(&source.nodes[cell]);
        cells.sort_by_key(column_of);
        let is_indexed = source.role(bands[0]) == Role::Row
            && cells.first().is_some_and(|first| column_of(first) != 0)
            && cells.is_sorted_by(|a, b| column_of(a) < column_of(b));
        if !is_indexed {
            rows += usize::from(source.role(bands[0]) == Role::Row);
            bands.into_iter().for_each(|id| copy(source, id, out));
            continue;
        }
        rows += 1;
        let widest = bands.iter().copied().max_by_key(|&id| source.subtree(id).len());
        out.open(source.nodes[widest.unwrap_or(bands[0])].clone());
        let mut next = 0;
        for cell in cells {
            let at = columns.partition_point(|&column| column < column_of(&cell));
            for _ in 0..(at - next).min(fillers) {
                let is_header = source.role(cell) == Role::ColumnHeader;
                out.leaf(Node::new(if is_header { Role::ColumnHeader } else { Role::Cell }));
                fillers -= 1;
            }
            copy(source, cell, out);
            next = at + 1;
        }
        out.close();
    }
    rows
}
