//! Things that only boxes and styles show: layers, templates and unopened parts.

use axsnap::{FindOptions, LocateOptions, Purpose};

use crate::host::Host;

const STYLE: &str = "<style>.veil { position: fixed; inset: 0; background: #0008 }
    .bar { position: fixed; inset: 0 0 auto; z-index: 5; background: #fff }
    .box { position: fixed; top: 30%; left: 30%; z-index: 9; background: #fff }</style>";
const PAGE: &str =
    "<p style='margin-top: 60px'>Orders <button>New</button> <button>Export</button>";

#[tokio::test]
async fn only_what_stands_above_a_veil_is_a_modal_dialog() {
    let mut host = Host::start().await;
    let bar = "<div class=bar>Acme <button>Log out</button></div>";
    let dialog = "<div class=box>Sure? <button>Yes</button></div>";
    for (html, is_modal) in [
        (format!("{bar}{PAGE}<div class=veil></div>{dialog}"), true),
        (format!("{PAGE}<div class=veil style='pointer-events: none'></div>{dialog}"), false),
        (format!("{bar}{PAGE}<div class=veil></div>"), false),
        (format!("<div class=veil></div>{dialog}<main style='isolation: isolate'>{PAGE}"), false),
    ] {
        let text = host.text_of(&format!("{STYLE}{html}")).await;
        assert_eq!(text.contains(" modal"), is_modal, "{html}:\n{text}");
        assert!(!is_modal || text.find("Sure?") < text.find("Acme"), "{text}");
    }
}

#[tokio::test]
async fn a_form_on_a_shade_over_part_of_the_page_is_a_dialog() {
    let mut host = Host::start().await;
    let tray = "<div style='position: absolute; top: 0; left: 0; width: 300px; height: 200px;
        z-index: 2; background: #fff'>Edit <input aria-label=Name> <button>Done</button></div>";
    for (z_index, is_dialog) in [(1, true), (3, false)] {
        let shade = format!(
            "<div style='position: absolute; inset: 0 30% 0 0; z-index: {z_index}; background: #0008'></div>"
        );
        let text = host.text_of(&format!("{PAGE}{shade}{tray}")).await;
        assert_eq!((text.contains("dialog"), text.contains("modal")), (is_dialog, false), "{text}");
    }
}

#[tokio::test]
async fn the_backdrop_of_a_drawn_target_is_no_target_but_its_handle_is() {
    let html = "<svg><g cursor=move><rect class=body width=120 height=30 onclick='1' />
        <text y=20>Pump</text><rect class=port x=120 width=10 height=10 onclick='1' /></g></svg>";
    let text = Host::start().await.text_of(html).await;
    assert!(text.contains("Pump") && text.contains("port") && !text.contains("body"), "{text}");
}

#[tokio::test]
async fn a_box_of_a_records_template_lends_no_control_and_borrows_none() {
    let mut host = Host::start().await;
    let card = |title: &str, rest: &str| {
        format!("<div class=card><div class=title>{title}</div>{rest}</div>")
    };
    let (note, button) = ("<div class=note>A note</div>", "<button>Delete</button>");
    let with_button = card("Tom", &format!("{note}{button}"));
    let column = |cards: &str| format!("<div class=column><b>To do</b><div>{cards}</div></div>");
    for html in [
        card("Maria", &format!("{note}{with_button}")),
        card("Maria", "") + &with_button,
        column(&(card("Maria", note) + &with_button)) + &column(&card("Kate", button)),
        column(&card("Maria", note)) + &column(&(card("Kate", button) + &with_button)),
        format!("<h1>Files</h1>{button}<div>{}</div>", card("Maria", note)),
    ] {
        let text = host.text_of(&html).await;
        let page = host.tab.snapshot().await.unwrap();
        let options = LocateOptions::default().purpose(Purpose::Click);
        assert!(page.locate("Delete in Maria", &options).is_err(), "{text}");
        assert_eq!(page.locate("Delete in Tom", &options).is_ok(), html.contains("Tom"), "{text}");
    }
}

#[tokio::test]
async fn the_cells_of_a_css_grid_make_rows() {
    let mut host = Host::start().await;
    let row = |name: &str, last: &str| format!("<div>{name}</div><div>5 left</div>{last}");
    let cells = row("Bolts", "<div>Sold out</div>") + &row("Nuts", "<button>Add</button>");
    let grid =
        format!("<div style='display: grid; grid-template-columns: 1fr 1fr 1fr'>{cells}</div>");
    let text = host.text_of(&grid).await;
    assert!(text.contains("- Bolts|5 left|Sold out\n- Nuts|5 left|button \"Add\""), "{text}");
}

#[tokio::test]
async fn another_tabs_panel_is_folded_and_found_without_its_masked_text() {
    let mut host = Host::start().await;
    let html = "<button role=tab>Proxy</button><div role=tabpanel hidden>Port 3128
        <span style='-webkit-text-security: disc'>hunter2</span> <button>Apply</button></div>";
    assert!(!host.text_of(html).await.contains("3128"));
    let page = host.tab.snapshot().await.unwrap();
    let found = page.find("port", &FindOptions::default()).unwrap().into_text();
    assert!(found.contains("3128") && !found.contains("hunter2"), "{found}");
    let click = LocateOptions::default().purpose(Purpose::Click);
    let error = page.locate("Apply", &click).unwrap_err().to_string();
    assert!(error.contains("First click:\ntab \"Proxy\""), "{error}");
}
