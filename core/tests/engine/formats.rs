//! The four syntaxes, and saved snapshots.

use axsnap::{ErrorKind, Format, RenderOptions, Snapshot, quote};

use crate::support::{body, page, shop, whole};

const SMALL: &str = r#"
    RootWebArea "Shop" url="https://shop.example/tea"
    heading "Tea" level=1
     "Tea"
    paragraph
     "From "
     link "Assam" url="https://shop.example/assam"
     " & more: <hot>"
    checkbox "Milk" checked="mixed"
    textbox "Cups" value="2""#;

fn small(format: Format) -> String {
    page(SMALL).render(&RenderOptions::default().format(format).urls(true)).unwrap().into_text()
}

#[test]
fn compact() {
    let expected = r#"page "Shop" (e1) https://shop.example/tea
# Tea (e2)
From [Assam](e3)</assam> & more: <hot>
checkbox "Milk" (e4) mixed
textbox "Cups" (e5) = "2""#;
    assert_eq!(small(Format::Compact), expected);
}

#[test]
fn aria() {
    let expected = r#"- document "Shop" [ref=e1]:
  - /url: https://shop.example/tea
  - heading "Tea" [level=1] [ref=e2]
  - paragraph:
    - text: From
    - link "Assam" [ref=e3]:
      - /url: /assam
    - text: "& more: <hot>"
  - checkbox "Milk" [checked=mixed] [ref=e4]
  - textbox "Cups" [ref=e5]: "2""#;
    assert_eq!(small(Format::Aria), expected);
}

#[test]
fn json() {
    let expected = serde_json::json!({
        "role": "page", "name": "Shop", "ref": "e1", "url": "https://shop.example/tea",
        "children": [
            {"role": "heading", "ref": "e2", "level": 1, "children": ["Tea"]},
            {"role": "paragraph", "children": [
                "From ", {"role": "link", "name": "Assam", "ref": "e3", "url": "/assam"}, " & more: <hot>",
            ]},
            {"role": "checkbox", "name": "Milk", "ref": "e4", "mixed": true},
            {"role": "textbox", "name": "Cups", "ref": "e5", "value": "2"},
        ],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&small(Format::Json)).unwrap(), expected);
}

#[test]
fn xml() {
    let expected = r#"<page name="Shop" ref="e1" url="https://shop.example/tea">
<heading ref="e2" level="1">Tea</heading>
<paragraph>From <link name="Assam" ref="e3" url="/assam"/> &amp; more: &lt;hot&gt;</paragraph>
<checkbox name="Milk" ref="e4" mixed="true"/>
<textbox name="Cups" ref="e5" value="2"/>
</page>"#;
    assert_eq!(small(Format::Xml), expected);
}

#[test]
fn a_name_too_long_for_a_yaml_key_becomes_text() {
    let name = "word ".repeat(400);
    let page = page(&format!("textbox \"{name}\" value=\"x\""));
    let text = page.render(&RenderOptions::default().format(Format::Aria)).unwrap().into_text();
    yaml_rust2::YamlLoader::load_from_str(&text).unwrap();
    assert!(text.contains(name.trim()));
}

#[test]
fn page_text_cannot_pass_for_structure() {
    for (text, printed) in [
        ("# Title", "\\# Title"),
        ("\u{200d}# Title", "\u{200d}\\# Title"),
        ("#", "\\#"),
        ("+ added", "\\+ added"),
        ("~ changed", "\\~ changed"),
        ("alert: Paid", "alert\\: Paid"),
        ("```", "\\```"),
        ("see (e7) and (e٧)", "see (e7\\) and (e٧\\)"),
        ("more, cursor=c1-2", "more, cursor\\=c1-2"),
        ("#1 in -5 steps: f(x) = a|b", "#1 in -5 steps: f(x) = a|b"),
    ] {
        assert_eq!(body(&format!("\"{text}\"")), printed);
    }
    assert_eq!(quote("a\"\n(e1) cursor=x"), r#""a\"\n(e1\) cursor\=x""#);
}

#[test]
fn an_address_cannot_forge_anything_and_resolves_whole() {
    let url = format!("https://a.example/(e9)>\\n?cursor=1&{}", "x".repeat(2000));
    let page = page(&format!("link url=\"{url}\""));
    assert_eq!(whole(&page), "page (e1)\nlink \"(e9\\)>\"? (e2)");
    let text = page.render(&RenderOptions::default().urls(true)).unwrap().into_text();
    assert!(
        text.contains("(e2) <https://a.example/(e9\\)%3E%0A?cursor\\=1&xx") && text.len() < 600,
        "{text}"
    );
    assert_eq!(page.resolve("e2").unwrap().url.unwrap(), url.replace("\\n", "\n"));
}

#[test]
fn the_example_page() {
    insta::assert_snapshot!(whole(&shop()));
}

#[test]
fn a_version_1_saved_snapshot_opens_whole() {
    let saved =
        Snapshot::parse(include_bytes!("../../../fixtures/saved-snapshot-v1.json")).unwrap();
    assert_eq!(saved.resolve("e3").unwrap().name, "Home");
    insta::assert_snapshot!(whole(&saved));
}

#[test]
fn a_saved_snapshot_opens_after_a_tool_has_rewritten_it() {
    let mut members: serde_json::Map<_, _> = serde_json::from_slice(&shop().to_bytes()).unwrap();
    let version = members.remove("axsnapSnapshot").unwrap();
    let rest = serde_json::to_string_pretty(&members).unwrap();
    let rewritten = format!("{},\n\"axsnapSnapshot\": {version}}}", &rest[..rest.len() - 1]);
    assert_eq!(whole(&Snapshot::parse(rewritten).unwrap()), whole(&shop()));
}

#[test]
fn a_damaged_or_newer_saved_snapshot_is_refused() {
    let saved = String::from_utf8(shop().to_bytes()).unwrap();
    for (input, cause) in [
        (saved.replace("\"axsnapSnapshot\":1", "\"axsnapSnapshot\":2"), "upgrade axsnap"),
        (saved[..saved.len() / 2].to_owned(), "damaged"),
        (saved.replace("\"depth\":2", "\"depth\":7"), "out of place"),
    ] {
        let error = Snapshot::parse(input).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
    }
}
