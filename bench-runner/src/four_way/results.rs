//! `results.json`: every sample of a run. All reports are drawn from this alone.

use serde::{Deserialize, Serialize};

use crate::machine::Machine;
use crate::stored::Stored;
use crate::tokens::Size;

#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    /// False when the run was interrupted.
    pub complete: bool,
    pub machine: Machine,
    pub arms: Vec<Arm>,
    pub pages: Vec<Page>,
    pub views: Vec<Measured<View>>,
    pub workflows: Vec<Measured<Vec<TimedCall>>>,
    /// Milliseconds.
    pub latencies: Vec<Measured<Vec<f64>>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Arm {
    pub id: String,
    pub kind: Kind,
    pub is_peer: bool,
    pub version: String,
    /// Its tool definitions or skill file.
    pub fixed_cost: Option<Size>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A way to deliver a page, run inside the runner.
    Way,
    /// A real tool, in its own process.
    Tool,
    /// A text of the page, with no actions.
    #[default]
    State,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    pub name: String,
    pub url: String,
}

impl Page {
    /// An archive holds a page with its styles. Chromium opens one only as a file.
    pub fn is_archive(&self) -> bool {
        self.url.starts_with("file:")
    }
}

/// One thing measured with one arm on one page.
#[derive(Serialize, Deserialize)]
pub struct Measured<T> {
    pub name: String,
    pub arm: String,
    pub page: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<T>,
    /// Why there is no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// What an arm shows of a page that it has just opened.
#[derive(Serialize, Deserialize)]
pub struct View {
    pub size: Size,
    pub kept: Kept,
    /// Where the text is saved, relative to the results.
    pub file: String,
}

/// Shares from 0 to 1; `None` where the page has nothing of the kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub text: Option<f64>,
    pub controls: Option<f64>,
    pub link_targets: Option<f64>,
}

/// One action of a workflow. It takes more than one call when a file is read.
#[derive(Default, Serialize, Deserialize)]
pub struct TimedCall {
    pub action: String,
    pub calls: Vec<Call>,
    /// CDP traffic that crossed the relay, in both directions.
    pub relayed_bytes: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Call {
    pub request: String,
    #[serde(skip)]
    pub response: String,
    pub request_size: Size,
    pub response_size: Size,
    pub milliseconds: f64,
    /// Where the response is saved, relative to the results.
    pub file: String,
}

pub fn calls(steps: &[TimedCall]) -> impl Iterator<Item = &Call> {
    steps.iter().flat_map(|step| &step.calls)
}

/// The o200k tokens of all responses.
pub fn tokens(steps: &[TimedCall]) -> f64 {
    calls(steps).map(|call| call.response_size.o200k).sum::<usize>() as f64
}

pub fn find<'a, T>(all: &'a [Measured<T>], key: [&str; 3]) -> Option<&'a Measured<T>> {
    all.iter().find(|it| [&it.name, &it.arm, &it.page] == key)
}

/// A figure; a word if the measurement failed; nothing if it was not taken.
pub fn cell<T>(measured: Option<&Measured<T>>, show: impl FnOnce(&T) -> String) -> String {
    match measured.and_then(|it| it.failure.as_ref()) {
        None => measured.and_then(|it| it.value.as_ref()).map(show).unwrap_or_default(),
        Some(cause) if cause.starts_with("cannot start") => "did not start".into(),
        Some(cause) if cause.contains("timed out") => "timed out".into(),
        Some(_) => "failed".into(),
    }
}

impl Stored for Results {
    const KIND: (&str, &str) = ("format", "axsnap-four-way");
    const COMMAND: &str = "four-way";
}

impl Results {
    /// The name under which views are stored.
    pub const VIEW: &str = "view";

    pub fn view(&self, arm: &str, page: &str) -> Option<&View> {
        find(&self.views, [Self::VIEW, arm, page])?.value.as_ref()
    }

    pub fn steps(&self, workflow: &str, arm: &str, page: &str) -> Option<&[TimedCall]> {
        find(&self.workflows, [workflow, arm, page])?.value.as_deref()
    }

    pub fn arm_ids(&self) -> Vec<&str> {
        self.arms.iter().map(|arm| arm.id.as_str()).collect()
    }
}
