//! Reads a column as a person has said, and changes no cell.

use reins_script::spelling::{DateOrder, DecimalMark};
use reins_script::steps::Meaning;
use reins_script::{Code, Problem, Spelling, Type};
use reins_table::{Column, Reading, Table};

pub(super) fn interpret(table: Table, name: &str, meaning: Meaning) -> Result<Table, Problem> {
    let old = table.column(name)?;
    let mut stated = old.reading().certain_spelling();
    match meaning {
        Meaning::DayFirst => stated.date_order = Some(DateOrder::DayFirst),
        Meaning::MonthFirst => stated.date_order = Some(DateOrder::MonthFirst),
        Meaning::DecimalPoint => stated.decimal_mark = Some(DecimalMark::Point),
        Meaning::DecimalComma => stated.decimal_mark = Some(DecimalMark::Comma),
        Meaning::LatestYear(year) => stated.latest_year = Some(year.into()),
        Meaning::Unit(unit) => stated.unit = Some(unit),
        Meaning::BlankFormulas => {
            return Ok(table.clone().with([old.replace_text(old.text().clone())]));
        }
    }
    let reading = match meaning {
        Meaning::Unit(unit) => Reading::in_unit(old.text(), stated, unit).unwrap_or(Reading::TEXT),
        _ => Reading::infer_with(old.text(), stated),
    };
    let spelling = Spelling {
        decimal_mark: stated.decimal_mark.or(reading.spelling.decimal_mark),
        date_order: stated.date_order.or(reading.spelling.date_order),
        latest_year: stated.latest_year.or(reading.spelling.latest_year),
        unit: reading.spelling.unit.or(stated.unit),
        ..reading.spelling
    };
    let kind = match meaning {
        Meaning::DecimalPoint | Meaning::DecimalComma | Meaning::Unit(_) => Type::Decimal,
        _ if reading.kind == Some(Type::Date) => Type::Date,
        _ => Type::DateTime,
    };
    if let Some(row) = (old.text()).position(|cell| spelling.read(cell, kind).is_none()) {
        let evidence = old.evidence(row);
        let message = format!(
            "{name} should read as the step says, but row {} holds “{}”. Correct that cell, or the step.",
            evidence.row, evidence.cell
        );
        return Err(Problem::new(Code::Unconverted, message).with_evidence(vec![evidence]));
    }
    let new =
        Column::with_reading(name, old.text().clone(), reading).with_order(old.order().cloned());
    Ok(table.with([new]))
}
