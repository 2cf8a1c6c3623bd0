//! Hashes and size estimates of subtrees.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Flags, NodeId, Role, Tree};

/// What counts as a difference, beyond roles, text, values and states.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// The targets of named links.
    pub urls: bool,
    /// Printed refs.
    pub refs: bool,
}

/// The same on every platform, since cursors and refs depend on it.
pub(crate) fn hash_text(seed: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

pub(crate) fn hash_number(seed: u64, number: u64) -> u64 {
    let product = u128::from(seed ^ 0x9E37_79B9_7F4A_7C15) * 0xD6E8_FEB8_6659_FD93;
    let mixed = (product as u64 ^ (product >> 64) as u64).wrapping_add(number);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Tree {
    /// Tells the node's document from those of other frames and other page loads.
    pub fn document_hash(&self, id: NodeId) -> u64 {
        let document = self.documents.get(usize::from(self.nodes[id].document));
        document.map_or(0, |document| document.hash)
    }

    /// Which DOM element the node is, if the input says.
    pub fn identity(&self, id: NodeId) -> Option<u64> {
        let backend_id = self.nodes[id].backend_id;
        (backend_id != 0).then(|| hash_number(self.document_hash(id), backend_id.into()))
    }

    /// Hashes all that a node shows apart from its name, value, focus and children.
    pub fn head_hash(&self, id: NodeId, detail: Detail) -> u64 {
        let node = &self.nodes[id];
        let shown = (Flags::STATES - Flags::FOCUSED)
            | Flags::PREFORMATTED
            | Flags::SPANNED
            | Flags::SHOWS_REF;
        let flags = (node.flags & shown).bits();
        let mut hash = hash_number(node.role as u64 | u64::from(node.level) << 8, flags);
        let shows_url =
            detail.urls || node.role == Role::Page || (node.name.is_empty() && self.is_leaf(id));
        if shows_url && !node.url.is_empty() {
            hash = hash_text(hash, self.url(id));
        }
        if detail.refs && node.has(Flags::SHOWS_REF) {
            hash = match node.upstream_ref() {
                "" => hash_number(hash, node.ref_number.into()),
                upstream => hash_text(hash, upstream),
            };
        }
        if let Some(extra) = &node.extra {
            let texts = [&extra.description, &extra.placeholder, &extra.role_name, &extra.hint];
            for (slot, text) in texts.into_iter().enumerate().filter(|(_, text)| !text.is_empty()) {
                hash = hash_text(hash_number(hash, slot as u64), text);
            }
            if extra.total != 0 {
                hash = hash_number(hash, extra.total.into());
            }
            if let Some((min, max)) = extra.range {
                hash = hash_number(hash, u64::from(min.to_bits()) << 32 | u64::from(max.to_bits()));
            }
        }
        hash
    }

    /// Hashes all that a node shows apart from its focus and children.
    pub fn own_hash(&self, id: NodeId, detail: Detail) -> u64 {
        let hash = hash_text(self.head_hash(id, detail), self.name(id));
        // One item more or less renumbers a whole list, and changes nothing else in it.
        if self.nodes[id].value.is_empty() || self.role(id) == Role::ListItem {
            hash
        } else {
            hash_text(hash, self.value(id))
        }
    }

    /// For each node, a hash of its whole subtree.
    pub fn subtree_hashes(&self, detail: Detail) -> Vec<u64> {
        self.fold_up(|id| self.own_hash(id, detail))
    }

    /// For each node, `own` combined with the results of its children, in their order.
    pub fn fold_up(&self, own: impl Fn(NodeId) -> u64) -> Vec<u64> {
        let mut hashes = vec![0; self.nodes.len()];
        for id in (0..self.nodes.len()).rev() {
            hashes[id] = hash_number(hashes[id], own(id));
            if id != 0 {
                let parent = self.parent(id);
                hashes[parent] = hash_number(hashes[parent], hashes[id]);
            }
        }
        hashes
    }
}

/// Estimates the tokens of any range of nodes in compact text, without a vocabulary.
#[derive(Debug)]
pub(crate) struct Sizes {
    /// Sixteenths of a token before each node.
    before: Vec<u64>,
}

impl Sizes {
    pub fn of(tree: &Tree) -> Self {
        let mut before = Vec::with_capacity(tree.nodes.len() + 1);
        let mut total = 0;
        for (id, node) in tree.nodes.iter().enumerate() {
            before.push(total);
            let markup = match node.role {
                Role::Text => 0,
                Role::Link => 5,
                _ if node.has(Flags::SHOWS_REF) => 7,
                _ => 1,
            };
            total += 16 * markup
                + weigh(tree.name(id))
                + weigh(tree.value(id))
                + node.extra.as_ref().map_or(0, |it| weigh(&it.description) + weigh(&it.hint));
        }
        before.push(total);
        Self { before }
    }

    pub fn tokens(&self, range: Range<NodeId>) -> usize {
        (self.before[range.end] - self.before[range.start]).div_ceil(16) as usize
    }
}

pub(crate) fn estimate_tokens(text: &str) -> usize {
    weigh(text).div_ceil(16) as usize
}

/// English words average five letters a token, numbers and punctuation under two characters.
fn weigh(text: &str) -> u64 {
    let weight = |byte: u8| match byte {
        b'a'..=b'z' => 3,
        b' ' => 2,
        b'A'..=b'Z' | 0x80.. => 4,
        _ => 11,
    };
    text.bytes().map(weight).sum()
}

/// An estimate, rounded so that it does not look exact.
pub(crate) fn rounded(tokens: usize) -> usize {
    let step = 10usize.pow(tokens.max(1).ilog10().saturating_sub(1));
    ((tokens + step / 2) / step * step).max(1)
}
