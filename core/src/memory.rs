//! Asks for memory before it is needed, since a failed allocation would end the host's process.

use crate::error::{Error, ErrorKind, Result};

/// The most that a node, and a byte of text, take on the way to any view.
const BYTES_PER_NODE: usize = 700;
const BYTES_PER_LETTER: usize = 8;
/// Less than this is not worth a system call.
const SMALLEST_CHECKED: usize = 8 << 20;
/// While a tree grows, memory is asked for after every so many nodes.
pub(crate) const NODES_PER_CHECK: usize = 1 << 13;

/// Fails if a page of so many nodes, and bytes of text, would not fit. It can tell only where the
/// system refuses memory, as under `ulimit -v`, and not where it kills a process afterwards.
pub(crate) fn ensure(nodes: usize, text: usize) -> Result<()> {
    let for_nodes = nodes.saturating_mul(BYTES_PER_NODE);
    ensure_bytes(for_nodes.saturating_add(text.saturating_mul(BYTES_PER_LETTER)))
}

pub(crate) fn ensure_bytes(bytes: usize) -> Result<()> {
    // WebAssembly never gives memory back, so there the question itself would use it up.
    if bytes < SMALLEST_CHECKED || cfg!(target_family = "wasm") {
        return Ok(());
    }
    let mut room = Vec::<u8>::new();
    let is_there = room.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&room);
    if is_there {
        return Ok(());
    }
    let message = format!(
        "the input may need {} MiB of memory, which the system refuses; allow more, or capture a smaller page",
        bytes >> 20
    );
    Err(Error::new(ErrorKind::LimitExceeded, message))
}
