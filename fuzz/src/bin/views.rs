//! Fuzzes [`axsnap_fuzz::views`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::views(data));
