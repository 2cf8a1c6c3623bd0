//! The crate against real Chromium.

mod launch;
#[path = "../support/mod.rs"]
mod support;
