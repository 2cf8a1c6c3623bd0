//! The tasks. Each is a goal in words, an application, and one script for every driver.

mod auth;
mod checkout;
mod consent;
mod controlled;
mod decoys;
mod dynamic;
mod reading;
mod scroll;
mod sign_in;
#[cfg(test)]
mod tests;
mod vision;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::app::App;

/// What it takes to solve a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Needs {
    /// The text of the pages is enough.
    Text,
    /// The answer is only in an image.
    Pixels,
    /// A code from the user's phone: no driver can pass.
    SecondFactor,
}

impl Needs {
    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Pixels => "pixels",
            Self::SecondFactor => "second factor",
        }
    }
}

pub struct Task {
    pub suite: &'static str,
    pub name: &'static str,
    /// What a model is asked to do. The script knows no more of the answer than this says.
    pub goal: &'static str,
    pub needs: Needs,
    pub uses_react: bool,
    pub app: fn() -> App,
    /// Starts with the application's first page open, and gives the answer that it found.
    pub script: fn(&mut Agent) -> Result<String>,
}

pub const TASKS: &[Task] = &[
    controlled::LOGIN,
    controlled::FILTER,
    controlled::TODO,
    reading::LAST_CELL,
    reading::DOCS_HEADING,
    reading::ARTICLE_FACT,
    reading::TOP_STORIES,
    scroll::BELOW_FOLD,
    scroll::LOAD_MORE,
    dynamic::LATE_VALUE,
    dynamic::JOB,
    checkout::CHECKOUT,
    decoys::SEARCH,
    decoys::MODAL,
    auth::FRESH_LOGIN,
    auth::SAVED_STATE,
    vision::PIXEL_CODE,
    vision::COLOUR_MARK,
];
