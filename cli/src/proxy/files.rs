//! Reads the snapshot files that Playwright links to.
//!
//! A reply quotes the page, so a link counts only if it leads into the server's output folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use axsnap::Limits;
use serde_json::Value;
use url::Url;

const DEFAULT_FOLDER: &str = ".playwright-mcp";

pub struct OutputFolder {
    configured: Option<PathBuf>,
    /// What links are relative to: the client's first root, or else the working directory.
    workspace: PathBuf,
}

impl OutputFolder {
    pub fn new(given: Option<PathBuf>, command: &[OsString]) -> Self {
        let flag = command.iter().enumerate().rev().find_map(|(index, word)| {
            match word.to_str()?.strip_prefix("--output-dir")? {
                "" => command.get(index + 1).map(PathBuf::from),
                rest => rest.strip_prefix('=').map(PathBuf::from),
            }
        });
        let variable = env::var_os("PLAYWRIGHT_MCP_OUTPUT_DIR").filter(|path| !path.is_empty());
        Self { configured: given.or(flag).or(variable.map(PathBuf::from)), workspace: ".".into() }
    }

    /// Takes note of the client's answer to `roots/list`.
    pub fn set_roots(&mut self, result: &Value) {
        let uri = result["roots"][0]["uri"].as_str();
        let root = uri.and_then(|uri| Url::parse(uri).ok()?.to_file_path().ok());
        self.workspace = root.unwrap_or_else(|| ".".into());
    }

    pub fn read(&self, link: &str) -> Result<String> {
        let file =
            self.workspace.join(link).canonicalize().context("the linked file is missing")?;
        ensure!(self.holds(&file), "the linked file is outside the server's output folder");
        let metadata = file.metadata()?;
        let is_readable =
            metadata.is_file() && metadata.len() <= Limits::default().max_bytes as u64;
        ensure!(is_readable, "the link leads to no ordinary file of a size that can be read");
        Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
    }

    fn holds(&self, file: &Path) -> bool {
        // Playwright falls back on the temporary folder when it cannot write to the workspace.
        let defaults = [&self.workspace, &env::temp_dir()].map(|base| base.join(DEFAULT_FOLDER));
        let folders = self.configured.as_ref().map_or(&defaults[..], std::slice::from_ref);
        folders
            .iter()
            .any(|folder| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
    }
}
