//! A browser of the runner's own. It says what each page holds, and gives the views that need no tool.

use std::time::Duration;

use anyhow::{Context, Result};
use axsnap::RenderOptions;
use axsnap_browser::Browser;
use serde_json::{Value, json};

use super::fidelity::Truth;
use super::ways::raw;
use crate::drivers::{COMPACT, Element, Setup, Workspace};
use crate::runtime;

pub const WHOLE: &str = "axsnap-whole";
pub const WITH_URLS: &str = "axsnap-urls";
pub const DOM_SNAPSHOT: &str = "dom-snapshot";
pub const ARMS: [&str; 3] = [WHOLE, WITH_URLS, DOM_SNAPSHOT];

const TEXT_AND_LINKS: &str = r#"[
    (document.body?.innerText ?? "").toWellFormed(),
    [...document.links].filter(link => link.checkVisibility()).map(link => link.getAttribute("href").toWellFormed()),
]"#;

pub struct Reading {
    pub truth: Truth,
    /// For each of [`ARMS`], its text and the elements that have a ref there. A DOM snapshot
    /// has none: it is a table of strings, in which neither order nor repetition shows.
    pub states: [(String, Option<Vec<Element>>); 3],
}

pub struct Reference {
    browser: Browser,
    timeout: Duration,
    _workspace: Workspace,
}

impl Reference {
    pub fn start(setup: &Setup) -> Result<Self> {
        let workspace = Workspace::new(setup.offline)?;
        let options = setup.browser_options().executable(workspace.browser());
        let browser = runtime::block_on(Browser::start(options))?;
        Ok(Self { browser, timeout: setup.timeout, _workspace: workspace })
    }

    /// Each page gets a new tab, so that one that hangs does not spoil the next.
    pub fn read(&self, url: &str) -> Result<Reading> {
        runtime::ensure_not_interrupted()?;
        let tab = runtime::block_on(self.browser.open_tab())?;
        let reading = runtime::within(self.timeout, async {
            tab.navigate(url).await?;
            let query = json!({"expression": TEXT_AND_LINKS, "returnByValue": true});
            let mut answer: Value =
                serde_json::from_slice(&tab.call("Runtime.evaluate", query).await?)?;
            let (text, hrefs): (String, Vec<String>) =
                serde_json::from_value(answer["result"]["value"].take()).context("no text")?;
            let tree = tab.call("Accessibility.getFullAXTree", json!({})).await?;
            let truth = Truth::new(&text, &raw::elements(str::from_utf8(&tree)?), &hrefs);

            let page = tab.snapshot().await?;
            let compact = |urls| -> Result<_> {
                let text = page.render(&RenderOptions::default().urls(urls))?.into_text();
                let elements = COMPACT.elements(&text);
                Ok((text, Some(elements)))
            };
            let dom =
                tab.call("DOMSnapshot.captureSnapshot", json!({"computedStyles": []})).await?;
            let dom = (String::from_utf8(dom)?, None);
            Ok(Reading { truth, states: [compact(false)?, compact(true)?, dom] })
        });
        runtime::block_on(tab.close())?;
        reading
    }
}
