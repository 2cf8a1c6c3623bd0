//! What the DOM adds to the accessibility tree, and what it must not add.

use axsnap::Snapshot;
use serde_json::{Value, json};

use crate::host::{Host, ref_after, text};
use crate::support::cases_folder;

#[tokio::test]
async fn every_hard_case_is_right_live_and_from_its_capture_file() {
    let host = Host::start().await;
    let cases = std::fs::read(cases_folder().join("cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let name = case["name"].as_str().unwrap();
        host.tab.navigate(&host.site.url(&format!("{name}.html"))).await.unwrap();
        let live = text(&host.tab.snapshot().await.unwrap());
        let list = |key: &str| case[key].as_array().unwrap().iter().map(|v| v.as_str().unwrap());
        for wanted in list("must_contain") {
            assert!(live.contains(wanted), "{name} lacks {wanted:?}:\n{live}");
        }
        for unwanted in list("must_not_contain") {
            assert!(!live.contains(unwanted), "{name} has {unwanted:?}:\n{live}");
        }
        for target in list("actionable") {
            let has_ref = |line: &str| line.contains(target) && line.contains("(e");
            assert!(live.lines().any(has_ref), "{name} has no ref for {target:?}:\n{live}");
        }
        let file = String::from_utf8(host.tab.capture().await.unwrap()).unwrap();
        assert!(!file.contains("FAKE-"), "{name} leaks a secret: {file}");
        assert_eq!(text(&Snapshot::parse(&file).unwrap()), live, "{name}");
    }
}

/// Markup, and how many refs it must get.
const TARGETS: &[(&str, usize)] = &[
    ("<a href=x><div class=hand onclick=0><span>In a link</span></div></a>", 1),
    ("<button class=hand><span onclick=0>In a button</span></button>", 1),
    ("<label class=hand onclick=0><span onclick=0>Label</span><input></label>", 1),
    ("<label class=hand for=a>Label</label><input id=a>", 1),
    ("<div class=hand onclick=0><p>A card</p><a href=x>with its link</a></div>", 1),
    ("<div onclick=0><p>Prose</p><button>Button</button></div>", 1),
    ("<div onclick=0><p>a</p><p>b</p><p>c</p><p>d</p><p>e</p></div>", 0),
    ("<ul onclick=0><li>One<li>Two</ul>", 0),
    ("<ul class=hand><li onclick=0>One<li onclick=0>Two</ul>", 2),
    ("<body class=hand onclick=0><p>Prose</p>", 0),
    ("<div class=hand aria-hidden=true onclick=0>Hidden</div><div onclick=0></div>", 0),
    (
        "<div id=a>Loading</div><script>for (const type in a) \
        if (type.startsWith('on')) a.addEventListener(type.slice(2), () => {})</script>",
        0,
    ),
    ("<div class=hand><div><b>Inherited</b> <i>cursor</i></div></div>", 1),
    ("<div class=hand>A mail <button>Delete</button></div>", 2),
    ("<div onclick=0 style='width: 20px; height: 20px'></div>", 1),
    ("<label>Upload <input type=file hidden></label>", 1),
];

#[tokio::test]
async fn only_true_targets_get_refs() {
    let mut host = Host::start().await;
    for (html, refs) in TARGETS {
        let text = host.text_of(&format!("<style>.hand {{ cursor: pointer }}</style>{html}")).await;
        assert_eq!(text.matches("(e").count(), *refs, "{html}:\n{text}");
    }
}

/// Markup, and a part of its text.
const HINTS: &[(&str, &str)] = &[
    ("<div>Mar<span id=a>I</span>GOLD</div>", "MarIGOLD"),
    ("<p>Upper<b style='display: block'>lower</b></p>", "Upper\nlower"),
    ("<p>One<span aria-hidden=true> / </span>two</p>", "One two"),
    ("<p>One<span hidden> / </span>word</p>", "Oneword"),
    (
        "<style>i { display: inline-block }</style><p><i>W</i><i>a</i> <i>red</i><i>new</i>",
        "Wa red new",
    ),
    ("<div style='white-space: pre'>a:\n  b</div>", "  b"),
    ("<a href=x aria-current=page>Here</a>", "current"),
    ("<div role=slider aria-label=S aria-valuenow=2 aria-valuetext=Tuesday></div>", "Tuesday"),
    ("<input aria-label=Mail placeholder=ann@example.org>", "ann@example.org"),
    (
        "<label><input type=checkbox hidden checked disabled>Wrap</label>",
        "\"Wrap\" (e2) checked disabled",
    ),
    ("<input id=a type=radio hidden><label for=a>Night</label>", "radio \"Night\""),
    ("<table><tr><th>A<th>B<th>C<tr><td colspan=2>wide<td>c</table>", "wide||c"),
    ("<table><tr><th>A<th>B<tr><td rowspan=2>tall<td>b<tr><td>under</table>", "|under"),
];

#[tokio::test]
async fn the_dom_completes_the_tree() {
    let mut host = Host::start().await;
    for (html, expected) in HINTS {
        let text = host.text_of(html).await;
        assert!(text.contains(expected), "{html}:\n{text}");
    }
}

#[tokio::test]
async fn boxes_are_in_css_pixels_of_the_document() {
    let mut host = Host::start().await;
    let screen = json!({ "width": 800, "height": 600, "deviceScaleFactor": 2, "mobile": false });
    host.call("Emulation.setDeviceMetricsOverride", screen).await;
    let style = "position: absolute; left: 30px; top: 2000px; width: 100px; height: 40px";
    host.open(&format!("<button style='{style}'>Far</button>")).await;
    host.run("scrollTo(0, 900)").await;
    let page = host.read().await.page;
    let element = page.resolve(&ref_after(&page, "Far")).unwrap();
    assert_eq!(element.bounds, Some([30.0, 2000.0, 100.0, 40.0]));
}

#[tokio::test]
async fn skipped_sections_are_read_and_left_as_they_were() {
    let mut host = Host::start().await;
    let html = "<style>section { content-visibility: auto; margin-top: 9000px }</style>
        <section><p>Outer</p><p hidden>Hidden</p><section><p id=a>Inner</p></section></section>";
    assert_eq!(host.text_of(html).await, "Outer\nInner");
    host.run("a.append(' grew')").await;
    assert!(text(&host.read_and_compare("an edit").await.page).contains("Inner grew"));
    assert_eq!(host.run("getComputedStyle(a.parentNode).contentVisibility").await, "auto");
}
