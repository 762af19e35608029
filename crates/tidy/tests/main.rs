//! Model-written tables. In `untidy.txt`, a line with `=>` is followed by the first rows of what the
//! first offer gives. No table in `tidy.txt` gets an offer.

use itertools::Itertools;
use reins_execution::run;
use reins_table::{Table, Tables};
use reins_tidy::offers;

fn table(text: &str) -> Table {
    let lines = text.lines().filter(|line| !line.starts_with("# "));
    let rows = lines
        .map(|line| line.split('|').collect_vec())
        .collect_vec();
    Table::from_rows(&rows[0], &rows[1..])
}

fn written(table: &Table) -> String {
    let rows = table.to_rows().into_iter().map(|row| row.join("|"));
    [table.names().join("|")].into_iter().chain(rows).join("\n")
}

fn tidied(table: &Table) -> Option<Table> {
    let tables: Tables = [("t", table.clone())].into_iter().collect();
    let run = run(&offers("t", table).first()?.script, &tables).unwrap();
    run.tables.get("t").cloned()
}

#[test]
fn the_first_offer_makes_each_table_tidy() {
    let fault = |case: &str| {
        let (before, after) = case.split_once("\n=>\n").unwrap();
        let title = before.lines().next().unwrap();
        let Some(result) = tidied(&table(before)) else {
            return Some(format!("{title}: no offer"));
        };
        if written(&result.head(after.lines().count() - 1)) != after {
            return Some(format!("{title}:\n{}", written(&result.head(5))));
        }
        let further = offers("t", &result).into_iter().next();
        further.map(|offer| format!("{title}: and then {}", offer.text))
    };
    let cases = include_str!("untidy.txt").trim_end().split("\n\n");
    let faults = cases.filter_map(fault).join("\n");
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_tidy_table_gets_no_offer() {
    let fault = |case: &str| {
        let offer = offers("t", &table(case)).into_iter().next()?;
        Some(format!("{}: {}", case.lines().next()?, offer.text))
    };
    let cases = include_str!("tidy.txt").trim_end().split("\n\n");
    let faults = cases.filter_map(fault).join("\n");
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_cell_beyond_the_sample_is_not_lost_with_its_column() {
    let block = |at: usize| format!("Shop {at}||\n|tea|{at}\n|jam|7\n");
    let text = format!("shop|item|qty\n{}odd|cake|1", (0..500).map(block).join(""));
    let result = tidied(&table(&text)).unwrap();
    assert_eq!(result.height(), 1001);
    assert_eq!(result.to_rows()[1000], ["Shop 499", "odd", "cake", "1"]);
}

#[test]
fn thousands_of_blanks_are_left_out() {
    let weeks = (1..=20).map(|week| format!("wk{week}")).join("|");
    let songs = (0..400)
        .map(|song| format!("s{song}|9|7{}", "|NA".repeat(18)))
        .join("\n");
    let result = tidied(&table(&format!("song|{weeks}\n{songs}"))).unwrap();
    assert_eq!(
        written(&result.head(3)),
        "song|week|value\ns0|1|9\ns0|2|7\ns1|1|9"
    );
}

#[test]
fn tables_with_next_to_nothing_get_no_offer() {
    for text in [
        "a",
        "a|b",
        "a\n1",
        "a|b\n|",
        "_|-\n|\n|",
        "2020|2021|2022",
        "a\n,\n;",
    ] {
        assert!(offers("t", &table(text)).is_empty(), "{text}");
    }
    assert!(offers("t", &Table::with_height(3, Vec::new())).is_empty());
}
