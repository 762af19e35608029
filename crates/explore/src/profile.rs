//! What a column holds, over all of its rows or those in view.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use reins_script::{Type, Value};
use reins_table::{Column, Doubt, Values};
use serde::Serialize;
use utoipa::ToSchema;

use super::census::{Census, quantile};
use super::clip_cell;

const BINS: usize = 20;
const TOP_IN_HEADER: usize = 3;
const MOST_VALUES: usize = 200;
const MOST_PATTERNS: usize = 8;
/// Longer cells are not listed, since choosing one would put it whole in a sentence.
const LONGEST_LISTED: usize = 2_000;

/// Small enough for a column's header.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Profile {
    pub rows: usize,
    pub missing: usize,
    /// Different cells, blanks aside.
    pub distinct: usize,
    /// For numbers and dates.
    pub bins: Vec<HistogramBin>,
    pub top: Vec<Counted>,
}

/// From its least to its greatest value. A bin that no row of the table falls in has neither.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct HistogramBin {
    pub from: String,
    pub to: String,
    pub count: usize,
}

/// A value or a pattern, and how many rows have it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Counted {
    pub text: String,
    pub count: usize,
}

/// All that a column's panel shows.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ColumnDetails {
    pub profile: Profile,
    pub statistics: Vec<Statistic>,
    /// The commonest of the values that were looked for, and how many of those there are.
    pub values: Vec<Counted>,
    pub found: usize,
    pub patterns: Vec<Counted>,
}

/// A named figure, ready to be shown.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Statistic {
    pub name: String,
    pub value: String,
}

impl Census {
    /// Over all of the rows.
    pub fn profile(&self) -> Profile {
        self.profile_of(&self.counts)
    }

    fn profile_of(&self, counts: &[u32]) -> Profile {
        let present = self.present_cells().filter(|cell| counts[*cell] > 0);
        let rows = counts.iter().map(|count| *count as usize).sum::<usize>();
        let mut top = self.commonest(present.clone(), counts, TOP_IN_HEADER);
        top.iter_mut()
            .for_each(|value| value.text = clip_cell(&value.text));
        Profile {
            rows,
            missing: rows
                - present
                    .clone()
                    .map(|cell| counts[cell] as usize)
                    .sum::<usize>(),
            distinct: present.count(),
            bins: self.bins(counts),
            top,
        }
    }

    /// Among `rows`, or all. The statistics pass over `total_rows`, and `find` narrows the list of values.
    pub fn details(&self, rows: Option<&[bool]>, total_rows: &[u32], find: &str) -> ColumnDetails {
        let in_view = rows.map(|rows| self.counts_in(rows));
        let counts = in_view.as_deref().unwrap_or(&self.counts);
        let mut of_data = Cow::from(counts);
        for row in total_rows
            .iter()
            .map(|row| *row as usize)
            .filter(|row| rows.is_none_or(|rows| rows[*row]))
        {
            of_data.to_mut()[self.of_row[row] as usize] -= 1;
        }
        let present = self.present_cells().filter(|cell| counts[*cell] > 0);
        let find = Value::sort_key(find);
        let is_listed = |cell: &usize| {
            let text = self.text(*cell);
            text.len() <= LONGEST_LISTED
                && (find.is_empty() || Value::sort_key(text).contains(&*find))
        };
        let found: Vec<usize> = present.clone().filter(is_listed).collect();
        let is_text = self.kind() == Type::Text;
        ColumnDetails {
            profile: self.profile_of(counts),
            statistics: match is_text {
                true => self.length_statistics(present.clone()),
                false => self.statistics(&of_data),
            },
            values: self.commonest(found.iter().copied(), counts, MOST_VALUES),
            found: found.len(),
            patterns: match self.kind().is_number() {
                true => Vec::new(),
                false => self.commonest_patterns(present, counts),
            },
        }
    }

    fn commonest(
        &self,
        cells: impl Iterator<Item = usize>,
        counts: &[u32],
        most: usize,
    ) -> Vec<Counted> {
        let cells = cells.k_smallest_by_key(most, |cell| (Reverse(counts[*cell]), *cell));
        cells
            .map(|cell| Counted {
                text: self.text(cell).to_owned(),
                count: counts[cell] as usize,
            })
            .collect()
    }

    fn commonest_patterns(
        &self,
        cells: impl Iterator<Item = usize>,
        counts: &[u32],
    ) -> Vec<Counted> {
        let patterns = self.patterns();
        let mut totals = vec![0; patterns.shapes.len()];
        cells.for_each(|cell| totals[patterns.of_cell[cell] as usize] += counts[cell] as usize);
        let used = totals
            .into_iter()
            .zip(&patterns.shapes)
            .filter(|(count, _)| *count > 0);
        let top = used.k_smallest_by_key(MOST_PATTERNS, |(count, shape)| (Reverse(*count), *shape));
        top.map(|(count, shape)| Counted {
            text: shape.clone(),
            count,
        })
        .collect()
    }

    /// The bins span the whole column, so that they stay put while the view changes.
    fn bins(&self, counts: &[u32]) -> Vec<HistogramBin> {
        let ordered = self.sorted_cells();
        let (Some((least, _)), Some((most, _))) = (ordered.first(), ordered.last()) else {
            return Vec::new();
        };
        // Whole numbers get bins of a whole width, or some would hold one number more than others.
        let width = match self.kind() {
            Type::Integer => ((most - least + 1.0) / BINS as f64).ceil(),
            _ => (most / BINS as f64 - least / BINS as f64).max(f64::MIN_POSITIVE),
        };
        let bin = |place: f64| (((place - least) / width) as usize).min(BINS - 1);
        let mut bins = vec![HistogramBin::default(); bin(*most) + 1];
        for members in ordered.chunk_by(|a, b| bin(a.0) == bin(b.0)) {
            bins[bin(members[0].0)] = HistogramBin {
                from: self.standard_spelling(members[0].1),
                to: self.standard_spelling(members[members.len() - 1].1),
                count: members
                    .iter()
                    .map(|(_, cell)| counts[*cell as usize] as usize)
                    .sum(),
            };
        }
        bins
    }

    /// A cell's value in its standard spelling.
    pub(super) fn standard_spelling(&self, cell: u32) -> String {
        self.cells.value(cell as usize).to_string()
    }

    /// A value as a step would write it, and with its unit.
    fn show(&self, value: Value) -> String {
        let unit = self.cells.unit();
        let cell = Column::in_unit("", Values::of(&[value], None), unit)
            .cell(0)
            .into_owned();
        unit.filter(|unit| !unit.is_written())
            .map_or(cell.clone(), |unit| format!("{cell} {unit}"))
    }

    fn statistics(&self, counts: &[u32]) -> Vec<Statistic> {
        let ordered = self.sorted_cells();
        let at = |share: f64| quantile(ordered, counts, share);
        let (Some(least), Some(upper), Some(most)) = (at(0.0), at(0.5), at(1.0)) else {
            return Vec::new();
        };
        let mut found = vec![
            ("Least", self.show(self.cells.value(least.1 as usize))),
            ("Greatest", self.show(self.cells.value(most.1 as usize))),
        ];
        // A mean of two currencies, or of numbers that may be thousands, would mean nothing.
        let doubt = self.cells.reading().doubt;
        if self.kind().is_number() && matches!(doubt, None | Some(Doubt::Unit)) {
            let total = |term: &dyn Fn(f64) -> f64| {
                ordered
                    .iter()
                    .map(|(number, cell)| term(*number) * f64::from(counts[*cell as usize]))
                    .sum::<f64>()
            };
            let rows = total(&|_| 1.0);
            let mean = total(&|number| number) / rows;
            let lower = at((rows - 0.5) / rows / 2.0).unwrap_or(upper);
            found.push((
                "Median",
                self.show(Value::float(f64::midpoint(lower.0, upper.0))),
            ));
            found.push(("Mean", self.show(round(mean))));
            if rows > 1.0 {
                let variance = total(&|number| (number - mean).powi(2)) / (rows - 1.0);
                found.push(("Standard deviation", self.show(round(variance.sqrt()))));
            }
        }
        name_statistics(found)
    }

    fn length_statistics(&self, cells: impl Iterator<Item = usize>) -> Vec<Statistic> {
        let lengths = cells
            .map(|cell| self.text(cell).chars().count())
            .minmax()
            .into_option();
        let both = |(least, most)| [("Shortest", least), ("Longest", most)];
        let worded = |(name, length)| (name, reins_script::wording::counted(length, "character"));
        name_statistics(lengths.into_iter().flat_map(both).map(worded).collect())
    }
}

fn name_statistics(statistics: Vec<(&str, String)>) -> Vec<Statistic> {
    statistics
        .into_iter()
        .map(|(name, value)| Statistic {
            name: name.to_owned(),
            value,
        })
        .collect()
}

/// To two places, or to four digits if that is finer.
fn round(number: f64) -> Value {
    let places = (3.0 - number.abs().log10().floor()).clamp(2.0, 15.0) as usize;
    Value::float(format!("{number:.places$}").parse().unwrap_or(number))
}
