//! What each tool does.

mod form;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use axsnap::{Element, Snapshot, View, ViewKind};
use axsnap_browser::{ErrorKind, History};
use tokio::time::{sleep, timeout};

use super::Invocation;
use super::call::{Call, ClickMode, Request, ViewName};
use super::delivery::{Courier, Output, Reply};
use super::settings::Settings;
use super::table::Tool;
use super::tabs::Tabs;
use super::views::{Views, shows};

const DEFAULT_WAIT: u16 = 15;
const WAIT_POLL: Duration = Duration::from_millis(100);
/// Each field of a form adds this to the time-out.
const FIELD_ALLOWANCE: Duration = Duration::from_secs(1);

pub struct Session {
    tabs: Tabs,
    views: Views,
    courier: Courier,
    timeout: Duration,
    notices: Vec<String>,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        let courier = Courier::new(&settings);
        Self {
            tabs: Tabs::new(settings.browser_options(), settings.launch.attaches()),
            views: Views::new(settings.format(), courier.view_budget()),
            courier,
            timeout: settings.launch.timeout(),
            notices: Vec::new(),
        }
    }

    pub async fn call(&mut self, invocation: Invocation) -> Reply {
        let from_shell = invocation.shell_folder.is_some();
        let outcome = self.run_in_time(invocation).await;
        let mut notices = self.tabs.take_notices();
        notices.append(&mut self.notices);
        outcome
            .and_then(|output| self.courier.deliver(output, &notices, from_shell))
            .unwrap_or_else(|error| self.courier.failure(&explain(&error), &notices))
    }

    pub fn has_browser(&self) -> bool {
        self.tabs.has_started()
    }

    pub async fn close(&mut self) -> Result<()> {
        self.courier.remove_temporary_files();
        self.tabs.close().await
    }

    async fn run_in_time(&mut self, invocation: Invocation) -> Result<Output> {
        let tool = Tool::named(&invocation.tool).context("there is no such tool")?;
        let call = Call::parse(tool, invocation.arguments)?;
        if let Some(folder) = invocation.shell_folder {
            // The paths of uploads are relative to the command's folder.
            std::env::set_current_dir(folder).context("cannot enter the working folder")?;
        }
        let mut limit = self.timeout;
        match &call.request {
            Request::Wait { seconds, .. } => limit += wait_limit(*seconds),
            Request::Fill { fields, .. } => limit += FIELD_ALLOWANCE * u32::try_from(fields.len())?,
            // Starting the browser and replacing a tab have limits of their own.
            Request::Navigate { url } if history_step(url).is_none() => {
                self.tabs.for_navigation().await?;
            }
            _ => {}
        }
        let late = |_| anyhow!("the page did not answer within {limit:?}; {STUCK}");
        timeout(limit, self.run(call)).await.map_err(late)?
    }

    async fn run(&mut self, Call { request, find }: Call) -> Result<Output> {
        let mut afresh = false;
        match request {
            Request::Snapshot { cursor: Some(cursor), .. } if !cursor.is_empty() => {
                return self.views.resume(&cursor).map(Output::View);
            }
            Request::Snapshot { r#ref, view, urls, .. } => {
                let page = self.follow_and_read().await?;
                let view = match (r#ref.as_deref().map(bare), view, urls) {
                    (None, None, false) => self.views.whole(page),
                    (at, ..) => self.views.part(
                        page,
                        at.map(Into::into),
                        view.unwrap_or(ViewName::Full),
                        urls,
                    ),
                };
                return view.map(Output::View);
            }
            Request::Find { query, regex, role } => {
                let page = self.follow_and_read().await?;
                return self.views.find(page, query, regex, role).map(Output::View);
            }
            Request::Screenshot { r#ref } => {
                let element = self.optional_element(r#ref).await?;
                return Ok(Output::Picture(
                    self.tabs.current().await?.screenshot(element.as_ref()).await?,
                ));
            }
            Request::Navigate { url } => {
                let tab = self.tabs.current().await?;
                match history_step(&url) {
                    Some(step) => tab.go(step).await?,
                    None => tab.navigate(&with_scheme(&url)).await?,
                }
                afresh = true;
            }
            Request::Click { r#ref, mode } => self.click(&r#ref, mode).await?,
            Request::Fill { fields, submit, click } => self.fill(&fields, submit, click).await?,
            Request::Press { key, r#ref } => {
                let element = match r#ref {
                    Some(reference) => Some(self.element_in_view(&reference).await?),
                    None => None,
                };
                self.tabs.current().await?.press(&key, element.as_ref()).await?;
            }
            Request::Drag { r#ref, to } => {
                let [destination, source] = self.in_view([&to, &r#ref]).await?;
                self.tabs.current().await?.drag(&source, &destination).await?;
            }
            Request::Scroll { r#ref, direction } => {
                let element = self.optional_element(r#ref).await?;
                self.tabs.current().await?.scroll(element.as_ref(), direction).await?;
            }
            Request::Wait { text, gone, seconds } => {
                self.wait(&text, gone, wait_limit(seconds)).await?
            }
            Request::Dialog { accept, text } => {
                self.tabs.current().await?.answer_dialog(accept, text.as_deref()).await?;
            }
            Request::Tabs { select, close, open } => {
                afresh = match (select, close, open) {
                    (None, None, None) => false,
                    (Some(number), None, None) => self.tabs.select(number).await.map(|()| true)?,
                    (None, Some(number), None) => self.tabs.close_one(number).await?,
                    (None, None, Some(url)) => {
                        self.tabs.open_at(&with_scheme(&url)).await.map(|()| true)?
                    }
                    _ => bail!("give only one of select, close and open"),
                };
                if !afresh {
                    return self.tabs.list().await.map(Output::Text);
                }
            }
        }
        self.report(afresh, find).await
    }

    /// Tells what an action did.
    async fn report(&mut self, afresh: bool, find: Option<String>) -> Result<Output> {
        let page = match self.follow_and_read().await {
            Ok(page) => page,
            Err(error) if kind(&error) == Some(ErrorKind::DialogOpen) => {
                return Ok(Output::Text(explain(&error)));
            }
            Err(error) => {
                return Err(error.context("the action was made, but the page cannot be read"));
            }
        };
        let view = match find {
            None if afresh => self.views.whole(page)?,
            None => self.views.changes(page)?,
            Some(query) => self.matches_or_changes(page, query)?,
        };
        Ok(Output::View(view))
    }

    /// What came instead of the expected, such as an error message, is worth more than no match.
    fn matches_or_changes(&mut self, page: Snapshot, query: String) -> Result<View> {
        let pattern = query.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let pattern = pattern.filter(|pattern| !pattern.is_empty());
        let found = (self.views.find(
            page.clone(),
            pattern.unwrap_or(&query).to_owned(),
            pattern.is_some(),
            None,
        ))
        .context("the action was made, but find failed")?;
        if found.matches().is_empty() {
            let changes = self.views.changes(page)?;
            if changes.kind() != ViewKind::Unchanged {
                self.notices.push("find matched nothing; this changed:".to_owned());
                return Ok(changes);
            }
        }
        Ok(found)
    }

    async fn follow_and_read(&mut self) -> Result<Snapshot> {
        self.tabs.follow().await?;
        Ok(self.tabs.current().await?.snapshot().await?)
    }

    /// Reads the page again, so that a ref whose element is gone or reused fails as stale.
    async fn tracked(&mut self) -> Result<Snapshot> {
        let page = self.tabs.current().await?.snapshot().await?;
        Ok(self.views.track(page))
    }

    async fn element(&mut self, reference: &str) -> Result<Element> {
        Ok(self.tracked().await?.resolve(bare(reference))?)
    }

    /// Scrolls to each ref in turn. Scrolling can recycle a row, so they are resolved again after it.
    async fn in_view<const N: usize>(&mut self, references: [&str; N]) -> Result<[Element; N]> {
        let mut page = self.tracked().await?;
        for reference in references {
            let element = page.resolve(bare(reference))?;
            if self.tabs.current().await?.approach(&element).await? {
                page = self.tracked().await?;
            }
        }
        let elements = references.iter().map(|reference| page.resolve(bare(reference)));
        let elements = elements.collect::<Result<Vec<_>, _>>()?;
        elements.try_into().ok().context("each ref has one element")
    }

    async fn element_in_view(&mut self, reference: &str) -> Result<Element> {
        self.in_view([reference]).await.map(|[element]| element)
    }

    async fn optional_element(&mut self, reference: Option<String>) -> Result<Option<Element>> {
        match reference {
            Some(reference) => self.element(&reference).await.map(Some),
            None => Ok(None),
        }
    }

    async fn click(&mut self, reference: &str, mode: Option<ClickMode>) -> Result<()> {
        let element = self.element_in_view(reference).await?;
        let tab = self.tabs.current().await?;
        Ok(match mode {
            None => tab.click(&element).await,
            Some(ClickMode::Double) => tab.double_click(&element).await,
            Some(ClickMode::Right) => tab.right_click(&element).await,
            Some(ClickMode::Hover) => tab.hover(&element).await,
        }?)
    }

    async fn wait(&mut self, text: &str, gone: bool, limit: Duration) -> Result<()> {
        let start = Instant::now();
        loop {
            match self.follow_and_read().await {
                Ok(page) if shows(&page, text)? != gone => return Ok(()),
                Ok(_) => {}
                Err(error) if kind(&error) == Some(ErrorKind::DialogOpen) => return Ok(()),
                Err(error) => return Err(error),
            }
            let state = if gone { "is still there" } else { "has not appeared" };
            ensure!(
                start.elapsed() < limit,
                "the text {state} after {limit:?}; take a snapshot, or wait again"
            );
            sleep(WAIT_POLL).await;
        }
    }
}

const STUCK: &str = "try again, or navigate, which replaces a page that is stuck";

fn kind(error: &anyhow::Error) -> Option<ErrorKind> {
    error.downcast_ref().map(axsnap_browser::Error::kind)
}

/// The error's message, and the tool to try next if the message cannot know it.
fn explain(error: &anyhow::Error) -> String {
    match kind(error) {
        Some(ErrorKind::Gone) => format!("{error:#}; navigate to a URL to go on"),
        Some(ErrorKind::Timeout) => format!("{error:#}; {STUCK}"),
        Some(ErrorKind::DialogOpen) => format!("{error:#}; answer it with the dialog tool"),
        Some(ErrorKind::Protocol) => format!("{error:#}; take a snapshot and try again"),
        _ => format!("{error:#}"),
    }
}

fn wait_limit(seconds: Option<u16>) -> Duration {
    Duration::from_secs(seconds.unwrap_or(DEFAULT_WAIT).into())
}

/// A ref without the marks that views and other tools put around it.
fn bare(reference: &str) -> &str {
    reference.trim_matches(['(', ')', '[', ']', '@', ' ']).trim_start_matches("ref=")
}

fn history_step(url: &str) -> Option<History> {
    match url {
        "back" => Some(History::Back),
        "forward" => Some(History::Forward),
        "reload" => Some(History::Reload),
        _ => None,
    }
}

/// Completes `example.com` and `localhost:3000` as an address bar does.
fn with_scheme(url: &str) -> String {
    let authority = url.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = authority.split_once(':').unwrap_or((authority, "0"));
    match host {
        _ if port.parse::<u16>().is_err() => url.to_owned(),
        "localhost" | "127.0.0.1" => format!("http://{url}"),
        _ if host.trim_matches('.').contains('.') => format!("https://{url}"),
        _ => url.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::with_scheme;

    #[test]
    fn only_a_bare_host_gains_a_scheme() {
        assert_eq!(with_scheme("a.test/b:c"), "https://a.test/b:c");
        assert_eq!(with_scheme("localhost:3000"), "http://localhost:3000");
        for url in ["http://a.test", "about:blank", "file:///a.b", "../a.html", "words"] {
            assert_eq!(with_scheme(url), url);
        }
    }
}
