//! Splices out wrappers and joins the pieces of text that they split.

use super::MAX_DEPTH;
use crate::text;
use crate::tree::{Builder, Class, Code, Flags, Node, NodeId, Piece, Role, Span, Tree};

/// Containers below this depth lose their nesting but not their content. The levels that remain
/// are for links, headings and lines.
const DEEPEST_CONTAINER: usize = MAX_DEPTH - 8;

/// Further into a text than this, inline boxes are only words of its prose.
const LONGEST_PIECED: usize = 160;

/// What lies between two neighbours, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Seam {
    None,
    /// The edge of a wrapper in a paragraph, heading or link, which is most likely inline.
    InSentence,
    /// The edge of a wrapper that has text beside it.
    BesideText,
    Space,
    /// The edge of a wrapper among wrappers, which is most likely a block.
    AmongBlocks,
    Break,
}

/// A raw node whose children are being read.
#[derive(Clone, Copy)]
struct Scope {
    end: NodeId,
    /// Whether it was written out, rather than spliced.
    is_kept: bool,
    closing: Seam,
    /// The seam at a child wrapper of unknown layout.
    unknown_edge: Seam,
    is_code: bool,
}

struct Flow {
    out: Builder,
    seam: Seam,
    /// The DOM node of the block that the next line opens.
    line_owner: u32,
    /// The latest node written in the current container.
    previous: Option<NodeId>,
    last_char: char,
    /// Stored once: storing them anew would push a growing text off the arena's end.
    space: Span,
    newline: Span,
    code: CodeElement,
}

/// The `code` element, or the block of code with a language, that is being read.
#[derive(Default)]
struct CodeElement {
    /// Where it ends among the raw nodes. It is 0 outside any.
    end: NodeId,
    language: String,
    has_text: bool,
}

/// Ignored nodes, wrappers and inline styling go, and their children take their place. Adjacent
/// texts join with no separator, because Chromium splits words at inline elements; a
/// [`Role::LineBreak`] marks where a block began or ended.
///
/// The tree alone does not say whether a wrapper is inline. Without a DOM hint, white space or
/// clinging punctuation at its edge shows that it is, since Chromium trims the edges of blocks.
pub(super) fn join_text(tree: &mut Tree) {
    let raw = std::mem::take(&mut tree.nodes);
    let mut has_text = vec![false; raw.len()];
    for node in raw.iter().filter(|node| node.role == Role::Text) {
        has_text[node.parent as usize] = true;
    }
    let mut flow = Flow {
        space: tree.store(" "),
        newline: tree.store("\n"),
        out: Builder::new(std::mem::take(tree)),
        seam: Seam::None,
        line_owner: 0,
        previous: None,
        last_char: ' ',
        code: CodeElement::default(),
    };
    flow.out.tree.nodes.reserve(raw.len() * 2 / 3);
    let outermost = Scope {
        end: raw.len(),
        is_kept: false,
        closing: Seam::None,
        unknown_edge: Seam::AmongBlocks,
        is_code: false,
    };
    let mut scopes: Vec<Scope> = Vec::new();
    let mut raw = raw.into_iter();
    for (id, has_text) in has_text.into_iter().enumerate() {
        let Some(node) = raw.next() else { break };
        while let Some(scope) = scopes.pop_if(|scope| scope.end <= id) {
            flow.leave(scope);
        }
        let outer = scopes.last().copied().unwrap_or(outermost);
        if id >= flow.code.end {
            flow.code.start_at(&node);
        }
        let first_child =
            raw.as_slice().first().filter(|_| node.end as usize > id + 1).map(|next| next.name);
        scopes.extend(flow.enter(node, outer, has_text, first_child));
    }
    *tree = flow.out.finish();
}

impl CodeElement {
    fn start_at(&mut self, node: &Node) {
        let is_code = node.role == Role::Code || node.code().is_some();
        (self.end, self.has_text) = (if is_code { node.end as NodeId } else { 0 }, false);
        self.language.clear();
        self.language.extend(node.code().map(|code| code.language.as_str()));
    }

    /// Notes in a text node that `added` is about to follow `before`.
    fn note(&mut self, text: &mut Node, before: &str, added: &str) {
        let is_code = self.end != 0;
        if is_code || text.code().is_some() {
            let code = text.extra_mut().code.get_or_insert_with(|| Code::after(before).into());
            code.push(added, is_code, self.has_text);
            if code.language.is_empty() {
                code.language.clone_from(&self.language);
            }
            self.has_text |= !added.trim_ascii().is_empty();
        }
    }
}

impl Flow {
    fn enter(
        &mut self,
        node: Node,
        outer: Scope,
        has_text: bool,
        inner: Option<Span>,
    ) -> Option<Scope> {
        let is_code = outer.is_code || node.role == Role::Code || node.has(Flags::PREFORMATTED);
        let mut scope = Scope { end: node.end as NodeId, is_kept: false, is_code, ..outer };
        match node.role {
            Role::Text => {
                self.write_text(node, outer.is_code);
                return None;
            }
            Role::LineBreak if outer.is_code => {
                self.write_text(Node::named(Role::Text, self.newline), true);
                return None;
            }
            _ => {}
        }
        if let Some(edge) = wrapper_edge(&node, outer) {
            self.seam =
                self.seam.max(if self.starts_next_field(&node) { Seam::Break } else { edge });
            scope.closing = edge;
            if edge >= Seam::AmongBlocks {
                self.line_owner = node.backend_id;
            }
            scope.unknown_edge = match (node.role, edge) {
                (Role::Paragraph, _) | (_, Seam::None | Seam::InSentence) => Seam::InSentence,
                _ if has_text || edge == Seam::BesideText => Seam::BesideText,
                _ => Seam::AmongBlocks,
            };
            return Some(scope);
        }

        let class = node.role.class();
        let is_inline = matches!(class, Class::Control | Class::Phrase);
        let holds_a_line = is_inline || node.role == Role::Heading;
        let starts = if node.name.is_empty() { inner.unwrap_or_default() } else { node.name };
        let first = self.out.tree.str(starts).chars().next().unwrap_or('A');
        if is_inline {
            // Two links in wrappers of their own are never one word.
            self.settle(if first.is_alphanumeric() { 'A' } else { first }, &node, false);
        }
        scope.unknown_edge = match (holds_a_line, has_text) {
            (true, _) => Seam::InSentence,
            (false, true) => Seam::BesideText,
            (false, false) => Seam::AmongBlocks,
        };
        scope.closing = Seam::None;
        (self.seam, self.line_owner, self.last_char) = (Seam::None, 0, 'A');
        let deepest = if holds_a_line { MAX_DEPTH - 3 } else { DEEPEST_CONTAINER };
        if class != Class::Phrase && self.out.depth() < deepest {
            self.out.open(node);
            self.previous = None;
            scope.is_kept = true;
        } else {
            self.previous = Some(self.out.leaf(node));
            scope.closing = if is_inline { Seam::None } else { Seam::Break };
        }
        Some(scope)
    }

    /// A label after a field belongs to the next one, unless that field is a tick box.
    fn starts_next_field(&self, node: &Node) -> bool {
        let is_filled =
            |id| self.out.tree.role(id).is_field() && !self.out.tree.role(id).is_checkable();
        node.role == Role::Label && self.previous.is_some_and(is_filled)
    }

    fn leave(&mut self, scope: Scope) {
        if scope.is_kept {
            self.previous = self.out.current();
            self.out.close();
            (self.seam, self.last_char) = (Seam::None, 'A');
        }
        self.seam = self.seam.max(scope.closing);
        if scope.closing >= Seam::AmongBlocks {
            self.line_owner = 0;
        }
    }

    fn write_text(&mut self, mut node: Node, is_code: bool) {
        let text = self.out.tree.str(node.name);
        let (Some(first), Some(last)) = (text.chars().next(), text.chars().next_back()) else {
            return;
        };
        if is_code {
            node.flags |= Flags::PREFORMATTED;
        }
        self.settle(first, &node, is_code);
        self.append(node);
        self.last_char = last;
    }

    /// Turns the pending seam into nothing, a space or a line break, now that `next` is known.
    fn settle(&mut self, next: char, node: &Node, is_code: bool) {
        let previous = self.last_char;
        let is_spaced = previous == ' ' || next == ' ';
        let is_at_newline = previous == '\n' || next == '\n';
        let clings = || text::clings_to_next(previous) || text::clings_to_previous(next);
        let seam = match std::mem::replace(&mut self.seam, Seam::None) {
            Seam::None => return,
            Seam::Break => Seam::Break,
            Seam::AmongBlocks if is_code || node.has(Flags::PREFORMATTED) || is_at_newline => {
                Seam::Break
            }
            _ if is_spaced || is_at_newline => return,
            Seam::InSentence | Seam::BesideText if clings() || is_code => return,
            Seam::InSentence if continues_word(previous, next) => return,
            Seam::InSentence | Seam::Space => Seam::Space,
            Seam::BesideText | Seam::AmongBlocks => Seam::Break,
        };
        let document = node.document;
        if seam == Seam::Break {
            let backend_id = std::mem::take(&mut self.line_owner);
            let marker = Node { backend_id, document, ..Node::new(Role::LineBreak) };
            self.previous = Some(self.out.leaf(marker));
        } else if self.previous.is_some() {
            self.append(Node { document, ..Node::named(Role::Text, self.space) });
        }
    }

    fn append(&mut self, mut node: Node) {
        let tree = &mut self.out.tree;
        let Some(previous) = self.previous.filter(|&id| tree.role(id) == Role::Text) else {
            node.flags &= Flags::OF_TEXT | Flags::OWN_BOX;
            (node.extra, node.value) = (None, Span::EMPTY);
            let added = tree.str(node.name);
            self.code.note(&mut node, "", added);
            self.previous = Some(self.out.leaf(node));
            return;
        };
        let (mut before, mut added) = (tree.nodes[previous].name.range(), node.name.range());
        let [old, new] = [&before, &added].map(|range| &tree.text[range.clone()]);
        self.code.note(&mut tree.nodes[previous], old, new);
        let doubles_a_space = tree.text[before.clone()].ends_with(' ')
            && tree.text[added.clone()].starts_with(' ')
            && !(node.flags | tree.nodes[previous].flags).contains(Flags::PREFORMATTED);
        added.start += usize::from(doubles_a_space);
        if before.end != added.start {
            // A joined text lies at the arena's end and grows there, so it moves at most once.
            if before.end != tree.text.len() {
                let start = tree.text.len();
                tree.text.extend_from_within(before);
                before = start..tree.text.len();
            }
            tree.text.extend_from_within(added.clone());
        }
        let starts_piece = (node.flags | tree.nodes[previous].flags).contains(Flags::OWN_BOX)
            && !tree.text[added.clone()].trim_ascii().is_empty();
        if starts_piece {
            note_piece(&mut tree.nodes[previous], before.len(), &node);
        }
        tree.nodes[previous].name = Span::new(before.start..before.end + added.len());
        tree.nodes[previous].flags |= node.flags & Flags::OF_TEXT;
    }
}

/// Notes that `added` starts `at` bytes into a text, since one of the two has a box of its own.
fn note_piece(text: &mut Node, at: usize, added: &Node) {
    text.flags.set(Flags::OWN_BOX, added.has(Flags::OWN_BOX) && at <= LONGEST_PIECED);
    let first = Piece { start: 0, backend_id: text.backend_id, look: text.look };
    if at <= LONGEST_PIECED {
        let pieces = &mut text.extra_mut().pieces;
        pieces.extend(pieces.is_empty().then_some(first));
        pieces.push(Piece { start: at as u32, backend_id: added.backend_id, look: added.look });
    }
}

/// The seam at both edges of a node that is spliced out, or `None` for a node that stays.
fn wrapper_edge(node: &Node, outer: Scope) -> Option<Seam> {
    Some(match node.role {
        Role::LineBreak | Role::Paragraph | Role::Section | Role::RowGroup | Role::SelectPopup => {
            Seam::Break
        }
        Role::Image | Role::Progress | Role::Meter => return None,
        role if !matches!(role.class(), Class::Wrapper | Class::Phrase | Class::Math) => {
            return None;
        }
        Role::LayoutCell => Seam::Space,
        _ if node.has(Flags::BLOCK) => Seam::Break,
        Role::Label => Seam::Space,
        Role::None | Role::Generic if !node.has(Flags::INLINE) => outer.unknown_edge,
        _ => Seam::None,
    })
}

fn continues_word(previous: char, next: char) -> bool {
    (previous.is_alphabetic() && next.is_lowercase())
        || "-'’".contains(previous)
        || "-'".contains(next)
        || text::is_unspaced(previous)
        || text::is_unspaced(next)
}
