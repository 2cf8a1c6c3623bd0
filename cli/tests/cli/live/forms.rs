//! Filling and submitting, beyond the hard cases.

use serde_json::json;

use super::client::{Mcp, and, fields, has, lacks, reference};

const ECHO: &str =
    "onsubmit='o.textContent = \"Sent \" + new URLSearchParams(new FormData(this)); return false'";

#[test]
fn one_call_fills_every_kind_of_field_and_submits() {
    let mut mcp = Mcp::start();
    let page = mcp.show(&format!(
        "<form {ECHO}><input name=n aria-label=Name required><input name=p type=password aria-label=Secret>\
         <select name=s aria-label=Size><option>S<option>M</select><input name=c type=checkbox aria-label=Gift>\
         <input name=r type=range aria-label=Level><textarea name=t aria-label=Note></textarea><button>Send</button></form><p id=o></p>"
    ));
    let refused = mcp.call("fill", and(fields(&page, &[("Secret", "FAKE-pw")]), "submit", true));
    has(&refused, "! invalid field \"Name: ");
    lacks(&refused, "FAKE-");

    let mut form = fields(
        &page,
        &[
            ("Name", "Zoë 🦆"),
            ("Secret", "x"),
            ("Size", "m"),
            ("Gift", ""),
            ("Level", ""),
            ("Note", "a\nb"),
        ],
    );
    form["fields"][3]["value"] = json!(true);
    form["fields"][4]["value"] = json!(70);
    has(
        &mcp.call("fill", and(form, "submit", true)),
        "Sent n=Zo%C3%AB+%F0%9F%A6%86&p=x&s=M&c=on&r=70&t=a%0Ab",
    );
    let again = and(fields(&page, &[("Name", "Bo")]), "click", reference(&page, "Send"));
    has(&mcp.call("fill", again), "Sent n=Bo&");
}

#[test]
fn a_failure_says_how_far_the_form_got() {
    let mut mcp = Mcp::start();
    let page = mcp.show(&format!(
        "<form {ECHO}><input aria-label=First><input type=password maxlength=6 aria-label=Second></form><p id=o></p>"
    ));
    let error = mcp.fail(
        "fill",
        and(fields(&page, &[("First", "a"), ("Second", "FAKE-long")]), "submit", true),
    );
    has(&error, "field 2 of 2");
    lacks(&error, "FAKE-");
    lacks(&mcp.snapshot(), "Sent");
}

#[test]
fn editors_and_aria_lists_are_filled() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<div contenteditable role=textbox aria-label=Draft><p>Old <b>words</b></p></div>\
         <div role=combobox tabindex=0 id=c aria-label=Fruit aria-controls=l aria-expanded=false onclick='l.hidden = false'>None</div>\
         <div role=listbox id=l hidden onclick='c.textContent = event.target.textContent; l.hidden = true'><p role=option>Fig<p role=option>Plum</div>\
         <input aria-label=Town onkeyup='o.textContent = \"Suggests \" + this.value'><p id=o></p>",
    );
    let changes = mcp.call(
        "fill",
        fields(&page, &[("Draft", "Fresh words"), ("Fruit", "Plum"), ("Town", "Lee")]),
    );
    ["Fresh words", "Plum", "Suggests Lee"].iter().for_each(|part| has(&changes, part));
    lacks(&mcp.snapshot(), "Old");
}

#[test]
fn a_field_under_an_overlay_is_not_filled() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<div style='position:relative'><input aria-label=Dressed><span style='position:absolute;inset:0'>Hint</span></div>\
         <input aria-label=Buried style='margin-top:200px'><div style='position:fixed;inset:100px 0 0'>Paywall</div>",
    );
    has(&mcp.fill(&page, "Dressed", "typed"), "typed");
    has(&mcp.fail("fill", fields(&page, &[("Buried", "typed")])), "Paywall");
}
