//! Decides whether a column holds amounts or periods, and in which unit.

use std::cmp::Reverse;

use chrono::Datelike;
use itertools::Itertools;
use reins_script::spelling::{
    DecimalMark, Figure, Side, USUAL_LATEST_YEAR, means_missing, read_figure,
    read_figure_among_others, read_period,
};
use reins_script::units::Quantity;
use reins_script::{Spelling, Type, Unit};
use rust_decimal::Decimal;

use crate::infer::Cells;
use crate::{BLOCK, Doubt, Reading, Text, map_blocks};

const RECENT: std::ops::RangeInclusive<i32> = 1990..=2035;

const MARKED: u32 = 1;
/// Some number other than zero has no unit, and some has no side.
const NO_UNIT: u32 = 1 << 1;
const NO_SIDE: u32 = 1 << 2;
const DEBIT: u32 = 1 << 3;
const CREDIT: u32 = 1 << 4;
const NEGATIVE: u32 = 1 << 5;
const DECIMALS: u32 = 1 << 6;
const SCALED: u32 = 1 << 7;
/// Scaled in a way that no house number is, as `12B` may be one.
const SURELY_SCALED: u32 = 1 << 8;
const IN_M: u32 = 1 << 9;
/// Some number without a unit is above 1.
const LARGE: u32 = 1 << 10;
const IN_PARTS: u32 = 1 << 11;
const ONE_COLON: u32 = 1 << 12;
const TWO_COLONS: u32 = 1 << 13;
const HAS_COMMA: u32 = 1 << 14;
/// Some cell is another number with the other decimal mark, and some is none.
const DIFFERS: u32 = 1 << 15;
const NEEDS_MARK: u32 = 1 << 16;
/// Some credit may be something else: degrees Celsius, or crores.
const WEAK_CREDIT: u32 = 1 << 17;
/// Some cell, such as `50p`, needs another that surely has a unit, and some cell does.
const NEEDS_COMPANY: u32 = 1 << 18;
const SURE_UNIT: u32 = 1 << 19;

/// What the figures of a column are like.
#[derive(Default)]
struct Survey {
    flags: u32,
    units: Vec<(Unit, usize)>,
}

impl Survey {
    /// `None` unless every cell is a figure with this mark, or missing.
    fn of(text: &Text, mark: DecimalMark) -> Option<Survey> {
        let block = |rows| {
            let mut survey = Survey::default();
            let read = text.try_for_each(rows, |cell| match read_figure_among_others(cell, mark) {
                Some(figure) => {
                    survey.add(cell, &figure, mark);
                    Ok(())
                }
                None => means_missing(cell).then_some(()).ok_or(()),
            });
            read.ok().map(|()| survey)
        };
        // Most columns that get here are words, and the first cell shows it.
        let mut all = block(0..text.len().min(BLOCK))?;
        let rest = text.len().saturating_sub(BLOCK);
        for part in map_blocks(rest, |rows| block(BLOCK + rows.start..BLOCK + rows.end)) {
            let part = part?;
            all.flags |= part.flags;
            part.units
                .into_iter()
                .for_each(|(unit, count)| all.count(unit, count));
        }
        all.units
            .sort_by_key(|(unit, count)| (Reverse(*count), Reverse(unit.size())));
        Some(all)
    }

    fn add(&mut self, cell: &str, figure: &Figure, mark: DecimalMark) {
        let is_bare = figure.unit.is_none() && !figure.number.is_zero();
        let other = match mark {
            DecimalMark::Point => DecimalMark::Comma,
            DecimalMark::Comma => DecimalMark::Point,
        };
        // Once one cell has settled the mark, the others need not be read twice.
        let otherwise = (!self.has(NEEDS_MARK)).then(|| read_figure_among_others(cell, other));
        let facts = [
            (MARKED, figure.is_marked),
            (NO_UNIT, is_bare),
            (LARGE, is_bare && figure.number.abs() > Decimal::ONE),
            (NO_SIDE, figure.side.is_none() && !figure.number.is_zero()),
            (DEBIT, figure.side == Some(Side::Debit)),
            (CREDIT, figure.side == Some(Side::Credit)),
            (
                WEAK_CREDIT,
                figure.side == Some(Side::Credit)
                    && (figure.number.scale() == 1 || cell.trim_end().ends_with(['C', 'H'])),
            ),
            (NEGATIVE, figure.number.is_sign_negative()),
            (DECIMALS, figure.number.scale() > 0),
            (SCALED, figure.scale > 0),
            (
                SURELY_SCALED,
                figure.scale > 0 && (!cell.ends_with('B') || cell.contains(['.', ','])),
            ),
            (IN_M, figure.is_in_m),
            (NEEDS_COMPANY, figure.needs_company),
            (SURE_UNIT, figure.unit.is_some() && !figure.needs_company),
            (IN_PARTS, figure.colons.is_some()),
            (
                ONE_COLON,
                figure.colons == Some(1) && figure.number.scale() == 0,
            ),
            (TWO_COLONS, figure.colons == Some(2)),
            (HAS_COMMA, cell.contains(',')),
            (NEEDS_MARK, otherwise == Some(None)),
            (
                DIFFERS,
                otherwise
                    .flatten()
                    .is_some_and(|other| other.number != figure.number),
            ),
        ];
        self.flags |= facts
            .iter()
            .filter(|(_, holds)| *holds)
            .fold(0, |all, (flag, _)| all | flag);
        if let Some(unit) = figure.unit.filter(|_| !figure.is_in_m) {
            self.count(unit, 1);
        }
    }

    fn count(&mut self, unit: Unit, more: usize) {
        match self.units.iter_mut().find(|(known, _)| *known == unit) {
            Some((_, count)) => *count += more,
            None => self.units.push((unit, more)),
        }
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// The units, with a lone `m` as what it means beside the others.
    fn units(&self) -> Vec<Unit> {
        let units = self.units.iter().map(|(unit, _)| *unit);
        let m = match self.units.first().map(|(unit, _)| unit.quantity()) {
            _ if !self.has(IN_M) => None,
            Some(Quantity::Time) => Some(Unit::minute()),
            Some(Quantity::Money) => None,
            None if self.has(SCALED) => None,
            _ => Some(Unit::metre()),
        };
        units.chain(m).unique().collect()
    }

    /// The column's unit, and what that leaves open. `None` if the cells are no amounts of one kind.
    fn choose_unit(&self) -> Option<(Unit, Option<Doubt>)> {
        let units = self.units();
        let Some(&unit) = units.first() else {
            let is_code = self.has(SCALED) && !self.has(SURELY_SCALED | IN_M);
            return (self.has(MARKED) && !is_code).then_some((Unit::number(), None));
        };
        let quantity = unit.quantity();
        let may_be_millions = units == [Unit::metre()] && self.has(IN_M) && self.has(NO_UNIT);
        if units.iter().any(|other| other.quantity() != quantity)
            || self.has(SCALED) && !matches!(quantity, Quantity::Money | Quantity::Count)
            || may_be_millions
            || self.has(NEEDS_COMPANY) && !self.has(SURE_UNIT)
        {
            return None;
        }
        Some(match quantity {
            Quantity::Time if self.has(ONE_COLON) && self.has(TWO_COLONS) => {
                (Unit::short_duration(), Some(Doubt::Clock))
            }
            Quantity::Time if self.has(IN_PARTS) => (Unit::duration(), None),
            Quantity::Share if self.has(LARGE) => (unit, Some(Doubt::Percent)),
            Quantity::Share if self.has(NO_UNIT) => (Unit::fraction(), Some(Doubt::Percent)),
            Quantity::Share => (unit, None),
            _ if units.len() == 1 => (unit, None),
            _ if unit.size().is_some() => (unit, Some(Doubt::Unit)),
            _ => (Unit::anything(), Some(Doubt::Currency)),
        })
    }

    /// Whether credits are the negative ones. `None` if an amount's side cannot be told.
    fn has_negative_credits(&self) -> Option<bool> {
        // In India, `Cr` beside `lakh` or a bare amount is ten million.
        let is_indian = self
            .units
            .iter()
            .any(|(unit, _)| ["₹", "rs"].contains(&unit.symbol()));
        match (self.has(DEBIT), self.has(CREDIT), self.has(NO_SIDE)) {
            (true, true, true) => None,
            (false, true, true) if is_indian || self.has(SCALED | WEAK_CREDIT) => None,
            (false, true, true) => Some(!self.has(NEGATIVE)),
            (true, false, true) if self.has(NEGATIVE) => None,
            _ => Some(false),
        }
    }

    fn kind(&self, unit: Unit) -> Type {
        let is_converted = unit.size().is_some() && self.units().iter().any(|own| *own != unit);
        match unit.quantity() {
            Quantity::Share => Type::Decimal,
            _ if is_converted || unit.is_duration() => Type::Float,
            _ if self.has(DECIMALS) => Type::Decimal,
            _ => Type::Integer,
        }
    }
}

/// The units that the cells name, the commonest first.
pub(super) fn count_units(text: &Text, spelling: Spelling) -> Vec<Unit> {
    let survey = Survey::of(text, spelling.decimal_mark.unwrap_or(DecimalMark::Point));
    survey.map(|survey| survey.units()).unwrap_or_default()
}

/// With `stated`, a person has said which unit the values are to be in.
pub(super) fn infer_quantities(
    cells: Cells,
    known: Spelling,
    stated: Option<Unit>,
) -> Option<Reading> {
    let marks = known
        .decimal_mark
        .into_iter()
        .chain([DecimalMark::Point, DecimalMark::Comma]);
    let (mark, survey) = marks
        .unique_by(|mark| *mark as u8)
        .find_map(|mark| Some((mark, Survey::of(cells.0, mark)?)))?;
    let (unit, doubt) = stated
        .map(|unit| (unit, None))
        .or_else(|| survey.choose_unit())?;
    let is_open =
        known.decimal_mark != Some(mark) && survey.has(DIFFERS) && !survey.has(NEEDS_MARK);
    let named = survey.units();
    let is_price =
        named.iter().any(|unit| unit.quantity() == Quantity::Money) && !survey.has(SCALED | IN_M);
    // `1.200 €` is more often over a thousand than a price with three decimals.
    let (decimal_mark, is_doubted) = match (is_open, survey.has(HAS_COMMA)) {
        (true, true) => (
            Some(mark),
            !named.iter().any(|unit| unit.has_decimal_point()),
        ),
        (true, false) if is_price => (Some(DecimalMark::Comma), true),
        (_, has_comma) => (
            Some(mark).filter(|mark| {
                has_comma || *mark == DecimalMark::Comma || known.decimal_mark == Some(*mark)
            }),
            false,
        ),
    };
    let spelling = Spelling {
        decimal_mark,
        unit: Some(unit),
        negative_credits: survey.has_negative_credits()?,
        ..Spelling::default()
    };
    Some(Reading {
        doubt: is_doubted.then_some(Doubt::DecimalMark).or(doubt),
        ..Reading::new(survey.kind(unit), spelling)
    })
}

pub(super) fn infer_periods(cells: Cells, known: Spelling) -> Option<Reading> {
    let first = cells.0.iter().flatten().find(|cell| !means_missing(cell))?;
    let (_, unit) = read_period(first, Some(USUAL_LATEST_YEAR))?;
    // `2010-11` may be a season.
    let is_season = |cell: &str| {
        let years = cell
            .split_once(['-', '/'])
            .map(|(first, next)| (first.parse::<u32>(), next.parse::<u32>()));
        matches!(years, Some((Ok(first @ 1000..), Ok(next))) if (first + 1) % 100 == next)
    };
    // `1H30` is a length of time, and `1H24` beside `2H23` is half a year.
    let minutes = |cell: &str| {
        read_figure(cell, DecimalMark::Point)
            .and_then(|_| cell.trim().get(2..)?.parse::<u32>().ok())
    };
    let are_minutes = cells.all(|cell| minutes(cell).is_some_and(|it| it % 5 == 0))
        || cells.all(|cell| minutes(cell).is_some())
            && !cells.all(|cell| minutes(cell).is_some_and(|it| (10..=35).contains(&it)));
    if unit == Unit::half_year() && are_minutes {
        return None;
    }
    let with = |latest_year: Option<i32>| {
        let spelling = Spelling {
            latest_year,
            unit: Some(unit),
            ..Spelling::default()
        };
        let fits =
            cells.all(|cell| spelling.read(cell, Type::Date).is_some()) && !cells.all(is_season);
        fits.then(|| Reading::new(Type::Date, spelling))
    };
    // Nobody takes `Jan-24` for 1924.
    let is_recent = |cell: &str| {
        read_period(cell, Some(USUAL_LATEST_YEAR))
            .is_some_and(|(first, _)| RECENT.contains(&first.year()))
    };
    with(known.latest_year).or_else(|| {
        Some(Reading {
            doubt: (!cells.all(is_recent)).then_some(Doubt::Century),
            ..with(Some(USUAL_LATEST_YEAR))?
        })
    })
}

impl Reading {
    /// For amounts that a person has said are to be counted in this unit.
    pub fn in_unit(text: &Text, known: Spelling, unit: Unit) -> Option<Reading> {
        infer_quantities(Cells(text), known, Some(unit))
    }
}
