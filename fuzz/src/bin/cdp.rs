//! Fuzzes [`axsnap_fuzz::cdp`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::cdp(data));
