//! Raw trees made to measure: extreme shapes, copies of a real page, and edits.

use anyhow::{Context, Result};
use serde_json::Value;

/// Writes a `getFullAXTree` reply with its fields in Chromium's order. Node 1 is the root.
struct Writer(String);

impl Writer {
    fn new(children: impl Iterator<Item = usize>) -> Self {
        let mut writer = Self(r#"{"nodes":["#.to_owned());
        writer.node(1, None, "RootWebArea", "Shape", children);
        writer
    }

    fn node(
        &mut self,
        id: usize,
        parent: Option<usize>,
        role: &str,
        name: &str,
        children: impl IntoIterator<Item = usize>,
    ) {
        let children: Vec<String> =
            children.into_iter().map(|child| format!("\"{child}\"")).collect();
        let parent = parent.map(|parent| format!(r#""parentId":"{parent}","#)).unwrap_or_default();
        self.0 += &format!(
            r#"{{"nodeId":"{id}","ignored":false,"role":{{"type":"role","value":"{role}"}},"name":{{"type":"computedString","value":"{name}"}},"properties":[],{parent}"childIds":[{}],"backendDOMNodeId":{id}}},"#,
            children.join(",")
        );
    }

    fn finish(mut self) -> Vec<u8> {
        self.0.pop();
        (self.0 + "]}").into_bytes()
    }
}

/// That many different buttons, side by side.
pub fn wide(count: usize) -> Vec<u8> {
    let mut writer = Writer::new((0..count).map(|index| 2 + 2 * index));
    for id in (0..count).map(|index| 2 + 2 * index) {
        let name = format!("Open lock {id}");
        writer.node(id, Some(1), "button", &name, [id + 1]);
        writer.node(id + 1, Some(id), "StaticText", &name, []);
    }
    writer.finish()
}

/// Named groups inside one another, with text at each level.
pub fn deep(levels: usize) -> Vec<u8> {
    let mut writer = Writer::new([2].into_iter());
    for level in 1..=levels {
        let id = 2 * level;
        let children = [id + 1].into_iter().chain((level < levels).then_some(id + 2));
        writer.node(id, Some((id - 2).max(1)), "group", &format!("Level {level}"), children);
        writer.node(id + 1, Some(id), "StaticText", &format!("The water stands at {level}"), []);
    }
    writer.finish()
}

/// A list whose items cannot be told apart.
pub fn repetitive(count: usize) -> Vec<u8> {
    let items = || (0..count).map(|index| 3 + 3 * index);
    let mut writer = Writer::new([2].into_iter());
    writer.node(2, Some(1), "list", "", items());
    for id in items() {
        writer.node(id, Some(2), "listitem", "", [id + 1, id + 2]);
        writer.node(id + 1, Some(id), "StaticText", "The same again ", []);
        writer.node(id + 2, Some(id), "button", "Remove", []);
    }
    writer.finish()
}

/// That many nodes in few bytes, so that the limit on nodes is met before the one on size.
pub fn bare(count: usize) -> Vec<u8> {
    let mut writer = Writer::new(std::iter::empty());
    (2..=count).for_each(|id| writer.0 += &format!(r#"{{"nodeId":"{id}","childIds":[]}},"#));
    writer.finish()
}

/// From a whole CDP message, its result, or the bare array.
fn nodes(capture: &[u8]) -> Option<Vec<Value>> {
    let mut capture: Value = serde_json::from_slice(capture).ok()?;
    let place =
        ["/result/nodes", "/nodes", ""].into_iter().find(|at| capture.pointer(at).is_some())?;
    let nodes = std::mem::take(capture.pointer_mut(place)?.as_array_mut()?);
    nodes.iter().all(|node| node["nodeId"].is_string()).then_some(nodes)
}

/// A page that holds the content of a `getFullAXTree` reply that many times.
pub fn copies(capture: &[u8], count: usize) -> Result<Vec<u8>> {
    let nodes = nodes(capture).context("not a reply to getFullAXTree")?;
    let number = |id: &Value| id.as_i64().or_else(|| id.as_str()?.parse().ok());
    let ids = nodes.iter().flat_map(|node| [&node["nodeId"], &node["backendDOMNodeId"]]);
    let (made_up, real): (Vec<i64>, Vec<i64>) = ids.filter_map(number).partition(|id| *id < 0);
    let spread = made_up.iter().max().zip(made_up.iter().min()).map_or(0, |(high, low)| high - low);
    let stride = spread.max(*real.iter().max().context("no nodes")?) + 2;
    // Nodes that Chromium makes up have negative ids, and move the other way.
    let shifted = |id: &Value, copy: usize| {
        number(id).map_or(0, |id| id + id.signum() * stride * copy as i64)
    };
    let root = nodes.iter().find(|node| node["parentId"].is_null()).context("no root")?;

    let mut writer = Writer::new((1..=count).map(|copy| shifted(&root["nodeId"], copy) as usize));
    for copy in 1..=count {
        for original in &nodes {
            let mut node = original.clone();
            let text = |id: &Value| Value::from(shifted(id, copy).to_string());
            for key in ["nodeId", "parentId"] {
                node[key] = original.get(key).map_or("1".into(), text);
            }
            node["childIds"] =
                original["childIds"].as_array().into_iter().flatten().map(text).collect();
            if let Some(id) = node.get_mut("backendDOMNodeId") {
                *id = shifted(id, copy).into();
            }
            if original["parentId"].is_null() {
                node["role"] = serde_json::json!({"type": "role", "value": "generic"});
            }
            writer.0 += &in_chromium_order(&node);
            writer.0.push(',');
        }
    }
    Ok(writer.finish())
}

/// `Value` sorts its keys, and the scanner's speed may depend on their order.
fn in_chromium_order(value: &Value) -> String {
    const ORDER: [&str; 8] =
        ["nodeId", "ignored", "ignoredReasons", "role", "chromeRole", "name", "type", "value"];
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(in_chromium_order).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| {
                ORDER.iter().position(|known| known == key).unwrap_or(ORDER.len())
            });
            let member = |(key, value): (&String, _)| {
                format!("{}:{}", Value::from(key.as_str()), in_chromium_order(value))
            };
            format!("{{{}}}", members.into_iter().map(member).collect::<Vec<_>>().join(","))
        }
        scalar => scalar.to_string(),
    }
}

/// The capture with the text in its middle changed, or as it is if no text can be found.
pub fn edited(capture: &[u8]) -> Vec<u8> {
    let pattern = r#""StaticText"\s*\},\s*(?:"chromeRole":\s*\{[^{}]*\},\s*)?"name":\s*\{\s*"type":\s*"\w+",\s*"value":\s*""#;
    let texts = regex::bytes::Regex::new(pattern).expect("a valid pattern");
    match texts.find_at(capture, capture.len() / 2).or_else(|| texts.find(capture)) {
        Some(start) => [&capture[..start.end()], b"Edited ", &capture[start.end()..]].concat(),
        None => capture.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use axsnap::{RenderOptions, Snapshot};

    use super::*;

    fn occurrences(capture: &[u8], text: &str) -> usize {
        let view = Snapshot::parse(capture).unwrap().render(&RenderOptions::default()).unwrap();
        view.text().matches(text).count()
    }

    #[test]
    fn each_shape_reaches_the_output_whole() {
        assert_eq!(occurrences(&wide(30), "Open lock"), 30);
        assert_eq!(occurrences(&deep(30), "The water stands"), 30);
        assert_eq!(occurrences(&repetitive(30), "Remove"), 30);
        assert_eq!(occurrences(&copies(&repetitive(3), 10).unwrap(), "Remove"), 30);
    }

    #[test]
    fn an_edit_changes_one_text() {
        for capture in [deep(30), repetitive(30), copies(&deep(3), 10).unwrap()] {
            assert_eq!(occurrences(&edited(&capture), "Edited "), 1);
        }
    }
}
