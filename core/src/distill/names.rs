//! Says each thing once, where Chromium gives it both as a name and as content.

use crate::text;
use crate::tree::{Class, Fate, Flags, NodeId, Role, Span, Tree};

/// A clickable box with more text than this keeps its lines.
const LONGEST_CLICKABLE_NAME: usize = 160;
const LONGEST_AUTHORED_NAME: usize = 48;

/// A control that holds only text becomes one node, so that a link can sit in its sentence. Text
/// that its name does not cover stays, as its value or description.
///
/// A link's description is its tooltip, which on most sites repeats its target. It stands in only
/// for a missing name.
pub(super) fn name_controls_by_content(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        let role = tree.role(id);
        if !role.is_control() || tree.is_select(id) || tree.nodes[id].has(Flags::BY_LABEL) {
            return Fate::Keep;
        }
        let tooltip = match tree.nodes[id].existing_extra_mut() {
            Some(extra) if role == Role::Link => std::mem::take(&mut extra.description),
            _ => String::new(),
        };
        if matches!(role, Role::Link | Role::Button) && lift_heading(tree, id) {
            return Fate::Keep;
        }
        if holds_structure(tree, id) {
            if role.takes_text() && tree.nodes[id].has(Flags::EDITABLE) {
                tree.nodes[id].value = Span::EMPTY;
            }
            return Fate::Keep;
        }
        if role == Role::Link && !tree.is_leaf(id) {
            move_edge_spaces_out(tree, id);
        }
        if tree.end(id) == id + 2
            && let Some(code) = tree.nodes[id + 1].code().cloned()
        {
            tree.nodes[id].extra_mut().code = Some(code.into());
        }
        let is_named_already = tree.is_leaf(id)
            || (tree.end(id) == id + 2 && tree.name(id) == tree.name(id + 1).trim_ascii());
        if !is_named_already {
            absorb_content(tree, id);
        }
        if tree.nodes[id].name.is_empty() {
            let name =
                if tooltip.is_empty() { tree.nodes[id].description().to_owned() } else { tooltip };
            tree.nodes[id].name = tree.store(&name);
        }
        Fate::Fold
    });
}

/// A name is trimmed, so a space at the edge of a link would no longer part it from the next word.
fn move_edge_spaces_out(tree: &mut Tree, link: NodeId) {
    let (before, first, last, after) = (link - 1, link + 1, tree.end(link) - 1, tree.end(link));
    let is_text_beside = |tree: &Tree, id: NodeId| {
        id < tree.nodes.len() && tree.role(id) == Role::Text && tree.parent(id) == tree.parent(link)
    };
    if tree.name(first).starts_with(' ')
        && is_text_beside(tree, before)
        && !tree.name(before).ends_with(' ')
    {
        tree.nodes[before].name = tree.store(&format!("{} ", tree.name(before)));
    }
    if tree.name(last).ends_with(' ')
        && is_text_beside(tree, after)
        && !tree.name(after).starts_with(' ')
    {
        tree.nodes[after].name = tree.store(&format!(" {}", tree.name(after)));
    }
}

/// A link or a summary around a heading goes inside it, so that the heading governs what follows.
fn lift_heading(tree: &mut Tree, link: NodeId) -> bool {
    let heading = link + 1;
    if tree.is_leaf(link)
        || tree.role(heading) != Role::Heading
        || tree.end(heading) != tree.end(link)
    {
        return false;
    }
    tree.nodes.swap(link, heading);
    let outer_parent = std::mem::replace(&mut tree.nodes[heading].parent, link as u32);
    tree.nodes[link].parent = outer_parent;
    true
}

fn holds_structure(tree: &Tree, id: NodeId) -> bool {
    let mut bytes = 0;
    tree.descendants(id).any(|inner| {
        let node = &tree.nodes[inner];
        bytes += node.name.len();
        node.role.is_control()
            || tree.is_signpost(inner)
            || matches!(node.role, Role::Progress | Role::Meter)
            || node.has(Flags::CLICKABLE | Flags::FOCUSABLE | Flags::HIDDEN)
            || (tree.role(id) == Role::Clickable && bytes > LONGEST_CLICKABLE_NAME)
    })
}

fn absorb_content(tree: &mut Tree, id: NodeId) {
    let content = tree.words(tree.descendants(id), usize::MAX);
    let node = &tree.nodes[id];
    let (name, value) = (tree.name(id), tree.value(id));
    if content.is_empty() || content == name {
        return;
    }
    if !value.is_empty() && text::covers(value, &content) {
        return;
    }
    let (name_says_all, content_says_all) =
        (text::covers(name, &content), text::covers(&content, name));
    let is_the_name = name_says_all && content_says_all;
    let has_notation = content.contains(['~', '^']) && is_the_name;
    let is_typed = node.role.takes_text() && value.is_empty() && !is_the_name;
    if is_typed && !text::says_the_same(&content, node.placeholder()) {
        tree.nodes[id].value = tree.store(&content);
    } else if name_says_all && !name.is_empty() && !has_notation {
        // The name has the better spacing: Chromium knows which wrappers are blocks.
        if !content_says_all && !node.has(Flags::PICTURE) {
            tree.nodes[id].extra_mut().wording = content;
        }
    } else if content_says_all {
        tree.nodes[id].existing_extra_mut().into_iter().for_each(|extra| extra.pieces.clear());
        tree.nodes[id].name = tree.store(&content);
    } else {
        let description = &mut tree.nodes[id].extra_mut().description;
        if description.is_empty() || !text::covers(description, &content) {
            *description =
                if description.is_empty() { content } else { format!("{content} {description}") };
        }
    }
}

/// Headings, cells and rows are named after all the text below them, and a region after its
/// heading. The content stays, since it holds the links. Dialogs and forms keep their name, which
/// tells the reader where a diff or a match lies.
pub(super) fn drop_repeated_names(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        let role = tree.role(id);
        if role == Role::Text {
            return if repeats_its_control(tree, id) { Fate::Drop } else { Fate::Keep };
        }
        let node = &tree.nodes[id];
        if node.name.is_empty() || tree.is_leaf(id) || node.has(Flags::BY_LABEL) {
            return Fate::Keep;
        }
        let is_named_by_content = role.is_cell()
            || matches!(role, Role::Heading | Role::Row | Role::ListItem | Role::Term)
            || matches!(role, Role::Tooltip | Role::Caption | Role::Definition)
            || (role.is_control() && !role.is_field() && !repeats_its_control(tree, id + 1));
        let is_repeated = if is_named_by_content {
            is_said_below(tree, id)
        } else {
            let may_lose_name =
                role.class() == Class::Block || role == Role::Region || role.is_table();
            may_lose_name && is_said_first(tree, id)
        };
        if is_repeated {
            tree.nodes[id].name = Span::EMPTY;
        }
        Fate::Keep
    });
}

/// The text of a tree item or menu item that also holds a submenu.
fn repeats_its_control(tree: &Tree, id: NodeId) -> bool {
    let control = tree.parent(id);
    tree.role(id) == Role::Text
        && control + 1 == id
        && tree.role(control).is_control()
        && tree.end(control) > id + 1
        && !tree.nodes[control].name.is_empty()
        && text::says_the_same(tree.name(control), tree.name(id))
}

/// Whether the content says all that the name does. A long name is Chromium's own summary of the
/// content, so its letters need only come in order; a short one must be there word for word.
fn is_said_below(tree: &Tree, id: NodeId) -> bool {
    let name = tree.name(id);
    if name == tree.name(id + 1) {
        return true;
    }
    let pieces = tree
        .descendants(id)
        .flat_map(|inner| [tree.name(inner), tree.value(inner), tree.nodes[inner].description()]);
    if name.len() <= LONGEST_AUTHORED_NAME {
        let content = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
        return text::covers(&content, name)
            || name.split(' ').all(|word| text::covers(&content, word));
    }
    // Most such names are the pieces themselves, in a row.
    let mut rest = name;
    let ends_name = |piece: &str| {
        rest = rest.trim_ascii_start().strip_prefix(piece.trim_ascii()).unwrap_or(rest);
        rest.is_empty()
    };
    if pieces.clone().filter(|piece| !piece.is_empty()).any(ends_name) {
        return true;
    }
    let mut content = pieces.flat_map(str::chars);
    let mut wanted = name.chars().filter(|c| c.is_alphanumeric());
    wanted.all(|c| content.any(|said| said == c || said.eq_ignore_ascii_case(&c)))
}

/// Whether the name is that of a heading or caption inside, or the whole content.
fn is_said_first(tree: &Tree, id: NodeId) -> bool {
    let name = tree.name(id);
    let says_it = |inner: NodeId| {
        text::says_the_same(&tree.words(tree.descendants(inner), name.len() * 2 + 8), name)
    };
    let is_title = |&child: &NodeId| matches!(tree.role(child), Role::Heading | Role::Caption);
    says_it(id) || tree.children(id).find(is_title).is_some_and(says_it)
}
