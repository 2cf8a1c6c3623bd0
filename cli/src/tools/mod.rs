//! The browser tools that `axsnap mcp` and `axsnap browser` both serve.

mod call;
mod delivery;
mod session;
mod settings;
pub mod table;
mod tabs;
mod views;

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::{Mutex, watch};

pub use delivery::Reply;
use session::Session;
pub use settings::Settings;

/// A call as it arrives.
#[derive(Deserialize, Serialize)]
pub struct Invocation {
    pub tool: String,
    pub arguments: Map<String, Value>,
    /// The working folder of a shell command. Such a caller gets pictures as files.
    pub shell_folder: Option<PathBuf>,
}

/// One browser and what has been shown of it. Calls take turns, in the order of their coming.
pub struct Toolbox {
    session: Mutex<Session>,
    closing: watch::Sender<bool>,
}

impl Toolbox {
    /// Checks the settings. The browser starts with the first call that needs it.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.browser_options().validate()?;
        Ok(Self { session: Mutex::new(Session::new(settings)), closing: watch::Sender::new(false) })
    }

    /// Runs a tool. Dropping the future cancels the call and leaves the session usable.
    pub async fn call(&self, invocation: Invocation) -> Reply {
        let mut closing = self.closing.subscribe();
        tokio::select! {
            biased;
            _ = closing.wait_for(|closing| *closing) => Reply::failure("the browser was closed during the call"),
            reply = async { self.session.lock().await.call(invocation).await } => reply,
        }
    }

    /// Whether no browser has been started, and no call is starting one.
    pub fn is_unused(&self) -> bool {
        self.session.try_lock().is_ok_and(|session| !session.has_browser())
    }

    /// Ends the calls that are under way, saves what is to be kept, and closes the browser.
    pub async fn close(&self) -> Result<()> {
        self.closing.send_replace(true);
        self.session.lock().await.close().await
    }
}
