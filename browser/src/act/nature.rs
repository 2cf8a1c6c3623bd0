//! The kinds of field that can be filled.

use serde::Deserialize;
use serde_json::json;

use super::target::Target;
use crate::error::Result;

/// Which routine gives a field its value.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Nature {
    Text,
    Editor,
    /// A date or time with a spin button for each part.
    Segments,
    /// A native date, time or colour input, which ignores inserted text.
    Set,
    Toggle,
    Select,
    Slider,
    /// Options that are always shown.
    List,
    /// A control that opens a list.
    Menu,
    Cell,
    File,
    /// It may open a list or a file chooser, or take a drop.
    Other,
    /// It may only take a drop: a click on it does something else.
    None,
}

impl Target<'_> {
    pub(super) async fn nature(&self, value: &str) -> Result<Nature> {
        self.node.call("nature", &[json!(value)]).await
    }
}
