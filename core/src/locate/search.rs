//! Tries the readings of a target in turn. The first that fits anything decides.

use super::choice::{self, Hit};
use super::grammar::{self, Phrase};
use super::names::{self, Kind, Name, Source};
use super::purpose::Purpose;
use super::scope::{self, Claim, Region, Sort};
use super::words::{Fit, Wanted};
use crate::error::Result;
use crate::page::Page;
use crate::refs::{self, Target};
use crate::tree::{Flags, NodeId, Role};

pub(super) struct Search<'a> {
    pub page: &'a Page,
    pub purpose: Purpose,
    /// The value is not one that a checkbox or a switch takes.
    is_for_text: bool,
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
    /// What follows its first `in`.
    pub scope: Option<String>,
    pub is_by_ref: bool,
}

/// Where elements are looked for while a modal dialog is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Dialog,
    /// A dialog's own lists and menus are often put at the end of the page. Only a capture says
    /// which are drawn above it.
    PopUps,
    Page,
    /// Also what the page does not draw until it is opened.
    Undrawn,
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
        let is_for_text = purpose == Purpose::FillText;
        let purpose = if is_for_text { Purpose::Fill } else { purpose };
        Self { page, purpose, is_for_text, names: names::names(tree, purpose), modal }
    }

    pub fn run(&self, target: &str) -> Result<Outcome> {
        let outcome = self.run_within(target, Reach::Dialog)?;
        if outcome.best.is_empty() && self.modal.is_some() {
            return self.run_within(target, Reach::PopUps);
        }
        Ok(outcome)
    }

    pub fn run_within(&self, target: &str, reach: Reach) -> Result<Outcome> {
        if let Some((rest, reference)) = grammar::with_ref(target)
            && let Target::Node(id) = self.page.look_up(reference)?
        {
            // The ref says which element it is. The words only have to agree.
            let agrees = |phrase: Phrase| {
                let wanted = Wanted::new(&phrase.name);
                self.hits_by(&phrase, |name| wanted.fit(&name.text, &name.letters))
                    .into_iter()
                    .find(|hit| hit.id == id)
            };
            if let Some(hit) = grammar::phrases(rest).into_iter().find_map(agrees) {
                let name = rest.to_owned();
                return Ok(Outcome { best: vec![hit], name, scope: None, is_by_ref: true });
            }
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
            for subject in grammar::alternatives(pieces[0]) {
                match self.read_subject(subject, &pieces[1..], reach)? {
                    Some((Doubt::Prose, outcome)) => last_resort = last_resort.or(Some(outcome)),
                    Some((_, outcome)) => return Ok(outcome),
                    None => {}
                }
            }
        }
        Ok(last_resort.unwrap_or_default())
    }

    fn read_subject(
        &self,
        subject: &str,
        scopes: &[&str],
        reach: Reach,
    ) -> Result<Option<(Doubt, Outcome)>> {
        let mut outcomes = Vec::new();
        for phrase in grammar::phrases(subject) {
            let mut hits = self.hits(&phrase);
            hits.retain(|hit| self.is_within(hit.id, reach));
            for scope in scopes {
                hits = self.narrow(hits, scope)?;
            }
            let is_tick =
                |hit: &Hit| matches!(self.page.tree.role(hit.id), Role::Checkbox | Role::Switch);
            if self.is_for_text && hits.iter().any(|hit| hit.kind == Kind::Field) {
                hits.retain(|hit| !is_tick(hit));
            }
            let best = choice::best(&self.page.tree, self.purpose, hits);
            let Some(&first) = best.first() else { continue };
            let is_all = first.fit <= Fit::Trimmed;
            let doubt = match phrase.roles {
                None if is_all && first.kind.is_control() => Doubt::WholeControl,
                Some(_) if is_all && phrase.name.is_empty() => Doubt::Role,
                None if is_all => Doubt::WholeText,
                Some(_) if first.fit.is_whole() => Doubt::RoleAndName,
                None if first.kind.is_control() || first.fit.is_whole() => Doubt::LooseName,
                Some(_) => Doubt::RoleAndLooseName,
                None => Doubt::Prose,
            };
            let scope = scopes.first().map(|&scope| scope.to_owned());
            outcomes.push((doubt, Outcome { best, name: phrase.name, scope, is_by_ref: false }));
        }
        Ok(outcomes.into_iter().min_by_key(|(doubt, _)| *doubt))
    }

    pub fn is_within(&self, id: NodeId, reach: Reach) -> bool {
        let tree = &self.page.tree;
        let acts = matches!(self.purpose, Purpose::Click | Purpose::Fill);
        if acts
            && reach != Reach::Undrawn
            && tree.ancestors(id).any(|it| tree.nodes[it].has(Flags::UNDRAWN))
        {
            return false;
        }
        let is_pop_up = |it: NodeId| {
            tree.role(it).is_dialog() || matches!(tree.role(it), Role::Menu | Role::Listbox)
        };
        match (self.modal, reach) {
            (None, _) | (_, Reach::Page | Reach::Undrawn) => true,
            (Some(modal), Reach::Dialog) => tree.subtree(modal).contains(&id),
            (Some(_), Reach::PopUps) => {
                tree.nodes[id].has(Flags::ON_TOP) || tree.ancestors(id).any(is_pop_up)
            }
        }
    }

    /// Each element that the phrase fits, once, in the order of the nodes.
    pub fn hits(&self, phrase: &Phrase) -> Vec<Hit> {
        let (tree, wanted) = (&self.page.tree, Wanted::new(&phrase.name));
        let fit = |name: &Name| wanted.fit(&name.text, &name.letters);
        let mut hits =
            self.hits_by(phrase, |name| name.fit_of_element(tree, fit(name)?, self.purpose));
        // Under the heading "Sign in", a click is meant for the button "Sign in now", and not done.
        let is_led_to = |name: &Name| tree.role(name.id) == Role::Button && fit(name).is_some();
        if self.purpose == Purpose::Click
            && phrase.roles.is_none()
            && hits.iter().any(|hit| hit.kind == Kind::Heading)
            && self.names.iter().any(is_led_to)
        {
            hits.retain(|hit| hit.kind != Kind::Heading || tree.record_around(hit.id).is_some());
        }
        hits
    }

    fn hits_by(&self, phrase: &Phrase, fit: impl Fn(&Name) -> Option<Fit>) -> Vec<Hit> {
        let tree = &self.page.tree;
        let holds_fields = |id: NodeId| {
            tree.role(id) == Role::Group
                && !tree.name(id).is_empty()
                && tree.descendants(id).any(|it| tree.role(it).takes_text())
                && tree.descendants(id).all(|it| !tree.name(it).contains(tree.name(id)))
        };
        let hit = |id: NodeId, fit: Fit| {
            let kind = Kind::of(tree, id);
            let rank = match &phrase.roles {
                Some(roles) => 2 * fit as u8 + roles.distance(tree.role(id))?,
                // A group of fields, such as the boxes of a code, takes a value as one field does,
                // unless they have its name themselves.
                None if self.purpose == Purpose::Fill
                    && fit <= Fit::Trimmed
                    && holds_fields(id) =>
                {
                    choice::rank(self.purpose, Kind::Field, Fit::Apart)
                }
                None => choice::rank(self.purpose, kind, fit),
            };
            Some(Hit { id, kind, fit, rank, is_guess: false })
        };
        if phrase.name.is_empty() {
            let all = (1..tree.nodes.len()).filter(|&id| !tree.nodes[id].has(Flags::BY_LABEL));
            let all = all.filter(|_| phrase.roles.is_some());
            return all.filter_map(|id| hit(id, Fit::Exact)).collect();
        }
        let mut hits: Vec<Hit> = (self.names.iter())
            .filter_map(|name| {
                let fit = fit(name)?;
                let is_guess = matches!(name.source, Source::Beside | Source::Apart);
                // `row "Alice"` and `form "Email"` are called by what they hold.
                let holder = || {
                    let mut outer = tree.ancestors(name.id).filter(|&id| !is_guess && id != 0);
                    outer.find_map(|id| hit(id, fit.max(Fit::Apart)))
                };
                Some(Hit { is_guess, ..hit(name.id, fit).or_else(holder)? })
            })
            .collect();
        hits.sort_by_key(|hit| (hit.id, hit.rank, hit.is_guess));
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
            // A record prints no ref, so that of a control in it stands for the record.
            return Ok(vec![match target {
                Target::Node(id) if tree.is_inline(id) || tree.is_titled_record(id) => {
                    scope::regions(page, id)
                }
                _ => vec![Region { nodes: page.extent(target), sort: Sort::Whole }],
            }]);
        }
        let anchors = self.anchors(scope);
        // Where the words name a record, they never mean another that they name less surely.
        let mut is_claimed = false;
        let by_claim = anchors.chunk_by(|one, other| one.0 == other.0).map(|anchors| {
            let is_in_record = |id: NodeId| scope::record_of(tree, id).is_some();
            let free = anchors.iter().filter(|(_, id)| !(is_claimed && is_in_record(*id)));
            let regions: Vec<Region> = free.flat_map(|&(_, id)| scope::regions(page, id)).collect();
            is_claimed |= anchors.iter().any(|&(_, id)| is_in_record(id));
            regions
        });
        Ok(by_claim.filter(|regions| !regions.is_empty()).collect())
    }

    /// The nodes that a scope's words fit, surest first.
    pub fn anchors(&self, scope: &str) -> Vec<(Claim, NodeId)> {
        let mut tried = grammar::alternatives(scope).into_iter().map(|scope| {
            let mut phrases = grammar::phrases(scope);
            if let Some(role) = phrases.iter().position(|phrase| phrase.name.is_empty())
                && !self.hits(&phrases[role]).is_empty()
                && scope.starts_with(char::is_lowercase)
            {
                phrases = vec![phrases.swap_remove(role)];
            }
            let mut anchors: Vec<_> =
                phrases.iter().flat_map(|phrase| self.claims(phrase)).collect();
            anchors.sort_unstable();
            anchors.dedup();
            anchors
        });
        tried.find(|anchors| !anchors.is_empty()).unwrap_or_default()
    }

    fn claims(&self, phrase: &Phrase) -> Vec<(Claim, NodeId)> {
        let tree = &self.page.tree;
        if phrase.name.is_empty() {
            return self.hits(phrase).iter().map(|hit| (Claim::Title, hit.id)).collect();
        }
        let wanted = Wanted::new(&phrase.name);
        let claim = |name: &Name| {
            let fit = wanted.fit(&name.text, &name.letters)?;
            let is_label = matches!(name.source, Source::Beside | Source::Apart);
            let Some(roles) = &phrase.roles else {
                return Some((scope::claim(tree, name, fit).filter(|_| !is_label)?, name.id));
            };
            let mut outwards =
                std::iter::once(name.id).chain(tree.ancestors(name.id).filter(|_| !is_label));
            let holder = outwards.find(|&id| roles.distance(tree.role(id)).is_some())?;
            let loosest = Some(Claim::Words).filter(|_| !tree.is_record(holder));
            Some((scope::claim(tree, name, fit).or(loosest)?, holder))
        };
        self.names.iter().filter_map(claim).collect()
    }
}

/// How a reading fitted, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    WholeControl,
    Role,
    WholeText,
    RoleAndName,
    LooseName,
    RoleAndLooseName,
    Prose,
}
