//! From a column's text to its values.

use std::convert::Infallible;

use polars_arrow::array::PrimitiveArray;
use rayon::prelude::*;
use reins_script::Type;
use reins_script::spelling::{DecimalMark, plain_number};

use super::{Cells, Values};
use crate::blocks::{BLOCK, fill_array};
use crate::{Reading, Text};

impl Values {
    pub(crate) fn parse(text: &Text, reading: Reading) -> Values {
        if reading.is_slow()
            && let Some((cells, groups)) = text.distinct_if_few()
        {
            return groups.broadcast(&Values::parse(&cells, reading));
        }
        let quick = match reading.kind {
            None => Some(Cells::Blank(text.len())),
            Some(Type::Text) => Some(Cells::Text {
                text: text.clone(),
                spaces_are_blank: true,
            }),
            Some(Type::Integer) => Some(parse_integers(text, reading)),
            Some(Type::Decimal) => parse_decimals(text, reading),
            _ => None,
        };
        quick.map(Values).unwrap_or_else(|| {
            let Ok(values) = Values::compute::<Infallible>(text.len(), reading.kind, |rows| {
                let mut values = Vec::with_capacity(rows.len());
                text.for_each(rows, |cell| {
                    values.push(reading.read(cell).unwrap_or_default())
                });
                Ok(values)
            });
            values
        })
    }
}

/// A cell's digits, and how many of them are decimals.
#[inline(always)]
fn parse_digits(cell: &str, reading: Reading) -> Option<(i128, u32)> {
    if cell.is_empty() {
        return None;
    }
    match plain_number(cell).filter(|_| reading.spelling.unit.is_none()) {
        Some((digits, 0)) => Some((digits.into(), 0)),
        Some((digits, scale))
            if reading.kind == Some(Type::Decimal)
                && reading.spelling.decimal_mark != Some(DecimalMark::Comma) =>
        {
            Some((digits.into(), scale))
        }
        _ => parse_spelled_digits(cell, reading),
    }
}

fn parse_spelled_digits(cell: &str, reading: Reading) -> Option<(i128, u32)> {
    let number = reading.read(cell)?.as_decimal()?;
    Some((number.mantissa(), number.scale()))
}

fn parse_integers(text: &Text, reading: Reading) -> Cells {
    let numbers = fill_array(text.len(), |rows, slots| {
        text.for_each(rows, |cell| {
            slots.push(parse_digits(cell, reading).map(|(digits, _)| digits as i64))
        })
    });
    Cells::Integer(numbers.into())
}

/// At one scale, or `None` if that needs more digits than a decimal has.
fn parse_decimals(text: &Text, reading: Reading) -> Option<Cells> {
    let scaled = |digits: i128, more: u32| match more {
        0 => Some(digits),
        _ => (digits.checked_mul(10i128.checked_pow(more)?)).filter(|n| n.unsigned_abs() < 1 << 96),
    };
    let mut numbers = fill_array(text.len(), |rows, slots| {
        let mut block = Vec::with_capacity(rows.len());
        text.for_each(rows, |cell| block.push(parse_digits(cell, reading)));
        let most = block.iter().flatten().map(|(_, scale)| *scale).max();
        let most = most.unwrap_or(0);
        for number in block {
            slots.push(match number {
                Some((digits, scale)) => Some(scaled(digits, most - scale)?),
                None => None,
            });
        }
        Some(most)
    });
    let scales: Vec<u32> = numbers.results.drain(..).collect::<Option<_>>()?;
    let most = scales.iter().copied().max().unwrap_or(0);
    let blocks = numbers.items.par_chunks_mut(BLOCK).zip(scales);
    blocks
        .filter(|(_, scale)| *scale < most)
        .try_for_each(|(block, scale)| {
            let mut block = block.iter_mut();
            block.try_for_each(|digits| scaled(*digits, most - scale).map(|new| *digits = new))
        })?;
    Some(Cells::Decimal(PrimitiveArray::from(numbers), most))
}
