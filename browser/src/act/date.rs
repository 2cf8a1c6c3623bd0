//! Dates in calendars, and in fields that are made of segments.

use std::time::{Duration, Instant};

use super::aim::Purpose;
use super::check::Expected;
use super::element::until;
use super::list::Choosing;
use super::text::Entry;
use crate::error::{ErrorKind, Result};
use crate::script::{Calendar, ListState, LiveElement};
use crate::text::quote;

/// How long a calendar may take to appear, or to follow what is typed.
const APPEARING: Duration = Duration::from_millis(250);
/// How long a calendar may take to turn a page.
const TURNING: Duration = Duration::from_millis(800);
/// How long the pages of a calendar are turned.
const LEAFING: Duration = Duration::from_secs(20);

impl LiveElement<'_> {
    pub(super) async fn fill_segments(&self, value: &str) -> Result<Expected> {
        let plan = self.segment_plan(value).await?;
        if plan.is_empty() {
            return Err(self.refuse("takes a date or a time, such as 2031-03-09 or 18:45"));
        }
        self.editor_box().await?.aim(Purpose::Typing).await?;
        for (at, text) in plan {
            let Some(segment) = self.nth_segment(at).await? else { continue };
            if text.is_empty() {
                let _guard = segment.enter().await?;
                self.tab().strike_keys("Backspace*4").await?;
            } else {
                segment.type_over(&text, Entry::Keys).await?;
            }
        }
        Ok(Expected::Segments(value.to_owned()))
    }

    pub(super) async fn fill_calendar(&self, value: &str) -> Result<Expected> {
        self.calendar_in().await?.pick(value).await.map(|()| Expected::Nothing)
    }
}

impl Choosing<'_, '_> {
    /// Settles a date that was typed as `text` with the calendar that has opened for it. Says
    /// whether one has.
    pub async fn finish_typed_date(&self, value: &str, text: &str) -> Result<bool> {
        let field = self.control;
        let has_picker = || async { Ok(self.list.offer(text).await?.is_open()) };
        if !until(APPEARING, has_picker).await? {
            return Ok(false);
        }
        let has_calendar = self.list.offer(text).await?.list == ListState::Calendar;
        // A calendar that does not follow may have misread the text. If it cannot reach the day
        // either, the field's own value decides.
        let calendar = self.list.calendar().await?;
        let follows = || async {
            Ok(calendar.day(value).await?.is_some() && field.dates_instead(value).await?.is_none())
        };
        if has_calendar
            && field.world.iso_dates(value).await? == [value]
            && !until(APPEARING, follows).await?
            // It may be sliding to the month.
            && !(until(TURNING, || calendar.is_readable()).await? && follows().await?)
        {
            match self.pick_dates(value).await {
                Err(error) if error.kind() == ErrorKind::NotActionable => {}
                outcome => return outcome.map(|_| true),
            }
            field.type_over(text, Entry::Keys).await?;
        }
        field.press_enter().await?;
        // The first field of a range passes the focus on, and closing would cancel both.
        match field.has_passed_on().await? {
            true => self.list.leave_open().await?,
            false => self.close(true).await?,
        }
        Ok(true)
    }

    /// Picks the value's dates in the open calendar, and closes that unless it has more to do.
    pub async fn pick_dates(&self, value: &str) -> Result<Expected> {
        let (control, calendar) = (self.control, self.list.calendar().await?);
        if let Err(error) = calendar.pick(value).await {
            self.close(false).await?;
            return Err(error);
        }
        let is_shown = || async { Ok(control.dates_instead(value).await?.is_none()) };
        let finishing = async {
            let was_shown = until(APPEARING, is_shown).await?;
            if self.awaits_button(true, was_shown).await? {
                return Ok(Expected::Nothing);
            }
            let was_open = !self.list.is_closed().await?;
            self.close(false).await?;
            // Closing has cancelled the start of a range, so the calendar must wait for its end.
            if was_open && was_shown && !is_shown().await? {
                self.open(value).await?;
                calendar.pick(value).await?;
                self.list.leave_open().await?;
            }
            Ok(Expected::Dates(value.to_owned()))
        };
        Ok(control.unless_gone(finishing.await).await?.unwrap_or(Expected::Nothing))
    }
}

impl Calendar<'_> {
    /// Clicks the day of each ISO date in the value, and sets the time that follows a single one.
    async fn pick(&self, value: &str) -> Result<()> {
        let dates = self.world.iso_dates(value).await?;
        if dates.is_empty() {
            return Err(self.refuse("has a calendar; write the date as 2031-03-09"));
        }
        for date in &dates {
            self.pick_day(date).await?;
        }
        let time = value.strip_prefix(&dates[0]).unwrap_or_default().trim_start_matches([' ', 'T']);
        if dates.len() == 1
            && !time.is_empty()
            && let Some(field) = self.time_field().await?
        {
            field.set_value(time).await?;
        }
        Ok(())
    }

    /// Clicks the planned arrow so often. The mouse is aimed again only if the arrow has moved.
    async fn turn(&self, mut clicks: usize) -> Result<()> {
        while clicks > 0
            && let Some(arrow) = self.arrow().await?
        {
            let point = arrow.aim(Purpose::Pointing).await?;
            let bounds = arrow.bounds().await?;
            loop {
                self.tab().click_at(point).await?;
                clicks -= 1;
                if clicks == 0 || arrow.bounds().await? != bounds {
                    break;
                }
            }
        }
        Ok(())
    }

    async fn pick_day(&self, date: &str) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < LEAFING && until(TURNING, || self.is_readable()).await? {
            if let Some(day) = self.day(date).await? {
                return day.named(format!("the day {}", quote(date))).click().await;
            }
            let Some(clicks) = self.plan_turn(date).await? else { break };
            self.turn(clicks).await?;
            until(TURNING, || self.has_turned()).await?;
            self.end_turn().await?;
        }
        Err(self.refuse(format!("has a calendar that does not reach {}", quote(date))))
    }
}
