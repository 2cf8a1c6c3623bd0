//! The pages of a run: the built-in site, a folder of saved pages, and addresses.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use url::{Host, Url};

use super::results::Page;
use crate::http::{Response, Server};
use crate::site;

pub struct Pages {
    pub list: Vec<Page>,
    /// Whether every page is on this machine.
    pub offline: bool,
    site: Server,
    _folder: Option<Server>,
}

impl Pages {
    /// `only` narrows the list to those names, unless it is empty.
    pub fn serve(folder: Option<&Path>, urls: &[Url], only: &[String]) -> Result<Self> {
        let site = Server::start(site::respond)?;
        let built_in = |(name, path): &(&str, &str)| Page {
            name: (*name).to_owned(),
            url: site.url(path),
            built_in: true,
        };
        let mut list: Vec<Page> = site::PAGES.iter().map(built_in).collect();
        let folder = folder.map(|folder| serve_folder(folder, &mut list)).transpose()?;
        for url in urls {
            ensure!(
                matches!(url.scheme(), "http" | "https"),
                "{url} is not an http or https address"
            );
            let name = &url[url::Position::BeforeHost..url::Position::AfterPath];
            add(&mut list, name.trim_end_matches('/'), url.to_string());
        }
        if let Some(unknown) = only.iter().find(|name| list.iter().all(|page| page.name != **name))
        {
            let known: Vec<&str> = list.iter().map(|page| page.name.as_str()).collect();
            bail!("there is no page {unknown:?}: choose from {}", known.join(", "));
        }
        list.retain(|page| only.is_empty() || only.contains(&page.name));
        Ok(Self { list, offline: urls.iter().all(is_local), site, _folder: folder })
    }

    pub fn has_archives(&self) -> bool {
        self.list.iter().any(Page::is_archive)
    }

    /// The address of a built-in page, whether or not it is on the list.
    pub fn built_in(&self, name: &str) -> Result<String> {
        let page = site::PAGES.iter().find(|(known, _)| *known == name);
        Ok(self.site.url(page.with_context(|| format!("the site has no page {name}"))?.1))
    }
}

fn is_local(url: &Url) -> bool {
    matches!(
        url.host(),
        Some(Host::Domain("localhost") | Host::Ipv4(std::net::Ipv4Addr::LOCALHOST))
    )
}

/// Results are keyed by name, so a repeated one gets a number.
fn add(list: &mut Vec<Page>, wanted: &str, url: String) {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if list.iter().all(|page| page.name != name) {
            break;
        }
        name = format!("{wanted}-{number}");
    }
    list.push(Page { name, url, built_in: false });
}

/// Lists the folder's pages, and serves its HTML with the styles, scripts and images beside them.
fn serve_folder(folder: &Path, list: &mut Vec<Page>) -> Result<Server> {
    let root =
        folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
    let files = crate::output::files_in(&root, &[".html", ".htm", Page::ARCHIVE])?;
    let types: HashMap<&str, &str> = HashMap::from([
        ("html", "text/html"),
        ("htm", "text/html"),
        ("css", "text/css"),
        ("js", "text/javascript"),
        ("mjs", "text/javascript"),
        ("svg", "image/svg+xml"),
    ]);
    let server = Server::start(move |request| {
        let relative = percent_encoding::percent_decode_str(&request.path[1..]).decode_utf8_lossy();
        let path = root.join(&*relative).canonicalize().ok().filter(|path| path.starts_with(&root));
        let Some((body, path)) = path.and_then(|path| Some((fs::read(&path).ok()?, path))) else {
            return site::missing(request);
        };
        let kind = path.extension().and_then(|extension| types.get(extension.to_str()?));
        // Saving a page often turns it into UTF-8 and leaves its old declaration in place.
        let charset = if std::str::from_utf8(&body).is_ok() { "; charset=utf-8" } else { "" };
        Response::new(&format!("{}{charset}", kind.unwrap_or(&"application/octet-stream")), body)
    })?;
    for file in files {
        let text = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let mut url = Url::parse(&server.url("/"))?;
        url.set_path(&text(file.file_name()).replace('%', "%25"));
        if text(file.file_name()).ends_with(Page::ARCHIVE) {
            url = Url::from_file_path(&file).ok().context("the folder has no file address")?;
        }
        add(list, &text(file.file_stem()), url.into());
    }
    Ok(server)
}
