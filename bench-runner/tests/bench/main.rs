//! Runs the real `bench-runner`, in real Chromium and without peers.
//!
//! A debug build takes seconds to load its tokenizers, so each run checks all that it can.

// Tests start in the order of their names, and this one takes longest.
mod all_tasks;
mod bad_input;
mod engine;
mod four_way;
mod model;
mod scripted_model;
mod stored;
mod support;
mod trial;
