//! Fuzzes [`axsnap_fuzz::targets`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::targets(data));
