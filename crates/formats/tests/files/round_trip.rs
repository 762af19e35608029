//! Whatever is written reads back the same.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reins_table::Column;

use super::*;

/// The cells of a column: all of one type, or text that is hard to write.
fn cells(rows: usize) -> impl Strategy<Value = Vec<String>> {
    let patterns = [
        "-?[1-9][0-9]{0,14}",
        "-?[1-9][0-9]{0,9}\\.[0-9]{2}",
        "[1-9][0-9]{16,24}",
        "0[0-9]{4}",
        "(18|19|20)[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])",
        "20[0-9]{2}-0[1-9]-1[0-9] [01][0-9]:[0-5][0-9]:[0-5][0-9]",
        "[01][0-9]:[0-5][0-9]:[0-5][0-9]",
        "true|false",
        "['=+@ \t-]{0,3}[a-cé表😀][a-c,;|'\"\\\\ \t\r\n<&_]{0,8}",
    ];
    let cell = |pattern: &'static str| prop_oneof![1 => Just(String::new()), 6 => pattern];
    prop::sample::select(patterns.to_vec())
        .prop_flat_map(move |pattern| prop::collection::vec(cell(pattern), rows))
}

/// Tables whose first column is never blank, since a row of blanks is an empty row.
fn tables() -> impl Strategy<Value = Table> {
    (1..8usize)
        .prop_flat_map(|rows| prop::collection::vec(cells(rows), 1..5))
        .prop_map(|columns| {
            let ids = Column::from_cells(
                "id",
                (0..columns[0].len()).map(|row| (row * row).to_string()),
            );
            Table::new(
                [ids]
                    .into_iter()
                    .chain(
                        columns
                            .iter()
                            .zip(["a", "b c", "=d", "é"])
                            .map(|(cells, name)| Column::from_cells(name, cells)),
                    )
                    .collect(),
            )
        })
}

fn values(table: &Table) -> Vec<(&str, Vec<reins_script::Value>)> {
    table
        .columns()
        .iter()
        .map(|column| (column.name(), column.values().iter().collect()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_format_gives_the_same_values(table in tables()) {
        for format in &output_names() {
            let again = reread(&table, format).table;
            prop_assert_eq!(values(&again), values(&table), "{:?}", format);
        }
    }

    #[test]
    fn text_files_give_the_same_cells(table in tables(), alone in 1..5usize) {
        let column = table.columns()[alone.min(table.width() - 1)].with_name("name");
        for (table, format) in [(&table, "csv"), (&table, "excel-csv"), (&table, "tsv"), (&Table::new(vec![column]), "csv")] {
            prop_assert_eq!(reread(table, format).table.to_rows(), table.to_rows(), "{}", write::csv(table));
        }
    }
}

#[test]
fn formulas_stay_text_and_negative_numbers_stay_numbers() {
    let table = Table::new(vec![Column::from_cells(
        "a",
        [
            "=1+1", "@SUM(A1)", "-2+3", "\t=1", "'=1", "-5", "-1.5e-3", "-", "+44 20",
        ],
    )]);
    assert_eq!(
        String::from_utf8(written(&table, "csv")).unwrap(),
        "a\n'=1+1\n'@SUM(A1)\n'-2+3\n\"'\t=1\"\n''=1\n-5\n-1.5e-3\n-\n+44 20\n"
    );
    assert_eq!(reread(&table, "csv").table.to_rows(), table.to_rows());
    assert!(written(&table, "excel-csv").starts_with("\u{feff}a\r\n".as_bytes()));
}
