//! What the tools work on: the tabs, what has been shown of them, and what the next reply holds.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use axsnap::notice::Notice;
use axsnap::settle::Messages;
use axsnap::{Format, Snapshot};
use axsnap_browser::{Browser, ErrorKind as Fault, Tab};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::error::{Error, ErrorKind, Result};
use crate::export::{ExportedStep, History};
use crate::log_writer::LogWriter;
use crate::options::Options;
use crate::records::Current;
use crate::reply::{Draft, ReplyFiles, ViewRequest};
use crate::secrets::{self, Secrets};
use crate::shown::Shown;
use crate::tabs::Tabs;

/// For what a reply can do without, such as the changes in an opener that is busy.
const EXTRAS_LIMIT: Duration = Duration::from_secs(5);

/// A page that was read this long ago is not read again, unless the browser has been called since.
const FRESH: Duration = Duration::from_millis(20);

pub(crate) struct Visit {
    pub tabs: Tabs,
    pub shown: Shown,
    pub secrets: Secrets,
    pub history: History,
    pub draft: Draft,
    pub files: ReplyFiles,
    /// The record that `it` means, inside `each`.
    pub it: Option<Current>,
    /// What the call is doing now, in a few words.
    pub progress: watch::Sender<String>,
    /// How long a call may take.
    pub limit: Duration,
    /// Whether this call has looked at a page, which may since differ from what was shown.
    pub has_looked: bool,
    /// Whether the step under way has started a script, which no count of inputs shows.
    pub has_run_script: bool,
    /// Whether the next read is for the call's last view, for which a sketch of the page may do.
    pub may_sketch: bool,
    /// The latest page that was read.
    pub latest: Option<Snapshot>,
    /// When that was known to be the page as it is, and the browser's last call by then.
    fresh_at: Option<(Instant, Option<u32>)>,
    /// The messages of pages that were not shown. The next view tells those that are gone by then.
    pub messages: Messages,
}

/// Gives up on work that outlasts the limit.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(limit, work).await.unwrap_or_else(|_| {
        let message = format!("the page did not answer within {limit:?}");
        Err(Error::new(ErrorKind::Browser(Fault::Timeout), message))
    })
}

impl Visit {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            tabs: Tabs::new(options.browser_options(), options.cdp.is_some()),
            shown: Shown::new(options.format.unwrap_or_default()),
            secrets: options.secrets.as_deref().map(Secrets::load).transpose()?.unwrap_or_default(),
            history: History::default(),
            draft: Draft::default(),
            files: ReplyFiles::new(options),
            it: None,
            progress: watch::Sender::default(),
            limit: options.call_limit(),
            has_looked: false,
            has_run_script: false,
            may_sketch: false,
            latest: None,
            fresh_at: None,
            messages: Messages::default(),
        })
    }

    pub fn begin_call(&mut self, folder: Option<PathBuf>, format: Format, budget: usize) {
        (self.files.shell_folder, self.it) = (folder.clone(), None);
        self.tabs.work_in(folder);
        self.fresh_at = None;
        self.progress.send_replace(String::new());
        // The notices of a call that was cancelled have not been told.
        let notices = std::mem::take(&mut self.draft.notices);
        self.draft = Draft { budget, notices, ..Draft::default() };
        (self.shown.format, self.has_looked, self.may_sketch) = (format, false, false);
        self.shown.set_budget(self.draft.share(1));
    }

    pub fn notify(&mut self, notice: impl Into<Notice>) {
        self.draft.notices.push(notice.into());
    }

    /// Says that the call's last step, an expectation, has held. Little more needs showing then.
    pub fn confirm(&mut self, line: Option<String>) -> ViewRequest {
        self.notify(Notice::Met(line));
        ViewRequest { is_brief: true, ..ViewRequest::default() }
    }

    pub async fn tab(&mut self) -> Result<&Tab> {
        self.tabs.current().await.inspect(|tab| tab.record_inputs())
    }

    pub fn log_writer(&mut self) -> LogWriter {
        self.learn_passwords();
        LogWriter::new(self.secrets.clone(), self.latest.as_ref().map_or("", Snapshot::url))
    }

    /// Catches up with what masked fields have held. Call it before any text of a page is shown.
    pub fn learn_passwords(&mut self) {
        if let Some(browser) = self.tabs.browser() {
            self.secrets.set_passwords(browser.passwords());
        }
    }

    /// Hides what a field has kept of any secret among the values that were just entered.
    pub fn hide_kept_starts<'a>(&mut self, values: impl IntoIterator<Item = &'a str>) {
        let Some(kept) = self.tabs.current_if_any().and_then(Tab::take_kept_text) else { return };
        for name in values.into_iter().filter_map(secrets::name_in) {
            self.secrets.hide_start(name, &kept);
        }
    }

    /// All that the call has to say, with the notices of the browser and of the page's faults first.
    pub async fn take_draft(&mut self) -> Draft {
        let mut notices = self.tabs.browser().map(Browser::take_notices).unwrap_or_default();
        let (entries, writer) = (self.tabs.take_journal(), self.log_writer());
        if let Some(tab) = self.tabs.current_if_any().filter(|_| !entries.is_empty()) {
            let faults = timeout(EXTRAS_LIMIT, writer.faults(&entries, tab)).await;
            notices.extend(faults.unwrap_or_default().into_iter().map(Notice::PageFault));
        }
        self.draft.notices.splice(..0, notices);
        std::mem::take(&mut self.draft)
    }

    /// Reads the page, and adds the view that tells where things stand.
    pub async fn show(&mut self, request: ViewRequest) -> Result<()> {
        let page = within(self.limit, self.page_to_show()).await;
        let best = self.draft.add_view(&mut self.shown, page, request)?;
        self.record_match(best.as_ref());
        Ok(())
    }

    /// Passes a page that is not shown, and keeps its messages.
    pub async fn pass_by(&mut self) -> Result<()> {
        match within(self.limit, self.follow_and_read()).await {
            Err(error) if error.is(Fault::DialogOpen) => {}
            page => {
                self.messages.appeared.extend(self.shown.new_messages(page?));
                self.collect_messages().await?;
                self.mark_fresh();
            }
        }
        Ok(())
    }

    async fn collect_messages(&mut self) -> Result<()> {
        let mut messages = self.tab().await?.take_messages().await;
        for message in messages.appeared.iter_mut().chain(&mut messages.standing) {
            *message = self.secrets.hide(message);
        }
        self.messages.add(messages);
        Ok(())
    }

    /// Reads the page for a view of it, and tells of the messages that it no longer shows.
    pub async fn page_to_show(&mut self) -> Result<Snapshot> {
        let page = self.follow_and_read().await?;
        self.collect_messages().await?;
        let passed = std::mem::take(&mut self.messages).passed(&page);
        self.draft.notices.extend(passed);
        Ok(page)
    }

    /// Moves to a pop-up that has opened or back from one that has closed, and reads the page.
    pub async fn follow_and_read(&mut self) -> Result<Snapshot> {
        self.fill_in().await;
        if self.tabs.follow().await? {
            self.history.add(ExportedStep::code_only().moves_to_tab(self.tabs.place()));
        }
        if let Some(opener) = self.tabs.opener().filter(|tab| self.shown.is_at(tab.id()))
            && let Ok(Ok(page)) = timeout(EXTRAS_LIMIT, opener.snapshot()).await
        {
            let page = self.masked(page);
            let changes = self.shown.brief_changes(page);
            self.draft.notices.extend(changes.map(|view| Notice::InOpener(view.into_text())));
        }
        self.read().await
    }

    /// Every read of the current tab comes through here.
    pub async fn read(&mut self) -> Result<Snapshot> {
        if let Some(page) = self.fresh_page() {
            return Ok(page);
        }
        loop {
            self.fill_in().await;
            let may_sketch = std::mem::take(&mut self.may_sketch);
            let tab = self.tab().await?;
            let (id, page) = (tab.id().to_owned(), tab.snapshot_or_sketch(may_sketch).await?);
            self.shown.turn_to(id, self.tabs.ids());
            self.has_looked = true;
            let page = self.masked(page);
            if !page.is_sketch() || self.can_show(&page) {
                self.mark_fresh();
                return Ok(self.latest.insert(page).clone());
            }
        }
    }

    fn mark_fresh(&mut self) {
        self.fresh_at = Some((Instant::now(), self.tabs.browser().map(Browser::last_call)));
    }

    /// A step ends with a read and the next begins with one. On a page that never rests, each takes long.
    fn fresh_page(&self) -> Option<Snapshot> {
        let (at, last_call) = self.fresh_at?;
        let is_fresh = at.elapsed() < FRESH
            && last_call == self.tabs.browser().map(Browser::last_call)
            && self.shown.is_at(self.tabs.current_if_any()?.id());
        self.latest.clone().filter(|page| is_fresh && !page.is_sketch())
    }

    fn can_show(&mut self, sketch: &Snapshot) -> bool {
        self.shown.set_budget(self.draft.share(1));
        self.shown.can_show(sketch.clone())
    }

    /// If the current tab was last read as a sketch, gives its observer the whole of that page.
    async fn fill_in(&mut self) {
        let Some(tab) = self.tabs.current_if_any() else { return };
        if let Some(page) = tab.fill_in().await {
            self.shown.turn_to(tab.id().to_owned(), self.tabs.ids());
            let page = self.masked(page);
            self.shown.track(page);
        }
    }

    fn masked(&mut self, page: Snapshot) -> Snapshot {
        self.learn_passwords();
        self.secrets.hide_in_page(page)
    }

    /// The page as it is now, with the refs that its elements had before.
    pub async fn tracked(&mut self) -> Result<Snapshot> {
        let page = self.read().await?;
        Ok(self.shown.track(page))
    }
}
