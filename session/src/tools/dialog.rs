//! `dialog`: answers a JavaScript dialog.

use crate::error::Result;
use crate::tool::{Answer, Outcome, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Dialog {
        accept: Answer,
        text: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Dialog {
    const NAME: &str = "dialog";
    const ABOUT: &str = "Answer a confirm or prompt dialog";

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        visit.tab().await?.answer_dialog(self.accept.0, self.text.as_deref()).await?;
        Ok(Outcome::acted(&self.find))
    }
}
