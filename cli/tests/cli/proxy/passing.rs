//! Everything but snapshots passes unchanged.

use serde_json::json;

use super::rig::{Rig, basket, playwright, said};

#[test]
fn messages_pass_byte_for_byte_in_both_directions() {
    let mut rig = Rig::start("Playwright", &[]);
    let either_way = [
        // The two sides number their requests independently.
        r#"{"method":"roots/list","jsonrpc":"2.0","id":0}"#,
        r#"{ "jsonrpc": "2.0", "id": "é", "method": "later/method", "params": {"n": 1.0e400} }"#,
        r#"{"jsonrpc":"2.0","id":0,"result":{"roots":[],"z":"\ud83d","a":18446744073709551617}}"#,
        r#"{"jsonrpc":"2.0","id":"é","error":{"code":-32601,"message":"no","data":[]}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}"#,
        r#"[{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}]"#,
    ];
    for line in either_way {
        rig.client_says(line);
        assert_eq!(rig.server_hears(), line);
        rig.server_says(line);
        assert_eq!(rig.client_hears(), line);
    }
}

#[test]
fn a_message_of_50_megabytes_passes() {
    let mut rig = Rig::start("Playwright", &[]);
    let id = rig.call("browser_take_screenshot", json!({}));
    rig.server_hears();
    let image = format!(r#"{{"type":"image","data":"{}"}}"#, "A".repeat(50_000_000));
    let line = format!(r#"{{"result":{{"content":[{image}]}},"jsonrpc":"2.0","id":{id}}}"#);
    rig.server_says(&line);
    assert!(rig.client_hears() == line);
}

#[test]
fn the_added_tool_joins_the_last_page_of_tools() {
    let mut rig = Rig::start("Playwright", &[]);
    let first = json!({"tools": [{"name": "a"}], "nextCursor": "2"});
    rig.request("tools/list", json!({}));
    rig.serve(first.clone());
    assert_eq!(rig.response()["result"], first);
    rig.request("tools/list", json!({"cursor": "2"}));
    assert_eq!(
        rig.serve(json!({"tools": [{"name": "b", "annotations": {}}]})),
        json!({"cursor": "2"})
    );
    let tools = &rig.response()["result"]["tools"];
    assert_eq!(tools[0], json!({"name": "b", "annotations": {}}));
    assert_eq!(tools[1]["name"], "snapshot_detail");
}

#[test]
fn all_around_a_snapshot_stays() {
    let mut rig = Rig::start("Playwright", &[]);
    let image = json!({"type": "image", "data": "AAAA", "mimeType": "image/png"});
    let text = format!(
        "### Error\nSlow\n{}\n### Events\n- Downloaded a.pdf",
        playwright(&basket("Empty"))
    );
    let part = json!({"type": "text", "text": text, "annotations": {"priority": 1}});
    rig.call("browser_click", json!({}));
    rig.serve(json!({"content": [image, part], "isError": true, "_meta": {"a": 1}}));
    let result = &rig.response()["result"];
    let shrunk = result["content"][1]["text"].as_str().unwrap();
    assert!(
        shrunk.starts_with("### Error\nSlow\n### Page\n") && shrunk.contains("(e10)"),
        "{shrunk}"
    );
    assert!(shrunk.ends_with("\n### Events\n- Downloaded a.pdf"), "{shrunk}");
    let part = json!({"type": "text", "text": shrunk, "annotations": {"priority": 1}});
    assert_eq!(*result, json!({"content": [image, part], "isError": true, "_meta": {"a": 1}}));
}

#[test]
fn junk_from_the_server_goes_to_standard_error() {
    let mut rig = Rig::start("Playwright", &[]);
    let id = rig.call("browser_close", json!({}));
    rig.server_hears();
    for junk in ["Debugger attached.", "", "{\"level\":\"info\"}", "[1]", "{\"jsonrpc\":"] {
        rig.server_says(junk);
    }
    rig.server_says(format!(
        "50%...{}",
        json!({"jsonrpc": "2.0", "id": id, "result": said("Closed")})
    ));
    assert_eq!(rig.reply(), "Closed");
    let (status, warnings) = rig.finish();
    assert!(status.success() && warnings.contains("Debugger attached."), "{warnings}");
    assert_eq!(warnings.lines().count(), 5);
}

#[test]
fn what_cannot_be_read_with_confidence_passes_with_a_warning() {
    let mut rig = Rig::start("Playwright", &[]);
    for text in [playwright(&(basket("Empty") + "\n  ? new syntax")), "<tree/>".into()] {
        assert_eq!(rig.exchange("browser_snapshot", json!({}), &text), text);
    }
    assert_eq!(rig.finish().1.matches("browser_snapshot passes unchanged").count(), 2);
}

#[test]
fn a_snapshot_that_would_lose_or_grow_passes() {
    let mut rig = Rig::start("Playwright", &[]);
    let (page, tiny) = (playwright(&basket("Empty")), playwright("- button [ref=e1]"));
    assert_eq!(rig.exchange("browser_snapshot", json!({}), &tiny), tiny);
    assert_eq!(rig.exchange("browser_snapshot", json!({"boxes": true}), &page), page);
    assert_eq!(rig.exchange("browser_console_messages", json!({}), &page), page);
    assert_eq!(rig.exchange("browser_evaluate", json!({}), &basket("Empty")), basket("Empty"));
}

#[test]
fn the_servers_tools_keep_their_bytes() {
    let mut rig = Rig::start("Playwright", &[]);
    for tools in [r#"{"name":"b","inputSchema":{"z":1.10,"a":1e2}} "#, " "] {
        let id = rig.request("tools/list", json!({}));
        rig.server_hears();
        let (start, end) = (
            format!(r#"{{"result":{{"tools": [{tools}"#),
            format!(r#"],"a":1.0}},"jsonrpc":"2.0","id":{id}}}"#),
        );
        rig.server_says(format!("{start}{end}"));
        let line = rig.client_hears();
        assert!(line.starts_with(&start) && line.ends_with(&end), "{line}");
        let reply: serde_json::Value = serde_json::from_str(&line).unwrap();
        assert_eq!(
            reply["result"]["tools"].as_array().unwrap().last().unwrap()["name"],
            "snapshot_detail"
        );
    }
}
