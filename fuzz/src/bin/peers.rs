//! Fuzzes [`axsnap_fuzz::peers`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::peers(data));
