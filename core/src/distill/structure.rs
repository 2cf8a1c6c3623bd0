//! Removes structure that says nothing.

use crate::tree::{Class, Fate, Flags, NodeId, Role, Span, Tree};

const BULLETS: &[char] =
    &['•', '◦', '■', '▪', '●', '○', '‣', '⁃', '·', '▸', '▾', '▶', '▼', '►', '-', '–', '*'];
const ACTIONABLE: Flags = Flags::CLICKABLE.union(Flags::FOCUSABLE);

/// A frame and the document in it are one thing to a reader. The frame takes the document's
/// address, and its title when it has no name.
pub(super) fn merge_frame_documents(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        if tree.role(id) != Role::Page {
            return Fate::Keep;
        }
        let (title, url, owner) = (tree.nodes[id].name, tree.nodes[id].url, tree.parent(id));
        if tree.role(owner) != Role::Frame {
            tree.nodes[id].role = Role::Frame;
            return Fate::Keep;
        }
        let frame = &mut tree.nodes[owner];
        frame.url = url;
        if frame.name.is_empty() {
            frame.name = title;
        }
        Fate::Splice
    });
}

/// A bullet says only "list item". A number or letter can be referred to, so its item keeps it.
pub(super) fn keep_list_numbers(tree: &mut Tree) {
    tree.rewrite(|tree, id| {
        let is_bullet = || tree.name(id).trim_end().chars().all(|c| BULLETS.contains(&c));
        // In a list without its role, the marker is text alone in an ignored node.
        let is_bare_marker = || {
            let marker = tree.parent(id);
            tree.role(marker) == Role::None
                && tree.subtree(marker) == (id - 1..id + 1)
                && tree.parent(marker) + 1 == marker
                && matches!(tree.name(id), "• " | "◦ " | "■ ")
        };
        match tree.role(id) {
            Role::ListMarker if is_bullet() => return Fate::Drop,
            Role::ListMarker => {}
            Role::Text if is_bare_marker() => return Fate::Drop,
            _ => return Fate::Keep,
        }
        let item = tree.parent(id);
        if tree.role(item) == Role::ListItem && tree.nodes[item].value.is_empty() {
            tree.nodes[item].value = tree.nodes[id].name;
            return Fate::Drop;
        }
        tree.nodes[id].role = Role::Text;
        tree.nodes[id].name = tree.store(&format!("{} ", tree.name(id)));
        Fate::Fold
    });
}

/// A picture without a name and a ruled line have nothing to read. What is drawn inside a picture
/// or a bar stays, as its sibling.
pub(super) fn drop_decoration(tree: &mut Tree) {
    for id in 1..tree.nodes.len() {
        let role = tree.role(id);
        if !matches!(role, Role::Image | Role::Separator) || !tree.nodes[id].name.is_empty() {
            continue;
        }
        let title = tree.nodes[id].description().to_owned();
        tree.nodes[id].name = tree.store(&title);
        let node = &mut tree.nodes[id];
        if title.is_empty() && !node.has(ACTIONABLE) {
            node.role = if role == Role::Image { Role::Emphasis } else { Role::Section };
        }
    }
}

/// A block with nothing in it goes, and so does a nameless group around one thing. Landmarks stay
/// as places to look later, and empty cells keep their columns in line.
pub(super) fn drop_empty_blocks(tree: &mut Tree) {
    let mut has_content = vec![false; tree.nodes.len()];
    for id in (1..tree.nodes.len()).rev() {
        has_content[id] |= says_something(tree, id);
        has_content[tree.parent(id)] |= has_content[id];
    }
    tree.rewrite(|tree, id| {
        let role = tree.role(id);
        if role.is_cell()
            && (tree.role(tree.parent(id)) == Role::Row
                || tree.nodes[tree.parent(id)].has(Flags::RECORD))
        {
            return Fate::Keep;
        }
        if !has_content[id] {
            return Fate::Drop;
        }
        let is_needless =
            matches!(role, Role::Group | Role::Figure | Role::Document | Role::Unknown)
                && !says_something(tree, id)
                && !tree.nodes[id].has(Flags::STATES)
                && !tree.is_line(id)
                && (tree.children(id).filter(|&child| has_content[child]).count() == 1
                    || is_heading_group(tree, id));
        if is_needless { Fate::Splice } else { Fate::Keep }
    });
    for node in tree.nodes.iter_mut().filter(|node| node.role == Role::Heading) {
        node.level = if node.level == 0 { 2 } else { node.level.min(9) };
        node.value = Span::EMPTY;
    }
}

/// `hgroup`: a heading and its subtitle. As a container it would end the heading's section.
fn is_heading_group(tree: &Tree, id: NodeId) -> bool {
    let roles: Vec<Role> = tree.children(id).take(4).map(|child| tree.role(child)).collect();
    let is_title = |role: &Role| matches!(role, Role::Heading | Role::Paragraph);
    roles.len() < 4 && roles.contains(&Role::Heading) && roles.iter().all(is_title)
}

fn says_something(tree: &Tree, id: NodeId) -> bool {
    let node = &tree.nodes[id];
    // A drawn control is often made of nameless groups that listen for the mouse too.
    let is_bare_part = node.role == Role::Group
        && node.name.is_empty()
        && node.hint().is_empty()
        && tree.ancestors(id).take(3).any(|it| it != id && tree.role(it) == Role::Clickable);
    if is_bare_part {
        return false;
    }
    matches!(node.role.class(), Class::Control | Class::Landmark | Class::Phrase)
        || !node.name.is_empty()
        || (!node.value.is_empty() && node.role != Role::ListItem)
        || node
            .has(ACTIONABLE | Flags::BUSY | Flags::DISABLED | Flags::BY_LABEL | Flags::SCROLLABLE)
}
