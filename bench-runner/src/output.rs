//! Writing result files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces the file in one step, so that an interrupted run never leaves half of it.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let partial = path.with_extension("partial");
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&partial, content))
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
