//! `drag`: drags one element onto another.

use crate::error::Result;
use crate::tool::{Outcome, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Drag {
        r#ref: String,
        to: String,
        find: Option<String>,
    }
}

impl Tool for Drag {
    const NAME: &str = "drag";
    const ABOUT: &str = "Drag one ref to another";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        visit.element_in_view(&self.to).await?;
        let source = visit.element_in_view(&self.r#ref).await?;
        // Scrolling to the source can recycle the destination's row.
        let destination = visit.element(&self.to).await?;
        visit.tab().await?.drag(&source, &destination).await?;
        Ok(Outcome::acted(&self.find))
    }
}
