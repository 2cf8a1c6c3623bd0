//! Divides long preformatted text into blocks.

use crate::tree::{Builder, Flags, Node, NodeId, Role, Span, Tree, hash_text};

/// A block is at least this many bytes, and ends at any line break once it is past the longest.
const SHORTEST: usize = 600;
const LONGEST: usize = 4000;

/// A plain-text document is one `pre`, which would leave an outline, a search or a diff nothing
/// smaller to point at. Its blocks still print inside one fence, as do indented lines that the page
/// keeps in an element each.
///
/// Blocks end at blank lines that are chosen by the text after them rather than by their offset, so
/// an insertion moves only the nearest edge.
pub(super) fn divide_long_code(tree: &mut Tree) {
    let is_code = |tree: &Tree, id| {
        tree.role(id) == Role::Paragraph && tree.nodes[id].has(Flags::PREFORMATTED)
    };
    let is_one_line =
        |tree: &Tree, id| tree.descendants(id).all(|inner| !tree.name(inner).contains('\n'));
    let mut has_long_code = false;
    for id in 1..tree.nodes.len() {
        if !is_code(tree, id) {
            continue;
        }
        has_long_code |= bytes(tree, id) > LONGEST;
        let previous = tree.previous_sibling(id).filter(|&previous| is_code(tree, previous));
        if previous.is_some_and(|previous| is_one_line(tree, previous) || is_one_line(tree, id)) {
            tree.nodes[id].flags |= Flags::CONTINUES;
        }
    }
    if has_long_code {
        tree.rebuild(|source, out| copy(source, 0, out));
    }
}

fn bytes(tree: &Tree, id: NodeId) -> usize {
    tree.descendants(id).map(|inner| tree.nodes[inner].name.len()).sum()
}

fn copy(source: &Tree, id: NodeId, out: &mut Builder) {
    let node = &source.nodes[id];
    out.open(node.clone());
    let is_long = node.role == Role::Paragraph
        && node.has(Flags::PREFORMATTED)
        && bytes(source, id) > LONGEST;
    let mut written = 0;
    for child in source.children(id) {
        if !is_long || source.role(child) != Role::Text {
            written += source.nodes[child].name.len();
            copy(source, child, out);
            continue;
        }
        let piece =
            |range| Node { name: Span::new(range), backend_id: 0, ..source.nodes[child].clone() };
        let mut rest = source.nodes[child].name.range();
        while let Some(at) = next_edge(&out.tree.text[rest.clone()], written) {
            out.leaf(piece(rest.start..rest.start + at));
            out.close();
            out.open(Node { flags: node.flags | Flags::CONTINUES, backend_id: 0, ..node.clone() });
            (rest.start, written) = (rest.start + at + 1, 0);
        }
        written += rest.len();
        out.leaf(piece(rest));
    }
    out.close();
}

/// The line break that ends a block of which `written` bytes came before `text`.
fn next_edge(text: &str, written: usize) -> Option<usize> {
    let mut breaks =
        memchr::memchr_iter(b'\n', text.as_bytes()).filter(|&at| at > 0 && written + at > SHORTEST);
    breaks.find(|&at| {
        let line = || text[at + 1..].split('\n').next().unwrap_or_default();
        let is_chosen = || text[..at].ends_with('\n') && hash_text(0, line()).is_multiple_of(3);
        (written + at > LONGEST || is_chosen()) && !line().trim_ascii().is_empty()
    })
}
