//! What the DOM knows and the accessibility tree does not, for each element and text of a document.
//!
//! A whole read fills this from `DOMSnapshot`, and later reads patch it from the watcher script.
//! Both describe a node to the same functions here, so both give the same facts. Field values are
//! kept only under `aria-hidden`, where the tree lacks them, and a password never is.

mod markup;
mod patch;
mod snapshot;

use std::ops::Range;

pub(super) use markup::{ATTRIBUTES, Markup};
pub(super) use patch::Patch;
pub(super) use snapshot::{DomSnapshot, read_snapshot};

use crate::id_table::IdTable;
use crate::tree::Look;

/// The computed styles that are asked for, in the order in which [`Style::new`] takes them.
pub(super) const STYLES: [&str; 16] = [
    "display",
    "cursor",
    "white-space-collapse",
    "-webkit-text-security",
    "content-visibility",
    "visibility",
    "opacity",
    "position",
    "overflow",
    "text-decoration-line",
    "font-size",
    "font-weight",
    "font-family",
    "background-color",
    "pointer-events",
    "z-index",
];

/// Nobody can read what is fainter. The watcher script has the same bound.
const LEAST_OPACITY: f32 = 0.02;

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
    pub(super) struct Facts: u64 {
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
        /// A text that is more than white space.
        const WORDS = 1 << 13;
        const ARIA_HIDDEN = 1 << 14;
        /// `visibility` hides it.
        const INVISIBLE = 1 << 15;
        const TRANSPARENT = 1 << 16;
        /// Its `position` is anything but `static`.
        const POSITIONED = 1 << 17;
        const ABSOLUTE = 1 << 18;
        const FIXED = 1 << 19;
        /// What overflows is cut off, or else can be scrolled to.
        const CLIPS_X = 1 << 20;
        const CLIPS_Y = 1 << 21;
        const SCROLLS_X = 1 << 22;
        const SCROLLS_Y = 1 << 23;
        /// Has a cursor that invites dragging, perhaps by inheritance.
        const GRAB = 1 << 24;
        const DRAGGABLE = 1 << 25;
        const UNDERLINED = 1 << 26;
        const STRUCK = 1 << 27;
        /// Its font draws words as pictures.
        const ICON_FONT = 1 << 32;
        /// The pointer passes through it.
        const UNTOUCHABLE = 1 << 33;
        const GRID = 1 << 34;
        const FLEX = 1 << 35;

        const OUT_OF_FLOW = Self::ABSOLUTE.bits() | Self::FIXED.bits();
        const SCROLLS = Self::SCROLLS_X.bits() | Self::SCROLLS_Y.bits();
        const CONFINES = Self::SCROLLS.bits() | Self::CLIPS_X.bits() | Self::CLIPS_Y.bits();
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct DomNode {
    pub backend_id: u32,
    pub depth: u32,
    pub kind: Kind,
    pub facts: Facts,
    /// Whole CSS pixels from the document's corner. Meaningful only with [`Facts::BOXED`], and
    /// after a patch only where hints need it. The document has the viewport.
    pub bounds: [f32; 4],
    pub markup: Markup,
    pub look: Look,
    /// Red, green, blue and alpha.
    pub background: [u8; 4],
    pub z_index: Option<i32>,
}

impl DomNode {
    pub fn document() -> Self {
        Self { kind: Kind::Root, ..Self::default() }
    }

    pub fn text(text: &str) -> Self {
        let is_space = |c: char| c.is_ascii_whitespace();
        let mut facts = Facts::empty();
        facts.set(Facts::LEADING_SPACE, text.starts_with(is_space));
        facts.set(Facts::TRAILING_SPACE, text.ends_with(is_space));
        facts.set(Facts::WORDS, !text.trim_ascii().is_empty());
        let markup = Markup::text(text);
        Self { kind: Kind::Text, facts, markup, ..Self::default() }
    }

    pub fn element<'a>(name: &str, attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let markup = Markup::element(name, attributes);
        let tag = markup.head();
        let mut kind = match tag {
            "html" | "body" => Kind::Root,
            "label" => Kind::Label,
            "input" | "select" | "textarea" | "button" => Kind::Field,
            "tr" => Kind::Row,
            "canvas" => Kind::Canvas,
            _ if tag.contains('-') => Kind::Custom,
            _ => Kind::Other,
        };
        let (is_field, mut facts) = (kind == Kind::Field, Facts::empty());
        for (key, value) in markup.attributes() {
            let says = |word: &str| value.eq_ignore_ascii_case(word);
            match key {
                "type" if is_field && says("checkbox") => kind = Kind::Checkbox,
                "type" if is_field && says("radio") => kind = Kind::Radio,
                "type" if is_field && says("file") => kind = Kind::Upload,
                "type" if is_field && says("password") => facts |= Facts::SECRET,
                "disabled" if is_field => facts |= Facts::DISABLED,
                "href" if tag == "a" => facts |= Facts::LINK,
                "aria-current" if !says("") && !says("false") => facts |= Facts::CURRENT,
                "aria-hidden" if says("true") && kind != Kind::Root => facts |= Facts::ARIA_HIDDEN,
                "draggable" if says("true") => facts |= Facts::DRAGGABLE,
                _ => {}
            }
        }
        let look = Look { kind: markup.kind(), ..Look::default() };
        Self { kind, facts, markup, look, ..Self::default() }
    }

    /// Keeps the value of a field that is under `aria-hidden`. Of a secret, only that there is one.
    pub fn set_value(&mut self, value: &str) {
        if self.kind == Kind::Field && self.has(Facts::BOXED) && !value.is_empty() {
            self.markup =
                self.markup.with_value(if self.has(Facts::SECRET) { "•" } else { value });
        }
    }

    fn set_style(&mut self, style: Style) {
        self.facts |= style.facts;
        (self.look.size, self.look.weight) = (style.size, style.weight);
        (self.background, self.z_index) = (style.background, style.z_index);
    }

    /// Whether any of `facts` holds.
    pub fn has(&self, facts: Facts) -> bool {
        self.facts.intersects(facts)
    }
}

/// What the computed styles say of an element that has a box. Most elements share theirs.
#[derive(Clone, Copy)]
struct Style {
    facts: Facts,
    size: u8,
    weight: u8,
    background: [u8; 4],
    z_index: Option<i32>,
}

impl Style {
    /// Takes the values of [`STYLES`].
    fn new(styles: [&str; STYLES.len()]) -> Self {
        let [display, cursor, spaces, security, skipping, rest @ ..] = styles;
        let [visibility, opacity, position, overflow, decoration, rest @ ..] = rest;
        let [size, weight, family, background, pointer, z_index] = rest;
        let size = size.trim_end_matches("px").parse::<f32>().map_or(0, |it| it.round() as u8);
        let weight = weight.parse::<u16>().map_or(0, |weight| (weight / 100) as u8);
        let is_atomic = display.contains("inline-");
        let is_inline = ["inline", "ruby", "math"].iter().any(|start| display.starts_with(start));
        // The watcher script does not follow these two on inline elements, where they do little.
        let (position, overflow) =
            if display == "inline" { ("", "") } else { (position, overflow) };
        let (across, down) = overflow.split_once(' ').unwrap_or((overflow, overflow));
        let clips = |overflow| matches!(overflow, "hidden" | "clip");
        let scrolls = |overflow| matches!(overflow, "auto" | "scroll");
        let is_faint = || opacity.parse().is_ok_and(|opacity: f32| opacity < LEAST_OPACITY);
        let mut facts = Facts::empty();
        for (fact, holds) in [
            (Facts::BOXED, true),
            (Facts::ATOMIC, is_atomic),
            (Facts::BLOCK, !is_atomic && !is_inline),
            (Facts::POINTER, cursor == "pointer"),
            (
                Facts::GRAB,
                matches!(cursor, "grab" | "grabbing" | "move") || cursor.ends_with("-resize"),
            ),
            (Facts::PREFORMATTED, matches!(spaces, "preserve" | "break-spaces")),
            (Facts::SECRET, !matches!(security, "none" | "")),
            (Facts::SKIPPABLE, skipping == "auto"),
            (Facts::INVISIBLE, matches!(visibility, "hidden" | "collapse")),
            (Facts::TRANSPARENT, opacity != "1" && is_faint()),
            (Facts::POSITIONED, !matches!(position, "static" | "")),
            (Facts::ABSOLUTE, position == "absolute"),
            (Facts::FIXED, position == "fixed"),
            (Facts::CLIPS_X, clips(across)),
            (Facts::CLIPS_Y, clips(down)),
            (Facts::SCROLLS_X, scrolls(across)),
            (Facts::SCROLLS_Y, scrolls(down)),
            (Facts::UNDERLINED, decoration == "underline"),
            (Facts::ICON_FONT, is_icon_font(family)),
            (Facts::UNTOUCHABLE, pointer == "none"),
            (Facts::GRID, display.ends_with("grid")),
            (Facts::FLEX, display.ends_with("flex")),
            (Facts::STRUCK, decoration.contains("line-through")),
        ] {
            facts.set(fact, holds);
        }
        Self { facts, size, weight, background: colour(background), z_index: z_index.parse().ok() }
    }
}

fn is_icon_font(families: &str) -> bool {
    let first = families.split(',').next().unwrap_or_default();
    ["Icon", "icon", "Symbols", "symbols", "Awesome"].iter().any(|word| first.contains(word))
}

/// Reads a computed colour. Of one outside sRGB, such as `oklch(0 0 0 / 0.5)`, only the alpha.
fn colour(written: &str) -> [u8; 4] {
    let Some((space, rest)) = written.trim_end_matches(')').split_once('(') else { return [0; 4] };
    let alpha = |text: Option<&str>| {
        text.and_then(|it| it.trim().parse::<f32>().ok())
            .map_or(255, |it| (it * 255.0).ceil() as u8)
    };
    if !space.starts_with("rgb") {
        return [0, 0, 0, alpha(rest.split('/').nth(1))];
    }
    let mut numbers = rest.split(',');
    let [red, green, blue] =
        [(); 3].map(|()| numbers.next().and_then(|it| it.trim().parse().ok()).unwrap_or(0));
    [red, green, blue, alpha(numbers.next())]
}

/// One document's nodes in the order of the flat tree, the document itself first. May be empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Dom {
    pub nodes: Vec<DomNode>,
    parents: Vec<usize>,
    ends: Vec<usize>,
    indices: IdTable,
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
        let indices = IdTable::of(nodes.iter().map(|node| node.backend_id.into()));
        Self { nodes, parents, ends, indices }
    }

    #[inline]
    pub fn index(&self, backend_id: u32) -> Option<usize> {
        self.indices.get(backend_id.into()).filter(|_| backend_id != 0).map(|index| index as usize)
    }

    /// The root is its own parent.
    pub fn parent(&self, index: usize) -> usize {
        self.parents[index]
    }

    pub fn descendants(&self, index: usize) -> Range<usize> {
        index + 1..self.ends[index]
    }

    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.ends[index]
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let within = move |at: usize| (at < self.ends[index]).then_some(at);
        std::iter::successors(within(index + 1), move |&at| within(self.ends[at]))
    }

    /// From the parent up to the root element.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(self.parent(index)), |&at| Some(self.parent(at)))
            .take_while(|&at| at != 0)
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
