//! Targets: what models write, on the kinds of page that apps have.

use axsnap::{Element, ErrorKind, LocateOptions, NameSource, Purpose, Snapshot, bare_ref};

use crate::support::{lines, page, refs_in, shop, tokens, whole};
use Purpose::{Any, Click, Fill, Read};

fn locate(page: &Snapshot, target: &str, purpose: Purpose) -> axsnap::Result<Element> {
    page.locate(target, &LocateOptions::default().purpose(purpose))
}

/// Each target must give the node with that `id=`.
#[track_caller]
fn check(tree: &str, purpose: Purpose, cases: &[(&str, u32)]) {
    let page = page(tree);
    for (target, id) in cases {
        let found = locate(&page, target, purpose).map(|element| element.backend_node_id);
        assert_eq!(found, Ok(Some(*id)), "{target} in\n{}", whole(&page));
    }
}

#[track_caller]
fn refusal(tree: &str, target: &str, purpose: Purpose, kind: ErrorKind) -> String {
    let error = locate(&page(tree), target, purpose).expect_err(target);
    assert_eq!(error.kind(), kind, "{error}");
    error.to_string()
}

fn invoices(count: usize) -> String {
    let rows = lines(count, |n| {
        format!(
            " row\n  cell\n   checkbox id={}\n  cell\n   \"INV-{n:04}\" id={}\n  cell\n   textbox id={}\n  cell\n   button \"Delete\" id={}",
            100 + n,
            200 + n,
            300 + n,
            400 + n
        )
    });
    let headers =
        ["Pick", "Number", "Note", "Do"].map(|it| format!("  columnheader\n   \"{it}\"\n"));
    format!(
        "link \"Customers\"\nheading \"Invoices\"\ntable id=9\n row\n{}{rows}",
        headers.concat()
    )
}

const LOGIN: &str = r#"
heading "Sign in" id=2
 "Sign in"
form
 textbox "Email address:" id=3
 textbox "Password *" id=4
 textbox "Password confirmation" id=5
 button "Sign in" id=6
 button "Sign in with a key" id=7
 searchbox "Search" id=8
 button "Search" id=9
"#;

#[test]
fn a_name_is_taken_in_every_usual_spelling() {
    let spellings = [
        "Sign in",
        " sign  IN ",
        "\"Sign in\"",
        "button \"Sign in\"",
        "button 'Sign in'",
        "button “Sign in”",
        "button Sign in",
        "the Sign in button",
        "Sign in in form",
    ];
    check(LOGIN, Click, &spellings.map(|target| (target, 6)));
    check(LOGIN, Click, &[("*with a key", 7), ("Search", 9), ("heading \"Sign in\"", 2)]);
    let fields = [("Email", 3), ("Password", 4), ("Password:", 4), ("Search", 8), ("searchbox", 8)];
    check(LOGIN, Fill, &fields);
    check(LOGIN, Read, &[("Sign in", 2)]);
    refusal(LOGIN, "Pass", Fill, ErrorKind::TargetNotFound);
    refusal(LOGIN, "link \"Sign in\"", Click, ErrorKind::TargetNotFound);
    refusal(LOGIN, " ", Click, ErrorKind::InvalidArgument);
}

#[test]
fn a_ref_is_a_target_in_any_spelling() {
    let page = page(LOGIN);
    let button = locate(&page, "Sign in", Click).unwrap();
    let at = &button.reference;
    for written in [format!("({at})"), format!("@{at}"), format!("[ref={at}]")] {
        assert_eq!(bare_ref(&written), Some(at.as_str()));
        assert_eq!(locate(&page, &written, Any).as_ref(), Ok(&button));
    }
    assert_eq!(locate(&page, &format!("button \"Sign in\" ({at})"), Any).as_ref(), Ok(&button));
    assert!(locate(&page, &format!("button \"Search\" ({at})"), Any).is_err());
    refusal(LOGIN, "e999", Any, ErrorKind::UnknownRef);
    check("button \"s3\" id=2\nbutton \"e1\" id=3", Click, &[("s3", 2), ("\"e1\"", 3)]);
}

#[test]
fn a_whole_name_wins_and_a_heading_is_not_clicked_for_its_button() {
    let row = "paragraph\n \"Alice\" id=2\nbutton \"Delete Alice\" id=3";
    check(row, Click, &[("Alice", 2), ("Delete*", 3)]);
    refusal(
        "heading \"Sign in\"\nbutton \"Sign in now\"",
        "Sign in",
        Click,
        ErrorKind::TargetNotFound,
    );
    let tabs = "heading \"Issues\"\nlink \"Issues 12\" id=2\nbutton \"Search issues\"";
    check(tabs, Click, &[("Issues", 2)]);
}

#[test]
fn a_picker_of_two_lists_is_one_field() {
    let list = |name: &str, id: u32| {
        format!(
            "textbox \"Filter {name} teams\"\nlistbox \"All {name} teams\" multiselectable id={id}\n option \"A\"\n"
        )
    };
    let picker = list("free", 2) + "button \"Add\"\nbutton \"Remove\"\n" + &list("chosen", 3);
    check(&picker, Fill, &[("teams", 2), ("free teams", 2), ("chosen teams", 3)]);
    refusal(&(list("free", 2) + &list("banned", 3)), "teams", Fill, ErrorKind::AmbiguousTarget);
}

#[test]
fn the_segments_of_a_date_are_one_field() {
    let group = |most: [u32; 2]| {
        let part = |at: usize| {
            format!(
                " spinbutton \"part {at}, Due\" valuemin=1 valuemax={} id={}\n",
                most[at],
                at + 2
            )
        };
        format!("group \"Due\"\n{}{}", part(0), part(1))
    };
    check(&group([12, 31]), Fill, &[("Due", 2)]);
    refusal(&group([500, 90]), "Due", Fill, ErrorKind::AmbiguousTarget);
}

#[test]
fn a_field_is_called_by_the_text_beside_it() {
    let form = r#"
paragraph
 "Town:"
button "Help"
textbox id=2
paragraph
 checkbox id=3
 " Gift wrap"
paragraph
 checkbox id=4
 " Express"
paragraph
 "Colour"
combobox "Selected Red" id=5
"#;
    check(form, Fill, &[("Town", 2), ("Gift wrap", 3), ("Express", 4), ("Colour", 5)]);
    check(form, Click, &[("Express", 4)]);
    check(&invoices(3), Fill, &[("Note in INV-0001", 301), ("checkbox INV-0002", 102)]);
    check(&invoices(3), Click, &[("INV-0001", 201)]);
}

#[test]
fn a_scope_picks_the_row() {
    let cases = [
        ("Delete in INV-0058", 458),
        ("button \"Delete\" in \"INV-0058\"", 458),
        ("checkbox in INV-0007", 107),
        ("Delete in row \"INV-0003\"", 403),
        ("Delete in INV-0003 in Invoices", 403),
        ("button \"Delete\" #2", 401),
        ("table in Invoices", 9),
    ];
    check(&invoices(60), Click, &cases);
    let page = page(&invoices(3));
    let tick = locate(&page, "checkbox in INV-0002", Click).unwrap().reference;
    let beside = locate(&page, &format!("Delete in {tick}"), Click).unwrap();
    assert_eq!(beside.backend_node_id, Some(402));
}

#[test]
fn a_scope_never_reaches_another_record() {
    let people = r#"
heading "People"
status
 "Deleted Bob"
button "Archive"
list
 listitem
  link "Ann"
  button "Edit"
 listitem
  link "Ann Lee"
  button "Delete" id=2
"#;
    check(people, Click, &[("Delete in Lee", 2), ("Delete in People", 2)]);
    for target in ["Delete in Ann", "Delete in Bob", "Archive in Ann Lee"] {
        refusal(people, target, Click, ErrorKind::TargetNotFound);
    }
    let sections = "heading \"Billing\"\ntextbox \"Town\" id=2\nheading \"Delivery\"\ntextbox \"Town\" id=3\ntextbox \"Floor\"";
    check(sections, Fill, &[("Town in Billing", 2), ("Town in Delivery", 3)]);
    refusal(sections, "Floor in Billing", Fill, ErrorKind::TargetNotFound);
}

#[test]
fn a_modal_dialog_hides_the_page_but_not_its_own_list() {
    let dialog = "dialog \"Sure?\" modal\n button \"Delete\" id=2\nlistbox\n option \"Red\" id=3";
    let tree = invoices(3) + dialog;
    check(&tree, Click, &[("Delete", 2), ("Delete in dialog", 2), ("Red", 3)]);
    let message = refusal(&tree, "Customers", Click, ErrorKind::TargetNotFound);
    assert!(message.contains("is behind it") && message.contains("\"Delete\" (e"), "{message}");
}

#[test]
fn links_to_one_address_are_one_choice() {
    let twice =
        |url: &str| format!("link \"Users\" url=\"{url}\" id=2\nlink \"Users\" url=\"{url}\"");
    check(&twice("https://a.test/users"), Click, &[("Users", 2)]);
    refusal(&twice("https://a.test/#"), "Users", Click, ErrorKind::AmbiguousTarget);
    check("tab \"Code\"\n link \"Code\" id=2", Click, &[("Code", 2)]);
}

#[test]
fn an_error_holds_what_the_next_call_needs() {
    let tree = invoices(60);
    let several = refusal(&tree, "Delete", Click, ErrorKind::AmbiguousTarget);
    assert!(several.contains("60") && several.contains("in \"INV-0001\""), "{several}");
    assert!(tokens(&several) < 120, "{several}");
    assert_eq!(page(&tree).resolve(&refs_in(&several)[1]).unwrap().backend_node_id, Some(401));

    for candidate in several.lines().skip(1).take(4) {
        assert_eq!(
            locate(&page(&tree), candidate, Click).unwrap().reference,
            refs_in(candidate)[0]
        );
    }

    let missing = |target| refusal(&tree, target, Click, ErrorKind::TargetNotFound);
    assert!(missing("Custmers link").ends_with("nearest:\nlink \"Customers\" (e2)"));
    assert!(missing("Remove in INV-0004").contains("button \"Delete\" (e"));
    assert!(missing("Delete in INV-9059").contains("nearest: \"INV-0059\""));
    let option = locate(&shop(), "Black", Click).unwrap_err().to_string();
    assert!(option.contains("fill combobox \"Colour\""), "{option}");
}

#[test]
fn words_within_prose_say_which_they_are() {
    let page = page("paragraph\n \"Read the terms first\" id=2");
    let found = locate(&page, "the terms", Any).unwrap();
    assert!(locate(&page, "the terms", Click).is_err());
    assert_eq!((found.backend_node_id, found.words.as_deref()), (Some(2), Some("the terms")));
}

#[test]
fn every_control_has_a_locator_that_finds_it_again() {
    let options = LocateOptions::default();
    let twins = "button \"Go\"\nbutton \"Go\"\nbutton\nbutton \"Say \\\"hi\\\" in e1\"";
    for page in [shop(), page(&invoices(4)), page(LOGIN), page(twins)] {
        for reference in &refs_in(&whole(&page))[1..] {
            let locator = page.locator(reference, &options).unwrap();
            let found = page.locate(&locator.target, &options).unwrap();
            assert_eq!(&found.reference, reference, "{locator:?}");
        }
    }
    let page = page(&invoices(4));
    let delete = page.locator("button \"Delete\" #3", &options).unwrap();
    assert_eq!(delete.target, "Delete in INV-0002");
    assert_eq!((delete.role.as_str(), delete.name_source), ("button", NameSource::Name));
    assert_eq!(delete.scope_role.as_deref(), Some("row"));
    assert_eq!(delete.scope_text.as_deref(), Some("INV-0002"));
}

#[test]
fn a_locator_names_its_row_although_no_other_row_has_such_a_control() {
    let delete = page(&invoices(1)).locator("Delete", &LocateOptions::default()).unwrap();
    assert_eq!(delete.target, "Delete in INV-0000");
}

#[test]
fn a_command_needs_its_whole_name_in_any_language() {
    let tree = "button \"Undo delete\" id=2\nbutton \"Nicht speichern\" id=3\nlink \"Clear all\" id=4\n\
        checkbox \"Do not subscribe\" id=5\nbutton \"Email all customers\"\nmenuitem \"不保存\"";
    for target in ["Delete", "Undo", "Speichern", "Clear", "Subscribe", "保存"] {
        refusal(tree, target, Click, ErrorKind::TargetNotFound);
    }
    refusal(tree, "Subscribe", Fill, ErrorKind::TargetNotFound);
    refusal(tree, "Email", Fill, ErrorKind::TargetNotFound);
    check(
        tree,
        Click,
        &[("Undo*", 2), ("undo delete", 2), ("*speichern", 3), ("Wipe|Clear all|Undo*", 4)],
    );
}

#[test]
fn what_only_goes_somewhere_may_be_named_in_part() {
    let tree = "navigation\n link \"My open orders\" id=2\ntab \"Billing and plans\" id=3\n\
        textbox \"Your work email\" id=4\noption \"v4.1 - Speed\" id=5\noption \"v4.10 - Audit\"";
    check(tree, Click, &[("orders", 2), ("Billing", 3), ("email", 4), ("v4.1", 5)]);
    assert!(locate(&page(tree), "orders", Click).unwrap().is_partly_named);
    refusal(tree, "Speed", Click, ErrorKind::TargetNotFound);
}

#[test]
fn a_button_is_also_called_by_the_words_on_it_and_without_its_row() {
    check("button \"Close this window\" id=2\n \"Close\"", Click, &[("Close", 2)]);
    let row =
        |name: &str, id| format!(" listitem\n  \"{name}\"\n  button \"Remove {name}\" id={id}\n");
    check(&format!("list\n{}{}", row("Ann", 2), row("Bob", 3)), Click, &[("Remove in Bob", 3)]);
}

#[test]
fn a_record_that_was_named_in_part_is_told() {
    let item = |title| format!(" listitem\n  heading\n   \"{title}\"\n  button \"Delete\"\n");
    let page = page(&format!("list\n{}{}", item("Staging 2"), item("Production")));
    let record = |target| locate(&page, target, Click).unwrap().partly_named_record;
    assert_eq!(record("Delete in Staging").as_deref(), Some("Staging 2"));
    assert_eq!(record("Delete in Production"), None);
}

#[test]
fn a_missing_command_may_be_in_a_closed_menu() {
    let tree = "button \"Delete draft\"\nbutton \"Actions\" expanded=false";
    let error = refusal(tree, "Delete", Click, ErrorKind::TargetNotFound);
    assert!(error.contains("closed menu:\nbutton \"Actions\""), "{error}");
}

#[test]
fn a_record_that_only_mentions_the_words_is_offered_by_what_tells_it_apart() {
    let row = |number, note| {
        let cells = ["print", number, note].map(|it| format!("  cell\n   \"{it}\"\n")).concat();
        format!(" row\n{cells}  cell\n   button \"Retry\"\n")
    };
    let tree = format!("table\n{}{}", row("#1", "gave up on A-7"), row("#2", "gave up on A-9"));
    let error = refusal(&tree, "Retry in A-9", Click, ErrorKind::TargetNotFound);
    assert!(error.ends_with("in \"#2\"") && !error.contains("#1"), "{error}");
}

#[test]
fn a_scope_holds_for_every_alternative() {
    let tree = format!("button \"Retry all\"\nlink \"Sign in with email\" id=8\n{}", invoices(2));
    check(&tree, Click, &[("Retry*|Delete in INV-0001", 401), ("Join|Sign in with email", 8)]);
    for target in ["Retry*|Redo in INV-0001", "Retry*|Delete in INV-0009"] {
        refusal(&tree, target, Click, ErrorKind::TargetNotFound);
    }
}

#[test]
fn a_file_input_is_called_by_its_button_and_a_real_label_beats_a_guess() {
    let tool = r#"
paragraph
 checkbox
 button "import" id=2
 button "Choose File" value="No file chosen" id=3
 " Import many types of file"
"#;
    check(tool, Fill, &[("import*", 3), ("import", 3), ("*import*", 3)]);
    check(tool, Click, &[("import", 2), ("import*", 2)]);
    let form = "paragraph\n checkbox\n button \"Help\"\n \" Notes are private\"\ntextbox \"Notes to self\" id=2";
    check(form, Fill, &[("Notes*", 2)]);
}

#[test]
fn a_tie_is_settled_only_where_no_data_is_at_stake() {
    let tabs = "tablist\n tab \"More\" id=2\n tabpanel\n  link \"Plan\"\n";
    let entry = "list\n listitem\n  clickable\n   button\n   \"More\"\n";
    check(&format!("{tabs}{entry}"), Click, &[("More", 2)]);
    refusal(&format!("{tabs}{entry}{entry}"), "More", Click, ErrorKind::AmbiguousTarget);
    let card =
        |state| format!("{tabs}main\n article\n  heading \"Plan\"\n  button \"more\" {state}id=3");
    check(&card("expanded=false "), Click, &[("more", 3), ("tab \"More\"", 2)]);
    refusal(&card(""), "more", Click, ErrorKind::AmbiguousTarget);
    check(&card(""), Click, &[("more in Plan", 3)]);
}

#[test]
fn a_value_goes_to_a_field_that_can_take_it() {
    let form = "checkbox \"Email\" id=2\ntextbox \"Email address\" id=3";
    check(form, Purpose::of_value("ann@shop.example"), &[("Email", 3)]);
    check(form, Purpose::of_value("Yes"), &[("Email", 2)]);
}
