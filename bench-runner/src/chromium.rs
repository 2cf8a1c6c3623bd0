//! One Chromium, with the same flags, for every tool.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub const LAUNCHER: &str = "chromium";

const QUIET_FLAGS: &str =
    "--disable-background-networking --disable-component-update --disable-sync --no-first-run";
const OFFLINE_FLAG: &str =
    "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'";

pub fn executable() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("AXSNAP_BROWSER") {
        return which::which(&chosen)
            .with_context(|| format!("AXSNAP_BROWSER names {chosen:?}, which cannot be run"));
    }
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
        .iter()
        .find_map(|name| which::which(name).ok())
        .context("no Chromium on PATH: install it, or set AXSNAP_BROWSER")
}

/// Writes a script that starts Chromium with our flags: all tools take a path, few take flags.
pub fn write_launcher(folder: &Path, offline: bool) -> Result<PathBuf> {
    let executable = executable()?;
    let executable = executable.to_string_lossy();
    let executable = shlex::try_quote(&executable)?;
    let is_root = fs::metadata(folder)?.uid() == 0;
    let sandbox = if is_root { "--no-sandbox" } else { "" };
    let network = if offline { OFFLINE_FLAG } else { "" };
    let launcher = folder.join(LAUNCHER);
    let script = format!("#!/bin/sh\nexec {executable} {QUIET_FLAGS} {sandbox} {network} \"$@\"\n");
    fs::write(&launcher, script)?;
    fs::set_permissions(&launcher, fs::Permissions::from_mode(0o700))?;
    Ok(launcher)
}
