//! What cells look like, and how alike two sets of them are. Types are no help here: a column that
//! mixes several things is plain text.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;
use itertools::Itertools;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_date, read_date_time,
    read_figure, read_period, read_time,
};
use reins_script::{Spelling, Value};

/// A longer cell is no number or date.
const LONGEST_VALUE: usize = 40;
/// How much agreement in class, in form and in size counts towards purity.
const WEIGHTS: [f64; 3] = [0.45, 0.3, 0.25];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Number,
    Moment,
    Text,
}

/// A cell, described ever more closely: by its class, its form, its size and its value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub class: Class,
    levels: [u64; 4],
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Shape {
    /// A missing value has none.
    pub fn of(cell: &str) -> Option<Shape> {
        let cell = cell.trim();
        if means_missing(cell) {
            return None;
        }
        let may_be_value = cell.len() <= LONGEST_VALUE && cell.contains(char::is_numeric);
        let figure = [DecimalMark::Point, DecimalMark::Comma]
            .into_iter()
            .filter(|_| may_be_value)
            .find_map(|mark| read_figure(cell, mark).filter(|figure| figure.colons.is_none()));
        let (class, form, size, value) = match figure {
            Some(figure) => {
                let number = Value::Decimal(figure.number).as_f64().unwrap_or_default();
                let unit = figure.unit.map(|unit| unit.symbol());
                let size = number.abs().max(0.1).log10().floor() as i64;
                let form = (
                    unit,
                    number.fract() == 0.0 || unit.is_some(),
                    is_year(number),
                );
                (Class::Number, hash(form), size, number.to_bits())
            }
            None if may_be_value && is_moment(cell) => {
                (Class::Moment, hash(outline(cell)), 0, hash(cell))
            }
            None => {
                let size = cell.chars().count().ilog2();
                (Class::Text, hash(outline(cell)), size.into(), hash(cell))
            }
        };
        let levels = [hash(class), hash((class, form)), hash((class, size)), value];
        Some(Shape { class, levels })
    }
}

pub(crate) fn is_year(number: f64) -> bool {
    number.fract() == 0.0 && (1800.0..=2100.0).contains(&number)
}

pub(crate) fn is_moment(text: &str) -> bool {
    let is_date = |order: DateOrder| {
        let spelling = Spelling {
            date_order: Some(order),
            latest_year: Some(USUAL_LATEST_YEAR),
            ..Spelling::default()
        };
        read_date(text, &spelling).is_some() || read_date_time(text, &spelling).is_some()
    };
    is_date(DateOrder::DayFirst)
        || is_date(DateOrder::MonthFirst)
        || read_time(text).is_some()
        || read_period(text, Some(USUAL_LATEST_YEAR)).is_some()
}

/// How a text starts, whether it has digits, and the marks of addresses: `ME 10` and `Math 2` agree.
/// A label such as `Phone:` is the form of all that follows it.
fn outline(text: &str) -> (Option<&str>, [bool; 5]) {
    let label = text.split_once(": ").map(|(label, _)| label);
    let label = label.filter(|label| label.len() <= 20 && !label.contains(char::is_numeric));
    let traits = [
        text.starts_with(char::is_lowercase),
        text.starts_with(char::is_numeric),
        text.contains(char::is_numeric),
        text.contains('@'),
        text.contains("://") || text.starts_with("www."),
    ];
    (label, traits)
}

/// How often each shape occurs among some cells.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mix {
    counts: [HashMap<u64, usize>; 4],
    texts: usize,
    pub cells: usize,
}

/// How alike two sets of cells are, each from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Likeness {
    /// They are written alike.
    pub loose: f64,
    /// They are written alike, and are as large or as long.
    pub looks: f64,
    /// They could be values of one variable: numbers of one size, or texts from one vocabulary.
    pub tight: f64,
}

impl FromIterator<Shape> for Mix {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Mix {
        let mut mix = Mix::default();
        for shape in shapes {
            mix.cells += 1;
            mix.texts += usize::from(shape.class == Class::Text);
            for (counts, level) in mix.counts.iter_mut().zip(shape.levels) {
                *counts.entry(level).or_default() += 1;
            }
        }
        mix
    }
}

impl Mix {
    pub fn is_text(&self) -> bool {
        self.texts * 2 > self.cells
    }

    pub fn has_text(&self) -> bool {
        self.texts > 0
    }

    /// Whether two values fill most of the cells, as yes and no do.
    pub fn is_flag(&self) -> bool {
        self.counts[3].values().k_largest(2).sum::<usize>() * 4 >= self.cells * 3
    }

    /// The pairs of a cell from each that agree at a level.
    fn agreements(&self, other: &Mix, level: usize) -> usize {
        let of = |(key, count): (&u64, &usize)| count * other.counts[level].get(key).unwrap_or(&0);
        self.counts[level].iter().map(of).sum()
    }

    /// The chance that two of the cells look alike.
    pub fn purity(&self) -> Option<f64> {
        let pairs = Some(self.cells * self.cells.saturating_sub(1)).filter(|pairs| *pairs > 0)?;
        let agree =
            |level: usize| (self.agreements(self, level) - self.cells) as f64 / pairs as f64;
        Some(
            (0..)
                .zip(WEIGHTS)
                .map(|(level, weight)| weight * agree(level))
                .sum(),
        )
    }

    /// `None` if either has no cells.
    pub fn likeness(&self, other: &Mix) -> Option<Likeness> {
        if self.cells == 0 || other.cells == 0 {
            return None;
        }
        let [class, form, size, value] = [0, 1, 2, 3].map(|level| {
            let own = self.agreements(self, level) as f64 * other.agreements(other, level) as f64;
            self.agreements(other, level) as f64 / own.sqrt()
        });
        let shared = (value / 0.6).min(1.0);
        let tight = match self.is_text() || other.is_text() {
            true => shared,
            false => shared.max(size * (0.3 + 0.7 * form)),
        };
        Some(Likeness {
            loose: f64::midpoint(class, form),
            looks: form * f64::midpoint(1.0, size),
            tight,
        })
    }
}

/// The mean purity of several sets, each counting as much as it has cells.
pub(crate) fn purity<'a>(mixes: impl IntoIterator<Item = &'a Mix>) -> Option<f64> {
    let known = (mixes.into_iter()).filter_map(|mix| Some((mix.purity()?, mix.cells as f64)));
    let (sum, cells) = known.fold((0.0, 0.0), |(sum, all), (purity, cells)| {
        (sum + purity * cells, all + cells)
    });
    (cells > 0.0).then(|| sum / cells)
}

/// The mean likeness of each set to the next that has cells.
pub(crate) fn likeness<'a>(mixes: impl IntoIterator<Item = &'a Mix>) -> Option<Likeness> {
    let filled = mixes.into_iter().filter(|mix| mix.cells > 0);
    Likeness::mean(filled.tuple_windows().filter_map(|(a, b)| a.likeness(b)))
}

impl Likeness {
    pub fn mean(all: impl IntoIterator<Item = Likeness>) -> Option<Likeness> {
        let all = all.into_iter().collect_vec();
        let mean = |of: fn(&Likeness) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Likeness {
            loose: mean(|likeness| likeness.loose),
            looks: mean(|likeness| likeness.looks),
            tight: mean(|likeness| likeness.tight),
        })
    }

    pub fn overall(self) -> f64 {
        f64::midpoint(self.loose, self.tight)
    }
}
