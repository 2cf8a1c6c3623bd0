//! The real command, whose server only copies between its stdio and two named pipes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

const BRIDGE: &str = "exec 3<&0; cat <&3 >heard & exec cat said";

pub struct Rig {
    pub folder: TempDir,
    proxy: Child,
    client_says: Option<ChildStdin>,
    client_hears: Receiver<String>,
    server_says: Option<File>,
    server_hears: Receiver<String>,
    last_id: u32,
}

pub fn lines_of(source: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    let mut source = BufReader::new(source).lines().map_while(Result::ok);
    thread::spawn(move || source.try_for_each(|line| sender.send(line)));
    lines
}

pub fn proxy_in(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_axsnap"));
    command.arg("proxy").current_dir(folder).env_remove("PLAYWRIGHT_MCP_OUTPUT_DIR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(File::create(folder.join("stderr")).unwrap());
    command
}

impl Rig {
    /// After the handshake with a server of this name.
    pub fn start(server: &str, options: &[&str]) -> Self {
        let mut rig = Self::connect(options);
        rig.request("initialize", json!({}));
        rig.serve(json!({"serverInfo": {"name": server}}));
        rig.response();
        rig
    }

    pub fn connect(options: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let made = Command::new("mkfifo").args(["heard", "said"]).current_dir(&folder).status();
        assert!(made.unwrap().success());
        let mut command = proxy_in(folder.path());
        let mut proxy = command.args(options).args(["--", "sh", "-c", BRIDGE]).spawn().unwrap();
        Self {
            client_says: proxy.stdin.take(),
            client_hears: lines_of(proxy.stdout.take().unwrap()),
            server_hears: lines_of(File::open(folder.path().join("heard")).unwrap()),
            server_says: Some(File::create(folder.path().join("said")).unwrap()),
            folder,
            proxy,
            last_id: 0,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn client_says(&mut self, line: impl ToString) {
        self.client_says.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn server_says(&mut self, line: impl ToString) {
        self.server_says.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn client_hears(&self) -> String {
        self.client_hears.recv_timeout(PATIENCE).unwrap()
    }

    pub fn server_hears(&self) -> String {
        self.server_hears.recv_timeout(PATIENCE).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> u32 {
        self.last_id += 1;
        let id = self.last_id;
        self.client_says(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        id
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> u32 {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn next_request(&self) -> Value {
        serde_json::from_str(&self.server_hears()).unwrap()
    }

    /// Answers the next request that reaches the server, and returns its parameters.
    pub fn serve(&mut self, result: Value) -> Value {
        let mut request = self.next_request();
        self.server_says(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
        request["params"].take()
    }

    /// The answer to the client's last request.
    pub fn response(&self) -> Value {
        let response: Value = serde_json::from_str(&self.client_hears()).unwrap();
        assert_eq!(response["id"], self.last_id, "{response}");
        response
    }

    pub fn reply(&self) -> String {
        self.response()["result"]["content"][0]["text"].as_str().unwrap().into()
    }

    /// What the client gets when the server answers a call with `text`.
    pub fn exchange(&mut self, tool: &str, arguments: Value, text: &str) -> String {
        self.call(tool, arguments);
        self.serve(said(text));
        self.reply()
    }

    pub fn end_server(&mut self) {
        self.server_says = None;
    }

    /// Ends both sides, and gives the proxy's exit status and standard error.
    pub fn finish(&mut self) -> (ExitStatus, String) {
        (self.client_says, self.server_says) = (None, None);
        (self.proxy.wait().unwrap(), fs::read_to_string(self.path("stderr")).unwrap())
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.finish();
    }
}

pub fn said(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

/// A basket in Playwright's YAML, long enough for a diff to be the smaller view.
pub fn basket(status: &str) -> String {
    let item =
        |n| format!("  - button \"Remove item number {n}\" [ref=e{}] [cursor=pointer]\n", n + 10);
    let items: String = (0..20).map(item).collect();
    format!(
        "- main [ref=e1]:\n{items}  - link \"Help\" [ref=e3]:\n    - /url: /help\n  - status [ref=e2]: {status}"
    )
}

/// Twelve sections, each over a budget of 600.
pub fn manual() -> String {
    let section = |n| {
        let lines: String = (0..100)
            .map(|line| format!("- paragraph: Step {line} of part{n} is done.\n"))
            .collect();
        format!("- heading \"Chapter {n}\" [level=2] [ref=e{n}]\n{lines}")
    };
    (1..=12).map(section).collect()
}

pub const HEADER: &str =
    "### Page\n- Page URL: http://shop.test/\n- Page Title: Shop\n### Snapshot\n";

pub fn playwright(yaml: &str) -> String {
    format!("{HEADER}```yaml\n{yaml}\n```")
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/peers").join(name))
        .unwrap()
}
