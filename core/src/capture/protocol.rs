//! The parts of CDP's replies that a read needs.

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::{Error, ErrorKind, Result};
use crate::tree::Document;

pub(super) fn failure(cause: &str) -> Error {
    Error::new(ErrorKind::CaptureFailed, cause)
}

pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| failure(&format!("a reply is malformed: {error}")))
}

/// The result of a command, given either that or the whole message.
pub(super) fn result_of(json: &str) -> Result<&str> {
    #[derive(Deserialize)]
    struct Message<'a> {
        id: Option<IgnoredAny>,
        #[serde(borrow)]
        result: Option<&'a RawValue>,
        error: Option<Failure<'a>>,
    }
    #[derive(Deserialize)]
    struct Failure<'a> {
        #[serde(borrow)]
        message: Text<'a>,
    }
    match parse(json)? {
        Message { error: Some(error), .. } => Err(failure(&error.message.0)),
        // The results of the Runtime domain have a `result` of their own, but no `id`.
        Message { id: Some(_), result: Some(result), .. } => Ok(result.get()),
        _ => Ok(json),
    }
}

/// A string that may hold lone surrogates, which `serde_json` accepts only as bytes.
#[derive(Debug, Default)]
pub(super) struct Text<'a>(pub Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> std::result::Result<Self::Value, E> {
        Ok(Text(String::from_utf8_lossy(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<Self::Value, E> {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            // Of a surrogate's three bytes, only the first stands for it.
            if chunk.invalid().first() == Some(&0xED) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(Text(text.into()))
    }
}

/// `Page.getFrameTree`, which lists only the frames of the session's own process.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrameTree {
    frame_tree: Branch,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Branch {
    frame: FrameIds,
    #[serde(default)]
    child_frames: Vec<Branch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameIds {
    id: String,
    #[serde(default)]
    loader_id: String,
    #[serde(default)]
    mime_type: String,
}

impl FrameTree {
    /// The root first. Never empty.
    pub fn documents(self) -> Vec<Document> {
        let (mut documents, mut branches) = (Vec::new(), vec![self.frame_tree]);
        while let Some(Branch { frame, child_frames }) = branches.pop() {
            let is_pdf = frame.mime_type == "application/pdf";
            documents.push(Document::new(frame.id, frame.loader_id, is_pdf));
            branches.extend(child_frames);
        }
        documents
    }
}

/// `Page.createIsolatedWorld`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub execution_context_id: i64,
}

/// `Runtime.evaluate` and `Runtime.callFunctionOn`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Evaluated<T> {
    result: T,
    exception_details: Option<IgnoredAny>,
}

impl<T> Evaluated<T> {
    pub fn returned(self) -> Option<T> {
        self.exception_details.is_none().then_some(self.result)
    }
}

/// `DOM.describeNode`, of an element that may hold a frame.
#[derive(Deserialize)]
pub(super) struct Described {
    pub node: DescribedNode,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DescribedNode {
    pub frame_id: String,
}

/// `DOM.performSearch`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Search {
    pub search_id: String,
    pub result_count: i64,
}

/// `Performance.getMetrics`.
#[derive(Deserialize)]
pub(super) struct Metrics {
    metrics: Vec<Metric>,
}

#[derive(Deserialize)]
struct Metric {
    name: String,
    value: Option<f64>,
}

/// How often a renderer has worked out styles, and layout. While both stand still, so does CSS.
pub(super) type Counters = [u64; 2];

impl Metrics {
    pub fn counters(&self) -> Option<Counters> {
        let count = |name| self.metrics.iter().find(|metric| metric.name == name)?.value;
        Some([count("RecalcStyleCount")? as u64, count("LayoutCount")? as u64])
    }
}

/// `DOM.resolveNode`.
#[derive(Deserialize)]
pub(super) struct Resolved {
    pub object: Remote,
}

/// A value of the page, which has a handle if it is an object.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Remote {
    pub object_id: Option<String>,
}
