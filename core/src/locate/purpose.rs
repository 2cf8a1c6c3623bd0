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
        let states = ["true", "on", "yes", "checked", "false", "off", "no", "unchecked", "mixed"];
        if states.iter().any(|it| it.eq_ignore_ascii_case(value)) {
            Self::Fill
        } else {
            Self::FillText
        }
    }
}
