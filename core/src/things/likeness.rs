//! When boxes are alike, and when boxes that are alike make a list.

use super::boxes::Contents;
use crate::tree::{Look, NodeId};

/// Boxes that are typically larger are sections of a page, unless one template made them.
const MOST_PARTS: u16 = 24;
const MOST_BYTES: u32 = 1200;
/// Two boxes are alike by chance more often than three, so they must be smaller.
const MOST_PARTS_OF_TWO: u16 = 12;
const LONGEST_PLAIN_PART: u32 = 60;

/// A box that may be a record.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The outermost and innermost of the boxes that wrap the same content.
    pub top: NodeId,
    pub core: NodeId,
    pub contents: Contents,
    /// The [`Look::kind`] of the outermost.
    pub kind: u16,
}

/// Where some boxes stand.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Nesting {
    #[default]
    Outside,
    InRecord,
    /// In one of several records that have just the same shape and styles.
    InRegularRecord,
}

impl Candidate {
    /// The box's class and the look of its first words, if it has both.
    pub fn template(&self) -> Option<(u16, u16)> {
        let is_told = self.kind & Look::HAS_CLASS != 0 && self.contents.opening != 0;
        is_told.then_some((self.kind, self.contents.opening))
    }

    pub fn is_small(&self) -> bool {
        self.contents.parts <= MOST_PARTS && self.contents.bytes <= MOST_BYTES
    }

    pub fn is_very_small(&self) -> bool {
        self.contents.parts <= MOST_PARTS_OF_TWO && self.contents.bytes <= MOST_BYTES / 2
    }

    /// The share of their features that two boxes both have, in quarters.
    pub fn overlap(&self, other: &Self) -> u32 {
        let (one, other) = (self.contents.features, other.contents.features);
        4 * (one & other).count_ones() / (one | other).count_ones().max(1)
    }

    /// Whether both have several lines, the first of which could be titles of one sort.
    fn opens_like(&self, other: &Self) -> bool {
        let (a, b) = (self.contents, other.contents);
        self.kind == other.kind && a.opening == b.opening && a.wordings > 1 && b.wordings > 1
    }

    fn has_template_of(&self, other: &Self) -> bool {
        self.template().is_some() && self.template() == other.template()
    }

    /// A sold-out card lacks the others' button, so one box need only have much of what another has.
    pub fn is_like(&self, other: &Self) -> bool {
        let (a, b) = (self.contents, other.contents);
        let shared = || (a.features & b.features).count_ones();
        let has_much = || 2 * shared() >= a.features.count_ones().min(b.features.count_ones());
        let is_shaped_alike = || match self.overlap(other) {
            overlap if self.kind != other.kind => overlap >= 3,
            overlap => overlap >= 1 && has_much() || self.opens_like(other),
        };
        let (fewer, more) = (a.parts.min(b.parts), a.parts.max(b.parts));
        (more / 4 <= fewer) && (self.has_template_of(other) || fewer > 1 && is_shaped_alike())
    }
}

/// Whether a box has words and is neither a main part of the page, a form's field nor a paragraph.
fn could_be_record(contents: Contents) -> bool {
    let Contents { features, bytes, parts, wordings, controls, fields, .. } = contents;
    let is_field = fields == 1 && controls == 1 && parts <= 2 && !contents.has_button;
    let is_prose = features.count_ones() <= 2
        && controls == 0
        && !contents.has_heading
        && bytes > LONGEST_PLAIN_PART * u32::from(parts);
    wordings > 0 && !contents.has_region && !is_field && !is_prose
}

pub(super) fn is_list(members: &[Candidate], nesting: Nesting) -> bool {
    let [first, _, ..] = members else { return false };
    let most = |holds: fn(&Candidate) -> bool| {
        2 * members.iter().filter(|it| holds(it)).count() > members.len()
    };
    let all = |holds: &dyn Fn(&Candidate) -> bool| members.iter().all(holds);
    if !most(|it| could_be_record(it.contents)) {
        return false;
    }
    let (is_small, is_styled) = (most(Candidate::is_small), first.kind != 0);
    let acts = members.iter().any(|it| it.contents.has_button && it.contents.parts > 1);

    // Taking one card for two only refuses a target. Taking two for one would lend a button.
    let may_be_cards = all(&|it| it.opens_like(first) || it.has_template_of(first));
    if is_small && acts && may_be_cards && nesting != Nesting::InRegularRecord {
        return true;
    }
    let is_uniform = all(&|it| it.kind == first.kind && it.overlap(first) >= 2);
    let are_twins = all(&|it| it.overlap(first) == 4 && it.contents.controls > 0);
    most(|it| it.contents.parts > 1)
        && match (members.len(), nesting) {
            // Two results of a search, or else a page's header and footer.
            (2, Nesting::Outside) if is_styled && is_uniform => is_small,
            (2, Nesting::Outside) => {
                all(&Candidate::is_very_small)
                    && (are_twins
                        || acts && all(&|it| it.contents.opening == first.contents.opening))
            }
            // Cards, or else long posts that each have their controls. Chapters have headings.
            (_, Nesting::Outside) => {
                is_small
                    || is_uniform
                        && most(|it| it.contents.controls > 0)
                        && (is_styled || !most(|it| it.contents.has_heading))
            }
            // The top and the bottom of one card are two boxes as well.
            (2, _) => is_small && are_twins,
            _ => is_small && is_uniform,
        }
}
