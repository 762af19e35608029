//! A column's values in a Polars array, with quick access to each.

use std::borrow::Cow;
use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveTime, Timelike};
use polars::prelude::*;
use polars_arrow::array::{
    Array, BooleanArray, MutableBinaryViewArray, PrimitiveArray, Utf8ViewArray,
};
use rayon::prelude::*;
use reins_script::{Type, Value};
use rust_decimal::Decimal;

use super::Reading;

/// Small enough to stay in the processor's cache, and to keep every core busy.
const BLOCK: usize = 1 << 14;
const NANOSECONDS: i64 = 1_000_000_000;

#[derive(Debug, Clone)]
pub struct Values {
    /// In one chunk.
    series: Series,
    cells: Cells,
}

#[derive(Debug, Clone)]
enum Cells {
    Blank,
    Text(Utf8ViewArray),
    Integer(PrimitiveArray<i64>),
    Decimal(PrimitiveArray<i128>, u32),
    Float(PrimitiveArray<f64>),
    Boolean(BooleanArray),
    Date(PrimitiveArray<i32>),
    Time(PrimitiveArray<i64>),
    DateTime(PrimitiveArray<i64>),
}

/// Works through the rows in parallel, and gives each block's result in order.
pub(crate) fn in_blocks<T: Send>(rows: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if rows <= BLOCK {
        return vec![work(0..rows)];
    }
    (0..rows.div_ceil(BLOCK))
        .into_par_iter()
        .map(|block| work(block * BLOCK..rows.min((block + 1) * BLOCK)))
        .collect()
}

/// The text of every row, made in parallel. An empty text is a null.
pub(crate) fn texts<'a>(rows: usize, cell: impl Fn(usize) -> Cow<'a, str> + Sync) -> StringChunked {
    let blocks = in_blocks(rows, |rows| text_array(rows.map(&cell)));
    StringChunked::from_chunk_iter(PlSmallStr::EMPTY, blocks)
        .rechunk()
        .into_owned()
}

fn text_array<'a>(cells: impl ExactSizeIterator<Item = Cow<'a, str>>) -> Utf8ViewArray {
    let mut array = MutableBinaryViewArray::<str>::with_capacity(cells.len());
    cells.for_each(|cell| array.push(Some(cell).filter(|cell| !cell.is_empty())));
    array.freeze()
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
            DataType::Null => Some(Cells::Blank),
            DataType::String => array(&series).map(Cells::Text),
            DataType::Int64 => array(&series).map(Cells::Integer),
            DataType::Decimal(_, scale @ ..=28) => {
                array(&series).map(|array| Cells::Decimal(array, *scale as u32))
            }
            DataType::Float64 => array(&series).map(Cells::Float),
            DataType::Boolean => array(&series).map(Cells::Boolean),
            DataType::Date => array(&series).map(Cells::Date),
            DataType::Time => array(&series).map(Cells::Time),
            DataType::Datetime(TimeUnit::Microseconds, None) => array(&series).map(Cells::DateTime),
            _ => {
                return series
                    .cast(&DataType::String)
                    .map_or(Values::blank(series.len()), Values::from_series);
            }
        };
        Values {
            series,
            cells: cells.unwrap_or(Cells::Blank),
        }
    }

    pub fn blank(rows: usize) -> Values {
        Values {
            series: StringChunked::full_null(PlSmallStr::EMPTY, rows).into_series(),
            cells: Cells::Blank,
        }
    }

    pub(crate) fn of_text(text: StringChunked) -> Values {
        Values::from_series(text.into_series())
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
                StringChunked::with_chunk(PlSmallStr::EMPTY, text_array(cells.map(Value::as_text)))
                    .into_series()
            }
            Type::Integer => cells
                .map(Value::as_i64)
                .collect::<Int64Chunked>()
                .into_series(),
            Type::Decimal => {
                return decimals(values).map_or_else(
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
    pub fn computed<E: Send>(
        rows: usize,
        kind: Option<Type>,
        block: impl Fn(Range<usize>) -> Result<Vec<Value>, E> + Sync,
    ) -> Result<Values, E> {
        let blocks = in_blocks(rows, |rows| {
            block(rows).map(|values| Values::of(&values, kind))
        });
        Ok(Values::concat(
            &blocks.into_iter().collect::<Result<Vec<_>, _>>()?,
        ))
    }

    pub(super) fn read(text: &StringChunked, reading: Reading) -> Values {
        let typed = Values::of_text(text.clone());
        let is_spaces = |row: usize| {
            typed
                .str(row)
                .is_some_and(|cell| cell.trim_start().is_empty())
        };
        match reading.kind {
            None => Values::blank(text.len()),
            Some(Type::Text)
                if !in_blocks(text.len(), |mut rows| rows.any(is_spaces)).contains(&true) =>
            {
                typed
            }
            kind => {
                let value = |row: usize| {
                    typed
                        .str(row)
                        .and_then(|cell| reading.read(cell))
                        .unwrap_or_default()
                };
                let Ok(values) =
                    Values::computed::<std::convert::Infallible>(text.len(), kind, |rows| {
                        Ok(rows.map(value).collect())
                    });
                values
            }
        }
    }

    /// One after another, in a type that holds them all.
    pub fn concat(parts: &[Values]) -> Values {
        let Some(kind) = parts.iter().filter_map(Values::kind).reduce(Type::unify) else {
            return Values::blank(parts.iter().map(Values::len).sum());
        };
        let scale = |part: &&Values| {
            if let Cells::Decimal(_, scale) = part.cells {
                scale
            } else {
                0
            }
        };
        let model = parts
            .iter()
            .filter(|part| part.kind() == Some(kind))
            .max_by_key(scale);
        let dtype = model.map(|model| model.series.dtype());
        let appended = dtype.and_then(|dtype| {
            let mut whole = Series::new_empty(PlSmallStr::EMPTY, dtype);
            for part in parts {
                let is_blank = part.kind().is_none();
                (is_blank || part.series.dtype() == dtype).then_some(())?;
                whole
                    .append(&if is_blank {
                        Series::full_null(PlSmallStr::EMPTY, part.len(), dtype)
                    } else {
                        part.series.clone()
                    })
                    .ok()?;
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

    pub(super) fn take(&self, rows: &IdxCa) -> Values {
        match self.cells {
            Cells::Blank => Values::blank(rows.len()),
            _ => Values::from_series(
                self.series
                    .take(rows)
                    .expect("a selection holds rows of its own table"),
            ),
        }
    }

    /// String, Int64, Decimal, Float64, Boolean, Date, Time, or Datetime in microseconds.
    pub fn series(&self) -> &Series {
        &self.series
    }

    pub(super) fn text(&self) -> Option<&StringChunked> {
        self.series.str().ok()
    }

    pub fn len(&self) -> usize {
        self.series.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn blanks(&self) -> usize {
        self.series.null_count()
    }

    pub fn kind(&self) -> Option<Type> {
        Some(match self.cells {
            Cells::Blank => return None,
            Cells::Text(_) => Type::Text,
            Cells::Integer(_) => Type::Integer,
            Cells::Decimal(..) => Type::Decimal,
            Cells::Float(_) => Type::Float,
            Cells::Boolean(_) => Type::Boolean,
            Cells::Date(_) => Type::Date,
            Cells::Time(_) => Type::Time,
            Cells::DateTime(_) => Type::DateTime,
        })
    }

    /// A cell of a text column, without copying it.
    #[inline]
    pub fn str(&self, row: usize) -> Option<&str> {
        match &self.cells {
            Cells::Text(array) => array.get(row),
            _ => None,
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Value {
        let value = match &self.cells {
            Cells::Blank => None,
            Cells::Text(array) => array.get(row).map(Value::text),
            Cells::Integer(array) => array.get(row).map(Value::Integer),
            Cells::Decimal(array, scale) => array.get(row).map(|mantissa| {
                let float = |_| Value::float(mantissa as f64 / 10f64.powi(*scale as i32));
                Decimal::try_from_i128_with_scale(mantissa, *scale)
                    .map_or_else(float, Value::Decimal)
            }),
            Cells::Float(array) => array.get(row).map(Value::float),
            Cells::Boolean(array) => array.get(row).map(Value::Boolean),
            Cells::Date(array) => array
                .get(row)
                .and_then(NaiveDate::from_epoch_days)
                .map(Value::Date),
            Cells::Time(array) => array.get(row).and_then(time).map(Value::Time),
            Cells::DateTime(array) => array
                .get(row)
                .and_then(DateTime::from_timestamp_micros)
                .map(|moment| Value::DateTime(moment.naive_utc())),
        };
        value.unwrap_or_default()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// A number that is the same for equal cells of this column, unless it holds text.
    #[inline]
    pub(crate) fn bits(&self, row: usize) -> Option<i128> {
        match &self.cells {
            Cells::Blank | Cells::Text(_) => None,
            Cells::Integer(array) | Cells::Time(array) | Cells::DateTime(array) => {
                array.get(row).map(i128::from)
            }
            Cells::Decimal(array, _) => array.get(row),
            Cells::Float(array) => array.get(row).map(|number| number.to_bits().into()),
            Cells::Boolean(array) => array.get(row).map(i128::from),
            Cells::Date(array) => array.get(row).map(i128::from),
        }
    }

    #[inline]
    pub fn is_blank(&self, row: usize) -> bool {
        self.str(row).is_none() && self.bits(row).is_none()
    }
}

fn time(nanoseconds: i64) -> Option<NaiveTime> {
    NaiveTime::from_num_seconds_from_midnight_opt(
        (nanoseconds / NANOSECONDS) as u32,
        (nanoseconds % NANOSECONDS) as u32,
    )
}

/// At one scale, or `None` if that needs more digits than a decimal has.
fn decimals(values: &[Value]) -> Option<Series> {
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
