//! A PDF is drawn by a plug-in, so its document has none of its text.

use crate::tree::{Builder, Flags, Node, Role, Tree};

const NOTE: &str = "This is a PDF, whose text cannot be read here. A screenshot shows it.";

/// The document's root, with a note in place of the viewer.
pub(super) fn noted(tree: Tree) -> Tree {
    let Some(root) = tree.nodes.first().cloned() else { return tree };
    let mut builder = Builder::new(tree);
    builder.open(root);
    let mut note = Node::named(Role::Text, builder.tree.store(NOTE));
    note.flags |= Flags::ON_SCREEN;
    builder.leaf(note);
    builder.finish()
}
