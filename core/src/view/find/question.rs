//! The words that make a query a question, and what sort of answer each asks for.
//!
//! They are rare in a page's text, so they would otherwise count as its most telling words.

use crate::text::is_unspaced;

/// What a question asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asks {
    Time,
    Amount,
    Anything,
}

/// Folded, with a hyphen between words. Left out are those that spell a common English word.
const ASKING: [(Asks, &str); 3] = [
    (
        Asks::Time,
        "when what-year which-year what-date what-day what-month what-time what-century \
        what-decade wann welchem-jahr cuando que-ano quand quelle-annee quando wanneer kiedy cand \
        ce-an ne-zaman hangi-yil hangi-yilda khi-nao nam-nao когда каком-году коли ποτε ποιο-ετοσ \
        ποια-χρονια متي اي-عام اي-سنه מתי कब किस-वर्ष किस-साल เมื่อไร เมื่อไหร่ เมื่อใด ปีใด ปีไหน ปีอะไร \
        什么时候 何时 哪一年 哪年 いつ",
    ),
    (
        Asks::Amount,
        "how-many how-much how-long how-old how-far how-big how-large how-tall how-high how-heavy \
        how-fast how-deep how-wide what-percentage what-percent wie-viele wie-viel wieviel \
        wie-lange wie-alt wie-hoch cuanto cuanta cuantos cuantas combien quanto quanti quante \
        quantos quantas hoeveel cati kac bao-nhieu bao-lau сколько скільки ποσο ποσα ποσοι ποσεσ \
        ποσουσ كم כמה कितना कितने कितनी กี่ เท่าไร เท่าไหร่ เท่าใด 多少 多久 几 いくつ いくら",
    ),
    (
        Asks::Anything,
        "how what where which who whom whose why wer wem wen wessen wie wo warum welche welcher \
        welches welchen welchem que cual cuales quien quienes donde como quel quelle quels quelles \
        qui pourquoi qual quais quem onde quale ce cine unde ne nedir neydi neyi neden nerede \
        nasil hangi hangisi kimdir kimdi gi nao tai-sao кто что чем кого кому где как почему какои \
        какая какое какие каких каким какого каком какую каков какова τι που πωσ γιατι ποιοσ ποια \
        ποιο ποιοι ποιεσ ποιον ποιου ما ماذا اين كيف لماذا اي क्या कौन किस किसने किसे किसके कहां कैसे \
        क्यों อะไร ใคร ที่ไหน ไหน ใด ทําไม อย่างไร 什么 为什么 谁 哪里 哪个 哪些 哪 如何 怎么 なぜ どこ",
    ),
];

/// Which of a query's folded words ask, and for what.
pub(super) fn asking(words: &[String]) -> (Vec<bool>, Option<Asks>) {
    let (mut joined, mut starts) = (String::new(), Vec::new());
    for word in words {
        if !(joined.ends_with(is_unspaced) && word.starts_with(is_unspaced)) {
            joined.push('-');
        }
        starts.push(joined.len());
        joined.push_str(word);
    }
    let (mut asks, mut until) = (None, 0);
    let is_asking = starts.into_iter().map(|start| {
        if let Some((what, length)) = asking_at(&joined[start..]).filter(|_| start >= until) {
            until = start + length;
            asks = asks.filter(|&earlier| earlier != Asks::Anything).or(Some(what));
        }
        start < until
    });
    (is_asking.collect(), asks)
}

/// The question word that the text starts with, and its length in bytes.
fn asking_at(text: &str) -> Option<(Asks, usize)> {
    let words = ASKING.iter().flat_map(|(asks, words)| words.split(' ').map(|word| (*asks, word)));
    let starts = |word: &str| {
        let is_whole =
            |rest: &str| rest.is_empty() || rest.starts_with('-') || word.starts_with(is_unspaced);
        text.strip_prefix(word).is_some_and(is_whole)
    };
    words.filter(|(_, word)| starts(word)).map(|(asks, word)| (asks, word.len())).next()
}

impl Asks {
    /// Whether a folded word of the page could be the answer.
    pub fn is_answered_by(self, word: &str) -> bool {
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        let is_year = digits == 4 && word.starts_with(['1', '2']);
        match self {
            Self::Time => {
                is_year
                    || matches!(word, "january" | "february" | "march" | "april" | "june" | "july")
                    || matches!(word, "august" | "september" | "october" | "november" | "december")
                    || word == "century"
            }
            Self::Amount => {
                (digits > 0 && !is_year)
                    || matches!(word, "two" | "three" | "four" | "five" | "six" | "seven" | "eight")
                    || matches!(word, "nine" | "ten" | "eleven" | "twelve" | "twenty" | "thirty")
                    || matches!(word, "forty" | "fifty" | "hundred" | "thousand" | "million")
                    || matches!(word, "billion" | "dozen" | "half")
            }
            Self::Anything => false,
        }
    }
}

/// English words that carry a question's grammar rather than its subject.
pub(super) fn is_stop_word(word: &str) -> bool {
    const WORDS: &str = "a about an and any are as at be been by can could did do does for from had \
        has have i if in into is it its many me much my of on or s should tell that the their \
        there these this to was we were will with would you your";
    WORDS.split(' ').any(|stop| stop == word)
}
