//! `fill`: fills each field, confirms them all, and only then submits.

use std::time::Duration;

use axsnap::{Element, Purpose, Snapshot, bare_ref};
use axsnap_browser::AfterFill;
use axsnap_browser::ErrorKind::Emptied;

use crate::aim::Aim;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::export::{Deed, Input, Name};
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
            if bare_ref(target).is_some() {
                visit.shown.locate(page.clone(), target, Purpose::Fill)?;
            }
        }
        self.fields.iter().try_for_each(|field| visit.secrets.reveal(&field.value).map(drop))?;
        let mut filled = Vec::new();
        let outcome = self.fill_and_finish(visit, &mut filled).await;
        visit.hide_kept_starts(self.fields.iter().map(|field| field.value.as_str()));
        if !filled.is_empty() {
            let deed = self.deed(visit, &filled, outcome.as_ref().ok().and_then(Option::as_ref));
            visit.history.add(deed);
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
}

impl Fill {
    /// Whether the form is left unsubmitted.
    fn stays(&self) -> bool {
        !self.submit && self.click.is_none()
    }

    /// Returns the name of what was submitted or clicked.
    async fn fill_and_finish<'a>(
        &'a self,
        visit: &mut Visit,
        filled: &mut Vec<Filled<'a>>,
    ) -> Result<Option<Name>> {
        self.fill_each(visit, filled).await?;
        if let Some(last) = filled.last()
            && can_be_read(visit).await?
        {
            let next = match (self.submit, &self.click) {
                (true, _) => AfterFill::Submit,
                (false, Some(_)) => AfterFill::Click,
                (false, None) => AfterFill::Nothing,
            };
            let tab = visit.tab().await?;
            tab.commit(&last.aim.element, &last.value, next).await.context(AFTERWARDS)?;
        }
        if self.stays() {
            if can_be_read(visit).await? {
                visit.tab().await?.settle().await.context(AFTERWARDS)?;
            }
            return self.confirm(visit, filled).await.context(AFTERWARDS).map(|()| None);
        }
        self.confirm(visit, filled).await.context("nothing was submitted")?;
        self.finish(visit, filled).await.context(AFTERWARDS)
    }

    async fn fill_each<'a>(
        &'a self,
        visit: &mut Visit,
        filled: &mut Vec<Filled<'a>>,
    ) -> Result<()> {
        let all = self.fields.len();
        for (number, field) in (1..).zip(&self.fields) {
            let filling = async {
                let value = visit.secrets.reveal(&field.value)?.to_owned();
                let aim = visit.aim_in_view(&field.target, Purpose::Fill).await?;
                match visit.tab().await?.fill(&aim.element, &value).await.map_err(Error::from) {
                    Err(error) if self.stays() && number == all && error.is(Emptied) => {}
                    outcome => outcome?,
                }
                Result::Ok(Filled { field, aim, value })
            };
            filled.push(match filling.await {
                outcome if all == 1 => outcome?,
                outcome => outcome
                    .context(format!("stopped at {}, field {number} of {all}", field.target))?,
            });
        }
        Ok(())
    }

    async fn finish(&self, visit: &mut Visit, filled: &[Filled<'_>]) -> Result<Option<Name>> {
        if let Some(button) = &self.click {
            let button = visit.aim_in_view(button, Purpose::Click).await?;
            visit.tab().await?.click(&button.element).await?;
            return Ok(Some(button.name));
        }
        let Some(last) = filled.last() else { return Ok(None) };
        let field = match last.element_in(&visit.tracked().await?) {
            Some(field) => field,
            None => visit.element(&last.field.target, Purpose::Fill).await?,
        };
        visit.tab().await?.submit(&field).await?;
        Ok(Some(last.aim.name.clone()))
    }

    fn deed(&self, visit: &mut Visit, filled: &[Filled], finished: Option<&Name>) -> Deed {
        let mut deed = Deed::new(Self::NAME);
        for Filled { field, aim, .. } in filled {
            let input = visit.input(&field.value);
            deed = deed.word(format!("{}={}", aim.name.target(), input.0)).code(code(aim, &input));
        }
        match finished {
            Some(field) if self.submit => {
                deed.flag("submit", true).code(format!("submitForm({})", field.locator()))
            }
            Some(button) => {
                deed.option("click", Some(button.target())).code(button.locator() + ".click()")
            }
            None => deed,
        }
    }

    /// Checks that the fields which are still in the page hold their values. A page that empties or
    /// removes the last one has taken the input, which is no fault if the form stays unsubmitted.
    async fn confirm(&self, visit: &mut Visit, filled: &[Filled<'_>]) -> Result<()> {
        if !can_be_read(visit).await? {
            return Ok(());
        }
        let page = visit.tracked().await?;
        let (mut was_taken, mut confirmed) = (false, Vec::new());
        for (from_end, it) in filled.iter().rev().enumerate() {
            // Of a field that was filled twice, the last value counts.
            let node = (&it.aim.element.frame_id, it.aim.element.backend_node_id);
            if confirmed.contains(&node) {
                continue;
            }
            confirmed.push(node);
            let target = &it.field.target;
            let may_be_taken = self.stays() && (from_end == 0 || was_taken);
            let fate = match it.element_in(&page) {
                Some(element) => {
                    match visit.tab().await?.confirm(&element, &it.value).await.map_err(Error::from)
                    {
                        Ok(()) => continue,
                        Err(error) if error.is(Emptied) && may_be_taken => "emptied",
                        Err(error)
                            if error.kind() == ErrorKind::Engine(axsnap::ErrorKind::StaleRef) =>
                        {
                            "closed"
                        }
                        lost => return lost.context(format!("{target} lost its value")),
                    }
                }
                None => "closed",
            };
            if self.stays() && from_end == 0 {
                was_taken = true;
                visit.notices.push(format!("the page {fate} {target} on taking its value"));
            }
        }
        Ok(())
    }
}

impl Filled<'_> {
    /// A name can change with the value, so a field that has a ref is followed by that.
    fn element_in(&self, page: &Snapshot) -> Option<Element> {
        let element = &self.aim.element;
        match element.reference.is_empty() || element.role == "text" {
            true => Some(element.clone()),
            false => page.resolve(&element.reference).ok(),
        }
    }
}

fn code(aim: &Aim, input: &Input) -> String {
    let (field, value) = (aim.name.locator(), input.code());
    match aim.element.role.as_str() {
        "textbox" | "searchbox" | "spinbutton" => format!("{field}.fill({value})"),
        "checkbox" | "radio" | "switch" => format!("{field}.setChecked({})", input.0 != "false"),
        _ => format!("setField({field}, {value})"),
    }
}

async fn can_be_read(visit: &mut Visit) -> Result<bool> {
    let tab = visit.tab().await?;
    Ok(tab.is_alive() && tab.dialog().is_none())
}
