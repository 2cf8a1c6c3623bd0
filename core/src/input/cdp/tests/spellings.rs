//! The ways in which people save a reply, and the things that they pass by mistake.

use serde_json::{Value, json};

use crate::input::testing::{assert_refused, dump_of, fixtures};

#[test]
fn every_spelling_gives_the_same_tree() {
    let capture = fixtures("cases", "inline-text.ax.json").remove(0);
    let result = &serde_json::from_str::<Value>(&capture).unwrap()["result"];
    let pretty = format!("{result:#}");
    let reversed: Value = result["nodes"].as_array().unwrap().iter().rev().cloned().collect();
    let units = || pretty.encode_utf16();
    let with_mark = || [0xFEFF].into_iter().chain(units());
    let ids = regex_lite::Regex::new(r#""nodeId":"(-?\d+)""#).unwrap();
    let junk = format!(r#""later":{}{},"ignored":"#, "[".repeat(1000), "]".repeat(1000));
    let spellings: [Vec<u8>; 10] = [
        result.to_string().into(),
        result["nodes"].to_string().into(),
        reversed.to_string().into(),
        pretty.replace('\n', "\r\n").into(),
        format!("\u{FEFF}{capture}").into(),
        with_mark().flat_map(u16::to_le_bytes).collect(),
        with_mark().flat_map(u16::to_be_bytes).collect(),
        units().flat_map(u16::to_le_bytes).collect(),
        ids.replace_all(&capture, r#""nodeId":$1"#).into_owned().into(),
        capture.replace(r#""ignored":"#, &junk).into(),
    ];
    for (index, spelling) in spellings.iter().enumerate() {
        assert_eq!(dump_of(spelling), dump_of(&capture), "spelling {index}");
    }
}

#[test]
fn a_mistake_is_named() {
    let error = json!({"id": 1, "error": {"code": -32000, "message": "Frame not found"}});
    assert_refused(error.to_string(), r#"CDP error: "Frame not found""#);
    assert_refused(" \n", "empty");
    assert_refused("<!doctype html>", "HTML");
    assert_refused(r#""{\"nodes\":[]}""#, "encoded twice");
    assert_refused([0x1F, 0x8B, 8], "gzip");
    assert_refused(r#"{"result":{"documents":[],"strings":[]}}"#, "DOMSnapshot.captureSnapshot");
    assert_refused(r#"{"root":{"nodeId":1}}"#, "DOM.getDocument");
    assert_refused(r#"{"nodes":[{"nodeId":1,"nodeName":"A"}]}"#, "another CDP domain");
    assert_refused(r#"{"role":"WebArea","children":[]}"#, "page.accessibility.snapshot()");
    assert_refused(r#"{"nodes":[]}"#, "no nodes");
    assert_refused("{}", "no `nodes` array");
    assert_refused("{}", "pass the JSON result of Accessibility.getFullAXTree");
}

#[test]
fn broken_text_is_placed() {
    assert_refused("{\n\"é\" 1}", "broken at line 2, column 5, where `:` should be");
    assert_refused(r#"{"nodes":[{"ignored":fal"#, "cut short at line 1, column 22, after 24 bytes");
    assert_refused(r#"{"nodes":[{"name":"\u00"#, "cut short");
    assert_refused("{}\n{}", "more follows the JSON at line 2, column 1");
    assert_refused(b"{\n\xFF}", "a bad byte is at line 2, column 1");
    assert_refused(b"{\"\xC3", "cut short inside a character");
    assert_refused(b"\xFF\xFE{\0}", "cut short inside a character");
    assert_refused("[".repeat(1_000_000), "column 2 is not an accessibility node");
    assert_refused(format!(r#"{{"junk":{}"#, "[".repeat(1_000_000)), "cut short");
}
