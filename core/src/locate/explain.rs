//! Says why a target names no one element, with what the next call needs.

use std::collections::HashSet;

use super::choice::{self, Hit};
use super::grammar;
use super::names::{Kind, Name, Source};
use super::purpose::Purpose;
use super::records::distinct_title;
use super::search::{Reach, Search};
use super::words::Fit;
use crate::error::{Error, ErrorKind};
use crate::format::quote;
use crate::page::Page;
use crate::text::{self, letters};
use crate::tree::{Flags, NodeId, Role, Tree};

/// So many are all listed. Of more, a few examples show how to say which is meant.
const MOST_LISTED: usize = 10;
const EXAMPLES: usize = 4;
/// How many nodes before a control are searched for text that tells it from its twins.
const NEARBY: usize = 6;
const LONGEST_NAME: usize = 60;
const LONGEST_CONTEXT: usize = 48;
/// Names that are less alike than this, from 0 to 1, are not offered.
const LEAST_LIKENESS: f64 = 0.5;

pub(super) fn several_fit(page: &Page, target: &str, hits: &[Hit]) -> Error {
    let listed = if hits.len() <= MOST_LISTED { hits.len() } else { EXAMPLES };
    let (target, count) = (shown(target), hits.len());
    let mut message =
        format!("{target} fits {count} elements; give a ref, or add: in \"its text\"");
    for hit in &hits[..listed] {
        message.extend(["\n", &describe(page, hit.id)]);
    }
    if listed < count {
        message += &format!("\nand {} more", count - listed);
    }
    let refs = hits[..listed].iter().filter_map(|hit| page.tree.number(hit.id));
    Error::new(ErrorKind::AmbiguousTarget, message).showing(refs)
}

pub(super) fn none_fits(search: &Search, target: &str) -> Error {
    let reason = behind_dialog(search, target)
        .or_else(|| not_opened(search, target))
        .or_else(|| option_of_select(search, target))
        .or_else(|| not_in_scope(search, target))
        .unwrap_or_else(|| nearest_elements(search, target));
    Error::new(ErrorKind::TargetNotFound, format!("nothing fits {}{reason}", shown(target)))
}

fn shown(target: &str) -> String {
    let quoted = quote(&text::shorten(target, 2 * LONGEST_NAME));
    // Escaped quotes would be copied into the next call.
    if target.contains('"') { quoted[1..quoted.len() - 1].replace("\\\"", "\"") } else { quoted }
}

fn behind_dialog(search: &Search, target: &str) -> Option<String> {
    let dialog = head(&search.page.tree, search.modal?);
    let behind = search.run_within(target, Reach::Page).ok()?.best;
    let behind = head(&search.page.tree, behind.first()?.id);
    let (controls, _) = offers(search, |_| true);
    Some(format!(" in the open {dialog}; {behind} is behind it. It has:{controls}"))
}

fn not_opened(search: &Search, target: &str) -> Option<String> {
    let tree = &search.page.tree;
    let id = search.run_within(target, Reach::Undrawn).ok()?.best.first()?.id;
    let fold = tree.ancestors(id).find(|&outer| tree.nodes[outer].has(Flags::UNDRAWN))?;
    let before = (1..fold).rev().take(8 * MOST_LISTED).filter(|&it| !tree.is_hidden(it));
    let openers: Vec<NodeId> =
        match before.clone().take(2).find(|&it| tree.nodes[it].has(Flags::COLLAPSED)) {
            Some(opener) => vec![opener],
            None => before
                .filter(|&it| tree.role(it) == Role::Tab && !tree.nodes[it].has(Flags::SELECTED))
                .take(MOST_LISTED)
                .collect(),
        };
    let lines: String = openers.iter().rev().map(|&it| format!("\n{}", head(tree, it))).collect();
    let remedy = if lines.is_empty() { "" } else { ". First click:" };
    Some(format!(" in sight; {} is in a part that is closed{remedy}{lines}", head(tree, id)))
}

fn option_of_select(search: &Search, target: &str) -> Option<String> {
    let tree = &search.page.tree;
    let wanted = grammar::phrases(grammar::splits(target).last()?[0]).pop()?.name;
    let option = (0..tree.nodes.len()).find(|&id| {
        tree.nodes[id].has(Flags::BY_LABEL) && text::says_the_same(tree.name(id), &wanted)
    })?;
    let select = tree.ancestors(option).find(|&id| tree.is_select(id))?;
    Some(format!("; it is an option, so fill {} with it", head(tree, select)))
}

fn not_in_scope(search: &Search, target: &str) -> Option<String> {
    let exists = |subject: &str| search.run(subject).is_ok_and(|it| !it.best.is_empty());
    let splits = grammar::splits(target);
    let mut scoped = splits.iter().filter(|pieces| pieces.len() > 1);
    let in_known_scope = scoped.clone().find_map(|pieces| {
        let regions = search.regions(pieces[1]).ok()?.into_iter().next()?;
        let regions = &regions[..regions.len().min(MOST_LISTED)];
        let is_inside = |id: NodeId| regions.iter().any(|region| region.nodes.contains(&id));
        let (offers, _) = offers(search, is_inside);
        (!offers.is_empty()).then(|| format!("; {} has:{offers}", shown(pieces[1])))
    });
    in_known_scope.or_else(|| {
        let pieces = scoped.find(|pieces| exists(pieces[0]))?;
        let (subject, scope) = (shown(pieces[0]), shown(pieces[1]));
        let mentioned = search.run(&format!("{} in *{}*", pieces[0], pieces[1]));
        let mentioned = mentioned.map(|it| it.best).unwrap_or_default();
        if !mentioned.is_empty() {
            let line = |hit: &Hit| format!("\n{}", describe(search.page, hit.id));
            let lines: String = mentioned.iter().take(MOST_LISTED).map(line).collect();
            return Some(format!("; {scope} names no record. In those that mention it:{lines}"));
        }
        let tree = &search.page.tree;
        let is_part = |name: &Name| tree.is_leaf(name.id) || !tree.is_record(name.id);
        let near = nearest(search, pieces[1], |name| name.source == Source::Own && is_part(name));
        let near: Vec<String> = near.iter().map(|name| short(&name.text, LONGEST_NAME)).collect();
        let hint = if near.is_empty() { "" } else { "; nearest: " };
        Some(format!("; there is {subject}, but not in {scope}{hint}{}", near.join(", ")))
    })
}

fn nearest_elements(search: &Search, target: &str) -> String {
    let tree = &search.page.tree;
    let subject = grammar::splits(target).last().map_or(target, |pieces| pieces[0]);
    let is_wanted = |name: &Name| match Kind::of(tree, name.id) {
        Kind::Item => false,
        _ if tree.is_record(name.id) && !tree.is_leaf(name.id) => false,
        Kind::Text | Kind::Heading | Kind::Container => search.purpose != Purpose::Fill,
        _ => {
            matches!(name.source, Source::Own | Source::Placeholder | Source::Description)
                || tree.name(name.id).is_empty()
        }
    };
    let mut near = nearest(search, target, is_wanted);
    if near.is_empty() {
        near = nearest(search, subject, is_wanted);
    }
    let lines: String = near.iter().map(|name| format!("\n{}", brief(search, name.id))).collect();
    match offers(search, |_| true) {
        _ if !near.is_empty() => format!("; nearest:{lines}{}", closed_menus(search)),
        (offers, _) if offers.is_empty() => "; the page has no such controls".to_owned(),
        (offers, 0) => format!("; the page has:{offers}"),
        (offers, _) => format!("; the page has:{offers}{}", closed_menus(search)),
    }
}

/// A menu's items are often not in the page until it opens, so a missing command may be one.
fn closed_menus(search: &Search) -> String {
    let tree = &search.page.tree;
    let is_closed = |&id: &NodeId| {
        Kind::of(tree, id) == Kind::Opener
            && tree.nodes[id].has(Flags::COLLAPSED | Flags::HAS_POPUP)
            && !tree.nodes[id].has(Flags::EXPANDED)
            && search.is_within(id, Reach::Dialog)
            && !tree.is_hidden(id)
            && !is_aside(tree, id)
            && tree.record_around(id).is_none()
    };
    let menus = (1..tree.nodes.len()).filter(|_| search.purpose == Purpose::Click);
    let lines: String =
        menus.filter(is_closed).take(EXAMPLES).map(|id| format!("\n{}", head(tree, id))).collect();
    if lines.is_empty() { lines } else { format!("\nor it is in a closed menu:{lines}") }
}

/// Whether the node lies in the site's header, menus or footer.
fn is_aside(tree: &Tree, id: NodeId) -> bool {
    let is_frame =
        |it: NodeId| matches!(tree.role(it), Role::Banner | Role::Navigation | Role::ContentInfo);
    tree.ancestors(id).any(is_frame)
}

/// The first few controls that suit the purpose, a line each, and how many more there are.
fn offers(search: &Search, is_inside: impl Fn(NodeId) -> bool) -> (String, usize) {
    let tree = &search.page.tree;
    let suits = |id: NodeId| match Kind::of(tree, id) {
        Kind::Field | Kind::Toggle => true,
        kind => kind.is_control() && search.purpose != Purpose::Fill,
    };
    let mut controls: Vec<NodeId> = (1..tree.nodes.len())
        .filter(|&id| tree.nodes[id].ref_number != 0 && suits(id) && is_inside(id))
        .filter(|&id| search.is_within(id, Reach::Dialog) && !tree.is_hidden(id))
        .collect();
    // The page's own buttons come before its menus and links, and each name once.
    controls.sort_by_cached_key(|&id| (is_aside(tree, id), tree.role(id) == Role::Link));
    let mut names = HashSet::new();
    let mut controls =
        controls.into_iter().filter(|&id| tree.name(id).is_empty() || names.insert(tree.name(id)));
    let listed = controls.by_ref().take(MOST_LISTED);
    let lines: String = listed.map(|id| format!("\n{}", brief(search, id))).collect();
    match controls.count() {
        0 => (lines, 0),
        more => (format!("{lines}\nand {more} more"), more),
    }
}

/// The names most like a piece of a target: by their spelling, or by the words they share.
fn nearest<'a>(
    search: &'a Search,
    piece: &str,
    is_wanted: impl Fn(&Name) -> bool,
) -> Vec<&'a Name<'a>> {
    let tree = &search.page.tree;
    let phrases = grammar::phrases(text::prefix(piece, 2 * LONGEST_NAME));
    let spellings: Vec<String> = phrases.iter().map(|phrase| letters(&phrase.name)).collect();
    let words = phrases.last().map_or("", |phrase| &phrase.name).split(' ').map(letters);
    let words: Vec<String> = words.filter(|word| word.len() > 2).collect();
    let likeness = |name: &Name| {
        let near_in_length = |it: &&String| it.len().abs_diff(name.letters.len()) <= it.len();
        let spelled = spellings.iter().filter(near_in_length);
        let spelled = spelled.map(|it| strsim::normalized_levenshtein(it, &name.letters));
        let shared = words.iter().filter(|&word| name.letters.contains(word)).map(String::len);
        let shorter = words.iter().map(String::len).sum::<usize>().min(name.letters.len());
        spelled.fold(0.8 * shared.sum::<usize>() as f64 / shorter.max(1) as f64, f64::max)
    };
    let mut near: Vec<(f64, &Name)> = (search.names.iter())
        .filter(|name| (1..=2 * LONGEST_NAME).contains(&name.letters.len()) && is_wanted(name))
        .filter(|name| search.is_within(name.id, Reach::Dialog))
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .collect();
    let rank = |name: &Name| choice::rank(search.purpose, Kind::of(tree, name.id), Fit::Exact);
    near.sort_by(|one, other| other.0.total_cmp(&one.0).then(rank(one.1).cmp(&rank(other.1))));
    let least = near.first().map_or(0.0, |(likeness, _)| likeness - 0.2);
    near.retain(|(likeness, _)| *likeness >= least);
    let (mut texts, mut ids) = (HashSet::new(), HashSet::new());
    let near = near.into_iter().map(|(_, name)| name);
    near.filter(|name| texts.insert(&name.letters) && ids.insert(name.id))
        .take(MOST_LISTED)
        .collect()
}

fn short(text: &str, bytes: usize) -> String {
    quote(&text::shorten(text, bytes))
}

/// `button "Save" (e4)`.
pub(crate) fn head(tree: &Tree, id: NodeId) -> String {
    let mut head = tree.nodes[id].role_word().to_owned();
    let label = tree.label(id, LONGEST_NAME);
    if !label.is_empty() {
        head.extend([" ", &quote(&label)]);
    } else if !tree.nodes[id].hint().is_empty() {
        head.extend([" ", &quote(tree.nodes[id].hint()), "?"]);
    }
    if let Some(reference) = tree.reference(id) {
        head.extend([" (", &reference, ")"]);
    }
    head
}

/// The head, with what else a nameless element is called.
fn brief(search: &Search, id: NodeId) -> String {
    let tree = &search.page.tree;
    let first = search.names.partition_point(|name| name.id < id);
    let mut names = search.names[first..].iter().take_while(|name| name.id == id);
    match names.find(|name| name.source != Source::Value) {
        Some(name) if name.source != Source::Own && tree.nodes[id].hint().is_empty() => {
            format!("{} for {}", head(tree, id), short(&name.text, LONGEST_NAME))
        }
        _ => head(tree, id),
    }
}

/// The element, and the row or place that tells it from others of its name.
pub(crate) fn describe(page: &Page, id: NodeId) -> String {
    let tree = &page.tree;
    let mut line = head(tree, id);
    let record = tree.record_around(id);
    let titled = record.filter(|&record| tree.title(record).is_some_and(|title| title.node != id));
    let title = titled.and_then(|record| distinct_title(tree, record, LONGEST_CONTEXT));
    let says_more = |&outer: &NodeId| {
        (Some(outer) == record || tree.is_line(outer) && !tree.role(outer).is_cell())
            && tree.descendants(outer).any(|it| it != id && !tree.name(it).is_empty())
    };
    let holder = tree.ancestors(id).filter(|&outer| outer != 0).find(says_more);
    if let Some(title) = &title {
        line.extend([" in ", &short(title, 2 * LONGEST_CONTEXT)]);
    } else if let Some(holder) = holder {
        let before = tree.words(holder + 1..id, LONGEST_CONTEXT);
        let after = tree.words(tree.end(id)..tree.end(holder), LONGEST_CONTEXT);
        line.extend([" in ", &short(format!("{before} {after}").trim(), LONGEST_CONTEXT)]);
    } else if page.place(id) != 0 {
        let place = page.place(id);
        line += " in ";
        match tree.label(place, LONGEST_CONTEXT) {
            label if label.is_empty() => line += tree.nodes[place].role_word(),
            label => line += &quote(&label),
        }
    }
    if holder.is_none() {
        let is_wording = |&it: &NodeId| {
            matches!(tree.role(it), Role::Text | Role::Link) && !tree.name(it).trim().is_empty()
        };
        let before = (page.place(id)..id).rev().take(NEARBY).find(is_wording);
        let before = before.filter(|&it| tree.role(tree.parent(it)) != Role::Heading);
        if let Some(before) = before {
            line.extend([" after ", &short(tree.name(before), LONGEST_CONTEXT)]);
        }
    }
    if tree.nodes[id].ref_number == 0 {
        let outer = tree.ancestors(id).find_map(|outer| tree.reference(outer));
        line.extend([" (", &outer.unwrap_or_default(), ")"]);
    }
    if tree.role(id) == Role::Link && record.is_none() && tree.leads_somewhere(id) {
        let path = tree.url(id).splitn(4, '/').last().unwrap_or_default();
        line.extend([" to ", &short(&format!("/{path}"), LONGEST_CONTEXT)]);
    }
    line
}
