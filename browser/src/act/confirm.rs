//! Reads a field back after it was filled.

use axsnap::Element;
use serde_json::json;

use super::target::{Facts, Kind, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::tab::Tab;
use crate::text::quote;

/// What must be true of a field once the page has settled.
pub(super) enum Expected {
    Text(String),
    Checked(bool),
    /// The labels of a native select's options.
    Selected(String),
    /// The label of an ARIA option.
    Chosen(String),
    /// The action has checked its own outcome.
    Nothing,
}

impl Tab {
    /// Fails if a text field or a select no longer holds what [`fill`](Self::fill) gave it, as when
    /// a later field or a timer has reset it. Fields of other kinds pass.
    pub async fn confirm(&self, element: &Element, value: &str) -> Result<()> {
        let target = Target::locate_field(self, element).await?;
        let expected = match target.present().await?.kind {
            Kind::Text => Expected::Text(value.to_owned()),
            Kind::Set => Expected::Text(value.trim().replace(' ', "T")),
            Kind::Select => Expected::Selected(value.to_owned()),
            _ => return Ok(()),
        };
        target.verify(expected).await
    }
}

impl Target<'_> {
    /// An element that has left the page, as when filling it led on, has nothing to read back.
    pub(super) async fn verify(&self, expected: Expected) -> Result<()> {
        let Some(facts) = self.facts().await? else { return Ok(()) };
        match expected {
            Expected::Checked(wanted) if facts.checked != wanted.to_string() => {
                let state = if wanted { "checked" } else { "unchecked" };
                Err(self.refuse(format!("did not become {state}")))
            }
            Expected::Text(text) => self.verify_text(&facts, &text),
            Expected::Selected(labels) => {
                match self.node.call::<Option<String>>("selectedInstead", &[json!(labels)]).await? {
                    Some(held) => Err(self.refuse(format!("went back to {}", quote(&held)))),
                    None => Ok(()),
                }
            }
            Expected::Chosen(label) => self.verify_choice(&label).await,
            Expected::Checked(_) | Expected::Nothing => Ok(()),
        }
    }

    fn verify_text(&self, facts: &Facts, text: &str) -> Result<()> {
        if facts.typed.iter().chain([&facts.value]).any(|held| holds(held, text)) {
            Ok(())
        // Other inputs are empty when they cannot hold the text.
        } else if facts.value.trim().is_empty() && facts.input_type != "number" {
            Err(Error::new(ErrorKind::Emptied, format!("{} was emptied by the page", self.name)))
        } else if facts.secret {
            Err(self.refuse("did not keep what was typed"))
        } else {
            Err(self.refuse(format!("holds {} instead", quote(&facts.value))))
        }
    }

    async fn verify_choice(&self, label: &str) -> Result<()> {
        let arguments = [json!(label)];
        let mut taken: Option<bool> = self.node.call("taken", &arguments).await?;
        if taken == Some(false) {
            // The page may take a moment.
            self.tab().settle().await?;
            if self.facts().await?.is_none() {
                return Ok(());
            }
            taken = self.node.call("taken", &arguments).await?;
        }
        let doubt = format!("does not show {} as chosen", quote(label));
        match taken {
            Some(true) => {}
            Some(false) => return Err(self.refuse(doubt)),
            None => self.tab().notify(format!("{} {doubt}", self.name)),
        }
        Ok(())
    }
}

/// Whether a field's value is the text, perhaps dressed up: in another case, with other spacing,
/// or with the punctuation of a mask. A number must stay the same number.
fn holds(value: &str, text: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let (value, text) = (letters(value), letters(text));
    if let Some((held, typed)) = number(&value).zip(number(&text)) {
        return held == typed;
    }
    let mut wanted = text.chars().peekable();
    let only_adds_punctuation =
        value.chars().all(|held| wanted.next_if_eq(&held).is_some() || !held.is_alphanumeric());
    only_adds_punctuation && wanted.next().is_none()
}

/// A number's sign, whole part and fraction. They stay digits, as a float would round a card's
/// number and drop a postcode's leading zero.
fn number(text: &str) -> Option<(bool, String, String)> {
    let text = text.replace(['$', '€', '£', '¥', '₹', '%', '+'], "");
    let unsigned = text.strip_prefix(['-', '−']);
    let digits = unsigned.unwrap_or(&text);
    // A last comma that is not followed by three digits is a decimal one.
    let decimal_comma =
        digits.rsplit_once(',').filter(|(_, end)| end.len() != 3 && !end.contains('.'));
    let (whole, fraction) = decimal_comma.or(digits.split_once('.')).unwrap_or((digits, ""));
    let whole = whole.replace([',', '.'], "");
    let all = format!("{whole}{fraction}");
    let whole = if whole.is_empty() { "0".to_owned() } else { whole };
    (!all.is_empty() && all.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (unsigned.is_some(), whole, fraction.trim_end_matches('0').to_owned()))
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
