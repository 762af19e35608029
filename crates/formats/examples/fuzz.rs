//! Lets libFuzzer look for a file that makes the reader or a writer panic. `scripts/fuzz` runs it.

#![no_main]

use reins_formats::read::{self, ReadOptions};
use reins_formats::write::{self, OutputFormat, WriteOptions};

libfuzzer_sys::fuzz_target!(
    // libFuzzer's own hook would also stop at the panics that the reader catches in its libraries.
    init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))),
    |bytes: &[u8]| {
        // Taking up the offers reaches the options.
        let offered = read_and_write(bytes, &ReadOptions::default());
        if let Some(options) = offered.get(bytes.len() % (offered.len() + 1)) {
            read_and_write(bytes, options);
        }
    }
);

/// Gives the other readings that were offered.
fn read_and_write(bytes: &[u8], options: &ReadOptions) -> Vec<ReadOptions> {
    let name = if bytes.len().is_multiple_of(8) {
        "file.json"
    } else {
        "file"
    };
    let tables = read::bytes(name, bytes.to_vec(), options).unwrap_or_default();
    for found in &tables {
        write::csv(&found.table);
        let (mut json, format) = (Vec::new(), OutputFormat::from_name("json").unwrap());
        let options = WriteOptions {
            format,
            ..WriteOptions::default()
        };
        write::to(&mut json, &[("table", &found.table)], &options).unwrap();
        serde_json::from_slice::<serde::de::IgnoredAny>(&json).unwrap();
    }
    let notices = tables.into_iter().flat_map(|found| found.notices);
    notices
        .filter_map(|notice| Some(notice.offer?.options))
        .collect()
}
