//! Finds a node's index by its id. Chromium's ids mostly run on from one another, and an array of
//! those is read in order, where a hash map of a large page would miss the cache on every node.

use std::collections::HashMap;

use foldhash::fast::RandomState;

/// Ids that lie further apart than this on average go to the hash map.
const MOST_SLOTS_PER_ID: usize = 4;
const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct IdTable {
    /// The id of the first slot.
    first: i64,
    slots: Vec<u32>,
    others: HashMap<i64, u32, RandomState>,
    pub has_repeats: bool,
}

impl IdTable {
    /// Maps each id to its place in `ids`. Of equal ids, the first counts.
    pub fn of(ids: impl ExactSizeIterator<Item = i64> + Clone) -> Self {
        let positive = ids.clone().filter(|&id| id > 0);
        let (first, last) = (positive.clone().min().unwrap_or(1), positive.max().unwrap_or(1));
        let span = usize::try_from(last - first + 1).unwrap_or(usize::MAX);
        let slots = vec![VACANT; span.min(MOST_SLOTS_PER_ID * ids.len())];
        let mut table = Self { first, slots, ..Self::default() };
        for (id, index) in ids.zip(0..) {
            let place = match table.slot(id) {
                Some(slot) => &mut table.slots[slot],
                None => table.others.entry(id).or_insert(VACANT),
            };
            table.has_repeats |= *place != VACANT;
            *place = index.min(*place);
        }
        table
    }

    #[inline]
    pub fn get(&self, id: i64) -> Option<u32> {
        match self.slot(id) {
            Some(slot) => Some(self.slots[slot]).filter(|&index| index != VACANT),
            None => self.others.get(&id).copied(),
        }
    }

    #[inline]
    fn slot(&self, id: i64) -> Option<usize> {
        usize::try_from(id.checked_sub(self.first)?).ok().filter(|&slot| slot < self.slots.len())
    }
}

#[cfg(test)]
mod tests {
    use super::IdTable;

    #[test]
    fn it_agrees_with_a_search_of_the_list() {
        let lists: [&[i64]; 5] = [
            &[],
            &[0, -3, -3],
            &[7, 9, 8, 7, -1, 0],
            &[900, 2, 40, 3, 900, 21, 22, 25, 26],
            &[i64::MAX, 1, i64::MIN],
        ];
        for ids in lists {
            let table = IdTable::of(ids.iter().copied());
            for id in (-5..1000).chain([i64::MIN, i64::MAX]) {
                let found = table.get(id).map(|index| index as usize);
                assert_eq!(found, ids.iter().position(|&it| it == id), "{id} in {ids:?}");
            }
        }
    }
}
