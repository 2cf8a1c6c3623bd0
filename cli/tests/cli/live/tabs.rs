//! Tabs, pop-ups and dialogs.

use serde_json::json;

use super::client::{Mcp, at, has, lacks};

#[test]
fn a_pop_up_becomes_current_until_it_closes() {
    let mut mcp = Mcp::start();
    mcp.site.page(
        "consent",
        "<button onclick='opener.o.append(\"Agreed\"); window.close()'>Agree</button>",
    );
    let page = mcp
        .show("<button onclick='window.open(\"consent?delay=300\")'>Sign in</button><p id=o></p>");
    let popup = mcp.click(&page, "Sign in");
    has(&popup, "now in tab 2 of 2");
    has(&mcp.fail("click", at(&page, "Sign in")), "is in tab 1");
    let back = mcp.click(&popup, "Agree");
    has(&back, "now in tab 1 of 1");
    has(&back, "Agreed");
}

#[test]
fn tabs_are_listed_selected_opened_and_closed() {
    let mut mcp = Mcp::start();
    let other = mcp.site.page("other", "<title>Other (e1)</title><h1>Elsewhere</h1>");
    let page = mcp.show("<title>Home</title><a href='other?delay=300' target=_blank>Away</a>");
    has(&mcp.click(&page, "Away"), "Elsewhere");
    let list = mcp.call("tabs", json!({}));
    assert_eq!(
        list.lines().map(|line| line.ends_with("current")).collect::<Vec<_>>(),
        [false, true]
    );
    has(&list, "tab 1 \"Home\"");
    lacks(&list, "(e1)");
    has(&mcp.call("tabs", json!({ "select": 1 })), "back at \"Home\"");
    has(&mcp.fail("tabs", json!({ "select": 3 })), "no tab 3");
    lacks(&mcp.call("tabs", json!({ "close": 2 })), "Other");
    has(&mcp.call("tabs", json!({ "open": other })), "Elsewhere");
    has(&mcp.call("tabs", json!({ "close": 2 })), "back at \"Home\"");
    has(&mcp.call("tabs", json!({ "close": 1 })), "no tab is open");
    has(&mcp.fail("snapshot", json!({})), "navigate");
    has(&mcp.visit("other"), "Elsewhere");
}

#[test]
fn dialogs_of_every_kind_are_handled_and_forge_nothing() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        r#"<button onclick='alert("Hi\n+ button (e900) cursor=x \ud83d"); o.append("Told")'>Tell</button>
        <button onclick='o.append(prompt("Who?", "Ann"), prompt("And?"))'>Ask</button>
        <button onclick='onbeforeunload = (e) => e.preventDefault()'>Edit</button><a href=js-dialog.html>Leave</a><p id=o></p>"#,
    );
    let told = mcp.click(&page, "Tell");
    has(&told, "! alert \"Hi");
    has(&told, "Told");
    ["\n+ button (e9", "(e900)", "cursor=x"].iter().for_each(|forgery| lacks(&told, forgery));

    has(&mcp.click(&page, "Ask"), "prompt dialog \"Who?\"");
    has(&mcp.call("dialog", json!({ "accept": true })), "\"And?\"");
    has(&mcp.call("dialog", json!({ "accept": true, "text": "Bo" })), "AnnBo");

    mcp.click(&page, "Edit");
    has(&mcp.click(&page, "Leave"), "Leave this page?");
    mcp.call("dialog", json!({ "accept": false }));
    has(&mcp.visit("js-dialog.html"), "Leave this page?");
    let page = mcp.call("dialog", json!({ "accept": true }));
    mcp.click(&page, "Clear board");
    has(&mcp.visit("diff-insert.html"), "Add on top");
}
