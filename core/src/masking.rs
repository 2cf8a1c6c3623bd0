//! Replaces secrets in a snapshot itself, so that no view shows them and no search can probe them.

use std::borrow::Cow;

use crate::page::Page;
use crate::snapshot::Snapshot;
use crate::tree::{Extra, Tree};

impl Snapshot {
    /// The same page and refs, with every text as `mask` gives it back.
    #[doc(hidden)]
    pub fn masked(&self, mask: impl Fn(&str) -> Cow<'_, str>) -> Self {
        let tree = &self.page.tree;
        // The old text holds the secrets, so none of it is carried over.
        let mut masked = Tree { text: String::new(), ..tree.clone() };
        for id in 0..tree.nodes.len() {
            let [name, value, url] =
                [tree.name(id), tree.value(id), tree.url(id)].map(|it| masked.store(&mask(it)));
            let node = &mut masked.nodes[id];
            (node.name, node.value, node.url) = (name, value, url);
            if let Some(extra) = node.existing_extra_mut() {
                let Extra { description, placeholder, hint, source, wording, .. } = extra;
                for text in [description, placeholder, hint, source, wording] {
                    *text = mask(text).into_owned();
                }
            }
        }
        Self::from_page(Page::new(masked, self.page.next_ref))
    }
}
