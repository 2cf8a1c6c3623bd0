//! `fill`: fills each field, confirms them all, and only then submits.

use std::time::Duration;

use axsnap_browser::ErrorKind::Emptied;

use crate::error::{Context, Error, ErrorKind, Result};
use crate::tool::{Field, Outcome, Tool, arguments};
use crate::visit::Visit;

const AFTERWARDS: &str = "the fields were filled, but then";
const FIELD_ALLOWANCE: Duration = Duration::from_secs(1);

arguments! {
    struct Fill {
        /// Each value is text, an option's label (a|b for several), true or false, an ISO date, or a file's path
        fields: Vec<Field>,
        /// Then submit the form
        submit: bool,
        /// Then click this ref
        click: Option<String>,
        find: Option<String>,
    }
}

impl Tool for Fill {
    const NAME: &str = "fill";
    const ABOUT: &str = "Fill fields of any kind, in order";

    fn allowance(&self) -> Duration {
        FIELD_ALLOWANCE.saturating_mul(self.fields.len().try_into().unwrap_or(u32::MAX))
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let last = self.fields.last().ok_or_else(|| Error::invalid("give at least one field"))?;
        if self.submit && self.click.is_some() {
            return Err(Error::invalid("give submit or click, not both"));
        }
        // A mistyped ref should not leave the form half filled.
        let page = visit.tracked().await?;
        for reference in self.fields.iter().map(|field| &field.target).chain(&self.click) {
            page.resolve(reference)?;
        }
        let filled = self.fill_each(visit).await?;
        if self.stays() {
            if can_be_read(visit).await? {
                visit.tab().await?.settle().await.context(AFTERWARDS)?;
            }
            self.confirm(visit, &filled).await.context(AFTERWARDS)?;
        } else {
            self.confirm(visit, &filled).await.context("nothing was submitted")?;
            self.finish(visit, &last.target).await.context(AFTERWARDS)?;
        }
        Ok(Outcome::acted(&self.find))
    }
}

impl Fill {
    /// Whether the form is left unsubmitted.
    fn stays(&self) -> bool {
        !self.submit && self.click.is_none()
    }

    /// Returns each field that was filled, with its last value.
    async fn fill_each(&self, visit: &mut Visit) -> Result<Vec<&Field>> {
        let mut filled: Vec<&Field> = Vec::new();
        let all = self.fields.len();
        for (number, field) in (1..).zip(&self.fields) {
            let reference = &field.target;
            let filling = async {
                let element = visit.element_in_view(reference).await?;
                Result::Ok(visit.tab().await?.fill(&element, &field.value).await?)
            };
            match filling.await {
                Err(error) if self.stays() && number == all && error.is(Emptied) => {}
                outcome if all == 1 => outcome?,
                outcome => {
                    outcome.context(format!("stopped at {reference}, field {number} of {all}"))?;
                }
            }
            filled.retain(|earlier| earlier.target != *reference);
            filled.push(field);
        }
        Ok(filled)
    }

    async fn finish(&self, visit: &mut Visit, last: &str) -> Result<()> {
        if let Some(button) = &self.click {
            let button = visit.element_in_view(button).await?;
            return Ok(visit.tab().await?.click(&button).await?);
        }
        let field = visit.element(last).await?;
        Ok(visit.tab().await?.submit(&field).await?)
    }

    /// Checks that the fields which are still in the page hold their values. A page that empties or
    /// removes the last one has taken the input, which is no fault if the form stays unsubmitted.
    async fn confirm(&self, visit: &mut Visit, filled: &[&Field]) -> Result<()> {
        if !can_be_read(visit).await? {
            return Ok(());
        }
        let page = visit.tracked().await?;
        let mut was_taken = false;
        for (from_end, Field { target: reference, value }) in filled.iter().rev().enumerate() {
            let may_be_taken = self.stays() && (from_end == 0 || was_taken);
            let fate = match page.resolve(reference) {
                Ok(element) => {
                    match visit.tab().await?.confirm(&element, value).await.map_err(Error::from) {
                        Ok(()) => continue,
                        Err(error) if error.is(Emptied) && may_be_taken => "emptied",
                        Err(error)
                            if error.kind() == ErrorKind::Engine(axsnap::ErrorKind::StaleRef) =>
                        {
                            "removed"
                        }
                        lost => return lost.context(format!("{reference} lost its value")),
                    }
                }
                Err(_) => "removed",
            };
            if self.stays() && from_end == 0 {
                was_taken = true;
                visit.notices.push(format!("the page {fate} {reference} after it was filled"));
            }
        }
        Ok(())
    }
}

async fn can_be_read(visit: &mut Visit) -> Result<bool> {
    let tab = visit.tab().await?;
    Ok(tab.is_alive() && tab.dialog().is_none())
}
