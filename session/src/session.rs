//! The door to the tools: calls take turns, and each ends in a reply.

use std::fmt;

use serde_json::Value;
use tokio::sync::{Mutex, watch};

use crate::delivery::{Courier, Reply};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{CallOptions, Options};
use crate::tool::{Catalog, Definition, Step};
use crate::tools::TOOLS;
use crate::visit::Visit;

/// One browser and what has been shown of it. Calls take turns, in the order of their coming.
pub struct Session {
    catalog: Catalog,
    state: Mutex<(Visit, Courier)>,
    closing: watch::Sender<bool>,
}

impl Session {
    /// Checks the options. The browser starts with the first call that needs it.
    pub fn new(options: Options) -> Result<Self> {
        options.validate()?;
        let courier = Courier::new(&options);
        let visit = Visit::new(&options, courier.view_budget());
        Ok(Self {
            catalog: Catalog::new(TOOLS),
            state: Mutex::new((visit, courier)),
            closing: watch::Sender::new(false),
        })
    }

    /// The tools to offer to a model.
    pub fn tools(&self) -> impl Iterator<Item = &'static Definition> {
        self.catalog.listed()
    }

    /// Starts the browser now, so that a failure to launch it comes here.
    pub async fn start(&self) -> Result<()> {
        self.state.lock().await.0.tabs.start().await
    }

    /// Runs a tool on an object of arguments. Its name may have MCP's prefix `browser_`. Dropping
    /// the future cancels the call and leaves the session usable.
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.call_with(tool, arguments, &CallOptions::default()).await
    }

    /// As [`Session::call`], with options for this call alone.
    pub async fn call_with(&self, tool: &str, arguments: Value, options: &CallOptions) -> Reply {
        let mut closing = self.closing.subscribe();
        tokio::select! {
            biased;
            _ = closing.wait_for(|closing| *closing) => {
                Error::new(ErrorKind::Closed, "the browser was closed during the call").into()
            }
            reply = self.answer(self.catalog.step(tool, arguments), options) => reply,
        }
    }

    async fn answer(&self, step: Result<Step>, options: &CallOptions) -> Reply {
        let (visit, courier) = &mut *self.state.lock().await;
        visit.tabs.work_in(options.folder.clone());
        let output = async { step?.answer(visit).await }.await;
        let notices = visit.take_notices();
        output
            .and_then(|output| courier.deliver(output, &notices, options.pictures_as_files))
            .unwrap_or_else(|error| courier.failure(&error, &notices))
    }

    /// Whether no browser has been started, and no call is starting one.
    pub fn is_unused(&self) -> bool {
        self.state.try_lock().is_ok_and(|state| !state.0.tabs.has_started())
    }

    /// Ends the calls that are under way, saves what is to be kept, and closes the browser.
    pub async fn close(&self) -> Result<()> {
        self.closing.send_replace(true);
        let (visit, courier) = &mut *self.state.lock().await;
        courier.remove_temporary_files();
        visit.tabs.close().await
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
