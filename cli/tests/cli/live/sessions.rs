//! The session as a library.

use axsnap_session::{Options, Session};
use serde_json::json;

use super::client::has;
use super::site::{OFFLINE, Site};

#[tokio::test]
async fn two_sessions_in_one_process_share_nothing() {
    let site = Site::start();
    let page = "<button onclick='localStorage.n = Number(localStorage.n ?? 0) + 1;
        this.after(`Rang ${localStorage.n}`)'>Bell</button>";
    let job = json!({ "steps": [format!("navigate {}", site.page("bell", page)), "click Bell"] });
    let mut options = Options::default();
    options.browser_arg.push(OFFLINE.to_owned());
    let [one, other] = [(); 2].map(|()| Session::new(options.clone()).unwrap());

    let first = one.call("run", job.clone()).await;
    has(&first.text, "Rang 1");
    assert_eq!(other.call("run", job).await.text, first.text);
    one.close().await.unwrap();
    has(&other.call("click", json!({ "ref": "Bell" })).await.text, "Rang 2");
    other.close().await.unwrap();
}
