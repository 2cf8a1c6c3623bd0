//! What each field and property becomes.

use serde_json::{Value, json};

use crate::input::testing::dump_of;

fn line(role: &str, properties: Value, mut node: Value) -> String {
    let properties = properties.as_object().unwrap().iter();
    node["properties"] =
        properties.map(|(name, value)| json!({"name": name, "value": {"value": value}})).collect();
    node["role"] = json!({"type": "role", "value": role});
    node["nodeId"] = json!("1");
    dump_of(json!([node]).to_string()).trim_end().into()
}

#[test]
fn states_are_read_from_strings_and_booleans() {
    let states = |properties| line("checkbox", properties, json!({}));
    assert_eq!(states(json!({"checked": "true", "required": true})), "checkbox CHECKED | REQUIRED");
    assert_eq!(states(json!({"checked": "false", "invalid": "false"})), "checkbox");
    assert_eq!(
        states(json!({"pressed": "mixed", "invalid": "grammar"})),
        "checkbox MIXED | INVALID"
    );
    assert_eq!(states(json!({"expanded": false, "invented": true})), "checkbox COLLAPSED");
    assert_eq!(states(json!({"busy": 1, "editable": "richtext"})), "checkbox BUSY | EDITABLE");
}

#[test]
fn numbers_lose_their_float_noise_and_yield_to_value_text() {
    let slider =
        |properties, value: Value| line("slider", properties, json!({"value": {"value": value}}));
    assert_eq!(slider(json!({}), json!(0.300_000_011_920_928_96)), r#"slider value="0.3""#);
    assert_eq!(slider(json!({"valuetext": ""}), json!(0)), r#"slider value="0""#);
    assert_eq!(slider(json!({}), json!("00420")), r#"slider value="00420""#);
    assert_eq!(
        slider(json!({"valuetext": "123456789", "valuemin": 0, "valuemax": 9}), json!(123_456_792)),
        r#"slider value="123456789" range=(0.0, 9.0)"#
    );
}

#[test]
fn only_headings_keep_a_level_and_images_keep_no_url() {
    assert_eq!(line("heading", json!({"level": 2}), json!({})), "heading level=2");
    assert_eq!(line("listitem", json!({"level": 2}), json!({})), "listitem");
    assert_eq!(line("link", json!({"url": "/a"}), json!({})), "link url=/a");
    assert_eq!(line("image", json!({"url": "/a"}), json!({})), "img");
}

#[test]
fn a_placeholder_is_kept_unless_it_is_the_name() {
    let sources = json!([{"type": "placeholder", "value": {"value": "Search"}}]);
    let named =
        |name| line("textbox", json!({}), json!({"name": {"value": name, "sources": sources}}));
    assert_eq!(named("Query"), r#"textbox "Query" placeholder=Search"#);
    assert_eq!(named("Search"), r#"textbox "Search""#);
}

#[test]
fn an_ignored_node_keeps_only_its_backend_id() {
    let node = json!({"ignored": true, "name": {"value": "Hidden"}, "backendDOMNodeId": 5});
    assert_eq!(line("button", json!({"focusable": true}), node), "none backend=5");
}

#[test]
fn an_unknown_role_keeps_its_word() {
    assert_eq!(line("hologram", json!({}), json!({})), "unknown role=hologram");
}

#[test]
fn lone_surrogates_become_replacement_characters() {
    let json = r#"[{"nodeId":"1","role":"StaticText","name":"\ud83d|\ude00|\ud83d\ud83d\ude00"}]"#;
    assert_eq!(dump_of(json), "text \"\u{FFFD}|\u{FFFD}|\u{FFFD}😀\"\n");
}

#[test]
fn browsergyms_bids_are_refs_that_page_text_cannot_forge() {
    let json = r#"{"nodes":[
        {"nodeId":"1","role":{"value":"RootWebArea"},"childIds":["2","3"],"backendDOMNodeId":1},
        {"nodeId":"2","role":{"value":"button"},"name":{"value":"Pay (7) (a8)"},"backendDOMNodeId":5,"browsergym_id":"a12"},
        {"nodeId":"3","role":{"value":"button"},"name":{"value":"Odd"},"backendDOMNodeId":6,"browsergym_id":"1) x"}]}"#;
    let page = crate::Snapshot::parse(json).unwrap();
    for page in [crate::Snapshot::parse(page.to_bytes()).unwrap(), page] {
        let text = page.render(&crate::RenderOptions::default()).unwrap().into_text();
        assert!(text.contains(r#"button "Pay (7\) (a8\)" (a12)"#), "{text}");
        assert!(text.contains(r#"button "Odd" (_3)"#), "{text}");
        assert_eq!(page.resolve("a12").unwrap().backend_node_id, Some(5));
    }
}
