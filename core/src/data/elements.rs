//! A page's elements as records.

use serde::Deserialize;

use crate::error::Result;
use crate::refs::Target;
use crate::snapshot::{Element, Snapshot};
use crate::tree::{Flags, Node, Role};
use crate::view::find::role_named;

/// Options of [`Snapshot::elements`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ElementsOptions {
    role: Option<String>,
    interactive: bool,
}

impl ElementsOptions {
    /// Keeps only elements of this role. That includes those whose ref a snapshot does not print,
    /// such as rows and list items.
    pub fn role(mut self, role: impl Into<String>) -> Self {
        self.role = Some(role.into());
        self
    }

    /// Keeps only what can be clicked or filled.
    pub fn interactive(mut self, interactive: bool) -> Self {
        self.interactive = interactive;
        self
    }
}

impl Snapshot {
    /// A record for each element with a ref, in the order of the page.
    pub fn elements(&self, options: &ElementsOptions) -> Result<Vec<Element>> {
        let role = options.role.as_deref().map(role_named).transpose()?;
        let is_wanted = |node: &Node| {
            let is_control = node.role.is_control()
                || (node.has(Flags::CLICKABLE | Flags::FOCUSABLE) && node.role != Role::Page);
            node.ref_number != 0
                && role.map_or(node.has(Flags::SHOWS_REF), |role| node.role == role)
                && (is_control || !options.interactive)
        };
        let nodes = self.page.tree.nodes.iter().enumerate();
        let wanted = nodes.filter(|(_, node)| is_wanted(node));
        Ok(wanted.map(|(id, _)| self.element(Target::Node(id))).collect())
    }
}
