//! A scratch home and working folder, so that a tool sees none of the user's settings.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{chromium, install};

/// `bench-runner axsnap ...` is the axsnap command.
pub const AXSNAP_SUBCOMMAND: &str = "axsnap";

const NO_TELEMETRY: [(&str, &str); 9] = [
    ("AGENT_BROWSER_NO_VERSION_CHECK", "1"),
    ("ANONYMIZED_TELEMETRY", "false"),
    ("BROWSER_USE_CLOUD_SYNC", "false"),
    ("BROWSER_USE_VERSION_CHECK", "false"),
    ("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1"),
    ("CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS", "1"),
    ("DO_NOT_TRACK", "1"),
    ("NO_UPDATE_NOTIFIER", "1"),
    ("OTEL_SDK_DISABLED", "true"),
];

pub struct Workspace {
    folder: PathBuf,
    browser: PathBuf,
    _removed_when_dropped: Option<TempDir>,
}

impl Workspace {
    pub fn new(offline: bool) -> Result<Self> {
        // A short name, because the paths of the sockets inside are limited to 100 bytes.
        let folder = TempDir::with_prefix("b").context("cannot create a scratch folder")?;
        let browser = chromium::write_launcher(folder.path(), offline)?;
        Ok(Self { folder: folder.path().to_owned(), browser, _removed_when_dropped: Some(folder) })
    }

    /// An offline workspace that outlives this process, and that later ones open the same way.
    pub fn lasting(folder: PathBuf) -> Result<Self> {
        if !folder.exists() {
            std::fs::create_dir(&folder)?;
            chromium::write_launcher(&folder, true)?;
        }
        Ok(Self { browser: folder.join(chromium::LAUNCHER), folder, _removed_when_dropped: None })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The Chromium that the tool must use.
    pub fn browser(&self) -> &Path {
        &self.browser
    }

    /// A command whose environment holds PATH and what is set here, and so no keys or proxies.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_clear().envs(NO_TELEMETRY).env("LANG", "C.UTF-8");
        command.envs(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, self.path())));
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// The axsnap command: a program, or else the one that is built into the runner.
    pub fn axsnap(&self, program: Option<&Path>) -> Result<Command> {
        let mut command = self.command(program.unwrap_or(&std::env::current_exe()?));
        command.args(program.is_none().then_some(AXSNAP_SUBCOMMAND));
        command.env("AXSNAP_BROWSER", self.browser());
        Ok(command)
    }

    pub fn node(&self, script: &Path) -> Result<Command> {
        let mut command = self.command(install::node()?);
        command.env("PATH", install::path_with_node()?).arg(script);
        Ok(command)
    }
}
