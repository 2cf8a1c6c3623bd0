//! Waits for the answer to what an action sent over a WebSocket, as for that to a request.

use std::collections::BTreeMap;
use std::time::Duration;

/// How long a first answer may take.
const ANSWER: Duration = Duration::from_millis(1500);
/// A server streams one answer as several frames, with pauses while it works.
const PAUSE: Duration = Duration::from_millis(350);
const MOST_KEPT: usize = 64;

#[derive(Debug, Default)]
struct Socket {
    sent: Option<Duration>,
    received: Option<Duration>,
    /// It left a message unanswered, so it is not waited for until it answers one.
    is_mute: bool,
    /// It never fell silent, so only its first answer is waited for.
    streams: bool,
}

#[derive(Debug, Default)]
pub(super) struct Sockets(BTreeMap<String, Socket>);

impl Socket {
    /// When the message that has no answer yet was sent.
    fn unanswered(&self) -> Option<Duration> {
        self.sent.filter(|_| self.received < self.sent)
    }

    fn is_talking(&self, start: Duration, now: Duration) -> bool {
        let within = |at: Duration, span| now.saturating_sub(at) < span;
        self.sent >= Some(start)
            && match self.unanswered() {
                Some(sent) => !self.is_mute && within(sent, ANSWER),
                None => !self.streams && self.received.is_some_and(|at| within(at, PAUSE)),
            }
    }
}

impl Sockets {
    /// Notes a frame that was sent, or a socket that is being opened.
    pub fn send(&mut self, id: &str, now: Duration) {
        if self.0.len() < MOST_KEPT || self.0.contains_key(id) {
            let socket = self.0.entry(id.to_owned()).or_default();
            socket.is_mute |= socket.unanswered().is_some_and(|at| now.saturating_sub(at) > ANSWER);
            socket.sent = Some(now);
        }
    }

    pub fn receive(&mut self, id: &str, now: Duration) {
        if let Some(socket) = self.0.get_mut(id) {
            if socket.unanswered().is_some_and(|at| now.saturating_sub(at) < ANSWER) {
                socket.is_mute = false;
            }
            socket.streams &= socket.received.is_some_and(|at| now.saturating_sub(at) < ANSWER);
            socket.received = Some(now);
        }
    }

    pub fn close(&mut self, id: &str) {
        self.0.remove(id);
    }

    /// Whether an answer to something sent since `start` is due or still coming.
    pub fn are_talking(&self, start: Duration, now: Duration) -> bool {
        self.0.values().any(|socket| socket.is_talking(start, now))
    }

    /// Learns from a wait that began at `start` and ran out.
    pub fn give_up(&mut self, start: Duration, now: Duration) {
        for socket in self.0.values_mut().filter(|socket| socket.is_talking(start, now)) {
            (socket.streams, socket.is_mute) = (true, socket.unanswered().is_some());
        }
    }
}
