//! Searches short texts sixteen bytes at a time, where a call to `memchr` would cost more than it saves.

use wide::u8x16;

/// The offset of the first byte that `marks` sets a bit for, or the length if there is none.
///
/// A mark may depend on the byte after it too. Such a mark is never missed, but may be a false one.
/// The letter `a` must not be marked.
#[inline(always)]
pub(crate) fn first_marked(bytes: &[u8], marks: impl Fn(u8x16) -> i32) -> usize {
    const PADDING: u64 = u64::from_le_bytes([b'a'; 8]);
    let length = bytes.len();
    let first_in = |block: [u8; 16]| {
        let mask = marks(u8x16::new(block)) as u16;
        (mask != 0).then(|| mask.trailing_zeros() as usize)
    };
    if let Some(&last) = bytes.last_chunk() {
        let mut at = 0;
        while let Some(&block) = bytes[at..].first_chunk() {
            if let Some(offset) = first_in(block) {
                return at + offset;
            }
            at += 15;
        }
        return first_in(last).map_or(length, |offset| length - 16 + offset);
    }
    // The start and the end of a shorter text overlap, and together fill one block.
    let [start, end] = match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((&start, &end)) => [start, end].map(u64::from_le_bytes),
        None => [bytes.iter().rfold(PADDING, |word, &byte| word << 8 | u64::from(byte)), PADDING],
    };
    let block = (u128::from(start) | u128::from(end) << 64).to_le_bytes();
    first_in(block).map_or(length, |at| if at < 8 { at } else { length + at - 16 })
}

/// Marks the bytes that are among `wanted`.
#[inline(always)]
pub(crate) fn among<const N: usize>(block: u8x16, wanted: &[u8; N]) -> i32 {
    let add = |found: u8x16, &byte: &u8| found | block.cmp_eq(u8x16::splat(byte));
    wanted.iter().fold(u8x16::splat(0), add).move_mask()
}

/// Marks the bytes from `low` to `high`.
#[inline(always)]
pub(crate) fn between(block: u8x16, low: u8, high: u8) -> i32 {
    let above = block - u8x16::splat(low);
    above.min(u8x16::splat(high - low)).cmp_eq(above).move_mask()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_and_a_pair_is_not_missed_at_any_position() {
        let pair = |block| among(block, b" ") & among(block, b" ") >> 1;
        for length in 0..50 {
            for position in 0..=length {
                let is_space = |at: usize| at == position || at == position + 1;
                let bytes: Vec<u8> =
                    (0..length).map(|at| if is_space(at) { b' ' } else { b'x' }).collect();
                assert_eq!(first_marked(&bytes, |block| among(block, b"; ")), position);
                assert_eq!(first_marked(&bytes, |block| between(block, 1, b' ')), position);
                assert!(position + 1 >= length || first_marked(&bytes, pair) <= position);
            }
        }
    }
}
