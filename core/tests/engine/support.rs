//! Captures written as indented text.
//!
//! Each line is `role "name" key=value flag`, or only `"text"`. `ignored` is an ignored node, and
//! `id=7` sets the node's id, which is otherwise its line number.

use axsnap::{Encoding, RenderOptions, Snapshot, count_tokens};
use serde_json::{Value, json};

pub fn capture_from(first_id: usize, tree: &str) -> String {
    let mut nodes = vec![json!({
        "nodeId": "1", "backendDOMNodeId": 1, "role": {"value": "RootWebArea"}, "childIds": [],
    })];
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (number, line) in tree.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let indent = line.len() - line.trim_start().len();
        let mut node = node(line.trim(), first_id + number);
        if node["role"]["value"] == "RootWebArea" && number == 0 {
            (nodes[0]["name"], nodes[0]["properties"]) =
                (node["name"].take(), node["properties"].take());
            continue;
        }
        while open.pop_if(|(outer, _)| *outer >= indent).is_some() {}
        let parent = open.last().map_or(0, |(_, index)| *index);
        node["parentId"] = nodes[parent]["nodeId"].clone();
        nodes[parent]["childIds"].as_array_mut().unwrap().push(node["nodeId"].clone());
        open.push((indent, nodes.len()));
        nodes.push(node);
    }
    json!({ "nodes": nodes }).to_string()
}

fn node(line: &str, mut id: usize) -> Value {
    let (role, mut rest) = match line.split_once(' ') {
        _ if line.starts_with('"') => ("StaticText", line),
        split => split.unwrap_or((line, "")),
    };
    let is_ignored = role == "ignored";
    let mut node = json!({
        "ignored": is_ignored, "role": {"value": if is_ignored { "none" } else { role }},
        "properties": [], "childIds": [],
    });
    if rest.starts_with('"') {
        node["name"] = json!({ "value": take_value(&mut rest) });
    }
    while !rest.is_empty() {
        let (key, after) = rest.split_at(rest.find([' ', '=']).unwrap_or(rest.len()));
        rest = after.trim_start_matches([' ', '=']);
        let value = if after.starts_with('=') { take_value(&mut rest) } else { json!(true) };
        match key {
            "id" => id = value.as_u64().unwrap() as usize,
            "value" | "description" => node[key] = json!({ "value": value }),
            _ => node["properties"]
                .as_array_mut()
                .unwrap()
                .push(json!({"name": key, "value": {"value": value}})),
        }
    }
    (node["nodeId"], node["backendDOMNodeId"]) = (json!(id.to_string()), json!(id));
    node
}

fn take_value(rest: &mut &str) -> Value {
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
    let value = values.next().unwrap().unwrap();
    *rest = rest[values.byte_offset()..].trim_start();
    value
}

pub fn page(tree: &str) -> Snapshot {
    Snapshot::parse(capture_from(1000, tree)).unwrap()
}

/// The same markup as a framework would rebuild it: every node has a new id.
pub fn rebuilt(tree: &str) -> Snapshot {
    Snapshot::parse(capture_from(500_000, tree)).unwrap()
}

pub fn shop() -> Snapshot {
    Snapshot::parse(include_bytes!("../../../examples/shop.ax.json")).unwrap()
}

pub fn whole(page: &Snapshot) -> String {
    page.render(&RenderOptions::default()).unwrap().into_text()
}

/// Compact text without the page's own line.
pub fn body(tree: &str) -> String {
    whole(&page(tree)).split_once('\n').map_or("", |(_, body)| body).to_owned()
}

pub fn tokens(text: &str) -> usize {
    count_tokens(text, Encoding::O200k).unwrap()
}

pub fn refs_in(text: &str) -> Vec<String> {
    let pattern = regex_lite::Regex::new(r"\((e\d+)\)").unwrap();
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// The first ref after `label`.
pub fn ref_after(text: &str, label: &str) -> String {
    let (_, rest) = text.split_once(label).unwrap_or_else(|| panic!("no {label:?} in:\n{text}"));
    refs_in(rest).remove(0)
}

pub fn letters(text: &str) -> String {
    let refs = regex_lite::Regex::new(r"\(e\d+\)|\\[nt]").unwrap();
    refs.replace_all(text, "")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub fn paragraph(text: &str) -> String {
    format!("paragraph\n {}", json!(text))
}

/// A table whose first row is its column headers.
pub fn table<S: AsRef<str>>(rows: impl IntoIterator<Item = Vec<S>>) -> String {
    let mut tree = String::from("table\n");
    for (number, row) in rows.into_iter().enumerate() {
        tree += " row\n";
        for text in row {
            let role = if number == 0 { "columnheader" } else { "cell" };
            tree += &format!("  {role}\n   {}\n", json!(text.as_ref()));
        }
    }
    tree
}
