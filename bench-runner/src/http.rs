//! A web server on loopback, for the pages under test.

use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use serde_json::Value;
use url::form_urlencoded;

/// Serves on a free port of 127.0.0.1 until dropped.
pub struct Server {
    listener: Arc<tiny_http::Server>,
}

impl Server {
    /// Each request gets a thread, so a handler may sleep.
    pub fn start(handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Result<Self> {
        let listen = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let socket = std::net::TcpListener::bind("127.0.0.1:0")?;
            // Headers and body are written apart; Nagle's algorithm would add 40 ms between them.
            socket2::SockRef::from(&socket).set_tcp_nodelay(true)?;
            tiny_http::Server::from_listener(socket, None)
        };
        let listener =
            Arc::new(listen().map_err(|error| anyhow!("cannot listen on loopback: {error}"))?);
        let (incoming, handler) = (Arc::clone(&listener), Arc::new(handler));
        thread::spawn(move || {
            for mut exchange in incoming.incoming_requests() {
                let handler = Arc::clone(&handler);
                thread::spawn(move || {
                    let response = handler(&Request::read(&mut exchange));
                    // Browsers hang up on requests that they no longer need.
                    let _ = exchange.respond(response.0);
                });
            }
        });
        Ok(Self { listener })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.listener.server_addr())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

pub struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    pub body: String,
    query: String,
    headers: Vec<tiny_http::Header>,
}

impl Request {
    fn read(exchange: &mut tiny_http::Request) -> Self {
        let body = std::io::read_to_string(exchange.as_reader()).unwrap_or_default();
        let (path, query) = exchange.url().split_once('?').unwrap_or((exchange.url(), ""));
        Self {
            method: exchange.method().to_string(),
            path: path.to_owned(),
            body,
            query: query.to_owned(),
            headers: exchange.headers().to_vec(),
        }
    }

    pub fn query(&self, name: &str) -> Option<String> {
        parameter(&self.query, name)
    }

    /// A field of a posted form.
    pub fn form(&self, name: &str) -> Option<String> {
        parameter(&self.body, name)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter();
        let header =
            headers.find(|header| header.field.as_str().as_str().eq_ignore_ascii_case(name));
        Some(header?.value.as_str())
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        let mut cookies = self.header("cookie")?.split(';');
        cookies.find_map(|pair| Some(pair.trim().strip_prefix(name)?.strip_prefix('=')?.to_owned()))
    }
}

fn parameter(encoded: &str, name: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(encoded.as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

pub struct Response(tiny_http::Response<std::io::Cursor<Vec<u8>>>);

impl Response {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self(tiny_http::Response::from_data(body))
            .header("Content-Type", content_type)
            .header("Cache-Control", "no-store")
    }

    pub fn html(page: impl Into<Vec<u8>>) -> Self {
        Self::new("text/html; charset=utf-8", page)
    }

    pub fn json(value: &Value) -> Self {
        Self::new("application/json", value.to_string())
    }

    pub fn redirect(location: &str) -> Self {
        Self::html("").status(303).header("Location", location)
    }

    pub fn not_found() -> Self {
        Self::html("<!doctype html><title>Not found</title><h1>Not found</h1>").status(404)
    }

    pub fn status(self, code: u16) -> Self {
        Self(self.0.with_status_code(code))
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        match tiny_http::Header::from_bytes(name, value) {
            Ok(header) => Self(self.0.with_header(header)),
            Err(()) => Self::html("A header was not ASCII").status(500),
        }
    }
}
