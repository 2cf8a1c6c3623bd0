//! What is kept of one document between reads.

use super::dom::{Dom, Facts, Patch};
use super::exchange::{Calls, Ticket};
use super::listeners::Listeners;
use super::protocol::{Described, parse};
use super::splice::{Progress, Splice};
use super::watcher::{self, Watcher};
use super::{IdMap, hints, stale};
use crate::error::Result;
use crate::tree::{Document, Role, Tree};

use serde_json::json;

/// With fewer DOM nodes than this, a sketch saves too little time.
pub(super) const SMALLEST_SKETCHED: usize = 10_000;

#[derive(Debug)]
pub(super) struct Frame {
    pub document: Document,
    pub watcher: Option<Watcher>,
    /// Chromium's tree as it came, or why there is none.
    pub bare: Option<Result<Tree>>,
    pub dom: Dom,
    /// The frame id behind each element that holds a frame.
    pub children: IdMap<String>,
    /// Sections that Chromium skips while they are off screen must be revealed for every read.
    pub has_skippable: bool,
    /// Made `bare`, while that is a sketch.
    sketch: Option<Box<Splice>>,
    update: Update,
}

#[derive(Debug)]
enum Update {
    Idle,
    Splicing(Box<Splice>),
    Fetching(Ticket),
}

/// The elements whose boxes were asked for.
#[derive(Debug)]
pub(super) struct Measuring {
    indices: Vec<usize>,
    ticket: Ticket,
}

impl Frame {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            watcher: None,
            bare: None,
            dom: Dom::default(),
            children: IdMap::default(),
            has_skippable: false,
            sketch: None,
            update: Update::Idle,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        self.bare.as_ref()?.as_ref().ok()
    }

    pub fn hinted(&self, listeners: &Listeners) -> Option<Tree> {
        Some(hints::apply(self.tree()?, &self.dom, listeners))
    }

    pub fn call(&self, method: &str, calls: &mut Calls<'_>) -> Option<Ticket> {
        Some(self.watcher.as_ref()?.call(method, calls))
    }

    /// Asks how much has changed since the last read.
    pub fn probe(&self, calls: &mut Calls<'_>) -> Option<Ticket> {
        let has_components =
            self.tree().is_some_and(|tree| stale::components(&self.dom, tree).next().is_some());
        self.call(if has_components { "probeComponents" } else { "probe" }, calls)
    }

    fn ask_for_whole(&self, calls: &mut Calls<'_>) -> Ticket {
        calls.send("Accessibility.getFullAXTree", json!({ "frameId": self.document.frame_id }))
    }

    pub fn fetch_whole(&mut self, calls: &mut Calls<'_>) {
        (self.sketch, self.update) = (None, Update::Fetching(self.ask_for_whole(calls)));
    }

    pub fn is_sketch(&self) -> bool {
        self.tree().is_some_and(Tree::is_sketch)
    }

    /// Has [`Frame::advance`] fetch only what a first view shows, if the page is of that kind.
    pub fn begin_sketch(&mut self) {
        self.update = Update::Idle;
        if self.dom.nodes.len() >= SMALLEST_SKETCHED
            && let Some((stand_ins, wanted)) = hints::sketch::plan(&self.dom)
        {
            self.update = Update::Splicing(Box::new(Splice::new(stand_ins, &self.dom, &wanted)));
        }
    }

    pub fn ask_for_rest(&self, calls: &mut Calls<'_>) -> Option<Ticket> {
        self.sketch.is_some().then(|| self.ask_for_whole(calls))
    }

    /// Takes the answer to [`Frame::ask_for_rest`].
    pub fn fill_in(&mut self, rest: Ticket, calls: &mut Calls<'_>) -> Option<()> {
        let sketch = self.sketch.take()?;
        let whole = calls.nodes(rest).ok()?.into_tree(&calls.limits()).ok()?;
        self.bare = Some(Ok(sketch.fill_in(whole, &self.dom)?));
        Some(())
    }

    /// Takes the DOM's facts. False if they show that the tree must be read again, revealed.
    pub fn set_dom(&mut self, dom: Dom) -> bool {
        self.dom = dom;
        let must_reveal = !self.has_skippable
            && self.watcher.is_some()
            && self.dom.nodes.iter().any(|node| node.has(Facts::SKIPPABLE));
        self.has_skippable |= must_reveal;
        !must_reveal
    }

    /// Applies a sweep and prepares the splice. `relistened` holds the backend ids whose listeners
    /// changed. Returns the script's count of nodes, or `None` if the sweep is of no use.
    pub fn patch(
        &mut self,
        sweep: Ticket,
        relistened: &[u32],
        calls: &mut Calls<'_>,
    ) -> Option<i64> {
        let (json, new_ids) = watcher::swept(sweep, calls)?;
        let patch: Patch<'_> = parse(&json).ok()?;
        let (dom, mut changed) = patch.apply(std::mem::take(&mut self.dom), &new_ids)?;
        // Chromium stops ignoring an element that listens for clicks.
        changed.extend(relistened.iter().filter_map(|&id| dom.index(id)));
        self.set_dom(dom).then_some(())?;
        self.update = match self.bare.take() {
            Some(Ok(kept)) if !patch.is_wide => {
                Update::Splicing(Box::new(Splice::new(kept, &self.dom, &changed)))
            }
            _ => Update::Idle,
        };
        Some(patch.census)
    }

    /// Works towards an up-to-date tree. False once no request is out.
    pub fn advance(&mut self, calls: &mut Calls<'_>) -> bool {
        let progress = match &mut self.update {
            Update::Idle if self.bare.is_some() => return false,
            Update::Idle => Progress::GaveUp,
            Update::Splicing(splice) => splice.advance(&self.dom, &self.document.frame_id, calls),
            Update::Fetching(ticket) => {
                let limits = calls.limits();
                self.bare = Some(calls.nodes(*ticket).and_then(|reply| reply.into_tree(&limits)));
                self.update = Update::Idle;
                return false;
            }
        };
        match progress {
            Progress::Waiting => {}
            Progress::GaveUp => self.fetch_whole(calls),
            Progress::Done(tree) => {
                if let Update::Splicing(splice) = std::mem::replace(&mut self.update, Update::Idle)
                {
                    self.sketch = tree.is_sketch().then_some(splice);
                }
                self.bare = Some(Ok(tree));
            }
        }
        !matches!(self.update, Update::Idle)
    }

    /// Any change can move any box, but only the new tree says which are needed.
    pub fn measure(&self, listeners: &Listeners, calls: &mut Calls<'_>) -> Option<Measuring> {
        let indices = hints::needing_boxes(self.tree()?, &self.dom, listeners);
        let ticket = self.watcher.as_ref()?.measure(&indices, calls);
        Some(Measuring { indices, ticket })
    }

    /// False if the boxes did not come.
    pub fn set_boxes(&mut self, asked: Measuring, calls: &mut Calls<'_>) -> bool {
        let boxes = watcher::measured(asked.ticket, calls).unwrap_or_default();
        for (&index, &bounds) in asked.indices.iter().zip(&boxes) {
            self.dom.nodes[index].bounds = bounds;
        }
        boxes.len() == asked.indices.len()
    }

    /// Asks which frame each owner in the tree holds. Hidden owners are not in the tree.
    pub fn describe_owners(&self, calls: &mut Calls<'_>) -> Vec<(u32, Ticket)> {
        let nodes = self.tree().into_iter().flat_map(|tree| &tree.nodes);
        let owners = nodes.filter(|node| matches!(node.role, Role::Frame | Role::Embed));
        let describe = |id| (id, calls.send("DOM.describeNode", json!({ "backendNodeId": id })));
        owners.map(|owner| owner.backend_id).map(describe).collect()
    }

    pub fn set_owners(&mut self, owners: Vec<(u32, Ticket)>, calls: &mut Calls<'_>) {
        let frame_id =
            |(id, ticket)| Some((id, calls.json::<Described>(ticket).ok()?.node.frame_id));
        self.children = owners.into_iter().filter_map(frame_id).collect();
    }
}
