//! Gives a field of any kind a value.

use std::path::Path;

use axsnap::Element;

use super::aim::Purpose;
use super::check::{Entered, Expected};
use super::list::Choosing;
use super::text::Entry;
use crate::error::{Error, ErrorKind, Result};
use crate::script::{Facts, Kind, LiveElement, Routine, SelectOutcome};
use crate::tab::Tab;
use crate::text::{quote, quote_list};

impl Tab {
    /// Gives a field a value: text to type, an option's label (`a|b` for several), `true` or
    /// `false`, a slider's number, an ISO date or time, or the path of a file to upload (`a|b` for several).
    ///
    /// It fails if the field does not keep the value. It waits only for what the page does at once;
    /// see [`settle`](Self::settle).
    pub async fn fill(&self, element: &Element, value: &str) -> Result<()> {
        self.enter_value(element, value).await?.1.map_or(Ok(()), Err)
    }

    /// As [`fill`](Self::fill), but a value that the field did not keep is no failure: the reason
    /// comes beside it.
    pub async fn enter_value(
        &self,
        element: &Element,
        value: &str,
    ) -> Result<(Entered, Option<Error>)> {
        let target = LiveElement::locate_field(self, element, value).await?;
        let watch = self.watch(Some(&target)).await?.midway();
        let old = target.present().await?;
        let expected = target.put(value).await;
        if let Err(error) = watch.after(expected.as_ref().map(drop).map_err(Clone::clone)).await {
            return Err(target.put_back(&old, error).await);
        }
        let mut expected = expected.unwrap_or(Expected::Nothing);
        let mut loss = None;
        if self.is_alive() && self.dialog().is_none() {
            match target.verify(&expected).await {
                Ok(()) => {
                    target.unless_gone(target.take_suggestion(value, false).await).await?;
                }
                Err(error) => loss = Some(target.put_back(&old, error).await),
            }
            if matches!(expected, Expected::Nothing) && target.facts().await?.is_none() {
                expected = Expected::Taken;
            }
        }
        Ok((Entered { value: value.to_owned(), expected }, loss))
    }
}

impl LiveElement<'_> {
    pub(super) async fn click(&self) -> Result<()> {
        self.enabled().await?;
        let point = self.aim(Purpose::Pointing).await?;
        self.tab().click_at(point).await
    }

    /// After a refusal, gives a line of text its old value again. Returns the refusal.
    async fn put_back(&self, old: &Facts, refusal: Error) -> Error {
        let was_refused = refusal.kind() == ErrorKind::NotActionable;
        if was_refused
            && old.kind == Kind::Text
            && !old.input_type.is_empty()
            && self.facts().await.is_ok_and(|now| now.is_some_and(|now| now.value != old.value))
        {
            // What was kept of a secret is noted, and must stay so.
            let kept = self.tab().take_kept_text();
            self.put(&old.value).await.ok();
            self.tab().take(|tab| std::mem::replace(&mut tab.kept, kept));
        }
        refusal
    }

    pub(super) async fn put(&self, value: &str) -> Result<Expected> {
        let facts = self.enabled().await?;
        let routine = self.routine(value).await?;
        // The input of a dropdown is read-only when it does not filter.
        if facts.read_only && (routine != Routine::Dropdown || facts.input_type.is_empty()) {
            return Err(self.refuse("is read-only"));
        }
        self.begin_fill().await?;
        let is_file = |path| Path::new(path).is_absolute() || self.tab().uploadable(path).is_ok();
        if value.is_empty()
            && matches!(routine, Routine::File | Routine::Other | Routine::None)
            && let Some(input) = self.file_input().await?
        {
            return input.clear_files().await.map(Expected::NoFiles);
        }
        match routine {
            Routine::Text => self.fill_range_or_text(value).await,
            Routine::Editor => self.fill_editor(value).await,
            Routine::Segments => self.fill_segments(value).await,
            Routine::Set => self.set(value, &facts).await,
            Routine::Toggle => self.toggle(value, &facts).await,
            Routine::Select => self.select(value).await,
            Routine::Slider => self.fill_slider(value).await,
            Routine::List => self.fill_list(value).await,
            Routine::Calendar => self.fill_calendar(value).await,
            Routine::Cell => self.fill_cell(value).await,
            Routine::File => self.upload(value).await,
            Routine::Other | Routine::None if value.split('|').any(is_file) => {
                self.upload(value).await
            }
            Routine::Dropdown => self.fill_dropdown(value, None).await,
            Routine::Other => self.fill_dropdown(value, Some(self.watch_edit().await?)).await,
            Routine::None => Err(match self.tab().uploadable(value) {
                // A button may ask for a file, so a name such as slip.txt was probably meant as one.
                Err(refusal) if looks_like_file(value) => {
                    self.refuse(format!("is not a field, and {refusal}"))
                }
                _ => self.refuse("is not a field; click it, or press keys in it"),
            }),
        }
    }

    /// A range goes into two inputs, if the field is the first of such a pair.
    async fn fill_range_or_text(&self, value: &str) -> Result<Expected> {
        if let [start, end] = self.world.range_ends(value).await?.as_slice()
            && let Some(second) = self.range_end().await?
        {
            let expected = self.fill_text(start).await?;
            second.begin_fill().await?;
            second.verify(&second.fill_text(end).await?).await?;
            return Ok(expected);
        }
        self.fill_text(value).await
    }

    async fn fill_text(&self, value: &str) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        // A picker may take back its value if only the text is deleted.
        if value.is_empty()
            && !self.present().await?.value.is_empty()
            && let Some(button) = self.clear_button().await?
        {
            button.click().await.ok();
        }
        let mut text = self.spelled(value).await?;
        let is_line = !self.present().await?.input_type.is_empty();
        // A single line would drop the breaks, and run the words together.
        if text.contains(['\r', '\n']) && is_line {
            let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
            text = lines.collect::<Vec<_>>().join(" ");
        }
        let is_moment = is_line && self.world.is_moment(value).await?;
        if is_moment {
            let picker = Choosing::watch(self, false).await?;
            self.type_over(&text, Entry::Keys).await?;
            if picker.finish_typed_date(value, &text).await? {
                return Ok(Expected::TextWithPicker(value.to_owned()));
            }
        } else {
            if !value.is_empty() {
                self.await_suggestions().await?;
            }
            self.type_over(&text, Entry::Keys).await?;
        }
        // Only figures are tried again: words may have become tags on the way.
        if is_moment || (text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)) {
            self.retype(value, &text).await?;
        }
        Ok(Expected::Text(value.to_owned()))
    }

    async fn set(&self, value: &str, facts: &Facts) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        let held = self.set_value(value).await?;
        held.map(Expected::Text).ok_or_else(|| {
            let form = match facts.input_type.as_str() {
                "date" => "2031-03-09",
                "time" => "18:45",
                "datetime-local" => "2031-03-09T18:45",
                "month" => "2031-03",
                "week" => "2031-W10",
                _ => "#336699",
            };
            self.refuse(format!("cannot hold {}; write it as {form}", quote(value)))
        })
    }

    async fn toggle(&self, value: &str, facts: &Facts) -> Result<Expected> {
        let wanted = axsnap::Purpose::state_in(value)
            .filter(|&state| state != "mixed" || self.name.starts_with("checkbox"))
            .ok_or_else(|| self.refuse("takes true or false"))?;
        if facts.checked != wanted {
            if facts.input_type == "radio" && wanted == "false" {
                return Err(self.refuse("cannot be unchecked; check another of its group"));
            }
            self.click().await?;
            // A box with three states may need a second click. One with two is then as it was.
            let now = self.facts().await?.map(|it| it.checked);
            if now.is_some_and(|now| now != wanted && now != facts.checked) {
                self.click().await?;
            }
        }
        Ok(Expected::Checked(wanted))
    }

    async fn select(&self, label: &str) -> Result<Expected> {
        self.aim(Purpose::Typing).await?;
        // Of two lists side by side, the second holds the choice.
        let mut moved = 0;
        while let Some(option) = self.option_to_move(label).await? {
            if moved == label.split('|').count() {
                return Err(self.refuse("does not move an option across on a double click"));
            }
            self.tab().double_click_at(option.aim(Purpose::Pointing).await?).await?;
            moved += 1;
        }
        if self.has_moved(label).await? {
            return Ok(Expected::Selected(label.to_owned()));
        }
        Err(self.refuse(match self.select_options(label).await? {
            SelectOutcome::Chosen => return Ok(Expected::Selected(label.to_owned())),
            SelectOutcome::Missing(label, labels) => {
                format!("has no option {}; it has {}", quote(&label), quote_list(&labels))
            }
            SelectOutcome::Disabled(label) => format!("has the option {} disabled", quote(&label)),
        }))
    }
}

fn looks_like_file(value: &str) -> bool {
    let extension = Path::new(value).extension().and_then(|it| it.to_str()).unwrap_or_default();
    extension.starts_with(char::is_alphabetic) && !value.contains('@')
}
