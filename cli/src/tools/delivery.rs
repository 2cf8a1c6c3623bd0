//! Turns what a tool has to say into a reply within the budget, inline or through a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use axsnap::{Encoding, View, ViewKind, count_tokens};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::settings::Settings;

/// The most tokens in a reply when views go to files.
const POINTER_BUDGET: usize = 35;
/// The most tokens that views leave free for notices.
const NOTICE_ROOM: usize = 200;

/// What a tool has to say.
pub enum Output {
    View(View),
    Text(String),
    Picture(Vec<u8>),
}

#[derive(Default, Deserialize, Serialize)]
pub struct Reply {
    pub text: String,
    #[serde(skip)]
    pub png: Option<Vec<u8>>,
    pub failed: bool,
    /// A search found nothing.
    pub empty: bool,
}

impl Reply {
    pub fn failure(text: impl Into<String>) -> Self {
        Self { text: text.into(), failed: true, ..Self::default() }
    }
}

pub struct Courier {
    budget: usize,
    to_files: bool,
    folder: Option<PathBuf>,
    temporary: Option<TempDir>,
    files_written: u64,
}

impl Courier {
    pub fn new(settings: &Settings) -> Self {
        Self {
            budget: settings.budget(),
            to_files: settings.delivers_files(),
            folder: settings.output_dir.clone(),
            temporary: None,
            files_written: 0,
        }
    }

    /// What a view may take of the budget.
    pub fn view_budget(&self) -> usize {
        self.budget - NOTICE_ROOM.min(self.budget / 5)
    }

    pub fn failure(&self, message: &str, notices: &[String]) -> Reply {
        let notices = notices.iter().map(|notice| format!("\n! {notice}"));
        Reply::failure(clip(
            &notices.fold(message.to_owned(), |text, line| text + &line),
            self.budget,
            "",
        ))
    }

    pub fn deliver(
        &mut self,
        output: Output,
        notices: &[String],
        pictures_as_files: bool,
    ) -> Result<Reply> {
        let mut reply = Reply::default();
        let (body, kind) = match output {
            Output::View(view) => {
                reply.empty = view.kind() == ViewKind::Find && view.matches().is_empty();
                let kind = Some(view.kind()).filter(|kind| *kind != ViewKind::Unchanged);
                (view.into_text(), kind)
            }
            Output::Text(text) => (clip(&text, self.view_budget(), ""), None),
            Output::Picture(png) if pictures_as_files || self.to_files => {
                (self.write("png", &png)?.display().to_string(), None)
            }
            Output::Picture(png) => {
                reply.png = Some(png);
                (String::new(), None)
            }
        };
        let notices: Vec<String> = notices.iter().map(|notice| format!("! {notice}")).collect();
        reply.text = match (notices.is_empty(), body.is_empty()) {
            (true, _) => body,
            (false, true) => clip(&notices.join("\n"), self.budget, ""),
            (false, false) => clip(&notices.join("\n"), self.budget, &format!("\n{body}")),
        };
        if self.to_files && (kind.is_some() || !fits(&reply.text, POINTER_BUDGET)) {
            let path =
                self.write("txt", format!("{}\n", reply.text).as_bytes())?.display().to_string();
            let tokens = count_tokens(&reply.text, Encoding::O200k)?;
            let pointer =
                format!("{}, {tokens} tokens: {path}", kind.map_or("text", ViewKind::as_str));
            reply.text = if fits(&pointer, POINTER_BUDGET) { pointer } else { path };
        }
        Ok(reply)
    }

    /// Writes the next numbered file, passing over any that is there already.
    fn write(&mut self, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        let folder = match (&self.folder, &self.temporary) {
            (Some(folder), _) => folder.clone(),
            (None, Some(temporary)) => temporary.path().to_owned(),
            (None, None) => self.temporary.insert(private_folder()?).path().to_owned(),
        };
        let mut write = || {
            fs::create_dir_all(&folder)?;
            loop {
                self.files_written += 1;
                let path = folder.join(format!("{}.{extension}", self.files_written));
                match File::create_new(&path) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                    file => return file?.write_all(bytes).map(|()| path),
                }
            }
        };
        write().with_context(|| format!("cannot write into {}", folder.display()))
    }

    pub fn remove_temporary_files(&mut self) {
        self.temporary = None;
    }
}

fn private_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("axsnap-").tempdir().context("cannot make a temporary folder; give --output-dir")
}

fn fits(text: &str, budget: usize) -> bool {
    // No token is shorter than a byte.
    text.len() <= budget || count_tokens(text, Encoding::O200k).is_ok_and(|tokens| tokens <= budget)
}

/// As much of `text` as fits the budget together with `after`, which stays whole.
fn clip(text: &str, budget: usize, after: &str) -> String {
    let mut joined = format!("{text}{after}");
    let mut kept = text.chars().count();
    while kept > 0 && !fits(&joined, budget) {
        kept = kept * 7 / 8;
        joined = text.chars().take(kept).chain("… (cut)".chars()).chain(after.chars()).collect();
    }
    joined
}
