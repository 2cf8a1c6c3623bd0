//! A launched or attached browser.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::cdp::{BROWSER, Transport, browser_gone};
use crate::error::{Error, ErrorKind, Result};
use crate::guard::Guard;
use crate::launch::Process;
use crate::link::Link;
use crate::options::BrowserOptions;
use crate::storage;
use crate::tab::Tab;

/// A cold start on a busy machine can take longer than any call should.
const SHORTEST_START_LIMIT: Duration = Duration::from_secs(30);
const EXIT_LIMIT: Duration = Duration::from_secs(10);

/// A running Chromium, Chrome or Edge.
///
/// Dropping one that was launched ends its processes and removes its temporary profile. On Unix
/// so does the death of this process, by any signal. One that was attached to keeps running.
#[derive(Debug)]
pub struct Browser {
    pub(crate) link: Arc<Link>,
    task: JoinHandle<()>,
    process: Option<Process>,
}

impl Browser {
    /// Launches a browser, or attaches to the one at [`BrowserOptions::cdp`].
    pub async fn start(options: BrowserOptions) -> Result<Self> {
        let limit = options.timeout.max(SHORTEST_START_LIMIT);
        timeout(limit, Self::connect(options)).await.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Launch,
                format!("the browser did not start within {limit:?}"),
            ))
        })
    }

    async fn connect(options: BrowserOptions) -> Result<Self> {
        let guard = Guard::new(&options)?;
        let (process, transport) = match &options.cdp {
            None => Process::launch(&options).await.map(|(process, pipe)| (Some(process), pipe))?,
            Some(address) => {
                let socket = Transport::connect(address).await.map_err(|error| {
                    let advice = "start the browser with --remote-debugging-port";
                    let message = format!("cannot attach to {address}: {error}; {advice}");
                    Error::new(ErrorKind::Launch, message)
                })?;
                (None, socket)
            }
        };
        let (link, task) = Link::open(transport, options, guard);
        let browser = Self { link, task, process };
        match (browser.set_up().await, &browser.process) {
            (Ok(()), _) => {}
            (Err(error), Some(process)) => return Err(process.failure(&error)),
            (Err(error), None) => return Err(error),
        }
        if let Some(file) = &browser.link.options.storage {
            storage::load(&browser, file).await?;
        }
        Ok(browser)
    }

    async fn set_up(&self) -> Result<()> {
        let call = |method, params| self.link.connection.send(BROWSER, method, params).reply();
        if self.link.guard.restricts_origins() {
            call("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] })).await?;
        }
        if self.process.is_some() {
            let deny = json!({ "behavior": "deny", "eventsEnabled": true });
            call("Browser.setDownloadBehavior", deny).await?;
        }
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true,
            "filter": [{ "type": "page" }] });
        call("Target.setAutoAttach", attach).await.map(drop)
    }

    /// Opens a blank tab.
    pub async fn open_tab(&self) -> Result<Tab> {
        let created =
            self.link.call("Target.createTarget", json!({ "url": "about:blank" })).await?;
        let attached = self.link.until(|state| {
            let tab = state.tabs.iter().find(|tab| created["targetId"] == tab.id);
            tab.map(|tab| Ok(Tab::new(&self.link, tab)))
                .or(state.closed.then(|| Err(browser_gone())))
        });
        let tab = self.link.in_time("the new tab", attached).await?;
        // A navigation can overtake the tab's set-up, and its events are then lost. What is wrong
        // with a tab that does not answer is for its next call to say.
        tab.call("Page.enable", json!({})).await.ok();
        Ok(tab)
    }

    /// The open tabs, pop-ups included, oldest first.
    pub fn tabs(&self) -> Vec<Tab> {
        self.link.state.borrow().tabs.iter().map(|tab| Tab::new(&self.link, tab)).collect()
    }

    /// Whether the browser is still there.
    pub fn is_running(&self) -> bool {
        !self.link.state.borrow().closed
    }

    /// Takes the lines that tell what no snapshot shows, such as an alert or a blocked pop-up.
    pub fn take_notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        self.link.state.send_modify(|state| notices = state.take_notices());
        notices
    }

    /// Saves what is to be kept, then ends a launched browser or leaves an attached one.
    pub async fn close(mut self) -> Result<()> {
        let saved = match &self.link.options.storage {
            Some(file) => storage::save(&self, file).await,
            None => Ok(()),
        };
        if let Some(process) = &mut self.process
            && self.link.options.profile.is_some()
        {
            self.link.connection.send(BROWSER, "Browser.close", json!({}));
            timeout(EXIT_LIMIT, process.exited()).await.ok();
        }
        saved
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.task.abort();
        self.link.close();
    }
}
