//! The crate against real Chromium.

mod input;
mod launch;
#[path = "../support/mod.rs"]
mod support;
mod unreadable;
