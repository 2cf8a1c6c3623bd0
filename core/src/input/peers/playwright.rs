//! Playwright's YAML: `- role "name" [attribute] [ref=e5]: text`.

use std::borrow::Cow;

use super::changes::{CHANGED, Changes};
use super::lines::{self, Lines, MALFORMED, Read, Unsure};
use super::passwords;
use super::shape::{self, Spacing};
use crate::tree::{Flags, Node, NodeId, Role, Tree};

/// Reads a whole snapshot, and any incremental ones after it.
pub(super) fn read<'a>(bodies: &[&'a str], mut lines: Lines<'_>) -> Read<'a, Tree> {
    // Page text is escaped here, and a change repeats the ref of what it replaces.
    lines.refuses_repeats = false;
    let mut reader =
        Reader { lines, changes: Changes::default(), parents: Vec::new(), is_in_document: false };
    for line in bodies.iter().flat_map(|body| body.split('\n')) {
        if !is_decoration(line) || reader.may_go_on_in(line) {
            reader.line(line)?;
        }
    }
    let Reader { lines, changes, .. } = reader;
    let limits = lines.limits;
    let mut tree = changes.apply(lines.finish(), limits)?;
    lines::require_roles(&tree, bodies[0])?;
    passwords::mark(&mut tree);
    Ok(shape::complete(tree, Spacing::Trimmed))
}

/// A line that holds no data: a blank, a comment, a document's marker or a Markdown fence.
pub(super) fn is_decoration(line: &str) -> bool {
    let content = line.trim_ascii();
    content.starts_with('#') || matches!(content, "" | "---" | "..." | "```" | "```yaml" | "```yml")
}

struct Reader<'a, 'l> {
    lines: Lines<'l>,
    changes: Changes<'a>,
    /// The lines above that end in a colon, by depth.
    parents: Vec<NodeId>,
    /// Whether the lines lie below a `document`, which stands for the page.
    is_in_document: bool,
}

impl<'a> Reader<'a, '_> {
    /// Whether this line may be more of the last field's value, which agent-browser prints raw.
    fn may_go_on_in(&mut self, line: &str) -> bool {
        let last = self.lines.tree().nodes.last();
        last.is_some_and(|node| node.role.takes_text() && !node.value.is_empty())
            && line.starts_with('#')
            && !self.is_in_document
    }

    fn push(&mut self, line: &'a str, depth: usize, node: Node) -> Read<'a, NodeId> {
        self.lines.push(line, depth - usize::from(self.is_in_document), node)
    }

    fn line(&mut self, line: &'a str) -> Read<'a> {
        let malformed = || Unsure::Line(line, MALFORMED);
        let (depth, item) = lines::indented(line).ok_or_else(malformed)?;
        if depth > self.parents.len() {
            return Err(Unsure::Line(line, "the line is indented, but no colon leads to it"));
        }
        self.parents.truncate(depth);
        self.is_in_document &= depth > 0;
        let change = item.strip_prefix(CHANGED).filter(|_| depth == 0);
        let item = change.or_else(|| item.strip_prefix("- ")).ok_or_else(malformed)?;
        if let Some(reference) =
            item.strip_suffix(" [unchanged]").and_then(|it| it.strip_prefix("ref="))
        {
            let mut node = Node::default();
            lines::set_ref(&mut node, reference).ok_or_else(malformed)?;
            let id = self.push(line, depth, node)?;
            self.changes.add_placeholder(id, line);
            return Ok(());
        }
        let (key, rest) = split_key(item).ok_or_else(malformed)?;
        let rest = if rest.starts_with(": #") { ":" } else { rest };
        let text = match rest {
            "" | ":" => None,
            _ => Some(rest.strip_prefix(": ").and_then(unquote).ok_or_else(malformed)?),
        };
        if let Some(property) = key.strip_prefix('/') {
            return self.property(property, text.as_deref()).ok_or_else(malformed);
        }
        if key == "text" {
            return self.text(line, depth, &text.ok_or_else(malformed)?);
        }
        let node = self.node(&key).ok_or_else(malformed)?;
        let tree = self.lines.tree();
        if tree.nodes.len() == 1 && key.split(' ').next() == Some("document") && text.is_none() {
            let page = &mut tree.nodes[0];
            (page.extra, page.backend_id) = (node.extra, node.backend_id);
            if page.name.is_empty() {
                page.name = node.name;
            }
            self.parents.push(0);
            self.is_in_document = true;
            return Ok(());
        }
        let id = self.push(line, depth, node)?;
        if change.is_some() {
            self.changes.add_root(id, line);
        }
        self.parents.push(id);
        if let Some(text) = text {
            self.text(line, depth + 1, &text)?;
        }
        self.parents.truncate(depth + usize::from(rest == ":"));
        Ok(())
    }

    fn property(&mut self, key: &str, value: Option<&str>) -> Option<()> {
        let parent = *self.parents.last()?;
        let mut node = std::mem::take(&mut self.lines.tree().nodes[parent]);
        let applied = self.lines.set(&mut node, key, value?);
        self.lines.tree().nodes[parent] = node;
        applied
    }

    /// A field's value is printed as its only text.
    fn text(&mut self, line: &'a str, depth: usize, text: &str) -> Read<'a> {
        let tree = self.lines.tree();
        let span = tree.store(text);
        match self.parents.last() {
            Some(&field) if field + 1 == tree.nodes.len() && shows_value(&tree.nodes[field]) => {
                tree.nodes[field].value = span;
                Ok(())
            }
            _ => self.push(line, depth, Node::named(Role::Text, span)).map(drop),
        }
    }

    fn node(&mut self, key: &str) -> Option<Node> {
        let (role, rest) = lines::word(key)?;
        let (name, mut rest) = match rest.strip_prefix(' ') {
            Some(name) if name.starts_with('"') => lines::quoted(name)?,
            // 0.0.68 leaves a name in slashes unquoted.
            Some(name) if name.starts_with('/') => {
                let (name, rest) = name.split_at(name.rfind('/')? + 1);
                (name.into(), rest)
            }
            _ => ("".into(), rest),
        };
        let mut node = self.lines.node(role, &name);
        while !rest.is_empty() && !rest.trim_start().starts_with('#') {
            let (attribute, after) = rest.strip_prefix(" [")?.split_once(']')?;
            let (key, value) = attribute.split_once('=').unwrap_or((attribute, "true"));
            // A space means agent-browser's list of attributes.
            (!attribute.contains(' ')).then(|| self.lines.set(&mut node, key, value))??;
            rest = after;
        }
        if node.role == Role::Generic && !node.has(Flags::CLICKABLE) {
            // The body is `active` while nothing else is.
            if self.parents.is_empty() {
                node.flags -= Flags::FOCUSED;
            }
            // An editable region has no role here. Only its name or the focus gives it away.
            if node.backend_id != 0 && (node.has(Flags::FOCUSED) || !name.is_empty()) {
                node.flags |= Flags::CLICKABLE;
            }
        }
        Some(node)
    }
}

fn shows_value(node: &Node) -> bool {
    let has_value = matches!(node.role, Role::Slider | Role::Spinbutton) || node.role.takes_text();
    has_value && node.value.is_empty()
}

/// The key, unquoted, and what follows it from its colon on.
fn split_key(item: &str) -> Option<(Cow<'_, str>, &str)> {
    let Some(inner) = item.strip_prefix('\'') else {
        let end = item.find(": ").unwrap_or(item.strip_suffix(':').unwrap_or(item).len());
        return Some((item[..end].into(), &item[end..]));
    };
    let mut end = inner.find('\'')?;
    while inner[end + 1..].starts_with('\'') {
        end += 2 + inner[end + 2..].find('\'')?;
    }
    Some((inner[..end].replace("''", "'").into(), &inner[end + 1..]))
}

/// A YAML value, whose escapes are JSON's and `\x1b`.
fn unquote(value: &str) -> Option<Cow<'_, str>> {
    if !value.starts_with('"') {
        return Some(value.into());
    }
    let pieces: Vec<_> = value.split(r"\\").map(|piece| piece.replace(r"\x", r"\u00")).collect();
    let json = pieces.join(r"\\");
    let (text, rest) = lines::quoted(&json)?;
    (rest.is_empty() || rest.starts_with(" #")).then(|| text.into_owned().into())
}
