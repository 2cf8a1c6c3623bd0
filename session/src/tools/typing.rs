//! `type`: types key by key.

use std::time::Duration;

use axsnap::Purpose;

use crate::error::Result;
use crate::export::Deed;
use crate::tool::{Outcome, Tool, arguments};
use crate::visit::Visit;

const KEY_ALLOWANCE: Duration = Duration::from_millis(20);

arguments! {
    struct Type {
        text: String,
        r#ref: Option<String>,
        submit: bool,
        find: Option<String>,
    }
}

impl Tool for Type {
    const NAME: &str = "type";
    const ABOUT: &str = "Type key by key, as in a terminal";

    fn allowance(&self) -> Duration {
        KEY_ALLOWANCE.saturating_mul(self.text.len().try_into().unwrap_or(u32::MAX))
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let text = visit.secrets.reveal(&self.text)?.to_owned();
        let aim = visit.aim_or_focus(self.r#ref.as_deref(), Purpose::Fill).await?;
        let (element, name) = aim.map(|aim| (aim.element, aim.name)).unzip();
        let typed = visit.tab().await?.type_keys(&text, element.as_ref(), self.submit).await;
        visit.hide_kept_starts([self.text.as_str()]);
        typed?;

        let input = visit.input(&self.text);
        let deed =
            Deed::new(Self::NAME).word(&input.0).at(name.as_ref()).flag("submit", self.submit);
        let mut deed =
            name.iter().fold(deed, |deed, name| deed.code(format!("typeIn({})", name.locator())));
        deed = deed.code(format!("page.keyboard.type({})", input.code()));
        if self.submit {
            deed = deed.code("page.keyboard.press(\"Enter\")");
        }
        visit.history.add(deed);
        Ok(Outcome::acted(&self.find))
    }
}
