//! Tables and elements as data.

use axsnap::{ElementsOptions, ErrorKind, Format, RenderOptions, Snapshot, TableOptions, ViewKind};
use serde_json::{Value, json};

use crate::support::{lines, page, ref_after, shop, table, whole};

#[test]
fn slashes_make_a_pattern_unless_the_records_are_paths() {
    let count = |names: [&str; 2], words| {
        let rows = [["Name", "Hits"], [names[0], "4"], [names[1], "7"]];
        page(&table(rows.map(Vec::from))).records(words, "").unwrap().len()
    };
    assert_eq!(count(["promo", "old-promo"], "/promo/"), 2);
    assert_eq!(count(["/promo/", "/old-promo/"], "/promo/"), 1);
    assert_eq!(count(["/promo/", "/old-promo/"], "/promo/i"), 2);
}

/// A capture file, since only the DOM knows spans. A cell is `text`, `#header` or `text:2x3`, where
/// it spans two columns and three rows.
pub fn spanning(rows: &[&[&str]]) -> Snapshot {
    let mut tree = vec![json!({"depth": 0, "role": "page"}), json!({"depth": 1, "role": "table"})];
    for cells in rows {
        tree.push(json!({"depth": 2, "role": "row"}));
        for cell in *cells {
            let (text, spans) = cell.split_once(':').unwrap_or((cell, "1x1"));
            let spans: Vec<u16> = spans.split('x').map(|span| span.parse().unwrap()).collect();
            let role = if text.starts_with('#') { "columnheader" } else { "cell" };
            tree.push(json!({
                "depth": 3, "role": role, "node": tree.len(),
                "columnSpan": spans[0], "rowSpan": spans[1],
            }));
            tree.push(json!({"depth": 4, "role": "text", "name": text.trim_start_matches('#')}));
        }
    }
    let tree = Value::from(tree);
    Snapshot::parse(format!(r#"{{"axsnap":1,"inputNodes":1,"documents":[],"tree":{tree}}}"#))
        .unwrap()
}

fn csv(page: &Snapshot, target: &str) -> String {
    page.table(target).unwrap().to_csv()
}

#[test]
fn spans_are_filled_in_and_json_keeps_them() {
    let page = spanning(&[
        &["#Town:1x2", "#2025:2x1", "#Note:1x2"],
        &["#Q1", "#Q2"],
        &["Leeds:1x2", "1", "2", "late:1x2"],
        &["", "4"],
        &["York", "closed:2x2", "x"],
        &["Hull", "y"],
        &["Sum:99x1"],
        &["short"],
    ]);
    let expected = "Town,2025 / Q1,2025 / Q2,Note\nLeeds,1,2,late\nLeeds,,4,late\n\
        York,closed,closed,x\nHull,closed,closed,y\nSum,Sum,Sum,Sum\nshort,,,\n";
    assert_eq!(csv(&page, ""), expected);
    let json = page.render(&RenderOptions::default().format(Format::Json)).unwrap().into_text();
    assert!(json.contains(r#""colspan":2,"rowspan":2,"children":["closed"]"#), "{json}");
}

#[test]
fn a_cell_is_what_a_person_reads_in_it() {
    let page = page(
        "table\n row\n  cell\n   checkbox \"Select\" checked=\"true\"\n  cell\n   \"See \"\n   link \"Leeds\"\n   \", then\"\n  \
        cell\n   textbox \"Amount\" value=\"12\"\n  cell\n   button \"Edit\"\n   button \"Delete\"\n  \
        cell\n   paragraph\n    \"one\"\n   paragraph\n    \"two\"",
    );
    let table = page.table("").unwrap();
    assert!(table.headers.is_empty());
    assert_eq!(table.rows, [["checked", "See Leeds, then", "12", "Edit Delete", "one two"]]);
}

#[test]
fn a_csv_cell_cannot_become_a_formula() {
    let cells = ["=1+1", "+1 555", "-2+3", "@SUM(A1)", "＝1", "-1,5", "+3%", "-", "a \"b\"", "x=1"];
    let page = page(&table([vec!["=A1"; cells.len()], cells.to_vec()]));
    let text = csv(&page, "");
    assert!(text.starts_with("'=A1,'=A1,"), "{text}");
    let row = "'=1+1,'+1 555,'-2+3,'@SUM(A1),'＝1,\"-1,5\",+3%,-,\"a \"\"b\"\"\",x=1";
    assert_eq!(text.lines().nth(1), Some(row));
    assert_eq!(page.table("").unwrap().rows, [cells]);
}

#[test]
fn the_target_may_be_the_table_or_around_it_and_none_means_the_largest() {
    let (small, large) = (table([vec!["A"], vec!["1"]]), table([vec!["B", "C"], vec!["2", "3"]]));
    let page = page(&format!(
        "heading \"Few\" level=2\n{small}heading \"More\" level=2\n{large}button \"Go\""
    ));
    let text = whole(&page);
    assert_eq!(csv(&page, ""), "B,C\n2,3\n");
    assert_eq!(csv(&page, &ref_after(&text, "table")), "A\n1\n");
    assert_eq!(csv(&page, &ref_after(&text, "Few")), "A\n1\n");
    assert_eq!((csv(&page, "few"), csv(&page, "A")), ("A\n1\n".into(), "A\n1\n".into()));
    let error = page.table(&ref_after(&text, "Go")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "that button is no table or list and holds none; use one of e3, e5"
    );
    let error = crate::support::page("button \"Go\"").table("").unwrap_err();
    assert!(error.to_string().starts_with("this page has no table"), "{error}");
}

#[test]
fn a_header_in_a_table_of_its_own_is_joined_to_its_data() {
    let body = "table\n row\n  cell\n   \"Anvil\"\n  cell\n   \"£5\"";
    let page = page(&(table([vec!["Item", "Price"]]) + body));
    for target in ["", "e2", "e3"] {
        assert_eq!(csv(&page, target), "Item,Price\nAnvil,£5\n");
    }
}

#[test]
fn a_table_that_would_fill_in_without_end_is_refused() {
    let wide = lines(3000, |_| "  cell\n   \"w\"".to_owned());
    let tall = lines(3000, |_| " row\n  cell\n   \"t\"".to_owned());
    let error = page(&format!("table\n row\n{wide}{tall}")).table("").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_table_view_goes_on_by_cursor_under_its_headers() {
    let row = |n: usize| {
        if n == 0 { ["Id".into(), "Name".into()] } else { [format!("{n}"), format!("N{n}")] }
    };
    let page = page(&table((0..=200).map(|n| row(n).to_vec())));
    let (mut options, mut rows) = (TableOptions::default().max_tokens(150), Vec::new());
    loop {
        let view = page.render_table("", &options).unwrap();
        assert!(view.kind() == ViewKind::Table && view.tokens().unwrap() <= 150);
        let body = view.text().strip_prefix("table (e2)\n Id|Name\n").unwrap();
        rows.extend(body.lines().filter_map(|line| line.strip_prefix(' ')).map(str::to_owned));
        let Some(cursor) = view.cursor() else { break };
        options = options.cursor(cursor);
    }
    assert_eq!(rows, (1..=200).map(|n| row(n).join("|")).collect::<Vec<_>>());
}

#[test]
fn elements_are_what_resolve_gives_for_each_printed_ref() {
    let page = shop();
    let elements = |options| page.elements(&options).unwrap();
    let all = elements(ElementsOptions::default());
    let printed = crate::support::refs_in(&whole(&page));
    assert_eq!(all.len(), printed.len());
    assert!(printed.iter().all(|it| all.contains(&page.resolve(it).unwrap())));

    let controls = elements(ElementsOptions::default().interactive(true));
    assert!(controls.iter().any(|it| it.name == "Place order"));
    assert!(controls.iter().all(|it| !["page", "heading", "form"].contains(&it.role.as_str())));
    assert_eq!(
        elements(ElementsOptions::default().role("row"))[0].name,
        "Frame Rider height Price"
    );
    let error = page.elements(&ElementsOptions::default().role("knob")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_table_is_read_from_our_own_json() {
    let spans = spanning(&[&["#A", "#B", "#C"], &["x:2x2", "1"], &["2"], &["3", "", "4"]]);
    for page in [spans, crate::support::shop()] {
        let options = axsnap::RenderOptions::default().format(axsnap::Format::Json);
        let again = Snapshot::parse(page.render(&options).unwrap().text()).unwrap();
        assert_eq!(again.table("").unwrap(), page.table("").unwrap());
        assert_eq!(crate::support::whole(&again), crate::support::whole(&page));
    }
    let cut = Snapshot::parse(r#"{"role":"page","more":"~9 more tokens"}"#).unwrap_err();
    assert!(cut.to_string().contains("a budget has cut it"), "{cut}");
}
