//! Search. The questions about the example page are model-labelled.

use axsnap::{ErrorKind, FindOptions, Snapshot, View};

use crate::support::{lines, page, paragraph, refs_in, shop, table};

fn find(page: &Snapshot, query: &str) -> View {
    page.find(query, &FindOptions::default()).unwrap()
}

fn best(page: &Snapshot, query: &str) -> String {
    find(page, query)
        .matches()
        .first()
        .map_or_else(|| panic!("no match for {query}"), |found| found.text.clone())
}

fn prose(texts: &[&str]) -> Snapshot {
    page(&lines(texts.len(), |n| paragraph(texts[n])))
}

#[test]
fn spelling_need_not_be_exact() {
    let texts = [
        "Café Zürich opens early",
        "The runners were running",
        "Donau\u{ad}dampf\u{ad}schiff",
        "Garbage collectors pause",
        "東京タワーの高さは333メートルです",
        "It rises 3,754 metres",
        "Please sign up here",
        "Written in C++ and C",
        "Большие города растут",
    ];
    let page = prose(&texts);
    let queries = [
        "CAFE zurich",
        "runs",
        "donaudampfschiff",
        "colectors",
        "タワーの高さ",
        "3754",
        "signup",
        "c++",
        "ГОРОДОВ",
    ];
    for (query, text) in queries.into_iter().zip(texts) {
        assert_eq!(best(&page, query), text.replace('\u{ad}', ""), "{query}");
    }
}

#[test]
fn a_phrase_matches_across_links_and_ranks_first() {
    let page = page(&format!(
        "{}\nparagraph\n \"Far out in the \"\n link \"Pacific\"\n \" ocean lies a small and very quiet island\"",
        paragraph("Ocean, Pacific")
    ));
    assert!(best(&page, "pacific ocean").starts_with("Far out in the Pacific ocean"));
}

#[test]
fn a_number_is_never_taken_for_a_typo() {
    assert!(find(&prose(&["Order 100234 shipped"]), "100235").matches().is_empty());
}

#[test]
fn role_words_count() {
    let page = page(&format!(
        "{}\nlink \"Sign up\"\nbutton \"Sign me up\"\nsearchbox \"Look for\"",
        paragraph("Search for a box, or sign up.")
    ));
    assert_eq!(find(&page, "sign up button").matches()[0].role, "button");
    assert_eq!(find(&page, "search box").matches()[0].role, "searchbox");
}

#[test]
fn a_control_comes_with_its_state_and_its_item() {
    let item =
        |name: &str| format!(" listitem\n  \"{name} \"\n  checkbox \"Done\" checked=\"true\"\n");
    let page = page(&format!("heading \"Jobs\" level=1\nlist\n{}{}", item("Sweep"), item("Dust")));
    let view = page.find("dust", &FindOptions::default().role("checkbox")).unwrap();
    assert_eq!(view.text(), "in \"Jobs\" (e2)\n - Dust checkbox \"Done\" (e4) checked");
    assert_eq!(
        (view.matches()[0].reference.as_str(), &view.matches()[0].path[..]),
        ("e4", &["Jobs".to_owned()][..])
    );
}

#[test]
fn a_twin_button_comes_with_its_card() {
    let card = |name: &str| format!("generic\n \"{name}\"\ngeneric\n \"£5\"\nbutton \"Add\"\n");
    let text = find(&page(&(card("Anvil") + &card("Bellows"))), "add button").into_text();
    assert_eq!(text, "- Anvil|£5|button \"Add\" (e2)\n- Bellows|£5|button \"Add\" (e3)");
}

#[test]
fn a_wide_row_is_cut_to_the_match_under_its_headers() {
    let row = |r: usize| {
        (1..=50).map(|c| if r == 0 { format!("C{c}") } else { format!("{r}.{c}") }).collect()
    };
    let view = find(&page(&table((0..=50).map(row))), "50.50");
    let lines: Vec<&str> = view.text().lines().collect();
    assert!(
        lines[1] == " C1|C50" && lines[2].ends_with(": 50.1|50.50") && lines.len() == 3,
        "{view}"
    );
    assert!(view.tokens().unwrap() <= 60);
}

#[test]
fn a_long_block_is_cut_to_the_sentence_and_can_be_opened() {
    let filler = "Nothing happened on that day at all. ".repeat(200);
    let page = prose(&[&format!("{filler}The comet came in 1910. {filler}")]);
    let view = find(&page, "when did the comet come");
    assert!(
        view.text().contains("The comet came in 1910.") && view.tokens().unwrap() < 60,
        "{view}"
    );
    assert_eq!(page.resolve(&refs_in(view.text())[0]).unwrap().role, "paragraph");
}

#[test]
fn it_says_how_many_matches_are_left_and_the_cursor_gives_them() {
    let page = page(&lines(200, |n| format!("button \"Seat {n}\"")));
    let (mut options, mut seen) = (FindOptions::default(), 0);
    loop {
        let view = page.find("seat", &options).unwrap();
        seen += view.matches().len();
        assert!(view.tokens().unwrap() <= 300);
        let Some(cursor) = view.cursor() else { break };
        assert!(
            view.text().ends_with(&format!("{} more matches, cursor={cursor}", 200 - seen)),
            "{view}"
        );
        options = options.cursor(cursor);
    }
    assert_eq!(seen, 200);
}

#[test]
fn no_match_says_so_and_suggests_words() {
    let view = find(&prose(&["Shipping takes a week"]), "shopkins");
    assert_eq!((view.text(), view.matches().len()), ("no match; nearest words: shipping", 0));
}

#[test]
fn a_missing_number_is_named_and_only_a_few_near_matches_follow() {
    let view =
        find(&page(&lines(20, |n| format!("button \"Shipment {}\"", 1000 + n))), "shipment 1027");
    assert!(view.text().starts_with("not on the page: 1027; nearest matches:\n"), "{view}");
    assert_eq!((view.matches().len(), view.cursor()), (3, None));
}

#[test]
fn regular_expressions_and_bad_queries() {
    let page = prose(&["Costs £640 in all", &"a".repeat(5000)]);
    let regex = FindOptions::default().regex(true);
    assert_eq!(page.find(r"£\d+", &regex).unwrap().matches()[0].text, "Costs £640 in all");
    assert!(page.find("(a+)+b", &regex).unwrap().matches().is_empty());
    for (query, options) in
        [("(", regex), (" ", FindOptions::default()), ("a", FindOptions::default().role("knob"))]
    {
        assert_eq!(page.find(query, &options).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}

#[test]
fn slashes_make_a_pattern() {
    let page = prose(&["Invoice INV-0058", "See /docs/api for more", "inv-7 is void"]);
    let texts = |query| -> Vec<String> {
        find(&page, query).matches().iter().map(|found| found.text.clone()).collect()
    };
    assert_eq!(texts(r"/INV-\d+/"), ["Invoice INV-0058"]);
    assert_eq!(texts(r"/INV-\d+/i"), ["Invoice INV-0058", "inv-7 is void"]);
    assert_eq!(texts("/docs/api"), ["See /docs/api for more"]);
    // With the option, slashes are part of the pattern.
    assert!(page.find("/INV/", &FindOptions::default().regex(true)).unwrap().matches().is_empty());
}

#[test]
fn a_pattern_is_refused_when_its_size_times_the_page_is_too_much() {
    let line = "The ferry leaves the north pier at a quarter past every hour. ".repeat(4);
    let (small, large) = (prose(&["zzzq"]), page(&lines(400, |_| paragraph(&line))));
    for pattern in ["/(.?){1000}zzzq/".to_owned(), format!("/{}zzzq/", ".?".repeat(1000))] {
        assert_eq!(find(&small, &pattern).matches().len(), 1);
        let error = large.find(&pattern, &FindOptions::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains("would take too long on this page of"), "{error}");
    }
    assert!(!find(&large, "/^The.{0,100}pier/").matches().is_empty());
}

#[test]
fn a_role_alone_lists_every_element_through_the_cursor() {
    let pair = |n| format!("paragraph\n link \"a{n}\"\n \" or \"\n link \"b{n}\"");
    let page = page(&lines(150, pair));
    for budget in [300, 100_000] {
        let mut options = FindOptions::default().role("link").max_tokens(budget);
        let mut refs = Vec::new();
        loop {
            let view = page.find("", &options).unwrap();
            let listed: Vec<_> = view.matches().iter().map(|it| it.reference.clone()).collect();
            assert!(listed.iter().all(|it| refs_in(view.text()).contains(it)), "{view}");
            refs.extend(listed);
            let Some(cursor) = view.cursor() else { break };
            assert!(view.text().ends_with(&format!(" more matches, cursor={cursor}")), "{view}");
            options = options.cursor(cursor);
        }
        assert_eq!(refs, (2..302).map(|n| format!("e{n}")).collect::<Vec<_>>());
    }
}

#[test]
fn questions_about_the_example_page() {
    let page = shop();
    for (question, answer) in [
        ("how long does shipping take", "two weeks"),
        ("what does the tall frame cost", "£660"),
        ("can I return a bike", "30 days"),
        ("colour dropdown", "Red|Green|Black"),
        ("is the rack ticked", "\"Rack\""),
        ("warrenty", "ten years"),
        ("order button", "button \"Place order\""),
    ] {
        let view = find(&page, question);
        assert!(view.text().contains(answer), "{question}: {view}");
    }
}

#[test]
fn a_small_word_counts_where_it_is_a_field_s_name() {
    let form =
        "textbox \"Name\"\nspinbutton \"For\" value=124\ncombobox \"Units\" value=\"Seconds\"";
    let found = page(form).find("for seconds", &FindOptions::default()).unwrap();
    assert!(found.text().contains("124") && found.text().contains("Seconds"), "{found}");
}

#[test]
fn many_matches_of_a_pattern_come_without_the_rows_that_go_on_from_them() {
    let story = |n| {
        format!(
            " row\n  cell\n   \"{n}.\"\n  cell\n   \"Story {n}\"\n row\n  cell\n  cell\n   \"9 points\""
        )
    };
    let stories = page(&format!("table\n{}", lines(5, story)));
    let has_points =
        |query| stories.find(query, &FindOptions::default()).unwrap().text().contains("points");
    assert!(has_points("/Story 1/") && !has_points("/Story/"));
}
