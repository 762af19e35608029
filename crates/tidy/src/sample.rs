//! The first rows of a table, which are all that the search looks at.

use foldhash::HashMap;
use itertools::Itertools;
use reins_execution::run;
use reins_script::wording::unused;
use reins_script::{Action, Script, Step};
use reins_table::{Table, Tables};

use crate::shape::{Mix, Shape};

const CELLS: usize = 12_000;
const FEWEST_ROWS: usize = 60;
const MOST_ROWS: usize = 1_000;

/// Reshaping moves cells and makes few new ones, so each is described once for a whole search.
pub(crate) type KnownShapes = HashMap<String, Option<Shape>>;

pub(crate) struct Sample<'a> {
    name: &'a str,
    pub table: Table,
    /// About how many rows the whole table has.
    pub whole_height: usize,
    pub columns: Vec<SampledColumn>,
}

pub(crate) struct SampledColumn {
    pub name: String,
    /// Trimmed.
    pub cells: Vec<String>,
    pub shapes: Vec<Option<Shape>>,
    pub mix: Mix,
    /// As a step would see it: `N/A` is blank beside numbers, and not beside text.
    pub is_blank: Vec<bool>,
}

impl<'a> Sample<'a> {
    pub fn new(
        name: &'a str,
        table: &Table,
        whole_height: usize,
        known: &mut KnownShapes,
    ) -> Sample<'a> {
        let table = table.head((CELLS / table.width().max(1)).clamp(FEWEST_ROWS, MOST_ROWS));
        let rows = 0..table.height();
        let mut shape_of = |cell: &String| match known.get(cell) {
            Some(shape) => *shape,
            None => *known.entry(cell.clone()).or_insert(Shape::of(cell)),
        };
        let columns = table.columns().iter().map(|column| {
            let cells = (rows.clone().map(|row| column.cell(row).trim().to_owned())).collect_vec();
            let shapes = cells.iter().map(&mut shape_of).collect_vec();
            let is_blank = |row: usize| {
                cells[row].is_empty() || shapes[row].is_none() && column.value(row).is_blank()
            };
            SampledColumn {
                name: column.name().to_owned(),
                mix: shapes.iter().flatten().copied().collect(),
                is_blank: rows.clone().map(is_blank).collect(),
                cells,
                shapes,
            }
        });
        Sample {
            name,
            columns: columns.collect(),
            table,
            whole_height,
        }
    }

    /// What the steps make of it, unless they stop or leave no row.
    pub fn after(&self, steps: &[Step], known: &mut KnownShapes) -> Option<Sample<'a>> {
        let tables: Tables = [(self.name, self.table.clone())].into_iter().collect();
        let run = run(&Script::new(steps.to_vec()), &tables).ok()?;
        let result = run.tables.get(self.name).filter(|it| it.height() > 0)?;
        let whole_height = self.whole_height * result.height() / self.height();
        Some(Sample::new(self.name, result, whole_height, known))
    }

    pub fn height(&self) -> usize {
        self.table.height()
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// A step that makes the next version of the table.
    pub fn step(&self, action: impl Into<Action>) -> Step {
        Step {
            into: None,
            ..Step::new(self.name, action)
        }
    }

    pub fn unused_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.table.position(name).is_some())
    }

    /// Whether the row has nothing but in this column.
    pub fn stands_alone(&self, row: usize, column: usize) -> bool {
        (self.columns.iter().enumerate()).all(|(at, own)| own.is_blank[row] != (at == column))
    }
}

impl SampledColumn {
    /// The mix of the cells in some rows.
    pub fn mix_of(&self, rows: impl IntoIterator<Item = usize>) -> Mix {
        rows.into_iter()
            .filter_map(|row| self.shapes[row])
            .collect()
    }
}
