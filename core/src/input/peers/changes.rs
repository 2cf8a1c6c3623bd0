//! The incremental snapshots of Playwright MCP 0.0.68, applied to the whole one before them.
//!
//! A `<changed>` line replaces the subtree with its ref, and inside it `ref=e5 [unchanged]` stands
//! for an earlier subtree. Both come down to one rule: a ref means its latest version.

use std::collections::HashMap;

use super::lines::{Read, Unsure};
use crate::limits::Limits;
use crate::tree::{Builder, NodeId, Role, Tree};

pub(super) const CHANGED: &str = "- <changed> ";

const NO_BASE: &str = "it changes a part of the page that no earlier line has; pass a whole \
    snapshot, alone or followed by its changes";

/// Whether a snapshot holds changes only. With no change, it is blank.
pub(super) fn are_all(body: &str) -> bool {
    let body = body.trim_start();
    body.is_empty() || body.starts_with(CHANGED)
}

/// Nodes that refer to earlier ones, each with its line.
#[derive(Default)]
pub(super) struct Changes<'a> {
    roots: HashMap<NodeId, &'a str>,
    placeholders: HashMap<NodeId, &'a str>,
}

impl<'a> Changes<'a> {
    pub fn add_root(&mut self, id: NodeId, line: &'a str) {
        self.roots.insert(id, line);
    }

    pub fn add_placeholder(&mut self, id: NodeId, line: &'a str) {
        self.placeholders.insert(id, line);
    }

    pub fn apply(self, mut tree: Tree, limits: &Limits) -> Read<'a, Tree> {
        if self.roots.is_empty() && self.placeholders.is_empty() {
            return Ok(tree);
        }
        let versions = self.versions(&tree)?;
        let mut builder = Builder::default();
        builder.open(tree.nodes[0].clone());
        let mut is_placed = vec![false; tree.nodes.len()];
        let mut stack = vec![tree.children(0)];
        while let Some(children) = stack.last_mut() {
            let Some(child) = children.next() else {
                stack.pop();
                builder.close();
                continue;
            };
            let latest = versions.get(tree.nodes[child].upstream_ref()).copied();
            let Version { node, content } =
                latest.unwrap_or(Version { node: child, content: child });
            if !self.roots.contains_key(&child) && !std::mem::replace(&mut is_placed[node], true) {
                limits.check_depth(stack.len()).map_err(Unsure::Limit)?;
                builder.open(tree.nodes[node].clone());
                stack.push(tree.children(content));
            }
        }
        drop(stack);
        tree.nodes = builder.finish().nodes;
        Ok(tree)
    }

    fn versions<'t>(&self, tree: &'t Tree) -> Read<'a, HashMap<&'t str, Version>> {
        let mut versions: HashMap<&str, Version> = HashMap::new();
        for (id, node) in tree.nodes.iter().enumerate() {
            let earlier = versions.get(node.upstream_ref());
            let line = self.roots.get(&id).or(self.placeholders.get(&id));
            if let (None, Some(line)) = (earlier, line) {
                return Err(Unsure::Line(line, NO_BASE));
            }
            if !node.upstream_ref().is_empty() && !self.placeholders.contains_key(&id) {
                // A changed frame arrives without its document, whose changes come by themselves.
                let kept = earlier.filter(|_| node.role == Role::Frame && tree.is_leaf(id));
                let content = kept.map_or(id, |earlier| earlier.content);
                versions.insert(node.upstream_ref(), Version { node: id, content });
            }
        }
        Ok(versions)
    }
}

#[derive(Clone, Copy)]
struct Version {
    node: NodeId,
    /// The node whose children it has.
    content: NodeId,
}
