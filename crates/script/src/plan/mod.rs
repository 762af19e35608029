//! The few primitives that steps lower to. They are all that the engine and the exporters know.
//! Every formula in a plan is resolved: its names exist, and its conversions are explicit.

mod access;
mod matching;
mod schema;

pub use access::{Access, OtherWrites, RowOrigin};
pub use matching::{Categorise, Rewriting};

use crate::steps::{JoinKind, Matches, Meaning, TestKind, Unlisted};
use crate::{Code, Fix, Formula, Place, Problem, RowEdit, SortKey, Type, Unit};

/// Primitives that are applied to a table one after another.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plan {
    /// With no table, the plan starts from no rows and no columns.
    pub from: Option<String>,
    pub ops: Vec<Op>,
}

/// The rows that functions such as `SUM(x)` and `PREVIOUS(x)` look at, and their order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scope {
    pub per: Vec<Formula>,
    pub order: Vec<SortKey>,
}

/// A column to write. A new one goes at the end.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Set {
    pub name: String,
    pub formula: Formula,
    /// The type of the formula.
    pub kind: Option<Type>,
    /// What its values are in.
    pub unit: Option<Unit>,
    /// Other rows keep their cell as it was typed.
    pub only: Option<Formula>,
    /// The result is text, taken as if a person had typed it: the column's type is decided anew.
    pub typed: bool,
}

/// One primitive. `Op::access` says what each reads and writes.
#[derive(Debug, Clone, PartialEq)]
pub enum Op {
    Keep(Vec<String>),
    Drop(Vec<String>),
    Rename(Vec<(String, String)>),
    Move {
        columns: Vec<String>,
        place: Place,
    },
    /// Every formula sees the table as it was before any of them.
    Compute {
        sets: Vec<Set>,
        scope: Scope,
    },
    /// Looks cells up as they were typed. An empty text stands for a blank.
    Recode {
        column: String,
        pairs: Vec<(String, String)>,
        unlisted: Unlisted,
        only: Option<Formula>,
    },
    Rewrite {
        columns: Vec<String>,
        rewriting: Rewriting,
        only: Option<Formula>,
    },
    /// `parts` are the new columns for the title, the first, middle and last names, and the suffix.
    SplitName {
        column: String,
        parts: Vec<String>,
        only: Option<Formula>,
    },
    Categorise(Categorise),
    /// Settles an ambiguous spelling, and changes no cell.
    Interpret {
        column: String,
        meaning: Meaning,
    },
    /// Gives a column the order that sorts and pivots follow.
    Order {
        column: String,
        values: Vec<String>,
    },
    Filter {
        condition: Formula,
        scope: Scope,
    },
    /// Keeps the first row of each key. A wholly blank key counts as one only with `blank_keys`.
    Dedupe {
        columns: Vec<String>,
        blank_keys: bool,
    },
    /// Among the rows that meet `only`, keeps those whose text is like that of no earlier one.
    FuzzyDedupe {
        columns: Vec<String>,
        similarity: Similarity,
        only: Option<Formula>,
    },
    Entities(Entities),
    Sort(Vec<SortKey>),
    Totals(TotalRows),
    Stop(Stop),
    /// Stops unless exactly one row meets the condition.
    ExpectOne(Formula),
    /// Hand edits. With `stop`, a row that is not in the file is a problem, which has that fix.
    Edit {
        edits: Vec<RowEdit>,
        stop: Option<Box<Fix>>,
    },
    /// A new column with each row's identity, which the rows that were made of one row share.
    Identity(String),
    /// Rows without columns.
    Rows(usize),
    /// A row for each key, in order of first appearance; one row if there are no keys.
    Group {
        by: Vec<String>,
        values: Vec<Set>,
    },
    /// A column for each value of `column`. Cells that no row reaches get `empty`.
    Pivot {
        rows: Vec<String>,
        column: String,
        value: Set,
        empty: Formula,
        sorted: bool,
    },
    /// The cells of each row stay together.
    Unpivot {
        columns: Vec<String>,
        name: String,
        value: String,
    },
    /// A row for each trimmed piece that is not empty; a cell without one keeps its row.
    Explode {
        column: String,
        separator: String,
        only: Option<Formula>,
    },
    /// A yes-or-no column, named `column_piece`, for each different piece.
    Indicators {
        column: String,
        separator: String,
    },
    Range(Range),
    /// The names become the first column, and the first column the names, unless `bare`: then
    /// only the cells turn, and the columns are numbered.
    Transpose {
        bare: bool,
    },
    /// A row, counted from 1, gives the names; it and the rows above it go.
    Header(usize),
    /// Removes those of the columns for which the summary is true.
    DropWhere(Vec<(String, Formula)>),
    /// Orders the columns by their cells in a row, counted from 1.
    SortColumns {
        columns: Vec<String>,
        row: usize,
        descending: bool,
    },
    Join(Join),
    FuzzyJoin(FuzzyJoin),
    /// Columns line up by name.
    Append(Vec<Plan>),
    Reconcile(Reconcile),
    /// Paired tests take two columns; the others take a value and a group.
    Test {
        kind: TestKind,
        first: String,
        second: String,
        level: f64,
    },
}

/// What to do about the rows that total others. No step sums a table that has any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TotalRows {
    LeaveOut,
    /// They become ordinary rows.
    Count,
    /// Every row of the table is one.
    Mark,
}

/// Stops the script if any row meets the condition, and names those rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Stop {
    pub condition: Formula,
    /// The column whose cells are shown as evidence.
    pub column: String,
    pub code: Code,
    /// What was expected; the engine goes on with “, but row 3 holds …”.
    pub expected: String,
    pub remedy: String,
    pub fixes: Vec<Fix>,
}

/// Repeats each row for every value from `from` to `to`.
#[derive(Debug, Clone, PartialEq)]
pub struct Range {
    pub name: String,
    pub from: Formula,
    pub to: Formula,
    pub by: Formula,
    /// A unit of time for `by`; without one it counts numbers or days.
    pub unit: Option<String>,
    pub kind: Option<Type>,
}

/// The right side shares no names with the left, keys aside. Its keys do not reach the result.
#[derive(Debug, Clone, PartialEq)]
pub struct Join {
    pub right: Plan,
    pub kind: JoinKind,
    pub keys: Vec<(String, String)>,
    /// Over the columns of both sides.
    pub condition: Option<Formula>,
    pub matches: Matches,
}

/// Gives each row the most similar row of the right side, which shares no names with the left.
#[derive(Debug, Clone, PartialEq)]
pub struct FuzzyJoin {
    pub right: Plan,
    pub keys: Vec<(String, String)>,
    pub similarity: Similarity,
    /// Each pair of columns is weighed by itself, and the score is a probability.
    pub by_field: bool,
    pub keep_unmatched: bool,
    /// A new column for the score.
    pub score: Option<String>,
}

/// When two texts count as the same. A reviewed pair counts as decided, whatever its score.
#[derive(Debug, Clone, PartialEq)]
pub struct Similarity {
    pub threshold: f64,
    pub accepted: Vec<(String, String)>,
    pub rejected: Vec<(String, String)>,
}

/// Numbers the rows that are one person or thing.
#[derive(Debug, Clone, PartialEq)]
pub struct Entities {
    pub columns: Vec<String>,
    /// Without one, rows are one if they agree in any of the columns.
    pub similarity: Option<Similarity>,
    pub name: String,
}

/// Pairs the rows of two tables. All columns are kept.
#[derive(Debug, Clone, PartialEq)]
pub struct Reconcile {
    pub right: Plan,
    pub books: [Book; 2],
    pub tolerance: f64,
    pub days: usize,
    /// The new column that says what became of each row.
    pub status: String,
    /// If several rows may stand against one, a new column that numbers those which belong together.
    pub group: Option<String>,
}

/// One table of a reconciliation, and its columns.
#[derive(Debug, Clone, PartialEq)]
pub struct Book {
    pub name: String,
    pub amount: String,
    pub less: Option<String>,
    pub is_opposite: bool,
    pub date: Option<String>,
    pub texts: Vec<String>,
}

/// The columns of a test's result.
pub const TEST_COLUMNS: [(&str, Type); 10] = [
    ("test", Type::Text),
    ("statistic", Type::Float),
    ("p_value", Type::Float),
    ("significant", Type::Boolean),
    ("n", Type::Integer),
    ("left_out", Type::Integer),
    ("degrees_of_freedom", Type::Float),
    ("effect_size", Type::Float),
    ("effect_measure", Type::Text),
    ("conclusion", Type::Text),
];

impl Set {
    /// Writes every row. Its type is filled in when the formula is resolved.
    pub fn new(name: impl Into<String>, formula: Formula) -> Set {
        Set {
            name: name.into(),
            formula,
            ..Set::default()
        }
    }

    /// A column whose text is read as if it had been typed.
    pub fn typed(name: impl Into<String>, formula: Formula) -> Set {
        Set {
            typed: true,
            ..Set::new(name, formula)
        }
    }

    /// From pairs of a name and a formula, for a plan that has named all its columns itself.
    pub(crate) fn parse_all(sets: &[(&str, &str)]) -> Result<Vec<Set>, Problem> {
        let parse = |(name, formula): &(&str, &str)| Ok(Set::new(*name, formula.parse()?));
        sets.iter().map(parse).collect()
    }

    /// Leaves alone the rows that do not meet the condition.
    pub fn only(self, condition: Formula) -> Set {
        Set {
            only: Some(condition),
            ..self
        }
    }
}

impl Scope {
    /// Groups by whole columns.
    pub fn new(per: &[String], order: &[SortKey]) -> Scope {
        Scope {
            per: per.iter().map(Formula::column).collect(),
            order: order.to_vec(),
        }
    }
}

/// The name of a column that nobody has named, counted from 1.
pub fn numbered_column(position: usize) -> String {
    format!("column_{position}")
}
