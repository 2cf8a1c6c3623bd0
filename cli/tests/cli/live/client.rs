//! A bare MCP client for `axsnap mcp`, and ways to read its replies.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::site::{OFFLINE, Site};

/// The command, with its temporary files and sockets kept inside `scratch`.
pub fn axsnap(scratch: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_axsnap"));
    command.env("TMPDIR", scratch).env("XDG_RUNTIME_DIR", scratch).env_remove("AXSNAP_NAME");
    command
}

/// What lies in `scratch`, but for the folder that the desktop's settings library keeps there.
pub fn entries(scratch: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(scratch).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| !path.ends_with("dconf")).collect()
}

pub fn offline() -> String {
    format!("--browser-arg={OFFLINE}")
}

pub struct Mcp {
    pub site: Site,
    pub process: Child,
    pub scratch: TempDir,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

impl Mcp {
    pub fn start() -> Self {
        Self::with(Site::start(), &[])
    }

    pub fn with(site: Site, options: &[&str]) -> Self {
        Self::in_environment(site, options, &[])
    }

    pub fn in_environment(site: Site, options: &[&str], variables: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = axsnap(scratch.path());
        command.envs(variables.iter().copied());
        command.arg("mcp").args(options);
        if !options.contains(&"--cdp") {
            command.arg(offline());
        }
        if !options.contains(&"--timeout") {
            // Patient enough for a loaded machine.
            command.args(["--timeout", "120"]);
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut mcp = Self { site, process, scratch, output, last_id: 0 };
        let client = json!({ "name": "test", "version": "0" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        let id = mcp.request("initialize", hello);
        mcp.result(id);
        mcp.notify("notifications/initialized", json!({}));
        mcp
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    fn write(&mut self, message: Value) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn result(&mut self, id: u64) -> Value {
        let mut messages = (&mut self.output)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["id"] == id).expect("the server ended")["result"].take()
    }

    /// Starts a call without waiting for its reply.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.request(
            "tools/call",
            json!({ "name": format!("browser_{tool}"), "arguments": arguments }),
        )
    }

    pub fn finish(&mut self, id: u64) -> Result<String, String> {
        let result = self.result(id);
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        println!("--- call {id}\n{text}");
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        let id = self.begin(tool, arguments);
        self.finish(id).unwrap()
    }

    #[track_caller]
    pub fn fail(&mut self, tool: &str, arguments: Value) -> String {
        let id = self.begin(tool, arguments);
        self.finish(id).unwrap_err()
    }

    #[track_caller]
    pub fn visit(&mut self, path: &str) -> String {
        self.call("navigate", json!({ "url": self.site.url(path) }))
    }

    /// Serves a page of this markup and goes to it.
    #[track_caller]
    pub fn show(&mut self, html: &str) -> String {
        let url =
            self.site.page(&format!("page-{}", self.last_id), &format!("<!doctype html>{html}"));
        self.call("navigate", json!({ "url": url }))
    }

    #[track_caller]
    pub fn snapshot(&mut self) -> String {
        self.call("snapshot", json!({}))
    }

    #[track_caller]
    pub fn click(&mut self, view: &str, name: &str) -> String {
        self.call("click", at(view, name))
    }

    #[track_caller]
    pub fn fill(&mut self, view: &str, name: &str, value: &str) -> String {
        self.call("fill", fields(view, &[(name, value)]))
    }

    /// Hangs up, as a client does at its end.
    pub fn stop(&mut self) -> bool {
        self.process.stdin = None;
        self.process.wait().is_ok_and(|status| status.success())
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The first ref after this text in a view.
#[track_caller]
pub fn reference(view: &str, name: &str) -> String {
    let found =
        view.split_once(name).and_then(|(_, after)| after.split_once("(e")?.1.split_once(')'));
    format!("e{}", found.unwrap_or_else(|| panic!("no ref after {name:?} in:\n{view}")).0)
}

#[track_caller]
pub fn at(view: &str, name: &str) -> Value {
    json!({ "ref": reference(view, name) })
}

pub fn fields(view: &str, values: &[(&str, &str)]) -> Value {
    let field =
        |(name, value): &(&str, &str)| json!({ "ref": reference(view, name), "value": value });
    json!({ "fields": values.iter().map(field).collect::<Vec<_>>() })
}

/// The arguments with one more.
pub fn and(mut arguments: Value, name: &str, value: impl Into<Value>) -> Value {
    arguments[name] = value.into();
    arguments
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

pub fn tokens(text: &str) -> usize {
    axsnap::count_tokens(text, axsnap::Encoding::O200k).unwrap()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
