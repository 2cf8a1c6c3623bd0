//! Starts a browser, and leaves nothing of it behind.

mod locate;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::cdp::Transport;
use crate::error::{Error, ErrorKind, Result};
use crate::options::BrowserOptions;

const ARGUMENTS: [&str; 20] = [
    // Nothing but the pages uses the network.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    // The last three start a renderer for parts of the window that no action can reach.
    "--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    // Nothing asks a person.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--disable-hang-monitor",
    "--password-store=basic",
    "--use-mock-keychain",
    // Tabs behave alike in front and behind, and input takes effect at once.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // A page that comes back from this cache sends no events of loading.
    "--disable-back-forward-cache",
    // Chromium 156 can crash when a minor garbage collection drops the wrappers of DOM objects.
    "--js-flags=--no-reclaim-unmodified-wrappers",
    "--no-startup-window",
];

/// Turns off preloading: what speculation rules fetch gets past the guard of origins.
const NO_PRELOADING: &str = r#"{"net":{"network_prediction_options":2}}"#;

const LOG: &str = "log";

/// A launched browser. Dropping it ends its processes and removes its temporary files.
#[derive(Debug)]
pub(crate) struct Process {
    // Fields drop in order: the processes end before their folder goes.
    running: platform::Running,
    scratch: TempDir,
    executable: PathBuf,
}

impl Process {
    pub(crate) async fn launch(options: &BrowserOptions) -> Result<(Self, Transport)> {
        let executable = locate::browser(options.executable.as_deref())?;
        let start = async {
            let scratch = platform::scratch_folder()?;
            let profile = match &options.profile {
                Some(kept) => std::path::absolute(kept)?,
                None => scratch.path().join("profile"),
            };
            if options.profile.is_none() && !options.origins.is_empty() {
                fs::create_dir_all(profile.join("Default"))?;
                fs::write(profile.join("Default/Preferences"), NO_PRELOADING)?;
            }
            let launch = Launch {
                executable: &executable,
                arguments: arguments(options, &profile),
                scratch: scratch.path(),
                log: File::create(scratch.path().join(LOG))?,
                profile: &profile,
            };
            io::Result::Ok((platform::start(launch).await?, scratch))
        };
        match start.await {
            Ok(((running, transport), scratch)) => {
                Ok((Self { running, scratch, executable }, transport))
            }
            Err(error) => {
                let message = format!("cannot start {}: {error}", executable.display());
                Err(Error::new(ErrorKind::Launch, message))
            }
        }
    }

    /// Why the browser did not come up, in its own last words.
    pub(crate) fn failure(&self, cause: &Error) -> Error {
        let log = fs::read(self.scratch.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let mut message = format!("cannot start {}: {cause}", self.executable.display());
        for line in &lines[lines.len().saturating_sub(3)..] {
            message.extend(["\n", line]);
        }
        Error::new(ErrorKind::Launch, message)
    }

    /// Waits for a browser that was asked to close.
    pub(crate) async fn exited(&mut self) {
        while matches!(self.running.browser.try_wait(), Ok(None)) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}

/// What a platform needs to start the browser.
struct Launch<'a> {
    executable: &'a Path,
    arguments: Vec<OsString>,
    scratch: &'a Path,
    profile: &'a Path,
    log: File,
}

fn arguments(options: &BrowserOptions, profile: &Path) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = ARGUMENTS.map(OsString::from).into();
    let mut profile_argument = OsString::from("--user-data-dir=");
    profile_argument.push(profile);
    arguments.push(profile_argument);
    if !options.headed {
        arguments.extend(["--headless", "--mute-audio", "--hide-scrollbars"].map(OsString::from));
    }
    if options.profile.is_none() {
        let bare = ["--disable-extensions", "--disable-component-extensions-with-background-pages"];
        arguments.extend(bare.map(OsString::from));
    }
    arguments.extend(options.arguments.iter().cloned());
    arguments
}
