//! Changes as data.

use serde::Serialize;

use crate::text;
use crate::tree::{Detail, Flags, Node, NodeId, Role, Tree};

/// The most bytes of text in one side of a change.
pub(super) const LONGEST_TEXT: usize = 400;

/// One difference between two pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// What kind of difference it is.
    pub kind: ChangeKind,
    /// A ref in the later page: the element, or for a removal the block that held it.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The role of the element that changed.
    pub role: String,
    /// The text, value or states that were there. Long text is cut.
    pub before: Option<String>,
    /// The text, value or states that are there now. Long text is cut.
    pub after: Option<String>,
}

/// What kind of difference a [`Change`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A block or control is new.
    Added,
    /// A block or control is gone.
    Removed,
    /// A block or control is somewhere else.
    Moved,
    /// Words or a name changed.
    Text,
    /// A state such as `checked` changed.
    State,
    /// A field's value changed.
    Value,
    /// The focus moved.
    Focus,
    /// The page's title changed.
    Title,
    /// The page's address or a link's target changed.
    Url,
    /// A control looks the same but is another element, with a new ref.
    Replaced,
}

impl Change {
    /// A change to `id`, under the nearest ref at or above it.
    pub(super) fn at(
        kind: ChangeKind,
        tree: &Tree,
        id: NodeId,
        before: Option<String>,
        after: Option<String>,
    ) -> Self {
        let mut outwards = std::iter::once(id).chain(tree.ancestors(id));
        let holder = outwards.find(|&id| tree.nodes[id].ref_number != 0).unwrap_or(0);
        let role = tree.nodes[if tree.role(id) == Role::Text { holder } else { id }]
            .role_word()
            .to_owned();
        let cut = |text: String| text::shorten(text.trim(), LONGEST_TEXT).into_owned();
        let reference = tree.reference(holder).unwrap_or_default();
        Self { kind, reference, role, before: before.map(cut), after: after.map(cut) }
    }
}

/// How two versions of one node differ, leaving their children aside.
pub(super) fn between(
    before: &Tree,
    old: NodeId,
    after: &Tree,
    new: NodeId,
    detail: Detail,
) -> Vec<Change> {
    if before.own_hash(old, detail) == after.own_hash(new, detail) {
        return Vec::new();
    }
    let (was, is) = (&before.nodes[old], &after.nodes[new]);
    let changed = (was.flags ^ is.flags) & (Flags::STATES - Flags::FOCUSED);
    let shows_url =
        detail.urls || new == 0 || (after.name(new).is_empty() && is.role == Role::Link);
    let url = |tree: &Tree, id| if shows_url { tree.url(id).to_owned() } else { String::new() };
    let aspects = [
        (
            if new == 0 { ChangeKind::Title } else { ChangeKind::Text },
            before.name(old).into(),
            after.name(new).into(),
        ),
        (ChangeKind::Value, before.value(old).into(), after.value(new).into()),
        (ChangeKind::State, states(was.flags, changed), states(is.flags, changed)),
        (ChangeKind::State, scale(was), scale(is)),
        (ChangeKind::Url, url(before, old), url(after, new)),
        (ChangeKind::Text, was.description().into(), is.description().into()),
    ];
    let differing = aspects.into_iter().filter(|(_, was, is): &(_, String, String)| was != is);
    let mut changes: Vec<Change> = differing
        .map(|(kind, was, is)| Change::at(kind, after, new, Some(was), Some(is)))
        .collect();
    if changes.is_empty() {
        let has_new_ref = detail.refs && before.reference(old) != after.reference(new);
        let kind = if has_new_ref { ChangeKind::Replaced } else { ChangeKind::State };
        changes.push(Change::at(kind, after, new, None, None));
    }
    changes
}

/// A heading's level, or a field's bounds.
fn scale(node: &Node) -> String {
    match node.extra.as_ref().and_then(|extra| extra.range) {
        Some((min, max)) => format!("range {min}..{max}"),
        None if node.role == Role::Heading => format!("level {}", node.level),
        None => String::new(),
    }
}

/// The words for those `changed` states that are set, or the opposite of those that are not.
fn states(flags: Flags, changed: Flags) -> String {
    let set: Vec<&str> = (flags & changed).state_words().collect();
    if !set.is_empty() {
        return set.join(" ");
    }
    let opposite = |word: &str| match word {
        "checked" | "mixed" => "unchecked".to_owned(),
        "disabled" => "enabled".to_owned(),
        _ => format!("not {word}"),
    };
    changed.state_words().map(opposite).collect::<Vec<_>>().join(", ")
}
