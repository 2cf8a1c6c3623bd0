//! UTF-8, or the UTF-16 that PowerShell's `>` writes.

use std::borrow::Cow;

use super::{position, refusal};
use crate::error::Result;

pub(super) fn decode(input: &[u8]) -> Result<Cow<'_, str>> {
    match input {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [b'{' | b'[', 0, ..] => utf16(input, u16::from_le_bytes),
        [0, b'{' | b'[', ..] => utf16(input, u16::from_be_bytes),
        [0x1F, 0x8B, ..] => Err(refusal("the input is compressed with gzip and must be unpacked")),
        _ => utf8(input),
    }
}

fn utf8(input: &[u8]) -> Result<Cow<'_, str>> {
    // The faster check does not say where it failed.
    if let Ok(text) = simdutf8::basic::from_utf8(input) {
        return Ok(Cow::Borrowed(text));
    }
    simdutf8::compat::from_utf8(input).map(Cow::Borrowed).map_err(|error| {
        let place = position(input, error.valid_up_to());
        refusal(&match error.error_len() {
            None => format!("the input is cut short inside a character, at {place}"),
            Some(_) => format!("the input is not UTF-8 or UTF-16 text: a bad byte is at {place}"),
        })
    })
}

fn utf16(input: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>> {
    let (pairs, odd_byte) = input.as_chunks();
    if !odd_byte.is_empty() {
        return Err(refusal("the input is UTF-16 that is cut short inside a character"));
    }
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    Ok(characters.map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}
