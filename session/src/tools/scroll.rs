//! `scroll`: turns the wheel, or brings an element into view.

use axsnap_browser::Direction;

use crate::error::Result;
use crate::tool::{Outcome, Tool, arguments, choice};
use crate::visit::Visit;

choice!(Direction {
    "up" => Up,
    "down" => Down,
    "left" => Left,
    "right" => Right,
    "top" => Top,
    "bottom" => Bottom,
});

arguments! {
    struct Scroll {
        r#ref: Option<String>,
        direction: Option<Direction>,
        find: Option<String>,
    }
}

impl Tool for Scroll {
    const NAME: &str = "scroll";
    const ABOUT: &str =
        "Scroll the page or a ref to load more. Off-screen content is shown without it";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let element = visit.optional_element(self.r#ref.as_deref()).await?;
        visit.tab().await?.scroll(element.as_ref(), self.direction).await?;
        Ok(Outcome::acted(&self.find))
    }
}
