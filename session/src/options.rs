//! The options of a session, and those of one call.

use std::path::PathBuf;
use std::time::Duration;

use axsnap::Format;
use axsnap_browser::BrowserOptions;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::login;
use crate::secrets::Secrets;

const DEFAULT_BUDGET: u32 = 4000;
const SMALLEST_BUDGET: u32 = 100;
const DEFAULT_TIMEOUT: u16 = 30;
const LARGEST_SIDE: u32 = 16_384;

/// Options of a [`Session`](crate::Session). They are the command's, and in JSON their names are
/// in camel case.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// The most tokens in a reply. 4,000 by default.
    pub max_tokens: Option<u32>,
    /// How pages are written. Compact by default.
    pub format: Option<Format>,
    /// Where views go.
    pub delivery: Delivery,
    /// The folder for views and pictures. By default a temporary one, removed at the end.
    pub output_dir: Option<PathBuf>,
    /// The browser to launch. By default `AXSNAP_BROWSER`, or else Chromium, Chrome or Edge.
    pub browser: Option<PathBuf>,
    /// Arguments for the browser.
    pub browser_arg: Vec<String>,
    /// Attaches to the running browser at this address instead of launching one.
    pub cdp: Option<String>,
    /// Shows the browser's window.
    pub headed: bool,
    /// The width and height of pages. 1280 by 720 by default.
    pub viewport: Option<(u32, u32)>,
    /// Keeps the browser's profile in this folder.
    pub profile: Option<PathBuf>,
    /// Loads cookies and local storage from this file, and saves them there when they change.
    pub storage_state: Option<PathBuf>,
    /// How many seconds a call may take. 30 by default.
    pub timeout: Option<u16>,
    /// If any is given, pages and frames load only from these origins.
    pub allow_origin: Vec<String>,
    /// Origins whose certificate is trusted even if it is bad.
    pub allow_bad_certificate: Vec<String>,
    /// Extra headers, each for one origin: `https://example.com X-Key: value`.
    pub header: Vec<String>,
    /// The address of a proxy, which may hold a login.
    pub proxy: Option<String>,
    /// Schemes that are allowed beside `http` and `https`.
    pub allow_scheme: Vec<String>,
    /// Folders whose files may be uploaded.
    pub allow_upload: Vec<PathBuf>,
    /// The folder for downloads. Without one they are refused.
    pub allow_download: Option<PathBuf>,
    /// Offers the tool `evaluate`.
    pub allow_script: bool,
    /// A dotenv file, whose values the agent enters as `secret:NAME` and is never shown.
    pub secrets: Option<PathBuf>,
}

/// Where views go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Delivery {
    /// In the reply.
    #[default]
    Inline,
    /// In a file that the reply names.
    File,
}

/// What may differ from call to call.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CallOptions {
    /// Where the relative paths of uploads start. By default the process's working folder.
    pub folder: Option<PathBuf>,
    /// Writes a picture to a file, and replies with its path.
    pub pictures_as_files: bool,
    /// The most tokens in this reply, in place of the session's.
    pub max_tokens: Option<u32>,
    /// How this reply's pages are written, in place of the session's format.
    pub format: Option<Format>,
}

impl Options {
    /// The part of these options that concerns the browser.
    pub fn browser_options(&self) -> BrowserOptions {
        let options = BrowserOptions::default().headed(self.headed).timeout(self.call_limit());
        let options = self.browser.iter().fold(options, BrowserOptions::executable);
        let options = self.browser_arg.iter().fold(options, BrowserOptions::arg);
        let options = self.cdp.iter().fold(options, BrowserOptions::cdp);
        let options = self.profile.iter().fold(options, BrowserOptions::profile);
        let options = self.storage_state.iter().fold(options, BrowserOptions::storage);
        let options = self.allow_origin.iter().fold(options, BrowserOptions::allow_origin);
        let options =
            self.allow_bad_certificate.iter().fold(options, BrowserOptions::allow_bad_certificate);
        let options = self.header.iter().fold(options, BrowserOptions::header);
        let options = self.proxy.iter().fold(options, BrowserOptions::proxy);
        let options = self.allow_scheme.iter().fold(options, BrowserOptions::allow_scheme);
        let options = self.allow_upload.iter().fold(options, BrowserOptions::allow_upload);
        let options = self.allow_download.iter().fold(options, BrowserOptions::allow_download);
        self.viewport.iter().fold(options, |options, size| options.viewport(size.0, size.1))
    }

    /// These options, with the secrets that the headers and the proxy's address name.
    pub(crate) fn revealed(mut self) -> Result<Self> {
        let secrets = self.secrets.as_deref().map(Secrets::load).transpose()?.unwrap_or_default();
        for header in &mut self.header {
            let words = header.split(' ').map(|word| secrets.reveal(word));
            *header = words.collect::<Result<Vec<_>>>()?.join(" ");
        }
        self.proxy = self.proxy.map(|proxy| login::reveal(&proxy, &secrets)).transpose()?;
        Ok(self)
    }

    pub(crate) fn budget(&self) -> usize {
        self.max_tokens.unwrap_or(DEFAULT_BUDGET) as usize
    }

    pub(crate) fn call_limit(&self) -> Duration {
        Duration::from_secs(self.timeout.unwrap_or(DEFAULT_TIMEOUT).into())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_budget(self.max_tokens)?;
        self.viewport.map(check_viewport).transpose()?;
        if self.timeout == Some(0) {
            return Err(Error::invalid("the time-out must be at least 1 second"));
        }
        let launches = self.browser.is_some()
            || !self.browser_arg.is_empty()
            || self.headed
            || self.proxy.is_some()
            || self.profile.is_some();
        if self.cdp.is_some() && launches {
            let others = "the browser's path, arguments, window, proxy and profile";
            return Err(Error::invalid(format!("cdp attaches to a browser; leave out {others}")));
        }
        Ok(self.browser_options().validate()?)
    }
}

pub(crate) fn check_budget(max_tokens: Option<u32>) -> Result<()> {
    match max_tokens {
        Some(..SMALLEST_BUDGET) => {
            Err(Error::invalid(format!("a reply needs at least {SMALLEST_BUDGET} tokens")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn check_viewport((width, height): (u32, u32)) -> Result<()> {
    match [width, height].iter().all(|side| (1..=LARGEST_SIDE).contains(side)) {
        true => Ok(()),
        false => Err(Error::invalid(format!("each side takes 1 to {LARGEST_SIDE} pixels"))),
    }
}
