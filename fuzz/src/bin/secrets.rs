//! Fuzzes [`axsnap_fuzz::secrets`].
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| axsnap_fuzz::secrets(data));
