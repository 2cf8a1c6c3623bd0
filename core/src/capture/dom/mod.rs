//! What the DOM knows and the accessibility tree does not, for each element and text of a document.
//!
//! A whole read fills this from `DOMSnapshot`, and later reads patch it from the watcher script.
//! Both describe a node to the same functions here, so both give the same facts. Field values
//! are never kept.

mod patch;
mod snapshot;

use std::ops::Range;

pub(super) use patch::Patch;
pub(super) use snapshot::{DomSnapshot, read_snapshot};

use super::IdMap;

/// The computed styles that are asked for, in the order in which [`DomNode::set_style`] takes them.
pub(super) const STYLES: [&str; 5] =
    ["display", "cursor", "white-space-collapse", "-webkit-text-security", "content-visibility"];

/// The attributes that [`DomNode::element`] reads.
pub(super) const ATTRIBUTES: [&str; 14] = [
    "aria-colspan",
    "aria-current",
    "aria-label",
    "aria-placeholder",
    "aria-rowspan",
    "aria-valuetext",
    "colspan",
    "disabled",
    "for",
    "href",
    "id",
    "placeholder",
    "rowspan",
    "type",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// The document, `html` or `body`.
    Root,
    Text,
    Label,
    Checkbox,
    Radio,
    Upload,
    /// Any other element that a label can stand for.
    Field,
    Row,
    Canvas,
    Custom,
    #[default]
    Other,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Facts: u16 {
        /// Has a box. Hidden and `display: contents` elements have none, and so no styles.
        const BOXED = 1;
        const BLOCK = 1 << 1;
        /// An inline block, inline flex container or the like.
        const ATOMIC = 1 << 2;
        /// Has a pointer cursor, perhaps by inheritance.
        const POINTER = 1 << 3;
        const PREFORMATTED = 1 << 4;
        const SECRET = 1 << 5;
        /// `content-visibility: auto`.
        const SKIPPABLE = 1 << 6;
        const CHECKED = 1 << 7;
        const DISABLED = 1 << 8;
        const CURRENT = 1 << 9;
        const LEADING_SPACE = 1 << 10;
        const TRAILING_SPACE = 1 << 11;
        /// An `a` with a target.
        const LINK = 1 << 12;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct DomNode {
    pub backend_id: u32,
    pub depth: u32,
    pub kind: Kind,
    pub facts: Facts,
    /// Whole CSS pixels from the document's corner. Meaningful only with [`Facts::BOXED`], and
    /// after a patch only where hints need it.
    pub bounds: [f32; 4],
    pub attributes: Option<Box<Attributes>>,
}

/// What few elements have.
#[derive(Clone, Debug, Default)]
pub(super) struct Attributes {
    /// A field's `id`, or a label's `for`.
    pub field_id: String,
    /// A field's `aria-label`.
    pub label: String,
    pub placeholder: String,
    pub value_text: String,
    pub column_span: u16,
    pub row_span: u16,
}

/// HTML's bounds on spans.
const MOST_COLUMNS: u16 = 1000;
const MOST_ROWS: u16 = 65534;

impl DomNode {
    pub fn document() -> Self {
        Self { kind: Kind::Root, ..Self::default() }
    }

    pub fn text(text: &str) -> Self {
        let is_space = |c: char| c.is_ascii_whitespace();
        let mut facts = Facts::empty();
        facts.set(Facts::LEADING_SPACE, text.starts_with(is_space));
        facts.set(Facts::TRAILING_SPACE, text.ends_with(is_space));
        Self { kind: Kind::Text, facts, ..Self::default() }
    }

    pub fn element<'a>(name: &str, attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let is = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
        let kind = match () {
            () if is(&["html", "body"]) => Kind::Root,
            () if is(&["label"]) => Kind::Label,
            () if is(&["input", "select", "textarea", "button"]) => Kind::Field,
            () if is(&["tr"]) => Kind::Row,
            () if is(&["canvas"]) => Kind::Canvas,
            () if name.contains('-') => Kind::Custom,
            () => Kind::Other,
        };
        let mut node = Self { kind, ..Self::default() };
        let is_field = kind == Kind::Field;
        for (key, value) in attributes {
            let says = |word: &str| value.eq_ignore_ascii_case(word);
            match key {
                "type" if is_field && says("checkbox") => node.kind = Kind::Checkbox,
                "type" if is_field && says("radio") => node.kind = Kind::Radio,
                "type" if is_field && says("file") => node.kind = Kind::Upload,
                "type" if is_field && says("password") => node.facts |= Facts::SECRET,
                "disabled" if is_field => node.facts |= Facts::DISABLED,
                "href" if is(&["a"]) => node.facts |= Facts::LINK,
                "aria-current" if !says("") && !says("false") => node.facts |= Facts::CURRENT,
                "id" if is_field => node.rare().field_id = value.into(),
                "for" if kind == Kind::Label => node.rare().field_id = value.into(),
                "aria-label" if is_field => node.rare().label = value.into(),
                "placeholder" | "aria-placeholder" => node.rare().placeholder = value.into(),
                "aria-valuetext" => node.rare().value_text = value.into(),
                "colspan" | "aria-colspan" => {
                    node.rare().column_span = span(value).map_or(0, |n| n.min(MOST_COLUMNS));
                }
                // A row span of zero reaches to the end of its group.
                "rowspan" | "aria-rowspan" => {
                    let rows = span(value).map(|n| if n == 0 { MOST_ROWS } else { n });
                    node.rare().row_span = rows.unwrap_or(0);
                }
                _ => {}
            }
        }
        node
    }

    /// Takes the values of [`STYLES`], for an element that has a box.
    pub fn set_style(&mut self, [display, cursor, spaces, security, visibility]: [&str; 5]) {
        let is_atomic = display.contains("inline-");
        let is_inline = ["inline", "ruby", "math"].iter().any(|start| display.starts_with(start));
        for (fact, holds) in [
            (Facts::BOXED, true),
            (Facts::ATOMIC, is_atomic),
            (Facts::BLOCK, !is_atomic && !is_inline),
            (Facts::POINTER, cursor == "pointer"),
            (Facts::PREFORMATTED, matches!(spaces, "preserve" | "break-spaces")),
            (Facts::SECRET, !matches!(security, "none" | "")),
            (Facts::SKIPPABLE, visibility == "auto"),
        ] {
            if holds {
                self.facts |= fact;
            }
        }
    }

    /// Whether any of `facts` holds.
    pub fn has(&self, facts: Facts) -> bool {
        self.facts.intersects(facts)
    }

    fn rare(&mut self) -> &mut Attributes {
        self.attributes.get_or_insert_default()
    }
}

/// Reads a span as HTML does: leading digits count, and the rest is ignored.
fn span(value: &str) -> Option<u16> {
    let digits = value.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse::<u64>().ok().map(|n| n.min(MOST_ROWS.into()) as u16)
}

/// One document's nodes in the order of the flat tree, the document itself first. May be empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Dom {
    pub nodes: Vec<DomNode>,
    parents: Vec<usize>,
    ends: Vec<usize>,
    indices: IdMap<usize>,
}

impl Dom {
    fn new(nodes: Vec<DomNode>) -> Self {
        let (mut parents, mut ends) = (vec![0; nodes.len()], vec![nodes.len(); nodes.len()]);
        let mut open: Vec<usize> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            while let Some(last) = open.pop_if(|last| nodes[*last].depth >= node.depth) {
                ends[last] = index;
            }
            parents[index] = open.last().copied().unwrap_or(0);
            open.push(index);
        }
        let indices = nodes.iter().zip(0..).map(|(node, index)| (node.backend_id, index)).collect();
        Self { nodes, parents, ends, indices }
    }

    pub fn index(&self, backend_id: u32) -> Option<usize> {
        self.indices.get(&backend_id).copied().filter(|_| backend_id != 0)
    }

    /// The root is its own parent.
    pub fn parent(&self, index: usize) -> usize {
        self.parents[index]
    }

    pub fn descendants(&self, index: usize) -> Range<usize> {
        index + 1..self.ends[index]
    }

    /// Sums up the order, depth and kind of the nodes, as `shape` in the watcher script does.
    pub fn shape(&self) -> u32 {
        self.nodes.iter().fold(0u32, |sum, node| {
            let code = node.depth.wrapping_mul(2) | u32::from(node.kind == Kind::Text);
            sum.wrapping_mul(31).wrapping_add(code)
        })
    }

    /// Turns device pixels into whole CSS pixels, given the root element's width in the latter.
    pub fn scale_to(&mut self, root_width: f32) {
        let ratio = self.nodes.get(1).map_or(1.0, |root| root_width / root.bounds[2]);
        let ratio = if ratio.is_normal() { ratio } else { 1.0 };
        for node in &mut self.nodes {
            node.bounds = node.bounds.map(|length| (length * ratio + 0.5).floor());
        }
    }
}
