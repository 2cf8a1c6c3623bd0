//! The commands that drive a browser, through the real binary and real Chromium.

mod actions;
mod cases;
mod client;
mod forms;
mod guards;
#[cfg(target_os = "linux")]
mod launching;
mod logins;
#[cfg(target_os = "linux")]
mod recovery;
mod refs;
mod replies;
mod seeing;
mod sessions;
mod shell;
#[path = "../../../../browser/tests/support/site.rs"]
mod site;
mod sources;
mod steps;
mod tabs;
