//! Carries logins between a browser and a file in the layout of Playwright's storage state.
//!
//! Saving applies only what this browser changed, to the file as it is by then. So browsers can
//! share a file, and whatever else the file holds stays.

mod baseline;
mod cookie;
mod file;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use crate::cdp::{self, BROWSER};
use crate::error::{Error, ErrorKind, Result};
use crate::link::Link;
use crate::tab::Tab;
use baseline::Baseline;
use cookie::{Cookie, Jar, Key};
use file::{Item, Items, Saved};

const SCRIPT: &str = include_str!("origin.js");

/// A browser's tie to its file.
#[derive(Debug)]
pub(crate) struct Storage {
    path: PathBuf,
    cookies: Baseline<Key, Cookie>,
    /// Local storage, by origin.
    origins: BTreeMap<String, Baseline<String, String>>,
}

fn fault(verb: &str, file: &Path, cause: impl Display) -> Error {
    let message = format!("cannot {verb} the storage state {}: {cause}", file.display());
    Error::new(ErrorKind::Storage, message)
}

/// Fails unless there is a folder to save the file in.
pub(crate) fn check(path: &Path) -> Result<()> {
    file::check_folder(path).map_err(|error| fault("keep", path, error))
}

impl Storage {
    pub(crate) async fn load(link: &Arc<Link>, path: &Path) -> Result<Self> {
        let saved = Saved::read(path).map_err(|error| fault("read", path, error))?;
        let restore = async {
            set_cookies(link, &saved.cookies).await?;
            let cookies = Baseline::new(saved.cookies, get_cookies(link).await?);
            let allowed =
                saved.origins.iter().filter(|it| link.guard.destination(&it.name).is_ok());
            let calls = allowed.map(|it| (it.name.clone(), format!("restore({})", json_of(it))));
            let (mut taken, outcome) = run_in_origins(link, calls.collect()).await;
            let baseline = |it: file::Origin| {
                let taken = taken.remove(&it.name)?;
                Some((it.name, Baseline::new(it.items, taken)))
            };
            let origins = saved.origins.into_iter().filter_map(baseline).collect();
            outcome.map(|()| Self { path: path.to_owned(), cookies, origins })
        };
        restore.await.map_err(|error| fault("load", path, error))
    }

    /// An origin that cannot be read fails the call, but all else is saved first.
    pub(crate) async fn save(&self, link: &Arc<Link>) -> Result<()> {
        let failed = |error: &dyn Display| fault("save", &self.path, error);
        let cookies = get_cookies(link).await.map_err(|error| failed(&error))?;
        let visited = link.state.borrow().origins.clone();
        let calls = visited.into_iter().map(|origin| (origin, "list()".to_owned()));
        let (origins, outcome) = run_in_origins(link, calls.collect()).await;
        let merge = |saved: &mut Saved| {
            self.cookies.apply_changes(cookies, &mut saved.cookies);
            saved.cookies.retain(|_, cookie| !cookie.has_expired());
            let unknown = Baseline::new(Items::new(), Items::new());
            for (origin, items) in origins {
                let baseline = self.origins.get(&origin).unwrap_or(&unknown);
                saved.edit_items(&origin, |kept| baseline.apply_changes(items, kept));
            }
        };
        Saved::update(&self.path, merge).await.map_err(|error| failed(&error))?;
        outcome.map_err(|error| failed(&error))
    }
}

/// The JSON as a string in a script, since an object literal would read `__proto__` otherwise.
fn json_of(origin: &file::Origin) -> serde_json::Value {
    serde_json::to_string(origin).unwrap_or_default().into()
}

/// One at a time, as Chromium refuses a list without saying which cookie is at fault.
async fn set_cookies(link: &Link, cookies: &Jar) -> Result<()> {
    let send = |cookie: &Cookie| {
        let params = json!({ "cookies": [cookie.for_browser()] });
        link.connection.send(BROWSER, "Storage.setCookies", params)
    };
    let sent: Vec<_> = cookies.values().map(send).collect();
    for (cookie, pending) in cookies.values().zip(sent) {
        link.in_time("the browser", pending.reply())
            .await
            .map_err(|error| Error::new(error.kind(), format!("{cookie}: {error}")))?;
    }
    Ok(())
}

async fn get_cookies(link: &Link) -> Result<Jar> {
    let reply = link.call("Storage.getCookies", json!({})).await?;
    let cookies = reply["cookies"].as_array().into_iter().flatten();
    Ok(cookies.filter_map(Cookie::from_browser).map(|cookie| (cookie.key(), cookie)).collect())
}

/// Makes each call of `origin.js` in a blank page of its origin, which no server is asked for.
/// Returns the local storage of the origins that answered, and the last failure.
async fn run_in_origins(
    link: &Arc<Link>,
    calls: Vec<(String, String)>,
) -> (BTreeMap<String, Items>, Result<()>) {
    let mut origins = BTreeMap::new();
    if calls.is_empty() {
        return (origins, Ok(()));
    }
    let work = async {
        let tab = Tab::open(link).await?;
        tab.call("Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
        tab.call("Fetch.enable", json!({})).await?;
        let mut outcome = Ok(());
        for (origin, call) in calls {
            match run_in_origin(&tab, &origin, &call).await {
                Ok(items) => drop(origins.insert(origin, items)),
                Err(error) if error.kind() == ErrorKind::Timeout => return Err(error),
                Err(error) => outcome = Err(error),
            }
        }
        tab.close().await.and(outcome)
    };
    let outcome = work.await;
    (origins, outcome)
}

async fn run_in_origin(tab: &Tab, origin: &str, call: &str) -> Result<Items> {
    #[derive(Deserialize)]
    struct Reply {
        result: Returned,
    }
    #[derive(Deserialize)]
    struct Returned {
        value: Option<Vec<Item>>,
    }
    tab.call("Page.navigate", json!({ "url": origin })).await?;
    let script = format!("{SCRIPT};axsnapStorage.{call}.catch(() => null)");
    let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
    let reply: Reply = cdp::parse(&tab.call("Runtime.evaluate", params).await?)?;
    let refusal = || Error::new(ErrorKind::Storage, format!("{origin} refused its storage"));
    reply.result.value.map(file::items).ok_or_else(refusal)
}
