//! The capture file: a joined tree with its hints, not yet distilled, so that later versions of
//! the rules apply to it. `docs/capture.md` describes the format.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::entry::{self, Entry};
use crate::distill::mask_secrets;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::tree::{Builder, Document, Flags, Role, Tree};

const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Header {
    axsnap: u64,
}

/// Counts the lists without holding them.
#[derive(Deserialize)]
struct Size {
    tree: Vec<IgnoredAny>,
    #[serde(default)]
    documents: Vec<IgnoredAny>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    axsnap: u64,
    #[serde(default)]
    input_nodes: usize,
    #[serde(default)]
    documents: Vec<StoredDocument>,
    /// Not `nodes`, which would pass for a CDP reply if a tool reordered the keys.
    #[serde(borrow)]
    tree: Vec<Entry<'a>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredDocument {
    frame_id: String,
    load_id: String,
}

pub(crate) fn write(mut tree: Tree) -> Vec<u8> {
    mask_secrets(&mut tree);
    let documents = std::mem::take(&mut tree.documents).into_iter();
    let file = File {
        axsnap: VERSION,
        input_nodes: tree.input_nodes,
        documents: documents
            .map(|Document { frame_id, load_id, .. }| StoredDocument { frame_id, load_id })
            .collect(),
        tree: (0..tree.nodes.len()).map(|id| entry::entry(&tree, id)).collect(),
    };
    serde_json::to_vec(&file).expect("strings and numbers always serialise")
}

pub(crate) fn read(json: &str, limits: &Limits) -> Result<Tree> {
    // The version comes first: a newer file may differ in any other way.
    let Header { axsnap: version } = serde_json::from_str(json).map_err(damaged)?;
    if version > VERSION {
        let message = format!(
            "this capture file has format version {version}, and this axsnap reads up to \
            {VERSION}; upgrade axsnap"
        );
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    let size: Size = serde_json::from_str(json).map_err(damaged)?;
    limits.check_nodes(size.tree.len().max(size.documents.len()))?;
    crate::memory::ensure(size.tree.len(), 0)?;
    let file: File<'_> = serde_json::from_str(json).map_err(damaged)?;
    let mut tree = build(file.tree, limits)?;
    tree.input_nodes = file.input_nodes.max(tree.nodes.len());
    let documents = file.documents.into_iter();
    tree.documents = documents
        .map(|StoredDocument { frame_id, load_id }| Document::new(frame_id, load_id, false))
        .collect();
    Ok(tree)
}

fn build(entries: Vec<Entry<'_>>, limits: &Limits) -> Result<Tree> {
    let mut builder = Builder::default();
    for (index, entry) in entries.into_iter().enumerate() {
        if entry.depth > builder.depth() || (entry.depth == 0) != (index == 0) {
            return Err(damaged(format!("node {index} cannot be at depth {}", entry.depth)));
        }
        limits.check_depth(entry.depth + 1)?;
        while builder.depth() > entry.depth {
            builder.close();
        }
        let mut node = entry::node(entry, &mut builder.tree);
        // Refs are for distilling to give.
        node.flags -= Flags::SHOWS_REF | Flags::BY_LABEL | Flags::SPANNED;
        node.ref_number = 0;
        if let Some(extra) = node.existing_extra_mut() {
            (extra.upstream_ref, extra.part_number) = (String::new(), 0);
        }
        if node.role == Role::TextFragment {
            node.role = Role::None;
        }
        builder.open(node);
    }
    let tree = builder.finish();
    if tree.nodes.is_empty() { Err(damaged("it has no nodes")) } else { Ok(tree) }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = crate::wording::plain_words(&cause);
    let message = format!("this capture file is damaged: {cause}; capture the page again");
    Error::new(ErrorKind::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use crate::{ErrorKind, Limits, RenderOptions, Snapshot};

    /// Written by the first release. Never regenerate it: it must open for good.
    const VERSION_1: &str = include_str!("../../../fixtures/captures/version-1.json");

    fn refusal(json: &str) -> String {
        let error = Snapshot::parse(json).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        error.to_string()
    }

    #[test]
    fn version_1_opens_with_its_hints_and_frames() {
        let page = Snapshot::parse(VERSION_1).unwrap();
        let text = page.render(&RenderOptions::default()).unwrap().into_text();
        for part in [
            "MarIGOLD and more",
            "clickable \"Press\"",
            "checkbox \"Wrap\" (e3) checked",
            "Tuesday",
            "wide||c",
            "••••",
            "button \"Framed\" (e8)",
        ] {
            assert!(text.contains(part), "no {part} in\n{text}");
        }
        let (framed, outer) = (page.resolve("e8").unwrap(), page.resolve("e3").unwrap());
        assert!(framed.bounds.is_some() && framed.frame_id != outer.frame_id);
    }

    #[test]
    fn a_newer_version_asks_for_an_upgrade_whatever_else_it_holds() {
        assert!(
            refusal(r#"{"axsnap":2,"tree":"new"}"#).contains("version 2, and this axsnap reads")
        );
    }

    #[test]
    fn unknown_keys_and_flags_are_ignored() {
        let json = r#"{"axsnap":1,"later":[],"tree":[
            {"depth":0,"role":"page","name":"T","flags":["later"],"later":1,"document":9}]}"#;
        assert_eq!(Snapshot::parse(json).unwrap().title(), "T");
    }

    #[test]
    fn damage_is_named() {
        for (json, cause) in [
            (r#"{"axsnap":"one"}"#, "expected a whole number"),
            (r#"{"axsnap":1}"#, "`tree` is missing"),
            (r#"{"axsnap":1,"tree":[]}"#, "no nodes"),
            (r#"{"axsnap":1,"tree":[{"depth":0},{"depth":2}]}"#, "node 1 cannot be at depth 2"),
            (r#"{"axsnap":1,"tree":[{"depth":0},{"depth":0}]}"#, "node 1 cannot be at depth 0"),
            (r#"{"axsnap":1,"tree":[{"depth":0},"#, "cut short"),
        ] {
            assert!(refusal(json).contains(cause), "{}", refusal(json));
        }
    }

    #[test]
    fn limits_apply() {
        let limits = Limits::default();
        for limits in [
            Limits { max_bytes: 100, ..limits },
            Limits { max_nodes: 10, ..limits },
            Limits { max_depth: 3, ..limits },
        ] {
            let error = Snapshot::parse_with(VERSION_1, &limits).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        }
    }
}
