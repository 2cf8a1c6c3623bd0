//! What only styles or the layout tell a person.

use serde_json::json;

use super::client::{Mcp, has, lacks};

#[test]
fn a_hidden_cell_keeps_its_column() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<table><tr><th>Item<th>Debit<th>Credit
        <tr><td>Salary<td aria-hidden=true>-<td>2500
        <tr><td>Refund<td style=visibility:hidden>0<td>40
        <tr><td colspan=2 aria-hidden=true><td>7
        <tr><td>Rent<td hidden>9<td>900<td aria-hidden=true>-</table>",
    );
    ["Salary||2500", "Refund||40", " ||7", "Rent|900"].into_iter().for_each(|row| has(&page, row));
}

#[test]
fn text_that_a_style_strikes_out_is_marked() {
    let mut mcp = Mcp::start();
    let page = mcp.show(
        "<style>.old, :checked + span { text-decoration: line-through }</style>
        <p>Price <span class=old>40</span> 30, <s>was 50</s>
        <ul><li><input type=checkbox aria-label=Done><span>Milk</span> <button>Drop</button></ul>",
    );
    has(&page, "Price ~~40~~ 30, ~~was 50~~");
    has(&mcp.click(&page, "Done"), "~~Milk~~");
    mcp.click(&page, "Drop");
    mcp.click(&page, "Done");
    lacks(&mcp.call("snapshot", json!({})), "~~Milk");
}
