//! Removes characters that nobody reads and that could mislead a reader of the output.

use crate::byte_search::{among, between, first_marked};
use crate::tree::{Flags, Role, Span, Tree};

/// Control characters, direction overrides, soft hyphens and icon-font glyphs go; odd spaces and
/// line separators become plain spaces. Joiners stay, as they carry meaning in emoji and Persian.
///
/// Chromium has already collapsed the white space of prose, so text that still has a line break
/// or indentation is preformatted, and keeps it.
pub(super) fn clean_text(tree: &mut Tree) {
    for id in 0..tree.nodes.len() {
        let Tree { nodes, text, .. } = &mut *tree;
        let node = &mut nodes[id];
        if node.role == Role::Text {
            let shown = &text[node.name.range()];
            let shown = &shown[plain_length(shown, false)..];
            if !shown.is_empty() {
                if shown.contains(['\n', '\t']) || shown.contains("  ") {
                    node.flags |= Flags::PREFORMATTED;
                }
                clean_span(text, &mut node.name, node.flags.contains(Flags::PREFORMATTED));
            }
            continue;
        }
        if !node.name.is_empty() {
            clean_span(text, &mut node.name, false);
            node.name = trimmed(text, node.name);
        }
        if !node.value.is_empty() {
            clean_span(text, &mut node.value, true);
        }
        if let Some(extra) = node.existing_extra_mut() {
            for field in [
                &mut extra.description,
                &mut extra.placeholder,
                &mut extra.hint,
                &mut extra.wording,
            ] {
                if !field.is_empty()
                    && (plain_length(field, false) < field.len()
                        || field.trim().len() != field.len())
                {
                    *field = cleaned(field, false).trim().to_owned();
                }
            }
            // These are printed unquoted.
            for word in [&mut extra.role_name, &mut extra.upstream_ref] {
                word.retain(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
                word.truncate(40);
            }
            // What is left of an unknown role must not pass for a known one.
            if !extra.role_name.starts_with(|c: char| c.is_ascii_alphabetic())
                || Role::from_name(&extra.role_name) != Role::Unknown
            {
                extra.role_name.clear();
            }
        }
    }
}

/// How many bytes at the start need no cleaning.
#[inline]
fn plain_length(text: &str, keep_lines: bool) -> usize {
    let marks = |block| {
        let (unusual, spaces) = (!between(block, b' ', b'~'), among(block, b" "));
        if keep_lines { unusual & !among(block, b"\n\t") } else { unusual | spaces & spaces >> 1 }
    };
    let mut at = 0;
    loop {
        at += first_marked(&text.as_bytes()[at..], marks);
        let Some(c) = text[at..].chars().next() else { return at };
        let is_odd = match c {
            ' ' => text[at..].starts_with("  "),
            _ => c.is_whitespace() || is_unreadable(c) || is_tag(c),
        };
        if is_odd {
            return at;
        }
        at += c.len_utf8();
    }
}

fn clean_span(arena: &mut String, span: &mut Span, keep_lines: bool) {
    let text = &arena[span.range()];
    if plain_length(text, keep_lines) == text.len() {
        return;
    }
    let clean = cleaned(text, keep_lines);
    if clean != text {
        *span = Span::new(arena.len()..arena.len() + clean.len());
        arena.push_str(&clean);
    }
}

fn trimmed(arena: &str, span: Span) -> Span {
    let text = &arena[span.range()];
    let start = span.range().end - text.trim_ascii_start().len();
    Span::new(start..start + text.trim_ascii().len())
}

pub(crate) fn cleaned(text: &str, keep_lines: bool) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut rest, mut tags) = (text.chars(), 0);
    loop {
        let (plain, tail) = rest.as_str().split_at(plain_length(rest.as_str(), keep_lines));
        let follows_space = !keep_lines && out.ends_with(' ');
        out.push_str(plain.strip_prefix(' ').filter(|_| follows_space).unwrap_or(plain));
        rest = tail.chars();
        let Some(c) = rest.next() else { break };
        match c {
            '\r' if keep_lines => {}
            _ if c.is_whitespace() => {
                if keep_lines || !out.ends_with(' ') {
                    out.push(' ');
                }
            }
            _ if is_unreadable(c) => {}
            _ => {
                tags += usize::from(is_tag(c));
                out.push(c);
            }
        }
    }
    // Tag characters can spell out a hidden message; only a flag has a use for them.
    if tags > 0 && (tags > MOST_FLAG_TAGS || !text.contains('🏴')) {
        out.retain(|c| !is_tag(c));
    }
    out
}

/// Enough for the flags of England, Scotland and Wales in one text.
const MOST_FLAG_TAGS: usize = 18;

fn is_tag(c: char) -> bool {
    matches!(c as u32, 0xE_0000..=0xE_007F)
}

fn is_unreadable(c: char) -> bool {
    c.is_control()
        || matches!(c as u32,
            0xAD | 0x061C | 0x200B | 0x200E | 0x200F | 0x202A..=0x202E | 0x2060..=0x206F
            | 0xE000..=0xF8FF | 0xFEFF | 0xFFF9..=0xFFFC | 0xFFFE | 0xFFFF | 0xF_0000..)
}
