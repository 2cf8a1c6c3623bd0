//! Drives Chromium over the DevTools protocol: launches or attaches, captures pages, and acts on
//! their elements with real input events.

mod browser;
mod cdp;
mod error;
mod guard;
mod launch;
mod link;
mod options;
mod state;
mod tab;
mod text;

pub use browser::Browser;
pub use error::{Error, ErrorKind, Result};
pub use options::BrowserOptions;
pub use tab::Tab;
