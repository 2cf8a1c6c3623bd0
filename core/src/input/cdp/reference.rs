//! The plain way to read a reply, on `serde_json`, which the scanner must always agree with.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::draft::Draft;
use super::{Reply, read_reply};
use crate::input::json::Scalar;
use crate::limits::Limits;
use crate::tree::{Node, Span, Tree};

/// Panics unless the scanner gives the same tree, or both refuse. Returns whether they accepted it.
pub fn assert_agreement(json: &str) -> bool {
    let limits = Limits::default();
    let describe = |tree: Tree| {
        let describe_node = |(id, node): (usize, &Node)| {
            let (name, value, url) = (Span::EMPTY, Span::EMPTY, Span::EMPTY);
            let strings = [tree.name(id), tree.value(id), tree.url(id)];
            format!("{strings:?} {:?}", Node { name, value, url, ..node.clone() })
        };
        let nodes: Vec<String> = tree.nodes.iter().enumerate().map(describe_node).collect();
        (nodes, tree.documents, tree.input_nodes)
    };
    let scanned = read_reply(json, &limits).and_then(|reply| reply.into_tree(&limits)).ok();
    let accepted = scanned.is_some();
    assert_eq!(scanned.map(describe), read(json, &limits).map(describe), "{json}");
    accepted
}

/// `None` for every input that the scanner must refuse.
fn read(json: &str, limits: &Limits) -> Option<Tree> {
    let top: &RawValue = serde_json::from_str(json).ok()?;
    let mut arrays = vec![top];
    for (key, value) in members(top) {
        let inner = if key == "result" { members(value) } else { vec![(key, value)] };
        arrays.extend(inner.into_iter().filter(|(key, _)| key == "nodes").map(|(_, nodes)| nodes));
    }
    arrays.retain(|array| array.get().starts_with('['));
    let replies: Option<Vec<Reply>> =
        arrays.into_iter().map(|array| nodes(array, limits)).collect();
    replies?.pop().filter(Reply::is_accessibility)?.into_tree(limits).ok()
}

fn nodes(array: &RawValue, limits: &Limits) -> Option<Reply> {
    let mut reply = Reply::default();
    for node in elements(array) {
        let mut draft = Draft::default();
        for (key, value) in members(node) {
            node_member(&key, value, &mut draft, &mut reply);
        }
        reply.push(draft.id?, &draft, limits).ok()?;
    }
    Some(reply)
}

fn node_member<'a>(key: &str, value: &'a RawValue, draft: &mut Draft<'a>, reply: &mut Reply) {
    let present = |value| Some(scalar(value)).filter(|id| *id != Scalar::Absent);
    match key {
        "nodeId" => draft.id = present(value).map(|id| reply.id(id.as_str())),
        "ignored" => draft.ignored = Some(scalar(value).as_str() == "true"),
        "role" => draft.set_role(ax_value(value)),
        "name" if value.get().starts_with('{') => name(value, draft),
        "name" => draft.name = scalar(value),
        "description" => draft.rare().description = ax_value(value),
        "value" => draft.rare().value = ax_value(value),
        "backendDOMNodeId" => draft.set_backend_id(&scalar(value)),
        "frameId" => draft.rare().frame_id = scalar(value),
        "browsergym_id" => draft.rare().bid = scalar(value),
        "properties" => {
            for property in elements(value) {
                let name = member(property, "name").map(scalar).unwrap_or_default();
                let value = member(property, "value").map(ax_value).unwrap_or_default();
                draft.set_property(name.as_str(), value);
            }
        }
        "childIds" => {
            for child in elements(value).into_iter().filter_map(present) {
                let id = reply.id(child.as_str());
                reply.push_child(id);
            }
        }
        _ => {}
    }
}

fn name<'a>(object: &'a RawValue, draft: &mut Draft<'a>) {
    for (key, value) in members(object) {
        if key == "value" {
            draft.name = scalar(value);
        }
        for source in elements(value).into_iter().filter(|_| key == "sources") {
            let kind = member(source, "type").map(scalar).unwrap_or_default();
            let text = member(source, "value").map(ax_value).unwrap_or_default();
            if kind.as_str() == "placeholder" && !text.as_str().is_empty() {
                draft.rare().placeholder = text;
            }
        }
    }
}

fn ax_value(value: &RawValue) -> Scalar<'_> {
    scalar(member(value, "value").unwrap_or(value))
}

fn scalar(value: &RawValue) -> Scalar<'_> {
    match value.get().as_bytes()[0] {
        b'"' => Scalar::Text(Cow::Owned(string(value))),
        b't' => Scalar::Bool(true),
        b'f' => Scalar::Bool(false),
        b'n' | b'[' | b'{' => Scalar::Absent,
        _ => Scalar::Number(value.get()),
    }
}

/// `serde_json` takes lone surrogates only as bytes, where each is three that are not UTF-8.
fn string(value: &RawValue) -> String {
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            let pieces = bytes.utf8_chunks().flat_map(|chunk| {
                [chunk.valid(), if chunk.invalid() == [0xED] { "\u{FFFD}" } else { "" }]
            });
            Ok(pieces.collect())
        }
    }
    serde_json::Deserializer::from_str(value.get()).deserialize_bytes(Lossy).unwrap()
}

fn elements(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

fn member<'a>(object: &'a RawValue, wanted: &str) -> Option<&'a RawValue> {
    members(object).into_iter().rev().find(|(key, _)| key == wanted).map(|(_, value)| value)
}

/// In order, repeated keys included.
fn members(value: &RawValue) -> Vec<(String, &RawValue)> {
    struct Pairs;
    impl<'a> Visitor<'a> for Pairs {
        type Value = Vec<(String, &'a RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut pairs = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
                pairs.push((string(key), value));
            }
            Ok(pairs)
        }
    }
    serde_json::Deserializer::from_str(value.get()).deserialize_map(Pairs).unwrap_or_default()
}
