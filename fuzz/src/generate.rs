//! Any bytes as a page, so that the fuzzer spends its time past the parser.

use axsnap::Snapshot;
use serde_json::{Value, json};

pub const NODE_BYTES: usize = 6;
/// No generated page has this many refs.
pub const FORGED_REF: &str = "(e99999)";

const ROLES: &str = "StaticText StaticText StaticText StaticText none generic paragraph link button \
    heading list listitem ListMarker table row cell columnheader rowheader navigation main dialog \
    alert status group textbox checkbox combobox MenuListPopup option listbox LabelText Legend \
    caption image code deletion superscript subscript LineBreak LayoutTableCell Iframe RootWebArea \
    term definition treeitem Date slider meter MathMLMath MathMLFraction article region Ruby hologram";

const PIECES: [&str; 32] = [
    "",
    "",
    "",
    "",
    "tea",
    "Cup ",
    " ",
    "\n",
    "\n\n",
    "  ",
    "(e99",
    "999)",
    "cursor=",
    "\"",
    "\\",
    "|",
    "# ",
    "- ",
    "```",
    "button ",
    "•",
    "é",
    "漢字。",
    "1,2.5",
    "[1]",
    "(a|b)*",
    "…",
    "\u{ad}",
    "^",
    "İß",
    "A sentence that is long enough to be cut. Another one follows it, with more words in it. ",
    "https://a.example/path#part",
];

pub fn text(bytes: &[u8]) -> String {
    let piece =
        |byte: &u8| PIECES[usize::from(byte % 32)].repeat(if byte / 32 == 7 { 9 } else { 1 });
    bytes.iter().map(piece).collect()
}

pub fn page(bytes: &[u8]) -> Snapshot {
    let roles: Vec<&str> = ROLES.split_whitespace().collect();
    let mut nodes = vec![json!({"nodeId": 0, "role": {"value": "RootWebArea"}})];
    let mut children = vec![Vec::new()];
    let mut open = vec![0];
    for &[shape, role, name, more, detail, backend_id] in bytes.as_chunks::<NODE_BYTES>().0 {
        open.truncate(open.len().saturating_sub(usize::from(shape % 4)).max(1));
        let id = nodes.len();
        children[open[open.len() - 1]].push(id);
        let mut node = json!({
            "nodeId": id,
            "backendDOMNodeId": backend_id,
            "role": {"value": roles[usize::from(role) % roles.len()]},
            "name": {"value": text(&[name, more])},
        });
        let property =
            |name: &str, value: Value| json!([{"name": name, "value": {"value": value}}]);
        let flag =
            ["focusable", "focused", "modal", "checked", "selected"][usize::from(detail % 5)];
        match shape / 4 % 8 {
            0 => node["value"] = json!({"value": text(&[detail])}),
            1 => node["description"] = json!({"value": text(&[detail])}),
            2 => node["properties"] = property("url", text(&[detail]).into()),
            3 => node["properties"] = property("level", detail.into()),
            4 => node["properties"] = property("editable", "richtext".into()),
            5 => node["properties"] = property(flag, true.into()),
            _ => {}
        }
        nodes.push(node);
        children.push(Vec::new());
        open.push(id);
    }
    for (node, children) in nodes.iter_mut().zip(children) {
        node["childIds"] = children.into();
    }
    Snapshot::parse(Value::from(nodes).to_string()).expect("a generated tree is valid")
}
