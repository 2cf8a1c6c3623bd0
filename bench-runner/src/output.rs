//! Writing result files, and listing input files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Replaces the file in one step, so that an interrupted run never leaves half of it.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| axsnap_browser::replace_file(path, content.as_ref()))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The folder's files with one of those endings, in order. None is an error.
pub fn files_in(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let name = folder.display();
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read the folder {name}"))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let is_wanted =
        |file: &Path| endings.iter().any(|ending| file.to_string_lossy().ends_with(ending));
    files.retain(|file| file.is_file() && is_wanted(file));
    files.sort();
    ensure!(!files.is_empty(), "{name} holds no {} files", endings.join(" or "));
    Ok(files)
}

/// Prints to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
