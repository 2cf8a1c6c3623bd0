//! Reads the reply of `DOMSnapshot.captureSnapshot`, which is a table of columns per document.

use serde::Deserialize;

use super::{Dom, DomNode, Facts, Style};
use crate::capture::IdMap;
use crate::capture::protocol::{Text, parse};
use crate::error::Result;

#[derive(Debug, Default)]
pub(in crate::capture) struct DomSnapshot {
    /// By frame id.
    pub documents: IdMap<Dom, String>,
    /// No script of ours can see into a closed shadow root.
    pub has_closed_roots: bool,
    /// The backend ids of the nodes in shadow trees that respond to clicks.
    pub clickable_in_shadows: Vec<u32>,
}

/// An index into the reply's strings, or -1.
type StringIndex = i32;

/// The result, or the whole message around it. Taking the result out first would read it twice.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply<'a> {
    #[serde(borrow)]
    result: Option<Box<Reply<'a>>>,
    documents: Vec<Document>,
    #[serde(borrow)]
    strings: Vec<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    frame_id: StringIndex,
    nodes: Nodes,
    layout: Layout,
    #[serde(default)]
    scroll_offset_x: f32,
    #[serde(default)]
    scroll_offset_y: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<i32>,
    node_type: Vec<u8>,
    node_name: Vec<StringIndex>,
    node_value: Vec<StringIndex>,
    backend_node_id: Vec<u32>,
    attributes: Vec<Vec<StringIndex>>,
    shadow_root_type: Sparse,
    is_clickable: Sparse,
    pseudo_type: Sparse,
    input_checked: Sparse,
    option_selected: Sparse,
    input_value: Sparse,
    text_value: Sparse,
}

/// A column that few nodes have a value in. The indices rise.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<StringIndex>,
}

impl Sparse {
    fn holds(&self, row: usize) -> bool {
        self.index.binary_search(&row).is_ok()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layout {
    node_index: Vec<usize>,
    styles: Vec<Vec<StringIndex>>,
    bounds: Vec<[Option<f32>; 4]>,
}

const ELEMENT: u8 = 1;
const TEXT: u8 = 3;
const DOCUMENT: u8 = 9;

pub(in crate::capture) fn read_snapshot(json: &str) -> Result<DomSnapshot> {
    let message: Reply<'_> = parse(json)?;
    let reply = message.result.as_deref().unwrap_or(&message);
    let mut snapshot = DomSnapshot::default();
    for document in &reply.documents {
        let Nodes { shadow_root_type, is_clickable, backend_node_id, .. } = &document.nodes;
        let rows = is_clickable.index.iter().filter(|&&row| shadow_root_type.holds(row));
        snapshot.clickable_in_shadows.extend(rows.filter_map(|&row| backend_node_id.get(row)));
        let modes = &shadow_root_type.value;
        snapshot.has_closed_roots |= modes.iter().any(|&mode| reply.string(mode) == "closed");
        snapshot.documents.insert(reply.string(document.frame_id).into(), reply.dom(document));
    }
    Ok(snapshot)
}

impl Reply<'_> {
    fn string(&self, index: StringIndex) -> &str {
        usize::try_from(index).ok().and_then(|at| self.strings.get(at)).map_or("", |text| &text.0)
    }

    fn cell(&self, column: &[StringIndex], row: usize) -> &str {
        column.get(row).map_or("", |&index| self.string(index))
    }

    fn dom(&self, document: &Document) -> Dom {
        let Document { nodes: rows, layout, .. } = document;
        let mut is_veiled = vec![false; rows.parent_index.len()];
        let mut nodes: Vec<DomNode> = Vec::with_capacity(rows.parent_index.len());
        // Where each row went. Comments and pseudo-elements go nowhere.
        let mut places: Vec<Option<usize>> = Vec::with_capacity(nodes.capacity());
        for (row, (&parent, &id)) in rows.parent_index.iter().zip(&rows.backend_node_id).enumerate()
        {
            let depth = match usize::try_from(parent) {
                Ok(parent) => places.get(parent).copied().flatten().map(|at| nodes[at].depth + 1),
                Err(_) => nodes.is_empty().then_some(0),
            };
            is_veiled[row] = is_veiled.get(parent as usize) == Some(&true);
            let node = depth.zip(self.node(rows, row));
            is_veiled[row] |= node.as_ref().is_some_and(|(_, node)| node.has(Facts::ARIA_HIDDEN));
            places.push(node.as_ref().map(|_| nodes.len()));
            nodes.extend(node.map(|(depth, node)| DomNode { backend_id: id, depth, ..node }));
        }
        let mut known_styles = IdMap::<Style, &[StringIndex]>::default();
        let boxes = layout.node_index.iter().zip(&layout.styles).zip(&layout.bounds);
        for ((&row, styles), bounds) in boxes {
            let Some(&Some(at)) = places.get(row) else { continue };
            let [x, y, width, height] = bounds.map(Option::unwrap_or_default);
            match rows.node_type.get(row) {
                Some(&ELEMENT) => {
                    let read = || Style::new(std::array::from_fn(|which| self.cell(styles, which)));
                    nodes[at].set_style(*known_styles.entry(styles).or_insert_with(read));
                    nodes[at].bounds = [x, y, width, height];
                }
                Some(&DOCUMENT) => {
                    nodes[at].bounds =
                        [document.scroll_offset_x, document.scroll_offset_y, width, height];
                }
                _ => {}
            }
        }
        for values in [&rows.input_value, &rows.text_value] {
            for (&row, &value) in values.index.iter().zip(&values.value) {
                if let (Some(&Some(at)), Some(true)) = (places.get(row), is_veiled.get(row)) {
                    nodes[at].set_value(self.string(value));
                }
            }
        }
        Dom::new(nodes)
    }

    fn node(&self, rows: &Nodes, row: usize) -> Option<DomNode> {
        match *rows.node_type.get(row)? {
            DOCUMENT => Some(DomNode::document()),
            TEXT => Some(DomNode::text(self.cell(&rows.node_value, row))),
            ELEMENT if !rows.pseudo_type.holds(row) => {
                let pairs = rows.attributes.get(row).into_iter().flat_map(|a| a.chunks_exact(2));
                let attributes = pairs.map(|pair| (self.string(pair[0]), self.string(pair[1])));
                let mut node = DomNode::element(self.cell(&rows.node_name, row), attributes);
                node.facts.set(
                    Facts::CHECKED,
                    rows.input_checked.holds(row) || rows.option_selected.holds(row),
                );
                Some(node)
            }
            _ => None,
        }
    }
}
