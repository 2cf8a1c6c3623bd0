//! Exact token counts: text is split into pieces, and each piece is merged into tokens.

mod class;
mod encoding;
mod merge;
mod split;
mod table;
#[cfg(all(test, feature = "o200k"))]
mod tests;
mod vocabulary;

pub use encoding::Encoding;

use self::merge::Merger;
use self::table::Table;
use crate::error::Result;

/// Counts the tokens of `text`. Text that spells a special token counts as ordinary text.
///
/// Fails with [`ErrorKind::MissingVocabulary`](crate::ErrorKind::MissingVocabulary) if the
/// encoding's cargo feature is off and its vocabulary was not [loaded](Encoding::load_vocabulary).
///
/// ```
/// use axsnap::{Encoding, count_tokens};
///
/// assert_eq!(count_tokens("Place your order", Encoding::O200k)?, 3);
/// assert_eq!(count_tokens("Place your order", Encoding::Bytes4)?, 4);
/// # Ok::<(), axsnap::Error>(())
/// ```
pub fn count_tokens(text: &str, encoding: Encoding) -> Result<usize> {
    Ok(match encoding {
        Encoding::O200k => count_pieces(text, vocabulary::table(encoding)?, split::o200k),
        Encoding::Cl100k => count_pieces(text, vocabulary::table(encoding)?, split::cl100k),
        Encoding::Bytes4 => text.len().div_ceil(4),
    })
}

fn count_pieces(text: &str, table: Table, piece_end: impl Fn(&str, usize) -> usize) -> usize {
    let mut merger = Merger::new(table);
    let (mut start, mut tokens) = (0, 0);
    while start < text.len() {
        let end = piece_end(text, start);
        tokens += merger.count(&text.as_bytes()[start..end]);
        start = end;
    }
    tokens
}
