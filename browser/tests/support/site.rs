//! A loopback server for tests, and the rule that keeps their browser on this machine.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

pub const OFFLINE: &str =
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

pub fn cases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/cases")
}

/// Serves `fixtures/cases` and the pages that a test adds, on 127.0.0.1 and so on localhost.
///
/// On any path, `?delay=MILLISECONDS` answers late and `?redirect=URL` redirects.
#[derive(Clone)]
pub struct Site {
    port: u16,
    pages: Arc<Mutex<HashMap<String, String>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let site = Self { port, pages: Arc::default(), requests: Arc::default() };
        let server = site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.answer(stream));
            }
        });
        site
    }

    /// The address of a path, such as `stale-refs.html`.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// Serves `html` at `path`, and returns its address.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.pages.lock().unwrap().insert(path.to_owned(), html.to_owned());
        self.url(path)
    }

    /// Whether the path was asked for.
    pub fn was_asked(&self, path: &str) -> bool {
        self.requests.lock().unwrap().iter().any(|asked| asked == path)
    }

    fn answer(&self, mut stream: TcpStream) -> Option<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let target = head.first()?.split(' ').nth(1)?.strip_prefix('/')?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        self.requests.lock().unwrap().push(path.to_owned());

        if let Some(delay) = query.strip_prefix("delay=") {
            thread::sleep(Duration::from_millis(delay.parse().ok()?));
        }
        let page = self.pages.lock().unwrap().get(path).cloned();
        let page = page.or_else(|| fs::read_to_string(cases_folder().join(path)).ok());
        let (status, body) = match (query.strip_prefix("redirect="), page) {
            (Some(to), _) => (format!("302 Found\r\nLocation: {to}"), String::new()),
            (None, Some(page)) => ("200 OK".to_owned(), page),
            (None, None) => ("404 Not Found".to_owned(), "No such page".to_owned()),
        };
        let kind = match path.rsplit('.').next() {
            Some("js") => "text/javascript",
            Some("pdf") => "application/pdf",
            Some("css") => "text/css",
            _ => "text/html",
        };
        let reply = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(reply.as_bytes()).ok()
    }
}
