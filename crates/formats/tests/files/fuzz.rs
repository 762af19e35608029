//! Reads damaged files, looking for a panic or for a word that is dropped without a notice.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SAMPLES: &[&str] = &[
    "Title\n\nname,age,town\nAnn,31,\"Oslo, N\"\nBo,45,Rome\nTotal,76,\nSource: x\n",
    "sep=;\r\n;Sales;;Costs;\r\nRegion;Q1;Q2;Q1;Q2\r\nN;1,5;2;3;4\r\nS;1.234,5;(6);7;8\r\n",
    "a\tb\t\tc\td\n1\t2\t\t3\t4\n5\t6\n\nPlot 2\nx\ty\n03/04/2024\t9:05 pm\n",
    "'a', 'b'\n'it\\'s', \"2\n3\"\n'=1, é表\n",
    "x y z\n1 2 3\n4 5 6\n",
    r#"{"meta":{"n":1},"rows":[{"a":1e5,"b":{"c":[1,"\u00e9"]}},{"a":null}]}"#,
    "{\"a\":1}\n[1,[2]]\n{\"a\":{\"b\":\"c\"}}\n",
    "[[\"a\",\"b\"],[1,2],[]]",
];
const PIECES: &[&str] = &[
    ",",
    ";",
    "\t",
    "|",
    " ",
    "\"",
    "\"\"",
    "'",
    "\\",
    "\n",
    "\r",
    "\n\n",
    ",,,",
    "\u{feff}",
    "\u{a0}",
    "é",
    "表",
    "\0",
    "#",
    ":",
    "-",
    ".",
    "e",
    "(",
    "[",
    "]",
    "{",
    "}",
    "0",
    "2024",
    "99999999999999999999999999999",
    "Total",
    "Note: ",
    "Page 1",
    "12:30",
    "Jan",
    "sep=",
];
const OPTIONS: &[&str] = &[
    "{}",
    "{}",
    "{}",
    "{}",
    r#"{"header_row":0}"#,
    r#"{"header_row":2,"header_rows":2}"#,
    r#"{"header_rows":0}"#,
    r#"{"table":2,"header_row":6}"#,
    r#"{"delimiter":"é"}"#,
    r#"{"delimiter":"none","quote":"none"}"#,
    r#"{"delimiter":", ","quote":","}"#,
    r#"{"range":"B2:C"}"#,
    r#"{"encoding":"utf-16le"}"#,
    r#"{"keep_empty_rows":true,"keep_empty_columns":true,"all_text":true}"#,
    r#"{"drop_totals":true,"stack":true}"#,
    r#"{"trim":true,"decimal_comma":true,"serial_dates":["age"]}"#,
    r#"{"skip_broken":true,"split_lists":true}"#,
];
const MARKER: &str = "zq";

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![20 => prop::sample::select(PIECES).prop_map(Vec::from), 1 => any::<u8>().prop_map(|byte| vec![byte]), 3 => Just(Vec::from(MARKER))];
    let change = (
        any::<prop::sample::Index>(),
        prop_oneof![4 => 0..2usize, 1 => 0..40usize],
        piece,
    );
    (
        prop::collection::vec(prop::sample::select(SAMPLES), 1..3),
        prop::collection::vec(change, 0..12),
    )
        .prop_map(|(samples, changes)| {
            let mut bytes = samples.concat().into_bytes();
            for (at, length, piece) in changes {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + length), piece);
            }
            bytes
        })
}

fn check(bytes: Vec<u8>, options: &str) {
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let Ok(tables) = read::bytes("file", bytes, &serde_json::from_str(options).unwrap()) else {
        return;
    };
    let account: String = tables
        .iter()
        .map(|found| shown(found) + &said(found))
        .collect();
    let is_abridged = ["…", " more", "not UTF-8", "Set aside", "set aside"]
        .iter()
        .any(|sign| account.contains(sign));
    assert!(
        options != "{}" || !text.contains(MARKER) || account.contains(MARKER) || is_abridged,
        "{text:?} gave {account:?}"
    );
    for found in &tables {
        assert!(
            found
                .table
                .columns()
                .iter()
                .all(|column| column.values().len() == found.table.height())
        );
        written(&found.table, "csv");
        serde_json::from_slice::<serde::de::IgnoredAny>(&written(&found.table, "json")).unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_files_never_crash_the_reader(bytes in damaged(), options in prop::sample::select(OPTIONS)) {
        check(bytes, options);
    }
}
