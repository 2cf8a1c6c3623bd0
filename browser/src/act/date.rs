//! Dates in calendars, and in fields that are made of segments.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio::time::sleep;

use super::aim::Purpose;
use super::confirm::Expected;
use super::target::{POLL, Target};
use super::text::Entry;
use crate::error::Result;
use crate::text::quote;

/// How long a calendar may take to appear, or to turn a page.
const TURNING: Duration = Duration::from_millis(250);
/// How long the pages of a calendar are turned.
const LEAFING: Duration = Duration::from_secs(15);

impl Target<'_> {
    pub(super) async fn fill_segments(&self, value: &str) -> Result<Expected> {
        let texts: Vec<Option<String>> = self.node.call("segmentTexts", &[json!(value)]).await?;
        if texts.iter().all(Option::is_none) {
            return Err(self.refuse("takes a date or a time, such as 2031-03-09 or 18:45"));
        }
        self.part("editorBox", &[]).await?.as_ref().unwrap_or(self).aim(Purpose::Typing).await?;
        for at in self.node.call::<Vec<usize>>("segmentOrder", &[]).await? {
            let segment = self.part("segment", &[json!(at)]).await?;
            let (Some(segment), Some(Some(text))) = (segment, texts.get(at)) else { continue };
            if text.is_empty() {
                let _guard = segment.enter().await?;
                self.tab().strike_keys("Backspace*4").await?;
            } else {
                segment.type_over(text, Entry::Keys).await?;
            }
        }
        Ok(Expected::Segments(value.to_owned()))
    }

    /// Settles a typed date with the calendar that has opened for it. Says whether one has.
    pub(super) async fn finish_date(&self, value: &str) -> Result<bool> {
        if !self.node.call::<bool>("isDate", &[json!(value)]).await? {
            return Ok(false);
        }
        if !self.becomes("hasCalendar", TURNING).await? {
            return Ok(false);
        }
        if self.node.call("ignoresTyped", &[json!(value)]).await? {
            self.pick_dates(value).await?;
        } else {
            let guard = self.enter().await?;
            self.node.call::<()>("holdSubmit", &[]).await?;
            self.tab().strike_keys("Enter").await?;
            drop(guard);
            // The first field of a range passes the focus on, and closing would cancel both.
            if !self.node.call::<bool>("hasPassedOn", &[]).await? {
                self.close(true).await?;
            }
        }
        Ok(true)
    }

    /// Clicks the day of each ISO date in the value, in the open calendar.
    pub(super) async fn pick_dates(&self, value: &str) -> Result<Expected> {
        let dates: Vec<String> = self.node.call("datesIn", &[json!(value)]).await?;
        if dates.is_empty() {
            self.close(false).await?;
            return Err(self.refuse("opens a calendar; write the date as 2031-03-09"));
        }
        for date in &dates {
            if let Err(error) = self.pick_day(date).await {
                self.close(false).await?;
                return Err(error);
            }
        }
        self.unless_gone(self.close(true).await).await?;
        Ok(Expected::Dates(value.to_owned()))
    }

    async fn pick_day(&self, date: &str) -> Result<()> {
        let (start, arguments) = (Instant::now(), [json!(date)]);
        let mut idle_turns = 0;
        while start.elapsed() < LEAFING && idle_turns < 3 {
            self.offer(date).await?;
            if let Some(mut day) = self.part("day", &arguments).await? {
                day.name = format!("the day {}", quote(date));
                return day.click().await;
            }
            let page: Option<String> = self.node.call("calendarPage", &[]).await?;
            if let Some(button) = self.part("calendarButton", &arguments).await? {
                button.click().await?;
            }
            idle_turns = if self.turns_from(page).await? { 0 } else { idle_turns + 1 };
        }
        Err(self.refuse(format!("has a calendar that does not reach {}", quote(date))))
    }

    async fn turns_from(&self, page: Option<String>) -> Result<bool> {
        let start = Instant::now();
        while start.elapsed() < TURNING {
            self.offer("").await?;
            let now: Option<String> = self.node.call("calendarPage", &[]).await?;
            if now.is_some() && now != page {
                return Ok(true);
            }
            sleep(POLL).await;
        }
        Ok(false)
    }
}
