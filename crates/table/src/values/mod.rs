//! A column's values in a Polars array, with quick access to each.

mod parse;

use std::borrow::Cow;
use std::ops::Range;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, Timelike};
use polars_arrow::array::{Array, BooleanArray, PrimitiveArray};
use polars_core::prelude::*;
use reins_script::wording::composed;
use reins_script::{Type, Value};
use rust_decimal::Decimal;

use super::selection::gather;
use super::{Text, build_text, map_blocks};

const NANOSECONDS: i64 = 1_000_000_000;

/// What the cells of a column mean. All are of one type, or blank.
#[derive(Debug, Clone)]
pub struct Values(Cells);

#[derive(Debug, Clone)]
enum Cells {
    Blank(usize),
    /// A cell of spaces means nothing, and is still shown as it was typed.
    Text {
        text: Text,
        spaces_are_blank: bool,
    },
    Integer(PrimitiveArray<i64>),
    Decimal(PrimitiveArray<i128>, u32),
    Float(PrimitiveArray<f64>),
    Boolean(BooleanArray),
    Date(PrimitiveArray<i32>),
    Time(PrimitiveArray<i64>),
    DateTime(PrimitiveArray<i64>),
    /// Instants, and the seconds by which each was written ahead of UTC.
    Zoned(PrimitiveArray<i64>, PrimitiveArray<i32>),
}

/// The scale of a column of whole numbers or decimals.
#[derive(Clone, Copy, PartialEq)]
pub struct Exact {
    scale: u32,
    is_whole: bool,
}

impl Exact {
    /// The number with these digits, if its type can hold it.
    pub fn number(self, digits: i128) -> Option<Value> {
        match self.is_whole {
            true => digits.try_into().ok().map(Value::Integer),
            false => Decimal::try_from_i128_with_scale(digits, self.scale)
                .ok()
                .map(Value::Decimal),
        }
    }
}

#[inline]
pub(super) fn is_spaces(cell: &str) -> bool {
    !matches!(cell.as_bytes().first(), Some(b'!'..=b'~')) && cell.trim_start().is_empty()
}

impl Values {
    /// `series` has one of the types that `Values::series` gives; any other is cast to text.
    pub fn from_series(series: Series) -> Values {
        fn array<A: Array + Clone>(series: &Series) -> Option<A> {
            series
                .chunks()
                .first()?
                .as_any()
                .downcast_ref::<A>()
                .cloned()
        }
        let series = series.rechunk();
        let cells = match series.dtype() {
            DataType::Null => None,
            DataType::String => series.str().ok().map(|text| Values::of_text(text.into()).0),
            DataType::Int64 => array(&series).map(Cells::Integer),
            DataType::Decimal(_, scale @ ..=28) => {
                array(&series).map(|array| Cells::Decimal(array, *scale as u32))
            }
            DataType::Float64 => array(&series).map(Cells::Float),
            DataType::Boolean => array(&series).map(Cells::Boolean),
            DataType::Date => array(&series).map(Cells::Date),
            DataType::Time => array(&series).map(Cells::Time),
            DataType::Datetime(TimeUnit::Microseconds, None) => array(&series).map(Cells::DateTime),
            _ => (series.cast(&DataType::String).ok()).map(|text| Values::from_series(text).0),
        };
        Values(cells.unwrap_or(Cells::Blank(series.len())))
    }

    /// So many blanks, of no type.
    pub fn blank(rows: usize) -> Values {
        Values(Cells::Blank(rows))
    }

    /// Each cell as a text value, spaces included.
    pub fn of_text(text: Text) -> Values {
        Values(Cells::Text {
            text,
            spaces_are_blank: false,
        })
    }

    /// The values in the narrowest type that holds them all, and `kind` too.
    pub fn of(values: &[Value], kind: Option<Type>) -> Values {
        let Some(kind) = values
            .iter()
            .filter_map(Value::kind)
            .chain(kind)
            .reduce(Type::unify)
        else {
            return Values::blank(values.len());
        };
        let cells = values.iter();
        Values::from_series(match kind {
            Type::Text => {
                return Values::of_text(build_text(values.len(), |row| values[row].as_text()));
            }
            Type::Integer => cells
                .map(Value::as_i64)
                .collect::<Int64Chunked>()
                .into_series(),
            Type::Decimal => {
                return decimal_series(values).map_or_else(
                    || Values::of(values, Some(Type::Float)),
                    Values::from_series,
                );
            }
            Type::Float => cells
                .map(Value::as_f64)
                .collect::<Float64Chunked>()
                .into_series(),
            Type::Boolean => cells
                .map(|cell| (!cell.is_blank()).then(|| cell.is_true()))
                .collect::<BooleanChunked>()
                .into_series(),
            Type::Date => cells
                .map(|cell| Some(cell.as_date()?.to_epoch_days()))
                .collect::<Int32Chunked>()
                .into_date()
                .into_series(),
            Type::Time => {
                let nanoseconds = |time: NaiveTime| {
                    i64::from(time.num_seconds_from_midnight()) * NANOSECONDS
                        + i64::from(time.nanosecond())
                };
                cells
                    .map(|cell| cell.as_time().map(nanoseconds))
                    .collect::<Int64Chunked>()
                    .into_time()
                    .into_series()
            }
            Type::DateTime => {
                if let Some(zoned) = zoned_cells(values) {
                    return Values(zoned);
                }
                let microseconds: Int64Chunked = cells
                    .map(|cell| Some(cell.as_date_time()?.and_utc().timestamp_micros()))
                    .collect();
                microseconds
                    .into_datetime(TimeUnit::Microseconds, None)
                    .into_series()
            }
        })
    }

    /// Computes every row in parallel. `block` fills in the values of a range of rows.
    pub fn compute<E: Send>(
        rows: usize,
        kind: Option<Type>,
        block: impl Fn(Range<usize>) -> Result<Vec<Value>, E> + Sync,
    ) -> Result<Values, E> {
        let blocks = map_blocks(rows, |rows| {
            block(rows).map(|values| Values::of(&values, kind))
        });
        Ok(Values::concat(
            &blocks.into_iter().collect::<Result<Vec<_>, _>>()?,
        ))
    }

    /// One after another, in a type that holds them all.
    pub fn concat(parts: &[Values]) -> Values {
        let Some(kind) = parts.iter().filter_map(Values::kind).reduce(Type::unify) else {
            return Values::blank(parts.iter().map(Values::len).sum());
        };
        if let [only] = parts {
            return only.clone();
        }
        if let Some(texts) = parts
            .iter()
            .map(Values::to_text)
            .collect::<Option<Vec<_>>>()
        {
            return Values::of_text(Text::concat(&texts.iter().collect::<Vec<_>>()));
        }
        let model = (parts.iter().filter(|part| part.kind() == Some(kind)))
            .max_by_key(|part| part.exact().map_or(0, |exact| exact.scale));
        let has_offsets = parts.iter().any(|part| part.offsets().is_some());
        let appended = model
            .filter(|_| !has_offsets)
            .map(Values::series)
            .and_then(|model| {
                let mut whole = model.clear();
                for part in parts {
                    let part = match part.kind() {
                        None => Series::full_null(PlSmallStr::EMPTY, part.len(), model.dtype()),
                        Some(_) => {
                            Some(part.series()).filter(|part| part.dtype() == model.dtype())?
                        }
                    };
                    whole.append(&part).ok()?;
                }
                Some(Values::from_series(whole))
            });
        appended.unwrap_or_else(|| {
            Values::of(
                &parts.iter().flat_map(Values::iter).collect::<Vec<_>>(),
                Some(kind),
            )
        })
    }

    /// The values at these positions; a null gives a blank.
    pub fn take(&self, rows: &PrimitiveArray<u32>) -> Values {
        Values(match &self.0 {
            Cells::Blank(_) => Cells::Blank(rows.len()),
            Cells::Text {
                text,
                spaces_are_blank,
            } => Cells::Text {
                text: text.take(rows),
                spaces_are_blank: *spaces_are_blank,
            },
            Cells::Integer(array) => Cells::Integer(gather(array, rows)),
            Cells::Decimal(array, scale) => Cells::Decimal(gather(array, rows), *scale),
            Cells::Float(array) => Cells::Float(gather(array, rows)),
            Cells::Boolean(array) => {
                Cells::Boolean(rows.iter().map(|row| array.get(*row? as usize)).collect())
            }
            Cells::Date(array) => Cells::Date(gather(array, rows)),
            Cells::Time(array) => Cells::Time(gather(array, rows)),
            Cells::DateTime(array) => Cells::DateTime(gather(array, rows)),
            Cells::Zoned(array, offsets) => {
                Cells::Zoned(gather(array, rows), gather(offsets, rows))
            }
        })
    }

    /// String, Int64, Decimal, Float64, Boolean, Date, Time, or Datetime in microseconds. Times with
    /// an offset are given in UTC.
    pub fn series(&self) -> Series {
        let name = PlSmallStr::EMPTY;
        match self.0.clone() {
            Cells::Blank(_) | Cells::Text { .. } => self
                .to_text()
                .unwrap_or_else(|| Text::blank(0))
                .into_series(),
            Cells::Integer(array) => Int64Chunked::with_chunk(name, array).into_series(),
            Cells::Decimal(array, scale) => {
                Int128Chunked::with_chunk(name, array.to(ArrowDataType::Int128))
                    .into_decimal_unchecked(38, scale as usize)
                    .into_series()
            }
            Cells::Float(array) => Float64Chunked::with_chunk(name, array).into_series(),
            Cells::Boolean(array) => BooleanChunked::with_chunk(name, array).into_series(),
            Cells::Date(array) => Int32Chunked::with_chunk(name, array)
                .into_date()
                .into_series(),
            Cells::Time(array) => Int64Chunked::with_chunk(name, array)
                .into_time()
                .into_series(),
            Cells::DateTime(array) | Cells::Zoned(array, _) => {
                Int64Chunked::with_chunk(name, array)
                    .into_datetime(TimeUnit::Microseconds, None)
                    .into_series()
            }
        }
    }

    /// The cells, unless they hold other values than text.
    pub fn to_text(&self) -> Option<Text> {
        match &self.0 {
            Cells::Blank(rows) => Some(Text::blank(*rows)),
            Cells::Text {
                text,
                spaces_are_blank,
            } => Some(match spaces_are_blank {
                true => Text::from_fn(text.len(), &[text], |row| {
                    self.str(row).unwrap_or_default().into()
                }),
                false => text.clone(),
            }),
            _ => None,
        }
    }

    /// The text that the values are read from, if they are text. `text_value` gives each cell's value.
    pub fn as_text(&self) -> Option<&Text> {
        match &self.0 {
            Cells::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The text that this is a selection of, and the rows of it, if it is one.
    pub(crate) fn text_selection(&self) -> Option<(Values, &PrimitiveArray<u32>)> {
        let Cells::Text {
            text,
            spaces_are_blank,
        } = &self.0
        else {
            return None;
        };
        let ((text, rows), spaces_are_blank) = (text.selection()?, *spaces_are_blank);
        Some((
            Values(Cells::Text {
                text,
                spaces_are_blank,
            }),
            rows,
        ))
    }

    /// What a cell of `as_text` means: itself, or nothing if it is all spaces and those are blank.
    #[inline]
    pub fn text_value<'a>(&self, cell: &'a str) -> &'a str {
        match self.0 {
            Cells::Text {
                spaces_are_blank: true,
                ..
            } if is_spaces(cell) => "",
            _ => cell,
        }
    }

    /// For times that have offsets, the seconds by which each is ahead of UTC.
    pub fn offsets(&self) -> Option<&PrimitiveArray<i32>> {
        match &self.0 {
            Cells::Zoned(_, offsets) => Some(offsets),
            _ => None,
        }
    }

    /// The values with one spelling for all texts that Unicode calls the same. `None` if they have that.
    pub fn compose(&self) -> Option<Values> {
        let text = self.as_text().filter(|text| !text.is_known_composed())?;
        // Text that repeats a shorter column, as after a join, is looked at once.
        let source = text.selection().map(|(source, _)| source);
        let shorter = source.as_ref().filter(|source| source.len() < text.len());
        let differs = |cell: &str| matches!(composed(cell), Cow::Owned(new) if new != cell);
        (shorter.unwrap_or(text).count(differs) > 0).then_some(())?;
        let cell = |row: usize| composed(self.str(row).unwrap_or_default());
        Some(Values::of_text(Text::from_fn(text.len(), &[text], cell)))
    }

    /// How the `bits` of whole numbers and decimals are to be read.
    pub fn exact(&self) -> Option<Exact> {
        match self.0 {
            Cells::Integer(_) => Some(Exact {
                scale: 0,
                is_whole: true,
            }),
            Cells::Decimal(_, scale) => Some(Exact {
                scale,
                is_whole: false,
            }),
            _ => None,
        }
    }

    fn array(&self) -> Option<&dyn Array> {
        Some(match &self.0 {
            Cells::Blank(_) | Cells::Text { .. } => return None,
            Cells::Integer(array)
            | Cells::Time(array)
            | Cells::DateTime(array)
            | Cells::Zoned(array, _) => array,
            Cells::Decimal(array, _) => array,
            Cells::Float(array) => array,
            Cells::Boolean(array) => array,
            Cells::Date(array) => array,
        })
    }

    /// How many rows there are, blanks included.
    pub fn len(&self) -> usize {
        match &self.0 {
            Cells::Blank(rows) => *rows,
            Cells::Text { text, .. } => text.len(),
            _ => self.array().map_or(0, Array::len),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many rows have no value. For text, this may read every cell.
    pub fn blanks(&self) -> usize {
        match &self.0 {
            Cells::Text {
                text,
                spaces_are_blank: true,
            } => text.count(is_spaces),
            Cells::Text { text, .. } => text.null_count(),
            _ => self.array().map_or(self.len(), Array::null_count),
        }
    }

    /// `None` for blanks of no type.
    pub fn kind(&self) -> Option<Type> {
        Some(match self.0 {
            Cells::Blank(_) => return None,
            Cells::Text { .. } => Type::Text,
            Cells::Integer(_) => Type::Integer,
            Cells::Decimal(..) => Type::Decimal,
            Cells::Float(_) => Type::Float,
            Cells::Boolean(_) => Type::Boolean,
            Cells::Date(_) => Type::Date,
            Cells::Time(_) => Type::Time,
            Cells::DateTime(_) | Cells::Zoned(..) => Type::DateTime,
        })
    }

    /// A cell of a text column, without copying it.
    #[inline]
    pub fn str(&self, row: usize) -> Option<&str> {
        Some(self.text_value(self.as_text()?.get(row)?)).filter(|cell| !cell.is_empty())
    }

    /// One row's value.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Value {
        // The usual kinds are made where they are wanted: moving a new value stalls the processor.
        match &self.0 {
            Cells::Integer(array) => array.get(row).map_or(Value::Blank, Value::Integer),
            Cells::Text { .. } => self.str(row).map_or(Value::Blank, Value::text),
            Cells::Float(array) => array.get(row).map_or(Value::Blank, Value::float),
            Cells::Boolean(array) => array.get(row).map_or(Value::Blank, Value::Boolean),
            _ => self.convert_cell(row).unwrap_or_default(),
        }
    }

    fn convert_cell(&self, row: usize) -> Option<Value> {
        match &self.0 {
            Cells::Decimal(array, scale) => array.get(row).map(|mantissa| {
                let float = |_| Value::float(mantissa as f64 / 10f64.powi(*scale as i32));
                Decimal::try_from_i128_with_scale(mantissa, *scale)
                    .map_or_else(float, Value::Decimal)
            }),
            Cells::Date(array) => NaiveDate::from_epoch_days(array.get(row)?).map(Value::Date),
            Cells::Time(array) => time_of_day(array.get(row)?).map(Value::Time),
            Cells::DateTime(array) => DateTime::from_timestamp_micros(array.get(row)?)
                .map(|moment| Value::DateTime(moment.naive_utc())),
            Cells::Zoned(array, offsets) => {
                let offset = FixedOffset::east_opt(offsets.get(row)?)?;
                let instant = DateTime::from_timestamp_micros(array.get(row)?)?;
                Some(Value::Zoned(instant.with_timezone(&offset)))
            }
            _ => None,
        }
    }

    /// Every row's value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// A number that is the same for equal cells of this column, unless it holds text.
    #[inline(always)]
    pub fn bits(&self, row: usize) -> Option<i128> {
        match &self.0 {
            Cells::Blank(_) | Cells::Text { .. } => None,
            Cells::Integer(array)
            | Cells::Time(array)
            | Cells::DateTime(array)
            | Cells::Zoned(array, _) => array.get(row).map(i128::from),
            Cells::Decimal(array, _) => array.get(row),
            Cells::Float(array) => array.get(row).map(|number| number.to_bits().into()),
            Cells::Boolean(array) => array.get(row).map(i128::from),
            Cells::Date(array) => array.get(row).map(i128::from),
        }
    }

    /// The least and the greatest of the `bits` in these rows.
    pub fn bits_range(&self, rows: Range<usize>) -> Option<(i128, i128)> {
        self.array()?;
        let widen = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
        let of_block = |block: Range<usize>| {
            let bits = block.filter_map(|row| self.bits(rows.start + row));
            bits.map(|bits| (bits, bits)).reduce(widen)
        };
        map_blocks(rows.len(), of_block)
            .into_iter()
            .flatten()
            .reduce(widen)
    }

    /// Whether a row has no value, without making one.
    #[inline]
    pub fn is_blank(&self, row: usize) -> bool {
        self.str(row).is_none() && self.bits(row).is_none()
    }
}

/// `None` unless there are values, and all have an offset.
fn zoned_cells(values: &[Value]) -> Option<Cells> {
    let instant = |value: &Value| match value {
        Value::Zoned(instant) => Some(Some(*instant)),
        other => other.is_blank().then_some(None),
    };
    let instants: Vec<_> = values.iter().map(instant).collect::<Option<_>>()?;
    instants.iter().flatten().next()?;
    Some(Cells::Zoned(
        instants
            .iter()
            .map(|instant| Some((*instant)?.timestamp_micros()))
            .collect(),
        instants
            .iter()
            .map(|instant| Some((*instant)?.offset().local_minus_utc()))
            .collect(),
    ))
}

fn time_of_day(nanoseconds: i64) -> Option<NaiveTime> {
    NaiveTime::from_num_seconds_from_midnight_opt(
        (nanoseconds / NANOSECONDS) as u32,
        (nanoseconds % NANOSECONDS) as u32,
    )
}

/// At one scale, or `None` if that needs more digits than a decimal has.
fn decimal_series(values: &[Value]) -> Option<Series> {
    let scale = values
        .iter()
        .filter_map(Value::as_decimal)
        .map(|number| number.scale())
        .max()
        .unwrap_or(0);
    let mantissa = |value: &Value| match value.as_decimal() {
        Some(mut number) => {
            number.rescale(scale);
            (number.scale() == scale).then(|| Some(number.mantissa()))
        }
        None => Some(None),
    };
    let mantissas: Int128Chunked = values
        .iter()
        .map(mantissa)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .collect();
    Some(
        mantissas
            .into_decimal_unchecked(38, scale as usize)
            .into_series(),
    )
}
