//! Cursors: a position, and a check that ties it to one view of one page.

use super::slice::Position;
use crate::error::{Error, ErrorKind, Result};
use crate::text;
use crate::tree::hash_number;

/// Decimal, since nine digits are three tokens and nine random letters about six.
fn check(fingerprint: u64, at: Position) -> u64 {
    hash_number(hash_number(fingerprint, at.node as u64), at.offset as u64) % 1_000_000_000
}

pub(super) fn write(fingerprint: u64, at: Position) -> String {
    let offset = if at.offset == 0 { String::new() } else { format!("-{}", at.offset) };
    format!("c{:09}-{}{offset}", check(fingerprint, at), at.node)
}

/// `exists` says whether a position lies in the view.
pub(super) fn read(
    cursor: &str,
    fingerprint: u64,
    exists: impl Fn(Position) -> bool,
) -> Result<Position> {
    let refuse = |cause: &str| {
        let shown = text::shorten(cursor, 40);
        Error::new(
            ErrorKind::InvalidCursor,
            format!("the cursor \"{}\" {cause}", shown.escape_debug()),
        )
    };
    let bare = cursor.trim();
    let bare = bare.strip_prefix("cursor=").unwrap_or(bare);
    let numbers: Option<Vec<u32>> = bare
        .strip_prefix('c')
        .and_then(|rest| rest.split('-').map(|part| part.parse().ok()).collect());
    let (written_check, node, offset) = match numbers.as_deref() {
        Some(&[check, node]) => (check, node, 0),
        Some(&[check, node, offset]) => (check, node, offset),
        _ => {
            return Err(refuse(
                "is malformed; copy what follows \"cursor=\" in the view's last line",
            ));
        }
    };
    let at = Position { node: node as usize, offset: offset as usize };
    if u64::from(written_check) != check(fingerprint, at) || !exists(at) {
        return Err(refuse(
            "is from a different page or view; pass it with the same page and selection, or start again without it",
        ));
    }
    Ok(at)
}
