//! A cookie as Playwright's files and Chromium each write it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

use crate::text::quote;

const CROSS_SITE: &str = "_crHasCrossSiteAncestor";

/// Domain, path, name and partition: a cookie replaces one that has the same.
pub(super) type Key = (String, String, String, Option<(String, bool)>);
pub(super) type Jar = BTreeMap<Key, Cookie>;

/// Its fields are those of Playwright's files.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: Option<String>,
    #[serde(default = "at_the_sessions_end")]
    expires: f64,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(default = "lax")]
    same_site: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    cross_site: Option<bool>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

fn at_the_sessions_end() -> f64 {
    -1.0
}

fn lax() -> String {
    "Lax".to_owned()
}

impl Cookie {
    /// Also takes a `url` in place of domain and path, and Chromium's form of a partition.
    pub(super) fn parse(stored: &Value) -> Result<Self, String> {
        let mut fields = stored.as_object().cloned().unwrap_or_default();
        fields.retain(|_, value| !value.is_null());
        if let Some(url) = stored["url"].as_str().and_then(|url| Url::parse(url).ok()) {
            let folder = url.path().trim_end_matches(|c| c != '/');
            fields.remove("url");
            fields.entry("domain").or_insert(url.host_str().into());
            fields.entry("path").or_insert(folder.into());
            fields.entry("secure").or_insert((url.scheme() == "https").into());
        }
        if let partition @ Value::Object(_) = &stored["partitionKey"] {
            fields.insert("partitionKey".to_owned(), partition["topLevelSite"].clone());
            fields.insert(CROSS_SITE.to_owned(), partition["hasCrossSiteAncestor"].clone());
        }
        let mut cookie: Self = serde_json::from_value(fields.into()).map_err(|error| {
            format!("the cookie {}: {error}", quote(stored["name"].as_str().unwrap_or_default()))
        })?;
        cookie.path.get_or_insert_with(|| "/".to_owned());
        Ok(cookie)
    }

    /// Nothing for a cookie of an opaque partition, which no later browser could be given.
    pub(super) fn from_browser(reported: &Value) -> Option<Self> {
        let cookie = Self::parse(reported).ok().filter(|_| reported["partitionKeyOpaque"] != true);
        cookie.map(|cookie| Self { other: Map::new(), ..cookie })
    }

    pub(super) fn for_browser(&self) -> Value {
        let mut cookie = json!({ "name": self.name, "value": self.value, "domain": self.domain,
            "path": self.path, "httpOnly": self.http_only, "secure": self.secure });
        if self.expires >= 0.0 {
            cookie["expires"] = self.expires.into();
        }
        // Firefox and WebKit report such cookies, which Chromium would drop without a word.
        if self.secure || self.same_site != "None" {
            cookie["sameSite"] = self.same_site.as_str().into();
        }
        if let Some((site, cross_site)) = self.partition() {
            cookie["partitionKey"] =
                json!({ "topLevelSite": site, "hasCrossSiteAncestor": cross_site });
        }
        cookie
    }

    pub(super) fn has_expired(&self) -> bool {
        (0.0..UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()).contains(&self.expires)
    }

    pub(super) fn key(&self) -> Key {
        let path = self.path.clone().unwrap_or_default();
        (self.domain.to_ascii_lowercase(), path, self.name.clone(), self.partition())
    }

    fn partition(&self) -> Option<(String, bool)> {
        let site = self.partition_key.clone().filter(|site| !site.is_empty());
        site.map(|site| (site, self.cross_site.unwrap_or(true)))
    }
}

/// Names the cookie, and never gives its value.
impl fmt::Display for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the cookie {} of {}", quote(&self.name), quote(&self.domain))
    }
}
