//! `press`: presses keys.

use crate::error::Result;
use crate::tool::{Outcome, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Press {
        /// Such as Escape, Control+a, or ArrowDown Enter
        key: String,
        r#ref: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Press {
    const NAME: &str = "press";
    const ABOUT: &str = "Press keys";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let element = match &self.r#ref {
            Some(target) => Some(visit.element_in_view(target).await?),
            None => None,
        };
        visit.tab().await?.press(&self.key, element.as_ref()).await?;
        Ok(Outcome::acted(&self.find))
    }
}
