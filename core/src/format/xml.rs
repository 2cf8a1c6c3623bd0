//! The tree as XML: an element for each node, named after its role.

use std::borrow::Cow;
use std::fmt::Write;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesStart, BytesText, Event};

use super::{Field, Style, escape, expected_bytes, fields};
use crate::tree::{NodeId, RefStyle, Role, Tree};

pub(super) fn write(tree: &Tree, style: Style, more: Option<&str>) -> String {
    let mut writer = Writer::new(Vec::with_capacity(expected_bytes(tree, 24)));
    element(tree, 0, style, more, &mut writer).expect("writing to memory cannot fail");
    String::from_utf8(writer.into_inner()).expect("only strings were written")
}

fn element(
    tree: &Tree,
    id: NodeId,
    style: Style,
    more: Option<&str>,
    writer: &mut Writer<Vec<u8>>,
) -> io::Result<()> {
    let mut start = BytesStart::new(tree.nodes[id].role_word());
    for (key, field) in fields(tree, id, style) {
        let value = match field {
            Field::Text(text) => escaped(&text, tree.ref_style, true),
            Field::Number(number) => number,
            Field::True => "true".to_owned(),
        };
        start.push_attribute(quick_xml::events::attributes::Attribute {
            key: quick_xml::name::QName(key),
            value: Cow::Borrowed(&value),
        });
    }
    if tree.is_leaf(id) && more.is_none() {
        return writer.write_event(Event::Empty(start));
    }
    writer.write_event(Event::Start(start.borrow()))?;
    let line_break = if tree.is_unit(id) && more.is_none() { "" } else { "\n" };
    let raw = |text: &str| Event::Text(BytesText::from_escaped(text.to_owned()));
    // Neighbouring texts are escaped as one, since a forged ref could span them.
    let mut text = String::new();
    for child in tree.children(id) {
        if tree.role(child) != Role::Text {
            writer.write_event(raw(line_break))?;
            element(tree, child, style, None, writer)?;
            continue;
        }
        text.push_str(tree.name(child));
        if tree.end(child) == tree.end(id) || tree.role(tree.end(child)) != Role::Text {
            writer.write_event(raw(&escaped(&std::mem::take(&mut text), tree.ref_style, false)))?;
        }
    }
    writer.write_event(raw(line_break))?;
    if let Some(more) = more {
        writer.create_element("more").write_text_content(BytesText::new(more))?;
    }
    writer.write_event(Event::End(start.to_end()))
}

/// A parser would turn a line break or tab in an attribute into a space.
fn escaped(text: &str, refs: RefStyle, is_attribute: bool) -> String {
    let mut out = String::new();
    let is_special = |byte| matches!(byte, b')' | b'=' | b'\n' | b'\t' | b'"');
    escape::push_with(
        &mut out,
        &quick_xml::escape::partial_escape(text),
        is_special,
        |out, c, _| {
            let is_escaped = match c {
                ')' => escape::completes_forgery(out, c, refs),
                '=' => escape::completes_forgery(out, c, refs) || out.ends_with(" ref"),
                _ => is_attribute,
            };
            let _ = if is_escaped { write!(out, "&#{};", u32::from(c)) } else { out.write_char(c) };
        },
    );
    out
}
