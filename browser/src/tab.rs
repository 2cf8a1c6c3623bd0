//! A tab, and calls to its page.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::cdp::{self, Pending};
use crate::error::{Error, ErrorKind, Result};
use crate::link::Link;
use crate::state::TabState;

/// A tab or a pop-up of a [`Browser`](crate::Browser).
#[derive(Debug)]
pub struct Tab {
    pub(crate) link: Arc<Link>,
    pub(crate) id: String,
    pub(crate) session: String,
}

impl Tab {
    pub(crate) fn new(link: &Arc<Link>, state: &TabState) -> Self {
        Self { link: Arc::clone(link), id: state.id.clone(), session: state.session.clone() }
    }

    /// Makes a DevTools call in this tab, and returns the bytes of the reply's `result`.
    pub async fn call(&self, method: &str, params: Value) -> Result<Vec<u8>> {
        self.reply(self.link.connection.send(&self.session, method, params)).await
    }

    /// Waits for a reply, unless the tab crashes, closes or opens a dialog first.
    pub(crate) async fn reply(&self, pending: Pending) -> Result<Vec<u8>> {
        let reply = async {
            tokio::select! {
                biased;
                obstacle = self.link.until(|state| state.obstacle(&self.id)) => Err(obstacle),
                reply = pending.reply() => reply,
            }
        };
        self.link.in_time("the page", reply).await
    }

    /// Loads an address.
    pub async fn navigate(&self, url: &str) -> Result<()> {
        let url = self.link.guard.destination(url)?;
        let reply: Value =
            cdp::parse(&self.call("Page.navigate", json!({ "url": url.as_str() })).await?)?;
        if let Some(fault) = reply["errorText"].as_str() {
            return Err(Error::new(ErrorKind::Navigation, format!("cannot load {url}: {fault}")));
        }
        let loaded = self.link.until(|state| match state.tab(&self.id) {
            Ok(tab) => (!tab.activity.loading).then_some(Ok(())),
            Err(gone) => Some(Err(gone)),
        });
        self.link.in_time("the page", loaded).await
    }

    /// Closes the tab, without asking the page.
    pub async fn close(&self) -> Result<()> {
        self.link.call("Target.closeTarget", json!({ "targetId": self.id })).await?;
        let closed = self.link.until(|state| {
            (state.closed || state.tabs.iter().all(|tab| tab.id != self.id)).then_some(Ok(()))
        });
        self.link.in_time("the browser", closed).await
    }
}
