//! Records the CDP exchanges that the engine's own tests replay without a browser.
//!
//! `AXSNAP_RECORD=1` writes them to `fixtures/exchanges`. Otherwise this checks that Chromium still
//! leads the reader through the same calls as it did then.

use std::path::Path;

use axsnap::{PageReader, ReaderOptions};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::host::Host;

/// A name, a page, and the script that runs before each read after the first.
const SCENES: &[(&str, &str, &[&str])] = &[
    (
        "edits",
        "<h1>Shop</h1><p id=a>Empty basket</p><div onclick=0 style='margin-top: 3000px'>Pay</div>\
         <div id=b hidden></div><script>b.innerHTML = '<i></i>'.repeat(600)</script>",
        &["0", "a.firstChild.data = 'One kettle'", "scrollTo(0, 1e6)"],
    ),
    (
        "frames",
        "<p>Outer</p><iframe id=a srcdoc='<button>Inner</button>'></iframe>",
        &["a.remove()"],
    ),
];

/// One line for each request, with its answer.
async fn record(host: &Host, reader: &mut PageReader, read: usize, lines: &mut Vec<Value>) {
    reader.start();
    for round in 0.. {
        let batch = reader.requests();
        if batch.is_empty() {
            break;
        }
        let calls = batch.iter().map(|it| host.tab.call(it.method, it.params.clone()));
        for (request, reply) in batch.iter().zip(join_all(calls).await) {
            let failure = |error| json!({ "error": { "message": format!("{error}") } });
            let reply = reply.unwrap_or_else(|error| failure(error).to_string().into_bytes());
            reader.reply(request.id, &reply);
            let mut params = request.params.clone();
            // The watcher's source is long, and no reply depends on its spelling.
            params.as_object_mut().unwrap().remove("expression");
            let reply: Value = serde_json::from_slice(&reply).unwrap();
            let call = json!({ "method": request.method, "params": params });
            lines.push(json!({ "read": read, "round": round, "call": call, "reply": reply }));
        }
    }
    reader.finish().unwrap();
}

#[tokio::test]
async fn the_recorded_exchanges_are_still_true() {
    let mut host = Host::start().await;
    for (name, html, scripts) in SCENES {
        host.open(html).await;
        let (mut reader, mut lines) = (PageReader::new(ReaderOptions::default()), Vec::new());
        for (read, script) in ["0"].iter().chain(*scripts).enumerate() {
            host.run(script).await;
            host.settle().await;
            record(&host, &mut reader, read, &mut lines).await;
        }
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/exchanges");
        let file = folder.join(format!("{name}.jsonl"));
        if std::env::var_os("AXSNAP_RECORD").is_some() {
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            std::fs::write(&file, text).unwrap();
        }
        let step = |line: &Value| format!("{} {}", line["read"], line["call"]["method"]);
        let stored = std::fs::read_to_string(&file).unwrap();
        let stored = stored.lines().map(|line| step(&serde_json::from_str(line).unwrap()));
        assert_eq!(Vec::from_iter(lines.iter().map(step)), Vec::from_iter(stored), "{name}");
    }
}
