//! Builds a tree from indented lines, with the words that the three grammars share.

use std::borrow::Cow;
use std::collections::HashSet;

use foldhash::fast::RandomState;

use crate::error::Error;
use crate::input::json::Reader;
use crate::input::states::{self, float};
use crate::limits::Limits;
use crate::tree::{Builder, Flags, Node, NodeId, RefStyle, Role, Tree};

/// Why a reader gave up.
pub(super) enum Unsure<'a> {
    /// A piece of the input, and what is wrong with it.
    Line(&'a str, &'static str),
    Limit(Error),
}

pub(super) type Read<'a, T = ()> = Result<T, Unsure<'a>>;

pub(super) const MALFORMED: &str = "the line does not follow the tool's grammar";

pub(super) struct Lines<'l> {
    pub limits: &'l Limits,
    builder: Builder,
    refs: HashSet<String, RandomState>,
    /// Whether page text that poses as a line is caught by the ref that it repeats.
    pub refuses_repeats: bool,
}

impl<'l> Lines<'l> {
    pub fn new(title: &str, url: &str, limits: &'l Limits) -> Self {
        let mut tree = Tree { ref_style: RefStyle::Upstream, ..Tree::default() };
        let page = Node { url: tree.store(url), ..Node::named(Role::Page, tree.store(title)) };
        let mut builder = Builder::new(tree);
        builder.open(page);
        Self { limits, builder, refs: HashSet::default(), refuses_repeats: true }
    }

    pub fn tree(&mut self) -> &mut Tree {
        &mut self.builder.tree
    }

    /// How deep the next line can be, where 0 is directly in the page.
    pub fn deepest(&self) -> usize {
        self.builder.depth() - 1
    }

    /// Makes a node for a role as a peer spells it.
    pub fn node(&mut self, role_name: &str, name: &str) -> Node {
        let mut node = Node::named(Role::from_name(role_name), self.tree().store(name));
        if node.role == Role::Unknown {
            node.extra_mut().role_name = role_name.into();
        }
        node
    }

    pub fn push<'a>(&mut self, line: &'a str, depth: usize, node: Node) -> Read<'a, NodeId> {
        if depth > self.deepest() {
            return Err(Unsure::Line(line, "the line is indented too far"));
        }
        let reference = node.upstream_ref();
        if self.refuses_repeats && !reference.is_empty() && !self.refs.insert(reference.into()) {
            return Err(Unsure::Line(line, "its ref is repeated, so it may be page text"));
        }
        while self.deepest() > depth {
            self.builder.close();
        }
        self.tree().input_nodes += 1;
        self.limits.check_nodes(self.builder.tree.input_nodes).map_err(Unsure::Limit)?;
        self.limits.check_depth(depth + 1).map_err(Unsure::Limit)?;
        Ok(self.builder.open(node))
    }

    /// Applies one attribute; a bare one has the value `true`. `None` for a malformed ref.
    pub fn set(&mut self, node: &mut Node, key: &str, value: &str) -> Option<()> {
        match (key, value) {
            ("ref", _) => set_ref(node, value)?,
            ("active", _) => node.flags |= Flags::FOCUSED,
            ("cursor", "pointer") if !node.role.is_control() => node.flags |= Flags::CLICKABLE,
            ("level", _) if node.role == Role::Heading => node.level = value.parse().unwrap_or(0),
            ("url", _) if node.role == Role::Image => node.set_source(value),
            ("url", _) => node.url = self.tree().store(value),
            ("placeholder", _) => node.extra_mut().placeholder = value.into(),
            ("hint", _) => node.extra_mut().hint = value.into(),
            ("description", _) => node.extra_mut().description = value.into(),
            ("value", _) => node.value = self.tree().store(value),
            ("valuetext", _) if !value.is_empty() => node.value = self.tree().store(value),
            ("box", _) => {
                let numbers: Vec<f32> = value.split(',').filter_map(float).take(5).collect();
                node.extra_mut().bounds = numbers.try_into().ok();
            }
            ("valuemin" | "valuemax", _) => {
                let (extra, bound) = (node.extra_mut(), float(value).unwrap_or(0.0));
                let (min, max) = extra.range.unwrap_or_default();
                let range = if key == "valuemin" { (bound, max) } else { (min, bound) };
                extra.range = Some(range).filter(|&range| range != (0.0, 0.0));
            }
            // Only chrome-devtools-mcp has this word. It sorts just before `expanded`.
            ("expandable", _) => node.flags |= Flags::COLLAPSED,
            ("expanded", "true") => node.flags = (node.flags - Flags::COLLAPSED) | Flags::EXPANDED,
            // And this one it prints for what has the focus, not for what can take it.
            ("focusable", _) => {}
            _ => node.flags |= states::flag(key, value),
        }
        Some(())
    }

    pub fn finish(self) -> Tree {
        self.builder.finish()
    }
}

/// Takes `e5`, `f1e2` and `8_3`, the shapes that formats escape in page text.
///
/// The ref's two numbers also stand in for a backend id, which gives the node its identity.
pub(super) fn set_ref(node: &mut Node, reference: &str) -> Option<()> {
    let (scope, serial) = match reference.split_once('_') {
        Some(numbers) => numbers,
        None => match reference.split_once('e')? {
            ("", serial) => ("0", serial),
            (frame, serial) => (frame.strip_prefix('f')?, serial),
        },
    };
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    node.backend_id = (number(scope)?.rotate_right(11) ^ number(serial)?).wrapping_add(1);
    node.extra_mut().upstream_ref = reference.into();
    Some(())
}

/// The line's depth, at two spaces a level, and the rest of it.
pub(super) fn indented(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(' ');
    let spaces = line.len() - rest.len();
    spaces.is_multiple_of(2).then_some((spaces / 2, rest))
}

/// Splits off a role or an attribute's name.
pub(super) fn word(text: &str) -> Option<(&str, &str)> {
    let length =
        text.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'-').count();
    text.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| text.split_at(length))
}

/// Splits off a JSON string.
pub(super) fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut reader = Reader::new(text);
    let string = reader.eat(b"\"").then(|| reader.rest_of_string())?.ok()?;
    Some((string, &text[reader.offset()..]))
}

/// Where a slice of `text` starts.
pub(super) fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
}

/// Refuses a list that only happens to fit the grammar.
pub(super) fn require_roles<'a>(tree: &Tree, body: &'a str) -> Read<'a> {
    let is_telling = |node: &Node| node.role != Role::Unknown || node.backend_id != 0;
    match &tree.nodes[1..] {
        nodes if nodes.is_empty() || nodes.iter().any(is_telling) => Ok(()),
        _ => Err(Unsure::Line(body, "no line has a known role or a ref")),
    }
}
