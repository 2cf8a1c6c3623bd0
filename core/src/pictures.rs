//! Marks the pictures that did not load, which only a script in the page can tell.

use std::collections::HashSet;

use crate::page::Page;
use crate::snapshot::Snapshot;
use crate::tree::{Flags, Node};

impl Snapshot {
    /// The same page and refs, with the pictures of these addresses, and no others, as broken.
    pub(crate) fn with_broken_pictures(self, addresses: &HashSet<&str>) -> Self {
        let is_broken =
            |node: &Node| !node.source().is_empty() && addresses.contains(node.source());
        if self.page.tree.nodes.iter().all(|node| node.has(Flags::BROKEN) == is_broken(node)) {
            return self;
        }
        let next_ref = self.page.next_ref;
        let mut tree = self.into_tree();
        for node in &mut tree.nodes {
            node.flags.set(Flags::BROKEN, is_broken(node));
        }
        Self::from_page(Page::new(tree, next_ref))
    }
}
