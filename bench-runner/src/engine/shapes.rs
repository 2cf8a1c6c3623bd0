//! Raw trees made to measure: extreme shapes, copies of a real page, and edits.

use std::collections::HashMap;

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use serde_json::Value;
use serde_json::value::RawValue;

/// Writes a `getFullAXTree` reply with its fields in Chromium's order. Node 1 is the root.
struct Writer(String);

impl Writer {
    fn new(children: impl Iterator<Item = usize>) -> Self {
        let mut writer = Self(r#"{"nodes":["#.to_owned());
        writer.node(1, 0, "RootWebArea", "Shape", &Vec::from_iter(children));
        writer
    }

    /// The root's parent is 0.
    fn node(&mut self, id: usize, parent: usize, role: &str, name: &str, children: &[usize]) {
        let children: Vec<String> = children.iter().map(|child| format!("\"{child}\"")).collect();
        let parent = if parent > 0 { format!(r#""parentId":"{parent}","#) } else { String::new() };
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
        writer.node(id, 1, "button", &name, &[id + 1]);
        writer.node(id + 1, id, "StaticText", &name, &[]);
    }
    writer.finish()
}

/// Named groups inside one another, with text at each level.
pub fn deep(levels: usize) -> Vec<u8> {
    let mut writer = Writer::new([2].into_iter());
    for level in 1..=levels {
        let id = 2 * level;
        let children = if level < levels { &[id + 1, id + 2][..] } else { &[id + 1] };
        writer.node(id, (id - 2).max(1), "group", &format!("Level {level}"), children);
        writer.node(id + 1, id, "StaticText", &format!("The water stands at {level}"), &[]);
    }
    writer.finish()
}

/// A list whose items cannot be told apart.
pub fn repetitive(count: usize) -> Vec<u8> {
    let items = || (0..count).map(|index| 3 + 3 * index);
    let mut writer = Writer::new([2].into_iter());
    writer.node(2, 1, "list", "", &Vec::from_iter(items()));
    for id in items() {
        writer.node(id, 2, "listitem", "", &[id + 1, id + 2]);
        writer.node(id + 1, id, "StaticText", "The same again ", &[]);
        writer.node(id + 2, id, "button", "Remove", &[]);
    }
    writer.finish()
}

/// The nodes of a `getFullAXTree` reply, from a whole CDP message, its result, or the bare array.
/// They stay text, since the scanner's speed may depend on the order of their fields.
fn nodes(json: &str) -> Option<Vec<&RawValue>> {
    serde_json::from_str(json).ok().or_else(|| {
        let members: HashMap<&str, &RawValue> = serde_json::from_str(json).ok()?;
        let inner: &RawValue = members.get("nodes").or(members.get("result"))?;
        nodes(inner.get())
    })
}

/// A page that holds the content of a `getFullAXTree` reply that many times.
pub fn copies(capture: &[u8], count: usize) -> Result<Vec<u8>> {
    let nodes = nodes(str::from_utf8(capture)?).context("not a reply to getFullAXTree")?;
    let root: Value = serde_json::from_str(nodes.first().context("no nodes")?.get())?;
    let root: i64 = root["nodeId"].as_str().context("no root")?.parse()?;
    let ids = Regex::new(r#""(nodeId|parentId|childIds|backendDOMNodeId)":\s*(\[[^\]]*|"?-?\d+)"#)?;
    let number = Regex::new(r"-?\d+")?;
    // Ids stay as dense as a real page's. Those that Chromium makes up are negative, and move down.
    let fields = nodes.iter().flat_map(|node| ids.find_iter(node.get()));
    let all = fields.flat_map(|field| number.find_iter(field.as_str()));
    let (made_up, real): (Vec<i64>, Vec<i64>) =
        all.filter_map(|id| id.as_str().parse::<i64>().ok()).partition(|id| *id < 0);
    let spread = made_up.iter().max().zip(made_up.iter().min()).map_or(0, |(high, low)| high - low);
    let stride = real.into_iter().fold(spread, i64::max) + 2;
    let shifted = |id: i64, copy: usize| id + id.signum() * stride * copy as i64;

    let mut writer = Writer::new((1..=count).map(|copy| shifted(root, copy) as usize));
    for copy in 1..=count {
        let shift = |id: &Captures<'_>| shifted(id[0].parse().unwrap_or(0), copy).to_string();
        let shift_all = |field: &Captures<'_>| number.replace_all(&field[0], shift).into_owned();
        let mut nodes = nodes.iter().map(|node| ids.replace_all(node.get(), shift_all) + ",");
        let root = nodes.next().unwrap_or_default().replacen("RootWebArea", "generic", 1);
        writer.0 += &root.replacen('{', r#"{"parentId":"1","#, 1);
        writer.0.extend(nodes);
    }
    Ok(writer.finish())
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
