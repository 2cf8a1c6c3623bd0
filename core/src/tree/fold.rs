//! Folds what a person cannot see yet to one line each.

use super::{Builder, Flags, Node, NodeId, Role, Tree};
use crate::text::ELLIPSIS;

/// How much of a hidden container's opening words stand for it.
const PREVIEW: usize = 28;
/// A closed select with more options than this lists only the first few.
const MOST_OPTIONS: usize = 16;
const FIRST_OPTIONS: usize = 5;

impl Tree {
    /// A copy in which hidden containers are leaves, or `None` if there is nothing to fold.
    /// Nothing is folded unless the page that the tree comes from [`Tree::knows_screen`].
    pub fn folded(&self, knows_screen: bool) -> Option<Self> {
        let is_folded = |id: NodeId| self.nodes[id].has(Flags::HIDDEN) || self.is_long_select(id);
        if !knows_screen || !(1..self.nodes.len()).any(is_folded) {
            return None;
        }
        let mut out = Builder::new(Self {
            nodes: Vec::with_capacity(self.nodes.len()),
            text: self.text.clone(),
            documents: self.documents.clone(),
            ..*self
        });
        self.fold_into(0, &mut out);
        Some(out.finish())
    }

    fn is_long_select(&self, id: NodeId) -> bool {
        self.is_select(id) && self.descendants(id).len() > MOST_OPTIONS
    }

    fn fold_into(&self, id: NodeId, out: &mut Builder) {
        let copy = out.open(self.nodes[id].clone());
        if id != 0 && self.nodes[id].has(Flags::HIDDEN) {
            if self.name(id).is_empty() {
                out.tree.nodes[copy].name = out.tree.store(&self.preview(id));
            }
        } else if self.is_long_select(id) {
            let options = self.descendants(id).filter(|&it| self.role(it) == Role::Option);
            for option in options.clone().take(FIRST_OPTIONS) {
                out.leaf(self.nodes[option].clone());
            }
            let more = format!("{ELLIPSIS} {} more", options.skip(FIRST_OPTIONS).count());
            let name = out.tree.store(&more);
            out.leaf(Node { flags: Flags::BY_LABEL, ..Node::named(Role::Option, name) });
        } else {
            self.children(id).for_each(|child| self.fold_into(child, out));
        }
        out.close();
    }

    /// A hidden message is not quoted, since it is not true yet. A menu that follows the control
    /// that opens it needs no words either.
    fn preview(&self, id: NodeId) -> String {
        let controls = self.descendants(id).filter(|&inner| self.role(inner).is_control());
        let follows_its_control = self.role(id - 1).is_control()
            && (self.role(self.parent(id)) == Role::ListItem
                || self.nodes[id - 1].has(Flags::HAS_POPUP | Flags::COLLAPSED));
        if follows_its_control || controls.take(3).count() < 3 {
            return String::new();
        }
        self.words(self.descendants(id), PREVIEW)
    }
}
