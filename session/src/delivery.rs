//! Turns what a tool has to say into a reply within the budget, inline or through a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use axsnap::{Encoding, View, ViewKind, count_tokens};
use tempfile::TempDir;

use crate::error::{Context, Error, ErrorKind, Result};
use crate::options::{Delivery, Options};

/// The most tokens in a reply when views go to files.
const POINTER_BUDGET: usize = 35;
/// The most tokens that views leave free for notices.
const NOTICE_ROOM: usize = 200;

/// What a tool has to say.
pub(crate) enum Output {
    View(View),
    Text(String),
    Picture(Vec<u8>),
}

/// What a call gives back. A failure is a reply too, since the agent is meant to read it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reply {
    /// The text for the agent.
    pub text: String,
    /// A picture, in the PNG format.
    pub png: Option<Vec<u8>>,
    /// Why the call failed, if it did.
    pub error: Option<ErrorKind>,
    /// Whether a search found nothing.
    pub found_nothing: bool,
}

impl Reply {
    /// Whether the call failed.
    pub fn failed(&self) -> bool {
        self.error.is_some()
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self { text: error.explain(), error: Some(error.kind()), ..Self::default() }
    }
}

pub(crate) struct Courier {
    budget: usize,
    to_files: bool,
    folder: Option<PathBuf>,
    temporary: Option<TempDir>,
    files_written: u64,
}

impl Courier {
    pub fn new(options: &Options) -> Self {
        Self {
            budget: options.budget(),
            to_files: options.delivery == Delivery::File,
            folder: options.output_dir.clone(),
            temporary: None,
            files_written: 0,
        }
    }

    /// What a view may take of the budget.
    pub fn view_budget(&self) -> usize {
        self.budget - NOTICE_ROOM.min(self.budget / 5)
    }

    pub fn failure(&self, error: &Error, notices: &[String]) -> Reply {
        let notices = notices.iter().map(|notice| format!("\n! {notice}"));
        let text = notices.fold(error.explain(), |text, line| text + &line);
        Reply { text: clip(&text, self.budget, ""), error: Some(error.kind()), ..Reply::default() }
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
                reply.found_nothing = view.kind() == ViewKind::Find && view.matches().is_empty();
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
        write().context(format!("cannot write into {}", folder.display()))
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
