//! Hovering, dragging and scrolling.

use axsnap::Element;
use serde::Deserialize;
use serde_json::json;

use super::aim::{Point, Purpose};
use super::target::Target;
use crate::cdp::Pending;
use crate::error::Result;
use crate::tab::Tab;
use crate::world::World;

/// Pages start a drag only after some movement, and follow it move by move.
const DRAG_STEPS: u8 = 6;
/// Further than any page is long.
const TO_THE_END: f64 = 1e7;

/// Where to scroll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// Up by most of the viewport.
    Up,
    /// Down by most of the viewport.
    Down,
    /// Left by most of the viewport.
    Left,
    /// Right by most of the viewport.
    Right,
    /// To the top.
    Top,
    /// To the bottom.
    Bottom,
}

impl Tab {
    /// Moves the mouse onto an element.
    pub async fn hover(&self, element: &Element) -> Result<()> {
        Target::locate(self, element).await?.hover(Purpose::Pointing).await
    }

    /// Drags one element onto another.
    pub async fn drag(&self, element: &Element, onto: &Element) -> Result<()> {
        let source = Target::locate(self, element).await?;
        let destination = Target::locate(self, onto).await?;
        source.enabled().await?;
        destination.present().await?;
        destination.aim(Purpose::Pointing).await?;
        let from = source.aim(Purpose::Pointing).await?;
        let watch = self.watch(Some(&source.node)).await?;
        let drag = async {
            let mut held = Held { tab: self, at: Some(from) };
            self.reply(self.button("mousePressed", from, "left", 1)).await?;
            // The drag must start before scrolling takes the source from under the mouse.
            self.move_mouse(Point { x: from.x + 6.0, y: from.y + 6.0 }, true).await?;
            let to = destination.aim(Purpose::Dropping).await?;
            for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
                let part = f64::from(step) / f64::from(DRAG_STEPS);
                let (x, y) = (from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part);
                self.move_mouse(Point { x, y }, true).await?;
            }
            held.at = None;
            self.reply(self.button("mouseReleased", to, "left", 1)).await.map(drop)
        };
        watch.after(drag.await).await
    }

    /// Turns the wheel over an element, or over the middle of the page. With an element and no
    /// direction it scrolls that into view; with neither it goes down.
    pub async fn scroll(
        &self,
        element: Option<&Element>,
        direction: Option<Direction>,
    ) -> Result<()> {
        let target = match element {
            Some(element) => Some(Target::locate(self, element).await?),
            None => None,
        };
        let watch = self.watch(target.as_ref().map(|target| &target.node)).await?;
        let size: Point = World::main(self).await?.call("viewport", &[]).await?;
        let Point { x, y } = match (&target, direction) {
            (Some(target), None) => {
                return watch.after(target.node.call("reveal", &[]).await).await;
            }
            (Some(target), Some(_)) => target.aim(Purpose::Pointing).await?,
            (None, _) => Point { x: size.x / 2.0, y: size.y / 2.0 },
        };
        // A box inside the page moves by its own size, so that nothing in it is skipped.
        let [_, _, width, height]: [f64; 4] = match &target {
            Some(target) => target.node.call("scrollerBox", &[]).await?,
            None => [0.0, 0.0, size.x, size.y],
        };
        let (across, down) = (0.9 * width.min(size.x), 0.9 * height.min(size.y));
        let (right, down) = match direction.unwrap_or(Direction::Down) {
            Direction::Up => (0.0, -down),
            Direction::Down => (0.0, down),
            Direction::Left => (-across, 0.0),
            Direction::Right => (across, 0.0),
            Direction::Top => (0.0, -TO_THE_END),
            Direction::Bottom => (0.0, TO_THE_END),
        };
        let wheel =
            json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": right, "deltaY": down });
        watch.after(self.call("Input.dispatchMouseEvent", wheel).await.map(drop)).await
    }

    pub(super) async fn move_mouse(&self, Point { x, y }: Point, held: bool) -> Result<()> {
        let button = if held { "left" } else { "none" };
        let event = json!({ "type": "mouseMoved", "x": x, "y": y, "button": button, "buttons": u8::from(held) });
        self.call("Input.dispatchMouseEvent", event).await.map(drop)
    }

    fn button(&self, kind: &str, Point { x, y }: Point, button: &str, count: u8) -> Pending {
        let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": count });
        self.link.connection.send(&self.session, "Input.dispatchMouseEvent", event)
    }
}

/// Lets go of the button, back at the start, if a drag fails or is cancelled.
struct Held<'a> {
    tab: &'a Tab,
    at: Option<Point>,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(start) = self.at {
            self.tab.link.connection.send(&self.tab.session, "Input.cancelDragging", json!({}));
            self.tab.button("mouseReleased", start, "left", 0);
        }
    }
}
