//! A stand-in for a model's endpoint, on loopback.

use std::collections::HashMap;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::support::Folder;

pub const KEY: &str = "a-made-up-key";

pub struct Received {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub enum Move {
    /// Calls of tools, with their arguments as the model writes them.
    Call(Vec<(&'static str, String)>),
    Say(String),
    /// Text that ran into the limit on output.
    Ramble,
    /// A status, the seconds to ask the client to wait, and the `error` object.
    Refuse(u16, &'static str, Value),
}

pub fn call(tool: &'static str, arguments: Value) -> Move {
    Move::Call(vec![(tool, arguments.to_string())])
}

pub struct ScriptedModel {
    server: Arc<Server>,
    received: Arc<Mutex<Vec<Received>>>,
    pub folder: Folder,
}

impl ScriptedModel {
    /// `script` is given the number of the request and its last message, as JSON text.
    pub fn start(mut script: impl FnMut(usize, &str) -> Move + Send + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let received = Arc::new(Mutex::new(Vec::new()));
        let (requests, log) = (Arc::clone(&server), Arc::clone(&received));
        thread::spawn(move || {
            for (number, mut request) in requests.incoming_requests().enumerate() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let messages = body.get("messages").unwrap_or(&body["input"]);
                let last = messages.as_array().unwrap().last().unwrap().to_string();
                let path = request.url().to_owned();
                let response = respond(&path, number, script(number, &last));
                let pair =
                    |it: &Header| (it.field.to_string().to_lowercase(), it.value.to_string());
                let headers = request.headers().iter().map(pair).collect();
                log.lock().unwrap().push(Received { path, headers, body });
                request.respond(response).unwrap();
            }
        });
        Self { server, received, folder: Folder::with(&[]) }
    }

    /// The runner, pointed at this server alone.
    pub fn runner(&self, words: &str) -> Command {
        let endpoint = format!("http://{}/v1", self.server.server_addr());
        let words = format!("tasks --out . --model scripted --endpoint {endpoint} {words}");
        let mut command = self.folder.runner(&words);
        command.env("AXSNAP_MODEL_KEY", KEY);
        command
    }

    pub fn received(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// Every turn takes 100 fresh, 1,000 cached and 10 output tokens, in each API's own terms.
fn respond(path: &str, number: usize, next: Move) -> Response<std::io::Cursor<Vec<u8>>> {
    let (text, calls, reasons) = match next {
        Move::Refuse(status, seconds, error) => {
            return Response::from_string(json!({ "error": error }).to_string())
                .with_status_code(status)
                .with_header(Header::from_bytes("retry-after", seconds).unwrap());
        }
        Move::Call(calls) => ("Next.".to_owned(), calls, ["tool_use", "tool_calls"]),
        Move::Say(text) => (text, Vec::new(), ["end_turn", "stop"]),
        Move::Ramble => ("ANSWER: Well".to_owned(), Vec::new(), ["max_tokens", "length"]),
    };
    let calls =
        calls.into_iter().enumerate().map(|(index, call)| (format!("c{number}-{index}"), call));
    let body = if path.ends_with("/messages") {
        let mut content = vec![
            json!({ "type": "thinking", "thinking": "Hm.", "signature": "signed" }),
            json!({ "type": "text", "text": text }),
        ];
        content.extend(calls.map(|(id, (name, arguments))| {
            let input: Value = serde_json::from_str(&arguments).unwrap();
            json!({ "type": "tool_use", "id": id, "name": name, "input": input })
        }));
        let usage = json!({
            "input_tokens": 30, "cache_creation_input_tokens": 70,
            "cache_read_input_tokens": 1000, "output_tokens": 10,
        });
        json!({ "role": "assistant", "content": content, "stop_reason": reasons[0], "usage": usage })
    } else if path.ends_with("/responses") {
        let mut output = vec![
            json!({ "type": "reasoning", "encrypted_content": "sealed" }),
            json!({ "type": "message", "content": [{ "type": "output_text", "text": text }] }),
        ];
        output.extend(calls.map(|(id, (name, arguments))| {
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments })
        }));
        let usage = json!({
            "input_tokens": 1100, "input_tokens_details": { "cached_tokens": 1000 },
            "output_tokens": if reasons[1] == "length" { 50_000 } else { 10 },
        });
        json!({ "output": output, "usage": usage })
    } else {
        let calls = Value::from_iter(calls.map(|(id, (name, arguments))| {
            json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } })
        }));
        let message = json!({ "role": "assistant", "content": text, "tool_calls": calls });
        let usage = json!({
            "prompt_tokens": 1100, "prompt_tokens_details": { "cached_tokens": 1000 },
            "completion_tokens": 10,
        });
        json!({ "choices": [{ "message": message, "finish_reason": reasons[1] }], "usage": usage })
    };
    Response::from_string(body.to_string())
}
