//! Turns notices, a page and a budget into the text of a reply.

use axsnap::notice::Notice;
use axsnap::{Match, Snapshot, View, ViewKind};
use axsnap_browser::ErrorKind::DialogOpen;

use super::budget::{self, clip, tokens};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::repeats::counted;
use crate::secrets::Secrets;
use crate::shown::Shown;

/// What a call gives back. A failure is a reply too, since the agent is meant to read it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reply {
    /// The text for the agent.
    pub text: String,
    /// A picture, in the PNG format.
    pub png: Option<Vec<u8>>,
    /// Why the call failed, if it did.
    pub error: Option<ErrorKind>,
    /// Whether a search found nothing.
    pub found_nothing: bool,
    /// The kind of its last view, unless that says that nothing has changed.
    pub(crate) view: Option<ViewKind>,
    /// How many lines at the start of the text are a failure, or notices before data.
    pub(crate) aside_lines: usize,
}

impl Reply {
    /// Whether the call failed.
    pub fn failed(&self) -> bool {
        self.error.is_some()
    }

    /// The text in two parts, of which either may be empty. The first is for standard error: why
    /// the call failed, or the notices that must stay out of data.
    pub fn parts(&self) -> (&str, &str) {
        let lines = self.text.split_inclusive('\n').take(self.aside_lines);
        let (failure, rest) = self.text.split_at(lines.map(str::len).sum());
        (failure.trim_end(), rest)
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self {
            text: error.explain(),
            error: Some(error.kind()),
            aside_lines: usize::MAX,
            ..Self::default()
        }
    }
}

/// What a tool has to say.
pub(crate) enum Output {
    /// It is of a page that holds no secret any more.
    View(View),
    Text(String),
    /// An export, which holds the agent's own words and no text of a page.
    Document(String),
    /// CSV or JSON, which is never cut. It is of pages that hold no secret any more.
    Data(String),
    Picture(Vec<u8>),
}

/// What the view after an action is to show.
#[derive(Clone, Default)]
pub(crate) struct ViewRequest {
    /// The action asked for a page, so its changes would not do.
    pub afresh: bool,
    /// A query whose matches take the place of the view.
    pub find: Option<String>,
    /// The agent has had its answer or its proof, so a few lines of changes are enough.
    pub is_brief: bool,
    /// How many steps have led here, if they were a run's.
    pub steps: usize,
}

/// What a call has to say so far.
#[derive(Default)]
pub(crate) struct Draft {
    /// The most tokens in the reply.
    pub budget: usize,
    pub failure: Option<Error>,
    pub notices: Vec<Notice>,
    pub outputs: Vec<Output>,
}

impl Draft {
    /// The budget of the next view, when so many are yet to come.
    pub fn share(&self, views: usize) -> usize {
        let size = |output: &Output| match output {
            Output::View(view) => view.tokens().unwrap_or_default() + 1,
            Output::Text(text) | Output::Document(text) | Output::Data(text) => tokens(text) + 1,
            Output::Picture(_) => 1,
        };
        // The view makes way for a failure, and for the list of the records that were done.
        let must_stay =
            self.failure.is_some() || self.notices.iter().any(|it| matches!(it, Notice::Done(_)));
        let head = if must_stay { tokens(&self.head()) } else { 0 };
        let overflow = head.saturating_sub(self.budget - budget::for_views(self.budget));
        budget::share(self.budget, overflow + self.outputs.iter().map(size).sum::<usize>(), views)
    }

    /// Adds the view that tells where things stand after an action or a failure. `page` is what
    /// came of reading the page. Returns the best match, if the view is that of a search.
    pub fn add_view(
        &mut self,
        shown: &mut Shown,
        page: Result<Snapshot>,
        mut request: ViewRequest,
    ) -> Result<Option<Match>> {
        let page = match page {
            Err(error) if error.is(DialogOpen) => {
                self.outputs.push(Output::Text(error.explain()));
                return Ok(None);
            }
            page => page.map_err(Error::after_action).context("the page cannot be read")?,
        };
        let mut budget = self.share(1);
        if let Some(failure) = &self.failure {
            budget = budget.min(budget::beside(failure));
            // An agent that has only searched a page and then misses a name needs to see the page.
            request.afresh = (failure.is_miss() || failure.kind() == ErrorKind::Unmet)
                && !shown.has_surveyed(&page);
        }
        shown.set_budget(budget);
        // A dialog that waits for an answer is the agent's next job.
        if request.is_brief && request.find.is_none() && page.text_on_top().is_none() {
            self.outputs.extend(shown.brief_changes(page).map(Output::View));
            return Ok(None);
        }
        let steps = request.steps;
        let view = self.choose_view(shown, page, request)?;
        // A menu or a dialog that came and went leaves no trace, which must not invite a second try.
        if steps > 1 && view.kind() == ViewKind::Unchanged && self.outputs.is_empty() {
            self.notices.push(format!("all {steps} steps were done").into());
        }
        let best = view.matches().first().cloned();
        // Beside a failure or an answer, that nothing else has changed goes without saying.
        let is_alone = self.outputs.is_empty() && self.failure.is_none();
        self.outputs
            .extend((is_alone || view.kind() != ViewKind::Unchanged).then_some(Output::View(view)));
        Ok(best)
    }

    fn choose_view(
        &mut self,
        shown: &mut Shown,
        page: Snapshot,
        request: ViewRequest,
    ) -> Result<View> {
        let is_back = shown.take_return();
        if let Some(query) = request.find {
            return self.matches(shown, page, &query);
        }
        let view = shown.changes(page.clone())?;
        match view.kind() {
            ViewKind::Diff | ViewKind::Unchanged if is_back => {
                let title = if page.title().is_empty() { page.url() } else { page.title() };
                self.notices.push(Notice::BackAt(title.to_owned()));
            }
            ViewKind::Diff | ViewKind::Unchanged if request.afresh => return shown.overview(page),
            _ => {}
        }
        Ok(view)
    }

    /// The matches that stand in for an action's view, and a notice of what they would hide.
    fn matches(&mut self, shown: &mut Shown, page: Snapshot, query: &str) -> Result<View> {
        const FAILED: &str = "the action was made, but find failed";
        let found = shown.try_find(page.clone(), query).context(FAILED)?;
        // What came instead of the expected, such as an error message, is worth more than no match.
        if found.matches().is_empty() {
            let changes = shown.changes(page)?;
            if changes.kind() == ViewKind::Unchanged {
                return Ok(found);
            }
            self.notices.push(Notice::NoMatch);
            return Ok(changes);
        }
        let (found, news) = shown.find_with_news(query).context(FAILED)?;
        self.notices.extend(news.map(|news| Notice::BesidesMatches(news.into_text())));
        Ok(found)
    }

    /// The failure, and then the notices.
    fn head(&self) -> String {
        let notices = counted(self.notices.iter().map(|notice| (format!("! {notice}"), ())));
        let notices = notices.into_iter().map(|(line, ())| line);
        self.failure.iter().map(Error::explain).chain(notices).collect::<Vec<_>>().join("\n")
    }
}

/// Writes the reply within its budget: the failure, the notices, and then each output.
pub(crate) fn compose(draft: Draft, secrets: &Secrets) -> Reply {
    let (head, budget) = (secrets.hide(&draft.head()), draft.budget);
    let mut reply = Reply { error: draft.failure.as_ref().map(Error::kind), ..Reply::default() };
    reply.aside_lines = draft.failure.as_ref().map_or(0, |it| it.explain().lines().count());
    let has_data = draft.outputs.iter().any(|output| matches!(output, Output::Data(_)));
    let is_alone = draft.outputs.len() == 1 && !reply.failed();
    let fitted = |text: String| clip(&text, budget::for_views(budget), "");
    let mut parts = Vec::new();
    for output in draft.outputs {
        match output {
            Output::View(view) => {
                reply.found_nothing =
                    is_alone && view.kind() == ViewKind::Find && view.matches().is_empty();
                reply.view = Some(view.kind()).filter(|kind| *kind != ViewKind::Unchanged);
                parts.push(view.into_text());
            }
            Output::Text(text) => parts.push(fitted(secrets.hide(&text))),
            Output::Document(text) => parts.push(fitted(secrets.hide_named(&text))),
            Output::Data(text) => parts.push(text),
            Output::Picture(png) => reply.png = Some(png),
        }
    }
    let body = if is_alone || has_data { parts.join("\n\n") } else { fitted(parts.join("\n\n")) };
    if has_data && !reply.failed() {
        reply.aside_lines = head.lines().count();
    }
    reply.text = match (head.is_empty(), body.is_empty()) {
        (true, _) => body,
        (false, true) => clip(&head, budget, ""),
        (false, false) if has_data => format!("{head}\n{body}"),
        // The cause of a failure matters more than the view after it.
        (false, false) if reply.failed() => clip(&format!("{head}\n{body}"), budget, ""),
        (false, false) => clip(&head, budget, &format!("\n{body}")),
    };
    reply
}
