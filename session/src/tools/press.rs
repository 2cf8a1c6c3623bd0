//! `press`: presses keys.

use axsnap::Purpose;

use crate::error::Result;
use crate::export::{Deed, literal};
use crate::tool::{Outcome, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Press {
        /// Like Control+a, or ArrowDown*3 Enter
        key: String,
        r#ref: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Press {
    const NAME: &str = "press";
    const ABOUT: &str = "Press keys";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let aim = visit.aim_or_focus(self.r#ref.as_deref(), Purpose::Any).await?;
        let (element, name) = aim.map(|aim| (aim.element, aim.name)).unzip();
        visit.tab().await?.press(&self.key, element.as_ref()).await?;

        let deed = Deed::new(Self::NAME).word(&self.key).at(name.as_ref());
        let deed = name.iter().fold(deed, |deed, name| deed.code(name.locator() + ".focus()"));
        visit.history.add(deed.code(format!("pressKeys(page, {})", literal(&self.key))));
        Ok(Outcome::acted(&self.find))
    }
}
