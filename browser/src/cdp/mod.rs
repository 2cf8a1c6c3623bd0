//! The DevTools protocol: calls, their replies, and events.

pub(crate) mod attach;
mod message;
mod transport;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::error::{Error, ErrorKind, Result};
use message::Message;
pub(crate) use message::{Event, parse, unreadable};
pub(crate) use transport::Transport;

/// The session of the browser itself, as opposed to that of a tab or a frame.
pub(crate) const BROWSER: &str = "";

/// The sending half of a connection.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    calls: Arc<Mutex<Calls>>,
}

#[derive(Debug, Default)]
struct Calls {
    last_id: u32,
    waiting: HashMap<u32, Waiter>,
    closed: bool,
    /// The first ping since the browser last said anything.
    pinged: Option<Instant>,
    inputs_sent: u64,
}

#[derive(Debug)]
struct Waiter {
    session: String,
    reply: oneshot::Sender<std::result::Result<Vec<u8>, String>>,
}

/// A call that has been sent. Dropping it discards the reply.
#[derive(Debug)]
pub(crate) struct Pending {
    id: u32,
    connection: Connection,
    reply: oneshot::Receiver<std::result::Result<Vec<u8>, String>>,
}

impl Connection {
    /// A connection, and the messages that it wants written.
    pub(crate) fn new() -> (Self, mpsc::UnboundedReceiver<String>) {
        let (outgoing, queue) = mpsc::unbounded_channel();
        (Self { outgoing, calls: Arc::default() }, queue)
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a call at once, so that calls reach the browser in the order of their making.
    pub(crate) fn send(&self, session: &str, method: &str, params: impl Serialize) -> Pending {
        let (sender, reply) = oneshot::channel();
        let mut calls = self.calls();
        // Chromium takes ids for signed 32-bit numbers.
        calls.last_id = calls.last_id % i32::MAX.unsigned_abs() + 1;
        let id = calls.last_id;
        let mut call = serde_json::json!({ "id": id, "method": method, "params": params });
        calls.inputs_sent += u64::from(is_input(&call));
        if session != BROWSER {
            call["sessionId"] = Value::from(session);
        }
        if !calls.closed && self.outgoing.send(call.to_string()).is_ok() {
            calls.waiting.insert(id, Waiter { session: session.to_owned(), reply: sender });
        }
        Pending { id, connection: self.clone(), reply }
    }

    pub(crate) fn last_call(&self) -> u32 {
        self.calls().last_id
    }

    pub(crate) fn inputs_sent(&self) -> u64 {
        self.calls().inputs_sent
    }

    /// Sends a call that a running browser answers at once. Also says for how long earlier ones
    /// have gone unanswered.
    pub(crate) fn ping(&self) -> (Pending, Duration) {
        let silence = self.calls().pinged.get_or_insert_with(Instant::now).elapsed();
        (self.send(BROWSER, "Browser.getVersion", serde_json::json!({})), silence)
    }

    /// Hands a reply to its caller, or returns an event.
    pub(crate) fn receive(&self, bytes: Vec<u8>) -> Option<Event> {
        self.calls().pinged = None;
        match Message::read(bytes)? {
            Message::Event(event) => Some(event),
            Message::Reply { id, result } => {
                let waiter = self.calls().waiting.remove(&id)?;
                waiter.reply.send(result).ok();
                None
            }
        }
    }

    /// Fails the calls to a session that has ended, which Chromium leaves unanswered.
    pub(crate) fn end_session(&self, session: &str) {
        for (_, waiter) in self.calls().waiting.extract_if(|_, waiter| waiter.session == session) {
            waiter.reply.send(Err("the frame is gone".to_owned())).ok();
        }
    }

    /// Fails all calls, present and future.
    pub(crate) fn close(&self) {
        let mut calls = self.calls();
        calls.closed = true;
        calls.waiting.clear();
    }
}

impl Pending {
    /// The bytes of the reply's `result`.
    pub(crate) async fn reply(mut self) -> Result<Vec<u8>> {
        match (&mut self.reply).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(message)) => {
                Err(Error::new(ErrorKind::Protocol, format!("the browser refused: {message}")))
            }
            Err(_) => Err(browser_gone()),
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.connection.calls().waiting.remove(&self.id);
    }
}

/// Whether a page may act on the call as on a person's input. Moving the pointer does not count.
fn is_input(call: &Value) -> bool {
    match call["method"].as_str().unwrap_or_default() {
        "Input.dispatchMouseEvent" => call["params"]["type"] == "mousePressed",
        "DOM.setFileInputFiles" | "Page.handleJavaScriptDialog" => true,
        method => method.starts_with("Input.dispatch") || method == "Input.insertText",
    }
}

pub(crate) fn browser_gone() -> Error {
    Error::new(ErrorKind::Gone, "the browser crashed or was closed")
}

#[cfg(test)]
mod tests {
    use super::Connection;

    #[test]
    fn a_silence_runs_from_the_first_ping_until_any_message() {
        let (connection, _written) = Connection::new();
        drop(connection.ping());
        let first = connection.calls().pinged;
        drop(connection.ping());
        assert!(first.is_some() && connection.calls().pinged == first);
        connection.receive(br#"{"id":1,"result":{}}"#.to_vec());
        assert_eq!(connection.calls().pinged, None);
    }
}
