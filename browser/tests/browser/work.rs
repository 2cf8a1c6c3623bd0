//! The timers and other work that an action starts are waited for, and a page's own are not.

use axsnap::notice::Notice;

use crate::stage::Stage;
use crate::support::Site;

/// Ways to call `done` later, with no sign in the DOM meanwhile.
const LATE: &[&str] = &[
    "setTimeout(done, 900)",
    "setTimeout(() => setTimeout(() => done(), 600), 600)",
    "{ const id = setInterval(() => { clearInterval(id); done() }, 700) }",
    "{ let frames = 20; const next = () => frames-- ? requestAnimationFrame(next) : done(); next() }",
    "scheduler.postTask(done, { delay: 600 })",
    "crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']).then((key) =>
        crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 1e5 }, key, 8)).then(done)",
    "Object.assign(new FileReader(), { onload: done }).readAsText(new Blob(['a'.repeat(5e6)]))",
    "worker.postMessage(0)",
    "shared.port.postMessage(0)",
    "{ const { port1, port2 } = new MessageChannel(), end = performance.now() + 700;
       port1.onmessage = () => performance.now() < end ? port2.postMessage(0) : done(); port2.postMessage(0) }",
    "isQueued = true",
];

#[tokio::test]
async fn a_click_awaits_the_work_that_it_began() {
    let (stage, site) = (Stage::show("").await, Site::start());
    let echo = "(port) => port.onmessage = () => setTimeout(() => port.postMessage(0), 200)";
    site.page("worker.js", &format!("({echo})(self)"));
    site.page("shared.js", &format!("onconnect = ({{ ports }}) => ports.forEach({echo})"));
    for way in LATE {
        let html = format!(
            "<!doctype html><p id=out></p><button onclick='out.append(`Asked`); go()'>Go</button><script>
             var isQueued, isDone, done = () => {{ isDone = true }}, go = () => {{ {way} }};
             if (/isQueued/.test(go)) setInterval(() => isQueued && done(), 300);
             if (/worker/.test(go)) (window.worker = new Worker('worker.js')).onmessage = done;
             if (/shared/.test(go)) (window.shared = new SharedWorker('shared.js')).port.onmessage = done;
             </script>"
        );
        stage.tab.navigate(&site.page("page", &html)).await.unwrap();
        stage.tab.click(&stage.element("button").await).await.unwrap();
        assert_eq!(stage.read("isDone").await, true, "{way}: {:?}", stage.take_notices());
    }
    stage.close().await;
}

#[tokio::test]
async fn a_debounce_is_awaited_after_slow_keys_and_after_a_value_that_was_set() {
    let stage = Stage::show(
        "<input oninput='for (const end = Date.now() + 100; Date.now() < end;); note(this.value)'>
         <select id=size onchange='note(this.value)'><option>S<option>L</select><script>
         let saved, last, timer, value;
         const check = () => { const left = last + 900 - Date.now();
           timer = left > 0 ? setTimeout(check, left) : void (saved = value) };
         function note(it) { [value, last] = [it, Date.now()]; timer ??= setTimeout(check, 900) }</script>",
    )
    .await;
    stage.tab.type_keys("abcdefgh", Some(&stage.element("input").await), false).await.unwrap();
    assert_eq!(stage.read("saved").await, "abcdefgh");
    stage.fill("size", "L").await.unwrap();
    assert_eq!(stage.read("saved").await, "L");
    stage.close().await;
}

#[tokio::test]
async fn only_an_actions_own_endless_work_is_told() {
    let ticks = "(function tick() { setTimeout(tick, 250) })()";
    let frames = "(function draw() { requestAnimationFrame(draw) })()";
    let stage = Stage::show(&format!(
        "<button id=plain onclick='this.append(`!`); setTimeout(() => {{}}, 60000)'>Go</button>
         <button id=endless onclick='{}'>Start</button><script>{ticks}; {frames}</script>",
        ticks.replace("tick", "count")
    ))
    .await;
    for (button, notices) in
        [("#plain", vec![]), ("#endless", vec![Notice::StillChanging]), ("#plain", vec![])]
    {
        stage.tab.click(&stage.element(button).await).await.unwrap();
        assert_eq!(stage.take_notices(), notices, "{button}");
    }
    stage.close().await;
}

#[tokio::test]
async fn an_empty_page_is_given_time_for_its_first_render() {
    let stage =
        Stage::show("<main></main><script>setTimeout(() => window.isDrawn = true, 700)</script>")
            .await;
    assert_eq!(stage.read("isDrawn").await, true);
    stage.close().await;
}

#[tokio::test]
async fn a_page_that_says_only_that_it_is_loading_is_waited_for() {
    let stage = Stage::show(
        "<nav>Queues</nav><main id=out>Wird geladen…</main><script>setTimeout(() => out.textContent = 'Fertig', 1500)</script>",
    )
    .await;
    assert_eq!(stage.read("out.textContent").await, "Fertig");
    stage.close().await;
}

#[tokio::test]
async fn work_is_pending_while_something_may_soon_change_the_page() {
    let stage = Stage::show("<p id=out>Still</p>").await;
    for (script, is_pending) in [
        ("setTimeout(() => {}, 600000)", false),
        ("window.id = setInterval(() => {}, 2000)", true),
        ("clearInterval(id)", false),
        ("out.innerHTML = '<progress></progress>'", true),
        ("out.remove()", false),
        ("void fetch('?delay=600000')", true),
    ] {
        stage.read(script).await;
        assert_eq!(stage.tab.has_pending_work().await, is_pending, "{script}");
    }
    stage.close().await;
}

#[tokio::test]
async fn tracking_changes_nothing_that_a_script_relies_on() {
    let stage = Stage::show("").await;
    let checks = "(async () => {
        const passed = await new Promise((done) => setTimeout(function (...all) { done([this === window, ...all]) }, 0, 1, 2));
        clearInterval(String(setTimeout(() => { window.hasRun = true })));
        const unhandled = new Promise((done) => { onunhandledrejection = (event) => done(event.reason.name) });
        document.body.appendChild(document.createElement('script')).text = 'crypto.subtle.digest(`no`, new Uint8Array(1))';
        const names = Object.keys(window).filter((name) => /axsnap|exported/.test(name));
        return [passed, await unhandled, 'hasRun' in window, setTimeout.name, /native/.test(setTimeout), names].join()
    })()";
    assert_eq!(stage.read(checks).await, "true,1,2,NotSupportedError,false,setTimeout,true,");
    stage.close().await;
}

#[tokio::test]
async fn the_last_wait_of_a_form_takes_over_the_requests_of_its_fields() {
    let stage = Stage::show(
        "<input oninput='setTimeout(() => asked(fetch(`?delay=900`).then(() => isSaved = true)), 150)'>
         <script>var isSaved, asked, wasAsked = new Promise((done) => { asked = () => done() })</script>",
    )
    .await;
    stage.tab.fill(&stage.element("input").await, "a").await.unwrap();
    stage.read("wasAsked").await;
    stage.tab.settle().await.unwrap();
    assert_eq!(stage.read("isSaved").await, true);
    stage.close().await;
}

#[tokio::test]
async fn all_work_is_tracked_only_in_a_page_without_helpers() {
    let stage = Stage::show("<p>Still</p>").await;
    assert_eq!(stage.ask_our_world("axsnapSettle.tracksAllWork()").await, true);
    stage.read("document.body.append(document.createElement('iframe'))").await;
    assert_eq!(stage.ask_our_world("axsnapSettle.tracksAllWork()").await, false);
    stage.close().await;
}
