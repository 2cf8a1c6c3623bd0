//! An observer for each tab. They draw refs from one counter, so a ref names one element in all.

use std::collections::HashMap;

use axsnap::{Observer, Snapshot};

#[derive(Default)]
pub(crate) struct Observers {
    /// That of the tab that was read last.
    pub current: Observer,
    tab: Option<String>,
    others: HashMap<String, Observer>,
    /// The ids of the open tabs, in the order of their numbers.
    open: Vec<String>,
}

impl Observers {
    pub fn is_at(&self, tab: &str) -> bool {
        self.tab.as_deref() == Some(tab)
    }

    /// Makes a tab's observer the current one, and says whether that is a return to it.
    pub fn turn_to(&mut self, tab: String, open: Vec<String>) -> bool {
        let mut is_return = false;
        if let Some(left) = self.tab.replace(tab.clone()).filter(|left| *left != tab) {
            let known = self.others.remove(&tab);
            is_return = known.is_some();
            let next = known.unwrap_or_else(|| self.current.sibling());
            self.others.insert(left, std::mem::replace(&mut self.current, next));
        }
        self.others.retain(|tab, _| open.contains(tab));
        self.open = open;
        is_return
    }

    /// The number and page of the other tab that has this ref.
    pub fn home_of(&self, reference: &str) -> Option<(usize, &Snapshot)> {
        (1..).zip(&self.open).find_map(|(number, tab)| {
            let page = self.others.get(tab)?.snapshot()?;
            page.resolve(reference).is_ok().then_some((number, page))
        })
    }
}
