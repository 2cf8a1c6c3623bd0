//! A query's terms, and which of a page's spellings match each.

use super::kinds::{self, Kind};
use super::question::{self, Asks};
use super::spellings::{self, Matches, Wanted};
use crate::index::words::{folded, for_each_word};
use crate::index::{Index, Word};
use crate::page::Page;
use crate::text::is_unspaced;
use crate::tree::Role;

/// The further words of a longer query count only in its exact text.
const MOST_WORDS: usize = 64;
/// So many words are read as a question even if they do not ask.
const WORDS_OF_A_SENTENCE: usize = 6;
/// From so many on, one that only looks like the page's is unlikely to mislead.
const WORDS_FOR_LOOKALIKES: usize = 3;

/// What a term is in its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Word,
    /// "the", "of".
    Grammar,
    /// One of a run of Chinese or Japanese characters.
    Character,
    /// The same in Thai and its neighbours, where one alone means nothing.
    Cluster,
}

pub(super) struct Term {
    pub word: String,
    pub part: Part,
    /// Whether it comes right after the term before it.
    pub follows: bool,
    pub is_repeat: bool,
    /// The roles that the word names: "button", "box".
    pub roles: &'static [Role],
    pub kind: Option<Kind>,
    pub is_on_page: bool,
}

pub(super) struct Query {
    /// Every word, folded.
    pub phrase: Vec<String>,
    pub terms: Vec<Term>,
    pub is_question: bool,
    pub asks: Asks,
    /// The kind of value or control that it asks for.
    pub kind: Option<Kind>,
    /// For each of the page's spellings, an index into `matches`, whose first entry is empty.
    slots: Vec<u32>,
    matches: Vec<Vec<(usize, f32)>>,
}

impl Query {
    pub fn new(text: &str, page: &Page) -> Self {
        let (tree, index) = (&page.tree, page.index());
        let mut written = Vec::new();
        for_each_word(text, |word| {
            written.extend((written.len() < MOST_WORDS).then(|| &text[word]))
        });
        let phrase: Vec<String> = written.iter().map(|word| folded(word)).collect();
        // Two characters make about a word.
        let halves = |word: &String| if word.starts_with(is_unspaced) { 1 } else { 2 };
        let length = phrase.iter().map(halves).sum::<usize>() / 2;
        let (mut is_asking, asks) = question::asking(&phrase);
        let is_question = length >= WORDS_OF_A_SENTENCE
            || (length >= 3 && (asks.is_some() || text.ends_with(['?', '？', '؟'])));
        let is_grammar = |at: usize| is_asking[at] || question::is_stop_word(&phrase[at]);
        let is_all_grammar = (0..phrase.len()).all(is_grammar);
        if is_all_grammar || !is_question {
            is_asking.fill(false);
        }
        let asks_price = phrase.windows(2).any(|pair| pair == ["how", "much"]);
        let mut query = Self {
            terms: Vec::new(),
            is_question,
            asks: asks.filter(|_| is_question).unwrap_or(Asks::Anything),
            kind: asks_price.then_some(Kind::Price),
            slots: vec![0; index.vocabulary().len()],
            matches: vec![Vec::new()],
            phrase,
        };
        // Whoever types one accent is taken to type them all.
        let has_accents = written.iter().any(|word| !word.is_ascii());
        for at in (0..written.len()).filter(|&at| !is_asking[at]) {
            let follows = at > 0 && !is_asking[at - 1];
            // Among keywords, "For" or "To" may be all that a field is called.
            let is_called_so =
                |id| tree.role(id).is_field() && tree.name(id).eq_ignore_ascii_case(written[at]);
            let is_meant = is_all_grammar
                || !is_question
                    && question::is_stop_word(&query.phrase[at])
                    && (0..tree.nodes.len()).any(is_called_so);
            query.add_word(at, has_accents.then_some(written[at]), follows, is_meant, index);
        }
        let words = query.terms.iter().filter(|term| term.part == Part::Word);
        let has_anchor = words.clone().any(|term| term.is_on_page);
        if is_question || (has_anchor && words.count() >= WORDS_FOR_LOOKALIKES) {
            query.add_lookalikes(index);
        }
        query
    }

    fn add_word(
        &mut self,
        at: usize,
        written: Option<&str>,
        mut follows: bool,
        keeps_grammar: bool,
        index: &Index,
    ) {
        let word = self.phrase[at].clone();
        let previous = at.checked_sub(1).map_or("", |before| &self.phrase[before]);
        let next = self.phrase.get(at + 1).map_or("", String::as_str);
        let is_in_run = [previous, next].iter().any(|other| other.starts_with(is_unspaced));
        let kind = kinds::kind_named(previous, &word);
        let part = match word.chars().next().unwrap_or_default() {
            c if is_unspaced(c) && is_in_run && c < '\u{2E80}' => Part::Cluster,
            c if is_unspaced(c) && is_in_run => Part::Character,
            _ if kinds::finishes_kind(self.terms.last().and_then(|term| term.kind), &word)
                || (word == "e" && next == "mail")
                || (question::is_stop_word(&word) && !keeps_grammar) =>
            {
                Part::Grammar
            }
            _ => Part::Word,
        };
        let neighbours = [[previous, &word], [&word, next]].into_iter();
        let joins = |pair: &[&str; 2]| part == Part::Word && !pair.contains(&"");
        let compounds: Vec<String> = neighbours.filter(joins).map(|pair| pair.concat()).collect();
        let inflects = part == Part::Word && spellings::is_wordy(&word);
        let found = spellings::forms(
            &Wanted { folded: &word, written, compounds: &compounds, inflects },
            index,
        );
        let roles = kinds::roles_named(&word);
        let may_be_mistyped = inflects && roles.is_empty() && kind.is_none();
        let has_itself = found.iter().any(|&(spelling, _)| index.folded(spelling) == word);
        let pieces = match (may_be_mistyped && !has_itself).then(|| split(&word, index)).flatten() {
            Some(pieces) => pieces
                .map(|piece| {
                    let wanted = Wanted { folded: piece, written: None, compounds: &[], inflects };
                    (piece.to_owned(), spellings::forms(&wanted, index))
                })
                .to_vec(),
            None => vec![(word, found)],
        };
        self.kind = kind.or(self.kind);
        for (word, mut found) in pieces {
            if may_be_mistyped {
                spellings::add_typos(&word, index, &mut found);
            }
            let is_repeat = self.terms.iter().any(|term| term.word == word);
            let is_on_page = !found.is_empty();
            self.record(self.terms.len(), found);
            self.terms.push(Term { word, part, follows, is_repeat, roles, kind, is_on_page });
            follows = true;
        }
    }

    fn add_lookalikes(&mut self, index: &Index) {
        for number in 0..self.terms.len() {
            let (term, mut found) = (&self.terms[number], Vec::new());
            if term.part == Part::Word && spellings::is_wordy(&term.word) {
                spellings::add_lookalikes(&term.word, index, &mut found);
            }
            self.record(number, found);
        }
    }

    fn record(&mut self, term: usize, found: Matches) {
        for (spelling, quality) in found {
            let slot = &mut self.slots[spelling as usize];
            if *slot == 0 {
                *slot = self.matches.len() as u32;
                self.matches.push(Vec::new());
            }
            let matches = &mut self.matches[*slot as usize];
            match matches.iter_mut().find(|(other, _)| *other == term) {
                Some((_, known)) => *known = known.max(quality),
                None => matches.push((term, quality)),
            }
        }
    }

    /// The terms that a spelling matches, and how well.
    pub fn matches(&self, spelling: u32) -> &[(usize, f32)] {
        &self.matches[self.slots[spelling as usize] as usize]
    }

    /// Whether a spelling matches more than the query's grammar.
    pub fn is_about(&self, spelling: u32) -> bool {
        self.matches(spelling).iter().any(|&(term, _)| self.terms[term].part != Part::Grammar)
    }

    /// The terms that say what is wanted.
    pub fn words(&self) -> impl Iterator<Item = &Term> + Clone {
        self.terms.iter().filter(|term| term.part == Part::Word && !term.is_repeat)
    }

    /// Whether it names nothing but kinds and roles, as "phone number" and "submit button" do.
    pub fn is_only_kinds(&self) -> bool {
        let is_unspaced = |term: &Term| matches!(term.part, Part::Character | Part::Cluster);
        let is_kind = |term: &Term| {
            term.kind.is_some()
                || !term.roles.is_empty()
                || ((self.is_question || self.kind.is_some()) && !term.is_on_page)
        };
        self.words().all(is_kind) && !self.terms.iter().any(is_unspaced)
    }

    /// The words that match nothing on the page, and name no role or kind.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        let is_missing =
            |term: &&Term| !term.is_on_page && term.roles.is_empty() && term.kind.is_none();
        self.words().filter(is_missing).map(|term| term.word.as_str())
    }

    /// Whether some words match, but not a number, or half of them. A question is expected to use
    /// words that its answer does not, and is held only to its numbers.
    pub fn misses_its_point(&self) -> bool {
        let (missing, words) = (self.missing().count(), self.words().count());
        let lacks_half = missing * 2 >= words && !self.is_question;
        missing < words
            && (lacks_half || self.missing().any(|word| word.contains(char::is_numeric)))
    }
}

/// "signup" becomes "sign" and "up" when the page has those side by side.
fn split<'a>(word: &'a str, index: &Index) -> Option<[&'a str; 2]> {
    if !(5..=24).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let (mut heads, mut tails) = (0u32, 0u32);
    for other in index.vocabulary().filter(|other| (2..word.len() - 1).contains(&other.len())) {
        heads |= u32::from(word.starts_with(other)) << other.len();
        tails |= u32::from(word.ends_with(other)) << (word.len() - other.len());
    }
    let is = |found: &Word, piece: &str| index.folded(found.spelling) == piece;
    let cuts = (2..word.len()).filter(|at| heads & tails & 1 << at != 0);
    cuts.map(|at| [&word[..at], &word[at..]]).find(|[head, tail]| {
        index.words.windows(2).any(|pair| is(&pair[0], head) && is(&pair[1], tail))
    })
}
