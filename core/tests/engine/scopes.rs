//! Pieces of a page: behind a ref, only the controls, or down to a depth.

use axsnap::{ErrorKind, RenderOptions};

use crate::support::{page, ref_after, table, whole};

const SECTIONS: &str = r#"
    main
     heading "Tea" level=2
     paragraph
      "Leaves"
     heading "Green" level=3
     list
      listitem
       "Sencha"
     heading "Coffee" level=2
     paragraph
      "Beans"
    contentinfo
     link "About" url="https://a.example/about" id=77"#;

fn render(tree: &str, options: RenderOptions) -> String {
    page(tree).render(&options).unwrap().into_text()
}

#[test]
fn a_headings_ref_opens_its_section() {
    let tea = ref_after(&whole(&page(SECTIONS)), "Tea");
    let text = render(SECTIONS, RenderOptions::default().reference(tea));
    assert_eq!(text, "## Tea (e3)\nLeaves\n### Green (e4)\n- Sencha");
}

#[test]
fn a_row_opens_under_its_column_headers() {
    let page = page(&table([vec!["Town", "Rain"], vec!["Leeds", "12"], vec!["York", "9"]]));
    let row = page.find("York", &Default::default()).unwrap().matches()[0].reference.clone();
    let text = page.render(&RenderOptions::default().reference(&row)).unwrap().into_text();
    assert_eq!(text, format!("table (e2)\n Town|Rain\n row ({row}): York|9"));
}

#[test]
fn resolve_maps_a_ref_to_its_element() {
    let page = page(SECTIONS);
    for written in ["e7", "(e7)", "@e7", "[ref=e7]"] {
        let link = page.resolve(written).unwrap();
        assert_eq!((link.role.as_str(), link.name.as_str()), ("link", "About"));
        assert_eq!(
            (link.backend_node_id, link.url.as_deref()),
            (Some(77), Some("https://a.example/about"))
        );
    }
    for unknown in ["e999", "e0", "e07", "", "button", "e-1"] {
        assert_eq!(page.resolve(unknown).unwrap_err().kind(), ErrorKind::UnknownRef, "{unknown}");
    }
}

#[test]
fn depth_folds_what_is_deeper_into_refs_with_sizes() {
    let text = render(SECTIONS, RenderOptions::default().depth(1));
    let lines: Vec<&str> = text.lines().collect();
    assert!(
        lines[1].starts_with("main (e2) ~") && lines[2].starts_with("contentinfo (e6) ~"),
        "{text}"
    );
    assert!(!text.contains("Leaves"));
    assert_eq!(render(SECTIONS, RenderOptions::default().depth(9)), whole(&page(SECTIONS)));
}

#[test]
fn interactive_keeps_controls_alerts_and_what_tells_twins_apart() {
    let tree = r#"
        heading "About us" level=2
        paragraph
         "A long story."
        heading "Basket" level=2
        alert
         "Card declined"
        list
         listitem
          "Anvil "
          button "Remove"
         listitem
          "Bellows "
          button "Remove"
        generic
         "Chisel"
        button "Add"
        generic
         "Drill"
        button "Add"
        paragraph
         "Please read the "
         link "terms"
         " first.""#;
    let expected = r#"page (e1)
## Basket (e3)
alert: Card declined
Anvil button "Remove" (e4)
Bellows button "Remove" (e5)
Chisel
button "Add" (e6)
Drill
button "Add" (e7)
[terms](e8)"#;
    assert_eq!(render(tree, RenderOptions::default().interactive(true)), expected);
}
