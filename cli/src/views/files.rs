//! Reading each source and delivering its result: to standard output, a file or a folder.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use axsnap::Snapshot;
use clap::Args;

use crate::source::{self, Loaded, SourceOptions};
use crate::{FAILED, NOTHING_FOUND, print};

pub(super) const SOURCE_HELP: &str =
    "A URL, an .html file, a capture file, or - for standard input";
pub(super) const SOURCES_HELP: &str =
    "A URL, an .html file, a capture file, or - for standard input; several with --out-dir";

/// How much of an address goes into a file's name.
const LONGEST_NAME: usize = 120;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Files {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a file for each source into this folder, named after the source
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    pub out_dir: Option<PathBuf>,
    #[command(flatten)]
    sources: SourceOptions,
}

/// What a command makes of one page.
pub(super) struct Answer {
    pub text: String,
    /// For standard error.
    pub note: Option<String>,
    pub is_found: bool,
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Self { text, note: None, is_found: true }
    }
}

impl Files {
    /// Returns the exit status. In a folder's worth of sources, one that fails stops no other.
    pub fn answer_each(
        &self,
        sources: &[PathBuf],
        extension: &str,
        answer: impl Fn(&Loaded) -> Result<Answer>,
    ) -> Result<u8> {
        let outs = self.plan(sources, extension)?;
        if let Some(folder) = &self.out_dir {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let is_batch = sources.len() > 1;
        let deliver = |source: &Path, out: Option<&Path>| {
            let named = |error: anyhow::Error| error.context(source::name(source));
            let answer = answer(&self.sources.load(source)?);
            let Answer { text, note, is_found } =
                if is_batch { answer.map_err(named)? } else { answer? };
            match out {
                Some(out) => print::to_file(out, (text + "\n").as_bytes())?,
                None => print::result(&text)?,
            }
            match note {
                Some(note) if is_batch => print::note(&format!("{}\n{note}", source::name(source))),
                Some(note) => print::note(&note),
                None => {}
            }
            anyhow::Ok(is_found)
        };
        let (mut is_found, mut has_failed) = (false, false);
        for (source, out) in sources.iter().zip(&outs) {
            match deliver(source, out.as_deref()) {
                Ok(found) => is_found |= found,
                Err(error) => {
                    print::note(&format!("axsnap: {error:#}"));
                    has_failed = true;
                }
            }
        }
        Ok(match (has_failed, is_found) {
            (true, _) => FAILED,
            (false, true) => 0,
            (false, false) => NOTHING_FOUND,
        })
    }

    /// Reads a page that the answer for `source` needs, and that must not be written over either.
    pub fn load_input(&self, input: &Path, source: &Path, extension: &str) -> Result<Snapshot> {
        source::refuse_to_overwrite(input, self.out_for(source, extension).as_deref())?;
        Ok(self.sources.load(input)?.snapshot)
    }

    /// Where each result goes. Whatever would lose a file is refused before any is written.
    fn plan(&self, sources: &[PathBuf], extension: &str) -> Result<Vec<Option<PathBuf>>> {
        if sources.len() > 1 && self.out_dir.is_none() {
            let names: Vec<String> = sources.iter().take(3).map(|it| source::name(it)).collect();
            bail!(
                "there are {} sources ({}); give --out-dir DIR for their results, or put words that belong together in quotes",
                sources.len(),
                names.join(", ")
            );
        }
        let inputs: HashSet<PathBuf> =
            sources.iter().filter_map(|source| source.canonicalize().ok()).collect();
        let mut taken = HashMap::new();
        let outs = sources.iter().map(|source| {
            let Some(out) = self.out_for(source, extension) else { return Ok(None) };
            if out.canonicalize().is_ok_and(|real| real.is_file() && inputs.contains(&real)) {
                bail!("that would overwrite the source {}; write somewhere else", out.display());
            }
            // Some file systems ignore letter case.
            if let Some(other) = taken.insert(out.to_string_lossy().to_lowercase(), source) {
                let (one, other) = (source::name(source), source::name(other));
                bail!(
                    "{other} and {one} would both be written to {}; use a run and a folder for each",
                    out.display()
                );
            }
            Ok(Some(out))
        });
        outs.collect()
    }

    fn out_for(&self, source: &Path, extension: &str) -> Option<PathBuf> {
        let Some(folder) = &self.out_dir else {
            return self.out.clone().filter(|out| !source::is_stdin(out));
        };
        let mut name = stem(source);
        name.push(format!(".{extension}"));
        Some(folder.join(name))
    }
}

/// A file's name without its extension, or an address with dashes for its punctuation.
fn stem(source: &Path) -> OsString {
    let Some((_, address)) = source.to_str().and_then(|text| text.split_once("://")) else {
        let stem = source.file_stem().filter(|_| !source::is_stdin(source));
        return stem.map_or_else(|| "stdin".into(), OsString::from);
    };
    // A user name and password stand before the host.
    let host = address.split('/').next().and_then(|site| site.rfind('@')).map_or(0, |at| at + 1);
    let words = address[host..].split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(LONGEST_NAME);
    name.into()
}
