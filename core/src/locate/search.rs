//! Tries the readings of a target in turn. The first that fits anything decides.

use std::collections::HashSet;

use super::choice::{self, Hit, Purpose};
use super::grammar::{self, Phrase};
use super::names::{self, Fit, Kind, Name, Source, Wanted};
use super::scope::{self, Region};
use crate::error::Result;
use crate::page::Page;
use crate::refs::{self, Target};
use crate::tree::{Flags, NodeId, Role};

pub(super) struct Search<'a> {
    pub page: &'a Page,
    pub purpose: Purpose,
    pub names: Vec<Name<'a>>,
    /// The modal dialog on top.
    pub modal: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// The elements that fit equally well.
    pub best: Vec<Hit>,
    /// The name in the reading that decided.
    pub name: String,
    pub is_by_ref: bool,
}

/// Where elements are looked for while a modal dialog is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Dialog,
    /// A dialog's own lists and menus are often put at the end of the page.
    PopUps,
    Page,
}

impl<'a> Search<'a> {
    pub fn new(page: &'a Page, purpose: Purpose) -> Self {
        let tree = &page.tree;
        let modal = tree.children(0).next().filter(|&first| {
            tree.role(first).is_dialog()
                && tree.nodes[first].has(Flags::MODAL)
                && !tree.nodes[first].has(Flags::HIDDEN)
                && !tree.is_leaf(first)
        });
        Self { page, purpose, names: names::names(tree), modal }
    }

    pub fn run(&self, target: &str) -> Result<Outcome> {
        let outcome = self.run_within(target, Reach::Dialog)?;
        if outcome.best.is_empty() && self.modal.is_some() {
            return self.run_within(target, Reach::PopUps);
        }
        Ok(outcome)
    }

    pub fn run_within(&self, target: &str, reach: Reach) -> Result<Outcome> {
        if let Some((rest, reference)) = grammar::with_ref(target) {
            let Target::Node(id) = self.page.look_up(reference)? else {
                return Ok(Outcome::default());
            };
            let hits = grammar::phrases(rest).into_iter().flat_map(|phrase| self.hits(&phrase));
            let best = hits.filter(|hit| hit.id == id).take(1).collect();
            return Ok(Outcome { best, name: rest.to_owned(), is_by_ref: true });
        }
        let outcome = self.read(target, reach)?;
        match grammar::with_position(target).filter(|_| outcome.best.is_empty()) {
            Some((rest, position)) => {
                let all = self.read(rest, reach)?;
                Ok(Outcome {
                    best: all.best.get(position - 1).copied().into_iter().collect(),
                    ..all
                })
            }
            None => Ok(outcome),
        }
    }

    fn read(&self, target: &str, reach: Reach) -> Result<Outcome> {
        // Words within some prose are the last resort: "press the button Save" is not the button.
        let mut last_resort = None;
        for pieces in grammar::splits(target) {
            let mut outcomes = Vec::new();
            for phrase in grammar::phrases(pieces[0]) {
                let mut hits = self.hits(&phrase);
                hits.retain(|hit| self.is_within(hit.id, reach));
                for scope in &pieces[1..] {
                    hits = self.narrow(hits, scope)?;
                }
                let best = choice::best(&self.page.tree, self.purpose, hits);
                let Some(&first) = best.first() else { continue };
                let is_whole = first.fit <= Fit::Trimmed;
                let doubt = match phrase.roles {
                    None if is_whole && first.kind.is_control() => 0,
                    Some(_) if is_whole && phrase.name.is_empty() => 1,
                    None if is_whole => 2,
                    Some(_) if first.fit < Fit::Words => 3,
                    None if first.kind.is_control() => 4,
                    Some(_) => 5,
                    None => 6,
                };
                outcomes.push((doubt, Outcome { best, name: phrase.name, is_by_ref: false }));
            }
            match outcomes.into_iter().min_by_key(|(doubt, _)| *doubt) {
                Some((6, outcome)) => last_resort = last_resort.or(Some(outcome)),
                Some((_, outcome)) => return Ok(outcome),
                None => {}
            }
        }
        Ok(last_resort.unwrap_or_default())
    }

    pub fn is_within(&self, id: NodeId, reach: Reach) -> bool {
        let tree = &self.page.tree;
        let is_pop_up = |it: NodeId| {
            tree.role(it).is_dialog() || matches!(tree.role(it), Role::Menu | Role::Listbox)
        };
        match (self.modal, reach) {
            (None, _) | (_, Reach::Page) => true,
            (Some(modal), Reach::Dialog) => tree.subtree(modal).contains(&id),
            (Some(_), Reach::PopUps) => tree.ancestors(id).any(is_pop_up),
        }
    }

    /// Each element that the phrase fits, once, in the order of the nodes.
    pub fn hits(&self, phrase: &Phrase) -> Vec<Hit> {
        let wanted = Wanted::new(&phrase.name);
        self.hits_by(phrase, |name| wanted.fit_element(&self.page.tree, name))
    }

    fn hits_by(&self, phrase: &Phrase, fit: impl Fn(&Name) -> Option<Fit>) -> Vec<Hit> {
        let tree = &self.page.tree;
        let letters = names::letters(&phrase.name);
        let hit = |id: NodeId, fit: Fit, leads: bool| {
            let kind = Kind::of(tree, id);
            let rank = match &phrase.roles {
                Some(roles) => 2 * fit as u8 + roles.distance(tree.role(id))?,
                None => choice::rank(self.purpose, kind, fit),
            };
            Some(Hit { id, kind, fit, rank, leads })
        };
        if phrase.name.is_empty() {
            let all = (1..tree.nodes.len()).filter(|&id| !tree.nodes[id].has(Flags::BY_LABEL));
            let all = all.filter(|_| phrase.roles.is_some());
            return all.filter_map(|id| hit(id, Fit::Exact, false)).collect();
        }
        let mut hits: Vec<Hit> = (self.names.iter())
            .filter_map(|name| {
                let fit = fit(name)?;
                let leads = name.source == Source::Own && name.letters.starts_with(&letters);
                // `row "Alice"` and `form "Email"` are called by what they hold.
                let holder = || {
                    let is_loose = !matches!(name.source, Source::Beside | Source::Apart);
                    let mut outer = tree.ancestors(name.id).filter(|&id| is_loose && id != 0);
                    outer.find_map(|id| hit(id, fit.max(Fit::Apart), false))
                };
                hit(name.id, fit, leads).or_else(holder)
            })
            .collect();
        hits.sort_by_key(|hit| (hit.id, hit.rank));
        hits.dedup_by_key(|hit| hit.id);
        hits
    }

    /// The hits that lie in a scope.
    pub fn narrow(&self, hits: Vec<Hit>, scope: &str) -> Result<Vec<Hit>> {
        if hits.is_empty() {
            return Ok(hits);
        }
        let mut narrowed =
            self.regions(scope)?.into_iter().map(|it| scope::narrow(&self.page.tree, &hits, it));
        Ok(narrowed.find(|hits| !hits.is_empty()).unwrap_or_default())
    }

    /// The sets of regions that a scope may mean, likeliest first.
    pub fn regions(&self, scope: &str) -> Result<Vec<Vec<Region>>> {
        let (page, tree) = (self.page, &self.page.tree);
        let reference = grammar::with_ref(scope).map_or(scope, |(_, reference)| reference);
        if let Some(target) = refs::if_ref(tree.ref_style, reference, page.look_up(reference))? {
            // A row prints no ref, so that of a control in it stands for the row.
            return Ok(vec![match target {
                Target::Node(id) if tree.is_inline(id) => scope::regions(page, id),
                _ => vec![Region { nodes: page.extent(target), is_named: true }],
            }]);
        }
        let mut phrases = grammar::phrases(scope);
        if let Some(role) = phrases.iter().position(|phrase| phrase.name.is_empty())
            && !self.hits(&phrases[role]).is_empty()
            && scope.starts_with(char::is_lowercase)
        {
            phrases = vec![phrases.swap_remove(role)];
        }
        let (mut whole, mut partial) = (Vec::new(), Vec::new());
        // With a row "Ann" in a table, "Ann" never means its row "Ann Lee".
        let mut lists = HashSet::new();
        for phrase in phrases {
            let wanted = Wanted::new(&phrase.name);
            let anchors = self.hits_by(&phrase, |name| match name.source {
                Source::Own | Source::Value => wanted.fit(name),
                Source::Beside | Source::Apart if phrase.roles.is_none() => None,
                _ => wanted.fit_element(tree, name),
            });
            let (exact, mut loose): (Vec<Hit>, Vec<Hit>) =
                anchors.into_iter().partition(|anchor| anchor.fit <= Fit::Apart);
            lists.extend(exact.iter().filter_map(|anchor| scope::list_of(tree, anchor.id)));
            loose.retain(|it| scope::list_of(tree, it.id).is_none_or(|it| !lists.contains(&it)));
            let around = |anchors: Vec<Hit>| -> Vec<Region> {
                anchors.iter().flat_map(|anchor| scope::regions(page, anchor.id)).collect()
            };
            whole.push(around(exact));
            partial.push(around(loose));
        }
        Ok(whole.into_iter().chain(partial).filter(|regions| !regions.is_empty()).collect())
    }
}
