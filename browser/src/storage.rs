//! Cookies and local storage in a file, in the layout of Playwright's storage state.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result};
use crate::tab::Tab;

const VERSION: u32 = 1;
const COOKIE_FIELDS: [&str; 9] = [
    "name",
    "value",
    "domain",
    "path",
    "expires",
    "httpOnly",
    "secure",
    "sameSite",
    "partitionKey",
];

#[derive(Default, Deserialize, Serialize)]
struct Saved {
    /// Playwright's files have none.
    #[serde(default)]
    version: u32,
    cookies: Vec<Map<String, Value>>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Value>,
    /// What other tools keep for an origin survives our saving.
    #[serde(flatten)]
    other: Map<String, Value>,
}

fn fault(verb: &str, file: &Path, cause: impl Display) -> Error {
    let message = format!("cannot {verb} the storage state {}: {cause}", file.display());
    Error::new(ErrorKind::Storage, message)
}

fn read(file: &Path) -> Result<Saved> {
    let saved: Saved = match std::fs::read(file) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| fault("read", file, error))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => Saved::default(),
        Err(error) => return Err(fault("read", file, error)),
    };
    if saved.version > VERSION {
        return Err(fault("read", file, "a newer axsnap wrote it"));
    }
    Ok(saved)
}

fn portable(mut cookie: Map<String, Value>) -> Map<String, Value> {
    cookie.retain(|key, value| match key.as_str() {
        "partitionKey" => value.is_object(),
        key => key == "url" || COOKIE_FIELDS.contains(&key),
    });
    cookie
}

pub(crate) async fn load(browser: &Browser, file: &Path) -> Result<()> {
    let Saved { cookies, mut origins, .. } = read(file)?;
    origins.retain(|saved| browser.link.guard.destination(&saved.origin).is_ok());
    let restore = async {
        let cookies: Vec<_> = cookies.into_iter().map(portable).collect();
        browser.link.call("Storage.setCookies", json!({ "cookies": cookies })).await?;
        let scripts = origins.iter().map(|saved| {
            let items = json!(saved.local_storage);
            (
                saved.origin.clone(),
                format!("for (const it of {items}) localStorage.setItem(it.name, it.value)"),
            )
        });
        run_in_origins(browser, scripts.collect()).await
    };
    restore.await.map(drop).map_err(|error| fault("load", file, error))
}

pub(crate) async fn save(browser: &Browser, file: &Path) -> Result<()> {
    const LIST: &str = "Object.keys(localStorage).sort().map((name) => ({ name, value: localStorage.getItem(name) }))";
    let mut saved = read(file)?;
    let visited: Vec<String> = browser.link.state.borrow().origins.iter().cloned().collect();
    let gather = async {
        let cookies = browser.link.call("Storage.getCookies", json!({})).await?["cookies"].take();
        let scripts = visited.iter().map(|origin| (origin.clone(), LIST.to_owned())).collect();
        Result::Ok((cookies, run_in_origins(browser, scripts).await?))
    };
    let (cookies, lists) = gather.await.map_err(|error| fault("save", file, error))?;

    saved.version = VERSION;
    let cookies = cookies.as_array().into_iter().flatten().filter_map(Value::as_object);
    saved.cookies = cookies.cloned().map(portable).collect();
    for (origin, list) in visited.into_iter().zip(lists) {
        let local_storage = list.as_array().cloned().unwrap_or_default();
        match saved.origins.iter_mut().find(|saved| saved.origin == origin) {
            Some(known) => known.local_storage = local_storage,
            None if local_storage.is_empty() => {}
            None => saved.origins.push(Origin { origin, local_storage, other: Map::new() }),
        }
    }
    write(&saved, file).map_err(|error| fault("save", file, error))
}

/// Replaces the file in one step. A temporary file is readable by its owner alone.
fn write(saved: &Saved, file: &Path) -> io::Result<()> {
    let file = std::path::absolute(file)?;
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    draft.write_all(&serde_json::to_vec_pretty(saved)?)?;
    draft.persist(file)?;
    Ok(())
}

/// Runs each script in a blank page of its origin, which no server is asked for.
async fn run_in_origins(browser: &Browser, scripts: Vec<(String, String)>) -> Result<Vec<Value>> {
    if scripts.is_empty() {
        return Ok(Vec::new());
    }
    let tab: Tab = browser.open_tab().await?;
    tab.call("Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
    tab.call("Fetch.enable", json!({})).await?;
    let mut results = Vec::new();
    for (origin, script) in scripts {
        tab.call("Page.navigate", json!({ "url": origin })).await?;
        let params = json!({ "expression": script, "returnByValue": true });
        let mut reply = tab.ask(&tab.session, "Runtime.evaluate", params).await?;
        if reply.get("exceptionDetails").is_some() {
            return Err(Error::new(
                ErrorKind::Storage,
                format!("{origin} refused access to its storage"),
            ));
        }
        results.push(reply["result"]["value"].take());
    }
    tab.close().await?;
    Ok(results)
}
