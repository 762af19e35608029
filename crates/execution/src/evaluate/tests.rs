//! Large tables take short cuts, which must give what a pass row by row gives.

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
