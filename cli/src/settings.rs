//! The options of `axsnap mcp` and `axsnap browser`.

use std::io;
use std::path::{self, PathBuf};

use axsnap_session::Options;
use clap::{Args, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};

use crate::launch::Launch;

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
    output_dir: Option<PathBuf>,
    /// Allow uploads of the files under this folder; repeat it for more
    #[arg(long, global = true, value_name = "DIR")]
    allow_upload: Vec<PathBuf>,
    /// Allow addresses of this scheme, such as file, beside http and https; repeat it for more
    #[arg(long, global = true, value_name = "SCHEME")]
    allow_scheme: Vec<String>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Deserialize, Serialize)]
enum Delivery {
    /// In the reply
    Inline,
    /// In a file that the reply names
    File,
}

impl Settings {
    pub fn options(&self) -> Options {
        let mut options = self.launch.session_options();
        options.max_tokens = self.max_tokens;
        options.format = self.format.as_deref().and_then(|name| name.parse().ok());
        if self.delivery == Some(Delivery::File) {
            options.delivery = axsnap_session::Delivery::File;
        }
        options.output_dir = self.output_dir.clone();
        options.allow_upload = self.allow_upload.clone();
        options.allow_scheme = self.allow_scheme.clone();
        options
    }

    /// The same settings for a process that may work in another folder.
    pub fn anchored(mut self) -> io::Result<Self> {
        for path in self.launch.paths().chain(&mut self.output_dir).chain(&mut self.allow_upload) {
            *path = path::absolute(&*path)?;
        }
        Ok(self)
    }
}
