//! Plans the sketch of a very large page: a tree that is good for its first view and nothing else.
//!
//! Chromium is asked only for what that view can show. All else is built from the DOM, and stands in
//! so that sizes can be estimated and the rules see a whole page.

use super::context::Hints;
use super::roles;
use crate::capture::dom::{Dom, Facts, Kind};
use crate::capture::listeners::Listeners;
use crate::tree::{Builder, Class, Flags, Node, Role, Tree};

/// A sketch's outline lists no parts, so it needs headings to be of use.
const FEWEST_HEADINGS: usize = 8;
/// A view shows a row or a menu whole, so one of up to this many nodes is fetched whole.
const LARGEST_WHOLE: usize = 300;
/// These can be landmarks, which [`roles::role_of`] does not tell.
const REGIONS: &[&str] = &[
    "aside", "audio", "canvas", "embed", "footer", "frame", "header", "iframe", "object", "search",
    "section", "video",
];

/// A tree of stand-ins, and the indices of the DOM nodes to fetch in their place.
pub(in crate::capture) fn plan(dom: &Dom) -> Option<(Tree, Vec<usize>)> {
    let hints = Hints::new(dom, &Listeners::default());
    let [left, top, width, height] = dom.nodes.first()?.bounds;
    let is_on_screen = |index: usize| {
        let [x, y, across, down] = dom.nodes[hints.holders[index]].bounds;
        x <= left + width && x + across >= left && y <= top + height && y + down >= top
    };
    let (mut wanted, mut headings, mut whole_until) = (Vec::new(), 0, 0);
    let drawn: Vec<usize> = roles::rendered(&hints, 0).collect();
    for &index in &drawn {
        let (node, end) = (&dom.nodes[index], dom.subtree(index).end);
        let role = if node.kind == Kind::Text { Role::Text } else { roles::role_of(node) };
        let is_entry = role == Role::Heading
            || role.is_message()
            || (role.is_control() && !matches!(role, Role::Link | Role::Option));
        let is_region = role.class() == Class::Landmark
            || (node.has(Facts::BOXED) && REGIONS.contains(&node.markup.head()));
        if is_entry || (is_on_screen(index) && end - index <= LARGEST_WHOLE) {
            whole_until = whole_until.max(end);
        }
        if index < whole_until || is_region || is_on_screen(index) {
            wanted.push(index);
        }
        headings += usize::from(role == Role::Heading);
    }
    (headings >= FEWEST_HEADINGS).then(|| (stand_ins(&hints, drawn), wanted))
}

fn stand_ins(hints: &Hints<'_>, drawn: Vec<usize>) -> Tree {
    let mut out = Builder::default();
    out.open(Node { backend_id: hints.dom.nodes[0].backend_id, ..Node::new(Role::Page) });
    roles::build(hints, 0, drawn.into_iter(), "", &mut out);
    let mut tree = out.finish();
    tree.nodes.iter_mut().for_each(|node| node.flags |= Flags::STAND_IN);
    tree
}
