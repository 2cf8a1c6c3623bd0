//! How much input is accepted.

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result};
use crate::memory::{self, NODES_PER_CHECK};

/// The largest input that [`Snapshot::parse_with`](crate::Snapshot::parse_with) accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// Size of the input. 256 MiB by default.
    pub max_bytes: usize,
    /// Nodes in the input. 2 million by default.
    pub max_nodes: usize,
    /// Levels of nesting. 4,096 by default.
    pub max_depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: 256 << 20, max_nodes: 2_000_000, max_depth: 4096 }
    }
}

/// Text is addressed by 32-bit offsets, and distilling appends to it.
const BYTES_CEILING: usize = 1 << 30;

impl Limits {
    pub(crate) fn check_bytes(&self, bytes: usize) -> Result<()> {
        if bytes > BYTES_CEILING && self.max_bytes >= BYTES_CEILING {
            let message =
                "the input is over 1 GiB, the most that can be read; capture a smaller page";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        check(bytes, self.max_bytes, "bytes")?;
        memory::ensure_bytes(bytes.saturating_mul(2))
    }

    pub(crate) fn check_nodes(&self, nodes: usize) -> Result<()> {
        check(nodes, self.max_nodes, "nodes")?;
        if nodes.is_multiple_of(NODES_PER_CHECK) { memory::ensure(nodes, 0) } else { Ok(()) }
    }

    pub(crate) fn check_depth(&self, depth: usize) -> Result<()> {
        check(depth, self.max_depth, "depth")
    }
}

#[inline]
fn check(found: usize, limit: usize, name: &str) -> Result<()> {
    if found <= limit { Ok(()) } else { Err(exceeded(limit, name)) }
}

#[cold]
fn exceeded(limit: usize, name: &str) -> Error {
    let message = format!(
        "the input is past the max {name} limit of {limit}; raise that limit or capture a smaller page"
    );
    Error::new(ErrorKind::LimitExceeded, message)
}
