//! Waits until navigation, requests and the DOM are quiet, each within a bound.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::error::{ErrorKind, Result};
use crate::tab::Tab;
use crate::text::quote;
use crate::world::{Node, World};

/// A page has settled when nothing has happened for this long: about three frames.
const QUIET: Duration = Duration::from_millis(50);
/// How long a page that has not reacted at all may still do so. Debouncing takes about 300 ms.
const FIRST_REACTION: Duration = Duration::from_millis(400);
/// How long the DOM may go on changing after the last request.
const CHANGES_BOUND: Duration = Duration::from_secs(1);
/// How long requests may go on, from the action or from the end of a new document.
const LOADING_BOUND: Duration = Duration::from_secs(5);
/// On a busy machine one slow look can outlast a bound. This many span more than [`QUIET`].
const FEWEST_LOOKS: u32 = 8;
const POLL: Duration = Duration::from_millis(10);

/// Notes what happens in a tab from just before an action.
pub(crate) struct Watch<'a> {
    tab: &'a Tab,
    start: Instant,
    /// The main frame's world, then that of the frame acted on. Empty until they are entered.
    worlds: Vec<World<'a>>,
    first_reaction: Duration,
    /// What the browser said of an invalid field.
    complaint: Option<String>,
    /// False only once a look has found no change and no request.
    may_have_reacted: bool,
}

impl Tab {
    /// Waits for the page to react to what was last done, and then to settle. Call it after the
    /// last [`fill`](Self::fill) of a form, as pages often react to typing after a pause.
    pub async fn settle(&self) -> Result<()> {
        self.watch(None).await?.settle().await
    }

    pub(crate) async fn watch<'a>(&'a self, target: Option<&Node<'a>>) -> Result<Watch<'a>> {
        self.check().await?;
        let mut watch = self.watch_later();
        watch.first_reaction = FIRST_REACTION;
        if target.is_none_or(|node| node.world.frame != self.id) {
            let main = World::main(self).await?;
            main.tell("watch");
            watch.worlds.push(main);
        }
        if let Some(node) = target {
            node.call::<()>("watch", &[]).await?;
            watch.worlds.push(node.world.clone());
        }
        Ok(watch)
    }

    /// A watch that looks at the DOM only once settling starts, for when the page cannot answer yet.
    pub(crate) fn watch_later(&self) -> Watch<'_> {
        self.take(|tab| tab.refusal.take());
        Watch {
            tab: self,
            start: Instant::now(),
            worlds: Vec::new(),
            first_reaction: Duration::ZERO,
            complaint: None,
            may_have_reacted: true,
        }
    }
}

impl Watch<'_> {
    /// Does not wait for a page that shows no reaction.
    pub(crate) fn briefly(mut self) -> Self {
        self.first_reaction = Duration::ZERO;
        self
    }

    /// Settles after an action. One that was cut short by a dialog or by the end of its document
    /// has had its effect.
    pub(crate) async fn after(self, action: Result<()>) -> Result<()> {
        self.excuse(action)?;
        self.settle().await
    }

    /// Says whether the page may have reacted. What follows a scroll starts within a few frames.
    pub(crate) async fn settle_after_scroll(mut self) -> Result<bool> {
        self.first_reaction = QUIET;
        self.wait().await.map(|()| self.may_have_reacted)
    }

    pub(crate) async fn settle(mut self) -> Result<()> {
        self.wait().await
    }

    async fn wait(&mut self) -> Result<()> {
        let outcome = self.quiet().await;
        self.excuse(outcome)?;
        if let Some(status) = self.tab.take(|tab| tab.activity.status.take()).filter(|s| *s >= 400)
        {
            self.tab.notify(format!("HTTP status {status}"));
        }
        if let Some(complaint) = &self.complaint {
            self.tab.notify(format!("invalid field {}", quote(complaint)));
        }
        self.tab.take(|tab| tab.refusal.take()).map_or(Ok(()), Err)
    }

    fn excuse(&self, outcome: Result<()>) -> Result<()> {
        let state = self.tab.link.state.borrow();
        let closed_itself = !state.closed && state.tabs.iter().all(|tab| tab.id != self.tab.id);
        match outcome {
            Err(error) if error.kind() == ErrorKind::DialogOpen || closed_itself => Ok(()),
            outcome => outcome,
        }
    }

    async fn quiet(&mut self) -> Result<()> {
        let tab = self.tab;
        let acted = Instant::now();
        let mut loading_since = acted;
        let mut restless_looks = 0;
        let loading_bound = LOADING_BOUND.min(tab.link.options.timeout / 4);
        loop {
            let arrived = tokio::select! {
                arrived = self.arrival() => arrived?,
                error = tab.give_up_navigation() => return Err(error),
            };
            // Asking the page first lets the events of what it has just done arrive.
            let changed = tokio::select! {
                changed = self.last_change() => changed?,
                // The question is held back from now on, so it is the navigation that is timed.
                left = tab.wait_for(|tab| tab.activity.navigating.then_some(())) => {
                    left?;
                    continue;
                }
            };
            let (parsing, loading, requested) = tab
                .wait_for(|tab| {
                    let activity = &tab.activity;
                    let fresh = activity.last.filter(|last| *last >= self.start);
                    Some((
                        activity.parsing,
                        activity.loading || activity.has_requests_since(self.start),
                        fresh,
                    ))
                })
                .await?;

            let reaction = changed.max(requested);
            let calm_at = reaction.map_or(acted + self.first_reaction, |at| at.max(acted) + QUIET);
            let left = calm_at.saturating_duration_since(Instant::now());
            let calm = left.is_zero();
            if calm && !loading {
                self.may_have_reacted = reaction.is_some();
                return Ok(());
            }
            // The bound runs from the end of the document, but one that never ends, or that
            // reloads itself for ever, must not renew it for ever.
            if (arrived || parsing) && acted.elapsed() < tab.link.options.timeout / 2 {
                loading_since = Instant::now();
            }
            restless_looks = if loading { 0 } else { restless_looks + 1 };
            let is_restless = !calm && restless_looks >= FEWEST_LOOKS;
            if (loading || is_restless) && loading_since.elapsed() >= loading_bound {
                // A load that hangs on some image is waited for once, not after every action.
                tab.take(|tab| {
                    (tab.activity.loading, tab.activity.parsing) = (false, false);
                    Some(())
                });
                tab.notify("the page is still loading");
                return Ok(());
            }
            if is_restless && requested.unwrap_or(acted).max(acted).elapsed() >= CHANGES_BOUND {
                tab.notify("the page is still changing");
                return Ok(());
            }
            sleep(if calm { POLL } else { POLL.min(left) }).await;
        }
    }

    /// Waits for a document that is on its way, and says whether there was one.
    async fn arrival(&self) -> Result<bool> {
        let mut waited = false;
        let arrived = self.tab.wait_for(|tab| {
            waited |= tab.activity.navigating;
            (!tab.activity.navigating).then_some(waited)
        });
        arrived.await
    }

    /// When the DOM last changed. A new document counts as a change.
    async fn last_change(&mut self) -> Result<Option<Instant>> {
        let ask = async {
            if self.worlds.is_empty() {
                self.worlds.push(World::main(self.tab).await?);
            }
            let mut last = None;
            for world in &self.worlds {
                let (calm, complaint): (Option<f64>, Option<String>) =
                    world.call("calm", &[]).await?;
                self.complaint = complaint.or(self.complaint.take());
                let calm = calm.and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
                last = last.max(calm.and_then(|calm| Instant::now().checked_sub(calm)));
            }
            Result::Ok(last)
        };
        match ask.await {
            Err(error) if error.kind() == ErrorKind::Protocol => {
                self.leave_worlds();
                Ok(Some(Instant::now()))
            }
            last => last,
        }
    }

    fn leave_worlds(&mut self) {
        for world in self.worlds.drain(..) {
            world.tell("unwatch");
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.leave_worlds();
    }
}
