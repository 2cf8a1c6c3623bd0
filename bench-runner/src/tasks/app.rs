//! The web application behind one run of a task, and the answer that it guards.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result};

use super::layout;
use crate::http::{Request, Response, Server};
use crate::install::Package;

/// The last version of React that ships files which a page can load without a bundler.
pub const REACT_VERSION: &str = "18.3.1";

/// A regular expression for what [`random_code`] gives.
pub const CODE: &str = r"[A-Z]{2}-\d{6}";

/// One of 576 million codes, such as `KQ-482913`.
pub fn random_code() -> String {
    const LETTERS: &[u8] = b"ABCDEFGHJKLMNPQRSTUVWXYZ";
    let letter = || char::from(LETTERS[fastrand::usize(..LETTERS.len())]);
    format!("{}{}-{:06}", letter(), letter(), fastrand::u32(..1_000_000))
}

/// What a run must find. An application can read it only by releasing it.
pub struct Answer {
    text: String,
    released: AtomicBool,
}

impl Answer {
    /// Gives the answer to put in a response, and notes that it has left the server.
    pub fn release(&self) -> &str {
        self.released.store(true, Ordering::Relaxed);
        &self.text
    }
}

type Respond = dyn FnMut(&Request, &Answer) -> Option<Response> + Send;

/// A fresh answer, and the routes that guard it.
pub struct App {
    answer: String,
    session: Option<String>,
    respond: Box<Respond>,
}

impl App {
    /// `respond` gives `None` for an address that it does not know.
    pub fn new(
        answer: String,
        respond: impl FnMut(&Request, &Answer) -> Option<Response> + Send + 'static,
    ) -> Self {
        Self { answer, session: None, respond: Box::new(respond) }
    }

    /// Names the session cookie of a user who signed in earlier: the browser starts with it.
    pub fn with_saved_session(self, session: String) -> Self {
        Self { session: Some(session), ..self }
    }

    /// Serves the application on loopback until the result is dropped.
    pub fn serve(self) -> Result<Site> {
        let answer = Arc::new(Answer { text: self.answer, released: AtomicBool::new(false) });
        let guarded = Arc::clone(&answer);
        let respond = Mutex::new(self.respond);
        let server = Server::start(move |request: &Request| {
            asset(&request.path).unwrap_or_else(|| {
                let mut respond = respond.lock().unwrap_or_else(PoisonError::into_inner);
                respond(request, &guarded).unwrap_or_else(Response::not_found)
            })
        })?;
        Ok(Site { server, answer, saved_session: self.session })
    }
}

/// An application that is being served.
pub struct Site {
    server: Server,
    answer: Arc<Answer>,
    pub saved_session: Option<String>,
}

impl Site {
    pub fn url(&self, path: &str) -> String {
        self.server.url(path)
    }

    pub fn expected(&self) -> &str {
        &self.answer.text
    }

    pub fn has_released(&self) -> bool {
        self.answer.released.load(Ordering::Relaxed)
    }

    /// Whether `given` is the answer, letter case and punctuation aside, and was earned.
    pub fn accepts(&self, given: &str) -> bool {
        let essence = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        self.has_released() && essence(given) == essence(self.expected())
    }
}

static REACT: OnceLock<Vec<u8>> = OnceLock::new();

/// Installs React if need be. Pages that use it work from then on.
pub fn load_react() -> Result<()> {
    let mut bundle = Vec::new();
    for name in ["react", "react-dom"] {
        let folder: PathBuf = Package { name, version: REACT_VERSION }.install()?;
        let file = folder.join(format!("umd/{name}.production.min.js"));
        bundle.extend(std::fs::read(&file).with_context(|| format!("reading {}", file.display()))?);
    }
    REACT.get_or_init(|| bundle);
    Ok(())
}

fn asset(path: &str) -> Option<Response> {
    let script = match path.strip_prefix("/static/") {
        Some("react.js") => REACT.get()?.as_slice(),
        Some(name) => layout::script_source(name.strip_suffix(".js")?)?.as_bytes(),
        // A missing icon is a console error, which some tools would add to their replies.
        None if path == "/favicon.ico" => return Some(Response::html("").status(204)),
        None => return None,
    };
    Some(Response::new("text/javascript", script.to_vec()))
}

/// The method and path of a request, to match on.
pub fn route(request: &Request) -> (&str, &str) {
    (&request.method, &request.path)
}
