//! The crate against real Chromium.

mod fill;
mod input;
mod launch;
mod pointer;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod unreadable;
