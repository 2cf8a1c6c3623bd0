//! A distilled snapshot as bytes, so that it can cross processes with its refs.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, entry, node};
use crate::distill::{self, MAX_DEPTH};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::memory;
use crate::page::Page;
use crate::tree::{Builder, Class, Document, RefStyle, Role};

const VERSION: u32 = 1;
const OPENING: &[u8] = br#"{"axsnapSnapshot":"#;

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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    bids: bool,
    /// Frame id and load id.
    documents: Vec<(String, String)>,
    /// In document order.
    #[serde(borrow)]
    tree: Vec<Entry<'a>>,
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
        upstream_refs: tree.ref_style != RefStyle::Own,
        bids: tree.ref_style == RefStyle::Bids,
        documents: tree
            .documents
            .iter()
            .map(|it| (it.frame_id.clone(), it.load_id.clone()))
            .collect(),
        tree: (0..tree.nodes.len()).map(|id| entry(tree, id)).collect(),
    };
    serde_json::to_vec(&file).expect("strings and numbers always serialise")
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
    memory::ensure(memchr::memmem::find_iter(input, b"\"depth\"").count(), 0)?;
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
    tree.ref_style = match (file.upstream_refs, file.bids) {
        (false, _) => RefStyle::Own,
        (true, false) => RefStyle::Upstream,
        (true, true) => RefStyle::Bids,
    };
    let documents = file.documents.into_iter();
    tree.documents =
        documents.map(|(frame_id, load_id)| Document::new(frame_id, load_id, false)).collect();
    distill::clean_stored(&mut tree);
    Ok(Page::new(tree, file.next_ref))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = crate::wording::plain_words(&cause);
    let message =
        format!("this saved snapshot is damaged: {cause}; save it again, or pass the capture");
    Error::new(ErrorKind::InvalidInput, message)
}
