//! Large files that are memory-mapped.

use std::fs::{self, File};
use std::io::Write;

use reins_formats::read::MappedFile;

use super::*;

#[test]
fn nothing_is_written_from_a_file_that_changed_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.csv"), folder.path().join("out.csv"));
    let text = "id,body\n".to_owned() + &format!("1,{}\n", "x".repeat(9_000)).repeat(1_000);
    fs::write(&input, &text).unwrap();
    assert!(read::contents(&input).unwrap() == text.as_bytes());
    let mapped = MappedFile::open(&input).unwrap();
    let tables = read::mapped_file("in.csv", &mapped, &ReadOptions::default()).unwrap();
    let options = WriteOptions {
        sources: vec![mapped],
        ..WriteOptions::default()
    };
    let write = || {
        write::path(
            &output,
            &[write::Sheet::new("in", &tables[0].table)],
            &options,
        )
    };
    write().unwrap();
    File::options()
        .append(true)
        .open(&input)
        .unwrap()
        .write_all(b"2,y\n")
        .unwrap();
    assert!(
        write()
            .unwrap_err()
            .message
            .contains("changed while it was being read")
    );
    assert!(fs::read_to_string(&output).unwrap() == text);
}
