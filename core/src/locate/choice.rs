//! Ranks the elements that a name fits, and tells when several of them are one choice.

use super::names::Kind;
use super::purpose::Purpose;
use super::words::Fit;
use crate::tree::{Flags, NodeId, Role, Tree};

/// An element that a name fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub id: NodeId,
    pub kind: Kind,
    pub fit: Fit,
    /// The lowest wins.
    pub rank: u8,
    /// The name is only text that stands near it.
    pub is_guess: bool,
}

impl Hit {
    pub fn is_part_of_text(self) -> bool {
        self.fit > Fit::Annotated && matches!(self.kind, Kind::Text | Kind::Item | Kind::Heading)
    }
}

/// A whole name comes before words within a name, so that `Alice` is her cell and never the button
/// `Delete Alice`. Only for a value is any field better than text, which cannot take one.
pub(super) fn rank(purpose: Purpose, kind: Kind, fit: Fit) -> u8 {
    use {Fit::*, Kind::*, Purpose::*};
    let is_whole = fit <= Trimmed || (fit == Annotated && kind.is_control());
    let step = match (purpose, kind) {
        (_, Item) => 19,
        (Fill, Field | Toggle) if is_whole => 0,
        (Fill, Opener) if is_whole => 2,
        (Fill, Field | Toggle) if fit <= Apart => 1,
        (Fill, Opener) if fit <= Apart => 3,
        (Fill, Field | Toggle) => 4,
        (Read, Container) if is_whole => 0,
        (Read, Heading) if is_whole => 1,
        (Read, Container | Heading) => 11,
        (Click, Field) if is_whole => 6,
        (_, Field | Toggle | Opener | Action) if is_whole => 5,
        (_, Field | Toggle | Action) if fit == Beside => 7,
        (Any, Container) if is_whole => 8,
        (_, Text | Heading) if is_whole => 9,
        (_, Field | Toggle | Opener | Action) if fit <= Apart => 10,
        (Click, Field) => 14,
        (_, Field | Toggle | Opener | Action) => 13,
        (_, Container) if is_whole => 15,
        (_, Text | Heading) => 16,
        (_, Container) => 17,
    };
    step * 8 + fit as u8
}

/// The hits that fit best, one for each choice. `hits` are in the order of the nodes.
pub(super) fn best(tree: &Tree, purpose: Purpose, mut hits: Vec<Hit>) -> Vec<Hit> {
    let suits = |hit: &Hit| purpose != Purpose::Fill || hit.kind.is_control();
    // What is folded away yields to any whole name in sight.
    if hits.iter().any(|hit| hit.fit <= Fit::Annotated && suits(hit) && !tree.is_hidden(hit.id)) {
        hits.retain(|hit| !tree.is_hidden(hit.id));
    }
    // A click on the tab that is open already would do nothing.
    let is_open = |id: NodeId| tree.role(id) == Role::Tab && tree.nodes[id].has(Flags::SELECTED);
    let standing = |hit: &Hit| {
        (hit.rank, tree.is_hidden(hit.id), is_unseen(tree, hit.id), hit.is_guess, is_open(hit.id))
    };
    let best = hits.iter().map(standing).min();
    hits.retain(|hit| Some(standing(hit)) == best);

    let mut choices: Vec<Hit> = Vec::new();
    for hit in hits {
        while choices.pop_if(|earlier| stands_for(tree, earlier.id, hit.id)).is_some() {}
        if !choices.last().is_some_and(|earlier| is_label_of(tree, hit.id, earlier.id)) {
            choices.push(hit);
        }
    }
    if purpose == Purpose::Fill {
        keep_lists(tree, &mut choices);
        if are_segments(tree, &choices) {
            choices.truncate(1);
        }
    }
    if let [one, other] = choices[..] {
        let yields = |hit: Hit| [one, other].iter().any(|rival| outdoes(tree, rival.id, hit.id));
        choices.retain(|&hit| !yields(hit));
    }
    if choices.windows(2).all(|pair| lead_to_one_place(tree, pair[0].id, pair[1].id)) {
        choices.truncate(1);
    }
    choices
}

/// Settles a tie in which a wrong choice changes no data. A tab wins over an entry of an outline,
/// since both lead to the thing with that name. A menu in the content wins over a tab beside it.
fn outdoes(tree: &Tree, one: NodeId, other: NodeId) -> bool {
    let is_in = |id: NodeId, role: Role| tree.ancestors(id).any(|it| tree.role(it) == role);
    let is_place = |id: NodeId| match tree.role(id) {
        Role::Link => is_in(id, Role::Navigation),
        role => role == Role::Tab,
    };
    let is_entry = tree.role(other) == Role::Clickable
        && !tree.is_leaf(other)
        && [other, tree.parent(other)].iter().any(|&it| tree.is_record(it));
    let is_menu = tree.role(one) == Role::Button && tree.nodes[one].has(Flags::COLLAPSED);
    is_place(one) && is_entry
        || is_menu
            && is_in(one, Role::Main)
            && tree.role(other) == Role::Tab
            && !is_in(other, Role::Main)
}

/// A list's filter box is often named after it, and so is the second list of a picker, which has
/// buttons between the two. The first list takes the value for them all.
fn keep_lists(tree: &Tree, choices: &mut Vec<Hit>) {
    let is_list = |id| tree.role(id) == Role::Listbox && tree.nodes[id].has(Flags::MULTISELECT);
    let all = choices.clone();
    let mut next = all.iter().skip(1);
    choices.retain(|hit| {
        let is_box = matches!(tree.role(hit.id), Role::Textbox | Role::Searchbox);
        !next.next().is_some_and(|list| is_box && is_list(list.id) && list.id == tree.end(hit.id))
    });
    if let [from, to] = choices[..]
        && is_list(from.id)
        && is_list(to.id)
        && tree.parent(from.id) == tree.parent(to.id)
        && (from.id..to.id).filter(|&id| tree.role(id) == Role::Button).count() >= 2
    {
        choices.truncate(1);
    }
}

/// Whether these are the parts of one date or time, any of which takes the whole value.
fn are_segments(tree: &Tree, choices: &[Hit]) -> bool {
    let most = |hit: &Hit| Some(tree.nodes[hit.id].extra.as_ref()?.range?.1);
    let is_beside_first = |hit: &Hit| tree.parent(hit.id) == tree.parent(choices[0].id);
    choices.iter().all(|hit| tree.role(hit.id) == Role::Spinbutton && is_beside_first(hit))
        && choices.iter().any(|hit| matches!(most(hit), Some(12.0 | 59.0)))
        && choices.windows(2).any(|pair| most(&pair[0]) != most(&pair[1]))
}

/// Without a size, or put beyond the page's edge.
fn is_unseen(tree: &Tree, id: NodeId) -> bool {
    let bounds = tree.nodes[id].extra.as_ref().and_then(|extra| extra.bounds);
    bounds.is_some_and(|[x, _, width, height]| width * height <= 1.0 || x + width <= 0.0)
}

/// Whether `earlier` only wraps or labels `later`. A folder in a folder of its name is another thing.
fn stands_for(tree: &Tree, earlier: NodeId, later: NodeId) -> bool {
    let wraps = later < tree.end(earlier)
        && (tree.role(earlier) != tree.role(later) || tree.role(later) == Role::Clickable);
    wraps || is_label_of(tree, earlier, later)
}

fn is_label_of(tree: &Tree, label: NodeId, field: NodeId) -> bool {
    tree.role(label) == Role::Clickable && tree.role(field).is_field() && label.abs_diff(field) <= 2
}

/// An address within the page may be a stand-in that every row of a list has, with a script behind.
pub(super) fn lead_to_one_place(tree: &Tree, one: NodeId, other: NodeId) -> bool {
    let url = tree.url(one);
    let list = |id| tree.ancestors(id).find(|&it| tree.is_record(it)).map(|it| tree.parent(it));
    [one, other].iter().all(|&id| tree.role(id) == Role::Link)
        && url == tree.url(other)
        && url.contains("://")
        && !url.ends_with(['#', '!'])
        && (tree.leads_somewhere(one) || list(one) != list(other))
}
