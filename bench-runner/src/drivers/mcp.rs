//! A plain MCP client over stdio. Unlike a typed client, it keeps every field that a server sends.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use super::{Connection, Definitions, Reply, Request, Setup, Workspace};
use crate::runtime;

const CLOSING_TIME: Duration = Duration::from_secs(20);

pub struct McpServer {
    process: Child,
    messages: Lines<BufReader<ChildStdout>>,
    log: PathBuf,
    last_id: u64,
    timeout: Duration,
}

impl McpServer {
    pub fn start(
        command: Command,
        workspace: &Workspace,
        setup: &Setup,
    ) -> Result<Box<dyn Connection>> {
        let log = workspace.path().join("stderr.log");
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        // Its own group keeps Ctrl-C from it: the runner closes it in good order.
        command.process_group(0).kill_on_drop(true);
        let mut process = runtime::block_on(async { command.spawn() })?;
        let messages = BufReader::new(process.stdout.take().context("no output")?).lines();
        let mut server = Self { process, messages, log, last_id: 0, timeout: setup.timeout };

        let client = json!({"name": "bench-runner", "version": env!("CARGO_PKG_VERSION")});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        server.result("initialize", hello)?;
        let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        runtime::within(setup.timeout, server.send(ready))?;
        Ok(Box::new(server))
    }

    async fn send(&mut self, message: Value) -> Result<()> {
        let input = self.process.stdin.as_mut().context("the server is closed")?;
        Ok(input.write_all(format!("{message}\n").as_bytes()).await?)
    }

    /// The server's whole answer: a result or an error.
    fn exchange(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        let answer = runtime::within(self.timeout, async {
            self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
                .await?;
            while let Some(line) = self.messages.next_line().await? {
                let message: Value =
                    serde_json::from_str(&line).context("the reply is not JSON")?;
                match (message.get("method"), message.get("id")) {
                    (None, Some(answered)) if answered == id => return Ok(message),
                    // With no capabilities declared, the only request that a server may send is ping.
                    (Some(_), Some(asked)) => {
                        self.send(json!({"jsonrpc": "2.0", "id": asked, "result": {}})).await?;
                    }
                    _ => {}
                }
            }
            let log = fs::read_to_string(&self.log).unwrap_or_default();
            bail!("the server exited: {}", log.trim())
        });
        answer.with_context(|| format!("no answer to {method}"))
    }

    fn result(&mut self, method: &str, params: Value) -> Result<Value> {
        let mut answer = self.exchange(method, params)?;
        ensure!(answer.get("error").is_none(), "{method} failed: {}", answer["error"]);
        Ok(answer["result"].take())
    }
}

impl Connection for McpServer {
    fn call(&mut self, request: &Request) -> Result<Reply> {
        let Request::Tool { name, arguments } = request else {
            bail!("an MCP server takes no shell commands");
        };
        let answer = self.exchange("tools/call", json!({"name": name, "arguments": arguments}))?;
        if let Some(message) = answer["error"]["message"].as_str() {
            return Ok(Reply::error(&message));
        }
        let parts = answer["result"]["content"].as_array().context("the result has no content")?;
        let texts: Vec<&str> = parts.iter().filter_map(|part| part["text"].as_str()).collect();
        let images = parts.iter().filter_map(|part| part["data"].as_str());
        Ok(Reply {
            text: texts.join("\n"),
            images: images.map(|data| BASE64_STANDARD.decode(data)).collect::<Result<_, _>>()?,
            is_error: answer["result"]["isError"] == true,
        })
    }

    fn definitions(&mut self) -> Result<Definitions> {
        let mut list = self.result("tools/list", json!({}))?;
        ensure!(list["nextCursor"].is_null(), "the server lists its tools in several pages");
        Ok(Definitions::Tools(serde_json::from_value(list["tools"].take())?))
    }
}

impl Drop for McpServer {
    fn drop(&mut self) {
        // A server closes its browser and exits when its input ends. One that does not is killed.
        drop(self.process.stdin.take());
        let _ = runtime::within(CLOSING_TIME, async { Ok(self.process.wait().await?) });
    }
}
