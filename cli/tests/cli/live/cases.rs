//! Every `right` of `fixtures/cases/cases.json` that describes an action.

use serde_json::json;

use super::client::{Mcp, at, fields, has, lacks, reference};

#[test]
fn a_click_reaches_a_frame_of_the_same_process() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("iframe-same-process.html");
    has(&mcp.click(&page, "Book table"), "Table booked");
}

#[test]
fn a_click_and_typing_reach_a_frame_of_another_process() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("iframe-out-of-process.html");
    has(&mcp.click(&page, "Apply voucher"), "Voucher applied");
    has(&mcp.fill(&page, "\"Voucher code", "SPRING"), "SPRING");
    lacks(&mcp.snapshot(), "Basket emptied");
}

#[test]
fn elements_without_a_role_are_clicked() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("clickable-divs.html");
    for name in [
        "Attribute handler",
        "Listener only",
        "Mousedown only",
        "Pointerdown only",
        "Delegated card",
        "inline span",
        "pointer span",
        "Anchor without href",
    ] {
        has(&mcp.click(&page, name), &format!("Hit: {name}"));
    }
}

#[test]
fn a_styled_label_toggles_its_hidden_input() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("styled-checkboxes.html");
    let names = ["Gift wrap", "Night courier", "Paper receipt", "Leave at door"];
    let checked = |view: &str| {
        names.map(|name| view.contains(&format!("({}) checked", reference(view, name))))
    };
    assert_eq!(checked(&page), [true, false, false, false]);
    for name in names {
        has(&mcp.click(&page, name), name);
    }
    assert_eq!(checked(&mcp.snapshot()), [false, true, true, true]);

    let values = [(names[0], "true"), (names[1], "true"), (names[2], "false"), (names[3], "false")];
    mcp.call("fill", fields(&page, &values));
    assert_eq!(checked(&mcp.snapshot()), [true, true, false, false]);
}

#[test]
fn options_are_chosen_by_label() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("select-options.html");
    has(&mcp.fill(&page, "\"Timber", "Oak"), "Timber code w1");
    has(&mcp.fill(&page, "\"Timber", "Spruce"), "Timber code w4");
    has(&mcp.fail("fill", fields(&page, &[("\"Timber", "Larch")])), "disabled");
    has(&mcp.fail("fill", fields(&page, &[("\"Timber", "Teak")])), "Oak|Walnut");
    has(&mcp.fail("click", at(&page, "\"Timber")), "fill it");
    has(&mcp.fill(&page, "\"Finishes", "Oil|Wax"), "Oil");
    let typed =
        mcp.call("fill", fields(&page, &[("\"Town", "Westwick"), ("\"Free search", "ash")]));
    has(&typed, "\"Westwick\"");
    has(&typed, "\"ash\"");
}

#[test]
fn dates_times_and_colours_are_set() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("date-inputs.html");
    let values =
        [("\"Departure", "2031-04-01"), ("\"Wake call", "07:30"), ("\"Sheet colour", "#ff8800")];
    let changes = mcp.call("fill", fields(&page, &values));
    values.iter().for_each(|(_, value)| has(&changes, value));
    has(&mcp.fail("fill", fields(&page, &[("\"Arrival", "9 March")])), "write it as");
    has(&mcp.snapshot(), "2031-03-09");

    let page = mcp.show("<input type=date aria-label=Day oninput='o.append(\"input \")' onchange='o.append(\"change\")'><p id=o>");
    has(&mcp.fill(&page, "Day", "2031-04-01"), "input change");
}

#[test]
fn a_covered_button_fails_and_names_its_cover() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("modal-aria-overlay.html");
    let error = mcp.fail("click", at(&page, "Send report"));
    has(&error, "covered by");
    has(&error, "Crumb notice");
    lacks(&mcp.snapshot(), "Veil hit");
    mcp.click(&page, "Dismiss notice");
    has(&mcp.click(&page, "Send report"), "Report sent");
}

#[test]
fn an_ended_ref_fails_as_stale() {
    let mut mcp = Mcp::start();
    for ending in [Some("Rebuild without first"), Some("Rotate in place"), None] {
        let page = mcp.visit("stale-refs.html");
        let anvil = at(&page, "Anvil");
        match ending {
            Some(button) => mcp.click(&page, button),
            None => mcp.visit("stale-refs.html"),
        };
        has(&mcp.fail("click", anvil), "stale");
        lacks(&mcp.snapshot(), "Removed");
    }
}

#[test]
fn a_ref_that_ended_between_calls_fails_as_stale() {
    let mut mcp = Mcp::start();
    let script = "const poll = async () => { if (!(await fetch('go')).ok) return setTimeout(poll, 300); \
        a.firstChild.data = 'Bellows'; b.firstChild.data = 'Anvil'; fetch('done') }; poll()";
    let row = |id, name| {
        format!(
            "<li><span id={id}>{name}</span> <button onclick='o.append(\"Removed\")'>Remove</button>"
        )
    };
    let page = mcp.show(&format!(
        "<ul>{}{}</ul><p id=o></p><script>{script}</script>",
        row("a", "Anvil"),
        row("b", "Bellows")
    ));
    mcp.site.page("go", "");
    super::client::eventually("the rows turn", || mcp.site.was_asked("done"));
    has(&mcp.fail("click", at(&page, "Anvil")), "stale");
    lacks(&mcp.snapshot(), "Removed");
}

#[test]
fn an_insertion_is_the_whole_diff_and_other_refs_stay() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("diff-insert.html");
    assert_eq!(mcp.snapshot(), page);
    let changes = mcp.click(&page, "Add on top");
    has(&changes, "Fresh entry");
    lacks(&changes, "Oldest entry");
    lacks(&changes, "Pinned");
    let later = mcp.snapshot();
    for name in ["Add on top", "Older entry", "Oldest entry", "Pinned"] {
        assert_eq!(reference(&later, name), reference(&page, name));
    }
}

#[test]
fn wrapped_and_far_targets_are_hit() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("click-geometry.html");
    for name in ["split link", "Deep in scroller", "On the fold", "Far below", "split link"] {
        has(&mcp.click(&page, name), &format!("Hit: {name}"));
    }
}

#[test]
fn a_fill_reaches_the_model_and_is_read_back() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("fill-controlled.html");
    has(&mcp.fill(&page, "\"Filter", "new words"), "Model holds [new words]");
    has(&mcp.fill(&page, "\"Filter", ""), "Model holds []");
    has(&mcp.fail("fill", fields(&page, &[("\"Short code", "abcdefg")])), "holds \"abcd\" instead");
    has(&mcp.fail("fill", fields(&page, &[("\"Frozen", "thawed")])), "read-only");
    lacks(&mcp.snapshot(), "thawed");
}

#[test]
fn a_confirm_dialog_is_reported_and_answered() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("js-dialog.html");
    for (accept, outcome) in [(false, "Board kept"), (true, "Board cleared")] {
        has(&mcp.click(&page, "Clear board"), "\"Clear the board?\"");
        has(&mcp.fail("snapshot", json!({})), "dialog");
        has(&mcp.call("dialog", json!({ "accept": accept })), outcome);
    }
    has(&mcp.fail("dialog", json!({ "accept": true })), "no dialog");
}

#[test]
fn locked_controls_refuse_and_others_take_a_state() {
    let mut mcp = Mcp::start();
    let page = mcp.visit("control-states.html");
    has(&mcp.fail("click", at(&page, "Locked action")), "is disabled");
    has(&mcp.fail("fill", fields(&page, &[("Fixed text", "sand")])), "read-only");
    has(&mcp.fail("fill", fields(&page, &[("Heating", "false")])), "did not become unchecked");
    lacks(&mcp.fill(&page, "Partly on", "false"), "checked");
    lacks(&mcp.snapshot(), "mixed");
}
