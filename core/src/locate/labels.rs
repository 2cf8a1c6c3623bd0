//! What a person would call a field that the page did not label: the text beside or above it.

use crate::tree::{Flags, NodeId, Role, Tree};

const LONGEST_LABEL: usize = 120;
/// How many nodes may lie between a field and its label.
const REACH: usize = 8;
/// A wider table's columns are not counted, so that the cost stays linear.
const MOST_COLUMNS: usize = 64;

/// Text that labels an element by where it stands.
pub(super) struct Label {
    pub text: String,
    /// It is something of its own too, such as another cell.
    pub is_apart: bool,
}

pub(super) fn labels(tree: &Tree, id: NodeId) -> Vec<Label> {
    let is_nameless = tree.name(id).is_empty();
    let beside = if !tree.role(id).is_checkable() {
        text_before(tree, id)
    } else if is_nameless {
        let sides = [text_after(tree, id), text_before(tree, id)].into_iter().flatten();
        sides.min_by_key(|&text| tree.parent(text) != tree.parent(id))
    } else {
        None
    };
    let cell = |id: NodeId| tree.ancestors(id).find(|&outer| tree.role(outer).is_cell());
    let mut labels = Vec::new();
    labels.extend(beside.map(|text| Label {
        text: tree.name(text).to_owned(),
        is_apart: !is_nameless || tree.role(text) != Role::Text || cell(text) != cell(id),
    }));
    if is_upload(tree, id) {
        // A file input is often laid over the button that is drawn for it.
        let beside = tree.previous_sibling(id).into_iter().chain(tree.next_siblings(id).next());
        let buttons = beside.filter(|&it| tree.role(it) == Role::Button && !is_upload(tree, it));
        labels.extend(buttons.map(|it| Label { text: tree.name(it).to_owned(), is_apart: false }));
    }
    if tree.role(id).is_field() {
        let header = cell(id).and_then(|cell| column_header(tree, cell));
        let header = header.map(|header| tree.words(tree.subtree(header), LONGEST_LABEL));
        let others = header.into_iter().chain(group_name(tree, id));
        let record = tree.record_around(id).filter(|&it| is_nameless && tree.role(it) != Role::Row);
        let title =
            record.and_then(|record| tree.title(record)).map(|it| it.words(tree, LONGEST_LABEL));
        labels.extend(others.chain(title).map(|text| Label { text, is_apart: true }));
    }
    labels
}

/// Each field that is the only one under its heading, with that heading, in the order of the fields.
pub(super) fn fields_alone_in_sections(tree: &Tree) -> Vec<(NodeId, NodeId)> {
    let is_field = |&id: &NodeId| tree.role(id).is_field() && !tree.nodes[id].has(Flags::BY_LABEL);
    let fields: Vec<NodeId> = (0..tree.nodes.len()).filter(is_field).collect();
    let sole_field = |heading: NodeId| {
        let first = fields.partition_point(|&field| field < heading);
        let end = tree.section(heading).end;
        let is_alone =
            *fields.get(first)? < end && fields.get(first + 1).is_none_or(|&next| next >= end);
        is_alone.then_some((fields[first], heading))
    };
    let headings = (0..tree.nodes.len()).rev().filter(|&id| tree.role(id) == Role::Heading);
    let mut found: Vec<_> = headings.filter_map(sole_field).collect();
    found.sort_by_key(|&(field, _)| field);
    found.dedup_by_key(|&mut (field, _)| field);
    found
}

/// Chromium calls a file input a button, and gives the chosen file as its value.
pub(super) fn is_upload(tree: &Tree, id: NodeId) -> bool {
    tree.role(id) == Role::Button
        && !tree.value(id).is_empty()
        && !tree.nodes[id].has(Flags::COLLAPSED | Flags::EXPANDED | Flags::HAS_POPUP)
}

fn is_wording(tree: &Tree, id: NodeId) -> bool {
    matches!(tree.role(id), Role::Text | Role::Clickable)
        && tree.name(id).contains(char::is_alphanumeric)
}

/// A help button or a mark such as `*` may stand between, but no other field and no item's edge.
fn text_before(tree: &Tree, id: NodeId) -> Option<NodeId> {
    let may_skip = usize::from(tree.role(id).is_field());
    let mut controls = 0;
    for before in (id.saturating_sub(REACH).max(1)..id).rev() {
        let role = tree.role(before);
        controls += usize::from(role.is_control() && tree.end(before) <= id);
        if is_wording(tree, before) && (role == Role::Text || tree.role(id).is_field()) {
            return item_of(tree, before).is_none_or(|item| id < tree.end(item)).then_some(before);
        }
        if role.is_field() || tree.is_record(before) || controls > may_skip {
            break;
        }
    }
    None
}

fn text_after(tree: &Tree, id: NodeId) -> Option<NodeId> {
    let end = tree.end(item_of(tree, id).unwrap_or(0)).min(tree.end(id) + REACH);
    let mut after =
        (tree.end(id)..end).take_while(|&it| !tree.role(it).is_field() && !is_upload(tree, it));
    after.find(|&it| is_wording(tree, it) || tree.role(it) == Role::Link)
}

fn item_of(tree: &Tree, id: NodeId) -> Option<NodeId> {
    tree.ancestors(id).find(|&outer| tree.is_record(outer))
}

fn column_header(tree: &Tree, cell: NodeId) -> Option<NodeId> {
    let row = tree.parent(cell);
    let column = tree.children(row).take(MOST_COLUMNS).position(|it| it == cell)?;
    let first = tree.children(tree.parent(row)).take(3).find(|&it| tree.role(it) == Role::Row)?;
    tree.children(first).nth(column).filter(|&it| tree.role(it) == Role::ColumnHeader)
}

/// The name of a small group that holds this one field.
fn group_name(tree: &Tree, id: NodeId) -> Option<String> {
    let group = tree.ancestors(id).take(2).find(|&outer| tree.role(outer) == Role::Group)?;
    let is_other_field =
        |it: NodeId| it != id && tree.role(it).is_field() && !tree.nodes[it].has(Flags::BY_LABEL);
    let inner = tree.descendants(group);
    (inner.len() <= 3 * REACH && !inner.clone().any(is_other_field)).then(|| title(tree, group))
}

/// A container's name, or the heading or caption that opens it.
pub(super) fn title(tree: &Tree, id: NodeId) -> String {
    if !tree.name(id).is_empty() {
        return tree.name(id).to_owned();
    }
    let is_titled = !matches!(tree.role(id), Role::Main | Role::Banner | Role::ContentInfo);
    let is_title = |&it: &NodeId| matches!(tree.role(it), Role::Heading | Role::Caption);
    let title = tree.children(id).take(usize::from(is_titled)).find(is_title);
    title.map(|it| tree.words(tree.subtree(it), LONGEST_LABEL)).unwrap_or_default()
}
