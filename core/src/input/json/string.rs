//! JSON strings, from just after the opening quote.

use std::borrow::Cow;

use super::vector::after_plain;
use super::{Expected, Reader, Step};

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn rest_of_string(&mut self) -> Step<Cow<'a, str>> {
        let plain = self.plain_run();
        if self.eat(b"\"") {
            Ok(Cow::Borrowed(plain))
        } else {
            self.aside(|reader| reader.unescape(plain)).map(Cow::Owned)
        }
    }

    #[inline(always)]
    pub fn skip_rest_of_string(&mut self) -> Step {
        loop {
            self.rest = after_plain(self.rest);
            if self.eat(b"\"") {
                return Ok(());
            }
            self.aside(|reader| reader.escapes(|_| ()))?;
        }
    }

    #[inline(always)]
    fn plain_run(&mut self) -> &'a str {
        let start = self.offset();
        self.rest = after_plain(self.rest);
        &self.text[start..self.offset()]
    }

    fn unescape(&mut self, start: &str) -> Step<String> {
        let mut text = String::with_capacity(start.len() + 256);
        text.push_str(start);
        while !self.eat(b"\"") {
            self.escapes(|character| text.push(character))?;
            text.push_str(self.plain_run());
        }
        Ok(text)
    }

    /// Chromium escapes every letter outside ASCII, so in most scripts escapes come in runs.
    fn escapes(&mut self, mut each: impl FnMut(char)) -> Step {
        loop {
            each(self.escape()?);
            if self.rest.first() != Some(&b'\\') {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn escape(&mut self) -> Step<char> {
        if !self.eat(b"\\") {
            return Err(Expected::StringEnd);
        }
        let character = match self.rest.first() {
            Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'n') => '\n',
            Some(b't') => '\t',
            Some(b'r') => '\r',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            _ => return self.unicode_escape(),
        };
        self.rest = &self.rest[1..];
        Ok(character)
    }

    /// Chromium cuts text at UTF-16 units, so half a pair is no error: it reads as U+FFFD.
    #[inline(always)]
    fn unicode_escape(&mut self) -> Step<char> {
        let unit = self.code_unit().ok_or(Expected::Escape)?;
        let pair = || {
            self.attempt(|reader| {
                let low = reader.eat(b"\\").then(|| reader.code_unit())??;
                char::decode_utf16([unit, low]).next()?.ok()
            })
        };
        Ok(char::from_u32(unit.into()).or_else(pair).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// Reads `u` and four hexadecimal digits, and stops at the first byte that does not fit.
    #[inline(always)]
    fn code_unit(&mut self) -> Option<u16> {
        self.eat(b"u").then_some(())?;
        (0..4).try_fold(0, |unit, _| {
            let (&byte, tail) = self.rest.split_first()?;
            let digit = char::from(byte).to_digit(16)?;
            self.rest = tail;
            Some(unit << 4 | digit as u16)
        })
    }
}
