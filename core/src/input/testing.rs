//! What the tests of every input share.

use std::fmt::Write;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::limits::Limits;
use crate::tree::{Extra, Tree};

pub(super) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

/// The text of each file in `fixtures/FOLDER` whose name ends so, in order of name.
pub(super) fn fixtures(folder: &str, ending: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_str().unwrap().ends_with(ending));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// One of `texts`, with a few short stretches replaced by `pieces`.
pub(super) fn damaged(
    texts: Vec<String>,
    pieces: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, select(pieces)), 1..4);
    (select(texts), edits).prop_map(|(mut text, edits)| {
        for (place, length, piece) in edits {
            let boundary = |from| (from..text.len()).find(|&at| text.is_char_boundary(at));
            let start = boundary(place.index(text.len())).unwrap_or(text.len());
            let end = boundary(start + length).unwrap_or(text.len());
            text.replace_range(start..end, piece);
        }
        text
    })
}

/// A line for each node, with all that it holds.
pub(super) fn dump(tree: &Tree) -> String {
    let mut lines = String::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        let Extra { description, placeholder, role_name, upstream_ref, range, bounds, .. } =
            node.extra.as_deref().cloned().unwrap_or_default();
        let indent = " ".repeat(tree.ancestors(id).count());
        write!(lines, "{indent}{}", node.role.word()).unwrap();
        let mut flags = String::new();
        bitflags::parser::to_writer(&node.flags, &mut flags).unwrap();
        let parts = [
            ("", format!("{:?}", tree.name(id))),
            ("value=", format!("{:?}", tree.value(id))),
            ("url=", tree.url(id).into()),
            ("description=", description),
            ("placeholder=", placeholder),
            ("role=", role_name),
            ("ref=", upstream_ref),
            ("level=", node.level.to_string()),
            ("range=", range.map(|range| format!("{range:?}")).unwrap_or_default()),
            ("bounds=", bounds.map(|bounds| format!("{bounds:?}")).unwrap_or_default()),
            ("backend=", node.backend_id.to_string()),
            ("document=", node.document.to_string()),
            ("", flags),
        ];
        for (label, part) in parts.iter().filter(|(_, part)| !["", "0", "\"\""].contains(&&**part))
        {
            write!(lines, " {label}{part}").unwrap();
        }
        lines.push('\n');
    }
    lines
}

pub(super) fn dump_of(input: impl AsRef<[u8]>) -> String {
    dump(&super::read(input.as_ref(), &Limits::default()).unwrap())
}

#[track_caller]
pub(super) fn assert_refused(input: impl AsRef<[u8]>, cause: &str) {
    let error = super::read(input.as_ref(), &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::InvalidInput, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}
