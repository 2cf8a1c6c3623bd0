//! What is known of the browser's tabs, kept up to date by its events.

mod activity;
mod events;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) use activity::Activity;

use crate::cdp::browser_gone;
use crate::error::{Error, ErrorKind, Result};

/// A page can raise notices without end; the first few tell the story.
const MOST_NOTICES: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct State {
    /// In the order of their opening.
    pub(crate) tabs: Vec<TabState>,
    pub(crate) closed: bool,
    /// Web origins that were loaded, and so may have storage to save.
    pub(crate) origins: BTreeSet<String>,
    notices: Vec<String>,
    notices_left_out: usize,
}

#[derive(Debug, Default)]
pub(crate) struct TabState {
    /// The id of the target, and of its main frame.
    pub(crate) id: String,
    pub(crate) session: String,
    pub(crate) opener: Option<String>,
    /// The first of its line of openers. Such tabs can share a thread, which one dialog blocks.
    family: String,
    pub(crate) url: String,
    pub(crate) crashed: bool,
    pub(crate) remote_frames: Vec<RemoteFrame>,
    /// Frames with a new document since the last read. There an old node id can name another element.
    pub(crate) navigated: BTreeSet<String>,
    pub(crate) activity: Activity,
    /// The dialog's kind and quoted text.
    pub(crate) dialog: Option<String>,
    /// What a prompt offers in its field.
    pub(crate) default_answer: String,
    /// The session and backend node id of the input whose file chooser opened last.
    pub(crate) file_chooser: Option<(String, u64)>,
    /// Where the relative paths of uploads start.
    pub(crate) folder: PathBuf,
    /// Why the guard stopped the main frame's latest navigation.
    pub(crate) refusal: Option<Error>,
    /// Whether the window that the page asked for last has an address to load.
    popup_loads: bool,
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

    pub(crate) fn notify(&mut self, notice: String) {
        if self.notices.len() < MOST_NOTICES {
            self.notices.push(notice);
        } else {
            self.notices_left_out += 1;
        }
    }

    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        let mut notices = std::mem::take(&mut self.notices);
        match std::mem::take(&mut self.notices_left_out) {
            0 => {}
            more => notices.push(format!("{more} more notices")),
        }
        notices
    }
}

impl TabState {
    fn has_session(&self, session: &str) -> bool {
        self.session == session || self.remote_frames.iter().any(|frame| frame.session == session)
    }
}
