//! `snapshot`: reads the page or a part of it.

use std::time::Duration;

use super::table::{Syntax, Table};
use crate::error::{Error, Result};
use crate::reply::Output;
use crate::shown::ViewName;
use crate::tool::{Outcome, Tool, arguments, choice};
use crate::visit::Visit;

choice!(ViewName {
    "full" => Full,
    "outline" => Outline,
    "interactive" => Interactive,
    "screen" => Screen,
    "table" => Table,
});

arguments! {
    struct Snapshot {
        r#ref: Option<String>,
        view: Option<ViewName>,
        /// Show link targets
        urls: bool,
        /// For table: the control that brings more, or scroll. Reads to the end
        next: Option<String>,
        r#as: Option<Syntax>,
        /// For table: a file name
        out: Option<String>,
        /// Continue a cut reply
        cursor: Option<String>,
    }
}

impl Tool for Snapshot {
    const NAME: &str = "snapshot";
    const ABOUT: &str = "Read the page or a ref";
    /// It does not only read, since `next` clicks.
    const ANSWERS: bool = true;

    fn allowance(&self) -> Duration {
        if self.next.is_some() { Duration::MAX } else { Duration::ZERO }
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        if let Some(cursor) = &self.cursor {
            return Ok(Outcome::Answer(Output::View(visit.shown.resume(cursor)?)));
        }
        let is_table = self.view.is_none_or(|view| view == ViewName::Table);
        // A client that must send every argument gives `as` a value whatever the view.
        if self.next.is_some() || self.out.is_some() || (self.r#as.is_some() && is_table) {
            if !is_table {
                return Err(Error::invalid("next and out are for the view table"));
            }
            let (r#ref, next, out) = (self.r#ref.clone(), self.next.clone(), self.out.clone());
            let (urls, r#as) = (self.urls, self.r#as);
            let table = Table { r#ref, urls, next, limit: None, find: None, r#as, out };
            return table.answer(visit, None).await;
        }
        let mut page = visit.page_to_show().await?;
        let mut reference = None;
        if let Some(target) = &self.r#ref {
            let found = visit.section(target).await?;
            let tracked = visit.shown.track(found.0.clone());
            if tracked.has_partial_text(&found.1)
                && let Some(text) =
                    visit.tab().await?.editor_text(&tracked.resolve(&found.1)?).await?
            {
                let view = visit.shown.editor(&tracked, &found.1, &visit.secrets.hide(&text))?;
                return Ok(Outcome::Answer(Output::View(view)));
            }
            (page, reference) = (found.0, Some(found.1));
        }
        let view = match (reference, self.view, self.urls) {
            (None, None, false) => visit.shown.whole(page),
            (at, view, urls) => visit.shown.part(page, at, view.unwrap_or(ViewName::Full), urls),
        };
        Ok(Outcome::Answer(Output::View(view?)))
    }
}
