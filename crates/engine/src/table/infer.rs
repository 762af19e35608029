//! Decides a column's type and spelling from all of its cells.

use polars::prelude::StringChunked;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_number,
};
use reins_script::steps::Meaning;
use reins_script::{Spelling, Type, Value};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Beyond this many digits, a whole number is an identifier.
const MOST_DIGITS: usize = 15;

/// How a column's text is to be understood.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reading {
    /// `None` for a column that holds nothing.
    pub kind: Option<Type>,
    pub spelling: Spelling,
    /// Set while `spelling` is only the likelier of two.
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    DateOrder,
    DecimalMark,
    Century,
}

impl Doubt {
    /// Completes “nothing shows …”.
    pub fn question(self) -> &'static str {
        match self {
            Doubt::DateOrder => "whether the day or the month comes first",
            Doubt::DecimalMark => "whether the mark separates thousands or decimals",
            Doubt::Century => "which century its years are in",
        }
    }

    pub fn answers(self) -> &'static [(&'static str, Meaning)] {
        match self {
            Doubt::DateOrder => &[
                ("Day first", Meaning::DayFirst),
                ("Month first", Meaning::MonthFirst),
            ],
            Doubt::DecimalMark => &[
                ("1,234 is over a thousand", Meaning::DecimalPoint),
                ("1,234 is a little over one", Meaning::DecimalComma),
            ],
            Doubt::Century => &[
                ("From 1950 to 2049", Meaning::LatestYear(2049)),
                ("From 1930 to 2029", Meaning::LatestYear(2029)),
                ("In the 1900s", Meaning::LatestYear(1999)),
                ("In the 2000s", Meaning::LatestYear(2099)),
            ],
        }
    }
}

impl Reading {
    pub const TEXT: Reading = Reading {
        kind: Some(Type::Text),
        spelling: Spelling {
            decimal_mark: None,
            date_order: None,
            latest_year: None,
        },
        doubt: None,
    };

    pub fn of(text: &StringChunked) -> Reading {
        Reading::given(text, Spelling::default())
    }

    /// Like `of`, where the conventions that `known` states are settled.
    pub fn given(text: &StringChunked, known: Spelling) -> Reading {
        let cells = || text.iter().flatten().filter(|cell| !means_missing(cell));
        if cells().next().is_none() {
            let is_empty = text.iter().flatten().all(|cell| cell.trim().is_empty());
            return if is_empty {
                Reading::default()
            } else {
                Reading::TEXT
            };
        }
        let is_flag = |cell: &str| {
            ["true", "false"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(cell.trim()))
        };
        let plain = |kind: Type| Reading {
            kind: Some(kind),
            ..Reading::default()
        };
        numbers(&cells, known)
            .or_else(|| dates(&cells, known))
            .or_else(|| {
                cells()
                    .all(|cell| plain(Type::Time).read(cell).is_some())
                    .then(|| plain(Type::Time))
            })
            .or_else(|| cells().all(is_flag).then(|| plain(Type::Boolean)))
            .unwrap_or(Reading::TEXT)
    }

    /// The conventions that are certain.
    pub fn settled(&self) -> Spelling {
        match self.doubt {
            None => self.spelling,
            Some(Doubt::DecimalMark) => Spelling::default(),
            Some(Doubt::Century) => Spelling {
                latest_year: None,
                ..self.spelling
            },
            Some(Doubt::DateOrder) => Spelling::default(),
        }
    }

    #[inline]
    pub fn read(&self, cell: &str) -> Option<Value> {
        self.spelling.read(cell, self.kind.unwrap_or_default())
    }
}

/// Whether reading the cell as a number would lose something, as with `007`, `+44` or `9e42`.
fn is_code(cell: &str) -> bool {
    let digits = cell.trim().trim_start_matches(['-', '(']).as_bytes();
    let exponent = digits.iter().position(|byte| matches!(byte, b'e' | b'E'));
    matches!(digits, [b'+', ..] | [b'0', b'0'..=b'9', ..])
        || digits.len() > MOST_DIGITS && digits.iter().all(u8::is_ascii_digit)
        || exponent.is_some_and(|at| {
            !digits.contains(&b'.') && !matches!(digits.get(at + 1), Some(b'-' | b'+'))
        })
}

fn numbers<'a, I: Iterator<Item = &'a str>>(
    cells: &impl Fn() -> I,
    known: Spelling,
) -> Option<Reading> {
    let with = |decimal_mark: Option<DecimalMark>| {
        let widen = |kind: Type, cell: &str| {
            Some(
                kind.unify(
                    read_number(cell, decimal_mark)
                        .filter(|_| !is_code(cell))?
                        .kind()?,
                ),
            )
        };
        let kind = cells().try_fold(Type::Integer, widen)?;
        Some(Reading {
            kind: Some(kind),
            spelling: Spelling {
                decimal_mark,
                ..Spelling::default()
            },
            doubt: None,
        })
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
                    if cells().any(|cell| point.read(cell) != comma.read(cell)) =>
                {
                    Some(Reading {
                        doubt: Some(Doubt::DecimalMark),
                        ..point
                    })
                }
                (point, comma) => point.or(comma),
            }
        })
}

fn dates<'a, I: Iterator<Item = &'a str>>(
    cells: &impl Fn() -> I,
    known: Spelling,
) -> Option<Reading> {
    let kind = Some(if cells().next()?.contains(':') {
        Type::DateTime
    } else {
        Type::Date
    });
    let with = |date_order: Option<DateOrder>, latest_year: Option<i32>| {
        let fits = |kind: Option<Type>| {
            let reading = Reading {
                kind,
                spelling: Spelling {
                    decimal_mark: None,
                    date_order,
                    latest_year,
                },
                doubt: None,
            };
            cells()
                .all(|cell| reading.read(cell).is_some())
                .then_some(reading)
        };
        fits(kind).or_else(|| fits(Some(Type::DateTime)))
    };
    let in_century = |latest_year: Option<i32>| {
        if let Some(reading) = known
            .date_order
            .and_then(|order| with(Some(order), latest_year))
        {
            return Some(reading);
        }
        match (
            with(Some(DateOrder::DayFirst), latest_year),
            with(Some(DateOrder::MonthFirst), latest_year),
        ) {
            (Some(day), Some(month)) if cells().any(|cell| day.read(cell) != month.read(cell)) => {
                Some(Reading {
                    doubt: Some(Doubt::DateOrder),
                    ..day
                })
            }
            (Some(day), Some(_)) => Some(Reading {
                spelling: Spelling {
                    date_order: None,
                    ..day.spelling
                },
                ..day
            }),
            (day, month) => day.or(month),
        }
    };
    in_century(known.latest_year).or_else(|| {
        let reading = in_century(Some(USUAL_LATEST_YEAR))?;
        Some(Reading {
            doubt: reading.doubt.or(Some(Doubt::Century)),
            ..reading
        })
    })
}
