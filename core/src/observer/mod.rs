//! Follows one tab over time: stable refs, and the cheapest view that keeps the agent up to date.

mod absent;
mod dialog;
mod document;
mod familiar;
mod inherit;
mod ledger;
mod news;
mod panes;
mod picture;
mod record;
mod side;
mod sketch;
mod surroundings;
mod tracker;

use std::sync::Arc;

use self::document::Transition;
use self::familiar::{Familiar, Reach};
use self::ledger::{Ledger, RefSet};
use self::panes::without_panes;
use self::picture::Picture;
use self::tracker::Tracker;
use crate::error::{Error, ErrorKind, Result};
use crate::locate::{self, LocateOptions, Purpose};
use crate::notice::Notice;
use crate::options::{FindOptions, ObserverOptions, Output};
use crate::page::Page;
use crate::refs::{Target, bare_ref};
use crate::snapshot::{Element, Snapshot};
use crate::view::diff::{Action, Observed};
use crate::view::seen::Seen;
use crate::view::{self, View, ViewKind};

const DEFAULT_BUDGET: usize = 4000;
const UNCOVERED: &str = "the page is back, with its refs as before";

/// Keeps refs stable across the snapshots of one tab, and picks what to show of each.
///
/// An element keeps its ref and a number is never reused. The observer knows what the agent was
/// last shown of each part of the page, and its diffs start from there. Its memory is bounded.
#[derive(Debug, Default)]
pub struct Observer {
    options: ObserverOptions,
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    tracker: Tracker,
    ledger: Ledger,
    /// What the agent knows of this page.
    picture: Option<Picture>,
    /// The headers, menus and footers of earlier pages.
    familiar: Familiar,
    /// The ref of the modal dialog that was open when this page arrived.
    first_dialog: Option<u32>,
    /// The agent knows only a dialog of this page, and the picture is of that alone.
    knows_only_dialog: bool,
    /// How many changes the matches of searches have stood in for, and no view has shown since.
    held_back: usize,
    /// The action that has not been reported yet.
    action: Option<Action>,
    /// The page's messages when they were last asked for, since the last view.
    messages: Option<Vec<String>>,
}

impl Observer {
    /// An observer that has seen nothing yet.
    pub fn new(options: ObserverOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// An observer for another tab, with the same options. Siblings draw their refs from one
    /// counter, so that a ref of one tab never names an element of another.
    pub fn sibling(&self) -> Self {
        let State { tracker, familiar, picture, ledger, .. } = &self.state;
        let mut state =
            State { tracker: tracker.sibling(), familiar: familiar.clone(), ..State::default() };
        picture.as_ref().inspect(|it| state.familiar.learn(it.page(), &ledger.printed));
        Self { options: self.options.clone(), state }
    }

    /// Changes the options of later views. Refs, and what has been shown, stay.
    pub fn set_options(&mut self, options: ObserverOptions) {
        self.options = options;
    }

    /// Takes the page as it is now, and returns the cheapest view that keeps the agent's picture
    /// true: `unchanged`, a diff when that is smaller than the page and fits, the whole snapshot
    /// when it fits, and otherwise a diff with its bulk summed up, or an outline. A modal dialog
    /// that has just opened is shown alone. On a new page, a header, menu or footer that the agent
    /// has seen is one line. After an error the observer is as it was before.
    pub fn observe(&mut self, snapshot: Snapshot) -> Result<View> {
        let before = self.state.clone();
        self.route(snapshot).inspect_err(|_| self.state = before)
    }

    /// As [`Observer::observe`], below the last of these notices that leave the view its room.
    pub(crate) fn observe_below(&mut self, notices: &[Notice], snapshot: Snapshot) -> Result<View> {
        let (output, budget) = self.output();
        for first in 0..notices.len() {
            let lines: String = notices[first..].iter().map(|it| format!("! {it}\n")).collect();
            if !output.fits(&lines, budget / 2)? {
                continue;
            }
            let left = budget - crate::tokens::count_tokens(&lines, output.encoding)?;
            let smaller = self.options.clone().max_tokens(left);
            let options = std::mem::replace(&mut self.options, smaller);
            let view = self.observe(snapshot.clone());
            self.options = options;
            match view {
                Err(error) if error.kind() == ErrorKind::BudgetTooSmall => {}
                view => return Ok(view?.below(&lines)),
            }
        }
        self.observe(snapshot)
    }

    fn route(&mut self, snapshot: Snapshot) -> Result<View> {
        let latest = Arc::clone(&self.track(snapshot).page);
        if let Some(dialog) = self.show_new_dialog(&latest)? {
            return Ok(dialog);
        }
        let latest = self.in_sight(latest);
        let Some(picture) = &self.state.picture else { return self.overview() };
        let (output, budget) = self.output();
        let (base, is_uncovered) = picture.base(&latest);
        let known = base.folded();
        let (old, new) = (without_panes(known, &latest), without_panes(latest.folded(), known));
        let mut changes =
            self.changes(old.as_ref().unwrap_or(known), new.as_ref().unwrap_or(&latest));
        changes.preface = is_uncovered.then_some(UNCOVERED);
        changes.held_back = self.state.held_back;
        let diff = changes.view(output)?;
        let is_best = output.fits(diff.view.text(), budget)?
            && (diff.view.kind() == ViewKind::Unchanged
                || is_smaller_than_page(&diff.view, &latest, output)?);
        let (view, has_told_all) = if is_best {
            (diff.view, diff.is_complete)
        } else if let Some(whole) = view::whole_within(&latest, output, budget)? {
            self.state.held_back = 0;
            (whole, true)
        } else if let Some(condensed) = changes.condensed(output, budget)? {
            (condensed, false)
        } else {
            (view::first_view(&latest, output, budget)?, false)
        };
        Ok(self.move_on(&latest, view, has_told_all))
    }

    fn changes<'a>(&'a self, known: &'a Page, latest: &'a Page) -> Observed<'a> {
        let unsure = self.state.picture.iter().flat_map(|picture| picture.unsure.iter().copied());
        let urls = self.output().0.urls;
        Observed::new(known, latest.folded(), unsure, self.state.action.as_ref(), urls)
    }

    /// As [`Observer::show`], with one line for each header, menu or footer that the agent has seen.
    #[doc(hidden)]
    pub fn overview(&mut self) -> Result<View> {
        let latest = &Arc::clone(&self.require_latest()?.page);
        self.forget_page();
        let fold = |reach| self.state.familiar.fold(latest, reach);
        let Some((folded, familiar)) = fold(Reach::Page) else { return self.show() };
        let (output, budget) = self.output();
        let (view, familiar) = if let Some(view) = view::whole_within(&folded, output, budget)? {
            (view, familiar)
        } else if let Some((folded, familiar)) = fold(Reach::Screen) {
            (view::first_view(&folded.standing_for(latest.folded()), output, budget)?, familiar)
        } else {
            return self.show();
        };
        self.state.ledger.printed.extend(familiar);
        Ok(self.move_on(latest, view, false))
    }

    /// Forgets all that the agent knows of the page but its landmarks.
    fn forget_page(&mut self) {
        let state = &mut self.state;
        if let Some(picture) = state.picture.take() {
            state.familiar.learn(picture.whole_page(), &state.ledger.printed);
        }
        (state.knows_only_dialog, state.held_back) = (false, 0);
    }

    /// Notes that the view stands for the whole page, so that later diffs start from here.
    fn move_on(&mut self, latest: &Arc<Page>, view: View, has_told_all: bool) -> View {
        let state = &mut self.state;
        let picture = state.picture.as_ref().map(|picture| picture.moved_on(latest));
        state.picture = picture.or_else(|| Some(Picture::of(latest)));
        (state.action, state.messages) = (None, None);
        state.ledger.tell(view.refs());
        state.ledger.move_on(has_told_all);
        view
    }

    /// Takes the page as it is now and gives it this observer's refs, but shows nothing. The next
    /// [`Observer::observe`] still reports all that changed since the last view.
    pub fn track(&mut self, snapshot: Snapshot) -> &Snapshot {
        let State { tracker, ledger, .. } = &mut self.state;
        let (latest, transition) = tracker.track(snapshot, ledger);
        let latest = latest.clone();
        if transition == Transition::FilledIn {
            self.state.picture.iter_mut().for_each(|it| *it = Picture::of(&latest.page));
        } else if transition != Transition::Stayed {
            self.forget_page();
            self.state.first_dialog = dialog::number(&latest.page);
        }
        self.state.tracker.latest.insert(latest)
    }

    /// The latest page whole if it fits the budget, or else its outline. An outline's cursor
    /// continues with [`Snapshot::outline`].
    pub fn show(&mut self) -> Result<View> {
        let latest = Arc::clone(&self.require_latest()?.page);
        let (output, budget) = self.output();
        let whole = view::whole_within(&latest, output, budget)?;
        let has_told_all = whole.is_some();
        (self.state.knows_only_dialog, self.state.held_back) = (false, 0);
        let view = whole.map_or_else(|| view::first_view(&latest, output, budget), Ok)?;
        Ok(self.move_on(&latest, view, has_told_all))
    }

    /// Makes any view of the latest page, and notes that the agent is shown it. Later diffs then
    /// start from what that view held, and from earlier views for the rest of the page.
    ///
    /// ```
    /// # use axsnap::{Observer, RenderOptions, Snapshot};
    /// # let mut observer = Observer::default();
    /// # observer.track(Snapshot::parse("- button \"Pay\" [ref=e2]")?);
    /// let controls = observer.look(|page| page.render(&RenderOptions::default().interactive(true)))?;
    /// # Ok::<(), axsnap::Error>(())
    /// ```
    pub fn look(&mut self, view: impl FnOnce(&Snapshot) -> Result<View>) -> Result<View> {
        let latest = self.require_latest()?.clone();
        let view = view(&latest)?;
        self.take_in(&latest.page, &view);
        Ok(view)
    }

    fn take_in(&mut self, latest: &Arc<Page>, view: &View) {
        if matches!(view.seen(), Seen::Page) {
            (self.state.knows_only_dialog, self.state.held_back) = (false, 0);
        }
        let latest = &self.in_sight(Arc::clone(latest));
        let (state, printed) = (&mut self.state, view.refs().iter().copied().collect());
        let picture = state.picture.get_or_insert_with(|| Picture::of(latest));
        picture.take_in(latest, view.seen(), &printed);
        state.ledger.tell(view.refs());
    }

    /// Searches the latest page, by default with this observer's format, `urls` and encoding. An
    /// agent that has only searched a page gets diffs from then on, rather than the page.
    pub fn find(&mut self, query: &str, options: &FindOptions) -> Result<View> {
        let options = options.or(&self.options);
        self.look(|page| page.find(query, &options))
    }

    /// Says that an action is about to be made on the latest page. The next diff then puts what
    /// changes from now on first, and sums up what was already changing by itself.
    /// [`Observer::locate`] calls this.
    pub fn begin_action(&mut self) {
        let State { tracker, action, .. } = &mut self.state;
        if let Some(latest) = &tracker.latest {
            action.get_or_insert_with(|| Action::on(&latest.page));
        }
    }

    /// Finds the element that an action is meant for in the latest page, as [`Snapshot::locate`]
    /// does. A ref is refused with [`ErrorKind::StaleRef`] if the element's name, or the text that
    /// tells its row from the others, has changed since the agent was last shown it. That error
    /// shows what is there now, so the same call then succeeds.
    pub fn locate(&mut self, target: &str, options: &LocateOptions) -> Result<Element> {
        let latest = self.require_latest()?.clone();
        let (page, ledger) = (&latest.page, &mut self.state.ledger);
        let found = locate::locate(page, target, options.purpose).map_err(|error| {
            let ended = bare_ref(target).filter(|_| error.kind() == ErrorKind::StaleRef);
            ended.and_then(|reference| ledger.explain_ended(page, reference)).unwrap_or(error)
        });
        let found = found.inspect_err(|error| {
            if error.kind() != ErrorKind::TargetNotFound {
                ledger.tell(&error.refs);
            }
        })?;
        if options.purpose != Purpose::Read {
            let (Target::Node(id) | Target::Part(id)) = found.target;
            if found.is_by_ref {
                // A refusal shows the element as it is now, which may change back before a view.
                let unsure = self.state.picture.iter_mut().map(|picture| &mut picture.unsure);
                ledger.check(page, id).inspect_err(|_| {
                    unsure.for_each(|unsure| unsure.extend(page.tree.number(id)));
                })?;
            }
            self.begin_action();
            let targets = self.state.action.iter_mut().map(|action| &mut action.targets);
            targets.for_each(|targets: &mut RefSet| targets.extend(page.tree.number(id)));
        }
        Ok(latest.located(found))
    }

    /// Says that what has become of the action's own targets is the agent's doing, so that their
    /// refs hold for the rest of its steps.
    #[doc(hidden)]
    pub fn accept_own_changes(&mut self) {
        let State { action, ledger, .. } = &mut self.state;
        action.iter().flat_map(|action| &action.targets).for_each(|&number| ledger.excuse(number));
    }

    /// The latest snapshot, with this observer's refs. It tells an ended ref from an unknown one.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.state.tracker.latest.as_ref()
    }

    fn require_latest(&self) -> Result<&Snapshot> {
        let message = "this observer has seen no page yet; pass one to observe or track first";
        self.snapshot().ok_or_else(|| Error::new(ErrorKind::InvalidArgument, message))
    }

    /// The output options without their budget, and the budget.
    fn output(&self) -> (Output<'static>, usize) {
        let output = self.options.output(&None);
        (Output { max_tokens: None, ..output }, output.max_tokens.unwrap_or(DEFAULT_BUDGET))
    }
}

fn is_smaller_than_page(diff: &View, page: &Page, output: Output) -> Result<bool> {
    let page = page.folded();
    // A token is at least a byte, so this spares a large page from being printed or counted.
    if page.sizes().tokens(page.tree.subtree(0)) > 4 * diff.text().len() {
        return Ok(true);
    }
    Ok(view::whole_within(page, output, diff.tokens()?)?.is_none())
}
