//! Some rows and columns of a grid, and what their cells look like.

use std::ops::Range;

use itertools::Itertools;

use crate::grid::{Grid, Row};
use crate::shape::{Shape, count_words, parse_number};

/// How many rows show what a column holds.
const SAMPLE: usize = 30;
/// How many columns are enough to tell names from values.
const WIDEST: usize = 300;

/// Rows are given by their position in the block, and columns by theirs in the grid.
#[derive(Clone)]
pub struct Block<'a> {
    pub grid: &'a Grid,
    /// Rows of the grid, ascending.
    pub rows: Vec<u32>,
    pub columns: Range<usize>,
}

/// How a row compares with the values below it.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowComparison {
    /// Cells of the same kind as their column.
    pub alike: usize,
    /// Names that stand over a column of values.
    pub unlike: usize,
    /// Those of `unlike` whose column holds nothing but values.
    pub alone: usize,
}

impl RowComparison {
    pub fn is_names(self) -> bool {
        self.unlike > 0 && self.alike == 0
    }

    pub fn is_data(self) -> bool {
        self.alike > self.unlike * 3
    }
}

impl<'a> Block<'a> {
    pub fn whole(grid: &'a Grid) -> Block<'a> {
        Block {
            grid,
            rows: (0..grid.height() as u32).collect(),
            columns: 0..grid.width,
        }
    }

    pub fn slice(&self, rows: Range<usize>) -> Block<'a> {
        Block {
            grid: self.grid,
            rows: self.rows[rows].to_vec(),
            columns: self.columns.clone(),
        }
    }

    /// These columns, without the rows that are empty in them.
    pub fn narrow(&self, columns: Range<usize>) -> Block<'a> {
        let reach = |row: u32| columns.start..columns.end.min(self.grid.row(row).cells as usize);
        let is_used =
            |row: &u32| reach(*row).any(|column| !self.grid.cell(*row, column).trim().is_empty());
        Block {
            grid: self.grid,
            rows: self.rows.iter().copied().filter(is_used).collect(),
            columns,
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> Row {
        self.grid.row(self.rows[row])
    }

    /// Those of `rows` that may follow a gap, or differ in length from the row above.
    pub fn irregular_rows(&self, rows: Range<usize>) -> Vec<usize> {
        match self.rows[..] {
            [first, .., last] if (last - first) as usize + 1 == self.len() => {
                let odd = self
                    .grid
                    .irregular_rows()
                    .filter_map(|row| row.checked_sub(first));
                odd.map(|row| row as usize)
                    .filter(|row| rows.contains(row))
                    .collect()
            }
            _ => rows.collect(),
        }
    }

    pub fn number(&self, row: usize) -> u32 {
        self.row(row).number
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &'a str {
        self.grid.cell(self.rows[row], column).trim()
    }

    /// The filled cells of a row, with their columns.
    pub fn cells(
        &self,
        row: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone + use<'a> {
        let (grid, index) = (self.grid, self.rows[row]);
        let columns = self.columns.start..self.columns.end.min(self.row(row).cells as usize);
        columns
            .map(move |column| (column, grid.cell(index, column).trim()))
            .filter(|(_, cell)| !cell.is_empty())
    }

    pub fn first_cell(&self, row: usize) -> &'a str {
        self.cells(row).next().map_or("", |(_, cell)| cell)
    }

    pub fn text(&self, row: usize) -> String {
        self.cells(row).map(|(_, cell)| cell).take(WIDEST).join(" ")
    }

    pub fn count_filled(&self, row: usize) -> usize {
        self.cells(row).count()
    }

    /// The columns from a row's first filled cell to its last.
    pub fn extent(&self, row: usize) -> Range<usize> {
        let mut columns = self.cells(row).map(|(column, _)| column);
        columns.next().map_or(0..0, |first| {
            first..columns.next_back().unwrap_or(first) + 1
        })
    }

    /// How many empty rows lie right above a row.
    #[inline]
    pub fn gap(&self, row: usize) -> usize {
        let skipped = row
            .checked_sub(1)
            .map_or(0, |above| self.rows[row] - self.rows[above] - 1);
        (self.row(row).gap + skipped) as usize
    }

    /// How many cells the fuller rows from `start` on fill.
    pub fn usual_fill(&self, start: usize) -> usize {
        let fills = (start..self.len().min(start + 200))
            .map(|row| self.count_filled(row))
            .filter(|filled| *filled > 1)
            .sorted()
            .collect_vec();
        fills.get(fills.len() * 2 / 3).copied().unwrap_or(1)
    }

    /// Those of `columns` that are empty in all these rows of the grid.
    pub fn empty_columns(
        &self,
        mut columns: Vec<usize>,
        rows: impl Iterator<Item = u32>,
    ) -> Vec<usize> {
        for row in rows {
            let is_empty = |column: &usize| self.grid.cell(row, *column).trim().is_empty();
            let reach =
                columns.partition_point(|column| *column < self.grid.row(row).cells as usize);
            if columns.is_empty() {
                break;
            } else if !columns[..reach].iter().all(is_empty) {
                columns.retain(is_empty);
            }
        }
        columns
    }

    pub fn same_cells(&self, a: usize, b: usize) -> bool {
        self.cells(a).eq(self.cells(b))
    }

    /// Whether a row reads as a title or a remark, rather than as one name or value.
    pub fn is_prose(&self, row: usize) -> bool {
        let first = self.first_cell(row);
        count_words(&self.text(row)) >= 3
            || first.starts_with('#')
            || first.contains(':')
            || first.starts_with("```")
    }

    /// The kind of value that most of these rows hold in a column, and whether all of them do.
    pub fn column_class(&self, rows: &[usize], column: usize) -> Option<(Shape, bool)> {
        let shapes = rows
            .iter()
            .map(|row| Shape::of(self.cell(*row, column)))
            .filter(|shape| !matches!(shape, Shape::Blank | Shape::Missing));
        let classes = shapes.map(Shape::value_class).collect_vec();
        let count = |class: Shape| {
            classes
                .iter()
                .filter(|other| **other == Some(class))
                .count()
        };
        let class = [
            Shape::Boolean,
            Shape::Address,
            Shape::Temporal,
            Shape::Number,
        ]
        .into_iter()
        .max_by_key(|class| count(*class))?;
        (count(class) > 0 && count(class) * 2 >= classes.len())
            .then(|| (class, count(class) == classes.len()))
    }

    /// The rows below `row` and before `end` that show what the columns hold. Notes and repeats do not.
    pub fn sample(&self, row: usize, end: usize) -> Vec<usize> {
        let below = row + 1..end.min(row + 1 + SAMPLE);
        let is_wide = below.clone().any(|row| self.count_filled(row) > 1);
        below
            .filter(|below| {
                (!is_wide || self.count_filled(*below) > 1) && !self.same_cells(*below, row)
            })
            .collect()
    }

    pub fn compare_row(&self, row: usize, end: usize) -> RowComparison {
        let sample = self.sample(row, end);
        let mut comparison = RowComparison::default();
        let (mut years, mut is_corner_name) = (0, false);
        let is_series =
            self.is_series(row) && sample.first().is_some_and(|below| !self.is_series(*below));
        for (column, cell) in self.cells(row).take(WIDEST) {
            let (shape, Some((class, is_pure))) =
                (Shape::of(cell), self.column_class(&sample, column))
            else {
                continue;
            };
            let holds_years = || {
                sample
                    .iter()
                    .filter(|row| Shape::of(self.cell(**row, column)) == Shape::Year)
                    .count()
                    * 2
                    >= sample.len()
            };
            if shape == Shape::Year && class == Shape::Number && !holds_years() {
                years += 1;
            } else if shape.value_class() == Some(class) && !(is_series && class == Shape::Number) {
                comparison.alike += 1;
            } else if shape != Shape::Missing {
                comparison.unlike += 1;
                comparison.alone += usize::from(is_pure);
                is_corner_name |= column == self.columns.start && is_pure;
            }
        }
        // Years name columns, unless other numbers stand beside them.
        *(if comparison.alike == 0 {
            &mut comparison.unlike
        } else {
            &mut comparison.alike
        }) += years;
        if is_corner_name {
            comparison.alike = comparison.alike.min(3);
        }
        comparison
    }

    /// Whether a row counts its columns, as in `item, 1, 2, 3`.
    fn is_series(&self, row: usize) -> bool {
        let numbers = self
            .cells(row)
            .take(WIDEST)
            .filter_map(|(_, cell)| parse_number(cell))
            .collect_vec();
        let mut steps = numbers.windows(2).map(|pair| pair[1] - pair[0]);
        numbers.len() >= 3
            && numbers[1] > numbers[0]
            && steps.all_equal()
            && parse_number(self.cell(row, self.columns.start)).is_none()
    }
}
