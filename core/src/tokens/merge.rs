//! Byte-pair merging: join the neighbours that make the lowest rank, leftmost first, until none do.

use super::table::{NO_RANK, Table};

/// Bytes that a long piece advances by. It bounds the work for each byte, and the memory.
const WINDOW: usize = 1024;
/// Tokens before a window that are merged again with it, at the first try.
const OVERLAP: usize = 2;

/// Counts the tokens of pieces, keeping its buffers from one to the next.
pub(super) struct Merger<'a> {
    table: Table<'a>,
    /// For each byte that starts a part, the length of that part and of the one before.
    parts: Vec<Part>,
    queue: Tournament,
}

#[derive(Clone, Copy)]
struct Part {
    length: u8,
    previous: u8,
}

impl<'a> Merger<'a> {
    pub fn new(table: Table<'a>) -> Self {
        Self { table, parts: Vec::new(), queue: Tournament::default() }
    }

    #[inline]
    pub fn count(&mut self, piece: &[u8]) -> usize {
        if piece.len() == 1 || self.table.rank(piece) != NO_RANK {
            1
        } else if piece.len() <= WINDOW {
            self.merge(piece).count()
        } else {
            self.merge_in_windows(piece, WINDOW).len()
        }
    }

    /// The lengths of the tokens of `piece`, in time linear in its length.
    ///
    /// A run of tokens is the right one exactly when each two neighbours, merged on their own, come
    /// out as themselves. So a window can be joined on wherever merging it again from an earlier
    /// token gives that same token first.
    fn merge_in_windows(&mut self, piece: &[u8], window: usize) -> Vec<u8> {
        let mut lengths: Vec<u8> = Vec::new();
        for done in (0..piece.len()).step_by(window) {
            let end = piece.len().min(done + window);
            let mut overlap = OVERLAP;
            loop {
                let kept = lengths.len().saturating_sub(overlap);
                let start = done - lengths[kept..].iter().map(|&n| usize::from(n)).sum::<usize>();
                let mut merged = self.merge(&piece[start..end]).peekable();
                if kept == 0 || merged.peek() == lengths.get(kept) {
                    lengths.truncate(kept);
                    lengths.extend(merged);
                    break;
                }
                overlap *= 2;
            }
        }
        lengths
    }

    /// The lengths of the tokens of `bytes`.
    fn merge(&mut self, bytes: &[u8]) -> impl Iterator<Item = u8> {
        let Self { table, parts, queue } = self;
        parts.clear();
        parts.resize(bytes.len(), Part { length: 1, previous: 1 });
        queue.fill(bytes.windows(2).map(|pair| table.rank(pair)).chain([NO_RANK]), bytes.len());

        while let Some(left) = queue.lowest() {
            let right = left + usize::from(parts[left].length);
            let length = parts[left].length + parts[right].length;
            let end = left + usize::from(length);
            parts[left].length = length;
            queue.set(right, NO_RANK);
            let with_next = parts.get_mut(end).map_or(NO_RANK, |next| {
                next.previous = length;
                table.rank(&bytes[left..end + usize::from(next.length)])
            });
            queue.set(left, with_next);
            if left > 0 {
                let before = left - usize::from(parts[left].previous);
                queue.set(before, table.rank(&bytes[before..end]));
            }
        }

        let mut at = 0;
        std::iter::from_fn(move || {
            let length = parts.get(at)?.length;
            at += usize::from(length);
            Some(length)
        })
    }
}

/// A binary tree whose leaves are the ranks of the pairs, and whose root is the lowest of them.
#[derive(Default)]
struct Tournament {
    /// A rank above a position, so that the leftmost wins a tie. The root is at 1.
    keys: Vec<u64>,
}

impl Tournament {
    fn fill(&mut self, ranks: impl Iterator<Item = u32>, leaves: usize) {
        self.keys.clear();
        self.keys.resize(leaves, 0);
        self.keys.extend(ranks.enumerate().map(|(at, rank)| key(at, rank)));
        for node in (1..leaves).rev() {
            self.keys[node] = self.keys[2 * node].min(self.keys[2 * node + 1]);
        }
    }

    #[inline]
    fn set(&mut self, at: usize, rank: u32) {
        let mut node = self.keys.len() / 2 + at;
        let mut winner = key(at, rank);
        while node > 1 {
            self.keys[node] = winner;
            winner = winner.min(self.keys[node ^ 1]);
            node /= 2;
        }
        self.keys[1] = winner;
    }

    #[inline]
    fn lowest(&self) -> Option<usize> {
        let winner = self.keys[1];
        (winner < key(0, NO_RANK)).then_some(winner as u32 as usize)
    }
}

#[inline]
fn key(at: usize, rank: u32) -> u64 {
    u64::from(rank) << 32 | at as u64
}

#[cfg(all(test, feature = "o200k"))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tokens::tests::seeded;
    use crate::tokens::{Encoding, vocabulary};

    proptest! {
        #![proptest_config(seeded(300))]

        /// Tiny windows make the rare case common: a join that has to reach further back.
        #[test]
        fn windows_of_any_size_give_the_same_tokens(
            piece in "[ab]{1,200}|[ \t]{1,300}|[-=]{1,300}|[a-z]{1,200}|[的一是不]{1,60}",
            window in 1..40_usize,
        ) {
            let mut merger = Merger::new(vocabulary::table(Encoding::O200k).unwrap());
            let whole: Vec<u8> = merger.merge(piece.as_bytes()).collect();
            prop_assert_eq!(merger.merge_in_windows(piece.as_bytes(), window), whole);
        }
    }
}
