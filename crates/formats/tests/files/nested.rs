//! JSON and archives.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;

use super::*;

#[test]
fn records_are_found_wherever_they_stand() {
    for file in [
        r#"[{"a":1,"b":{"c":"x"}},{"b":{"c":"y"},"a":2}]"#,
        "{\"a\":1,\"b\":{\"c\":\"x\"}}\r\n\n{\"a\":2,\"b\":{\"c\":\"y\"}}\n",
        r#"{"meta":{"page":1},"data":{"items":[{"a":1,"b":{"c":"x"}},{"a":2,"b":{"c":"y"}}]}}"#,
        r#"{"a":[1,2],"b.c":["x","y"]}"#,
        r#"[["a","b.c"],[1,"x"],[2,"y"]]"#,
        r#"{"columns":["a","b.c"],"data":[[1,"x"],[2,"y"]]}"#,
    ] {
        assert_eq!(shown(&one("download", file)), "a|b.c / 1|x / 2|y", "{file}");
    }
    assert_eq!(
        shown(&one("a.json", r#"{"p":{"n":1},"q":{"n":2}}"#)),
        "key|n / p|1 / q|2"
    );
    assert_eq!(shown(&csv("[id],[name] / 1,Ann")), "[id]|[name] / 1|Ann");
}

#[test]
fn nothing_in_a_record_is_lost() {
    let file = r#"[{"id":400000000000000000001,"a":null,"p":1.10,"p":2},{"a":{"b":1},"a.b":2}]"#;
    assert_eq!(
        shown(&one("a.json", file)),
        "id|p|p_2|a.b|a.b_2 / 400000000000000000001|1.10|2|| / |||1|2"
    );
}

#[test]
fn nan_from_python_is_a_blank() {
    assert_eq!(
        shown(&one("a.json", r#"[{"a":NaN,"b":"a NaN"},{"a":1,"b":"c"}]"#)),
        "a|b / |a NaN / 1|c"
    );
}

#[test]
fn an_item_keeps_its_place_in_a_list() {
    let file = r#"[{"tray":"T1","slots":["red", "", "blue"]}]"#;
    assert_eq!(
        shown(&one("a.json", file)),
        r#"tray|slots / T1|["red","","blue"]"#
    );
    assert_eq!(
        shown(&accepting("Give each item", "a.json", file)),
        "tray|slots.1|slots.2|slots.3 / T1|red||blue"
    );
}

#[test]
fn a_broken_line_is_named_and_the_rest_can_be_read() {
    let file = "{\"a\":1}\n{\"a\":\n{\"a\":3}\n";
    let message = refusal("a.jsonl", file);
    assert!(
        message.contains("Line 2") && message.contains("--skip-broken"),
        "{message}"
    );
    let found = read::bytes(
        "a.jsonl",
        file.into(),
        &ReadOptions {
            skip_broken: true,
            ..ReadOptions::default()
        },
    )
    .unwrap()
    .remove(0);
    assert_eq!(shown(&found), "a / 1 / 3");
    assert_says(&found, "line 2");
    assert!(refusal("a.json", "[\n{\"a\":1},\n}").contains("line 3"));
    assert!(
        refusal(
            "a.json",
            format!("[{}1{}]", "{\"a\":".repeat(5000), "}".repeat(5000))
        )
        .contains("64 levels")
    );
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn archives_open_as_the_files_in_them() {
    let found = one("sales.csv.gz", gzipped(b"a;b\n1;2\n"));
    assert_eq!(
        (found.name.as_str(), shown(&found).as_str()),
        ("sales", "a|b / 1|2")
    );
    let book = written(&csv("b,a / 4,3").table, "xlsx");
    let bytes = zipped(&[
        ("2024/jan.csv", b"a,b\n1,2\n"),
        ("__MACOSX/._jan.csv", b"\0"),
        ("feb.xlsx", &book),
        ("notes.pdf", b"%PDF-"),
    ]);
    assert_says(&all("months.zip", &bytes)[0], "notes.pdf");
    assert_eq!(
        shown(&accepting("Open them as one", "months.zip", bytes)),
        "source|a|b / jan|1|2 / feb|3|4"
    );
}

#[test]
fn whatever_reins_writes_is_found_in_a_zip() {
    let table = csv("a,b / 1,x").table;
    for format in OutputFormat::all() {
        let name = format!("a.{}", format.extension());
        let zip = zipped(&[(&name, &written(&table, &format.name()))]);
        assert_eq!(shown(&one("a.zip", zip)), "a|b / 1|x", "{name}");
    }
}

#[test]
fn archives_that_are_cut_short_or_too_large_are_refused() {
    let packed = gzipped(b"a,b\n1,2\n");
    assert!(refusal("a.csv.gz", &packed[..packed.len() - 6]).contains("cut short"));
    assert!(refusal("a.gz", gzipped(&gzipped(&packed))).contains("two archives deep"));
    let mut huge = zipped(&[("a.csv", b"a\n1\n")]);
    let listing = huge
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    huge[listing + 24..][..4].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    assert!(refusal("a.zip", huge).contains("unpacks to too much"));
}

#[test]
fn comments_last_commas_and_fences_are_passed_over() {
    for (name, json) in [
        (
            "pasted",
            "```json\n[{\"url\":\"http://a/#b\",\"n\":NaN}]\n```\n",
        ),
        (
            "a.json",
            "// exported\n[{\"url\":\"http://a/#b\", /* none */ \"n\":null,},]",
        ),
        (
            "a.jsonl",
            "# exported\n{\"url\":\"http://a/#b\",\"n\":null,}\n",
        ),
    ] {
        let found = one(name, json);
        assert_eq!(shown(&found), "url|n / http://a/#b|");
        assert_says(&found, "Passed over");
    }
    assert_eq!(
        shown(&one("a.json", r#"[{"n":-Infinity},{"n":2}]"#)),
        "n / -Infinity / 2"
    );
    assert!(refusal("a.jsonl", "{\"n\":1}\n/*\n{\"n\":2}\n").contains("Line 2"));
}

#[test]
fn parquet_keeps_far_dates_seconds_long_decimals_and_intervals() {
    assert_eq!(
        shown(&one(
            "a.parquet",
            include_bytes!("samples/extremes.parquet")
        )),
        "until|clock|id|price / 9999-12-31 00:00:00|09:30:15|123456789012345678901234567890|123456789012.123456"
    );
    assert_eq!(
        shown(&one(
            "a.parquet",
            include_bytes!("samples/interval.parquet")
        )),
        "id|wait.months|wait.days|wait.nanoseconds / 1|2|3|0:00"
    );
}
