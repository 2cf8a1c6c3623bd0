//! Carries out one way's calls in a tab, and delivers the page in that way.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axsnap::{Element, Format, Observer, ObserverOptions, RenderOptions};
use axsnap_browser::{Browser, Tab};
use serde_json::{Value, json};

use super::Way;
use super::host::Host;
use super::relay::Relay;
use crate::drivers::{Connection, Reply, Request, Setup, Workspace};
use crate::runtime;

pub struct Session {
    way: Way,
    tab: Tab,
    browser: Browser,
    relay: Option<Relay>,
    host: Host,
    observer: Observer,
    folder: PathBuf,
    replies: usize,
    timeout: Duration,
}

impl Session {
    pub fn start(way: Way, workspace: &Workspace, setup: &Setup) -> Result<Self> {
        let timeout = setup.timeout;
        let folder = workspace.path().to_owned();
        fs::create_dir(folder.join("snapshots"))?;
        runtime::within(timeout, async {
            let host = Host::launch(workspace).await?;
            let relay =
                if way == Way::Relay { Some(Relay::start(&host.address).await?) } else { None };
            let address = relay.as_ref().map_or(&host.address, |relay| &relay.address);
            let options = setup.browser_options().cdp(address).viewport(1280, 720);
            let browser = Browser::start(options).await?;
            let tab = browser.open_tab().await?;
            let observer = Observer::new(ObserverOptions::default());
            Ok(Self { way, tab, browser, relay, host, observer, folder, replies: 0, timeout })
        })
    }

    async fn answer(&mut self, name: &str, arguments: &Value) -> Result<String> {
        let text =
            |key: &str| arguments[key].as_str().with_context(|| format!("{name} needs {key}"));
        match name {
            "navigate" => self.tab.navigate(text("url")?).await?,
            "press" => self.tab.press(text("key")?, None).await?,
            "click" | "fill" => {
                let element = self.resolve(text("ref")?).await?;
                match text("text") {
                    Ok(text) => self.tab.fill(&element, text).await?,
                    Err(_) => self.tab.click(&element).await?,
                }
            }
            "snapshot" => {}
            _ => bail!("there is no tool {name}"),
        }
        self.replies += 1;
        self.deliver(name == "snapshot").await
    }

    async fn resolve(&mut self, reference: &str) -> Result<Element> {
        if self.way != Way::Raw {
            return Ok(self.observer.snapshot().context("no page is open")?.resolve(reference)?);
        }
        let (page, backend_id) = (self.tab.snapshot().await?, reference.parse().ok());
        let mut elements =
            (1..=page.stats().refs).filter_map(|number| page.resolve(&format!("e{number}")).ok());
        let found = elements.find(|element| element.backend_node_id == backend_id);
        found.with_context(|| format!("no control has the backend id {reference}"))
    }

    async fn deliver(&mut self, asked_for_page: bool) -> Result<String> {
        Ok(match self.way {
            Way::Raw if asked_for_page => {
                String::from_utf8(self.tab.call("Accessibility.getFullAXTree", json!({})).await?)?
            }
            // CDP's answer to input.
            Way::Raw => "{}".to_owned(),
            Way::Routed => self.observer.observe(self.tab.snapshot().await?)?.into_text(),
            Way::File => {
                let (heading, aria) = self.read().await?;
                let file = format!("snapshots/page-{}.yml", self.replies);
                fs::write(self.folder.join(&file), aria)?;
                format!("{heading}\n[Snapshot]({file})")
            }
            Way::Inline | Way::Relay => {
                let (heading, aria) = self.read().await?;
                let content = json!([{"type": "text", "text": format!("{heading}\n{aria}")}]);
                json!({"jsonrpc": "2.0", "id": self.replies, "result": {"content": content}})
                    .to_string()
            }
        })
    }

    /// Two lines that name the page, and its aria text with link targets, as Playwright gives them.
    async fn read(&mut self) -> Result<(String, String)> {
        let page = self.observer.track(self.tab.snapshot().await?);
        let aria = page.render(&RenderOptions::default().format(Format::Aria).urls(true))?;
        Ok((format!("URL: {}\nTitle: {}", page.url(), page.title()), aria.into_text()))
    }
}

impl Connection for Session {
    fn call(&mut self, request: &Request) -> Result<Reply> {
        let Request::Tool { name, arguments } = request else {
            bail!("a way takes no shell commands")
        };
        runtime::within(self.timeout, self.answer(name, arguments)).map(Reply::text)
    }

    /// A new tab has its own process, in which node ids start again.
    fn renew(&mut self) -> bool {
        (self.observer, self.replies) = (Observer::new(ObserverOptions::default()), 0);
        let replace_tab = async {
            let old = std::mem::replace(&mut self.tab, self.browser.open_tab().await?);
            Ok(old.close().await?)
        };
        runtime::within(self.timeout, replace_tab).is_ok()
    }

    fn relayed_bytes(&self) -> Option<u64> {
        self.relay.as_ref().map(Relay::bytes)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // The browser may well close before it answers.
        let _ = runtime::block_on(self.tab.call("Browser.close", json!({})));
        self.host.wait_for_exit();
    }
}
