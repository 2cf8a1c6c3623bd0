//! The pages of a run: the built-in site, a folder of saved pages, and addresses.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use tempfile::TempDir;
use url::Url;

use super::results::Page;
use crate::http::{Response, Server};
use crate::output::files_in;
use crate::site;

pub struct Pages {
    pub list: Vec<Page>,
    /// Whether every page is on this machine.
    pub offline: bool,
    site: Server,
    _folder: Option<(Server, TempDir)>,
}

impl Pages {
    /// `only` narrows the list to those names, unless it is empty.
    pub fn serve(folder: Option<&Path>, urls: &[Url], only: &[String]) -> Result<Self> {
        let site = Server::start(site::respond)?;
        let built_in = |(name, path): (&str, &str)| Page { name: name.into(), url: site.url(path) };
        let mut list = Vec::from(site::PAGES.map(built_in));
        let folder = folder.map(|folder| serve_folder(folder, &mut list)).transpose()?;
        for url in urls {
            let is_web = matches!(url.scheme(), "http" | "https");
            ensure!(is_web, "{url} is not an http or https address");
            let name = &url[url::Position::BeforeHost..url::Position::AfterPath];
            add(&mut list, name.trim_end_matches('/'), url.to_string());
        }
        let known: Vec<&str> = list.iter().map(|page| page.name.as_str()).collect();
        if let Some(unknown) = only.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("there is no page {unknown:?}: choose from {}", known.join(", "));
        }
        list.retain(|page| only.is_empty() || only.contains(&page.name));
        let is_local = |url: &Url| matches!(url.host_str(), Some("localhost" | "127.0.0.1"));
        Ok(Self { list, offline: urls.iter().all(is_local), site, _folder: folder })
    }

    /// The address of a built-in page, whether or not it is on the list.
    pub fn built_in(&self, name: &str) -> Result<String> {
        let page = site::PAGES.iter().find(|(known, _)| *known == name);
        Ok(self.site.url(page.with_context(|| format!("the site has no page {name}"))?.1))
    }
}

/// Results are keyed by name, so a repeated one gets a number.
fn add(list: &mut Vec<Page>, wanted: &str, url: String) {
    let (mut name, mut number) = (wanted.to_owned(), 2);
    while list.iter().any(|page| page.name == name) {
        (name, number) = (format!("{wanted}-{number}"), number + 1);
    }
    list.push(Page { name, url });
}

/// Lists the folder's pages, and serves its HTML with the styles, scripts and images beside them.
/// Packed archives are unpacked into the scratch folder that it returns.
fn serve_folder(folder: &Path, list: &mut Vec<Page>) -> Result<(Server, TempDir)> {
    let root =
        folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
    let files = files_in(&root, &[".html", ".htm", ".mhtml", ".mhtml.gz"])?;
    let server = Server::start(move |request| {
        serve_file(&root, &request.path).unwrap_or_else(|| site::missing(request))
    })?;
    let scratch = TempDir::new()?;
    for mut file in files {
        if file.extension().is_some_and(|ending| ending == "gz") {
            file = unpack(&file, scratch.path())
                .with_context(|| format!("cannot unpack {}", file.display()))?;
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut url = Url::parse(&server.url("/"))?;
        url.set_path(&name.replace('%', "%25"));
        if name.ends_with(".mhtml") {
            url = Url::from_file_path(&file).ok().context("the folder has no file address")?;
        }
        add(list, &file.file_stem().unwrap_or_default().to_string_lossy(), url.into());
    }
    Ok((server, scratch))
}

fn unpack(packed: &Path, folder: &Path) -> io::Result<PathBuf> {
    let file = folder.join(packed.file_stem().unwrap_or_default());
    io::copy(&mut MultiGzDecoder::new(File::open(packed)?), &mut File::create(&file)?)?;
    Ok(file)
}

fn serve_file(root: &Path, path: &str) -> Option<Response> {
    let relative = percent_encoding::percent_decode_str(&path[1..]).decode_utf8_lossy();
    let file = root.join(&*relative).canonicalize().ok().filter(|file| file.starts_with(root))?;
    let kind = match file.extension().and_then(|ending| ending.to_str()) {
        Some("html" | "htm") => "text/html",
        Some("css") => "text/css",
        Some("js" | "mjs") => "text/javascript",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let body = fs::read(&file).ok()?;
    // Saving a page often turns it into UTF-8 and leaves its old declaration in place.
    let charset = if str::from_utf8(&body).is_ok() { "; charset=utf-8" } else { "" };
    Some(Response::new(&format!("{kind}{charset}"), body))
}
