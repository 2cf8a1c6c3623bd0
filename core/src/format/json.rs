//! The tree as JSON: an object for each node, and a string for each piece of text.

use super::{Field, Style, escape, expected_bytes, fields};
use crate::tree::{NodeId, Role, Tree};

pub(super) fn write(tree: &Tree, style: Style, more: Option<&str>) -> String {
    let mut out = String::with_capacity(expected_bytes(tree, 32));
    node(tree, 0, style, &mut out);
    if let Some(more) = more {
        out.pop();
        out.extend([",\n\"more\":\"", more, "\"}"]);
    }
    out
}

fn node(tree: &Tree, id: NodeId, style: Style, out: &mut String) {
    if tree.role(id) == Role::Text {
        return escape::push_json(out, tree.name(id), tree.ref_style);
    }
    out.extend(["{\"role\":\"", tree.nodes[id].role_word(), "\""]);
    for (key, field) in fields(tree, id, style) {
        out.extend([",\"", key, "\":"]);
        match field {
            Field::Text(text) => escape::push_json(out, &text, tree.ref_style),
            Field::Number(number) => out.push_str(&number),
            Field::True => out.push_str("true"),
        }
    }
    for child in tree.children(id) {
        out.push_str(if child == id + 1 { ",\"children\":[" } else { "," });
        node(tree, child, style, out);
    }
    out.push_str(if tree.is_leaf(id) { "}" } else { "]}" });
}
