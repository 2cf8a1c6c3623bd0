//! What a command and its background process send each other, each as one line of JSON.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::Settings;

#[derive(Deserialize, Serialize)]
pub enum Message {
    Call { settings: Box<Settings>, invocation: Invocation },
    Close,
}

#[derive(Deserialize, Serialize)]
pub struct Invocation {
    pub tool: String,
    pub arguments: Value,
    /// The command's working folder.
    pub shell_folder: PathBuf,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Reply {
    pub text: String,
    pub failed: bool,
    /// A search found nothing.
    pub empty: bool,
}

impl Reply {
    pub fn failure(text: impl Into<String>) -> Self {
        Self { text: text.into(), failed: true, empty: false }
    }
}

impl From<axsnap_session::Reply> for Reply {
    fn from(reply: axsnap_session::Reply) -> Self {
        Self { failed: reply.failed(), empty: reply.found_nothing, text: reply.text }
    }
}
