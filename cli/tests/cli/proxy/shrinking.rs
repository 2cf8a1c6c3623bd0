//! Which view takes a snapshot's place.

use std::fs;

use serde_json::{Value, json};

use super::rig::{HEADER, Rig, basket, fixture, playwright, said};

#[track_caller]
fn assert_whole(reply: &str) {
    assert!(reply.contains("button \"Remove item number 7\" (e17)"), "{reply}");
}

#[track_caller]
fn assert_diff(reply: &str, news: &str) {
    assert!(reply.contains(news) && !reply.contains("number 7"), "{reply}");
}

#[test]
fn a_page_then_its_changes_and_the_page_again_on_request() {
    let mut rig = Rig::start("Playwright", &[]);
    let mut exchange = |tool, status| rig.exchange(tool, json!({}), &playwright(&basket(status)));
    assert_whole(&exchange("browser_navigate", "Empty"));
    assert_diff(&exchange("browser_click", "Saved"), "Saved");
    assert_diff(&exchange("browser_click", "Saved"), "unchanged");
    assert_whole(&exchange("browser_snapshot", "Saved"));
    assert_diff(&exchange("browser_snapshot", "Sent"), "Sent");
}

#[test]
fn a_diff_gives_the_new_ref_of_an_element_that_was_rebuilt() {
    let mut rig = Rig::start("Playwright", &[]);
    let page = playwright(&basket("Empty"));
    rig.exchange("browser_navigate", json!({}), &page);
    assert_diff(&rig.exchange("browser_click", json!({}), &page.replace("e12]", "e99]")), "(e99)");
}

#[test]
fn a_part_of_the_page_leaves_the_whole_as_it_was() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.exchange("browser_navigate", json!({}), &playwright(&basket("Empty")));
    let part = basket("Empty").replace("- main", "- form").replace("Empty", "Other");
    assert_whole(&rig.exchange("browser_snapshot", json!({"target": "e1"}), &playwright(&part)));
    assert_diff(
        &rig.exchange("browser_click", json!({}), &playwright(&basket("Empty"))),
        "unchanged",
    );
}

#[test]
fn each_tab_has_its_own_history() {
    let mut rig = Rig::start("Playwright", &[]);
    let mut click = |tab: u32, status| {
        let tabs = format!("### Open tabs\n- {tab}: (current) [Shop](http://shop.test/)\n");
        rig.exchange("browser_click", json!({}), &(tabs + &playwright(&basket(status))))
    };
    assert_whole(&click(0, "First"));
    assert_whole(&click(1, "Second"));
    assert_diff(&click(0, "First"), "unchanged");
    rig.exchange("browser_tabs", json!({"action": "close"}), "### Result");
    assert_whole(&rig.exchange("browser_click", json!({}), &playwright(&basket("Second"))));
}

#[test]
fn after_a_cancellation_the_page_is_sent_whole() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.exchange("browser_snapshot", json!({}), &playwright(&basket("Empty")));
    rig.client_says(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}}),
    );
    rig.server_hears();
    assert_whole(&rig.exchange("browser_snapshot", json!({}), &playwright(&basket("Saved"))));
}

/// Writes the file where the link leads from `workspace`, and gives the reply with the link.
fn linked(rig: &Rig, workspace: &str, link: &str, status: &str) -> String {
    let file = rig.path(workspace).join(link);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, basket(status)).unwrap();
    format!("{HEADER}- [Snapshot]({link})\n### Events")
}

#[test]
fn a_link_to_a_file_gains_only_a_diff() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.server_says(json!({"jsonrpc": "2.0", "id": 0, "method": "roots/list"}));
    rig.client_hears();
    let roots = json!([{"uri": format!("file://{}/my%20work", rig.folder.path().display())}]);
    rig.client_says(json!({"jsonrpc": "2.0", "id": 0, "result": {"roots": roots}}));
    rig.server_hears();

    let first = linked(&rig, "my work", ".playwright-mcp/1.yml", "Empty");
    assert_eq!(rig.exchange("browser_navigate", json!({}), &first), first);
    let second = linked(&rig, "my work", ".playwright-mcp/2.yml", "Saved");
    let reply = rig.exchange("browser_click", json!({}), &second);
    assert!(
        reply.contains("(.playwright-mcp/2.yml)\n") && reply.ends_with("\n### Events"),
        "{reply}"
    );
    assert_diff(&reply, "Saved");
    // The agent has seen only a link to the page that this would be a diff of.
    assert_whole(&rig.exchange("browser_snapshot", json!({}), &playwright(&basket("Sent"))));
}

#[test]
fn a_file_outside_the_output_folder_is_not_read() {
    let mut rig = Rig::start("Playwright", &["--output-dir", "out"]);
    let inside = linked(&rig, ".", "out/1.yml", "Empty");
    rig.exchange("browser_navigate", json!({}), &inside);
    std::os::unix::fs::symlink(rig.path("private.yml"), rig.path("out/alias.yml")).unwrap();
    for link in ["private.yml", "out/../private.yml", "out/alias.yml", "outer/1.yml"] {
        let text = linked(&rig, ".", link, "Private");
        assert_eq!(rig.exchange("browser_click", json!({}), &text), text);
    }
    let inside = linked(&rig, ".", "out/2.yml", "Saved");
    assert_diff(&rig.exchange("browser_click", json!({}), &inside), "Saved");
    assert_eq!(rig.finish().1.matches("outside the server's output folder").count(), 4);
}

#[test]
fn incremental_snapshots_become_diffs_of_whole_ones() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.exchange("browser_navigate", json!({}), &playwright(&basket("Empty")));
    rig.call("browser_click", json!({}));
    rig.serve(said(&playwright("")));
    let asked =
        rig.serve(said(&(playwright(&basket("Saved")) + "\n### Events\n- Downloaded a.pdf")));
    assert_eq!(asked, json!({"name": "browser_snapshot", "arguments": {}}));
    let reply = rig.reply();
    assert_diff(&reply, "Saved");
    assert!(reply.ends_with("\n### Events\n- Downloaded a.pdf"), "{reply}");

    let changes = playwright("- <changed> status [ref=e2]: Sent");
    rig.call("browser_click", json!({}));
    rig.serve(said(&changes));
    rig.serve(json!({"content": [], "isError": true}));
    assert_eq!(rig.reply(), changes);

    let blocked =
        format!("### Modal state\n- [\"alert\" dialog with message \"Hi\"]\n{}", playwright(""));
    assert_eq!(rig.exchange("browser_click", json!({}), &blocked), blocked);
}

#[test]
fn structured_content_shrinks_too() {
    let mut rig = Rig::start("agent-browser", &[]);
    let text = fixture("kit.agent-browser.txt");
    let response = json!({"data": {"snapshot": text, "refs": {"e1": {}}, "origin": "o"}});
    let mut result = said(&text);
    result["structuredContent"] = json!({"stdout": response.to_string(), "response": response});
    rig.call("agent_browser_snapshot", json!({}));
    rig.serve(result);
    let result = &rig.response()["result"];
    let view = &result["content"][0]["text"];
    assert!(view.as_str().unwrap().contains("button \"Pay\" (e36)"), "{view}");
    let response = json!({"data": {"snapshot": view, "refs": {}, "origin": "o"}});
    assert_eq!(
        result["structuredContent"],
        json!({"stdout": response.to_string(), "response": response})
    );

    let mut result = said(&fixture("kit.devtools.txt"));
    result["structuredContent"] =
        json!({"message": "m", "snapshot": {"role": "RootWebArea", "children": []}});
    rig.call("take_snapshot", json!({}));
    rig.serve(result);
    let structured = &rig.response()["result"]["structuredContent"];
    assert!(structured["snapshot"]["text"].as_str().unwrap().contains("button \"Pay\" (1_61)"));
    assert!(structured["message"] == "m" && structured["snapshot"]["children"].is_null());
}

#[test]
fn a_snapshot_with_half_a_surrogate_pair_shrinks() {
    let mut rig = Rig::start("Playwright", &[]);
    let id = rig.call("browser_snapshot", json!({}));
    rig.server_hears();
    let response =
        json!({"jsonrpc": "2.0", "id": id, "result": said(&playwright(&basket("HALF")))});
    rig.server_says(response.to_string().replace("HALF", r"\ud83d"));
    assert_whole(&rig.reply());
}

#[test]
fn a_log_of_version_1_is_continued_with_the_same_fields() {
    let old = include_str!("../../../../fixtures/proxy-log-v1.jsonl");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old).unwrap();
    let mut rig = Rig::start("Playwright", &["--log", file.path().to_str().unwrap()]);
    rig.exchange("browser_snapshot", json!({}), &playwright(&basket("Empty")));
    rig.finish();
    let log = fs::read_to_string(&file).unwrap();
    let new: Value = serde_json::from_str(log.strip_prefix(old).unwrap()).unwrap();
    let old: Value = serde_json::from_str(old.lines().next().unwrap()).unwrap();
    for (field, value) in old.as_object().unwrap() {
        let is_measure = value.is_u64() && new[field].is_u64() && field != "version";
        assert!(is_measure || new[field] == *value, "{field} in {new}");
    }
}

#[test]
fn the_log_holds_counts_and_no_page_text() {
    let mut rig = Rig::start("Playwright", &["--log", "log.jsonl"]);
    let page = playwright(&basket("Empty"));
    let reply = rig.exchange("browser_snapshot", json!({}), &page);
    rig.exchange("browser_type", json!({"text": "Shop"}), "Typed");
    rig.finish();
    let log = fs::read_to_string(rig.path("log.jsonl")).unwrap();
    let entries: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let tokens = |text: &str| axsnap::count_tokens(text, axsnap::Encoding::O200k).unwrap();
    assert_eq!(entries[0]["tokensBefore"], tokens(&page));
    assert_eq!(entries[0]["tokensAfter"], tokens(&reply));
    assert_eq!([&entries[0]["view"], &entries[1]["view"]], ["snapshot", "verbatim"]);
    assert!(!log.contains("Shop") && !log.contains("Remove"), "{log}");
}
