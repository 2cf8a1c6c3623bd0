//! Which table is meant, and which rows are its own.

use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::grid::names_columns;
use crate::page::Page;
use crate::refs::Target;
use crate::text;
use crate::tree::{Flags, NodeId, Role, Tree};

/// The table that the target is, else the one around it, else the main one within it.
pub(super) fn table_at(page: &Page, target: Target) -> Result<NodeId> {
    let tree = &page.tree;
    let (Target::Node(id) | Target::Part(id)) = target;
    let is_table = |&id: &NodeId| tree.role(id).is_table();
    let itself = matches!(target, Target::Node(_)).then_some(id).filter(is_table);
    let found = itself
        .or_else(|| main_table(tree, page.extent(target)))
        .or_else(|| tree.ancestors(id).find(is_table));
    found.ok_or_else(|| {
        let tables = (0..tree.nodes.len()).filter(is_table);
        let refs: Vec<String> = tables.filter_map(|id| tree.reference(id)).take(8).collect();
        let message = if refs.is_empty() {
            "this page has no table or grid; read it with snapshot or find".to_owned()
        } else {
            let label = text::shorten(tree.nodes[id].role_word(), 40);
            format!("that {label} is no table and holds none; use one of {}", refs.join(", "))
        };
        Error::new(ErrorKind::InvalidArgument, message)
    })
}

/// The table with the most filled cells. One in a modal dialog goes first, and one in a sidebar
/// or footer last.
fn main_table(tree: &Tree, within: Range<NodeId>) -> Option<NodeId> {
    let standing = |table: NodeId| {
        let is_aside = |outer: NodeId| {
            matches!(tree.role(outer), Role::Navigation | Role::Complementary | Role::ContentInfo)
        };
        let cells = own_rows(tree, table).flat_map(|row| tree.children(row));
        (
            tree.ancestors(table).any(|outer| tree.nodes[outer].has(Flags::MODAL)),
            !tree.ancestors(table).any(is_aside),
            cells.filter(|&cell| !tree.is_leaf(cell)).count(),
        )
    };
    within.rev().filter(|&id| tree.role(id).is_table()).max_by_key(|&id| standing(id))
}

/// The rows of a table. Widgets with a fixed header make two tables of one: the first holds only
/// the header, and the next only the data.
pub(super) fn rows(tree: &Tree, table: NodeId) -> Vec<NodeId> {
    let width = |row: NodeId| tree.children(row).count();
    let is_split = |head: NodeId, body: NodeId| {
        let (Some(last), Some(first)) = (own_rows(tree, head).last(), own_rows(tree, body).next())
        else {
            return false;
        };
        tree.role(head).is_table()
            && tree.role(body).is_table()
            && own_rows(tree, head).all(|row| names_columns(tree, row))
            && !names_columns(tree, first)
            // The header may have one more cell, above the scroll bar.
            && (width(first)..=width(first) + 1).contains(&width(last))
    };
    let head = tree.previous_sibling(table).filter(|&head| is_split(head, table));
    let body = tree.next_siblings(table).next().filter(|&body| is_split(table, body));
    [head, Some(table), body].into_iter().flatten().flat_map(|it| own_rows(tree, it)).collect()
}

/// Rows may lie in groups, but those of a table within a cell are not this one's.
fn own_rows(tree: &Tree, table: NodeId) -> impl Iterator<Item = NodeId> {
    let mut next = table + 1;
    std::iter::from_fn(move || {
        while next < tree.end(table) {
            let (id, role) = (next, tree.role(next));
            next = if role == Role::Row || role.is_table() { tree.end(id) } else { id + 1 };
            if role == Role::Row {
                return Some(id);
            }
        }
        None
    })
}
