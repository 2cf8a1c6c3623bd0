//! `snapshot_detail`.

use serde_json::{Value, json};

use super::rig::{Rig, basket, fixture, manual, playwright, said};

/// A reply that needed no word with the server.
fn held(rig: &mut Rig, arguments: Value) -> String {
    rig.call("snapshot_detail", arguments);
    rig.reply()
}

#[test]
fn a_long_page_is_an_outline_whose_sections_open_to_their_end() {
    let mut rig = Rig::start("Playwright", &["--max-tokens", "600"]);
    let outline = rig.exchange("browser_snapshot", json!({}), &playwright(&manual()));
    assert!(outline.contains("Chapter 7 (e7)") && outline.contains("snapshot_detail"), "{outline}");
    assert!(!outline.contains("Step 99"), "{outline}");

    let mut pages = vec![held(&mut rig, json!({"ref": "e7", "query": ""}))];
    // The page changes, and the cursor goes on in the snapshot that gave it.
    rig.exchange("browser_click", json!({}), &playwright(&basket("Empty")));
    while let Some((_, rest)) = pages.last().unwrap().split_once("cursor=") {
        let cursor = rest.split([' ', ']', ')']).next().unwrap().to_owned();
        pages.push(held(&mut rig, json!({"cursor": cursor})));
    }
    assert!(pages.len() > 1);
    for step in 0..100 {
        assert_eq!(pages.concat().matches(&format!("Step {step} of part7 ")).count(), 1, "{step}");
    }
}

#[test]
fn the_snapshot_is_taken_anew_only_when_it_may_be_old() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.exchange("browser_navigate", json!({}), &playwright(&basket("Waiting")));
    assert!(held(&mut rig, json!({"query": "Waiting"})).contains("Waiting"));
    assert!(held(&mut rig, json!({"ref": "e3"})).contains("/help"));

    let refreshed = |rig: &mut Rig, arguments, status| {
        let reply = rig.exchange("snapshot_detail", arguments, &playwright(&basket(status)));
        assert!(reply.contains(status), "{reply}");
    };
    // A miss, the same request again, and a call that sent no snapshot.
    refreshed(&mut rig, json!({"query": "Finished"}), "Finished once");
    refreshed(&mut rig, json!({"query": "Finished"}), "Finished twice");
    rig.exchange("browser_type", json!({}), "Typed");
    refreshed(&mut rig, json!({}), "Edited");
}

#[test]
fn devtools_is_asked_for_the_selected_page_with_or_without_routing() {
    let mut rig = Rig::start("chrome_devtools", &[]);
    rig.exchange("new_page", json!({}), "## Pages\n1: a\n2: b [selected]");
    let meta = json!({"progressToken": 1, "trace": "t"});
    rig.request(
        "tools/call",
        json!({"name": "snapshot_detail", "arguments": {"query": "Pay"}, "_meta": meta}),
    );
    let first = rig.serve(json!({"content": [], "isError": true}));
    assert_eq!(
        (&first["arguments"]["pageId"], &first["_meta"]),
        (&json!(2), &json!({"trace": "t"}))
    );
    let second = rig.serve(said(&fixture("kit.devtools.txt")));
    assert!(second["name"] == "take_snapshot" && second["arguments"]["pageId"].is_null());
    assert!(rig.reply().contains("(1_61)"));
}

#[test]
fn a_mistake_is_a_tool_error_that_names_it() {
    let mut rig = Rig::start("another", &[]);
    let mut assert_error = |arguments, cause| {
        rig.call("snapshot_detail", arguments);
        let result = &rig.response()["result"];
        assert!(result["isError"] == true && result.to_string().contains(cause), "{result}");
    };
    assert_error(json!({"query": "a"}), "no snapshot yet");
    assert_error(json!({"cursor": "zz"}), "cursor is unknown");
    assert_error(json!({"ref": 5}), "must be a string");
    assert_error(json!({"target": "e5"}), "no argument");
    assert_error(json!({"ref": "e5", "query": "a"}), "not both");
}

#[test]
fn the_servers_reason_for_having_no_snapshot_is_passed_on() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.call("snapshot_detail", json!({}));
    rig.serve(json!({"content": [{"type": "text", "text": "A dialog is open"}], "isError": true}));
    assert_eq!(rig.reply(), "cannot take a snapshot: A dialog is open");
}

#[test]
fn cancelling_it_cancels_the_snapshot_behind_it() {
    let mut rig = Rig::start("Playwright", &[]);
    let id = rig.call("snapshot_detail", json!({}));
    let own = rig.next_request()["id"].clone();
    rig.client_says(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}),
    );
    assert_eq!(rig.next_request()["params"]["requestId"], own);
    rig.server_says(json!({"jsonrpc": "2.0", "id": own, "result": said("Late")}));
    assert_eq!(rig.exchange("browser_close", json!({}), "Closed"), "Closed");
}
