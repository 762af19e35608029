//! What each primitive reads and writes. The match has no wildcard, so a new primitive must say.

use itertools::Itertools;

use super::{Op, Plan, Rewriting, Scope, Set};
use crate::Formula;

/// How one primitive uses its table.
#[derive(Debug, Default)]
pub struct Access<'a> {
    /// The columns whose cells it computes from, or by which it picks, orders or matches rows. Those
    /// that only guard, limit or lay out its work are left out, since none of their values flows on.
    pub reads: Vec<&'a str>,
    /// Each column that it computes, with those that it is computed from.
    pub writes: Vec<(&'a str, Vec<&'a str>)>,
    pub other_writes: OtherWrites<'a>,
    /// Old and new names.
    pub renames: &'a [(String, String)],
    pub rows: RowOrigin<'a>,
    /// The plans of the other tables that it takes in.
    pub sides: &'a [Plan],
    /// The formulas that decide whether a row stays, or what its cells become.
    pub formulas: Vec<&'a Formula>,
}

/// The source of the new columns that `writes` does not list, such as those that the data name.
#[derive(Debug, Default)]
pub enum OtherWrites<'a> {
    /// Everything that the plan reads.
    #[default]
    FromReads,
    From(Vec<&'a str>),
    FromEveryColumn,
    /// Each is the column that stood in its position, under a new name.
    FromPosition,
}

/// Where a row of the result comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RowOrigin<'a> {
    /// At most one row of the table, which may be left out, moved or repeated.
    #[default]
    Row,
    /// One cell of a row.
    Cell,
    /// The rows that share these keys; with no keys, the whole table.
    Group(&'a [String]),
    /// A row of the table or of one of the sides, which follow it.
    Stack,
}

impl<'a> Access<'a> {
    fn read(&mut self, columns: impl IntoIterator<Item = &'a String>) {
        self.reads.extend(columns.into_iter().map(String::as_str));
    }

    fn read_formulas(&mut self, formulas: impl IntoIterator<Item = &'a Formula>) {
        self.reads
            .extend(formulas.into_iter().flat_map(Formula::columns));
    }

    fn read_pairs(&mut self, pairs: impl IntoIterator<Item = &'a (String, String)>) {
        self.read(pairs.into_iter().flat_map(|(left, right)| [left, right]));
    }

    fn read_scope(&mut self, scope: &'a Scope) {
        self.read_formulas(&scope.per);
        self.read(scope.order.iter().map(|key| &key.column));
    }

    fn write(&mut self, column: &'a str, from: Vec<&'a str>) {
        self.reads.extend(&from);
        self.writes.push((column, from));
    }

    fn write_sets(&mut self, sets: &'a [Set]) {
        for set in sets {
            self.read_formulas(&set.only);
            self.write(&set.name, set.formula.columns());
        }
    }
}

impl Op {
    /// The columns and tables that it reads, and the columns and rows that it makes from them.
    pub fn access(&self) -> Access<'_> {
        let mut access = Access::default();
        match self {
            Op::Keep(_)
            | Op::Drop(_)
            | Op::Move { .. }
            | Op::Order { .. }
            | Op::Totals(_)
            | Op::Rows(_)
            | Op::Identity(_)
            | Op::Stop(_)
            | Op::ExpectOne(_)
            | Op::DropWhere(_)
            | Op::SortColumns { .. } => {}
            Op::Rename(pairs) => access.renames = pairs,
            Op::Compute { sets, scope } => {
                access.read_scope(scope);
                access.write_sets(sets);
                for set in sets {
                    access.formulas.push(&set.formula);
                    access.formulas.extend(&set.only);
                }
            }
            Op::Recode { column, .. }
            | Op::Explode { column, .. }
            | Op::Interpret { column, .. } => access.write(column, vec![column]),
            Op::Edit { edits, .. } => {
                let cells = edits.iter().flat_map(|edit| &edit.change.set);
                for column in cells.map(|(column, _)| column.as_str()).unique() {
                    access.write(column, vec![column]);
                }
            }
            Op::Rewrite {
                columns, rewriting, ..
            } => {
                if let Rewriting::Standard { country_column, .. } = rewriting {
                    access.read(country_column);
                }
                columns
                    .iter()
                    .for_each(|name| access.write(name, vec![name]));
            }
            Op::SplitName { column, parts, .. } => {
                parts
                    .iter()
                    .for_each(|part| access.write(part, vec![column]));
            }
            Op::Entities(plan) => {
                access.read(&plan.columns);
                access.write(
                    &plan.name,
                    plan.columns.iter().map(String::as_str).collect(),
                );
            }
            Op::Categorise(rules) => {
                access.write(
                    &rules.name,
                    vec![&rules.column, &rules.keyword, &rules.category],
                );
                access.sides = std::slice::from_ref(&rules.rules);
            }
            Op::Filter { condition, scope } => {
                access.read_scope(scope);
                access.read_formulas([condition]);
                access.formulas.push(condition);
            }
            Op::Dedupe { columns, .. } | Op::FuzzyDedupe { columns, .. } => access.read(columns),
            Op::Sort(keys) => access.read(keys.iter().map(|key| &key.column)),
            Op::Group { by, values } => {
                access.read(by);
                access.write_sets(values);
                access.rows = RowOrigin::Group(by);
            }
            Op::Pivot {
                rows,
                column,
                value,
                ..
            } => {
                let sources = [vec![column.as_str()], value.formula.columns()].concat();
                access.read(rows);
                access.reads.extend(&sources);
                access.other_writes = OtherWrites::From(sources);
                access.rows = RowOrigin::Group(rows);
            }
            Op::Unpivot { columns, value, .. } => {
                access.write(value, columns.iter().map(String::as_str).collect());
                access.rows = RowOrigin::Cell;
            }
            Op::Indicators { column, .. } => {
                access.read([column]);
            }
            Op::Range(range) => {
                let bounds = [&range.from, &range.to, &range.by].into_iter();
                access.write(&range.name, bounds.flat_map(Formula::columns).collect());
            }
            Op::Transpose { .. } => {
                access.other_writes = OtherWrites::FromEveryColumn;
                access.rows = RowOrigin::Group(&[]);
            }
            Op::Header(_) => access.other_writes = OtherWrites::FromPosition,
            Op::Join(join) => {
                access.read_pairs(&join.keys);
                access.read_formulas(&join.condition);
                access.sides = std::slice::from_ref(&join.right);
            }
            Op::FuzzyJoin(join) => {
                access.read_pairs(&join.keys);
                access.sides = std::slice::from_ref(&join.right);
            }
            Op::Append(parts) => {
                access.sides = parts;
                access.rows = RowOrigin::Stack;
            }
            Op::Reconcile(reconcile) => {
                for book in &reconcile.books {
                    access.read(
                        [&book.amount]
                            .into_iter()
                            .chain(&book.less)
                            .chain(&book.date)
                            .chain(&book.texts),
                    );
                }
                access.sides = std::slice::from_ref(&reconcile.right);
            }
            Op::Test { first, second, .. } => {
                access.read([first, second]);
                access.rows = RowOrigin::Group(&[]);
            }
        }
        access
    }
}
