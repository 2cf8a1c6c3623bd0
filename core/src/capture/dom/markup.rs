//! An element's tag and the attributes that hints read, or a text's words, in one allocation.

use crate::byte_search::{among, first_marked};
use crate::tree::{Look, hash_text};

/// The attributes that are kept, in order. `value` is not among them, as it can hold a password.
pub(in crate::capture) const ATTRIBUTES: &[&str] = &[
    "alt",
    "aria-checked",
    "aria-colindex",
    "aria-colspan",
    "aria-controls",
    "aria-current",
    "aria-disabled",
    "aria-expanded",
    "aria-hidden",
    "aria-label",
    "aria-modal",
    "aria-placeholder",
    "aria-pressed",
    "aria-rowcount",
    "aria-rowindex",
    "aria-rowspan",
    "aria-selected",
    "aria-setsize",
    "aria-sort",
    "aria-valuetext",
    "class",
    "colspan",
    "data-active",
    "data-checked",
    "data-cy",
    "data-direction",
    "data-icon",
    "data-indeterminate",
    "data-qa",
    "data-selected",
    "data-state",
    "data-test",
    "data-testid",
    "data-tooltip",
    "dir",
    "disabled",
    "draggable",
    "for",
    "hidden",
    "href",
    "id",
    "inert",
    "name",
    "open",
    "placeholder",
    "role",
    "rowspan",
    "src",
    "style",
    "tabindex",
    "title",
    "type",
    "xlink:href",
];

/// An address that is longer holds data.
const LONGEST_ADDRESS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub(in crate::capture) struct Markup {
    /// The tag or the text, and then each key and its value, with a NUL before each.
    pieces: Box<str>,
    head_length: usize,
    /// The [`bit`] of each key. Most that are asked for are absent, and this spares the search.
    keys: u64,
}

/// Inlined, it is a constant for a literal key. Several keys share a bit.
#[inline(always)]
fn bit(key: &str) -> u64 {
    let [first, .., before, last] = *key.as_bytes() else { return 1 };
    1 << ((key.len() + 7 * first as usize + 3 * before as usize + 11 * last as usize) % 64)
}

impl Markup {
    pub fn text(text: &str) -> Self {
        let pieces = if text.contains('\0') { text.replace('\0', " ").into() } else { text.into() };
        Self { pieces, head_length: text.len(), keys: 0 }
    }

    pub fn element<'a>(tag: &str, attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut pieces = String::with_capacity(128);
        pieces.push_str(tag);
        pieces.make_ascii_lowercase();
        let mut keys = 0;
        for (key, value) in attributes.filter(|(key, _)| ATTRIBUTES.binary_search(key).is_ok()) {
            let is_data = value.len() > LONGEST_ADDRESS && matches!(key, "href" | "src" | "style");
            let value = if is_data { "" } else { value.split('\0').next().unwrap_or_default() };
            pieces.extend(["\0", key, "\0", value]);
            keys |= bit(key);
        }
        Self { pieces: pieces.into(), head_length: tag.len(), keys }
    }

    /// With a field's present value, under the key `value`.
    pub fn with_value(&self, value: &str) -> Self {
        let pieces = format!("{}\0value\0{}", self.pieces, value.replace('\0', " ")).into();
        Self { pieces, keys: self.keys | bit("value"), ..*self }
    }

    fn keys_and_values(&self) -> impl Iterator<Item = &str> {
        // The pieces are short, and `split` takes longer to start than this takes to finish.
        let mut rest = self.pieces.get(self.head_length + 1..);
        std::iter::from_fn(move || {
            let text = rest?;
            let (piece, after) =
                text.split_at(first_marked(text.as_bytes(), |it| among(it, b"\0")));
            rest = after.get(1..);
            Some(piece)
        })
    }

    /// An element's tag in lower case, or what is kept of a text.
    pub fn head(&self) -> &str {
        &self.pieces[..self.head_length]
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut pieces = self.keys_and_values();
        std::iter::from_fn(move || Some((pieces.next()?, pieces.next()?)))
    }

    #[inline(always)]
    pub fn find(&self, key: &str) -> Option<&str> {
        if self.keys & bit(key) == 0 { None } else { self.search(key) }
    }

    fn search(&self, key: &str) -> Option<&str> {
        self.attributes().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// An attribute's value, or an empty string.
    #[inline(always)]
    pub fn get(&self, key: &str) -> &str {
        self.find(key).unwrap_or_default()
    }

    /// A hash of the tag and the first class, never 0. Later classes often hold a state, and
    /// closing digits a number.
    pub fn kind(&self) -> u16 {
        let class = self.get("class").split_ascii_whitespace().next().unwrap_or_default();
        let class = class.trim_end_matches(|c: char| c.is_ascii_digit());
        let hash = hash_text(hash_text(0, self.head()), class) as u16;
        if class.is_empty() { (hash & !Look::HAS_CLASS).max(1) } else { hash | Look::HAS_CLASS }
    }

    /// Reads a number as HTML does: leading digits count, and the rest is ignored.
    pub fn number(&self, key: &str) -> Option<u32> {
        let digits = self.get(key).trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse::<u64>().ok().map(|number| number.try_into().unwrap_or(u32::MAX))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_attributes_can_be_searched() {
        assert!(super::ATTRIBUTES.is_sorted());
    }
}
