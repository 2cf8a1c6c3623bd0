//! MCP's stdio framing: one JSON-RPC message a line, read and written on threads of their own so
//! that neither side can stall the other.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::log::warn;

/// Keeps an endless line from filling the memory.
const LONGEST_LINE: u64 = 512 << 20;

/// For a client to read what is left when the proxy ends.
const FLUSHING_TIME: Duration = Duration::from_secs(5);

/// What the threads tell the main loop.
pub enum Event {
    Client(Vec<u8>),
    ClientClosed,
    Upstream(Vec<u8>),
    UpstreamClosed,
    Signal,
}

/// What routing needs of a message. The rest is never parsed, so it passes byte for byte.
#[derive(Deserialize)]
pub struct Message<'a> {
    pub id: Option<Value>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
    jsonrpc: String,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let is_object = line.trim_ascii_start().starts_with(b"{");
        serde_json::from_slice(line)
            .ok()
            .filter(|message: &Self| is_object && message.jsonrpc == "2.0")
    }
}

/// Protocol versions before 2025-06-18 allow an array of messages.
pub fn is_batch(line: &[u8]) -> bool {
    let is_message = |part: &&RawValue| Message::parse(part.get().as_bytes()).is_some();
    serde_json::from_slice::<Vec<&RawValue>>(line)
        .is_ok_and(|parts| !parts.is_empty() && parts.iter().all(is_message))
}

/// Null for what is absent or too deep to parse.
pub fn value(raw: Option<&RawValue>) -> Value {
    let json = raw.map_or("null", RawValue::get);
    serde_json::from_str(json)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
        .unwrap_or_default()
}

/// JavaScript writes half a pair as an escape, which `serde_json` refuses.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        let (plain, escape) = rest.split_at(at);
        let (length, is_lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, false),
            (Some(0xD800..0xE000), _) => (6, true),
            _ => (2, false),
        };
        mended.extend([plain, if is_lone { "\\ufffd" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

pub fn request(id: &Value, method: &str, params: &Value) -> Vec<u8> {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string().into()
}

pub fn result(id: &Value, result: &Value) -> Vec<u8> {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#).into()
}

/// The line with one more tool in its `result`, which must be a part of it. All else keeps its bytes.
pub fn with_tool(line: &[u8], result: &RawValue, tool: &Value) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        tools: &'a RawValue,
    }
    let tools = serde_json::from_str::<List>(result.get()).ok()?.tools.get();
    let inside = tools.strip_prefix('[')?.strip_suffix(']')?;
    let end = inside.as_ptr().addr().checked_sub(line.as_ptr().addr())? + inside.len();
    let (before, after) = line.split_at_checked(end)?;
    let comma = if inside.trim().is_empty() { "" } else { "," };
    Some([before, format!("{comma}{tool}").as_bytes(), after].concat())
}

pub fn error(id: &Value, message: &str) -> Vec<u8> {
    let error = json!({"code": -32603, "message": format!("axsnap proxy: {message}")});
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string().into()
}

pub fn cancellation(id: &Value) -> Vec<u8> {
    let params = json!({"requestId": id});
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})
        .to_string()
        .into()
}

/// Sends each line that is not blank, without its newline, and then `closed`.
pub fn read_lines(
    source: impl Read + Send + 'static,
    events: SyncSender<Event>,
    event: fn(Vec<u8>) -> Event,
    closed: Event,
) {
    thread::spawn(move || {
        let mut source = BufReader::with_capacity(1 << 16, source);
        loop {
            let mut line = Vec::new();
            match source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => return events.send(closed),
                Ok(length) if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") => {
                    warn(format_args!("dropped a line of over {} MiB", LONGEST_LINE >> 20));
                    let _ = source.skip_until(b'\n');
                }
                Ok(_) if line.trim_ascii().is_empty() => {}
                Ok(_) => {
                    line.pop_if(|last| *last == b'\n');
                    events.send(event(line))?;
                }
            }
        }
    });
}

/// Dropping it closes the stream once all is written.
pub struct Writer {
    lines: Sender<Vec<u8>>,
    /// Disconnects when the thread ends.
    running: Receiver<()>,
}

impl Writer {
    pub fn new(mut sink: impl Write + Send + 'static) -> Self {
        let (lines, queue) = mpsc::channel::<Vec<u8>>();
        let (guard, running) = mpsc::channel();
        thread::spawn(move || {
            let _guard = guard;
            queue.into_iter().try_for_each(|mut line| {
                line.push(b'\n');
                sink.write_all(&line).and_then(|()| sink.flush())
            })
        });
        Self { lines, running }
    }

    /// A reader that has gone shows in [`Writer::is_broken`].
    pub fn send(&self, line: Vec<u8>) {
        let _ = self.lines.send(line);
    }

    pub fn is_broken(&self) -> bool {
        self.running.try_recv() == Err(TryRecvError::Disconnected)
    }

    pub fn finish(self) {
        drop(self.lines);
        let _ = self.running.recv_timeout(FLUSHING_TIME);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let raw = RawValue::from_string(r#""\ud83d \ud83d\ude00 \ude00\\ud83d\n""#.into()).unwrap();
        assert_eq!(value(Some(&raw)), "\u{FFFD} 😀 \u{FFFD}\\ud83d\n");
    }
}
