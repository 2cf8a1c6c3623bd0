//! `fill`: fills each field, reads them all back, fills again what was lost, and only then submits.

use std::time::Duration;

use axsnap::ErrorKind::StaleRef;
use axsnap::{Element, Purpose, Snapshot};
use axsnap_browser::ErrorKind::{Emptied, NotActionable};
use axsnap_browser::{AfterFill, Entered};

use crate::aim::Aim;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::export::ExportedStep;
use crate::target::is_ref;
use crate::tool::{Field, Outcome, Tool, arguments};
use crate::visit::Visit;

const AFTERWARDS: &str = "the fields were filled, but then";
const FIELD_ALLOWANCE: Duration = Duration::from_secs(1);

arguments! {
    struct Fill {
        /// Values: text, option label (a|b), true, false, ISO date, file path
        fields: Vec<Field>,
        submit: bool,
        /// Then click this
        click: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Fill {
    const NAME: &str = "fill";
    const ABOUT: &str = "Fill any fields, dropdowns too";

    fn allowance(&self) -> Duration {
        FIELD_ALLOWANCE.saturating_mul(self.fields.len().try_into().unwrap_or(u32::MAX))
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        if self.fields.is_empty() {
            return Err(Error::invalid("give at least one field"));
        }
        if self.submit && self.click.is_some() {
            return Err(Error::invalid("give submit or click, not both"));
        }
        // A mistyped ref should not leave the form half filled. A name may be yet to appear.
        let page = visit.read().await?;
        for target in self.fields.iter().map(|field| &field.target).chain(&self.click) {
            if is_ref(target) {
                visit.look_up(&page, target, Purpose::Fill).await?;
            }
        }
        self.fields.iter().try_for_each(|field| visit.secrets.reveal(&field.value).map(drop))?;
        let mut filled = Vec::new();
        let outcome = self.fill_and_finish(visit, &mut filled).await;
        visit.hide_kept_starts(self.fields.iter().map(|field| field.value.as_str()));
        if !filled.is_empty() {
            visit.record(self.step(&filled, outcome.as_ref().ok().and_then(Option::as_ref)));
        }
        outcome.map(|_| Outcome::acted(&self.find))
    }
}

/// A field that has been given its value.
struct Filled<'a> {
    field: &'a Field,
    aim: Aim,
    /// The value itself, where the call named a secret.
    value: String,
    /// The value as an export may hold it.
    exported: String,
    entered: Entered,
}

/// What has become of a filled field.
enum State {
    /// It holds its value, as far as can be told.
    Kept,
    /// It has left the page, and nothing has taken its place.
    Closed,
    Lost(Error),
}

impl Fill {
    /// Whether the form is left unsubmitted.
    fn stays(&self) -> bool {
        !self.submit && self.click.is_none()
    }

    /// Returns the target of what was submitted or clicked.
    async fn fill_and_finish<'a>(
        &'a self,
        visit: &mut Visit,
        filled: &mut Vec<Filled<'a>>,
    ) -> Result<Option<String>> {
        self.fill_each(visit, filled).await?;
        self.leave(visit, filled.last()).await.context(AFTERWARDS)?;
        if self.stays() {
            return self.keep_values(visit, filled).await.context(AFTERWARDS).map(|()| None);
        }
        self.keep_values(visit, filled).await.context("nothing was submitted")?;
        self.finish(visit, filled).await.context(AFTERWARDS)
    }

    /// Leaves the field that was filled last, so that the page commits it.
    async fn leave(&self, visit: &mut Visit, last: Option<&Filled<'_>>) -> Result<()> {
        let next = match (self.submit, &self.click) {
            (true, _) => AfterFill::Submit,
            (false, Some(_)) => AfterFill::Click,
            (false, None) => AfterFill::Nothing,
        };
        if let Some(last) = last
            && can_be_read(visit).await?
        {
            visit.tab().await?.leave_field(&last.aim.element, &last.entered, next).await?;
        }
        if self.stays() && can_be_read(visit).await? {
            visit.tab().await?.settle().await?;
        }
        Ok(())
    }

    async fn fill_each<'a>(
        &'a self,
        visit: &mut Visit,
        filled: &mut Vec<Filled<'a>>,
    ) -> Result<()> {
        let all = self.fields.len();
        for (number, field) in (1..).zip(&self.fields) {
            let filling = async {
                if number > 1 && is_ref(&field.target) {
                    let page = visit.read().await?;
                    visit.shown.accept_own_changes(page);
                }
                let value = visit.secrets.reveal(&field.value)?.to_owned();
                let aim = visit.aim_in_view(&field.target, Purpose::of_value(&value)).await?;
                let outcome = visit.tab().await?.enter_value(&aim.element, &value).await;
                let may_be_taken = self.stays() && number == all;
                let entered = outcome.and_then(|(entered, loss)| match loss {
                    Some(loss) if !(may_be_taken && loss.kind() == Emptied) => Err(loss),
                    _ => Ok(entered),
                });
                let exported = visit.record_value(&field.value, entered.is_ok());
                Result::Ok(Filled { field, aim, value, exported, entered: entered? })
            };
            filled.push(match filling.await {
                outcome if all == 1 => outcome?,
                outcome => outcome
                    .context(format!("stopped at {}, field {number} of {all}", field.target))?,
            });
        }
        Ok(())
    }

    async fn finish(&self, visit: &mut Visit, filled: &[Filled<'_>]) -> Result<Option<String>> {
        if let Some(button) = &self.click {
            if is_ref(button) {
                let page = visit.read().await?;
                visit.shown.accept_own_changes(page);
            }
            let picked = filled.last().filter(|it| it.entered.had_picker());
            let button = match (visit.aim_in_view(button, Purpose::Click).await, picked) {
                // The button may be the picker's own, which closed on taking the value.
                (Err(error), Some(field)) if error.is_miss() => {
                    visit.tab().await?.click(&field.aim.element).await?;
                    visit.aim_in_view(button, Purpose::Click).await?
                }
                (button, _) => button?,
            };
            visit.tab().await?.click(&button.element).await?;
            return Ok(Some(button.target));
        }
        let Some(last) = filled.last() else { return Ok(None) };
        let field = match last.element_in(&visit.tracked().await?) {
            Some(field) => field,
            None => visit.element(&last.field.target, Purpose::of_value(&last.value)).await?,
        };
        visit.tab().await?.submit(&field).await?;
        Ok(Some(last.aim.target.clone()))
    }

    fn step(&self, filled: &[Filled], finished: Option<&String>) -> ExportedStep {
        let words = filled.iter().map(|it| format!("{}={}", it.aim.target, it.exported));
        let step = words.fold(ExportedStep::new(Self::NAME), ExportedStep::word);
        match finished {
            Some(_) if self.submit => step.flag("submit", true),
            button => step.option("click", button),
        }
    }

    /// Fills once more the fields that a later one has reset, or that a reload has emptied.
    async fn keep_values(&self, visit: &mut Visit, filled: &mut [Filled<'_>]) -> Result<()> {
        let lost = self.lost_values(visit, filled).await?;
        let Some(&(last, _)) = lost.last() else { return Ok(()) };
        for (at, loss) in lost {
            let it = &mut filled[at];
            let outcome = visit.tab().await?.enter_value(&it.aim.element, &it.value).await;
            visit.record_value(&it.field.value, outcome.is_ok());
            let (entered, is_lost_again) = outcome.context(&loss)?;
            if is_lost_again.is_some() {
                return Err(loss);
            }
            it.entered = entered;
            visit.notify(format!("{} lost its value, and was filled again", it.field.target));
        }
        self.leave(visit, filled.get(last)).await?;
        self.lost_values(visit, filled).await?.pop().map_or(Ok(()), |(_, loss)| Err(loss))
    }

    /// The places of the fields that have lost their values, each with the reason.
    ///
    /// A page that empties or removes the last field has taken the input, as a chat does. That is no
    /// fault if the form stays unsubmitted, and no reason to enter the input twice if it does not.
    async fn lost_values(
        &self,
        visit: &mut Visit,
        filled: &mut [Filled<'_>],
    ) -> Result<Vec<(usize, Error)>> {
        if !can_be_read(visit).await? {
            return Ok(Vec::new());
        }
        let page = visit.tracked().await?;
        let (mut lost, mut checked) = (Vec::new(), Vec::new());
        let (mut is_last, mut has_later_toggle) = (true, false);
        for (at, it) in filled.iter_mut().enumerate().rev() {
            // Of a field that was filled twice, the last value counts.
            if checked.contains(&it.aim.target) && it.aim.is_distinct {
                continue;
            }
            checked.push(it.aim.target.clone());
            let (target, is_toggle) = (&it.field.target, it.entered.is_toggle());
            let was_there = it.element_in(&page).is_some();
            let state = it.state(visit, &page, is_last).await?;
            let taking = match state {
                State::Closed => Some("closed"),
                State::Lost(ref loss) if loss.is(Emptied) => Some("emptied"),
                _ => None,
            };
            if let Some(taking) = taking.filter(|_| is_last && self.stays()) {
                if !it.entered.is_settled() {
                    visit.notify(format!("the page {taking} {target} on taking its value"));
                }
                break;
            }
            // One box may tick or clear others, as radio buttons and "Select all" do.
            if let State::Lost(loss) = state
                && !(is_toggle && has_later_toggle && was_there)
            {
                let loss = Err::<(), _>(loss).context(format!("{target} lost its value"));
                match loss {
                    Err(loss) if is_last && was_there => return Err(loss),
                    loss => lost.extend(loss.err().map(|loss| (at, loss))),
                }
            }
            (is_last, has_later_toggle) = (false, has_later_toggle || is_toggle);
        }
        lost.reverse();
        Ok(lost)
    }
}

impl Filled<'_> {
    /// Reads the value back, from the element that has replaced the field if one has.
    async fn state(&mut self, visit: &mut Visit, page: &Snapshot, is_last: bool) -> Result<State> {
        if let Some(element) = self.element_in(page) {
            self.aim.element = element;
            match self.check(visit).await? {
                State::Closed => {}
                state => return Ok(state),
            }
        }
        let Some(successor) = self.successor(visit, page).await? else { return Ok(State::Closed) };
        (self.aim.element, self.aim.page) = (successor, page.clone());
        if self.entered.can_be_checked() {
            return self.check(visit).await;
        }
        // The last field has itself led to the new page, which therefore has its value.
        let doubt = Error::new(ErrorKind::Browser(NotActionable), "the page has replaced it");
        Ok(if is_last { State::Closed } else { State::Lost(doubt) })
    }

    async fn check(&self, visit: &mut Visit) -> Result<State> {
        let outcome = visit.tab().await?.check_value(&self.aim.element, &self.entered).await;
        match outcome.map_err(Error::from) {
            Ok(()) => Ok(State::Kept),
            Err(error) if error.kind() == ErrorKind::Engine(StaleRef) => Ok(State::Closed),
            Err(error) if error.is(Emptied) || error.is(NotActionable) => Ok(State::Lost(error)),
            Err(error) => Err(error),
        }
    }

    /// The element that the field's name now means, if it is new. One that was there beside the
    /// field is another field.
    async fn successor(&self, visit: &mut Visit, page: &Snapshot) -> Result<Option<Element>> {
        let found = visit.look_up(page, &self.aim.target, Purpose::of_value(&self.value)).await;
        let found = found.ok().filter(|_| self.aim.is_distinct);
        Ok(found.filter(|it| !it.is_partly_named && self.aim.page.resolve(&it.reference).is_err()))
    }

    /// A name can change with the value, so a field that has a ref is followed by that.
    fn element_in(&self, page: &Snapshot) -> Option<Element> {
        let element = &self.aim.element;
        match element.reference.is_empty() || element.role == "text" {
            true => Some(element.clone()),
            false => page.resolve(&element.reference).ok(),
        }
    }
}

async fn can_be_read(visit: &mut Visit) -> Result<bool> {
    let tab = visit.tab().await?;
    Ok(tab.is_alive() && tab.dialog().is_none())
}
