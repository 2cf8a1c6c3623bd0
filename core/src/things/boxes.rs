//! What each box of the raw tree holds, summed up in one pass.

use crate::text;
use crate::tree::{Class, Flags, Look, NodeId, Role, Tree, hash_number, hash_text};

/// Only a name this short, such as "Buy", is likely to repeat in each record.
const LONGEST_SHARED_NAME: usize = 32;
/// A box with more nodes than this is not read line by line.
const LARGEST_READ: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    /// One bit for each kind of thing in it, rotated once for each branching on the way down.
    pub features: u64,
    pub bytes: u32,
    /// A hash of how its first words look, and of whether they are a figure. 0 if it has none.
    pub opening: u16,
    /// Lines and controls. Each would be a part of a record.
    pub parts: u16,
    /// The parts that have words to read, unlike a button or a field.
    pub wordings: u16,
    /// Controls, other than the links in sentences.
    pub controls: u16,
    pub fields: u16,
    /// How many of its children hold anything.
    pub branches: u16,
    /// A control that acts where it stands, unlike a field or a link to another page.
    pub has_button: bool,
    pub has_heading: bool,
    /// It holds a main part of the page, a dialog or a table.
    pub has_region: bool,
    /// It is one line that runs on with its neighbours.
    pub is_inline: bool,
    /// It lies in a control, a heading or a line of text, where there are no things.
    pub is_in_line: bool,
}

pub(super) struct Boxes(Vec<Contents>);

/// One line of a small box.
#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    pub look: Look,
    pub backend_id: u32,
    pub has_link: bool,
    /// The picture that it describes, if it is no text.
    pub picture: Option<NodeId>,
}

impl std::ops::Index<NodeId> for Boxes {
    type Output = Contents;

    fn index(&self, id: NodeId) -> &Contents {
        &self.0[id]
    }
}

impl Boxes {
    pub fn of(tree: &Tree) -> Self {
        let of_node = |id: NodeId| match tree.role(id) {
            Role::Text => of_text(tree, id),
            _ => Contents::default(),
        };
        let mut all: Vec<Contents> = (0..tree.nodes.len()).map(of_node).collect();
        let in_sentence = in_sentence(tree, &all);
        for id in (0..tree.nodes.len()).rev().filter(|&id| tree.role(id) != Role::Text) {
            all[id] = of_box(tree, id, &all, in_sentence[id]);
        }
        for id in 1..tree.nodes.len() {
            let (parent, outer) = (tree.parent(id), &tree.nodes[tree.parent(id)]);
            let holds_line = matches!(outer.role, Role::Heading | Role::Code)
                | outer.has(Flags::EDITABLE | Flags::PREFORMATTED)
                | (outer.role.is_control() & (all[parent].controls <= 1));
            all[id].is_in_line = all[parent].is_in_line | holds_line;
        }
        Self(all)
    }

    /// The children that hold anything.
    pub fn branches<'a>(
        &'a self,
        tree: &'a Tree,
        id: NodeId,
    ) -> impl Iterator<Item = NodeId> + Clone + 'a {
        tree.children(id).filter(|&child| self[child].parts > 0)
    }

    /// The box, and the boxes in it that it only wraps, outermost first.
    pub fn chain<'a>(
        &'a self,
        tree: &'a Tree,
        id: NodeId,
    ) -> impl Iterator<Item = NodeId> + Clone + 'a {
        let only = move |&id: &NodeId| {
            let is_wrapping = self[id].branches == 1 && !tree.nodes[id].has(Flags::HIDDEN);
            is_wrapping.then(|| self.branches(tree, id).next()).flatten()
        };
        std::iter::successors(Some(id), only)
            .filter(move |&it| it == id || tree.role(it) != Role::Text)
    }

    /// The innermost box of [`Boxes::chain`].
    pub fn core(&self, tree: &Tree, id: NodeId) -> NodeId {
        self.chain(tree, id).last().unwrap_or(id)
    }

    /// The lines of text in a box, or none if it is large.
    pub fn lines(&self, tree: &Tree, top: NodeId) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        // Where the blocks around the current node end.
        let (mut ends, mut is_open) = (Vec::new(), false);
        let nodes = tree.subtree(top);
        for id in nodes.clone().filter(|_| nodes.len() <= LARGEST_READ) {
            while ends.pop_if(|end| *end <= id).is_some() {
                is_open = false;
            }
            let node = &tree.nodes[id];
            if node.role == Role::Image && !node.name.is_empty() {
                let (text, backend_id) = (tree.name(id).to_owned(), node.backend_id);
                lines.push(Line { text, backend_id, picture: Some(id), ..Line::default() });
                is_open = false;
            }
            if node.role != Role::Text {
                if id != top && !self[id].is_inline && self[id].parts > 0 {
                    ends.push(tree.end(id));
                    is_open = false;
                }
                if let Some(line) = lines.last_mut().filter(|_| node.role == Role::LineBreak) {
                    text::push_collapsed(&mut line.text, " ");
                }
                continue;
            }
            if !is_open && self[id].parts > 0 {
                let (look, backend_id) = (node.look, node.backend_id);
                lines.push(Line { look, backend_id, ..Line::default() });
                is_open = true;
            }
            if let Some(line) = lines.last_mut().filter(|_| is_open) {
                text::push_collapsed(&mut line.text, tree.name(id));
                line.has_link |= tree
                    .ancestors(id)
                    .take_while(|&it| it >= top)
                    .any(|it| tree.role(it) == Role::Link);
            }
        }
        lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
        lines
    }
}

/// For each node, whether it stands among words. Without styles, that is all that shows it inline.
/// `texts` has the contents of the texts alone.
fn in_sentence(tree: &Tree, texts: &[Contents]) -> Vec<bool> {
    let mut has_text = vec![false; tree.nodes.len()];
    for (node, own) in tree.nodes.iter().zip(texts) {
        has_text[node.parent as NodeId] |= own.parts > 0;
    }
    let mut in_sentence = vec![false; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate().skip(1) {
        let parent = tree.parent(id);
        in_sentence[id] =
            (in_sentence[parent] | has_text[parent] | (tree.role(parent) == Role::Paragraph))
                & matches!(node.role.class(), Class::Wrapper | Class::Phrase | Class::Control)
                & !node.has(Flags::BLOCK);
    }
    in_sentence
}

fn feature(hash: u64) -> u64 {
    1 << (hash >> 58)
}

fn of_text(tree: &Tree, id: NodeId) -> Contents {
    let words = tree.name(id).trim_ascii();
    if words.is_empty() {
        return Contents { is_inline: true, ..Contents::default() };
    }
    let Look { kind, size, weight } = tree.nodes[id].look;
    let is_figure = words.starts_with(|c: char| c.is_numeric() || text::is_currency(c));
    let look = u64::from_le_bytes([size, weight, is_figure.into(), 0, 0, 0, 0, 0]);
    let opening = (hash_number(look, kind.into()) >> 48) as u16;
    Contents {
        // One letter is an avatar's, or a mark.
        opening: if words.len() > 1 { opening.max(1) } else { 0 },
        features: feature(hash_number(0, kind.into())),
        bytes: words.len() as u32,
        parts: 1,
        wordings: u16::from(words.contains(char::is_alphanumeric)),
        is_inline: true,
        ..Contents::default()
    }
}

fn of_box(tree: &Tree, id: NodeId, all: &[Contents], is_in_sentence: bool) -> Contents {
    let (node, role) = (&tree.nodes[id], tree.role(id));
    let mut own = of_children(tree, id, all);
    let mark = || feature(hash_number(role as u64 + 1, node.look.kind.into()));
    match role.class() {
        Class::Control => {
            let is_read = matches!(role, Role::Link | Role::Clickable)
                || (own.wordings > 1 && !role.is_field());
            let name = if node.name.is_empty() { node.hint() } else { tree.name(id) };
            if own.controls == 0 && own.wordings <= 1 || role.is_field() {
                own = Contents {
                    parts: 1,
                    wordings: own.wordings.min(is_read.into()),
                    branches: 0,
                    features: 0,
                    controls: 0,
                    fields: 0,
                    ..own
                };
            }
            own.features |= mark();
            own.opening = if is_read { own.opening } else { 0 };
            if role != Role::Link && name.len() <= LONGEST_SHARED_NAME {
                own.features |= feature(hash_text(0, name));
            }
            own.controls = own.controls.saturating_add(1);
            own.has_button |= !role.takes_text() && !tree.leads_somewhere(id);
            own.fields = own.fields.saturating_add(role.is_field().into());
            own.is_inline = role == Role::Link && is_in_sentence && own.parts == 1;
            own.controls -= u16::from(own.is_inline);
        }
        Class::Phrase if matches!(role, Role::Image | Role::Progress | Role::Meter) => {
            own = Contents { features: mark(), parts: 1, is_inline: true, ..Contents::default() };
        }
        Class::Phrase | Class::Math => own.is_inline = !node.has(Flags::BLOCK) && own.parts <= 1,
        Class::Wrapper => {
            let is_in_sentence = role == Role::Label || is_in_sentence;
            let flows = node.has(Flags::INLINE) || is_in_sentence && !node.has(Flags::BLOCK);
            own.is_inline = own.parts <= 1 && own.controls == 0 && flows;
        }
        _ => {
            own.has_heading |= role == Role::Heading;
            own.has_region |= role.is_table()
                || role.is_dialog()
                || matches!(
                    role,
                    Role::Main | Role::Banner | Role::ContentInfo | Role::Search | Role::Navigation
                );
            if role == Role::Heading {
                (own.parts, own.wordings, own.branches) =
                    (own.parts.min(1), own.wordings.min(1), 0);
                own.features |= feature(hash_number(role as u64, node.level.into()));
            }
            if role.class() == Class::Landmark {
                own.parts = own.parts.max(1);
            }
        }
    }
    if node.has(Flags::HIDDEN) {
        // From outside, what is folded away is not there. It may hold things of its own.
        return Contents { branches: own.branches, ..Contents::default() };
    }
    own
}

/// Texts and inline boxes in a row are one line, with the links among them.
fn of_children(tree: &Tree, id: NodeId, all: &[Contents]) -> Contents {
    let is_sentence =
        tree.children(id).any(|child| all[child].is_inline && all[child].wordings > 0);
    let (mut own, mut has_line, mut has_words) = (Contents::default(), false, false);
    for child in tree.children(id) {
        let (inner, node) = (&all[child], &tree.nodes[child]);
        if inner.parts == 0 {
            if node.role == Role::LineBreak && !tree.role(id).is_control() {
                (has_line, has_words) = (false, false);
            }
            continue;
        }
        own.features |= inner.features;
        own.bytes = own.bytes.saturating_add(inner.bytes);
        own.opening = if own.opening == 0 { inner.opening } else { own.opening };
        own.has_button |= inner.has_button;
        own.has_heading |= inner.has_heading;
        own.has_region |= inner.has_region;
        own.branches = own.branches.saturating_add(1);
        if inner.is_inline || (is_sentence && node.role == Role::Link && inner.parts == 1) {
            own.parts = own.parts.saturating_add((!has_line).into());
            own.wordings = own.wordings.saturating_add((!has_words && inner.wordings > 0).into());
            (has_line, has_words) = (true, has_words || inner.wordings > 0);
        } else {
            own.parts = own.parts.saturating_add(inner.parts);
            own.wordings = own.wordings.saturating_add(inner.wordings);
            own.controls = own.controls.saturating_add(inner.controls);
            own.fields = own.fields.saturating_add(inner.fields);
            (has_line, has_words) = (false, false);
        }
    }
    if own.branches > 1 && own.parts > 1 {
        own.features = own.features.rotate_left(7);
    }
    own
}
