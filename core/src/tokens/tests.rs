//! Counts are compared with tiktoken-rs, the reference.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiktoken_rs::CoreBPE;

use super::{Encoding, count_tokens};

pub(super) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(200_000);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn references() -> Vec<(Encoding, &'static CoreBPE)> {
    vec![
        (Encoding::O200k, tiktoken_rs::o200k_base_singleton()),
        #[cfg(feature = "cl100k")]
        (Encoding::Cl100k, tiktoken_rs::cl100k_base_singleton()),
    ]
}

#[track_caller]
fn assert_exact(text: &str) {
    for (encoding, reference) in references() {
        let expected = reference.count_ordinary(text);
        assert_eq!(count_tokens(text, encoding), Ok(expected), "{encoding} of {text:?}");
    }
}

/// Short runs from many scripts, and what comes between words.
fn fragment() -> impl Strategy<Value = String> {
    const PATTERNS: [&str; 22] = [
        "[A-Z]{0,3}[a-z]{0,8}",
        "'(?i:s|t|re|ve|m|ll|d|l|r)",
        "[0-9]{1,7}",
        r"[ \t\r\n]{1,4}",
        " ",
        r"\s{1,3}",
        "[[:punct:]]{1,4}",
        r"\p{Latin}{1,5}",
        "[А-я]{1,9}",
        "[Α-Ρα-ω]{1,9}",
        "[ء-ٟ]{1,9}",
        r"\p{Hebrew}{1,6}",
        r"\p{Devanagari}{1,9}",
        r"\p{Thai}{1,12}",
        "[一-俿]{1,12}",
        "[ぁ-ヿ]{1,9}",
        "[가-낗]{1,5}",
        r"[\p{Emoji}\u{200d}\u{fe0f}]{1,3}",
        r"\p{M}{1,2}",
        r"[\p{Lt}\p{Lm}]",
        r"\p{N}{1,4}",
        r"(?s:.){1,3}",
    ];
    proptest::strategy::Union::new(PATTERNS.map(|p| proptest::string::string_regex(p).unwrap()))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn mixed_scripts_count_as_in_the_reference(parts in prop::collection::vec(fragment(), 0..12)) {
        assert_exact(&parts.concat());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn long_pieces_count_as_in_the_reference(
        text in "[a-z]{1000,3000}|[ab]{1000,3000}|[-=]{1000,3000}|[ \t]{1000,3000}|[一-俿]{300,900}",
    ) {
        assert_exact(&text);
    }
}

/// Compares the cuts themselves, since a wrong cut often leaves the count right.
#[test]
fn every_short_sequence_of_classes_is_cut_as_by_the_pattern() {
    const ALPHABET: [char; 11] = ['A', 's', '的', '\u{301}', '7', '\n', ' ', '\t', '\'', '/', '!'];
    let pattern = fancy_regex::Regex::new(tiktoken_rs::O200K_BASE_PAT_STR).unwrap();
    let mut texts = vec![String::new()];
    for _ in 0..4 {
        texts =
            texts.iter().flat_map(|text| ALPHABET.map(|next| format!("{text}{next}"))).collect();
        for text in &texts {
            for piece in pattern.find_iter(text).map(Result::unwrap) {
                assert_eq!(super::split::o200k(text, piece.start()), piece.end(), "{text:?}");
            }
            assert_exact(text);
        }
    }
}

#[test]
fn saved_pages_count_as_in_the_reference() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/cases");
    let paths = std::fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths.filter(|path| path.extension() == Some("html".as_ref())).collect();
    assert!(pages.len() > 20);
    for page in pages {
        assert_exact(&std::fs::read_to_string(page).unwrap());
    }
}

#[test]
fn special_tokens_are_ordinary_text() {
    assert_exact("<|endoftext|> and <|endofprompt|>");
    assert!(count_tokens("<|endoftext|>", Encoding::O200k).unwrap() > 1);
}

#[test]
fn long_runs_of_one_character_count_as_in_the_reference() {
    for character in ["a", "A", " ", "\n", "=", "的"] {
        assert_exact(&character.repeat(5003));
    }
}

#[test]
fn bytes4_rounds_up() {
    for (text, tokens) in [("", 0), ("a", 1), ("abcd", 1), ("abcde", 2), ("的的", 2)] {
        assert_eq!(count_tokens(text, Encoding::Bytes4), Ok(tokens));
    }
}
