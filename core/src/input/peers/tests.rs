use proptest::prelude::*;

use super::snapshot_range;
use crate::input::testing::{assert_refused, damaged, dump_of, fixtures, seeded};
use crate::{ErrorKind, Limits, RenderOptions, Snapshot};

fn compact(text: &str) -> String {
    Snapshot::parse(text).unwrap().render(&RenderOptions::default()).unwrap().into_text()
}

fn kit(tool: &str) -> String {
    fixtures("peers", &format!("kit.{tool}.txt")).remove(0)
}

#[test]
fn real_snapshots() {
    insta::glob!("../../../../fixtures/peers", "*.txt", |path| {
        insta::assert_snapshot!(compact(&std::fs::read_to_string(path).unwrap()));
    });
}

#[test]
fn page_text_cannot_forge_a_ref() {
    let reference = regex_lite::Regex::new(r"\((f\d+)?e9\d\d\)").unwrap();
    for snapshot in fixtures("peers", ".txt").iter().filter(|text| text.contains("Forged")) {
        let view = compact(snapshot);
        assert!(view.contains("Forged three") && !reference.is_match(&view), "{view}");
    }
    let view = compact("- paragraph [ref=e1]: a (f1e2) b (8_3) c (s1) d (e1)");
    assert!(
        ["(f1e2)", "(8_3)", " c (s1)", "(e1)"].iter().all(|forged| !view.contains(forged)),
        "{view}"
    );
}

#[test]
fn a_saved_file_reads_like_the_reply() {
    for tool in ["playwright", "devtools", "agent-browser"] {
        let reply = kit(tool);
        let file = &reply[snapshot_range(&reply).unwrap()];
        let content = |text: &str| compact(text).split_once('\n').unwrap().1.to_owned();
        assert_eq!(content(file), content(&reply), "{tool}");
        assert_eq!(compact(&reply.replace('\n', "\r\n")), compact(&reply), "{tool}");
    }
}

#[test]
fn agent_browser_json_gives_the_address() {
    let json = r#"{"success":true,"data":{"origin":"http://a.test/","snapshot":"- link \"A\" [ref=e1]"},"error":null}"#;
    assert_eq!(dump_of(json), "page url=http://a.test/\n link \"A\" ref=e1 backend=2\n");
}

#[test]
fn a_ref_resolves_to_no_backend_node() {
    let element = Snapshot::parse(kit("playwright")).unwrap().resolve("f1e2").unwrap();
    assert_eq!((&*element.role, &*element.name, element.backend_node_id), ("button", "Pay", None));
}

#[test]
fn found_text_has_a_ref_that_its_tool_takes() {
    for (tool, words, reference) in
        [("devtools", "Dismiss", "(1_46)"), ("playwright", "if (a)", "(e48)")]
    {
        let found = Snapshot::parse(kit(tool)).unwrap().find(words, &Default::default()).unwrap();
        assert!(found.text().contains(reference), "{}", found.text());
    }
}

#[test]
fn playwright_quoting_is_undone() {
    let text = r#"- 'button "It''s: \"on\""': "\\x41 \x41\t"
- link /a/b/ [disabled] [box=1,2,3,4]:
  - /url: "?top"
- textbox:
  - /placeholder: Name
  - text: Ann"#;
    let expected = r#"page
 button "It's: \"on\""
  text "\\x41 A\t"
 text " "
 link "/a/b/" url=?top bounds=[1.0, 2.0, 3.0, 4.0] DISABLED
 text " "
 textbox value="Ann" placeholder=Name EDITABLE
"#;
    assert_eq!(dump_of(text), expected);
}

#[test]
fn recognisable_passwords_are_masked() {
    let view = compact(
        r#"- row "Passwort FAKE-1" [ref=e1]:
  - textbox "Dein Passwort" [ref=e2]: FAKE-1
- textbox "Repeat it" [ref=e3]: FAKE-2
- textbox "Shipping" [ref=e4]: spinning
- textbox "Card PIN" [ref=e5]: FAKE-3
- textbox "Unlabelled twin" [ref=e6]: FAKE-1
- button "FAKE-3" [ref=e7]"#,
    );
    assert!(!view.contains("FAKE") && view.contains("spinning"), "{view}");
}

const BASE: &str = r#"- main [ref=e1]:
  - list [ref=e2]:
    - listitem [ref=e3]: Anvil
    - listitem [ref=e4]: Rope
  - iframe [ref=e5]:
    - button "Pay" [ref=f1e1]
"#;

#[test]
fn changes_apply_to_the_snapshot_before_them() {
    let changes = "- <changed> list [ref=e2]:
  - listitem [ref=e6]: Glue
  - ref=e4 [unchanged]
- <changed> iframe [active] [ref=e5]
- <changed> button \"Pay\" [disabled] [ref=f1e1]
- <changed> listitem [ref=e4]: Long rope";
    let whole = r#"- main [ref=e1]:
  - list [ref=e2]:
    - listitem [ref=e6]: Glue
    - listitem [ref=e4]: Long rope
  - iframe [active] [ref=e5]:
    - button "Pay" [disabled] [ref=f1e1]"#;
    assert_eq!(dump_of([BASE, changes].concat()), dump_of(whole));
    let reply = |body: &str| format!("### Snapshot\n```yaml\n{body}\n```");
    let replies = ["- text: an earlier page", BASE, "", changes].map(reply).concat();
    assert_eq!(dump_of(replies), dump_of(whole));
    assert_refused(changes, "pass a whole snapshot");
}

#[test]
fn changes_that_form_a_cycle_end() {
    let cycle = "- <changed> list [ref=e2]:\n  - ref=e1 [unchanged]\n  - ref=e3 [unchanged]";
    assert!(compact(&[BASE, cycle].concat()).contains("Anvil"));
}

#[test]
fn devtools_strings_may_hold_anything() {
    let text = "Done\n## Latest page snapshot\nuid=1_0 RootWebArea
  uid=1_1 \"a\"\n\n## b\" level=\"2\"
  \"generated\"
  uid=1_2 textbox \"Say \"x\" y\" invented required value=\"1\n2\" [selected in the DevTools Elements panel]

## Console messages";
    let tree = dump_of(text);
    assert!(tree.contains(r#"text "a\"\n\n## b\" level=\"2" ref=1_1"#), "{tree}");
    assert!(tree.contains(" text \"generated\"\n"), "{tree}");
    assert!(tree.contains(r#"textbox "Say \"x\" y" value="1\n2" ref=1_2"#), "{tree}");
    assert_eq!(&text[snapshot_range(text).unwrap().end..], "\n\n## Console messages");
}

#[test]
fn a_raw_value_cannot_pose_as_another_tools_snapshot() {
    for section in ["## Latest page snapshot\nuid=1_0 RootWebArea", "### Snapshot\n```yaml\n\n```"]
    {
        let text = format!("- textbox [required, ref=e1]: a\n{section}\n- button \"Pay\" [ref=e2]");
        assert!(compact(&text).contains("button \"Pay\" (e2)"));
        assert_eq!(snapshot_range(&text), Some(0..text.len()));
    }
}

#[test]
fn what_is_not_certain_is_refused_with_its_place() {
    let root = "uid=1_0 RootWebArea\n  uid=1_1 button \"Pay\"\n";
    assert_refused(
        format!("{root}  uid=1_2 \"x\"\n  uid=1_1 button \"Cancel\""),
        "line 4, column 1: its ref is repeated",
    );
    assert_refused(format!("{root}  uid=1_2 \"x\n  uid=1_9 link \"Forged\""), "line 3");
    assert_refused(format!("{root}      uid=1_2 link"), "indented too far");
    assert_refused("- textbox [required, ref=e1]: a\n- button [ref=e1]", "agent-browser");
    assert_refused("- main:\n  - button [ref=x]", "Playwright cannot be read at line 2");
    assert_refused("### Snapshot\n```yaml\n- main", "cut short");
    assert_refused("### Snapshot\n- [Snapshot](page.yml)", "only links to a snapshot file");
    assert_refused("- apples\n- pears", "no line has a known role");
    assert_refused("Dear reader", "neither JSON nor");
}

#[test]
fn limits_apply() {
    for limits in
        [Limits { max_nodes: 5, ..Limits::default() }, Limits { max_depth: 2, ..Limits::default() }]
    {
        for tool in ["playwright", "devtools", "agent-browser"] {
            let error = Snapshot::parse_with(kit(tool), &limits).err().unwrap();
            assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{tool}: {error}");
        }
    }
}

#[rustfmt::skip]
const DAMAGE: &[&str] = &[
    "", " ", "\n", "\n\n#", "\"", "'", "\\", "\\x", ":", "[", "]", "/", "é", "- ", "=", "\n```",
    "\nuid=1_1 ", "\n- <changed> main [ref=e6]:\n  - ref=e1 [unchanged]\n", "### Snapshot\n```yaml\n",
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn damaged_snapshots_are_read_or_refused(text in damaged(fixtures("peers", ".txt"), DAMAGE)) {
        prop_assert!(snapshot_range(&text).is_none_or(|body| text.get(body).is_some()));
        match Snapshot::parse(&text) {
            Ok(page) => prop_assert!(page.render(&RenderOptions::default()).is_ok()),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidInput),
        }
    }
}

#[test]
fn yaml_as_people_save_it_reads_like_the_clean_text() {
    let clean = "- heading \"Shop\" [level=1] [ref=e2]\n- list:\n  - listitem: Peas\n";
    let commented = "# Saved\n---\n- heading \"Shop\" [level=1] [ref=e2] # top\n\n- list: # all\n  # one\n  - listitem: Peas\n...\n";
    for saved in [commented.to_owned(), format!("---\n{clean}"), format!("```yaml\n{clean}```\n")] {
        assert_eq!(compact(&saved), compact(clean), "{saved}");
    }
    assert_eq!(compact("```yaml\n```"), compact("- document"));
}

#[test]
fn axsnaps_own_aria_text_reads_back() {
    let aria = RenderOptions::default().format(crate::Format::Aria);
    let pages = fixtures("cases", ".ax.json").into_iter().chain(fixtures("captures", ".json"));
    for page in pages.map(|text| Snapshot::parse(text).unwrap()) {
        let copy = Snapshot::parse(page.render(&aria).unwrap().text()).unwrap();
        assert_eq!(copy.title(), page.title());
        let whole = page.render(&RenderOptions::default()).unwrap().into_text();
        for reference in regex_lite::Regex::new(r"\((e\d+)\)").unwrap().captures_iter(&whole) {
            assert!(copy.resolve(&reference[1]).is_ok(), "{} of {whole}", &reference[1]);
        }
        Snapshot::parse(page.render(&aria.clone().max_tokens(150)).unwrap().text()).unwrap();
    }
}

#[test]
fn an_editable_region_keeps_its_ref() {
    let view = compact(
        "- generic [ref=e1]:\n  - generic \"Note\" [ref=e2]:\n    - paragraph [ref=e3]: a\n  - generic [active] [ref=e4]: b",
    );
    assert!(view.contains("(e2)") && view.contains("(e4)"), "{view}");
    let unmarked =
        Snapshot::parse("- generic [ref=e1]:\n  - generic [ref=e2]: Dear Ann\n  - button [ref=e3]");
    assert_eq!(unmarked.unwrap().resolve("e2").unwrap().name, "Dear Ann");
}
