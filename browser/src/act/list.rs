//! Opens, searches and closes the list of a dropdown.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use tokio::time::sleep;

use super::aim::Purpose;
use super::target::{POLL, Target};
use super::text::Entry;
use crate::error::Result;
use crate::text::quote;

/// How long a page may take to open a list.
const OPENING: Duration = Duration::from_millis(1500);
/// The same where a field is ready for text, and may show nothing until it has some.
const OPENING_WITH_FILTER: Duration = Duration::from_millis(200);
/// A list is complete when it has not changed for longer than a usual debounce.
const STILL: Duration = Duration::from_millis(650);
/// How long a list may go on loading.
const LOADING: Duration = Duration::from_secs(6);
/// How long a list may take to fade.
const CLOSING: Duration = Duration::from_millis(350);

/// What an open list offers, and what it says of the wanted label.
#[derive(Deserialize)]
pub(super) struct Offer {
    pub(super) labels: Vec<String>,
    pub(super) open: bool,
    pub(super) calendar: bool,
    /// An option has the label as all of its text.
    pub(super) exact: bool,
    /// An option has the label, perhaps above a description.
    pub(super) found: bool,
    pub(super) ticked: bool,
    pub(super) disabled: bool,
    busy: bool,
    /// There is a field that filters the list.
    filter: bool,
}

impl Target<'_> {
    pub(super) async fn offer(&self, label: &str) -> Result<Offer> {
        self.node.call("offer", &[json!(label)]).await
    }

    /// Opens the control's list, unless it is open.
    pub(super) async fn open(&self, label: &str) -> Result<Offer> {
        let offer = self.offer(label).await?;
        if offer.open {
            return Ok(offer);
        }
        let chooser = self.intercept_file_chooser().await?;
        self.click_opener().await?;
        let mut offer = self.opened(label).await?;
        if chooser.opened().is_some() {
            self.tab().uploadable(label)?;
        }
        if offer.open || offer.filter {
            return Ok(offer);
        }
        if self.node.call("hasShut", &[]).await? {
            self.node.call::<()>("remember", &[]).await?;
            self.click_opener().await?;
            offer = self.opened(label).await?;
        } else if self.node.call("opensByKey", &[]).await? {
            self.tab().strike_keys("ArrowDown").await?;
            offer = self.opened(label).await?;
        }
        Ok(offer)
    }

    async fn click_opener(&self) -> Result<()> {
        let opener = self.part("opener", &[]).await?;
        let point = opener.as_ref().unwrap_or(self).aim(Purpose::Typing).await;
        self.node.world.tell("avoidNothing");
        self.tab().click_at(point?).await
    }

    async fn opened(&self, label: &str) -> Result<Offer> {
        let (start, since) = (Instant::now(), self.tab().link.now());
        loop {
            let offer = self.offer(label).await?;
            let patience = match offer.filter {
                true => OPENING_WITH_FILTER,
                false if offer.busy || self.is_loading(since) => LOADING,
                false => OPENING,
            };
            if offer.open || start.elapsed() >= patience {
                return Ok(offer);
            }
            sleep(POLL).await;
        }
    }

    fn is_loading(&self, since: Duration) -> bool {
        let now = self.tab().link.now();
        self.tab().take(|tab| Some(tab.activity.is_loading(since, now))).unwrap_or(false)
    }

    /// Waits until the list has the label, or is complete. Requests count from `since`.
    pub(super) async fn completed(&self, label: &str, since: Duration) -> Result<Offer> {
        let start = Instant::now();
        let (mut changed, mut labels) = (start, None);
        loop {
            let offer = self.offer(label).await?;
            let is_new =
                labels.replace(offer.labels.clone()).is_some_and(|old| old != offer.labels);
            if is_new || offer.busy || self.is_loading(since) {
                changed = Instant::now();
            }
            if offer.exact || changed.elapsed() >= STILL || start.elapsed() >= LOADING {
                return Ok(offer);
            }
            sleep(POLL).await;
        }
    }

    /// Waits for the label, and then scrolls through the list for it.
    pub(super) async fn scan(&self, label: &str, since: Duration) -> Result<Offer> {
        match self.completed(label, since).await? {
            offer if offer.exact => Ok(offer),
            _ => self.node.call("seek", &[json!(label)]).await,
        }
    }

    /// Opens the list and looks for a label by every means. Without it, the list is left unfiltered.
    pub(super) async fn search(&self, label: &str) -> Result<Offer> {
        let since = self.tab().link.now();
        let mut offer = self.open(label).await?;
        if offer.exact || offer.calendar || !(offer.open || offer.filter) {
            return Ok(offer);
        }
        if !offer.filter {
            return self.scan(label, since).await;
        }
        // A server may search one column of several, and a list may filter by hidden values.
        let word = label.split(|it: char| !it.is_alphanumeric()).find(|word| word.len() > 1);
        let mut near = Vec::new();
        for query in
            [Some(label), word.filter(|word| *word != label), Some("")].into_iter().flatten()
        {
            let Some(filter) = self.part("filter", &[]).await? else { break };
            filter.type_over(query, Entry::Keys).await?;
            offer = self.scan(label, since).await?;
            if query.is_empty() && !offer.open {
                self.open(label).await?;
                offer = self.scan(label, since).await?;
            }
            if offer.found {
                return Ok(offer);
            }
            if near.is_empty() && !query.is_empty() {
                let word = word.unwrap_or(label).to_lowercase();
                near.extend(
                    offer.labels.iter().filter(|it| it.to_lowercase().contains(&word)).cloned(),
                );
            }
        }
        offer.labels.retain(|label| !near.contains(label));
        offer.labels.splice(..0, near);
        Ok(offer)
    }

    /// Clicks the option that was last found. A list that is drawn again meanwhile is read again.
    pub(super) async fn click_option(&self, label: &str) -> Result<()> {
        let mut failure = self.refuse(format!("keeps changing the option {}", quote(label)));
        for _ in 0..4 {
            if let Some(mut option) = self.part("pick", &[]).await? {
                option.name = format!("option {}", quote(label));
                match option.aim(Purpose::Pointing).await {
                    Ok(point) if self.node.call("keepsLabel", &[json!(label)]).await? => {
                        return self.tab().click_at(point).await;
                    }
                    Ok(_) => {}
                    Err(error) => failure = error,
                }
            }
            self.scan(label, self.tab().link.now()).await?;
        }
        Err(failure)
    }

    /// Closes the list if it stays open. Escape comes last, as it may close a dialog around it too.
    pub(super) async fn close(&self, closes_itself: bool) -> Result<()> {
        if self.becomes("isShut", if closes_itself { CLOSING } else { Duration::ZERO }).await? {
            return Ok(());
        }
        self.node.call::<()>("blurList", &[]).await?;
        if self.becomes("isShut", POLL).await? {
            return Ok(());
        }
        self.node.call::<()>("pressOutside", &[]).await?;
        if self.becomes("isShut", CLOSING).await? {
            return Ok(());
        }
        self.node.call::<()>("focusList", &[]).await?;
        self.tab().strike_keys("Escape").await?;
        if !self.becomes("isShut", CLOSING).await? && self.node.call("isToggle", &[]).await? {
            // What only its own button closes. Under a backdrop, it stays open.
            self.click_opener().await.ok();
        }
        Ok(())
    }
}
