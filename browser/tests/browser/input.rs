use axsnap_browser::{Browser, ClickOptions, ErrorKind, MouseButton, Tab};
use serde_json::{Value, json};

use crate::support::{Site, options};

async fn show(site: &Site, html: &str) -> (Browser, Tab) {
    let browser = Browser::start(options()).await.unwrap();
    let tab = browser.open_tab().await.unwrap();
    tab.navigate(&site.page("page", &format!("<!doctype html>{html}"))).await.unwrap();
    (browser, tab)
}

async fn evaluate(tab: &Tab, expression: &str) -> Value {
    let call = json!({ "expression": expression, "returnByValue": true });
    let reply = tab.call("Runtime.evaluate", call).await.unwrap();
    serde_json::from_slice::<Value>(&reply).unwrap()["result"]["value"].take()
}

#[tokio::test]
async fn typing_adds_to_a_field_and_reaches_a_terminal() {
    let html = "<input id=a value=old><div id=t style='height:50px' onclick='k.focus()'></div>\
        <textarea id=k onkeydown='keys.push(event.key); return false'></textarea><script>keys = []</script>";
    let (browser, tab) = show(&Site::start(), html).await;
    tab.type_keys(" né", Some(&tab.select("#a").await.unwrap()), false).await.unwrap();
    tab.press("Left*2 Shift+1", None).await.unwrap();
    tab.type_keys("🦆", None, false).await.unwrap();
    assert_eq!(evaluate(&tab, "a.value").await, "old !🦆né");
    tab.type_keys("ls", Some(&tab.select("#t").await.unwrap()), true).await.unwrap();
    assert_eq!(evaluate(&tab, "keys").await, json!(["l", "s", "Enter"]));
    browser.close().await.unwrap();
}

#[tokio::test]
async fn a_click_takes_a_button_modifiers_and_a_point() {
    let html = "<canvas width=300 height=3000 onmousedown='e = event; seen = [e.offsetX, e.offsetY, e.button, e.altKey, e.shiftKey]'></canvas>";
    let (browser, tab) = show(&Site::start(), html).await;
    let canvas = tab.select("canvas").await.unwrap();
    let click = ClickOptions::default().button(MouseButton::Right).modifiers("Alt");
    tab.click_with(&canvas, &click.clone().at(150.0, 2500.0)).await.unwrap();
    assert_eq!(evaluate(&tab, "seen").await, json!([150, 2500, 2, true, false]));
    let outside = tab.click_with(&canvas, &click.clone().at(301.0, 0.0)).await.unwrap_err();
    assert!(outside.to_string().contains("300 by 3000"), "{outside}");
    let unknown = tab.click_with(&canvas, &click.modifiers("a")).await.unwrap_err();
    assert_eq!(unknown.kind(), ErrorKind::InvalidArgument);
    browser.close().await.unwrap();
}

#[tokio::test]
async fn a_selector_reaches_frames_and_shadow_roots_and_never_guesses() {
    let site = Site::start();
    let inner =
        site.page("inner", "<button id=far onclick='parent.postMessage(1, `*`)'>Far</button>");
    let html = format!(
        "<p><template shadowrootmode=open><button id=deep>Deep</button></template></p><button id=deep hidden></button>\
         <iframe src='{}'></iframe><script>onmessage = () => document.title = 'hit'</script>",
        inner.replace("127.0.0.1", "localhost")
    );
    let (browser, tab) = show(&site, &html).await;
    tab.click(&tab.select("#deep").await.unwrap()).await.unwrap();
    tab.click(&tab.select("#far").await.unwrap()).await.unwrap();
    assert_eq!(evaluate(&tab, "document.title").await, "hit");
    for (css, kind) in [
        ("button", ErrorKind::SeveralMatches),
        ("nav", ErrorKind::NoMatch),
        ("<", ErrorKind::InvalidArgument),
    ] {
        assert_eq!(tab.select(css).await.unwrap_err().kind(), kind);
    }
    browser.close().await.unwrap();
}

#[tokio::test]
async fn a_text_node_is_clicked_on_its_own_words() {
    let html = "<div id=d onclick='hit = document.caretRangeFromPoint(event.x, event.y).startContainer.data'>\
        First<p style='height:3000px'>Middle</p>Last</div>";
    let (browser, tab) = show(&Site::start(), html).await;
    let mut element = tab.select("#d").await.unwrap();
    let ask = json!({ "backendNodeId": element.backend_node_id, "depth": 1 });
    let node: Value =
        serde_json::from_slice(&tab.call("DOM.describeNode", ask).await.unwrap()).unwrap();
    element.backend_node_id =
        node["node"]["children"][2]["backendNodeId"].as_u64().map(|id| id as u32);
    tab.click(&element).await.unwrap();
    assert_eq!(evaluate(&tab, "hit").await, "Last");
    browser.close().await.unwrap();
}
