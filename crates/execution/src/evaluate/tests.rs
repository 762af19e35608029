//! Large tables take short cuts, which must give what a pass row by row gives.

use proptest::prelude::*;
use reins_script::formula::Context;
use reins_table::Column;

use super::*;

const ROWS: usize = 40_000;

fn table() -> Table {
    let column = |name: &str, cell: &dyn Fn(usize) -> String| {
        let gaps = ["", " ", "N/A"];
        let cell = |row: usize| {
            gaps.get((row + name.len()) % 23)
                .map_or_else(|| cell(row * 7919), |gap| gap.to_string())
        };
        Column::from_cells(name, (0..ROWS).map(cell))
    };
    Table::new(vec![
        column("town", &|n| format!(" Sainte-Zoë  sur {} ", n % 40)),
        column("reference", &|n| format!("Box {n} of the long shelf")),
        column("day", &|n| format!("{}.03.{}", 1 + n % 28, 1990 + n % 30)),
        // Only the last rows have three decimals.
        column("amount", &|n| {
            format!("{}.{}", n % 901, if n > 39_000 * 7919 { 125 } else { 5 })
        }),
    ])
}

#[test]
fn short_cuts_give_what_each_row_does() {
    let whole = table();
    let kinds = [Type::Text, Type::Text, Type::Date, Type::Decimal];
    assert!(whole.columns().iter().map(Column::kind).eq(kinds));
    let filtered = whole.take((0..ROWS as u32).filter(|row| row % 9 > 0).collect());
    let shuffled = whole
        .take_or_blank((0..ROWS).map(|row| (row % 31 > 0).then_some((row * 7919 % ROWS) as u32)));
    let formulas = [
        "UPPER(TRIM(town))",
        r#"STRIP(TEXTAFTER(reference, " ", 2))"#,
        r#"REGEXREPLACE(reference, "\D", "")"#,
        r#"IF(ISBLANK(day), "none", TEXT(day, "YYYY MMM"))"#,
        "BLANKCOUNT(town, day, amount) * 2",
        "amount * 3",
    ];
    for table in [&whole, &filtered, &shuffled] {
        for formula in formulas {
            let formula: Formula = formula.parse().unwrap();
            let schema = &table.schema();
            let (resolved, _) = formula.resolve(Context { table: "t", schema }).unwrap();
            let values = evaluate(table, &formula).unwrap();
            for row in (0..table.height()).step_by(7) {
                let cell = |name: &str| {
                    let column = table.column(name).unwrap();
                    column.reading().read(&column.cell(row)).unwrap()
                };
                assert_eq!(
                    Ok(values.get(row)),
                    resolved.evaluate(cell),
                    "{formula} on row {row}"
                );
            }
        }
    }
}

#[test]
fn totals_are_those_of_the_values_one_by_one() {
    let (table, scope) = (table(), Scope::new(&["town".to_owned()], &[]));
    let values = |formula: &str| {
        let values = Evaluator::new(&table, &scope).values(&formula.parse().unwrap(), None);
        values
            .unwrap()
            .iter()
            .map(|value| value.to_string())
            .collect_vec()
    };
    // Anything but a bare column is added up by the function itself.
    assert!(values("SUM(amount)") == values("SUM(amount + 0)"));
    assert!(values("AVERAGE(amount)") == values("AVERAGE(amount + 0)"));
}

/// A formula's values within the groups of `g`, as they are shown.
fn per_group(table: &Table, formula: &str) -> Vec<String> {
    let context = Context {
        table: "t",
        schema: &table.schema(),
    };
    let formula: Formula = formula.parse().unwrap();
    let (formula, kind) = formula.resolve(context).unwrap();
    let scope = Scope::new(&["g".to_owned()], &[]);
    let values = Evaluator::new(table, &scope).values(&formula, kind);
    Vec::from_iter(values.unwrap().iter().map(|value| value.to_string()))
}

/// Groups in `g`, and a column of each kind, with blanks and ties.
fn small_tables() -> impl Strategy<Value = Table> {
    let row = (
        "[a-c]?",
        "(-?[1-3](00000000000000)?)?",
        "(-?[1-3](000000000000000000)?\\.[05])?",
        "(-?[1-3]\\.5e[1-2])?",
        "[aAéb]{0,2}|a{9}[ab]",
        "(2024-01-0[1-3])?",
    );
    prop::collection::vec(row, 0..25).prop_map(|rows| {
        let rows: Vec<[String; 6]> = rows.into_iter().map(Into::into).collect();
        Table::from_rows(&["g", "whole", "decimal", "float", "text", "day"], &rows)
    })
}

/// What a window gives at one position of a group, straight from its description.
fn define_window(window: &str, values: &[Value], at: usize) -> Value {
    let present = |values: &[Value]| {
        values
            .iter()
            .filter(|v| !v.is_blank())
            .cloned()
            .collect_vec()
            .into_iter()
    };
    let own = &values[at];
    let rank = |ahead: usize| (!own.is_blank()).then(|| Value::count(ahead + 1));
    Value::from(match window {
        "RANK(#)" => rank(present(values).filter(|v| v.order(own).is_gt()).count()),
        "DENSERANK(#, true)" => rank(
            present(values)
                .filter(|v| v.order(own).is_lt())
                .unique()
                .count(),
        ),
        "PREVIOUS(#, 2)" => at.checked_sub(2).map(|at| values[at].clone()),
        "NEXT(#)" => values.get(at + 1).cloned(),
        "RUNNINGMIN(#)" => present(&values[..=at]).min_by(Value::order),
        "RUNNINGMAX(#)" => present(&values[..=at]).max_by(Value::order),
        "FILLDOWN(#)" => present(&values[..=at]).next_back(),
        _ => present(&values[at..]).next(),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn polars_aggregates_a_column_as_the_functions_are_defined(table in small_tables()) {
        for column in table.columns() {
            let on_numbers = ["SUM", "AVERAGE", "MEDIAN"].into_iter().filter(|_| column.kind().is_number());
            for function in on_numbers.chain(["MIN", "MAX", "COUNT", "COUNTUNIQUE"]) {
                // An argument that is more than a column is left to the definition.
                let name = column.name();
                prop_assert_eq!(
                    per_group(&table, &format!("{function}([{name}])")),
                    per_group(&table, &format!("{function}(COALESCE([{name}], [{name}]))")),
                    "{} of {}", function, name
                );
            }
        }
    }

    #[test]
    fn windows_stay_within_their_groups(table in small_tables()) {
        let windows = [
            "RANK(#)", "DENSERANK(#, true)", "PREVIOUS(#, 2)", "NEXT(#)",
            "RUNNINGMIN(#)", "RUNNINGMAX(#)", "FILLDOWN(#)", "FILLUP(#)",
        ];
        let group = |row: usize| table.columns()[0].cell(row);
        for (column, window) in table.columns().iter().cartesian_product(windows) {
            let expected = (0..table.height()).map(|row| {
                let rows = (0..table.height()).filter(|other| group(*other) == group(row));
                let values = rows.clone().map(|row| column.values().get(row)).collect_vec();
                define_window(window, &values, rows.filter(|other| *other < row).count()).to_string()
            });
            let formula = window.replace('#', &format!("[{}]", column.name()));
            prop_assert_eq!(per_group(&table, &formula), expected.collect_vec(), "{}", formula);
        }
    }
}
