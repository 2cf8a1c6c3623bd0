//! Fuzzes [`axsnap_fuzz::steps`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::steps(data));
