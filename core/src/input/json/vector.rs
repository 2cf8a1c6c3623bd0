//! Compares bytes and finds the end of a string, sixteen bytes at a time.
//!
//! `wide` compiles to SSE2, NEON or simd128 where the target has them, and to plain code elsewhere.
//! Strings here are so short that wider vectors, which need detection at run time, gain nothing.

use wide::u8x16;

/// `==`, in pieces that the compiler compares in place instead of calling `memcmp`.
#[inline(always)]
pub(super) fn equal<const N: usize>(left: &[u8; N], right: &[u8; N]) -> bool {
    if N <= 32 {
        return left == right;
    }
    let same_at = |start: usize| left[start..start + 32] == right[start..start + 32];
    const { assert!(N <= 96) };
    same_at(0) && (N <= 64 || same_at(32)) && same_at(N - 32)
}

/// The length and value of the digits that come first, if they end within sixteen bytes.
#[inline(always)]
pub(super) fn digits(bytes: &[u8]) -> Option<(usize, u64)> {
    const TENS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let (length, value) = eight_digits(*bytes.first_chunk()?);
    if length < 8 {
        return Some((length, value));
    }
    let (more, low) = eight_digits(*bytes[8..].first_chunk()?);
    Some((8 + more, value * TENS.get(more)? + low))
}

#[inline(always)]
fn eight_digits(bytes: [u8; 8]) -> (usize, u64) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(bytes) ^ (EACH * 0x30);
    let over_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let length = over_nine.trailing_zeros() / 8;
    // Each multiplication joins neighbours: into numbers of two digits, of four, and of eight.
    let twos = values.unbounded_shl(64 - 8 * length).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (twos & 0x00FF_00FF_00FF_00FF).wrapping_mul(100 << 16 | 1) >> 16;
    (length as usize, (fours & 0x0000_FFFF_0000_FFFF).wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The bytes from the first quote, backslash or control character on.
#[inline(always)]
pub(super) fn after_plain(mut rest: &[u8]) -> &[u8] {
    while let Some((&block, tail)) = rest.split_first_chunk() {
        let block = u8x16::new(block);
        let stops = block.cmp_eq(u8x16::splat(b'"'))
            | block.cmp_eq(u8x16::splat(b'\\'))
            | block.cmp_eq(block & u8x16::splat(0x1F));
        let mask = stops.move_mask() as u16;
        if mask != 0 {
            return &rest[mask.trailing_zeros() as usize..];
        }
        rest = tail;
    }
    &rest[rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_judged_rightly_at_every_position() {
        for byte in 0..=u8::MAX {
            let stops = byte == b'"' || byte == b'\\' || byte < b' ';
            for position in 0..40 {
                let mut bytes = [b'a'; 40];
                bytes[position] = byte;
                assert_eq!(
                    after_plain(&bytes).len(),
                    if stops { 40 - position } else { 0 },
                    "{byte}"
                );
            }
        }
    }

    #[test]
    fn numbers_of_every_length_read_as_they_parse() {
        for (length, closer) in (0..16).flat_map(|length| ['/', ':', 'é'].map(|it| (length, it))) {
            let number = &"908172635499999"[..length];
            let found = digits(format!("{number}{closer}9999999999999999").as_bytes());
            assert_eq!(found, Some((length, number.parse().unwrap_or(0))));
        }
    }

    #[test]
    fn a_difference_is_seen_at_every_position() {
        for position in 0..71 {
            let mut bytes = [b'a'; 71];
            assert!(equal(&bytes, &[b'a'; 71]));
            bytes[position] = b'b';
            assert!(!equal(&bytes, &[b'a'; 71]), "{position}");
        }
    }
}
