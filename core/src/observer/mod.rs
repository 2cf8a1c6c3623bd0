//! Follows one tab over time: stable refs, and the cheapest view that keeps the agent up to date.

mod inherit;
mod surroundings;

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::error::{Error, ErrorKind, Result};
use crate::format::without_fragment;
use crate::locate::LocateOptions;
use crate::options::{FindOptions, ObserverOptions, Output};
use crate::page::Page;
use crate::refs;
use crate::snapshot::{Element, Snapshot};
use crate::tree::{RefStyle, Tree};
use crate::view::{self, View, ViewKind};

const DEFAULT_BUDGET: usize = 4000;

/// Keeps refs stable across the snapshots of one tab, and picks what to show of each.
///
/// An element keeps its ref and a number is never reused. It holds two snapshots at most: the
/// latest, and the one it last showed.
#[derive(Debug, Default)]
pub struct Observer {
    options: ObserverOptions,
    latest: Option<Snapshot>,
    /// What the agent's picture of this document rests on.
    shown: Option<Snapshot>,
    /// What `latest` was made from. A reader hands over the same one while nothing changes.
    source: Weak<Page>,
    /// The highest ref number that this observer or a sibling has given out.
    last_ref: Arc<Mutex<u32>>,
}

impl Observer {
    /// An observer that has seen nothing yet.
    pub fn new(options: ObserverOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// An observer for another tab, with the same options. Siblings draw their refs from one
    /// counter, so that a ref of one tab never names an element of another.
    pub fn sibling(&self) -> Self {
        Self { last_ref: Arc::clone(&self.last_ref), ..Self::new(self.options.clone()) }
    }

    /// Takes the page as it is now, and returns the cheapest view that keeps the agent's picture
    /// true: `unchanged`, a diff when that is smaller than the page and fits, the whole snapshot
    /// when it fits, and otherwise an outline. After an error the observer is as it was before.
    pub fn observe(&mut self, snapshot: Snapshot) -> Result<View> {
        let before = (self.latest.clone(), self.shown.clone(), self.source.clone());
        self.route(snapshot).inspect_err(|_| (self.latest, self.shown, self.source) = before)
    }

    fn route(&mut self, snapshot: Snapshot) -> Result<View> {
        let latest = self.track(snapshot).clone();
        let Some(shown) = &self.shown else { return self.show() };
        let (output, budget) = self.output();
        let diff = view::diff_observed(&shown.page, &latest.page, output)?;
        let is_best = output.fits(diff.text(), budget)?
            && (diff.kind() == ViewKind::Unchanged
                || is_smaller_than_page(&diff, &latest.page, output)?);
        if !is_best {
            return self.show();
        }
        self.shown = Some(latest);
        Ok(diff)
    }

    /// Takes the page as it is now and gives it this observer's refs, but shows nothing. The next
    /// [`Observer::observe`] still reports all that changed since the last view.
    pub fn track(&mut self, snapshot: Snapshot) -> &Snapshot {
        let source = std::mem::replace(&mut self.source, Arc::downgrade(&snapshot.page));
        let mut last_ref = self.last_ref.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = match self.latest.take() {
            Some(previous) if source.ptr_eq(&self.source) => return self.latest.insert(previous),
            None if *last_ref == 0 => {
                *last_ref = snapshot.page.next_ref.saturating_sub(1);
                return self.latest.insert(snapshot);
            }
            previous => previous,
        };
        let mut tree = match Arc::try_unwrap(snapshot.page) {
            Ok(page) => page.tree,
            Err(shared) => shared.tree.clone(),
        };
        let previous = previous.filter(|it| !is_another_document(&it.page.tree, &tree));
        inherit::inherit_refs(previous.as_ref().map(|it| &*it.page), &mut tree);
        if previous.is_none() {
            self.shown = None;
        }
        let next_ref = refs::number(&mut tree, last_ref.saturating_add(1));
        *last_ref = next_ref - 1;
        self.latest.insert(Snapshot::from_page(Page::new(tree, next_ref)))
    }

    /// The latest page whole if it fits the budget, or else its outline. An outline's cursor
    /// continues with [`Snapshot::outline`].
    pub fn show(&mut self) -> Result<View> {
        let latest = self.require_latest()?.clone();
        let (output, budget) = self.output();
        let view = match view::whole_within(&latest.page, output, budget)? {
            Some(view) => view,
            None => view::first_view(&latest.page, output, budget)?,
        };
        self.shown = Some(latest);
        Ok(view)
    }

    /// Searches the latest page, by default with this observer's format, `urls` and encoding. An
    /// agent that has only searched a page gets diffs from then on, rather than the page.
    pub fn find(&mut self, query: &str, options: &FindOptions) -> Result<View> {
        let latest = self.require_latest()?.clone();
        let view = latest.find(query, &options.or(&self.options))?;
        self.shown.get_or_insert(latest);
        Ok(view)
    }

    /// Finds the element that an action is meant for in the latest page, as [`Snapshot::locate`]
    /// does.
    pub fn locate(&mut self, target: &str, options: &LocateOptions) -> Result<Element> {
        self.require_latest()?.locate(target, options)
    }

    /// The latest snapshot, with this observer's refs. It tells an ended ref from an unknown one.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.latest.as_ref()
    }

    fn require_latest(&self) -> Result<&Snapshot> {
        let message = "this observer has seen no page yet; pass one to observe or track first";
        self.latest.as_ref().ok_or_else(|| Error::new(ErrorKind::InvalidArgument, message))
    }

    /// The output options without their budget, and the budget.
    fn output(&self) -> (Output<'static>, usize) {
        let output = self.options.output(&None);
        (Output { max_tokens: None, ..output }, output.max_tokens.unwrap_or(DEFAULT_BUDGET))
    }
}

fn is_smaller_than_page(diff: &View, page: &Page, output: Output) -> Result<bool> {
    // A token is at least a byte, so this spares a large page from being printed or counted.
    if page.folded().sizes().tokens(page.folded().tree.subtree(0)) > 4 * diff.text().len() {
        return Ok(true);
    }
    Ok(view::whole_within(page, output, diff.tokens()?)?.is_none())
}

/// A capture says when its document was loaded. A bare tree does not, and its node ids can repeat
/// after a navigation, so there any new address counts as one.
fn is_another_document(old: &Tree, new: &Tree) -> bool {
    let has_load_id =
        |tree: &Tree| tree.documents.first().is_some_and(|document| !document.load_id.is_empty());
    if old.ref_style != new.ref_style || (has_load_id(old) && has_load_id(new)) {
        // A single-page app navigates by changing the path, and reuses its elements for the new route.
        let route = |tree: &Tree| tree.url(0).split(['?', '#']).next().map(str::to_owned);
        return old.ref_style != new.ref_style
            || old.document_hash(0) != new.document_hash(0)
            || route(old) != route(new);
    }
    let has_new_root = old.ref_style == RefStyle::Own && old.identity(0) != new.identity(0);
    has_new_root || without_fragment(old.url(0)) != without_fragment(new.url(0))
}
