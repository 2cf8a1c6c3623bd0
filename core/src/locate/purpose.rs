//! What a target is looked up for.

use serde::Deserialize;

/// What an element is wanted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Purpose {
    /// Anything. Controls win over other elements.
    #[default]
    Any,
    /// A click. Buttons, links and the like win over fields, and fields over plain text.
    Click,
    /// A value. Fields win, then controls that may open a list.
    Fill,
    /// A value that is neither true nor false. As `Fill`, but checkboxes and switches come last.
    #[doc(hidden)]
    #[serde(skip)]
    FillText,
    /// A look inside. Tables, regions and headings win over the links that lead to them.
    Read,
}

impl Purpose {
    /// The purpose of a field that is to take this value.
    #[doc(hidden)]
    pub fn of_value(value: &str) -> Self {
        Self::state_in(value).map_or(Self::FillText, |_| Self::Fill)
    }

    /// The state of a checkbox that a value asks for: `true`, `false` or `mixed`.
    #[doc(hidden)]
    pub fn state_in(value: &str) -> Option<&'static str> {
        match value.to_ascii_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" => Some("true"),
            "false" | "off" | "no" | "unchecked" => Some("false"),
            "mixed" => Some("mixed"),
            _ => None,
        }
    }
}
