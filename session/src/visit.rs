//! What the tools work on: the tabs, what has been shown of them, and notices for the next reply.

use std::time::Duration;

use axsnap::{Element, Purpose, Snapshot};
use axsnap_browser::{ErrorKind::DialogOpen, Tab};
use tokio::time::timeout;

use crate::delivery::Output;
use crate::error::{Context, Result};
use crate::options::Options;
use crate::shown::{Report, Shown};
use crate::tabs::Tabs;

/// An opener that is busy must not keep its pop-up from being shown.
const OPENER_LIMIT: Duration = Duration::from_secs(5);

pub(crate) struct Visit {
    pub tabs: Tabs,
    pub shown: Shown,
    pub notices: Vec<String>,
    /// How long a call may take.
    pub limit: Duration,
}

impl Visit {
    pub fn new(options: &Options, view_budget: usize) -> Self {
        Self {
            tabs: Tabs::new(options.browser_options(), options.cdp.is_some()),
            shown: Shown::new(options.format.unwrap_or_default(), view_budget),
            notices: Vec::new(),
            limit: options.call_limit(),
        }
    }

    pub async fn tab(&mut self) -> Result<&Tab> {
        self.tabs.current().await
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        let mut notices = self.tabs.take_notices();
        notices.append(&mut self.notices);
        notices
    }

    /// Tells what an action did.
    pub async fn report(&mut self, report: Report) -> Result<Output> {
        match self.follow_and_read().await {
            Err(error) if error.is(DialogOpen) => Ok(Output::Text(error.explain())),
            page => {
                let page = page.context("the action was made, but the page cannot be read")?;
                self.shown.report(page, report, &mut self.notices).map(Output::View)
            }
        }
    }

    /// Moves to a pop-up that has opened or back from one that has closed, and reads the page.
    pub async fn follow_and_read(&mut self) -> Result<Snapshot> {
        self.tabs.follow().await?;
        if let Some(opener) = self.tabs.opener().filter(|tab| self.shown.is_at(tab.id()))
            && let Ok(Ok(page)) = timeout(OPENER_LIMIT, opener.snapshot()).await
        {
            self.notices.extend(self.shown.opener_changes(page));
        }
        self.read().await
    }

    /// Every read of the current tab comes through here.
    async fn read(&mut self) -> Result<Snapshot> {
        let tab = self.tab().await?;
        let (id, page) = (tab.id().to_owned(), tab.snapshot().await?);
        self.shown.turn_to(id, self.tabs.ids());
        Ok(page)
    }

    /// Reads the page again, so that a ref whose element is gone or reused fails as stale.
    pub async fn tracked(&mut self) -> Result<Snapshot> {
        let page = self.read().await?;
        Ok(self.shown.track(page))
    }

    pub async fn element(&mut self, reference: &str) -> Result<Element> {
        let page = self.read().await?;
        self.shown.locate(page, reference, Purpose::Any)
    }

    pub async fn optional_element(&mut self, reference: Option<&str>) -> Result<Option<Element>> {
        match reference {
            Some(reference) => self.element(reference).await.map(Some),
            None => Ok(None),
        }
    }

    /// Scrolls to an element. That can recycle a row, so the ref is resolved again afterwards.
    pub async fn element_in_view(&mut self, reference: &str) -> Result<Element> {
        let element = self.element(reference).await?;
        match self.tab().await?.approach(&element).await? {
            true => self.element(reference).await,
            false => Ok(element),
        }
    }
}
