//! Gives a field of any kind a value.

use std::path::Path;
use std::time::{Duration, Instant};

use axsnap::Element;
use serde::Deserialize;
use serde_json::json;
use tokio::time::sleep;

use super::aim::Purpose;
use super::confirm::Expected;
use super::target::{Facts, Kind, Target};
use crate::error::Result;
use crate::tab::Tab;
use crate::text::quote;

/// How long a page may take to open a list of options.
const OPENING: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
struct Choice {
    missing: Option<String>,
    #[serde(default)]
    labels: Vec<String>,
    disabled: Option<String>,
}

impl Tab {
    /// Gives a field a value: text to type, an option's label (`a|b` for several), `true` or
    /// `false`, an ISO date or time, or the path of a file to upload (`a|b` for several).
    ///
    /// It fails if the field does not keep the value. It waits only for what the page does at once;
    /// see [`settle`](Self::settle).
    pub async fn fill(&self, element: &Element, value: &str) -> Result<()> {
        let target = Target::locate_field(self, element).await?;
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
}

impl Target<'_> {
    pub(super) async fn click(&self) -> Result<()> {
        self.enabled().await?;
        let point = self.aim(Purpose::Pointing).await?;
        self.tab().click_at(point).await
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
        } else {
            return Ok(Expected::Selected(label.to_owned()));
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
                if !node.call::<bool>("wouldDeselect", &[json!(kind == Kind::List)]).await? {
                    Target { node, name: format!("option {}", quote(label)) }.click().await?;
                }
                return Ok(Expected::Chosen(label.to_owned()));
            }
            sleep(POLL).await;
        }
        Err(self.refuse(format!("shows no option {}; take a snapshot to see them", quote(label))))
    }
}
