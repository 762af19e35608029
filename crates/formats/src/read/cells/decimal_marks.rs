//! What the other columns of a file say about `1.234` and `1,234`.

use itertools::Itertools;
use reins_script::spelling::DecimalMark::{self, Comma, Point};
use reins_script::wording::listed;
use reins_script::{Spelling, Type};
use reins_table::{Column, Doubt, Reading};

use super::sample::sample_cells;
use crate::found::{FoundTable, Notice};

const MOST_CHOICES: u8 = 40;

pub fn resolve(found: &mut FoundTable) {
    let has =
        |mark| (found.table.columns().iter()).any(|column| certain_mark(column) == Some(mark));
    let (has_points, mut has_commas) = (has(Point), has(Comma));
    let is_chosen = found.options.decimal_comma;
    if !is_chosen {
        let is_survey = !found.labels.is_empty();
        let usual_commas = found.source.delimiter.as_deref() == Some(";");
        let may_list_choices = |column: &Column| may_list_choices(column, is_survey, usual_commas);
        let lists = select_columns(found, may_list_choices);
        let mut others = (found.table.columns().iter()).filter(|column| !may_list_choices(column));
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
    } else {
        let is_continental = has_commas || found.source.delimiter.as_deref() == Some(";");
        let mut pointed = pointed;
        pointed.retain(|column| is_continental || suggests_thousands(column));
        found.replace_columns(with_doubt(
            &read_with_mark(&pointed, Comma),
            Doubt::DecimalMark,
        ));
    }
}

pub fn with_doubt(columns: &[Column], doubt: Doubt) -> Vec<Column> {
    let doubted = |column: &Column| {
        let reading = Reading {
            doubt: Some(doubt),
            ..column.reading()
        };
        Column::with_reading(column.name(), column.text().clone(), reading)
    };
    columns.iter().map(doubted).collect()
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
    let own = column.reading().spelling;
    let grouped = Spelling {
        decimal_mark: Some(Comma),
        ..own
    };
    let is_grouped =
        |cell: &String| !cell.contains(',') && grouped.read(cell, Type::Decimal).is_some();
    column.kind().is_number() && own.decimal_mark.is_none() && {
        let cells = sample_cells(column);
        cells.iter().all(is_grouped)
            && cells
                .iter()
                .any(|cell| grouped.read(cell, Type::Decimal) != own.read(cell, Type::Decimal))
    }
}

/// `1.200 kg`, or `1.200` beside `950`: decimals that are written out are so in every cell.
fn suggests_thousands(column: &Column) -> bool {
    let cells = sample_cells(column);
    let is_whole =
        |cell: &&String| !cell.contains('.') && cell.contains(|c| matches!(c, '1'..='9'));
    let has_idle_zero = cells
        .iter()
        .any(|cell| cell.contains('.') && cell.ends_with('0'));
    column
        .unit()
        .is_some_and(|unit| !unit.is_written() && !unit.has_decimal_point())
        || cells
            .iter()
            .filter(is_whole)
            .any(|whole| has_idle_zero || whole.len() >= 3)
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

/// `2` and `1,3`, as a survey writes the boxes that were ticked. Where decimal commas are usual,
/// it takes a zero that no decimal would have, as in `2,10` beside `1,3`.
fn may_list_choices(column: &Column, is_survey: bool, usual_commas: bool) -> bool {
    if certain_mark(column) != Some(Comma) || column.reading().spelling.unit.is_some() {
        return false;
    }
    let cells = sample_cells(column);
    let choice = |digits: &str| {
        digits
            .parse::<u8>()
            .ok()
            .filter(|n| *n <= MOST_CHOICES && !digits.starts_with(['0', '+']))
    };
    let is_list = |cell: &String| match cell.split_once(',') {
        Some((first, second)) => choice(first)
            .zip(choice(second))
            .is_some_and(|(first, second)| first != second),
        None => cell == "0" || choice(cell).is_some(),
    };
    let seconds = || {
        cells
            .iter()
            .map(|cell| cell.split_once(',').map_or("", |(_, second)| second))
    };
    let has_idle_zero =
        seconds().any(|second| second.ends_with('0')) && seconds().any(|second| second.len() < 2);
    let rises = |cell: &String| {
        cell.split_once(',')
            .is_none_or(|(first, second)| choice(first) < choice(second))
    };
    // Boxes are numbered from 1, so a high number needs many others beside it.
    let boxes = cells
        .iter()
        .flat_map(|cell| cell.split(','))
        .filter_map(choice);
    let boxes = boxes.sorted().dedup().collect_vec();
    let are_dense = boxes
        .last()
        .is_some_and(|last| usize::from(*last) <= (2 * boxes.len()).max(12));
    let are_ticks = are_dense && cells.iter().all(rises);
    cells.iter().all(is_list) && (has_idle_zero || !usual_commas && (is_survey || are_ticks))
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
        found.replace_columns(with_doubt(lists, Doubt::List));
    }
}
