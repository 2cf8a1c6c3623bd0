//! Pages that cannot be read say so.

use std::time::Duration;

use axsnap::RenderOptions;
use axsnap_browser::{Browser, ErrorKind};
use serde_json::json;

use crate::support::{Site, options};

const PDF: &str = "%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>>endobj
trailer<</Root 1 0 R>>";

#[tokio::test]
async fn a_pdf_is_named_as_a_page_and_within_one() {
    let site = Site::start();
    let browser = Browser::start(options()).await.unwrap();
    let tab = browser.open_tab().await.unwrap();
    let within = site.page("both", "<h1>Bill</h1><iframe src=a.pdf></iframe><embed src=a.pdf>");
    for (url, notes) in [(site.page("a.pdf", PDF), 1), (within, 2)] {
        tab.navigate(&url).await.unwrap();
        let view = tab.snapshot().await.unwrap().render(&RenderOptions::default()).unwrap();
        assert_eq!(view.text().matches("This is a PDF").count(), notes, "{view}");
    }
}

#[tokio::test]
async fn a_page_too_large_for_the_time_out_is_refused_and_the_tab_goes_on() {
    let site = Site::start();
    let browser = Browser::start(options().timeout(Duration::from_secs(40))).await.unwrap();
    let tab = browser.open_tab().await.unwrap();
    // Without a layout, the rows cost the test little.
    let script = "rows.innerHTML = '<tr><td>1<td>a</tr>'.repeat(100000)";
    let html = format!("<h1>Stock</h1><table id=rows hidden></table><script>{script}</script>");
    tab.navigate(&site.page("large", &html)).await.unwrap();
    let error = tab.snapshot().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Engine(axsnap::ErrorKind::LimitExceeded));
    assert!(error.to_string().contains("320000 is the most"), "{error}");

    // Rows that have left the document do not count, though the process still holds them.
    let script = "globalThis.kept = rows; rows.remove()";
    tab.call("Runtime.evaluate", json!({ "expression": script })).await.unwrap();
    let view = tab.snapshot().await.unwrap().render(&RenderOptions::default()).unwrap();
    assert!(view.text().contains("Stock"), "{view}");
}
