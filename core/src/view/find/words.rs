//! Splitting text into words, and folding away what a search should ignore.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::is_unspaced;

/// Calls `each` with every word. A number keeps its inner points and commas. A script without
/// spaces gives every overlapping pair of characters.
pub(super) fn for_each_word(text: &str, mut each: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let char_at = |at: usize| text[at..].chars().next();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_alphanumeric()
                || (matches!(byte, b'.' | b',')
                    && at > start
                    && is_digit(at - 1)
                    && is_digit(at + 1))
            {
                at += 1;
            } else if let Some(c) = (!byte.is_ascii())
                .then(|| char_at(at))
                .flatten()
                .filter(|&c| is_letter(c) && !is_unspaced(c))
            {
                at += c.len_utf8();
            } else {
                break;
            }
        }
        if at > start {
            each(start..at);
            continue;
        }
        if bytes[at].is_ascii() {
            at += 1;
            continue;
        }
        let is_in_run = |c: &char| is_unspaced(*c) && is_letter(*c);
        let mut previous: Option<usize> = None;
        while let Some(c) = char_at(at).filter(is_in_run) {
            let end = at + c.len_utf8();
            match previous {
                Some(previous) => each(previous..end),
                None if char_at(end).filter(is_in_run).is_none() => each(at..end),
                None => {}
            }
            (previous, at) = (Some(at), end);
        }
        if at == start {
            at += char_at(at).map_or(1, char::len_utf8);
        }
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// Appends the word in lower case, without accents, ligatures or thousands separators.
pub(super) fn fold_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        return out.extend(
            word.bytes()
                .filter(|&byte| byte != b',')
                .map(|byte| char::from(byte.to_ascii_lowercase())),
        );
    }
    // Marks of other scripts are vowels, not accents.
    let is_accent = |c: &char| matches!(*c as u32, 0x300..=0x36F | 0x591..=0x5C7 | 0x64B..=0x65F);
    for c in word.nfkd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase) {
        match c {
            'ß' => out.push_str("ss"),
            'æ' => out.push_str("ae"),
            'œ' => out.push_str("oe"),
            'ø' => out.push('o'),
            'ł' => out.push('l'),
            'đ' => out.push('d'),
            'ı' => out.push('i'),
            'ς' => out.push('σ'),
            ',' => {}
            _ => out.push(c),
        }
    }
}

/// English words that carry a question's grammar rather than its subject.
pub(super) fn is_stop_word(word: &str) -> bool {
    const WORDS: &str = "a about an and any are as at be been by can could did do does for from had \
        has have how i if in into is it its many me much my of on or s should tell that the their \
        there these this to was we were what when where which who whom whose why will with would \
        you your";
    WORDS.split(' ').any(|stop| stop == word)
}

pub(super) fn is_question_word(word: &str) -> bool {
    matches!(word, "how" | "what" | "when" | "where" | "which" | "who" | "why")
}
