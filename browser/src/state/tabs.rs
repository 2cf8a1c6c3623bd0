//! The browser's tabs, and what stands in the way of calls to them.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use axsnap::notice::Notice;
use axsnap::settle::Activity;
use serde_json::Value;

use super::downloads::Download;
use crate::access::Logins;
use crate::cdp::browser_gone;
use crate::emulation::Emulation;
use crate::error::{Error, ErrorKind, Result};
use crate::journal::Journal;
use crate::recording::Recording;

/// The first address of a tab that only carries storage in and out.
pub(crate) const STORAGE_PAGE: &str = "about:blank#axsnap-storage";
/// That of a tab in which a page is read for a program, and not for the agent.
pub(crate) const READING_PAGE: &str = "about:blank#axsnap-reading";

#[derive(Debug, Default)]
pub(crate) struct State {
    /// In the order of their opening.
    pub(crate) tabs: Vec<TabState>,
    pub(crate) closed: bool,
    /// Web origins that have been open since their storage was last read.
    pub(crate) origins: BTreeSet<String>,
    pub(crate) journal: Journal,
    pub(crate) recording: Recording,
    pub(super) downloads: Vec<Download>,
    pub(crate) downloads_begun: u64,
    pub(crate) logins: Logins,
    pub(crate) emulation: Emulation,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Installed {
    pub(crate) session: String,
    pub(crate) context: Value,
    pub(crate) script: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct TabState {
    /// The id of the target, and of its main frame.
    pub(crate) id: String,
    pub(crate) session: String,
    pub(crate) opener: Option<String>,
    /// The first of its line of openers. Such tabs can share a thread, which one dialog blocks.
    pub(super) family: String,
    pub(crate) url: String,
    pub(crate) crashed: bool,
    pub(crate) remote_frames: Vec<RemoteFrame>,
    /// Frames with a new document since the last read. There an old node id can name another element.
    pub(crate) navigated: BTreeSet<String>,
    pub(crate) activity: Activity,
    /// The latest scripts that were run in isolated worlds, and need not be sent there again.
    pub(crate) installed: VecDeque<Installed>,
    /// The dialog's kind and quoted text.
    pub(crate) dialog: Option<String>,
    /// What a prompt offers in its field.
    pub(crate) default_answer: String,
    /// The session and backend node id of the input whose file chooser opened last.
    /// `showOpenFilePicker` has no input.
    pub(crate) file_chooser: Option<(String, Option<u64>)>,
    /// The frame of the field that a fill has left, to which keys go back.
    pub(crate) left_frame: Option<String>,
    /// What a field held after the latest typing, or instead of what it was given.
    pub(crate) kept: Option<String>,
    /// Where the relative paths of uploads start.
    pub(crate) folder: PathBuf,
    /// The latest action was in a frame, whose timers the main document does not know of.
    pub(crate) has_acted_in_frame: bool,
    /// When a step began whose work has not been waited for yet.
    pub(crate) unsettled_since: Option<Duration>,
    /// A pop-up that has not been asked where it is.
    pub(crate) is_new_popup: bool,
    /// Calls to the console, whose arguments the page keeps alive for us.
    pub(super) logged: u32,
    /// Why the guard stopped the main frame's latest navigation.
    pub(crate) refusal: Option<Error>,
    /// The window that the page asked for last.
    pub(super) popup: Popup,
    /// Whether its pages are kept from starting other programs.
    pub(crate) is_guarded: bool,
    /// It is our own, and no list shows it.
    pub(crate) carries_storage: bool,
    /// Whether the agent is told nothing of it.
    pub(crate) is_unlisted: bool,
    /// The address that was last asked for as the main document, and the status of its answer.
    pub(crate) requested: String,
    pub(crate) status: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Popup {
    #[default]
    Blank,
    Loads,
    /// Its address is for another program.
    Refused,
}

/// A frame in another process, which has a session of its own.
#[derive(Clone, Debug)]
pub(crate) struct RemoteFrame {
    pub(crate) id: String,
    pub(crate) session: String,
    pub(crate) parent_session: String,
}

impl State {
    /// The tab, if it is alive.
    pub(crate) fn tab(&self, id: &str) -> Result<&TabState> {
        match self.tabs.iter().find(|tab| tab.id == id) {
            _ if self.closed => Err(browser_gone()),
            None => Err(Error::new(ErrorKind::Gone, "the tab was closed")),
            Some(tab) if tab.crashed => Err(Error::new(ErrorKind::Gone, "the tab crashed")),
            Some(tab) => Ok(tab),
        }
    }

    pub(crate) fn tab_mut(&mut self, id: &str) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// The tab whose dialog blocks this one, which is most often itself.
    pub(crate) fn blocker(&self, id: &str) -> Option<&TabState> {
        let family = &self.tab(id).ok()?.family;
        self.tabs.iter().find(|tab| tab.family == *family && tab.dialog.is_some())
    }

    /// Why the tab cannot answer calls, if it cannot.
    pub(crate) fn obstacle(&self, id: &str) -> Option<Error> {
        self.tab(id).err().or_else(|| {
            let dialog = self.blocker(id)?.dialog.as_ref()?;
            Some(Error::new(ErrorKind::DialogOpen, format!("{dialog} is open")))
        })
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        let mut notices = self.journal.untold.take();
        notices.extend(self.downloads.iter_mut().filter_map(Download::standing).take(1));
        notices
    }
}

impl TabState {
    pub(crate) fn has_session(&self, session: &str) -> bool {
        self.session == session || self.remote_frames.iter().any(|frame| frame.session == session)
    }
}
