//! What has been shown of the page, and how to continue a view that was cut.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use axsnap::{
    FindOptions, Format, Observer, ObserverOptions, OutlineOptions, RenderOptions, Snapshot, View,
    ViewKind,
};

use super::call::ViewName;

const FIND_BUDGET: usize = 300;
const OUTLINE_BUDGET: usize = 1000;
/// Each holds on to its page.
const MOST_CURSORS: usize = 8;

/// A call that gives a view, kept so that its cursor alone can continue it.
#[derive(Clone)]
enum Query {
    Render(RenderOptions),
    Outline(OutlineOptions),
    Find(String, FindOptions),
}

pub struct Views {
    /// One for all tabs, so that a ref of one tab can never name an element of another.
    observer: Observer,
    format: Format,
    budget: usize,
    cursors: VecDeque<(String, Snapshot, Query)>,
}

impl Views {
    pub fn new(format: Format, budget: usize) -> Self {
        let observer = Observer::new(ObserverOptions::default().format(format).max_tokens(budget));
        Self { observer, format, budget, cursors: VecDeque::new() }
    }

    /// Gives a page that has just been read the refs that its elements had before.
    pub fn track(&mut self, page: Snapshot) -> Snapshot {
        self.observer.track(page).clone()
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
            anyhow::ensure!(
                reference.is_none(),
                "an outline is of the whole page; leave out ref or view"
            );
            return self.run(page, self.outline(OUTLINE_BUDGET), None);
        }
        if name == ViewName::Full && reference.is_none() {
            // Later changes are told against this page.
            self.observer.show()?;
        }
        let options =
            RenderOptions::default().format(self.format).max_tokens(self.budget).urls(urls);
        let options = options.interactive(name == ViewName::Interactive);
        self.run(
            page,
            Query::Render(reference.into_iter().fold(options, RenderOptions::reference)),
            None,
        )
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
        Ok(self.remember(view, page, Query::Find(query, options)))
    }

    /// Goes on in the page as it was when the cursor was given.
    pub fn resume(&mut self, cursor: &str) -> Result<View> {
        let cursor = cursor.trim_start_matches("cursor=");
        let (_, page, query) = (self.cursors.iter().rfind(|(given, ..)| given == cursor).cloned())
            .context("that cursor is unknown or too old; repeat the call that gave it")?;
        self.run(page, query, Some(cursor))
    }

    fn outline(&self, budget: usize) -> Query {
        Query::Outline(
            OutlineOptions::default().format(self.format).max_tokens(budget.min(self.budget)),
        )
    }

    fn run(&mut self, page: Snapshot, query: Query, cursor: Option<&str>) -> Result<View> {
        let cursor = cursor.into_iter();
        let view = match query.clone() {
            Query::Render(options) => page.render(&cursor.fold(options, RenderOptions::cursor)),
            Query::Outline(options) => page.outline(&cursor.fold(options, OutlineOptions::cursor)),
            Query::Find(query, options) => {
                page.find(&query, &cursor.fold(options, FindOptions::cursor))
            }
        }?;
        Ok(self.remember(view, page, query))
    }

    fn remember_outline(&mut self, view: View) -> View {
        match self.observer.snapshot().filter(|_| view.kind() == ViewKind::Outline) {
            Some(page) => self.remember(view, page.clone(), self.outline(OUTLINE_BUDGET)),
            None => view,
        }
    }

    fn remember(&mut self, view: View, page: Snapshot, query: Query) -> View {
        if let Some(cursor) = view.cursor() {
            if self.cursors.len() == MOST_CURSORS {
                self.cursors.pop_front();
            }
            self.cursors.push_back((cursor.to_owned(), page, query));
        }
        view
    }
}

/// Whether the page shows this text, in any case and however it is spaced.
pub fn shows(page: &Snapshot, text: &str) -> Result<bool> {
    // The engine's expressions ignore case only in ASCII.
    let pattern = |letter: char| match letter.is_alphabetic() {
        true => format!("(?:{letter}|{}|{})", letter.to_lowercase(), letter.to_uppercase()),
        false => format!(r"\x{{{:x}}}", u32::from(letter)),
    };
    let words: Vec<String> =
        text.split_whitespace().map(|word| word.chars().map(pattern).collect()).collect();
    anyhow::ensure!(!words.is_empty(), "give some text to wait for");
    let found = page.find(&words.join(r"\s+"), &FindOptions::default().regex(true))?;
    Ok(!found.matches().is_empty())
}
