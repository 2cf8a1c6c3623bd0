//! Decides which view a reply holds, and so knows what the agent has been shown.

use axsnap::{
    FindOptions, Format, Observer, ObserverOptions, OutlineOptions, RenderOptions, Snapshot, View,
    ViewKind,
};

use crate::cursors::{Cursors, Query};
use crate::error::{Context, Error, Result};

const FIND_BUDGET: usize = 300;
const OUTLINE_BUDGET: usize = 1000;

/// A way to read a page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ViewName {
    Full,
    Outline,
    Interactive,
}

/// What the reply to an action is to show.
#[derive(Clone, Default)]
pub(crate) struct Report {
    /// The action asked for a page, so its changes would not do.
    pub afresh: bool,
    /// A query whose matches take the place of the view.
    pub find: Option<String>,
}

pub(crate) struct Shown {
    /// One for all tabs, so that a ref of one tab can never name an element of another.
    observer: Observer,
    format: Format,
    budget: usize,
    cursors: Cursors,
}

impl Shown {
    pub fn new(format: Format, budget: usize) -> Self {
        let observer = Observer::new(ObserverOptions::default().format(format).max_tokens(budget));
        Self { observer, format, budget, cursors: Cursors::default() }
    }

    /// Gives a page that has just been read the refs that its elements had before.
    pub fn track(&mut self, page: Snapshot) -> Snapshot {
        self.observer.track(page).clone()
    }

    /// The view that tells what an action did.
    pub fn report(
        &mut self,
        page: Snapshot,
        report: Report,
        notices: &mut Vec<String>,
    ) -> Result<View> {
        let Some(query) = report.find else {
            return if report.afresh { self.whole(page) } else { self.changes(page) };
        };
        let pattern = query.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let pattern = pattern.filter(|pattern| !pattern.is_empty());
        let found =
            self.find(page.clone(), pattern.unwrap_or(&query).to_owned(), pattern.is_some(), None);
        let found = found.context("the action was made, but find failed")?;
        // What came instead of the expected, such as an error message, is worth more than no match.
        if found.matches().is_empty() {
            let changes = self.changes(page)?;
            if changes.kind() != ViewKind::Unchanged {
                notices.push("find matched nothing; this changed:".to_owned());
                return Ok(changes);
            }
        }
        Ok(found)
    }

    /// What has changed since the last view.
    pub fn changes(&mut self, page: Snapshot) -> Result<View> {
        let view = self.observer.observe(page)?;
        Ok(self.remember_outline(view))
    }

    /// The page whole if it fits, or else its outline.
    pub fn whole(&mut self, page: Snapshot) -> Result<View> {
        self.observer.track(page);
        let view = self.observer.show()?;
        Ok(self.remember_outline(view))
    }

    pub fn part(
        &mut self,
        page: Snapshot,
        reference: Option<String>,
        name: ViewName,
        urls: bool,
    ) -> Result<View> {
        let page = self.track(page);
        if name == ViewName::Outline {
            if reference.is_some() {
                let message = "an outline is of the whole page; leave out ref or view";
                return Err(Error::invalid(message));
            }
            return Ok(self.cursors.start(page, self.outline())?);
        }
        if name == ViewName::Full && reference.is_none() {
            // Later changes are told against this page.
            self.observer.show()?;
        }
        let options =
            RenderOptions::default().format(self.format).max_tokens(self.budget).urls(urls);
        let options = options.interactive(name == ViewName::Interactive);
        let options = reference.into_iter().fold(options, RenderOptions::reference);
        Ok(self.cursors.start(page, Query::Render(options))?)
    }

    pub fn find(
        &mut self,
        page: Snapshot,
        query: String,
        regex: bool,
        role: Option<String>,
    ) -> Result<View> {
        let page = self.track(page);
        let options = FindOptions::default().format(self.format).regex(regex);
        let options = options.max_tokens(FIND_BUDGET.min(self.budget));
        let options = role.into_iter().fold(options, FindOptions::role);
        let view = self.observer.find(&query, &options)?;
        self.cursors.remember(&view, page, Query::Find(query, options));
        Ok(view)
    }

    pub fn resume(&mut self, cursor: &str) -> Result<View> {
        self.cursors.resume(cursor)
    }

    fn outline(&self) -> Query {
        let budget = OUTLINE_BUDGET.min(self.budget);
        Query::Outline(OutlineOptions::default().format(self.format).max_tokens(budget))
    }

    fn remember_outline(&mut self, view: View) -> View {
        if let Some(page) = self.observer.snapshot().filter(|_| view.kind() == ViewKind::Outline) {
            self.cursors.remember(&view, page.clone(), self.outline());
        }
        view
    }
}
