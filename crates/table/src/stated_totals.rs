//! Compares the rows of a file with the totals that it states for them.

use itertools::Itertools;
use reins_script::spelling::DecimalMark;
use reins_script::wording::listed;
use reins_script::{Spelling, Type, Unit};
use rust_decimal::Decimal;

use crate::Table;

/// The sum of a column, and the stated total that is nearest to it.
pub fn compare_total(table: &Table, name: &str) -> Option<(Decimal, Decimal)> {
    let (column, totals) = (table.column(name).ok()?, table.stated_totals.get(name)?);
    let with = |mark: DecimalMark| {
        let spelling = Spelling {
            decimal_mark: Some(mark),
            unit: column.reading().spelling.unit.or(Some(Unit::anything())),
            ..column.reading().spelling
        };
        let number = |cell: &str| spelling.read(cell, Type::Decimal)?.as_decimal();
        let stated = totals.iter().filter_map(|cell| number(cell)).collect_vec();
        let sum = add_up((0..column.len()).filter_map(|row| number(&column.cell(row))))?;
        // Subtotals with no grand total state one together.
        let together = add_up(stated.iter().copied()).filter(|_| !stated.is_empty());
        let stated = stated
            .into_iter()
            .map(|total| total.round_dp(6))
            .chain(together);
        Some((
            sum,
            stated.min_by_key(|stated| stated.saturating_sub(sum).abs())?,
        ))
    };
    let reading = column.reading();
    let marks = match reading
        .spelling
        .decimal_mark
        .filter(|_| reading.doubt.is_none())
    {
        Some(mark) => vec![mark],
        None => vec![DecimalMark::Point, DecimalMark::Comma],
    };
    (marks.into_iter().filter_map(with))
        .find_or_first(|(sum, stated)| sum == stated && !sum.is_zero())
}

/// Sums that a spreadsheet worked out are off in their last digits.
fn add_up(mut numbers: impl Iterator<Item = Decimal>) -> Option<Decimal> {
    Some(
        numbers
            .try_fold(Decimal::ZERO, Decimal::checked_add)?
            .round_dp(6),
    )
}

/// The columns with a stated total: those that add up to it, and the others.
pub fn partition_columns(table: &Table) -> (Vec<&str>, Vec<&str>) {
    let stated = table
        .names()
        .filter(|name| table.stated_totals.contains_key(*name));
    stated.partition(|name| compare_total(table, name).is_some_and(|(sum, stated)| sum == stated))
}

/// A sentence on whether the rows add up, if the file states any total.
pub fn describe_totals(table: &Table) -> Option<String> {
    match partition_columns(table) {
        (_, wrong) if !wrong.is_empty() => Some(format!(
            "The other rows do not add up to the total in {}.",
            listed(wrong)
        )),
        (right, _) => (!right.is_empty()).then(|| "The other rows add up to the total.".to_owned()),
    }
}
