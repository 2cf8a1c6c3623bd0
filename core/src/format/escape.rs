//! Keeps page text from passing for a ref, a cursor or a line of structure.
//!
//! The checks look back at what is already written, so a forgery split over several nodes is
//! caught too.

use std::fmt::Write;

use crate::byte_search::{among, between, first_marked};
use crate::distill;
use crate::tree::{Class, RefStyle, Role};

/// Whether writing `next` after `out` would complete `(e12)`, `[ref=` or `cursor=`.
pub(super) fn completes_forgery(out: &str, next: char, refs: RefStyle) -> bool {
    match next {
        '=' => out.ends_with("cursor") || out.ends_with("[ref"),
        ')' => opens_a_ref(out, refs),
        _ => false,
    }
}

fn opens_a_ref(out: &str, refs: RefStyle) -> bool {
    // Not only ASCII: in many regex engines `\d` matches any script's digits.
    fn before_digits(text: &str) -> Option<&str> {
        Some(text.trim_end_matches(char::is_numeric)).filter(|rest| rest.len() < text.len())
    }
    let Some(rest) = before_digits(out) else { return false };
    if rest.ends_with("(e") {
        return true;
    }
    if refs == RefStyle::Bids {
        return rest
            .trim_end_matches(|it: char| it.is_ascii_alphabetic() || it == '_')
            .ends_with('(');
    }
    let number_before = |separator: char| rest.strip_suffix(separator).and_then(before_digits);
    refs == RefStyle::Upstream
        && (rest.ends_with("(s")
            || number_before('e').is_some_and(|rest| rest.ends_with("(f"))
            || number_before('_').is_some_and(|rest| rest.ends_with('(')))
}

/// Appends `text`, letting `escape` write each ASCII character that `is_special` picks out. It is
/// asked only about control characters and `"`, `)`, `=`, `|` and `\`.
pub(super) fn push_with(
    out: &mut String,
    text: &str,
    is_special: impl Fn(u8) -> bool,
    mut escape: impl FnMut(&mut String, char, &str),
) {
    let marks = |block| among(block, b"\")=|\\") | between(block, 0, 0x1F);
    let mut rest = text;
    loop {
        let at = first_marked(rest.as_bytes(), marks);
        let Some(&byte) = rest.as_bytes().get(at) else { return out.push_str(rest) };
        out.push_str(&rest[..at]);
        rest = &rest[at + 1..];
        if is_special(byte) {
            escape(out, char::from(byte), rest)
        } else {
            out.push(char::from(byte))
        }
    }
}

/// Appends `text` in double quotes, for compact text.
pub(super) fn push_quoted(out: &mut String, text: &str, refs: RefStyle, in_table: bool) {
    out.push('"');
    push_escaped(out, text, refs, in_table);
    out.push('"');
}

/// Appends `text` as it stands between those quotes.
pub(super) fn push_escaped(out: &mut String, text: &str, refs: RefStyle, in_table: bool) {
    let is_special = |byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\t' | b')' | b'=' | b'|');
    push_with(out, text, is_special, |out, c, _| match c {
        '\n' => out.push_str("\\n"),
        '\t' => out.push_str("\\t"),
        _ => {
            if matches!(c, '"' | '\\') || (c == '|' && in_table) || completes_forgery(out, c, refs)
            {
                out.push('\\');
            }
            out.push(c);
        }
    });
}

/// Appends `text` as a JSON string, which is a YAML string too.
pub(super) fn push_json(out: &mut String, text: &str, refs: RefStyle) {
    out.push('"');
    let is_special = |byte| matches!(byte, b'"' | b'\\' | b')' | b'=' | 0..=0x1F);
    push_with(out, text, is_special, |out, c, _| match c {
        '\n' => out.push_str("\\n"),
        '\t' => out.push_str("\\t"),
        '"' | '\\' => out.extend(['\\', c]),
        ')' | '=' if !completes_forgery(out, c, refs) => out.push(c),
        _ => {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        }
    });
    out.push('"');
}

/// Where a backslash keeps text at the start of a line from reading as structure.
pub(super) fn line_start_escape(text: &str) -> Option<usize> {
    let is_invisible =
        |c| matches!(c, '\u{200C}' | '\u{200D}' | '\u{34F}' | '\u{FE00}'..='\u{FE0F}' | ' ');
    let visible = text.trim_start_matches(is_invisible);
    visible_start_escape(visible).map(|at| text.len() - visible.len() + at)
}

fn visible_start_escape(text: &str) -> Option<usize> {
    let after_hashes = text.trim_start_matches('#');
    let is_heading = after_hashes.len() < text.len()
        && after_hashes.bytes().next().is_none_or(|byte| byte == b' ');
    let is_marker =
        text.starts_with(['-', '+', '~']) && (text.len() == 1 || text[1..].starts_with(' '));
    if is_heading || is_marker || text.starts_with("```") {
        return Some(0);
    }
    // The backslash goes before the punctuation: `\note` would read as a line break.
    let word = role_word_at(text)?;
    text[word..].starts_with(':').then_some(word).or_else(|| quote_after_role(text))
}

/// The same for a line of code, where `# comment` and `status: 200` must stay as they are.
pub(super) fn code_line_escape(line: &str) -> Option<usize> {
    let content = line.trim_start_matches([' ', '\t']);
    let item = content.strip_prefix("- ").unwrap_or(content);
    if content.starts_with("```") {
        return Some(line.len() - content.len());
    }
    quote_after_role(item).map(|at| line.len() - item.len() + at)
}

fn quote_after_role(text: &str) -> Option<usize> {
    role_word_at(text).filter(|&word| text[word..].starts_with(" \"")).map(|word| word + 1)
}

/// The length of the printed role name that `text` starts with, if punctuation follows it.
fn role_word_at(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(u8::is_ascii_lowercase).count();
    let (word, rest) = text.split_at(length);
    let is_printed = |role: &Role| {
        !matches!(role.class(), Class::Wrapper | Class::Math | Class::Phrase)
            || matches!(role, Role::Image | Role::Progress | Role::Meter)
    };
    let is_role = length > 0
        && (rest.starts_with(':') || rest.starts_with(" \""))
        && Role::ALL.iter().any(|role| role.word() == word && is_printed(role));
    is_role.then_some(length)
}

/// Puts untrusted text in double quotes, on one line and unable to forge a ref or a cursor, for
/// messages that stand beside a view.
pub fn quote(text: &str) -> String {
    let mut out = String::new();
    push_quoted(&mut out, &distill::cleaned(text, true), RefStyle::Upstream, false);
    out
}
