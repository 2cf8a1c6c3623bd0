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
fn a_larger_budget_adds_headings_then_fields_then_buttons_then_links() {
    let page = handbook();
    let first_budget = |label: &str| {
        (200..3000).step_by(40).find(|&budget| outline(&page, budget).contains(label))
    };
    let budgets = ["Detail 3", "Fine print 3", "Answer 3", "Check 3", "Source 3"]
        .map(|it| first_budget(it).unwrap());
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
    assert!((0..30).all(|n| all.matches(&format!("[Go {n}]")).count() == 1), "{all}");
}
