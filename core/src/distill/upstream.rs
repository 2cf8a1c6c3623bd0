//! Keeps another tool's refs on the lines that are made from its wrappers and text.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use crate::tree::{RefStyle, Role, Tree};

/// The ref behind each backend id. The rules carry only the id from a wrapper to its line.
pub(super) struct Refs(HashMap<u32, String, RandomState>);

impl Refs {
    pub fn of(tree: &Tree) -> Self {
        let nodes = if tree.ref_style == RefStyle::Own { &[] } else { &tree.nodes[..] };
        let with_refs = nodes.iter().filter(|node| !node.role.is_control() && node.backend_id != 0);
        Self(with_refs.map(|node| (node.backend_id, node.upstream_ref().to_owned())).collect())
    }

    /// The tool may have no other word for a clickable `div` than the ref of its text.
    pub fn give_to_lines(mut self, tree: &mut Tree) {
        if self.0.is_empty() {
            return;
        }
        for node in tree.nodes.iter().filter(|node| !node.upstream_ref().is_empty()) {
            self.0.remove(&node.backend_id);
        }
        for node in tree.nodes.iter_mut().filter(|node| node.role == Role::Paragraph) {
            if let Some(reference) = self.0.remove(&node.backend_id) {
                node.extra_mut().upstream_ref = reference;
            }
        }
    }
}
