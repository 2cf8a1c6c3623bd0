//! The plan for reading the frames that share one CDP session.
//!
//! ```text
//! Survey -> (Worlds -> Install) -> Count -> done, if nothing changed
//!                                        -> Measure -> Close, after a scroll
//!                                        -> Sweep -> (Listen) -> Splice -> Measure -> Close
//!                                        -> Whole -> (Listen) -> (Splice, for a sketch) -> Close
//! ```

use serde_json::json;

use super::dom::STYLES;
use super::exchange::{Calls, Ticket};
use super::frame::{Frame, Measuring};
use super::listeners::{ListenerRoots, Listeners, MOST_SHADOW_ROOTS};
use super::protocol::{Counters, FrameTree, Metrics, Search, failure};
use super::watcher::{self, Alignment, Change, Watcher};
use crate::error::{Error, Result};

/// With fewer DOM nodes than this, a whole read takes no longer than a splice.
const SMALL_PAGE: usize = 600;
/// How often a read starts over because the page navigated under it.
const MOST_RESTARTS: u8 = 3;

/// One entry for each of the session's frames.
type PerFrame<T> = Vec<Option<T>>;

/// The requests that are out, by the step that sent them.
#[derive(Debug, Default)]
enum Stage {
    #[default]
    Idle,
    Begin,
    Survey {
        frames: Ticket,
        probes: PerFrame<Ticket>,
    },
    Worlds(PerFrame<Ticket>),
    Install(PerFrame<Ticket>),
    /// `change` is the most that any watcher saw; `listeners` are the present ones.
    Count {
        metrics: Ticket,
        change: Change,
        listeners: Option<Listeners>,
    },
    Whole(WholeRead),
    Sweep {
        sweeps: PerFrame<Ticket>,
        roots: Vec<Ticket>,
        search: Ticket,
        relistened: Vec<u32>,
        unseen: i64,
    },
    /// New documents and shadow roots are asked for their listeners.
    Listen {
        is_whole: bool,
    },
    Splice {
        is_whole: bool,
    },
    Measure(PerFrame<Measuring>),
    Close {
        frames: Ticket,
        owners: Vec<Vec<(u32, Ticket)>>,
        broken: PerFrame<Ticket>,
    },
}

#[derive(Debug)]
struct WholeRead {
    roots: Vec<Ticket>,
    widths: PerFrame<Ticket>,
    snapshot: Ticket,
    /// Only while watching.
    search: Option<Ticket>,
    alignments: PerFrame<Ticket>,
}

#[derive(Debug, Default)]
pub(super) struct Session {
    /// The session's root first.
    pub frames: Vec<Frame>,
    pub listeners: Listeners,
    /// The addresses of the pictures that did not load.
    pub broken: Vec<String>,
    /// Why the last read failed.
    pub error: Option<Error>,
    /// Set whenever the frames may have changed, and cleared by whoever joins them.
    pub is_changed: bool,
    /// Whether the root may be sketched, if it is a document that has not been read.
    pub may_sketch: bool,
    listener_roots: ListenerRoots,
    wants_watching: bool,
    has_closed_roots: bool,
    /// As they stood before the watchers last looked.
    counters: Option<Counters>,
    /// How many nodes Chromium counts beyond what the watchers do; a new closed shadow root adds
    /// to it. `Some` only while the watchers and the kept frames describe the same moment.
    unseen: Option<i64>,
    /// What `unseen` becomes if the read under way completes.
    next_unseen: Option<i64>,
    search_id: Option<String>,
    restarts: u8,
    stage: Stage,
}

impl Session {
    pub fn start(&mut self, wants_watching: bool) {
        self.wants_watching = wants_watching;
        self.is_changed |= self.error.take().is_some();
        self.unseen.take_if(|_| self.frames.iter().any(Frame::is_sketch));
        (self.restarts, self.may_sketch) = (0, false);
        self.stage = Stage::Begin;
    }

    /// Takes the answers to the last batch and queues the next. False once the read is over.
    pub fn advance(&mut self, calls: &mut Calls<'_>) -> bool {
        let stage = std::mem::take(&mut self.stage);
        match self.after(stage, calls) {
            Ok(stage) => self.stage = stage,
            Err(error) => *self = Self { error: Some(error), is_changed: true, ..Self::default() },
        }
        !matches!(self.stage, Stage::Idle)
    }

    fn after(&mut self, stage: Stage, calls: &mut Calls<'_>) -> Result<Stage> {
        Ok(match stage {
            Stage::Idle => Stage::Idle,
            Stage::Begin => self.survey(calls),
            Stage::Survey { frames, probes } => {
                let is_listed = self.unseen.is_some() && self.listener_roots.receive(calls);
                let listeners = is_listed.then(|| self.listener_roots.listeners());
                let change = self.read_probes(probes, calls);
                self.set_frames(calls.json(frames)?);
                self.may_sketch &= self.is_watching() && self.frames[0].bare.is_none();
                self.create_worlds(calls).unwrap_or_else(|| self.count(change, listeners, calls))
            }
            Stage::Worlds(worlds) => {
                let install = |world: Option<Ticket>| Watcher::install(world?, calls);
                let installs: Vec<_> = worlds.into_iter().map(install).collect();
                if installs.iter().any(Option::is_some) {
                    self.build_trees(calls);
                    Stage::Install(installs)
                } else {
                    self.read_whole(calls)
                }
            }
            Stage::Install(installs) => {
                for (frame, ticket) in self.frames.iter_mut().zip(installs) {
                    if let Some(ticket) = ticket {
                        frame.watcher = Watcher::installed(ticket, calls);
                    }
                }
                self.count(Change::Changed, None, calls)
            }
            Stage::Count { metrics, change, listeners } => {
                let counters = calls.json::<Metrics>(metrics).ok().and_then(|m| m.counters());
                self.choose(counters, change, listeners, calls)
            }
            Stage::Whole(read) => self.finish_whole(read, calls),
            Stage::Sweep { sweeps, roots, search, relistened, unseen } => {
                self.next_unseen = self.patch(sweeps, search, &relistened, calls);
                let (_, changed) = watcher::roots(roots, calls);
                if self.next_unseen == Some(unseen) && changed.len() <= MOST_SHADOW_ROOTS {
                    self.listener_roots.follow(&changed, calls);
                    self.listen(false, calls)
                } else {
                    self.read_whole(calls)
                }
            }
            Stage::Listen { is_whole } => {
                self.listener_roots.receive(calls);
                self.listen(is_whole, calls)
            }
            Stage::Splice { is_whole } => self.splice(is_whole, calls),
            Stage::Measure(asked) => {
                let is_measured = (self.frames.iter_mut().zip(asked))
                    .all(|(frame, asked)| asked.is_none_or(|asked| frame.set_boxes(asked, calls)));
                if is_measured { self.close(calls) } else { self.read_whole(calls) }
            }
            Stage::Close { frames, owners, broken } => {
                let addresses = |ticket| watcher::value::<Vec<String>>(ticket, calls);
                self.broken =
                    broken.into_iter().flatten().filter_map(addresses).flatten().collect();
                for (frame, owners) in self.frames.iter_mut().zip(owners) {
                    frame.set_owners(owners, calls);
                }
                self.finish(calls.json(frames)?, calls)?
            }
        })
    }

    fn is_watching(&self) -> bool {
        self.wants_watching && !self.has_closed_roots
    }

    fn call_each(&self, method: &str, calls: &mut Calls<'_>) -> PerFrame<Ticket> {
        self.frames.iter().map(|frame| frame.call(method, calls)).collect()
    }

    fn call_skipping(&self, method: &str, calls: &mut Calls<'_>) {
        for frame in self.frames.iter().filter(|frame| frame.has_skippable) {
            frame.call(method, calls);
        }
    }

    fn list_roots(&self, only_changed: bool, calls: &mut Calls<'_>) -> Vec<Ticket> {
        let watchers = self.frames.iter().filter_map(|frame| frame.watcher.as_ref());
        let tickets = watchers.map(|watcher| watcher.list_roots(only_changed, calls)).collect();
        Watcher::release_nodes(calls);
        tickets
    }

    fn listen(&mut self, is_whole: bool, calls: &mut Calls<'_>) -> Stage {
        if self.listener_roots.is_waiting() {
            return Stage::Listen { is_whole };
        }
        self.listeners = self.listener_roots.listeners();
        self.splice(is_whole, calls)
    }

    fn survey(&mut self, calls: &mut Calls<'_>) -> Stage {
        if self.wants_watching {
            calls.send("Performance.enable", json!({}));
        }
        let frames = calls.send("Page.getFrameTree", json!({}));
        let probes = self.frames.iter().map(|frame| frame.probe(calls)).collect();
        if self.unseen.is_some() {
            self.listener_roots.ask(calls);
        }
        Stage::Survey { frames, probes }
    }

    fn read_probes(&mut self, probes: PerFrame<Ticket>, calls: &mut Calls<'_>) -> Change {
        let mut most = Change::Quiet;
        for (frame, probe) in self.frames.iter_mut().zip(probes) {
            let change = probe.and_then(|probe| watcher::value(probe, calls));
            if change.is_none() {
                (frame.watcher, self.unseen) = (None, None);
            }
            most = most.max(change.unwrap_or(Change::Changed));
        }
        most
    }

    /// Keeps the frames that still show the same document. False if that is not all of them.
    fn set_frames(&mut self, tree: FrameTree) -> bool {
        let documents = tree.documents();
        if self.frames.iter().map(|frame| &frame.document).eq(&documents) {
            return true;
        }
        let mut old = std::mem::take(&mut self.frames);
        for document in documents {
            let kept = old.iter().position(|frame| frame.document == document);
            self.frames.push(kept.map_or_else(|| Frame::new(document), |at| old.swap_remove(at)));
        }
        (self.unseen, self.has_closed_roots, self.is_changed) = (None, false, true);
        false
    }

    fn create_worlds(&self, calls: &mut Calls<'_>) -> Option<Stage> {
        let create = |frame: &Frame| {
            frame.watcher.is_none().then(|| Watcher::create_world(&frame.document.frame_id, calls))
        };
        let worlds: Vec<_> = self.frames.iter().map(create).collect();
        worlds.iter().any(Option::is_some).then_some(Stage::Worlds(worlds))
    }

    /// Chromium's first look at a document's tree counts as a layout, so it must precede the count.
    fn build_trees(&self, calls: &mut Calls<'_>) {
        if self.is_watching() && !self.may_sketch {
            calls.send("Accessibility.enable", json!({}));
            for frame in self.frames.iter().filter(|frame| frame.watcher.is_none()) {
                let params = json!({ "frameId": frame.document.frame_id });
                calls.send("Accessibility.getRootAXNode", params);
            }
        }
    }

    /// This request overtakes others, so it goes in a batch of its own.
    fn count(
        &mut self,
        change: Change,
        listeners: Option<Listeners>,
        calls: &mut Calls<'_>,
    ) -> Stage {
        if !self.is_watching() {
            return self.read_whole(calls);
        }
        Stage::Count { metrics: calls.send("Performance.getMetrics", json!({})), change, listeners }
    }

    fn choose(
        &mut self,
        counters: Option<Counters>,
        change: Change,
        listeners: Option<Listeners>,
        calls: &mut Calls<'_>,
    ) -> Stage {
        let is_still = counters.is_some() && counters == self.counters;
        self.counters = counters;
        let (Some(unseen), Some(listeners)) = (self.unseen, listeners) else {
            return self.read_whole(calls);
        };
        if change != Change::Changed && is_still && listeners == self.listeners {
            if change == Change::Quiet {
                return Stage::Idle;
            }
            // A scroll that restyled nothing has only moved boxes.
            self.begin_change(calls);
            self.next_unseen = Some(unseen);
            return self.splice(false, calls);
        }
        if self.frames.iter().map(|frame| frame.dom.nodes.len()).sum::<usize>() < SMALL_PAGE {
            return self.read_whole(calls);
        }
        let old = std::mem::replace(&mut self.listeners, listeners);
        let differs = |id: &&u32| old.get(id) != self.listeners.get(id);
        let relistened = old.keys().chain(self.listeners.keys()).filter(differs).copied().collect();
        self.begin_change(calls);
        let sweep = |frame: &Frame| Some(frame.watcher.as_ref()?.sweep(calls));
        let sweeps = self.frames.iter().map(sweep).collect();
        let search = take_census(calls);
        Stage::Sweep { sweeps, roots: self.list_roots(true, calls), search, relistened, unseen }
    }

    /// From here on, a read that is abandoned leaves nothing to build on.
    fn begin_change(&mut self, calls: &mut Calls<'_>) {
        (self.unseen, self.next_unseen, self.is_changed) = (None, None, true);
        self.discard_search(calls);
        self.call_skipping("reveal", calls);
    }

    /// The trees go first, so that they travel and are parsed while Chromium describes the DOM.
    fn read_whole(&mut self, calls: &mut Calls<'_>) -> Stage {
        self.may_sketch &= !self.frames[0].has_skippable;
        self.begin_change(calls);
        let is_watching = self.is_watching();
        if is_watching {
            calls.send("DOM.enable", json!({}));
            self.call_each("restart", calls);
        }
        for frame in self.frames.iter_mut().skip(self.may_sketch.into()) {
            frame.fetch_whole(calls);
        }
        self.listener_roots.ask(calls);
        let read = WholeRead {
            roots: self.list_roots(false, calls),
            widths: self.call_each("mark", calls),
            snapshot: calls
                .send("DOMSnapshot.captureSnapshot", json!({ "computedStyles": STYLES })),
            search: is_watching.then(|| take_census(calls)),
            alignments: if is_watching { self.call_each("align", calls) } else { Vec::new() },
        };
        if self.may_sketch {
            // Chromium builds its tree while the DOM's description travels and is parsed.
            calls.send("Accessibility.enable", json!({}));
            calls.send("Accessibility.getRootAXNode", json!({}));
        }
        Stage::Whole(read)
    }

    /// Without the DOM's part, the bare trees still make a snapshot.
    fn finish_whole(&mut self, read: WholeRead, calls: &mut Calls<'_>) -> Stage {
        self.listener_roots.receive(calls);
        let mut snapshot = calls.dom(read.snapshot).unwrap_or_default();
        self.has_closed_roots = snapshot.has_closed_roots;
        let mut unseen = read.search.and_then(|search| self.read_census(search, calls));
        let mut alignments = read.alignments.into_iter();
        let mut is_complete = true;
        for frame in self.frames.iter_mut().skip(self.may_sketch.into()) {
            frame.advance(calls);
        }
        for (frame, width) in self.frames.iter_mut().zip(read.widths) {
            let mut dom = snapshot.documents.remove(&frame.document.frame_id).unwrap_or_default();
            dom.scale_to(width.and_then(|width| watcher::value(width, calls)).unwrap_or(0.0));
            let alignment = alignments.next().flatten();
            let alignment = alignment.and_then(|ticket| watcher::value::<Alignment>(ticket, calls));
            let alignment = alignment.filter(|alignment| alignment.shape == dom.shape());
            unseen = unseen.zip(alignment).map(|(count, seen)| count.saturating_sub(seen.census));
            is_complete &= frame.set_dom(dom);
        }
        if !is_complete {
            return self.read_whole(calls);
        }
        self.next_unseen = unseen.filter(|_| self.is_watching());
        if let Some(root) = self.frames.first_mut().filter(|_| self.may_sketch) {
            root.begin_sketch();
        }
        let (documents, mut shadow_roots) = watcher::roots(read.roots, calls);
        if !self.has_closed_roots && shadow_roots.len() <= MOST_SHADOW_ROOTS {
            snapshot.clickable_in_shadows.clear();
        }
        shadow_roots.truncate(MOST_SHADOW_ROOTS);
        self.listener_roots.reset(&documents, &shadow_roots, &snapshot.clickable_in_shadows, calls);
        self.listen(true, calls)
    }

    /// Returns the new number of unseen nodes.
    fn patch(
        &mut self,
        sweeps: PerFrame<Ticket>,
        search: Ticket,
        relistened: &[u32],
        calls: &mut Calls<'_>,
    ) -> Option<i64> {
        let mut unseen = self.read_census(search, calls)?;
        for (frame, sweep) in self.frames.iter_mut().zip(sweeps) {
            unseen = unseen.saturating_sub(frame.patch(sweep?, relistened, calls)?);
        }
        Some(unseen)
    }

    /// A whole read has the boxes already.
    fn splice(&mut self, is_whole: bool, calls: &mut Calls<'_>) -> Stage {
        let mut is_waiting = false;
        for frame in &mut self.frames {
            is_waiting |= frame.advance(calls);
        }
        if is_waiting {
            return Stage::Splice { is_whole };
        }
        if is_whole {
            return self.close(calls);
        }
        let asked: PerFrame<_> =
            self.frames.iter().map(|frame| frame.measure(&self.listeners, calls)).collect();
        if asked.iter().any(Option::is_some) { Stage::Measure(asked) } else { self.close(calls) }
    }

    fn read_census(&mut self, search: Ticket, calls: &mut Calls<'_>) -> Option<i64> {
        let search: Search = calls.json(search).ok()?;
        self.search_id = Some(search.search_id);
        Some(search.result_count)
    }

    fn discard_search(&mut self, calls: &mut Calls<'_>) {
        if let Some(id) = self.search_id.take() {
            calls.send("DOM.discardSearchResults", json!({ "searchId": id }));
        }
    }

    fn close(&mut self, calls: &mut Calls<'_>) -> Stage {
        self.discard_search(calls);
        self.call_skipping("conceal", calls);
        Stage::Close {
            owners: self.frames.iter().map(|frame| frame.describe_owners(calls)).collect(),
            broken: self.call_each("brokenPictures", calls),
            frames: calls.send("Page.getFrameTree", json!({})),
        }
    }

    /// What was read may belong to a later document than its load id says, if the page navigated
    /// meanwhile. A child that keeps doing so ends up unreadable.
    fn finish(&mut self, frames: FrameTree, calls: &mut Calls<'_>) -> Result<Stage> {
        let is_same = self.set_frames(frames);
        let root = self.frames.first().and_then(|root| root.bare.as_ref());
        let most_restarts = if root.is_some() { 1 } else { MOST_RESTARTS };
        if !is_same && self.restarts < most_restarts {
            self.restarts += 1;
            return Ok(self.survey(calls));
        }
        let root = root.ok_or_else(|| failure("it kept navigating"))?;
        root.as_ref().map_err(Error::clone)?;
        let is_whole = is_same && self.frames.iter().all(|frame| frame.tree().is_some());
        self.unseen = self.next_unseen.filter(|_| is_whole);
        Ok(Stage::Idle)
    }
}

/// An empty search matches every node, those in closed shadow roots too.
fn take_census(calls: &mut Calls<'_>) -> Ticket {
    calls.send("DOM.performSearch", json!({ "query": "" }))
}
