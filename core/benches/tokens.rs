//! Token counting beside tiktoken-rs: `AXSNAP_BENCH_TEXT=FILE cargo bench -p axsnap --bench tokens`.
//!
//! Without a file, it counts the fixtures' pages. The counts are compared before they are timed.

use std::sync::LazyLock;
use std::{env, fs};

use axsnap::{Encoding, count_tokens};
use divan::Bencher;
use divan::counter::BytesCount;
use tiktoken_rs::CoreBPE;

const EXACT: [Encoding; 2] = [Encoding::O200k, Encoding::Cl100k];

static TEXT: LazyLock<String> = LazyLock::new(|| match env::var_os("AXSNAP_BENCH_TEXT") {
    Some(path) => fs::read_to_string(path).expect("AXSNAP_BENCH_TEXT names a UTF-8 file"),
    None => fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/cases"))
        .expect("the fixtures are there")
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.extension() == Some("html".as_ref()))
        .map(|path| fs::read_to_string(path).expect("a fixture is UTF-8"))
        .collect(),
});

fn main() {
    for encoding in EXACT {
        let expected = reference(encoding).count_ordinary(&TEXT);
        assert_eq!(count_tokens(&TEXT, encoding), Ok(expected), "{encoding}");
    }
    divan::main();
}

fn reference(encoding: Encoding) -> &'static CoreBPE {
    match encoding {
        Encoding::Cl100k => tiktoken_rs::cl100k_base_singleton(),
        _ => tiktoken_rs::o200k_base_singleton(),
    }
}

#[divan::bench(args = EXACT)]
fn text_axsnap(bencher: Bencher, encoding: Encoding) {
    bencher.counter(BytesCount::of_str(&*TEXT)).bench(|| count_tokens(&TEXT, encoding));
}

#[divan::bench(args = EXACT, sample_count = 30)]
fn text_tiktoken_rs(bencher: Bencher, encoding: Encoding) {
    bencher.counter(BytesCount::of_str(&*TEXT)).bench(|| reference(encoding).count_ordinary(&TEXT));
}

/// Time is linear if the throughput is the same at both sizes.
#[divan::bench(args = ["a", " "], consts = [100_000, 1_000_000], sample_count = 5)]
fn one_character<const BYTES: usize>(bencher: Bencher, character: &str) {
    let text = character.repeat(BYTES);
    bencher.counter(BytesCount::new(BYTES)).bench(|| count_tokens(&text, Encoding::O200k));
}
