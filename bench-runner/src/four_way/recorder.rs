//! Counts and saves each response, and keeps `results.json` current.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::PathBuf;

use anyhow::Result;

use super::results::{Kept, Measured, Results, TimedCall, View};
use crate::output::write_atomically;
use crate::runtime;
use crate::stored::{Stored, results_file};
use crate::tokens::Size;

/// What was measured, with which arm, on which page.
type Key<'a> = [&'a str; 3];

pub struct Recorder {
    pub results: Results,
    pub folder: PathBuf,
    /// Arms repeat themselves, and counting megabytes takes seconds.
    pub sizes: HashMap<u64, Size>,
}

impl Recorder {
    /// Saves a text for audit. Returns its path within the results' folder.
    pub fn keep(&self, arm: &str, name: &str, text: &str) -> Result<String> {
        let name = name.replace(|it: char| !it.is_alphanumeric() && it != '-', "_");
        // Two pages can differ only in what was replaced or cut; their places in the list cannot.
        let short: String = name.chars().take(60).collect();
        let file = format!("responses/{arm}/{short}.txt");
        write_atomically(&self.folder.join(&file), text)?;
        Ok(file)
    }

    fn label(&self, page: &str, what: &str) -> String {
        let position = self.results.pages.iter().position(|known| known.name == page);
        format!("{:02}-{what}-{page}", position.map_or(0, |position| position + 1))
    }

    fn size(&mut self, text: &str) -> Size {
        *self.sizes.entry(self.sizes.hasher().hash_one(text)).or_insert_with(|| Size::of(text))
    }

    pub fn add_view(&mut self, arm: &str, page: &str, view: Result<(&str, Kept)>) -> Result<()> {
        let view = view.and_then(|(text, kept)| {
            let file = self.keep(arm, &self.label(page, Results::VIEW), text)?;
            Ok(View { size: self.size(text), kept, file })
        });
        self.results.views.push(finished([Results::VIEW, arm, page], view)?);
        Ok(())
    }

    pub fn add_workflow(&mut self, key: Key<'_>, mut run: Result<Vec<TimedCall>>) -> Result<()> {
        let [name, arm, page] = key;
        for (call, number) in run.iter_mut().flatten().flat_map(|step| &mut step.calls).zip(1..) {
            let response = std::mem::take(&mut call.response);
            let label = self.label(page, &format!("{name}-{number:02}"));
            call.file = self.keep(arm, &label, &response)?;
            (call.request_size, call.response_size) =
                (self.size(&call.request), self.size(&response));
        }
        self.results.workflows.push(finished(key, run)?);
        Ok(())
    }

    /// Adds a sample to its series. One failure voids the series, since the slow samples would be
    /// the missing ones.
    pub fn add_latency(&mut self, key: Key<'_>, sample: Result<f64>) -> Result<()> {
        let sample = finished(key, sample.map(|milliseconds| vec![milliseconds]))?;
        let all = &mut self.results.latencies;
        match all.iter_mut().find(|series| series.name == key[0] && series.arm == key[1]) {
            Some(series) if sample.failure.is_some() => *series = sample,
            Some(series) => {
                series.value.iter_mut().zip(sample.value).for_each(|(a, b)| a.extend(b))
            }
            None => all.push(sample),
        }
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        self.results.save(&results_file(&self.folder))
    }
}

/// A measurement that Ctrl-C cut short is no failure of the tool: it ends the run instead.
fn finished<T>(key: Key<'_>, result: Result<T>) -> Result<Measured<T>> {
    let [name, arm, page] = key.map(str::to_owned);
    let failure = result.as_ref().err().map(|error| format!("{error:#}"));
    if let Some(cause) = &failure {
        runtime::ensure_not_interrupted()?;
        eprintln!("  {arm} failed at {name}: {:.200}", cause.replace(char::is_control, " "));
    }
    Ok(Measured { name, arm, page, value: result.ok(), failure })
}
