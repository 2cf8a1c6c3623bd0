//! The time of each stage on one capture:
//! `AXSNAP_BENCH_CAPTURE=FILE cargo bench -p axsnap --features internals --bench stages`.
//!
//! Without a file, it reads the example page. Each view starts from a fresh snapshot, so it pays
//! for what later calls would find ready.

use std::sync::LazyLock;
use std::{env, fs};

use axsnap::internals::Raw;
use axsnap::{
    DiffOptions, Encoding, FindOptions, Format, Observer, OutlineOptions, RenderOptions, Snapshot,
    View, count_tokens,
};
use divan::Bencher;

static CAPTURE: LazyLock<Vec<u8>> = LazyLock::new(|| match env::var_os("AXSNAP_BENCH_CAPTURE") {
    Some(path) => fs::read(path).expect("AXSNAP_BENCH_CAPTURE names a file"),
    None => include_bytes!("../../examples/shop.ax.json").to_vec(),
});
static RAW: LazyLock<Raw> = LazyLock::new(|| Raw::read(&CAPTURE).expect("the file is a capture"));

fn main() {
    divan::Divan::default().sample_count(30).config_with_args().main();
}

fn page() -> Snapshot {
    RAW.clone().distil()
}

fn whole(page: &Snapshot, format: Format) -> View {
    page.render(&RenderOptions::default().format(format)).expect("there is no budget to miss")
}

/// Every `step`-th long word of the page.
fn words(step: usize) -> Vec<String> {
    let text = whole(&page(), Format::Compact).into_text();
    let is_long =
        |word: &&str| word.len() > 5 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    text.split(' ').filter(is_long).step_by(step).map(str::to_owned).collect()
}

/// The page with one of its words changed wherever it stands.
fn edited() -> Raw {
    let word = words(1).pop().unwrap_or_default();
    let capture = String::from_utf8_lossy(&CAPTURE).replace(&format!(" {word} "), " changed ");
    Raw::read(capture.as_bytes()).expect("only a word differs")
}

#[divan::bench]
fn bytes_to_compact(bencher: Bencher) {
    let capture = &*CAPTURE;
    bencher.bench(|| Snapshot::parse(capture).map(|page| whole(&page, Format::Compact)));
}

#[divan::bench]
fn read(bencher: Bencher) {
    let capture = &*CAPTURE;
    bencher.bench(|| Raw::read(capture));
}

#[divan::bench]
fn distil(bencher: Bencher) {
    bencher.with_inputs(|| RAW.clone()).bench_values(Raw::distil);
}

#[divan::bench(args = [Format::Compact, Format::Aria, Format::Json, Format::Xml])]
fn format(bencher: Bencher, format: Format) {
    bencher.with_inputs(page).bench_refs(|page| whole(page, format));
}

#[divan::bench]
fn count(bencher: Bencher) {
    let view = whole(&page(), Format::Compact);
    bencher.bench(|| count_tokens(view.text(), Encoding::O200k));
}

#[divan::bench]
fn outline(bencher: Bencher) {
    bencher.with_inputs(page).bench_refs(|page| page.outline(&OutlineOptions::default()));
}

#[divan::bench]
fn first_find(bencher: Bencher) {
    let query = words(40).into_iter().take(3).collect::<Vec<_>>().join(" ");
    bencher.with_inputs(page).bench_refs(|page| page.find(&query, &FindOptions::default()));
}

#[divan::bench]
fn diff(bencher: Bencher) {
    let edited = edited();
    let pages = || (page(), edited.clone().distil());
    bencher.with_inputs(pages).bench_refs(|(old, new)| old.diff(new, &DiffOptions::default()));
}

#[divan::bench]
fn observe(bencher: Bencher) {
    let edited = edited();
    let ready = || {
        let mut observer = Observer::default();
        observer.observe(page()).expect("the default budget holds an outline");
        (observer, edited.clone().distil())
    };
    bencher.with_inputs(ready).bench_values(|(mut observer, page)| observer.observe(page));
}
