//! Where results and messages go, without panics.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Prints a result and a line break. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn result(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a result to a file. A failure leaves the old file whole.
pub(crate) fn to_file(path: &Path, content: &[u8]) -> Result<()> {
    axsnap_browser::replace_file(path, content)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Prints a line on standard error.
pub(crate) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
