//! The four ways and the axsnap arm. They act alike, in their own browsers; only delivery differs.

mod host;
pub mod raw;
mod relay;
mod session;

use anyhow::Result;
use serde_json::{Value, json};

use self::session::Session;
use crate::drivers::{
    Action, COMPACT, Connection, Element, Request, Setup, Tool, Workspace, elements,
};

pub const FILE: &str = "file";
pub const INLINE: &str = "inline";
pub const RELAY: &str = "relay";
pub const RAW: &str = "raw-cdp";
pub const ROUTED: &str = "axsnap";

pub const ALL: &[&dyn Tool] = &[&Way::File, &Way::Inline, &Way::Relay, &Way::Raw, &Way::Routed];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// A short reply, and the aria text in a file.
    File,
    /// The aria text in every reply, in a JSON-RPC envelope.
    Inline,
    /// The same, with CDP passing through a relay.
    Relay,
    /// Chromium's tree as it comes, when asked for.
    Raw,
    /// Whichever view an `Observer` picks.
    Routed,
}

impl Tool for Way {
    fn id(&self) -> &'static str {
        match self {
            Self::File => FILE,
            Self::Inline => INLINE,
            Self::Relay => RELAY,
            Self::Raw => RAW,
            Self::Routed => ROUTED,
        }
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>> {
        Ok(Box::new(Session::start(*self, workspace, setup)?))
    }

    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>> {
        Some(vec![match *action {
            Action::Open(url) => Request::tool("navigate", json!({"url": url})),
            Action::Snapshot => Request::tool("snapshot", json!({})),
            Action::Click(target) => Request::tool("click", json!({"ref": target})),
            Action::Form([field], false) => {
                Request::tool("fill", json!({"ref": field.target, "text": field.value}))
            }
            Action::Press(key) => Request::tool("press", json!({"key": key})),
            _ => return None,
        }])
    }

    fn elements(&self, reply: &str) -> Vec<Element> {
        match self {
            Self::File => elements::ARIA.elements(reply),
            Self::Inline | Self::Relay => {
                let envelope: Value = serde_json::from_str(reply).unwrap_or_default();
                elements::ARIA
                    .elements(envelope["result"]["content"][0]["text"].as_str().unwrap_or(""))
            }
            Self::Raw => raw::elements(reply),
            Self::Routed => COMPACT.elements(reply),
        }
    }
}
