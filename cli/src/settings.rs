//! The options of `axsnap mcp` and `axsnap browser`.

use std::io;
use std::path::{self, PathBuf};

use axsnap_session::{CallOptions, Options};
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
    #[arg(long, global = true, value_parser = ["compact", "aria", "json", "xml", "markdown"])]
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
    /// Allow downloads, into this folder
    #[arg(long, global = true, value_name = "DIR")]
    allow_download: Option<PathBuf>,
    /// Allow evaluate, which runs the agent's scripts in pages
    #[arg(long, global = true)]
    allow_script: bool,
    /// A dotenv file, whose values are entered as secret:NAME and never shown
    #[arg(long, global = true, value_name = "FILE")]
    secrets: Option<PathBuf>,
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
        options.allow_download = self.allow_download.clone();
        options.allow_script = self.allow_script;
        options.secrets = self.secrets.clone();
        options
    }

    /// The settings that may differ from call to call.
    pub fn call_options(&self) -> CallOptions {
        let (mut options, all) = (CallOptions::default(), self.options());
        (options.max_tokens, options.format) = (all.max_tokens, all.format);
        options
    }

    /// The settings that hold for as long as the browser runs.
    pub fn lasting(&self) -> Self {
        Self { max_tokens: None, format: None, ..self.clone() }
    }

    /// The same settings for a process that may work in another folder.
    pub fn anchored(mut self) -> io::Result<Self> {
        let single = [&mut self.output_dir, &mut self.allow_download, &mut self.secrets];
        let paths = single.into_iter().flatten().chain(&mut self.allow_upload);
        for path in self.launch.paths().chain(paths) {
            *path = path::absolute(&*path)?;
        }
        Ok(self)
    }
}
