//! What a tab is loading.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Kinds of request whose answer can change what a page says.
const AWAITED: [&str; 5] = ["Document", "Stylesheet", "Script", "XHR", "Fetch"];

/// An answer that has paused this long is a stream, or a body that the page never reads.
const STALLED: Duration = Duration::from_millis(500);

/// Requests that never end are forgotten after this long.
const FORGOTTEN: Duration = Duration::from_secs(120);

#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// The main frame has asked for a document that has not arrived. Until it does, Chromium holds
    /// back every call to the page.
    pub(crate) navigating: bool,
    /// The main frame's document has begun, but has not been read to its end.
    pub(crate) parsing: bool,
    /// The main frame has not finished loading.
    pub(crate) loading: bool,
    /// The HTTP status of the main frame's document, until it has been reported.
    pub(crate) status: Option<u64>,
    /// When a request or a navigation last began or ended.
    pub(crate) last: Option<Instant>,
    requests: HashMap<String, Request>,
}

#[derive(Debug)]
struct Request {
    frame: String,
    sent: Instant,
    answered: Option<Instant>,
}

impl Activity {
    /// Whether a request sent since then is still under way. Older ones are long polls.
    pub(crate) fn has_requests_since(&self, start: Instant) -> bool {
        self.requests.values().any(|request| {
            request.sent >= start && request.answered.is_none_or(|at| at.elapsed() < STALLED)
        })
    }

    pub(super) fn apply(
        &mut self,
        method: &str,
        params: &Value,
        main_frame: &str,
        in_main_session: bool,
    ) {
        let text = |key: &str| params[key].as_str().unwrap_or_default();
        let in_main_frame = text("frameId") == main_frame;
        let now = Instant::now();
        match method {
            // A worker's script has no loader, and its end is told only to the worker.
            "Network.requestWillBeSent"
                if AWAITED.contains(&text("type")) && !text("loaderId").is_empty() =>
            {
                self.requests.retain(|_, request| now - request.sent < FORGOTTEN);
                let request = Request { frame: text("frameId").into(), sent: now, answered: None };
                self.requests.insert(text("requestId").into(), request);
                self.navigating |= in_main_frame && text("type") == "Document";
            }
            "Network.responseReceived" | "Network.dataReceived" => {
                if in_main_frame && text("type") == "Document" {
                    self.status = params["response"]["status"].as_u64();
                }
                let Some(request) = self.requests.get_mut(text("requestId")) else { return };
                request.answered = Some(now);
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                if self.requests.remove(text("requestId")).is_none() {
                    return;
                }
            }
            "Page.frameDetached" => self.requests.retain(|_, r| r.frame != text("frameId")),
            "Page.frameStartedLoading" if in_main_frame => self.loading = true,
            "Page.frameStoppedLoading" if in_main_frame => {
                (self.loading, self.navigating, self.parsing) = (false, false, false);
            }
            "Page.frameNavigated" if params["frame"]["id"] == main_frame => {
                (self.navigating, self.parsing) = (false, true);
                self.requests.clear();
            }
            "Page.domContentEventFired" if in_main_session => self.parsing = false,
            "Page.frameRequestedNavigation" | "Page.windowOpen" => {}
            _ => return,
        }
        self.last = Some(now);
    }
}
