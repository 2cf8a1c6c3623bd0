//! What a tab is loading, as its events tell.

use std::time::Duration;

use serde_json::Value;

use super::messages::Messages;
use super::requests::Requests;
use super::sockets::Sockets;
use crate::notice::Notice;

/// The events that [`Activity::apply`] reads. They need `Page.enable` and `Network.enable`.
pub const EVENTS: &[&str] = &[
    "Network.dataReceived",
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Network.webSocketClosed",
    "Network.webSocketCreated",
    "Network.webSocketFrameReceived",
    "Network.webSocketFrameSent",
    "Network.webSocketHandshakeResponseReceived",
    "Page.domContentEventFired",
    "Page.frameDetached",
    "Page.frameNavigated",
    "Page.frameRequestedNavigation",
    "Page.frameStartedLoading",
    "Page.frameStoppedLoading",
    "Page.windowOpen",
];

/// Kinds of request whose answer can change what a page says.
const AWAITED: [&str; 5] = ["Document", "Stylesheet", "Script", "XHR", "Fetch"];

/// What a tab is loading, and what it has been seen to load without end.
#[derive(Debug, Default)]
pub struct Activity {
    main_frame: String,
    navigating: bool,
    /// The main frame's document has begun, but has not been read to its end.
    pub(super) parsing: bool,
    /// The main frame has not finished loading.
    loading: bool,
    /// When a request or a navigation last began or ended.
    pub(super) last: Option<Duration>,
    /// When the last of [`EVENTS`] came, be it only of an image or a socket.
    last_event: Option<Duration>,
    /// The document has started a worker, a frame or a window, whose timers its own do not show.
    has_helper: bool,
    /// When the main frame's document last arrived.
    pub(super) arrived: Option<Duration>,
    /// The request for the main frame's document.
    document: String,
    /// What is wrong with that document, until it has been told.
    faults: Vec<Notice>,
    /// What the browser said of an invalid field, until it has been told.
    complaint: Option<String>,
    /// Until they are taken.
    pub messages: Messages,
    downloads: Vec<(String, Duration)>,
    requests: Requests,
    sockets: Sockets,
}

impl Activity {
    /// The activity of the tab whose main frame has this id.
    pub fn new(main_frame: impl Into<String>) -> Self {
        Self { main_frame: main_frame.into(), ..Self::default() }
    }

    /// Whether the main frame has asked for a document that has not arrived. Until it does,
    /// Chromium holds back every call to the page.
    pub fn is_navigating(&self) -> bool {
        self.navigating
    }

    /// Says that a document has been asked for, when that event may have been missed.
    pub fn assume_navigation(&mut self) {
        (self.loading, self.navigating) = (true, true);
    }

    /// Says that the document has arrived, when that event may have been missed.
    pub fn assume_document(&mut self, is_loading: bool) {
        (self.loading, self.navigating, self.parsing) = (is_loading, false, false);
    }

    /// Notes that a download is running, or has ended.
    pub fn download(&mut self, id: &str, is_running: bool, now: Duration) {
        self.downloads.retain(|(known, _)| known != id);
        self.downloads.extend(is_running.then(|| (id.to_owned(), now)));
        self.last = Some(now);
    }

    /// Notes that the page has started a worker.
    pub fn add_worker(&mut self) {
        self.has_helper = true;
    }

    /// Whether the document has started a worker, a frame or a window.
    pub fn has_helper(&self) -> bool {
        self.has_helper
    }

    /// Whether nothing outside the page's own thread can be at work on what began at `start`.
    pub(super) fn is_idle(&self, start: Duration) -> bool {
        !self.has_helper && self.last.max(self.last_event).is_none_or(|last| last < start)
    }

    /// Keeps what a look has to tell.
    pub fn note(&mut self, messages: &Messages, complaint: Option<&str>) {
        self.messages.add(messages.clone());
        self.complaint = complaint.map(str::to_owned).or(self.complaint.take());
    }

    /// Takes the notices of an error status, a document that was cut off, and an invalid field.
    pub fn take_faults(&mut self) -> Vec<Notice> {
        self.faults.drain(..).chain(self.complaint.take().map(Notice::InvalidField)).collect()
    }

    /// Takes in an event of the tab's own session, or of one of its frames'.
    pub fn apply(&mut self, method: &str, params: &Value, in_main_session: bool, now: Duration) {
        let text = |key: &str| params[key].as_str().unwrap_or_default();
        let (id, frame) = (text("requestId"), text("frameId"));
        let in_main_frame = frame == self.main_frame;
        if EVENTS.contains(&method) {
            self.last_event = Some(now);
        }
        let is_news = match method {
            // A worker's script has no loader, and its end is told only to the worker.
            "Network.requestWillBeSent"
                if AWAITED.contains(&text("type")) && !text("loaderId").is_empty() =>
            {
                self.send(params, now)
            }
            "Network.responseReceived" | "Network.dataReceived" => {
                let status = params["response"]["status"].as_u64().filter(|&code| code >= 400);
                if let Some(status) = status.filter(|_| id == self.document) {
                    self.faults = vec![Notice::HttpStatus(status)];
                }
                self.requests.answer(id, now)
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let is_cut = text("errorText").starts_with("net::") && params["canceled"] != true;
                if id == self.document && is_cut && !self.navigating {
                    self.faults.push(Notice::CutOff(text("errorText").to_owned()));
                }
                self.requests.end(id, now)
            }
            "Network.webSocketCreated" | "Network.webSocketFrameSent" => {
                return self.sockets.send(id, now);
            }
            "Network.webSocketHandshakeResponseReceived" | "Network.webSocketFrameReceived" => {
                return self.sockets.receive(id, now);
            }
            "Network.webSocketClosed" => return self.sockets.close(id),
            "Page.frameDetached" => return self.requests.end_frame(frame),
            "Page.frameStartedLoading" if in_main_frame => {
                self.loading = true;
                true
            }
            // The page's own list of frames leaves out those in shadow roots.
            "Page.frameStartedLoading" => {
                self.has_helper = true;
                false
            }
            "Page.frameStoppedLoading" if in_main_frame => {
                self.assume_document(false);
                true
            }
            "Page.frameNavigated" if params["frame"]["id"] == self.main_frame => {
                (self.navigating, self.parsing, self.arrived) = (false, true, Some(now));
                self.requests.end_page();
                (self.sockets, self.has_helper) = (Sockets::default(), false);
                true
            }
            "Page.domContentEventFired" if in_main_session => {
                self.parsing = false;
                true
            }
            "Page.frameRequestedNavigation" => in_main_frame || params["reason"] != "reload",
            "Page.windowOpen" => {
                self.has_helper = true;
                true
            }
            _ => false,
        };
        if is_news {
            self.last = Some(now);
        }
    }

    fn send(&mut self, params: &Value, now: Duration) -> bool {
        let text = |key: &str| params[key].as_str().unwrap_or_default();
        let (id, frame) = (text("requestId"), text("frameId"));
        if text("type") == "Document" && frame == self.main_frame {
            (self.navigating, self.document) = (true, id.to_owned());
            self.faults.clear();
            return true;
        }
        if text("type") == "Document" {
            self.requests.load_frame(frame, now);
        }
        let url = params["request"]["url"].as_str().unwrap_or_default();
        self.requests.send(id, url, frame, text("type") == "XHR", now)
    }

    /// Whether something that began since `start` is still under way.
    pub fn is_loading(&self, start: Duration, now: Duration) -> bool {
        self.loading
            || self.downloads.iter().any(|&(_, began)| began >= start)
            || self.requests.are_pending(start, now)
            || self.sockets.are_talking(start, now)
    }

    /// Learns from a wait that ran out, so that the same thing is not waited for after every action.
    pub(super) fn give_up(&mut self, start: Duration, now: Duration) {
        (self.loading, self.parsing) = (false, false);
        self.requests.give_up(start, now);
        self.sockets.give_up(start, now);
    }
}
