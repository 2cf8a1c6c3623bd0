//! JSON-RPC batches through `axsnap mcp`. Most cases are those of the JSON-RPC specification.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id.into(), "method": method, "params": params })
}

fn notification(name: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": format!("notifications/{name}"), "params": params })
}

/// Each answer's id and error code, sorted, since a batch's answers have no order.
fn summary(answers: &Value) -> Vec<String> {
    let answers = answers.as_array().unwrap_or_else(|| panic!("{answers} is no batch")).iter();
    let mut lines: Vec<_> =
        answers.map(|it| format!("{} {}", it["id"], it["error"]["code"])).collect();
    lines.sort();
    lines
}

#[test]
fn a_batch_is_answered_by_one_array() {
    // A browser that never answers, so that a call stays open until it is cancelled.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_axsnap"));
    command.args(["mcp", "--cdp", &silent.local_addr().unwrap().to_string()]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut say = |message: Value| writeln!(input, "{message}").unwrap();
    let mut hear = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let ping = |id: u32| request(id, "ping", json!({}));

    let client = json!({ "name": "test", "version": "0" });
    let hello =
        json!({ "protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": client });
    say(request(0, "initialize", hello));
    assert_eq!(hear()["result"]["protocolVersion"], "2025-03-26");

    // Notifications alone get no answer, so the next line answers the empty batch.
    say(json!([notification("initialized", json!({}))]));
    say(json!([]));
    assert_eq!(hear()["error"]["code"], -32600);
    say(json!([1, { "a": "b" }]));
    assert_eq!(summary(&hear()), ["null -32600", "null -32600"]);

    let (list, unknown) = (request("1", "tools/list", json!({})), request(2, "a/b", json!({})));
    say(json!([ping(1), list, notification("other", json!({})), unknown, ping(1), 7]));
    assert_eq!(summary(&hear()), ["\"1\" null", "1 -32600", "1 null", "2 -32601", "null -32600"]);

    let call = json!({ "name": "browser_navigate", "arguments": { "url": "about:blank" } });
    say(json!([ping(3), request(4, "tools/call", call)]));
    let _connection = silent.accept().unwrap();
    say(ping(5));
    assert_eq!(hear()["id"], 5);
    say(notification("cancelled", json!({ "requestId": 4 })));
    assert_eq!(summary(&hear()), ["3 null"]);

    say(json!([ping(6)]));
    drop(input);
    let rest: Vec<_> = lines.map(Result::unwrap).collect();
    assert_eq!(summary(&serde_json::from_str(rest.last().unwrap()).unwrap()), ["6 null"]);
    assert!(server.wait().unwrap().success());
}
