//! Moves an open modal dialog to the top.

use crate::tree::{Builder, Flags, NodeId, Tree};

/// Nothing else can be used while a modal is open, yet `aria-modal` leaves the page behind it in
/// the tree, with the dialog usually last. Of several, the one with the focus or else the last is
/// on top.
pub(super) fn put_modal_first(tree: &mut Tree) {
    let is_modal = |id: NodeId| tree.nodes[id].has(Flags::MODAL) && tree.role(id).is_dialog();
    // A frame's modal blocks only that frame.
    let mut modals: Vec<NodeId> = (1..tree.nodes.len())
        .rev()
        .filter(|&id| is_modal(id) && !tree.is_leaf(id))
        .filter(|&id| tree.nodes[id].document == tree.nodes[0].document)
        .collect();
    if modals.is_empty() || modals == [1] {
        return;
    }
    modals.sort_by_cached_key(|&id| {
        !tree.subtree(id).any(|inner| tree.nodes[inner].has(Flags::FOCUSED))
    });
    let mut is_moved = vec![false; tree.nodes.len()];
    modals.iter().for_each(|&id| is_moved[id] = true);

    tree.rebuild(|source, out| {
        out.open(source.nodes[0].clone());
        for id in modals.into_iter().chain(source.children(0).filter(|&id| !is_moved[id])) {
            copy_unmoved(source, id, &is_moved, out);
        }
    });
}

fn copy_unmoved(source: &Tree, id: NodeId, is_moved: &[bool], out: &mut Builder) {
    out.open(source.nodes[id].clone());
    for child in source.children(id).filter(|&child| !is_moved[child]) {
        copy_unmoved(source, child, is_moved, out);
    }
    out.close();
}
