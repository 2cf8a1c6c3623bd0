//! Carries the engine's rule for when a page has settled: looks at the page until it has.

use std::time::Duration;

use axsnap::settle::{FIRST_REACTION, Look, Messages, QUIET, Settling, Verdict};
use tokio::time::sleep;

use crate::error::{ErrorKind, Result};
use crate::script::LiveElement;
use crate::tab::Tab;
use crate::world::World;

/// A step's last wait takes over the requests of its earlier parts, unless they are older than this.
const LONGEST_TAKEOVER: Duration = Duration::from_secs(4);

/// Notes what happens in a tab from just before an action.
pub(crate) struct Watch<'a> {
    tab: &'a Tab,
    start: Duration,
    /// The main frame's world, then that of the frame acted on. Empty until they are entered.
    worlds: Vec<World<'a>>,
    /// Whether looks ask if anything is pending, which only a watch from before the action knows.
    asks_if_idle: bool,
    first_reaction: Duration,
    /// Whether the timers and other work that the action starts are waited for.
    awaits_work: bool,
    /// False only once a look has found no change and no request.
    may_have_reacted: bool,
}

impl Tab {
    /// Waits for the page to react to what was last done, and then to settle. Call it after the
    /// last [`fill`](Self::fill) of a form, as pages often react to typing after a pause.
    pub async fn settle(&self) -> Result<()> {
        // What was last done may have set timers before this watch. Only the tracker knows of them.
        let watch = Watch { asks_if_idle: false, ..self.watch(None).await? };
        let is_tracked = self.take(|tab| Some(tab.activity.has_helper())) == Some(false)
            && watch.worlds[0].tracks_all_work().await.unwrap_or(false);
        if is_tracked { watch.briefly() } else { watch }.settle().await
    }

    /// Takes the messages, such as toasts, that have appeared since the last call. Some may have
    /// gone again.
    #[doc(hidden)]
    pub async fn take_messages(&self) -> Messages {
        let taken = self.take(|tab| Some(std::mem::take(&mut tab.activity.messages)));
        let mut messages = taken.unwrap_or_default();
        let latest = async { World::main(self).await?.messages().await };
        messages.add(latest.await.unwrap_or_default());
        messages
    }

    /// Whether the page has work under way that may bring an element, or may have.
    pub async fn has_pending_work(&self) -> bool {
        let in_page = async { World::main(self).await?.has_pending_work().await };
        let in_page = in_page.await.unwrap_or(true);
        let state = self.link.state.borrow();
        in_page
            || state.tab(&self.id).is_ok_and(|tab| {
                tab.has_acted_in_frame || tab.activity.is_loading(Duration::ZERO, self.link.now())
            })
    }

    pub(crate) async fn watch<'a>(&'a self, target: Option<&LiveElement<'a>>) -> Result<Watch<'a>> {
        self.check().await?;
        let mut watch = self.watch_later();
        (watch.asks_if_idle, watch.first_reaction) = (true, FIRST_REACTION);
        if target.is_none_or(|node| node.world.frame != self.id) {
            let main = World::main(self).await?;
            main.watch();
            watch.worlds.push(main);
        }
        let is_framed = target.is_some_and(|node| node.world.frame != self.id);
        self.take(|tab| Some(std::mem::replace(&mut tab.has_acted_in_frame, is_framed)));
        let earlier = self.take(|tab| tab.unsettled_since);
        watch.start =
            earlier.filter(|&it| it + LONGEST_TAKEOVER > watch.start).unwrap_or(watch.start);
        if let Some(node) = target {
            node.watch().await?;
            watch.worlds.push(node.world.clone());
        }
        Ok(watch)
    }

    /// A watch that looks at the DOM only once settling starts, for when the page cannot answer yet.
    pub(crate) fn watch_later(&self) -> Watch<'_> {
        self.link.guard_tab(&self.id);
        self.take(|tab| tab.refusal.take());
        Watch {
            tab: self,
            start: self.link.now(),
            worlds: Vec::new(),
            asks_if_idle: false,
            first_reaction: Duration::ZERO,
            awaits_work: true,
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

    /// For a part of a step. The step's last wait takes over the work that this part starts.
    pub(crate) fn midway(self) -> Self {
        self.tab.take(|tab| tab.unsettled_since.replace(self.start));
        Self { awaits_work: false, ..self.briefly() }
    }

    pub(crate) fn with_requests_since(self, start: Duration) -> Self {
        Self { start: start.min(self.start), ..self }
    }

    /// Settles after an action. One that was cut short by a dialog or by the end of its document
    /// has had its effect.
    pub(crate) async fn after(self, action: Result<()>) -> Result<()> {
        self.excuse(action)?;
        self.settle().await
    }

    /// Says whether the page may have reacted. What follows a scroll starts within a few frames.
    pub(crate) async fn settle_after_scroll(mut self) -> Result<bool> {
        (self.first_reaction, self.awaits_work) = (QUIET, false);
        self.wait().await.map(|()| self.may_have_reacted)
    }

    pub(crate) async fn settle(mut self) -> Result<()> {
        self.wait().await
    }

    async fn wait(&mut self) -> Result<()> {
        let outcome = self.quiet().await;
        self.tab.take(|tab| tab.unsettled_since.take_if(|_| self.awaits_work));
        self.excuse(outcome)?;
        for fault in self.tab.take(|tab| Some(tab.activity.take_faults())).unwrap_or_default() {
            self.tab.notify(fault);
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
        let (tab, link) = (self.tab, &self.tab.link);
        let mut settling =
            Settling::new(self.start, link.now(), self.first_reaction, link.options.timeout);
        loop {
            tokio::select! {
                arrived = tab.wait_for(|tab| (!tab.activity.is_navigating()).then_some(())) => arrived?,
                error = tab.give_up_navigation() => return Err(error),
            };
            // Asking the page first lets the events of what it has just done arrive.
            let mut look = tokio::select! {
                look = self.look() => look?,
                // The question is held back from now on, so it is the navigation that is timed.
                left = tab.wait_for(|tab| tab.activity.is_navigating().then_some(())) => {
                    left?;
                    continue;
                }
            };
            if !self.awaits_work {
                (look.working, look.overdue) = (false, false);
            }
            let verdict =
                tab.take(|tab| Some(settling.decide(&mut tab.activity, &look, link.now())));
            match verdict {
                Some(Verdict::Wait(pause)) => sleep(pause).await,
                Some(Verdict::Settled { reacted }) => {
                    self.may_have_reacted = reacted;
                    return Ok(());
                }
                Some(Verdict::GaveUp(notice)) => {
                    tab.notify(notice);
                    return Ok(());
                }
                // The tab has gone, as the next round finds.
                None => {}
            }
        }
    }

    async fn look(&mut self) -> Result<Look> {
        let ask = async {
            let is_first = self.worlds.is_empty();
            if is_first {
                self.worlds.push(World::main(self.tab).await?);
            }
            let mut look = Look { idle: true, ..Look::default() };
            for world in &self.worlds {
                look.merge(match self.asks_if_idle {
                    true => world.look_at_rest().await?,
                    false => world.look(is_first).await?,
                });
            }
            Result::Ok(look)
        };
        match ask.await {
            Err(error) if error.kind() == ErrorKind::Protocol => {
                self.worlds.clear();
                self.asks_if_idle = false;
                Ok(Look::new_document())
            }
            look => look,
        }
    }
}
