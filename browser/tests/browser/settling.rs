//! What a page can have pending, and that the wait after an action knows of it.

use crate::stage::Stage;
use crate::support::Site;

/// Scripts that start work which neither the DOM nor a request shows. Each gets an origin of its own.
const PENDING: &[&str] = &[
    "setTimeout(() => {}, 9000)",
    "setInterval(() => {}, 9000)",
    "requestIdleCallback(() => {})",
    "(function again() { requestAnimationFrame(again) })()",
    "requestAnimationFrame(() => setTimeout(() => {}, 9000))",
    "history.pushState(0, '', '#on')",
    "Object.assign(document.createElement('a'), { href: 'data:,x', download: 'x' }).click()",
    "document.body.append(document.createElement('iframe'))",
    "document.body.animate({ opacity: 0.5 }, 1000).ready.then(() => {})",
    "new Promise((done) => { indexedDB.open('notes').onsuccess = done }).then(() => {})",
    "document.body.appendChild(document.createElement('button')).disabled = true",
    "caches.open('pages').then(() => {})",
];

async fn is_idle(stage: &Stage) -> bool {
    stage.ask_our_world("axsnapSettle.lookAtRest()").await["idle"].as_bool().unwrap()
}

#[tokio::test]
async fn a_page_is_idle_only_until_it_starts_work() {
    let stage = Stage::show("").await;
    for script in PENDING {
        stage
            .tab
            .navigate(&Site::start().page("page", "<!doctype html><p>Still</p>"))
            .await
            .unwrap();
        // A busy machine may miss a frame, which counts as doubt.
        let mut looks = 0..200;
        while !is_idle(&stage).await {
            assert!(looks.next().is_some(), "never idle before {script}");
            stage.ask_our_world("axsnapSettle.watch()").await;
        }
        stage.read(script).await;
        assert!(!is_idle(&stage).await, "{script}");
    }
    stage.close().await;
}

#[tokio::test]
async fn a_click_awaits_each_later_step_of_its_effect() {
    let ways = [
        "setTimeout(next, 20)",
        "requestAnimationFrame(() => requestAnimationFrame(next))",
        "scheduler.postTask(next)",
        "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = next; port2.postMessage(0) }",
        "{ const watcher = new IntersectionObserver(() => { watcher.disconnect(); next() }); watcher.observe(out) }",
        "fetch('page?delay=30').then(next)",
    ];
    let (stage, site) = (Stage::show("").await, Site::start());
    for way in ways {
        let html = format!(
            "<!doctype html><p id=out></p><button onclick=next()>Go</button>\
             <script>function next() {{ if (++out.textContent < 4) {way} }}</script>"
        );
        stage.tab.navigate(&site.page("page", &html)).await.unwrap();
        stage.tab.click(&stage.element("button").await).await.unwrap();
        assert_eq!(stage.read("out.textContent").await, "4", "{way}");
    }
    stage.close().await;
}

#[tokio::test]
async fn a_click_awaits_the_request_that_its_hover_began() {
    let stage = Stage::show(
        "<p id=out></p><button onpointerenter=\"window.early ??= fetch('?delay=600')\"
         onclick=\"out.textContent = 'Loading'; early.then(() => out.textContent = 'Done')\">Go</button>",
    )
    .await;
    stage.tab.click(&stage.element("button").await).await.unwrap();
    assert_eq!(stage.read("out.textContent").await, "Done");
    stage.close().await;
}

#[tokio::test]
async fn enter_comes_after_the_work_that_typing_has_queued() {
    let stage = Stage::show(
        "<input oninput='relay(this.value, 100)' onkeydown='if (event.key == `Enter`) sent = state'>
         <script>let state = '', sent;
         function relay(value, hops) {
           const { port1, port2 } = new MessageChannel();
           port1.onmessage = () => hops ? relay(value, hops - 1) : state = value;
           port2.postMessage(0);
         }</script>",
    )
    .await;
    let field = stage.element("input").await;
    stage.tab.type_keys("41", Some(&field), true).await.unwrap();
    assert_eq!(stage.read("sent").await, "41");
    stage.tab.press("7 Enter", Some(&field)).await.unwrap();
    assert_eq!(stage.read("sent").await, "417");
    stage.close().await;
}

#[tokio::test]
async fn the_late_description_of_a_canvas_is_awaited() {
    let stage = Stage::show(
        "<p id=out></p><button onclick='out.innerHTML = `<canvas tabindex=0></canvas>`; draw(`New`)'>Go</button>
         <script>const draw = (text) => setTimeout(() => out.firstChild.textContent = text, 150);
         onkeydown = () => { out.className = 'used'; draw('Moved') }</script>",
    )
    .await;
    stage.tab.click(&stage.element("button").await).await.unwrap();
    assert_eq!(stage.read("out.textContent").await, "New");
    stage.tab.press("x", Some(&stage.element("canvas").await)).await.unwrap();
    assert_eq!(stage.read("out.textContent").await, "Moved");
    stage.close().await;
}

#[tokio::test]
async fn messages_and_spinners_are_noticed_while_a_page_is_parsed() {
    let (stage, site) = (Stage::show("").await, Site::start());
    let pause = format!("<script src='{}?delay=700'></script>", site.page("pause.js", ""));
    let html = format!(
        "<!doctype html><p>Start</p>{pause}<p id=flash role=status>Signed out</p>{}<progress id=bar></progress>\
         <script>flash.remove(); setTimeout(() => bar.remove(), 500)</script>",
        pause.replace("700", "1500")
    );
    stage.tab.navigate(&site.page("page", &html)).await.unwrap();
    assert_eq!(stage.read("document.querySelector('progress') === null").await, true);
    assert_eq!(stage.tab.take_messages().await.appeared, ["Signed out"]);
    stage.close().await;
}

#[tokio::test]
async fn what_a_snapshot_cannot_show_is_no_change() {
    let stage = Stage::show(
        "<style>* { transition: all 1s; outline: 0 } #tint:focus, p:focus { color: red } #grow:focus { padding: 3em }</style>
         <button id=tint>A</button><button id=grow>B</button><p id=words tabindex=0 title=Same>C</p><div id=empty></div>",
    )
    .await;
    for (script, is_change) in [
        ("document.getElementById('words').title = 'Same'", false),
        ("document.getElementById('tint').focus()", false),
        ("document.getElementById('empty').animate({ opacity: 0 }, 1000)", false),
        ("document.getElementById('words').animate({ opacity: 0 }, 1000)", true),
        ("document.getElementById('words').title = 'Other'", true),
        ("document.getElementById('words').focus()", true),
        ("document.getElementById('grow').focus()", true),
    ] {
        let look = format!(
            "document.getAnimations().forEach((it) => it.finish()); axsnapSettle.watch(); {script}; axsnapSettle.look()"
        );
        assert_eq!(!stage.ask_our_world(&look).await["calm"].is_null(), is_change, "{script}");
    }
    stage.close().await;
}
