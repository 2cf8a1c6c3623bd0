//! Puts every frame's tree under the element that holds it, across sessions.

use serde::Serialize;

use super::IdMap;
use super::frame::Frame;
use super::session::Session;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::tree::{Builder, Flags, Node, NodeId, Role, Tree};

/// How to reach the elements of one frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrameRoute {
    /// The session in which the frame's backend node ids are valid, as in [`Request`](super::Request).
    pub target: Option<String>,
    /// The elements around the frame, innermost first. Empty for the main frame.
    pub owners: Vec<FrameOwner>,
}

/// An element that holds a frame, such as an `iframe`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FrameOwner {
    /// The session of the element itself.
    pub target: Option<String>,
    /// The frame that the element is in.
    pub frame_id: String,
    /// CDP's `backendNodeId`.
    pub backend_node_id: u32,
}

/// By target; the tab's own is under `None`.
pub(super) type Sessions = IdMap<Session, Option<String>>;

/// The session and the owner of each joined frame, by frame id.
#[derive(Debug, Default)]
pub(super) struct Routes(IdMap<(Option<String>, Option<FrameOwner>), String>);

impl Routes {
    pub fn get(&self, frame_id: &str) -> Option<FrameRoute> {
        let (target, owner) = self.0.get(frame_id)?;
        let above = |owner: &FrameOwner| self.0.get(&owner.frame_id)?.1.clone();
        let owners = std::iter::successors(owner.clone(), above).collect();
        Some(FrameRoute { target: target.clone(), owners })
    }
}

/// The frames that show in a session's frames and live in another process.
pub(super) fn remote_frames(session: &Session) -> Vec<String> {
    let mut unvisited: IdMap<&Frame, &str> =
        session.frames.iter().skip(1).map(|frame| (&*frame.document.frame_id, frame)).collect();
    let (mut remote, mut shown) = (Vec::new(), Vec::from_iter(session.frames.first()));
    while let Some(frame) = shown.pop() {
        for child in frame.children.values().filter(|_| !frame.document.is_pdf) {
            match unvisited.remove(child.as_str()) {
                Some(local) => shown.push(local),
                None => remote.push(child.clone()),
            }
        }
    }
    remote.sort();
    remote
}

/// A frame whose nodes are being copied.
struct Source<'a> {
    target: &'a Option<String>,
    frame: &'a Frame,
    tree: Tree,
    /// Where its text starts in that of the joined tree.
    offset: usize,
    document: u16,
    next: NodeId,
    /// The end of each node that is open in the builder.
    ends: Vec<NodeId>,
}

struct Join<'a> {
    sessions: &'a Sessions,
    builder: Builder,
    routes: Routes,
}

pub(super) fn join(sessions: &Sessions, limits: &Limits) -> Result<(Tree, Routes)> {
    let frames = sessions.values().flat_map(|session| &session.frames);
    let mut errors = (frames.filter_map(|frame| frame.bare.as_ref()?.as_ref().err()))
        .chain(sessions.values().filter_map(|session| session.error.as_ref()));
    if let Some(error) = errors.find(|error| error.kind() == ErrorKind::LimitExceeded) {
        return Err(error.clone());
    }
    let mut join = Join { sessions, builder: Builder::default(), routes: Routes::default() };
    let mut stack = Vec::from_iter(join.enter(&None, None, None));
    while let Some(source) = stack.last_mut() {
        while source.ends.pop_if(|end| *end <= source.next).is_some() {
            join.builder.close();
        }
        if source.next == source.tree.nodes.len() {
            stack.pop();
        } else {
            let child = join.copy_next(source);
            stack.extend(child);
            limits.check_depth(join.builder.depth())?;
            limits.check_nodes(join.builder.tree.input_nodes)?;
            limits.check_bytes(join.builder.tree.text.len())?;
        }
    }
    Ok((join.builder.finish(), join.routes))
}

impl<'a> Join<'a> {
    /// Finds a frame among the session's own, or else as the root of its own session.
    fn enter(
        &mut self,
        target: &Option<String>,
        frame_id: Option<&String>,
        owner: Option<FrameOwner>,
    ) -> Option<Source<'a>> {
        let (mut target, mut session) = self.sessions.get_key_value(target)?;
        let is_wanted = |frame: &&Frame| Some(&frame.document.frame_id) == frame_id;
        let frame = match session.frames.iter().find(is_wanted) {
            Some(frame) => frame,
            None => {
                (target, session) = self.sessions.get_key_value(&frame_id.cloned())?;
                session.frames.first()?
            }
        };
        let joined = &mut self.builder.tree;
        let document = u16::try_from(joined.documents.len()).ok()?;
        if self.routes.0.contains_key(&frame.document.frame_id) {
            return None;
        }
        let tree = frame.hinted(&session.listeners)?;
        let tree = if frame.document.is_pdf { super::pdf::noted(tree) } else { tree };
        joined.documents.push(frame.document.clone());
        joined.input_nodes += tree.input_nodes;
        joined.nodes.reserve(tree.nodes.len());
        let offset = joined.store(&tree.text).range().start;
        self.routes.0.insert(frame.document.frame_id.clone(), (target.clone(), owner));
        Some(Source { target, frame, tree, offset, document, next: 0, ends: Vec::new() })
    }

    /// Returns the frame that the node holds, if any.
    fn copy_next(&mut self, source: &mut Source<'a>) -> Option<Source<'a>> {
        let id = source.next;
        let old = &mut source.tree.nodes[id];
        let [name, value, url] = [old.name, old.value, old.url].map(|it| it.shifted(source.offset));
        let (extra, document) = (old.extra.take(), source.document);
        let mut node = Node { name, value, url, extra, document, ..*old };
        source.next += 1;
        source.ends.push(source.tree.end(id));
        let mut child = None;
        if matches!(node.role, Role::Frame | Role::Embed) {
            let owner = FrameOwner {
                target: source.target.clone(),
                frame_id: source.frame.document.frame_id.clone(),
                backend_node_id: node.backend_id,
            };
            let frame_id = source.frame.children.get(&node.backend_id);
            child = frame_id.and_then(|id| self.enter(source.target, Some(id), Some(owner)));
            if child.is_some() {
                (node.role, source.next) = (Role::Frame, source.tree.end(id));
            } else if node.role == Role::Frame {
                node.flags |= Flags::UNREADABLE;
            }
        }
        self.builder.open(node);
        child
    }
}
