//! Goes on through a list: by a control such as Next or Load more, or by scrolling.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use axsnap::notice::brief;
use axsnap::{Element, Purpose, Snapshot};
use axsnap_browser::Direction;
use tokio::time::sleep;

use crate::error::Result;
use crate::export::ExportedStep;
use crate::target::is_ref;
use crate::visit::{Visit, within};

/// How long a list may take to change, once the page has settled.
const PATIENCE: Duration = Duration::from_millis(1500);
const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Pager {
    /// The control, by a target that outlasts its page. None for scrolling.
    control: Option<String>,
    /// The element that was clicked last.
    clicked: Option<Element>,
    /// Its Playwright locator before that click, which holds its name.
    locator: String,
    /// Whether more has been asked for since the page was read.
    has_hurried: bool,
}

impl Pager {
    pub fn new(next: &str) -> Self {
        Self {
            control: (next.trim() != "scroll").then(|| next.to_owned()),
            clicked: None,
            locator: String::new(),
            has_hurried: false,
        }
    }

    /// What an export calls the way on.
    pub fn target(&self) -> &str {
        self.control.as_deref().unwrap_or("scroll")
    }

    /// Asks for more of the list, and reads the page until `has_more` takes it. Says whether it did.
    /// `list` is the list's target and `last` its last record's ref. `has_more` gets the list's ref.
    pub async fn turn(
        &mut self,
        visit: &mut Visit,
        list: Option<&str>,
        last: Option<&str>,
        mut has_more: impl FnMut(Snapshot, &str) -> Result<bool>,
    ) -> Result<bool> {
        let limit = visit.limit;
        if std::mem::take(&mut self.has_hurried) && look(visit, list, &mut has_more).await? {
            return Ok(true);
        }
        if self.control.is_some() {
            if !within(limit, self.click(visit)).await? {
                return Ok(false);
            }
        } else {
            // A turn of the wheel alone could pass rows of a list that draws only those in view.
            within(limit, scroll(visit, last, None)).await?;
            if look(visit, list, &mut has_more).await? {
                return Ok(true);
            }
            within(limit, scroll(visit, last, Some(Direction::Down))).await?;
        }
        let start = Instant::now();
        loop {
            let is_last_look = start.elapsed() >= PATIENCE;
            if look(visit, list, &mut has_more).await? {
                return Ok(true);
            }
            if is_last_look {
                return Ok(false);
            }
            sleep(POLL).await;
        }
    }

    /// Goes on until the page has the target, or the list has ended or come round.
    pub async fn turn_to(
        &mut self,
        visit: &mut Visit,
        target: &str,
        purpose: Purpose,
    ) -> Result<()> {
        let mut passed = HashSet::new();
        loop {
            let page = visit.read().await?;
            let is_missing =
                visit.look_up(&page, target, purpose).await.is_err_and(|it| it.is_miss());
            passed.insert(page.visible_text(None)?);
            let is_new = |page: Snapshot, _: &str| Ok(!passed.contains(&page.visible_text(None)?));
            if !is_missing || !self.turn(visit, None, None, is_new).await? {
                return Ok(());
            }
        }
    }

    /// Asks for more several times without reading the page, which is for a list that only grows.
    /// It stops at the first doubt, and leaves the reason for the next [`Pager::turn`] to find.
    pub async fn hurry(&mut self, visit: &mut Visit, times: usize) -> Result<()> {
        self.has_hurried = true;
        let (limit, tab) = (visit.limit, visit.tab().await?);
        for _ in 0..times {
            let turn = async {
                match &self.clicked {
                    // At the end, the same element may become "Show less".
                    Some(control) if tab.playwright_locator(control).await? == self.locator => {
                        tab.click(control).await?
                    }
                    Some(_) => return Ok(false),
                    None => drop(tab.scroll(None, Some(Direction::Bottom)).await?),
                }
                Ok(true)
            };
            if !within(limit, turn).await.unwrap_or(false) {
                break;
            }
        }
        visit.record(ExportedStep::code_only());
        Ok(())
    }

    /// Clicks the control, unless it is gone or disabled, as it is at the end of the list.
    async fn click(&mut self, visit: &mut Visit) -> Result<bool> {
        let (control, page) = (self.target().to_owned(), visit.read().await?);
        let element = match visit.look_up(&page, &control, Purpose::Click).await {
            Err(error) if error.is_miss() => {
                if self.clicked.is_none() {
                    visit.notify(format!(
                        "nothing fits {}, so the list ends with this page",
                        brief(&control)
                    ));
                }
                return Ok(false);
            }
            element => element?,
        };
        if visit.shown.track(page).is_disabled(&element.reference) {
            return Ok(false);
        }
        let aim = visit.aim_in_view(&control, Purpose::Click).await?;
        self.locator = visit.locator(&aim.element).await;
        visit.tab().await?.click(&aim.element).await?;
        if is_ref(&control) && aim.is_distinct {
            self.control = Some(aim.target);
        }
        self.clicked = Some(aim.element);
        visit.record(ExportedStep::code_only());
        Ok(true)
    }
}

async fn look(
    visit: &mut Visit,
    list: Option<&str>,
    has_more: &mut impl FnMut(Snapshot, &str) -> Result<bool>,
) -> Result<bool> {
    let page = within(visit.limit, visit.follow_and_read()).await?;
    match visit.list_reference(&page, list).await {
        // The list may be gone for a moment while its next part loads.
        Err(error) if error.is_miss() => Ok(false),
        list => has_more(visit.shown.track(page), &list?),
    }
}

/// Brings the last record into view, or turns the wheel over it.
async fn scroll(visit: &mut Visit, last: Option<&str>, direction: Option<Direction>) -> Result<()> {
    let page = visit.tracked().await?;
    let record =
        last.and_then(|last| page.resolve(last).ok()).filter(|it| it.backend_node_id.is_some());
    let mut step = ExportedStep::code_only();
    if let (Some(record), None) = (&record, direction) {
        step = step.code(
            visit.locator(record).await
                + ".evaluate((it) => it.scrollIntoView({ block: \"center\" }))",
        );
    }
    visit.tab().await?.scroll(record.as_ref(), direction).await?;
    visit.record(step);
    Ok(())
}
