//! Tells whether a row whose text changed still holds the same record.
//!
//! Frameworks reuse a row's elements for other records, and pages update counts and times in place.
//! What tells the two apart is whether the text that told the row from its neighbours is still there.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use crate::text::{STRIKE, number_shape};
use crate::tree::{hash_number, hash_text};

/// A text with a measure and at most this many letters is only about that measure.
const LETTERS_OF_A_MEASURE: usize = 16;
/// Words that make the number after them a count. Any other word may be naming a record: `Order 41`.
const COUNTERS: [&str; 9] =
    ["quantity", "qty", "count", "total", "amount", "stock", "votes", "likes", "x"];

/// What a change to a row's text means for the refs in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Same,
    /// Likely the same, but an agent must see the change before it acts there.
    Doubt,
    Other,
}

/// One text of a row.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    exact: u64,
    /// Without the numbers that measure something, such as `30 s` or `£4.20`.
    pub steady: u64,
    /// Without any numbers.
    shape: u64,
    /// Words such as `INV-0041` and `#7`.
    identifiers: Vec<u64>,
    letters: usize,
    is_measure: bool,
    is_one_word: bool,
    is_field: bool,
}

impl Piece {
    pub fn new(text: &str, is_field: bool) -> Self {
        // A task that is struck out is still the same task.
        let plain = text.contains(STRIKE).then(|| text.replace(STRIKE, ""));
        let text = plain.as_deref().unwrap_or(text);
        let words: Vec<&str> = text.split_whitespace().collect();
        let (mut steady, mut identifiers, mut has_measure) = (0, Vec::new(), false);
        for (at, &word) in words.iter().enumerate() {
            let (before, after) = (at.checked_sub(1).map(|at| words[at]), words.get(at + 1));
            let has_digit = word.contains(|c: char| c.is_ascii_digit());
            if has_digit && is_identifier(word) {
                identifiers.push(hash_text(0, word));
            } else if has_digit && is_measure(before, word, after.copied()) {
                has_measure = true;
                continue;
            }
            steady = hash_text(steady, word);
        }
        let letters = text.chars().filter(|c| c.is_alphabetic()).count();
        Self {
            exact: hash_text(0, text.trim()),
            steady,
            shape: number_shape(text),
            identifiers,
            letters,
            is_measure: has_measure && letters <= LETTERS_OF_A_MEASURE,
            is_one_word: words.len() == 1,
            is_field,
        }
    }

    fn is_wording(&self) -> bool {
        self.letters > 0 && !self.is_measure
    }
}

fn is_identifier(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '[']);
    let is_factor = word.strip_prefix('x').is_some_and(|rest| rest.parse::<u32>().is_ok());
    let is_padded = word.starts_with("00") && word.bytes().all(|byte| byte.is_ascii_digit());
    is_padded || (word.starts_with(|c: char| c == '#' || c.is_ascii_alphabetic()) && !is_factor)
}

fn is_measure(before: Option<&str>, word: &str, after: Option<&str>) -> bool {
    let bare = word.trim_end_matches(['.', ',', ':', ';']);
    let is_date = bare.matches(['-', '/', '.']).count() == 2;
    let is_counter = |word: &str| COUNTERS.iter().any(|it| word.eq_ignore_ascii_case(it));
    let is_unit = |word: &str| word.starts_with(char::is_lowercase) && word.len() <= 8;
    if !bare.bytes().all(|byte| byte.is_ascii_digit()) {
        return !is_date;
    }
    // In "Invoice 41 for Ann", the small word after the number is no unit.
    let follows_a_name = before.is_some_and(|it| it.chars().all(char::is_alphabetic));
    before.is_some_and(|it| is_counter(it.trim_end_matches(':')))
        || after.is_some_and(|it| is_unit(it) && (!follows_a_name || it.ends_with('s')))
}

/// In how many rows of one list each text stands.
#[derive(Default)]
pub(super) struct Tally {
    rows: usize,
    counts: HashMap<u64, (usize, usize), RandomState>,
}

impl Tally {
    pub fn add(&mut self, row: &[Piece]) {
        self.rows += usize::from(!row.is_empty());
        for key in row.iter().flat_map(|piece| [piece.exact, !piece.shape]) {
            let (count, last_row) = self.counts.entry(key).or_default();
            *count += usize::from(std::mem::replace(last_row, self.rows) != self.rows);
        }
    }

    fn is_unique(&self, key: u64) -> bool {
        self.counts.get(&key).is_none_or(|&(count, _)| count == 1)
    }
}

/// Equal for two rows that differ at most in counts and measures.
pub(super) fn signature(row: &[Piece]) -> u64 {
    let title = row.iter().position(Piece::is_wording);
    row.iter().enumerate().fold(1, |hash, (at, piece)| {
        let part = match title {
            None => piece.exact,
            Some(title) if at <= title || !piece.identifiers.is_empty() => piece.steady,
            Some(_) => piece.shape,
        };
        hash_number(hash, part)
    })
}

/// `list` tallies the old row and its neighbours.
pub(super) fn verdict(old: &[Piece], new: &[Piece], list: &Tally) -> Verdict {
    let has_exact = |piece: &Piece| new.iter().any(|it| it.exact == piece.exact);
    let has_steady = |piece: &Piece| new.iter().any(|it| it.steady == piece.steady);
    let has_shape = |piece: &Piece| new.iter().any(|it| it.shape == piece.shape);
    let is_distinct = |piece: &&Piece| list.is_unique(piece.exact);
    let is_telling = |piece: &&Piece| piece.is_wording() && list.is_unique(!piece.shape);
    let is_alone = list.rows <= 1;

    let is_renumbered = |piece: &Piece| {
        let is_kept = |it: &u64| new.iter().any(|piece| piece.identifiers.contains(it));
        has_shape(piece) && !piece.identifiers.iter().all(is_kept)
    };
    if old.iter().filter(is_distinct).any(is_renumbered) {
        return Verdict::Other;
    }
    let first_telling = |skips_fields: bool| {
        old.iter().position(|piece| is_telling(&piece) && !(skips_fields && piece.is_field))
    };
    let Some(key) = first_telling(is_alone).or_else(|| first_telling(false)) else {
        // Only numbers tell these rows apart, or nothing but all their texts together.
        let mut distinct = old.iter().filter(is_distinct);
        let key = distinct.clone().find(|piece| piece.is_wording());
        let first = distinct.clone().find(|piece| !piece.is_measure).or_else(|| distinct.next());
        let is_same = match first {
            Some(it) if it.is_measure && it.letters > 0 && list.is_unique(!it.shape) => {
                has_steady(it)
            }
            Some(first) => has_exact(first) && key.is_none_or(has_exact),
            None => old.iter().all(has_exact),
        };
        let keeps_wording = old.iter().filter(|piece| piece.is_wording()).all(has_shape);
        return match (is_same, keeps_wording || key.is_some()) {
            (true, true) => Verdict::Same,
            (true, false) => Verdict::Doubt,
            (false, _) => Verdict::Other,
        };
    };
    if !has_shape(&old[key]) {
        return Verdict::Other;
    }
    // A number before the name may be a rank or a vote, or the record's own.
    let leading = old[..=key].iter().filter(is_distinct).filter(|piece| !piece.is_measure);
    let by_number = match leading.filter(|it| !has_steady(it)).map(|it| it.letters).max() {
        None => Verdict::Same,
        Some(letters) if is_alone || letters > 0 => Verdict::Other,
        Some(_) => Verdict::Doubt,
    };
    let is_novel = |piece: &Piece| old.iter().all(|it| it.shape != piece.shape);
    let (kept, lost): (Vec<&Piece>, Vec<&Piece>) =
        old.iter().filter(is_telling).partition(|piece| has_shape(piece));
    let weight = |pieces: &[&Piece]| pieces.iter().map(|piece| piece.letters).sum::<usize>();
    let by_wording = match lost[..] {
        [] => Verdict::Same,
        _ if !new.iter().any(|piece| piece.is_wording() && is_novel(piece)) => Verdict::Same,
        _ if weight(&lost) <= weight(&kept) && !is_alone => Verdict::Same,
        _ if weight(&lost) <= weight(&kept) => Verdict::Doubt,
        // Most likely a status.
        [piece] if piece.is_one_word => Verdict::Doubt,
        _ => Verdict::Other,
    };
    by_number.max(by_wording)
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Doubt, Other, Same};
    use super::*;

    #[test]
    fn counts_and_times_may_change_but_not_what_names_a_row() {
        let cases = [
            ("9000 s left|Oak desk", "8999 s left|Oak desk", "70 s left|Pine shelf", Same),
            ("1 hour ago|Fix login", "2 hours ago|Fix login", "3 days ago|Add tests", Same),
            ("Oak desk, ends 00:31", "Oak desk, ends 00:30", "Pine shelf, ends 09:10", Same),
            ("Quantity 1", "Quantity 2", "Delivery", Same),
            ("Quantity 1", "Quantity 2", "", Same),
            ("Anvil|1|£4.00", "Anvil|2|£8.00", "Bellows|1|£3.00", Same),
            ("Anvil|Bids 4", "Anvil|Bids 5", "Bellows|Bids 9", Same),
            ("Share 1|23.45", "Share 1|24.10", "Share 2|9.00", Same),
            ("INV-0041|Open", "INV-0041|Paid", "INV-0042|Open", Same),
            ("Nightly build|Running", "Nightly build|Passed", "Release|Queued", Same),
            ("Ann|New", "Ann", "Bob", Same),
            ("7|Ann", "9|Ann", "8|Bob", Doubt),
            ("Ann|Lunch", "Ann|Dinner", "Bob|Taxi", Doubt),
            ("7|Ann", "9|Ann", "", Other),
            ("7|Open", "9|Open", "8|Open", Other),
            ("1|Ann", "1|Cy", "2|Bob", Other),
            ("1|User 1", "1|User 9", "2|User 2", Other),
            ("Order 41|Ann", "Order 77|Ann", "Order 42|Bob", Other),
            ("Ann|INV-0041", "Ann|INV-0077", "Bob|INV-0042", Other),
            ("Invoice 41 for Ann", "Invoice 77 for Ann", "Invoice 42 for Bob", Other),
            ("Open|Fix the login", "Open|Add some tests", "Closed|Rename it", Other),
            ("14 Ash Road", "16 Ash Road", "15 Ash Road", Other),
            ("£4.00|Paid", "£9.00|Paid", "£5.00|Paid", Other),
            ("Ann|Red", "Ann|Blue", "Ann|Red", Other),
        ];
        let row = |text: &str| -> Vec<Piece> {
            text.split_terminator('|').map(|text| Piece::new(text, false)).collect()
        };
        for (old, new, neighbour, expected) in cases {
            let mut list = Tally::default();
            [old, neighbour].iter().for_each(|text| list.add(&row(text)));
            assert_eq!(verdict(&row(old), &row(new), &list), expected, "{old} -> {new}");
        }
    }
}
