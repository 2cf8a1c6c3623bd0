//! Works out from boxes and styles whether a person can see an element, now or by scrolling.
//!
//! In doubt it counts as seen: showing too much costs tokens, but folding too much costs a turn.

use super::classes;
use super::context::Hints;
use crate::capture::dom::{DomNode, Facts, Kind};

/// A box that is no larger shows nothing but, at most, its borders.
const SLIT: f32 = 2.0;
/// Nothing that is this far off the page will ever slide in.
const EXILE: f32 = -2500.0;
/// Content may stick out of a pane by this much, as shadows and negative margins do.
const SLACK: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sight {
    OnScreen,
    /// Scrolling brings it into view.
    Reachable,
    /// Beyond an edge that does not scroll, as a drawer or a carousel's next slide is.
    Beyond,
    /// In a panel of no height or width.
    Closed,
    Transparent,
    /// Shrunk to a dot or sent far away, as text for screen readers is.
    Unsighted,
}

/// A stretch of one axis.
#[derive(Clone, Copy, Debug)]
struct Stretch(f32, f32);

impl Stretch {
    const ALL: Self = Self(f32::NEG_INFINITY, f32::INFINITY);

    /// Across and down.
    fn of(node: &DomNode) -> [Self; 2] {
        let [x, y, width, height] = node.bounds;
        [Self(x, x + width), Self(y, y + height)]
    }

    fn length(self) -> f32 {
        self.1 - self.0
    }

    fn within(self, outer: Self) -> Self {
        Self(self.0.max(outer.0), self.1.min(outer.1))
    }

    fn meets(self, outer: Self) -> bool {
        self.within(outer).length() >= self.length().min(SLIT)
    }
}

fn meets(bounds: [Stretch; 2], area: [Stretch; 2]) -> bool {
    bounds[0].meets(area[0]) && bounds[1].meets(area[1])
}

/// What the ancestors of a box leave of it.
#[derive(Clone, Copy, Debug)]
struct Room {
    /// What shows now, and what scrolling can show.
    view: [Stretch; 2],
    reach: [Stretch; 2],
    /// Why nothing at all shows.
    shut: Option<Sight>,
    /// The pane that overflowing content would make scroll, or 0.
    pane: usize,
}

pub(super) struct Sights<'a> {
    hints: &'a Hints<'a>,
    pub is_measured: Vec<bool>,
    /// Panes that hold more than they show.
    pub overflows: Vec<bool>,
    rooms: Vec<Room>,
    places: Vec<Place>,
}

/// Which of the rooms a node lies in, and which it gives to its children.
#[derive(Clone, Copy, Default)]
struct Place {
    own: u32,
    for_flow: u32,
    for_absolute: u32,
    is_transparent: bool,
}

/// The first two rooms.
const DOCUMENT: u32 = 0;
const VIEWPORT: u32 = 1;

impl<'a> Sights<'a> {
    pub fn new(hints: &'a Hints<'a>, is_measured: Vec<bool>) -> Self {
        let count = hints.dom.nodes.len();
        let (overflows, places) = (vec![false; count], vec![Place::default(); count]);
        let mut sights = Self { hints, is_measured, overflows, rooms: Vec::new(), places };
        if count > 0 {
            sights.rooms = outermost_rooms(hints).into();
            (1..count).for_each(|index| sights.place(index));
        }
        sights
    }

    /// False for a document that was not described, or whose viewport has no size.
    pub fn has_viewport(&self) -> bool {
        self.rooms.first().is_some_and(|room| room.view.iter().all(|axis| axis.length() > 0.0))
    }

    fn place(&mut self, index: usize) {
        let node = &self.hints.dom.nodes[index];
        let outer = self.places[self.hints.dom.parent(index)];
        let own = match () {
            () if node.kind == Kind::Root => outer.for_flow,
            () if node.has(Facts::FIXED) => VIEWPORT,
            () if node.has(Facts::ABSOLUTE) => outer.for_absolute,
            () => outer.for_flow,
        };
        let mut place = Place { own, for_flow: own, ..outer };
        if self.is_measured[index] && node.kind != Kind::Root {
            let mut room = self.rooms[own as usize];
            self.note_overflow(node, room.pane);
            let is_waiting = node.has(Facts::TRANSPARENT) && self.waits_to_fade_in(node);
            place.is_transparent |= node.has(Facts::TRANSPARENT) && !is_waiting;
            if is_waiting {
                // It may slide in from the side as it fades in.
                room.reach[0] = Stretch::ALL;
            }
            if is_waiting || node.has(Facts::CONFINES | Facts::FIXED) {
                place.for_flow = self.rooms.len() as u32;
                self.rooms.push(room_inside(node, index, room));
            }
        }
        if node.has(Facts::POSITIONED) {
            place.for_absolute = place.for_flow;
        }
        self.places[index] = place;
    }

    fn note_overflow(&mut self, node: &DomNode, pane: usize) {
        let holder = &self.hints.dom.nodes[pane];
        let (inner, outer) = (Stretch::of(node), Stretch::of(holder));
        let sticks_out = |axis: usize, scrolls: Facts| {
            holder.has(scrolls)
                && outer[axis].length() > SLACK
                && (inner[axis].1 > outer[axis].1 + SLACK || inner[axis].0 < outer[axis].0 - SLACK)
        };
        let has_area = inner.iter().all(|axis| axis.length() > 0.0) && inner[0].1 > EXILE;
        self.overflows[pane] |=
            has_area && (sticks_out(0, Facts::SCROLLS_X) || sticks_out(1, Facts::SCROLLS_Y));
    }

    /// Pages keep sections transparent until they have been scrolled into view.
    fn waits_to_fade_in(&self, node: &DomNode) -> bool {
        let (down, view) = (Stretch::of(node)[1], self.rooms[DOCUMENT as usize].view[1]);
        let is_message = matches!(node.markup.get("role"), "alert" | "status" | "tooltip")
            || classes::is_message(node);
        (down.0 < view.0 || down.1 > view.1) && !node.has(Facts::OUT_OF_FLOW) && !is_message
    }

    /// How an element or a text shows, or `None` if its box does not tell.
    pub fn of(&self, index: usize) -> Option<Sight> {
        let hints = self.hints;
        let is_text = hints.dom.nodes[index].kind == Kind::Text;
        let boxed = if is_text { hints.holders[index] } else { index };
        if !self.is_measured[boxed] || hints.is_fallback[index] {
            return None;
        }
        let (place, bounds) = (self.places[index], Stretch::of(&hints.dom.nodes[boxed]));
        let room = &self.rooms[place.own as usize];
        let is_flat = bounds.iter().any(|axis| axis.length() == 0.0);
        Some(match room.shut {
            Some(reason) => reason,
            None if bounds.iter().any(|axis| axis.1 < EXILE) && !meets(bounds, room.reach) => {
                Sight::Unsighted
            }
            None if !meets(bounds, room.reach) => Sight::Beyond,
            None if place.is_transparent => Sight::Transparent,
            // What it holds may be drawn outside it.
            None if is_flat && !is_text => return None,
            None if is_flat => Sight::Unsighted,
            None if meets(bounds, room.view) => Sight::OnScreen,
            None => Sight::Reachable,
        })
    }

    /// An element's box, or that of the block around a text, if it was measured.
    pub fn box_of(&self, index: usize) -> Option<[f32; 4]> {
        let nodes = &self.hints.dom.nodes;
        let boxed = if nodes[index].kind == Kind::Text { self.hints.holders[index] } else { index };
        self.is_measured[boxed].then_some(nodes[boxed].bounds)
    }

    /// Whether the element's box meets the part of the viewport that its ancestors leave.
    pub fn is_in_view(&self, index: usize) -> bool {
        let room = &self.rooms[self.places[index].own as usize];
        self.is_measured[index]
            && room.shut.is_none()
            && meets(Stretch::of(&self.hints.dom.nodes[index]), room.view)
    }
}

/// The document's room, and the viewport's, which fixed elements have.
fn outermost_rooms(hints: &Hints<'_>) -> [Room; 2] {
    let nodes = &hints.dom.nodes;
    let roots: Vec<&DomNode> =
        nodes.iter().skip(1).filter(|node| node.kind == Kind::Root).take(2).collect();
    let view = Stretch::of(&nodes[0]);
    let is_mirrored = roots.iter().any(|root| root.markup.get("dir").eq_ignore_ascii_case("rtl"));
    // The body can scroll in the document's place, or be pinned while a dialog is open.
    let is_body_moved = roots.iter().all(|root| root.has(Facts::CONFINES))
        || roots.iter().any(|root| root.has(Facts::FIXED));
    let across = match () {
        () if is_body_moved && roots.last().is_some_and(|body| body.has(Facts::SCROLLS_X)) => {
            Stretch::ALL
        }
        () if roots.iter().any(|root| root.has(Facts::CLIPS_X)) && view[0].0 == 0.0 => view[0],
        () if is_mirrored || view[0].0 < 0.0 => Stretch(f32::NEG_INFINITY, view[0].length()),
        () => Stretch(0.0, f32::INFINITY),
    };
    let down = if is_body_moved { Stretch::ALL } else { Stretch(0.0, f32::INFINITY) };
    [[across, down], view].map(|reach| Room { view, reach, shut: None, pane: 0 })
}

fn room_inside(node: &DomNode, index: usize, mut room: Room) -> Room {
    let bounds = Stretch::of(node);
    let is_reached = meets(bounds, room.reach);
    if node.has(Facts::FIXED) && is_reached {
        // A script may move it as the page scrolls.
        let Stretch(top, bottom) = room.reach[1];
        room.reach[1] = Stretch(top.min(bounds[1].0), bottom.max(bounds[1].1));
    }
    let confines = [Facts::CLIPS_X | Facts::SCROLLS_X, Facts::CLIPS_Y | Facts::SCROLLS_Y];
    for axis in (0..2).filter(|&axis| node.has(confines[axis])) {
        room.view[axis] = room.view[axis].within(bounds[axis]);
        // Many panes hide what overflows below and scroll it by script.
        let scrolls = axis == 1 || node.has(Facts::SCROLLS_X);
        room.reach[axis] =
            if scrolls { Stretch::ALL } else { room.reach[axis].within(bounds[axis]) };
        room.pane = index;
        room.shut = room.shut.or(match () {
            () if bounds.iter().all(|axis| axis.length() <= SLIT) => Some(Sight::Unsighted),
            () if bounds[axis].length() <= SLIT => Some(Sight::Closed),
            () if is_reached => None,
            () if bounds.iter().any(|axis| axis.1 < EXILE) => Some(Sight::Unsighted),
            () => Some(Sight::Beyond),
        });
    }
    room
}
