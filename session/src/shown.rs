//! Makes the views of each tab, and so knows what the agent has been shown.

use axsnap::{
    Element, FindOptions, Format, LocateOptions, Observer, ObserverOptions, OutlineOptions,
    Pattern, Purpose, RenderOptions, ScreenOptions, Snapshot, Table, TableOptions, View, ViewKind,
};

use crate::cursors::{Cursors, Query};
use crate::error::{Error, Result};
use crate::observers::Observers;

const FIND_BUDGET: usize = 300;
/// Keywords ask for the best matches, but a pattern for all of them.
const PATTERN_BUDGET: usize = 1000;
const OUTLINE_BUDGET: usize = 1000;
/// It must fit the room that views leave for notices.
const BRIEF_BUDGET: usize = 150;

/// A way to read a page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ViewName {
    Full,
    Outline,
    Interactive,
    Screen,
    Table,
}

/// Each method that takes a page takes it as just read from the tab of the last [`Shown::turn_to`].
pub(crate) struct Shown {
    observers: Observers,
    /// The agent has come back to a tab that it knows, and has had no view of it since.
    is_back: bool,
    /// The address of the last page that was shown, and not only searched.
    surveyed: String,
    pub format: Format,
    budget: usize,
    cursors: Cursors,
}

impl Shown {
    pub fn new(format: Format) -> Self {
        let (observers, surveyed, cursors) = Default::default();
        Self { observers, is_back: false, surveyed, format, budget: 0, cursors }
    }

    /// Sets the budget of later views. Refs, and what has been shown, stay.
    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        let options = ObserverOptions::default().format(self.format).max_tokens(budget);
        self.observer().set_options(options);
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Says which tab the next pages are of, and which tabs are open.
    pub fn turn_to(&mut self, tab: String, open: Vec<String>) {
        let is_back = self.is_back && self.is_at(&tab);
        self.is_back = self.observers.turn_to(tab, open) || is_back;
        self.set_budget(self.budget);
    }

    pub fn is_at(&self, tab: &str) -> bool {
        self.observers.is_at(tab)
    }

    /// Whether the agent has just come back to a tab that it knows. It says so once.
    pub fn take_return(&mut self) -> bool {
        std::mem::take(&mut self.is_back)
    }

    pub fn has_surveyed(&self, page: &Snapshot) -> bool {
        self.surveyed == page.url()
    }

    fn observer(&mut self) -> &mut Observer {
        &mut self.observers.current
    }

    /// Gives a page the refs that its elements had before.
    pub fn track(&mut self, page: Snapshot) -> Snapshot {
        self.observer().track(page).clone()
    }

    /// Whether a sketch will do for the next view.
    pub fn can_show(&mut self, sketch: Snapshot) -> bool {
        self.observer().can_show(sketch)
    }

    /// The element that a target names. Unless the purpose is to read, an action begins here, and a
    /// ref is refused if its element is not as the agent last saw it.
    pub fn locate(&mut self, page: Snapshot, target: &str, purpose: Purpose) -> Result<Element> {
        self.track(page);
        Ok(self.observer().locate(target, &LocateOptions::default().purpose(purpose))?)
    }

    /// The number and page of the other tab that has this ref.
    pub fn home_of(&self, reference: &str) -> Option<(usize, &Snapshot)> {
        self.observers.home_of(reference)
    }

    /// The new messages of a page that the agent will not be shown.
    pub fn new_messages(&mut self, page: Snapshot) -> Vec<String> {
        self.accept_own_changes(page);
        self.observer().new_messages()
    }

    /// Keeps the refs of this call's targets usable, whatever its own actions have made of them.
    pub fn accept_own_changes(&mut self, page: Snapshot) {
        self.track(page);
        self.observer().accept_own_changes();
    }

    /// What has changed, if that takes few tokens, or else the new messages and a count of the rest.
    pub fn brief_changes(&mut self, page: Snapshot) -> Option<View> {
        self.track(page);
        let budget = BRIEF_BUDGET.min(self.budget / 6);
        self.observer().news(budget).ok()?
    }

    /// A search whose view does not count as shown.
    pub fn try_find(&mut self, page: Snapshot, query: &str) -> Result<View> {
        let options = self.search(query, false, None);
        Ok(self.track(page).find(query, &options)?)
    }

    /// A search of the latest page, and what its matches must not hide.
    pub fn find_with_news(&mut self, query: &str) -> Result<(View, Option<View>)> {
        let options = self.search(query, false, None);
        let (found, news) = self.observer().find_with_news(query, &options)?;
        if let Some(page) = self.observers.current.snapshot() {
            self.cursors.remember(&found, page.clone(), Query::Find(query.to_owned(), options));
        }
        Ok((found, news))
    }

    /// What has changed since the agent was last shown each part, or the page if it is new.
    pub fn changes(&mut self, page: Snapshot) -> Result<View> {
        let view = self.observer().observe(page)?;
        Ok(self.remember_outline(view))
    }

    /// The page whole if it fits, or else its first view.
    pub fn whole(&mut self, page: Snapshot) -> Result<View> {
        self.track(page);
        let view = self.observer().show()?;
        Ok(self.remember_outline(view))
    }

    /// As [`Shown::whole`], with one line for each header or menu that the agent has seen.
    pub fn overview(&mut self, page: Snapshot) -> Result<View> {
        self.track(page);
        let view = self.observer().overview()?;
        Ok(self.remember_outline(view))
    }

    /// A view of the page, or of what is behind a ref.
    pub fn part(
        &mut self,
        page: Snapshot,
        reference: Option<String>,
        name: ViewName,
        urls: bool,
    ) -> Result<View> {
        self.track(page.clone());
        if reference.is_none() && name != ViewName::Table {
            page.url().clone_into(&mut self.surveyed);
        }
        let query = match name {
            ViewName::Outline | ViewName::Screen if reference.is_some() => {
                let message = "that view is of the whole page; leave out ref or view";
                return Err(Error::invalid(message));
            }
            ViewName::Outline => self.outline(),
            ViewName::Screen => {
                let options = ScreenOptions::default().format(self.format).urls(urls);
                Query::Screen(options.max_tokens(self.budget))
            }
            ViewName::Table => {
                let reference = reference.unwrap_or_default();
                let options = TableOptions::default().format(self.format).urls(urls);
                Query::Table(reference, options.max_tokens(self.budget))
            }
            ViewName::Full | ViewName::Interactive => {
                let options = RenderOptions::default().interactive(name == ViewName::Interactive);
                let options = reference.into_iter().fold(options, RenderOptions::reference);
                Query::Render(options.format(self.format).max_tokens(self.budget).urls(urls))
            }
        };
        self.look(query)
    }

    pub fn find(
        &mut self,
        page: Snapshot,
        query: String,
        regex: bool,
        role: Option<String>,
    ) -> Result<View> {
        self.track(page);
        let options = self.search(&query, regex, role);
        self.look(Query::Find(query, options))
    }

    /// An editor with text that the page does not draw. Later diffs still start from what it draws.
    pub fn editor(&mut self, page: &Snapshot, reference: &str, text: &str) -> Result<View> {
        let options = RenderOptions::default().reference(reference);
        let query = Query::Render(options.format(self.format).max_tokens(self.budget));
        Ok(self.cursors.start(page.with_whole_text(reference, text), query)?)
    }

    /// The rows of a list that ends on the latest page.
    pub fn rows(&mut self, table: Table) -> Result<View> {
        let options = TableOptions::default().format(self.format).max_tokens(self.budget);
        self.look(Query::Rows(table.into(), options))
    }

    pub fn resume(&mut self, cursor: &str) -> Result<View> {
        self.cursors.resume(cursor)
    }

    fn look(&mut self, query: Query) -> Result<View> {
        let cursors = &mut self.cursors;
        self.is_back = false;
        Ok(self.observers.current.look(|page| cursors.start(page.clone(), query))?)
    }

    fn search(&self, query: &str, regex: bool, role: Option<String>) -> FindOptions {
        let budget = Pattern::in_query(query, regex).map_or(FIND_BUDGET, |_| PATTERN_BUDGET);
        let options = FindOptions::default().format(self.format).regex(regex);
        role.into_iter().fold(options.max_tokens(budget.min(self.budget)), FindOptions::role)
    }

    fn outline(&self) -> Query {
        let budget = OUTLINE_BUDGET.min(self.budget);
        Query::Outline(OutlineOptions::default().format(self.format).max_tokens(budget))
    }

    fn remember_outline(&mut self, view: View) -> View {
        self.is_back = false;
        let page = self.observers.current.snapshot();
        page.map_or("", Snapshot::url).clone_into(&mut self.surveyed);
        if let Some(page) = page.filter(|_| view.kind() == ViewKind::Outline) {
            self.cursors.remember(&view, page.clone(), self.outline());
        }
        view
    }
}
