//! Reads Chromium's accessibility tree without axsnap's help.

use serde::Deserialize;

use crate::drivers::Element;

#[derive(Default, Deserialize)]
struct Tree {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    #[serde(default)]
    role: Text,
    #[serde(default)]
    name: Text,
    #[serde(rename = "backendDOMNodeId")]
    backend_id: Option<u32>,
}

/// Left as JSON until needed, because a lone surrogate in one name would fail the whole tree.
#[derive(Default, Deserialize)]
struct Text {
    value: Option<Box<serde_json::value::RawValue>>,
}

impl Text {
    fn decode(&self) -> String {
        self.value
            .as_ref()
            .and_then(|json| serde_json::from_str(json.get()).ok())
            .unwrap_or_default()
    }
}

/// The nodes of a `getFullAXTree` reply, with their backend ids for refs.
pub fn elements(reply: &str) -> Vec<Element> {
    let element = |node: &Node| {
        let reference = node.backend_id?.to_string();
        Some(Element { reference, role: node.role.decode(), name: node.name.decode() })
    };
    serde_json::from_str::<Tree>(reply)
        .unwrap_or_default()
        .nodes
        .iter()
        .filter_map(element)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lone_surrogate_costs_only_its_own_name() {
        let reply = r#"{"nodes":[{"role":{"value":"link"},"name":{"value":"\ud83d"},"backendDOMNodeId":4},
            {"role":{"value":"button"},"name":{"value":"Go"},"backendDOMNodeId":5},{"nodeId":"-1"}]}"#;
        let read: Vec<_> = super::elements(reply)
            .into_iter()
            .map(|it| it.reference + &it.role + &it.name)
            .collect();
        assert_eq!(read, ["4link", "5buttonGo"]);
    }
}
