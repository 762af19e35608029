#![no_main]

#[expect(dead_code, reason = "each target uses one of the three")]
#[path = "../../tests/parsers/promises.rs"]
mod promises;

libfuzzer_sys::fuzz_target!(|text: &str| promises::formula(text));
