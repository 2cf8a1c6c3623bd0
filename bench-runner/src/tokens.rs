//! Sizes of text. Always counted with tiktoken-rs, so that axsnap never grades itself.

use serde::{Deserialize, Serialize};

pub fn o200k(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub bytes: usize,
    pub o200k: usize,
    pub cl100k: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        let cl100k = tiktoken_rs::cl100k_base_singleton().encode_ordinary(text).len();
        Self { bytes: text.len(), o200k: o200k(text), cl100k }
    }

    /// The common estimate of tokens.
    pub fn bytes4(self) -> usize {
        self.bytes.div_ceil(4)
    }

    /// How far that estimate is from the o200k count, as a share of the count.
    pub fn bytes4_error(self) -> f64 {
        (self.bytes4() as f64 - self.o200k as f64) / self.o200k.max(1) as f64
    }
}
