//! Tables of contents.

use axsnap::{OutlineOptions, RenderOptions, Snapshot};

use crate::support::{lines, page, paragraph, refs_in, tokens};

fn outline(page: &Snapshot, budget: usize) -> String {
    page.outline(&OutlineOptions::default().max_tokens(budget)).unwrap().into_text()
}

fn handbook() -> Snapshot {
    let menus = lines(30, |n| format!("navigation \"Menu {n}\"\n link \"Go {n}\""));
    let chapters = lines(8, |n| {
        let text = "Words fill the chapter. ".repeat(20);
        format!(
            " heading \"Chapter {n}\" level=2\n heading \"Detail {n}\" level=3\n heading \"Fine print {n}\" level=4\n \
             paragraph\n  \"{text}\"\n textbox \"Answer {n}\"\n button \"Check {n}\"\n link \"Source {n}\""
        )
    });
    page(&format!("{menus}main\n{chapters}search\n searchbox \"Look up\"\nalert\n \"Draft only\""))
}

#[test]
fn main_content_and_urgent_controls_win_over_menus() {
    let text = outline(&handbook(), 230);
    assert!(tokens(&text) <= 230);
    for wanted in ["Chapter 0", "Chapter 7", "searchbox \"Look up\"", "Draft only"] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
    assert!(!text.contains("Menu") && !text.contains("Fine print"), "{text}");
}

#[test]
fn a_larger_budget_adds_headings_then_fields_then_buttons() {
    let page = handbook();
    let first_budget = |label: &str| {
        (200..3000).step_by(40).find(|&budget| outline(&page, budget).contains(label))
    };
    let budgets =
        ["Detail 3", "Fine print 3", "Answer 3", "Check 3"].map(|it| first_budget(it).unwrap());
    assert!(budgets.is_sorted_by(|one, next| one < next), "{budgets:?}");
}

#[test]
fn a_page_without_headings_is_reached_through_its_parts() {
    let page =
        page(&lines(400, |n| paragraph(&format!("Entry {n} says that the tide was high again."))));
    let text = page.outline(&OutlineOptions::default()).unwrap().into_text();
    assert!(text.contains("part \"Entry 0 says"), "{text}");
    let open = |reference: &String| {
        page.render(&RenderOptions::default().reference(reference)).unwrap().into_text()
    };
    let parts: Vec<String> = refs_in(&text)[1..].iter().map(open).collect();
    assert!(parts.len() >= 10 && parts.iter().all(|part| tokens(part) < 800));
    assert_eq!(
        parts.join("\n"),
        lines(400, |n| format!("Entry {n} says that the tide was high again.")).trim_end()
    );
}

#[test]
fn sizes_are_close_to_what_the_refs_open() {
    let page = handbook();
    let text = outline(&page, 300);
    let line = text.lines().find(|line| line.contains("Chapter 2")).unwrap();
    let estimate: usize = line.rsplit_once('~').unwrap().1.parse().unwrap();
    let exact = page
        .render(&RenderOptions::default().reference(&refs_in(line)[0]))
        .unwrap()
        .tokens()
        .unwrap();
    assert!(estimate.abs_diff(exact) * 4 < exact, "{estimate} for {exact}");
}

#[test]
fn the_cursor_gives_the_entries_that_were_left_out() {
    let page = handbook();
    let (mut options, mut all) = (OutlineOptions::default().max_tokens(200), String::new());
    loop {
        let view = page.outline(&options).unwrap();
        assert!(view.tokens().unwrap() <= 200);
        all += view.text();
        let Some(cursor) = view.cursor() else { break };
        options = options.cursor(cursor);
    }
    assert!((0..30).all(|n| all.matches(&format!("\"Menu {n}\"")).count() == 1), "{all}");
}

#[test]
fn an_outline_ends_with_its_useful_entries() {
    let rows = lines(600, |n| {
        format!(
            " row\n  cell\n   \"{n} 4711 0815 1024 2048\"\n  cell\n   link \"Open\"\n   button \"Remove\""
        )
    });
    let text = outline(&page(&format!("heading \"Records\" level=1\ntable\n{rows}")), 1000);
    assert_eq!(text.matches("Remove").count(), 1, "{text}");
    assert!(!text.contains("part") && !text.contains("Open") && tokens(&text) < 80, "{text}");
}

#[test]
fn a_heading_that_is_a_link_is_listed_and_opened_by_the_links_ref() {
    let page = page(&format!("heading level=2\n link \"Storm\"\n{}", paragraph("Roads closed")));
    assert!(outline(&page, 100).contains("## [Storm](e2) ~"), "{}", outline(&page, 100));
    let section = page.render(&RenderOptions::default().reference("e2")).unwrap();
    assert_eq!(section.text(), "## [Storm](e2)\nRoads closed");
}
