//! The options of `axsnap mcp` and `axsnap browser`.

use std::io;
use std::path::{self, PathBuf};

use axsnap::Format;
use axsnap_browser::BrowserOptions;
use clap::{Args, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};

use crate::launch::Launch;

const DEFAULT_BUDGET: u32 = 4000;
const SMALLEST_BUDGET: i64 = 100;

#[derive(Args, Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Settings {
    /// The most tokens in a reply [default: 4000]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(SMALLEST_BUDGET..))]
    max_tokens: Option<u32>,
    /// How pages are written [default: compact]
    #[arg(long, global = true, value_parser = ["compact", "aria", "json", "xml"])]
    format: Option<String>,
    /// Where views go [default: inline]
    #[arg(long, global = true)]
    delivery: Option<Delivery>,
    /// The folder for views and pictures [default: a temporary one, removed at the end]
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) output_dir: Option<PathBuf>,
    /// Allow uploads of the files under this folder; repeat it for more
    #[arg(long, global = true, value_name = "DIR")]
    allow_upload: Vec<PathBuf>,
    /// Allow addresses of this scheme, such as file, beside http and https; repeat it for more
    #[arg(long, global = true, value_name = "SCHEME")]
    allow_scheme: Vec<String>,
    #[command(flatten)]
    pub(super) launch: Launch,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Deserialize, Serialize)]
enum Delivery {
    /// In the reply
    Inline,
    /// In a file that the reply names
    File,
}

impl Settings {
    pub(super) fn budget(&self) -> usize {
        self.max_tokens.unwrap_or(DEFAULT_BUDGET) as usize
    }

    pub(super) fn format(&self) -> Format {
        self.format.as_deref().and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    pub(super) fn delivers_files(&self) -> bool {
        self.delivery == Some(Delivery::File)
    }

    pub(super) fn browser_options(&self) -> BrowserOptions {
        let options =
            self.allow_upload.iter().fold(self.launch.options(), BrowserOptions::allow_upload);
        self.allow_scheme.iter().fold(options, BrowserOptions::allow_scheme)
    }

    /// The same settings for a process that may work in another folder.
    pub fn anchored(mut self) -> io::Result<Self> {
        for path in self.launch.paths().chain(&mut self.output_dir).chain(&mut self.allow_upload) {
            *path = path::absolute(&*path)?;
        }
        Ok(self)
    }
}
