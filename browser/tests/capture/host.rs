//! A host of the tests' own, which sees every request that a reader makes.

use axsnap::{PageReader, ReaderOptions, RenderOptions, Snapshot};
use axsnap_browser::{Browser, Tab};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{self, Site};

pub struct Host {
    pub site: Site,
    pub tab: Tab,
    /// Watches the page.
    pub reader: PageReader,
    /// Reads it whole every time.
    reference: PageReader,
    _browser: Browser,
}

/// One read, and the methods that it called in each round trip.
pub struct Read {
    pub page: Snapshot,
    pub rounds: Vec<Vec<&'static str>>,
}

impl Read {
    pub fn calls(&self, prefix: &str) -> usize {
        self.rounds.iter().flatten().filter(|method| method.starts_with(prefix)).count()
    }

    pub fn is_spliced(&self) -> bool {
        self.calls("Accessibility.getPartialAXTree") > 0
            && self.calls("Accessibility.getFullAXTree") == 0
    }
}

impl Host {
    pub async fn start() -> Self {
        let browser = Browser::start(support::options().allow_scheme("file")).await.unwrap();
        Self {
            site: Site::start(),
            tab: browser.open_tab().await.unwrap(),
            reader: PageReader::new(ReaderOptions::default()),
            reference: PageReader::new(ReaderOptions::default().incremental(false)),
            _browser: browser,
        }
    }

    pub async fn open(&mut self, html: &str) {
        let url = self.site.page("page.html", &format!("<!doctype html><title>Page</title>{html}"));
        self.tab.navigate(&url).await.unwrap();
    }

    /// The compact text of a page, without its first line.
    pub async fn text_of(&mut self, html: &str) -> String {
        self.open(html).await;
        let text = text(&self.read().await.page);
        text.split_once('\n').map_or("", |(_, rest)| rest).to_owned()
    }

    pub async fn call(&self, method: &str, params: Value) -> Value {
        serde_json::from_slice(&self.tab.call(method, params).await.unwrap()).unwrap()
    }

    /// Runs a script in the page's own world.
    pub async fn run(&self, script: &str) -> Value {
        let params = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", params).await;
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Waits until animations are over, and Chromium knows what lies under the mouse.
    pub async fn settle(&self) {
        let script = "(async () => {
            const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            do await frame(); while (document.getAnimations().some((a) => a.playState === 'running'
                && a.effect.getComputedTiming().endTime < 1000));
            await frame();
        })()";
        self.run(script).await;
    }

    pub async fn mouse(&self, kind: &str, point: &Value) {
        let button = if kind == "mouseMoved" { "none" } else { "left" };
        let (x, y) = (&point[0], &point[1]);
        let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event).await;
    }

    pub async fn read(&mut self) -> Read {
        carry(&self.tab, &mut self.reader).await
    }

    /// Reads incrementally, and fails unless a whole read gives the same nodes, ids and boxes.
    pub async fn read_and_compare(&mut self, what: &str) -> Read {
        let read = self.read().await;
        let whole = carry(&self.tab, &mut self.reference).await;
        assert_eq!(whole.calls("Accessibility.getPartialAXTree"), 0);
        let (spliced, fresh) = (nodes(&read.page), nodes(&whole.page));
        assert!(!fresh.is_empty());
        if spliced != fresh {
            let same = spliced.iter().zip(&fresh).take_while(|(a, b)| a == b).count();
            let around = |nodes: &[String]| {
                let lines = nodes.iter().skip(same.saturating_sub(1)).take(3);
                lines.map(|node| format!("\n  {node}")).collect::<String>()
            };
            panic!("after {what}:\nincremental{}\nwhole{}", around(&spliced), around(&fresh));
        }
        read
    }
}

/// Answers one batch, and returns its methods. Out-of-process frames are out of this host's reach.
pub async fn carry_batch(tab: &Tab, reader: &mut PageReader) -> Vec<&'static str> {
    let mut batch = reader.requests();
    batch.retain(|request| request.target.is_none());
    let calls = batch.iter().map(|request| tab.call(request.method, request.params.clone()));
    for (request, reply) in batch.iter().zip(join_all(calls).await) {
        match reply {
            Ok(json) => reader.reply(request.id, &json),
            Err(error) => reader.fail(request.id, &error.to_string()),
        }
    }
    batch.iter().map(|request| request.method).collect()
}

/// Carries a read that has been started to its end.
pub async fn carry_on(tab: &Tab, reader: &mut PageReader) -> Vec<Vec<&'static str>> {
    let mut rounds = Vec::new();
    while let methods @ [_, ..] = carry_batch(tab, reader).await.as_slice() {
        rounds.push(methods.to_vec());
    }
    // A batch for another process alone looks like the end.
    assert!(reader.requests().is_empty());
    rounds
}

pub async fn carry(tab: &Tab, reader: &mut PageReader) -> Read {
    reader.start();
    let rounds = carry_on(tab, reader).await;
    Read { page: reader.finish().unwrap(), rounds }
}

pub fn text(page: &Snapshot) -> String {
    page.render(&RenderOptions::default()).unwrap().into_text()
}

/// The ref that follows some words in a page's text.
pub fn ref_after(page: &Snapshot, words: &str) -> String {
    let text = text(page);
    let (_, rest) = text.split_once(words).unwrap_or_else(|| panic!("no {words} in {text}"));
    rest[rest.find("(e").unwrap() + 1..].split(')').next().unwrap().to_owned()
}

/// Each node of the saved form, as JSON. The header before them has a count that splices estimate.
fn nodes(page: &Snapshot) -> Vec<String> {
    let saved = String::from_utf8(page.to_bytes()).unwrap();
    saved.split(r#"{"depth":"#).skip(1).map(str::to_owned).collect()
}
