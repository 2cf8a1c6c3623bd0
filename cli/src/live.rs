//! Live pages as the source of any command.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow};
use axsnap_browser::{Browser, BrowserOptions};
use url::Url;

use crate::launch::{block_on, termination};
use crate::print;

const MOST_DIALOGS: usize = 10;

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
