//! A query's terms, and how well each of a page's spellings matches them.

use rust_stemmers::{Algorithm, Stemmer};

use super::index::Index;
use super::words::{fold_into, for_each_word, is_question_word, is_stop_word};
use crate::text::is_unspaced;
use crate::tree::Role;

/// Further terms of a long query still count in its phrase.
pub(super) const MOST_TERMS: usize = 16;
const LONGEST_PHRASE: usize = 64;

pub(super) const EXACT: f32 = 1.0;
const SAME_STEM: f32 = 0.85;
const TYPO: f32 = 0.7;
const SAME_START: f32 = 0.5;

pub(super) struct Term {
    pub word: String,
    /// The roles that the word names: "button", "box".
    pub roles: &'static [Role],
    pub is_on_page: bool,
}

pub(super) struct Query {
    /// Every word, folded.
    pub phrase: Vec<String>,
    pub terms: Vec<Term>,
    /// For each of the page's spellings, the term that it matches and how well.
    pub matches: Vec<Option<(u8, f32)>>,
}

impl Query {
    pub fn new(text: &str, index: &Index) -> Self {
        let mut phrase = Vec::new();
        for_each_word(text, |word| {
            if phrase.len() < LONGEST_PHRASE {
                phrase.push(String::new());
                phrase
                    .last_mut()
                    .into_iter()
                    .for_each(|folded| fold_into(&text[word.clone()], folded));
            }
        });
        let keeps_all = phrase.iter().all(|word| is_stop_word(word));
        let mut words: Vec<String> = Vec::new();
        for word in phrase.iter().filter(|word| keeps_all || !is_stop_word(word)) {
            for piece in split_compound(word, index) {
                if !words.contains(&piece) && words.len() < MOST_TERMS {
                    words.push(piece);
                }
            }
        }
        let mut matches = vec![None; index.terms().count()];
        let stemmer = Stemmer::create(Algorithm::English);
        let joined: Vec<String> = phrase.windows(2).map(<[String]>::concat).collect();
        let terms = words.into_iter().enumerate().map(|(number, word)| {
            let compounds: Vec<&str> = joined
                .iter()
                .map(String::as_str)
                .filter(|compound| compound.starts_with(&word) || compound.ends_with(&word))
                .collect();
            let found = spellings_of(&word, &compounds, index, &stemmer);
            for &(spelling, weight) in &found {
                if matches[spelling].is_none_or(|(_, other)| other < weight) {
                    matches[spelling] = Some((number as u8, weight));
                }
            }
            Term { roles: roles_named(&word), is_on_page: !found.is_empty(), word }
        });
        Self { terms: terms.collect(), phrase, matches }
    }

    pub fn is_question(&self) -> bool {
        self.phrase.iter().any(|word| is_question_word(word))
    }

    /// The words that match nothing on the page.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        let missing = self.terms.iter().filter(|term| !term.is_on_page && term.roles.is_empty());
        missing.map(|term| term.word.as_str())
    }

    /// Whether some words match, but a number is missing, or half the words of what is no question.
    /// A question is expected to use words that its answer does not.
    pub fn misses_its_point(&self) -> bool {
        let missing = self.missing().count();
        let is_unspaced_text = self.phrase.iter().any(|word| word.contains(is_unspaced));
        let lacks_half =
            missing * 2 >= self.terms.len() && !self.is_question() && !is_unspaced_text;
        missing < self.terms.len()
            && (lacks_half || self.missing().any(|word| word.contains(char::is_numeric)))
    }
}

/// "signup" becomes "sign" and "up" when the page has only those.
fn split_compound(word: &str, index: &Index) -> Vec<String> {
    let has = |piece: &str| index.terms().any(|term| term == piece);
    let is_candidate =
        (5..=24).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_candidate && roles_named(word).is_empty() && !has(word) {
        let side_by_side = |&at: &usize| {
            let is = |word: &super::index::Word, piece: &str| index.term(word.term) == piece;
            has(&word[..at])
                && has(&word[at..])
                && index
                    .words
                    .windows(2)
                    .any(|pair| is(&pair[0], &word[..at]) && is(&pair[1], &word[at..]))
        };
        if let Some(at) = (2..word.len() - 1).find(side_by_side) {
            return vec![word[..at].to_owned(), word[at..].to_owned()];
        }
    }
    vec![word.to_owned()]
}

/// The page's spellings that match a word, with their weights. A typo is considered only when
/// nothing else matches, and never in a number.
fn spellings_of(
    word: &str,
    compounds: &[&str],
    index: &Index,
    stemmer: &Stemmer,
) -> Vec<(usize, f32)> {
    let is_wordy = word.chars().all(|c| c.is_alphabetic() && !is_unspaced(c));
    let stem = stemmer.stem(word);
    let opening = &word.as_bytes()[..word.len().min(2)];
    let weigh = |term: &str| match term {
        _ if term == word || compounds.contains(&term) => Some(EXACT),
        _ if !is_wordy || !term.as_bytes().starts_with(opening) => None,
        _ if shared_start(term, word) + 2 >= stem.len() && stemmer.stem(term) == stem => {
            Some(SAME_STEM)
        }
        _ if is_other_ending(word, term) => Some(SAME_START),
        _ => None,
    };
    let numbered = index.terms().enumerate();
    let mut found: Vec<(usize, f32)> =
        numbered.clone().filter_map(|(at, term)| Some((at, weigh(term)?))).collect();
    let length = word.chars().count();
    if is_wordy
        && length >= 4
        && found.iter().all(|(_, weight)| *weight < TYPO)
        && roles_named(word).is_empty()
    {
        let edits = if length >= 8 { 2 } else { 1 };
        // In a short word another first letter makes another word.
        let is_near = |term: &str| {
            (length > 5 || shared_start(term, word) > 0) && is_within(edits, word, term)
        };
        found.extend(numbered.filter(|(_, term)| is_near(term)).map(|(at, _)| (at, TYPO)));
    }
    found
}

fn shared_start(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()
}

/// A word begun, or inflected in a language that the stemmer does not know.
fn is_other_ending(word: &str, term: &str) -> bool {
    let shared = shared_start(word, term);
    let (left, extra) = (word.chars().count() - shared, term.chars().count() - shared);
    (shared >= 4 && left == 0) || (shared >= 5 && left <= 2 && extra <= 3)
}

/// The cheap tests come first, as this runs on every spelling of the page.
pub(super) fn is_within(edits: usize, word: &str, term: &str) -> bool {
    let letters = |text: &str| text.bytes().fold(0u64, |set, byte| set | 1 << (byte % 64));
    let width = if word.is_ascii() { 1 } else { 3 };
    word.len().abs_diff(term.len()) <= edits * width
        && word.len() <= 64
        && (letters(word) ^ letters(term)).count_ones() as usize <= 2 * edits * width
        && strsim::osa_distance(word, term) <= edits
}

/// The roles that a word in a query or a role filter stands for.
pub(super) fn roles_named(word: &str) -> &'static [Role] {
    use Role::*;
    let singular = word.strip_suffix("es").filter(|stem| stem.ends_with(['x', 'h']));
    match singular.or(word.strip_suffix('s')).unwrap_or(word) {
        "button" => &[Button, Clickable],
        "link" => &[Link],
        "box" => &[Textbox, Searchbox, Combobox, Spinbutton, Checkbox],
        "bar" | "textbox" | "textarea" => &[Textbox, Searchbox, Combobox],
        "field" | "input" => {
            &[Textbox, Searchbox, Combobox, Spinbutton, Date, DateTime, Time, Color]
        }
        "search" | "searchbox" => &[Searchbox],
        "checkbox" => &[Checkbox, MenuItemCheckbox],
        "toggle" | "switch" => &[Switch, Checkbox],
        "radio" => &[Radio, MenuItemRadio],
        "dropdown" | "select" | "combobox" => &[Combobox, Listbox],
        "option" => &[Option],
        "slider" => &[Slider],
        "tab" => &[Tab],
        "menu" => &[Menu, MenuBar, MenuItem, Navigation],
        "heading" | "headline" => &[Heading],
        "image" | "picture" | "photo" => &[Image],
        "table" => &[Table, Grid, TreeGrid],
        "form" => &[Form],
        "dialog" | "modal" | "popup" => &[Dialog, AlertDialog],
        "alert" | "error" | "message" => &[Alert, Status],
        _ => &[],
    }
}
