//! Ranked search: the few lines that answer a question.

mod clues;
mod excerpt;
mod hit;
mod kinds;
mod literal;
mod pattern;
mod query;
mod question;
mod rank;
mod record;
mod shapes;
mod shows;
mod signals;
mod spellings;
mod values;
mod weights;

pub use hit::Match;
pub use pattern::Pattern;
pub use shows::text_shows;
pub(crate) use shows::visible_text;

use self::excerpt::{Excerpts, Order};
use self::hit::Hit;
use self::query::Query;
use super::{View, ViewKind, budget};
use crate::distill;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::options::FindOptions;
use crate::page::Page;
use crate::text;
use crate::tree::{Class, NodeId, Role};

const DEFAULT_BUDGET: usize = 300;
const SUGGESTIONS: usize = 4;
/// How many matches are shown when what the query is about is not on the page.
const NEAR_MISSES: usize = 3;

pub(crate) fn find(page: &Page, text: &str, options: &FindOptions) -> Result<View> {
    let role = options.role.as_deref().map(role_named).transpose()?;
    let pattern = Pattern::in_query(text, options.regex);
    let wanted = distill::cleaned(if pattern.is_some() { "" } else { text }, false);
    let wanted = wanted.trim();
    let query = Query::new(wanted, page);
    let accepts = |hit: &mut Hit| role.is_none_or(|role| narrow_to_role(page, hit, role, &query));
    let (mut hits, order) = match pattern {
        Some(pattern) => {
            let hits = pattern.hits(page.index())?.into_iter();
            let hits = hits.filter_map(|mut hit| accepts(&mut hit).then_some(hit));
            (hits.collect(), Order::ByPattern)
        }
        None if wanted.is_empty() => (list(page, role)?, Order::ByRole),
        None => (rank::hits(page, wanted, &query, accepts), Order::Ranked),
    };

    let mut excerpts = Excerpts::new(page, &query);
    if hits.is_empty() {
        excerpts.out.text(Role::Notice, &no_match(page, &query, role));
    } else if query.misses_its_point() {
        let missing = query.missing().collect::<Vec<_>>().join(", ");
        let notice = format!("not on the page: {}; nearest matches:", text::shorten(&missing, 60));
        excerpts.out.text(Role::Notice, &notice);
        hits.truncate(NEAR_MISSES);
    }
    excerpts.write_all(hits, order);
    let mut output = options.output(&options.cursor);
    output.max_tokens.get_or_insert(DEFAULT_BUDGET);
    let tree = excerpts.out.finish();
    let budget::Fitted { mut view, nodes } = budget::fit(ViewKind::Find, page, &tree, output)?;
    let is_shown = |id: NodeId| id < nodes.end && tree.end(id) > nodes.start;
    // A budget that holds only the notice has still found something.
    let shown = excerpts
        .written
        .iter()
        .enumerate()
        .filter(|(at, (id, _))| is_shown(*id) || (*at == 0 && nodes.start == 0));
    view.matches = shown.map(|(_, (_, hit))| hit::describe(page, hit)).collect();
    Ok(view)
}

/// Every element of a role, in the order of the page.
fn list(page: &Page, role: Option<Role>) -> Result<Vec<Hit>> {
    let message = "the query is empty; pass words to look for, or a role to list";
    let role = role.ok_or_else(|| Error::new(ErrorKind::InvalidArgument, message))?;
    let index = page.index();
    let of_role = (0..page.tree.nodes.len()).filter(|&id| page.tree.role(id) == role);
    let hit = |id: NodeId| Hit::at(index.unit_of(&page.tree, id), index.flat.span(id..id + 1));
    Ok(of_role.map(hit).collect())
}

pub(crate) fn role_named(name: &str) -> Result<Role> {
    let role = [name.to_owned(), name.to_ascii_lowercase()]
        .map(|name| Role::from_name(name.trim()))
        .into_iter()
        .find(|&role| {
            role != Role::Unknown && !matches!(role.class(), Class::Wrapper | Class::Math)
        });
    role.ok_or_else(|| {
        let shown = text::shorten(name, 40);
        let message = format!(
            "there is no role \"{}\"; use one as snapshots print it, such as button, link, textbox, heading or table",
            shown.escape_debug()
        );
        Error::new(ErrorKind::InvalidArgument, message)
    })
}

/// Whether the hit lies in an element of this role. If only a lesser match does, the hit moves there.
fn narrow_to_role(page: &Page, hit: &mut Hit, role: Role, query: &Query) -> bool {
    let (tree, index) = (&page.tree, page.index());
    let unit = &index.units[hit.unit];
    let is_in_role = |spot: &std::ops::Range<usize>| {
        let id = index.flat.node_at(spot.start).max(unit.node);
        std::iter::once(id).chain(tree.ancestors(id)).any(|outer| tree.role(outer) == role)
    };
    let words = index.words[unit.words.clone()].iter();
    let others = words.filter(|word| query.is_about(word.spelling)).map(|word| word.span());
    // A row or an item stands for its buttons and fields: "Anvil" finds its Remove button.
    let is_owner = tree.is_record(unit.node) && role.is_control() && role != Role::Link;
    let owned = tree.descendants(unit.node).filter(|&id| is_owner && tree.role(id) == role);
    let spot = std::iter::once(hit.spot.clone()).chain(others).find(is_in_role);
    let spot = spot.or_else(|| owned.map(|id| index.flat.span(id..id + 1)).next());
    spot.map(|spot| hit.spot = spot).is_some()
}

fn no_match(page: &Page, query: &Query, role: Option<Role>) -> String {
    let missing: Vec<&str> = query.missing().collect();
    let mut notice = String::from("no match");
    if let Some(role) = role {
        notice.extend([" with the role ", role.word()]);
    }
    let nearest = nearest_words(page.index(), &missing);
    if !nearest.is_empty() {
        notice.extend(["; nearest words: ", &nearest.join(", ")]);
    }
    notice
}

fn nearest_words<'a>(index: &'a Index, missing: &[&str]) -> Vec<&'a str> {
    let mut near: Vec<(f64, &str)> = Vec::new();
    for word in missing.iter().filter(|word| word.len() <= 32).take(SUGGESTIONS) {
        let edits = word.chars().count().div_ceil(2);
        let terms = index.vocabulary().filter(|term| spellings::is_within(edits, word, term));
        near.extend(terms.map(|term| (strsim::jaro_winkler(word, term), term)));
    }
    near.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(other.1)));
    let mut words = Vec::new();
    for (_, term) in near {
        if words.len() < SUGGESTIONS && !words.contains(&term) {
            words.push(term);
        }
    }
    words
}
