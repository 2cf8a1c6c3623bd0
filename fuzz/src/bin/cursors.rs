//! Fuzzes [`axsnap_fuzz::cursors`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::cursors(data));
