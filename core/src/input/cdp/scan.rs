//! Reads CDP's `AXNode` objects.
//!
//! Nine tenths of a reply are keys and constants that Chromium always writes the same way. Each
//! function here first tries those exact bytes, which costs a vector comparison or two, and reads
//! whatever else it meets member by member. So the shortcuts change the speed and never the result.

use std::borrow::Cow;

use super::draft::{Draft, Id};
use super::{Reply, Stop};
use crate::input::json::{Reader, Scalar, Step};
use crate::limits::Limits;
use crate::tree::Role;

pub(super) fn nodes(reader: &mut Reader<'_>, limits: &Limits) -> Result<Reply, Stop> {
    let mut reply = Reply::for_json(reader.remaining());
    // See `Reader::aside` for why this is a copy.
    let mut local = reader.clone();
    let outcome = local.array(
        #[inline(always)]
        |reader| element(reader, &mut reply, limits),
    );
    *reader = local;
    outcome.map(|()| reply)
}

#[inline(always)]
fn element(reader: &mut Reader<'_>, reply: &mut Reply, limits: &Limits) -> Result<(), Stop> {
    if reader.attempt(skip_text_fragment).is_some() {
        return reply.push_text_fragment(limits).map_err(Stop::Limit);
    }
    let first = reader.peek();
    let start = reader.offset();
    let mut draft = Draft::default();
    if reader.eat(br#"{"nodeId":"#) {
        node(reader, &mut draft, reply)?;
    } else if !matches!(first, Some(b'[' | b'"' | b'-' | b'0'..=b'9' | b'n' | b't' | b'f')) {
        reader.aside(|reader| {
            reader.object(|reader, key| node_member(reader, key, &mut draft, reply))
        })?;
    }
    let id = draft.id.ok_or(Stop::NotANode(start))?;
    reply.push(id, &draft, limits).map_err(Stop::Limit)
}

/// A third of most replies are these, and nothing in them is used.
#[inline(always)]
fn skip_text_fragment(reader: &mut Reader<'_>) -> Option<()> {
    reader.require(br#"{"nodeId":"-"#)?;
    reader.skip_rest_of_string().ok()?;
    reader
        .require(br#","ignored":false,"role":{"type":"internalRole","value":"InlineTextBox"}"#)?;
    skip_chrome_role(reader)?;
    reader.require(br#","name":{"type":"computedString","value":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(br#"},"properties":[],"parentId":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(br#","childIds":[]}"#)
}

/// Another quarter are texts, which say only their words, twice.
#[inline(always)]
fn plain_text<'a>(reader: &mut Reader<'a>) -> Option<Cow<'a, str>> {
    reader.require(br#","ignored":false,"role":{"type":"internalRole","value":"StaticText"}"#)?;
    skip_chrome_role(reader)?;
    reader.require(br#","name":{"type":"computedString","value":""#)?;
    let text = reader.rest_of_string().ok()?;
    reader
        .require(br#","sources":[{"type":"contents","value":{"type":"computedString","value":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(br#"}}]},"properties":[]"#).map(|()| text)
}

#[inline(always)]
fn skip_chrome_role(reader: &mut Reader<'_>) -> Option<()> {
    reader.require(br#","chromeRole":{"type":"internalRole","value":"#)?;
    reader.natural_before(b'}')?;
    reader.require(b"}")
}

/// Starts after the first key.
#[inline(always)]
fn node<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>, reply: &mut Reply) -> Step {
    draft.id = id(reader, reply)?;
    if let Some(text) = reader.attempt(plain_text) {
        (draft.role, draft.name) = (Some(Role::Text), Scalar::Text(text));
    } else {
        role_to_properties(reader, draft)?;
    }
    if reader.eat(br#","parentId":"#) {
        if reader.eat(b"\"") { reader.skip_rest_of_string()? } else { reader.skip()? }
    }
    if reader.eat(br#","childIds":"#) {
        children(reader, reply)?;
    }
    if reader.eat(br#","backendDOMNodeId":"#) {
        match reader.natural_before(b'}') {
            Some(number) => draft.backend_id = number.try_into().unwrap_or(0),
            None => draft.set_backend_id(&reader.scalar()?),
        }
    }
    reader.rest_of_object(|reader, key| node_member(reader, key, draft, reply))
}

#[inline(always)]
fn role_to_properties<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    if reader.eat(br#","ignored":false"#) {
        draft.ignored = Some(false);
    } else if reader.eat(br#","ignored":true"#) {
        draft.ignored = Some(true);
        if reader.eat(br#","ignoredReasons":"#) {
            skip_ignored_reasons(reader)?;
        }
    }
    if reader.eat(br#","role":"#) {
        role(reader, draft)?;
    }
    reader.attempt(skip_chrome_role);
    if reader.eat(br#","name":"#) {
        name(reader, draft)?;
    }
    if reader.eat(br#","description":"#) {
        draft.rare().description = reader.aside(ax_value)?;
    }
    if !reader.eat(br#","properties":[]"#) && reader.eat(br#","properties":"#) {
        reader.array(
            #[inline(always)]
            |reader| property(reader, draft),
        )?;
    }
    Ok(())
}

/// A member added here must not be one that `capture/carrier/slim.rs` lets hosts leave out.
#[inline(never)]
fn node_member<'a>(
    reader: &mut Reader<'a>,
    key: &str,
    draft: &mut Draft<'a>,
    reply: &mut Reply,
) -> Step {
    match key {
        "nodeId" => draft.id = id(reader, reply)?,
        "ignored" => draft.ignored = Some(reader.scalar()?.as_str() == "true"),
        "role" => role(reader, draft)?,
        "name" => name(reader, draft)?,
        "description" => draft.rare().description = ax_value(reader)?,
        "value" => draft.rare().value = ax_value(reader)?,
        "properties" => reader.array(|reader| property(reader, draft))?,
        "childIds" => children(reader, reply)?,
        "backendDOMNodeId" => draft.set_backend_id(&reader.scalar()?),
        "frameId" => draft.rare().frame_id = reader.scalar()?,
        "browsergym_id" => draft.rare().bid = reader.scalar()?,
        _ => reader.skip()?,
    }
    Ok(())
}

#[inline(always)]
fn id(reader: &mut Reader<'_>, reply: &mut Reply) -> Step<Option<Id>> {
    match reader.attempt(quoted_integer) {
        Some(id) => Ok(Some(id)),
        None => reader.aside(|reader| other_id(reader, reply)),
    }
}

#[inline(always)]
fn quoted_integer(reader: &mut Reader<'_>) -> Option<Id> {
    reader.require(b"\"")?;
    let sign = if reader.eat(b"-") { -1 } else { 1 };
    let number = reader.natural_before(b'"').filter(|&number| number != 0)?;
    reader.eat(b"\"").then_some(sign * number)
}

fn other_id(reader: &mut Reader<'_>, reply: &mut Reply) -> Step<Option<Id>> {
    let id = reader.scalar()?;
    Ok((id != Scalar::Absent).then(|| reply.id(id.as_str())))
}

#[inline(always)]
fn children(reader: &mut Reader<'_>, reply: &mut Reply) -> Step {
    reader.array(
        #[inline(always)]
        |reader| {
            if let Some(child) = id(reader, reply)? {
                reply.push_child(child);
            }
            Ok(())
        },
    )
}

#[inline(always)]
fn skip_ignored_reasons(reader: &mut Reader<'_>) -> Step {
    let usual = reader
        .eat(br#"[{"name":"uninteresting","value":{"type":"boolean","value":true}}]"#)
        || reader
            .eat(br#"[{"name":"presentationalRole","value":{"type":"boolean","value":true}}]"#);
    if usual { Ok(()) } else { reader.skip() }
}

#[inline(always)]
fn role<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    if reader.eat(br#"{"type":"role","value":"link"}"#) {
        draft.role = Some(Role::Link);
    } else if reader.eat(br#"{"type":"role","value":"generic"}"#) {
        draft.role = Some(Role::Generic);
    } else if reader.eat(br#"{"type":"role","value":"none"}"#) {
        draft.role = Some(Role::None);
    } else if let Some(name) = reader.attempt(role_name) {
        draft.set_role(name);
    } else {
        draft.set_role(reader.aside(ax_value)?);
    }
    Ok(())
}

#[inline(always)]
fn role_name<'a>(reader: &mut Reader<'a>) -> Option<Scalar<'a>> {
    let is_usual = reader.eat(br#"{"type":"role","value":"#)
        || reader.eat(br#"{"type":"internalRole","value":"#);
    is_usual.then_some(())?;
    let name = reader.scalar().ok()?;
    reader.eat(b"}").then_some(name)
}

#[inline(always)]
fn name<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    if reader.eat(br#"{"type":"computedString","value":"#) {
        draft.name = reader.scalar()?;
        if reader.eat(br#","sources":[{"type":"relatedElement","attribute":"aria-labelledby"}"#) {
            reader.eat(br#",{"type":"attribute","attribute":"aria-label"}"#);
            reader.rest_of_array(
                #[inline(always)]
                |reader| name_source(reader, draft),
            )?;
        }
        reader.rest_of_object(|reader, key| name_member(reader, key, draft))
    } else if reader.peek() == Some(b'{') {
        reader.aside(|reader| reader.object(|reader, key| name_member(reader, key, draft)))
    } else {
        draft.name = reader.scalar()?;
        Ok(())
    }
}

#[inline(never)]
fn name_member<'a>(reader: &mut Reader<'a>, key: &str, draft: &mut Draft<'a>) -> Step {
    match key {
        "value" => draft.name = reader.scalar()?,
        "sources" => reader.array(|reader| name_source(reader, draft))?,
        _ => reader.skip()?,
    }
    Ok(())
}

/// The candidates for a name are the only place where CDP gives a field's placeholder.
#[inline(always)]
fn name_source<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    let is_usual = reader.attempt(skip_contents_source).is_some()
        || reader.eat(br#"{"type":"attribute","attribute":"title","superseded":true}"#)
        || reader.eat(br#"{"type":"attribute","attribute":"title"}"#);
    if is_usual { Ok(()) } else { reader.aside(|reader| other_name_source(reader, draft)) }
}

fn other_name_source<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    if reader.attempt(skip_title_source).is_some() || reader.eat(br#"{"type":"contents"}"#) {
        return Ok(());
    }
    let (kind, text) = labelled_value(reader, "type")?;
    if kind.as_str() == "placeholder" && !text.as_str().is_empty() {
        draft.rare().placeholder = text;
    }
    Ok(())
}

#[inline(always)]
fn skip_contents_source(reader: &mut Reader<'_>) -> Option<()> {
    reader.require(br#"{"type":"contents","value":{"type":"computedString","value":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(b"}}")
}

fn skip_title_source(reader: &mut Reader<'_>) -> Option<()> {
    reader.require(br#"{"type":"attribute","value":{"type":"computedString","value":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(br#"},"attribute":"title","attributeValue":{"type":"string","value":""#)?;
    reader.skip_rest_of_string().ok()?;
    reader.require(br#"},"superseded":true}"#)
}

#[inline(always)]
fn property<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    if reader.eat(br#"{"name":"focusable","value":{"type":"booleanOrUndefined","value":true}}"#) {
        draft.set_property("focusable", Scalar::Bool(true));
    } else if let Some(url) = reader.attempt(url_property) {
        draft.set_property("url", url);
    } else {
        reader.aside(|reader| other_property(reader, draft))?;
    }
    Ok(())
}

#[inline(always)]
fn url_property<'a>(reader: &mut Reader<'a>) -> Option<Scalar<'a>> {
    reader.require(br#"{"name":"url","value":{"type":"string","value":"#)?;
    let url = reader.scalar().ok()?;
    reader.eat(b"}}").then_some(url)
}

fn other_property<'a>(reader: &mut Reader<'a>, draft: &mut Draft<'a>) -> Step {
    let (name, value) = match reader.attempt(plain_property) {
        Some(property) => property,
        None => labelled_value(reader, "name")?,
    };
    draft.set_property(name.as_str(), value);
    Ok(())
}

fn plain_property<'a>(reader: &mut Reader<'a>) -> Option<(Scalar<'a>, Scalar<'a>)> {
    let name = reader.eat(br#"{"name":"#).then(|| reader.scalar())?.ok()?;
    reader.eat(br#","value":{"type":""#).then(|| reader.skip_rest_of_string())?.ok()?;
    let value = reader.eat(br#","value":"#).then(|| reader.scalar())?.ok()?;
    reader.eat(b"}}").then_some((name, value))
}

/// Reads an object that holds an `AXValue`, and under the key `label` says what that is.
fn labelled_value<'a>(reader: &mut Reader<'a>, label: &str) -> Step<(Scalar<'a>, Scalar<'a>)> {
    let (mut kind, mut value) = Default::default();
    reader.object(|reader, key| {
        if key == label {
            reader.scalar().map(|found| kind = found)
        } else if key == "value" {
            ax_value(reader).map(|found| value = found)
        } else {
            reader.skip()
        }
    })?;
    Ok((kind, value))
}

fn ax_value<'a>(reader: &mut Reader<'a>) -> Step<Scalar<'a>> {
    member_or_scalar(reader, "value")
}

/// One member of an object, or a value that stands in the object's place.
#[inline(always)]
pub(super) fn member_or_scalar<'a>(reader: &mut Reader<'a>, wanted: &str) -> Step<Scalar<'a>> {
    if reader.peek() != Some(b'{') {
        return reader.scalar();
    }
    let mut value = Scalar::Absent;
    reader.object(|reader, key| {
        if key == wanted { reader.scalar().map(|found| value = found) } else { reader.skip() }
    })?;
    Ok(value)
}
