//! Gives a field of any kind a value, and reads it back.

use std::path::Path;
use std::time::{Duration, Instant};

use axsnap::Element;
use serde::Deserialize;
use serde_json::json;
use tokio::time::sleep;

use super::aim::Purpose;
use super::keys::Chord;
use super::target::{Facts, Kind, Target};
use crate::error::Result;
use crate::tab::Tab;
use crate::text::quote;

/// How long a page may take to open a list of options.
const OPENING: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

/// What must be true of a field once the page has settled.
enum Expected {
    Text(String),
    Checked(bool),
    /// The action has checked its own outcome.
    Nothing,
}

#[derive(Deserialize)]
struct Choice {
    missing: Option<String>,
    #[serde(default)]
    labels: Vec<String>,
    disabled: Option<String>,
    reverted: Option<String>,
}

impl Tab {
    /// Gives a field a value: text to type, an option's label (`a|b` for several), `true` or
    /// `false`, an ISO date or time, or the path of a file to upload (`a|b` for several).
    ///
    /// It fails if the field does not keep the value. It waits only for what the page does at once;
    /// see [`settle`](Self::settle).
    pub async fn fill(&self, element: &Element, value: &str) -> Result<()> {
        let mut target = Target::locate(self, element).await?;
        target.present().await?;
        if let Some(field) = target.node.find("field", &[]).await? {
            target.node = field;
        }
        let facts = target.enabled().await?;
        if facts.read_only {
            return Err(target.refuse("is read-only"));
        }
        let watch = self.watch(Some(&target.node)).await?.briefly();
        target.node.call::<()>("leaveOthers", &[]).await?;
        let expected = match facts.kind {
            Kind::Text => target.type_in(value).await,
            Kind::Set => target.set(value, &facts).await,
            Kind::Toggle => target.toggle(value, &facts).await,
            Kind::Select => target.select(value).await,
            Kind::List | Kind::Menu => target.choose(value, facts.kind).await,
            Kind::Other if !Path::new(value).is_absolute() => {
                Err(target.refuse("is not a field; click it, or press keys in it"))
            }
            Kind::File | Kind::Other => {
                target.upload(value, facts.kind).await.map(|()| Expected::Nothing)
            }
        };
        watch.after(expected.as_ref().map(drop).map_err(Clone::clone)).await?;
        match expected {
            Ok(expected) if self.is_alive() && self.dialog().is_none() => {
                target.verify(expected).await
            }
            _ => Ok(()),
        }
    }

    /// Submits a field's form as a person would: by Enter in a line of text, else by its button.
    pub async fn submit(&self, field: &Element) -> Result<()> {
        let target = Target::locate(self, field).await?;
        target.present().await?;
        let watch = self.watch(Some(&target.node)).await?;
        let submitted = match target.node.find("submitter", &[]).await? {
            Some(node) => {
                Target { node, name: "the form's submit button".to_owned() }.click().await
            }
            None => {
                target.focus(false).await?;
                self.strike(Chord::parse_all("Enter")?).await
            }
        };
        watch.after(submitted).await
    }
}

impl Target<'_> {
    pub(super) async fn click(&self) -> Result<()> {
        self.enabled().await?;
        let point = self.aim(Purpose::Pointing).await?;
        self.tab().click_at(point, "left", 1).await
    }

    async fn type_in(&self, text: &str) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        self.focus(true).await?;
        self.tab().type_text(text).await?;
        Ok(Expected::Text(text.to_owned()))
    }

    async fn set(&self, value: &str, facts: &Facts) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        let held: Option<String> = self.node.call("set", &[json!(value)]).await?;
        held.map(Expected::Text).ok_or_else(|| {
            let form = match facts.input_type.as_str() {
                "date" => "2031-03-09",
                "time" => "18:45",
                "datetime-local" => "2031-03-09T18:45",
                "month" => "2031-03",
                "week" => "2031-W10",
                "color" => "#336699",
                _ => "a number on one of its steps",
            };
            self.refuse(format!("cannot hold {}; write it as {form}", quote(value)))
        })
    }

    async fn toggle(&self, value: &str, facts: &Facts) -> Result<Expected> {
        let wanted = match value.to_ascii_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" => true,
            "false" | "off" | "no" | "unchecked" => false,
            _ => return Err(self.refuse("takes true or false")),
        };
        if facts.checked != wanted.to_string() {
            if !wanted && facts.input_type == "radio" {
                return Err(self.refuse("cannot be unchecked; check another of its group"));
            }
            self.click().await?;
            // From mixed, the first click can lead to either state.
            if facts.checked == "mixed" && self.present().await?.checked != wanted.to_string() {
                self.click().await?;
            }
        }
        Ok(Expected::Checked(wanted))
    }

    async fn select(&self, label: &str) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        let choice: Choice = self.node.call("select", &[json!(label)]).await?;
        let reason = if let Some(missing) = choice.missing {
            format!("has no option {}; it has {}", quote(&missing), quote(&choice.labels.join("|")))
        } else if let Some(disabled) = choice.disabled {
            format!("has the option {} disabled", quote(&disabled))
        } else if let Some(reverted) = choice.reverted {
            format!("went back to {}", quote(&reverted))
        } else {
            return Ok(Expected::Nothing);
        };
        Err(self.refuse(reason))
    }

    async fn choose(&self, label: &str, kind: Kind) -> Result<Expected> {
        if kind == Kind::Menu && !self.node.call::<bool>("expanded", &[]).await? {
            self.click().await?;
        }
        let start = Instant::now();
        while start.elapsed() < OPENING {
            if let Some(node) = self.node.find("option", &[json!(label)]).await? {
                Target { node, name: format!("option {}", quote(label)) }.click().await?;
                return Ok(Expected::Nothing);
            }
            sleep(POLL).await;
        }
        Err(self.refuse(format!("shows no option {}; take a snapshot to see them", quote(label))))
    }

    /// An element that has left the page, as when filling it led on, has nothing to read back.
    async fn verify(&self, expected: Expected) -> Result<()> {
        let Some(facts) = self.facts().await? else { return Ok(()) };
        let reason = match expected {
            Expected::Checked(wanted) if facts.checked != wanted.to_string() => {
                format!("did not become {}", if wanted { "checked" } else { "unchecked" })
            }
            Expected::Text(text) if facts.typed.as_ref().is_some_and(|t| holds(t, &text)) => {
                return Ok(());
            }
            Expected::Text(text) if !holds(&facts.value, &text) => match facts.secret {
                true => "did not keep what was typed".to_owned(),
                false => format!("holds {} instead", quote(&facts.value)),
            },
            _ => return Ok(()),
        };
        Err(self.refuse(reason))
    }
}

/// Whether a field's value is the text, perhaps dressed up: in another case, with other spacing,
/// or with the punctuation of a mask.
fn holds(value: &str, text: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let text = letters(text);
    let mut wanted = text.chars().peekable();
    let only_adds_punctuation = letters(value)
        .chars()
        .all(|held| wanted.next_if_eq(&held).is_some() || !held.is_alphanumeric());
    only_adds_punctuation && wanted.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn a_field_may_format_text_but_not_lose_or_add_any() {
        assert!(
            holds("(555) 123-4567", "5551234567") && holds("AB1 2CD", "ab12cd") && holds("\n", "")
        );
        assert!(!holds("abcd", "abcdef") && !holds("15", "1.5") && !holds("old new", "new"));
    }
}
