//! `results.json`: every run of every task.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::suites::Needs;
use crate::drivers::Style;
use crate::machine::Machine;
use crate::model::{Settings, Spending};
use crate::output::write_atomically;

pub const FILE_NAME: &str = "results.json";
const KIND: &str = "tasks";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Results {
    kind: String,
    version: u32,
    /// False if the last command to write them did not reach its end.
    pub complete: bool,
    pub machine: Machine,
    /// `None` when scripts drove the runs.
    pub model: Option<Settings>,
    /// The version of each driver.
    pub drivers: BTreeMap<String, String>,
    /// Drivers that could not start, and why.
    pub unavailable: BTreeMap<String, String>,
    pub runs: Vec<Run>,
}

/// Tokens are o200k, whatever a model's own count is.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub suite: String,
    pub task: String,
    pub needs: Needs,
    pub driver: String,
    pub style: Style,
    pub repetition: u32,
    /// False when `--keep-browser` gave it the browser of an earlier run.
    pub fresh_browser: bool,
    pub passed: bool,
    pub answer: Option<String>,
    pub expected: String,
    /// Whether the server ever sent the answer.
    pub released: bool,
    /// Why the run gave no answer.
    pub error: Option<String>,
    pub calls: usize,
    pub request_tokens: usize,
    pub response_tokens: usize,
    /// The response tokens of each call.
    pub step_tokens: Vec<usize>,
    /// The tool definitions or skill file, which a model is sent besides.
    pub fixed_cost_tokens: usize,
    /// Time in the tool's calls and waiting for the page, without the browser's start.
    pub milliseconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Spending>,
}

/// The file that `path` names or holds, if it has the results of tasks rather than of another command.
pub fn results_at(path: &Path) -> Option<PathBuf> {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).ok()?).ok()?;
    (json["kind"] == KIND).then_some(file)
}

impl Results {
    pub fn new(model: Option<Settings>) -> Self {
        Self {
            kind: KIND.to_owned(),
            version: VERSION,
            complete: false,
            machine: Machine::describe(),
            model,
            drivers: BTreeMap::new(),
            unavailable: BTreeMap::new(),
            runs: Vec::new(),
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let json: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
            ensure!(json["kind"] == KIND, "it was not written by `bench-runner tasks`");
            ensure!(
                json["version"] == VERSION,
                "its version is {}, not {VERSION}",
                json["version"]
            );
            Ok(serde_json::from_value(json)?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, serde_json::to_vec_pretty(self)?)
    }
}
