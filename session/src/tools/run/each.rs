//! `each`: repeats steps for every record that some words name.

use std::collections::HashSet;

use axsnap::notice::{Notice, brief};
use axsnap::{Pattern, Record, Snapshot, telling_part, text_shows};

use super::step::{pass_on, perform, safe_words};
use super::ticks::Ticks;
use crate::error::{Context, Error, Result};
use crate::export::ExportedStep;
use crate::pager::Pager;
use crate::records::{Current, Done};
use crate::tool::{Each, Outcome, Step};
use crate::tools::navigate;
use crate::visit::{Visit, within};

const DEFAULT_LIMIT: u32 = 50;
/// A list that has no end is given up after so many pages without a record to do.
const MOST_PAGES: usize = 1000;

/// `is_followed` says that a later step may act on what the loop has ticked.
pub(super) async fn run(
    each: &Each,
    steps: &[Step],
    is_followed: bool,
    visit: &mut Visit,
) -> Result<Outcome> {
    let mut state = Loop {
        each,
        steps,
        list: None,
        key: None,
        pager: each.next.as_deref().map(Pager::new),
        done: Done::default(),
        titles: Vec::new(),
        ticks: Ticks::default(),
        is_mentioned: false,
        exported: steps.iter().map(|_| Vec::new()).collect(),
    };
    let outcome = state.run(visit).await;
    visit.it = None;
    if outcome.is_ok() || !state.titles.is_empty() {
        state.export(visit);
    }
    if !state.done.doubtful.is_empty() {
        let titles: Vec<String> = state.done.doubtful.iter().map(|title| brief(title)).collect();
        visit.notify(format!(
            "each left what may be a record that it had done: {}",
            titles.join(", ")
        ));
    }
    if state.titles.is_empty() {
        return outcome.and_then(|()| state.found_none(visit));
    }
    visit.notify(Notice::Done(state.titles));
    outcome?;
    if let lost @ 1.. = state.ticks.lost {
        let doubt = format!(
            "turning the page seems to have cleared {lost} of the ticks, so a bulk action would miss \
            those records; tick and act one page at a time, or act on each record before end"
        );
        match is_followed {
            true => return Err(Error::invalid(doubt)),
            false => visit.notify(doubt),
        }
    }
    Ok(Outcome::acted(&None))
}

struct Loop<'a> {
    each: &'a Each,
    steps: &'a [Step],
    /// The list's target, unless it is the page's main one.
    list: Option<String>,
    /// The place of the part that stands for a title, in a list whose titles repeat.
    key: Option<usize>,
    pager: Option<Pager>,
    done: Done,
    /// Of the records that were done, in order.
    titles: Vec<String>,
    ticks: Ticks,
    /// Whether the words are somewhere in a record that they do not name.
    is_mentioned: bool,
    /// What each step was exported as, the first time that it was not passed over.
    exported: Vec<Vec<ExportedStep>>,
}

/// The list as one page shows it.
struct Listing {
    page: Snapshot,
    all: Vec<Record>,
    named: Vec<Record>,
}

impl Listing {
    /// `list` is the list's ref in the page, which has this visit's refs.
    fn of(page: Snapshot, words: &str, list: &str) -> Result<Self> {
        let words = if words.trim() == "*" { "" } else { words };
        Ok(Self { all: page.records("", list)?, named: page.records(words, list)?, page })
    }

    /// The place of the part that tells the records apart, if their titles mostly repeat.
    fn key(&self) -> Option<usize> {
        let titles: HashSet<&String> = self.all.iter().map(|it| &it.title).collect();
        telling_part(&self.contents()).filter(|_| 2 * titles.len() < self.all.len())
    }

    fn titled_by(mut self, key: Option<usize>) -> Self {
        for record in self.all.iter_mut().chain(&mut self.named) {
            if let Some(part) = key.and_then(|key| record.parts.get(key)) {
                record.title.clone_from(part);
            }
        }
        self
    }

    fn contents(&self) -> Vec<Vec<String>> {
        self.all.iter().map(|record| record.parts.clone()).collect()
    }

    /// Whether the page has a record's text outside the list, as it has that of a last, lone card.
    fn shows_alone(&self, record: &Record) -> bool {
        let text = self.page.visible_text(None).unwrap_or_default();
        self.all.iter().all(|it| it.title != record.title)
            && text_shows(&text, &record.parts.join(" ")).unwrap_or(false)
    }
}

impl Loop<'_> {
    async fn run(&mut self, visit: &mut Visit) -> Result<()> {
        let (words, limit) = (&self.each.words, self.each.limit.unwrap_or(DEFAULT_LIMIT) as usize);
        let mut page = within(visit.limit, visit.follow_and_read()).await?;
        if let Some(target) = &self.each.r#in {
            page = within(visit.limit, visit.section(target)).await?.0;
            self.list = Some(visit.list_target(&page, target));
        }
        let list = visit.list_reference(&page, self.list.as_deref()).await?;
        let listing = Listing::of(visit.shown.track(page), words, &list)?;
        self.key = listing.key();
        let mut listing = listing.titled_by(self.key);
        // The pages that have had nothing to do since the last record, and the records that wait.
        let (mut passed, mut waiting) = (HashSet::new(), Vec::<Record>::new());
        loop {
            let mut pending = self.done.pending(&listing.all, &listing.named);
            if pending.is_empty() {
                pending
                    .extend(waiting.iter().filter(|it| listing.shows_alone(it)).take(1).cloned());
            }
            let (done, count) = (self.titles.len(), pending.len());
            if done + count > limit {
                let more = if done > 0 { " more" } else { "" };
                let found = format!("this page has {count}{more} records named {}", brief(words));
                return Err(Error::invalid(format!(
                    "{found}, and the limit is {limit}; give --limit"
                )));
            }
            if let Some((record, others)) = pending.split_first() {
                let missing = |it: &Record| pending.iter().all(|now| now.title != it.title);
                waiting.retain(missing);
                waiting.extend_from_slice(others);
                listing = self.do_record(record, listing, visit).await?;
                passed.clear();
                continue;
            }
            let mentions = |it: &Record| text_shows(&it.parts.join(" "), words).unwrap_or(false);
            self.is_mentioned |= listing.all.iter().any(mentions);
            let Some(next) = self.turn(&listing, &mut passed, visit).await? else { break };
            listing = next;
        }
        let lost: Vec<String> = waiting.iter().map(|it| brief(&it.title)).collect();
        match lost.is_empty() {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "not done, since the list no longer shows them as {}: {}; the steps must end at the list",
                brief(words),
                lost.join(", ")
            ))),
        }
    }

    /// Having nothing to do is a failure only if the agent is likely to have meant other records.
    fn found_none(&self, visit: &mut Visit) -> Result<Outcome> {
        let words = self.each.words.trim();
        let none = format!("each found no record named {}", brief(words));
        if self.is_mentioned && Pattern::in_query(words, false).is_none() {
            let form = brief(&format!("*{}*", words.trim_matches('*')));
            let start = if self.pager.is_some() { " from the list's first page" } else { "" };
            let remedy = format!("for those that mention it, run each {form}{start}");
            return Err(Error::invalid(format!("{none}; {remedy}")));
        }
        visit.notify(none);
        Ok(Outcome::acted(&None))
    }

    /// Runs the steps for a record, and returns the list as it is afterwards.
    async fn do_record(
        &mut self,
        record: &Record,
        before: Listing,
        visit: &mut Visit,
    ) -> Result<Listing> {
        visit.it = Some(Current::new(record, &before.all, self.list.clone()));
        let title = brief(&record.title);
        visit.progress.send_replace(format!("each, record {}: {title}", self.titles.len() + 1));
        let told = visit.draft.notices.len();
        for (step, exported) in self.steps.iter().zip(&mut self.exported) {
            let failed = format!("{} for {title}", step.words[0]);
            let mark = visit.history.mark();
            let outcome = perform(step, visit).await;
            let lines: Vec<_> = visit.history.since(mark).map(ExportedStep::take_words).collect();
            pass_on(outcome.context(&failed)?, visit).await.context(&failed)?;
            if exported.is_empty() {
                *exported = lines;
            }
        }
        // A control that is named after its record is told once for them all.
        for notice in visit.draft.notices.iter_mut().skip(told) {
            if let Notice::Took { name, .. } = notice
                && !record.title.is_empty()
            {
                *name = name.replace(&record.title, "…");
            }
        }
        self.titles.push(record.title.clone());
        let after = self.back_at_list(&before, visit).await.map_err(Error::after_action)?;
        self.done.add(record, &before.all, &after.all);
        let ticks = |list: &Listing| list.all.iter().map(|it| it.ticks).sum::<usize>();
        if ticks(&after) > ticks(&before) {
            self.ticks.add(&before.page, &after.page);
        }
        Ok(after)
    }

    /// Reads the list, which may have been emptied.
    async fn read(&self, visit: &mut Visit) -> Result<Listing> {
        let page = within(visit.limit, visit.follow_and_read()).await?;
        let list = visit.list_reference(&page, self.list.as_deref()).await;
        let page = visit.shown.track(page);
        let listing = list.and_then(|list| Listing::of(page.clone(), &self.each.words, &list));
        let listing = listing.map(|it| it.titled_by(self.key));
        Ok(listing.unwrap_or(Listing { page, all: Vec::new(), named: Vec::new() }))
    }

    /// Reads the list, and opens its address again if the steps have ended at another path.
    async fn back_at_list(&self, list: &Listing, visit: &mut Visit) -> Result<Listing> {
        let path = |page: &Snapshot| {
            page.url().split('?').next().unwrap_or_default().trim_end_matches('#').to_owned()
        };
        let now = self.read(visit).await?;
        let known = now.all.iter().filter(|it| list.all.iter().any(|old| old.title == it.title));
        if path(&now.page) == path(&list.page) || known.count() > 1 {
            return Ok(now);
        }
        let url = list.page.url();
        within(visit.limit, async { Ok(visit.tab().await?.navigate(url).await?) }).await?;
        let (_, code) = navigate::exported(visit, url, "page");
        visit.record(code.into_iter().fold(ExportedStep::code_only(), ExportedStep::code));
        self.read(visit).await
    }

    /// The next page of the list, unless it has ended or come round to one that was passed.
    async fn turn(
        &mut self,
        listing: &Listing,
        passed: &mut HashSet<Vec<Vec<String>>>,
        visit: &mut Visit,
    ) -> Result<Option<Listing>> {
        let Some(pager) = &mut self.pager else { return Ok(None) };
        passed.insert(listing.contents());
        if passed.len() > MOST_PAGES {
            return Err(Error::invalid(format!("the list has not ended after {MOST_PAGES} pages")));
        }
        let (mut next, mut latest) = (None, None);
        let is_new = |page, list: &str| {
            let listing = Listing::of(page, &self.each.words, list).ok();
            latest = listing.as_ref().map(|it| (it.page.clone(), it.all.clone()));
            next = listing.filter(|it| !it.all.is_empty() && !passed.contains(&it.contents()));
            Ok(next.is_some())
        };
        let last = listing.all.last().map(|record| record.reference.as_str());
        pager.turn(visit, self.list.as_deref(), last, is_new).await?;
        latest.inspect(|(page, records)| self.ticks.check(page, records));
        Ok(next.map(|it| it.titled_by(self.key)))
    }

    /// Exports the loop as it was written. The Playwright test has the code of each record.
    fn export(&mut self, visit: &mut Visit) {
        let start =
            ExportedStep::new("each").word(&self.each.words).option("in", self.list.as_ref());
        let start = start.option("next", self.pager.as_ref().map(Pager::target));
        let mut lines = Vec::new();
        for (step, exported) in self.steps.iter().zip(&mut self.exported) {
            let unrun = safe_words(step).filter(|_| exported.is_empty()).map(ExportedStep::written);
            let mut unrun: Vec<_> = unrun.into_iter().collect();
            unrun.iter_mut().filter(|_| step.is_optional).for_each(ExportedStep::make_optional);
            lines.extend(exported.drain(..).chain(unrun));
        }
        if !lines.is_empty() {
            let all = [start.option("limit", self.each.limit)].into_iter().chain(lines);
            all.chain([ExportedStep::new("end")]).for_each(|step| visit.history.add(step));
        }
    }
}
