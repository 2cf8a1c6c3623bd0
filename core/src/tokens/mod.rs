//! Exact token counts.

mod encoding;

pub use encoding::Encoding;

use crate::error::Result;

/// Counts the tokens of `text`. Text that spells a special token counts as ordinary text.
pub fn count_tokens(text: &str, encoding: Encoding) -> Result<usize> {
    Ok(match encoding {
        Encoding::O200k => tiktoken_rs::o200k_base_singleton().count_ordinary(text),
        Encoding::Cl100k => tiktoken_rs::cl100k_base_singleton().count_ordinary(text),
        Encoding::Bytes4 => text.len().div_ceil(4),
    })
}
