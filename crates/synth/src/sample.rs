//! Picks the few rows of a table that a search looks at.

use itertools::Itertools;
use reins_script::formula::Bound;
use reins_script::spelling::{DecimalMark, read_figure};
use reins_script::{Formula, Function, Type, Unit, Value};
use reins_table::{Column, Doubt, Table};

use crate::formula::{Source, Term, shape};

/// How many rows are looked through, from the top and again across the whole table.
const SCANNED: usize = 250;
const SHAPED_COLUMNS: usize = 8;

/// Positions from the top of `0..height`, and then spread over the rest.
pub fn spread(height: usize) -> impl Iterator<Item = usize> {
    (0..height.min(SCANNED)).chain((SCANNED..height).step_by(height / SCANNED + 1))
}

/// Up to `count` of the rows, with one of every look before a second of any.
pub fn pick_varied_rows(
    columns: &[&Column],
    rows: impl Iterator<Item = usize>,
    count: usize,
) -> Vec<usize> {
    let look = |row: usize| {
        columns
            .iter()
            .take(SHAPED_COLUMNS)
            .map(|column| shape(&column.cell(row)))
            .join("\n")
    };
    let mut seen: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    let turn = |row: usize| {
        let earlier = seen.entry(look(row)).or_default();
        *earlier += 1;
        (*earlier, row)
    };
    rows.map(turn)
        .sorted()
        .take(count)
        .map(|(_, row)| row)
        .sorted()
        .collect()
}

/// A column on these rows. While its spelling is in doubt it counts as text, for the examples to settle.
pub fn source(column: &Column, rows: &[usize], cost: f32) -> Source {
    let term = |value: &dyn Fn(usize) -> Value| {
        Term::new(
            Formula::column(column.name()),
            rows.iter().map(|row| value(*row)).collect(),
            cost,
        )
    };
    let text = term(&|row| {
        Some(column.cell(row))
            .filter(|cell| !cell.trim().is_empty())
            .map(Value::text)
            .into()
    });
    match column.kind() {
        kind if kind != Type::Text && column.reading().doubt.is_none() => Source {
            kind,
            value: term(&|row| column.value(row)),
            text: Some(text),
        },
        _ => match amounts(column, &text) {
            Some(value) => Source {
                kind: Type::Decimal,
                value,
                text: Some(text),
            },
            None => Source {
                kind: Type::Text,
                value: text.clone(),
                text: Some(text),
            },
        },
    }
}

/// What the cells come to, if their digits alone would mislead, as in `5 kg` and `300 g`, or `$1.2M`.
fn amounts(column: &Column, cells: &Term) -> Option<Term> {
    let reading = column.reading();
    let mark = reading.spelling.decimal_mark.unwrap_or(DecimalMark::Point);
    let filled = || cells.values.iter().filter(|cell| !cell.is_blank());
    let figures = filled()
        .filter_map(|cell| read_figure(&cell.as_text(), mark))
        .collect_vec();
    let units = figures.iter().filter_map(|figure| figure.unit);
    let units = units.unique().collect_vec();
    let is_scaled = figures.iter().any(|figure| figure.scale > 0);
    let unit = match (reading.doubt, units.first()) {
        (Some(Doubt::Unit), _) => reading.spelling.unit?,
        (Some(Doubt::Currency), _) => Unit::anything(),
        (Some(_), _) => return None,
        _ if 5 * figures.len() < 4 * filled().count() => return None,
        (_, Some(first)) if units.len() == 1 && is_scaled => *first,
        (_, Some(first)) if units.len() > 1 && first.size().is_some() => *first,
        _ => return None,
    };
    let comma = (mark == DecimalMark::Comma).then_some(",");
    let rest = std::iter::once(unit.symbol()).chain(comma);
    let rest = rest.map(|word| Bound::Value(Value::text(word)));
    let converts = |other: &Unit| other.quantity() == units[0].quantity();
    (units.iter().all(converts)).then(|| cells.then(Function::Amount, rest, 0.5))
}

pub fn row_number(rows: &[usize]) -> Source {
    Source {
        kind: Type::Integer,
        value: Term::new(
            Formula::call(Function::Row, []),
            rows.iter().map(|row| Value::count(row + 1)).collect(),
            4.0,
        ),
        text: None,
    }
}

/// What the other rows say about each column of numbers: its total, its running total and so on.
pub fn across_rows(table: &Table, columns: &[&Column], rows: &[usize]) -> Vec<Source> {
    const FUNCTIONS: [(Function, f32); 4] = [
        (Function::RunningSum, 3.5),
        (Function::Sum, 2.5),
        (Function::Previous, 3.0),
        (Function::Rank, 6.0),
    ];
    let numbers = columns
        .iter()
        .filter(|column| column.kind().is_number())
        .take(4);
    let source = |(column, (function, cost)): (&&Column, (Function, f32))| {
        let formula = Formula::column(column.name()).then(function, []);
        let values = reins_execution::evaluate(table, &formula).ok()?;
        Some(Source {
            kind: Type::Decimal,
            value: Term::new(
                formula,
                rows.iter().map(|row| values.get(*row)).collect(),
                cost,
            ),
            text: None,
        })
    };
    numbers
        .cartesian_product(FUNCTIONS)
        .filter_map(source)
        .collect()
}
