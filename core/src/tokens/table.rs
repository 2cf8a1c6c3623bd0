//! A vocabulary as a hash table in flat bytes, usable where it lies.
//!
//! The build script includes this file, so a built-in table costs nothing to load.

/// Stands for "not a token". Every real rank is lower.
pub(crate) const NO_RANK: u32 = (1 << RANK_BITS) - 1;

const RANK_BITS: u32 = 18;
const EMPTY_SLOT: u32 = u32::MAX;

/// A little-endian `u32` that needs no alignment.
pub(crate) type Word = [u8; 4];

/// Finds a token's rank by its bytes.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    /// Every token, in the order of rank.
    pub text: &'a [u8],
    /// Where each token starts in `text`, and where the last one ends.
    pub starts: &'a [Word],
    /// Open addressing. A slot holds a rank below some bits of the token's hash, which settle
    /// most misses without a look at `text`.
    pub slots: &'a [Word],
}

impl Table<'_> {
    /// The rank of `bytes`, or [`NO_RANK`].
    #[inline]
    pub fn rank(&self, bytes: &[u8]) -> u32 {
        let (mut at, tag) = locate(bytes, self.slots.len());
        loop {
            let slot = u32::from_le_bytes(self.slots[at]);
            if slot == EMPTY_SLOT {
                return NO_RANK;
            }
            if slot & !NO_RANK == tag && self.token(slot & NO_RANK) == bytes {
                return slot & NO_RANK;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn token(&self, rank: u32) -> &[u8] {
        let start = |rank: u32| u32::from_le_bytes(self.starts[rank as usize]) as usize;
        &self.text[start(rank)..start(rank + 1)]
    }
}

/// Makes the `starts` and `slots` of a [`Table`] from its text and each token's length.
pub(crate) fn index(text: &[u8], lengths: &[u8]) -> (Vec<Word>, Vec<Word>) {
    let mut starts = Vec::with_capacity(lengths.len() + 1);
    let mut slots = vec![EMPTY_SLOT.to_le_bytes(); (lengths.len() * 2).next_power_of_two()];
    let mut start = 0;
    // Common tokens come first, so they get the slots that are probed first.
    for (rank, &length) in (0..).zip(lengths) {
        let end = start + usize::from(length);
        let (mut at, tag) = locate(&text[start..end], slots.len());
        while u32::from_le_bytes(slots[at]) != EMPTY_SLOT {
            at = (at + 1) & (slots.len() - 1);
        }
        slots[at] = u32::to_le_bytes(tag | rank);
        starts.push((start as u32).to_le_bytes());
        start = end;
    }
    starts.push((start as u32).to_le_bytes());
    (starts, slots)
}

/// The first slot to probe, and the tag to expect. The hash is the same on every platform, since
/// the building machine fills the table. The table never changes, so no text can degrade it.
#[inline]
fn locate(bytes: &[u8], slot_count: usize) -> (usize, u32) {
    const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
    let ends = if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from_le_bytes(*head).wrapping_mul(MIX).rotate_left(29) ^ u64::from_le_bytes(*tail)
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*head)) << 32 | u64::from(u32::from_le_bytes(*tail))
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        u64::from(first) << 16 | u64::from(bytes[bytes.len() / 2]) << 8 | u64::from(last)
    } else {
        0
    };
    let mixed = ends.wrapping_mul(MIX).wrapping_add(bytes.len() as u64);
    let hash = (mixed ^ mixed >> 32).wrapping_mul(MIX);
    ((hash >> 40) as usize & (slot_count - 1), (hash >> 8) as u32 & !NO_RANK)
}
