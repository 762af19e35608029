//! Test data: rows that a script is likely to get wrong, made from the columns and the checks.

use itertools::Itertools;
use reins_execution::Run;
use reins_script::spelling::format_value;
use reins_script::wording::unused;
use reins_script::{Formula, Function, Script, Type, Value};
use reins_table::{Column, Table, Tables};

use super::History;

/// Real rows come first, so that types and spellings are read as in the real table.
const REAL_ROWS: usize = 5;
const MOST_COLUMNS: usize = 30;
const MOST_LIMITS: usize = 12;

/// Each table with a few of its own rows, and then rows that differ from the first in one cell: a
/// blank, a value at or beside a limit that a step or a check names, or an odd spelling. A last
/// column says what each row tries. Tables with nothing to vary are left out.
pub fn edge_cases(script: &Script, start: &Tables, run: &Run) -> Tables {
    let history = History::new(script, start, run);
    let mut formulas: Vec<Formula> = script
        .checks
        .iter()
        .flat_map(|check| check.rule.comparisons())
        .collect();
    formulas.extend(
        history
            .flows
            .iter()
            .flat_map(|flow| &flow.plan.ops)
            .flat_map(|op| op.access().formulas)
            .cloned(),
    );
    let in_checks = script.checks.iter().flat_map(|check| check.columns());
    let used = history
        .flows
        .iter()
        .flat_map(|flow| &flow.read)
        .map(String::as_str)
        .chain(in_checks)
        .collect_vec();
    let converted = |name: &str| {
        let mut writers = history.flows.iter().filter(|flow| flow.writes(name));
        writers.any(|flow| {
            matches!(
                script.steps[flow.step - 1].action,
                reins_script::Action::Convert(_)
            )
        })
    };
    let varied = |(name, table): (&str, &Table)| {
        let columns = table
            .columns()
            .iter()
            .filter(|column| used.contains(&column.name()))
            .take(MOST_COLUMNS);
        let cases = columns
            .map(|column| {
                (
                    column.name(),
                    cases(column, &formulas, converted(column.name())),
                )
            })
            .collect_vec();
        (!cases.is_empty() && table.height() > 0)
            .then(|| (name.to_owned(), with_cases(table, &cases)))
    };
    start.iter().filter_map(varied).collect()
}

/// What is tried, and the cell that tries it.
type Case = (String, String);

fn with_cases(table: &Table, cases: &[(&str, Vec<Case>)]) -> Table {
    let real = table.head(REAL_ROWS).to_rows();
    let mut rows = real
        .iter()
        .map(|row| [row.as_slice(), &["a real row".to_owned()]].concat())
        .collect_vec();
    rows.push([real[0].as_slice(), &["row 1 again".to_owned()]].concat());
    for (name, cases) in cases {
        let position = table.position(name).unwrap_or_default();
        for ((what, cell), base) in cases.iter().zip(real.iter().cycle()) {
            let mut row = [base.as_slice(), &[format!("{name}: {what}")]].concat();
            row[position].clone_from(cell);
            rows.push(row);
        }
    }
    let note = unused("test_case", |name| table.position(name).is_some());
    let names = table.names().chain([note.as_str()]).collect_vec();
    let made = Table::from_rows(&names, &rows);
    // A handful of rows may not show whether the day comes first, which the whole column did.
    let like_real = |column: &Column| {
        table.column(column.name()).map_or_else(
            |_| column.clone(),
            |real| real.replace_text(column.text().clone()),
        )
    };
    made.with_columns(made.columns().iter().map(like_real).collect())
}

/// The fixed values that a formula compares the column with.
fn limits<'f>(formula: &'f Formula, column: &str) -> Vec<&'f Value> {
    let Formula::Call(function, arguments) = formula else {
        return Vec::new();
    };
    let compares = [
        Function::Equal,
        Function::NotEqual,
        Function::Less,
        Function::LessOrEqual,
        Function::Greater,
        Function::GreaterOrEqual,
        Function::Between,
        Function::In,
        Function::NotIn,
    ]
    .contains(function)
        && arguments
            .iter()
            .any(|argument| matches!(argument, Formula::Column(name) if name == column));
    let of = |argument: &'f Formula| match argument {
        Formula::Value(value) if compares && !value.is_blank() => vec![value],
        _ => limits(argument, column),
    };
    arguments.iter().flat_map(of).collect()
}

/// Only a column that the script converts gets spellings that would make it text.
fn cases(column: &Column, formulas: &[Formula], is_converted: bool) -> Vec<Case> {
    let usual = (0..column.len())
        .map(|row| column.cell(row))
        .find(|cell| !cell.trim().is_empty())
        .unwrap_or_default();
    let case = |what: &str, cell: String| (what.to_owned(), cell);
    let mut cases = vec![
        case("blank", String::new()),
        case("N/A", "N/A".to_owned()),
        case("stray spaces", format!(" {usual} ")),
    ];
    let limits = formulas
        .iter()
        .flat_map(|formula| limits(formula, column.name()))
        .take(MOST_LIMITS);
    cases.extend(limits.flat_map(|limit| cases_around(limit, column)));
    match column.kind() {
        kind if kind.is_number() => cases.extend([
            case("zero", "0".to_owned()),
            case("negative", "-1".to_owned()),
            case("very large", "999999999".to_owned()),
        ]),
        kind if kind.is_day() => cases.extend([
            case("a leap day", "2024-02-29".to_owned()),
            case("the end of a year", "2024-12-31".to_owned()),
        ]),
        Type::Text if !is_converted => cases.extend([
            case("capitals", usual.to_uppercase()),
            case("small letters", usual.to_lowercase()),
            case("an accent and a comma", format!("{usual}, é")),
            case("one character", usual.chars().take(1).collect()),
        ]),
        _ => {}
    }
    if is_converted && !column.kind().is_day() {
        cases.extend([
            case("a sign in front", format!("~{usual}")),
            case("a unit behind", format!("{usual} kg")),
        ]);
    }
    cases
        .into_iter()
        .filter(|(_, cell)| *cell != usual)
        .unique_by(|(_, cell)| cell.clone())
        .collect()
}

fn cases_around(limit: &Value, column: &Column) -> Vec<Case> {
    let text = limit.as_text();
    let day = limit.as_date().or_else(|| {
        reins_script::Spelling::default()
            .read(&text, Type::Date)?
            .as_date()
    });
    let beside = |side: i64| match (limit.as_decimal(), day) {
        (Some(number), _) => {
            let places = if column.kind() == Type::Integer { 0 } else { 2 };
            Some(
                number
                    .checked_add(rust_decimal::Decimal::new(side, places))?
                    .to_string(),
            )
        }
        (_, Some(day)) => Some(format_value(
            &Value::Date(day.checked_add_signed(chrono::Duration::days(side))?),
            "YYYY-MM-DD",
        )),
        _ => None,
    };
    let mut cases = vec![(format!("exactly {text}"), text.to_string())];
    match (beside(-1), beside(1)) {
        (Some(below), Some(above)) => cases.extend([
            (format!("just below {text}"), below),
            (format!("just above {text}"), above),
        ]),
        _ => cases.extend([
            (format!("{text} in capitals"), text.to_uppercase()),
            (format!("{text} with a space"), format!("{text} ")),
        ]),
    }
    cases
}
