//! Marks what is on the screen, what a person cannot see yet, and the panes that scroll.

use super::context::Hints;
use super::sight::{Sight, Sights};
use crate::capture::dom::Facts;
use crate::tree::{Class, Flags, NodeId, Role, Tree};

/// Text for screen readers tells an agent as much as it tells them, up to this many bytes.
const LONGEST_ASIDE: usize = 200;
/// This many transparent buttons are a row's actions, which show when the mouse is over it.
const MOST_HOVER_BUTTONS: usize = 6;

/// What a subtree holds.
#[derive(Clone, Copy, Default)]
struct Tally {
    is_seen: bool,
    /// Something in it is unseen, for any reason; for any but being meant for screen readers; and
    /// for any but those and transparency.
    is_unseen: bool,
    is_put_away: bool,
    is_out_of_sight: bool,
    has_content: bool,
    controls: usize,
    /// Links and items, which menus are made of.
    entries: usize,
    /// Bytes of text outside controls.
    text: usize,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.is_seen |= other.is_seen;
        self.is_unseen |= other.is_unseen;
        self.is_put_away |= other.is_put_away;
        self.is_out_of_sight |= other.is_out_of_sight;
        self.has_content |= other.has_content;
        self.controls += other.controls;
        self.entries += other.entries;
        self.text += other.text;
    }

    fn is_hidden(self) -> bool {
        self.is_unseen && !self.is_seen
    }

    /// One control costs no more than the line that would stand for it, and is often real: a
    /// transparent input over a styled box.
    fn is_worth_folding(self) -> bool {
        if !self.is_put_away {
            return self.controls > 1 || self.text > LONGEST_ASIDE;
        }
        let are_actions =
            !self.is_out_of_sight && self.entries == 0 && self.controls <= MOST_HOVER_BUTTONS;
        self.text > 0 || (self.controls > 1 && !are_actions)
    }
}

pub(super) fn mark(tree: &mut Tree, hints: &Hints<'_>, sights: &Sights<'_>) {
    if !sights.has_viewport() {
        return;
    }
    let settings = settings(tree, hints, sights);
    let tallies = tally(tree, hints, sights, &settings);
    tree.nodes[0].flags |= Flags::ON_SCREEN;
    // A page that shows nothing at all is about to show everything.
    if tallies[0].is_seen {
        mark_hidden(tree, &tallies, &settings);
    }
    for id in 1..tree.nodes.len() {
        if !tallies[id].has_content {
            tree.nodes[id].flags -= Flags::CURRENT;
        } else if tallies[id].is_seen && is_pane(tree, id, hints, sights) {
            mark_pane(tree, id, settings[id]);
        } else if tallies[id].is_hidden() && tree.role(id).is_message() {
            tree.nodes[id].flags |= Flags::SPOKEN;
        }
    }
}

/// What a node lies in.
#[derive(Clone, Copy, Default)]
struct Setting {
    /// The table whose rows and cells it is, or lies between. Else 0.
    grid: NodeId,
    /// A table in reach. Grids clip their headers, and move them by script.
    is_in_seen_table: bool,
    /// A control, a label or a heading: one line, which no mere text may interrupt.
    is_in_line: bool,
    is_in_editor: bool,
}

fn settings(tree: &Tree, hints: &Hints<'_>, sights: &Sights<'_>) -> Vec<Setting> {
    let mut settings = vec![Setting::default(); tree.nodes.len()];
    for id in 1..tree.nodes.len() {
        let parent = tree.parent(id);
        let (holder, mut setting) = (&tree.nodes[parent], settings[parent]);
        if holder.role.is_table() {
            let sight = hints.index(holder).and_then(|index| sights.of(index));
            setting.grid = parent;
            setting.is_in_seen_table = matches!(sight, Some(Sight::OnScreen | Sight::Reachable));
        } else if holder.role.is_cell() {
            setting.grid = 0;
        }
        setting.is_in_line |= (holder.role.is_control() && holder.role != Role::Listbox)
            || matches!(holder.role, Role::Heading | Role::Label | Role::Math);
        setting.is_in_editor |= holder.has(Flags::EDITABLE) || holder.role.is_picker();
        settings[id] = setting;
    }
    settings
}

/// Also marks the nodes that are on the screen, or hold something that is.
fn tally(
    tree: &mut Tree,
    hints: &Hints<'_>,
    sights: &Sights<'_>,
    settings: &[Setting],
) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); tree.nodes.len()];
    for id in (1..tree.nodes.len()).rev() {
        let (node, parent, mut own) = (&tree.nodes[id], tree.parent(id), tallies[id]);
        let (role, index) = (node.role, hints.index(node));
        // The parts of a native field have no boxes of their own.
        if role.is_picker() || tree.children(id).any(|it| tree.role(it) == Role::SelectPopup) {
            own = Tally::default();
        }
        let is_control = (role.is_control() || node.has(Flags::CLICKABLE)) && own.controls == 0;
        let is_object =
            matches!(role, Role::Frame | Role::Video | Role::Audio | Role::Canvas | Role::Embed);
        let bytes = match role {
            Role::Text | Role::Image => tree.name(id).trim().len(),
            _ if is_object => LONGEST_ASIDE + 1,
            _ => 0,
        };
        let mut is_on_screen = node.has(Flags::ON_SCREEN);
        if is_control || bytes > 0 || matches!(role, Role::Image | Role::Progress | Role::Meter) {
            own.has_content = true;
            // A tick box is drawn by its label, wherever the input itself is put.
            let is_counted = is_control && !role.is_checkable();
            own.text = if role.is_control() { 0 } else { own.text + bytes };
            own.controls += usize::from(is_counted);
            own.entries += usize::from(matches!(role, Role::Link | Role::MenuItem | Role::Option));
            let sight = match index.and_then(|index| sights.of(index)) {
                Some(Sight::Beyond) if settings[id].is_in_seen_table => Some(Sight::Reachable),
                Some(Sight::OnScreen) if is_object && is_dot(hints, index) => Some(Sight::Closed),
                sight => sight,
            };
            match sight {
                Some(Sight::OnScreen | Sight::Reachable) => own.is_seen = true,
                Some(_) if role.is_checkable() => {}
                Some(reason) => {
                    own.is_unseen = true;
                    own.is_put_away |= reason != Sight::Unsighted;
                    own.is_out_of_sight |= matches!(reason, Sight::Beyond | Sight::Closed);
                }
                None => {}
            }
            // Generated text has no element of its own.
            let boxed = index
                .or_else(|| tree.ancestors(id).take(3).find_map(|it| hints.index(&tree.nodes[it])));
            is_on_screen |= sight == Some(Sight::OnScreen)
                || ((is_control || index.is_none())
                    && boxed.is_some_and(|at| sights.is_in_view(at)));
        }
        if is_on_screen {
            tree.nodes[id].flags |= Flags::ON_SCREEN;
            tree.nodes[parent].flags |= Flags::ON_SCREEN;
        }
        tallies[id] = own;
        tallies[parent].add(own);
    }
    tallies
}

fn is_dot(hints: &Hints<'_>, index: Option<usize>) -> bool {
    index
        .is_some_and(|index| hints.dom.nodes[index].bounds[2..].iter().all(|&length| length <= 1.0))
}

/// Marks each outermost run of siblings in which nothing is seen.
fn mark_hidden(tree: &mut Tree, tallies: &[Tally], settings: &[Setting]) {
    let mut id = 1;
    while id < tree.nodes.len() {
        let setting = settings[id];
        if !tallies[id].is_hidden() || setting.grid != 0 || setting.is_in_editor {
            id += 1;
            continue;
        }
        let (mut run, mut end) = (tallies[id], tree.end(id));
        // A landmark keeps its name by being folded alone.
        let is_apart =
            |it: NodeId| tallies[it].controls > 1 || tree.role(it).class() == Class::Landmark;
        for next in tree.next_siblings(id).filter(|&next| tallies[next].has_content) {
            let is_alike =
                tree.role(next) == tree.role(id) && tree.role(id).class() != Class::Landmark;
            let is_hidden_alike =
                tallies[next].is_hidden() && tallies[next].is_put_away == run.is_put_away;
            if !is_hidden_alike || (!is_alike && (is_apart(id) || is_apart(next))) {
                break;
            }
            run.add(tallies[next]);
            end = tree.end(next);
        }
        // An unseen log is a record of what was read out.
        let is_log = tree.subtree(id).take(3).any(|it| tree.role(it) == Role::Log);
        if (run.is_worth_folding() || is_log) && (!setting.is_in_line || run.entries > 1) {
            for inner in id..end {
                tree.nodes[inner].flags -= Flags::ON_SCREEN;
            }
            let siblings: Vec<NodeId> = tree.siblings(id..end).collect();
            siblings.into_iter().for_each(|sibling| tree.nodes[sibling].flags |= Flags::HIDDEN);
        }
        id = end;
    }
}

fn is_pane(tree: &Tree, id: NodeId, hints: &Hints<'_>, sights: &Sights<'_>) -> bool {
    hints.index(&tree.nodes[id]).is_some_and(|index| {
        let source = &hints.dom.nodes[index];
        // Chromium lets the keyboard reach a pane whose text alone overflows.
        let takes_keys = || {
            source.has(Facts::SCROLLS)
                && tree.role(id) == Role::Generic
                && tree.nodes[id].has(Flags::FOCUSABLE)
                && source.markup.find("tabindex").is_none()
        };
        sights.overflows[index] || takes_keys()
    })
}

/// A pane between a grid and its rows is the grid's.
fn mark_pane(tree: &mut Tree, id: NodeId, setting: Setting) {
    if setting.is_in_line || setting.is_in_editor || tree.nodes[id].has(Flags::EDITABLE) {
        return;
    }
    let pane = if setting.grid == 0 || tree.role(id).is_cell() { id } else { setting.grid };
    tree.nodes[pane].flags |= Flags::SCROLLABLE;
}
