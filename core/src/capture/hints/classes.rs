//! States and messages that a page keeps only in class names and data attributes.

use super::context::Hints;
use crate::capture::dom::{DomNode, Facts, Kind};
use crate::tree::{Flags, NodeId, Role, Tree};

/// A parent with more nodes than this beside a control has a state of its own.
const MOST_DECORATION: usize = 4;
/// An element with more nodes than this is a page about errors, not a message.
const LARGEST_MESSAGE: usize = 24;

const ARIA_STATES: Flags = Flags::CHECKED
    .union(Flags::MIXED)
    .union(Flags::PRESSED)
    .union(Flags::SELECTED)
    .union(Flags::CURRENT)
    .union(Flags::EXPANDED);

/// The words of a name such as `isActive` or `tab_item--on`.
pub(super) fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut previous = ' ';
        let ends_word = |c: char| {
            let is_hump = std::mem::replace(&mut previous, c).is_lowercase() && c.is_uppercase();
            is_hump || !c.is_alphanumeric()
        };
        let word;
        (word, rest) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        (!word.is_empty()).then_some(word)
    })
}

pub(super) fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// An element's classes, without the hash that a bundler appends, and without utility classes that
/// apply on a condition, such as `hover:underline`.
pub(super) fn classes(node: &DomNode) -> impl Iterator<Item = &str> + Clone {
    let all = node.markup.get("class").split_ascii_whitespace();
    all.filter(|class| !class.contains([':', '[', '/'])).map(|class| {
        match class.rsplit_once("__") {
            Some((name, hash))
                if !hash.contains("--")
                    && hash.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) =>
            {
                name
            }
            _ => class,
        }
    })
}

pub(super) fn mark(tree: &mut Tree, hints: &Hints<'_>) {
    for id in 1..tree.nodes.len() {
        let Some(index) = hints.index(&tree.nodes[id]) else { continue };
        let source = &hints.dom.nodes[index];
        if source.kind == Kind::Text {
            continue;
        }
        if tree.role(id).is_control() || tree.nodes[id].has(Flags::CLICKABLE) {
            let state = state_of_control(tree, id, index, hints);
            let flags = &mut tree.nodes[id].flags;
            flags.remove(if state == Flags::MIXED { Flags::CHECKED } else { Flags::empty() });
            flags.insert(state);
        } else if tree.role(id) == Role::Row && source.markup.find("aria-selected").is_none() {
            tree.nodes[id].flags |= state_of(source) & Flags::SELECTED;
        } else if tree.role(id) == Role::ListItem && !holds_target(tree, id) {
            // A step of a wizard.
            let state = state_of(source) & (Flags::ACTIVE | Flags::CURRENT);
            if !tree.nodes[id].has(ARIA_STATES) {
                tree.nodes[id].flags |= state;
            }
        }
        let is_small = tree.descendants(id).len() <= LARGEST_MESSAGE;
        if is_small && !tree.role(id).is_control() && source.has(Facts::BOXED) && is_message(source)
        {
            for inner in tree.descendants(id) {
                if tree.role(inner) == Role::Text && !tree.name(inner).trim().is_empty() {
                    tree.nodes[inner].flags |= Flags::MESSAGE;
                }
            }
        }
    }
}

fn holds_target(tree: &Tree, id: NodeId) -> bool {
    tree.descendants(id).len() > LARGEST_MESSAGE
        || tree
            .descendants(id)
            .any(|it| tree.role(it).is_control() || tree.nodes[it].has(Flags::CLICKABLE))
}

/// What ARIA or the browser says of a control is never overruled, except that a native checkbox
/// cannot be marked as mixed in HTML.
fn state_of_control(tree: &Tree, id: NodeId, index: usize, hints: &Hints<'_>) -> Flags {
    let (dom, node) = (hints.dom, &tree.nodes[id]);
    let (source, parent) = (&dom.nodes[index], dom.parent(index));
    let only_wraps = dom.descendants(parent).len() - dom.subtree(index).len() <= MOST_DECORATION;
    if source.kind == Kind::Checkbox {
        let is_mixed = says_mixed(source) || (only_wraps && says_mixed(&dom.nodes[parent]));
        return if is_mixed { Flags::MIXED } else { Flags::empty() };
    }
    let is_told = |node: &DomNode| {
        let states = ["aria-checked", "aria-pressed", "aria-selected", "aria-expanded"];
        node.has(Facts::CURRENT) || states.iter().any(|key| node.markup.find(key).is_some())
    };
    let is_native = source.kind == Kind::Label || node.role.is_field();
    if node.has(ARIA_STATES) || is_told(source) || (is_native && node.role != Role::Switch) {
        return Flags::empty();
    }
    let own = state_of(source);
    let opens_item = || {
        let is_blank =
            |at: usize| dom.nodes[at].kind == Kind::Text && !dom.nodes[at].has(Facts::WORDS);
        dom.nodes[parent].markup.head() == "li" && (parent + 1..index).all(is_blank)
    };
    let is_shared =
        !tree.nodes[tree.parent(id)].has(Flags::CLICKABLE) && !is_told(&dom.nodes[parent]);
    if own.is_empty() && is_shared && node.role == Role::Link && opens_item() {
        return state_of(&dom.nodes[parent]);
    }
    own
}

pub(super) fn says_mixed(node: &DomNode) -> bool {
    node.markup.get("aria-checked") == "mixed"
        || node.markup.get("data-indeterminate") == "true"
        || state_of(node).contains(Flags::MIXED)
}

fn state_of(node: &DomNode) -> Flags {
    let mut state = Flags::empty();
    let is_set = |key: &&str| matches!(node.markup.find(key), Some("" | "true"));
    let set = ["data-active", "data-checked", "data-selected"].into_iter().filter(is_set);
    for name in classes(node).chain(node.markup.find("data-state")).chain(set) {
        let (before, last) = words(name).fold(("", ""), |(_, before), word| (before, word));
        if is_among(before, &["not", "no", "non", "un", "in", "has"]) {
            continue;
        }
        // These words also end the names of things, as in `add-on` and `menu-open`.
        let is_modifier = || {
            let stem = name.strip_suffix(last).unwrap_or_default();
            is_among(before, &["", "is", "state"])
                || stem.ends_with("--")
                || classes(node).any(|class| class == stem.trim_end_matches(['-', '_']))
        };
        // A library's own name before `active` gives a button its look while it is pressed.
        let is_library_style = || {
            let stem = name.strip_suffix(last).unwrap_or_default();
            stem.ends_with('-')
                && stem.len() == before.len() + 1
                && !is_modifier()
                && classes(node).any(|class| class != name && class.starts_with(stem))
        };
        state |= match last {
            _ if last == "active" && is_library_style() => Flags::empty(),
            _ if is_among(last, &["active"]) => Flags::ACTIVE,
            _ if is_among(last, &["selected"]) => Flags::SELECTED,
            _ if is_among(last, &["checked"]) => Flags::CHECKED,
            _ if is_among(last, &["pressed"]) => Flags::PRESSED,
            _ if is_among(last, &["current"]) => Flags::CURRENT,
            _ if is_among(last, &["indeterminate"]) => Flags::MIXED,
            _ if is_among(last, &["on", "enabled", "toggled"]) && is_modifier() => Flags::ACTIVE,
            _ if is_among(last, &["open", "opened", "expanded"]) && is_modifier() => {
                Flags::EXPANDED
            }
            _ if is_among(last, &["disabled"]) && is_modifier() => Flags::DISABLED,
            _ => Flags::empty(),
        };
    }
    if state.intersects(ARIA_STATES) { state - Flags::ACTIVE } else { state }
}

pub(super) fn is_message(node: &DomNode) -> bool {
    const KINDS: &[&str] = &[
        "alert",
        "error",
        "errors",
        "errorlist",
        "errornote",
        "flash",
        "notice",
        "snackbar",
        "success",
        "toast",
        "warning",
    ];
    // A colour is often named after a kind of message.
    const COLOURED: &[&str] =
        &["badge", "bg", "border", "btn", "button", "has", "icon", "label", "tag", "text"];
    node.has(Facts::BLOCK)
        && classes(node).any(|class| {
            words(class).any(|word| is_among(word, KINDS))
                && !words(class).any(|word| is_among(word, COLOURED))
        })
}
