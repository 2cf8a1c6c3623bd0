//! `scroll`: turns the wheel, or brings an element into view.

use axsnap::Purpose;
use axsnap_browser::Direction;

use crate::error::Result;
use crate::export::{Deed, Name};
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
    const ABOUT: &str = "Scroll to load more; off-screen content needs none";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let aim = match &self.r#ref {
            Some(target) => Some(visit.aim(target, Purpose::Any).await?),
            None => None,
        };
        let (element, name) = aim.map(|aim| (aim.element, aim.name)).unzip();
        visit.tab().await?.scroll(element.as_ref(), self.direction).await?;

        let way = self.direction.map(|direction| format!("{direction:?}").to_lowercase());
        let deed = Deed::new(Self::NAME).at(name.as_ref()).option("direction", way.as_ref());
        visit.history.add(deed.code(match (name.as_ref().map(Name::locator), way) {
            (Some(locator), None) => format!("{locator}.scrollIntoViewIfNeeded()"),
            (pane, way) => {
                let (pane, way) =
                    (pane.map(|pane| format!(", {pane}")), way.unwrap_or("down".into()));
                format!("turnWheel(page, \"{way}\"{})", pane.unwrap_or_default())
            }
        }));
        Ok(Outcome::acted(&self.find))
    }
}
