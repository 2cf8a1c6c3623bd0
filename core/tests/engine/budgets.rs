//! Budgets and cursors.

use axsnap::{
    Encoding, ErrorKind, FindOptions, Format, OutlineOptions, RenderOptions, Result, Snapshot, View,
};

use crate::support::{letters, lines, page, paragraph, shop, table, whole};

pub fn parts(page: &Snapshot, options: RenderOptions, budget: usize) -> Vec<View> {
    let mut options = options.max_tokens(budget);
    let mut parts: Vec<View> = Vec::new();
    loop {
        let part = page.render(&options).unwrap();
        assert!(part.tokens().unwrap() <= budget, "{part}");
        let cursor = part.cursor().map(str::to_owned);
        let last_line = part.text().lines().last().unwrap_or_default();
        assert!(
            cursor.as_ref().is_none_or(|cursor| last_line.contains(&format!("cursor={cursor}")))
        );
        parts.push(part);
        let Some(cursor) = cursor else { return parts };
        options = options.cursor(cursor);
    }
}

fn without_closing_lines(parts: &[View]) -> String {
    let body = |part: &View| {
        part.text().lines().filter(|line| !line.contains("cursor=")).collect::<Vec<_>>().join("\n")
    };
    parts.iter().map(body).collect::<Vec<_>>().join("\n")
}

#[test]
fn parts_end_between_blocks_and_hold_the_whole_page() {
    let page = page(&lines(100, |n| paragraph(&format!("Paragraph {n} has a few words in it."))));
    let parts = parts(&page, RenderOptions::default(), 120);
    assert_eq!(without_closing_lines(&parts), whole(&page));
    assert!(parts[..parts.len() - 1].iter().all(|part| part.tokens().unwrap() > 100));
}

#[test]
fn a_block_too_large_is_cut_inside() {
    for text in [
        "Many small words follow. ".repeat(200),
        "漢字".repeat(700),
        "x".repeat(5000),
        "👩‍🚀".repeat(200),
    ] {
        let page = page(&paragraph(text.trim()));
        let parts = parts(&page, RenderOptions::default(), 100);
        let joined = without_closing_lines(&parts).replace(['\n', ' '], "");
        assert_eq!(joined, whole(&page).replace(['\n', ' '], ""));
    }
}

#[test]
fn a_huge_value_or_option_list_is_cut_too() {
    let words: String = (0..400).map(|n| format!("w{n}x ")).collect();
    let options = lines(300, |n| format!("  option \"o{n}x\""));
    let page = page(&format!(
        "textbox \"Essay\" value=\"{words}\"\ncombobox \"Pick\"\n MenuListPopup\n{options}"
    ));
    let all = letters(&without_closing_lines(&parts(&page, RenderOptions::default(), 90)));
    assert!(
        (0..400).all(|n| all.contains(&format!("w{n}x")))
            && (0..300).all(|n| all.contains(&format!("o{n}x")))
    );
}

#[test]
fn a_later_part_says_where_it_is() {
    let page = page(&format!(
        "navigation \"Shelves\"\n{}",
        lines(60, |n| format!(" button \"Shelf {n}\""))
    ));
    let parts = parts(&page, RenderOptions::default(), 100);
    assert!(parts[1].text().starts_with("navigation \"Shelves\" (e2)\n button"), "{}", parts[1]);
}

#[test]
fn a_later_part_repeats_column_headers_and_passes_a_huge_address() {
    let rows = (0..60).map(|n| {
        if n == 0 {
            vec!["Town".to_owned(), "Rain".into()]
        } else {
            vec![format!("T{n}"), "1".into()]
        }
    });
    let later = &parts(&page(&table(rows)), RenderOptions::default(), 100)[1];
    assert!(later.text().starts_with("table (e2)\n Town|Rain\n"), "{later}");

    let page = page(&format!(
        "button \"A\"\nlink \"Far\" url=\"https://a.example/{}\"\nbutton \"End\"",
        "q7/".repeat(160)
    ));
    assert!(
        without_closing_lines(&parts(&page, RenderOptions::default().urls(true), 100))
            .contains("End")
    );
}

#[test]
fn the_budget_is_counted_in_the_chosen_encoding() {
    let parts = parts(&shop(), RenderOptions::default().encoding(Encoding::Bytes4), 100);
    assert!(parts.iter().all(|part| part.text().len() <= 400) && parts.len() > 2);
}

#[test]
fn a_view_that_fits_exactly_is_whole() {
    let exact = shop().render(&RenderOptions::default()).unwrap().tokens().unwrap();
    assert_eq!(parts(&shop(), RenderOptions::default(), exact).len(), 1);
    assert_eq!(parts(&shop(), RenderOptions::default(), exact - 1).len(), 2);
}

#[test]
fn a_cursor_fits_only_its_own_page_and_view() {
    let text = |last: &str| lines(50, |n| paragraph(&format!("Line {n}"))) + &paragraph(last);
    let (one, other) = (page(&text("one")), page(&text("other")));
    let cursor = parts(&one, RenderOptions::default(), 80)[0].cursor().unwrap().to_owned();
    let at = |cursor: &str| RenderOptions::default().cursor(cursor);
    assert!(one.render(&at(&cursor)).unwrap().text().ends_with("one"));
    for refused in [
        other.render(&at(&cursor)),
        one.render(&at(&cursor).interactive(true)),
        one.render(&at(&format!("{cursor}0"))),
        one.render(&at("nonsense")),
        one.outline(&OutlineOptions::default().cursor(&cursor)),
        one.find("line", &FindOptions::default().cursor(&cursor)),
    ] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidCursor);
    }
}

#[test]
fn a_budget_too_small_names_the_exact_minimum() {
    let (page, empty) = (shop(), page(""));
    for format in [Format::Compact, Format::Aria, Format::Json, Format::Xml] {
        let views: [&dyn Fn(usize) -> Result<View>; 5] = [
            &|n| page.render(&RenderOptions::default().format(format).max_tokens(n)),
            &|n| empty.render(&RenderOptions::default().format(format).max_tokens(n)),
            &|n| page.outline(&OutlineOptions::default().format(format).max_tokens(n)),
            &|n| page.find("frame", &FindOptions::default().format(format).max_tokens(n)),
            &|n| empty.diff(&page, &axsnap::DiffOptions::default().format(format).max_tokens(n)),
        ];
        for view in views {
            let error = view(0).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BudgetTooSmall);
            let minimum: usize = error.to_string().rsplit(' ').next().unwrap().parse().unwrap();
            assert!(view(minimum).unwrap().tokens().unwrap() <= minimum);
            assert_eq!(view(minimum - 1).unwrap_err().kind(), ErrorKind::BudgetTooSmall);
        }
    }
}
