//! Single stages, for the benchmark and the fuzzers. Any release may change them.

pub use crate::input::cdp::reference::assert_agreement;
use crate::tree::Tree;
use crate::{Limits, Result, Snapshot, input};

/// A tree that is read but not yet distilled.
#[derive(Clone)]
pub struct Raw(Tree);

impl Raw {
    /// The first half of [`Snapshot::parse`].
    pub fn read(bytes: &[u8]) -> Result<Self> {
        input::read(bytes, &Limits::default()).map(Self)
    }

    /// The second half.
    pub fn distil(self) -> Snapshot {
        Snapshot::from_tree(self.0)
    }
}
