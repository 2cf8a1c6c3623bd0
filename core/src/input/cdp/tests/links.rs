//! Trees whose links are wrong, and trees past a limit.

use serde_json::{Value, json};

use crate::input::cdp::read_reply;
use crate::input::read;
use crate::input::testing::{dump, dump_of};
use crate::{ErrorKind, Limits};

fn node(id: &str, role: &str, children: &[&str]) -> Value {
    json!({"nodeId": id, "role": {"value": role}, "name": {"value": id}, "childIds": children})
}

fn group(id: &str, children: &[&str]) -> Value {
    node(id, "group", children)
}

/// Each node's name, after a dot for each ancestor.
fn shape(nodes: &[Value]) -> String {
    let tree = read(json!(nodes).to_string().as_bytes(), &Limits::default()).unwrap();
    let label = |id| ".".repeat(tree.ancestors(id).count()) + tree.name(id);
    (0..tree.nodes.len()).map(label).collect::<Vec<_>>().join(" ")
}

#[test]
fn order_comes_from_child_ids() {
    let nodes = [group("c", &[]), group("b", &["c"]), group("d", &[]), group("a", &["d", "b"])];
    assert_eq!(shape(&nodes), "a .d .b ..c");
}

#[test]
fn cycles_shared_children_and_missing_children_are_tolerated() {
    assert_eq!(shape(&[group("a", &["b", "b", "gone", "a"]), group("b", &["a"])]), " .a ..b");
    assert_eq!(shape(&[group("a", &["b", "c"]), group("b", &["c"]), group("c", &[])]), "a .b ..c");
    assert_eq!(shape(&[group("a", &[]), group("b", &["c"]), group("c", &["b"])]), "a .b ..c");
}

#[test]
fn the_first_node_with_an_id_owns_it() {
    let nodes = [group("1", &["2"]), node("2", "link", &[]), node("2", "button", &[])];
    assert_eq!(dump_of(json!(nodes).to_string()), "group \"1\"\n link \"2\"\n");
}

#[test]
fn ids_of_any_size_stay_distinct() {
    let ids = ["7", "07", "-7", "+7", "0", "-0", "1000000000000000000", "18446744073709551623"];
    let mut nodes: Vec<_> = ids.iter().rev().map(|id| group(id, &[])).collect();
    nodes.push(group("root", &ids));
    assert_eq!(shape(&nodes), format!("root .{}", ids.join(" .")));
}

#[test]
fn text_fragments_are_counted_and_left_out() {
    let nodes = json!([node("1", "StaticText", &["-1"]), node("-1", "InlineTextBox", &[])]);
    let tree = read(nodes.to_string().as_bytes(), &Limits::default()).unwrap();
    assert_eq!((tree.nodes.len(), tree.input_nodes), (1, 2));
}

#[test]
fn strays_join_the_page_and_further_documents_become_frames() {
    let page = |id, children| {
        let mut page = node(id, "RootWebArea", children);
        page["frameId"] = json!(id.to_uppercase());
        page
    };
    let nodes = json!([group("stray", &[]), page("a", &[]), page("b", &["c"]), group("c", &[])]);
    let tree = read(nodes.to_string().as_bytes(), &Limits::default()).unwrap();
    let expected = "page \"a\"\n group \"stray\"\n iframe\n  page \"b\" document=1\n   group \"c\" document=1\n";
    assert_eq!(dump(&tree), expected);
    assert_eq!(tree.documents.iter().map(|found| &found.frame_id).collect::<Vec<_>>(), ["A", "B"]);
}

#[test]
fn scattered_nodes_are_visited_with_their_child_ids() {
    let nodes = json!([group("1", &["2", "-7"]), group("5", &[])]);
    let mut seen = Vec::new();
    read_reply(&nodes.to_string(), &Limits::default()).unwrap().visit(
        |id, node, tree, children| {
            seen.push(format!("{id} {} {children:?}", tree.str(node.name)));
        },
    );
    assert_eq!(seen, ["1 1 [2, -7]", "5 5 []"]);
}

#[test]
fn each_limit_is_exact_and_named() {
    let link = |id| format!(r#"{{"nodeId":{id},"ignored":true,"childIds":[{}]}}"#, id + 1);
    let chain = format!("[{}]", (0..50_000).map(link).collect::<Vec<_>>().join(","));
    let exact = Limits { max_bytes: chain.len(), max_nodes: 50_000, max_depth: 50_000 };
    assert_eq!(read(chain.as_bytes(), &exact).unwrap().nodes.len(), 50_000);
    for (limits, name) in [
        (Limits { max_bytes: chain.len() - 1, ..exact }, "max bytes"),
        (Limits { max_nodes: 49_999, ..exact }, "max nodes"),
        (Limits { max_depth: 49_999, ..exact }, "max depth"),
    ] {
        let error = read(chain.as_bytes(), &limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert!(error.to_string().contains(name), "{error}");
    }
}
