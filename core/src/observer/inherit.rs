//! Carries refs from one snapshot of a document to the next.
//!
//! A ref that ends costs the agent one look. A ref that reaches another record can cost much more,
//! so a re-render passes one on only without doubt.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::absent::{Absent, Numbers};
use super::record::{Piece, Verdict};
use super::side::{Side, element_key, is_numbered, name_key, unique};
use crate::refs::UNNUMBERED;
use crate::tree::{Flags, NodeId, Role, Tree};

/// A ref that has stayed with its element through a change that an agent should know of.
pub(super) struct Altered {
    pub old: NodeId,
    pub new: NodeId,
    pub is_row_in_doubt: bool,
}

/// Leaves every node unnumbered.
pub(super) fn forget_refs(tree: &mut Tree) {
    give(tree, &vec![(0, 0); tree.nodes.len()]);
}

/// Gives the nodes of `new` the numbers they had, and leaves the others unnumbered. On a new route
/// of a single-page app, the content's buttons and fields are about something else.
pub(super) fn inherit_refs(
    old: &Tree,
    new: &mut Tree,
    absent: &mut Absent,
    is_new_route: bool,
) -> Vec<Altered> {
    let mut heirs = Heirs {
        numbers: vec![(0, 0); new.nodes.len()],
        is_spoken_for: vec![false; old.nodes.len()],
        before: Side::of(old),
        after: Side::of(new),
        verdicts: HashMap::default(),
        altered: Vec::new(),
    };
    heirs.pass(0, 0);
    let newcomers = heirs.by_element(absent, is_new_route);
    if !newcomers.is_empty() {
        heirs.by_setting(newcomers);
    }
    if !is_new_route {
        let gone = (1..old.nodes.len()).filter(|&id| !heirs.is_spoken_for[id]);
        absent.remember(&heirs.before, gone.filter(|&id| is_numbered(old, id)));
    }
    let Heirs { numbers, altered, .. } = heirs;
    give(new, &numbers);
    altered
}

fn give(tree: &mut Tree, numbers: &[Numbers]) {
    for (node, &(number, part)) in tree.nodes.iter_mut().zip(numbers) {
        if node.ref_number != 0 {
            node.ref_number = number;
        }
        if node.part_number() != 0 {
            node.extra_mut().part_number = if part == 0 { UNNUMBERED } else { part };
        }
    }
}

struct Heirs<'a> {
    before: Side<'a>,
    after: Side<'a>,
    numbers: Vec<Numbers>,
    /// Old elements that are still there or have an heir, whether or not their ref goes on.
    is_spoken_for: Vec<bool>,
    /// For an old and a new holder.
    verdicts: HashMap<(u32, u32), Verdict, RandomState>,
    altered: Vec<Altered>,
}

impl Heirs<'_> {
    fn pass(&mut self, old: NodeId, new: NodeId) {
        let node = &self.before.tree.nodes[old];
        self.numbers[new] = (node.ref_number, node.part_number());
        self.is_spoken_for[old] = true;
    }

    /// Deals with the elements that were there before, and returns the others.
    fn by_element(&mut self, absent: &mut Absent, is_new_route: bool) -> Vec<NodeId> {
        let (was, is) = (self.before.tree, self.after.tree);
        let mut newcomers = Vec::new();
        for new in (1..is.nodes.len()).filter(|&id| is_numbered(is, id)) {
            let key = element_key(is, new).filter(|key| self.after.by_element[key].is_some());
            if is_new_route && !outlives_route(is, new) {
                continue;
            }
            let Some(old) = key.and_then(|key| *self.before.by_element.get(&key)?) else {
                match key.and_then(|_| absent.take(&self.after, new)) {
                    Some(numbers) => self.numbers[new] = numbers,
                    None => newcomers.push(new),
                }
                continue;
            };
            self.is_spoken_for[old] = true;
            let verdict = self.verdict(old, new);
            if verdict != Verdict::Other {
                self.pass(old, new);
                let is_renamed = is_target(is, new) && was.name(old) != is.name(new);
                if (is_renamed && !was.is_sketch()) || verdict == Verdict::Doubt {
                    let is_row_in_doubt = verdict == Verdict::Doubt;
                    self.altered.push(Altered { old, new, is_row_in_doubt });
                }
            }
        }
        newcomers
    }

    /// Finds the elements that a re-render replaced: in equal surroundings, in surroundings where
    /// only counts differ, or alone of their name.
    fn by_setting(&mut self, mut newcomers: Vec<NodeId>) {
        let holders: [fn(&Side, NodeId) -> u64; 2] =
            [|side, id| side.around.holder(id).words, |side, id| side.around.signature(id)];
        for holder in holders {
            if newcomers.is_empty() || self.orphans().next().is_none() {
                return;
            }
            let [old_keys, new_keys] =
                [&self.before, &self.after].map(|side| side.setting_keys(|id| holder(side, id)));
            let old_settings = unique(self.before.tree, |id| Some(old_keys[id]));
            let new_settings = unique(self.after.tree, |id| Some(new_keys[id]));
            newcomers.retain(|&new| {
                let key = new_keys[new];
                !self.adopt(new_settings[&key].and_then(|_| *old_settings.get(&key)?), new)
            });
        }
        for new in newcomers {
            self.adopt(self.namesake(new), new);
        }
    }

    fn orphans(&self) -> impl Iterator<Item = NodeId> {
        let tree = self.before.tree;
        (1..tree.nodes.len()).filter(move |&id| is_numbered(tree, id) && !self.is_spoken_for[id])
    }

    fn adopt(&mut self, old: Option<NodeId>, new: NodeId) -> bool {
        let old = old.filter(|&old| !self.is_spoken_for[old]);
        let old = old.filter(|&old| self.verdict(old, new) == Verdict::Same);
        old.inspect(|&old| self.pass(old, new)).is_some()
    }

    fn namesake(&self, new: NodeId) -> Option<NodeId> {
        let (before, after) = (&self.before, &self.after);
        let old = (*before.by_name().get(&name_key(after.tree, new))?)?;
        let role = after.tree.role(new);
        let is_in_item = before.around.holder(old).is_item || after.around.holder(new).is_item;
        // Alone on the page, "Delete" may still delete something else now.
        let is_deed = is_in_item || (role.is_control() && !role.is_field());
        let is_same_deed = before.around.signature(old) == after.around.signature(new)
            && before.tree.url(old) == after.tree.url(new);
        let is_in_same_layer = before.is_in_dialog(old) == after.is_in_dialog(new);
        (!after.has_twin(new) && is_in_same_layer && (is_same_deed || !is_deed)).then_some(old)
    }

    /// Whether a framework has reused the element for another row's or option's content.
    fn verdict(&mut self, old: NodeId, new: NodeId) -> Verdict {
        let (before, after) = (&self.before, &self.after);
        let role = after.tree.role(new);
        if before.tree.is_sketch() || (!is_target(after.tree, new) && !after.tree.is_record(new)) {
            return Verdict::Same;
        }
        let (old_name, new_name) = (before.tree.name(old), after.tree.name(new));
        let is_same_url = before.tree.url(old) == after.tree.url(new);
        if old_name != new_name {
            let is_elsewhere =
                |side: &Side, key: u64| side.by_name().get(&key).is_some_and(Option::is_some);
            let has_swapped = (!before.has_twin(old)
                && is_elsewhere(after, name_key(before.tree, old)))
                || (!after.has_twin(new) && is_elsewhere(before, name_key(after.tree, new)));
            let is_other_entry = matches!(role, Role::Option | Role::TreeItem)
                && Piece::new(old_name, false).steady != Piece::new(new_name, false).steady;
            if has_swapped || !is_same_url || is_other_entry {
                return Verdict::Other;
            }
        }
        // A link to the same address does the same thing in any row.
        if before.around.holder(old).words == after.around.holder(new).words
            || (is_same_url && after.tree.leads_somewhere(new))
        {
            return Verdict::Same;
        }
        let is_told_by_field =
            before.own_field(old).is_some_and(|it| after.own_field(new) == Some(it));
        let is_held = before.depends_on_holder(old) || after.depends_on_holder(new);
        let worst = if is_held && !is_told_by_field {
            Verdict::Other
        } else if !role.is_field() && after.is_in_dialog(new) {
            Verdict::Doubt
        } else {
            return Verdict::Same;
        };
        let holders = (before.around.holder_number(old), after.around.holder_number(new));
        let judge = || before.around.verdict(old, &after.around, new);
        worst.min(*self.verdicts.entry(holders).or_insert_with(judge))
    }
}

fn is_target(tree: &Tree, id: NodeId) -> bool {
    tree.role(id).is_control() || tree.nodes[id].has(Flags::CLICKABLE | Flags::FOCUSABLE)
}

/// Links say where they lead, and an app's menus serve every route.
fn outlives_route(tree: &Tree, id: NodeId) -> bool {
    use Role::*;
    let is_frame =
        |id| matches!(tree.role(id), Banner | Navigation | ContentInfo | MenuBar | TabList);
    !is_target(tree, id) || tree.leads_somewhere(id) || tree.ancestors(id).any(is_frame)
}
