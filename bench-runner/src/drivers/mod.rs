//! Browser tools, driven as an agent drives them: through their own stdio or command line.
//!
//! To add one, write a file that implements [`Tool`] and list it in [`TOOLS`].

pub mod agent_browser;
mod axsnap;
mod chrome_devtools;
mod driver;
pub mod elements;
pub mod mcp;
pub mod playwright_cli;
pub mod playwright_mcp;
pub mod proxy;
mod shell;
mod workspace;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axsnap_browser::BrowserOptions;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::axsnap::{COMPACT, SKILL};
pub use self::driver::{Call, Driver};
pub use self::elements::Element;
pub use self::shell::{capture, run as run_command};
pub use self::workspace::{AXSNAP_SUBCOMMAND, Workspace};
use crate::install::Package;

pub const TOOLS: &[&dyn Tool] = &[
    &playwright_mcp::CURRENT,
    &playwright_mcp::INLINE,
    &playwright_cli::PlaywrightCli,
    &chrome_devtools::ChromeDevtools,
    &agent_browser::AgentBrowser,
    &axsnap::Axsnap::Mcp,
    &axsnap::Axsnap::Shell,
    &proxy::PLAYWRIGHT,
    &proxy::DEVTOOLS,
];

/// No model answers faster. Without it, a tool that does not wait for the page after an action
/// would pay for looking too early.
pub const THINKING_TIME: Duration = Duration::from_millis(300);

pub fn named(id: &str) -> Result<&'static dyn Tool> {
    TOOLS.iter().copied().find(|tool| tool.id() == id).with_context(|| {
        let known: Vec<&str> = TOOLS.iter().map(|tool| tool.id()).collect();
        format!("there is no driver {id:?}: choose from {}", known.join(", "))
    })
}

/// How to start one tool, and its words for each action.
pub trait Tool: Sync {
    fn id(&self) -> &'static str;

    /// The pinned npm package of a peer.
    fn package(&self) -> Option<Package> {
        None
    }

    fn connect(&self, workspace: &Workspace, setup: &Setup) -> Result<Box<dyn Connection>>;

    /// The fewest calls that do `action`, or `None` if the tool cannot.
    fn requests(&self, action: &Action<'_>) -> Option<Vec<Request>>;

    /// The elements to which a reply gives a ref.
    fn elements(&self, reply: &str) -> Vec<Element> {
        elements::ARIA.elements(reply)
    }

    /// Whether it can act on an element of that role by its name, with no look before.
    fn takes_name(&self, _role: &str) -> bool {
        false
    }

    /// One call that does `first` and then `second`, if the tool has one.
    fn merge(&self, _first: &Request, _second: &Request) -> Option<Request> {
        None
    }

    /// Whether the reply to an action holds the whole page, so that no snapshot need follow.
    fn shows_whole_page(&self, _reply: &str) -> bool {
        false
    }

    /// Whether an error only says that a search had no match.
    fn found_nothing(&self, _reply: &Reply) -> bool {
        false
    }

    /// Whether it has a setting that lets it open a `file:` address.
    fn can_open_files(&self) -> bool {
        true
    }

    /// Whether it is axsnap in front of a peer, which must then be installed.
    fn wraps_peer(&self) -> bool {
        false
    }

    fn version(&self) -> &'static str {
        self.package().map_or(env!("CARGO_PKG_VERSION"), |package| package.version)
    }
}

/// A peer that is an MCP server on stdio, and so can stand behind the proxy.
pub trait Upstream: Tool {
    /// Starts it with the snapshot after each action left on, in either style.
    fn command(&self, workspace: &Workspace, setup: &Setup) -> Result<Command>;
}

/// A running tool. Dropping it closes the tool's browser.
pub trait Connection {
    /// A failure that the tool itself reports is a reply, not an `Err`.
    fn call(&mut self, request: &Request) -> Result<Reply>;

    fn definitions(&mut self) -> Result<Definitions> {
        bail!("it has no tool definitions")
    }

    /// Forgets every page, and says whether it could. If not, it takes a restart.
    fn renew(&mut self) -> bool {
        false
    }

    /// The CDP traffic so far, if it passes through a relay.
    fn relayed_bytes(&self) -> Option<u64> {
        None
    }

    /// The request as an agent would have to write it.
    fn spell(&self, request: &Request) -> String {
        request.to_string()
    }
}

#[derive(Clone)]
pub struct Setup {
    pub style: Style,
    /// Leaves axsnap its budget in the whole style, so that every tool has its defaults.
    pub as_shipped: bool,
    pub saved_state: Option<SavedState>,
    /// For each call.
    pub timeout: Duration,
    /// Whether the browser can resolve only loopback names.
    pub offline: bool,
    /// Whether the pages include archives, which open only by their `file:` address.
    pub opens_files: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            style: Style::Whole,
            as_shipped: false,
            saved_state: None,
            timeout: Duration::from_secs(60),
            offline: true,
            opens_files: false,
        }
    }
}

impl Setup {
    /// For a browser that the runner drives itself.
    pub fn browser_options(&self) -> BrowserOptions {
        let options = BrowserOptions::default().timeout(self.timeout);
        if self.opens_files { options.allow_scheme("file") } else { options }
    }

    fn lifts_budget(&self) -> bool {
        self.style == Style::Whole && !self.as_shipped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// A peer's default flags; axsnap without a budget, so that it too shows whole pages.
    Whole,
    /// The flags with which the tool says least.
    Cheapest,
}

impl std::fmt::Display for Style {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if *self == Self::Whole { "whole" } else { "cheapest" })
    }
}

/// One signed-in browser in two forms; a tool loads the one that it can.
#[derive(Clone)]
pub struct SavedState {
    /// Cookies and storage in Playwright's JSON format.
    pub storage_state: PathBuf,
    /// A Chromium user data folder.
    pub profile: PathBuf,
}

/// What an agent wants done. A target is a ref from an earlier reply, or that of [`Element::by_name`].
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Open(&'a str),
    Click(&'a str),
    /// The whole page, text included.
    Snapshot,
    Find(&'a str),
    /// Fields to set, and whether to press Enter in the last.
    Form(&'a [Field<'a>], bool),
    /// The least that shows that many matches of any of the terms.
    Search(&'a [Term<'a>], usize),
    Press(&'a str),
    WaitFor(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub target: &'a str,
    pub role: &'a str,
    /// Text, the label of an option, or `true` for something to check.
    pub value: &'a str,
}

impl<'a> Field<'a> {
    fn is_text(&self) -> bool {
        matches!(self.role, "textbox" | "searchbox")
    }

    /// The shell command that sets it, in Playwright CLI and agent-browser alike.
    fn command(&self, target: &'a str) -> Vec<&'a str> {
        match self.role {
            "checkbox" | "radio" => vec!["check", target],
            "combobox" => vec!["select", target, self.value],
            _ => vec!["fill", target, self.value],
        }
    }
}

/// Something that an agent looks for.
#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    /// A role and a name.
    Control(&'a str, &'a str),
    /// A heading that starts with these words.
    Heading(&'a str),
    /// A link to a site whose name ends like this.
    LinkTo(&'a str),
    Text(&'a str),
}

#[derive(Clone, Debug)]
pub enum Request {
    Tool {
        name: String,
        arguments: Value,
    },
    /// The words after the program's name.
    Command(Vec<String>),
}

impl Request {
    pub fn tool(name: &str, arguments: Value) -> Self {
        Self::Tool { name: name.to_owned(), arguments }
    }

    pub fn command(words: &[&str]) -> Self {
        Self::Command(words.iter().map(|&word| word.to_owned()).collect())
    }
}

impl std::fmt::Display for Request {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Tool { name, arguments } => write!(out, "{name} {arguments}"),
            Self::Command(words) => {
                let line = shlex::try_join(words.iter().map(String::as_str));
                out.write_str(&line.unwrap_or_else(|_| words.join(" ")))
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub text: String,
    /// Screenshots, as files.
    pub images: Vec<Vec<u8>>,
    pub is_error: bool,
}

impl Reply {
    pub fn text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn error(error: &impl std::fmt::Display) -> Self {
        Self { is_error: true, ..Self::text(format!("{error:#}")) }
    }
}

/// The media type of a screenshot, in any format that a driver offers.
pub fn image_type(file: &[u8]) -> Option<&'static str> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// What a model must be told before it can use the tool.
pub enum Definitions {
    /// The entries of `tools/list`.
    Tools(Vec<Value>),
    Skill(String),
}

impl Definitions {
    pub fn text(&self) -> String {
        match self {
            Self::Tools(tools) => Value::from(tools.as_slice()).to_string(),
            Self::Skill(text) => text.clone(),
        }
    }
}
