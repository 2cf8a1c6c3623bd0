//! Whether a page shows a text, for the tools that wait for one or expect it.

use super::pattern::Pattern;
use crate::error::{Error, ErrorKind, Result};
use crate::page::Page;
use crate::text::is_unspaced;
use crate::tree::{Flags, NodeId};

/// The text that a person can see in these nodes, a line for each block. Placeholders, tooltips
/// and the options that a select does not hold are left out.
pub(crate) fn visible_text(page: &Page, nodes: std::ops::Range<NodeId>) -> String {
    let (tree, mut text) = (&page.tree, String::new());
    let (mut id, mut line_end) = (nodes.start, 0);
    while id < nodes.end {
        if tree.nodes[id].has(Flags::HIDDEN | Flags::BY_LABEL) {
            id = tree.end(id);
            continue;
        }
        if id >= line_end {
            text.push('\n');
            line_end = if tree.is_unit(id) { tree.end(id) } else { id + 1 };
        } else if !tree.continues_sentence(id) && !text.ends_with([' ', '\n']) {
            text.push(' ');
        }
        text.push_str(tree.name(id));
        if !tree.value(id).is_empty() {
            text.extend([" ", tree.value(id)]);
        }
        id += 1;
    }
    text
}

/// Whether a line of the text matches a `/pattern/`, or the text has these whole words in a row.
/// Case and spacing do not count, nor do the borders and colons that views put between parts.
pub fn text_shows(text: &str, wanted: &str) -> Result<bool> {
    if let Some(pattern) = Pattern::in_query(wanted, false) {
        let regex = pattern.compile(text.len())?;
        return Ok(text.lines().any(|line| regex.is_match(line.trim())));
    }
    let plain = |text: &str| {
        let words = text.split(|it: char| it.is_whitespace() || "|:".contains(it));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
    };
    // Agents write stars around the words, as in a target.
    let starless = Some(wanted.trim().trim_matches('*')).filter(|it| !it.is_empty());
    let (text, wanted) = (plain(text), plain(starless.unwrap_or(wanted)));
    if wanted.is_empty() {
        return Err(Error::new(ErrorKind::InvalidArgument, "give some words, or a /pattern/"));
    }
    let is_whole = |(start, _): (usize, &str)| {
        let (before, after) = (&text[..start], &text[start + wanted.len()..]);
        !runs_on(wanted.chars().next(), before.chars().rev())
            && !runs_on(wanted.chars().next_back(), after.chars())
    };
    Ok(text.match_indices(&wanted).any(is_whole))
}

/// Whether the word that has this character at its edge goes on outwards, as `10` does in `10.50`.
fn runs_on(edge: Option<char>, mut outwards: impl Iterator<Item = char>) -> bool {
    let is_in_word =
        |it: Option<char>| it.is_some_and(|it| it.is_alphanumeric() && !is_unspaced(it));
    let is_digit = |it: Option<char>| it.is_some_and(|it| it.is_ascii_digit());
    match outwards.next() {
        Some('.' | ',') => is_digit(edge) && is_digit(outwards.next()),
        next => is_in_word(edge) && is_in_word(next),
    }
}

#[cfg(test)]
mod tests {
    use super::text_shows;

    #[test]
    fn only_whole_words_and_numbers_are_shown() {
        let text = "INV-58 Unpaid\nTotal\n£1,210.50, 已付款项";
        for wanted in ["unpaid", "inv-58|Unpaid", "Total: £1,210.50", "已付款", "/^inv.*paid$/i"]
        {
            assert!(text_shows(text, wanted).unwrap(), "{wanted}");
        }
        for wanted in ["Paid", "INV-5", "210.50", "£1,210", "/Unpaid.Total/"] {
            assert!(!text_shows(text, wanted).unwrap(), "{wanted}");
        }
        assert!(text_shows(text, " ").is_err());
        let starred =
            ["*Unpaid*", "Total*", "*paid*", "***"].map(|it| text_shows(text, it).unwrap());
        assert_eq!(starred, [true, true, false, false]);
    }
}
