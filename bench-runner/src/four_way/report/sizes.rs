//! The size of each page in each arm, beside what was kept of it.

use super::{Section, bar, by_page, cell, signed_percent};
use crate::four_way::reference::{DOM_SNAPSHOT, WHOLE, WITH_URLS};
use crate::four_way::results::{Kept, Kind, Page, Results, View, find};
use crate::four_way::ways::INLINE;
use crate::report::chart::{self, Bar};
use crate::report::{Table, grouped};
use crate::tokens::Size;

const METHOD: &str = "One view of each page as it opens, in o200k tokens. Text kept is the share of \
    the words of the page's innerText that the view holds. Controls kept is the share of the links, \
    buttons, fields and choices in Chromium's raw tree for which it has a ref of that kind. \
    axsnap-whole is the compact format with no budget, and axsnap-urls adds link targets; the other \
    axsnap arms give an outline of a page that passes their budget. Means are over the pages that \
    every arm with a figure could read.";

pub fn section(results: &Results) -> Section {
    let is_way = |arm: &&str| {
        *arm == DOM_SNAPSHOT || results.arms.iter().any(|it| it.id == *arm && it.kind == Kind::Way)
    };
    let (ways, tools): (Vec<&str>, Vec<&str>) = results.arm_ids().into_iter().partition(is_way);
    let peers = peers(results);
    let ours: Vec<&str> = tools.into_iter().filter(|arm| !peers.contains(arm)).collect();
    let per_page = |subject: &str, arms: &[&str]| {
        let title = format!("{subject}: tokens (% of text, % of controls kept)");
        by_page(&title, results, arms, |arm, page| {
            cell(find(&results.views, [Results::VIEW, arm, page]), describe)
        })
    };
    let groups = [("The ways", ways), ("axsnap", ours), ("Peers", peers)];
    let mut details = vec![brief(results)];
    details.extend(groups.map(|(subject, arms)| per_page(subject, &arms)));
    let section = Section::new("Tokens per page", METHOD, vec![summary(results)]);
    Section { charts: vec![headline(results)], details, ..section }
}

fn describe(view: &View) -> String {
    format!("{} {}", grouped(view.size.o200k as f64), shares(view))
}

pub fn shares(view: &View) -> String {
    // Rounded down, so that 100 means all.
    let share = |it: Option<f64>| it.map_or("–".into(), |it| (it * 100.0).floor().to_string());
    format!("({},\u{a0}{})", share(view.kept.text), share(view.kept.controls))
}

/// An arm's typical view. Sizes take the geometric mean, so that no one large page decides them.
struct Typical {
    size: Size,
    bytes4_error: f64,
    /// The cells of [`KEPT_COLUMNS`].
    kept: [String; 3],
}

/// Of the chosen pages, those that were read by every arm that read any of them.
fn common_among(results: &Results, is_chosen: fn(&Page) -> bool) -> Vec<&str> {
    let pages = || results.pages.iter().filter(|page| is_chosen(page)).map(|page| &*page.name);
    let read_some = |arm: &&str| pages().any(|page| results.view(arm, page).is_some());
    let arms: Vec<&str> = results.arm_ids().into_iter().filter(read_some).collect();
    pages()
        .filter(|page| !arms.is_empty() && arms.iter().all(|arm| results.view(arm, page).is_some()))
        .collect()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

fn typical(results: &Results, arm: &str) -> Option<Typical> {
    typical_of(&common_among(results, |_| true), results, arm)
}

fn typical_of(pages: &[&str], results: &Results, arm: &str) -> Option<Typical> {
    let views: Vec<&View> =
        pages.iter().map(|page| results.view(arm, page)).collect::<Option<_>>()?;
    let size = |of: fn(Size) -> usize| {
        let logarithms = views.iter().map(|view| (of(view.size).max(1) as f64).ln());
        mean(logarithms).map(|mean| mean.exp().round() as usize)
    };
    let (bytes, o200k, cl100k) =
        (size(|it| it.bytes)?, size(|it| it.o200k)?, size(|it| it.cl100k)?);
    let kept = |of: fn(Kept) -> Option<f64>| mean(views.iter().filter_map(|view| of(view.kept)));
    let percent = |share: f64| format!("{:.1}%", (share * 1000.0).floor() / 10.0);
    let printed = kept(|it| it.link_targets).map(|it| if it > 0.5 { "yes" } else { "no" }.into());
    let kept = [kept(|it| it.text).map(percent), kept(|it| it.controls).map(percent), printed];
    let bytes4_error = mean(views.iter().map(|view| view.size.bytes4_error()))?;
    let (size, kept) = (Size { bytes, o200k, cl100k }, kept.map(Option::unwrap_or_default));
    Some(Typical { size, bytes4_error, kept })
}

const KEPT_COLUMNS: [&str; 3] = ["Text kept", "Controls kept", "Link targets"];

fn summary(results: &Results) -> Table {
    let pages = common_among(results, |_| true);
    let title = format!("The typical page: geometric mean of {}", pages.len());
    let columns = ["Arm", "o200k", "cl100k", "Bytes", "Bytes/4", "Its error"];
    let mut table = Table::new(&title, columns).and(KEPT_COLUMNS);
    for arm in results.arm_ids() {
        let Some(Typical { size, bytes4_error, kept }) = typical_of(&pages, results, arm) else {
            let failure = results.views.iter().find(|it| it.arm == arm && it.failure.is_some());
            table.row(arm, [cell(failure, describe)]);
            continue;
        };
        let sizes = [size.o200k, size.cl100k, size.bytes, size.bytes4()];
        let cells = sizes.map(|it| grouped(it as f64)).into_iter();
        table.row(arm, cells.chain([signed_percent(bytes4_error)]).chain(kept));
    }
    table
}

/// What the documentation shows: each tool, on archived sites and on the other pages apart.
pub fn brief(results: &Results) -> Table {
    let mut groups = vec![
        ("plain pages", common_among(results, |page| !page.is_archive())),
        ("styled sites", common_among(results, Page::is_archive)),
    ];
    groups.retain(|(_, pages)| !pages.is_empty());
    let columns = groups.iter().flat_map(|(kind, pages)| {
        [format!("{} {kind}", pages.len()), "Text".to_owned(), "Controls".to_owned()]
    });
    let title = "Tokens of the typical page, and the shares kept";
    let mut table = Table::new(title, ["Tool"]).and(columns).and(["Link targets"]);
    for arm in [vec![WHOLE, WITH_URLS, "axsnap-mcp"], peers(results)].concat() {
        let Some(Typical { kept: [.., link_targets], .. }) = typical(results, arm) else {
            continue;
        };
        let cells = groups.iter().flat_map(|(_, pages)| match typical_of(pages, results, arm) {
            Some(Typical { size, kept: [text, controls, _], .. }) => {
                [grouped(size.o200k as f64), text, controls]
            }
            None => ["–"; 3].map(String::from),
        });
        table.row(arm, cells.chain([link_targets]));
    }
    table
}

fn peers(results: &Results) -> Vec<&str> {
    results.arms.iter().filter(|arm| arm.is_peer).map(|arm| arm.id.as_str()).collect()
}

pub fn headline(results: &Results) -> Option<String> {
    // Without peers, the aria text stands in for them.
    let others = Some(peers(results)).filter(|peers| !peers.is_empty()).unwrap_or(vec![INLINE]);
    let bars = [WHOLE, WITH_URLS].into_iter().chain(others).filter_map(|arm| {
        let Typical { size, kept, .. } = typical(results, arm)?;
        let tokens = size.o200k as f64;
        Some(Bar { cells: kept.into(), ..bar(arm, tokens, grouped(tokens)) })
    });
    let count = common_among(results, |_| true).len();
    let subtitle = format!("o200k tokens, geometric mean of {count} pages. Fewer is better.");
    chart::bars(["Tokens for one snapshot of a page", &subtitle], &KEPT_COLUMNS, bars.collect())
}
