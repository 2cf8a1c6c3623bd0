//! The hard cases that an accessibility tree alone can answer.

use std::fs;

use axsnap::Snapshot;
use serde_json::Value;

use crate::support::{refs_in, whole};

#[test]
fn every_capture_has_its_snapshot_and_meets_its_case() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../../fixtures/cases/cases.json")).unwrap();
    insta::glob!("../../../fixtures/cases", "*.ax.json", |path| {
        let text = whole(&Snapshot::parse(fs::read(path).unwrap()).unwrap());
        let name = path.file_name().unwrap().to_str().unwrap().strip_suffix(".ax.json").unwrap();
        let case = cases.iter().find(|case| case["name"] == name).unwrap();
        let strings =
            |key: &str| case[key].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        for wanted in strings("must_contain") {
            assert!(text.contains(wanted), "{name} lacks {wanted:?}");
        }
        for unwanted in strings("must_not_contain") {
            assert!(!text.contains(unwanted), "{name} has {unwanted:?}");
        }
        for label in strings("actionable") {
            let has_ref = |line: &str| line.contains(label) && !refs_in(line).is_empty();
            assert!(text.lines().any(has_ref), "{name} has no ref for {label:?}");
        }
        insta::assert_snapshot!("case", text);
    });
}
