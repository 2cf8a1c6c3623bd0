//! What differs between the servers: how each names a tab, and how to ask it for a whole page.

use serde_json::{Value, json};

use super::call::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Server {
    Playwright,
    Devtools,
    AgentBrowser,
}

impl Server {
    const ALL: [Self; 3] = [Self::Playwright, Self::Devtools, Self::AgentBrowser];

    /// By `serverInfo.name`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "Playwright" => Some(Self::Playwright),
            "chrome_devtools" => Some(Self::Devtools),
            "agent-browser" => Some(Self::AgentBrowser),
            _ => None,
        }
    }

    /// Also recognises forks and wrappers, which keep the tools under another server name.
    pub fn with_tool(tool: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|server| server.snapshot_tool() == tool)
    }

    pub fn snapshot_tool(self) -> &'static str {
        match self {
            Self::Playwright => "browser_snapshot",
            Self::Devtools => "take_snapshot",
            Self::AgentBrowser => "agent_browser_snapshot",
        }
    }

    /// The tab that a call concerned, if it or the text around its snapshot says.
    pub fn tab(self, call: &Call, frame: &str) -> Option<String> {
        let number = |text: &str| text.parse::<u32>().ok().map(|number| number.to_string());
        match self {
            Self::Playwright => frame
                .lines()
                .find_map(|line| number(line.strip_prefix("- ")?.split_once(": (current) ")?.0))
                .or_else(|| frame.contains("### Page\n").then(|| "0".into())),
            Self::Devtools if call.has("pageId") && call.tool != "close_page" => {
                Some(call.arguments["pageId"].to_string())
            }
            Self::Devtools => frame
                .lines()
                .filter(|line| line.contains(" [selected]"))
                .find_map(|line| number(line.split_once(": ")?.0)),
            Self::AgentBrowser => {
                let names = ["session", "namespace"].into_iter().filter(|name| call.has(name));
                Some(
                    Value::from_iter(names.map(|name| (name, call.arguments[name].clone())))
                        .to_string(),
                )
            }
        }
    }

    /// Whether a tab's name may now stand for another page. Playwright numbers tabs by position.
    pub fn renames_tabs(self, call: &Call) -> bool {
        match self {
            Self::Playwright => call.tool == "browser_close" || call.arguments["action"] == "close",
            Self::Devtools => false,
            Self::AgentBrowser => {
                ["_tab_new", "_tab_switch", "_close"].iter().any(|end| call.tool.ends_with(end))
            }
        }
    }

    /// The arguments that ask for a whole page, with the one to try first at the end.
    pub fn snapshot_arguments(self, tab: &str, is_verbose: bool) -> Vec<Value> {
        let named = serde_json::from_str::<Value>(tab).ok();
        match self {
            Self::Playwright => vec![json!({})],
            // `pageId` is required by default, and refused with `--no-page-id-routing`.
            Self::Devtools => {
                let page = named.unwrap_or(json!(1));
                vec![json!({"verbose": is_verbose}), json!({"verbose": is_verbose, "pageId": page})]
            }
            Self::AgentBrowser => {
                let mut arguments = named.filter(Value::is_object).unwrap_or_default();
                arguments["interactive"] = false.into();
                vec![arguments]
            }
        }
    }
}
