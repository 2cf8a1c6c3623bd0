//! Small string helpers that rules and views share.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::byte_search::{among, first_marked};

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
    let marks = |block| {
        let spaces = among(block, b" ");
        among(block, b"\n\t") | spaces & spaces >> 1
    };
    let mut rest = text;
    while !rest.is_empty() {
        let words = rest.trim_start_matches([' ', '\n', '\t']);
        if words.len() < rest.len() && !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
        let plain;
        (plain, rest) = words.split_at(first_marked(words.as_bytes(), marks));
        out.push_str(plain);
    }
}

/// Whether `whole` says all that `part` does: the same whole words, numbers and symbols in a row,
/// whatever the letter case, spacing and punctuation.
pub(crate) fn covers(whole: &str, part: &str) -> bool {
    if whole == part {
        return true;
    }
    let ((whole, edges), (part, _)) = (significant(whole), significant(part));
    let is_edge = |at: usize| edges.binary_search(&at).is_ok();
    part.is_empty()
        || whole.match_indices(&part).any(|(at, _)| is_edge(at) && is_edge(at + part.len()))
}

/// The characters that carry meaning, in lower case, and the offsets at which words start or end.
pub(crate) fn significant(text: &str) -> (String, Vec<usize>) {
    const DECORATION: &str = ".,:;!?'\"()[]{}-_~^|/\\«»‹›“”‘’–—…·•×✕✖→←↑↓▾▸▼►▲☰、。，：（）";
    let (mut kept, mut edges) = (String::with_capacity(text.len()), Vec::with_capacity(32));
    edges.push(0);
    let mut previous = ' ';
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let precedes_digit = characters.peek().is_some_and(char::is_ascii_digit);
        let is_in_number = precedes_digit
            && ((".,".contains(c) && previous.is_ascii_digit())
                || (c == '-' && !previous.is_alphanumeric()));
        let is_in_word = is_in_number || (c.is_alphanumeric() && !is_unspaced(c));
        edges.extend((!is_in_word).then_some(kept.len()));
        if is_in_word && c.is_ascii() {
            kept.push(c.to_ascii_lowercase());
        } else if is_in_word || !(c.is_whitespace() || DECORATION.contains(c)) {
            kept.extend(c.to_lowercase());
        }
        edges.extend((!is_in_word).then_some(kept.len()));
        previous = c;
    }
    edges.push(kept.len());
    (kept, edges)
}

/// Whether two texts differ at most in spacing, letter case and a closing colon.
pub(crate) fn says_the_same(one: &str, other: &str) -> bool {
    fn essence(text: &str) -> impl Iterator<Item = char> {
        let text = text.trim_end_matches([' ', ':']);
        text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
    }
    one == other || essence(one).eq(essence(other))
}

/// Stands on both sides of text that is struck out.
pub(crate) const STRIKE: &str = "~~";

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
    matches!(c, '(' | '[' | '{' | '“' | '‘' | '«' | '/' | '$' | '€' | '£' | '¥' | '#' | '@')
}

/// Punctuation that no space precedes.
pub(crate) fn clings_to_previous(c: char) -> bool {
    matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | ')' | ']' | '}' | '”' | '’' | '»' | '%' | '/')
}

/// A hash that is equal for texts that differ only in their numbers.
pub(crate) fn number_shape(text: &str) -> u64 {
    let around =
        text.trim().split(char::is_numeric).map(|it| it.trim_matches(['.', ',', '+', '-']));
    around.filter(|it| !it.is_empty()).fold(0, |hash, it| xxh3_64_with_seed(it.as_bytes(), hash))
}

pub(crate) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='₿')
}

/// Letters and digits alone, in lower case and in one Unicode form.
pub(crate) fn letters(text: &str) -> String {
    let mut letters = Vec::with_capacity(text.len());
    let mut rest = text;
    // Composing is slow, and most words of a paragraph that needs it do not.
    while !rest.is_empty() {
        let is_space = |c: char| c.is_ascii_whitespace();
        let odd = first_marked(rest.as_bytes(), |block| block.move_mask());
        if odd == rest.len() {
            push_ascii_letters(&mut letters, rest);
            break;
        }
        let start = rest[..odd].rfind(is_space).unwrap_or(0);
        let end = rest[odd..].find(is_space).map_or(rest.len(), |length| odd + length);
        push_ascii_letters(&mut letters, &rest[..start]);
        let word = composed(rest[start..end].trim_ascii_start());
        for c in word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase) {
            letters.extend(c.encode_utf8(&mut [0; 4]).bytes());
        }
        rest = &rest[end..];
    }
    String::from_utf8(letters).unwrap_or_default()
}

/// Does not branch on each byte, which a processor could not predict.
fn push_ascii_letters(letters: &mut Vec<u8>, text: &str) {
    let (start, mut length) = (letters.len(), letters.len());
    let kept = |byte: u8| if byte.is_ascii_alphanumeric() { byte | 0x20 } else { 0 };
    letters.extend(text.bytes().map(kept));
    let bytes = &mut letters[..];
    for at in start..bytes.len() {
        let byte = bytes[at];
        bytes[length] = byte;
        length += usize::from(byte != 0);
    }
    letters.truncate(length);
}

pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    text.nfkc().collect::<String>().into()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_quick_ways_agree_with_the_plain_ones(text in "[aZ7. \n\té\u{301}Ｋİ字]{0,60}") {
        let kept = text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        assert_eq!(letters(&text), kept.collect::<String>());

        let mut plain: Vec<char> = format!("x{text}").replace(['\n', '\t'], " ").chars().collect();
        plain.dedup_by(|next, last| (*next, *last) == (' ', ' '));
        let mut collapsed = "x".to_owned();
        push_collapsed(&mut collapsed, &text);
        assert_eq!(collapsed, String::from_iter(plain));
    }
}
