//! The points of a quick chart, made from all the rows in view.

use foldhash::HashSet;
use itertools::Itertools;
use reins_execution::sort_rows;
use reins_script::wording::counted;
use reins_script::{Code, Problem, SortKey};
use reins_table::{Column, Table};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::census::axis_position;
use super::{Census, Censuses, ViewSpec, clip_cell};

const MOST_BARS: usize = 30;
const MOST_LINE_POINTS: usize = 600;
/// A crowded scatter keeps one point in each cell of a grid this wide, so that outliers stay.
const GRID: f64 = 60.0;
const MOST_DOTS: usize = 2_000;

/// Which columns to chart, and how.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct ChartSpec {
    pub kind: ChartKind,
    pub x: String,
    /// Without one, rows are counted.
    pub y: Option<String>,
    /// The mean of `y` in place of its sum.
    pub mean: bool,
    pub view: ViewSpec,
}

/// How the points are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChartKind {
    Bar,
    Line,
    Scatter,
}

/// A chart that is ready to be drawn.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct QuickChart {
    pub points: Vec<ChartPoint>,
    /// Which rows it covers, and what it leaves out.
    pub notes: Vec<String>,
}

/// One bar, or one point of a line or a scatter.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ChartPoint {
    pub label: String,
    /// A number, or a date's milliseconds since 1970.
    pub x: Option<f64>,
    pub y: f64,
}

impl ChartSpec {
    /// The points, or a problem if the columns do not suit the kind of chart.
    pub fn chart(&self, table: &Table, censuses: Censuses<'_>) -> Result<QuickChart, Problem> {
        let x = table.column(&self.x)?;
        let y = self.y.as_ref().map(|name| table.column(name)).transpose()?;
        self.check(x, y)?;
        let shown = self.view.visible_rows(table, censuses, None)?;
        let in_view = (0..table.height())
            .filter(|row| shown.as_ref().is_none_or(|shown| shown[*row]) && !table.is_total(*row));
        let amounts = y.map(Column::certain_values).transpose()?;
        let census = censuses(x);
        let entry = |row: usize| {
            let cell = census.of_row[row] as usize;
            let amount = amounts.map_or(Some(1.0), |amounts| axis_position(&amounts.get(row)))?;
            (self.kind == ChartKind::Bar || !census.cells.values().is_blank(cell))
                .then_some((cell, amount))
        };
        let entries: Vec<(usize, f64)> = in_view.clone().filter_map(entry).collect();
        let mut notes = vec![format!(
            "From {}{}.",
            counted(entries.len(), "row"),
            if shown.is_some() { " in view" } else { "" }
        )];
        let blank = in_view.count() - entries.len();
        notes.extend(
            (blank > 0).then(|| format!("Leaves out {} with a blank.", counted(blank, "row"))),
        );
        let totals = table.total_rows.len();
        notes.extend(
            (totals > 0).then(|| format!("Leaves out {} of totals.", counted(totals, "row"))),
        );
        let points = match self.kind {
            ChartKind::Bar => self.bars(&census, &entries, &mut notes),
            ChartKind::Line => self.line(&census, &entries, &mut notes),
            ChartKind::Scatter => scatter(&census, &entries, &mut notes),
        };
        Ok(QuickChart { points, notes })
    }

    fn check(&self, x: &Column, y: Option<&Column>) -> Result<(), Problem> {
        let message = match y {
            Some(y) if !y.kind().is_number() => {
                format!("{} does not hold numbers. Convert it first.", y.name())
            }
            None if self.kind == ChartKind::Scatter => {
                "A scatter chart needs a column of numbers for its height.".to_owned()
            }
            _ if self.kind == ChartKind::Bar => return Ok(()),
            _ if x.kind().is_number() || x.kind().is_day() => return x.certain_values().map(drop),
            _ => format!(
                "This chart needs numbers or dates across, and {} holds neither. Try bars.",
                x.name()
            ),
        };
        Err(Problem::new(Code::WrongType, message))
    }

    /// The sum and the count for each cell.
    fn totals(census: &Census, entries: &[(usize, f64)]) -> Vec<(f64, f64)> {
        let mut totals = vec![(0.0, 0.0); census.counts.len()];
        for (cell, amount) in entries {
            totals[*cell] = (totals[*cell].0 + amount, totals[*cell].1 + 1.0);
        }
        totals
    }

    fn height(&self, totals: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
        let (sum, count) = totals.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        (count > 0.0).then(|| {
            if self.mean && self.y.is_some() {
                sum / count
            } else {
                sum
            }
        })
    }

    fn bars(
        &self,
        census: &Census,
        entries: &[(usize, f64)],
        notes: &mut Vec<String>,
    ) -> Vec<ChartPoint> {
        let totals = ChartSpec::totals(census, entries);
        let bar = |same: &[(f64, u32)]| {
            let height = self.height(same.iter().map(|(_, cell)| totals[*cell as usize]))?;
            Some((same[0].1 as usize, height))
        };
        let ordered = census.sorted_cells().chunk_by(|a, b| a.0 == b.0);
        let mut bars: Vec<(usize, f64)> = ordered.filter_map(bar).collect();
        let alone = |cell: u32| bar(&[(0.0, cell)]);
        if bars.is_empty() && census.cells.is_sequence() {
            let order =
                sort_rows(&census.table("x"), &[SortKey::new("x", false)]).unwrap_or_default();
            let is_present = |cell: &u32| !census.cells.values().is_blank(*cell as usize);
            bars.extend(order.into_iter().filter(is_present).filter_map(alone));
        }
        if bars.is_empty() {
            bars.extend(census.present_cells().filter_map(|cell| alone(cell as u32)));
            bars.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        if bars.len() > MOST_BARS {
            notes.push(format!(
                "Shows the {MOST_BARS} longest bars of {}.",
                counted(bars.len(), "value")
            ));
            let longest = bars.iter().copied().enumerate();
            let longest =
                longest.k_largest_by(MOST_BARS, |(_, a), (_, b)| a.1.abs().total_cmp(&b.1.abs()));
            bars = longest
                .sorted_by_key(|(place, _)| *place)
                .map(|(_, bar)| bar)
                .collect();
        }
        let point = |label: &str, y: f64| ChartPoint {
            label: clip_cell(label),
            x: None,
            y,
        };
        let blanks = (0..totals.len()).filter(|cell| census.cells.values().is_blank(*cell));
        let blanks = self
            .height(blanks.map(|cell| totals[cell]))
            .map(|y| point("(blank)", y));
        bars.iter()
            .map(|(cell, y)| point(census.text(*cell), *y))
            .chain(blanks)
            .collect()
    }

    fn line(
        &self,
        census: &Census,
        entries: &[(usize, f64)],
        notes: &mut Vec<String>,
    ) -> Vec<ChartPoint> {
        let totals = ChartSpec::totals(census, entries);
        let point = |same: &[(f64, u32)]| {
            Some((
                same[0],
                self.height(same.iter().map(|(_, cell)| totals[*cell as usize]))?,
            ))
        };
        let points: Vec<((f64, u32), f64)> = census
            .sorted_cells()
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(point)
            .collect();
        let merged = points.len().div_ceil(MOST_LINE_POINTS).max(1);
        notes.extend(
            (merged > 1)
                .then(|| format!("Each point is the mean of {merged} neighbouring points.")),
        );
        let mean = |run: &[((f64, u32), f64)]| ChartPoint {
            label: census.standard_spelling(run[0].0.1),
            x: Some(run[0].0.0),
            y: run.iter().map(|(_, y)| y).sum::<f64>() / run.len() as f64,
        };
        points.chunks(merged).map(mean).collect()
    }
}

fn scatter(census: &Census, entries: &[(usize, f64)], notes: &mut Vec<String>) -> Vec<ChartPoint> {
    let placed = |(cell, y): &(usize, f64)| {
        Some((*cell, axis_position(&census.cells.values().get(*cell))?, *y))
    };
    let mut dots: Vec<(usize, f64, f64)> = entries.iter().filter_map(placed).collect();
    if dots.len() > MOST_DOTS {
        let scale = |of: fn(&(usize, f64, f64)) -> f64| {
            let (least, most) = dots
                .iter()
                .map(of)
                .fold((f64::MAX, f64::MIN), |(least, most), at| {
                    (least.min(at), most.max(at))
                });
            move |at: f64| ((at - least) / (most - least) * GRID) as u32
        };
        let (across, up, mut taken) = (scale(|dot| dot.1), scale(|dot| dot.2), HashSet::default());
        dots.retain(|(_, x, y)| taken.insert((across(*x), up(*y))));
        notes.push("Points that would overlap are drawn once.".to_owned());
    }
    dots.into_iter()
        .map(|(cell, x, y)| ChartPoint {
            label: census.standard_spelling(cell as u32),
            x: Some(x),
            y,
        })
        .collect()
}
