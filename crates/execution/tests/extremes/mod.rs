//! Numbers at the edges of their types, where handing a column to Polars could lose something.

use polars_core::prelude::*;
use reins_execution::run;
use reins_script::{Script, Value};
use reins_table::{Column, Table, Tables, Values};

fn result<const N: usize>(sentence: &str, tables: [(&str, Table); N]) -> Vec<Vec<String>> {
    let done = run(
        &Script::parse(sentence).unwrap(),
        &Tables::from_iter(tables),
    )
    .unwrap();
    done.final_table().unwrap().1.to_rows()
}

#[test]
fn a_blank_key_does_not_match_an_infinity_in_a_join_on_two_keys() {
    let left = Table::from_rows(&["k", "g"], &[["", "a"], ["1", "a"]]);
    let floats = [f64::NAN, 1.0, f64::INFINITY].map(Value::Float);
    let right = Table::new(vec![
        Column::from_values("k", Values::of(&floats, None)),
        Column::from_cells("g", ["a"; 3]),
        Column::from_cells("found", ["nan", "one", "infinity"]),
    ]);
    let rows = result("Join l with r on k and g", [("l", left), ("r", right)]);
    assert_eq!(rows, [["", "a", ""], ["1", "a", "one"]]);
}

#[test]
fn exact_numbers_that_floats_cannot_tell_apart_keep_their_ranks() {
    let table = Table::from_rows(&["k"], &[["1"], ["0"], ["2"]]);
    let rank = "RANK(IF(k = 0, 0.000000000001, 900000000000000000 + k))";
    let rows = result(
        &format!("Add a column n to t, computed as {rank}"),
        [("t", table)],
    );
    assert_eq!(rows, [["1", "2"], ["0", "3"], ["2", "1"]]);
}

#[test]
fn decimals_of_38_digits_add_up_exactly() {
    let most = 10i128.pow(38) - 1;
    let digits = Int128Chunked::from_vec(PlSmallStr::EMPTY, vec![most, 5, -most]);
    let values = Values::from_series(digits.into_decimal_unchecked(38, 0).into_series());
    let table = Table::new(vec![Column::from_values("x", values)]);
    assert_eq!(
        result("Summarise t: the sum of x as total", [("t", table)]),
        [["5"]]
    );
}
