//! Tells the records that `each` has done from the others, though the list is drawn anew.
//!
//! A redraw may end a record's ref, an action may change its text, and titles may repeat. So each
//! record that was done claims the one record that is most like it, and the rest are still to do.

use std::collections::{BTreeSet, HashSet};

use axsnap::Record;

/// The record that `it` means.
#[derive(Clone)]
pub(crate) struct Current {
    pub record: Record,
    /// The target of its list, unless that is the page's main one.
    pub list: Option<String>,
    /// The records with its title, itself included, in the order of the list.
    namesakes: Vec<Record>,
}

impl Current {
    pub fn new(record: &Record, all: &[Record], list: Option<String>) -> Self {
        let namesakes = all.iter().filter(|it| it.title == record.title).cloned().collect();
        Self { record: record.clone(), list, namesakes }
    }

    /// A target for it once a redraw has ended its ref, unless that could mean a namesake.
    pub fn target_among(&self, records: &[Record]) -> Option<String> {
        let now: Vec<&Record> = records.iter().filter(|it| it.title == self.record.title).collect();
        let is_in_order = || {
            let mut pairs = self.namesakes.iter().zip(&now).filter(|(old, _)| **old != self.record);
            pairs.all(|(old, new)| old.parts == new.parts)
        };
        match self.namesakes.iter().position(|it| *it == self.record) {
            Some(at) if now.len() == self.namesakes.len() && is_in_order() => {
                Some(now[at].reference.clone())
            }
            // The last card of a list has no likes, and so is no record. Its title still names it.
            _ => (now.is_empty() && self.namesakes.len() <= 1)
                .then(|| axsnap::quote(&self.record.title)),
        }
    }
}

struct DoneRecord {
    /// As it was last seen.
    record: Record,
    /// It left its page: it was deleted, or has moved to another.
    has_left: bool,
    /// The parts of the other records that had its title.
    namesakes: Vec<Vec<String>>,
    /// The titles of the page that it was done on.
    page: HashSet<String>,
}

/// The records that were done.
#[derive(Default)]
pub(crate) struct Done {
    records: Vec<DoneRecord>,
    /// The titles of records that were passed over, since each may be one that was done.
    pub doubtful: BTreeSet<String>,
}

impl Done {
    /// Notes that a record was done, which turned the list `before` into the list `after`.
    pub fn add(&mut self, record: &Record, before: &[Record], after: &[Record]) {
        let page: HashSet<String> = before.iter().map(|it| it.title.clone()).collect();
        let is_namesake = |it: &&Record| it.title == record.title;
        let others = before.iter().filter(is_namesake).filter(|it| *it != record);
        let namesakes: Vec<Vec<String>> = others.map(|it| it.parts.clone()).collect();
        let retitled: Vec<_> =
            before.iter().zip(after).filter(|(old, new)| old.title != new.title).collect();
        // A record that moves up from the next page comes last, so one in another place was renamed.
        let renamed = match retitled[..] {
            [(old, new)]
                if old == record && before.len() == after.len() && before.last() != Some(old) =>
            {
                Some(new)
            }
            _ => None,
        };
        let is_changed = |it: &&Record| before.iter().all(|old| old.parts != it.parts);
        let by_ref = after.iter().find(|it| it.reference == record.reference);
        let has_left =
            is_page(&page, after) && after.iter().filter(is_namesake).count() <= namesakes.len();
        let changed = after.iter().filter(is_namesake).find(is_changed);
        let now = by_ref.or(renamed).or(changed.filter(|_| !has_left && is_page(&page, after)));
        let (record, has_left) = (now.unwrap_or(record).clone(), has_left && now.is_none());
        self.records.push(DoneRecord { record, has_left, namesakes, page });
    }

    /// Those of the `named` records that have not been done. `all` is their whole list.
    pub fn pending(&mut self, all: &[Record], named: &[Record]) -> Vec<Record> {
        let mut unclaimed: Vec<&Record> = all.iter().collect();
        let mut unfound: Vec<&DoneRecord> = self.records.iter().collect();
        let mut claim = |is_like: &dyn Fn(&DoneRecord, &Record) -> bool| {
            let mut claimed = Vec::new();
            unfound.retain(|done| {
                let at = unclaimed
                    .iter()
                    .position(|it| done.record.title == it.title && is_like(done, it));
                claimed.extend(at.map(|at| unclaimed.remove(at)));
                at.is_none()
            });
            claimed
        };
        claim(&|done, it| done.record.reference == it.reference);
        claim(&|done, it| !done.has_left && done.record.parts == it.parts);
        // Its age may have ticked.
        claim(&|done, _| !done.has_left && is_page(&done.page, all));
        // Doing one twice is worse than leaving one, which the reply then names.
        let doubtful = claim(&|done, it| {
            let differing = done.record.parts.iter().zip(&it.parts).filter(|(was, is)| was != is);
            differing.count() <= 1 && !done.namesakes.contains(&it.parts)
        });
        self.doubtful.extend(
            doubtful.into_iter().filter(|it| named.contains(it)).map(|it| it.title.clone()),
        );
        let open: HashSet<&str> = unclaimed.iter().map(|it| it.reference.as_str()).collect();
        named.iter().filter(|it| open.contains(it.reference.as_str())).cloned().collect()
    }
}

/// Whether at least half of the records have one of these titles.
fn is_page(titles: &HashSet<String>, records: &[Record]) -> bool {
    2 * records.iter().filter(|it| titles.contains(&it.title)).count() >= records.len()
}

#[cfg(test)]
mod tests {
    use axsnap::{Record, Snapshot};

    use super::Done;

    /// The rows of a table that has been drawn for the `time`th time, so that its refs are new.
    fn drawn(rows: &[(&str, &str)], time: usize) -> Vec<Record> {
        let row = |(at, (name, state)): (usize, &(&str, &str))| {
            format!(
                "  - row [ref=e{time}{at}]:\n    - cell \"{name}\"\n    - cell \"{}\"\n",
                state.replace(' ', "\"\n    - cell \"")
            )
        };
        let rows: String = rows.iter().enumerate().map(row).collect();
        Snapshot::parse(format!("- table [ref=e1]:\n{rows}")).unwrap().records("", "").unwrap()
    }

    /// The places of the records that are still to do, after the first of `before` was done.
    fn left(before: &[(&str, &str)], after: &[(&str, &str)], later: &[(&str, &str)]) -> Vec<usize> {
        let (mut done, before, later) = (Done::default(), drawn(before, 1), drawn(later, 3));
        done.add(&before[0], &before, &drawn(after, 2));
        let pending = done.pending(&later, &later);
        (0..later.len()).filter(|&at| pending.contains(&later[at])).collect()
    }

    #[test]
    fn a_record_is_done_once_whatever_becomes_of_it() {
        let list = [("Annabel", "1 due"), ("Annabel", "1 due"), ("Robert", "2 due")];
        let sent = [("Annabel", "1 sent"), list[1], list[2]];
        let renamed = [("Annie", "1 due"), list[1], list[2]];
        let moved = [list[1], list[2], sent[0]];
        assert_eq!(left(&list, &list, &list), [1, 2]);
        assert_eq!(left(&list, &list[1..], &list[1..]), [0, 1]);
        assert_eq!(left(&list, &renamed, &renamed), [1, 2]);
        assert_eq!(left(&list, &moved, &moved), [0, 1]);
        assert_eq!(left(&list, &sent, &[("Annabel", "1 old"), list[1], list[2]]), [1, 2]);
    }

    #[test]
    fn a_namesake_on_another_page_is_still_to_do_unless_it_may_be_the_same() {
        let list = [("Annabel", "1 due"), ("Robert", "2 due"), ("Samuel", "6 due")];
        let next = [("Annabel", "3 late"), ("Cecily", "4 due"), ("Duncan", "5 due")];
        assert_eq!(left(&list, &list, &next), [0, 1, 2]);
        let moved = [("Annabel", "1 sent"), next[1], next[2]];
        assert_eq!(left(&list, &list[1..], &moved), [1, 2]);
        // The steps have ended on the list's first page.
        assert_eq!(left(&list, &[next[1], next[2], ("Edward", "7 due")], &list), [1, 2]);
    }
}
