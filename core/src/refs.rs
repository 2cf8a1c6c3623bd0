//! Numbering refs, printing them and looking them up.

use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::text;
use crate::tree::{Class, Flags, Node, NodeId, RefStyle, Role, Tree};

/// A long run of blocks is cut into about this many parts, none under [`SMALLEST_PART`] bytes.
const PARTS_PER_PAGE: usize = 30;
const SMALLEST_PART: usize = 1200;

/// Stands in [`Extra::part_number`](crate::tree::Extra) until a number is given.
pub(crate) const UNNUMBERED: u32 = u32::MAX;

/// Decides which nodes show a ref, and where parts start.
pub(crate) fn mark(tree: &mut Tree) {
    for id in 0..tree.nodes.len() {
        let shares_ref = tree.is_link_heading(id);
        let node = &mut tree.nodes[id];
        let shows_ref = matches!(node.role.class(), Class::Control | Class::Landmark)
            || node.role == Role::Heading
            || node.has(Flags::CLICKABLE | Flags::FOCUSABLE | Flags::HIDDEN | Flags::SCROLLABLE);
        node.flags.set(Flags::SHOWS_REF, shows_ref && !shares_ref && !node.has(Flags::BY_LABEL));
    }
    mark_parts(tree);
}

/// Numbers what has no number yet, from `next` on, and returns the next free number. Printed refs
/// come first, since a number under 1,000 is one token.
pub(crate) fn number(tree: &mut Tree, mut next: u32) -> u32 {
    let mut take = || {
        next = next.saturating_add(1);
        next - 1
    };
    for node in tree.nodes.iter_mut().filter(|node| node.has(Flags::SHOWS_REF)) {
        if node.ref_number == 0 {
            node.ref_number = take();
        }
    }
    for node in &mut tree.nodes {
        if node.ref_number == 0 && is_openable(node) {
            node.ref_number = take();
        }
        if node.part_number() == UNNUMBERED {
            node.extra_mut().part_number = take();
        }
    }
    next
}

/// Blocks have a ref even where a snapshot prints none, for outlines, matches and diffs to use.
fn is_openable(node: &Node) -> bool {
    node.role.class() == Class::Block && !node.role.is_cell() && !node.has(Flags::BY_LABEL)
}

/// Parts give an outline a way into content that has no headings: whatever lies directly in the
/// page before its first heading, and every long run of blocks.
fn mark_parts(tree: &mut Tree) {
    let mut bytes_before = Vec::with_capacity(tree.nodes.len() + 1);
    let mut total = 0;
    for node in &tree.nodes {
        bytes_before.push(total);
        total += node.name.len() + node.value.len() + 4;
    }
    bytes_before.push(total);
    let size = |range: Range<NodeId>| bytes_before[range.end] - bytes_before[range.start];
    let part_size = (total / PARTS_PER_PAGE).max(SMALLEST_PART);

    let mut starts = Vec::new();
    let mut parent = 0;
    while parent < tree.nodes.len() {
        if parent != 0 && (size(tree.subtree(parent)) < 2 * part_size || tree.is_unit(parent)) {
            parent = tree.end(parent);
            continue;
        }
        let mut covered_until = if parent == 0 { 0 } else { tree.end(parent) };
        let mut run_start = parent + 1;
        for stop in
            tree.children(parent).filter(|&id| tree.is_signpost(id)).chain([tree.end(parent)])
        {
            let is_long = size(run_start..stop) >= 2 * part_size;
            let is_one_block = run_start < stop && tree.end(run_start) == stop;
            if (is_long && !is_one_block) || (run_start < stop && run_start >= covered_until) {
                let mut start = run_start;
                starts.push(start);
                for id in tree.siblings(run_start..stop).filter(|_| is_long) {
                    if size(start..id) >= part_size && size(id..stop) >= part_size / 2 {
                        start = id;
                        starts.push(id);
                    }
                }
            }
            if stop < tree.end(parent) {
                run_start = tree.end(stop);
                if tree.role(stop) == Role::Heading && stop >= covered_until {
                    covered_until = tree.section(stop).end;
                }
            }
        }
        parent += 1;
    }
    for id in starts {
        tree.nodes[id].extra_mut().part_number = UNNUMBERED;
    }
}

impl RefStyle {
    fn letter(self) -> char {
        match self {
            Self::Own => 'e',
            Self::Upstream => 's',
            Self::Bids => '_',
        }
    }

    pub(crate) fn spell(self, number: u32) -> String {
        format!("{}{number}", self.letter())
    }

    /// Appends the node's ref, such as `e12`.
    pub(crate) fn write(self, node: &Node, out: &mut String) {
        match node.upstream_ref() {
            "" => {
                out.push(self.letter());
                out.push_str(itoa::Buffer::new().format(node.ref_number));
            }
            upstream => out.push_str(upstream),
        }
    }
}

impl Tree {
    /// The number in the node's ref, if it has one.
    pub fn number(&self, id: NodeId) -> Option<u32> {
        Some(self.nodes[id].ref_number).filter(|&number| number != 0)
    }

    /// The node's ref, if it has one.
    pub fn reference(&self, id: NodeId) -> Option<String> {
        let node = &self.nodes[id];
        (node.ref_number != 0).then(|| {
            let mut reference = String::new();
            self.ref_style.write(node, &mut reference);
            reference
        })
    }
}

/// What a ref stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Node(NodeId),
    /// The part that starts at this node.
    Part(NodeId),
}

/// What each ref number stands for, in the order of the numbers.
pub(crate) fn targets(tree: &Tree) -> Vec<(u32, Target)> {
    let numbered = tree.nodes.iter().enumerate().flat_map(|(id, node)| {
        [(node.ref_number, Target::Node(id)), (node.part_number(), Target::Part(id))]
    });
    let mut targets: Vec<_> = numbered.filter(|&(number, _)| number != 0).collect();
    targets.sort_by_key(|&(number, _)| number);
    targets
}

/// Whether a ref of a sketch will stand for the same once that is filled in. Parts are cut anew.
pub(crate) fn outlasts_sketch(tree: &Tree, target: Target) -> bool {
    let Target::Node(id) = target else { return false };
    id == 0 || (tree.nodes[id].backend_id != 0 && !tree.nodes[id].has(Flags::STAND_IN))
}

fn without_marks(written: &str) -> &str {
    let bare = written.trim().trim_matches(['(', ')', '[', ']', '@', ' ']);
    bare.strip_prefix("ref=").or(bare.strip_prefix("uid=")).unwrap_or(bare)
}

/// The ref in a text that is nothing but a ref, without the marks that views and other tools put
/// around it. Any other text, such as an element's name, gives `None`.
///
/// ```
/// assert_eq!(axsnap::bare_ref("[ref=e12]"), Some("e12"));
/// assert_eq!(axsnap::bare_ref("Save"), None);
/// ```
pub fn bare_ref(written: &str) -> Option<&str> {
    let bare = without_marks(written);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let is_pair = |text: &str, separator: char| {
        text.split_once(separator).is_some_and(|(one, other)| is_number(one) && is_number(other))
    };
    // Besides our own: a frame's in Playwright, and those of chrome-devtools-mcp.
    let is_ref = bare.strip_prefix(['e', 's']).is_some_and(is_number)
        || bare.strip_prefix('f').is_some_and(|rest| is_pair(rest, 'e'))
        || is_pair(bare, '_');
    is_ref.then_some(bare)
}

/// Keeps the outcome of looking up a text if that text is meant as a ref, and not as a name.
pub(crate) fn if_ref(
    style: RefStyle,
    written: &str,
    looked_up: Result<Target>,
) -> Result<Option<Target>> {
    let is_meant = |bare: &str| style != RefStyle::Own || bare.starts_with(style.letter());
    if looked_up.is_ok() || bare_ref(written).is_some_and(is_meant) {
        looked_up.map(Some)
    } else {
        Ok(None)
    }
}

/// Finds a ref, also as a model may copy it: `(e12)`, `[ref=e12]`, `@e12`. Numbers below `next`
/// have been given out before.
pub(crate) fn look_up(
    tree: &Tree,
    targets: &[(u32, Target)],
    written: &str,
    next: u32,
) -> Result<Target> {
    let bare = without_marks(written);
    let digits = bare.strip_prefix(tree.ref_style.letter());
    let number =
        digits.filter(|digits| !digits.starts_with(['+', '0'])).and_then(|d| d.parse().ok());
    let by_number = number
        .and_then(|number: u32| targets.binary_search_by_key(&number, |&(number, _)| number).ok());
    let upstream = || {
        let is_it = |node: &Node| !bare.is_empty() && node.upstream_ref() == bare;
        tree.nodes.iter().position(is_it).map(Target::Node)
    };
    if let Some(target) = by_number.map(|at| targets[at].1).or_else(upstream) {
        return Ok(target);
    }
    let shown = text::shorten(bare, 40);
    let shown = shown.escape_debug();
    Err(if number.is_some_and(|number| number < next) {
        let cause = "its element was removed or replaced, or the page navigated";
        Error::new(
            ErrorKind::StaleRef,
            format!("ref {shown} is stale: {cause}; take a new snapshot"),
        )
    } else {
        let message = format!(
            "this page has no ref \"{shown}\"; use one from a snapshot, an outline or find"
        );
        Error::new(ErrorKind::UnknownRef, message)
    })
}
