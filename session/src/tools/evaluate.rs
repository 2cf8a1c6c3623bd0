//! `evaluate`: runs the agent's script in the page.

use axsnap::Purpose;

use crate::error::Result;
use crate::export::{ExportedStep, literal};
use crate::reply::Output;
use crate::tool::{Offer, Outcome, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Evaluate {
        /// An expression, or a function that gets the ref's element
        script: String,
        r#ref: Option<String>,
    }
}

impl Tool for Evaluate {
    const NAME: &str = "evaluate";
    const ABOUT: &str = "Run JavaScript in the page. Gives its JSON and what changed";
    const ANSWERS: bool = true;
    const OFFER: Offer = Offer::WithScripts;

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let aim = visit.aim_or_focus(self.r#ref.as_deref(), Purpose::Any).await?;
        let (element, target) = aim.map(|aim| (aim.element, aim.target)).unzip();
        let subject = match &element {
            Some(element) => visit.locator(element).await,
            None => "page.locator(\":root\")".to_owned(),
        };
        visit.has_run_script = true;
        let json = visit.tab().await?.evaluate(&self.script, element.as_ref()).await?;
        visit.learn_passwords();
        visit.draft.outputs.push(Output::Text(without_refs(&visit.secrets.hide(&json))));

        let step = ExportedStep::new(Self::NAME).word(&self.script).option("ref", target);
        visit.history.add(step.code(format!("runScript({subject}, {})", literal(&self.script))));
        Ok(Outcome::acted(&None))
    }
}

/// The same JSON, whose strings can pass for no ref, cursor or line.
fn without_refs(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for (at, character) in json.char_indices() {
        let rest = &json[at + character.len_utf8()..];
        let forges = match character {
            '(' => rest.strip_prefix('e').is_some_and(|it| it.starts_with(char::is_numeric)),
            '=' => json[..at].ends_with("cursor"),
            other => other.is_control() || matches!(other, '\u{2028}' | '\u{2029}'),
        };
        match forges {
            true => safe.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => safe.push(character),
        }
    }
    safe
}
