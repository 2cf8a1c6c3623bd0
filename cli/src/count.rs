//! `axsnap count`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use axsnap::{Encoding, count_tokens};
use clap::Args;

use crate::{print, source};

/// Count the tokens of any text
#[derive(Args)]
#[command(after_help = "\
Examples:
  axsnap count page.json
  axsnap snapshot page.json | axsnap count --encoding cl100k

Claude's tokenizer is not public, and counts higher than these.")]
pub(crate) struct CountCommand {
    /// A UTF-8 text file, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// o200k or cl100k, which are exact, or bytes4, the estimate of four bytes a token
    #[arg(long, default_value_t)]
    encoding: Encoding,
}

impl CountCommand {
    pub(crate) fn run(self) -> Result<u8> {
        let bytes = source::read_bytes(&self.file, usize::MAX)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let (name, offset) = (source::name(&self.file), error.valid_up_to());
            anyhow!("{name} is not UTF-8 text at byte {offset}; convert it to UTF-8 first")
        })?;
        print::result(&count_tokens(text, self.encoding)?.to_string())?;
        Ok(0)
    }
}
