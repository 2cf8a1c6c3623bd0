use axsnap_browser::{Browser, ErrorKind};
use serde_json::json;

use crate::support::{Site, options};

#[tokio::test]
async fn a_reply_arrives_as_the_bytes_that_chromium_sent() {
    let site = Site::start();
    let browser = Browser::start(options()).await.unwrap();
    let tab = browser.open_tab().await.unwrap();
    tab.navigate(&site.page("half", r"<script>document.title = 'a\ud83d'</script>")).await.unwrap();
    let reply = tab.call("Runtime.evaluate", json!({ "expression": "document.title" })).await;
    assert_eq!(reply.unwrap(), br#"{"result":{"type":"string","value":"a\ud83d"}}"#);
    assert!(site.was_asked("half"));

    let refusal = tab.call("No.suchMethod", json!({})).await.unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Protocol);
    browser.close().await.unwrap();
    assert_eq!(tab.call("Page.enable", json!({})).await.unwrap_err().kind(), ErrorKind::Gone);
}

#[tokio::test]
async fn an_element_of_an_earlier_document_is_stale() {
    let site = Site::start();
    let url = site.page("twin", "<button>Pay</button>");
    let browser = Browser::start(options()).await.unwrap();
    let tab = browser.open_tab().await.unwrap();
    tab.navigate(&url).await.unwrap();
    let button = tab.snapshot().await.unwrap().resolve("e2").unwrap();
    // Another site gets another process, which numbers its nodes alike once they are asked for.
    tab.navigate(&url.replace("127.0.0.1", "localhost")).await.unwrap();
    tab.call("DOMSnapshot.captureSnapshot", json!({ "computedStyles": [] })).await.unwrap();
    let error = tab.click(&button).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Engine(axsnap::ErrorKind::StaleRef));
}

#[tokio::test]
async fn a_missing_browser_is_named() {
    let error = Browser::start(options().executable("/no/such/browser")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Launch);
    assert!(error.to_string().contains("no browser at /no/such/browser"), "{error}");
}
