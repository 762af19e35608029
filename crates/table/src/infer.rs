//! Decides a column's type and spelling from all of its cells.

use rayon::prelude::*;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, YES_AND_NO, Zones, in_plain_signs, may_be_slot,
    means_missing, read_date, read_date_time, read_number, read_time, split_zone,
};
use reins_script::{Spelling, Type, Value};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use wide::u8x16;

use super::{Doubt, Text, pack_bytes};
use crate::quantities::{infer_periods, infer_quantities};

/// Beyond this many digits, a whole number is an identifier.
const MOST_DIGITS: usize = 15;
/// Beyond this many, no number type keeps them all.
const MOST_DECIMAL_DIGITS: usize = 28;
const BLOCK: usize = 1 << 13;
const START: usize = 64;

/// How a column's text is to be understood.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reading {
    /// `None` for a column that holds nothing.
    pub kind: Option<Type>,
    pub spelling: Spelling,
    /// Set while `spelling` is only the likelier of two.
    pub doubt: Option<Doubt>,
    /// The file stores these numbers as text, so `1.1` and `1.10` differ, and are written as text again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stored_as_text: bool,
}

impl Reading {
    /// Plain text, which every cell fits.
    pub const TEXT: Reading = Reading {
        kind: Some(Type::Text),
        spelling: Spelling {
            decimal_mark: None,
            date_order: None,
            latest_year: None,
            unit: None,
            negative_credits: false,
            zones: None,
            order: None,
        },
        doubt: None,
        is_stored_as_text: false,
    };

    /// With nothing in doubt.
    pub fn new(kind: Type, spelling: Spelling) -> Reading {
        Reading {
            kind: Some(kind),
            spelling,
            ..Reading::default()
        }
    }

    /// The narrowest type that fits every cell, with its spelling.
    pub fn infer(text: &Text) -> Reading {
        Reading::infer_with(text, Spelling::default())
    }

    /// Like `infer`, where the conventions that `known` states are settled.
    pub fn infer_with(text: &Text, known: Spelling) -> Reading {
        let is_slow = || Reading::infer_with(&text.iter().take(START).collect(), known).is_slow();
        if text.len() > BLOCK
            && is_slow()
            && let Some((cells, _)) = text.distinct_if_few()
        {
            return Reading::infer_with(&cells, known);
        }
        let cells = Cells(text);
        if cells.all(|_| false) {
            let is_empty = text.iter().flatten().all(|cell| cell.trim().is_empty());
            return if is_empty {
                Reading::default()
            } else {
                Reading::TEXT
            };
        }
        let plain = |kind: Type| Reading {
            kind: Some(kind),
            ..Reading::default()
        };
        infer_numbers(cells, known)
            .or_else(|| infer_dates(cells, known))
            .or_else(|| {
                cells
                    .all(|cell| read_time(cell).is_some())
                    .then(|| plain(Type::Time))
            })
            .or_else(|| is_yes_or_no(cells).then(|| plain(Type::Boolean)))
            .or_else(|| infer_periods(cells, known))
            .or_else(|| infer_quantities(cells, known, None))
            .unwrap_or(Reading::TEXT)
    }

    /// Whether a cell takes so long to read that it pays to look for repeats first.
    pub(super) fn is_slow(&self) -> bool {
        !matches!(
            self.kind,
            None | Some(Type::Text | Type::Integer | Type::Decimal)
        ) || self.spelling.decimal_mark.is_some()
            || self.spelling.unit.is_some()
    }

    /// The conventions that are certain.
    pub fn certain_spelling(&self) -> Spelling {
        match self.doubt {
            None
            | Some(
                Doubt::Unit | Doubt::Percent | Doubt::Clock | Doubt::Currency | Doubt::Formulas,
            ) => self.spelling,
            Some(Doubt::DecimalMark | Doubt::List) => Spelling {
                decimal_mark: None,
                ..self.spelling
            },
            Some(Doubt::Century) => Spelling {
                latest_year: None,
                ..self.spelling
            },
            Some(Doubt::DateOrder) => Spelling {
                zones: self.spelling.zones,
                ..Spelling::default()
            },
        }
    }

    /// One cell's value, or `None` if it does not fit this type and spelling.
    #[inline]
    pub fn read(&self, cell: &str) -> Option<Value> {
        self.spelling.read(cell, self.kind.unwrap_or_default())
    }
}

/// The cells of a column, leaving out those that mean a missing value.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a>(pub &'a Text);

impl Cells<'_> {
    /// The flags that `judge` gives the cells, joined; or `None` once it gives that for any cell.
    /// Most guesses fail on the first cell, so the other cores join in only after one block.
    pub fn survey(self, judge: impl Fn(&str) -> Option<u8> + Sync) -> Option<u8> {
        let block = |start: usize| {
            let mut flags = 0;
            let rows = start..self.0.len().min(start + BLOCK);
            let judged = self.0.try_for_each(rows, |cell| {
                if !cell.is_empty() {
                    flags |= judge(cell)
                        .or_else(|| means_missing(cell).then_some(0))
                        .ok_or(())?;
                }
                Ok::<_, ()>(())
            });
            judged.ok().map(|()| flags)
        };
        let first = block(0)?;
        (1..self.0.len().div_ceil(BLOCK))
            .into_par_iter()
            .map(|index| block(index * BLOCK))
            .try_reduce(|| first, |a, b| Some(a | b))
    }

    pub fn all(self, fits: impl Fn(&str) -> bool + Sync) -> bool {
        self.survey(|cell| fits(cell).then_some(0)).is_some()
    }
}

/// `true` and `false` need no company. Other words count only as a pair, since `N` may be north.
fn is_yes_or_no(cells: Cells) -> bool {
    let side = |cell: &str, words: &[&str; 2]| {
        words
            .iter()
            .position(|word| word.eq_ignore_ascii_case(cell.trim()))
            .map(|side| 1 << side)
    };
    YES_AND_NO.iter().any(|words| {
        cells
            .survey(|cell| side(cell, words))
            .is_some_and(|sides| sides == 0b11 || words[0] == "true")
    })
}

/// Whether reading the cell as a number would lose something, as with `007`, `+44` or `9e42`.
fn is_code(cell: &str) -> bool {
    if let Some(plain) = in_plain_signs(cell) {
        return is_code(&plain);
    }
    let digits = match cell.trim().trim_start_matches(['-', '−', '(']).as_bytes() {
        // Banks sign their credits, and no telephone number has cents.
        [b'+', amount @ ..] if matches!(amount, [.., b'.' | b',', _] | [.., b'.' | b',', _, _]) => {
            amount
        }
        digits => digits,
    };
    let exponent = digits.iter().position(|byte| matches!(byte, b'e' | b'E'));
    let count = digits.iter().filter(|byte| byte.is_ascii_digit()).count();
    matches!(digits, [b'+', ..] | [b'0', b'0'..=b'9', ..])
        || count
            > if count == digits.len() {
                MOST_DIGITS
            } else {
                MOST_DECIMAL_DIGITS
            }
        || exponent.is_some_and(|at| {
            !digits.contains(&b'.') && !matches!(digits.get(at + 1), Some(b'-' | b'+'))
        })
}

/// Whether a number in its standard spelling has decimals. Nearly every cell is one, and takes one pass.
#[inline(always)]
pub(super) fn has_decimals(cell: &[u8]) -> Option<bool> {
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    if digits.len() > MOST_DIGITS || matches!(digits, [] | [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    // All bytes at once: a loop that stops at the point would be mispredicted on most cells.
    let values = u8x16::new(pack_bytes(digits).to_le_bytes()) - u8x16::splat(b'0');
    let are_digits = values.min(u8x16::splat(9)).simd_eq(values).to_bitmask();
    let others = !are_digits & ((1 << digits.len()) - 1);
    let at = others.trailing_zeros() as usize;
    match others {
        0 => Some(false),
        _ => (others == 1 << at && digits[at] == b'.' && at > 0 && at + 1 < digits.len())
            .then_some(true),
    }
}

/// Telephone numbers and network addresses come in groups of three too, but all of one length.
fn is_grouped_code(cells: Cells) -> bool {
    let length = |cell: &str| {
        let cell = cell.trim();
        let fits = |(at, byte): (usize, u8)| {
            if at % 4 == 3 {
                matches!(byte, b' ' | b'.')
            } else {
                byte.is_ascii_digit()
            }
        };
        let is_address = cell.len() == 15 && cell.contains('.');
        ((cell.len() == 11 && cell.contains(' ') || is_address)
            && cell.bytes().enumerate().all(fits))
        .then_some(1 + u8::from(is_address))
    };
    matches!(cells.survey(length), Some(1 | 2))
}

fn infer_numbers(cells: Cells, known: Spelling) -> Option<Reading> {
    const KINDS: [Type; 4] = [Type::Integer, Type::Decimal, Type::Float, Type::Float];
    let with = |decimal_mark: Option<DecimalMark>| {
        let flags = cells.survey(|cell| match has_decimals(cell.as_bytes()) {
            Some(has_decimals) if !has_decimals || decimal_mark != Some(DecimalMark::Comma) => {
                Some(u8::from(has_decimals))
            }
            _ => {
                let kind = read_number(cell, decimal_mark)
                    .filter(|_| !is_code(cell))?
                    .kind()?;
                KINDS
                    .iter()
                    .position(|known| *known == kind)
                    .map(|flag| flag as u8)
            }
        })?;
        Some(Reading::new(
            KINDS[usize::from(flags)],
            Spelling {
                decimal_mark,
                ..Spelling::default()
            },
        ))
    };
    known
        .decimal_mark
        .and_then(|mark| with(Some(mark)))
        .or_else(|| with(None))
        .or_else(|| {
            match (
                with(Some(DecimalMark::Point)),
                with(Some(DecimalMark::Comma)),
            ) {
                (Some(point), Some(comma))
                    if !cells.all(|cell| point.read(cell) == comma.read(cell)) =>
                {
                    Some(Reading {
                        doubt: Some(Doubt::DecimalMark),
                        ..point
                    })
                }
                (point, comma) => point.or(comma).filter(|_| !is_grouped_code(cells)),
            }
        })
}

fn infer_dates(cells: Cells, known: Spelling) -> Option<Reading> {
    const HAS_TIME: u8 = 1;
    const NEEDS_ORDER: u8 = 2;
    const HAS_TWO_MEANINGS: u8 = 4;
    const NO_ZONE: u8 = 8;
    const IN_UTC: u8 = 16;
    const HAS_OFFSET: u8 = 32;
    const NO_SLOT: u8 = 64;
    let with = |order: DateOrder, latest_year: Option<i32>| {
        let spelling = |date_order| Spelling {
            date_order: Some(date_order),
            latest_year,
            ..Spelling::default()
        };
        let other = spelling(if order == DateOrder::DayFirst {
            DateOrder::MonthFirst
        } else {
            DateOrder::DayFirst
        });
        let flags = cells.survey(|cell| {
            let is_year_first = cell
                .as_bytes()
                .get(..4)
                .is_some_and(|year| year.iter().all(u8::is_ascii_digit));
            if is_year_first && cell.len() == 10 {
                return read_date(cell, &other).map(|_| NO_ZONE);
            }
            let (whole, (cell, offset)) = (cell, split_zone(cell));
            let zone_flag = offset.map_or(NO_ZONE, |offset| match offset.local_minus_utc() {
                0 => IN_UTC | NO_SLOT,
                _ if may_be_slot(whole) => HAS_OFFSET,
                _ => HAS_OFFSET | NO_SLOT,
            });
            let moment = read_date_time(cell, &spelling(order))?;
            let order_flag = match if is_year_first {
                Some(moment)
            } else {
                read_date_time(cell, &other)
            } {
                None => NEEDS_ORDER,
                Some(other) if other != moment => HAS_TWO_MEANINGS,
                Some(_) => 0,
            };
            Some(order_flag | zone_flag | if cell.contains(':') { HAS_TIME } else { 0 })
        })?;
        // A time that names no zone cannot be placed among those that do.
        let zones = match (flags & NO_ZONE != 0, flags & HAS_OFFSET != 0) {
            (true, true) => return None,
            (true, false) => None,
            (false, true) if flags & NO_SLOT == 0 => return None,
            (false, true) => Some(Zones::Offsets),
            (false, false) => Some(Zones::Utc),
        };
        let is_known = known.date_order == Some(order);
        let date_order =
            (is_known || flags & (NEEDS_ORDER | HAS_TWO_MEANINGS) != 0).then_some(order);
        Some(Reading {
            kind: Some(if flags & HAS_TIME == 0 {
                Type::Date
            } else {
                Type::DateTime
            }),
            spelling: Spelling {
                date_order,
                zones,
                ..spelling(order)
            },
            doubt: (!is_known && flags & (NEEDS_ORDER | HAS_TWO_MEANINGS) == HAS_TWO_MEANINGS)
                .then_some(Doubt::DateOrder),
            is_stored_as_text: false,
        })
    };
    let in_century = |latest_year: Option<i32>| {
        known
            .date_order
            .into_iter()
            .chain([DateOrder::DayFirst, DateOrder::MonthFirst])
            .find_map(|order| with(order, latest_year))
    };
    in_century(known.latest_year).or_else(|| {
        let reading = in_century(Some(USUAL_LATEST_YEAR))?;
        Some(Reading {
            doubt: reading.doubt.or(Some(Doubt::Century)),
            ..reading
        })
    })
}
