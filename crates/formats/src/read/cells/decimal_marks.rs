//! What the other columns of a file say about `1.234` and `1,234`.

use itertools::Itertools;
use reins_script::spelling::DecimalMark::{self, Comma, Point};
use reins_script::wording::listed;
use reins_script::{Spelling, Type};
use reins_table::{Column, Doubt, Reading};

use super::sample::sample_cells;
use crate::found::{FoundTable, Notice};

const MOST_CHOICES: u8 = 30;

pub fn resolve(found: &mut FoundTable) {
    let has =
        |mark| (found.table.columns().iter()).any(|column| certain_mark(column) == Some(mark));
    let (has_points, mut has_commas) = (has(Point), has(Comma));
    let is_chosen = found.options.decimal_comma;
    if !is_chosen && found.source.delimiter.as_deref() == Some(",") {
        let is_survey = !found.labels.is_empty();
        let may_list_choices = |column: &Column| may_list_choices(column, is_survey);
        let lists = select_columns(found, may_list_choices);
        let mut others = found
            .table
            .columns()
            .iter()
            .filter(|column| !may_list_choices(column));
        has_commas = others.any(|column| certain_mark(column) == Some(Comma));
        if !has_commas {
            resolve_choice_lists(found, &lists, has_points);
        }
    }
    let doubted = select_columns(found, |column| {
        column.reading().doubt == Some(Doubt::DecimalMark)
    });
    let is_typed = !found.stores_fractions;
    let pointed = select_columns(found, |column| is_typed && may_be_thousands(column));
    if is_chosen {
        let numbers = select_columns(found, |column| is_typed && column.kind().is_number());
        found.replace_columns(read_with_mark(&[numbers, doubted].concat(), Comma));
    } else if has_commas && !has_points {
        let thousands = "are read as marks of thousands, because the file has decimal commas";
        apply_mark(found, &pointed, Comma, "points", thousands);
        apply_mark(
            found,
            &doubted,
            Comma,
            "commas",
            "are read as decimal commas, as in the other columns",
        );
    } else if has_points && !has_commas {
        let thousands = "are read as marks of thousands, because the file has decimal points";
        apply_mark(found, &doubted, Point, "commas", thousands);
    } else if has_commas || found.source.delimiter.as_deref() == Some(";") {
        let pointed = read_with_mark(&pointed, Comma);
        let text = format!(
            "The points in {} are read as decimal points, but could be marks of thousands.",
            list_names(&pointed)
        );
        let options = found.options.with(|options| options.decimal_comma = true);
        let notice = Notice::new(text).offering("Read them as thousands", options);
        found
            .notices
            .extend((!pointed.is_empty()).then_some(notice));
    }
}

fn select_columns(found: &FoundTable, is_wanted: impl Fn(&Column) -> bool) -> Vec<Column> {
    let columns = found.table.columns().iter();
    columns
        .filter(|column| is_wanted(column))
        .cloned()
        .collect()
}

fn list_names(columns: &[Column]) -> String {
    listed(columns.iter().map(Column::name))
}

/// The decimal mark that a column leaves no doubt about.
fn certain_mark(column: &Column) -> Option<DecimalMark> {
    let reading = column.reading();
    let has_points = || sample_cells(column).iter().any(|cell| cell.contains('.'));
    match reading.spelling.decimal_mark {
        _ if reading.doubt.is_some() || !column.kind().is_number() => None,
        None => (has_points() && !may_be_thousands(column)).then_some(Point),
        // Brackets and spaces are read with either mark.
        Some(Point) => sample_cells(column)
            .iter()
            .any(|cell| cell.contains(['.', ',']))
            .then_some(Point),
        mark => mark,
    }
}

fn may_be_thousands(column: &Column) -> bool {
    let grouped = Spelling {
        decimal_mark: Some(Comma),
        ..Spelling::default()
    };
    column.kind() == Type::Decimal
        && column.reading().spelling.decimal_mark.is_none()
        && sample_cells(column)
            .iter()
            .all(|cell| grouped.read(cell, Type::Integer).is_some())
}

/// Those of the columns that can be read with this decimal mark, read so.
fn read_with_mark(columns: &[Column], mark: DecimalMark) -> Vec<Column> {
    let spelling = Spelling {
        decimal_mark: Some(mark),
        ..Spelling::default()
    };
    let read = |column: &Column| {
        let reading = Reading::infer_with(column.text(), spelling);
        (reading.spelling.decimal_mark == Some(mark))
            .then(|| Column::with_reading(column.name(), column.text().clone(), reading))
    };
    columns.iter().filter_map(read).collect()
}

fn apply_mark(
    found: &mut FoundTable,
    columns: &[Column],
    mark: DecimalMark,
    signs: &str,
    how: &str,
) {
    let columns = read_with_mark(columns, mark);
    if !columns.is_empty() {
        found.notices.push(Notice::new(format!(
            "The {signs} in {} {how}.",
            list_names(&columns)
        )));
        found.replace_columns(columns);
    }
}

/// `2` and `1,3`, as a survey writes the boxes that were ticked.
fn may_list_choices(column: &Column, is_survey: bool) -> bool {
    let choices = 1..=if is_survey { MOST_CHOICES } else { 9 };
    let is_list = |cell: &String| {
        let choice = |digits: &str| {
            (digits.parse().ok()).filter(|n| choices.contains(n) && !digits.starts_with('0'))
        };
        match cell
            .split_once(',')
            .map(|(first, second)| (choice(first), choice(second)))
        {
            Some((first, second)) => first.is_some() && first < second,
            None => cell.len() == 1 || choice(cell).is_some(),
        }
    };
    certain_mark(column) == Some(Comma) && {
        let cells = sample_cells(column);
        cells.iter().all(is_list) && (is_survey || cells.iter().map(String::len).contains(&1))
    }
}

fn resolve_choice_lists(found: &mut FoundTable, lists: &[Column], has_points: bool) {
    if lists.is_empty() {
        return;
    }
    let names = list_names(lists);
    if has_points || !found.labels.is_empty() {
        let text =
            format!("The commas in {names} seem to separate choices, so the cells stay text.");
        let options = found.options.with(|options| options.decimal_comma = true);
        found
            .notices
            .push(Notice::new(text).offering("Read them as decimal commas", options));
        let as_text = |column: &Column| {
            Column::with_reading(column.name(), column.text().clone(), Reading::TEXT)
        };
        found.replace_columns(lists.iter().map(as_text).collect());
    } else {
        let text = format!(
            "The commas in {names} are read as decimal commas, but could separate choices."
        );
        let options = found.options.with(|options| options.all_text = true);
        found
            .notices
            .push(Notice::new(text).offering("Read every cell as text", options));
    }
}
