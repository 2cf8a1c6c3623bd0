//! How an element is named where refs mean nothing.

use axsnap::{Locator, NameSource};

/// What a target starts with if it is a selector.
pub(crate) const CSS: &str = "css=";

/// The words of a snapshot that are no ARIA role, or that Playwright does not give to the element.
const OWN_ROLES: [&str; 9] =
    ["text", "page", "frame", "part", "canvas", "video", "audio", "editor", "label"];

#[derive(Clone)]
pub(crate) enum Name {
    Words(Locator),
    Selector(String),
    /// Only its ref tells it from other elements of this role.
    None(String),
}

/// A string in JavaScript, on one line.
pub(crate) fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Name {
    pub fn target(&self) -> String {
        match self {
            Self::Words(locator) => locator.target.clone(),
            Self::Selector(selector) => format!("{CSS}{selector}"),
            Self::None(role) => role.clone(),
        }
    }

    /// An expression for Playwright's locator, which calls a helper from `prelude.js`.
    pub fn locator(&self) -> String {
        let locator = match self {
            Self::Words(locator) => locator,
            Self::Selector(selector) => return format!("page.locator({})", literal(selector)),
            Self::None(role) => return format!("page.getByRole({})", literal(role)),
        };
        let (role, name) = (locator.role.as_str(), literal(&locator.name));
        let is_field = matches!(role, "textbox" | "searchbox" | "spinbutton" | "combobox");
        let subject = match locator.name_source {
            _ if locator.name.is_empty() => format!("getByRole({})", literal(aria_role(role))),
            NameSource::Placeholder => format!("getByPlaceholder({name}, {{ exact: true }})"),
            NameSource::Name if role == "clickable" => {
                return self.placed(locator, &format!("showing(§, {name})"));
            }
            NameSource::Name if OWN_ROLES.contains(&role) || is_field => {
                return self.placed(locator, &format!("labelled(§, {name})"));
            }
            NameSource::Name => {
                format!("getByRole({}, {{ name: called({name}) }})", literal(aria_role(role)))
            }
            NameSource::Text => format!("getByText(called({name})).filter({{ visible: true }})"),
            _ => {
                let role = literal(aria_role(role));
                return self.placed(locator, &format!("near(§, {role}, {name})"));
            }
        };
        self.placed(locator, &format!("§.{subject}"))
    }

    /// Puts the scope in place of the first `§`, which comes before any of the page's text.
    fn placed(&self, locator: &Locator, subject: &str) -> String {
        let within = |scope: &str| subject.replacen('§', scope, 1);
        let role = locator.scope_role.as_deref().map(aria_role);
        let found = match (role, locator.scope_text.as_deref()) {
            (Some(role), None) => within(&format!("page.getByRole({})", literal(role))),
            (Some(_), Some(text)) => {
                format!("closest(page, {}, {})", literal(text), within("page"))
            }
            (None, _) => within("page"),
        };
        match locator.position {
            Some(position) => format!("{found}.nth({})", position - 1),
            // Links to one place count as one.
            None if locator.role == "link" => format!("{found}.first()"),
            None => found,
        }
    }
}

fn aria_role(role: &str) -> &str {
    match role {
        "image" => "img",
        role => role,
    }
}
