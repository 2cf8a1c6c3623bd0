//! Prepares the token counter's tables, so that a program has nothing to load.

use std::path::Path;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

#[path = "src/tokens/class.rs"]
mod class;
#[cfg(any(feature = "o200k", feature = "cl100k"))]
#[expect(dead_code, reason = "the library reads the tables that this script only writes")]
#[path = "src/tokens/table.rs"]
mod table;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    std::thread::scope(|_scope| {
        #[cfg(feature = "o200k")]
        _scope
            .spawn(|| write_vocabulary("o200k", &tiktoken_rs::o200k_base().expect("o200k loads")));
        #[cfg(feature = "cl100k")]
        write_vocabulary("cl100k", &tiktoken_rs::cl100k_base().expect("cl100k loads"));
        write_classes();
    });
}

fn write(name: &str, bytes: &[u8]) {
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(name), bytes).expect("OUT_DIR is writable");
}

#[cfg(any(feature = "o200k", feature = "cl100k"))]
fn write_vocabulary(name: &str, reference: &tiktoken_rs::CoreBPE) {
    let (mut text, mut lengths) = (Vec::new(), Vec::new());
    // A gap in the ranks parts the ordinary tokens from the special ones.
    for token in (0..).map_while(|rank| reference.decode_bytes(&[rank]).ok()) {
        lengths.push(u8::try_from(token.len()).expect("tokens are under 256 bytes"));
        text.extend_from_slice(&token);
    }
    let (starts, slots) = table::index(&text, &lengths);
    write(&format!("{name}.text"), &text);
    write(&format!("{name}.starts"), starts.as_flattened());
    write(&format!("{name}.slots"), slots.as_flattened());
}

/// Takes the Unicode data from the crate that the reference's own patterns use.
fn write_classes() {
    let mut classes = vec![class::OTHER; char::MAX as usize + 1];
    for (pattern, class) in [
        (r"[\p{Lu}\p{Lt}]", class::UPPER),
        (r"\p{Ll}", class::LOWER),
        (r"[\p{Lm}\p{Lo}]", class::CASELESS),
        (r"\p{M}", class::MARK),
        (r"\p{N}", class::NUMBER),
        (r"[\s--\r\n]", class::SPACE),
        (r"[\r\n]", class::NEWLINE),
    ] {
        let parsed = regex_syntax::parse(pattern).expect("the pattern is valid");
        let HirKind::Class(Class::Unicode(set)) = parsed.kind() else {
            panic!("{pattern} is not a class of characters");
        };
        for range in set.ranges() {
            classes[range.start() as usize..=range.end() as usize].fill(class);
        }
    }

    let (mut distinct, mut block_of) = (Vec::new(), Vec::new());
    for block in classes.chunks(class::BLOCK) {
        let index = distinct.iter().position(|&seen| seen == block).unwrap_or_else(|| {
            distinct.push(block);
            distinct.len() - 1
        });
        block_of.push(u8::try_from(index).expect("there are at most 256 distinct blocks"));
    }
    write("blocks", &block_of);
    write("classes", &distinct.concat());
}
