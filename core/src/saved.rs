//! A distilled snapshot as bytes, so that it can cross processes with its refs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::distill::{self, MAX_DEPTH};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::page::Page;
use crate::tree::{Builder, Class, Document, Extra, Flags, Node, RefStyle, Role, Tree};

const VERSION: u32 = 1;
const OPENING: &[u8] = br#"{"axsnapSnapshot":"#;

/// Flags by the names that files use. These never change, whatever the bits do.
const FLAG_NAMES: [(Flags, &str); 12] = [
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
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    axsnap_snapshot: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    axsnap_snapshot: u32,
    next_ref: u32,
    input_nodes: usize,
    upstream_refs: bool,
    /// Frame id and load id.
    documents: Vec<(String, String)>,
    /// In document order.
    #[serde(borrow)]
    tree: Vec<Entry<'a>>,
}

/// One node. Capture files hold the same.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Entry<'a> {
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
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn is_saved(input: &[u8]) -> bool {
    input.starts_with(OPENING)
}

/// Slower, but also true after a tool has indented the file or reordered its keys.
pub(crate) fn has_header(input: &[u8]) -> bool {
    serde_json::from_slice::<Header>(input).is_ok() && input.trim_ascii_start().starts_with(b"{")
}

pub(crate) fn write(page: &Page) -> Vec<u8> {
    let tree = &page.tree;
    let file = File {
        axsnap_snapshot: VERSION,
        next_ref: page.next_ref,
        input_nodes: tree.input_nodes,
        upstream_refs: tree.ref_style == RefStyle::Upstream,
        documents: tree
            .documents
            .iter()
            .map(|it| (it.frame_id.clone(), it.load_id.clone()))
            .collect(),
        tree: (0..tree.nodes.len()).map(|id| entry(tree, id)).collect(),
    };
    serde_json::to_vec(&file).expect("strings and numbers always serialise")
}

pub(crate) fn entry(tree: &Tree, id: usize) -> Entry<'_> {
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
        bounds: extra.bounds.filter(|bounds| bounds.iter().all(|number| number.is_finite())),
    }
}

pub(crate) fn read(input: &[u8], limits: &Limits) -> Result<Page> {
    limits.check_bytes(input.len())?;
    let Header { axsnap_snapshot: version } = serde_json::from_slice(input).map_err(damaged)?;
    if version != VERSION {
        let message = format!(
            "this saved snapshot has format version {version}, and this axsnap reads {VERSION}; upgrade axsnap"
        );
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let file: File = serde_json::from_slice(input).map_err(damaged)?;
    limits.check_nodes(file.tree.len())?;

    let mut builder = Builder::default();
    for (index, entry) in file.tree.into_iter().enumerate() {
        let depth = entry.depth;
        let node = node(entry, &mut builder.tree);
        let is_root = index == 0;
        let fits = depth <= builder.depth().min(MAX_DEPTH)
            && (depth == 0) == is_root
            && (node.role == Role::Page) == is_root
            && !matches!(node.role.class(), Class::Wrapper | Class::Math);
        if !fits {
            return Err(damaged(format!("node {index} is out of place")));
        }
        while builder.depth() > depth {
            builder.close();
        }
        builder.open(node);
    }
    let mut tree = builder.finish();
    if tree.nodes.is_empty() {
        return Err(damaged("it has no nodes"));
    }
    tree.input_nodes = file.input_nodes;
    tree.ref_style = if file.upstream_refs { RefStyle::Upstream } else { RefStyle::Own };
    let documents = file.documents.into_iter();
    tree.documents = documents.map(|(frame_id, load_id)| Document { frame_id, load_id }).collect();
    distill::clean_stored(&mut tree);
    Ok(Page::new(tree, file.next_ref))
}

pub(crate) fn node(entry: Entry, tree: &mut Tree) -> Node {
    let role = Role::from_name(entry.role.as_bytes());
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
        bounds: entry.bounds,
        part_number: entry.part,
        ..Extra::default()
    };
    Node {
        level: entry.level.min(9),
        document: entry.document,
        flags,
        name: tree.store(&entry.name),
        value: tree.store(&entry.value),
        url: tree.store(&entry.url),
        backend_id: entry.node,
        ref_number: entry.reference,
        extra: (!is_default(&extra)).then(|| Box::new(extra)),
        ..Node::new(role)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let message =
        format!("this saved snapshot is damaged: {cause}; save it again, or pass the capture");
    Error::new(ErrorKind::InvalidInput, message)
}
