//! `read_csv` and `read_excel`. Reins reads the file, and refuses it if pandas would find other cells.

use itertools::Itertools;
use reins_script::Step;
use reins_script::steps::Totals;
use reins_script::wording::counted;
use reins_table::{Column, Table};

use super::arguments::Args;
use super::frame::Frame;
use super::kind::{Dtype, Kind};
use super::read_cells::{Cells, option_for};
use super::value::Val;
use super::{Interpreter, R, refuse, stops, unknown};
use crate::Reading;

/// The records of delimited text as pandas parts them, from the header on.
fn records(bytes: &[u8], delimiter: u8, skipped: usize) -> Vec<Vec<String>> {
    let text = String::from_utf8_lossy(bytes);
    let text = text
        .trim_start_matches('\u{feff}')
        .splitn(skipped + 1, '\n')
        .last()
        .unwrap_or_default();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let all = reader
        .records()
        .flatten()
        .map(|record| record.iter().map(str::to_owned).collect_vec());
    all.filter(|record| record.len() > 1 || !record[0].trim().is_empty())
        .collect()
}

/// pandas names a column that has no name, and numbers those that share one.
fn header_labels(header: &[String]) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for (at, name) in header.iter().enumerate() {
        let name = if name.is_empty() {
            format!("Unnamed: {at}")
        } else {
            name.clone()
        };
        let numbered = (1..).map(|count| format!("{name}.{count}"));
        let mut spellings = [name.clone()].into_iter().chain(numbered);
        labels.extend(spellings.find(|it| !labels.contains(it)));
    }
    labels
}

fn has_cells(table: &Table, rows: &[Vec<String>]) -> bool {
    // Bytes of another encoding were not decoded here.
    let is_same =
        |column: &Column, row, cell: &str| cell.contains('\u{fffd}') || column.cell(row) == cell;
    table.height() == rows.len()
        && rows.iter().enumerate().all(|(row, cells)| {
            cells.len() <= table.width()
                && table
                    .columns()
                    .iter()
                    .zip(cells)
                    .all(|(column, cell)| is_same(column, row, cell))
        })
}

impl Interpreter<'_> {
    pub(super) fn read(&mut self, function: &str, mut args: Args) -> R {
        let is_workbook = function == "read_excel";
        let path = args.shift(if is_workbook {
            "io"
        } else {
            "filepath_or_buffer"
        });
        let sheet = if is_workbook {
            args.shift("sheet_name")
        } else {
            Val::Absent
        };
        let [
            sep,
            delimiter,
            encoding,
            header,
            names,
            skipped,
            wanted,
            index,
            dates,
            day_first,
            date_format,
            count,
            dtypes,
            missing,
            keeps_usual,
            filters,
            thousands,
            decimal,
            ..,
        ] = args.bind([
            "*sep",
            "*delimiter",
            "*encoding",
            "*header",
            "*names",
            "*skiprows",
            "*usecols",
            "*index_col",
            "*parse_dates",
            "*dayfirst",
            "*date_format",
            "*nrows",
            "*dtype",
            "*na_values",
            "*keep_default_na",
            "*na_filter",
            "*thousands",
            "*decimal",
            "*low_memory",
            "*engine",
            "*on_bad_lines",
        ])?;
        let is_numbered = |option: &Val| {
            option
                .pairs()
                .is_ok_and(|pairs| pairs.iter().any(|(key, _)| key.int().is_ok()))
        };
        if (is_numbered(&dtypes) || is_numbered(&missing))
            && (names.is_given() || !matches!(header, Val::None))
        {
            return unknown("an option for a column by its position");
        }
        let header = match header {
            Val::Absent => (!names.is_given()).then_some(0),
            Val::None => None,
            row => Some(row.count()?),
        };
        let skipped = skipped.or(Val::Int(0)).count()? + header.unwrap_or(0);
        if header.is_none() && skipped > 0 {
            return unknown("skiprows without a header");
        }
        let usual = if function == "read_table" { "\t" } else { "," };
        let reading = Reading {
            is_detected: false,
            delimiter: (!is_workbook)
                .then(|| sep.or(delimiter).or(usual.into()).text().map(str::to_owned))
                .transpose()?,
            encoding: encoding
                .is_given()
                .then(|| {
                    encoding.text().map(|it| {
                        it.to_lowercase()
                            .replace("-sig", "")
                            .replace("latin-1", "latin1")
                    })
                })
                .transpose()?,
            sheet: match sheet {
                Val::Absent | Val::Int(0) => None,
                named => Some(named.text()?.to_owned()),
            },
            header_row: header.map_or(0, |_| skipped + 1),
            keep_empty_rows: is_workbook,
        };
        let mut frame = self.open(path.text()?, reading)?;
        if names.is_given() {
            frame = self.relabel(&frame, names.labels()?)?;
        }
        if count.is_given() {
            frame = self.top(&frame, count.int()?, false)?;
        }
        if wanted.is_given() {
            let wanted = self.labels_at(&frame, &wanted)?;
            self.columns(&frame, &wanted)?;
            let others = self
                .labels(&frame)
                .into_iter()
                .filter(|it| !wanted.contains(it))
                .collect_vec();
            frame = self.without(&frame, &others)?;
        }
        let cells = Cells {
            dtypes,
            missing,
            keeps_usual: keeps_usual.flag(true)? && filters.flag(true)?,
            thousands: thousands.or("".into()).text()?.to_owned(),
            decimal: decimal.or(".".into()).text()?.to_owned(),
            is_workbook,
        };
        let index = if index.is_given() && !matches!(index, Val::Bool(false)) {
            self.labels_at(&frame, &index)?
        } else {
            Vec::new()
        };
        let dates = match &dates {
            Val::Bool(true) => index.clone(),
            Val::Bool(false) | Val::Absent | Val::None => Vec::new(),
            listed => self.labels_at(&frame, listed)?,
        };
        self.columns(&frame, &dates)?;
        let mut columns = Vec::new();
        for (label, given) in self.shown(&frame) {
            let typed = self.column(&frame, &label)?;
            let mut series = self.as_read(&typed, &cells)?;
            if dates.contains(&label) {
                let format = option_for(&date_format, &label)?;
                series = self.dates_if_all(&series, &format, day_first.flag(false)?)?;
            }
            let id = if self.untouched(&series) == Some(given) || series.formula == given.formula()
            {
                given
            } else {
                self.define(&series, &label)?
            };
            self.kinds.insert(id, series.kind);
            let own = self
                .warnings
                .extract_if(.., |(lines, _)| *lines == self.flow.lines)
                .map(|(_, text)| text)
                .collect();
            self.flow.col_mut(id).warnings = own;
            self.flow.col_mut(id).typed = (id != given).then_some(given);
            columns.push((label, id));
        }
        let frame = self.showing(&frame, columns, false)?;
        Ok(if index.is_empty() {
            frame
        } else {
            self.set_index(&frame, &index, true)?
        }
        .into())
    }

    /// Columns by their labels or their positions.
    fn labels_at(&self, frame: &Frame, listed: &Val) -> R<Vec<String>> {
        let labels = self.labels(frame);
        let label = |item: &Val| match item {
            Val::Int(_) => labels
                .get(item.count()?)
                .cloned()
                .map_or_else(|| stops("there is no such column"), Ok),
            named => named.label(),
        };
        listed.one_or_several()?.iter().map(label).collect()
    }

    /// The file with every column as text.
    fn open(&mut self, path: &str, mut reading: Reading) -> R<Frame> {
        let name = self.given_file(path)?;
        let mut rows = match (&reading.delimiter, self.files.bytes(&name)?) {
            (Some(mark), Some(bytes)) if mark.len() == 1 => Some(records(
                &bytes,
                mark.as_bytes()[0],
                reading.header_row.saturating_sub(1),
            )),
            (Some(mark), _) if mark.len() != 1 => {
                return unknown("a separator of several characters");
            }
            _ => None,
        };
        let header = rows
            .as_mut()
            .filter(|rows| reading.header_row > 0 && !rows.is_empty())
            .map(|rows| rows.remove(0));
        reading.keep_empty_rows |= rows
            .iter()
            .flatten()
            .any(|row| row.iter().all(|cell| cell.trim().is_empty()));
        let opened = self.files.open(&name, &reading)?;
        let fits_header = header
            .as_ref()
            .is_none_or(|it| it.len() == opened.table.width());
        if !fits_header || rows.is_some_and(|rows| !has_cells(&opened.table, &rows)) {
            return refuse(format!(
                "pandas and Reins would find different cells in {name}. Open it in Reins, save it as CSV, and take the code over with that."
            ));
        }
        let mut frame = Frame::new(self.flow.source(&opened.name, &opened.table));
        self.shown(&frame)
            .into_iter()
            .for_each(|(_, id)| drop(self.kinds.insert(id, Kind::of(Dtype::Text))));
        if !opened.table.total_rows.is_empty() {
            self.warn(format!(
                "{name} has {} of totals, which pandas counts with the others.",
                counted(opened.table.total_rows.len(), "row")
            ));
            frame = self.reshaped(
                &[&frame],
                Step::new("", Totals { count: true }),
                self.carried_columns(&frame, false),
            )?;
        }
        let labels = match header.filter(|it| !it.concat().contains('\u{fffd}')) {
            Some(header) => header_labels(&header),
            None if reading.header_row == 0 => (0..opened.table.width() as i64)
                .map(|at| Val::Int(at).label())
                .collect::<R<_>>()?,
            None => return Ok(frame),
        };
        self.relabel(&frame, labels)
    }
}
