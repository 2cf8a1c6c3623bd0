//! Runs the real `bench-runner`, in real Chromium and without peers.

mod engine;
mod four_way;
mod support;
