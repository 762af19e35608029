//! `read_csv` and `read_excel`. Reins reads the file, and each column is then given the values and
//! the dtype that pandas would find in it.

use itertools::Itertools;
use reins_script::steps::Totals;
use reins_script::wording::counted;
use reins_script::{Formula, Function, Step, Value};
use reins_table::{Column, Table};

use super::arguments::Args;
use super::cast::{dtype_name, is_infinity, is_whole, read_float};
use super::frame::Frame;
use super::series::{Dtype, Kind, Missing, Series, lit, only};
use super::value::Val;
use super::{Interpreter, R, refuse, stops, unknown};
use crate::Reading;

const USUAL_MISSING: [&str; 19] = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
    "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
];
const TRUE: [&str; 3] = ["True", "TRUE", "true"];
const FALSE: [&str; 3] = ["False", "FALSE", "false"];

/// The options that say what cells mean.
struct Cells {
    dtypes: Val,
    missing: Val,
    keeps_usual: bool,
    thousands: String,
    decimal: String,
    is_workbook: bool,
}

/// What an option that may be a dictionary says of one column.
fn option_for(option: &Val, label: &str) -> R {
    let Val::Dict(pairs) = option else {
        return Ok(option.clone());
    };
    let own = pairs
        .borrow()
        .iter()
        .find(|(key, _)| key.label().is_ok_and(|it| it == label))
        .cloned();
    Ok(own.map_or(Val::Absent, |(_, value)| value))
}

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

    fn as_read(&mut self, typed: &Series, options: &Cells) -> R<Series> {
        let label = typed.hint();
        let Some(id) = self.untouched(typed) else {
            return typed.unfit("reading");
        };
        let (cells, dtype) = (
            self.flow.cells(id, typed.frame.node)?,
            option_for(&options.dtypes, label)?,
        );
        let listed = option_for(&options.missing, label)?;
        let listed = if listed.is_given() {
            listed.one_or_several()?
        } else {
            Vec::new()
        };
        let mut words = listed
            .iter()
            .map(|it| self.str_of(it)?.text().map(str::to_owned))
            .collect::<R<Vec<_>>>()?;
        let numbers = words.iter().filter_map(|it| read_float(it)).collect_vec();
        words.extend(
            USUAL_MISSING
                .iter()
                .filter(|_| options.keeps_usual)
                .map(|it| (*it).to_owned()),
        );
        let texts = (0..cells.len()).map(|row| cells.cell(row)).collect_vec();
        let is_missing = |text: &str| {
            words.iter().any(|word| word == text)
                || read_float(text).is_some_and(|it| numbers.contains(&it))
        };
        let met = texts
            .iter()
            .filter(|text| !text.is_empty() && is_missing(text))
            .unique()
            .sorted()
            .map(|text| lit(&**text))
            .collect_vec();
        let mut text = typed.clone();
        if !met.is_empty() {
            let is_word = fx!("TEXT(a)", id.formula()).then(Function::In, met);
            if listed.is_empty() && !cells.kind().is_number() && !cells.kind().is_day() {
                self.warn_of_blanks(typed, &is_word, "missing to pandas")?;
            }
            text = typed.of_type(
                only(self.negation(&is_word), typed.formula.clone()),
                Dtype::Text,
            );
        }
        if !is_missing("") {
            let missing = if text.formula == typed.formula {
                lit(false)
            } else {
                fx!("ISBLANK(a) and NOTBLANK(b)", text.formula, typed.formula)
            };
            text = self.settled(Series {
                kind: Kind {
                    missing: Missing::When(missing),
                    ..text.kind.clone()
                },
                ..text
            })?;
        }
        if dtype.is_given()
            && matches!(
                dtype_name(&dtype),
                Ok("str" | "string" | "object" | "category")
            )
        {
            return self.cast(&text, &dtype);
        }
        let present = texts
            .iter()
            .map(|text| Some(&**text).filter(|text| !is_missing(text)))
            .collect_vec();
        let series = match self.numbers_as_read(&text, (&cells, id.formula()), &present, options)? {
            Some(numbers) => numbers,
            None if present
                .iter()
                .flatten()
                .all(|it| TRUE.contains(it) || FALSE.contains(it)) =>
            {
                let wanted = present
                    .iter()
                    .map(|it| it.map(|it| TRUE.contains(&it)).into())
                    .collect_vec();
                let own = Some(id.formula()).filter(|_| text.formula == typed.formula);
                let formula = self.fitting(
                    &typed.frame,
                    &wanted,
                    own.into_iter().chain([fx!("YESNO(a)", text.formula)]),
                    "reading true and false",
                )?;
                typed.of_type(
                    formula,
                    if present.contains(&None) {
                        Dtype::Flag
                    } else {
                        Dtype::Bool
                    },
                )
            }
            None if options.is_workbook && cells.unit().is_some() => {
                return unknown(format!("the formatted amounts in {label}"));
            }
            None if options.is_workbook && cells.kind().is_day() => {
                self.dates_if_all(&text, &"ISO8601".into(), false)?
            }
            None => text,
        };
        if dtype.is_given() {
            self.cast(&series, &dtype)
        } else {
            Ok(series)
        }
    }

    /// `None` unless every value is a number.
    fn numbers_as_read(
        &mut self,
        text: &Series,
        (cells, own): (&Column, Formula),
        present: &[Option<&str>],
        options: &Cells,
    ) -> R<Option<Series>> {
        let plain = |cell: &str| {
            let digits = if options.thousands.is_empty() {
                cell.to_owned()
            } else {
                cell.replace(&options.thousands, "")
            };
            let is_foreign = options.decimal != "." && digits.contains('.');
            (!is_foreign).then(|| digits.replace(&options.decimal, "."))
        };
        let Some(spelt) = present
            .iter()
            .flatten()
            .map(|cell| plain(cell))
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        if !spelt
            .iter()
            .all(|it| read_float(it).is_some() || is_infinity(it))
        {
            return Ok(None);
        }
        if spelt
            .iter()
            .any(|it| is_infinity(it) || is_whole(it) && it.len() > 18)
        {
            return unknown(format!("the very large numbers in {}", text.hint()));
        }
        let value = |cell: &str| match plain(cell)? {
            whole if is_whole(&whole) => whole.trim().parse().ok().map(Value::Integer),
            other => read_float(&other).map(Value::float),
        };
        let wanted = present
            .iter()
            .map(|cell| cell.and_then(value).into())
            .collect_vec();
        let has_zeros = |cell: &str| matches!(cell.trim().as_bytes(), [b'0', b'0'..=b'9', ..]);
        let zeros = present
            .iter()
            .positions(|cell| cell.is_some_and(has_zeros))
            .collect_vec();
        if !zeros.is_empty() {
            let examples = self.examples(text, &zeros)?;
            self.warn(format!(
                "pandas reads {} as numbers, so {examples} lose their leading zeros.",
                text.hint()
            ));
        }
        // A cell that no step changed is written as it was typed.
        let is_plain = |row: usize| {
            present[row].map_or(cells.cell(row).is_empty(), |cell| {
                cell.trim_start_matches('-')
                    .starts_with(|c: char| c.is_ascii_digit())
                    && cell.ends_with(|c: char| c.is_ascii_digit())
                    && !cell.contains(['e', 'E', ',', ' '])
            })
        };
        let own = Some(own).filter(|_| zeros.is_empty() && (0..cells.len()).all(is_plain));
        let mut exact = text.formula.clone();
        for (mark, new) in [(&options.thousands, ""), (&options.decimal, ".")]
            .into_iter()
            .filter(|(mark, new)| mark != new)
        {
            exact = fx!("SUBSTITUTE(a, b, c)", exact, lit(mark.as_str()), lit(new));
        }
        let all = own
            .into_iter()
            .chain([&text.formula, &exact].map(|it| fx!("VALUE(a)", it)));
        let all = all.chain([fx!("VALUE(TEXT(a)) * 1", exact)]).collect_vec();
        let formula = self.fitting(&text.frame, &wanted, all, "reading numbers")?;
        let is_int = !present.contains(&None) && spelt.iter().all(|it| is_whole(it));
        Ok(Some(text.of_type(
            formula,
            if is_int { Dtype::Int } else { Dtype::Float },
        )))
    }
}
