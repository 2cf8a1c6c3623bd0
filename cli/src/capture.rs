//! `axsnap capture`, and live pages as the source of any command.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use axsnap_browser::{Browser, BrowserOptions};
use clap::Args;
use url::Url;

use crate::launch::{Launch, block_on, termination};
use crate::{print, source};

const MOST_DIALOGS: usize = 10;

/// Save a live page, with its frames and DOM hints and without its secrets
#[derive(Args)]
#[command(after_help = "Example:\n  axsnap capture https://example.com --out page.json")]
pub struct CaptureCommand {
    /// A URL or an .html file
    url: PathBuf,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

impl CaptureCommand {
    pub fn run(self) -> Result<u8> {
        let url = address(&self.url)?.with_context(|| {
            format!(
                "{} is not a page; give an http or https URL, or an .html file",
                self.url.display()
            )
        })?;
        let out = self.out.as_deref().filter(|out| !source::is_stdin(out));
        source::refuse_to_overwrite(&self.url, out)?;
        let capture = page(&url, self.launch.options())?;
        match out {
            Some(out) => fs::write(out, capture)
                .with_context(|| format!("cannot write {}", out.display()))?,
            None => print::result(String::from_utf8_lossy(&capture).trim_end())?,
        }
        Ok(0)
    }
}

/// The address of a source that needs a browser.
pub fn address(source: &Path) -> Result<Option<Url>> {
    let is_url = |text: &&str| text.contains("://") || *text == "about:blank";
    if let Some(text) = source.to_str().filter(is_url) {
        return Url::parse(text).map(Some).with_context(|| format!("{text} is not a valid URL"));
    }
    let extension = source.extension().unwrap_or_default();
    if !["html", "htm", "xhtml"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return Ok(None);
    }
    fs::File::open(source).with_context(|| format!("cannot read {}", source.display()))?;
    let url = Url::from_file_path(path::absolute(source)?);
    url.map(Some).map_err(|()| anyhow!("{} has no address as a file", source.display()))
}

/// Opens a page in a tab of its own, and returns it as a capture file.
pub fn page(url: &Url, options: BrowserOptions) -> Result<Vec<u8>> {
    let work = async {
        // Here the user names the page, not an agent.
        let browser = Browser::start(options.allow_scheme("file")).await?;
        let tab = browser.open_tab().await?;
        let read = async {
            tab.navigate(url.as_str()).await?;
            for dialog in std::iter::from_fn(|| tab.dialog()).take(MOST_DIALOGS) {
                print::note(&format!("axsnap: dismissed the {dialog}"));
                tab.answer_dialog(false, None).await?;
            }
            tab.capture().await
        };
        let capture = tokio::select! {
            capture = read => capture.map_err(anyhow::Error::from),
            () = termination()? => Err(anyhow!("interrupted")),
        };
        for notice in browser.take_notices() {
            print::note(&format!("axsnap: {notice}"));
        }
        // The tab of an attached browser would stay. A crashed one has gone already.
        tab.close().await.ok();
        let closed = browser.close().await;
        let capture = capture?;
        Ok(closed.map(|()| capture)?)
    };
    block_on(work)
}
