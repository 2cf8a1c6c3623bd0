//! Requests on their way to the host, and the answers that came back.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::IdMap;
use super::dom::{DomSnapshot, read_snapshot};
use super::protocol::{self, failure};
use crate::error::{Error, Result};
use crate::input::cdp::{Reply, read_reply};
use crate::limits::Limits;

/// One CDP command for the host to send.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Request {
    /// Names this request in [`PageReader::reply`](super::PageReader::reply). Never reused.
    pub id: u32,
    /// `None` for the tab's own session, else the target id of an out-of-process frame.
    pub target: Option<String>,
    /// The command, such as `Accessibility.getFullAXTree`.
    pub method: &'static str,
    /// Its parameters, always an object.
    pub params: Value,
}

/// Claims the answer to one request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ticket(u32);

/// Large replies are parsed on arrival, while Chromium works on the next.
#[derive(Debug)]
enum Answer {
    Nodes(Box<Reply>),
    Dom(DomSnapshot),
    Json(String),
}

#[derive(Debug, Default)]
pub(super) struct Exchange {
    pub limits: Limits,
    last_id: u32,
    queue: Vec<Request>,
    /// The method of each request that has no answer yet.
    waiting: IdMap<&'static str>,
    answers: IdMap<Result<Answer>>,
}

impl Exchange {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// The side of the exchange that one session sees.
    pub fn calls(&mut self, target: Option<String>) -> Calls<'_> {
        Calls { exchange: self, target }
    }

    /// Hands out what was queued, and forgets the batch before it.
    pub fn next_batch(&mut self) -> Vec<Request> {
        self.answers.clear();
        self.waiting = self.queue.iter().map(|request| (request.id, request.method)).collect();
        std::mem::take(&mut self.queue)
    }

    pub fn reply(&mut self, id: u32, json: &[u8]) {
        if let Some(method) = self.waiting.remove(&id) {
            let answer = self.limits.check_bytes(json.len());
            self.answers.insert(id, answer.and_then(|()| self.parse(method, json)));
        }
    }

    pub fn fail(&mut self, id: u32, message: &str) {
        if let Some(method) = self.waiting.remove(&id) {
            self.answers.insert(id, Err(failure(&format!("{method} failed: {message}"))));
        }
    }

    fn parse(&self, method: &str, json: &[u8]) -> Result<Answer> {
        // Checking first is several times faster than the lossy conversion alone.
        let json = str::from_utf8(json).map_or_else(|_| String::from_utf8_lossy(json), Into::into);
        if method.starts_with("Accessibility.get") {
            return Ok(Answer::Nodes(Box::new(read_reply(&json, &self.limits)?)));
        }
        Ok(match method {
            "DOMSnapshot.captureSnapshot" => Answer::Dom(read_snapshot(&json)?),
            _ => Answer::Json(protocol::result_of(&json)?.into()),
        })
    }
}

pub(super) struct Calls<'a> {
    exchange: &'a mut Exchange,
    target: Option<String>,
}

impl Calls<'_> {
    pub fn limits(&self) -> Limits {
        self.exchange.limits
    }

    pub fn send(&mut self, method: &'static str, params: Value) -> Ticket {
        let id = self.exchange.last_id.wrapping_add(1);
        self.exchange.last_id = id;
        self.exchange.queue.push(Request { id, target: self.target.clone(), method, params });
        Ticket(id)
    }

    pub fn nodes(&mut self, ticket: Ticket) -> Result<Reply> {
        match self.take(ticket)? {
            Answer::Nodes(reply) => Ok(*reply),
            _ => Err(unanswered()),
        }
    }

    pub fn dom(&mut self, ticket: Ticket) -> Result<DomSnapshot> {
        match self.take(ticket)? {
            Answer::Dom(snapshot) => Ok(snapshot),
            _ => Err(unanswered()),
        }
    }

    pub fn json<T: for<'a> Deserialize<'a>>(&mut self, ticket: Ticket) -> Result<T> {
        match self.take(ticket)? {
            Answer::Json(json) => protocol::parse(&json),
            _ => Err(unanswered()),
        }
    }

    fn take(&mut self, ticket: Ticket) -> Result<Answer> {
        self.exchange.answers.remove(&ticket.0).unwrap_or_else(|| Err(unanswered()))
    }
}

fn unanswered() -> Error {
    failure("a request got neither a reply nor a failure")
}
