//! Finds lists: neighbouring boxes of like shape, each of which is a record.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::boxes::{Boxes, Contents};
use super::cells;
use super::likeness::{Candidate, Nesting, is_list};
use crate::tree::{Class, Flags, NodeId, Role, Tree, hash_number};

/// A box is compared with at most this many shapes of its earlier siblings.
const MOST_SHAPES: usize = 12;
/// A box with more nodes than this is not searched for a single card's signs.
const LARGEST_LONE: usize = 200;

/// A box whose children are still to be looked at.
#[derive(Clone, Copy, Default)]
struct Setting {
    id: NodeId,
    /// How many boxes around it branch. Records of one template agree in this.
    depth: u16,
    nesting: Nesting,
}

/// What a walk from the root has found.
#[derive(Default)]
struct Findings {
    /// For each template that has made records, the kind of their list.
    templates: HashMap<(u16, u16), u16, RandomState>,
    /// The boxes that are in no list.
    others: Vec<(Candidate, Setting)>,
}

pub(super) fn mark(tree: &mut Tree, boxes: &Boxes) {
    let is_group = groups_of_records(tree, boxes);
    let (mut pending, mut findings) = (vec![Setting::default()], Findings::default());
    let (mut candidates, mut members, mut sorted) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(setting) = pending.pop() {
        candidates.clear();
        gather(tree, boxes, &is_group, setting.id, &mut candidates);
        let has_own_rows = tree.role(setting.id).is_table()
            || matches!(tree.role(setting.id), Role::Row | Role::RowGroup);
        sort_by_shape(&candidates, &mut sorted);
        for shape in sorted.chunk_by(|one, other| one.0 == other.0) {
            members.clear();
            members.extend(shape.iter().map(|&(_, at)| candidates[at]));
            let nesting = if !has_own_rows && is_list(&members, setting.nesting) {
                let before = shape[0].1.checked_sub(1).map(|at| candidates[at]);
                mark_list(tree, boxes, &members, before, setting, &mut findings)
            } else {
                findings.others.extend(members.iter().map(|&member| (member, setting)));
                setting.nesting
            };
            for &Candidate { core, contents, .. } in &members {
                let holds_parts = contents.parts > 1 || tree.nodes[core].has(Flags::HIDDEN);
                if holds_parts && !tree.is_leaf(core) && !boxes[core + 1].is_in_line {
                    let nesting = if tree.role(core) == Role::Row {
                        Nesting::InRegularRecord
                    } else {
                        nesting
                    };
                    pending.push(Setting {
                        id: core,
                        depth: setting.depth.saturating_add(1),
                        nesting,
                    });
                }
            }
        }
    }
    findings.others.sort_by_cached_key(|(member, _)| member.top);
    mark_by_template(tree, boxes, &mut findings);
    mark_lone(tree, boxes, &findings.others);
}

/// Returns the nesting of what lies in the members.
fn mark_list(
    tree: &mut Tree,
    boxes: &Boxes,
    members: &[Candidate],
    before: Option<Candidate>,
    setting: Setting,
    findings: &mut Findings,
) -> Nesting {
    let kind = kind_of(&members[members.len() / 2], setting);
    let header = before.filter(|&it| cells::is_header(tree, boxes, it, members));
    let rows: Vec<Candidate> = header.into_iter().chain(members.iter().copied()).collect();
    cells::keep_empty(tree, boxes, &rows);
    rows.into_iter().for_each(|row| promote(tree, boxes, row, kind));
    let acting = members.iter().filter(|it| it.contents.has_button && it.contents.parts > 1);
    findings.templates.extend(acting.filter_map(|it| Some((it.template()?, kind))));
    let are_equal =
        |three: &[Candidate]| three.iter().all(|it| it.kind != 0 && it.overlap(&three[0]) == 4);
    if setting.nesting == Nesting::InRegularRecord || members.windows(3).any(are_equal) {
        Nesting::InRegularRecord
    } else {
        Nesting::InRecord
    }
}

/// What a record's template has made is a record wherever it stands: the only card of a column, or
/// the only reply to a comment. A box within another of its template shows that it is such a one.
fn mark_by_template(tree: &mut Tree, boxes: &Boxes, findings: &mut Findings) {
    let has_words = |tree: &Tree, nodes: std::ops::Range<NodeId>| {
        nodes
            .rev()
            .take(LARGEST_LONE)
            .any(|id| tree.role(id) == Role::Text && boxes[id].wordings > 0)
    };
    let mut latest = HashMap::<(u16, u16), NodeId, RandomState>::default();
    for (member, setting) in
        findings.others.iter().filter(|(it, _)| it.contents.has_button && it.contents.wordings > 1)
    {
        for member in with_inner_boxes(tree, boxes, *member) {
            let Some(template) = member.template() else { continue };
            let outer =
                latest.insert(template, member.top).filter(|&outer| member.top < tree.end(outer));
            if outer.is_some_and(|outer| has_words(tree, outer..member.top)) {
                findings.templates.entry(template).or_insert(kind_of(&member, *setting));
            }
        }
    }
    if findings.templates.is_empty() {
        return;
    }
    for (member, _) in &findings.others {
        let known = with_inner_boxes(tree, boxes, *member)
            .find_map(|it| Some((it, *findings.templates.get(&it.template()?)?)));
        let Some((member, kind)) = known else { continue };
        // A card's own header may have the card's class, and starts with the same words.
        let outer = tree
            .ancestors(member.top)
            .take(MOST_SHAPES)
            .find(|&it| tree.nodes[it].has(Flags::RECORD));
        if outer.is_none_or(|outer| has_words(tree, outer..member.top)) && member.is_small() {
            promote(tree, boxes, member, kind);
        }
    }
}

/// The member and the boxes that it only wraps: the only card of a list is one with the list's box.
fn with_inner_boxes<'a>(
    tree: &'a Tree,
    boxes: &'a Boxes,
    member: Candidate,
) -> impl Iterator<Item = Candidate> + 'a {
    let inner = move |top: NodeId| Candidate { top, kind: tree.nodes[top].look.kind, ..member };
    boxes.chain(tree, member.top).take(MOST_SHAPES).map(inner)
}

/// A search may leave one card in its list. That is a small box, alone in another.
fn mark_lone(tree: &mut Tree, boxes: &Boxes, others: &[(Candidate, Setting)]) {
    let mut done_until = 0;
    for &(member, setting) in
        others.iter().filter(|(_, setting)| setting.nesting == Nesting::Outside)
    {
        // A record's parts keep their own kinds, by which it is compared with other records.
        let is_record = |id: NodeId| tree.nodes[id].has(Flags::RECORD);
        let is_free = || !tree.ancestors(member.top).take(MOST_SHAPES).any(is_record);
        if member.contents.parts == 1 && member.kind != 0 && is_free() {
            note_template(tree, member, kind_of(&member, setting));
        }
        if member.top < done_until || setting.depth == 0 || !may_be_lone_card(tree, boxes, member) {
            continue;
        }
        if member.contents.has_button {
            done_until = tree.end(member.top);
            // No other list has this kind, but by chance.
            promote(tree, boxes, member, member.top as u16);
        } else if member.contents.controls == 0 {
            tree.subtree(member.top).for_each(|id| tree.nodes[id].flags |= Flags::APART);
        }
    }
}

fn may_be_lone_card(tree: &Tree, boxes: &Boxes, member: Candidate) -> bool {
    let Contents { wordings, has_heading, has_region, .. } = member.contents;
    let is_other_thing = |id: NodeId| {
        let is_record = tree.is_record(id) && boxes[id].controls > 0 && boxes[id].wordings > 0;
        is_record
            || tree.role(id).takes_text()
            || tree.role(id).class() == Class::Landmark
            || tree.nodes[id].has(Flags::MESSAGE)
    };
    let is_layer = |id: NodeId| tree.role(id).is_dialog() || tree.role(id).is_message();
    (member.top != member.core
        && member.is_very_small()
        && wordings > 1
        && !has_heading
        && !has_region)
        && tree.descendants(member.top).len() <= LARGEST_LONE
        && boxes.chain(tree, member.top).all(|id| tree.role(id).class() == Class::Wrapper)
        && !tree.descendants(member.top).any(is_other_thing)
        && !tree.ancestors(member.top).take(MOST_SHAPES).any(is_layer)
}

/// A box of one line is no record, but a table lists it with the others of its template.
fn note_template(tree: &mut Tree, member: Candidate, kind: u16) {
    let is_read = |&id: &NodeId| {
        tree.role(id) == Role::Link
            || tree.role(id) == Role::Text && !tree.name(id).trim().is_empty()
    };
    if let Some(first) = tree.subtree(member.top).find(is_read) {
        tree.nodes[first].look.kind = kind;
    }
}

fn candidate(tree: &Tree, boxes: &Boxes, top: NodeId) -> Candidate {
    Candidate {
        top,
        core: boxes.core(tree, top),
        contents: boxes[top],
        kind: tree.nodes[top].look.kind,
    }
}

/// A box's children, with the cards of a row of cards in the place of that row.
fn gather(tree: &Tree, boxes: &Boxes, is_group: &[bool], parent: NodeId, out: &mut Vec<Candidate>) {
    let mut id = parent + 1;
    let (mut end, mut outer_ends) = (tree.end(parent), Vec::new());
    loop {
        if id >= end {
            let Some(outer) = outer_ends.pop() else { return };
            end = outer;
        } else if !boxes[id].is_inline && (boxes[id].parts > 0 || boxes[id].branches > 0) {
            let found = candidate(tree, boxes, id);
            if is_group[found.core] {
                outer_ends.push(std::mem::replace(&mut end, tree.end(id)));
                id = found.core + 1;
            } else {
                out.push(found);
                id = tree.end(id);
            }
        } else {
            id = tree.end(id);
        }
    }
}

/// The boxes that hold nothing but cards of one template, and so are no cards themselves.
fn groups_of_records(tree: &Tree, boxes: &Boxes) -> Vec<bool> {
    let is_card = |id: NodeId| {
        let Contents { parts, wordings, controls, has_heading, .. } = boxes[id];
        wordings > 0 && parts > 1 && (parts > 2 || controls > 0 || has_heading)
    };
    let is_group = |id: NodeId| {
        if boxes[id].branches < 2 || boxes[id].parts < 4 || tree.role(id).class() != Class::Wrapper
        {
            return false;
        }
        let mut branches = boxes.branches(tree, id);
        let Some(first) = branches.next().filter(|&first| is_card(first)) else { return false };
        let first = candidate(tree, boxes, first);
        branches.all(|other| {
            let other = candidate(tree, boxes, other);
            is_card(other.top) && other.kind == first.kind && other.overlap(&first) >= 3
        })
    };
    (0..tree.nodes.len()).map(is_group).collect()
}

/// Each candidate's shape and index, by shape. A shape is the index of its first candidate.
fn sort_by_shape(candidates: &[Candidate], sorted: &mut Vec<(usize, usize)>) {
    // The first and the latest candidate of each shape.
    let mut shapes: Vec<[usize; 2]> = Vec::new();
    sorted.clear();
    for (at, candidate) in candidates.iter().enumerate() {
        let fits =
            |shape: &&mut [usize; 2]| shape.iter().any(|&it| candidates[it].is_like(candidate));
        let first = if let Some(shape) = shapes.iter_mut().rev().take(MOST_SHAPES).find(fits) {
            shape[1] = at;
            shape[0]
        } else {
            shapes.extend(
                (candidate.contents.parts > 1 || candidate.template().is_some())
                    .then_some([at, at]),
            );
            at
        };
        sorted.push((first, at));
    }
    sorted.sort_unstable();
}

/// Equal for the lists that one template makes in several places, such as under several headings.
fn kind_of(member: &Candidate, setting: Setting) -> u16 {
    let Contents { features, opening, .. } = member.contents;
    let shape =
        if member.kind == 0 { features } else { hash_number(member.kind.into(), opening.into()) };
    (hash_number(shape, setting.depth.into()) >> 48) as u16
}

/// Marks one of the boxes that wrap the member: one with a role, or else the outermost.
fn promote(tree: &mut Tree, boxes: &Boxes, member: Candidate, kind: u16) {
    let has_role = |&id: &NodeId| match tree.role(id).class() {
        Class::Control => !tree.role(id).is_field(),
        _ => matches!(
            tree.role(id),
            Role::ListItem | Role::Article | Role::Group | Role::Figure | Role::Region | Role::Form
        ),
    };
    let is_plain =
        |&id: &NodeId| tree.role(id).class() == Class::Wrapper || tree.role(id) == Role::Paragraph;
    let chain = boxes.chain(tree, member.top);
    let is_other_thing = |id: NodeId| {
        !has_role(&id)
            && !is_plain(&id)
            && tree.role(id).class() != Class::Phrase
            && tree.role(id) != Role::Heading
    };
    let chosen = chain.clone().find(has_role).or_else(|| chain.clone().find(is_plain));
    let Some(id) =
        chosen.filter(|_| member.contents.wordings > 0 && !chain.clone().any(is_other_thing))
    else {
        return;
    };
    let is_plain = is_plain(&id);
    drop(chain);
    let node = &mut tree.nodes[id];
    if is_plain {
        node.role = Role::Record;
    }
    node.flags |= Flags::RECORD;
    node.look.kind = kind;
    // Elsewhere a layout table's cells run on in a line.
    let cells = tree.children(member.core).filter(|&it| tree.role(it) == Role::LayoutCell);
    for cell in cells.collect::<Vec<_>>() {
        tree.nodes[cell].role = Role::Section;
    }
}
