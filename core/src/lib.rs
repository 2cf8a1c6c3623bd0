//! Turns Chrome's accessibility tree into the least text that lets an agent act on a page: a
//! distilled snapshot, an outline, the lines that answer a question, or what changed.
//!
//! ```
//! use axsnap::{FindOptions, RenderOptions, Snapshot};
//!
//! // The result of CDP's `Accessibility.getFullAXTree`.
//! let capture = r#"{"nodes": [
//!     {"nodeId": "1", "role": {"value": "RootWebArea"}, "name": {"value": "Shop"}, "childIds": ["2"]},
//!     {"nodeId": "2", "role": {"value": "button"}, "name": {"value": "Pay"}, "backendDOMNodeId": 7}
//! ]}"#;
//! let page = Snapshot::parse(capture)?;
//!
//! let view = page.render(&RenderOptions::default())?;
//! assert_eq!(view.text(), "page \"Shop\" (e1)\nbutton \"Pay\" (e2)");
//!
//! let found = page.find("pay button", &FindOptions::default())?;
//! let button = page.resolve(&found.matches()[0].reference)?;
//! assert_eq!(button.backend_node_id, Some(7));
//! # Ok::<(), axsnap::Error>(())
//! ```
//!
//! An [`Observer`] follows one tab over time. The crate does no I/O, reads no clock and starts no
//! thread. The features `o200k` and `cl100k` each build in one token vocabulary.

mod address;
mod byte_search;
mod capture;
mod data;
mod diff_target;
mod distill;
mod error;
mod flat;
mod format;
mod grid;
mod id_table;
mod index;
mod input;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod limits;
mod locate;
mod masking;
mod memory;
#[doc(hidden)]
pub mod notice;
mod observer;
mod options;
mod page;
mod partial_text;
mod pictures;
mod refs;
#[doc(hidden)]
pub mod settle;
mod snapshot;
mod stored;
mod text;
mod things;
mod tokens;
mod tree;
mod view;
mod wording;

#[doc(hidden)]
pub use address::mask_passwords;
#[doc(hidden)]
pub use capture::carrier;
pub use capture::{FrameOwner, FrameRoute, PageReader, ReaderOptions, Request};
#[doc(hidden)]
pub use data::{Added, ListCollector};
pub use data::{ElementsOptions, Record, Table};
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
#[doc(hidden)]
pub use format::quote;
#[doc(hidden)]
pub use input::snapshot_range;
pub use limits::Limits;
#[doc(hidden)]
pub use locate::telling_part;
pub use locate::{LocateOptions, Locator, NameSource, Purpose};
pub use observer::Observer;
pub use options::{
    DiffOptions, FindOptions, ObserverOptions, OutlineOptions, RenderOptions, ScreenOptions,
    TableOptions,
};
pub use refs::bare_ref;
pub use snapshot::{Element, Snapshot, Stats};
pub use tokens::{Encoding, count_tokens};
#[doc(hidden)]
pub use view::find::{Pattern, text_shows};
pub use view::{Change, ChangeKind, Match, View, ViewKind};
#[doc(hidden)]
pub use wording::plain_words;
