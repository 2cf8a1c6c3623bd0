//! Turns a target into an element, and waits a little for one that is yet to appear.

use std::time::{Duration, Instant};

use axsnap::notice::Notice;
use axsnap::settle::NameWait;
use axsnap::{Element, Purpose, Snapshot};
use tokio::time::sleep;

use crate::error::{Error, Result};
use crate::visit::Visit;

/// An element that a tool is about to act on.
pub(crate) struct Aim {
    pub element: Element,
    /// What an export calls it: a target without refs, or else only its role.
    pub target: String,
    /// Whether that target tells it from all other elements.
    pub is_distinct: bool,
    /// The page in which it was found, with its refs.
    pub page: Snapshot,
}

impl Visit {
    /// Reads the page, so that a ref whose element is gone or reused fails as stale.
    pub async fn element(&mut self, target: &str, purpose: Purpose) -> Result<Element> {
        Ok(self.await_element(target, purpose).await?.1)
    }

    /// As [`Visit::element`], for an action.
    pub async fn aim(&mut self, target: &str, purpose: Purpose) -> Result<Aim> {
        let (page, element) = self.await_element(target, purpose).await?;
        self.draft.notices.extend(Notice::took(&element, target));
        let lasting = self.lasting_target(page.clone(), target, purpose);
        let is_distinct = lasting.is_some();
        let target = lasting.unwrap_or_else(|| element.role.clone());
        Ok(Aim { target, is_distinct, element, page: self.shown.track(page) })
    }

    /// Scrolls to an element. That can recycle a row, so it is located again afterwards.
    pub async fn aim_in_view(&mut self, target: &str, purpose: Purpose) -> Result<Aim> {
        let mut aim = self.aim(target, purpose).await?;
        if self.tab().await?.approach(&aim.element).await? {
            let (page, element) = self.await_element(target, purpose).await?;
            (aim.page, aim.element) = (self.shown.track(page), element);
        }
        Ok(aim)
    }

    /// As [`Visit::aim_in_view`], for keys. Without a target they go wherever the focus is.
    pub async fn aim_or_focus(
        &mut self,
        target: Option<&str>,
        purpose: Purpose,
    ) -> Result<Option<Aim>> {
        match target {
            Some(target) => self.aim_in_view(target, purpose).await.map(Some),
            None => Ok(None),
        }
    }

    /// The ref of the part of the page that a target names, with that page.
    pub async fn section(&mut self, target: &str) -> Result<(Snapshot, String)> {
        let (page, element) = self.await_element(target, Purpose::Read).await?;
        let reference = self.reference_of(&page, &element)?;
        Ok((page, reference))
    }

    async fn await_element(
        &mut self,
        target: &str,
        purpose: Purpose,
    ) -> Result<(Snapshot, Element)> {
        let start = Instant::now();
        let mut wait = NameWait::new(Duration::ZERO, self.limit);
        loop {
            let page = self.read().await?;
            let found = self.look_up(&page, target, purpose).await;
            let is_doubtful = |element| NameWait::is_doubtful(element, purpose);
            if found.as_ref().map_or_else(Error::is_miss, is_doubtful) {
                let is_pending = self.tab().await?.has_pending_work().await;
                if let Some(pause) = wait.pause(&page, is_pending, start.elapsed()) {
                    sleep(pause).await;
                    continue;
                }
            }
            return Ok((page, found?));
        }
    }
}
