//! `click`: clicks or hovers.

use std::time::Duration;

use axsnap::Purpose;
use axsnap_browser::{ClickOptions, MouseButton};

use crate::error::{Error, Result};
use crate::export::ExportedStep;
use crate::pager::Pager;
use crate::tool::{Outcome, Tool, arguments, choice};
use crate::visit::Visit;

const LONGEST_PAGING: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Single,
    Double,
    Right,
    Hover,
}

choice!(Mode {
    "single" => Single,
    "double" => Double,
    "right" => Right,
    "hover" => Hover,
});

arguments! {
    struct Click {
        r#ref: String,
        mode: Option<Mode>,
        modifiers: Option<String>,
        /// x,y from its top left
        at: Option<String>,
        next: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Click {
    const NAME: &str = "click";
    const ABOUT: &str = "Click or hover";

    fn allowance(&self) -> Duration {
        self.next.as_ref().map_or(Duration::ZERO, |_| LONGEST_PAGING)
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let point = self.at.as_deref().map(|text| point("at", text)).transpose()?;
        let options = self.modifiers.iter().fold(ClickOptions::default(), ClickOptions::modifiers);
        let options = point.into_iter().fold(options, |options, (x, y)| options.at(x, y));
        let options = match self.mode.unwrap_or(Mode::Single) {
            Mode::Single => options,
            Mode::Double => options.count(2),
            Mode::Right => options.button(MouseButton::Right),
            Mode::Hover => options.count(0),
        };
        let purpose = if point.is_some() { Purpose::Any } else { Purpose::Click };
        let mut pager = self.next.as_deref().map(Pager::new);
        if let Some(pager) = &mut pager {
            pager.turn_to(visit, &self.r#ref, purpose).await?;
        }
        let aim = visit.aim_in_view(&self.r#ref, purpose).await?;
        let mode = match self.mode {
            None | Some(Mode::Single) => None,
            Some(Mode::Double) => Some("double"),
            Some(Mode::Right) => Some("right"),
            Some(Mode::Hover) => Some("hover"),
        };
        let mut step = ExportedStep::new(Self::NAME).word(aim.target).option("mode", mode);
        if let Some(Mode::Hover) = self.mode {
            let at = point.map(|(x, y)| format!("{{ position: {{ x: {x}, y: {y} }} }}"));
            let locator = visit.locator(&aim.element).await;
            step = step.code(format!("{locator}.hover({})", at.unwrap_or_default()));
        }
        visit.tab().await?.click_with(&aim.element, &options).await?;
        let step = step.option("next", pager.as_ref().map(Pager::target));
        visit.record(
            step.option("modifiers", self.modifiers.as_ref()).option("at", self.at.as_ref()),
        );
        Ok(Outcome::acted(&self.find))
    }
}

pub(super) fn point(name: &str, text: &str) -> Result<(f64, f64)> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    point.ok_or_else(|| {
        Error::invalid(format!("{name} must be pixels to the right and down, as in 150,40"))
    })
}
