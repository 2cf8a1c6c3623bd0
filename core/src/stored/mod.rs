//! The files that the engine writes. Every released version of each must open for good, so keys
//! and flags are only ever added, and readers ignore those they do not know.

pub(crate) mod capture;
mod entry;
pub(crate) mod snapshot;
