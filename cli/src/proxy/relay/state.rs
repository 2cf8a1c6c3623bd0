//! What the relay remembers between messages.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::proxy::call::Call;
use crate::proxy::detail::Lookup;
use crate::proxy::log::Entry;
use crate::proxy::pages::Pages;
use crate::proxy::reply::Place;

/// Starts the id of each request that the proxy makes itself.
pub(super) const OWN_ID: &str = "axsnap-proxy-";

pub enum Output {
    Client(Vec<u8>),
    Upstream(Vec<u8>),
    Log(Entry),
}

/// A request that the server has yet to answer.
pub(super) struct Pending {
    pub(super) id: Value,
    pub(super) purpose: Purpose,
    pub(super) sent: Instant,
}

pub(super) enum Purpose {
    Initialize,
    ListTools,
    Call(Call),
    Refresh(Refresh),
    /// May rightly stay open for ever, as a subscription does.
    Other,
}

/// A snapshot that the proxy asked for, to finish one of the client's calls.
pub(super) struct Refresh {
    pub(super) call: Call,
    pub(super) goal: Goal,
    pub(super) tool: &'static str,
    /// The arguments to try next, last first.
    pub(super) attempts: Vec<Value>,
    /// Those of the attempt under way.
    pub(super) params: Value,
    /// Why the first attempt failed.
    pub(super) complaint: Option<String>,
}

pub(super) enum Goal {
    Detail(Option<Lookup>),
    /// A reply that holds only changes. Those are no base for a diff: the server's own base moves
    /// on calls that send nothing, and a removal at the top level goes unreported.
    Diff {
        result: Value,
        line: Vec<u8>,
        place: Place,
    },
}

pub struct Relay {
    pub(super) pages: Pages,
    pub(super) timeout: Duration,
    pub(super) is_logged: bool,
    pub(super) outputs: Vec<Output>,
    pub(super) pending: Vec<Pending>,
    /// The server's requests that the client has yet to answer, with their methods.
    pub(super) asked: Vec<(Value, String)>,
    /// Requests that timed out, whose late answers the client must not get.
    pub(super) abandoned: Vec<Value>,
    pub(super) last_heard: Instant,
    pub(super) own_requests: u64,
    /// Whether the snapshot that is held came after the last call that could change the page.
    pub(super) is_fresh: bool,
    /// The last `snapshot_detail`, if no other call has come since.
    pub(super) last_lookup: Option<Option<Lookup>>,
}

impl Relay {
    pub fn new(pages: Pages, timeout: Duration, is_logged: bool) -> Self {
        Self {
            pages,
            timeout,
            is_logged,
            outputs: Vec::new(),
            pending: Vec::new(),
            asked: Vec::new(),
            abandoned: Vec::new(),
            last_heard: Instant::now(),
            own_requests: 0,
            is_fresh: false,
            last_lookup: None,
        }
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }
}

impl Pending {
    pub(super) fn client_id(&self) -> &Value {
        match &self.purpose {
            Purpose::Refresh(refresh) => &refresh.call.id,
            _ => &self.id,
        }
    }
}
