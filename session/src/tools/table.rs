//! `table`: a list as data, from one page or from all of them.

use std::time::Duration;

use axsnap::{Added, ListCollector, text_shows};

use crate::error::Result;
use crate::export::ExportedStep;
use crate::pager::Pager;
use crate::reply::Output;
use crate::tool::{Offer, Outcome, Tool, arguments, choice};
use crate::visit::{Visit, within};

/// A page with fewer records is cheap to read after every turn.
const LONG_LIST: usize = 200;
const DEFAULT_LIMIT: u32 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Csv,
    Json,
}

choice!(Syntax {
    "csv" => Csv,
    "json" => Json,
});

arguments! {
    struct Table {
        r#ref: Option<String>,
        /// Add the addresses of each record's links
        urls: bool,
        /// The control that brings more, or scroll
        next: Option<String>,
        /// The most records; 10,000 by default
        limit: Option<u32>,
        /// Keep only the records with these words, or this /regex/
        find: Option<String>,
        r#as: Option<Syntax>,
        /// Write it to this file
        out: Option<String>,
    }
}

impl Tool for Table {
    const NAME: &str = "table";
    const ABOUT: &str = "Give a list or table as CSV or JSON, from all its pages with --next";
    const ANSWERS: bool = true;
    const OFFER: Offer = Offer::Never;

    /// Each page has a time-out of its own.
    fn allowance(&self) -> Duration {
        Duration::MAX
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        self.answer(visit, Some(Syntax::Csv)).await
    }
}

impl Table {
    /// `syntax` is for a call that names none. Without either, the rows are a view.
    pub(super) async fn answer(
        &self,
        visit: &mut Visit,
        syntax: Option<Syntax>,
    ) -> Result<Outcome> {
        let of_file =
            |name: &String| if name.ends_with(".json") { Syntax::Json } else { Syntax::Csv };
        let syntax = self.r#as.or(self.out.as_ref().map(of_file)).or(syntax);
        let path = self
            .out
            .as_deref()
            .map(|name| visit.files.path_for(name, &[".csv", ".json"]))
            .transpose()?;
        let mut table = self.collect(visit).await?;
        if let Some(words) = &self.find {
            let (all, mut kept) = (table.rows.len(), Vec::new());
            for row in table.rows {
                kept.extend(text_shows(&row.join(" ").replace('\n', " "), words)?.then_some(row));
            }
            visit.notify(format!("{} of {all} records match", kept.len()));
            table.rows = kept;
        }
        let (text, extension) = match syntax {
            None => return Ok(Outcome::Answer(Output::View(visit.shown.rows(table)?))),
            Some(Syntax::Csv) => (table.to_csv(), "csv"),
            Some(Syntax::Json) => (serde_json::json!(table).to_string() + "\n", "json"),
        };
        let budget = visit.shown.budget();
        Ok(Outcome::Answer(match visit.files.store_data(&text, extension, path, budget)? {
            Some(path) => Output::Text(format!("{} records: {}", table.rows.len(), path.display())),
            None => Output::Data(text.trim_end_matches('\n').to_owned()),
        }))
    }

    async fn collect(&self, visit: &mut Visit) -> Result<axsnap::Table> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let (time, mut page) = (visit.limit, within(visit.limit, visit.page_to_show()).await?);
        let mut list = self.r#ref.clone();
        if let Some(target) = &self.r#ref {
            page = within(time, visit.section(target)).await?.0;
            list = Some(visit.list_target(&page, target));
        }
        let mut collector = ListCollector::default();
        let first = visit.list_reference(&page, list.as_deref()).await?;
        let mut added = collector.add(&visit.shown.track(page), &first, limit)?;
        if let Some(next) = &self.next {
            let mut pager = Pager::new(next);
            let list = list.as_deref();
            added = follow(&mut pager, visit, list, &mut collector, added, limit).await?;
            let step = ExportedStep::new(Self::NAME).option("ref", list).flag("urls", self.urls);
            visit
                .history
                .add(step.option("next", Some(pager.target())).option("limit", self.limit));
        }
        if let Some(total) = added.total.filter(|&it| it > collector.count() && !added.is_cut) {
            let remedy =
                if self.next.is_none() { "; give --next scroll, or its pager" } else { "" };
            visit.notify(format!(
                "this is {} of the list's {total} rows{remedy}",
                collector.count()
            ));
        }
        if added.is_cut {
            visit.notify(format!(
                "the list is cut at the limit of {limit} records; the step table takes --limit"
            ));
        }
        Ok(collector.finish(self.urls))
    }
}

/// Gathers the rest of a list, of which `added` was the first page. Returns what the last one added.
async fn follow(
    pager: &mut Pager,
    visit: &mut Visit,
    list: Option<&str>,
    collector: &mut ListCollector,
    mut added: Added,
    limit: usize,
) -> Result<Added> {
    // How many turns in a row have only added to the list.
    let mut growing = 0;
    // Whether scrolling within a page brings more rows, once that is known.
    let mut is_windowed = (pager.target() == "scroll").then_some(false);
    while !added.is_cut {
        visit.progress.send_replace(format!("{} records", collector.count()));
        // Reading a growing page after each turn would take quadratic time.
        let has_hurried = growing > 1 && collector.count() >= LONG_LIST;
        if has_hurried {
            pager.hurry(visit, growing / 2).await?;
            growing += growing / 2;
        }
        let last = added.last.clone();
        // A grid may have pages and still draw only some rows of each.
        let may_hide_rows = is_windowed != Some(false) && added.total > Some(collector.count());
        let mut has_more = |page, list: &str| {
            added = collector.add(&page, list, limit)?;
            Ok(added.new > 0)
        };
        if may_hide_rows {
            let turn = Pager::new("scroll").turn(visit, list, last.as_deref(), &mut has_more).await;
            let has_brought = turn.unwrap_or(false);
            is_windowed.get_or_insert(has_brought);
            if has_brought {
                continue;
            }
        }
        match pager.turn(visit, list, last.as_deref(), has_more).await {
            Ok(true) if added.has_kept_all => growing += 1,
            Ok(true) => {
                if has_hurried {
                    visit.notify("the list has dropped rows as it grew, so some may be missing");
                }
                growing = 0;
            }
            Ok(false) if added.has_list => break,
            Ok(false) => {
                visit.notify(
                    "the list may not be whole: no record was recognised on the page that is open now",
                );
                break;
            }
            // What has been gathered is worth having.
            Err(error) => {
                visit.notify(format!("the list is not whole: {}", error.explain()));
                break;
            }
        }
    }
    Ok(added)
}
