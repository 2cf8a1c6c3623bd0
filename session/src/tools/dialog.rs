//! `dialog`: answers a JavaScript dialog.

use crate::error::Result;
use crate::export::Deed;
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
        let (accept, text) = (self.accept.0, self.text.as_deref());
        let answer = text.map(|text| visit.secrets.reveal(text).map(str::to_owned)).transpose()?;
        visit.tab().await?.answer_dialog(accept, answer.as_deref()).await?;

        let input = text.filter(|_| accept).map(|text| visit.input(text));
        let deed =
            Deed::new(Self::NAME).word(accept).option("text", input.as_ref().map(|it| &it.0));
        visit.history.add_answer(deed, input.map_or(accept.to_string(), |input| input.code()));
        Ok(Outcome::acted(&self.find))
    }
}
