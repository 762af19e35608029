//! The flow of data through imported code, between the code and its steps.
//!
//! Code can keep any version of any column in a variable, while a step sees only its table. So
//! here a column never changes: it is defined once, on one set of rows, and a *node* says which
//! columns a table shows under which labels. `emit` then works out which of them must be kept
//! beside the visible ones, and writes the steps. Everything is also computed on the real tables.

mod cells;
mod emit;
mod idioms;
mod placement;

use std::collections::HashMap;
use std::rc::Rc;

use reins_script::steps::{Action, Dedupe, Filter, Join, Key, Matches, Sort, Top};
use reins_script::{Columns, Formula, Order, Problem, Script, SortKey, Step, Value};
use reins_table::{Column, Table, Tables};

use crate::python::Lines;
pub(crate) use emit::{Emitted, Output};

/// Starts a label that is a number in Python, and not a string.
pub(crate) const NUMBERED: char = '\u{1}';
/// Stands between the levels of a label that is a tuple.
pub(crate) const LEVEL: char = '\u{2}';
const POSITION: &str = "#position";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ColId(usize);
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(usize);
pub(crate) type Labelled = Vec<(String, ColId)>;

impl ColId {
    /// What the flow's formulas call it.
    pub fn name(self) -> String {
        format!("#{}", self.0)
    }

    pub fn formula(self) -> Formula {
        Formula::column(self.name())
    }

    pub fn named(name: &str) -> Option<ColId> {
        name.strip_prefix('#')?.parse().ok().map(ColId)
    }

    pub fn of(formula: &Formula) -> Option<ColId> {
        match formula {
            Formula::Column(name) => ColId::named(name),
            _ => None,
        }
    }

    pub fn read_by(formula: &Formula) -> Vec<ColId> {
        formula
            .columns()
            .into_iter()
            .filter_map(ColId::named)
            .collect()
    }
}

/// A label as a column's name.
pub(crate) fn plain(label: &str) -> String {
    label.replace(NUMBERED, "").replace(LEVEL, "_")
}

pub(crate) struct Col {
    /// The node that made the rows on which it is defined.
    pub rows: NodeId,
    pub def: Def,
    /// Its name while no table shows it.
    pub hint: String,
    pub lines: Lines,
    pub warnings: Vec<String>,
    /// For what pandas does in reading a file: the column as it was typed.
    pub typed: Option<ColId>,
}

#[derive(Clone)]
pub(crate) enum Def {
    /// It came with its rows.
    Given,
    Computed(Computed),
    /// The last column of `other`, from the row whose other columns equal `keys`.
    Lookup {
        other: NodeId,
        keys: Vec<ColId>,
    },
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Computed {
    pub formula: Formula,
    pub per: Vec<ColId>,
    pub order: Vec<By>,
    /// A value that does not convert stops the script.
    pub is_strict: bool,
}

/// One key of an order.
#[derive(Clone, PartialEq)]
pub(crate) struct By {
    pub column: ColId,
    pub descending: bool,
    pub text_order: Order,
}

impl By {
    fn key(&self, name: &dyn Fn(ColId) -> String) -> SortKey {
        SortKey {
            column: name(self.column),
            descending: self.descending,
            text_order: self.text_order,
        }
    }
}

pub(crate) struct Node {
    pub kind: Kind,
    pub rows: NodeId,
    pub columns: Labelled,
    pub lines: Lines,
    /// For a reshape, the columns of its inputs that have a bearing on it.
    pub reads: Vec<ColId>,
    /// The variable that first held it.
    pub variable: Option<String>,
    /// For rows that come from the parent's: where each was.
    taken: Option<Rc<Vec<u32>>>,
    height: usize,
}

pub(crate) enum Kind {
    Source(String),
    /// The parent's rows under other columns or labels. The flag says that the code listed them.
    View(NodeId, bool),
    /// Some of the parent's rows, or all in another order.
    Rows(NodeId, RowChange),
    /// A step that makes new rows from the labelled columns of its inputs.
    Reshape(Vec<NodeId>, Box<Step>),
}

#[derive(Clone)]
pub(crate) enum RowChange {
    Filter(Formula, Vec<ColId>),
    Sort(Vec<By>),
    Dedupe(Vec<ColId>, reins_script::steps::Survivor),
    Top {
        count: usize,
        last: bool,
        per: Vec<ColId>,
    },
}

impl RowChange {
    fn reads(&self) -> Vec<ColId> {
        match self {
            RowChange::Filter(condition, per) => [ColId::read_by(condition), per.clone()].concat(),
            RowChange::Sort(keys) => keys.iter().map(|key| key.column).collect(),
            RowChange::Dedupe(columns, _) | RowChange::Top { per: columns, .. } => columns.clone(),
        }
    }

    fn action(&self, name: &dyn Fn(ColId) -> String) -> Action {
        let names = |columns: &[ColId]| columns.iter().map(|id| name(*id)).collect::<Vec<_>>();
        match self {
            RowChange::Filter(condition, per) => {
                let (remove, condition) = idioms::removal(&rename(condition, name));
                Filter {
                    remove,
                    condition,
                    per: names(per),
                    order: Vec::new(),
                }
                .into()
            }
            RowChange::Sort(keys) => {
                let by = keys.iter().map(|key| key.key(name));
                Sort { by: by.collect() }.into()
            }
            RowChange::Dedupe(columns, keep) => Dedupe {
                columns: Columns::Named(names(columns)),
                keep: *keep,
            }
            .into(),
            RowChange::Top { count, last, per } => {
                let count = reins_script::Amount::Count(*count);
                Top {
                    last: *last,
                    count,
                    per: names(per),
                    ..Top::default()
                }
                .into()
            }
        }
    }
}

impl Computed {
    fn reads(&self) -> Vec<ColId> {
        let order = self.order.iter().map(|key| key.column).collect();
        [ColId::read_by(&self.formula), self.per.clone(), order].concat()
    }
}

impl Def {
    pub fn reads(&self) -> Vec<ColId> {
        match self {
            Def::Given => Vec::new(),
            Def::Computed(it) => it.reads(),
            Def::Lookup { keys, .. } => keys.clone(),
        }
    }
}

pub(crate) fn rename(formula: &Formula, name: &dyn Fn(ColId) -> String) -> Formula {
    formula.map_columns(&|read| Formula::column(ColId::named(read).map_or(read.to_owned(), name)))
}

/// The table that one step writes.
pub(crate) fn run_step(step: &Step, tables: &Tables) -> Result<Table, Problem> {
    let run = reins_execution::run(&Script::new([step.clone()]), tables);
    let run = run.map_err(|mut problems| problems.remove(0))?;
    Ok(run
        .final_table()
        .map(|(_, table)| table.clone())
        .unwrap_or_default())
}

/// What a reshaping step makes of these tables.
pub(crate) fn run_on(step: &Step, tables: Vec<Table>) -> Result<Table, Problem> {
    let names: Vec<String> = (1..=tables.len()).map(|at| format!("table {at}")).collect();
    run_step(
        &on_tables(step, &names, Some("it")),
        &names.iter().zip(tables).collect(),
    )
}

fn run_action(table: Table, action: impl Into<Action>) -> Result<Table, Problem> {
    run_step(
        &Step::new("it", action),
        &[("it", table)].into_iter().collect(),
    )
}

/// A left join that adds one column and no rows.
fn lookup(other: &str, on: Vec<Key>) -> Join {
    let condition = on.is_empty().then(|| Formula::value(true));
    Join {
        other: other.to_owned(),
        on,
        condition,
        matches: Matches::First,
        ..Join::default()
    }
}

#[derive(Default)]
pub(crate) struct Flow {
    cols: Vec<Col>,
    nodes: Vec<Node>,
    cells: HashMap<(ColId, NodeId), Column>,
    /// The tables that were read.
    pub sources: Tables,
    /// The statement that is being followed, to which new nodes and columns belong.
    pub lines: Lines,
}

impl std::ops::Index<ColId> for Flow {
    type Output = Col;

    fn index(&self, id: ColId) -> &Col {
        &self.cols[id.0]
    }
}

impl std::ops::Index<NodeId> for Flow {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Flow {
    pub fn col_mut(&mut self, id: ColId) -> &mut Col {
        &mut self.cols[id.0]
    }

    pub fn name_node(&mut self, id: NodeId, variable: &str) {
        self.nodes[id.0]
            .variable
            .get_or_insert_with(|| variable.to_owned());
    }

    pub fn size(&self) -> usize {
        self.nodes.len() + self.cols.len()
    }

    pub fn height(&self, node: NodeId) -> usize {
        self[node].height
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        match self[node].kind {
            Kind::View(parent, _) | Kind::Rows(parent, _) => Some(parent),
            _ => None,
        }
    }

    /// Whether the rows of `node` are those of `other`, or were taken from them.
    pub fn descends(&self, node: NodeId, other: NodeId) -> bool {
        let before = |rows: &NodeId| Some(self[self.parent(*rows)?].rows);
        std::iter::successors(Some(self[node].rows), before).any(|rows| rows == self[other].rows)
    }

    fn push(&mut self, kind: Kind, columns: Labelled, height: usize) -> NodeId {
        let id = NodeId(self.nodes.len());
        let rows = if let Kind::View(parent, _) = kind {
            self[parent].rows
        } else {
            id
        };
        let lines = self.lines.clone();
        self.nodes.push(Node {
            kind,
            rows,
            columns,
            lines,
            reads: Vec::new(),
            variable: None,
            taken: None,
            height,
        });
        id
    }

    pub fn define(&mut self, node: NodeId, def: Def, hint: &str) -> ColId {
        self.cols.push(Col {
            rows: self[node].rows,
            def,
            hint: plain(hint),
            lines: self.lines.clone(),
            warnings: Vec::new(),
            typed: None,
        });
        ColId(self.cols.len() - 1)
    }

    pub fn compute(&mut self, node: NodeId, formula: Formula, per: &[ColId], hint: &str) -> ColId {
        let per = if formula.uses_other_rows() {
            per.to_vec()
        } else {
            Vec::new()
        };
        self.define(
            node,
            Def::Computed(Computed {
                formula,
                per,
                ..Computed::default()
            }),
            hint,
        )
    }

    /// A column with these cells, which no step could make. It serves to test formulas.
    pub fn given(&mut self, node: NodeId, cells: Column) -> ColId {
        let id = self.define(node, Def::Given, "given");
        self.cells.insert((id, self[node].rows), cells);
        id
    }

    fn start(&mut self, kind: Kind, table: &Table) -> NodeId {
        let node = self.push(kind, Vec::new(), table.height());
        for column in table.columns() {
            let id = self.define(node, Def::Given, column.name());
            self.cells.insert((id, node), column.clone());
            self.nodes[node.0]
                .columns
                .push((column.name().to_owned(), id));
        }
        node
    }

    pub fn source(&mut self, name: &str, table: &Table) -> NodeId {
        self.sources.insert(name, table.clone());
        self.start(Kind::Source(name.to_owned()), table)
    }

    pub fn view(&mut self, parent: NodeId, columns: Labelled, is_listed: bool) -> NodeId {
        self.push(Kind::View(parent, is_listed), columns, self.height(parent))
    }

    pub fn change_rows(&mut self, parent: NodeId, change: RowChange) -> Result<NodeId, Problem> {
        let positions = (0..self.height(parent))
            .map(Value::count)
            .collect::<Vec<_>>();
        let positions = Column::from_values(POSITION, reins_table::Values::of(&positions, None));
        let table = self.scratch(parent, &change.reads())?.with([positions]);
        let changed = run_action(table, change.action(&ColId::name))?;
        let taken = changed.column(POSITION)?.values().iter();
        let taken: Vec<u32> = taken.filter_map(|row| Some(row.as_i64()? as u32)).collect();
        // What the change needs is computed here, and not on a table that other code shares.
        let own = self.view(parent, self[parent].columns.clone(), false);
        let node = self.push(
            Kind::Rows(own, change),
            self[own].columns.clone(),
            taken.len(),
        );
        self.nodes[node.0].taken = Some(Rc::new(taken));
        Ok(node)
    }

    /// The first input is the step's own table. A second is the other table of a join.
    pub fn reshape(&mut self, inputs: &[NodeId], step: Step) -> Result<NodeId, Problem> {
        let tables = inputs
            .iter()
            .map(|input| self.table(*input))
            .collect::<Result<_, _>>()?;
        let table = run_on(&step, tables)?;
        let node = self.start(Kind::Reshape(inputs.to_vec(), Box::new(step)), &table);
        let shown = inputs.iter().flat_map(|input| &self[*input].columns);
        self.nodes[node.0].reads = shown.map(|(_, id)| *id).collect();
        Ok(node)
    }

    /// Says that only these columns have a bearing on a reshape.
    pub fn narrow(&mut self, node: NodeId, reads: Vec<ColId>) {
        self.nodes[node.0].reads = reads;
    }
}

/// A reshaping step, on the tables of these names.
fn on_tables(step: &Step, names: &[String], into: Option<&str>) -> Step {
    let mut step = Step {
        tables: names.to_vec(),
        into: into.map(str::to_owned),
        ..step.clone()
    };
    if let Action::Join(join) = &mut step.action {
        join.other = step.tables.pop().unwrap_or_default();
    }
    step
}
