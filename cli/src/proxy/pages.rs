//! What the proxy holds of each tab, and which view takes the place of each snapshot.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use axsnap::{
    Encoding, FindOptions, Observer, ObserverOptions, OutlineOptions, RenderOptions, Snapshot,
    View, ViewKind, count_tokens,
};
use axsnap_session::{Cursors, Query};
use serde_json::Value;

use super::call::{Call, Intent};
use super::detail::Lookup;
use super::files::OutputFolder;
use super::reply::{self, Form, Place};
use super::server::Server;

/// Tabs close without a word, so the ones least lately used are forgotten.
const MOST_TABS: usize = 16;

const OUTLINE_HINT: &str = "\nThis is an outline. Open a ref or search with snapshot_detail.";

#[derive(Clone, Copy)]
pub struct Style {
    pub max_tokens: usize,
    pub urls: bool,
}

/// What the agent has of the page that a diff would start from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    /// The page or its outline.
    Page,
    /// A link to it or a search in it: enough to follow an action, but no answer to a request for it.
    Glimpse,
    /// A reply may have been lost, or passed unread.
    Doubtful,
}

struct Tab {
    name: String,
    observer: Observer,
    seen: Seen,
    /// chrome-devtools-mcp ends the uids of a verbose snapshot when it takes a plain one.
    is_verbose: bool,
}

pub struct Pages {
    pub server: Option<Server>,
    pub folder: OutputFolder,
    pub cursors: Cursors,
    style: Style,
    /// The current one comes first.
    tabs: VecDeque<Tab>,
}

/// A snapshot that was read from a result.
pub struct Reading {
    pub place: Place,
    pub page: Snapshot,
}

impl Pages {
    pub fn new(style: Style, folder: OutputFolder) -> Self {
        Self { server: None, folder, cursors: Cursors::default(), style, tabs: VecDeque::new() }
    }

    /// Follows the server to the tab that a result speaks of.
    pub fn follow(&mut self, call: &Call, result: &Value, place: Option<&Place>) {
        self.server = Server::with_tool(&call.tool).or(self.server);
        let Some(server) = self.server else { return };
        if server.renames_tabs(call) {
            self.tabs.clear();
        }
        if let Some(name) = server.tab(call, &reply::frame(result, place)) {
            let found = self.tabs.iter().position(|tab| tab.name == name);
            let tab =
                found.and_then(|at| self.tabs.remove(at)).unwrap_or_else(|| self.new_tab(name));
            self.tabs.truncate(MOST_TABS - 1);
            self.tabs.push_front(tab);
        }
    }

    fn new_tab(&self, name: String) -> Tab {
        let options =
            ObserverOptions::default().max_tokens(self.style.max_tokens).urls(self.style.urls);
        Tab { name, observer: Observer::new(options), seen: Seen::Glimpse, is_verbose: false }
    }

    fn tab(&mut self) -> &mut Tab {
        if self.tabs.is_empty() {
            self.tabs.push_front(self.new_tab(String::new()));
        }
        &mut self.tabs[0]
    }

    /// The snapshot tool, and the arguments to try on it.
    pub fn snapshot_call(&mut self) -> Option<(&'static str, Vec<Value>)> {
        let (server, tab) = (self.server?, self.tab());
        Some((server.snapshot_tool(), server.snapshot_arguments(&tab.name, tab.is_verbose)))
    }

    /// After this, the next snapshot that is asked for is no diff.
    pub fn doubt_what_was_seen(&mut self) {
        self.tabs.iter_mut().for_each(|tab| tab.seen = Seen::Doubtful);
    }

    pub fn parse(&self, place: &Place, result: &Value) -> Result<Snapshot> {
        Ok(match place.form {
            Form::Link => {
                Snapshot::parse(place.with_file(result, &self.folder.read(place.body(result))?))?
            }
            _ => Snapshot::parse(place.text(result))?,
        })
    }

    /// Puts a view in the snapshot's place and returns its kind, unless the result is best as it is.
    pub fn shrink(
        &mut self,
        call: &Call,
        result: &mut Value,
        reading: Reading,
    ) -> Result<Option<ViewKind>> {
        let Reading { place, page } = reading;
        let view = self.view(call, place.form, page)?;
        let is_diff = matches!(view.kind(), ViewKind::Diff | ViewKind::Unchanged);
        let text = text_of(&view);
        let is_sent = match place.form {
            Form::Inline => is_smaller(&text, place.body(result))?,
            Form::Changes => is_diff || is_smaller(&text, place.body(result))?,
            Form::Link => is_diff,
        };
        if !is_diff && call.intent() != Intent::Part {
            let has_page = is_sent || place.form == Form::Inline;
            self.tab().seen = if has_page { Seen::Page } else { Seen::Glimpse };
        }
        if is_sent {
            place.put(result, &text);
        }
        Ok(is_sent.then(|| view.kind()))
    }

    fn view(&mut self, call: &Call, form: Form, page: Snapshot) -> Result<View> {
        let intent = call.intent();
        if intent == Intent::Part {
            let options = self.render_options(call.has("includeUrls"));
            return Ok(self.cursors.start(page, Query::Render(options))?);
        }
        let tab = self.tab();
        tab.is_verbose = call.has("verbose");
        let view = tab.observer.observe(page)?;
        let needs_page = match (view.kind(), intent) {
            (ViewKind::Unchanged, Intent::Page) => true,
            (ViewKind::Diff, Intent::Page) => tab.seen != Seen::Page,
            (ViewKind::Diff | ViewKind::Unchanged, _) => {
                form == Form::Inline && tab.seen == Seen::Doubtful
            }
            _ => false,
        };
        let view = if needs_page { tab.observer.show()? } else { view };
        self.remember_outline(view)
    }

    fn render_options(&self, needs_urls: bool) -> RenderOptions {
        let Style { max_tokens, urls } = self.style;
        RenderOptions::default().max_tokens(max_tokens).urls(urls || needs_urls)
    }

    fn remember_outline(&mut self, view: View) -> Result<View> {
        let page = self.held()?;
        let options = OutlineOptions::default().urls(self.style.urls);
        self.cursors.remember(&view, page, Query::Outline(options));
        Ok(view)
    }

    fn held(&mut self) -> Result<Snapshot> {
        self.tab().observer.snapshot().cloned().context("there is no snapshot yet; take one first")
    }

    /// Takes a newer snapshot of the current tab, and shows nothing.
    pub fn track(&mut self, page: Snapshot) {
        let tab = self.tab();
        if tab.observer.snapshot().is_none_or(|held| held.url() != page.url()) {
            tab.seen = Seen::Glimpse;
        }
        tab.observer.track(page);
    }

    /// Answers `snapshot_detail` from the snapshot that is held.
    pub fn look_up(&mut self, lookup: Option<&Lookup>) -> Result<View> {
        let (page, urls) = (self.held()?, self.style.urls);
        let tab = self.tab();
        match lookup {
            // Through the observer, so that the next action is answered with its changes.
            Some(Lookup::Search(query)) => {
                let options = FindOptions::default().urls(urls);
                let view = tab.observer.find(query, &options)?;
                self.cursors.remember(&view, page, Query::Find(query.clone(), options));
                Ok(view)
            }
            Some(Lookup::Section(reference)) => {
                let is_link = page.resolve(reference)?.role == "link";
                let options = self.render_options(is_link).reference(reference);
                Ok(self.cursors.start(page, Query::Render(options))?)
            }
            None => {
                tab.seen = Seen::Page;
                let view = tab.observer.show()?;
                self.remember_outline(view)
            }
        }
    }
}

pub fn text_of(view: &View) -> String {
    [view.text(), if view.kind() == ViewKind::Outline { OUTLINE_HINT } else { "" }].concat()
}

fn is_smaller(view: &str, original: &str) -> Result<bool> {
    // A token of a snapshot averages under four bytes, so only a near thing needs counting.
    if view.len() >= original.len() || view.len() * 8 < original.len() {
        return Ok(view.len() < original.len());
    }
    Ok(count_tokens(view, Encoding::O200k)? <= count_tokens(original, Encoding::O200k)?)
}
