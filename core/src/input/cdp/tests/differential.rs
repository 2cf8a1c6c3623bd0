//! The scanner against the reference: the same tree, or both refuse.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::input::cdp::reference::assert_agreement;
use crate::input::testing::{damaged, fixtures, seeded};

/// Short runs of real nodes, byte for byte, so that the shortcuts are what is tested.
fn excerpts() -> Vec<String> {
    let mut excerpts = Vec::new();
    for capture in fixtures("cases", ".ax.json") {
        let starts: Vec<_> = capture.match_indices(r#"{"nodeId""#).map(|(at, _)| at).collect();
        let runs = starts.windows(4).step_by(3).map(|run| &capture[run[0]..run[3] - 1]);
        excerpts.extend(runs.map(|run| format!("[{run}]")));
    }
    excerpts.retain(|excerpt| excerpt.matches("InlineTextBox").count() < 3);
    excerpts
}

#[test]
fn real_captures() {
    assert!(fixtures("cases", ".ax.json").iter().all(|capture| assert_agreement(capture)));
    assert!(excerpts().iter().all(|excerpt| assert_agreement(excerpt)));
}

#[test]
fn every_byte_of_every_shortcut_matters() {
    let node = concat!(
        r#"[{"nodeId":"-12","ignored":false,"role":{"type":"role","value":"heading"},"#,
        r#""chromeRole":{"type":"internalRole","value":96},"name":{"type":"computedString","#,
        r#""value":"a\n\ud83d\ude00","sources":[{"type":"relatedElement","attribute":"#,
        r#""aria-labelledby"},{"type":"attribute","attribute":"aria-label"},{"type":"contents"},"#,
        r#"{"type":"contents","value":{"type":"#,
        r#""computedString","value":"a"}},{"type":"attribute","value":{"type":"computedString","#,
        r#""value":"t"},"attribute":"title","attributeValue":{"type":"string","value":"t"},"#,
        r#""superseded":true}]},"properties":[{"name":"url","value":{"type":"string","value":"#,
        r#""u"}},{"name":"level","value":{"type":"integer","value":2}}],"parentId":"1","#,
        r#""childIds":["3"],"backendDOMNodeId":40},{"nodeId":"3","ignored":false,"role":{"type":"#,
        r#""internalRole","value":"StaticText"},"chromeRole":{"type":"internalRole","value":158},"#,
        r#""name":{"type":"computedString","value":"b","sources":[{"type":"contents","value":{"#,
        r#""type":"computedString","value":"b"}}]},"properties":[],"childIds":["-1000000004"]},"#,
        r#"{"nodeId":"-1000000004","ignored":false,"role":{"type":"internalRole","value":"#,
        r#""InlineTextBox"},"chromeRole":{"type":"internalRole","value":101},"name":{"type":"#,
        r#""computedString","value":"b"},"properties":[],"parentId":"3","childIds":[]},"#,
        r#"{"nodeId":"5","ignored":true}]"#,
    );
    assert!(assert_agreement(node));
    for at in 0..node.len() {
        assert!(!assert_agreement(&node[..at]));
        for piece in ["", " ", "0", "\"", "\\", "}"] {
            assert_agreement(&[&node[..at], piece, &node[at + 1..]].concat());
            assert_agreement(&[&node[..at], piece, &node[at..]].concat());
        }
    }
}

#[rustfmt::skip]
const DAMAGE: &[&str] = &[
    "", " ", "\n", "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", "1e9", ".", "é", "\u{1}",
    "null", "true", r"\u", r"\ud83d", r"\ude00", r"\u0000", r#","x":[{}]"#, r#"","value":""#,
];

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "nodeId", "ignored", "role", "name", "value", "type", "sources", "properties", "childIds",
    "description", "backendDOMNodeId", "frameId", "parentId", "chromeRole", r"n\u0061me", "other",
];

#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "null", "true", "false", "0", "-0", "1", "2", "-2", "0.30000001192092896", "1e400",
    "4294967296", "999999999999999999", "1000000000000000000", r#""""#, r#""0""#, r#""-0""#,
    r#""1""#, r#""01""#, r#""2""#, r#""-2""#, r#""999999999999999999""#,
    r#""1000000000000000000""#, r#""RootWebArea""#, r#""InlineTextBox""#, r#""heading""#,
    r#""placeholder""#, r#""checked""#, r#""mixed""#, r#""level""#, r#""valuetext""#, r#""url""#,
    r#""\ud83d\ud83d\ude00\ude00\ud83d\n\ud83d""#, r#""\"\\\/\b\f\r\t\u00e9 and é past sixteen""#,
];

fn members(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let member = (select(KEYS), select(&["", "", "", " ", "\r\n\t"][..]), value)
        .prop_map(|(key, space, value)| format!("{space}\"{key}\"{space}:{space}{value}{space}"));
    prop::collection::vec(member, 1..5).prop_map(|members| members.join(","))
}

/// Nodes with the schema's keys, in any order, repeated, and holding values of any type.
fn odd_nodes() -> impl Strategy<Value = String> {
    let value = select(SCALARS).prop_map(String::from).prop_recursive(4, 24, 4, |inner| {
        let array = prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            array.prop_map(|elements| format!("[{}]", elements.join(","))),
            members(inner).prop_map(|members| format!("{{{members}}}")),
        ]
    });
    let node = (select(&SCALARS[1..]), members(value))
        .prop_map(|(id, members)| format!(r#"{{"nodeId":{id},"ignored":false,{members}}}"#));
    prop::collection::vec(node, 1..6).prop_map(|nodes| format!("[{}]", nodes.join(",")))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_captures(json in damaged(excerpts(), DAMAGE)) {
        assert_agreement(&json);
    }

    #[test]
    fn odd_nodes_in_any_envelope(nodes in odd_nodes(), envelope in any::<Index>()) {
        let envelopes = ["@", r#"{"nodes":@}"#, r#" {"id":1,"result":{"nodes":@,"later":1}} "#];
        assert_agreement(&envelope.get(&envelopes).replace('@', &nodes));
    }

    #[test]
    fn nested_junk(levels in prop::collection::vec(0..2_usize, 1..200), wrong in any::<Index>()) {
        let open: String = levels.iter().map(|&kind| [r#"{"a":"#, "["][kind]).collect();
        let json = |levels: &[usize]| {
            let close: String = levels.iter().rev().map(|&kind| ["}", "]"][kind]).collect();
            format!(r#"[{{"nodeId":1,"ignored":false,"junk":{open}0{close}}}]"#)
        };
        prop_assert!(assert_agreement(&json(&levels)));
        let mut mismatched = levels.clone();
        *wrong.get_mut(&mut mismatched) ^= 1;
        prop_assert!(!assert_agreement(&json(&mismatched)));
    }
}
