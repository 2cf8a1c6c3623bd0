//! The mouse and the keyboard, and how long a reply waits.

use serde_json::json;

use super::client::{Mcp, and, at, has, lacks, reference};

#[test]
fn each_kind_of_click_is_a_trusted_event() {
    let mut mcp = Mcp::start();
    // No doctype: in quirks mode, hovering is matched differently.
    let html = "<style>p:not(:hover) a{display:none}</style><p><button id=b>Tools</button> <a href=#>Hammer</a></p><div id=o></div><script>\
        for (const t of ['dblclick', 'contextmenu']) b.addEventListener(t, (e) => { e.preventDefault(); o.textContent = t + e.isTrusted })</script>";
    let page = mcp.call("navigate", json!({ "url": mcp.site.page("quirks", html) }));
    for (mode, effect) in
        [("hover", "Hammer"), ("double", "dblclicktrue"), ("right", "contextmenutrue")]
    {
        has(&mcp.call("click", and(at(&page, "Tools"), "mode", mode)), effect);
    }
}

#[test]
fn awkward_targets_are_hit() {
    let mut mcp = Mcp::start();
    let frame = mcp.site.page(
        "inner",
        "<div style='height:900px'></div><button onclick='this.append(\" hit\")'>Framed</button>",
    );
    let page = mcp.show(&format!(
        "<div id=h>Slotted</div><button style='display:contents' onclick='o.append(1)'><b>Boxless</b></button>\
         <div onclick='o.append(3)' style='width:200px;padding:30px;text-align:center' role=link><button onclick='event.stopPropagation();o.append(0)' aria-label=Delete>x</button></div>\
         <p id=o>Hits </p><div style='height:2000px'></div><iframe style='transform:scale(.6) rotate(20deg)' src='{}'></iframe>\
         <script>h.attachShadow({{mode:'closed'}}).innerHTML = '<button onclick=o.append(2)><slot></slot></button>'</script>",
        frame.replace("127.0.0.1", "localhost")
    ));
    has(&mcp.click(&page, "Framed"), "Framed hit");
    has(&mcp.click(&page, "Boxless"), "Hits 1");
    has(&mcp.click(&page, "Slotted"), "Hits 12");
    let card = if page.contains("[Delete") { "[Delete" } else { "link" };
    has(&mcp.click(&page, card), "Hits 123");
}

#[test]
fn a_cover_over_a_frame_is_named() {
    let mut mcp = Mcp::start();
    let page = mcp.show("<iframe srcdoc='<button>Pay</button>'></iframe><div style='position:fixed;inset:0'>Cookie wall</div>");
    has(&mcp.fail("click", at(&page, "Pay")), "Cookie wall");
}

#[test]
fn keys_and_chords_are_pressed() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<input aria-label=Note value=old onkeydown='if (event.key == \"Escape\") this.remove()'>",
    );
    let all = if cfg!(target_os = "macos") { "Meta+a" } else { "Control+a" };
    has(
        &mcp.call("press", and(at(&page, "Note"), "key", format!("{all} Shift+n e w x Backspace"))),
        "\"New\"",
    );
    has(&mcp.fail("press", json!({ "key": "hello" })), "not a key");
    mcp.call("press", json!({ "key": "Escape" }));
    lacks(&mcp.snapshot(), "Note");
}

#[test]
fn both_kinds_of_dragging_work() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<h2 draggable=true ondragstart='event.dataTransfer.setData(\"text\", \"Card\")'>Card</h2>\
         <h2 onpointerdown='held = 1'>Knob</h2><div style='height:1500px'></div>\
         <h2 ondragover='event.preventDefault()' ondrop='o.textContent = \"Got \" + event.dataTransfer.getData(\"text\")' \
         onpointerup='if (held) o.textContent = \"Got Knob\"'>Bin</h2><p id=o></p><script>held = 0</script>",
    );
    for name in ["Card", "Knob"] {
        has(
            &mcp.call("drag", and(at(&page, name), "to", reference(&page, "Bin"))),
            &format!("Got {name}"),
        );
    }
}

#[test]
fn scrolling_loads_more() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<section aria-label=Feed style='height:100px;overflow:auto' onscroll='o.textContent = \"Feed at \" + this.scrollTop'><p style='height:900px'>Old</p></section>\
         <p id=o></p><div style='height:5000px'></div><p id=end>End</p>\
         <script>new IntersectionObserver(([e]) => e.isIntersecting && end.append(' and more')).observe(end)</script>",
    );
    has(&mcp.call("scroll", and(at(&page, "Feed"), "direction", "down")), "Feed at 90");
    lacks(&mcp.call("scroll", json!({})), "and more");
    has(&mcp.call("scroll", json!({ "direction": "bottom" })), "End and more");
}

#[test]
fn a_reply_waits_for_requests_and_navigations() {
    let mut mcp = Mcp::start();
    mcp.site.page("fact", "Loaded late");
    mcp.site.page("next", "<h1>Second page</h1>");
    let page = mcp.show(
        "<button onclick='fetch(\"fact?delay=700\").then((r) => r.text()).then((t) => o.append(t))'>Load</button>\
         <a href='next?delay=700'>Onward</a><p id=o></p>",
    );
    has(&mcp.click(&page, "Load"), "Loaded late");
    has(&mcp.click(&page, "Onward"), "Second page");
    has(&mcp.call("navigate", json!({ "url": "back" })), "Onward");
    has(&mcp.call("navigate", json!({ "url": "forward" })), "Second page");
    has(&mcp.fail("navigate", json!({ "url": "forward" })), "no later page");
    mcp.site.page("next", "<h1>Rewritten</h1>");
    has(&mcp.call("navigate", json!({ "url": "reload" })), "Rewritten");
    has(&mcp.visit("absent"), "! HTTP status 404");
}

#[test]
fn waiting_replies_with_what_changed() {
    let mut mcp = Mcp::start();
    mcp.show("<p>Unrelated prose that stays as it is for the whole time.</p><p id=o>Working</p><script>\
        const poll = async () => (await fetch('go')).ok ? o.innerHTML = 'Done <a href=#>(3 files)</a>' : setTimeout(poll, 300); poll()</script>");
    has(&mcp.fail("wait", json!({ "text": "Done", "seconds": 0 })), "has not appeared");
    has(&mcp.fail("wait", json!({ "text": "Working", "gone": true, "seconds": 0 })), "still there");
    mcp.site.page("go", "");
    let changes = mcp.call("wait", json!({ "text": "done (3 FILES)" }));
    has(&changes, "Done");
    lacks(&changes, "Unrelated");
    has(&mcp.call("wait", json!({ "text": "Working", "gone": true })), "unchanged");
}

#[test]
fn a_page_that_never_stops_changing_is_answered() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<button onclick='this.append(\"ed\")'>Push</button><p id=o></p>\
         <script>setInterval(() => { o.textContent = performance.now(); fetch('tick?delay=100') }, 20)</script>",
    );
    has(&mcp.click(&page, "Push"), "Pushed");
}

#[test]
fn a_screenshot_has_the_size_of_the_viewport_or_the_element() {
    let mut mcp = Mcp::with(super::site::Site::start(), &["--viewport", "640x400"]);
    let page = mcp.show("<div style='height:900px'></div><button style='display:block;width:120px;height:30px'>Far</button>");
    for (arguments, size) in [(json!({}), [640, 400]), (at(&page, "Far"), [120, 30])] {
        let id = mcp.begin("screenshot", arguments);
        let picture = mcp.result(id)["content"][0].take();
        assert_eq!(picture["mimeType"], "image/png");
        let png = base64::Engine::decode(
            &base64::prelude::BASE64_STANDARD,
            picture["data"].as_str().unwrap(),
        )
        .unwrap();
        assert_eq!(
            [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap())),
            size
        );
    }
}

#[test]
fn a_row_that_scrolling_recycles_is_not_acted_on() {
    let mut mcp = Mcp::start();
    let list = "<p id=o></p><div id=s style='height:150px;overflow:auto'><div role=list id=w style='height:450px;position:relative'></div></div><script>\
        const rows = [...Array(10)].map(() => { const d = w.appendChild(document.createElement('div')); d.role = 'listitem'; d.style = 'position:absolute;height:30px';\
          d.innerHTML = '<span></span> <button>Delete</button>'; d.lastChild.onclick = () => o.append('Deleted ' + d.firstChild.textContent); return d });\
        (s.onscroll = () => rows.forEach((d, i) => { const n = i + Math.min(5, Math.floor(s.scrollTop / 30)); d.style.top = n * 30 + 'px'; d.firstChild.textContent = 'Order ' + n }))()</script>";
    let bar = "<div style='position:fixed;top:125px;height:80px;width:100%'>Bar</div>";
    for (cover, row, key) in
        [("", "Order 9", None), ("", "Order 9", Some("Enter")), (bar, "Order 4", None)]
    {
        let page = mcp.show(&format!("{list}{cover}"));
        let error = match key {
            Some(key) => mcp.fail("press", and(at(&page, row), "key", key)),
            None => mcp.fail("click", at(&page, row)),
        };
        has(&error, "stale");
        lacks(&mcp.snapshot(), "Deleted");
    }
}

#[test]
fn a_click_on_a_row_avoids_the_controls_inside_it() {
    let mut mcp = Mcp::start();
    let inner = "class=c onclick='event.stopPropagation(); o.append(\"Wrong\")'";
    let page = mcp.show(&format!(
        "<style>div{{position:relative;width:300px;height:40px}} .c{{position:absolute;inset:8px 110px}} div:not(:hover) button{{display:none}}</style>\
         <div role=link aria-label=Mail onclick='o.append(1)'><button {inner}>x</button></div>\
         <div role=link aria-label=Card onclick='o.append(2)'><span {inner}></span></div><p id=o>Hits </p>"
    ));
    has(&mcp.click(&page, "Mail"), "Hits 1");
    has(&mcp.click(&page, "Card"), "Hits 12");
}

#[test]
fn a_section_that_is_not_yet_rendered_is_read_and_clicked() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<div style='height:9000px'></div><section style='content-visibility:auto'><p>Far prose</p><button onclick='this.append(\"ed\")'>Push</button></section>",
    );
    has(&page, "Far prose");
    has(&mcp.click(&page, "Push"), "Pushed");
}
