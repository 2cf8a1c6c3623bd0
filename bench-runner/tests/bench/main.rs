//! Runs the real `bench-runner`, in real Chromium and without peers.
//!
//! A debug build takes seconds to load its tokenizers, so each run checks all that it can.

mod bad_input;
mod engine;
mod four_way;
mod model;
mod scripted_model;
mod stored;
mod support;
mod tasks;
mod trial;
