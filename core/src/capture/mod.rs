//! Reading a live page: which CDP calls to make, and how their replies join up. No I/O.
//!
//! A [`PageReader`] runs one `session` per renderer. A session keeps a `frame` for each of its
//! documents: Chromium's tree, and the `dom` facts that `hints` adds to it. After a change, the
//! page's watcher script patches those facts, `stale` works out which nodes may differ, and
//! `splice` fetches only them. `join` puts the frames together.

pub mod carrier;
mod dom;
mod exchange;
mod frame;
mod hints;
mod join;
mod listeners;
mod pdf;
mod protocol;
mod reader;
mod session;
mod splice;
mod stale;
mod watcher;

pub use exchange::Request;
pub use join::{FrameOwner, FrameRoute};
pub use reader::{PageReader, ReaderOptions};

use crate::tree::{Node, Span, Tree};

/// Keyed by backend node id, unless said otherwise.
type IdMap<V, K = u32> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
type IdSet<K = u32> = std::collections::HashSet<K, foldhash::fast::RandomState>;

/// A copy of a node of `from`, with its strings stored in `into`.
fn adopt(node: &Node, from: &Tree, into: &mut Tree) -> Node {
    let mut store =
        |span: Span| if span.is_empty() { Span::EMPTY } else { into.store(from.str(span)) };
    Node { name: store(node.name), value: store(node.value), url: store(node.url), ..node.clone() }
}
