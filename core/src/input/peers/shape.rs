//! Puts back what a peer left out of Chromium's tree, so that one distiller serves every input.

use crate::tree::{Builder, Class, Flags, Node, NodeId, Role, Span, Tree};

/// What a peer does to the space between pieces of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// As in Chromium.
    Kept,
    /// Each piece is trimmed, and blocks are kept.
    Trimmed,
    /// Spaces are kept, and the blocks around the pieces are gone.
    Flattened,
}

/// A node whose children are being copied.
struct Level {
    end: NodeId,
    /// Two, when a popup was put between a select and its options.
    opened: usize,
    is_sentence: bool,
    is_editable: bool,
    previous: Option<NodeId>,
}

pub(super) fn complete(mut tree: Tree, spacing: Spacing) -> Tree {
    if spacing == Spacing::Trimmed {
        mark_layout_tables(&mut tree);
    }
    let space = tree.store(" ");
    let mut builder = Builder::default();
    let mut levels: Vec<Level> = Vec::new();
    for id in 0..tree.nodes.len() {
        while let Some(level) = levels.pop_if(|level| level.end <= id) {
            (0..level.opened).for_each(|_| builder.close());
        }
        let mut is_editable = matches!(tree.role(id), Role::Textbox | Role::Searchbox);
        if let Some(level) = levels.last_mut() {
            is_editable |= level.is_editable;
            // Else the spaces added between its siblings would make it look like part of a sentence.
            if spacing == Spacing::Trimmed && !level.is_sentence && tree.role(id) == Role::Generic {
                tree.nodes[id].flags |= Flags::BLOCK;
            }
            let pair = level.previous.replace(id).map(|previous| (previous, id));
            match spacing {
                Spacing::Trimmed if pair.is_some_and(|pair| needs_space(&tree, pair, level)) => {
                    builder.leaf(Node::named(Role::Text, space));
                }
                Spacing::Flattened if pair.is_some_and(|pair| needs_break(&tree, pair)) => {
                    builder.leaf(Node::new(Role::LineBreak));
                }
                _ => {}
            }
        }
        let extra = tree.nodes[id].extra.take();
        let mut node = Node { extra, ..tree.nodes[id].clone() };
        node.flags.set(Flags::EDITABLE, is_editable || node.has(Flags::EDITABLE));
        let opened = open(&tree, id, node, &mut builder);
        let is_sentence = matches!(tree.role(id), Role::Paragraph | Role::Heading)
            || tree.role(id).is_control()
            || tree.children(id).any(|child| tree.role(child) == Role::Text);
        levels.push(Level { end: tree.end(id), opened, is_sentence, is_editable, previous: None });
    }
    tree.nodes = builder.finish().nodes;
    tree
}

/// Returns how many nodes it opened.
fn open(tree: &Tree, id: NodeId, mut node: Node, builder: &mut Builder) -> usize {
    let is_option = |child| matches!(tree.role(child), Role::Option | Role::Group);
    if node.role == Role::Combobox && !tree.is_leaf(id) && tree.children(id).all(is_option) {
        let chosen = tree.children(id).find(|&option| tree.nodes[option].has(Flags::SELECTED));
        if let Some(option) = chosen.filter(|_| node.value.is_empty()) {
            node.value = tree.nodes[option].name;
        }
        builder.open(node);
        builder.open(Node::new(Role::SelectPopup));
        return 2;
    }
    // Every peer drops the text that a name repeats, where the distiller drops the name.
    let is_named_by_content = node.role.is_cell()
        || matches!(node.role, Role::LayoutCell | Role::Heading | Role::Tooltip)
        || matches!(node.role, Role::Caption | Role::Term);
    let content = if is_named_by_content && tree.is_leaf(id) { node.name } else { Span::EMPTY };
    builder.open(node);
    if !content.is_empty() {
        builder.leaf(Node::named(Role::Text, content));
    }
    1
}

fn is_inline(tree: &Tree, id: NodeId) -> bool {
    matches!(tree.role(id).class(), Class::Phrase | Class::Control)
}

/// The characters on each side of the gap between two siblings, where those are text.
fn edges(tree: &Tree, (before, after): (NodeId, NodeId)) -> (Option<char>, Option<char>) {
    let text = |id| if tree.role(id) == Role::Text { tree.name(id) } else { "" };
    (text(before).chars().next_back(), text(after).chars().next())
}

fn clings((last, first): (Option<char>, Option<char>)) -> bool {
    last.is_some_and(crate::text::clings_to_next)
        || first.is_some_and(crate::text::clings_to_previous)
}

/// Whether the page had a space is lost, and a space too many harms less than two words joined.
fn needs_space(tree: &Tree, (before, after): (NodeId, NodeId), level: &Level) -> bool {
    (level.is_sentence || (is_inline(tree, before) && is_inline(tree, after)))
        && !matches!(tree.role(after), Role::Subscript | Role::Superscript)
        && !clings(edges(tree, (before, after)))
}

/// Chromium trims the edges of blocks, so text that starts with no space most likely starts one.
/// Of the controls, only links are common inside a sentence.
fn needs_break(tree: &Tree, pair: (NodeId, NodeId)) -> bool {
    let (last, first) = edges(tree, pair);
    let is_spaced = last.is_some_and(char::is_whitespace) || first.is_some_and(char::is_whitespace);
    let is_widget = |id| tree.role(id).is_control() && tree.role(id) != Role::Link;
    is_widget(pair.0)
        || is_widget(pair.1)
        || (first.is_some() && !is_spaced && !clings((last, first)))
}

/// Playwright calls every `<table>` a table. Like Chromium, this takes one without headers for
/// layout when it holds another table or has a single row.
fn mark_layout_tables(tree: &mut Tree) {
    #[derive(Clone, Copy, Default)]
    struct Parts {
        rows: u32,
        has_header: bool,
        has_table: bool,
    }
    let mut owners = vec![0; tree.nodes.len()];
    let mut parts = vec![Parts::default(); tree.nodes.len()];
    for id in 1..tree.nodes.len() {
        let parent = tree.parent(id);
        owners[id] = if tree.role(parent).is_table() { parent } else { owners[parent] };
        let found = &mut parts[owners[id]];
        match tree.role(id) {
            Role::Row => found.rows += 1,
            Role::ColumnHeader | Role::RowHeader | Role::Caption => found.has_header = true,
            Role::Table => found.has_table = true,
            _ => {}
        }
    }
    for id in 1..tree.nodes.len() {
        let Parts { rows, has_header, has_table } = parts[id];
        let is_layout = !has_header && (has_table || rows == 1) && tree.name(id).is_empty();
        let in_layout = tree.role(owners[id]) == Role::LayoutTable;
        let role = match tree.role(id) {
            Role::Table if is_layout => Role::LayoutTable,
            Role::Row if in_layout => Role::LayoutRow,
            Role::Cell if in_layout => Role::LayoutCell,
            _ => continue,
        };
        tree.nodes[id].role = role;
    }
}
