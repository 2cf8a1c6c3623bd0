//! Tells replies from events without parsing the replies, which can be many megabytes.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, ErrorKind, Result};

#[derive(Debug, PartialEq)]
pub(super) enum Message {
    Reply { id: u32, result: std::result::Result<Vec<u8>, String> },
    Event(Event),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Event {
    pub(crate) session: String,
    pub(crate) method: String,
    pub(crate) params: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    id: Option<u32>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    method: Option<String>,
    #[serde(default)]
    session_id: String,
}

impl Message {
    pub(super) fn read(mut bytes: Vec<u8>) -> Option<Self> {
        if let Some((id, result)) = locate_result(&bytes) {
            bytes.truncate(result.end);
            bytes.drain(..result.start);
            return Some(Self::Reply { id, result: Ok(bytes) });
        }
        let envelope: Envelope = serde_json::from_slice(&bytes).ok()?;
        let value = |raw: Option<&RawValue>| parse::<Value>(raw?.get().as_bytes()).ok();
        let Some(id) = envelope.id else {
            let params = value(envelope.params).unwrap_or_default();
            let (session, method) = (envelope.session_id, envelope.method?);
            return Some(Self::Event(Event { session, method, params }));
        };
        let result = match (envelope.result, value(envelope.error)) {
            (Some(result), _) => Ok(result.get().into()),
            (None, error) => {
                Err(error.unwrap_or_default()["message"].as_str().unwrap_or("no reason").to_owned())
            }
        };
        Some(Self::Reply { id, result })
    }
}

/// Finds the result in a reply laid out as Chromium does it, looking only at its two ends.
fn locate_result(bytes: &[u8]) -> Option<(u32, std::ops::Range<usize>)> {
    let rest = bytes.strip_prefix(br#"{"id":"#)?;
    let (digits, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
    let rest = rest.strip_prefix(br#","result":"#)?;
    let tail = rest.strip_suffix(br#""}"#)?;
    let session = tail.iter().rposition(|byte| !byte.is_ascii_alphanumeric())?;
    let result = tail[..=session].strip_suffix(br#","sessionId":""#)?;
    let start = bytes.len() - rest.len();
    Some((str::from_utf8(digits).ok()?.parse().ok()?, start..start + result.len()))
}

/// Parses JSON from Chromium, which lets a page's lone surrogates through as escapes.
pub(crate) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .or_else(|_| serde_json::from_slice(&without_lone_surrogates(json)))
        .map_err(unreadable)
}

pub(crate) fn unreadable(error: serde_json::Error) -> Error {
    Error::new(ErrorKind::Protocol, format!("cannot read the browser's answer: {error}"))
}

fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = json.to_vec();
    let mut at = 0;
    while at < json.len() {
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                mended[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_found_in_any_layout() {
        for reply in [
            r#"{"id":7,"result":{"sessionId":"\ud83d"},"sessionId":"A1"}"#,
            r#"{"id":7,"result":{"sessionId":"\ud83d"}}"#,
            r#"{"sessionId":"a-1", "result": {"sessionId":"\ud83d"}, "id": 7}"#,
        ] {
            let result = Ok(br#"{"sessionId":"\ud83d"}"#.to_vec());
            assert_eq!(Message::read(reply.into()), Some(Message::Reply { id: 7, result }));
        }
    }

    #[test]
    fn a_refusal_keeps_its_reason() {
        let reply = r#"{"id":7,"error":{"code":-1,"message":"No node"},"sessionId":"A1"}"#;
        let result = Err("No node".to_owned());
        assert_eq!(Message::read(reply.into()), Some(Message::Reply { id: 7, result }));
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let text: String = parse(br#""\udc00 \ud83e\udd86 \\ud83d \ud83d""#).unwrap();
        assert_eq!(text, "\u{fffd} 🦆 \\ud83d \u{fffd}");
    }
}
