//! The watcher script's account of a document: runs of untouched nodes, and the others in full.

use std::mem::take;

use serde::Deserialize;

use super::{Dom, DomNode, Facts, STYLES, Style};
use crate::capture::protocol::Text;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::capture) struct Patch<'a> {
    #[serde(borrow)]
    pieces: Vec<Piece<'a>>,
    /// Something changed that can reach every node.
    pub is_wide: bool,
    /// How many nodes the script can reach.
    pub census: i64,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Piece<'a> {
    /// The old index of the first node of a run, and their number.
    Same(usize, usize),
    Changed(#[serde(borrow)] Box<Changed<'a>>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Changed<'a> {
    /// The old index, unless the node is new.
    was: Option<usize>,
    depth: u32,
    #[serde(borrow)]
    text: Option<Text<'a>>,
    name: Text<'a>,
    attributes: Vec<(Text<'a>, Text<'a>)>,
    style: Option<[Text<'a>; STYLES.len()]>,
    checked: bool,
    value: Text<'a>,
}

impl Changed<'_> {
    fn node(&self) -> DomNode {
        if let Some(text) = &self.text {
            return DomNode::text(&text.0);
        }
        let attributes = self.attributes.iter().map(|(key, value)| (&*key.0, &*value.0));
        let mut node = DomNode::element(&self.name.0, attributes);
        node.facts.set(Facts::CHECKED, self.checked);
        if let Some(style) = &self.style {
            node.set_style(Style::new(style.each_ref().map(|value| &*value.0)));
        }
        node.set_value(&self.value.0);
        node
    }
}

impl Patch<'_> {
    /// The document as it is now and the indices of its changed nodes, given the backend ids of
    /// the new ones. `None` if the patch does not fit `old`. The boxes are yet to be measured.
    pub fn apply(&self, mut old: Dom, new_ids: &[u32]) -> Option<(Dom, Vec<usize>)> {
        let most = old.nodes.len() + new_ids.len();
        let (mut nodes, mut changed) = (Vec::with_capacity(most), Vec::new());
        let mut new_ids = new_ids.iter().copied();
        for piece in &self.pieces {
            match piece {
                Piece::Same(start, count) => {
                    let run = old.nodes.get_mut(*start..)?.get_mut(..*count)?.iter_mut();
                    nodes.extend(run.map(|it| DomNode { markup: take(&mut it.markup), ..*it }));
                }
                Piece::Changed(facts) => {
                    let backend_id = match facts.was {
                        Some(index) => old.nodes.get(index)?.backend_id,
                        None => new_ids.next()?,
                    };
                    changed.push(nodes.len());
                    nodes.push(DomNode { backend_id, depth: facts.depth, ..facts.node() });
                }
            }
            if nodes.len() > most {
                return None;
            }
        }
        Some((Dom::new(nodes), changed))
    }
}
