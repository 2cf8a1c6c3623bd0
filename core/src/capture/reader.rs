//! The object that hosts carry requests for.

use std::time::Duration;

use serde::Deserialize;

use super::IdSet;
use super::exchange::{Exchange, Request, Ticket};
use super::frame::SMALLEST_SKETCHED;
use super::join::{FrameRoute, Routes, Sessions, join, remote_frames};
use super::protocol::failure;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::snapshot::Snapshot;
use crate::stored;
use crate::tree::{Flags, Tree};

/// A page can navigate while it is being read.
const MOST_TRIES: u8 = 3;
const LONGEST_FRAME_WAIT: Duration = Duration::from_secs(5);

/// How a [`PageReader`] reads.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReaderOptions {
    /// The largest page that is accepted.
    pub limits: Limits,
    /// Whether to watch the page, so that later reads fetch only what changed. On by default.
    /// A single read is quicker without.
    pub incremental: bool,
}

impl Default for ReaderOptions {
    fn default() -> Self {
        Self { limits: Limits::default(), incremental: true }
    }
}

impl ReaderOptions {
    /// Sets the largest page that is accepted.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets whether later reads fetch only what changed.
    #[must_use]
    pub fn incremental(self, incremental: bool) -> Self {
        Self { incremental, ..self }
    }
}

/// Reads one live tab, with its frames and the hints that only the DOM has. It does no I/O: the
/// host sends its [`Request`]s over CDP and hands back the replies.
///
/// Keep one reader, and the same CDP sessions, for the life of the tab.
///
/// ```no_run
/// # use axsnap::{PageReader, ReaderOptions, Request};
/// # fn send(_: &Request) -> Result<Vec<u8>, String> { Ok(Vec::new()) }
/// let mut reader = PageReader::new(ReaderOptions::default());
/// reader.start();
/// while let batch @ [_, ..] = reader.requests().as_slice() {
///     for request in batch {
///         match send(request) {
///             Ok(json) => reader.reply(request.id, &json),
///             Err(message) => reader.fail(request.id, &message),
///         }
///     }
/// }
/// let page = reader.finish()?;
/// # Ok::<(), axsnap::Error>(())
/// ```
#[derive(Debug)]
pub struct PageReader {
    is_incremental: bool,
    exchange: Exchange,
    sessions: Sessions,
    /// The targets that this read has reached, and those that it is still reading.
    reached: IdSet<Option<String>>,
    busy: Vec<Option<String>>,
    routes: Routes,
    tries: u8,
    /// Stands while no session changes.
    snapshot: Option<Snapshot>,
    /// The request for the rest of a sketch.
    rest: Option<Ticket>,
}

impl PageReader {
    /// A reader that has read nothing yet.
    pub fn new(options: ReaderOptions) -> Self {
        Self {
            is_incremental: options.incremental,
            exchange: Exchange::new(options.limits),
            sessions: Sessions::default(),
            reached: IdSet::default(),
            busy: Vec::new(),
            routes: Routes::default(),
            tries: 0,
            snapshot: None,
            rest: None,
        }
    }

    /// Begins a read. An unfinished one is abandoned, and its late replies are ignored.
    pub fn start(&mut self) {
        self.tries = 0;
        self.try_once();
    }

    /// After [`start`](Self::start), lets the read give a sketch of a new and very large page. A
    /// sketch is good only for a first view. The page has at most `nodes` DOM nodes.
    #[doc(hidden)]
    pub fn allow_sketch(&mut self, nodes: usize) {
        if let Some(session) = self.sessions.get_mut(&None) {
            session.may_sketch = nodes >= SMALLEST_SKETCHED;
        }
    }

    /// If the last read gave a sketch, the request whose reply [`fill_in`](Self::fill_in) needs.
    #[doc(hidden)]
    pub fn ask_for_rest(&mut self) -> Option<Request> {
        let root = self.sessions.get(&None)?.frames.first().filter(|_| self.busy.is_empty())?;
        self.rest = Some(root.ask_for_rest(&mut self.exchange.calls(None))?);
        self.exchange.next_batch().pop()
    }

    /// The whole page as it was when it was sketched. Without this, the next read starts afresh.
    #[doc(hidden)]
    pub fn fill_in(&mut self) -> Option<Snapshot> {
        let root = self.sessions.get_mut(&None)?.frames.first_mut()?;
        root.fill_in(self.rest.take()?, &mut self.exchange.calls(None))?;
        self.snapshot = None;
        let mut tree = self.join().ok()?;
        tree.nodes[0].flags |= Flags::FILLED_IN;
        Some(self.distill(tree))
    }

    /// After a read, begins another if that one failed and may not again. False if not.
    #[doc(hidden)]
    pub fn retry(&mut self) -> bool {
        let has_failed =
            self.conclude().is_err_and(|error| error.kind() == ErrorKind::CaptureFailed);
        let is_worth_it = has_failed && self.tries < MOST_TRIES;
        if is_worth_it {
            self.try_once();
        }
        is_worth_it
    }

    /// How long to wait for a frame of another process, which must not hang the page.
    #[doc(hidden)]
    pub fn frame_limit(timeout: Duration) -> Duration {
        LONGEST_FRAME_WAIT.min(timeout / 4)
    }

    fn try_once(&mut self) {
        self.tries += 1;
        self.reached.clear();
        self.busy = self.reach(None).into_iter().collect();
    }

    /// The next batch of requests, or none when the read is complete.
    ///
    /// Send them in order, without waiting in between. One that has had neither a
    /// [`reply`](Self::reply) nor a [`fail`](Self::fail) by the next call counts as failed.
    pub fn requests(&mut self) -> Vec<Request> {
        let mut waiting = std::mem::take(&mut self.busy);
        while let Some(target) = waiting.pop() {
            let Some(session) = self.sessions.get_mut(&target) else { continue };
            if session.advance(&mut self.exchange.calls(target.clone())) {
                self.busy.push(target);
            } else {
                let remote = remote_frames(session);
                waiting.extend(remote.into_iter().filter_map(|frame| self.reach(Some(frame))));
            }
        }
        self.exchange.next_batch()
    }

    /// Takes the reply to a request: CDP's `result` object, or the whole message.
    pub fn reply(&mut self, id: u32, json: &[u8]) {
        self.exchange.reply(id, json);
    }

    /// Takes note that a request failed. That is routine, and the read goes on: frames come and go.
    pub fn fail(&mut self, id: u32, message: &str) {
        self.exchange.fail(id, message);
    }

    /// The page, as of the completed read. Frames that could not be read are marked in it.
    ///
    /// Fails with [`ErrorKind::CaptureFailed`] if the main document could not be read.
    pub fn finish(&mut self) -> Result<Snapshot> {
        self.conclude()?;
        if let Some(snapshot) = &self.snapshot {
            return Ok(snapshot.clone());
        }
        let tree = self.join()?;
        Ok(self.distill(tree))
    }

    fn distill(&mut self, tree: Tree) -> Snapshot {
        let broken = self.sessions.values().flat_map(|it| &it.broken).map(String::as_str).collect();
        self.snapshot.insert(Snapshot::from_tree(tree).with_broken_pictures(&broken)).clone()
    }

    /// The completed read as a capture file, which [`Snapshot::parse`] opens. It holds no secrets.
    pub fn capture(&mut self) -> Result<Vec<u8>> {
        self.conclude()?;
        Ok(stored::capture::write(self.join()?))
    }

    /// How to reach a frame of the page that was last finished, given an element's frame id.
    pub fn frame(&self, frame_id: &str) -> Option<FrameRoute> {
        self.routes.get(frame_id)
    }

    /// Starts a target's session, unless this read already has.
    fn reach(&mut self, target: Option<String>) -> Option<Option<String>> {
        self.reached.insert(target.clone()).then(|| {
            self.sessions.entry(target.clone()).or_default().start(self.is_incremental);
            target
        })
    }

    /// Checks that the read succeeded, and drops what it has made out of date.
    fn conclude(&mut self) -> Result<()> {
        if self.reached.is_empty() || !self.busy.is_empty() {
            return Err(failure(
                "no read is complete; call start, then answer requests until none are left",
            ));
        }
        self.sessions.retain(|target, _| self.reached.contains(target));
        for session in self.sessions.values_mut() {
            if std::mem::take(&mut session.is_changed) {
                self.snapshot = None;
            }
        }
        match self.sessions.get(&None).and_then(|session| session.error.as_ref()) {
            Some(error) if error.kind() == ErrorKind::LimitExceeded => Err(error.clone()),
            Some(error) => Err(unreadable(error)),
            None => Ok(()),
        }
    }

    fn join(&mut self) -> Result<Tree> {
        let (tree, routes) = join(&self.sessions, &self.exchange.limits)?;
        self.routes = routes;
        Ok(tree)
    }
}

fn unreadable(cause: &Error) -> Error {
    failure(&format!("the page could not be read ({cause}); check that its tab is open, and retry"))
}
