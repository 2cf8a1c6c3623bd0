//! All that each element of a page may be called, and how well some words fit that.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::labels;
use crate::text;
use crate::tree::{Class, Flags, NodeId, Role, Tree};

/// How much of a line or an item, joined up, counts as its name.
const LONGEST_JOINED: usize = 400;
const REVERSALS: [&str; 6] = ["undo ", "cancel ", "stop ", "do not ", "don't ", "never "];

/// How some words fit a name, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// But for marks such as a colon, an asterisk or an icon.
    Trimmed,
    /// They are the text beside it.
    Beside,
    /// They are text further off, such as its column's header.
    Apart,
    /// The name only adds a count, a shortcut or a remark in brackets.
    Annotated,
    /// They are whole words within it.
    Words,
}

/// What an element is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A field that takes text or a choice from a list.
    Field,
    /// A tick box, a radio button or a switch.
    Toggle,
    /// A control that may open a list.
    Opener,
    /// Any other control.
    Action,
    Heading,
    Container,
    /// A row or list item, called by all its text.
    Item,
    Text,
}

impl Kind {
    pub fn of(tree: &Tree, id: NodeId) -> Self {
        let (node, role) = (&tree.nodes[id], tree.role(id));
        let opens = role == Role::Button && node.has(Flags::COLLAPSED | Flags::EXPANDED);
        match role.class() {
            _ if role.is_checkable() || role == Role::RadioGroup => Self::Toggle,
            _ if role.is_field() => Self::Field,
            _ if opens || role == Role::Clickable => Self::Opener,
            Class::Control => Self::Action,
            Class::Landmark => Self::Container,
            _ if role.is_item() => Self::Item,
            _ if node.has(Flags::CLICKABLE) => Self::Action,
            _ if role == Role::Heading => Self::Heading,
            Class::Block if !role.is_cell() && !tree.is_line(id) => Self::Container,
            _ => Self::Text,
        }
    }

    pub fn is_control(self) -> bool {
        matches!(self, Self::Field | Self::Toggle | Self::Opener | Self::Action)
    }
}

/// Where a name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Own,
    Placeholder,
    /// A tooltip, a hint, or text that the name leaves out.
    Description,
    Value,
    Beside,
    Apart,
}

pub(super) struct Name<'a> {
    pub id: NodeId,
    pub source: Source,
    pub text: Cow<'a, str>,
    pub letters: String,
}

/// Every name on the page, in the order of the nodes.
pub(super) fn names(tree: &Tree) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    for (id, node) in tree.nodes.iter().enumerate().skip(1) {
        let is_in_heading = node.role == Role::Text && tree.role(tree.parent(id)) == Role::Heading;
        if node.has(Flags::BY_LABEL) || is_in_heading {
            continue;
        }
        let mut add = |source, text| {
            let text: Cow<str> = text;
            if !text.trim().is_empty() {
                names.push(Name { id, source, letters: letters(&text), text });
            }
        };
        let kind = Kind::of(tree, id);
        add(Source::Own, tree.name(id).into());
        match kind {
            Kind::Container if node.name.is_empty() => {
                add(Source::Own, labels::title(tree, id).into());
            }
            Kind::Container | Kind::Field | Kind::Toggle => {}
            _ if tree.is_leaf(id) || (kind.is_control() && !node.name.is_empty()) => {}
            _ => add(Source::Own, tree.words(tree.descendants(id), LONGEST_JOINED).into()),
        }
        add(Source::Placeholder, node.placeholder().into());
        add(Source::Description, node.description().into());
        add(Source::Description, node.hint().into());
        if kind.is_control() && !node.has(Flags::SECRET) {
            add(Source::Value, text::prefix(tree.value(id), LONGEST_JOINED).into());
        }
        if matches!(kind, Kind::Field | Kind::Toggle | Kind::Opener) || node.role.is_table() {
            for label in labels::labels(tree, id) {
                add(if label.is_apart { Source::Apart } else { Source::Beside }, label.text.into());
            }
        }
    }
    names
}

/// Letters and digits alone, in lower case and in one Unicode form.
pub(super) fn letters(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    for c in composed(text).chars().filter(|c| c.is_alphanumeric()) {
        if c.is_ascii() {
            letters.push(c.to_ascii_lowercase());
        } else {
            letters.extend(c.to_lowercase());
        }
    }
    letters
}

fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    text.nfkc().collect::<String>().into()
}

/// Words to look for.
pub(super) struct Wanted {
    text: String,
    pub letters: String,
}

impl Wanted {
    pub fn new(text: &str) -> Self {
        Self { text: composed(text).into_owned(), letters: letters(text) }
    }

    /// How these words fit the text itself, wherever it comes from.
    pub fn fit(&self, name: &Name) -> Option<Fit> {
        if !name.letters.contains(&self.letters) {
            return None;
        }
        let text = composed(&name.text);
        if text::says_the_same(&text, &self.text) {
            return Some(Fit::Exact);
        }
        if self.letters.is_empty() {
            return text.split(' ').any(|word| word == self.text).then_some(Fit::Words);
        }
        if !text::covers(&text, self.text.trim_matches(['*', ' '])) {
            None
        } else if name.letters == self.letters {
            Some(Fit::Trimmed)
        } else if letters(without_annotation(&text)) == self.letters {
            Some(Fit::Annotated)
        } else {
            Some(Fit::Words)
        }
    }

    /// How these words fit the element that has this name.
    pub fn fit_element(&self, tree: &Tree, name: &Name) -> Option<Fit> {
        let fit = self.fit(name)?;
        let (role, is_nameless) = (tree.role(name.id), tree.name(name.id).is_empty());
        let is_whole = fit <= Fit::Trimmed;
        if role.is_control() && is_reversed(&name.text) && !is_reversed(&self.text) && !is_whole {
            return None;
        }
        match name.source {
            Source::Own => Some(fit),
            Source::Placeholder => Some(fit.max(Fit::Trimmed)),
            Source::Description if is_nameless => Some(fit.max(Fit::Trimmed)),
            // A field's description is help text, which often names other fields.
            Source::Description if role.is_field() => is_whole.then_some(Fit::Apart),
            Source::Description => Some(fit.max(Fit::Beside)),
            Source::Value => (is_whole && role != Role::Textbox).then_some(Fit::Apart),
            Source::Beside => Some(fit.max(Fit::Beside)),
            Source::Apart if is_nameless => Some(fit.max(Fit::Apart)),
            Source::Apart => is_whole.then_some(Fit::Apart),
        }
    }
}

/// `Undo delete` and `Do not save` hold the words for the opposite action.
fn is_reversed(name: &str) -> bool {
    let opening = text::prefix(name, 12).to_lowercase().replace('’', "'") + " ";
    REVERSALS.iter().any(|word| opening.starts_with(word))
}

/// `Issues` of `Issues 12`, `Save` of `Save Ctrl+S`, and `Phone` of `Phone (optional)`.
fn without_annotation(name: &str) -> &str {
    let name = name.trim_end_matches([' ', ':', '*']);
    if let Some((rest, _)) = name.rsplit_once('(').filter(|_| name.ends_with(')')) {
        return rest;
    }
    let is_shortcut = |word: &str| {
        ["Ctrl+", "Alt+", "Shift+", "Cmd+", "⌘"].iter().any(|key| word.starts_with(key))
    };
    match name.rsplit_once(' ') {
        Some((rest, last)) if last.starts_with(char::is_numeric) || is_shortcut(last) => rest,
        _ => name,
    }
}
