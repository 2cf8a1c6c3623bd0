//! Cuts text into the pieces that are merged apart from each other.
//!
//! OpenAI defines the cuts by a regular expression for each vocabulary. Matching those takes most
//! of a tokenizer's time, so they are written out here, an alternative to a function.

use super::class::{BLOCK, CASELESS, LOWER, MARK, NEWLINE, NUMBER, OTHER, SPACE, UPPER};

static BLOCK_OF: &[u8; 0x11_0000 / BLOCK] = include_bytes!(concat!(env!("OUT_DIR"), "/blocks"));
/// The first block is the one that holds ASCII.
static CLASSES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes"));

const END: u8 = 0;
const LETTER: u8 = UPPER | LOWER | CASELESS;
/// What o200k accepts in both the upper-case and the lower-case half of a word.
const EITHER_CASE: u8 = CASELESS | MARK;
const SYMBOL: u8 = OTHER | MARK;

/// Where the o200k piece that starts at `start` ends.
#[inline]
pub(super) fn o200k(text: &str, start: usize) -> usize {
    let (first, second_at) = class_at(text, start);
    if first & (LETTER | MARK) != 0 {
        return cased_word(text, start);
    }
    if first == NUMBER {
        return digits(text, second_at);
    }
    let (second, _) = class_at(text, second_at);
    if first != NEWLINE && second & (LETTER | MARK) != 0 {
        cased_word(text, second_at)
    } else if first == OTHER || (second == OTHER && text.as_bytes()[start] == b' ') {
        symbols(text, second_at, |byte| matches!(byte, b'\r' | b'\n' | b'/'))
    } else {
        white_space(text, start)
    }
}

/// Where the cl100k piece that starts at `start` ends.
#[inline]
pub(super) fn cl100k(text: &str, start: usize) -> usize {
    if let Some(end) = contraction(text, start) {
        return end;
    }
    let (first, second_at) = class_at(text, start);
    if first == NUMBER {
        return digits(text, second_at);
    }
    let (second, _) = class_at(text, second_at);
    if first & LETTER != 0 || (first != NEWLINE && second & LETTER != 0) {
        skip(text, second_at, LETTER)
    } else if first & SYMBOL != 0 || (second & SYMBOL != 0 && text.as_bytes()[start] == b' ') {
        symbols(text, second_at, |byte| matches!(byte, b'\r' | b'\n'))
    } else if skip(text, start, SPACE | NEWLINE) == text.len() {
        text.len()
    } else {
        white_space(text, start)
    }
}

/// Capitals, then small letters, then perhaps a contraction.
#[inline]
fn cased_word(text: &str, mut at: usize) -> usize {
    // With no small letter to follow, the last caseless one stands in for it and ends the word.
    let mut after_caseless = None;
    let end = loop {
        match class_at(text, at) {
            (LOWER, next) => break skip(text, next, LOWER | EITHER_CASE),
            (UPPER, next) => at = next,
            (CASELESS | MARK, next) => (at, after_caseless) = (next, Some(next)),
            _ => break after_caseless.unwrap_or(at),
        }
    };
    contraction(text, end).unwrap_or(end)
}

/// The end of `'s`, `'t`, `'m`, `'d`, `'re`, `'ve` or `'ll` in either case, if one is at `at`.
#[inline]
fn contraction(text: &str, at: usize) -> Option<usize> {
    match text.as_bytes()[at..].strip_prefix(b"'")? {
        [b's' | b'S' | b't' | b'T' | b'm' | b'M' | b'd' | b'D', ..] => Some(at + 2),
        [b'r' | b'R' | b'v' | b'V', b'e' | b'E', ..] | [b'l' | b'L', b'l' | b'L', ..] => {
            Some(at + 3)
        }
        // The long s, which folds to "s".
        [0xc5, 0xbf, ..] => Some(at + 3),
        _ => None,
    }
}

/// Up to two digits after the first.
#[inline]
fn digits(text: &str, mut at: usize) -> usize {
    for _ in 0..2 {
        let (NUMBER, next) = class_at(text, at) else { break };
        at = next;
    }
    at
}

#[inline]
fn symbols(text: &str, at: usize, trails: impl Fn(u8) -> bool) -> usize {
    let end = skip(text, at, SYMBOL);
    end + text.as_bytes()[end..].iter().take_while(|&&byte| trails(byte)).count()
}

/// Up to the last line break; without one, all but the last space, which leads the next piece.
fn white_space(text: &str, start: usize) -> usize {
    let (mut last, mut at, mut after_newline) = (start, start, None);
    loop {
        match class_at(text, at) {
            (SPACE, next) => (last, at) = (at, next),
            (NEWLINE, next) => (at, after_newline) = (next, Some(next)),
            (class, _) => {
                return after_newline.unwrap_or(if class == END || last == start {
                    at
                } else {
                    last
                });
            }
        }
    }
}

#[inline]
fn skip(text: &str, mut at: usize, classes: u8) -> usize {
    loop {
        let (class, next) = class_at(text, at);
        if class & classes == 0 {
            return at;
        }
        at = next;
    }
}

/// The class of the character at `at`, and where the next one starts.
#[inline]
fn class_at(text: &str, at: usize) -> (u8, usize) {
    match text.as_bytes().get(at) {
        Some(&byte) if byte.is_ascii() => (CLASSES[usize::from(byte)], at + 1),
        _ => class_beyond_ascii(text, at),
    }
}

fn class_beyond_ascii(text: &str, at: usize) -> (u8, usize) {
    let Some(character) = text[at..].chars().next() else { return (END, at) };
    let code = character as usize;
    let block = usize::from(BLOCK_OF[code / BLOCK]);
    (CLASSES[block * BLOCK + code % BLOCK], at + character.len_utf8())
}
