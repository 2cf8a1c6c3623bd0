//! The ways to read a target. A name may hold `in`, quotes or a role's word, so there are several.

use crate::tree::{Class, Role};

/// More `in`s than this are words of a name.
const MOST_SPLITS: usize = 4;
const MOST_ALTERNATIVES: usize = 12;
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];

/// The roles that a word stands for: its own first, then those that people call the same.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Roles(pub Vec<Role>);

impl Roles {
    pub fn parse(word: &str) -> Option<Self> {
        use Role::*;
        let word = word.to_ascii_lowercase();
        let roles: &[Role] = match word.as_str() {
            "button" => &[Button, Clickable],
            "textbox" => &[Textbox, Searchbox, Spinbutton, Combobox],
            "field" | "input" | "textarea" => &[
                None, Textbox, Searchbox, Spinbutton, Combobox, Listbox, Checkbox, Radio, Switch,
                Slider, Date, DateTime, Time, Color,
            ],
            "select" | "dropdown" => &[Combobox, Listbox],
            "checkbox" => &[Checkbox, Switch, MenuItemCheckbox],
            "menuitem" => &[MenuItem, MenuItemCheckbox, MenuItemRadio],
            "dialog" | "modal" => &[None, Dialog, AlertDialog],
            "table" => &[Table, Grid, TreeGrid],
            "grid" => &[Grid, TreeGrid, Table],
            "cell" => &[Cell, GridCell, RowHeader, ColumnHeader],
            "row" => &[Row, Record, ListItem],
            "record" | "card" => &[None, Record, Row, ListItem, Article],
            "item" => &[None, ListItem, Record, TreeItem, MenuItem, Option, Article],
            "section" => &[Region, Heading],
            "menu" => &[Menu, MenuBar],
            "nav" => &[Navigation],
            "header" => &[Banner],
            "footer" => &[ContentInfo],
            "sidebar" => &[Complementary],
            "frame" => &[Frame],
            _ => {
                let role = Role::from_name(&word);
                let is_printed = match role.class() {
                    Class::Control | Class::Landmark | Class::Block => role != Unknown,
                    _ => matches!(role, Text | Image | Progress | Meter),
                };
                return is_printed.then(|| Self(vec![role]));
            }
        };
        Some(Self(roles.to_vec()))
    }

    /// 0 for the word's own role, and 1 for a related one.
    pub fn distance(&self, role: Role) -> Option<u8> {
        self.0.iter().position(|&it| it == role).map(|at| u8::from(at > 0))
    }
}

/// A role, a name, or both.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub roles: Option<Roles>,
    pub name: String,
}

/// The readings of a piece that has no scope, most literal first.
pub(super) fn phrases(piece: &str) -> Vec<Phrase> {
    let named = |name: &str| Phrase { roles: None, name: name.to_owned() };
    let mut phrases = vec![named(piece)];
    if let Some(name) = unquoted(piece) {
        phrases.push(named(&name));
        return phrases;
    }
    let piece = piece.strip_prefix("the ").unwrap_or(piece);
    phrases.extend(Roles::parse(piece).map(|it| Phrase { roles: Some(it), name: String::new() }));
    let role_first = piece.split_once([' ', '=']);
    let role_last = piece.rsplit_once(' ').map(|(name, role)| (role, name));
    for (role, name) in role_first.into_iter().chain(role_last) {
        let name = unquoted(name.trim()).unwrap_or_else(|| name.trim().to_owned());
        phrases.extend(Roles::parse(role).map(|roles| Phrase { roles: Some(roles), name }));
    }
    // As compact text prints a link.
    if let Some(name) = piece.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        phrases.push(Phrase { roles: Roles::parse("link"), name: name.to_owned() });
    }
    phrases
}

/// The whole piece, and then each of the names that bars part in it.
pub(super) fn alternatives(piece: &str) -> Vec<&str> {
    let names = piece.split('|').map(str::trim).filter(|name| !name.is_empty() && *name != piece);
    // Between one pair of quotes, a bar is the border in a name that was copied from a view.
    let is_one_name = piece.matches('"').count() == 2
        && piece.split('"').nth(1).is_some_and(|it| it.contains('|'));
    // In `Retry|Redo in X` the scope is also Retry's, which must never be looked for outside it.
    let has_scope = |name: &str| splits(name).iter().any(|pieces| pieces.len() > 1);
    let is_scoped = piece.rsplit_once('|').is_some_and(|(_, last)| has_scope(last));
    let names = names.filter(|name| !is_one_name && (!is_scoped || has_scope(name)));
    std::iter::once(piece).chain(names.take(MOST_ALTERNATIVES)).collect()
}

/// What stands between a pair of quotes that encloses the whole text.
fn unquoted(text: &str) -> Option<String> {
    // A view marks a hint, its guess at a missing name, with a question mark.
    let text = text.strip_suffix('?').unwrap_or(text);
    let (inner, close) = QUOTES
        .iter()
        .find_map(|&(open, close)| Some((text.strip_prefix(open)?.strip_suffix(close)?, close)))?;
    let mut name = String::new();
    let mut characters = inner.chars();
    while let Some(c) = characters.next() {
        name.push(match c {
            '\\' => match characters.next() {
                Some('n' | 't') => ' ',
                escaped => escaped.unwrap_or(c),
            },
            // Other quotes double as apostrophes.
            '"' if close == '"' => return None,
            _ => c,
        });
    }
    Some(name)
}

/// Every way to cut the target at `in`, into a subject and its scopes. Fewer cuts come first.
pub(super) fn splits(target: &str) -> Vec<Vec<&str>> {
    let mut cuts = Vec::new();
    let (mut is_quoted, mut is_escaped) = (false, false);
    let bytes = target.as_bytes();
    for (at, &byte) in bytes.iter().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        if !is_quoted && bytes.get(at..at + 4).is_some_and(|it| it.eq_ignore_ascii_case(b" in ")) {
            cuts.push(at);
        }
    }
    cuts.truncate(MOST_SPLITS);
    let mut choices: Vec<u32> = (0..1 << cuts.len()).rev().collect();
    choices.sort_by_key(|choice| choice.count_ones());
    let cut = |choice: u32| {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (_, &at) in cuts.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1) {
            pieces.push(target.get(start..at)?.trim());
            start = at + 4;
        }
        pieces.push(target[start..].trim());
        pieces.iter().all(|piece| !piece.is_empty()).then_some(pieces)
    };
    choices.into_iter().filter_map(cut).collect()
}

/// Splits `button "Save" #2`. Only a quote or a role may precede the number, since in `Issue #2` it
/// is part of the name.
pub(super) fn with_position(target: &str) -> Option<(&str, usize)> {
    let (rest, number) = target.rsplit_once(" #")?;
    let is_role = |word: &str| word.starts_with(char::is_lowercase) && Roles::parse(word).is_some();
    let is_closed = rest.ends_with(['"', '\'']) || rest.rsplit(" in ").next().is_some_and(is_role);
    Some((rest, number.parse().ok().filter(|&number| is_closed && number > 0)?))
}

/// Splits what was copied from a view or an error with its ref: `button "Save" (e12)`, `[Home](e3)`.
/// What follows the ref only describes the element.
pub(super) fn with_ref(target: &str) -> Option<(&str, &str)> {
    target.match_indices(['(', '[']).filter(|&(at, _)| at > 0).find_map(|(at, _)| {
        let (rest, reference) = target.split_at(at);
        let bare = crate::refs::bare_ref(reference.split_inclusive([')', ']']).next()?)?;
        Some((rest.trim().trim_start_matches(['#', ' ']), bare))
    })
}
