//! The browser, its tabs, and which of them is current.

use std::collections::HashSet;
use std::path::PathBuf;

use axsnap::notice::Notice;
use axsnap_browser::{Browser, BrowserOptions, Entry, Tab};

use crate::error::{Error, ErrorKind, Result};

/// The list of tabs shows no more, however many a page opens.
const MOST_LISTED: usize = 50;

pub(crate) struct Tabs {
    options: BrowserOptions,
    /// Whether there are tabs to read before any navigation.
    attaches: bool,
    browser: Option<Browser>,
    /// Each keeps what it last read of its page.
    open: Vec<Tab>,
    current: Option<String>,
    /// The tabs that the agent has opened or selected. In an attached browser, others are the user's.
    own: HashSet<String>,
    /// The number of the journal's last entry that was looked at for notices.
    told: u64,
    /// Where the relative paths of uploads start.
    folder: PathBuf,
}

impl Tabs {
    pub fn new(options: BrowserOptions, attaches: bool) -> Self {
        Self {
            options,
            attaches,
            browser: None,
            open: Vec::new(),
            current: None,
            own: HashSet::new(),
            told: 0,
            folder: PathBuf::new(),
        }
    }

    /// Starts the browser, if it is not running or is frozen.
    pub async fn start(&mut self) -> Result<()> {
        let fate = match &self.browser {
            Some(browser) if !browser.is_running() => Some("ended"),
            Some(browser) if !browser.responds().await => Some("stopped answering"),
            _ => None,
        };
        if fate.is_some() {
            self.browser = None;
            self.open.clear();
            self.current = None;
        }
        if self.browser.is_none() {
            self.browser = Some(Browser::start(self.options.clone()).await?);
            self.told = 0;
            self.refresh();
        }
        if let Some(fate) = fate {
            let next = if self.attaches { "attached again" } else { "this is a new one" };
            self.notify(format!("the browser had {fate}; {next}").into());
        }
        Ok(())
    }

    pub async fn started(&mut self) -> Result<&Browser> {
        self.start().await?;
        self.browser.as_ref().ok_or_else(no_page)
    }

    /// The current tab. In a browser that we attach to, that is at first its newest.
    pub async fn current(&mut self) -> Result<&Tab> {
        if self.attaches && self.current.is_none() {
            self.start().await?;
            self.current = self.open.last().map(|tab| tab.id().to_owned());
        }
        let index = self.index().ok_or_else(no_page)?;
        self.open[index].set_working_folder(&self.folder);
        Ok(&self.open[index])
    }

    /// The ids of the open tabs, in the order of their numbers.
    pub fn ids(&self) -> Vec<String> {
        self.open.iter().map(|tab| tab.id().to_owned()).collect()
    }

    /// The tab that opened the current one.
    pub fn opener(&self) -> Option<&Tab> {
        let opener = self.open[self.index()?].opener()?;
        self.open.iter().find(|tab| tab.id() == opener)
    }

    pub fn work_in(&mut self, folder: Option<PathBuf>) {
        self.folder = folder.unwrap_or_default();
    }

    fn index(&self) -> Option<usize> {
        self.open.iter().position(|tab| Some(tab.id()) == self.current.as_deref())
    }

    fn is_users(&self, tab: &Tab) -> bool {
        self.attaches && !tab.opener().into_iter().chain([tab.id()]).any(|id| self.own.contains(id))
    }

    /// The current tab if it can load a page and is not the user's, or else a new one.
    pub async fn for_navigation(&mut self) -> Result<&Tab> {
        self.start().await?;
        match self.index().map(|index| &self.open[index]).filter(|tab| !self.is_users(tab)) {
            Some(tab) if tab.responds().await => return self.current().await,
            Some(tab) => {
                // It may be gone already, with its browser.
                tab.close().await.ok();
                self.notify("the tab had stopped; this is a new one".into());
                // What ended it may also have ended the spare process that the next tab gets.
                let next = self.open_new().await?;
                if next.responds().await {
                    return self.current().await;
                }
                next.close().await.ok();
            }
            None => {}
        }
        self.open_new().await
    }

    /// Loads an address in a new tab. If that fails, the tabs stay as they were.
    pub async fn open_at(&mut self, url: &str) -> Result<()> {
        let before = self.current.clone();
        let tab = self.open_new().await?;
        let loaded = tab.navigate(url).await;
        if loaded.is_err() {
            tab.close().await.ok();
            self.current = before;
            self.refresh();
        }
        Ok(loaded?)
    }

    pub fn browser(&self) -> Option<&Browser> {
        self.browser.as_ref()
    }

    /// The current tab, if there is one. It starts nothing.
    pub fn current_if_any(&self) -> Option<&Tab> {
        self.index().map(|index| &self.open[index])
    }

    /// The current tab's number, and how many are open.
    pub fn place(&self) -> (usize, usize) {
        (self.index().map_or(0, |index| index + 1), self.open.len())
    }

    pub fn with_id(&self, id: &str) -> Option<&Tab> {
        self.open.iter().find(|tab| tab.id() == id)
    }

    pub fn has_started(&self) -> bool {
        self.browser.is_some()
    }

    async fn open_new(&mut self) -> Result<&Tab> {
        let tab = self.started().await?.open_tab().await?;
        self.current = Some(tab.id().to_owned());
        self.own.insert(tab.id().to_owned());
        self.refresh();
        self.current().await
    }

    /// Catches up with the browser's tabs. Returns the newest that the current one has opened.
    fn refresh(&mut self) -> Option<String> {
        let browser = self.browser.as_ref().filter(|browser| browser.is_running())?;
        let mut known = std::mem::take(&mut self.open);
        let mut popup = None;
        for tab in browser.tabs() {
            if let Some(index) = known.iter().position(|old| old.id() == tab.id()) {
                self.open.push(known.swap_remove(index));
                continue;
            }
            if self.current.is_some() && tab.opener() == self.current.as_deref() {
                popup = Some(tab.id().to_owned());
            }
            self.open.push(tab);
        }
        if let Some(closed) = known.iter().find(|old| Some(old.id()) == self.current.as_deref()) {
            let opener = self.open.iter().find(|tab| Some(tab.id()) == closed.opener());
            // The other tabs of an attached browser are its user's.
            let next = opener.or(self.open.last().filter(|_| !self.attaches));
            self.current = Some(next.unwrap_or(closed).id().to_owned());
        }
        popup
    }

    /// Moves to a pop-up that has opened, and back from a tab that has closed. Says whether it did.
    pub async fn follow(&mut self) -> Result<bool> {
        let before = self.current.clone();
        if let Some(popup) = self.refresh() {
            let home = self.current.replace(popup);
            let shown = self.current().await?.activate().await;
            self.refresh();
            // A pop-up that was blocked, or that closed at once, is no news.
            if self.current != home {
                self.tell_move(true);
                return Ok(shown.map(|()| true)?);
            }
        }
        if self.current != before {
            self.tell_move(false);
            self.current().await?.activate().await?;
        }
        Ok(self.current != before)
    }

    fn tell_move(&self, is_pop_up: bool) {
        let (number, open) = self.place();
        self.notify(Notice::MovedToTab { is_pop_up, number, open });
    }

    fn notify(&self, notice: Notice) {
        self.browser.as_ref().inspect(|browser| browser.notify(notice));
    }

    fn numbered(&self, number: usize) -> Result<&Tab> {
        match number.checked_sub(1).and_then(|index| self.open.get(index)) {
            Some(tab) => Ok(tab),
            None => {
                let open = self.open.len();
                Err(Error::invalid(format!(
                    "there is no tab {number}; {open} are open, numbered from 1"
                )))
            }
        }
    }

    pub async fn select(&mut self, number: usize) -> Result<()> {
        self.start().await?;
        self.refresh();
        self.current = Some(self.numbered(number)?.id().to_owned());
        self.own.extend(self.current.clone());
        Ok(self.current().await?.activate().await?)
    }

    /// Closes a tab, and says whether another has become current.
    pub async fn close_one(&mut self, number: usize) -> Result<bool> {
        self.start().await?;
        self.refresh();
        self.numbered(number)?.close().await?;
        self.follow().await
    }

    pub async fn list(&mut self) -> Result<String> {
        if self.attaches {
            self.start().await?;
        }
        self.refresh();
        let mut lines = Vec::new();
        for (index, tab) in self.open.iter().enumerate().take(MOST_LISTED) {
            let mark = if self.index() == Some(index) { " current" } else { "" };
            lines.push(format!("tab {} {}{mark}", index + 1, tab.label().await?));
        }
        match self.open.len() - lines.len() {
            _ if lines.is_empty() => lines.push("no tab is open".to_owned()),
            0 => {}
            more => lines.push(format!("{more} more tabs")),
        }
        Ok(lines.join("\n"))
    }

    /// The browser's journal. The other tabs of an attached browser are its user's, and left out.
    pub fn journal(&self) -> Vec<Entry> {
        let mut entries = self.browser.as_ref().map(|it| it.journal(0)).unwrap_or_default();
        let is_ours = |tab: &str| tab.is_empty() || Some(tab) == self.current.as_deref();
        entries.retain(|entry| !self.attaches || is_ours(&entry.tab));
        entries
    }

    /// The entries of the journal that are new since the last call.
    pub fn take_journal(&mut self) -> Vec<Entry> {
        let entries = self.browser.as_ref().map(|it| it.journal(self.told)).unwrap_or_default();
        self.told = entries.last().map_or(self.told, |entry| entry.number);
        entries
    }

    pub async fn close(&mut self) -> Result<()> {
        match self.browser.take() {
            Some(browser) => Ok(browser.close().await?),
            None => Ok(()),
        }
    }
}

fn no_page() -> Error {
    Error::new(ErrorKind::NoPage, "no page is open; navigate to one")
}
