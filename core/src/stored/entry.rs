//! One node as both kinds of file hold it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::tree::{Code, Extra, Flags, Look, Node, Piece, Role, Tree};

/// Flags by the names that files use. These never change, whatever the bits do.
const FLAG_NAMES: &[(Flags, &str)] = &[
    (Flags::SHOWS_REF, "showsRef"),
    (Flags::BY_LABEL, "byLabel"),
    (Flags::PREFORMATTED, "preformatted"),
    (Flags::SPANNED, "spanned"),
    (Flags::CONTINUES, "continues"),
    (Flags::EDITABLE, "editable"),
    (Flags::FOCUSABLE, "focusable"),
    (Flags::LABELLED, "labelled"),
    (Flags::CLICKABLE, "clickable"),
    (Flags::BLOCK, "block"),
    (Flags::INLINE, "inline"),
    (Flags::SECRET, "secret"),
    (Flags::ON_SCREEN, "onScreen"),
    (Flags::MESSAGE, "message"),
    (Flags::PICTURE, "picture"),
    (Flags::SUBMITS, "submits"),
    (Flags::TAKES_PHONE, "takesPhone"),
    (Flags::TAKES_EMAIL, "takesEmail"),
    (Flags::STRUCK, "struck"),
    (Flags::ON_TOP, "onTop"),
    (Flags::UNDRAWN, "undrawn"),
    (Flags::RECORD, "record"),
    (Flags::ONE_LINE, "oneLine"),
    (Flags::APART, "apart"),
    (Flags::RENAMED, "renamed"),
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Entry<'a> {
    pub depth: usize,
    #[serde(borrow)]
    role: Cow<'a, str>,
    #[serde(borrow, skip_serializing_if = "is_default")]
    name: Cow<'a, str>,
    #[serde(borrow, skip_serializing_if = "is_default")]
    value: Cow<'a, str>,
    #[serde(borrow, skip_serializing_if = "is_default")]
    url: Cow<'a, str>,
    #[serde(skip_serializing_if = "is_default")]
    flags: Vec<Cow<'a, str>>,
    #[serde(skip_serializing_if = "is_default")]
    level: u8,
    #[serde(skip_serializing_if = "is_default")]
    document: u16,
    #[serde(skip_serializing_if = "is_default")]
    node: u32,
    #[serde(rename = "ref", skip_serializing_if = "is_default")]
    reference: u32,
    #[serde(skip_serializing_if = "is_default")]
    part: u32,
    #[serde(skip_serializing_if = "is_default")]
    description: String,
    #[serde(skip_serializing_if = "is_default")]
    placeholder: String,
    #[serde(skip_serializing_if = "is_default")]
    upstream_ref: String,
    #[serde(skip_serializing_if = "is_default")]
    range: Option<(f32, f32)>,
    #[serde(skip_serializing_if = "is_default")]
    bounds: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "is_default")]
    column_span: u16,
    #[serde(skip_serializing_if = "is_default")]
    row_span: u16,
    #[serde(skip_serializing_if = "is_default")]
    column_index: u32,
    #[serde(skip_serializing_if = "is_default")]
    row_index: u32,
    #[serde(skip_serializing_if = "is_default")]
    total: u32,
    #[serde(skip_serializing_if = "is_default")]
    hint: String,
    #[serde(skip_serializing_if = "is_default")]
    wording: String,
    #[serde(skip_serializing_if = "is_default")]
    source: String,
    #[serde(skip_serializing_if = "is_default")]
    code: Option<Box<Code>>,
    #[serde(skip_serializing_if = "is_default")]
    look: StoredLook,
    /// Each one's start, backend node id and look.
    #[serde(skip_serializing_if = "is_default")]
    pieces: Vec<(u32, u32, StoredLook)>,
}

/// Kind, size and weight.
type StoredLook = (u16, u8, u8);

fn stored(Look { kind, size, weight }: Look) -> StoredLook {
    (kind, size, weight)
}

fn look((kind, size, weight): StoredLook) -> Look {
    Look { kind, size, weight }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn entry(tree: &Tree, id: usize) -> Entry<'_> {
    let node = &tree.nodes[id];
    let extra = node.extra.as_deref().cloned().unwrap_or_default();
    let marks = FLAG_NAMES.iter().filter(|(flag, _)| node.has(*flag)).map(|(_, name)| *name);
    Entry {
        depth: tree.ancestors(id).count(),
        role: node.role_word().into(),
        name: tree.name(id).into(),
        value: tree.value(id).into(),
        url: tree.url(id).into(),
        flags: node.flags.state_words().chain(marks).map(Cow::Borrowed).collect(),
        level: node.level,
        document: node.document,
        node: node.backend_id,
        reference: node.ref_number,
        part: extra.part_number,
        description: extra.description,
        placeholder: extra.placeholder,
        upstream_ref: extra.upstream_ref,
        range: extra.range,
        column_span: extra.column_span,
        row_span: extra.row_span,
        column_index: extra.column_index,
        row_index: extra.row_index,
        total: extra.total,
        hint: extra.hint,
        wording: extra.wording,
        look: stored(node.look),
        pieces: extra.pieces.iter().map(|it| (it.start, it.backend_id, stored(it.look))).collect(),
        source: extra.source,
        code: extra.code,
        bounds: extra.bounds.filter(|bounds| bounds.iter().all(|number| number.is_finite())),
    }
}

pub(super) fn node(entry: Entry, tree: &mut Tree) -> Node {
    let role = Role::from_name(&entry.role);
    let is_named = |name: &str| entry.flags.iter().any(|flag| flag == name);
    let states = Flags::STATES.iter().filter(|flag| flag.state_words().any(is_named));
    let marks = FLAG_NAMES.iter().filter(|(_, name)| is_named(name)).map(|(flag, _)| *flag);
    let flags = states.chain(marks).collect();
    let is_unknown = role == Role::Unknown && entry.role != role.word();
    let extra = Extra {
        description: entry.description,
        placeholder: entry.placeholder,
        role_name: if is_unknown { entry.role.into_owned() } else { String::new() },
        upstream_ref: entry.upstream_ref,
        range: entry.range,
        column_span: entry.column_span,
        row_span: entry.row_span,
        column_index: entry.column_index,
        row_index: entry.row_index,
        total: entry.total,
        hint: entry.hint,
        wording: entry.wording,
        pieces: (entry.pieces.into_iter())
            .map(|(start, backend_id, it)| Piece { start, backend_id, look: look(it) })
            .collect(),
        source: entry.source,
        code: entry.code,
        bounds: entry.bounds,
        part_number: entry.part,
        ..Extra::default()
    };
    Node {
        level: entry.level.min(9),
        document: entry.document,
        flags,
        look: look(entry.look),
        name: tree.store(&entry.name),
        value: tree.store(&entry.value),
        url: tree.store(&entry.url),
        backend_id: entry.node,
        ref_number: entry.reference,
        extra: (!is_default(&extra)).then(|| extra.into()),
        ..Node::new(role)
    }
}
