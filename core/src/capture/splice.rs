//! Brings a kept tree up to date by walking down from the root and fetching only stale nodes.
//!
//! Every fetched node lists its children, so Chromium decides the shape of the result. A child that
//! is not stale keeps its old subtree. This rests on a node's id being its DOM node's backend id.
//! `queryAXTree` would save round trips, but it waits for a frame, which a hidden tab never draws.

use serde_json::json;

use super::dom::Dom;
use super::exchange::{Calls, Ticket};
use super::stale::{self, Stale};
use super::{IdMap, IdSet, adopt};
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};

/// A request costs about as much as this many nodes of a whole tree.
const NODES_PER_REQUEST: usize = 16;
/// Allowed whatever the size, so that a small frame that has not changed is not fetched whole.
const FREE_REQUESTS: usize = 8;
/// Each round reaches one level deeper into new content.
const MOST_ROUNDS: usize = 48;

/// An accessibility node's id. Negative for those without a DOM node.
type AxId = i64;

#[derive(Debug)]
struct Fetched {
    /// Its strings are in [`Splice::strings`].
    node: Node,
    children: Vec<AxId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ask {
    Node(AxId),
    Children(AxId),
}

/// One step in building the new tree.
enum Piece {
    Open(AxId),
    Close,
    Keep(NodeId),
}

pub(super) enum Progress {
    Waiting,
    Done(Tree),
    /// A whole tree is cheaper, or the only way to be sure.
    GaveUp,
}

#[derive(Debug)]
pub(super) struct Splice {
    kept: Tree,
    /// Where each backend id lies in `kept`.
    places: IdMap<NodeId>,
    stale: Stale,
    fetched: IdMap<Fetched, AxId>,
    strings: Tree,
    asked: IdSet<Ask>,
    tickets: Vec<(Ask, Ticket)>,
    rounds: usize,
}

impl Splice {
    /// `changed` holds indices into `dom`.
    pub fn new(kept: Tree, dom: &Dom, changed: &[usize]) -> Self {
        let places = places(&kept);
        Self {
            stale: stale::find(dom, changed, &kept, &places),
            kept,
            places,
            fetched: IdMap::default(),
            strings: Tree::default(),
            asked: IdSet::default(),
            tickets: Vec::new(),
            rounds: 0,
        }
    }

    pub fn advance(&mut self, dom: &Dom, frame_id: &str, calls: &mut Calls<'_>) -> Progress {
        let budget = FREE_REQUESTS + self.kept.nodes.len() / NODES_PER_REQUEST;
        let asks = if self.rounds == 0 {
            let known = self.stale.nodes.iter().filter(|id| self.places.contains_key(id));
            if known.count() > 2 * budget {
                return Progress::GaveUp;
            }
            let spine = self.stale.spine.iter().filter(|id| self.places.contains_key(id));
            spine.map(|&id| Ask::Node(id.into())).chain([Ask::Node(self.root())]).collect()
        } else {
            match self.receive(calls).and_then(|()| self.plan(dom)) {
                Some((steps, asks)) if asks.is_empty() => {
                    return Progress::Done(self.build(&steps));
                }
                Some((_, asks)) => asks,
                None => return Progress::GaveUp,
            }
        };
        self.rounds += 1;
        if self.rounds > MOST_ROUNDS || self.asked.len() + asks.len() > budget {
            return Progress::GaveUp;
        }
        for ask in asks.into_iter().filter(|&ask| self.asked.insert(ask)) {
            let ticket = match ask {
                Ask::Node(id) => calls.send(
                    "Accessibility.getPartialAXTree",
                    json!({ "backendNodeId": id, "fetchRelatives": false }),
                ),
                Ask::Children(id) => calls.send(
                    "Accessibility.getChildAXNodes",
                    json!({ "id": id.to_string(), "frameId": frame_id }),
                ),
            };
            self.tickets.push((ask, ticket));
        }
        Progress::Waiting
    }

    /// The tree of a finished sketch, with the subtrees of `whole` in place of the stand-ins. What
    /// was fetched stays as the first view showed it, so that a later read tells what has changed.
    pub fn fill_in(mut self, whole: Tree, dom: &Dom) -> Option<Tree> {
        let (steps, _) = self.plan(dom)?;
        let places = places(&whole);
        let filled = |step| match step {
            Piece::Keep(old) => {
                places.get(&self.kept.nodes[old].backend_id).map(|&it| Piece::Keep(it))
            }
            step => Some(step),
        };
        let steps: Vec<Piece> = steps.into_iter().filter_map(filled).collect();
        let sketched_root = self.root();
        self.kept = whole;
        (self.root() == sketched_root).then(|| self.build(&steps))
    }

    fn root(&self) -> AxId {
        self.kept.nodes[0].backend_id.into()
    }

    fn receive(&mut self, calls: &mut Calls<'_>) -> Option<()> {
        for (ask, ticket) in std::mem::take(&mut self.tickets) {
            match (calls.nodes(ticket), ask) {
                (Ok(reply), _) => reply.visit(|id, node, strings, children| {
                    let node = adopt(node, strings, &mut self.strings);
                    self.fetched.insert(id, Fetched { node, children: children.into() });
                }),
                // If the node is still needed, its parent is asked for it.
                (Err(_), Ask::Node(_)) => {}
                (Err(_), Ask::Children(_)) => return None,
            }
        }
        Some(())
    }

    /// Walks as far as the fetched nodes allow, and says what else is needed.
    fn plan(&self, dom: &Dom) -> Option<(Vec<Piece>, Vec<Ask>)> {
        let (mut steps, mut asks, mut seen) = (Vec::new(), Vec::new(), IdSet::<AxId>::default());
        self.fetched.get(&self.root()).filter(|root| root.node.role == Role::Page)?;
        // A step, and whether old subtrees can be trusted there.
        let mut stack = vec![(Piece::Open(self.root()), true)];
        while let Some((step, is_trusted)) = stack.pop() {
            if let Piece::Open(id) = step {
                // The page moved a node between two requests.
                seen.insert(id).then_some(())?;
                let Fetched { node, children } = &self.fetched[&id];
                let is_trusted = is_trusted && !self.is_surprise(node, dom);
                // The children of text are its lines.
                let is_text = matches!(node.role, Role::Text | Role::LineBreak);
                let children = if is_text { &[][..] } else { children };
                let mut missing = Vec::new();
                stack.push((Piece::Close, is_trusted));
                for &child in children.iter().rev() {
                    match self.reusable(child, dom).filter(|_| is_trusted) {
                        Some(place) => stack.push((Piece::Keep(place), true)),
                        None if self.fetched.contains_key(&child) => {
                            stack.push((Piece::Open(child), is_trusted));
                        }
                        None => missing.push(child),
                    }
                }
                self.ask_for(&missing, id, children.len(), &mut asks)?;
            }
            steps.push(step);
        }
        Some((steps, asks))
    }

    /// The old place of a node that needs no second look.
    fn reusable(&self, id: AxId, dom: &Dom) -> Option<NodeId> {
        let backend_id = u32::try_from(id).ok().filter(|id| !self.stale.nodes.contains(id))?;
        // The watcher sees neither pseudo-elements nor the insides of native controls.
        dom.index(backend_id)?;
        let place = *self.places.get(&backend_id)?;
        let is_same = self.fetched.get(&id).is_none_or(|new| self.is_same(&new.node, place));
        (is_same || self.kept.is_sketch()).then_some(place)
    }

    /// A new role, or a change that nothing foretold, casts doubt on everything below the node.
    fn is_surprise(&self, node: &Node, dom: &Dom) -> bool {
        let place = dom.index(node.backend_id).and(self.places.get(&node.backend_id));
        place.filter(|_| !self.kept.is_sketch()).is_some_and(|&place| {
            let is_foretold = place == 0 || self.stale.nodes.contains(&node.backend_id);
            let old = self.kept.role(place);
            // Chromium ignores a wrapper, or stops ignoring it, for reasons that end at the wrapper.
            let is_plain = |role| matches!(role, Role::None | Role::Generic);
            let is_recast = old != node.role && !(is_plain(old) && is_plain(node.role));
            is_recast || !(is_foretold || self.is_same(node, place))
        })
    }

    fn is_same(&self, new: &Node, place: NodeId) -> bool {
        let old = &self.kept.nodes[place];
        let strings = [(new.name, old.name), (new.value, old.value), (new.url, old.url)];
        (new.role, new.level, new.flags, &new.extra) == (old.role, old.level, old.flags, &old.extra)
            && strings.iter().all(|&(new, old)| self.strings.str(new) == self.kept.str(old))
    }

    /// Asks for a few children one by one, and otherwise for all.
    fn ask_for(
        &self,
        missing: &[AxId],
        parent: AxId,
        siblings: usize,
        asks: &mut Vec<Ask>,
    ) -> Option<()> {
        let can_ask = |&id: &AxId| id > 0 && !self.asked.contains(&Ask::Node(id));
        if self.asked.contains(&Ask::Children(parent)) {
            // Lines of text are left out of replies. Any other gap means that the page moved on.
            return missing.iter().all(|&id| id < 0).then_some(());
        }
        if missing.iter().all(can_ask) && (missing.len() < 2 || missing.len() * 4 < siblings) {
            asks.extend(missing.iter().map(|&id| Ask::Node(id)));
        } else {
            asks.push(Ask::Children(parent));
        }
        Some(())
    }

    fn build(&self, steps: &[Piece]) -> Tree {
        let mut builder = Builder::new(Tree::default());
        builder.tree.nodes.reserve(self.kept.nodes.len());
        builder.tree.text.reserve(self.kept.text.len() + self.strings.text.len());
        for step in steps {
            match *step {
                Piece::Open(id) => {
                    let node = adopt(&self.fetched[&id].node, &self.strings, &mut builder.tree);
                    builder.open(node);
                }
                Piece::Close => builder.close(),
                Piece::Keep(top) => self.copy_subtree(top, &mut builder),
            }
        }
        let mut tree = builder.finish();
        // Lines of text count as input, and are not seen here.
        let lines = self.kept.input_nodes.saturating_sub(self.kept.nodes.len());
        tree.input_nodes = tree.nodes.len() + lines;
        tree.nodes[0].flags.set(Flags::STAND_IN, self.kept.is_sketch());
        tree
    }

    fn copy_subtree(&self, top: NodeId, builder: &mut Builder) {
        let root = adopt(&self.kept.nodes[top], &self.kept, &mut builder.tree);
        let place = builder.open(root) as u32;
        let moved = |id: u32| id - top as u32 + place;
        for old in &self.kept.nodes[self.kept.descendants(top)] {
            let node = adopt(old, &self.kept, &mut builder.tree);
            builder.tree.nodes.push(Node {
                parent: moved(old.parent),
                end: moved(old.end),
                ..node
            });
        }
        builder.close();
    }
}

fn places(tree: &Tree) -> IdMap<NodeId> {
    tree.nodes.iter().zip(0..).map(|(node, id)| (node.backend_id, id)).collect()
}
