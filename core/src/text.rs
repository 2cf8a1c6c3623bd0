//! Small string helpers that rules and views share.

use std::borrow::Cow;

pub(crate) const ELLIPSIS: &str = "…";

/// The last character boundary at or before `index`.
pub(crate) fn floor_boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// At most the first `bytes` bytes.
pub(crate) fn prefix(text: &str, bytes: usize) -> &str {
    &text[..floor_boundary(text, bytes)]
}

/// Cuts to about `bytes` bytes, between words where it can, and marks the cut.
pub(crate) fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return Cow::Borrowed(text);
    }
    let head = prefix(text, bytes);
    let end = head.rfind(' ').filter(|&space| space > bytes / 2).unwrap_or(head.len());
    Cow::Owned(format!("{}{ELLIPSIS}", head[..end].trim_end()))
}

/// Appends `text` with each run of white space as one space, and none at the start of `out`.
pub(crate) fn push_collapsed(out: &mut String, text: &str) {
    for (index, word) in text.split([' ', '\n', '\t']).enumerate() {
        if index > 0 && !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
        out.push_str(word);
    }
}

/// Only the letters and digits, in lower case: what two spellings of one text have in common.
pub(crate) fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether two texts differ at most in spacing, letter case and a closing colon.
pub(crate) fn says_the_same(one: &str, other: &str) -> bool {
    fn essence(text: &str) -> impl Iterator<Item = char> {
        let text = text.trim_end_matches([' ', ':']);
        text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
    }
    essence(one).eq(essence(other))
}

/// A script written without spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x2E80..=0x9FFF
        | 0xF900..=0xFAFF | 0xFF66..=0xFF9F | 0x2_0000..=0x3_FFFF)
}

/// "1 match", "2 matches".
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Punctuation that no space follows.
pub(crate) fn clings_to_next(c: char) -> bool {
    "([{“‘«/$€£¥#@".contains(c)
}

/// Punctuation that no space precedes.
pub(crate) fn clings_to_previous(c: char) -> bool {
    ".,;:!?)]}”’»%/".contains(c)
}
