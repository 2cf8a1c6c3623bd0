//! Warnings, and `--log`: a line of JSON for each tool call, with counts and never page text.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use axsnap::{Encoding, count_tokens};
use serde_json::json;

const FORMAT_VERSION: u32 = 1;

pub struct Entry {
    pub tool: String,
    /// The kind of view that was sent, or `verbatim`.
    pub view: &'static str,
    /// What a model would read. It is counted only after the reply is on its way.
    pub before: String,
    pub after: String,
    /// Spent in the proxy.
    pub elapsed: Duration,
}

pub struct Log(File);

impl Log {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        file.map(Self).with_context(|| format!("cannot open the log {}", path.display()))
    }

    /// A full disk is no reason to stop browsing.
    pub fn write(&mut self, entry: &Entry) {
        let tokens = |text| count_tokens(text, Encoding::O200k).ok();
        let line = json!({
            "version": FORMAT_VERSION,
            "tool": entry.tool,
            "view": entry.view,
            "tokensBefore": tokens(&entry.before),
            "tokensAfter": tokens(&entry.after),
            "microseconds": entry.elapsed.as_micros(),
        });
        if let Err(error) = self.0.write_all(format!("{line}\n").as_bytes()) {
            warn(format_args!("cannot write the log: {error}"));
        }
    }
}

pub fn warn(message: impl std::fmt::Display) {
    crate::print::note(&format!("axsnap proxy: {message}"));
}
