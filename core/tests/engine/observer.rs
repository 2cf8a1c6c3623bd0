//! Stable refs and routing.

use axsnap::{
    ChangeKind, ErrorKind, FindOptions, Format, Observer, ObserverOptions, Snapshot, ViewKind,
};

use crate::support::{capture_from, lines, page, paragraph, rebuilt, ref_after, refs_in, whole};

fn basket(items: &[&str]) -> String {
    format!(
        "list\n{}",
        lines(items.len(), |n| format!(" listitem\n  \"{} \"\n  button \"Remove\"", items[n]))
    )
}

fn filler() -> String {
    lines(12, |n| paragraph(&format!("Paragraph {n} makes the page larger than a diff.")))
}

/// Observes `before`, takes the ref after `label`, then tracks `after`. Returns the text that the
/// ref now stands after, or the error's kind.
fn follow(before: Snapshot, label: &str, after: Snapshot) -> Result<String, ErrorKind> {
    let mut observer = Observer::default();
    let reference = ref_after(observer.observe(before).unwrap().text(), label);
    let page = observer.track(after);
    page.resolve(&reference).map_err(|error| error.kind())?;
    let text = whole(page);
    Ok(text.lines().find(|line| line.contains(&format!("({reference})"))).unwrap().to_owned())
}

#[test]
fn it_routes_to_the_cheapest_true_view() {
    let mut observer = Observer::new(ObserverOptions::default().max_tokens(300));
    let mut kind = |tree: &str| observer.observe(page(tree)).unwrap().kind();
    let long = lines(200, |n| format!("heading \"Part {n}\" level=2"));
    assert_eq!(kind(&filler()), ViewKind::Snapshot);
    assert_eq!(kind(&filler()), ViewKind::Unchanged);
    assert_eq!(kind(&(filler() + "button \"New\"")), ViewKind::Diff);
    assert_eq!(kind("button \"Alone\""), ViewKind::Snapshot);
    assert_eq!(kind(&long), ViewKind::Outline);
    assert_eq!(kind(&long.replace("Part 150", "Part one fifty")), ViewKind::Diff);
}

#[test]
fn a_heading_passes_its_ref_to_no_other() {
    let heading = |words| format!("heading \"{words}\" level=2\n \"{words}\"");
    let after = |words| follow(page(&heading("Inbox")), "Inbox", rebuilt(&heading(words)));
    assert!(after("Inbox").is_ok());
    assert_eq!(after("Glossary"), Err(ErrorKind::StaleRef));
}

#[test]
fn an_insertion_changes_no_other_ref() {
    let links =
        |first: &str| format!("{}list\n{first} listitem id=20\n  link \"Older\" id=21", filler());
    let mut observer = Observer::default();
    let older = ref_after(observer.observe(page(&links(""))).unwrap().text(), "Older");
    let view = observer.observe(page(&links(" listitem id=30\n  link \"Fresh\" id=31\n"))).unwrap();
    assert!(view.text().contains("+ [Fresh]") && !view.text().contains("Older"), "{view}");
    assert_eq!(ref_after(&whole(observer.snapshot().unwrap()), "Older"), older);
}

#[test]
fn a_rebuilt_element_inherits_its_ref_by_its_row() {
    let (three, two) = (basket(&["Anvil", "Bellows", "Chisel"]), basket(&["Bellows", "Chisel"]));
    assert!(follow(page(&three), "Chisel", rebuilt(&two)).unwrap().starts_with("- Chisel"));
    assert_eq!(follow(page(&three), "Anvil", rebuilt(&two)), Err(ErrorKind::StaleRef));
}

#[test]
fn a_recycled_element_loses_its_ref() {
    let cards =
        |names: [&str; 2]| lines(2, |n| format!("generic\n \"{}\"\nbutton \"Buy\"", names[n]));
    let options = |names: [&str; 2]| lines(2, |n| format!("button \"{}\"", names[n]));
    let orders = |numbers: [u32; 2]| table_of(numbers.map(|number| format!("{number}")));
    for (before, after) in [
        (basket(&["Anvil", "Bellows"]), basket(&["Bellows", "Anvil"])),
        (basket(&["Anvil"]), basket(&["Bellows"])),
        (cards(["Anvil", "Bellows"]), cards(["Chisel", "Bellows"])),
        (options(["Anvil", "Bellows"]), options(["Bellows", "Anvil"])),
    ] {
        assert_eq!(
            follow(page(&before), "Anvil", page(&after)),
            Err(ErrorKind::StaleRef),
            "{after}"
        );
    }
    assert_eq!(
        follow(page(&orders([7, 8])), "7|", page(&orders([9, 8]))),
        Err(ErrorKind::StaleRef)
    );
    let ticket = |number: u32| {
        page(&format!(
            "table\n row\n  cell\n   \"{number}\"\n  cell\n   \"Ann\"\n  cell\n   button \"Void\""
        ))
    };
    assert_eq!(follow(ticket(7), "7|", ticket(9)), Err(ErrorKind::StaleRef));
    let question = |file: &str| {
        format!("dialog\n paragraph\n  \"Erase?\"\n paragraph\n  \"{file}\"\n button \"Yes\"")
    };
    assert_eq!(
        follow(page(&question("a.txt")), "Yes", rebuilt(&question("pay.xls"))),
        Err(ErrorKind::StaleRef)
    );
}

fn table_of(cells: [String; 2]) -> String {
    let row = |n: usize| {
        format!(
            " row\n  cell\n   \"{}\"\n  cell\n   \"Open\"\n  cell\n   button \"Cancel\"",
            cells[n]
        )
    };
    format!("table\n{}", lines(2, row))
}

#[test]
fn an_element_keeps_its_ref_when_it_or_a_detail_of_its_row_changes() {
    let row = |count: u32, name: &str| {
        let line = |item: &str| {
            format!(
                " row\n  cell\n   \"{item}\"\n  cell\n   \"{count}\"\n  cell\n   button \"{name}\"\n"
            )
        };
        format!("table\n{}{}", line("Anvil"), line("Bellows"))
    };
    assert!(
        follow(page(&row(1, "Add")), "Anvil", page(&row(2, "Added"))).unwrap().contains("Anvil|2|")
    );
    assert!(
        follow(page("button \"Play\""), "Play", page("button \"Pause\""))
            .unwrap()
            .contains("Pause")
    );
}

#[test]
fn identical_rebuilt_rows_get_new_refs_and_the_agent_is_told() {
    let tree = filler() + &basket(&["Nail", "Nail"]);
    assert_eq!(follow(page(&tree), "Nail", rebuilt(&tree)), Err(ErrorKind::StaleRef));
    let mut observer = Observer::default();
    observer.observe(page(&tree)).unwrap();
    let view = observer.observe(rebuilt(&tree)).unwrap();
    assert_eq!(
        view.changes().iter().map(|change| change.kind).collect::<Vec<_>>(),
        [ChangeKind::Replaced; 2]
    );
}

#[test]
fn a_whole_re_render_is_unchanged() {
    let tree = format!(
        "main\n heading \"Tools\" level=1\n textbox \"Filter\"\n{}{}",
        filler(),
        basket(&["Anvil", "Bellows"])
    );
    let mut observer = Observer::default();
    observer.observe(page(&tree)).unwrap();
    assert_eq!(observer.observe(rebuilt(&tree)).unwrap().kind(), ViewKind::Unchanged);
}

#[test]
fn a_navigation_ends_every_ref_and_shows_the_new_page() {
    let at = |url: &str| {
        page(&format!(
            "RootWebArea \"Shop\" url=\"https://a.example/{url}\"\n{}button \"Pay\"",
            filler()
        ))
    };
    assert_eq!(follow(at("one"), "Pay", at("two")), Err(ErrorKind::StaleRef));
    assert!(follow(at("one"), "Pay", at("one#till")).is_ok());
    let mut observer = Observer::default();
    observer.observe(at("one")).unwrap();
    assert_eq!(observer.observe(at("two")).unwrap().kind(), ViewKind::Snapshot);
}

#[test]
fn what_was_tracked_but_not_shown_is_still_reported() {
    let mut observer = Observer::default();
    observer.track(page(&filler()));
    assert_eq!(observer.observe(page(&filler())).unwrap().kind(), ViewKind::Snapshot);
    observer.track(page(&(filler() + "button \"New\"")));
    assert!(
        observer
            .observe(page(&(filler() + "button \"New\"")))
            .unwrap()
            .text()
            .contains("+ button \"New\"")
    );
}

#[test]
fn after_a_search_only_changes_are_sent() {
    let mut observer = Observer::default();
    assert_eq!(observer.show().unwrap_err().kind(), ErrorKind::InvalidArgument);
    observer.track(page(&filler()));
    observer.find("paragraph 3", &FindOptions::default()).unwrap();
    assert_eq!(
        observer.observe(page(&(filler() + "button \"New\""))).unwrap().kind(),
        ViewKind::Diff
    );
}

#[test]
fn ten_thousand_observations_reuse_no_number_and_keep_no_history() {
    let mut observer = Observer::default();
    let (mut highest, mut early_size) = (0, 0);
    for round in 0..10_000 {
        let capture = capture_from(10 + round, &format!("button \"Round {round:05}\""));
        observer.observe(Snapshot::parse(capture).unwrap()).unwrap();
        let page = observer.snapshot().unwrap();
        let number: u32 = ref_after(&whole(page), "Round")[1..].parse().unwrap();
        assert!(number > highest);
        highest = number;
        early_size = if round == 100 { page.to_bytes().len() } else { early_size };
    }
    assert!(observer.snapshot().unwrap().to_bytes().len() < early_size + 32);
}

#[test]
fn a_search_takes_what_it_leaves_unset_from_the_observer() {
    let mut observer = Observer::new(ObserverOptions::default().format(Format::Aria));
    observer.track(page(&basket(&["Anvil"])));
    let mut found = |options| observer.find("remove", &options).unwrap().into_text();
    assert!(found(FindOptions::default()).contains("button \"Remove\" [ref=e2]"));
    assert!(found(FindOptions::default().format(Format::Compact)).contains("\"Remove\" (e2)"));
}

#[test]
fn an_observation_that_fails_leaves_no_trace() {
    let mut observer = Observer::new(ObserverOptions::default().max_tokens(1));
    let error = observer.observe(page(&filler())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BudgetTooSmall);
    assert!(observer.snapshot().is_none());
}

#[test]
fn siblings_never_share_a_ref() {
    let mut first = Observer::default();
    let mut second = first.sibling();
    let one = refs_in(first.observe(page("button \"Pay\"")).unwrap().text());
    let other = refs_in(second.observe(page("button \"Pay\"")).unwrap().text());
    let added = refs_in(first.observe(page("button \"Pay\"\nlink \"Help\"")).unwrap().text());
    assert_eq!([one, other].concat(), ["e1", "e2", "e4", "e5"]);
    assert_eq!(added.last().unwrap(), "e7");
    assert!(second.snapshot().unwrap().resolve("e2").is_err());
}

#[test]
fn a_button_is_told_from_its_twin_by_the_field_before_it() {
    let form = |above: &str, field: &str| {
        let add = |field, id| format!("textbox \"{field}\" id={id}\nbutton \"Add\" id={id}0\n");
        page(&format!("{}\n{}{}", paragraph(above), add(field, 2), add("Note", 3)))
    };
    let after = |above, field| follow(form("Ann", "Tag"), "button \"Add\"", form(above, field));
    assert!(after("Birch", "Tag").is_ok());
    assert_eq!(after("Birch", "Tag of Birch"), Err(ErrorKind::StaleRef));
}
