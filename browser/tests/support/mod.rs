//! What the tests in real Chromium share.

mod site;

use std::time::Duration;

use axsnap_browser::BrowserOptions;
pub use site::*;

/// Options for a test's browser, patient enough for a loaded machine.
pub fn options() -> BrowserOptions {
    BrowserOptions::default().arg(OFFLINE).timeout(Duration::from_secs(90))
}
