//! The `fill` tool: fills each field, confirms them all, and only then submits.

use anyhow::{Context, Result, ensure};
use axsnap_browser::ErrorKind;

use super::{Session, bare, kind};
use crate::tools::call::Field;

const AFTERWARDS: &str = "the fields were filled, but then";

impl Session {
    pub(super) async fn fill(
        &mut self,
        fields: &[Field],
        submit: bool,
        click: Option<String>,
    ) -> Result<()> {
        let last = fields.last().context("give at least one field")?;
        ensure!(!(submit && click.is_some()), "give submit or click, not both");
        let values = fields.iter().map(Field::text).collect::<Result<Vec<_>>>()?;
        let stays = !submit && click.is_none();
        // A mistyped ref should not leave the form half filled.
        let page = self.tracked().await?;
        for reference in fields.iter().map(|field| &field.r#ref).chain(&click) {
            page.resolve(bare(reference))?;
        }
        let mut filled: Vec<(&str, &str)> = Vec::new();
        for (number, (field, value)) in (1..).zip(fields.iter().zip(&values)) {
            let (reference, all) = (bare(&field.r#ref), fields.len());
            let filling = async {
                let element = self.element_in_view(reference).await?;
                anyhow::Ok(self.tabs.current().await?.fill(&element, value).await?)
            };
            match filling.await {
                Err(error)
                    if stays && number == all && kind(&error) == Some(ErrorKind::Emptied) => {}
                outcome if all == 1 => outcome?,
                outcome => outcome
                    .with_context(|| format!("stopped at {reference}, field {number} of {all}"))?,
            }
            filled.retain(|(earlier, _)| *earlier != reference);
            filled.push((reference, value));
        }
        if stays {
            if self.can_be_read().await? {
                self.tabs.current().await?.settle().await.context(AFTERWARDS)?;
            }
            return self.confirm(&filled, true).await.context(AFTERWARDS);
        }
        self.confirm(&filled, false).await.context("nothing was submitted")?;
        let finish = async {
            if let Some(button) = &click {
                return self.click(button, None).await;
            }
            let field = self.element(&last.r#ref).await?;
            Ok(self.tabs.current().await?.submit(&field).await?)
        };
        finish.await.context(AFTERWARDS)
    }

    async fn can_be_read(&mut self) -> Result<bool> {
        let tab = self.tabs.current().await?;
        Ok(tab.is_alive() && tab.dialog().is_none())
    }

    /// Checks that the fields which are still in the page hold their values. A page that empties or
    /// removes the last one has taken the input, which is no fault if the form `stays` unsubmitted.
    async fn confirm(&mut self, filled: &[(&str, &str)], stays: bool) -> Result<()> {
        if !self.can_be_read().await? {
            return Ok(());
        }
        let page = self.tracked().await?;
        let mut was_taken = false;
        for (from_end, &(reference, value)) in filled.iter().rev().enumerate() {
            let may_be_taken = stays && (from_end == 0 || was_taken);
            let fate = match page.resolve(reference) {
                Ok(element) => match self.tabs.current().await?.confirm(&element, value).await {
                    Ok(()) => continue,
                    Err(error) => match error.kind() {
                        ErrorKind::Emptied if may_be_taken => "emptied",
                        ErrorKind::Engine(axsnap::ErrorKind::StaleRef) => "removed",
                        _ => return Err(error).context(format!("{reference} lost its value")),
                    },
                },
                Err(_) => "removed",
            };
            if stays && from_end == 0 {
                was_taken = true;
                self.notices.push(format!("the page {fate} {reference} after it was filled"));
            }
        }
        Ok(())
    }
}
