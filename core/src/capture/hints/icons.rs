//! Guesses what a control without a name is for, from the names that its author gave its parts.

use super::classes::{classes, is_among, words};
use super::context::Hints;
use crate::capture::dom::{DomNode, Facts, Kind};
use crate::text;
use crate::tree::{Flags, NodeId, Role, Tree};

/// How many of a control's DOM nodes are looked at.
const MOST_PARTS: usize = 16;
const MOST_WORDS: usize = 3;
const LONGEST_WORD: usize = 14;
const LONGEST_TITLE: usize = 40;

/// Words that say how a thing is drawn or built, and not what it is for.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "absolute", "alt", "anchor", "base", "black", "block", "bold", "border", "box", "brands", "btn",
    "button", "circle", "col", "component", "container", "control", "css", "cursor", "dark",
    "default", "duotone", "el", "element", "field", "fill", "filled", "flex", "font", "form",
    "full", "ghost", "grid", "group", "hidden", "ico", "image", "img", "inline", "inner", "input",
    "item", "js", "large", "lg", "light", "line", "link", "material", "md", "medium", "only",
    "outer", "outline", "outlined", "pointer", "primary", "regular", "relative", "root", "round",
    "rounded", "secondary", "sharp", "size", "sm", "small", "solid", "sprite", "styled", "svg",
    "symbols", "thin", "ui", "white", "wrap", "wrapper", "xl", "xs",
];

/// The first words of utility classes, whose other words are colours and sizes.
#[rustfmt::skip]
const UTILITIES: &[&str] = &[
    "align", "bg", "border", "d", "fill", "flex", "float", "font", "gap", "h", "has", "is", "items",
    "justify", "m", "max", "mb", "me", "min", "ml", "mr", "ms", "mt", "mx", "my", "ng", "no", "p",
    "pull", "px", "py", "self", "shrink", "size", "stroke", "text", "transition", "u", "v", "w",
];

pub(super) fn guess_names(tree: &mut Tree, hints: &Hints<'_>) {
    for id in 1..tree.nodes.len() {
        let role = tree.role(id);
        let is_clickable = tree.nodes[id].has(Flags::CLICKABLE) && !role.is_cell();
        if role == Role::Listbox || (!role.is_control() && !is_clickable) {
            continue;
        }
        // It only shows what the dropdown holds.
        if role.is_field() && tree.nodes[id].has(Flags::READONLY) && is_in_dropdown(tree, id) {
            continue;
        }
        let has_letters = |id: NodeId| tree.name(id).contains(char::is_alphanumeric);
        let has_text = !role.is_field()
            && tree.descendants(id).any(|it| tree.role(it) == Role::Text && has_letters(it));
        let is_named = has_text || has_letters(id);
        tree.nodes[id].flags.set(Flags::PICTURE, role == Role::Link && !has_text);
        if let Some(index) = hints.index(&tree.nodes[id]).filter(|_| !is_named) {
            let has_address = role == Role::Link && tree.leads_somewhere(id);
            if let Some(hint) = guess(hints, index, role, has_address) {
                tree.nodes[id].extra_mut().hint = hint;
            }
        }
    }
}

fn is_in_dropdown(tree: &Tree, id: NodeId) -> bool {
    tree.ancestors(id).take(3).any(|it| it != id && tree.role(it) == Role::Combobox)
}

/// From the surest sign to the least. A link's address says more than the last few do.
fn guess(hints: &Hints<'_>, index: usize, role: Role, has_address: bool) -> Option<String> {
    let parts = || hints.dom.nodes[hints.dom.subtree(index)].iter().take(MOST_PARTS);
    let elements = || parts().filter(|part| part.kind != Kind::Text);
    let own = &hints.dom.nodes[index];
    let is_field = matches!(own.markup.head(), "input" | "select" | "textarea");
    let by_attribute = |keys: &[&str]| keys.iter().find_map(|key| telling(own.markup.get(key)));
    let sure = elements()
        .find_map(title)
        .or_else(|| (!is_field).then(|| hidden_text(hints, index))?)
        .or_else(|| elements().find_map(symbol))
        .or_else(|| elements().skip(1).chain([own]).find_map(icon_class))
        .or_else(|| elements().find_map(test_id));
    if sure.is_some() || has_address {
        return sure;
    }
    // The classes in an editor colour its text, and change with it.
    let is_field = is_field || role == Role::Textbox;
    elements()
        .find_map(file_name)
        .or_else(|| by_attribute(&["name", "id"]))
        .or_else(|| elements().take(3).filter(|_| !is_field).find_map(own_class))
}

fn title(part: &DomNode) -> Option<String> {
    let titles = ["aria-label", "title", "alt"].map(|key| part.markup.get(key).trim());
    let title = titles.into_iter().find(|title| title.contains(char::is_alphanumeric))?;
    Some(text::shorten(title, LONGEST_TITLE).into_owned())
}

/// Text under `aria-hidden`: a drawing's title, or the word that an icon font draws as a picture.
fn hidden_text(hints: &Hints<'_>, index: usize) -> Option<String> {
    let dom = hints.dom;
    let mut veil_end = 0;
    dom.subtree(index).take(MOST_PARTS).find_map(|at| {
        let node = &dom.nodes[at];
        if node.has(Facts::ARIA_HIDDEN) {
            veil_end = veil_end.max(dom.subtree(at).end);
        }
        let holder = &dom.nodes[dom.parent(at)];
        let is_read = holder.markup.head() == "title" || holder.has(Facts::BOXED);
        let text = node.markup.head().trim();
        let is_word = node.kind == Kind::Text && text.contains(char::is_alphanumeric);
        (at < veil_end && is_word && is_read && !hints.style(at).has(Facts::SECRET))
            .then(|| text::shorten(text, LONGEST_TITLE).into_owned())
    })
}

fn symbol(part: &DomNode) -> Option<String> {
    let markup = &part.markup;
    if markup.head() == "use" {
        let address = markup.find("href").unwrap_or(markup.get("xlink:href"));
        return telling(without_set(address.rsplit('#').next()?));
    }
    let is_icon = words(markup.head()).any(is_icon_word);
    telling(markup.get("data-icon")).or_else(|| is_icon.then(|| telling(markup.get("name")))?)
}

/// An icon's class has the word "icon" in it, or the name of its set before its own.
fn icon_class(part: &DomNode) -> Option<String> {
    let is_icon = matches!(part.markup.head(), "i" | "svg" | "span" | "em");
    let named = classes(part).filter(|class| !is_utility(class)).filter_map(|class| {
        let (set, name) = class.split_once('-').unwrap_or((class, ""));
        let after_icon = words(class).skip_while(|word| !is_icon_word(word));
        if after_icon.clone().next().is_some() {
            // `icon-trash`, or else `trash-icon`.
            return joined(after_icon).or_else(|| is_icon.then(|| telling(class))?);
        }
        let is_set = (2..=3).contains(&set.len()) || classes(part).any(|other| other == set);
        (is_icon && is_set).then(|| telling(name))?
    });
    named.into_iter().next()
}

fn test_id(part: &DomNode) -> Option<String> {
    ["data-testid", "data-test", "data-cy", "data-qa"]
        .iter()
        .find_map(|key| telling(part.markup.get(key)))
}

fn file_name(part: &DomNode) -> Option<String> {
    let path = part.markup.get("src").split(['?', '#']).next()?;
    let file = path.rsplit('/').next().filter(|_| !path.starts_with("data:"))?;
    telling(file.split('.').next()?)
}

/// Of `carousel__arrow--next`, the end says most.
fn own_class(part: &DomNode) -> Option<String> {
    const STATES: &[&str] =
        &["active", "checked", "current", "disabled", "off", "on", "open", "selected"];
    let is_state = |class: &str| words(class).last().is_some_and(|word| is_among(word, STATES));
    let is_generated = |class: &str| {
        class.contains(|c: char| c.is_ascii_digit())
            || class.starts_with("css-")
            || class.starts_with("sc-")
    };
    let named = classes(part)
        .filter(|class| !is_utility(class) && !is_state(class) && !is_generated(class));
    named.filter_map(telling).reduce(|best, next| if next.starts_with(&best) { next } else { best })
}

fn is_utility(class: &str) -> bool {
    class.split_once('-').is_some_and(|(first, _)| UTILITIES.contains(&first))
}

fn is_icon_word(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.ends_with("icon") || word.ends_with("icons")
}

/// `#fa-trash` and `#i-trash` name their set first.
fn without_set(name: &str) -> &str {
    name.split_once('-').filter(|(set, _)| set.len() <= 2).map_or(name, |(_, rest)| rest)
}

fn telling(name: &str) -> Option<String> {
    joined(words(name))
}

/// The last few words that are neither noise nor made up by a machine, in lower case.
fn joined<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    let is_telling = |word: &&str| {
        let has_vowel = word.contains(|c: char| "aeiouyAEIOUY".contains(c) || !c.is_ascii());
        word.chars().all(char::is_alphabetic)
            && (matches!(*word, "x" | "X" | "rss" | "pdf" | "csv") || (has_vowel && word.len() > 1))
            && word.len() <= LONGEST_WORD
            && !is_icon_word(word)
            && !is_among(word, NOISE)
    };
    let mut kept: Vec<String> = words.filter(is_telling).map(str::to_lowercase).collect();
    kept.dedup();
    (!kept.is_empty()).then(|| kept[kept.len().saturating_sub(MOST_WORDS)..].join(" "))
}
