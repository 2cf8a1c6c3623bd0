//! What must be told of a page when the reply is about something else.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Observer, State};
use crate::error::Result;
use crate::options::FindOptions;
use crate::page::Page;
use crate::tree::estimate_tokens;
use crate::view::diff::{Observed, message_lines};
use crate::view::seen::Seen;
use crate::view::{View, ViewKind};

impl Observer {
    /// As [`Observer::find`], in place of the diff after an action. The second view holds what the
    /// matches must not hide: new messages and dialogs, and how much else has changed.
    pub fn find_with_news(
        &mut self,
        query: &str,
        options: &FindOptions,
    ) -> Result<(View, Option<View>)> {
        let latest = self.require_latest()?.clone();
        let found = latest.find(query, &options.or(&self.options))?;
        let room = self.output().1.saturating_sub(estimate_tokens(found.text()));
        let page = self.in_sight(latest.page);
        let (news, others) = self.news_beside(&page, found.seen(), room)?;
        self.state.held_back += others;
        // What the agent chose not to see stays a count, and does not swell the next diff.
        news.as_ref().inspect(|news| self.state.ledger.tell(news.refs()));
        Ok((self.move_on(&page, found, false), news))
    }

    /// What has changed in the latest page, in few tokens: the diff if it fits, or else new messages
    /// and dialogs and a count of other changes. The next [`Observer::observe`] tells the rest.
    pub fn news(&mut self, max_tokens: usize) -> Result<Option<View>> {
        let latest = Arc::clone(&self.require_latest()?.page);
        let latest = self.in_sight(latest);
        let output = self.output().0;
        if let Some(picture) = &self.state.picture {
            let diff = self.changes(picture.base(&latest).0.folded(), &latest).view(output)?;
            if output.fits(diff.view.text(), max_tokens)? {
                let view = self.move_on(&latest, diff.view, diff.is_complete);
                return Ok(Some(view).filter(|view| view.kind() != ViewKind::Unchanged));
            }
        }
        let (news, _) = self.news_beside(&latest, &Seen::NOTHING, max_tokens)?;
        // A few lines of a new page do not make it known.
        if let (Some(news), Some(_)) = (&news, &self.state.picture) {
            self.take_in(&latest, news);
        }
        self.state.action = None;
        Ok(news)
    }

    fn news_beside(
        &self,
        latest: &Page,
        shown: &Seen,
        budget: usize,
    ) -> Result<(Option<View>, usize)> {
        let output = self.output().0;
        let Some(picture) = &self.state.picture else {
            let has_acted = self.state.action.is_some();
            return Observed::new_page(latest.folded(), has_acted).news(shown, output, budget);
        };
        self.changes(picture.base(latest).0.folded(), latest).news(shown, output, budget)
    }

    /// The words of each alert or other message that is new since the last view, and since the last
    /// call. It is for pages on the way, which are never shown.
    #[doc(hidden)]
    pub fn new_messages(&mut self) -> Vec<String> {
        let State { tracker, picture, messages, .. } = &mut self.state;
        let mut now = tracker
            .latest
            .as_ref()
            .map(|it| message_lines(&it.page.folded().tree))
            .unwrap_or_default();
        let known = messages.replace(now.clone());
        let known = known.or_else(|| picture.as_ref().map(|it| message_lines(&it.page().tree)));
        let mut known: HashSet<String> = known.into_iter().flatten().collect();
        now.retain(|line| known.insert(line.clone()));
        now
    }
}
